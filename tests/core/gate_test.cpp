#include "core/score.h"
#include "rocecheck/check.h"
#include "support/findings.h"

namespace rocecheck::test::core_gate_test {
namespace {

std::string waiver(const std::string& id, const std::string& expires, const std::string& more = "") {
  return fmt::format(R"("waivers": [{{"id": "{}", "reason": "booked", "expires": "{}"{}}}])", id, expires, more);
}

TEST(Gate, FailOnLevelsAreCumulative) {
  FakeNode node({{.firmware = "22.28.1002"}});
  EXPECT_EQ(node.judge().verdict, Verdict::warn);
  EXPECT_EQ(exit_code(node.judge()), 0);
  node.run.fail_on = FailOn::warn;
  EXPECT_EQ(exit_code(node.judge()), 1);
  EXPECT_EQ(exit_code(node.judge({"ecn"})), 0);
  node.run.fail_on = FailOn::unknown;
  EXPECT_EQ(exit_code(node.judge({"ecn"})), 1);
}

TEST(Gate, AScoreBelowTheMinimumFails) {
  FakeNode node({{.firmware = "22.28.1002"}});
  node.run.min_score = node.judge().score;
  EXPECT_EQ(exit_code(node.judge()), 0);
  node.run.min_score = 100;
  EXPECT_EQ(exit_code(node.judge()), 1);
}

TEST(Gate, APolicyChangesWhatIsRequired) {
  FakeNode node;
  node.set_policy(R"("required": ["ecn.enabled"])");
  EXPECT_EQ(exit_code(node.judge()), 3);
  node.kernel.dcbs.clear();
  node.set_policy(R"("advisory": ["qos.*"])");
  EXPECT_EQ(exit_code(node.judge()), 0);
}

TEST(Waivers, HoldThroughTheirLastDayAndWarnBefore) {
  FakeNode node;
  node.kernel.pauses["eth2"] = GlobalPause{.rx = true};
  for (const auto& [expires, covered, notice] :
       {std::tuple{"2027-01-09", Status::waived, Status::pass}, std::tuple{"2027-01-08", Status::waived, Status::warn},
        std::tuple{"2026-12-25", Status::waived, Status::warn}, std::tuple{"2026-12-24", Status::warn, Status::warn}}) {
    node.set_policy(waiver("qos.global-*", expires));
    EXPECT_THAT(node.judge({"qos.global-pause", "site.waivers"}).findings, ElementsAre(is(covered), is(notice)))
        << expires;
  }
}

TEST(Waivers, CoverOnlyTheirHostAndSubject) {
  FakeNode node({{.mtu = 1500}});
  node.set_policy(waiver("link.*", "2027-03-01", R"(, "host": "node2")"));
  EXPECT_THAT(run_check("link.rdma-mtu", node), ElementsAre(is(Status::fail)));
  node.set_policy(waiver("link.*", "2027-03-01", R"(, "subject": "mlx5_0/*")"));
  EXPECT_THAT(run_check("link.rdma-mtu", node), ElementsAre(is(Status::waived)));
}

TEST(Waivers, DoNotClearWhatTheCauseBlocks) {
  FakeNode node({{.lossless = false}});
  node.set_policy(waiver("qos.pfc", "2027-03-01"));
  const Report report = node.judge();
  EXPECT_THAT(findings_of(report, "qos.class"), ElementsAre(is_blocked_by("qos.pfc")));
  EXPECT_EQ(exit_code(report), 3);
}

TEST(Score, FollowsItsFormula) {
  // Weight 3 and passed, weight 3 and failed, weight 1 and half: 3.5 of 7.
  const Report report = FakeNode({{.firmware = "22.28.1002", .mtu = 1500}})
                            .judge({"link.state", "link.rdma-mtu", "firmware.baseline", "ecn.enabled"});
  EXPECT_EQ(report.score, 50);
  EXPECT_EQ(report.area_scores, (std::map<std::string, int>{{"firmware", 50}, {"link", 50}}));
}

TEST(Score, NoFixLowersIt) {
  constexpr unsigned fault_count = 6;
  const auto score_with = [](unsigned faults) {
    const auto has = [&](unsigned fault) { return (faults & (1U << fault)) != 0; };
    FakeNode node({{.firmware = has(0) ? "22.28.1002" : "22.43.4100",
                    .mtu = has(1) ? 1500 : 9000,
                    .address = has(2) ? "" : "192.0.2.1/24",
                    .up = !has(3),
                    .lossless = !has(4)}});
    node.kernel.pauses["eth2"] = GlobalPause{.rx = has(5)};
    return node.judge().score.value_or(-1);
  };
  std::vector<int> scores(1U << fault_count);
  for (unsigned faults = 0; faults < scores.size(); ++faults) {
    scores[faults] = score_with(faults);
    for (unsigned fault = 0; fault < fault_count; ++fault) {
      EXPECT_GE(scores[faults & ~(1U << fault)], scores[faults]) << "faults " << faults << ", fixing " << fault;
    }
  }
  EXPECT_EQ(scores.front(), 100);
}

TEST(Selection, RunsOnlyTheProbesThatItNeeds) {
  EXPECT_THAT(FakeNode().judge({"limits.memlock"}).inventory.probes, ElementsAre("host", "memlock"));
}

TEST(Roles, TheDefaultRouteAloneDoesNotMakeAPortManagement) {
  FakeNode node(
      {{.mtu = 1500}, {.device = "mlx5_1", .netdev = "eth3", .pci = "0000:5e:00.0", .address = "198.51.100.1/24"}});
  node.set_default_route("eth2");
  EXPECT_THAT(run_check("link.rdma-mtu", node), ElementsAre(is(Status::fail), is(Status::pass)));
  node.set_policy(R"("ports": [{"match": {"pci": "3B:00.*"}, "role": "management"}])");
  EXPECT_THAT(run_check("link.rdma-mtu", node), ElementsAre(is(Status::pass)));
}

TEST(Registry, EveryCheckIsFiledAndExplained) {
  for (const Check& check : all_checks()) {
    EXPECT_THAT(check.id, ::testing::MatchesRegex("[a-z]+\\.[a-z0-9-]+"));
    EXPECT_THAT(areas(), Contains(area_of(check.id)));
    EXPECT_THAT((std::vector<std::string>{check.title, check.why, check.remedy}), Each(Not(IsEmpty()))) << check.id;
  }
}

}  // namespace
}  // namespace rocecheck::test::core_gate_test
