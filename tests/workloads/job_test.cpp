#include <fmt/format.h>

#include <cerrno>

#include "core/documents.h"
#include "core/model/known_issues.h"
#include "node/nodes.h"
#include "rocecheck/error.h"
#include "rocecheck/text.h"
#include "support/program.h"
#include "workloads/probes/job_files.h"
#include "workloads/ucx/model/ucx.h"

namespace rocecheck::test::workloads_job_test {
namespace {

using Values = std::map<std::string, std::string>;

Values values_of(const Settings& settings) {
  Values values;
  for (const auto& [name, setting] : settings) {
    values[name] = setting.value;
  }
  return values;
}

Values env_file(const std::string& text) {
  Settings settings;
  parse_env_file(text, "job.env", settings);
  return values_of(settings);
}

TEST(EnvFile, EveryUsualFormGivesTheSameSettings) {
  for (const char* text : {
           "NCCL_IB_TC=106\nNCCL_IB_HCA==mlx5_0:1\nTOKEN=it's\n",
           ("#!/bin/bash\r\n# NCCL_IB_TC=0\r\n\r\nexport NCCL_IB_TC=106 # lossless\r\n  export "
            "NCCL_IB_HCA=\"=mlx5_0:1\";\r\nsrun $APP\r\n"),
           "export NCCL_IB_TC=0 NCCL_IB_SL=1; export NCCL_IB_HCA='=mlx5_0:1'\nunset NCCL_IB_SL\nNCCL_IB_TC = 106",
           "NCCL_IB_TC=106\nexport NCCL_IB_TC=${NCCL_IB_TC:-0}\nexport NCCL_IB_HCA=\"${NCCL_IB_HCA:-=mlx5_0:1}\"",
           "declare -x NCCL_IB_HCA=\"=mlx5_0:1\"\ndeclare -x NCCL_IB_TC=\"106\"\n",
           "mpirun -x NCCL_IB_TC=106 \\\n  -x NCCL_IB_HCA==mlx5_0:1 ./test\n",
           "[Service]\nEnvironment=\"NCCL_IB_TC=106\" NCCL_IB_HCA==mlx5_0:1\n",
           "ENV NCCL_IB_TC 106\nENV NCCL_IB_HCA==mlx5_0:1\n",
           "env:\n  - name: NCCL_IB_TC\n    value: \"106\"\n  - name: NCCL_IB_HCA\n    value: \"=mlx5_0:1\"\n",
           "environment:\n  NCCL_IB_TC: 106\n  NCCL_IB_HCA: \"=mlx5_0:1\"\n",
       }) {
    EXPECT_EQ(env_file(text), (Values{{"NCCL_IB_HCA", "=mlx5_0:1"}, {"NCCL_IB_TC", "106"}})) << text;
  }
  EXPECT_EQ(env_file("# nothing yet\n"), Values{});
}

TEST(EnvFile, WhatCannotBeKnownIsRefusedWithItsPlace) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"A=1\nNCCL_IB_GID_INDEX=$(show_gids)", "job.env:2: the value of NCCL_IB_GID_INDEX is worked out"},
           {"NCCL_IB_TC 106", "job.env:1: expected NCCL_IB_TC=VALUE"},
           {"nccl_ib_tc=106", "the variable is NCCL_IB_TC"},
           {"Dear all,\nthe cluster is down", "job.env: sets no variable"}}) {
    EXPECT_THAT([&text = text] { env_file(text); }, ::testing::ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

TEST(NcclConf, IsReadAsNcclReadsIt) {
  FakeNode node;
  node.files.write("/etc/nccl.conf",
                   "NCCL_IB_GID_INDEX=3\nNCCL_IB_GID_INDEX=0\nexport NCCL_IB_HCA=x\nNCCL_IB_TC=0\n#NCCL_NET=Socket\n");
  node.files.write("/home/a/.nccl.conf", "NCCL_IB_TC=0x6a\nNCCL_IB_SL = 3\nNCCL_CROSS_NIC=\"0\"\n");
  set_environment(node, {"HOME=/home/a"});
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nccl.settings", Status::warn, "is no number"),
                          is("nccl.settings", Status::warn, "/home/a/.nccl.conf:2 does not set it"),
                          is("nccl.settings", Status::warn, "/etc/nccl.conf:3 does not set it")));
  set_environment(node, {"HOME=/home/a", "NCCL_IB_GID_INDEX=2"});
  EXPECT_THAT(run_check("nccl.gid", node), ElementsAre(is(Status::fail, "=2 in the environment")));
}

TEST(UcxConf, SectionsForOtherHardwareAreLeftOut) {
  const ConfigFile file = parse_ucx_conf(
      "UCX_TLS=tcp\nUCX_TLS = rc ; RDMA\n[Grace]\nCPU model=Grace\nUCX_MAX_RNDV_RAILS=1\n"
      "[site]\nUCX_IB_SL: 3\nexport UCX_IB_GID_INDEX=3\n",
      "ucx.conf");
  EXPECT_EQ(values_of(file.settings), (Values{{"UCX_TLS", "rc"}, {"UCX_IB_SL", "3"}}));
  EXPECT_EQ(file.ignored.at(0).source, "ucx.conf:8");
}

TEST(UcxValues, AgreeWithUcxItself) {
  if (run_shell("command -v ucx_info").code != 0) {
    GTEST_SKIP() << "ucx_info is not installed";
  }
  for (const char* entry : {"UCX_RNDV_THRESH=32KB", "UCX_RNDV_THRESH=1.5k", "UCX_RNDV_THRESH=inf",
                            "UCX_PROTO_ENABLE=true", "UCX_PROTO_ENABLE=Yes", "UCX_IB_TRAFFIC_CLASS=abc",
                            "UCX_RC_TRAFFIC_CLASS=96", "UCX_IB_GID_INDEX=", "UCX_IB_GID_INDEX=auto",
                            "UCX_IB_PATH_MTU=256", "UCX_LOG_LEVEL=loud", "UCX_MAX_RNDV_RAILS=auto"}) {
    const std::vector<std::string> parts = split(entry, '=');
    const bool refused =
        run_shell(fmt::format("{} ucx_info -c 2>&1", entry)).out.find("Invalid value") != std::string::npos;
    EXPECT_EQ(ucx_value_fault(parts[0], parts[1]).has_value(), refused) << entry;
  }
}

TEST(Nccl, ItsAbsenceFromTheHostIsNoFailure) {
  FakeNode node;
  node.run.workloads = {"nccl"};
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nccl.class", Status::warn, "unless the job sets a class", "NCCL_IB_TC=106")));
}

TEST(Nccl, AJobThatSetsNoClassOrADscpMissesTheLosslessPriority) {
  FakeNode node;
  use_env_file(node, "NCCL_IB_HCA=mlx5_0");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("qos.class", Status::fail, "DSCP 0 (traffic class 0; NCCL's default) gets lossy",
                             "Set NCCL_IB_TC=106")));
  use_env_file(node, "NCCL_IB_TC=26");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("qos.class", Status::fail, "DSCP 6 (traffic class 26; NCCL_IB_TC in job.env:1)",
                             "Set NCCL_IB_TC=106")));
  node.files.write("/sys/class/infiniband/mlx5_0/tc/1/traffic_class", "Global tclass=106\n");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
}

TEST(Nccl, PfcOffIsOneFailureWhateverTheJobSends) {
  FakeNode node({{.lossless = false}});
  use_env_file(node, "NCCL_IB_HCA=mlx5_0\nUCX_TLS=rc");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("qos.pfc", Status::fail, "", "prio-pfc 3:on")));
}

TEST(Workloads, EachClassIsFollowedOnThePortsThatItUses) {
  FakeNode node = rails(2);
  node.dcb("rail1").apps.push_back({.protocol = 40, .priority = 3});
  use_env_file(node, "NCCL_IB_TC=106\nNCCL_CROSS_NIC=0\nUCX_IB_TRAFFIC_CLASS=162");
  const std::vector<Finding> found = problems(node.judge());
  ASSERT_THAT(found, ElementsAre(is("qos.class", Status::fail, "on rail0, DSCP 40", "Set UCX_IB_TRAFFIC_CLASS=106")));
  EXPECT_EQ(found[0].subject, "mlx5_0/1 for ucx");
  use_env_file(node, "NCCL_IB_TC=106\nNCCL_CROSS_NIC=0\nUCX_IB_TRAFFIC_CLASS=162\nUCX_NET_DEVICES=mlx5_2:1");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  node.set_policy(R"("qos": {"dscp": 26})");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("ucx.class", Status::warn, "the policy's switches expect DSCP 26")));
}

TEST(Nccl, ANameIsAPrefixUnlessTheListStartsWithAnEqualsSign) {
  FakeNode node = FakeNode::eight_rails();
  use_env_file(node, "NCCL_IB_HCA=mlx5_1");
  EXPECT_THAT(run_check("nccl.devices", node),
              ElementsAre(is(Status::fail, "this port too, a management port", "NCCL_IB_HCA==mlx5_0:1,mlx5_2:1")));
  use_env_file(node, "NCCL_IB_HCA==mlx5_1");
  EXPECT_THAT(run_check("nccl.devices", node),
              ElementsAre(is(Status::fail, "names no RDMA port that is up, so NCCL has only TCP")));
  use_env_file(node, "NCCL_IB_HCA==mlx5_0:1,mlx5_2,mlx5_4:2");
  EXPECT_THAT(run_check("nccl.devices", node), ElementsAre(is(Status::pass, "it will use mlx5_0/1, mlx5_2/1")));
  use_env_file(node, "NCCL_IB_HCA=mlx5_0,bnxt_re0");
  EXPECT_THAT(run_check("nccl.devices", node), ElementsAre(is(Status::warn, "the job has no bnxt_re0")));
  use_env_file(node, "NCCL_IB_TC=106");
  EXPECT_THAT(run_check("nccl.devices", node),
              ElementsAre(is(Status::warn, "a management port (NCCL_IB_HCA is not set)")));
}

TEST(Nccl, TcpInPlaceOfRdmaAndAMissingInterface) {
  FakeNode node;
  use_env_file(node, "NCCL_IB_DISABLE=1");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("nccl.settings", Status::fail, "makes NCCL use TCP")));
  FakeNode other;
  set_environment(other, {"NCCL_IB_TC=106", "NCCL_SOCKET_IFNAME=bond0"});
  EXPECT_THAT(problems(other.judge()), ElementsAre(is("nccl.bootstrap", Status::fail, "names no interface", "eth2")));
}

TEST(Nccl, AnAddressRangeSteersItsChoice) {
  FakeNode node;
  node.set_gid("mlx5_0", 4, "198.51.100.1", "IB/RoCE v1", "eth2");
  node.set_gid("mlx5_0", 5, "198.51.100.1", "RoCE v2", "eth2");
  for (const auto& [line, index] :
       {std::pair{"NCCL_IB_TC=106", 3}, std::pair{"NCCL_IB_ADDR_RANGE=198.51.100.0/24", 5},
        std::pair{"NCCL_IB_ROCE_VERSION_NUM=1", 2}, std::pair{"NCCL_IB_ADDR_RANGE=203.0.113.0/24", 0}}) {
    use_env_file(node, line);
    EXPECT_EQ(run_check("nccl.gid", node).at(0).observed.text(), std::to_string(index)) << line;
  }
}

TEST(Ucx, SettingsThatLeaveNoRdma) {
  FakeNode node;
  for (const auto& [line, id, message] :
       {std::tuple{"UCX_TLS=tcp,sm", "ucx.settings", "no RDMA transport"},
        std::tuple{"UCX_TLS=^ib", "ucx.settings", "no RDMA transport"},
        std::tuple{"UCX_IB_TRAFFIC_CLASS=0x6a", "ucx.settings", "is not a number up to 255"},
        std::tuple{"UCX_NET_DEVICES=eth2", "ucx.devices", "only TCP"},
        std::tuple{"UCX_NET_DEVICES=mlx5_0", "ucx.devices", "only TCP"},
        std::tuple{"UCX_RC_GID_INDEX=9", "ucx.gid", "which is empty"}}) {
    use_env_file(node, line);
    EXPECT_THAT(problems(node.judge()), ElementsAre(is(id, Status::fail, message))) << line;
  }
  use_env_file(node, "UCX_TLS=^tcp\nUCX_NET_DEVICES=mlx5_[0-0]:1,eth2");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
}

TEST(Process, HasItsOwnSettingsAndFilesAndNoSecretIsKept) {
  FakeNode node;
  set_environment(node, {"NCCL_IB_DISABLE=1"});
  add_container(node, {"NCCL_IB_TC=106", "HF_TOKEN=hunter2", "NCCL_SECRET=hunter2", "HOME=/home/hunter2"});
  node.files.write("/proc/4242/root/etc/nccl.conf", "NCCL_IB_GID_INDEX=0\n");
  const Report report = node.judge();
  EXPECT_THAT(problems(report), ElementsAre(is("nccl.gid", Status::fail, "in /etc/nccl.conf:1")));
  EXPECT_THAT(report_json(report), Not(HasSubstr("hunter2")));
}

TEST(Process, InItsOwnNetworkUsesOnlyItsOwnGids) {
  FakeNode node;
  node.set_gid("mlx5_0", 7, "192.0.2.9", "RoCE v2", "net1");
  add_container(node, {"NCCL_IB_TC=106", "NCCL_IB_GID_INDEX=3"});
  node.files.symlink("/proc/4242/ns/net", "net:[2]");
  node.files.remove("/proc/4242/root/sys/class/net/eth2");
  node.files.write("/proc/4242/net/dev", "Inter-|\n    lo: 0\n  eth0: 0\n");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("verbs.process", Status::fail, "its interfaces are lo, eth0")));
  node.files.write("/proc/4242/net/fib_trie",
                   "  |-- 192.0.2.0\n   /24 link UNICAST\n  |-- 192.0.2.9\n   /32 host LOCAL\n");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nccl.gid", Status::warn, "another network namespace", "NCCL_IB_GID_INDEX=7")));
}

TEST(Process, WhoseGidsTheDriverHidesIsNotFailed) {
  FakeNode node;
  node.files.write("/sys/class/net/eth2/ifindex", "4\n");
  add_container(node);
  node.files.symlink("/proc/4242/ns/net", "net:[2]");
  node.files.remove("/proc/4242/root/sys/class/net/eth2");
  node.files.write("/proc/4242/root/sys/class/net/net1/ifindex", "3\n");
  node.files.write("/proc/4242/root/sys/class/net/net1/iflink", "4\n");
  EXPECT_THAT(run_check("verbs.process", node), ElementsAre(is(Status::unknown, "run rocecheck in the container")));
  node.files.write("/proc/4242/root/sys/class/net/net1/iflink", "40\n");
  EXPECT_THAT(run_check("verbs.process", node), ElementsAre(is(Status::fail, "no GID of a fabric port")));
}

TEST(Workloads, ANodesFileForAnotherLibraryDoesNotFailThisJob) {
  FakeNode node;
  node.files.write("/etc/nccl.conf", "NCCL_IB_HCA=mlx5_0\n");
  use_env_file(node, "UCX_TLS=rc");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("nccl.class", Status::warn)));
}

TEST(Process, ThatThisUserMayNotReadIsNoPass) {
  FakeNode node;
  add_container(node);
  node.files.deny("/proc/4242/ns", EACCES);
  node.files.deny("/proc/4242/environ", EACCES);
  EXPECT_THAT(problems(node.judge()),
              AllOf(Contains(is("verbs.process", Status::unknown)), Contains(is("qos.class", Status::unknown)),
                    Each(is(Status::unknown, "Permission denied", "as root"))));
}

TEST(KnownIssues, EachHasACheckAndASource) {
  for (const KnownIssue& issue : known_issues()) {
    EXPECT_THAT((std::vector<std::string>{"nccl", "ucx", "verbs"}), Contains(issue.area));
    EXPECT_THAT(issue.source, ::testing::StartsWith("https://"));
  }
}

TEST(JobOptions, ASavedReportIsJudgedForAnotherJob) {
  const TempDir dir;
  const std::string saved = dir.write("node.json", report_json(FakeNode().judge()));
  const Outcome bad =
      run_program({"check", "--from", saved, "--env-file", dir.write("job.env", "\xef\xbb\xbfNCCL_IB_TC=0\r\n")});
  EXPECT_EQ(bad.code, 1);
  EXPECT_THAT(bad.out,
              AllOf(HasSubstr("NCCL      mlx5_0/1  3: 192.0.2.1  4096  0 (DSCP 0)"), HasSubstr("Set NCCL_IB_TC=106")));
  const std::string copied("A=1\0NCCL_IB_TC=106\0", 19);
  EXPECT_EQ(run_program({"check", "--from", saved, "--env-file", dir.write("environ", copied)}).code, 0);
  EXPECT_EQ(run_program({"check", "--from", saved, "--env-file", dir.write("cr", "# A\rNCCL_IB_TC=0\r")}).code, 1);
  EXPECT_THAT(run_program({"check", "--from", saved, "--env-file", dir.write("none", "")}).err, HasSubstr("is empty"));
  EXPECT_THAT(run_program({"check", "--from", saved, "--pid", "1"}).err, HasSubstr("cannot be used with --from"));
}

TEST(JobOptions, AProcessThatDoesNotExistIsBadUsage) {
  const TempDir dir;
  FakeNode().files.save(dir.path());
  const Outcome outcome = run_program({"check", "--root", dir.path(), "--pid", "77"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("--pid 77: no such process"));
}

}  // namespace
}  // namespace rocecheck::test::workloads_job_test
