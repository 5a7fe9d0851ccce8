// Synthetic output of tools, in their own layouts, as a ticket holds it.
#include <filesystem>

#include "core/documents.h"
#include "node/model/saved_output.h"
#include "support/findings.h"
#include "support/paths.h"
#include "support/program.h"

namespace rocecheck::test::node_saved_pasted_test {
namespace {

const std::string devinfo =
    "hca_id:\tmlx5_0\n\ttransport:\tInfiniBand "
    "(0)\n\tfw_ver:\t22.43.4100\n\tvendor_id:\t0x02c9\n\tvendor_part_id:\t4125\n"
    "\t\tport:\t1\n\t\t\tstate:\tPORT_ACTIVE (4)\n\t\t\tactive_mtu:\t1024 (3)\n\t\t\tlink_layer:\tEthernet\n";
const std::string qos =
    "DCBX mode: OS controlled\nPriority trust state: dscp\ndscp2prio mapping:\n\tprio:3 dscp:31,26,\n"
    "PFC configuration:\n\tpriority    0   1   2   3   4   5   6   7\n\tenabled     0   0   0   1   0   0   0   0\n"
    "tc: 0 ratelimit: unlimited, tsa: vendor\n\t priority:  0\ntc: 3 ratelimit: 10.0 Gbps, tsa: ets, bw: 50%\n\t "
    "priority:  3\n";
const std::string lspci =
    "3b:00.0 Ethernet controller: Mellanox Technologies MT2892 Family [ConnectX-6 Dx]\n"
    "\t\tDevCap:\tMaxPayload 512 bytes, PhantFunc 0\n\t\t\tMaxPayload 256 bytes, MaxReadReq 256 bytes\n"
    "\t\tLnkCap:\tPort #0, Speed 16GT/s, Width x16\n\t\tLnkSta:\tSpeed 16GT/s (ok), Width x4 (downgraded)\n";

Outcome run_on(const std::vector<std::string>& texts, std::vector<std::string> arguments = {}) {
  const TempDir dir;
  arguments.insert(arguments.begin(), {"check", "--format", "json"});
  arguments.emplace_back("--from");
  for (const std::string& text : texts) {
    arguments.push_back(dir.write(std::to_string(arguments.size()), text));
  }
  return run_program(arguments);
}

Report judged(const std::vector<std::string>& texts) { return parse_report(run_on(texts).out, "report"); }

TEST(Pasted, ATicketWithPromptsQuotesAndProseIsOneNode) {
  const std::string ticket = "Hello, it is slow.\n[root@node7 ~]# ibv_devinfo\n" + devinfo +
                             "root@node7:~# sudo mlnx_qos -i ens1\n" + qos +
                             "$ ethtool ens1\nSettings for ens1:\n\tSpeed: 100000Mb/s\n" + lspci + "Thanks\n";
  for (const std::string& text : {ticket, replaced(ticket, "\n", "\r\n> ")}) {
    const Report report = judged({text});
    EXPECT_EQ(*report.inventory.hostname, "node7");
    EXPECT_THAT(report.findings,
                AllOf(Contains(is("link.rdma-mtu", Status::fail)), Contains(is("qos.class", Status::pass, "DSCP 26")),
                      Contains(is("qos.ets", Status::warn, "10 Gbit/s")), Contains(is("pcie.link", Status::fail, "x4")),
                      Contains(is("pcie.payload", Status::warn, "256 bytes"))));
    EXPECT_THAT(report.inventory.sections.get(pasted_section).missing, Contains("ip -d address"));
  }
}

TEST(Pasted, EachOutputIsJudgedAlone) {
  for (const auto& [text, finding] : std::vector<std::pair<std::string, testing::Matcher<Finding>>>{
           {replaced(qos, "0   1   0", "0   0   0"), is("qos.pfc", Status::fail, "PFC is off")},
           {"$ dcb pfc show dev ens1\nprio-pfc 0:off 3:off\n", is("qos.pfc", Status::fail, "PFC is off on ens1")},
           {"CA 'mlx5_0'\n\tCA type: MT4125\n\tPort 1:\n\t\tState: Down\n\t\tLink layer: Ethernet\n",
            is("link.state", Status::fail)},
           {"mlx5_0\t1\t2\t0000:0000:0000:0000:0000:ffff:c000:0207\t192.0.2.7  \tv1\tens1\n",
            is("gid.roce-v2", Status::fail, "only a RoCE v1")},
           {"Device type: ConnectX6DX\nDevice: 3b:00.0\n ROCE_CONTROL ROCE_DISABLE(1)\n",
            is("firmware.settings", Status::warn)},
           {"\tGPU0\tGPU1\tNIC0\tCPU Affinity\nGPU0\t X \tNV12\tPIX\t0-31\nGPU1\tNV12\t X \tNODE\t0-31\n  NIC0: "
            "mlx5_0\n",
            is("pcie.gpu-affinity", Status::warn, "GPU 1 (PHB)")}}) {
    EXPECT_THAT(judged({text}).findings, Contains(finding)) << text;
  }
}

TEST(Pasted, AnApplicationEntryKeepsItsUdpPort) {
  const Report report = judged({"prio-pfc 3:on\ndgram-port-prio 4791:3\n"});
  EXPECT_EQ(report.inventory.netdevs.at(0).dcb->apps.at(0).protocol, 4791);
}

const std::string two_links =
    "link mlx5_0/1 state ACTIVE physical_state LINK_UP netdev ens1\n"
    "link mlx5_1/1 state ACTIVE physical_state LINK_UP netdev ens2\n";

TEST(Pasted, AFaultIsFoundHoweverTheCommandWasTypedAndLogged) {
  const std::string off = replaced(qos, "0   1   0", "0   0   0");
  const std::string ticket = two_links + "$ mlnx_qos -i ens2\n" + off;
  for (const std::string& text :
       {two_links + "mlnx_qos -i ens2:\n" + off, two_links + "root@node7:~#mlnx_qos -i ens2\n" + off,
        two_links + "$ mlnx_qos --interface=ens2 2>&1\n" + off, "{code}\n" + ticket + "{code}\n",
        "node7: " + replaced(ticket, "\n", "\nnode7: "),
        "\n" + replaced("\n" + ticket, "\n", "\n[2026-12-01 10:00:01] ") + "end",
        "a@node7.example.com:~$ rdma link\n" + two_links + "a@node7:~$ mlnx_qos -i ens2\n" + off}) {
    EXPECT_THAT(judged({text}).findings, Contains(is("qos.pfc", Status::fail, "PFC is off on ens2"))) << text;
  }
  for (const char* lead : {"mlx5_0 port 1", "0000:3b:00.0 mlx5_0 (MT4125 - NA) fw 22.43.4100 port 1 (DOWN  )"}) {
    EXPECT_THAT(judged({std::string(lead) + " ==> ens1 (Down)\n"}).findings, Contains(is("link.state", Status::fail)));
  }
  EXPECT_THAT(
      judged({devinfo + lspci + "Dec 31 10:00:00 node7 kernel: mlx5_core 0000:3b:00.0: health compromised\n"}).findings,
      Contains(is("driver.log", Status::warn)));
  EXPECT_EQ(run_on({"one: hca_id: mlx5_0\none: port: 1\ntwo: hca_id: mlx5_0\ntwo: port: 1\n"}).code, 2);
}

TEST(Pasted, WhatAnExcerptLeavesOutIsNoFault) {
  const std::string pfc = "$ dcb pfc show dev ens1\nprio-pfc 0:off 3:on\n";
  const std::string v1 = "mlx5_0\t1\t2\t0000:0000:0000:0000:0000:ffff:c000:0207\t192.0.2.7  \tv1\tens1\n";
  const std::string untagged = replaced(replaced(qos, "state: dscp", "state: pcp"), "prio:3 dscp:31,26,", "");
  const std::string active = replaced(devinfo, "1024 (3)", "4096 (5)");
  for (const std::string& text :
       {qos.substr(qos.find("PFC conf")), replaced(qos, "prio:3 dscp:31,26,", "[...]"), untagged,
        pfc + "$ dcb app show dev ens1\nAttribute read: Operation not permitted\n",
        pfc + "$ dcb -j app show dev ens1\n{\"dscp_prio\":[[26,3]]}\n", pfc + "$ dcb app show dev ens1 default-prio\n",
        pfc + "$ dcb app show dev ens1\ndscp-prio 0:0 CS1:1\nAF31:3 CS6:6\n", "$ show_gids | grep v1\n" + v1,
        v1 + "...\n", active + "Settings for eno1:\n\tLink detected: no\n",
        active + "$ ethtool -i eno1\ndriver: igb\n$ ethtool -a eno1\nPause parameters for eno1:\nRX: on\nTX: on\n" +
            "$ dcb pfc show dev eno1\nprio-pfc 3:off\n",
        replaced(two_links, "1/1 state ACTIVE", "1/1 state DOWN")}) {
    const Outcome outcome = run_on({text});
    EXPECT_EQ(outcome.code, 3) << text << outcome.err;
  }
  EXPECT_THAT(judged({qos.substr(0, qos.find("tc: 3"))}).findings, testing::Not(Contains(is("qos.ets", Status::warn))));
  const std::string address = "2: ens1: <UP,LOWER_UP> mtu 9000\n    inet 192.0.2.7/24 scope global ens1\n";
  for (const std::string& text : {untagged + address, address + pfc + "$ dcb app show dev ens1\n\nIt is empty.\n"}) {
    EXPECT_THAT(judged({text}).findings, Contains(is("qos.class", Status::fail, "has no VLAN"))) << text;
  }
}

TEST(Pasted, AGpuIsNotFarFromAnAdapterThatOnlyTheMatrixLists) {
  const std::string matrix = "\tGPU0\tmlx5_0\tmlx5_1\tCPU Affinity\nGPU0\t X \tSYS\tPIX\t0-31\n";
  EXPECT_THAT(judged({matrix, devinfo}).findings, Contains(is("pcie.gpu-affinity", Status::unknown, "on the fabric")));
}

TEST(Pasted, ItNeverPasses) {
  EXPECT_EQ(run_on({qos}, {"--only", "qos.pfc"}).code, 3);
  EXPECT_THAT(judged({qos}).findings, Contains(is("nic.present", Status::unknown)));
}

TEST(Pasted, OtherTextSeveralNodesAndSeveralReportsAreRefused) {
  for (const auto& [texts, complaint] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{devinfo, "It is slow."}, "neither a JSON report nor"},
           {{"a@one:~$ ibv_devinfo\n" + devinfo, "a@two:~$ ibv_devinfo\n" + devinfo}, "several nodes (one, two)"},
           {{"{}", "{}"}, "rocecheck fleet"}}) {
    const Outcome outcome = run_on(texts);
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
  }
}

TEST(Pasted, EveryCaptureOfTheCorpusIsRead) {
  const auto folder = corpus_path("host/commands");
  if (!folder) {
    GTEST_SKIP() << "there is no corpus";
  }
  for (const auto& entry : std::filesystem::recursive_directory_iterator(*folder)) {
    if (entry.is_regular_file()) {
      EXPECT_THAT(run_on({read_file(entry.path())}).code, testing::AnyOf(1, 3)) << entry.path();
    }
  }
}

TEST(PackedSosreport, ItIsReadLikeItsFolderAndRefusedIfCutShort) {
  const TempDir dir;
  dir.write("sos/sos_commands/infiniband/ibv_devinfo_-v", devinfo);
  ASSERT_EQ(run_shell("cd " + dir.path() + " && tar -czf sos.tgz sos && head -c 100 sos.tgz >cut.tgz").code, 0);
  const Outcome packed = run_program({"check", "--root", dir.path("sos.tgz"), "--format", "brief"});
  EXPECT_THAT(packed.out, HasSubstr("link.rdma-mtu"));
  EXPECT_EQ(packed.out, run_program({"check", "--root", dir.path("sos"), "--format", "brief"}).out);
  EXPECT_EQ(run_program({"check", "--root", dir.path("cut.tgz")}).code, 2);
}

}  // namespace
}  // namespace rocecheck::test::node_saved_pasted_test
