// ceph.conf, the monitors' database, the policy and the build.
#include "rocecheck/error.h"
#include "support/program.h"
#include "workloads/ceph/parsers/ceph_dump.h"
#include "workloads/ceph_node.h"

namespace rocecheck::test::ceph_settings_test {
namespace {

using enum Status;
using ::testing::Field;
using ::testing::ThrowsMessage;

const Ceph& ceph_of(const Report& report) { return *report.inventory.sections.get(ceph_section); }

void set_dump(CephNode& node, const std::string& rows) {
  node.run.sections.edit(ceph_dump_section) = parse_ceph_dump("WHO MASK LEVEL OPTION VALUE RO\n" + rows, "dump");
}

TEST(Ceph, AReadyNodePassesWithOrWithoutTheDump) {
  CephNode node;
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  node.forget_dump();
  const Report report = node.judge();
  EXPECT_THAT(problems(report), IsEmpty());
  EXPECT_THAT(findings_of(report, "ceph.build"), ElementsAre(is(pass, "linked with UCX")));
  EXPECT_TRUE(ceph_of(report).public_messenger.is(Messenger::ucx));
}

TEST(Ceph, OverTcpItIsRecordedAndNotJudged) {
  CephNode node;
  node.forget_dump();
  node.set_config("ms_type = async+posix\n");
  const Report report = node.judge({"ceph"});
  EXPECT_THAT(report.findings, Each(is(skip)));
  EXPECT_TRUE(ceph_of(report).cluster_messenger.is(Messenger::posix));
  EXPECT_THAT(ceph_of(report).builds, IsEmpty());
}

TEST(Ceph, AskedForAndNotInstalledIsOneFailure) {
  FakeNode node;
  node.run.workloads = {"ceph"};
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.installed", fail, "no Ceph daemon")));
}

TEST(CephBuild, StockCephSilentlyRunsTcp) {
  CephNode node;
  node.set_build(Build::stock);
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.build", fail, "silently runs TCP", "async+rdma")));
  EXPECT_TRUE(ceph_of(node.judge()).public_messenger.is(Messenger::posix));
  node.set_build(Build::patched_without_ucx);
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.build", fail, "built without WITH_UCX")));
}

TEST(CephBuild, AnOsdIsJudgedByItsOwnBinary) {
  CephNode node;
  node.files.write("/usr/bin/ceph-osd", "ms_async_op_threads");
  EXPECT_THAT(ceph_problems(node), ElementsAre(AllOf(is("ceph.build", fail), Field(&Finding::subject, "osd"))));
  node.files.write("/usr/bin/ceph-osd", "#!/bin/sh\n");
  // Which options a daemon knows, and so all that follows from them, rests on its binary.
  EXPECT_THAT(ceph_problems(node),
              AllOf(Contains(is("ceph.build", unknown)), Each(is(unknown, "no table of Ceph's options"))));
}

TEST(CephBuild, AStringIsFoundAcrossTwoReads) {
  CephNode node;
  node.files.write("/usr/bin/ceph-osd", std::string((1 << 20) - 4, '\0') + "libucp.so.0 ms_async_op_threads");
  EXPECT_THAT(ceph_problems(node), IsEmpty());
}

TEST(CephMessenger, ASectionBeatsGlobalWhereverItStands) {
  CephNode node;
  node.files.make_directory("/var/lib/ceph/osd/ceph-3");
  node.files.make_directory("/var/lib/ceph/osd/ceph-4");
  node.configure(
      "[osd.3]\nms cluster type = async+posix\n[osd.9]\nms_public_type = async+posix\n[global]\nms_cluster_type = "
      "async+ucx");
  EXPECT_THAT(ceph_problems(node),
              ElementsAre(AllOf(is("ceph.messenger", fail, "TCP for the cluster network rather than async+ucx",
                                   "Remove the setting in /etc/ceph/ceph.conf:10"),
                                Field(&Finding::subject, "osd.3"))));
}

TEST(CephMessenger, ASlipInTheValueSelectsTcpOrNothing) {
  CephNode node;
  node.configure("ms_public_type = async+UCX");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.messenger", fail, "selects TCP for the public network")));
  node.configure("ms_public_type = ucx");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.messenger", fail, "names no messenger")));
}

TEST(CephMessenger, TheCommandLineAndAnotherFileAreFollowed) {
  CephNode node;
  node.override_osd(
      "Environment=\"EXTRA=--ms-public-type=async+posix\"\nExecStart=\nExecStart=/usr/bin/ceph-osd $EXTRA");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.messenger", fail, "the command line of ceph-osd@.service")));
  node.override_osd("Environment=CLUSTER=other");
  node.files.write("/etc/ceph/other.conf", *node.files.read("/etc/ceph/ceph.conf") + "ms_async_ucx_max_recv = 2\n");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.options", warn, "2 in /etc/ceph/other.conf:9")));
}

TEST(CephMessenger, OnTheBackEndAloneOnlyOsdsNeedRdma) {
  CephNode node;
  node.configure(
      "ms_type = async+posix\nms_public_type = async+posix\npublic_network = 203.0.113.0/24\ncluster_network = "
      "192.0.2.0/24");
  node.files.remove("/etc/systemd/system/ceph-mon@.service.d");
  EXPECT_THAT(ceph_problems(node), IsEmpty());
  node.set_policy(R"("ceph": {"messenger": "ucx", "networks": "cluster"})");
  EXPECT_THAT(ceph_problems(node), IsEmpty());
  node.set_policy(R"("ceph": {"networks": "all"})");
  EXPECT_THAT(ceph_problems(node), Contains(is("ceph.messenger", fail, "public network rather than async+ucx")));
}

TEST(CephMessenger, ANodeWithNoOsdNeedsNothingForTheBackEnd) {
  CephNode node;
  node.forget_dump();
  node.set_build(Build::stock);
  node.files.remove("/etc/systemd/system");
  node.files.remove("/lib/systemd/system/ceph-osd@.service");
  node.files.remove("/usr/bin/ceph-osd");
  node.set_config("[osd]\nms_cluster_type = async+rdma\n");
  EXPECT_THAT(ceph_problems(node), IsEmpty());
  EXPECT_TRUE(ceph_of(node.judge()).cluster_messenger.is(Messenger::rdma));
}

TEST(CephMessenger, ASettingThatIsTakenBackPicksNothingUp) {
  CephNode node;
  node.forget_dump();
  node.set_config("ms_type = async+rdma\nms_async_rdma_dscp = 4\nms_type = async+posix\n");
  EXPECT_THAT(node.judge({"ceph"}).findings, Each(is(skip)));
  EXPECT_THAT(problems(node.judge()), IsEmpty());
}

TEST(CephPolicy, ANodeIsCheckedBeforeTheSwitchOver) {
  CephNode node;
  node.forget_dump();
  node.set_config("public_network = 192.0.2.0/24\n");
  node.set_policy(R"("ceph": {"switched_over": false})");
  node.start_osd();
  EXPECT_THAT(problems(node.judge_with({}, false)), IsEmpty());
  node.set_build(Build::stock);
  node.configure("public_network = 203.0.113.0/24");
  EXPECT_THAT(problems(node.judge_with({}, false)),
              AllOf(Contains(is("ceph.build", fail)), Contains(is("ceph.networks", fail))));
}

TEST(CephPolicy, AMisspeltKeyIsRefused) {
  EXPECT_THAT([] { FakeNode().set_policy(R"("ceph": {"network": "all"})"); },
              ThrowsMessage<InputError>(HasSubstr("closest is \"networks\"")));
}

TEST(CephConfig, WhatCephIgnoresIsNamedAndStillPicksTheWorkloadUp) {
  CephNode node;
  node.forget_dump();
  node.set_config("ms-type = async+ucx\nms_async_rdma_device = mlx5_0\n[osd3]\nms_type = async+ucx\n");
  EXPECT_THAT(
      run_check("ceph.config", node),
      ElementsAre(is(warn, "ignores ms-type at /etc/ceph/ceph.conf:2", "Write ms_type."),
                  is(warn, "ms_async_rdma_device", "ms_async_rdma_device_name"), is(warn, "[osd3]", "[osd.3]")));
}

TEST(CephConfig, ASyntaxErrorFailsOnlyWhereItStopsCeph) {
  CephNode node;
  node.files.write("/etc/ceph/ceph.conf", *node.files.read("/etc/ceph/ceph.conf") + "key = hunter2");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.config", fail, "ceph.conf:9: the last line has no line feed")));
  node.files.write("/usr/bin/ceph-osd", "ms_async_op_threads libucp.so");
  node.files.write("/usr/lib/x86_64-linux-gnu/ceph/libceph-common.so.2", "ms_async_op_threads libucp.so");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.config", warn, "Ceph skips such a line")));
}

TEST(CephConfig, AnUnreadableFileIsNeverAPass) {
  CephNode node;
  node.files.deny("/etc/ceph/ceph.conf", EACCES);
  const Report report = node.judge({"ceph"});
  EXPECT_EQ(report.verdict, Verdict::incomplete);
  EXPECT_THAT(findings_of(report, "ceph.messenger"), Each(is(unknown, "could not be read")));
}

TEST(CephOptions, TransportsWithoutRdmaFailAndTuningWarns) {
  CephNode node;
  node.configure("[osd]\nms_async_ucx_tls = tcp,self\nms_async_ucx_max_recv = 10");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.options", fail, "no RDMA transport",
                                                  "'[osd]' 'ms_async_ucx_tls = rc_verbs,self' >>"),
                                               is("ceph.options", warn, "14 is advised")));
}

TEST(CephOptions, TheLaterPatchDefaultsToUcxOverTcp) {
  CephNode node;
  node.set_build(Build::patched_17);
  node.set_config("public_network = 192.0.2.0/24\nms_async_ucx_max_recv = 14\n");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.options", fail, "ms_async_ucx_tls is tcp,self by default")));
  node.forget_dump();
  node.run.workloads = {"ceph"};
  EXPECT_THAT(ceph_problems(node),
              ElementsAre(is("ceph.options", unknown, "unless the monitors' database", "ceph config dump")));
}

TEST(CephOptions, AQueueLongerThanThePoolStopsAsyncRdma) {
  CephNode node;
  node.use_async_rdma();
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  node.configure("ms_async_rdma_receive_buffers = 1K");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.options", fail, "does not start")));
}

TEST(CephDump, ItSuppliesWhatTheFileLacksAndNeverBeatsIt) {
  CephNode node;
  node.set_config("ms_async_ucx_max_recv = 14\n");
  set_dump(node,
           "global advanced ms_type async+ucx *\nglobal advanced public_network 198.51.100.0/24, 192.0.2.0/24 *\n"
           "global advanced ms_async_ucx_max_recv 3\n  osd host:elsewhere advanced ms_async_ucx_tls tcp\n");
  EXPECT_THAT(ceph_problems(node), IsEmpty());
  node.files.write("/proc/sys/kernel/hostname", "node1.example.org\n");
  set_dump(node, "osd host:node1 advanced ms_async_ucx_tls tcp\nosd advanced ms_async_ucx_tls rc\n");
  EXPECT_THAT(run_check("ceph.options", node), Contains(is(fail, "database (osd/host:node1)", "ms_async_ucx_tls")));
  set_dump(node, "osd class:ssd advanced ms_async_ucx_tls tcp\n");
  EXPECT_THAT(run_check("ceph.options", node), Contains(is(unknown, "as far as the dump shows", "ceph config show")));
}

TEST(CephDump, TablesAndJsonReadAlike) {
  for (
      const char* text :
      {R"([{"section": "osd", "name": "ms_type", "value": "async+ucx", "mask": ""}, {"section": "mgr", "name": "key", "value": "x"}])",
       "WHO MASK LEVEL OPTION VALUE RO\rosd advanced ms_type async+ucx *\r",
       "[root@node1 ~]# ceph config dump\r\nWHO  MASK  LEVEL  OPTION  VALUE  RO\r\n\r\nmgr  advanced  cert  "
       "---\r\nabc\r\n"
       "  osd  advanced  ms_type  async+ucx  *\r\n"}) {
    const auto rows = parse_ceph_dump(text, "dump");
    ASSERT_EQ(rows.size(), 1U) << text;
    EXPECT_EQ(rows[0].section + " " + rows[0].name + " " + rows[0].value, "osd ms_type async+ucx");
  }
}

TEST(CephDump, AnythingElseIsRefused) {
  for (const char* text : {"", "Error initializing cluster client", "[global]\nms_type = async+ucx\n", "{}", "[1]",
                           "[{\"section\": \"osd\"", "global advanced ms_type async+ucx\n"}) {
    EXPECT_THAT([&] { parse_ceph_dump(text, "dump"); }, ThrowsMessage<InputError>(HasSubstr("dump: "))) << text;
  }
}

TEST(Cephadm, WhatIsInTheContainerIsUnknownUntilItRuns) {
  CephNode node;
  const std::string fsid = "00000000-0000-4000-8000-000000000001";
  const std::string unit = "ceph-" + fsid + "@osd.3.service";
  node.files.symlink("/etc/systemd/system/ceph.target.wants/" + unit, "/etc/systemd/system/ceph-" + fsid + "@.service");
  node.files.write("/var/lib/ceph/" + fsid + "/osd.3/config", *node.files.read("/etc/ceph/ceph.conf"));
  node.files.remove("/usr/lib/x86_64-linux-gnu/ceph");
  EXPECT_THAT(ceph_problems(node),
              AllOf(Each(is(unknown)), Contains(is("ceph.build", unknown, "container", "cephadm enter"))));
  node.start_osd("unlimited", unit);
  EXPECT_THAT(problems(node.judge_with({{"RTS", 4}})), IsEmpty());
  node.start_osd("65536", unit);
  EXPECT_THAT(problems(node.judge_with({{"RTS", 4}})),
              ElementsAre(is("ceph.restarted", fail, "64 KiB", "--ulimit memlock=-1")));
}

TEST(CephReport, ItHoldsNoSecretAndIsJudgedAlikeAgain) {
  CephNode node;
  node.configure("rgw_keystone_admin_password = hunter2");
  node.set_variables("TOKEN=hunter2\nexport SECRET=hunter2");
  node.start_osd();
  const TempDir folder;
  node.files.save(folder.path("root"));
  const std::string dump = folder.write("dump", "WHO MASK LEVEL OPTION VALUE RO\nmgr advanced mgr/password hunter2\n");
  const std::string saved = folder.path("report.json");
  const Outcome first = run_program({"check", "--root", folder.path("root"), "--ceph-config-dump", dump, "--only",
                                     "ceph", "--also", "json:" + saved});
  EXPECT_THAT(first.out, AllOf(HasSubstr("osd.3"), HasSubstr("at most 256 images")));
  EXPECT_THAT(read_file(saved), AllOf(HasSubstr("\"public_messenger\": \"ucx\""), Not(HasSubstr("hunter2"))));
  EXPECT_EQ(run_program({"check", "--from", saved}).out, first.out);
  EXPECT_EQ(run_program({"check", "--from", saved, "--ceph-config-dump", saved}).code, 2);
}

}  // namespace
}  // namespace rocecheck::test::ceph_settings_test
