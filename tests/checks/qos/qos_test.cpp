#include "support/findings.h"

namespace rocecheck::test::qos_test {
namespace {

const std::string cm_tos = "/sys/kernel/config/rdma_cm/mlx5_0/ports/1/default_roce_tos";

void set_nvidia_ecn(FakeNode& node, const std::string& sender_on_priority_3) {
  for (int priority = 0; priority < 8; ++priority) {
    const std::string enable = "/enable/" + std::to_string(priority);
    node.files.write("/sys/class/net/eth2/ecn/roce_np" + enable, "1\n");
    node.files.write("/sys/class/net/eth2/ecn/roce_rp" + enable, priority == 3 ? sender_on_priority_3 : "1\n");
  }
}

TEST(RoceClass, ComesFromTheFirstSourceThatSetsOne) {
  FakeNode node;
  const auto source_is = [&](Status status, const char* text) {
    EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(status, text)));
  };
  source_is(Status::pass, "DSCP 26 (traffic class 106; the customary class");
  node.files.write(cm_tos, "96\n");
  source_is(Status::warn, "DSCP 24 (traffic class 96; the RDMA CM default ToS)");
  node.set_policy(R"("qos": {"dscp": 40})");
  source_is(Status::fail, "DSCP 40 (traffic class 162; the policy) gets lossy priority 5");
  node.run.tclass = 106;
  source_is(Status::pass, "--tclass");
  node.files.write("/sys/class/infiniband/mlx5_0/tc/1/traffic_class", "Global tclass=104\n");
  source_is(Status::pass, "the driver's traffic_class override");
}

TEST(RoceClass, AnUnlistedDscpDoesNotFollowItsTopBitsOnBroadcom) {
  FakeNode broadcom({FakeNic::broadcom()});
  broadcom.run.tclass = 96;
  EXPECT_THAT(run_check("qos.class", broadcom), ElementsAre(is(Status::fail, "lossy priority 0", "dscp-prio 24:3")));
}

TEST(RoceClass, PriorityZeroMayBeTheLosslessOne) {
  FakeNode node;
  node.dcb().pfc_priorities = std::vector{0};
  node.dcb().apps.clear();
  const Report report = node.judge({"qos"});
  EXPECT_THAT(problems(report), IsEmpty());
  EXPECT_THAT(findings_of(report, "qos.default-tos"), ElementsAre(is(Status::pass)));
}

TEST(RoceClass, PcpTrustWithoutAVlanIsLossy) {
  FakeNode node;
  node.dcb().apps.clear();
  EXPECT_THAT(problems(node.judge({"qos"})), ElementsAre(is("qos.class", Status::fail, "trusts PCP and has no VLAN",
                                                            "dcb app replace dev eth2 dscp-prio 26:3")));
}

TEST(Pfc, OnAnotherPriorityThanThePolicys) {
  FakeNode node;
  node.set_policy(R"("qos": {"priority": 4})");
  EXPECT_THAT(problems(node.judge({"qos"})),
              ElementsAre(is("qos.pfc", Status::fail, "the policy wants priority 4",
                             "prio-pfc 4:on && dcb app replace dev eth2 dscp-prio 26:4")));
}

TEST(Pfc, ALossyPolicyNeedsNone) {
  FakeNode node({{.lossless = false}});
  node.set_policy(R"("qos": {"mode": "lossy"})");
  EXPECT_THAT(problems(node.judge({"qos"})), IsEmpty());
}

TEST(Pfc, NoDcbIsAdvisoryOnAVfAndRequiredOnAPf) {
  for (const auto& [id, verdict] : {std::pair{"101e", Verdict::pass}, std::pair{"101d", Verdict::incomplete}}) {
    FakeNode node({{.device_id = id}});
    node.kernel.dcbs.clear();
    const Report report = node.judge({"qos"});
    EXPECT_THAT(findings_of(report, "qos.pfc"), ElementsAre(is(Status::unknown)));
    EXPECT_EQ(report.verdict, verdict);
  }
}

TEST(DefaultTos, SaysThatDscpZeroIsLossy) {
  FakeNode node;
  EXPECT_THAT(run_check("qos.default-tos", node), ElementsAre(is(Status::unknown, "DSCP 0 on lossy priority 0")));
  node.files.write(cm_tos, "0\n");
  EXPECT_THAT(run_check("qos.default-tos", node), ElementsAre(is(Status::warn, "DSCP 0", "echo 106 >" + cm_tos)));
  node.files.write(cm_tos, "106\n");
  EXPECT_THAT(run_check("qos.default-tos", node), ElementsAre(is(Status::pass)));
}

TEST(DefaultTos, AnOverrideThatBeatsThePolicyFails) {
  FakeNode node;
  node.set_policy(R"("qos": {"dscp": 26})");
  node.files.write("/sys/class/infiniband/mlx5_0/tc/1/traffic_class", "Global tclass=160\n");
  EXPECT_THAT(problems(node.judge({"qos"})),
              ElementsAre(is("qos.class", Status::fail, "DSCP 40", "tc/1/traffic_class")));
}

TEST(Ets, WarnsOfNoShareAndOfASharedClass) {
  FakeNode node;
  Ets& ets = node.dcb().ets.emplace(Ets{.class_of_priority = {0, 0, 0, 1, 0, 0, 2, 0},
                                        .share_percent = {50, 50, 0},
                                        .schedulers = {Scheduler::ets, Scheduler::ets, Scheduler::strict}});
  EXPECT_THAT(run_check("qos.ets", node), ElementsAre(is(Status::pass, "50 %")));
  ets.share_percent = {100, 0, 0};
  EXPECT_THAT(run_check("qos.ets", node), ElementsAre(is(Status::warn, "no bandwidth")));
  ets.class_of_priority[3] = 0;
  EXPECT_THAT(run_check("qos.ets", node), ElementsAre(is(Status::warn, "shares traffic class 0")));
}

TEST(Buffer, MustExistAndShouldNotBeShared) {
  FakeNode node;
  DcbBuffers& buffers = node.dcb().buffers.emplace(DcbBuffers{{0, 0, 0, 1, 0, 0, 0, 0}, {130944, 130944}});
  EXPECT_THAT(run_check("qos.buffer", node), ElementsAre(is(Status::pass)));
  buffers.size_bytes[1] = 0;
  EXPECT_THAT(run_check("qos.buffer", node), ElementsAre(is(Status::fail, "no memory")));
  buffers.buffer_of_priority[3] = 0;
  EXPECT_THAT(run_check("qos.buffer", node), ElementsAre(is(Status::warn, "lossy priorities 0, 1, 2, 4")));
  buffers.buffer_of_priority[3] = -1;
  EXPECT_THAT(run_check("qos.buffer", node), ElementsAre(is(Status::unknown)));
}

TEST(Dcbx, APartnerOnAnotherPriorityFails) {
  FakeNode node;
  node.dcb().peer_pfc_priorities = std::vector{4};
  EXPECT_THAT(run_check("qos.dcbx", node), ElementsAre(is(Status::fail, "has PFC on priority 4")));
  node.dcb().peer_pfc_priorities = std::vector{3, 4};
  EXPECT_THAT(run_check("qos.dcbx", node), ElementsAre(is(Status::pass)));
}

TEST(Ecn, NvidiasDriverShowsEachPriority) {
  FakeNode node;
  EXPECT_THAT(run_check("ecn.enabled", node), ElementsAre(is(Status::unknown)));
  set_nvidia_ecn(node, "1\n");
  EXPECT_THAT(run_check("ecn.enabled", node), ElementsAre(is(Status::pass)));
  set_nvidia_ecn(node, "");
  EXPECT_THAT(run_check("ecn.enabled", node), ElementsAre(is(Status::unknown)));
  set_nvidia_ecn(node, "0\n");
  EXPECT_THAT(run_check("ecn.enabled", node),
              ElementsAre(is(Status::warn, "slow down", "echo 1 | tee /sys/class/net/eth2/ecn/roce_rp/enable/3")));
  node.set_policy(R"("qos": {"mode": "lossy"})");
  EXPECT_THAT(run_check("ecn.enabled", node), ElementsAre(is(Status::fail)));
}

TEST(Ecn, BroadcomsDriverShowsItInHex) {
  FakeNode node({FakeNic::broadcom()});
  const std::string cc = "/sys/kernel/config/bnxt_re/bnxt_re0/ports/1/cc/";
  node.files.write(cc + "ecn_enable", "0x1\n");
  node.files.write(cc + "cnp_dscp", "0x30\n");
  EXPECT_THAT(node.judge({"ecn"}).findings, ElementsAre(is(Status::pass, "priority 6"), is(Status::pass)));
  node.files.write(cc + "ecn_enable", "0x0\n");
  node.files.write(cc + "cnp_dscp", "0x1a\n");
  EXPECT_THAT(node.judge({"ecn"}).findings,
              ElementsAre(is(Status::warn, "CNPs share priority 3"), is(Status::warn, "off")));
}

}  // namespace
}  // namespace rocecheck::test::qos_test
