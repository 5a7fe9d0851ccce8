// The path checks on two hosts of a synthetic fabric.
#include "bench/paths/model/traced_fabric.h"
#include "checks/path/clos.h"
#include "core/documents.h"
#include "core/render/renderer.h"
#include "support/evidence.h"
#include "support/findings.h"
#include "switch/addresses/scan.h"

namespace rocecheck::test::path_pair_test {
namespace {

::testing::Matcher<Finding> at(const std::string& subject, const ::testing::Matcher<Finding>& finding) {
  return AllOf(::testing::Field(&Finding::subject, subject), finding);
}

class Paths : public ::testing::Test {
 protected:
  void sweep() {
    const Host one{"node1/mlx5_0", 0};
    const Host other{"node2/mlx5_0", 1};
    sweeps() = {clos.sweep(one, other), clos.sweep(other, one)};
  }

  std::vector<Sweep>& sweeps() { return report.inventory.sections.edit(paths_section); }

  void change_each_flow(const std::function<void(PathFlow&)>& change) {
    for (Sweep& way : sweeps()) {
      std::ranges::for_each(way.flows, change);
    }
  }

  void add_path(const Delivery& way) {
    report.inventory.sections.edit(bench_paths_section) = {{.from = {.name = sweeps()[0].from},
                                                            .to = {.name = sweeps()[0].to},
                                                            .forward = way,
                                                            .backward = way,
                                                            .fault = BenchFault{.kind = FaultKind::path}}};
    report.run.selection.emplace_back("bench.path");
  }

  std::vector<Finding> faults() {
    judge_report(report);
    return problems(report);
  }

  Clos clos;
  Report report{.run = {.collected_at = "2026-01-01T00:00:00Z", .selection = {"path"}, .scopes = {Scope::bench}}};
};

TEST(PathCoverage, AgreesWithInclusionAndExclusion) {
  const std::map<int, int> exact{{1, 1}, {2, 8}, {4, 21}, {16, 115}, {64, 557}, {256, 2593}};
  for (const auto& [paths, flows] : exact) {
    EXPECT_EQ(flows_to_cover(paths), flows);
  }
  EXPECT_NEAR(coverage(4, 4), 24.0 / 256, 1e-12);
}

TEST_F(Paths, AHealthyFabricPassesWhetherOrNotItsRoutersAnswer) {
  for (const double icmp_loss : {0.0, 1.0}) {
    clos.icmp_loss = icmp_loss;
    sweep();
    EXPECT_THAT(faults(), IsEmpty());
    EXPECT_THAT(report.findings, AllOf(::testing::SizeIs(6), Each(is(Status::pass))));
    EXPECT_THAT(findings_of(report, "path.coverage"), ElementsAre(is(Status::pass, "115 flows from each port")));
  }
}

TEST_F(Paths, EachFaultOfASpineIsOneFindingWithOrWithoutRoot) {
  const std::array ids{"path.reach", "path.mtu", "path.loss", "path.dscp", "path.ecn"};
  for (const Symptom symptom : all_symptoms) {
    for (const bool root : {true, false}) {
      clos.root = root;
      clos.faults = {{symptom, 2}};
      sweep();
      const Status status = symptom == Symptom::ecn ? Status::warn : Status::fail;
      EXPECT_THAT(faults(),
                  ElementsAre(AllOf(is(ids.at(static_cast<std::size_t>(symptom)), status, "both ways"),
                                    ::testing::Field(&Finding::subject, AllOf(HasSubstr("2001:db8:1:2::1"),
                                                                              HasSubstr("2001:db8:1:2::2"))))));
    }
  }
}

TEST_F(Paths, RoutersThatAnswerFromTheirLoopbacksAreKeptApart) {
  clos.loopbacks = true;
  clos.faults = {{Symptom::loss, 1}};
  sweep();
  EXPECT_THAT(faults(), ElementsAre(at("2001:db8:1:1::0", is("path.loss", Status::fail, "good ones avoid it"))));
}

TEST_F(Paths, AnAnswerThatOnlyBadFlowsGotSinglesNoLinkOut) {
  clos.faults = {{.symptom = Symptom::loss, .spine = 1, .leaf = 0, .down = false}};
  sweep();
  PathFlow lucky = *std::ranges::find_if(sweeps()[0].flows,
                                         [](const PathFlow& flow) { return flow.retested && !flow.hops.empty(); });
  lucky.arrived = lucky.sent;
  lucky.hops.at(2) = {};
  sweeps()[0].flows.push_back(lucky);
  EXPECT_THAT(faults(), ElementsAre(at("2001:db8:1:1::1", is("path.loss", Status::fail))));
}

TEST_F(Paths, FlowsThatAShortTrialSparedDoNotClearALossySpine) {
  clos.faults = {{.symptom = Symptom::loss, .spine = 1, .leaf = 0, .down = false}};
  sweep();
  std::vector<PathFlow>& flows = sweeps()[0].flows;
  PathFlow spared = *std::ranges::find_if(flows, [](const auto& flow) { return flow.retested && !flow.hops.empty(); });
  spared.sent = spared.arrived = 16;
  spared.retested = false;
  for (PathFlow& flow : flows) {
    flow.retested = flow.retested || (!flow.hops.empty() && flow.hops[1].address != spared.hops[1].address);
  }
  flows.insert(flows.end(), 4, spared);
  EXPECT_THAT(faults(), ElementsAre(at("2001:db8:1:1::1", is("path.loss", Status::fail))));
}

TEST_F(Paths, AnUplinkThatPassesNothingIsPlacedBeyondItsLeaf) {
  clos.faults = {{.spine = 1, .leaf = 0, .down = false}};
  sweep();
  EXPECT_THAT(faults(), ElementsAre(at("the hop after 2001:db8:2:0::0", is(Status::fail, "a link onward from"))));
}

TEST_F(Paths, AnUplinkThatIsDeadBothWaysIsOneFinding) {
  clos.faults = {{.spine = 1, .leaf = 0}};
  sweep();
  EXPECT_THAT(faults(), ElementsAre(at("2001:db8:2:0::0 to 2001:db8:1:1::2", is(Status::fail, "the link from"))));
}

TEST_F(Paths, ASpineThatDropsAllAtItsIngressIsOneFindingAndBlamesNoLeaf) {
  clos.faults = {{.spine = 1, .leaf = 0, .down = false}, {.spine = 1, .leaf = 1, .down = false}};
  sweep();
  EXPECT_THAT(faults(), ElementsAre(at("the hop after 2001:db8:2:0::0, 2001:db8:2:1::0", is(Status::fail, "silent"))));
}

TEST_F(Paths, LossThatFallsOnOneSpineByChanceNamesNoHop) {
  for (const double loss : {0.001, 0.003, 0.01, 0.03}) {
    clos.background_loss = loss;
    for (int trial = 0; trial < 25; ++trial) {
      clos.spines = 2 + trial % 3;
      sweep();
      EXPECT_THAT(TracedFabric(sweeps()).locate(Symptom::loss).culprits, IsEmpty()) << loss;
    }
  }
  // Two flows that lose a burst each cross one spine of four in one run of four.
  clos.background_loss = 0;
  clos.faults = {{.symptom = Symptom::loss, .spine = 1, .leaf = 0, .down = false}};
  sweep();
  int lossy = 0;
  std::erase_if(sweeps()[0].flows, [&](PathFlow& flow) {
    flow.arrived = flow.retested ? flow.sent - 6 : flow.arrived;
    return flow.retested && (flow.hops.empty() || ++lossy > 2);
  });
  EXPECT_THAT(faults(), ElementsAre(is("path.loss", Status::fail, "No hop is named")));
}

TEST_F(Paths, ALeafThatRewritesEverythingIsNamedOnlyOnTheEvidenceOfQuotes) {
  for (int spine = 0; spine < clos.spines; ++spine) {
    clos.faults.push_back({.symptom = Symptom::dscp, .spine = spine, .leaf = 0, .down = false});
  }
  sweep();
  EXPECT_THAT(faults(), ElementsAre(at("2001:db8:2:0::0", is("path.dscp", Status::fail, "DSCP 26 is rewritten to 0"))));
  clos.root = false;
  sweep();
  EXPECT_THAT(faults(), ElementsAre(at("node1/mlx5_0 and node2/mlx5_0", is(Status::fail, "only root sees"))));
}

TEST_F(Paths, SilentRoutersLeaveThePortsAndACommand) {
  clos.icmp_loss = 1;
  for (const Symptom symptom : {Symptom::dead, Symptom::loss}) {
    clos.faults = {{symptom, 3}};
    sweep();
    EXPECT_THAT(faults(), ElementsAre(AllOf(is(Status::fail, "UDP source ports such as 500", "--flow_label=8"),
                                            is(Status::fail, "the routers send no ICMP"))));
  }
}

TEST_F(Paths, NoHopIsNamedWhereTracesTakeOtherPathsThanTheFlows) {
  clos.traces_follow_flows = false;
  clos.root = false;
  clos.faults = {{Symptom::dscp, 0}};
  for (const int spines : {4, 4, 4, 16, 16, 16, 16, 16}) {
    clos.spines = spines;
    sweep();
    EXPECT_THAT(faults(), ElementsAre(is(Status::fail, "No hop is named")));
  }
}

TEST_F(Paths, LossOnEveryPathBlamesNoSpineAndOnlyWarnsOnASoftwareDevice) {
  sweep();
  change_each_flow([](PathFlow& flow) {
    flow.retested = !flow.hops.empty();
    flow.arrived -= *flow.source_port % 3 == 0 ? 1 : 0;
  });
  EXPECT_THAT(faults(), ElementsAre(is("path.loss", Status::fail, "No hop is named")));
  sweeps()[0].software = sweeps()[1].software = true;
  EXPECT_THAT(faults(), ElementsAre(is("path.loss", Status::warn)));
}

TEST_F(Paths, HeavyLossOnEveryPathFailsAnywhere) {
  sweep();
  change_each_flow([](PathFlow& flow) {
    flow.retested = true;
    flow.arrived -= 12;
  });
  sweeps()[0].software = sweeps()[1].software = true;
  EXPECT_THAT(faults(), ElementsAre(is("path.loss", Status::fail)));
}

TEST_F(Paths, ARewriteThatNoProbeShowsNamesNoHop) {
  sweep();
  change_each_flow([](PathFlow& flow) { flow.tclass = 2; });
  EXPECT_THAT(faults(), ElementsAre(is("path.dscp", Status::fail, "No hop is named")));
}

TEST_F(Paths, ALeafThatRewritesOnEveryUplinkIsNamedAndNotItsSpines) {
  for (int spine = 0; spine < clos.spines; ++spine) {
    clos.faults.push_back({.symptom = Symptom::dscp, .spine = spine, .leaf = 1, .up = false});
  }
  sweep();
  EXPECT_THAT(faults(), ElementsAre(AllOf(is("path.dscp", Status::fail),
                                          ::testing::Field(&Finding::subject, HasSubstr("2001:db8:2:1::")))));
}

TEST_F(Paths, APathThatCarriesEveryDatagramIsNotDead) {
  clos.faults = {{Symptom::oversize, 2}};
  sweep();
  change_each_flow([](PathFlow& flow) { flow.small = flow.full; });
  EXPECT_THAT(faults(), ElementsAre(is("path.mtu", Status::fail)));
}

TEST_F(Paths, MarkingsAreJudgedByWhatReliesOnThem) {
  clos.faults = {{Symptom::ecn, 0}};
  sweep();
  sweeps()[0].relies_on_ecn = true;
  EXPECT_THAT(faults(), ElementsAre(is("path.ecn", Status::fail)));
  change_each_flow([](PathFlow& flow) { flow.tclass = 107; });
  EXPECT_THAT(faults(), IsEmpty());
  change_each_flow([](PathFlow& flow) { flow.tclass = 104; });
  sweeps()[0].keeps_ecn = sweeps()[1].keeps_ecn = false;
  EXPECT_THAT(faults(), Contains(is("path.ecn", Status::fail))) << "a router is seen to clear it";
  change_each_flow([](PathFlow& flow) { flow.hops.clear(); });
  EXPECT_THAT(faults(), IsEmpty());
  EXPECT_THAT(findings_of(report, "path.ecn"), Each(is(Status::unknown, "perhaps by the adapter")));
  change_each_flow([](PathFlow& flow) { flow.tclass = 98; });
  sweeps()[0].class_dscps = sweeps()[1].class_dscps = {24, 26};
  EXPECT_THAT(faults(), Each(is("path.dscp", Status::warn, "rewritten to 24")));
}

TEST_F(Paths, WhatWasNotSeenDoesNotPass) {
  sweep();
  change_each_flow([](PathFlow& flow) { flow = {.small = true, .full = true}; });
  EXPECT_THAT(faults(), IsEmpty());
  EXPECT_THAT(findings_of(report, "path.coverage"), ElementsAre(is(Status::unknown, "the sweep proves less")));
  EXPECT_THAT(findings_of(report, "path.dscp"), ElementsAre(is(Status::unknown, "no UD datagram")));
  sweeps() = {{.not_run = "the server is older", .older_server = true}};
  EXPECT_THAT(faults(), Each(is(Status::unknown, "the server is older", "this release")));
  EXPECT_EQ(report.verdict, Verdict::incomplete);
  report.run.scopes.push_back(Scope::node);
  EXPECT_THAT(faults(), IsEmpty());
}

TEST_F(Paths, OneDeadPathIsTheSweepsToNameAndATotalBlockIsNot) {
  clos.faults = {{Symptom::dead, 0}};
  sweep();
  add_path({});
  EXPECT_THAT(faults(), ElementsAre(is("path.reach", Status::fail)));
  change_each_flow([](PathFlow& flow) { flow = {.small = false, .full = false, .sent = 16}; });
  EXPECT_THAT(faults(), ElementsAre(is("bench.path", Status::fail, "nothing passes")));
}

TEST_F(Paths, ASavedReportNamesTheSwitchAndDrawsThePaths) {
  clos.faults = {{.symptom = Symptom::dscp, .spine = 2, .leaf = 1, .up = false}};
  sweep();
  add_port_addresses("hostname spine2\ninterface Ethernet1/7\n  ipv6 address 2001:db8:1:2::1/127\n",
                     {.name = "spine2", .file = "spine2.cfg"}, report.inventory);
  report = parse_report(report_json(report), "saved");
  EXPECT_THAT(faults(), ElementsAre(is(Status::fail, "2001:db8:1:2::1 (spine2 Ethernet1/7, spine2.cfg:3)")));
  EXPECT_THAT(find_registered<Renderer>("text")->render(report, {}),
              ::testing::ContainsRegex("2001:db8:1:2::1 +8 +8 +<-- DSCP 0"));
  EXPECT_THAT(find_registered<Renderer>("html")->render(report, {}),
              AllOf(HasSubstr("The fabric as traced"), HasSubstr("<circle class=\"bad\"")));
}

TEST(PortAddresses, AreFoundInEachStyleOfConfiguration) {
  const std::vector<std::pair<std::string, std::string>> styles{
      {"interface Ethernet1\r\n   ip address 192.0.2.1/31\r\n", "Ethernet1"},
      {"interface 100GE1/0/1\n ip address 192.0.2.1 255.255.255.254\n", "100GE1/0/1"},
      {"interface ethernet 1/1 ip address 192.0.2.1/31 primary\n", "ethernet 1/1"},
      {"nv set interface swp1 ip address 192.0.2.1/31\n", "swp1"},
      {"interface:\n  swp1:\n    ip:\n      address:\n        192.0.2.1/31: {}\n", "swp1"},
      {"set interfaces et-0/0/1 unit 0 family inet address 192.0.2.1/31\n", "et-0/0/1"},
      {"interfaces {\n  swp1 {\n    unit 0 {\n      address 192.0.2.1/31;\n", "swp1"},
      {"\"INTERFACE\": {\n  \"swp1|192.0.2.1/31\": {},\n", "swp1"}};
  for (const auto& [text, port] : styles) {
    Inventory inventory;
    add_port_addresses(text + "ip route 0.0.0.0/0 192.0.2.0\n no ip address 192.0.2.9/31\n",
                       {.ports = {{.name = "swp1"}}}, inventory);
    const auto& found = inventory.sections.get(port_addresses_section);
    ASSERT_EQ(found.size(), 1U) << text;
    EXPECT_EQ(found[0].address + " " + found[0].port, "192.0.2.1 " + port);
  }
}

}  // namespace
}  // namespace rocecheck::test::path_pair_test
