#include "support/findings.h"

namespace rocecheck::test::link_test {
namespace {

/// Two ports of one card, which mlx5 shows as a single RDMA device on the bond.
FakeNode bonded() {
  FakeNode node({{.device = "mlx5_bond_0", .address = ""},
                 {.device = "", .netdev = "eth3", .pci = "0000:3b:00.1", .address = ""}});
  node.add_netdev("bond0", "bond", {"eth2", "eth3"});
  node.kernel.link_facts["bond0"].addresses = {"192.0.2.1/24"};
  node.set_gid("mlx5_bond_0", 0, "fe80::1", "IB/RoCE v1", "bond0");
  node.set_gid("mlx5_bond_0", 1, "fe80::1", "RoCE v2", "bond0");
  node.set_gid("mlx5_bond_0", 3, "192.0.2.1", "RoCE v2", "bond0");
  return node;
}

TEST(Bond, IsJudgedOnEachMember) {
  FakeNode node = bonded();
  EXPECT_THAT(run_check("nic.rdma-device", node), ElementsAre(is(Status::pass)));
  EXPECT_THAT(run_check("gid.roce-v2", node), ElementsAre(is(Status::pass, "index 3: RoCE v2, 192.0.2.1 on bond0")));
  node.dcb("eth3").pfc_priorities = std::vector<int>{};
  EXPECT_THAT(run_check("qos.pfc", node), ElementsAre(is(Status::pass), is(Status::fail, "PFC is off on eth3")));
}

TEST(Bond, CountsAsOnePortOrAsItsCables) {
  FakeNode node = bonded();
  for (const int count : {1, 2, 3}) {
    node.run.policy.ports = {{.count = count}};
    EXPECT_THAT(run_check("nic.count", node), ElementsAre(is(count < 3 ? Status::pass : Status::fail))) << count;
  }
}

TEST(Bond, WarnsOfALostMember) {
  FakeNode node = bonded();
  node.files.write("/sys/class/net/eth3/carrier", "0\n");
  EXPECT_THAT(run_check("link.state", node), ElementsAre(is(Status::warn, "bond0 has lost a member")));
}

TEST(LinkState, TheOnlyPortIsNeverUnused) {
  EXPECT_THAT(run_check("link.state", FakeNode({{.address = "", .up = false}})),
              ElementsAre(is(Status::fail, "no cable or module")));
}

TEST(LinkState, ADeadRailWithAnAddressOrAModuleFails) {
  FakeNode addressed({FakeNic::connectx7(0), {.device = "mlx5_9", .up = false}});
  EXPECT_THAT(run_check("link.state", addressed), Contains(is(Status::fail)));
  FakeNode cabled = FakeNode::eight_rails();
  cabled.kernel.cages["spare2"] = true;
  EXPECT_THAT(run_check("link.state", cabled), Contains(is(Status::fail, "spare2 has no carrier")));
}

TEST(LinkSpeed, FailsBelowThePolicyAndWarnsAtOneGigabit) {
  FakeNode node({{.speed_mbps = 25000}});
  EXPECT_THAT(run_check("link.speed", node), ElementsAre(is(Status::pass, "25G")));
  node.set_policy(R"("ports": [{"speed_gbps": 100}])");
  EXPECT_THAT(run_check("link.speed", node), ElementsAre(is(Status::fail, "the policy wants 100G")));
  node.files.write("/sys/class/net/eth2/speed", "-1\n");
  EXPECT_EQ(node.judge({"link.speed"}).verdict, Verdict::incomplete);
  EXPECT_THAT(run_check("link.speed", FakeNode({{.speed_mbps = 1000}})), ElementsAre(is(Status::warn)));
}

TEST(RdmaMtu, NeedsRoomForTheHeaders) {
  EXPECT_THAT(run_check("link.rdma-mtu", FakeNode({{.mtu = 4191}})),
              ElementsAre(is(Status::fail, "4096 needs 4192", "ip link set dev eth2 mtu 9000")));
  EXPECT_THAT(run_check("link.rdma-mtu", FakeNode({{.mtu = 4192}})), ElementsAre(is(Status::pass)));
}

TEST(RdmaMtu, ANameStaysOneWordInTheFix) {
  EXPECT_THAT(run_check("link.rdma-mtu", FakeNode({{.netdev = "a;$(b)", .mtu = 1500}})),
              ElementsAre(is(Status::fail, "", "dev 'a;$(b)' mtu")));
}

TEST(LinkMtu, FollowsThePolicy) {
  for (const auto& [policy, mtu, status] : {std::tuple{1500, 1500, Status::pass}, std::tuple{9000, 4200, Status::fail},
                                            std::tuple{1500, 9000, Status::fail}, std::tuple{4200, 9000, Status::pass},
                                            std::tuple{9000, 1500, Status::unknown}}) {
    FakeNode node({{.mtu = mtu}});
    node.set_policy("\"mtu\": " + std::to_string(policy));
    EXPECT_THAT(run_check("link.mtu", node), ElementsAre(is(status))) << policy << " " << mtu;
  }
}

TEST(Gid, TheIndexIsFoundPastHoles) {
  FakeNode node({{.address = ""}});
  node.set_gid("mlx5_0", 6, "2001:db8::1", "IB/RoCE v1", "eth2");
  node.set_gid("mlx5_0", 7, "2001:db8::1", "RoCE v2", "eth2");
  EXPECT_THAT(run_check("gid.roce-v2", node), ElementsAre(is(Status::pass, "use GID index 7")));
}

TEST(Gid, LinkLocalAloneIsNoAddress) {
  for (const char* address : {"", "169.254.3.4/16"}) {
    const Report report = FakeNode({{.address = address}}).judge({"gid"});
    EXPECT_THAT(problems(report), ElementsAre(is("gid.address", Status::fail, "eth2 has no IP address")));
    EXPECT_THAT(findings_of(report, "gid.roce-v2"), ElementsAre(is_blocked_by("gid.address")));
  }
}

TEST(Gid, AnAddressThatTheTableLacksFails) {
  FakeNode node({{.address = ""}});
  node.kernel.link_facts["eth2"].addresses = {"192.0.2.1/24"};
  EXPECT_THAT(run_check("gid.roce-v2", node), ElementsAre(is(Status::fail, "192.0.2.1 has no entry")));
}

TEST(Gid, AGarbledTableIsUnknown) {
  FakeNode node;
  node.files.write("/sys/class/infiniband/mlx5_0/ports/1/gids/5", "zz\n");
  EXPECT_THAT(run_check("gid.roce-v2", node), ElementsAre(is(Status::unknown, "not a GID")));
}

TEST(Gid, RdmaCmOnV1Warns) {
  FakeNode node;
  node.files.write("/sys/kernel/config/rdma_cm/mlx5_0/ports/1/default_roce_tos", "0\n");
  node.files.write("/sys/kernel/config/rdma_cm/mlx5_0/ports/1/default_roce_mode", "IB/RoCE v1\n");
  EXPECT_THAT(run_check("gid.cm-mode", node), ElementsAre(is(Status::warn, "RoCE v1", "echo 'RoCE v2'")));
}

TEST(Gid, RdmaCmOnRoceV2Passes) {
  FakeNode node;
  node.files.write("/sys/kernel/config/rdma_cm/mlx5_0/ports/1/default_roce_tos", "106\n");
  node.files.write("/sys/kernel/config/rdma_cm/mlx5_0/ports/1/default_roce_mode", "RoCE v2\n");
  EXPECT_THAT(run_check("gid.cm-mode", node), ElementsAre(is(Status::pass)));
}

}  // namespace
}  // namespace rocecheck::test::link_test
