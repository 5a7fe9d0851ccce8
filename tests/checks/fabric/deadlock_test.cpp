#include "switch/model/deadlock.h"

#include <random>
#include <set>

#include "rocecheck/check.h"
#include "switch/fixtures.h"

namespace rocecheck::test::fabric_deadlock_test {
namespace {

using Route = std::vector<std::size_t>;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

constexpr unsigned priority_3 = 1U << 3;

Topology ring(std::size_t size) {
  Topology topology{.has_hosts = std::vector(size, true)};
  for (std::size_t at = 0; at < size; ++at) {
    topology.links.push_back({at, (at + 1) % size, priority_3});
  }
  return topology;
}

Topology leaf_spine(std::size_t leaves, std::size_t spines) {
  Topology topology{.has_hosts = std::vector(leaves, true)};
  topology.has_hosts.resize(leaves + spines, false);
  for (std::size_t link = 0; link < leaves * spines; ++link) {
    topology.links.push_back({link / spines, leaves + (link % spines), priority_3});
  }
  return topology;
}

Route cycle_of(const Topology& topology, const std::vector<Route>& routes) {
  BufferGraph graph(topology);
  for (const Route& route : routes) {
    graph.add_route(route);
  }
  return graph.find_cycle(3);
}

bool deadlocks(const Topology& topology, Routing routing, int failures = 0) {
  return !search_deadlock(topology, routing, failures).cycles.empty();
}

TEST(BufferGraph, ThreeFlowsCloseARingAndTwoDoNot) {
  EXPECT_THAT(cycle_of(ring(3), {{0, 1, 2}, {1, 2, 0}, {2, 0, 1}}), ElementsAre(0, 1, 2));
  EXPECT_THAT(cycle_of(ring(3), {{0, 1, 2}, {1, 2, 0}}), IsEmpty());
  EXPECT_THAT(cycle_of(ring(3), {{0, 1}, {1, 2}, {2, 0}}), IsEmpty());
}

TEST(BufferGraph, ARoutingLoopIsACycle) { EXPECT_THAT(cycle_of(ring(3), {{0, 1, 0, 1}}), ElementsAre(0, 1)); }

TEST(BufferGraph, TwoFlowsCloseASquare) {
  EXPECT_THAT(cycle_of(ring(4), {{0, 1, 2, 3}, {2, 3, 0, 1}}), ElementsAre(0, 1, 2, 3));
}

TEST(BufferGraph, ItTakesTwoBouncedFlows) {
  EXPECT_THAT(cycle_of(leaf_spine(4, 2), {{0, 4, 1, 5, 2}}), IsEmpty());
  EXPECT_THAT(cycle_of(leaf_spine(4, 2), {{0, 4, 1, 5, 2}, {3, 5, 2, 4, 1}}), ElementsAre(1, 5, 2, 4));
}

TEST(BufferGraph, FloodingClosesACycleInAClos) {
  EXPECT_THAT(cycle_of(leaf_spine(2, 2), {{0, 2, 1}, {1, 3, 0}}), IsEmpty());
  EXPECT_THAT(cycle_of(leaf_spine(2, 2), {{0, 2, 1}, {1, 3, 0}, {2, 1, 3}, {3, 0, 2}}), ElementsAre(0, 2, 1, 3));
}

TEST(Deadlock, ATriangleIsSafeOnlyUnderShortestPaths) {
  EXPECT_FALSE(deadlocks(ring(3), Routing::shortest, 2));
  EXPECT_TRUE(deadlocks(ring(3), Routing::any));
}

TEST(Deadlock, ARingOfFiveIsUnsafeUnlessAHopIsLossy) {
  Topology topology = ring(5);
  EXPECT_TRUE(deadlocks(topology, Routing::shortest));
  topology.links[2].lossless = 1U << 4;
  EXPECT_FALSE(deadlocks(topology, Routing::any));
}

TEST(Deadlock, ALeafSpineIsSafeUntilFailuresForceABounce) {
  EXPECT_FALSE(deadlocks(leaf_spine(4, 2), Routing::shortest));
  const DeadlockResult one = search_deadlock(leaf_spine(4, 2), Routing::shortest, 1);
  EXPECT_THAT(one.cycles, IsEmpty());
  EXPECT_EQ(one.sets_tried, 9U);
  const DeadlockResult two = search_deadlock(leaf_spine(4, 2), Routing::shortest, 2);
  ASSERT_THAT(two.cycles, SizeIs(1));
  EXPECT_THAT(two.cycles[0].failed_links, SizeIs(2));
}

TEST(Deadlock, ParallelLinksMustAllFail) {
  Topology doubled = leaf_spine(4, 2);
  std::ranges::copy(leaf_spine(4, 2).links, std::back_inserter(doubled.links));
  EXPECT_FALSE(deadlocks(doubled, Routing::shortest, 3));
  EXPECT_TRUE(deadlocks(doubled, Routing::shortest, 4));
}

TEST(Deadlock, SwitchesMayHaveMoreThan64Neighbours) {
  EXPECT_FALSE(deadlocks(leaf_spine(130, 2), Routing::shortest));
  Topology far_ring = leaf_spine(130, 1);
  far_ring.has_hosts.resize(135, true);
  for (std::size_t at = 130; at < 135; ++at) {
    far_ring.links.push_back({at, at == 134 ? 130 : at + 1, priority_3});
  }
  EXPECT_TRUE(deadlocks(far_ring, Routing::shortest));
}

TEST(Deadlock, TooManyFailureSetsAreSampledAndCounted) {
  const DeadlockResult result = search_deadlock(leaf_spine(16, 8), Routing::shortest, 3, 1'000'000);
  EXPECT_FALSE(result.exhaustive);
  EXPECT_EQ(result.sets, 1 + 128 + 8128 + 341'376);
  EXPECT_GE(result.sets_tried, 1 + 128 + 8U);  // One search stands for every single failure.
  EXPECT_LT(result.sets_tried, 1 + 128 + 128U);
}

/// Lists every route, and looks for a cycle by peeling off the buffers that wait on none.
class BruteForce {
 public:
  using Hop = std::pair<std::size_t, std::size_t>;

  BruteForce(const Topology& topology, Routing routing, const std::vector<std::size_t>& failed)
      : hosts_(topology.has_hosts) {
    for (std::size_t at = 0; at < topology.links.size(); ++at) {
      const Topology::Link& link = topology.links[at];
      if (!contains(failed, at)) {
        lossless_[{link.a, link.b}] = lossless_[{link.b, link.a}] |= link.lossless;
      }
    }
    for (std::size_t source = 0; source < hosts_.size(); ++source) {
      extend(hosts_[source] ? Route{source} : Route{});
    }
    for (const auto& [ends, routes] : routes_) {
      const std::size_t shortest = std::ranges::min(routes, {}, &Route::size).size();
      for (const Route& route : routes) {
        for (std::size_t at = 2; at < route.size() && (routing == Routing::any || route.size() == shortest); ++at) {
          add_wait({route[at - 2], route[at - 1]}, {route[at - 1], route[at]});
        }
      }
    }
  }

  bool has_cycle() const {
    auto left = waits;
    for (std::size_t before = 0; before != left.size();) {
      before = left.size();
      std::set<Hop> waiting;
      std::ranges::transform(left, std::inserter(waiting, waiting.end()), [](const auto& wait) { return wait.first; });
      std::erase_if(left, [&](const auto& wait) { return !waiting.contains(wait.second); });
    }
    return !left.empty();
  }

  std::set<std::pair<Hop, Hop>> waits;

 private:
  void add_wait(const Hop& in, const Hop& out) {
    if (lossless_.at(in) != 0 && lossless_.at(out) != 0) {
      waits.emplace(in, out);
    }
  }

  void extend(const Route& route) {
    if (route.size() > 1 && hosts_[route.back()]) {
      routes_[{route.front(), route.back()}].push_back(route);
    }
    for (std::size_t next = 0; next < hosts_.size() && !route.empty(); ++next) {
      if (lossless_.contains({route.back(), next}) && !contains(route, next)) {
        Route longer = route;
        longer.push_back(next);
        extend(longer);
      }
    }
  }

  std::vector<bool> hosts_;
  std::map<Hop, unsigned> lossless_;
  std::map<Hop, std::vector<Route>> routes_;
};

Topology random_topology(std::mt19937& random) {
  Topology topology;
  const std::size_t size = 3 + (random() % 5);
  for (std::size_t at = 0; at < size; ++at) {
    topology.has_hosts.push_back(random() % 3 != 0);
  }
  for (std::size_t count = size + (random() % 6); topology.links.size() < count;) {
    const std::size_t a = random() % size;
    topology.links.push_back({a, (a + 1 + (random() % (size - 1))) % size, random() % 10 == 0 ? 0 : priority_3});
  }
  return topology;
}

bool deadlocks_by_brute_force(const Topology& topology, Routing routing, int failures,
                              std::vector<std::size_t> failed = {}) {
  bool found = BruteForce(topology, routing, failed).has_cycle();
  failed.push_back(failed.empty() ? 0 : failed.back() + 1);
  for (; !found && failures > 0 && failed.back() < topology.links.size(); ++failed.back()) {
    found = deadlocks_by_brute_force(topology, routing, failures - 1, failed);
  }
  return found;
}

TEST(Deadlock, AgreesWithBruteForceOnSmallGraphs) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must be repeatable.
  std::mt19937 random(4791);
  std::map<std::pair<Routing, bool>, int> tally;
  for (int round = 0; round < 1200; ++round) {
    const Topology topology = random_topology(random);
    const Routing routing = round % 2 == 0 ? Routing::shortest : Routing::any;
    const int failures = round % 10 < 3 ? round % 3 : 0;
    const DeadlockResult result = search_deadlock(topology, routing, failures);
    ASSERT_EQ(!result.cycles.empty(), deadlocks_by_brute_force(topology, routing, failures)) << "round " << round;
    ++tally[{routing, result.cycles.empty()}];
    for (const BufferCycle& cycle : result.cycles) {
      const BruteForce truth(topology, routing, cycle.failed_links);
      const auto at = [&](std::size_t place) { return cycle.switches[place % cycle.switches.size()]; };
      for (std::size_t hop = 0; hop < cycle.switches.size(); ++hop) {
        ASSERT_TRUE(truth.waits.contains({{at(hop), at(hop + 1)}, {at(hop + 1), at(hop + 2)}})) << "round " << round;
      }
    }
  }
  ASSERT_THAT(tally, SizeIs(4));
  EXPECT_THAT(tally, Each(::testing::Pair(::testing::_, ::testing::Ge(30))));
}

/// Switches s0, s1 and so on in a ring, each with a host if `hosts` is set.
Audit ring_audit(int size, bool hosts = true) {
  Audit audit{.cabling = "device_a,port_a,device_b,port_b\n"};
  for (int at = 0; at < size; ++at) {
    audit.configs.push_back(
        edited(edited(healthy("cumulus.txt"), "leaf1", fmt::format("s{}", at)), "swp1-2", "swp1-2,9"));
    audit.cabling += fmt::format("s{},swp1,s{},swp2\n", at, (at + 1) % size) +
                     (hosts ? fmt::format("s{0},swp9,node{0},eth2\n", at) : "");
  }
  return audit;
}

TEST(FabricDeadlock, PrintsTheCycleAndWhetherAWatchdogBreaksIt) {
  Audit audit = ring_audit(3);
  EXPECT_EQ(audit.judge().verdict, Verdict::pass);
  audit.search.routing = Routing::any;
  const std::vector<Finding> found = problems(audit.judge());
  ASSERT_THAT(found, ElementsAre(is("fabric.deadlock", Status::fail, "The watchdog on s0 swp")));
  EXPECT_EQ(found[0].subject, "priority 3");
  EXPECT_THAT(found[0].message,
              ::testing::ContainsRegex("\n  s0 swp. -> s. swp.\n  s. swp. -> s. swp.\n  s. swp. -> s0 swp.\n"));
  for (std::string& text : audit.configs) {
    text = edited(text, "state enable", "state disable");
  }
  EXPECT_THAT(findings_of(audit.judge(), "fabric.deadlock"),
              ElementsAre(is(Status::fail, "No watchdog", "watchdog on")));
}

TEST(FabricDeadlock, NeedsToKnowWhereTheHostsAre) {
  Audit audit = ring_audit(5, false);
  EXPECT_THAT(problems(audit.judge()), ElementsAre(is("fabric.deadlock", Status::unknown, "lists no host", "--edge")));
  audit.search.edge = {"S*"};
  EXPECT_THAT(problems(audit.judge()), ElementsAre(is("fabric.deadlock", Status::fail)));
  audit.search.edge = {"s0", "s2"};
  EXPECT_THAT(problems(audit.judge()), IsEmpty());
}

TEST(FabricDeadlock, AShutPortBreaksTheRingAndAnUnknownOneLeavesItOpen) {
  Audit audit = ring_audit(5);
  audit.configs[0] += "nv set interface swp1 link state down\n";
  EXPECT_THAT(problems(audit.judge()), ElementsAre(is("fabric.cabling", Status::warn, "shut down")));
  audit = ring_audit(5);
  audit.cabling = edited(audit.cabling, "s0,swp1,", "s0,swp77,");
  EXPECT_THAT(problems(audit.judge()),
              UnorderedElementsAre(is("fabric.cabling", Status::unknown, "none of that name"),
                                   is("fabric.deadlock", Status::unknown, "could not be read")));
}

TEST(FabricDeadlock, HostsOnOneSwitchOfALoopProveNothing) {
  Audit audit = ring_audit(5, false);
  audit.cabling += "s0,swp9,node0,eth2\n";
  EXPECT_THAT(problems(audit.judge()), ElementsAre(is("fabric.deadlock", Status::unknown, "two different switches")));
}

TEST(FabricDeadlock, ASwitchWithNoConfigurationMayCloseTheRing) {
  Audit audit = ring_audit(5);
  audit.configs.pop_back();
  EXPECT_THAT(findings_of(audit.judge(), "fabric.deadlock"), ElementsAre(is(Status::unknown, "s0 swp2 -> s4 swp1")));
}

TEST(FabricDeadlock, ALinkThatThePolicyLeavesOutIsNoShortCut) {
  Audit audit = ring_audit(4);
  audit.configs[0] += "nv set interface swp5 link speed 100G\n";
  audit.configs[2] += "nv set interface swp5 link speed 100G\n";
  audit.cabling += "s0,swp5,s2,swp5\n";
  EXPECT_THAT(findings_of(audit.judge(), "fabric.deadlock"), ElementsAre(is(Status::pass)));
  audit.policy = R"("switch_ports": [{"port": "swp5", "role": "unused"}])";
  EXPECT_THAT(findings_of(audit.judge(), "fabric.deadlock"), ElementsAre(is(Status::fail)));
}

TEST(Deadlock, EverySingleFailureOfALargeClosIsTried) {
  const DeadlockResult result = search_deadlock(leaf_spine(64, 32), Routing::shortest, 1);
  EXPECT_THAT(result.cycles, IsEmpty());
  EXPECT_EQ(result.sets_tried, 1U + (64 * 32));
}

}  // namespace
}  // namespace rocecheck::test::fabric_deadlock_test
