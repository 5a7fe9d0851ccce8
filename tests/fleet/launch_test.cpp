// The real clush, with a script in the place of ssh, so that nothing leaves this machine. The lab has sshd and Slurm.
#include <filesystem>

#include "core/documents.h"
#include "fleet/cluster.h"
#include "fleet/engine.h"
#include "fleet/wire.h"
#include "support/paths.h"

namespace rocecheck::test::fleet_launch_test {
namespace {

using ::testing::SizeIs;

class Launching : public ::testing::Test {
 protected:
  Launching() {
    executable("ssh", fmt::format("#!/bin/bash\nexport node=${{*: -2:1}} command=${{*: -1}}\ncd {}\n"
                                  "echo \"$node\" >>called\nexec bash \"$node.sh\"\n",
                                  shell_word(files.path())));
    std::filesystem::create_symlink(program_path(), files.path("rocecheck"));
  }

  void executable(const std::string& name, const std::string& text) const {
    std::filesystem::permissions(files.write(name, text), std::filesystem::perms::owner_all);
  }

  void behaves(const std::string& node, const std::string& script) const { files.write(node + ".sh", script); }

  void answers(const Report& report) const {
    const std::string node = *report.inventory.hostname;
    files.write(node + ".out", "Welcome!\n" + report_lines(report_json(report)) + message_line({Tag::done}));
    behaves(node, "cat >$node.job; cat $node.out");
  }

  std::string command(const std::string& arguments) const {
    return fmt::format(
        "cd {0}; PATH={0}:$PATH; rocecheck fleet --launcher-option=--option=ssh_path={0}/ssh --format json {1}",
        shell_word(files.path()), arguments);
  }

  Report fleet(const std::string& arguments, int code) const {
    const Outcome outcome = run_shell(command(arguments));
    EXPECT_EQ(outcome.code, code) << outcome.err;
    return parse_report(outcome.out, outcome.err);
  }

  TempDir files;
};

TEST_F(Launching, UnreachableSlowAndForeignNodesAreNamedAndTheOthersFinish) {
  answers(node_report(1));
  behaves("node2", "echo \"ssh: connect to host $node port 22: No route to host\" >&2; exit 255");
  behaves("node3", "exec sleep 600");
  Report foreign = node_report(4);
  foreign.run.tool_version = "9.9.9";
  answers(foreign);
  behaves("node5", "echo '<rocecheck report {\"schema\": 1}>'");
  behaves("node6", "exit 0");
  const Report report = fleet("--nodes 'node[1-6]' --timeout 5", 3);
  EXPECT_THAT(problems(report), ElementsAre(on("node2", is(Status::unknown, "connect to host NODE port 22: No route")),
                                            on("node3", is(Status::unknown, "no report within 5 s")),
                                            on("node4", is(Status::unknown, "has rocecheck 9.9.9")),
                                            on("node5", is(Status::unknown, "its report: /schema")),
                                            on("node6", is(Status::unknown, "no report"))));
  EXPECT_THAT(findings_of(report, "link.mtu"), ElementsAre(is(Status::pass, "passes on 1 node")));
}

TEST_F(Launching, TheJobReachesNodesThatWaitedForTheirTurn) {
  for (int number = 1; number <= 5; ++number) {
    answers(node_report(number));
  }
  files.write("policy.json", R"({"mtu": 9000})");
  fleet("--nodes 'node[1-5]' --launcher-option=--fanout=2 --policy policy.json --workload ucx", 0);
  for (const char* node : {"node1", "node5"}) {
    const AgentJob job = parse_job(read_file(files.path(std::string(node) + ".job")));
    EXPECT_EQ(job.run.policy.mtu, 9000);
    EXPECT_THAT(job.run.workloads, ElementsAre("ucx"));
  }
}

TEST_F(Launching, TheRealAgentJudgesByThePolicyThatItIsSent) {
  behaves("here", "exec sh -c \"$command\"");
  files.write("policy.json", R"({"ports": [{"role": "fabric", "count": 4000}]})");
  fleet("--nodes here --policy policy.json --passive --save saved", 1);
  const Report saved = parse_report(read_file(files.path("saved/here.json")), "saved");
  EXPECT_EQ(saved.run.policy.ports.at(0).count, 4000);
  EXPECT_TRUE(saved.run.passive);
}

TEST_F(Launching, AnInterruptedRunLosesNothingAndResumeGoesOn) {
  answers(node_report(1));
  behaves("node2", "echo $$ >sleeper; exec sleep 600");
  const Outcome first =
      run_shell(command("--nodes 'node[1-2]' --save saved") +
                " & for _ in $(seq 600); do [ -s saved/node1.json -a -s sleeper ] && break; sleep 0.1; "
                "done; kill -INT $!; wait $!");
  EXPECT_EQ(first.code, 3);
  EXPECT_THAT(problems(parse_report(first.out, first.err)),
              ElementsAre(on("node2", is(Status::unknown, "interrupted"))));
  EXPECT_THAT(run_shell("cat /proc/" + std::string(trim(read_file(files.path("sleeper")))) + "/cmdline").out,
              IsEmpty());

  answers(node_report(2));
  files.write("called", "");
  EXPECT_THAT(fleet("--nodes 'node[1-2]' --save saved --resume", 0).inventory.sections.get(nodes_section), SizeIs(2));
  EXPECT_EQ(read_file(files.path("called")), "node2\n");
}

TEST_F(Launching, ResumeTrustsNoReportThatIsCutShortOrOfAnotherPolicy) {
  answers(node_report(1));
  answers(node_report(2));
  files.write("saved/node1.json", "{");
  files.write("saved/node2.json", report_json(node_report(2)));
  files.write("policy.json", R"({"mtu": 9000})");
  fleet("--nodes 'node[1-2]' --save saved --resume --policy policy.json", 0);
  EXPECT_THAT(words(read_file(files.path("called"))), SizeIs(2));
}

TEST_F(Launching, TwoNamesOfOneMachineAreNotTwoPasses) {
  answers(node_report(1));
  behaves("node2", "cat node1.out");
  EXPECT_THAT(problems(fleet("--nodes 'node[1-2]'", 3)),
              ElementsAre(on("node2", is(Status::unknown, "same machine as node1"))));
}

TEST_F(Launching, AMissingLauncherIsBadUsage) {
  const Outcome outcome = run_shell("PATH=/nonexistent " + shell_word(program_path()) + " fleet --nodes node1");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cannot start clush"));
}

TEST(Srun, AReservedNodeIsLeftOutUnlessItsReservationIsNamed) {
  for (const bool named : {false, true}) {
    LaunchOptions options;
    options.arguments = {named ? "--reservation=acceptance" : "--partition=all"};
    const auto srun = make_srun(options, "");
    for (const char* line : {"state n1 idle", "state n2 reserved", "state n3 maint"}) {
      srun->read_preparation(line);
    }
    EXPECT_EQ(srun->ruled_out({"n1", "n2", "n3"}).size(), named ? 0U : 2U);
  }
}

TEST(Srun, NodesThatWouldHoldUpTheJobAreRuledOut) {
  const auto srun = make_srun({}, "");
  for (const char* line : {"state n1 idle", "state n2 idle*", "state n3 drained", "state n4 completing"}) {
    srun->read_preparation(line);
  }
  std::vector<std::string> reasons;
  for (const Notice& notice : srun->ruled_out({"n1", "n2", "n3", "n4", "n5"})) {
    reasons.push_back(notice.nodes.at(0) + ": " + notice.text);
  }
  EXPECT_THAT(reasons, ElementsAre("n2: Slurm gives its state as idle*", "n3: Slurm gives its state as drained",
                                   "n5: Slurm knows no such node"));
}

TEST_F(Launching, ResumeChecksANodeAgainIfItsReportIsOld) {
  answers(node_report(1));
  Report old = node_report(1);
  old.run.collected_at = "2020-01-01T00:00:00Z";
  files.write("saved/node1.json", report_json(old));
  fleet("--nodes node1 --save saved --resume", 0);
  EXPECT_EQ(read_file(files.path("called")), "node1\n");
}

}  // namespace
}  // namespace rocecheck::test::fleet_launch_test
