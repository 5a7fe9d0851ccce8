// Access lists, and other ways by which RoCE is taken aside before its class counts.
#include "rocecheck/check.h"
#include "switch/fixtures.h"
#include "switch/leaf.h"

namespace rocecheck::test::switch_filter_test {
namespace {

using enum Status;

std::vector<Finding> filtered(const std::string& text) { return findings_of(Audit{{text}}.judge(), "switch.filter"); }

std::string before(const std::string& file, const std::string& end, const std::string& lines) {
  const std::string text = healthy(file);
  const std::size_t at = end.empty() ? text.size() : text.rfind(end);
  return text.substr(0, at) + lines + text.substr(at);
}

/// A list with `PORT` in it, on a RoCE port of each system.
std::vector<std::string> with_lists() {
  const std::string list = "ip access-list L\n  10 deny udp any any eq PORT\n  20 permit ip any any\n";
  const std::string numbered = replaced(replaced(list, "10", "seq 10"), "20", "seq 20");
  const std::string rule = "\n rule 5 deny udp destination-port eq PORT\n#\ninterface ";
  return {
      before("nxos.cfg", "", list + "interface Ethernet1/1\n  ip port access-group L in\n"),
      before("eos.cfg", "end", list + "interface Ethernet1\n   ip access-group L out\n"),
      before("os10.cfg", "", numbered + "interface ethernet1/1/1\n ip access-group L in\n"),
      before("enterprise-sonic.cfg", "", numbered + "ip access-group L in\n"),
      before("huawei.cfg", "return", "acl number 3000" + rule + "100GE1/0/1\n traffic-filter acl 3000 inbound\n#\n"),
      before("comware.cfg", "return",
             "acl advanced name L" + rule + "HundredGigE1/0/1\n packet-filter name L inbound\n#\n"),
      before("onyx.cfg", "",
             "ipv4-udp access-list L seq-number 10 deny udp any any dest-port PORT\n"
             "interface ethernet 1/1 ipv4-udp port access-group L\n"),
      before("junos.set", "",
             "set firewall family ethernet-switching filter L term A from destination-port PORT\n"
             "set firewall family ethernet-switching filter L term A then discard\n"
             "set firewall family ethernet-switching filter L term B then accept\n"
             "set interfaces ae1 unit 0 family ethernet-switching filter input L\n"),
      before("cumulus.txt", "",
             "nv set acl L type ipv4\nnv set acl L rule 10 match ip udp dest-port PORT\n"
             "nv set acl L rule 10 action deny\nnv set interface swp1 acl L inbound\n"),
      edited(healthy("sonic.json"), R"("PORT": {)",
             R"("ACL_TABLE": {"L": {"type": "L3", "ports": ["Ethernet0"]}},
                    "ACL_RULE": {"L|A": {"PRIORITY": "9", "PACKET_ACTION": "DROP", "L4_DST_PORT": "@"}}, "PORT": {)")};
}

std::string for_port(const std::string& text, const char* port) {
  return text.starts_with('{') ? replaced(text, "@", port) : replaced(text, " PORT\n", fmt::format(" {}\n", port));
}

TEST(SwitchFilters, OneThatDropsRoceFailsInEverySystem) {
  for (const std::string& text : with_lists()) {
    EXPECT_THAT(filtered(for_port(text, "4791")), Contains(is(fail, "drops RoCE", "Permit UDP port 4791"))) << text;
    EXPECT_THAT(problems(Audit{{for_port(text, "4789")}}.judge()), IsEmpty()) << text;
  }
}

Verdict verdict_with(const std::string& entries, const std::string& kind = "ip") {
  const std::string binding = kind == "ip" ? "ip access-group L in" : "ipv6 traffic-filter L in";
  return *Audit{{fmt::format("{}{} access-list L\n  {}\ninterface Ethernet1/1\n  {}\n", healthy("nxos.cfg"), kind,
                             replaced(entries, ";", "\n  "), binding)}}
              .judge()
              .verdict;
}

TEST(SwitchFilters, ADottedMaskOnOs10MayBeOfEitherKind) {
  const auto on_os10 = [](const std::string& entries) {
    return *Audit{{healthy("os10.cfg") + "ip access-list L\n " + replaced(entries, ";", "\n ") +
                   "\ninterface ethernet1/1/1\n ip access-group L in\n"}}
                .judge()
                .verdict;
  };
  EXPECT_EQ(on_os10("seq 10 deny ip 0.0.0.0 0.0.0.0 any;seq 20 permit ip any any"), Verdict::incomplete);
  EXPECT_EQ(on_os10("seq 10 deny ip any 0.0.0.0 0.0.0.0;seq 20 permit ip any any"), Verdict::incomplete);
  EXPECT_EQ(on_os10("seq 10 permit ip 192.0.2.1 255.255.255.255 any"), Verdict::incomplete);
  EXPECT_EQ(on_os10("seq 10 deny tcp 0.0.0.0 0.0.0.0 any;seq 20 permit ip any any"), Verdict::pass);
  EXPECT_EQ(on_os10("seq 10 deny ip 10.0.0.0 255.0.0.0 224.0.0.0/4;seq 20 permit ip any any"), Verdict::pass);
}

TEST(SwitchFilters, ANetmaskIsNoAddress) {
  const auto on_onyx = [](const std::string& addresses) {
    return *Audit{{healthy("onyx.cfg") + "ipv4 access-list L seq-number 10 deny ip " + addresses +
                   "\ninterface ethernet 1/1 ipv4 port access-group L\n"}}
                .judge()
                .verdict;
  };
  EXPECT_EQ(on_onyx("192.0.2.0 mask 255.255.255.0 198.51.100.0 mask 255.255.255.0"), Verdict::incomplete);
  EXPECT_EQ(on_onyx("0.0.0.0 mask 0.0.0.0 0.0.0.0 mask 0.0.0.0"), Verdict::fail);
  EXPECT_EQ(on_onyx("any 224.0.0.0 mask 240.0.0.0"), Verdict::pass);
  EXPECT_EQ(verdict_with("deny ip any 224.0.0.0/240.0.0.0;permit ip any any"), Verdict::pass);
  EXPECT_EQ(verdict_with("deny ip any 224.0.0.0 1;permit ip any any"), Verdict::incomplete);
}

TEST(SwitchFilters, TheFirstEntryThatMatchesHolds) {
  for (const char* entries :
       {"permit tcp any any;permit icmp any any", "deny udp any any range 4000 5000;permit ip any any",
        "deny ip any any dscp 26;permit ip any any", "20 permit ip any any;10 deny udp any gt 1023 any",
        "permit ip any 224.0.0.0/4", "10 permit udp any any;20 permit tcp any any;no 10"}) {
    EXPECT_EQ(verdict_with(entries), Verdict::fail) << entries;
  }
  for (const char* entries :
       {"permit udp any any eq 4791;deny ip any any", "deny udp any eq 4791 any;permit ip any any",
        "deny ip any any dscp 10;deny ip any any fragments;permit ip any any", "remark none",
        "permit udp any any eq domain ntp 4791", "deny udp any any;permit ip any any;no deny udp any any"}) {
    EXPECT_EQ(verdict_with(entries), Verdict::pass) << entries;
  }
  EXPECT_EQ(verdict_with("deny udp 192.0.2.0/24 any eq 4791;permit ip any any"), Verdict::incomplete);
  EXPECT_EQ(verdict_with("deny ip 203.0.113.0/24 any;permit ip any any"), Verdict::incomplete);
  EXPECT_EQ(verdict_with("permit ip 192.0.2.0 0.0.0.255 any"), Verdict::incomplete);
  EXPECT_EQ(verdict_with("deny ip any 224.0.0.0 15.255.255.255;permit ip any any"), Verdict::pass);
  for (const char* wide : {"224.0.0.1 255.255.255.0", "224.0.0.0 63.255.255.255", "224.0.0.0/1", "127.0.0.0/4"}) {
    EXPECT_EQ(verdict_with(fmt::format("deny ip any {};permit ip any any", wide)), Verdict::incomplete) << wide;
  }
  EXPECT_EQ(verdict_with("permit ip host 192.0.2.9 any"), Verdict::incomplete);
  EXPECT_EQ(verdict_with("deny udp any any portgroup P;permit ip any any"), Verdict::incomplete);
  EXPECT_EQ(verdict_with("deny ip any any ttl eq 64;permit ip any any"), Verdict::incomplete);
  EXPECT_EQ(verdict_with("deny ip 127.0.0.0/8 any;deny ip 0.0.0.0/8 any;permit ip any any"), Verdict::pass);
  EXPECT_EQ(verdict_with("permit udp any any eq 4791 dscp 26"), Verdict::warn) << "congestion notices";
  EXPECT_EQ(verdict_with("deny ipv6 any any", "ipv6"), Verdict::pass);
  EXPECT_EQ(verdict_with("deny udp any any eq 4791", "ipv6"), Verdict::fail);
}

TEST(SwitchFilters, TwoListsThatEachPassSomeAddressesAreNoPass) {
  const std::string text = healthy("nxos.cfg") +
                           "ip access-list A\n  10 permit ip 192.0.2.0/24 any\nip access-list B\n  10 deny ip "
                           "192.0.2.0/24 any\n  20 permit ip any any\n"
                           "interface Ethernet1/1\n  ip port access-group A in\n  ip access-group B in\n";
  const auto opened = [](const char* list) {
    return fmt::format("ip access-list {}\n  5 permit udp any any eq 4791\n", list);
  };
  EXPECT_EQ(Audit{{text}}.judge().verdict, Verdict::incomplete);
  EXPECT_EQ(Audit{{text + opened("A")}}.judge().verdict, Verdict::incomplete);
  EXPECT_EQ(Audit{{text + opened("A") + opened("B")}}.judge().verdict, Verdict::pass);
}

TEST(SwitchFilters, AListMayMeetTheDscpThatAPolicyWrote) {
  const std::string text = edited(healthy("nxos.cfg"), "match dscp 26", "match dscp 24,26") +
                           "ip access-list L\n  deny ip any any dscp 24\n  permit ip any any\ninterface Ethernet1/1\n  "
                           "ip access-group L out\n";
  EXPECT_THAT(problems(Audit{{text}}.judge()), IsEmpty());
  EXPECT_THAT(problems(Audit{{text + "policy-map type qos IN\n  class ROCE\n    set dscp 24\n"}}.judge()),
              ElementsAre(is("switch.filter", unknown, "rewritten to DSCP 24")));
}

TEST(SwitchFilters, OfSeveralListsInOneDirectionTheOneThatPermitsMayComeFirst) {
  const auto with = [](const char* lines) {
    return filtered(before("comware.cfg", "return",
                           fmt::format("acl advanced name A\n rule 5 permit udp destination-port eq 4791\n#\nacl "
                                       "advanced name B\n rule 5 deny udp\n#\n"
                                       "interface HundredGigE1/0/1\n packet-filter name B inbound\n {}\n#\n",
                                       lines)));
  };
  EXPECT_THAT(with("packet-filter name A inbound"), ElementsAre(is(unknown, "B (one of several)")));
  EXPECT_THAT(with("packet-filter name A outbound"), ElementsAre(is(fail)));
  EXPECT_THAT(with("undo packet-filter name B outbound"), ElementsAre(is(fail)));
  EXPECT_THAT(with("undo packet-filter name B inbound"), ElementsAre(is(pass)));
}

std::string junos_with(const std::string& from, const std::string& then, const std::string& place) {
  const std::string term = "set firewall family ethernet-switching filter F term A ";
  return fmt::format(
      "{0}{1}from {2}\n{1}then {3}\nset firewall family ethernet-switching filter F term B then accept\nset {4} F\n",
      healthy("junos.set"), term, from, then, place);
}

TEST(SwitchFilters, AJunosFilterMayPoliceOrRemark) {
  const std::string port = "interfaces ae1 unit 0 family ethernet-switching filter ";
  EXPECT_THAT(filtered(junos_with("destination-port 4791", "policer SLOW", port + "input")),
              Contains(is(fail, "polices")));
  for (const std::string& place :
       {port + "input", port + "output", std::string("vlans V forwarding-options filter input")}) {
    EXPECT_EQ(Audit{{junos_with("ip-protocol udp", "dscp 0", place)}}.judge().verdict, Verdict::incomplete) << place;
    EXPECT_EQ(Audit{{junos_with("ip-protocol tcp", "dscp 0", place)}}.judge().verdict, Verdict::pass) << place;
  }
}

TEST(SwitchFilters, AJunosClassifierOnAUnitThatThePortLacksDoesNothing) {
  const std::string set = healthy("junos.set") + "set class-of-service classifiers dscp NONE import default\n";
  EXPECT_EQ(Audit{{set + "set class-of-service interfaces ae1 unit 0 classifiers dscp NONE\n"}}.judge().verdict,
            Verdict::fail);
  EXPECT_EQ(Audit{{set + "set class-of-service interfaces ae1 unit 7 classifiers dscp NONE\n"}}.judge().verdict,
            Verdict::pass);
}

TEST(SwitchFilters, APolicyOfALogicalInterfaceIsNoPass) {
  const std::string routed =
      healthy("nxos.cfg") +
      "interface Ethernet1/1.10\n  mtu 9216\n  ip address 192.0.2.1/24\n  service-policy type qos input ";
  EXPECT_EQ(Audit{{routed + "IN\n"}}.judge().verdict, Verdict::pass);
  EXPECT_EQ(Audit{{routed + "OTHER\n"}}.judge().verdict, Verdict::incomplete);
  const std::string vlan =
      "interface Port-Channel1\n   switchport\n   switchport mode trunk\ninterface Vlan10\n   mtu 9214\n   ip address "
      "192.0.2.1/24\n";
  EXPECT_EQ(Audit{{before("eos.cfg", "end", vlan)}}.judge().verdict, Verdict::pass);
  EXPECT_EQ(Audit{{before("eos.cfg", "end", vlan + "   service-policy type qos input P\n")}}.judge().verdict,
            Verdict::incomplete);
}

TEST(SwitchFilters, AnEarlierClassMayTakeTaggedRoceByItsCos) {
  const std::string text = edited(healthy("nxos.cfg"), "policy-map type qos IN\n",
                                  "class-map type qos match-any OTHER\n  match cos 3\npolicy-map type qos IN\n  class "
                                  "OTHER\n    set qos-group 1\n");
  EXPECT_EQ(Audit{{text + "interface Ethernet1/1-2\n  switchport mode access\n"}}.judge().verdict, Verdict::pass);
  EXPECT_EQ(Audit{{text + "interface Ethernet1/1-2\n  switchport mode trunk\n"}}.judge().verdict, Verdict::incomplete);
}

TEST(SwitchFilters, AVlansAccessMapCountsForItsPorts) {
  const auto verdict = [](const std::string& port, const char* entries) {
    return Audit{
        {fmt::format(
            "{}ip access-list L\n  permit tcp any any\n{}vlan filter M vlan-list 10\ninterface Ethernet1/1-2\n  {}\n",
            healthy("nxos.cfg"), entries, port)}}
        .judge()
        .verdict;
  };
  const char* only_tcp = "vlan access-map M 10\n  match ip address L\n  action forward\n";
  EXPECT_EQ(verdict("switchport access vlan 10", only_tcp), Verdict::fail);
  EXPECT_EQ(verdict("switchport access vlan 20", only_tcp), Verdict::pass);
  EXPECT_EQ(verdict("switchport mode trunk", only_tcp), Verdict::incomplete);
  EXPECT_EQ(
      verdict("switchport access vlan 10",
              "vlan access-map M 10\n  match ip address L\n  action drop\nvlan access-map M 20\n  action forward\n"),
      Verdict::pass);
}

TEST(SwitchFilters, AMacListCountsIfItDropsIp) {
  const auto with = [](const char* type) {
    return filtered(fmt::format(
        "{}mac access-list M\n  deny any any {}\n  permit any any\ninterface Ethernet1/1\n  mac port access-group M\n",
        healthy("nxos.cfg"), type));
  };
  EXPECT_THAT(with("ip"), Contains(is(fail)));
  EXPECT_THAT(with("0x88cc"), Each(is(pass)));
}

TEST(SwitchFilters, APortWithNoVlanLineIsInTheFirst) {
  EXPECT_THAT(filtered(before("huawei.cfg", "return",
                              "acl number 3000\n rule 5 deny udp\n#\nvlan 1\n traffic-filter acl 3000 inbound\n#\n")),
              Contains(is(fail)));
}

TEST(SwitchFilters, AJunosTermCanBeInsertedBeforeTheOneThatDrops) {
  const std::string filter = "firewall family ethernet-switching filter F term ";
  const std::string text =
      junos_with("ip-protocol udp", "discard", "interfaces ae1 unit 0 family ethernet-switching filter input");
  EXPECT_EQ(Audit{{text}}.judge().verdict, Verdict::fail);
  EXPECT_EQ(Audit{{text + "insert " + filter + "B before term A\n"}}.judge().verdict, Verdict::pass);
}

/// A synthetic leaf with these lines added. With `ipv6`, its VLAN interface has an IPv6 address in place of its own.
std::string leaf_with(const std::string& system, const std::string& lines, bool ipv6 = false) {
  std::string text = Leaf(system).text();
  if (const std::size_t at = text.find("192.0.2.1"); ipv6) {
    const std::size_t start = text.rfind('\n', at);
    const std::size_t end = text.find_first_of("\"\n", at);
    const std::string command = replaced(replaced(text.substr(start, at - start), " ip ", " ipv6 "), "inet ", "inet6 ");
    text.replace(start, end - start, command + "2001:db8::1/64");
  }
  return system == "sonic" ? edited(text, R"("VLAN": {)", lines + R"(, "VLAN": {)")
                           : text + replaced(lines, ";", "\n") + "\n";
}

Verdict verdict_of(const std::string& text) { return *Audit{{text}}.judge().verdict; }

std::string junos_filter(const std::string& terms) {
  return replaced(terms, "@", "set firewall family ethernet-switching filter F term ") +
         ";set interfaces et-0/0/1 unit 0 family ethernet-switching filter input F";
}

std::string sonic_drop(const char* table, const char* condition) {
  return fmt::format(R"("ACL_TABLE": {{"L": {{{}}}}}, "ACL_RULE": {{"L|A": {{"PACKET_ACTION": "DROP", {}}}}})", table,
                     condition);
}

TEST(SwitchFilters, RoceThatIsRedirectedDoesNotPass) {
  EXPECT_EQ(verdict_with("permit udp any any eq 4791 redirect Ethernet1/9;permit ip any any"), Verdict::incomplete);
  EXPECT_EQ(verdict_with("permit tcp any any eq 80 redirect Ethernet1/9;permit ip any any"), Verdict::pass);
  const std::string drop = sonic_drop(R"("type": "L3", "ports": ["Ethernet0"])", R"("IP_PROTOCOL": "17")");
  EXPECT_EQ(verdict_of(leaf_with("sonic", replaced(drop, "DROP", "REDIRECT:Ethernet8"))), Verdict::incomplete);
}

constexpr const char* no_ipv6 = "ipv6 access-list L;  deny ipv6 any any;";

TEST(SwitchFilters, DroppingIpv6FailsOnlyWhereRoceIsIpv6) {
  const std::string list = no_ipv6;
  for (const auto& [system, lines] : std::vector<std::pair<std::string, std::string>>{
           {"nxos", list + "interface Ethernet1/1;  ipv6 port traffic-filter L in"},
           {"nxos", "ipv6 access-list L;  permit icmp any any;interface Vlan10;  ipv6 traffic-filter L in"},
           {"nxos",
            "mac access-list L;  deny any any 0x86dd;  permit any any;interface Ethernet1/1;  mac port access-group L"},
           {"nxos",
            "ipv6 access-list L;  permit ipv6 any any;vlan access-map M 10;  match ipv6 address L;  action drop;vlan "
            "filter M vlan-list 10"},
           {"eos", list + "interface Ethernet1;  ipv6 access-group L in"},
           {"os10", list + "interface ethernet1/1/1; ipv6 access-group L in"},
           {"enterprise-sonic", list + "interface Eth1/1; ipv6 access-group L in"},
           {"huawei",
            "acl ipv6 number 3000; rule 5 deny ipv6;interface 100GE1/0/1; traffic-filter ipv6 acl 3000 inbound"},
           {"comware",
            "acl ipv6 advanced 3000; rule 5 deny ipv6;interface HundredGigE1/0/1; packet-filter ipv6 3000 inbound"},
           {"onyx", "ipv6 access-list L seq-number 10 deny ip any any;interface ethernet 1/1 ipv6 port access-group L"},
           {"junos", junos_filter("@A from ether-type ipv6;@A then discard;@B then accept")},
           {"junos", junos_filter("@A from ether-type [ ipv4 arp ];@A then accept")},
           {"junos",
            "set firewall family inet filter F term A then accept;set firewall family inet6 filter F term A then "
            "discard;"
            "set interfaces irb unit 10 family inet filter input F;set interfaces irb unit 10 family inet6 filter "
            "input F"},
           {"cumulus", "nv set acl L type ipv6;nv set acl L rule 10 action deny;nv set interface swp1 acl L inbound"},
           {"cumulus",
            "nv set acl L rule 10 match mac protocol ipv6;nv set acl L rule 10 action deny;nv set interface swp1 acl L "
            "inbound"},
           {"sonic", sonic_drop(R"("type": "L3V6", "ports": ["Ethernet0"])", R"("SRC_IPV6": "::/0")")},
           {"sonic", sonic_drop(R"("type": "L3V4V6", "ports": ["Ethernet0"])", R"("IP_TYPE": "IPV6ANY")")}}) {
    EXPECT_EQ(verdict_of(leaf_with(system, lines)), Verdict::pass) << lines;
    EXPECT_THAT(filtered(leaf_with(system, lines, true)), Contains(is(fail, "on an IPv6 network drops"))) << lines;
  }
}

TEST(SwitchFilters, ThePolicyMaySayThatRoceIsIpv6) {
  const auto verdict = [](const char* subnet) {
    return Audit{
        .configs = {leaf_with("nxos", std::string(no_ipv6) + "interface Ethernet1/1;  ipv6 port traffic-filter L in")},
        .policy = fmt::format(R"("ports": [{{"match": {{"subnet": "{}"}}}}])", subnet)}
        .judge()
        .verdict;
  };
  EXPECT_EQ(verdict("2001:db8::/64"), Verdict::fail);
  EXPECT_EQ(verdict("192.0.2.0/24"), Verdict::pass);
}

TEST(SwitchFilters, Ipv6RoceMayCrossAnUplinkOrATrunk) {
  const std::string uplink = std::string(no_ipv6) + "interface Ethernet1/49;  ipv6 traffic-filter L in;  ";
  const std::string unnumbered = uplink + "no ip address;  ipv6 address use-link-local-only";
  EXPECT_EQ(verdict_of(leaf_with("nxos", unnumbered)), Verdict::pass);
  EXPECT_EQ(verdict_of(leaf_with("nxos", unnumbered, true)), Verdict::incomplete);
  EXPECT_EQ(verdict_of(leaf_with("nxos", uplink + "ipv6 address 2001:db8:1::1/127")), Verdict::pass);
  EXPECT_EQ(verdict_of(leaf_with("nxos", uplink + "no ip address;  ipv6 address 2001:db8:1::1/127")), Verdict::fail);
  const std::string trunk =
      std::string(no_ipv6) + "interface Ethernet1/1;  switchport mode trunk;  ipv6 port traffic-filter L in";
  EXPECT_EQ(verdict_of(leaf_with("nxos", trunk, true)), Verdict::incomplete);
}

TEST(SwitchFilters, OtherWaysToDropIpv4AreNoPass) {
  for (const auto& [system, lines] : std::vector<std::pair<std::string, std::string>>{
           {"huawei",
            "acl number 4000; rule 5 deny type 0x0800 0xffff;interface 100GE1/0/1; traffic-filter acl 4000 inbound"},
           {"comware",
            "acl mac 4000; rule 5 deny type 0800 ffff;interface HundredGigE1/0/1; packet-filter mac 4000 inbound"},
           {"comware",
            "acl advanced 3000 match-order auto; rule 0 permit ip; rule 5 deny udp;interface HundredGigE1/0/1; "
            "packet-filter 3000 inbound"},
           {"onyx", "mac access-list L seq-number 10 deny any any;interface ethernet 1/1 mac port access-group L"},
           {"junos", junos_filter("@A from ether-type [ arp ipv4 ];@A then discard;@B then accept")},
           {"junos",
            junos_filter("@A from destination-address [ 224.0.0.0/4 192.0.2.0/24 ];@A then discard;@B then accept")},
           {"junos", junos_filter("@A from destination-address 0.0.0.0/0;@A from destination-address 224.0.0.0/4 "
                                  "except;@A then discard;@B then accept")},
           {"junos", junos_filter("@A from port 49152-65535;@A then discard;@B then accept")},
           {"junos",
            "set firewall family inet6 filter F term A then accept;set firewall family inet filter F term B then "
            "discard;"
            "set interfaces irb unit 10 family inet filter input F"},
           {"sonic", sonic_drop(R"("TYPE": "L3", "PORTS": ["Ethernet0"])", R"("IP_PROTOCOL": "17")")},
           {"sonic", sonic_drop(R"("type": "L3", "ports": ["Switch"])", R"("IP_PROTOCOL": "17")")}}) {
    EXPECT_THAT(filtered(leaf_with(system, lines)), Contains(AnyOf(is(fail), is(unknown)))) << lines;
  }
}

TEST(SwitchFilters, AClassThatGoesByAListTakesOneFamilyAndNoOtherTraffic) {
  const auto by = [](const std::string& family) {
    return fmt::format(
        "{0} access-list {0};  permit udp any any eq 4791;class-map type qos match-any ROCE;  no match dscp 26;  match "
        "access-group name {0};",
        family);
  };
  EXPECT_THAT(findings_of(Audit{{leaf_with("nxos", by("ip"))}}.judge(), "switch.queue"), ElementsAre(is(pass)));
  EXPECT_EQ(verdict_of(leaf_with("nxos", by("ipv6"))), Verdict::incomplete);
  EXPECT_EQ(verdict_of(leaf_with("nxos", by("ip"), true)), Verdict::incomplete);
  EXPECT_THAT(findings_of(Audit{{leaf_with("nxos", by("ip") + by("ipv6"), true)}}.judge(), "switch.class"),
              Each(is(pass)));
}

TEST(SwitchFilters, AQueueThatIsMovedOrGivenNoRoomIsNoPass) {
  EXPECT_EQ(verdict_of(leaf_with("huawei", "qos local-precedence-queue-map be 3")), Verdict::incomplete);
  EXPECT_EQ(verdict_of(leaf_with("huawei", "qos local-precedence-queue-map af3 3")), Verdict::pass);
  const std::string queue = R"("BUFFER_QUEUE": {"Ethernet0|3-4": {"profile": "OUT"}},
      "BUFFER_PROFILE": {"OUT": {"pool": "ingress_lossless_pool", "size": "0", "static_th": "@"}})";
  EXPECT_EQ(verdict_of(leaf_with("sonic", replaced(queue, "@", "0"))), Verdict::incomplete);
  EXPECT_EQ(verdict_of(leaf_with("sonic", replaced(queue, "@", "12000000"))), Verdict::pass);
}

}  // namespace
}  // namespace rocecheck::test::switch_filter_test
