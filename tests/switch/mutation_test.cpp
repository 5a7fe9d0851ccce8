// Breaks each line of a healthy leaf that RoCE depends on, one at a time, in every system.
#include <iostream>
#include <random>

#include "rocecheck/check.h"
#include "switch/fixtures.h"
#include "switch/leaf.h"

namespace rocecheck::test::switch_mutation_test {
namespace {

class Mutation : public ::testing::TestWithParam<const char*> {};

TEST_P(Mutation, TheHealthyFabricPasses) {
  const Leaf leaf(GetParam());
  const std::string kind = std::string_view(GetParam()) == "onyx" ? "Eth" : "";
  const Report report =
      Audit{
          .configs = {leaf.text(), edited(leaf.text(), "leaf1", "leaf2")},
          .cabling = fmt::format("device_a,port_a,device_b,port_b\nleaf1,{0}{1},leaf2,{0}{1}\nleaf1,{0}{2},node1,eth2\n"
                                 "leaf2,{0}{2},node2,eth2\n",
                                 kind, leaf.ports[2], leaf.ports[0])}
          .judge();
  EXPECT_THAT(problems(report), IsEmpty());
  EXPECT_THAT(findings_of(report, "switch.logical-mtu"), ElementsAre(is(Status::pass), is(Status::pass)));
  EXPECT_EQ(Audit{{leaf.text()}}.judge().verdict, Verdict::pass);
}

/// The commands of the findings must clear them, where each has commands.
bool expect_fixes_to_work(std::string text, const std::vector<Finding>& found) {
  std::string fixes;
  for (const Finding& finding : found) {
    if (finding.fix.find("On leaf1:") == std::string::npos) {
      return false;
    }
    text = with_fix(std::move(text), finding.fix);
    fixes += finding.fix + "\n";
  }
  EXPECT_THAT(problems(Audit{{text}}.judge()), IsEmpty()) << fixes;
  return true;
}

// The leaf is audited alone, with no cabling and no policy to say which ports or which marking RoCE uses.
TEST_P(Mutation, EveryFaultIsFoundAndItsFixClearsIt) {
  const Leaf leaf(GetParam());
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must be repeatable.
  std::mt19937 random(17 + static_cast<unsigned>(GTEST_FLAG_GET(random_seed)));
  int tried = 0;
  int fixed = 0;
  for (std::size_t place = 0; place < leaf.lines.size(); ++place) {
    for (const std::string& mutant : leaf.mutants(place, random)) {
      SCOPED_TRACE(fmt::format("[{}] became [{}]", leaf.lines[place], mutant));
      const std::string text = leaf.text(place, mutant);
      const std::vector<Finding> found = problems(Audit{{text}}.judge());
      EXPECT_THAT(found, Not(IsEmpty()));
      ++tried;
      fixed += expect_fixes_to_work(text, found) ? 1 : 0;
    }
  }
  EXPECT_GT(2 * fixed, tried);
  std::cout << fmt::format("{}: {} mutants, {} of them with commands to try\n", GetParam(), tried, fixed);
}

INSTANTIATE_TEST_SUITE_P(Switch, Mutation,
                         ::testing::Values("nxos", "eos", "junos", "huawei", "cumulus", "onyx", "sonic", "os10",
                                           "enterprise-sonic", "comware"));

}  // namespace
}  // namespace rocecheck::test::switch_mutation_test
