// Links between switches, the way from a host into its switch, and the headroom calculation.
#include "core/documents.h"
#include "core/judge.h"
#include "core/profiles.h"
#include "core/render/renderer.h"
#include "node/model/neighbor.h"
#include "support/evidence.h"
#include "switch/fixtures.h"
#include "switch/model/headroom.h"
#include "switch/parsers/cabling_file.h"

namespace rocecheck::test::fabric_test {
namespace {

using enum Status;

constexpr const char* header = "device_a,port_a,device_b,port_b\n";

/// The NX-OS leaf, cabled to a spine.
std::vector<Finding> link_problems(const std::string& spine, const std::string& port) {
  return problems(Audit{
      .configs = {healthy("nxos.cfg"), edited(spine, "leaf1", "spine1")},
      .cabling = fmt::format("{}LEAF1.example.org,Eth1/1,spine1,{}\nleaf1,Ethernet1/2,node1,eth2\n", header, port)}
                      .judge());
}

TEST(Link, SystemsThatCountDifferentlyAgree) {
  EXPECT_THAT(link_problems(healthy("junos.conf"), "et-0/0/1"), IsEmpty());
  EXPECT_THAT(link_problems(healthy("huawei.cfg"), "100GE1/0/1"), IsEmpty());
  EXPECT_THAT(link_problems(healthy("onyx.cfg"), "Eth1/1"), IsEmpty());
  EXPECT_THAT(link_problems(healthy("eos.cfg"), "Et1"), IsEmpty());
}

TEST(Link, MtuMustAgree) {
  EXPECT_THAT(link_problems(edited(healthy("eos.cfg"), "9214", "4500"), "Et1"),
              ElementsAre(is("fabric.mtu", fail, "9216 bytes pass on leaf1, and 4500 on spine1",
                             "On spine1:\n  interface Port-Channel1")));
  EXPECT_THAT(link_problems(edited(healthy("eos.cfg"), "9214", "9000"), "Et1"), ElementsAre(is("fabric.mtu", warn)));
  EXPECT_THAT(link_problems(edited(healthy("eos.cfg"), "9214", "1500"), "Et1"), ElementsAre(is("switch.mtu", fail)));
}

TEST(Link, PfcMustAgree) {
  EXPECT_THAT(
      link_problems(edited(healthy("cumulus.yaml"), "swp2", "swp5"), "swp5"),
      ElementsAre(is("fabric.pfc", fail, "priority 3 on leaf1, and for priority 4 on spine1", "switch-priority 3")));
}

TEST(Link, TheClassMustAgree) {
  EXPECT_THAT(link_problems(edited(stock_sonic(), "9100", "9216"), "etp1"),
              ElementsAre(is("switch.class", warn, "DSCP 26"),
                          is("fabric.class", fail, "DSCP 26 is on priority 3 on leaf1, and lossy on spine1", "26 3"),
                          is("fabric.pfc", warn)));
}

TEST(Link, SpeedMustAgree) {
  EXPECT_THAT(link_problems(edited(healthy("eos.cfg"), "100gfull", "40gfull"), "Et1"),
              ElementsAre(is("fabric.speed", fail, "100G on leaf1, and 40G on spine1")));
}

TEST(Link, TheManagementPortIsNotEthernet0) {
  const Audit audit{.configs = {healthy("sonic.json")},
                    .cabling = std::string(header) + "leaf1,eth0,console,7\nleaf1,Ethernet0,node1,eth2\n"};
  EXPECT_THAT(problems(audit.judge()), IsEmpty());
}

TEST(Link, ASwitchWithNoConfigurationIsNoticed) {
  const Audit audit{.configs = {healthy("nxos.cfg")}, .cabling = std::string(header) + "leaf1,Eth1/1,spine1,swp1\n"};
  EXPECT_THAT(problems(audit.judge()), ElementsAre(is("fabric.cabling", warn, "taken for a host")));
}

TEST(Link, APortChannelIsNoCable) {
  EXPECT_THAT(link_problems(healthy("eos.cfg"), "Port-Channel1"),
              Contains(is("fabric.cabling", unknown, "names a port channel", "each of its members")));
}

TEST(Link, RoceMustKeepItsClassThroughASwitch) {
  Audit audit{.configs = {healthy("cumulus.txt")},
              .cabling = std::string(header) + "leaf1,swp1,node1,eth2\nleaf1,swp2,node2,eth2\n"};
  EXPECT_THAT(problems(audit.judge()), IsEmpty());
  audit.configs[0] +=
      "nv set qos mapping FOUR trust l3\nnv set qos mapping FOUR dscp 26 switch-priority 4\n"
      "nv set qos pfc FOUR switch-priority 4\n"
      "nv set interface swp2 qos mapping profile FOUR\nnv set interface swp2 qos pfc profile FOUR\n";
  EXPECT_THAT(findings_of(audit.judge(), "fabric.class"), Contains(is(fail, "comes in by swp1 is in")));
}

/// `check --switch`, for a node that the cabling puts on this port.
Report traced(const FakeNode& node, const std::string& text, const std::string& port) {
  Report report = node.judge();
  report.run.scopes.push_back(Scope::switches);
  std::vector<Switch>& switches = report.inventory.sections.edit(switches_section) = {parsed(text)};
  if (!port.empty()) {
    const Cabling cabling = parse_cabling(fmt::format("{}node1,eth2,leaf1,{}\n", header, port), "cabling.csv");
    attach_cabling(switches, report.inventory.sections.edit(cabling_section) = cabling);
  }
  judge_report(report);
  return report;
}

TEST(HostToSwitch, AgreesWithEverySystem) {
  for (const auto& [file, port] :
       {std::pair("nxos.cfg", "Eth1/1"), std::pair("junos.conf", "et-0/0/1"), std::pair("huawei.cfg", "100GE1/0/1"),
        std::pair("cumulus.txt", "swp1"), std::pair("onyx.cfg", "Eth1/1"), std::pair("eos.cfg", "Ethernet1")}) {
    const Report report = traced(FakeNode(), healthy(file), port);
    EXPECT_THAT(problems(report), IsEmpty()) << file;
    EXPECT_THAT(findings_of(report, "fabric.path"), ElementsAre(is(pass, "DSCP 26 agrees at every hop"))) << file;
  }
}

TEST(HostToSwitch, Dscp26IsLossyOnStockSonic) {
  const Report report = traced(FakeNode(), stock_sonic(), "Ethernet0");
  EXPECT_THAT(problems(report),
              ElementsAre(is("fabric.path", fail,
                             "at leaf1 Ethernet0: DSCP 26 leads to traffic class 1, which is lossy; only DSCP 3, 4",
                             "Mark RoCE with DSCP 3 (traffic class 14)")));
  EXPECT_THAT(find_registered<Renderer>("text")->render(report, {}),
              AllOf(HasSubstr("Switch PFC    yes"), HasSubstr("Switch class  NO")));
  FakeNode fixed;
  fixed.run.tclass = 14;
  fixed.dcb().apps.push_back({.protocol = 3, .priority = 3});
  EXPECT_THAT(findings_of(traced(fixed, stock_sonic(), "Ethernet0"), "fabric.path"), ElementsAre(is(pass)));
}

TEST(HostToSwitch, NamesTheFirstHopThatDisagrees) {
  const auto first = [](const std::string& text, const char* port) { return problems(traced(FakeNode(), text, port)); };
  EXPECT_THAT(first(healthy("cumulus.yaml"), "swp2"),
              ElementsAre(is("fabric.path", fail, "PFC is on for priority 4, and the NIC sends RoCE on priority 3")));
  EXPECT_THAT(first(healthy("junos.set"), "et-0/0/1"), ElementsAre(is("fabric.path", fail, "by CoS alone")));
  EXPECT_THAT(first(edited(stock_sonic(), R"("26": "1")", R"("26": "4")"), "Ethernet0"),
              ElementsAre(is("fabric.path", fail, "pauses priority 4 while the NIC sends on priority 3")));
  EXPECT_THAT(first(edited(healthy("eos.cfg"), "9214", "1500"), "Et1"),
              ElementsAre(is("fabric.path", fail, "1500 bytes pass", "mtu 9214")));
  EXPECT_THAT(first(edited(healthy("eos.cfg"), "9214", "4500"), "Et1"),
              ElementsAre(is("fabric.path", warn, "eth2 has MTU 9000")));
  EXPECT_THAT(findings_of(traced(FakeNode(), healthy("eos.cfg"), "Et3"), "fabric.path"),
              ElementsAre(is(fail, "shuts the port down")));
}

TEST(HostToSwitch, AFaultOfTheHostIsNotRepeated) {
  const Report report = traced(FakeNode({{.lossless = false}}), healthy("nxos.cfg"), "Eth1/1");
  EXPECT_THAT(problems(report), ElementsAre(is("qos.pfc", fail)));
  EXPECT_THAT(findings_of(report, "fabric.path"), ElementsAre(is_blocked_by("qos.pfc")));
}

TEST(HostToSwitch, TheNodesAddressesSayWhetherAnIpv6ListCounts) {
  const std::string text =
      healthy("nxos.cfg") +
      "ipv6 access-list L\n  deny ipv6 any any\ninterface Ethernet1/1\n  ipv6 port traffic-filter L in\n";
  EXPECT_THAT(findings_of(traced(FakeNode(), text, "Eth1/1"), "switch.filter"), ElementsAre(is(pass)));
  EXPECT_THAT(findings_of(traced(FakeNode({{.address = "2001:db8::2/64"}}), text, "Eth1/1"), "switch.filter"),
              ElementsAre(is(fail, "L (IPv6) drops")));
}

TEST(HostToSwitch, OnlyTheNodesOwnPortIsAudited) {
  const std::string text = edited(healthy("cumulus.txt"), "", "nv unset interface swp2 qos pfc-watchdog");
  EXPECT_THAT(problems(traced(FakeNode(), text, "swp1")), IsEmpty());
  EXPECT_THAT(problems(traced(FakeNode(), text, "swp2")), ElementsAre(is("switch.watchdog", warn)));
}

TEST(HostToSwitch, LldpFindsThePort) {
  Report report = traced(FakeNode(), healthy("nxos.cfg"), "");
  EXPECT_THAT(problems(report), ElementsAre(is("fabric.path", unknown, "neither LLDP nor the cabling")));
  const auto heard = [&](const char* name) {
    report.inventory.sections.edit(neighbors_section) =
        std::vector<Neighbor>{{.netdev = "eth2", .system_name = name, .port_id = "Ethernet1/2"}};
    judge_report(report);
    return findings_of(report, "fabric.path");
  };
  EXPECT_THAT(heard("leaf1.example.org"), ElementsAre(is(pass, "to leaf1 Ethernet1/2")));
  EXPECT_THAT(heard("leaf12"), ElementsAre(is(unknown, "no configuration of that switch")));
}

TEST(HostToSwitch, LldpGivesSonicsAliasWhichMayBeAnotherPortsName) {
  const std::string text = edited(healthy("sonic.json"), "etp2", "Ethernet0");
  Report report = traced(FakeNode(), text, "");
  report.inventory.sections.edit(neighbors_section) =
      std::vector<Neighbor>{{.netdev = "eth2", .system_name = "leaf1", .port_id = "Ethernet0"}};
  judge_report(report);
  EXPECT_THAT(findings_of(report, "fabric.path"), ElementsAre(is(fail, "Ethernet4")));
}

TEST(HostToSwitch, APortThatCannotCarryRoceFails) {
  const auto path = [](const std::string& text, const char* port) {
    return findings_of(traced(FakeNode(), text, port), "fabric.path");
  };
  EXPECT_THAT(path(healthy("eos.cfg"), "Management1"), ElementsAre(is(fail, "management port")));
  EXPECT_THAT(path(edited(healthy("sonic.json"), R"("admin_status": "down", )", ""), "Ethernet4"),
              ElementsAre(is(fail, "shuts the port down")));
}

TEST(Link, TheSpeedIsTheOneThatTheFileFixes) {
  const auto speed = [](const std::string& text, const char* port) { return port_of(parsed(text), port).speed_mbps; };
  EXPECT_EQ(speed(edited(healthy("huawei.cfg"), " trust dscp", " device transceiver 40GBASE-FIBER"), "100GE1/0/1"),
            40'000);
  EXPECT_EQ(speed(edited(healthy("onyx.cfg"), "speed 100G", "speed 40G 100G"), "ethernet 1/1"), std::nullopt);
}

TEST(Headroom, FollowsThePublishedTerms) {
  EXPECT_EQ(headroom_for({100, 100, 9216, 9216}).bytes(), 86'992);
  EXPECT_EQ(headroom_for({100, 300, 9216, 9216}).bytes(), 111'992);
  const Headroom ten = headroom_for({10, 100, 9216, 2300});
  EXPECT_EQ(ten.frames, 73'888 + 672 + 18'560);
  EXPECT_EQ(ten.cable, 2 * 5000);
  EXPECT_EQ(ten.interfaces, 2 * 8192);
  EXPECT_EQ(ten.response, 67 * 512);
  EXPECT_EQ(headroom_for({800}).response, 905 * 512);
  EXPECT_TRUE(headroom_for({400}).estimated);
  EXPECT_DOUBLE_EQ(longest_cable_m({100}, 111'992), 300);
}

TEST(Headroom, ReproducesTheSpectrumTables) {
  const auto row = [](double small_packets) {
    std::vector<std::int64_t> bytes;
    for (const auto& [gbps, metres] :
         std::vector<std::pair<double, double>>{{25, 5}, {100, 5}, {100, 40}, {40, 300}, {100, 300}}) {
      bytes.push_back(spectrum_headroom_bytes({gbps, metres, 9100, 1024}, 96, small_packets));
    }
    return bytes;
  };
  EXPECT_THAT(row(1), ElementsAre(29'696, 30'720, 38'912, 59'392, 104'448));
  EXPECT_THAT(row(0.5), ElementsAre(22'528, 23'552, 29'696, 45'056, 78'848));
}

TEST(Headroom, SuggestedThresholdsAlwaysLeaveIt) {
  const PausedLink link{100, 100};
  EXPECT_FALSE(suggest_thresholds(link, 100'000));
  EXPECT_EQ(suggest_thresholds(link, 1'000'000)->xoff, 650'000);
  for (std::int64_t buffer = 120'000; buffer < 2'000'000; buffer += 9973) {
    const BufferLevels levels = suggest_thresholds(link, buffer).value();
    EXPECT_LE(levels.xoff + 86'992, levels.drop);
    EXPECT_TRUE(levels.xon < levels.ecn && levels.ecn < levels.xoff && levels.drop < buffer);
  }
}

}  // namespace
}  // namespace rocecheck::test::fabric_test
