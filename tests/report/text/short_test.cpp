// A report for people fits a screen.
#include "core/render/folding.h"
#include "core/render/renderer.h"
#include "support/findings.h"
#include "support/paths.h"
#include "support/program.h"

namespace rocecheck::test::report_text_short_test {
namespace {

std::string text_of(const Report& report, bool verbose = false) {
  return find_registered<Renderer>("text")->render(report, {.verbose = verbose});
}

TEST(ShortReport, AHealthyNodeOfEightRailsTakesFortyLines) {
  const std::string text = text_of(FakeNode::eight_rails().judge());
  EXPECT_LE(std::ranges::count(text, '\n'), 40) << text;
  EXPECT_THAT(text, AllOf(HasSubstr("mlx5_[0-14/2]/1  rail[0-7]"), HasSubstr("\nNext: rocecheck check --peer HOST")));
}

TEST(ShortReport, TheNextStepIsOneThatHasNotBeenTaken) {
  Report report = FakeNode::eight_rails().judge();
  report.run.scopes.push_back(Scope::bench);
  EXPECT_THAT(text_of(report), HasSubstr("\nNext: rocecheck check --peer HOST"));
  report.findings.push_back({.id = "bench.peer", .status = Status::pass});
  EXPECT_THAT(text_of(report), HasSubstr("\nNext: rocecheck generate policy"));
  report.run.policy_source = "/etc/rocecheck/policy.json";
  EXPECT_THAT(text_of(report), HasSubstr("\nNext: add --also json:"));
  EXPECT_THAT(find_registered<Renderer>("text")->render(report, {.kept = true}), Not(HasSubstr("\nNext:")));
}

TEST(ShortReport, WhatWasNotSeenNamesEachPort) {
  Report report{.verdict = Verdict::incomplete};
  for (const char* port : {"alpha/1", "beta/1", "gamma/1", "delta/1"}) {
    report.findings.push_back(
        {.id = "qos.pfc", .status = Status::unknown, .required = true, .subject = port, .message = "not seen"});
  }
  EXPECT_THAT(text_of(report), AllOf(HasSubstr("alpha"), HasSubstr("beta"), HasSubstr("gamma"), HasSubstr("delta")));
}

TEST(ShortReport, OneFaultOnEightRailsIsOneEntryWithOneFix) {
  Report report = FakeNode::eight_rails().judge({"qos.pfc"});
  for (Finding& finding : report.findings) {
    const std::string netdev = *report.inventory.find_device(split(finding.subject, '/').front())->ports.at(0).netdev;
    finding.status = Status::fail;
    finding.message = "PFC is off on " + netdev + (netdev == "rail7" ? " for priority 4" : " for priority 3");
    finding.fix = "dcb pfc set dev " + netdev;
    finding.step = Step{.command = finding.fix};
  }
  EXPECT_THAT(
      text_of(report),
      AllOf(HasSubstr("PFC is off on rail[0-6] for priority 3\n      Fix: dcb pfc set dev rail0\n"),
            HasSubstr("# Do the same for rail[1-6]."), HasSubstr("rail7 for priority 4"), Not(HasSubstr("dev rail3"))));
  EXPECT_THAT(text_of(report, true), HasSubstr("dev rail3"));
}

TEST(ShortReport, NamesFoldWhereThatIsShorter) {
  EXPECT_THAT(folded_names({"swp1", "swp2", "swp3", "eth0"}), ElementsAre("eth0", "swp[1-3]"));
  EXPECT_THAT(folded_names({"qos.pfc", "link.mtu", "gid.address"}), ElementsAre("qos.pfc", "link.mtu", "gid.address"));
}

TEST(ShortReport, AReaderThatStopsEarlyIsNoError) {
  const Outcome outcome = run_shell("(sleep 0.2; " + shell_word(program_path()) + " list; echo $? >&2) | true");
  EXPECT_EQ(outcome.err, "0\n");
}

}  // namespace
}  // namespace rocecheck::test::report_text_short_test
