// Which place is named, on synthetic traces that leave more than one suspect or show one fault in several ways.
#include "checks/path/clos.h"
#include "support/findings.h"

namespace rocecheck::test::path_place_test {
namespace {

class PathPlaces : public ::testing::Test {
 protected:
  std::vector<Sweep>& sweeps() { return report.inventory.sections.edit(paths_section); }

  /// Between one host of each leaf and every other.
  void sweep(int leaves = 2) {
    sweeps().clear();
    for (int from = 0; from < leaves; ++from) {
      for (int to = 0; to < leaves; ++to) {
        if (from != to) {
          sweeps().push_back(clos.sweep({"node" + std::to_string(from), from}, {"node" + std::to_string(to), to}));
        }
      }
    }
  }

  /// Takes away the answers from addresses that start so.
  void silence(const std::string& prefix) {
    for (Sweep& way : sweeps()) {
      for (PathFlow& flow : way.flows) {
        std::ranges::replace_if(
            flow.hops, [&](const TracedHop& hop) { return hop.address.value_or("").starts_with(prefix); }, TracedHop{});
      }
    }
  }

  /// Eight flows that all take one way. "*" is a hop with no answer, and "!" one that they do not reach.
  void add(const std::string& from, const std::string& to, const std::string& hops, std::optional<Symptom> symptom) {
    if (sweeps().empty() || sweeps().back().from != from || sweeps().back().to != to) {
      sweeps().push_back({.from = from, .to = to, .from_address = from, .to_address = to, .tclass = 106});
    }
    PathFlow flow{.source_port = 50000, .small = true, .full = true, .sent = 64, .arrived = 64, .tclass = 106};
    if (symptom == Symptom::dead) {
      flow = {.source_port = 50000, .small = false, .full = false, .sent = 64};
    } else if (symptom == Symptom::dscp) {
      flow.tclass = 2;
    } else if (symptom == Symptom::loss) {
      flow.arrived = 62;
      flow.retested = true;
    }
    for (const std::string& hop : words(hops)) {
      flow.hops.push_back(hop == "*" || hop == "!" ? TracedHop{.lost = hop == "!"} : TracedHop{hop});
    }
    sweeps().back().flows.insert(sweeps().back().flows.end(), 8, flow);
  }

  std::vector<Finding> faults() {
    judge_report(report);
    return problems(report);
  }

  Clos clos;
  Report report{.run = {.collected_at = "2026-01-01T00:00:00Z", .selection = {"path"}, .scopes = {Scope::bench}}};
};

TEST_F(PathPlaces, OfTwoLinksThatTheSameFlowsCrossNeitherIsPicked) {
  clos.loopbacks = true;
  clos.root = false;
  clos.faults = {{.symptom = Symptom::dscp, .spine = 2, .leaf = 1, .up = false}};
  sweep();
  EXPECT_THAT(faults(), ElementsAre(is(Status::fail, "the router that answers as 2001:db8:1:2::0, or a link")));
}

TEST_F(PathPlaces, ALinkIsNotPickedOverOneFromASilentLeaf) {
  clos.loopbacks = true;
  clos.root = false;
  clos.faults = {{.symptom = Symptom::dscp, .spine = 2, .leaf = 0, .down = false}};
  sweep();
  silence("2001:db8:2:0:");
  EXPECT_THAT(faults(), ElementsAre(is(Status::fail, "the router that answers as 2001:db8:1:2::0, or a link")));
}

TEST_F(PathPlaces, ASpineIsNamedBetweenSilentLeaves) {
  clos.faults = {{Symptom::loss, 1}};
  sweep();
  silence("2001:db8:2:");
  EXPECT_THAT(faults(), ElementsAre(is(Status::fail, "answering as 2001:db8:1:1::")));
}

TEST_F(PathPlaces, ASpineThatRewritesAtItsIngressIsOneFinding) {
  for (const int leaves : {2, 4}) {
    clos.faults.clear();
    for (int leaf = 0; leaf < leaves; ++leaf) {
      clos.faults.push_back({.symptom = Symptom::dscp, .spine = 3, .leaf = leaf, .down = false});
    }
    sweep(leaves);
    EXPECT_THAT(faults(), ElementsAre(is(Status::fail, " as 2001:db8:1:3::"))) << leaves;
  }
}

TEST_F(PathPlaces, AnUplinkThatRewritesBothWaysIsOneFinding) {
  clos.faults = {{.symptom = Symptom::dscp, .spine = 1, .leaf = 0}};
  sweep();
  EXPECT_THAT(faults(), ElementsAre(is(Status::fail, "the link from 2001:db8:2:0::0 to 2001:db8:1:1::1:")));
}

TEST_F(PathPlaces, AnUplinkThatWorksIsNotFoldedWithADeadOne) {
  add("a", "b", "leaf0 ! !", Symptom::dead);
  add("a", "b", "leaf0 spine1 leaf1", {});
  add("b", "a", "leaf1 spine1 !", Symptom::dead);
  add("b", "a", "leaf1 spine2 leaf0", {});
  EXPECT_THAT(faults(), AllOf(::testing::SizeIs(2), Not(Contains(is(Status::fail, "from leaf0 to spine1")))));
}

TEST_F(PathPlaces, TwoDeadSpinesAreNotCalledOneRouter) {
  clos.faults = {{Symptom::dead, 0}, {Symptom::dead, 1}};
  sweep(4);
  EXPECT_THAT(faults(), ElementsAre(is(Status::fail, "the router or routers")));
}

TEST_F(PathPlaces, NoLinkIsMadeUpBetweenALeafAndACore) {
  add("a", "b", "leaf0 ! ! ! !", Symptom::dead);
  add("a", "b", "leaf0 agg1 core1 agg3 leaf1", {});
  add("b", "a", "leaf1 agg2 core0 ! !", Symptom::dead);
  add("b", "a", "leaf1 agg3 core1 agg1 leaf0", {});
  EXPECT_THAT(faults(), AllOf(Not(IsEmpty()), Not(Contains(is(Status::fail, "from leaf0 to core0")))));
}

TEST_F(PathPlaces, TheFirstRouterOfAPlaneIsNotPickedOverTheLast) {
  add("a", "b", "leaf0 agg0 core0 agg2-port0 leaf1-port0", Symptom::dscp);
  add("a", "b", "leaf0 agg0 core1 agg2-port1 leaf1-port0", Symptom::dscp);
  add("a", "b", "leaf0 agg1 core2 agg3-port0 leaf1-port1", {});
  add("a", "b", "leaf0 agg1 core3 agg3-port1 leaf1-port1", {});
  add("b", "a", "leaf1 agg3-port2 core2-port1 agg1-port0 leaf0-port1", {});
  EXPECT_THAT(faults(), ElementsAre(is(Status::fail, "one of agg0, agg2-port0, agg2-port1, which the traces cannot")));
}

TEST_F(PathPlaces, ARouterIsNotBlamedForASilentOneOnTheSameWay) {
  add("a", "b", "leaf0 * core0 agg2 leaf1", Symptom::dscp);
  add("a", "b", "leaf0 agg1 core1 agg3 leaf1", {});
  add("a", "b", "leaf0 agg1 core2 agg3 leaf1", {});
  EXPECT_THAT(faults(), ElementsAre(is(Status::fail, "No hop is named")));
}

TEST_F(PathPlaces, AnUplinkToASilentSpineIsNotTakenForOneToAnotherAddress) {
  add("a", "b", "leaf0 ! !", Symptom::dead);
  add("a", "b", "leaf0 spine1-port0 *", {});
  add("b", "a", "leaf1 spine1 leaf0", {});
  add("c", "a", "leaf2 spine1 leaf0", {});
  EXPECT_THAT(faults(), ElementsAre(is(Status::fail, "a link onward from leaf0")));
}

TEST_F(PathPlaces, FlowsThatALossSparesDoNotShiftTheBlameDownstream) {
  add("a", "b", "leaf0 spine0 leaf1", Symptom::loss);
  add("a", "b", "leaf0 spine1 leaf1", {});
  add("a", "b", "leaf0 spine2 leaf1", {});
  add("a", "c", "leaf0 spine0 leaf2", Symptom::loss);
  add("a", "c", "leaf0 spine0 leaf2", {});
  add("d", "b", "leaf3 spine1 leaf1", {});
  EXPECT_THAT(faults(), AllOf(Contains(is(Status::fail, "the router that answers as spine0")),
                              Not(Contains(is(Status::fail, "from spine0 to leaf1")))));
}

TEST_F(PathPlaces, TwoFlowsWhoseAnswersWereLostMakeNoSecondFault) {
  for (const std::string leaf : {"leaf1", "leaf2", "leaf3"}) {
    add("a", leaf, "leaf0 spine0 " + leaf, {});
    add(leaf, "a", leaf + " spine0 !", Symptom::dead);
    add(leaf, "a", leaf + " spine1 leaf0", {});
  }
  add("leaf3", "a", "leaf3 ! !", Symptom::dead);
  sweeps().back().flows.resize(sweeps().back().flows.size() - 6);
  EXPECT_THAT(faults(), ElementsAre(is(Status::fail, "the link from spine0 to leaf0")));
}

TEST_F(PathPlaces, APortIsNotPickedOverItsSilentLeaf) {
  add("a", "b", "* spine0 *", Symptom::dscp);
  add("a", "c", "* spine1 *", Symptom::dscp);
  add("b", "c", "* spine0 *", {});
  add("c", "b", "* spine1 *", {});
  EXPECT_THAT(faults(), ElementsAre(is(Status::fail, "the port a, its cable or its switch, which sends no ICMP")));
}

TEST(PathTraces, GoToTheFlowsThatLoseMost) {
  Sweep sweep{.tclass = 106};
  for (const int arrived : {383, 300, 383, 310}) {
    sweep.flows.push_back({.source_port = 50000, .small = true, .sent = 384, .arrived = arrived, .retested = true});
  }
  EXPECT_THAT(flows_to_trace(sweep, 2, 2), ElementsAre(1, 3));
}

}  // namespace
}  // namespace rocecheck::test::path_place_test
