// Which ports RoCE crosses, and what lies between them.
#include "rocecheck/check.h"
#include "switch/fixtures.h"

namespace rocecheck::test::switch_paths_test {
namespace {

using enum Status;

constexpr const char* roce_lines =
    "mtu 9216;priority-flow-control mode on;priority-flow-control watch-dog-interval on;"
    "service-policy type qos input IN;";

std::string stanza(const std::string& name, const std::string& lines) {
  return "interface " + name + "\n  " + replaced(lines, ";", "\n  ") + "\n";
}

/// The NX-OS leaf, whose two RoCE ports also have these lines.
std::string leaf_with(const std::string& lines) { return healthy("nxos.cfg") + stanza("Ethernet1/1-2", lines); }
std::string routed_leaf() {
  return leaf_with("switchport access vlan 10") + stanza("Vlan10", "mtu 9216;ip address 192.0.2.1/24") +
         stanza("Ethernet1/49", std::string(roce_lines) + "speed 100000;ip address 198.51.100.1/31");
}
std::string trunk(const std::string& vlans) {
  return "switchport mode trunk;switchport trunk allowed vlan " + vlans + ";";
}

std::vector<Finding> found_in(const std::string& text) { return problems(Audit{{text}}.judge()); }
::testing::Matcher<Finding> on(const std::string& subject, const ::testing::Matcher<Finding>& finding) {
  return AllOf(::testing::Field(&Finding::subject, subject), finding);
}

TEST(SwitchPaths, AForgottenUplinkFailsAndOneFixSetsItUp) {
  for (const std::string& lines : {std::string("mtu 9216;ip address 198.51.100.3/31"), trunk("10,20") + "mtu 9216"}) {
    const std::string text = routed_leaf() + stanza("Ethernet1/50", lines);
    const std::vector<Finding> found = found_in(text);
    ASSERT_THAT(found, Contains(on("Ethernet1/50", is("switch.watchdog", warn))));
    std::string fixed = text;
    std::ranges::for_each(found, [&](const Finding& finding) { fixed = with_fix(fixed, finding.fix); });
    EXPECT_EQ(Audit{{text}}.judge().verdict, Verdict::fail);
    EXPECT_THAT(found_in(fixed), IsEmpty());
  }
}

TEST(SwitchPaths, EveryMemberOfAChannelIsJudged) {
  const std::string text = leaf_with("channel-group 7") + stanza("Ethernet1/9", "channel-group 7");
  EXPECT_THAT(found_in(text), Contains(on("Ethernet1/9", is(fail))));
}

TEST(SwitchPaths, HostsWithNoVlanLineAreInTheFirst) {
  EXPECT_THAT(found_in(healthy("nxos.cfg") + stanza("Ethernet1/50", "switchport mode trunk;mtu 9216")),
              Contains(on("Ethernet1/50", is("switch.class", fail))));
}

TEST(SwitchPaths, PortsOffThePathRaiseNoAlarm) {
  for (const char* lines : {"switchport access vlan 99;mtu 9216", "speed 1000;switchport access vlan 10",
                            "vrf member KEEPALIVE;ip address 203.0.113.1/31", "description spare"}) {
    const Report report = Audit{{routed_leaf() + stanza("Ethernet1/50", lines)}}.judge();
    EXPECT_THAT(problems(report), IsEmpty()) << lines;
    EXPECT_THAT(findings_of(report, "switch.ports"), ElementsAre(is(pass, "3 ports")));
  }
  EXPECT_THAT(
      found_in(leaf_with("switchport access vlan 10") + stanza("Ethernet1/50", "mtu 9216;ip address 203.0.113.1/31")),
      IsEmpty())
      << "the VLAN is not routed";
}

TEST(SwitchPaths, WhatTheFileCannotTellIsIncompleteUntilThePolicyOrTheCablingDoes) {
  Audit audit{{routed_leaf() + stanza("Ethernet1/50", "ip address 203.0.113.1/31")}};
  EXPECT_THAT(problems(audit.judge()), ElementsAre(on("Ethernet1/50", is("switch.ports", unknown, "", "--cabling"))));
  EXPECT_EQ(audit.judge().verdict, Verdict::incomplete);
  audit.policy = R"("switch_ports": [{"port": "Ethernet1/50", "role": "unused"}])";
  EXPECT_EQ(audit.judge().verdict, Verdict::pass);
  audit.policy.clear();
  audit.cabling = "device_a,port_a,device_b,port_b\nleaf1,Eth1/1,node1,eth2\n";
  EXPECT_EQ(audit.judge().verdict, Verdict::pass);
  EXPECT_THAT(found_in(leaf_with(trunk("10,20")) + stanza("Ethernet1/50", trunk("20"))),
              ElementsAre(is("switch.ports", unknown)));
}

TEST(SwitchPaths, APeerLinkCountsOnlyWithTheRoceVlans) {
  const auto with_peer_link = [](const std::string& vlans) {
    return Audit{{leaf_with(trunk("7,711")) + stanza("port-channel9", trunk(vlans) + "vpc peer-link") +
                  stanza("Ethernet1/53",
                         "channel-group 9;priority-flow-control mode on;"
                         "priority-flow-control watch-dog-interval on")}}
        .judge();
  };
  EXPECT_EQ(with_peer_link("7").verdict, Verdict::pass);
  EXPECT_THAT(problems(with_peer_link("1-800")),
              ElementsAre(on("Ethernet1/53", is("switch.class", warn, "peer link"))));
  EXPECT_EQ(with_peer_link("1-800").verdict, Verdict::warn);
}

TEST(SwitchPaths, CosNeedsATagAndStaysInItsVlan) {
  const auto by_cos = [](const std::string& text) {
    return found_in(edited(edited(text, "match dscp 26", "match cos 3"), "match dscp cs6", "match cos 6"));
  };
  const std::string border = stanza("Ethernet1/41", std::string(roce_lines) + "ip address 198.51.100.1/31");
  EXPECT_THAT(by_cos(leaf_with(trunk("711")) + border), IsEmpty());
  EXPECT_THAT(by_cos(leaf_with(trunk("711")) + border + stanza("Vlan711", "mtu 9216;ip address 192.0.2.1/24")),
              ElementsAre(on("Ethernet1/41", is("switch.class", fail, "a routed port's packets carry none"))));
  EXPECT_THAT(by_cos(leaf_with("switchport access vlan 711")),
              ElementsAre(is("switch.class", fail, "an access port's packets carry none")));
}

TEST(SwitchPaths, OnlyTheInterfacesThatRouteRoceNeedItsMtu) {
  EXPECT_THAT(found_in(routed_leaf() + stanza("Vlan99", "ip address 203.0.113.1/24")), IsEmpty());
  EXPECT_THAT(found_in(routed_leaf() + stanza("Vlan10", "no mtu")),
              ElementsAre(on("Vlan10", is("switch.logical-mtu", fail))));
  EXPECT_THAT(
      found_in(routed_leaf() + stanza("Ethernet1/1-2", trunk("10,99")) + stanza("Vlan99", "ip address 203.0.113.1/24")),
      ElementsAre(on("Vlan99", is("switch.logical-mtu", warn, "if it uses this VLAN"))));
  EXPECT_THAT(found_in(leaf_with("switchport access vlan 10") + stanza("Vlan10", "ip address 192.0.2.1/24")), IsEmpty())
      << "there is nowhere to route to";
  EXPECT_THAT(found_in(routed_leaf() + stanza("Ethernet1/49.5", "mtu 1500;ip address 203.0.113.1/31")),
              ElementsAre(on("Ethernet1/49.5", is("switch.logical-mtu", fail))));
}

TEST(SwitchPaths, AChannelsMtuLimitsItsMembers) {
  const std::string text = stanza("port-channel7", "mtu 1500") + leaf_with("channel-group 7");
  const std::vector<Finding> found = found_in(text);
  ASSERT_THAT(found, ElementsAre(is("switch.mtu", fail, "1500", "interface port-channel7")));
  EXPECT_THAT(found_in(with_fix(text, found[0].fix)), IsEmpty());
}

TEST(SwitchPaths, VxlanNeedsAClassifierAndRoomForItsHeader) {
  const std::string bare =
      edited(routed_leaf(), "mtu 4200", "mtu 9216") + "vlan 10\n  vn-segment 30010\n" + stanza("nve1", "no shutdown");
  const std::vector<Finding> found = found_in(bare);
  ASSERT_THAT(found, ElementsAre(on("nve1", is("switch.tunnel", warn, "nothing classifies"))));
  const std::string text = with_fix(bare, found[0].fix);
  EXPECT_THAT(findings_of(Audit{{text}}.judge(), "switch.tunnel"), ElementsAre(is(pass)));
  EXPECT_THAT(found_in(text + "policy-map type qos NONE\n  class CNP\n    set qos-group 7\n" +
                       stanza("nve1", "service-policy type qos input NONE")),
              ElementsAre(is("switch.tunnel", fail)));
  EXPECT_THAT(found_in(text + stanza("Ethernet1/49", "mtu 4200")),
              ElementsAre(is("switch.mtu", fail, "needs 4242, of which 50 are for VXLAN")));
}

TEST(SwitchPaths, ATunnelThatSetsTheDscpIsNoPass) {
  const std::string text = healthy("cumulus.txt") +
                           "nv set interface swp1 bridge domain br_default access 10\n"
                           "nv set bridge domain br_default vlan 10 vni 30010\n";
  EXPECT_THAT(findings_of(Audit{{text}}.judge(), "switch.tunnel"), ElementsAre(is(unknown, "chip's defaults")));
  EXPECT_EQ(Audit{{text + "nv set nve vxlan encapsulation dscp action set\n"}}.judge().verdict, Verdict::incomplete);
}

TEST(SwitchPaths, AManagementSwitchIsLeftOutButALeafWithoutRoceIsNot) {
  const auto other = [](const std::string& speed) {
    return "nv set system hostname sw9\nnv set interface swp49 link mtu 9216\nnv set interface swp1-48 link speed " +
           speed + "\n";
  };
  EXPECT_EQ(Audit({.configs = {healthy("cumulus.txt"), other("1G")}}).judge().verdict, Verdict::pass);
  EXPECT_EQ(Audit({.configs = {healthy("cumulus.txt"), other("100G")}}).judge().verdict, Verdict::fail);
  EXPECT_EQ(Audit({.configs = {healthy("cumulus.txt"), edited(other("auto"), "sw9", "oob-1")}}).judge().verdict,
            Verdict::pass);
  EXPECT_EQ(Audit{{other("1G")}}.judge().verdict, Verdict::incomplete);
}

TEST(SwitchPaths, AJunosPortWithNoUnitIsSpare) {
  const std::string text = healthy("junos.conf") + "set interfaces et-0/0/9 speed 400g\n";
  EXPECT_THAT(found_in(text), IsEmpty());
  EXPECT_THAT(found_in(text + "set interfaces et-0/0/9 unit 0 family inet address 192.0.2.2/31\n"),
              ElementsAre(on("et-0/0/9", is("switch.mtu", fail))));
}

TEST(SwitchPaths, ALineCardHasOnlyItsOwnQueues) {
  const auto card = [](const std::string& owner) {
    std::string text =
        edited(healthy("sonic.json"), R"("hwsku")", R"("switch_type": "voq", "asic_name": "asic0", "hwsku")");
    text = edited(text, R"("PORT": {)", R"("PORT": {"Ethernet-IB0": {"admin_status": "up", "role": "Inb"},)");
    return edited(text, R"("QUEUE": {")", R"("QUEUE": {")" + owner + "|asic0|");
  };
  EXPECT_THAT(found_in(card("leaf1")), IsEmpty());
  const std::vector<Finding> found = found_in(card("leaf2"));
  ASSERT_THAT(found, ElementsAre(is("switch.ecn", fail, "", "'QUEUE|leaf1|asic0|Ethernet0|3'")));
  EXPECT_THAT(found_in(with_fix(card("leaf2"), found[0].fix)), IsEmpty());
}

TEST(Vlans, RangesAreMergedAndCut) {
  EXPECT_EQ(united({{5, 9}}, {{10, 12}, {1, 2}}), (Vlans{{1, 2}, {5, 12}}));
  EXPECT_EQ(without({{1, 20}, {30, 40}}, {{5, 5}, {18, 31}}), (Vlans{{1, 4}, {6, 17}, {32, 40}}));
}

}  // namespace
}  // namespace rocecheck::test::switch_paths_test
