// A simulation: the real schedule, choice of traces and blame, on a model of a Clos in the place of traffic.
#include "fleet/model/fleet.h"

#include <cstdlib>
#include <iostream>

#include "bench/paths/model/traced_fabric.h"
#include "checks/path/clos.h"
#include "fleet/mesh_plan.h"
#include "support/evidence.h"
#include "support/findings.h"

namespace rocecheck::test::path_fleet_test {
namespace {

/// Each rail has leaves and spines of its own.
class SweptFleet {
 public:
  SweptFleet(int nodes, int rails, int per_leaf, int spines) {
    for (int node = 0; node < nodes; ++node) {
      for (int rail = 0; rail < rails; ++rail) {
        const int leaf = (rail * nodes + node) / per_leaf;
        nics.push_back({.node = fmt::format("node{}", node + 1),
                        .port = fmt::format("mlx5_{}/1", rail),
                        .rail = rail,
                        .leaf = fmt::format("leaf{}", leaf),
                        .line_gbps = 100});
        hosts_.push_back({nics.back().name(), leaf});
      }
    }
    clos.spines = spines;
    const std::vector<Round> rounds = plan_sweeps(nics, {MeshPattern::quick});
    plan_ = sweep_for_each_pair(rounds, spines);
    for (const Round& round : rounds) {
      for (const MeshTest& test : round) {
        pairs_.insert(pairs_.end(), {{test.from, test.to}, {test.to, test.from}});
      }
    }
    sweeps.resize(pairs_.size());
  }

  /// With `leaves`, only the pairs that have an end on one of them.
  void sweep(const std::set<int>& leaves = {}) {
    for (std::size_t index = 0; index < pairs_.size(); ++index) {
      const auto [from, to] = pairs_[index];
      if (leaves.empty() || leaves.contains(hosts_[from].leaf) || leaves.contains(hosts_[to].leaf)) {
        clos.spines_from = nics[from].rail * clos.spines;
        sweeps[index] = clos.sweep(hosts_[from], hosts_[to], plan_);
        fold_untraced(sweeps[index]);
      }
    }
  }

  /// With a mesh in which `share` gives each test's part of the line rate.
  Report judged(const std::function<double(const MeshTest&)>& share, MeshPattern pattern = MeshPattern::quick,
                std::optional<double> oversubscription = std::nullopt) const {
    Report report{.run = {.collected_at = "2026-01-01T00:00:00Z", .scopes = {Scope::fleet}}};
    if (oversubscription) {
      report.run.policy.sections.edit(oversubscription_section) = *oversubscription;
    }
    report.inventory.sections.edit(nodes_section) = {{.hostname = "node1", .state = NodeState::reported}};
    report.inventory.sections.edit(paths_section) = sweeps;
    Mesh& mesh = report.inventory.sections.edit(mesh_section) = {.patterns = {pattern}, .nics = nics};
    run_mesh(mesh, plan_rounds(nics, mesh.patterns), [&](Mesh& /*running*/, Round& round) {
      for (MeshTest& test : round) {
        test.bandwidth_gbps = 100 * share(test);
        test.outcome = test.bandwidth_gbps > 0 ? MeshOutcome::measured : MeshOutcome::failed;
      }
    });
    judge_report(report);
    return report;
  }

  Clos clos;
  std::vector<MeshNic> nics;
  std::vector<Sweep> sweeps;

 private:
  std::vector<Host> hosts_;
  std::vector<std::pair<std::size_t, std::size_t>> pairs_;
  SweepPlan plan_;
};

double full_rate(const MeshTest& /*test*/) { return 0.97; }

TEST(FleetPaths, ABadSpineIsOneFailureHoweverManyPairsItBreaks) {
  SweptFleet fleet(24, 1, 4, 4);
  fleet.sweep();
  EXPECT_THAT(problems(fleet.judged(full_rate)), IsEmpty());
  for (const Symptom symptom : {Symptom::dead, Symptom::loss}) {
    fleet.clos.faults = {{symptom, 2}};
    fleet.sweep();
    const Report report = fleet.judged([&](const MeshTest&) { return fleet.clos.random() % 2 == 0 ? 0 : 0.97; });
    EXPECT_THAT(problems(report), ElementsAre(is(Status::fail, "the router that answers as 2001:db8:1:2::")));
    EXPECT_EQ(findings_of(report, "fleet.mesh").size(), 1U);
  }
}

TEST(FleetPaths, ADeadUplinkIsNamedByBothEndsAndAsNeverCrossed) {
  SweptFleet fleet(24, 1, 4, 4);
  fleet.clos.faults = {{.spine = 3, .leaf = 1, .down = false}};
  fleet.sweep();
  const Report report = fleet.judged(full_rate);
  EXPECT_THAT(findings_of(report, "path.reach"),
              ElementsAre(is(Status::fail, "the link from 2001:db8:2:1::0 to 2001:db8:1:3::")));
  EXPECT_THAT(findings_of(report, "path.coverage"),
              ElementsAre(is(Status::pass, "No traced flow crossed 1 link: 2001:db8:2:1::0 to 2001:db8:1:3::")));
}

TEST(FleetPaths, ASpineThatDropsAllAtItsIngressIsOneFinding) {
  SweptFleet fleet(24, 1, 4, 4);
  for (int leaf = 0; leaf < 6; ++leaf) {
    fleet.clos.faults.push_back({.spine = 3, .leaf = leaf, .down = false});
  }
  fleet.sweep();
  EXPECT_THAT(findings_of(fleet.judged(full_rate), "path.reach"),
              ElementsAre(is(Status::fail, "and more, or the silent router at its end")));
}

TEST(FleetPaths, NoLeafIsBlamedForWhatAllSpinesDoUnseen) {
  for (const bool silent : {true, false}) {
    SweptFleet fleet(24, 1, 4, 4);
    fleet.clos.silent_spines = fleet.clos.root = silent;
    fleet.clos.faults = {{Symptom::dscp, 0}, {Symptom::dscp, 1}, {Symptom::dscp, 2}, {Symptom::dscp, 3}};
    fleet.sweep();
    EXPECT_THAT(findings_of(fleet.judged(full_rate), "path.dscp"), ElementsAre(is(Status::fail, "No hop is named")));
  }
}

TEST(FleetPaths, NothingIsBlamedForBackgroundLossOrForOneSpineAmongSilentOnes) {
  SweptFleet fleet(24, 1, 4, 4);
  const auto culprits = [&](Symptom symptom) {
    fleet.sweep();
    return TracedFabric(fleet.sweeps).locate(symptom).culprits.size();
  };
  for (const double loss : {0.001, 0.003, 0.01, 0.03}) {
    fleet.clos.background_loss = loss;
    EXPECT_EQ(culprits(Symptom::loss), 0U) << loss;
  }
  fleet.clos.background_loss = 0;
  fleet.clos.silent_spines = true;
  for (const Symptom symptom : all_symptoms) {
    fleet.clos.faults = {{symptom, 1}};
    EXPECT_EQ(culprits(symptom), 0U) << name_of(symptom);
  }
}

TEST(Bisection, IsJudgedAgainstTheStatedOversubscription) {
  SweptFleet fleet(12, 2, 4, 2);
  fleet.sweeps.clear();
  const auto judge = [&](std::optional<double> ratio) {
    const auto share = [&](const MeshTest& test) {
      EXPECT_NE(fleet.nics[test.from].leaf, fleet.nics[test.to].leaf);
      return fleet.nics[test.from].leaf == "leaf4" ? 0.3 : 0.9;
    };
    return findings_of(fleet.judged(share, MeshPattern::bisection, ratio), "fleet.bisection");
  };
  EXPECT_THAT(judge(1), ElementsAre(is(Status::fail, "the ports of leaf4 get 30 % of line rate")));
  EXPECT_THAT(judge(3), ElementsAre(is(Status::pass, "at 3:1 the floor is 20 %")));
  EXPECT_THAT(judge(std::nullopt), ElementsAre(is(Status::unknown, "states no oversubscription")));
  std::ranges::for_each(fleet.nics, [](MeshNic& nic) { nic.leaf.clear(); });
  EXPECT_THAT(judge(1), ElementsAre(is(Status::unknown, "LLDP or --cabling")));
}

using Cable = std::pair<int, int>;  ///< A leaf and a spine.

/// The links that are named, and a pair of -1 for anything else that would be reported.
std::multiset<Cable> named_links(const std::vector<Sweep>& sweeps) {
  const TracedFabric fabric(sweeps);
  std::multiset<Cable> named;
  for (const Symptom symptom : all_symptoms) {
    const Location location = fabric.locate(symptom);
    for (const Culprit& culprit : location.culprits) {
      Cable cable{-1, -1};
      for (const std::string& address : culprit.addresses) {
        const std::vector<std::string> groups = split(address, ':');
        if (culprit.place == CulpritKind::link) {
          (groups[2] == "2" ? cable.first : cable.second) = std::stoi(groups[3]);
        }
      }
      named.insert(cable);
    }
    if (!location.unexplained.empty()) {
      named.insert({-1, -1});
    }
  }
  return named;
}

/// 512 nodes with eight rails, 32 to a leaf, and 16 uplinks. One answer in twenty is lost. A bad link has any of the
/// five faults, upwards, downwards or both; a lossy one loses 5 %.
void simulate(int bad_links, int least_percent) {
  const char* wanted = std::getenv("ROCECHECK_TRIALS");  // `scripts/measure path-blame` runs many more.
  const std::int64_t trials = parse_integer(wanted != nullptr ? wanted : "").value_or(5);
  constexpr int leaves_in_rail = 16;
  SweptFleet fleet(512, 8, 32, 16);
  fleet.clos.icmp_loss = 0.05;
  fleet.sweep();
  std::mt19937& random = fleet.clos.random;
  std::set<int> changed;
  int right = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::multiset<Cable> planted;
    std::set<int> leaves;
    fleet.clos.faults.clear();
    fleet.clos.root = trial % 2 == 0;
    while (std::ssize(planted) < bad_links) {
      const int leaf = static_cast<int>(random() % 128);
      const int spine = leaf / leaves_in_rail * 16 + static_cast<int>(random() % 16);
      const auto way = random() % 3;
      if (!planted.contains({leaf, spine})) {
        planted.insert({leaf, spine});
        leaves.insert(leaf);
        fleet.clos.faults.push_back({all_symptoms.at(random() % all_symptoms.size()), spine, leaf, way != 0, way != 1});
      }
    }
    changed.insert(leaves.begin(), leaves.end());
    fleet.sweep(std::exchange(changed, leaves));
    right += named_links(fleet.sweeps) == planted ? 1 : 0;
  }
  std::cout << fmt::format("{} bad: {} of {} trials\n", bad_links, right, trials);
  EXPECT_GE(100 * right, least_percent * trials);
}

TEST(LinksOf512Nodes, OneIsNamedAlone) { simulate(1, 99); }

TEST(LinksOf512Nodes, ThreeAreNamedAtOnce) { simulate(3, 95); }

TEST(FleetPaths, TheScheduleFor512NodesStaysUnderFiveMinutes) {
  Policy policy;
  policy.ports = {{.count = 8}};
  const std::vector<MeshNic> nics = assumed_nics(std::vector<std::string>(512), policy);
  const std::vector<Round> sweeps = plan_sweeps(nics, {MeshPattern::quick});
  constexpr std::size_t bisection_rounds = 2;
  const std::size_t rounds = plan_rounds(nics, {MeshPattern::quick}).size() + bisection_rounds + max_further_rounds;
  EXPECT_LT(static_cast<double>(sweeps.size()) * sweep_round_seconds +
                static_cast<double>(rounds) * (MeshOptions{}.test_seconds + round_setup_seconds),
            300);
  EXPECT_GE(*sweep_for_each_pair(sweeps, 16).flows * std::ssize(sweeps), flows_to_cover(16));
}

}  // namespace
}  // namespace rocecheck::test::path_fleet_test
