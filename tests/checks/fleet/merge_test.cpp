#include <filesystem>

#include "bench/model/bench.h"
#include "core/documents.h"
#include "fleet/cluster.h"
#include "fleet/mesh_plan.h"
#include "node/commands/node.h"
#include "node/model/neighbor.h"
#include "support/evidence.h"
#include "workloads/ceph/model/ceph.h"

namespace rocecheck::test::fleet_merge_test {
namespace {

using ::testing::SizeIs;

std::string one_line(const std::string& text) { return join(words(text), " "); }

TEST(Merge, LikeNodesPassAsOneGroup) {
  const Cluster cluster(3, 2);
  const Outcome outcome = cluster.run({"--expect", "node[1-3]", "--max-age", "1h"});
  EXPECT_EQ(outcome.code, 0) << outcome.out;
  EXPECT_THAT(one_line(outcome.out), HasSubstr("node[1-3] 3 pass 2 x ConnectX-7 400G"));
  const Report report = cluster.merge();
  EXPECT_EQ(report.verdict, Verdict::pass);
  EXPECT_THAT(findings_of(report, "link.mtu"), ElementsAre(is(Status::pass, "passes on 3 nodes")));
  EXPECT_THAT(report.inventory.sections.get(nodes_section), SizeIs(3));
}

TEST(Merge, WhatHealthyNodesCannotShowIsKeptOnceAndStillCountsOnRequest) {
  const Cluster cluster(0);
  for (int number = 1; number <= 3; ++number) {
    cluster.save(node_report(number, 1, {}, [](FakeNode& node) { node.drop_root(); }));
  }
  const Report report = cluster.merge();
  EXPECT_EQ(report.verdict, Verdict::pass);
  EXPECT_THAT(findings_of(report, "ecn.enabled"), ElementsAre(on("node[1-3]", is(Status::unknown))));
  EXPECT_EQ(cluster.run({"--fail-on", "unknown"}).code, 1);
}

TEST(Merge, ASmallMtuIsOneFailureAndAnOutlier) {
  const Cluster cluster(4);
  cluster.save(node_report(3, 1, [](FakeNic& nic, int) { nic.mtu = 1500; }));
  EXPECT_THAT(problems(cluster.merge()),
              ElementsAre(on("node3", is("fleet.mtu", Status::warn, "3 nodes: MTU 9000; node3: 1500")),
                          on("node3", is("link.rdma-mtu", Status::fail))));
  EXPECT_EQ(cluster.run().code, 1);
}

TEST(Merge, AFaultThatAllNodesShareIsFoldedIntoOneEntry) {
  const Cluster cluster(0);
  for (int number = 1; number <= 3; ++number) {
    cluster.save(node_report(number, 2, [](FakeNic& nic, int) { nic.mtu = 1500; }));
  }
  EXPECT_THAT(cluster.run().out, HasSubstr("FAIL  link.rdma-mtu: node[1-3] mlx5_[0,2]/1\n"));
}

TEST(Merge, AnotherLosslessDscpFailsThoughTheNodeAgreesWithItself) {
  const Cluster cluster(3);
  const Report odd = node_report(2, 1, {}, [](FakeNode& node) {
    node.dcb().pfc_priorities = std::vector{5};
    node.dcb().apps = {{.protocol = 40, .priority = 5}, {.protocol = 48, .priority = 6}};
  });
  ASSERT_NE(odd.verdict, Verdict::fail);
  cluster.save(odd);
  EXPECT_THAT(problems(cluster.merge()),
              Contains(on("node2", is("fleet.qos", Status::fail, "node2: DSCP 40 in priority 5"))));
}

TEST(Merge, NamesEachKindOfOutlier) {
  const Cluster cluster(8);
  cluster.save(node_report(2, 1, [](FakeNic& nic, int) { nic.firmware = "22.41.1000"; }));
  cluster.save(node_report(3, 1, [](FakeNic& nic, int) { nic.pcie_width = 8; }));
  cluster.save(node_report(4, 1, [](FakeNic& nic, int) { nic.speed_mbps = 25000; }));
  cluster.save(node_report(5, 1, [](FakeNic& nic, int) { nic.mtu = 4200; }));
  Report report = node_report(6);
  report.inventory.kernel = "5.10.0";
  for (Gid& gid : *report.inventory.devices[0].ports[0].gids) {
    gid.index += 2;
  }
  cluster.save(report);
  cluster.save(node_report(7, 1, [](FakeNic& nic, int) { nic = FakeNic::broadcom(); }));
  EXPECT_THAT(
      problems(cluster.merge()),
      AllOf(Contains(on("node2", is("fleet.firmware", Status::warn, "node2: 22.41.1000"))),
            Contains(on("node3", is("fleet.pcie", Status::warn, "PCIe Gen4 x16; node3: Gen4 x8"))),
            Contains(on("node4", is("fleet.speed", Status::warn, "node4: 25G"))),
            Contains(on("node5", is("fleet.mtu", Status::warn, "node5: 4200", "ip link set dev eth2 mtu 9000"))),
            Contains(on("node6", is("fleet.driver", Status::warn, "kernel 5.10.0"))),
            Contains(on("node6", is("fleet.gid", Status::warn, "node6: index 5"))),
            Contains(on("node7", is("fleet.model", Status::warn, "7 nodes: model ConnectX-6 Dx"))),
            Not(Contains(on("node7", is("fleet.firmware", Status::warn))))));
}

TEST(Merge, AnIwarpNodeAmongRoceNodesFails) {
  const Cluster cluster(2);
  cluster.save(node_report(
      3, 1, [](FakeNic& nic, int) { nic = FakeNic::chelsio(); },
      [](FakeNode& node) { node.run.profiles = {"chelsio"}; }));
  EXPECT_THAT(findings_of(cluster.merge(), "fleet.model"), ElementsAre(on("node3", is(Status::fail, "cannot talk"))));
}

TEST(Merge, ANodeThatLacksARailKeepsItsOtherPortsInPlace) {
  const Cluster cluster(3, 3);
  cluster.save(node_report(2, 3, [](FakeNic& nic, int rail) {
    nic.device = rail == 0 ? "" : nic.device;
    nic.address = rail == 0 ? "" : nic.address;
  }));
  const Report report = cluster.merge();
  EXPECT_THAT(findings_of(report, "fleet.ports"),
              ElementsAre(on("node2", is(Status::warn, "2 nodes: 3 fabric ports; node2: 2 fabric ports"))));
  EXPECT_THAT(findings_of(report, "fleet.rails"), ElementsAre(is(Status::pass)));
}

TEST(Merge, SharedAddressesAndGuidsFailOnBothNodes) {
  const Cluster cluster(3);
  Report clone = node_report(3, 1, [](FakeNic& nic, int) { nic.address = "10.0.0.2/16"; });
  clone.inventory.devices[0].guid = node_report(2).inventory.devices[0].guid;
  cluster.save(clone);
  const auto address = is("fleet.addresses", Status::fail, "node[1,3] have the same address 10.0.0.2");
  const auto guid = is("fleet.guids", Status::fail, "node[2-3] have the same GUID");
  EXPECT_THAT(problems(cluster.merge()),
              ElementsAre(on("node1", address), on("node3", address), on("node2", guid), on("node3", guid)));
}

TEST(Merge, SwappedRailsFailAndAStrayAddressWarns) {
  const Cluster cluster(5, 2);
  cluster.save(node_report(2, 2, [](FakeNic& nic, int rail) { nic.address = fmt::format("10.{}.0.3/16", 1 - rail); }));
  cluster.save(
      node_report(4, 2, [](FakeNic& nic, int rail) { nic.address = rail == 1 ? "10.9.0.5/16" : nic.address; }));
  EXPECT_THAT(findings_of(cluster.merge(), "fleet.rails"),
              ElementsAre(on("node2", is(Status::fail, "is in rail 0, but in the subnet of rail 1, 10.1.0.0/16")),
                          on("node2", is(Status::fail, "is in rail 1, but in the subnet of rail 0")),
                          on("node4", is(Status::warn, "is alone in 10.9.0.0/16"))));
}

TEST(Merge, FlatRoutedAndPointToPointAddressPlansPass) {
  for (const char* plan : {"10.0.{0}.{1}/16", "10.{0}.{2}.{1}/24", "10.{0}.{1}.0/31", "10.{2}.{0}.{1}/16"}) {
    const Cluster cluster(0);
    for (int number = 1; number <= 5; ++number) {
      cluster.save(node_report(number, 2, [&](FakeNic& nic, int rail) {
        nic.address = fmt::format(fmt::runtime(plan), rail, number, (number - 1) / 3);
      }));
    }
    EXPECT_THAT(findings_of(cluster.merge(), "fleet.rails"), ElementsAre(is(Status::pass))) << plan;
  }
}

TEST(Merge, ALowBandwidthIsTiedToTheSettingThatDiffers) {
  const Cluster cluster(0);
  for (int number = 1; number <= 3; ++number) {
    Report report = node_report(number, 1, [&](FakeNic& nic, int) { nic.pcie_width = number == 2 ? 4 : 16; });
    report.inventory.sections.edit(bench_section) = {
        {.from = *report.inventory.hostname + "/mlx5_0", .size = 65536, .bandwidth_gbps = number == 2 ? 51 : 97}};
    cluster.save(report);
  }
  EXPECT_THAT(findings_of(cluster.merge(), "fleet.bandwidth"),
              ElementsAre(on("node2", is(Status::warn, "It has PCIe Gen4 x4 where most have Gen4 x16"))));
}

TEST(Merge, ANodeWithAnotherCephMessengerFails) {
  const Cluster cluster(0);
  for (int number = 1; number <= 3; ++number) {
    Report report = node_report(number);
    Ceph ceph;
    ceph.public_messenger = number == 2 ? Messenger::posix : Messenger::ucx;
    report.inventory.sections.edit(ceph_section) = ceph;
    cluster.save(report);
  }
  EXPECT_THAT(problems(cluster.merge()),
              ElementsAre(on("node2", is(Status::fail, "2 nodes: Ceph messenger async+ucx; node2: async+posix"))));
}

/// Saves nodes 1 to 4, of which the first three hear these ports of leaf1. The cabling puts node N on Ethernet N.
std::string cable(const Cluster& cluster, const std::vector<std::string>& heard) {
  std::string cabling = "device_a,port_a,device_b,port_b\n";
  for (std::size_t number = 1; number <= 4; ++number) {
    Report report = node_report(static_cast<int>(number));
    if (number <= heard.size()) {
      report.inventory.sections.edit(neighbors_section) =
          std::vector<Neighbor>{{.netdev = "eth2", .system_name = "Leaf1.example.org", .port_id = heard[number - 1]}};
    }
    cluster.save(report);
    cabling += fmt::format("leaf1,Ethernet{0},node{0},eth2\n", number);
  }
  return cluster.files.write("cabling.csv", cabling);
}

TEST(Merge, SwappedCablesFailAndAnUnheardOneIsNoPass) {
  const Cluster cluster(0);
  const std::string cabling = cable(cluster, {"Ethernet1", "Ethernet3", "Ethernet2"});
  EXPECT_THAT(
      findings_of(cluster.merge({"--cabling", cabling}), "fleet.cabling"),
      ElementsAre(on("node2", is(Status::fail, "Ethernet3, which is meant for node3 eth2", "to leaf1 Ethernet2")),
                  on("node3", is(Status::fail)), on("node4", is(Status::unknown, "no LLDP neighbour")),
                  is(Status::pass, "on 1 cable")));
}

TEST(Merge, EachHostsClassIsTracedIntoItsSwitchPort) {
  const Cluster cluster(0);
  const std::string cabling = cable(cluster, {"Ethernet1", "Ethernet2", "Ethernet3"});
  std::string config = "! device: leaf1 (DCS-7060CX-32S, EOS-4.28.3M)\nhostname leaf1\n";
  for (int port = 1; port <= 4; ++port) {
    config += fmt::format(
        "interface Ethernet{}\n   mtu 9214\n   no switchport\n   qos trust dscp\n   priority-flow-control on\n"
        "   priority-flow-control priority {} no-drop\n!\n",
        port, port == 4 ? 4 : 3);
  }
  const Report report =
      cluster.merge({"--cabling", cabling, "--switch", cluster.files.write("leaf1.cfg", config + "end\n")});
  EXPECT_THAT(findings_of(report, "fabric.path"),
              ElementsAre(is(Status::pass, "passes on 3 nodes"), on("node4", is(Status::fail, "at leaf1 Ethernet4"))));
}

TEST(Merge, MissingStalePartialAndUnreadableReportsNeverPass) {
  const Cluster cluster(1);
  Report report = node_report(2);
  report.run.collected_at = "2020-01-01T00:00:00Z";
  cluster.save(report);
  report = node_report(3);
  report.run.selection = {"link.*"};
  cluster.save(report);
  report = node_report(4);
  report.run.tool_version = "9.9.9";
  cluster.save(report);
  cluster.files.write("reports/node5.json", report_json(node_report(5)).substr(0, 900));
  report = node_report(6);
  report.run.collected_at = "2999-01-01T00:00:00Z";
  cluster.save(report);
  const std::vector<std::string> arguments{"--expect", "node[1-7]", "--max-age", "1d"};
  const Report merged = cluster.merge(arguments);
  EXPECT_THAT(problems(merged), ElementsAre(on("node2", is(Status::unknown, "older than --max-age")),
                                            on("node3", is(Status::unknown, "only some checks ran")),
                                            on("node4", is(Status::unknown, "has rocecheck 9.9.9")),
                                            on("node5", is(Status::unknown, "node5.json: parse error")),
                                            on("node6", is(Status::unknown, "in the future")),
                                            on("node7", is(Status::unknown, "there is no report"))));
  EXPECT_THAT(findings_of(merged, "link.mtu"), ElementsAre(is(Status::pass, "passes on 1 node")));
  EXPECT_EQ(cluster.run(arguments).code, 3);
  EXPECT_EQ(cluster.run({"--expect", "node[1-7]", "--only", "link.mtu"}).code, 3);
}

TEST(Merge, AReportCopiedUnderAnotherNameDoesNotStandForThatNode) {
  const Cluster cluster(1);
  cluster.save(node_report(1), "node2.json");
  EXPECT_THAT(problems(cluster.merge({"--expect", "node[1-2]"})),
              ElementsAre(on("node2", is(Status::unknown, "no report"))));
}

TEST(Merge, ExpectedNamesMatchWithoutDomainOrByFileName) {
  const Cluster cluster(0);
  Report report = node_report(1);
  report.inventory.hostname = "Node1.example.org";
  cluster.save(report);
  cluster.save(node_report(2), "mgmt2.json");
  cluster.save(node_report(3));
  EXPECT_THAT(problems(cluster.merge({"--expect", "node1,mgmt2"})),
              ElementsAre(on("node3", is(Status::warn, "--expect does not name it"))));
}

TEST(Merge, TheNewestReportOfANodeCountsUnlessTwoMachinesShareItsName) {
  const Cluster cluster(2);
  Report old = node_report(1, 1, [](FakeNic& nic, int) { nic.mtu = 1500; });
  old.run.collected_at = "2020-01-01T00:00:00Z";
  cluster.save(old, "z-old.json");
  EXPECT_THAT(problems(cluster.merge()), IsEmpty());
  Report namesake = node_report(3);
  namesake.inventory.hostname = "node2";
  cluster.save(namesake, "other.json");
  EXPECT_THAT(problems(cluster.merge()), ElementsAre(on("node2", is(Status::unknown, "two machines have this name"))));
}

TEST(Merge, APolicyJudgesEveryReportAgainAndWaivesByHost) {
  const Cluster cluster(2);
  const std::string policy = cluster.files.write("policy.json", R"({"mtu": 9216, "waivers": [
      {"id": "link.mtu", "host": "node1", "reason": "booked", "expires": "2999-01-01"}]})");
  EXPECT_THAT(findings_of(cluster.merge({"--policy", policy}), "link.mtu"),
              ElementsAre(on("node1", is(Status::waived)), on("node2", is(Status::fail, "wants 9216"))));
  EXPECT_EQ(cluster.run({"--policy", policy, "--skip", "link.mtu"}).code, 0);
  EXPECT_EQ(cluster.run({"--policy", policy, "--only", "link"}).code, 1);
}

TEST(Merge, AnInventoryIsJudgedAndANodesOwnGateHolds) {
  const Cluster cluster(0);
  Report inventory = node_report(1, 1, [](FakeNic& nic, int) { nic.lossless = false; });
  inventory.verdict.reset();
  inventory.findings.clear();
  cluster.save(inventory);
  Report gated = node_report(2);
  gated.verdict = Verdict::fail;
  cluster.save(gated);
  EXPECT_THAT(problems(cluster.merge()), AllOf(Contains(on("node1", is("qos.pfc", Status::fail))),
                                               Contains(on("node2", is("fleet.nodes", Status::fail)))));
}

TEST(Merge, ItsOwnReportIsJudgedAlikeAndIsLeftOutOfTheNextMerge) {
  const Cluster cluster(3);
  cluster.save(node_report(3, 1, [](FakeNic& nic, int) { nic.mtu = 1500; }));
  const std::string saved = cluster.folder() + "/fleet.json";
  const Outcome first = cluster.run({"--also", "json:" + saved});
  EXPECT_EQ(run_program({"check", "--from", saved}).out, first.out);
  EXPECT_THAT(cluster.merge().inventory.sections.get(nodes_section), SizeIs(3));
}

TEST(Merge, BadUsageNamesTheCause) {
  const Cluster cluster(1);
  std::filesystem::create_directory(cluster.files.path("empty"));
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"fleet"}, "name the nodes"},
      {{"fleet", cluster.files.path("empty")}, "holds no *.json file"},
      {{"fleet", cluster.files.write("notes.json", "{}")}, "no rocecheck report"},
      {{"fleet", cluster.folder(), "--mesh"}, "--mesh needs --nodes"},
      {{"fleet", cluster.folder(), "--copy"}, "need --nodes"},
      {{"fleet", cluster.folder(), "--only", "nothing"}, "matches no check"},
      {{"fleet", cluster.folder(), "--mesh", "--dry-run", "--pattern", "ring"}, "expected one of quick"},
      {{"fleet", cluster.folder(), "-o", cluster.folder() + "/node1.json"}, "is an input"},
      {{"fleet", "--nodes", "n[1-900]", "--mesh", "--dry-run", "--pattern", "all-pairs"}, "the limit is 300000"}};
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = run_program(arguments);
    EXPECT_EQ(outcome.code, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST(Merge, ADryRunPrintsThePairsAndTheTime) {
  const Outcome outcome = Cluster(2).run({"--mesh", "--dry-run"});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("node1 mlx5_0/1 -> node2 mlx5_0/1"),
                                 HasSubstr("node2 mlx5_0/1 -> node1 mlx5_0/1"), HasSubstr("Expected time: 10 s")));
}

TEST(Merge, BandwidthIsComparedWithinARailAndOnLargeMessages) {
  const Cluster cluster(0);
  for (int number = 1; number <= 3; ++number) {
    Report report = node_report(number, 2);
    const std::string host = *report.inventory.hostname + "/";
    report.inventory.sections.edit(bench_section) = {
        {.from = host + report.inventory.devices[0].name, .size = 65536, .bandwidth_gbps = 390},
        {.from = host + report.inventory.devices[1].name,
         .size = number == 2 ? 64 : 65536,
         .bandwidth_gbps = number == 2 ? 3 : 97}};
    cluster.save(report);
  }
  EXPECT_THAT(findings_of(cluster.merge(), "fleet.bandwidth"),
              ElementsAre(is(Status::pass, "3 ports"), is(Status::pass, "2 ports")));
}

TEST(Merge, NoSkipHidesAMissingNode) {
  const Cluster cluster(2);
  for (const char* glob : {"fleet", "fleet.*", "fleet.reports"}) {
    const Outcome outcome = cluster.run({"--expect", "node[1-3]", "--skip", glob});
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("a missing node would pass"));
  }
}

TEST(Merge, TheCablingGivesALeafByEitherNameOfAPort) {
  const Cluster cluster(2);
  const std::string cabling = cluster.files.write(
      "cables.csv", "device_a,port_a,device_b,port_b\nleaf1,swp1,node1,eth2\nleaf2,swp1,node2,mlx5_0\n");
  const std::vector<MeshNic> nics = mesh_nics(cluster.merge({"--cabling", cabling}).inventory);
  EXPECT_EQ(nics.at(0).leaf, "leaf1");
  EXPECT_EQ(nics.at(1).leaf, "leaf2");
}

TEST(Agent, ReadsEveryPlaceThatASiteRuleMayName) {
  const std::string rules = R"({"rules": [{"id": "site.a", "path": "/packages", "present": false, "message": "m"}]})";
  EXPECT_THAT(
      probes_for_check({.selection = {"site"}, .policy = parse_policy(rules, "policy"), .scopes = {Scope::node}}),
      Contains("packages"));
}

TEST(Merge, ATraitThatBreaksTrafficFailsOnTheOddNode) {
  Report fleet = Cluster(3).merge();
  std::vector<FleetNode>& nodes = fleet.inventory.sections.edit(nodes_section);
  for (FleetNode& node : nodes) {
    node.traits["messenger"] = {"async+rdma", "rdma"};
  }
  nodes.at(2).ports.at(0).traits["mtu"] = {"1500", "RDMA MTU 1024"};
  nodes.at(2).ports.at(0).traits["gid"] = {"index 2 (v1, IPv4)", "v1"};
  judge_report(fleet);
  EXPECT_THAT(findings_of(fleet, "fleet.messenger"), ElementsAre(is(Status::pass)));
  EXPECT_THAT(problems(fleet), ElementsAre(on("node3", is("fleet.gid", Status::fail, "v1")),
                                           on("node3", is("fleet.mtu", Status::fail, "1500"))));
}

TEST(Merge, AnOlderReleasesReportIsJudgedAgain) {
  const Cluster cluster(2);
  Report old = node_report(2);
  old.run.tool_version = "0.1.0";
  cluster.save(old);
  EXPECT_EQ(cluster.run().code, 0);
  old.inventory = node_report(2, 1, [](FakeNic& nic, int) { nic.lossless = false; }).inventory;
  cluster.save(old);
  EXPECT_THAT(cluster.run().out, HasSubstr("FAIL  qos.pfc: node2"));
}

}  // namespace
}  // namespace rocecheck::test::fleet_merge_test
