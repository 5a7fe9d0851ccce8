#include <filesystem>
#include <pugixml.hpp>

#include "core/documents.h"
#include "rocecheck/text.h"
#include "support/findings.h"
#include "support/paths.h"
#include "support/program.h"

namespace rocecheck::test::cli_output_test {
namespace {

using ::testing::StartsWith;

class Printing : public ::testing::Test {
 protected:
  Outcome shown(const FakeNode& node, std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.end(), {"--from", folder.write("saved.json", report_json(node.judge()))});
    return run_program(arguments);
  }

  TempDir folder;
  FakeNode broken{FakeNic{.mtu = 1500}};
};

TEST_F(Printing, TextOpensWithTheVerdictAndFitsEightyColumns) {
  FakeNode node = FakeNode::eight_rails();
  node.dcb("rail1").pfc_priorities = std::vector<int>{};
  const Outcome outcome = shown(node, {"--verbose"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out,
              AllOf(StartsWith("FAIL  node1: score "), HasSubstr("Fix: dcb pfc set dev rail1 prio-pfc 3:on\n"),
                    HasSubstr("holds the default route"), Not(HasSubstr("\x1b"))));
  for (const std::string& line : split(outcome.out, '\n')) {
    EXPECT_LE(line.size(), 80) << line;
  }
}

TEST_F(Printing, BriefHasOneLineForEachProblem) {
  EXPECT_THAT(split(shown(broken, {"--format", "brief"}).out, '\n'),
              ElementsAre(StartsWith("FAIL node1"),
                          "fail link.rdma-mtu mlx5_0/1: RDMA MTU is 1024 because eth2 has MTU 1500", ""));
}

TEST_F(Printing, ADevicesTextStaysText) {
  const FakeNode node({{.netdev = "e\x1b[2J<&\xff>", .mtu = 1500}});
  EXPECT_THAT(shown(node).out + shown(node, {"--format", "brief"}).out, Not(HasSubstr("\x1b")));
  pugi::xml_document junit;
  ASSERT_TRUE(junit.load_string(shown(node, {"--format", "junit"}).out.c_str()));
  EXPECT_EQ(junit.child("testsuites").attribute("failures").as_int(), 1);
  EXPECT_THAT(junit.select_node("//failure").node().text().as_string(), HasSubstr("<&"));
}

TEST_F(Printing, AlsoWritesFurtherFormatsFromOneRun) {
  const Outcome outcome = shown(broken, {"--output", folder.path("a.txt"), "--also", "junit:" + folder.path("b.xml")});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(read_file(folder.path("a.txt")), StartsWith("FAIL"));
  EXPECT_THAT(read_file(folder.path("b.xml")), StartsWith("<?xml"));
}

TEST_F(Printing, AWriteThatFailsLeavesTheOldFileAndNothingElse) {
  const std::string saved = folder.write("saved.json", report_json(broken.judge()));
  const std::string target = folder.write("out/report.json", "the old report");
  const Outcome outcome = run_shell("ulimit -f 2; " + shell_word(program_path()) + " --format json --from " +
                                    shell_word(saved) + " --output " + shell_word(target));
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("report.json: cannot write: File too large"));
  EXPECT_EQ(read_file(target), "the old report");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path("out")), {}), 1);
}

TEST_F(Printing, AFullDiskIsAnError) {
  const Outcome outcome = shown(FakeNode(), {"--output", "/dev/full"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("No space left"));
}

TEST_F(Printing, AnInputIsNotOverwritten) {
  EXPECT_THAT(shown(broken, {"--output", folder.path("saved.json")}).err, HasSubstr("is an input of this run"));
}

TEST_F(Printing, BadUsageGetsExitTwoAndAHint) {
  for (const auto& [arguments, hint] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"--only", "link.stat"}, R"(closest is "link.state")"},
           {{"--skip", "*"}, "leave no check"},
           {{"--device", "mlx5_7"}, "this node has mlx5_0"},
           {{"--profile", "connectz"}, R"(closest is "connectx")"},
           {{"--format", "jsn"}, "json"},
           {{"--min-score", "101"}, "--min-score"},
           {{"--output", folder.path("no/such/folder")}, "cannot write"},
           {{"--frobnicate"}, "--frobnicate"}}) {
    const Outcome outcome = shown(broken, arguments);
    EXPECT_EQ(outcome.code, 2) << arguments.front();
    EXPECT_THAT(outcome.err, HasSubstr(hint));
  }
}

TEST_F(Printing, ListAndExplainDescribeTheChecks) {
  EXPECT_THAT(run_program({"list", "qos"}).out, AllOf(HasSubstr("qos.pfc"), Not(HasSubstr("link."))));
  EXPECT_THAT(run_program({"explain", "link.rdma-mtu"}).out, HasSubstr("4200"));
  EXPECT_THAT(run_program({"explain", "link.rdma-mt"}).err, HasSubstr(R"(closest is "link.rdma-mtu")"));
}

TEST(Help, OpensWithExamplesAndGroupsTheOptions) {
  EXPECT_THAT(run_program({"check", "--help"}).out,
              AllOf(HasSubstr("\nExamples:\n  rocecheck check\n"), HasSubstr("\nThe gate:\n  --only"),
                    Not(HasSubstr("Excludes"))));
  EXPECT_THAT(run_program({"--help"}).out, HasSubstr("Subcommands for one node:\n  check"));
  EXPECT_THAT(run_program({"check", "--workload", "ncll"}).err, HasSubstr("closest is \"nccl\""));
}

}  // namespace
}  // namespace rocecheck::test::cli_output_test
