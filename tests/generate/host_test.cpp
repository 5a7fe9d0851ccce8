#include "core/profiles.h"
#include "generate/generated.h"
#include "image/fake_image.h"
#include "node/nodes.h"
#include "rocecheck/error.h"

namespace rocecheck::test::generate_host_test {
namespace {

using testing::ContainsRegex;
using testing::ThrowsMessage;

constexpr const char* site_class = R"("mtu": 4200, "qos": {"dscp": 40, "priority": 5})";
constexpr const char* eth2_unit = "etc/systemd/system/rocecheck-port-eth2.service";

TEST(GenerateHost, ABareNodeOfEachVendorPassesAfterBooting) {
  for (FakeNic nic : {FakeNic{}, FakeNic::broadcom(), FakeNic::intel()}) {
    nic.mtu = 1500;
    nic.lossless = false;
    FakeNode node({nic});
    node.kernel.pauses["eth2"] = GlobalPause{.rx = true, .tx = true};
    node.set_policy(site_class);
    ASSERT_EQ(observed(node).verdict, Verdict::fail);
    const Tree tree = host_tree(node);
    boot(tree, node);
    const Report after = observed(node);
    EXPECT_THAT(problems(after), IsEmpty()) << nic.driver;
    EXPECT_THAT(findings_of(after, "qos.default-tos"), ElementsAre(is(Status::pass, "DSCP 40")));
    EXPECT_THAT(text_of(tree, "etc/modules-load.d/rocecheck.conf"), HasSubstr("\n" + nic.rdma_module + "\n"));
    EXPECT_EQ(listing(host_tree(node)), listing(tree));
  }
}

TEST(GenerateHost, FollowsTheDriversRecord) {
  const auto unit = [](const FakeNic& nic) { return text_of(host_tree(FakeNode({nic})), eth2_unit); };
  EXPECT_THAT(unit({}), AllOf(ContainsRegex("autoneg off.*dcb pfc.*dcb app replace.*ecn/roce_rp/enable/3"),
                              Not(HasSubstr("dcb ets"))));
  EXPECT_THAT(unit(FakeNic::broadcom()), ContainsRegex("dcb ets.*dcb pfc.*dcb app flush.*dcb app add"));
  EXPECT_THAT(unit(FakeNic::intel()), AllOf(ContainsRegex("dcb app add.*dcb pfc"), Not(HasSubstr("autoneg"))));
  EXPECT_THAT(listing(host_tree(FakeNode({FakeNic::chelsio()}))),
              AllOf(HasSubstr("mtu 9000"), Not(HasSubstr("dcb")), Not(HasSubstr("roce_tos"))));
  FakeNode negotiating({FakeNic::intel()});
  negotiating.dcb().dcbx_agent = DcbxAgent::firmware;
  EXPECT_THAT(host_tree(negotiating).notes, Contains(HasSubstr("eth2 fw-lldp-agent off")));
}

TEST(GenerateHost, ADriverThatRefusesDscpGetsAnEntryForRocesPort) {
  const FakeNode node({{.vendor_id = "1077", .device_id = "1644", .driver = "qede", .rdma_module = "qedr"}});
  EXPECT_THAT(text_of(host_tree(node), eth2_unit),
              AllOf(HasSubstr("dgram-port-prio 4791:3"), Not(HasSubstr("dscp-prio"))));
}

TEST(GenerateHost, AVlanOfIrdmaKeepsTheDscpsPriority) {
  FakeNode node({FakeNic::intel()});
  node.add_netdev("eth2.7", "vlan", {"eth2"});
  node.kernel.link_facts["eth2.7"].vlan = Vlan{.id = 7};
  node.set_gid("irdma0", 1, "192.0.2.1", "RoCE v2", "eth2.7");
  EXPECT_THAT(listing(host_tree(node)), HasSubstr("egress-qos-map 3:3"));
}

TEST(GenerateHost, ALossyPolicyKeepsTheClassAndSwitchesPfcOff) {
  FakeNode node;
  node.set_policy(R"("qos": {"mode": "lossy"})");
  EXPECT_THAT(text_of(host_tree(node), eth2_unit), AllOf(HasSubstr("prio-pfc all:off\n"), HasSubstr("dscp-prio 26:3")));
}

TEST(GenerateHost, WhatThePolicyLeavesOpenStaysAsItWorks) {
  FakeNode node({{.mtu = 4200}});
  node.dcb().pfc_priorities = std::vector{4};
  node.dcb().apps = {{.protocol = 32, .priority = 4}};
  const Tree tree = host_tree(node);
  EXPECT_THAT(text_of(tree, eth2_unit), ContainsRegex("mtu 4200.*4:on.*32:4"));
  EXPECT_THAT(tree.notes, Contains(HasSubstr("state them in the policy")));
}

TEST(GenerateHost, TouchesOnlyFabricPorts) {
  const std::string text = listing(host_tree(FakeNode::eight_rails(), NetworkKind::netplan));
  EXPECT_THAT(text, AllOf(HasSubstr("rail7"), HasSubstr(R"({from: "198.18.7.0/24", table: 108)")));
  for (const char* other : {"mgmt0", "mlx5_16", "spare", "mlx5_1.", "198.18.0.1"}) {
    EXPECT_THAT(text, Not(HasSubstr(other)));
  }
}

TEST(GenerateHost, ABondHasTheMtuAndItsMembersTheQos) {
  const Tree tree = host_tree(bonded(), NetworkKind::netplan);
  EXPECT_THAT(
      text_of(tree, "etc/systemd/system/rocecheck-port-bond0.service"),
      AllOf(HasSubstr("After=rocecheck-port-eth3.service"), HasSubstr("bond0 mtu 9000"), Not(HasSubstr("dcb"))));
  EXPECT_THAT(text_of(tree, "etc/systemd/system/rocecheck-port-eth3.service"), HasSubstr("dcb pfc set dev eth3"));
  EXPECT_THAT(text_of(tree, "etc/netplan/90-rocecheck.yaml"), HasSubstr("  bonds:\n    \"bond0\":\n      mtu: 9000"));
}

TEST(GenerateHost, AVlanFollowsItsParentAndOtherVlansAreLeftAlone) {
  FakeNode node({{.address = ""}});
  node.add_netdev("eth2.7", "vlan", {"eth2"});
  node.add_netdev("eth2.8", "vlan", {"eth2"}, 1500);
  node.kernel.link_facts["eth2.7"] = {"vlan", Vlan{.id = 7}, {"192.0.2.1/24"}};
  node.set_gid("mlx5_0", 3, "192.0.2.1", "RoCE v2", "eth2.7");
  const Tree tree = host_tree(node, NetworkKind::netplan);
  EXPECT_THAT(text_of(tree, "etc/systemd/system/rocecheck-port-eth2.7.service"),
              ContainsRegex("After=rocecheck-port-eth2.service.*eth2.7 mtu 9000.*egress-qos-map 2:3"));
  EXPECT_THAT(listing(tree), AllOf(HasSubstr("id: 7\n      link: \"eth2\""), Not(HasSubstr("eth2.8"))));
}

TEST(GenerateHost, PortsInOneSubnetGetRulesAndArpSettings) {
  FakeNode node = one_subnet();
  node.kernel.routes->routes.push_back({.destination = "198.18.0.0/15", .netdev = "eth3", .gateway = "192.0.2.254"});
  node.kernel.routes->routes.push_back({.table = "101", .destination = "203.0.113.0/24", .netdev = "eth9"});
  const Tree tree = host_tree(node, NetworkKind::networkmanager);
  EXPECT_THAT(text_of(tree, "etc/NetworkManager/dispatcher.d/90-rocecheck"),
              AllOf(HasSubstr("rule add from 192.0.2.1/32 table 102"),
                    HasSubstr("default via 192.0.2.254 dev eth3 table 103")));
  EXPECT_THAT(text_of(tree, "etc/sysctl.d/90-rocecheck.conf"), HasSubstr("net/ipv4/conf/eth3/arp_ignore = 1"));
}

TEST(GenerateHost, AddsToTheSitesOwnNetworkFiles) {
  FakeNode node = rails(2);
  node.files.write("/usr/lib/systemd/system/systemd-networkd.service", "[Service]\n");
  node.files.symlink("/etc/systemd/system/multi-user.target.wants/systemd-networkd.service",
                     "/usr/lib/systemd/system/systemd-networkd.service");
  node.files.write("/etc/systemd/network/10-first.network", "[Match]\nName=rail0\n");
  node.files.write("/etc/systemd/network/20-all.network", "[Match]\nName=*\n");
  const Tree tree = host_tree(node);
  EXPECT_THAT(text_of(tree, "etc/systemd/network/10-first.network.d/90-rocecheck.conf"),
              HasSubstr("From=198.18.0.0/24"));
  EXPECT_THAT(listing(tree), Not(HasSubstr("20-all")));
  EXPECT_THAT(tree.notes, Contains(HasSubstr("no .network file of its own was seen for rail1")));
  node.files.write("/etc/netplan/50-site.yaml", "network:\n  ethernets:\n    fast:\n      set-name: rail0\n");
  EXPECT_THAT(text_of(host_tree(node), "etc/netplan/90-rocecheck.yaml"), HasSubstr("\"fast\":\n      mtu: 9000"));
}

TEST(GenerateHost, ImagePassesARootThatHoldsTheTree) {
  FakeNode node = rails(2);
  node.set_policy(site_class);
  for (const NetworkKind network : {NetworkKind::networkd, NetworkKind::networkmanager, NetworkKind::netplan}) {
    FakeImage image = FakeImage::debian();
    image.set_policy(site_class + std::string(R"(, "ports": [{"match": {"name": "rail1"}}])"));
    for (const char* program :
         {"/bin/sh", "/bin/mkdir", "/sbin/ip", "/sbin/dcb", "/sbin/ethtool", "/sbin/modprobe", "/usr/sbin/netplan"}) {
      image.files.write(program, "\177ELF");
    }
    image.add_service(network == NetworkKind::networkmanager ? "NetworkManager.service" : "systemd-networkd.service");
    install(host_tree(node, network), image.files);
    const Report report = image.judge();
    EXPECT_THAT(problems(report), IsEmpty());
    for (const char* id : {"image.boot-mtu", "image.boot-pfc", "image.boot-trust", "image.boot-tos", "limits.login",
                           "limits.services"}) {
      EXPECT_THAT(findings_of(report, id), ElementsAre(is(Status::pass))) << id;
    }
  }
}

TEST(GenerateHost, ADashIsEscapedInADevicesUnit) {
  EXPECT_THAT(listing(host_tree(FakeNode({{.netdev = "rail-0"}}))),
              HasSubstr("sys-subsystem-net-devices-rail\\x2d0.device.wants/rocecheck-port-rail-0.service"));
}

TEST(GenerateHost, RefusesANameThatWouldNotStayText) {
  for (const FakeNic& nic : {FakeNic{.netdev = "a;b"}, FakeNic{.netdev = "eth*"}, FakeNic{.device = "x%i$(id)"}}) {
    EXPECT_THAT([&] { host_tree(FakeNode({nic})); }, ThrowsMessage<InputError>(HasSubstr("cannot be written safely")));
  }
  FakeNode node;
  node.run.site_profiles = {*profiles_for({}).find("connectx")};
  node.run.site_profiles.front().drivers.front().ecn->front().directory = "/sys/../etc/{netdev}";
  EXPECT_THROW(host_tree(node), InputError);
}

}  // namespace
}  // namespace rocecheck::test::generate_host_test
