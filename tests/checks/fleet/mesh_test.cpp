// A simulation: the real scheduler and blame, with a model of a fabric in the place of traffic.
#include <iostream>
#include <random>

#include "core/judge.h"
#include "core/render/renderer.h"
#include "fleet/cluster.h"
#include "fleet/schedule.h"
#include "support/evidence.h"

namespace rocecheck::test::fleet_mesh_test {
namespace {

using ::testing::SizeIs;

constexpr int nodes_per_leaf = 32;

std::vector<MeshNic> fabric(int nodes, int rails = 1, int per_leaf = nodes_per_leaf) {
  std::vector<MeshNic> nics;
  for (int node = 0; node < nodes; ++node) {
    for (int rail = 0; rail < rails; ++rail) {
      nics.push_back({.node = fmt::format("node{}", node + 1),
                      .port = fmt::format("mlx5_{}/1", rail),
                      .rail = rail,
                      .leaf = fmt::format("leaf{}-{}", rail, node / per_leaf),
                      .line_gbps = 100});
    }
  }
  return nics;
}

/// The share of the full rate that a test gets. 0 fails.
using Fault = std::function<double(const MeshTest& test, std::size_t round_size)>;

Mesh play(std::vector<MeshNic> nics, const Fault& fault, std::vector<MeshPattern> patterns = {MeshPattern::quick}) {
  Mesh mesh{.patterns = std::move(patterns), .nics = std::move(nics)};
  run_mesh(mesh, plan_rounds(mesh.nics, mesh.patterns), [&](Mesh& /*running*/, Round& round) {
    for (MeshTest& test : round) {
      test.bandwidth_gbps = 97 * fault(test, round.size());
      test.outcome = test.bandwidth_gbps > 0 ? MeshOutcome::measured : MeshOutcome::failed;
    }
  });
  return mesh;
}

Report judged(Mesh mesh, std::vector<FleetNode> nodes = {{.hostname = "node1", .state = NodeState::reported}}) {
  Report report{.run = {.collected_at = "2026-01-01T00:00:00Z", .scopes = {Scope::fleet}}};
  report.inventory.sections.edit(nodes_section) = std::move(nodes);
  report.inventory.sections.edit(mesh_section) = std::move(mesh);
  judge_report(report);
  return report;
}

Fault healthy() {
  return [](const MeshTest&, std::size_t) { return 1.0; };
}

TEST(Schedule, AllPairsMeetOnceEachWayWithOneTestOnANicAtATime) {
  for (const int nodes : {2, 3, 7, 8}) {
    const std::vector<MeshNic> nics = fabric(nodes, 2);
    std::set<std::pair<std::size_t, std::size_t>> pairs;
    for (const Round& round : plan_rounds(nics, {MeshPattern::all_pairs})) {
      std::set<std::size_t> busy;
      for (const MeshTest& test : round) {
        EXPECT_TRUE(busy.insert(test.from).second && busy.insert(test.to).second);
        EXPECT_TRUE(pairs.emplace(test.from, test.to).second);
        EXPECT_EQ(nics[test.from].rail, nics[test.to].rail);
      }
    }
    EXPECT_THAT(pairs, SizeIs(2 * nodes * (nodes - 1)));
  }
}

TEST(Schedule, QuickTakesEightRoundsAtAnySizeAndGivesEachNicSeveralPartners) {
  for (const int nodes : {5, 64, 511}) {
    const std::vector<MeshNic> nics = fabric(nodes, 8);
    const std::vector<Round> rounds = plan_rounds(nics, {MeshPattern::quick});
    EXPECT_THAT(rounds, SizeIs(8));
    std::vector<std::set<std::size_t>> partners(nics.size());
    for (const Round& round : rounds) {
      std::ranges::for_each(round, [&](const MeshTest& test) { partners[test.from].insert(test.to); });
    }
    EXPECT_THAT(partners, Each(SizeIs(::testing::Ge(3))));
  }
}

TEST(Schedule, CrossRailJoinsEveryTwoRailsAndIncastRunsOnlyWhenNamed) {
  const std::vector<MeshNic> nics = fabric(12, 4);
  std::set<std::pair<int, int>> rails;
  for (const Round& round : plan_rounds(nics, {MeshPattern::cross_rail})) {
    std::set<std::size_t> busy;
    for (const MeshTest& test : round) {
      EXPECT_TRUE(busy.insert(test.from).second && busy.insert(test.to).second);
      EXPECT_NE(nics[test.from].node, nics[test.to].node);
      EXPECT_EQ(test.stage, MeshStage::survey);
      rails.emplace(nics[test.from].rail, nics[test.to].rail);
    }
  }
  EXPECT_THAT(rails, SizeIs(4 * 3));
  EXPECT_THAT(plan_rounds(nics, {MeshPattern::incast}), AllOf(SizeIs(4), Each(SizeIs(max_incast_senders))));
}

TEST(Blame, AHealthyFabricNeedsNoFurtherRound) {
  const Mesh mesh = play(fabric(8, 2), healthy());
  EXPECT_EQ(mesh.tests.back().round, 8);
  EXPECT_THAT(problems(judged(mesh)), IsEmpty());
}

TEST(Blame, OneSlowSenderIsNamedInFleetsOfAnySizeFromThree) {
  for (const int nodes : {3, 4, 5, 16}) {
    const Mesh mesh = play(fabric(nodes), [](const MeshTest& test, std::size_t) { return test.from == 2 ? 0.25 : 1; });
    EXPECT_THAT(problems(judged(mesh)),
                ElementsAre(on("node3", is("fleet.mesh", Status::fail, "it sends 24.2 Gbit/s where 97 is usual"))))
        << nodes;
  }
}

TEST(Blame, OfTwoNodesNeitherIsBlamedAlone) {
  const Mesh mesh = play(fabric(2), [](const MeshTest& test, std::size_t) { return test.from == 0 ? 0 : 1; });
  EXPECT_THAT(problems(judged(mesh)), ElementsAre(on("", is("fleet.mesh", Status::fail, "this pair gets no traffic"))));
}

TEST(Blame, ASlowNicIsTiedToTheSettingInWhichItDiffers) {
  std::vector<FleetNode> nodes;
  for (int number = 1; number <= 4; ++number) {
    nodes.push_back({.hostname = fmt::format("node{}", number),
                     .state = NodeState::reported,
                     .ports = {{.name = "mlx5_0/1", .traits = {{"pcie", {number == 2 ? "Gen3 x8" : "Gen4 x16"}}}}}});
  }
  const Mesh mesh =
      play(fabric(4), [](const MeshTest& test, std::size_t) { return test.from == 1 || test.to == 1 ? 0.5 : 1; });
  EXPECT_THAT(findings_of(judged(mesh, nodes), "fleet.mesh"),
              ElementsAre(on("node2", is(Status::fail, "It has PCIe Gen3 x8 where most have Gen4 x16"))));
}

TEST(Blame, ANodeWhoseNicsAreAllSlowIsOneFailure) {
  const Mesh mesh = play(fabric(16, 4), [](const MeshTest& test, std::size_t) {
    return test.from / 4 == 5 || test.to / 4 == 5 ? 0.5 : 1;
  });
  EXPECT_THAT(problems(judged(mesh)),
              ElementsAre(AllOf(on("node6", is(Status::fail)), ::testing::Field(&Finding::subject, ""))));
}

TEST(Blame, AFabricThatIsSlowOrDeadEverywhereIsOneFailure) {
  std::vector<MeshNic> nics = fabric(16, 1, 4);
  std::ranges::for_each(nics, [](MeshNic& nic) { nic.floor_gbps = 80; });
  EXPECT_THAT(problems(judged(play(nics, [](const MeshTest&, std::size_t) { return 0.5; }))),
              ElementsAre(is("fleet.mesh", Status::fail, "where 80 is the floor")));
  EXPECT_THAT(problems(judged(play(nics, [](const MeshTest&, std::size_t) { return 0.0; }))),
              ElementsAre(is("fleet.mesh", Status::fail, "no traffic")));
}

TEST(Blame, UplinksThatAreSlowOnlyUnderLoadWarn) {
  const std::vector<MeshNic> nics = fabric(64, 1, 8);
  const Mesh mesh = play(nics, [&](const MeshTest& test, std::size_t round_size) {
    return (nics[test.from].leaf == "leaf0-2") != (nics[test.to].leaf == "leaf0-2") && round_size > 8 ? 0.5 : 1;
  });
  EXPECT_THAT(problems(judged(mesh)),
              ElementsAre(AllOf(is("fleet.load", Status::warn, "one pair alone runs at full speed"),
                                ::testing::Field(&Finding::subject, "the uplinks of leaf0-2"))));
}

TEST(Blame, ALostNodeAndARefusedPortAreNamedAndNeverPass) {
  Mesh mesh{.patterns = {MeshPattern::quick}, .nics = fabric(6)};
  run_mesh(mesh, plan_rounds(mesh.nics, mesh.patterns), [](Mesh& running, Round& round) {
    for (MeshTest& test : round) {
      const bool busy = test.from == 0 || test.to == 0;
      test.outcome = busy ? MeshOutcome::refused : MeshOutcome::measured;
      test.error = busy ? std::optional("in use") : std::nullopt;
      test.bandwidth_gbps = busy ? 0 : 97;
    }
    running.lost["node4"] = "it stopped answering";
  });
  const Report report = judged(mesh);
  EXPECT_EQ(report.verdict, Verdict::incomplete);
  EXPECT_THAT(problems(report), ElementsAre(on("node4", is("fleet.coverage", Status::unknown, "stopped answering")),
                                            on("node1", is("fleet.coverage", Status::unknown, "not tested: in use"))));
}

TEST(MeshPage, StaysSmallAt512NodesAndMarksTheSlowOne) {
  std::vector<FleetNode> nodes;
  for (int number = 1; number <= 512; ++number) {
    nodes.push_back({.hostname = fmt::format("node{}", number), .state = NodeState::reported});
  }
  const Mesh mesh = play(fabric(512), [](const MeshTest& test, std::size_t) { return test.from == 316 ? 0.25 : 1; });
  const std::string page = find_registered<Renderer>("html")->render(judged(mesh, nodes), {});
  EXPECT_LT(page.size(), 400'000U);
  EXPECT_THAT(page,
              AllOf(HasSubstr("title=\"node[305-320] to "), HasSubstr("least 24.2; 1 of "),
                    HasSubstr("<tr class=\"fail\"><td>node317</td>"), HasSubstr("fail (1)"), HasSubstr("pass (511)")));
}

std::vector<Finding> incast(const Congestion& congestion, double first_share = 0.25) {
  Mesh mesh = play(fabric(5), [](const MeshTest&, std::size_t) { return 0.25; }, {MeshPattern::incast});
  std::ranges::for_each(mesh.tests, [&](MeshTest& test) { test.congestion = congestion; });
  mesh.tests.front().bandwidth_gbps = 97 * first_share;
  return problems(judged(mesh));
}

TEST(Incast, IsJudgedByDropsFeedbackAndShares) {
  EXPECT_THAT(incast({.drops = 0, .pauses = 0, .ecn = 900}), IsEmpty());
  EXPECT_THAT(incast({.drops = 7, .pauses = 5, .ecn = 9}),
              ElementsAre(on("node1", is(Status::fail, "counted 7 discards"))));
  EXPECT_THAT(incast({.drops = 0, .pauses = 5, .ecn = 0}), ElementsAre(is(Status::warn, "PFC acted and ECN did not")));
  EXPECT_THAT(incast({.drops = 0, .pauses = 0, .ecn = 0}), ElementsAre(is(Status::warn, "neither PFC nor ECN")));
  EXPECT_THAT(incast({.drops = 0, .ecn = 9}, 0.02), ElementsAre(is(Status::warn, "unfair")));
  EXPECT_THAT(incast({}), ElementsAre(is(Status::unknown, "no counter shows")));
}

/// 512 nodes. Every test varies by 3 %, and one in a hundred also loses 30 to 70 % to a passing collision.
/// A bad part keeps 0 to 70 % of the rate, when sending, when receiving or both; a leaf on all ports or on its uplinks.
class Trial {
 public:
  Trial(unsigned seed, const std::vector<MeshNic>& nics) : random_(seed), nics_(nics) {}

  void break_nic() {
    const std::size_t nic = random_() % nics_.size();
    plant(nics_[nic].name(), [nic](std::size_t end, std::size_t /*other*/) { return end == nic; });
  }

  void break_leaf() {
    const std::string leaf = nics_[random_() % nics_.size()].leaf;
    plant(leaf, [this, leaf, uplinks_only = random_() % 2 == 0](std::size_t end, std::size_t other) {
      return nics_[end].leaf == leaf && !(uplinks_only && nics_[other].leaf == leaf);
    });
  }

  /// Whether exactly what was planted is blamed, and no pair is left open.
  bool is_diagnosed() {
    const Diagnosis diagnosis =
        diagnose(play(nics_, [this](const MeshTest& test, std::size_t) { return share(test); }));
    std::set<std::string> blamed;
    for (const Suspect& suspect : diagnosis.suspects) {
      if (suspect.is_blamed()) {
        blamed.insert(suspect.name);
      }
    }
    return blamed == planted_ && std::ranges::all_of(diagnosis.pairs, &SlowPair::recovered);
  }

 private:
  double uniform(double least, double most) { return std::uniform_real_distribution(least, most)(random_); }

  void plant(const std::string& name, const std::function<bool(std::size_t, std::size_t)>& hits) {
    planted_.insert(name);
    const auto flow = static_cast<Flow>(random_() % 3);
    const double kept = random_() % 8 == 0 ? 0 : uniform(0.05, 0.7);
    faults_.emplace_back([=](const MeshTest& test) {
      return (flow != Flow::receiving && hits(test.from, test.to)) ||
                     (flow != Flow::sending && hits(test.to, test.from))
                 ? kept
                 : 1;
    });
  }

  double share(const MeshTest& test) {
    double kept = std::normal_distribution(1.0, 0.03)(random_) * (random_() % 100 == 0 ? uniform(0.3, 0.7) : 1);
    for (const auto& fault : faults_) {
      kept *= fault(test);
    }
    return kept;
  }

  std::mt19937 random_;
  const std::vector<MeshNic>& nics_;
  std::set<std::string> planted_;
  std::vector<std::function<double(const MeshTest&)>> faults_;
};

struct Scenario {
  const char* name;
  int bad_nics;
  bool bad_leaf;
  int least_percent;
};

class Simulation : public ::testing::TestWithParam<std::tuple<Scenario, int>> {};

TEST_P(Simulation, BlamesWhatWasPlantedAndNothingElse) {
  const auto& [scenario, rails] = GetParam();
  const std::vector<MeshNic> nics = fabric(512, rails);
  const int trials = rails == 1 ? 200 : 20;
  int right = 0;
  for (int seed = 0; seed < trials; ++seed) {
    Trial trial(static_cast<unsigned>(seed), nics);
    for (int planted = 0; planted < scenario.bad_nics; ++planted) {
      trial.break_nic();
    }
    if (scenario.bad_leaf) {
      trial.break_leaf();
    }
    right += trial.is_diagnosed() ? 1 : 0;
  }
  std::cout << fmt::format("{}, {}: {} of {} trials\n", scenario.name, counted(static_cast<std::size_t>(rails), "rail"),
                           right, trials);
  EXPECT_GE(100 * right, scenario.least_percent * trials);
}

INSTANTIATE_TEST_SUITE_P(
    Of512Nodes, Simulation,
    ::testing::Combine(::testing::Values(Scenario{"healthy", 0, false, 99}, Scenario{"one_nic", 1, false, 95},
                                         Scenario{"three_nics", 3, false, 95}, Scenario{"one_leaf", 0, true, 95}),
                       ::testing::Values(1, 8)),
    [](const auto& test) { return fmt::format("{}_{}", std::get<0>(test.param).name, std::get<1>(test.param)); });

}  // namespace
}  // namespace rocecheck::test::fleet_mesh_test
