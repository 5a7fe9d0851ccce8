#include <fmt/format.h>

#include <cerrno>

#include "node/nodes.h"

namespace rocecheck::test::net_addressing_test {
namespace {

void add_source_route(FakeNode& node, const std::string& address, const std::string& netdev, const std::string& table) {
  node.kernel.routes->rules.push_back({.from = address + "/32", .table = table});
  node.kernel.routes->routes.push_back({.table = table, .destination = "192.0.2.0/24", .netdev = netdev});
}

TEST(Arp, TwoPortsInOneSubnetFailWithTheKernelsDefaults) {
  EXPECT_THAT(problems(one_subnet().judge()),
              ElementsAre(is("net.arp", Status::fail, "eth2, eth3 can answer ARP for another's address",
                             "sysctl -w net/ipv4/conf/eth2/arp_ignore=1 net/ipv4/conf/eth2/arp_announce=2")));
}

TEST(Arp, TheLargerOfAllAndTheInterfaceCounts) {
  FakeNode node = one_subnet();
  set_arp(node, "all", "arp_ignore", 1);
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("net.arp", Status::warn, "eth2 can send ARP requests from")));
  set_arp(node, "eth2", "arp_announce", 2);
  EXPECT_THAT(problems(node.judge()), IsEmpty());
}

TEST(Arp, FilterServesOnlyWithSourceRoutes) {
  FakeNode node = one_subnet();
  set_arp(node, "all", "arp_filter", 1);
  EXPECT_THAT(run_check("net.arp", node), ElementsAre(is(Status::fail, "and eth2 can answer")));
  add_source_route(node, "192.0.2.2", "eth3", "102");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
}

TEST(Arp, APlainNicInTheSubnetCountsAndAContainerBridgeDoesNot) {
  FakeNode node = one_subnet();
  node.files.remove("/sys/class/infiniband/mlx5_1");
  EXPECT_THAT(run_check("net.arp", node), ElementsAre(is(Status::fail, "and eth3 can answer")));
  node.kernel.link_facts["eth3"].kind = "bridge";
  EXPECT_THAT(run_check("net.arp", node), ElementsAre(is(Status::skip)));
}

TEST(Arp, UnreadableSettingsAreNoPass) {
  FakeNode node = one_subnet();
  node.files.deny("/proc/sys/net/ipv4/conf", EACCES);
  EXPECT_EQ(node.judge().verdict, Verdict::incomplete);
}

TEST(SourceRoute, StrictReversePathFilterNeedsOne) {
  FakeNode node = one_subnet();
  set_arp(node, "all", "arp_ignore", 1);
  set_arp(node, "all", "arp_announce", 2);
  set_arp(node, "all", "rp_filter", 1);
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("net.source-route", Status::fail, "leave by eth2, not eth3, so with rp_filter=1",
                             "ip route add 192.0.2.0/24 dev eth3 table 101 && ip rule add from 192.0.2.2 table 101")));
  FakeNode loose = node;
  set_arp(loose, "eth3", "rp_filter", 2);
  EXPECT_THAT(problems(loose.judge()), IsEmpty());
  add_source_route(node, "192.0.2.2", "eth3", "101");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
}

TEST(SourceRoute, ARuleWhoseTableIsEmptyOrWrongWarns) {
  FakeNode node = rails(2);
  node.kernel.routes->rules.push_back({.from = "198.18.1.1/32", .table = "7"});
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("net.source-route", Status::warn, "table 7, which is empty",
                                                     "ip route add 198.18.1.0/24 dev rail1 table 7")));
  node.kernel.routes->routes.push_back(
      {.table = "7", .destination = "0.0.0.0/0", .netdev = "rail0", .gateway = "198.18.0.254"});
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("net.source-route", Status::warn, "leave by rail0, not rail1")));
}

TEST(Gateway, OneRailWithoutARouteOrAnAnswer) {
  FakeNode node = rails(4);
  for (int rail = 0; rail < 3; ++rail) {
    node.kernel.routes->routes.push_back({.destination = "198.18.0.0/16",
                                          .netdev = fmt::format("rail{}", rail),
                                          .gateway = fmt::format("198.18.{}.254", rail)});
  }
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("net.gateway", Status::warn, "although 3 other ports have")));
  node.kernel.routes->routes.push_back({.destination = "198.18.0.0/16", .netdev = "rail3", .gateway = "198.18.3.254"});
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  node.files.write("/proc/net/arp",
                   "198.18.2.254 0x1 0x0 00:00:00:00:00:00 * rail2\n198.18.2.7 0x1 0x0 00:00:00:00:00:00 * rail2\n");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("net.gateway", Status::warn, "198.18.2.254 has not answered ARP on rail2")));
}

TEST(UniqueAddress, FailsUnlessItIsAHostAddress) {
  FakeNode node = rails(2);
  node.kernel.link_facts["rail1"].addresses = {"198.18.0.1/24"};
  EXPECT_THAT(run_check("net.unique-address", node), ElementsAre(is(Status::fail, "mlx5_0/1, mlx5_2/1 have the same")));
  node.kernel.link_facts["rail0"].addresses = node.kernel.link_facts["rail1"].addresses = {"198.18.0.1/32"};
  EXPECT_THAT(run_check("net.unique-address", node), Each(Not(is(Status::fail))));
}

TEST(Bond, LacpThatHasNotFormed) {
  FakeNode node = bonded();
  node.files.write("/sys/class/net/eth3/bonding_slave/ad_aggregator_id", "2\n");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("net.bond", Status::warn, "different LACP aggregators")));
  node.files.write("/sys/class/net/eth3/bonding_slave/ad_actor_oper_port_state", "69\n");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("net.bond", Status::warn, "does not answer LACP on eth3")));
  node.files.write("/sys/class/net/eth2/bonding_slave/ad_actor_oper_port_state", "77\n");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("net.bond", Status::fail, "does not answer LACP on eth2, eth3")));
}

TEST(Bond, UnequalOrUnwatchedMembers) {
  FakeNode node = bonded();
  node.files.write("/sys/class/net/bond0/bonding/miimon", "0\n");
  EXPECT_THAT(run_check("net.bond", node), ElementsAre(is(Status::warn, "will not fail over", "type bond miimon 100")));
  node.files.write("/sys/class/net/eth3/speed", "25000\n");
  EXPECT_THAT(run_check("net.bond", node), ElementsAre(is(Status::warn, "run at 25G and 100G")));
}

TEST(Bond, AcrossTwoCardsOnlyActiveBackupWorks) {
  FakeNode node({{.address = ""}, {.device = "mlx5_1", .netdev = "eth3", .pci = "0000:5e:00.0", .address = ""}});
  node.add_netdev("bond0", "bond", {"eth2", "eth3"});
  node.kernel.link_facts["bond0"].addresses = {"192.0.2.1/24"};
  node.set_gid("mlx5_0", 3, "192.0.2.1", "RoCE v2", "bond0");
  node.files.write("/sys/class/net/bond0/bonding/mode", "802.3ad 4\n");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("net.bond", Status::fail, "separate RDMA ports")));
  node.files.write("/sys/class/net/bond0/bonding/mode", "active-backup 1\n");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
}

FakeNode on_vlan(const std::vector<PriorityMapping>& egress) {
  FakeNode node({{.address = ""}});
  node.add_netdev("eth2.7", "vlan", {"eth2"});
  node.kernel.link_facts["eth2.7"] = {"vlan", Vlan{7, egress}, {"192.0.2.1/24"}};
  node.set_gid("mlx5_0", 3, "192.0.2.1", "RoCE v2", "eth2.7");
  return node;
}

TEST(VlanPriority, TagAndDscpDisagree) {
  EXPECT_THAT(problems(on_vlan({}).judge()), IsEmpty());
  EXPECT_THAT(problems(on_vlan({{2, 5}}).judge()),
              ElementsAre(is("net.vlan-priority", Status::warn, "tags RoCE with priority 5", "egress-qos-map 2:3")));
}

TEST(VlanPriority, AllTrafficOnTheLosslessPriority) {
  FakeNode node = on_vlan({{0, 3}, {2, 3}});
  node.dcb().apps.clear();
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  node.set_default_route("eth2.7");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("net.vlan-priority", Status::warn, "TCP can pause RoCE", "map 0:0")));
}

TEST(VlanPriority, NcclTagsByItsServiceLevelAndNotByTheMap) {
  FakeNode node = on_vlan({{2, 3}});
  node.dcb().apps.clear();
  use_env_file(node, "NCCL_IB_TC=106");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("qos.class", Status::fail, "by its service level", "Set NCCL_IB_SL=3.")));
  use_env_file(node, "NCCL_IB_TC=106\nNCCL_IB_SL=3");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
}

TEST(Siblings, OnePortInFourStandsOut) {
  FakeNode node = rails(4);
  node.files.write("/sys/class/net/rail1/speed", "200000\n");
  node.files.write("/sys/class/net/rail2/mtu", "4200\n");
  node.set_gid("mlx5_6", 3, "::", "", "");
  node.set_gid("mlx5_6", 5, "198.18.3.1", "RoCE v2", "rail3");
  node.dcb("rail0") = {.pfc_priorities = std::vector{5}, .apps = {{.protocol = 40, .priority = 5}}};
  EXPECT_THAT(run_check("net.siblings", node),
              ElementsAre(is(Status::warn, "its speed is 200G, and that of 3 ports like it is 400G"),
                          is(Status::warn, "its MTU is 4200"), is(Status::warn, "GID index is 5"),
                          is(Status::warn, "DSCP 40 on priority 5")));
}

TEST(Siblings, TwoPortsMayServeTwoNetworks) {
  FakeNode node = rails(2);
  node.files.write("/sys/class/net/rail1/speed", "200000\n");
  EXPECT_THAT(run_check("net.siblings", node), ElementsAre(is(Status::skip)));
}

TEST(Siblings, ABoardThatAnUpdateMissed) {
  FakeNode node = rails(2);
  node.files.write("/sys/class/infiniband/mlx5_2/fw_ver", "28.39.5124\n");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("firmware.uniform", Status::warn, "28.39.5124, and mlx5_0")));
}

TEST(Authorised, ADormantLinkFails) {
  FakeNode node;
  node.files.write("/sys/class/net/eth2/operstate", "dormant\n");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("net.authorised", Status::fail, "802.1X", "wpa_cli -i eth2")));
}

TEST(DriverBuild, WhatRunsIsNotWhatIsInstalled) {
  FakeNode node;
  const std::string folder = "/lib/modules/6.12.0/";
  node.files.write("/sys/module/mlx5_core/taint", "\n");
  node.files.write(folder + "modules.dep", "kernel/net/tls.ko:\nkernel/drivers/mlx5_core.ko.xz: kernel/net/tls.ko\n");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  node.files.write(folder + "modules.dep", "updates/dkms/mlx5_core.ko: kernel/net/tls.ko\n");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("driver.installed", Status::warn, "the kernel's own build is running")));
  node.files.write("/sys/module/mlx5_core/taint", "OE\n");
  node.files.write("/sys/module/mlx5_core/version", "24.10-1.1.4\n");
  node.files.write("/sys/module/mlx5_core/srcversion", "AAAA\n");
  node.files.write(folder + "updates/dkms/mlx5_core.ko", std::string("x\0srcversion=AAAA\0y", 19));
  EXPECT_THAT(run_check("driver.installed", node), Contains(is(Status::pass, "24.10-1.1.4")));
  node.files.write("/sys/module/mlx5_core/srcversion", "BBBB\n");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("driver.installed", Status::warn, "not the one that is running")));
}

TEST(Arp, WithoutTheRoutesOnlyArpAnnounceProvesIt) {
  FakeNode node = one_subnet();
  set_arp(node, "all", "arp_ignore", 1);
  node.kernel.routes = Unseen{Gap::failed, "no answer"};
  EXPECT_THAT(run_check("net.arp", node), ElementsAre(is(Status::unknown, "the routes")));
  set_arp(node, "all", "arp_announce", 2);
  EXPECT_THAT(run_check("net.arp", node), ElementsAre(is(Status::pass)));
}

TEST(Authorised, APortThatIsDownFailsOnce) {
  FakeNode node;
  node.files.write("/sys/class/infiniband/mlx5_0/ports/1/state", "1: DOWN\n");
  node.files.write("/sys/class/net/eth2/operstate", "dormant\n");
  EXPECT_THAT(run_check("net.authorised", node), ElementsAre(is_blocked_by("link.state")));
}

}  // namespace
}  // namespace rocecheck::test::net_addressing_test
