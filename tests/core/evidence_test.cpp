// Unread is never absent, and a gate passes only what it judged.
#include "support/evidence.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "core/documents.h"
#include "core/json.h"
#include "core/judge.h"
#include "core/model/glob_index.h"
#include "core/model/timestamp.h"
#include "fleet/cluster.h"
#include "rocecheck/error.h"
#include "support/findings.h"
#include "support/paths.h"
#include "support/program.h"
#include "system/user_files.h"

namespace rocecheck::test::core_evidence_test {
namespace {

using ::testing::ThrowsMessage;

constexpr std::time_t day = 86400;

FakeNode two_rails() { return {FakeNic::connectx7(0), FakeNic::connectx7(1)}; }

std::string as_utf16(const std::string& ascii) {
  std::string bytes = "\xff\xfe";
  for (const char letter : ascii) {
    bytes += {letter, '\0'};
  }
  return bytes;
}

TEST(Evidence, AFailedReadHoldsUpItsOwnAdapterAlone) {
  FakeNode node = two_rails();
  node.files.deny("/sys/class/infiniband/mlx5_2/ports", EACCES);
  const Report report = node.judge({"link.rdma-mtu"});
  EXPECT_THAT(report.findings, ElementsAre(is(Status::pass), is(Status::unknown, "mlx5_2/ports", "as root")));
  EXPECT_EQ(report.verdict, Verdict::incomplete);

  Report saved = parse_report(report_json(report), "saved");
  judge_report(saved);
  EXPECT_EQ(saved.verdict, Verdict::incomplete);
}

TEST(Evidence, AGapThatTheInventoryKeepsHoldsUpOnlyWhatLooksThere) {
  FakeNode node;
  node.files.write("/sys/class/infiniband/mlx5_0/fw_ver", "garbage\n");
  EXPECT_THAT(run_check("link.rdma-mtu", node), ElementsAre(is(Status::pass)));
  EXPECT_THAT(run_check("firmware.baseline", node), ElementsAre(is(Status::unknown, "not a version")));
}

TEST(Evidence, ASectionThatWasNeverFilledIsNoPass) {
  Report report = FakeNode().judge({"limits.batch-daemon"});
  report.inventory.sections = {};
  judge_report(report);
  EXPECT_THAT(report.findings, ElementsAre(is(Status::unknown, "the inventory has no")));
}

TEST(Evidence, ARequiredCheckThatDidNotRunIsIncomplete) {
  FakeNode node;
  node.set_policy(R"("required": ["image.boot-*"])");
  EXPECT_EQ(node.judge().verdict, Verdict::pass);
  node.set_policy(R"("required": ["bench.bandwidth"])");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("bench.bandwidth", Status::unknown, "--bench or --peer")));
  EXPECT_EQ(node.judge({"link"}).verdict, Verdict::pass);
  node.set_policy(R"("required": ["link.state"])");
  EXPECT_THAT(problems(node.judge({"!link.state"})), ElementsAre(is("link.state", Status::unknown, "--skip")));
}

TEST(Evidence, SkippingOneCheckUnderARequiredGlobIsIncomplete) {
  FakeNode node;
  node.set_policy(R"("required": ["link.s*"])");
  EXPECT_THAT(problems(node.judge({"!link.speed"})), ElementsAre(is("link.speed", Status::unknown, "--skip")));
}

TEST(Evidence, AFleetMissesWhatIsRequiredAndDidNotRun) {
  const Cluster cluster(2);
  const std::string mtu = cluster.files.write("mtu.json", R"({"required": ["link.rdma-mtu"]})");
  EXPECT_EQ(cluster.run({"--policy", mtu}).code, 0);
  EXPECT_EQ(cluster.run({"--policy", mtu, "--skip", "link.rdma-mtu"}).code, 3);
  EXPECT_EQ(cluster.run({"--policy", mtu, "--skip", "fleet.nodes"}).code, 3);
  EXPECT_EQ(cluster.run({"--policy", cluster.files.write("pfc.json", R"({"required": ["switch.pfc"]})")}).code, 3);
}

TEST(UserFiles, OutputGoesThroughALinkToAFileThatIsNotThereYet) {
  const TempDir folder;
  std::filesystem::create_symlink("target", folder.path("link"));
  write_output(folder.path("link"), "text");
  EXPECT_EQ(read_file(folder.path("target")), "text");
}

TEST(Evidence, ASelectionThatOnlySkippedIsIncomplete) {
  const Report report = FakeNode().judge({"firmware.pinned"});
  EXPECT_EQ(report.verdict, Verdict::incomplete);
  EXPECT_EQ(report.score, 0);
}

TEST(Evidence, EveryPortRuleHoldsWhateverTheOrder) {
  FakeNode node({FakeNic::connectx7(0)});
  node.set_policy(R"("ports": [{"speed_gbps": 100, "model": "ConnectX*"},
                               {"match": {"name": "rail*"}, "speed_gbps": 800, "model": "ConnectX-8"},
                               {"match": {"name": "mgnt0"}, "role": "management"}])");
  EXPECT_THAT(run_check("link.speed", node), ElementsAre(is(Status::fail, "wants 800G")));
  EXPECT_THAT(run_check("nic.model", node), ElementsAre(is(Status::fail, "wants a ConnectX-8")));
  EXPECT_THAT(run_check("nic.count", node), Contains(is(Status::warn, "matches no port")));
}

TEST(Evidence, ADeadRailIsNotUnused) {
  FakeNic dead = FakeNic::connectx7(1);
  dead.up = false;
  dead.address = "";
  EXPECT_THAT(run_check("link.state", {FakeNic::connectx7(0), dead}), Contains(is(Status::fail, "rail1")));
  dead.mtu = 1500;
  EXPECT_THAT(run_check("link.state", {FakeNic::connectx7(0), dead}), ElementsAre(is(Status::pass)));
}

TEST(Evidence, OnlyAWaiverByNameCoversAMissingNode) {
  const Cluster cluster(2);
  const auto code_with = [&](const std::string& policy) {
    return cluster.run({"--expect", "node[1-3]", "--policy", cluster.files.write("policy.json", policy)}).code;
  };
  EXPECT_EQ(code_with(R"({"waivers": [{"id": "fleet.*", "reason": "mixed", "expires": "2999-01-01"}]})"), 3);
  EXPECT_EQ(code_with(R"({"advisory": ["fleet.*"]})"), 3);
  EXPECT_EQ(
      code_with(
          R"({"waivers": [{"id": "fleet.reports", "host": "node3", "reason": "away", "expires": "2999-01-01"}]})"),
      0);
}

TEST(Evidence, AFleetHoldsWaiversAndDatesAgainstToday) {
  const Cluster cluster(1);
  Report waived = node_report(2, 1, [](FakeNic& nic, int /*rail*/) { nic.mtu = 1500; });
  waived.run.collected_at = format_timestamp(std::time(nullptr) - (5 * day));
  waived.run.policy.waivers = {
      {.id = "link.*", .reason = "booked", .expires = format_timestamp(std::time(nullptr) - (3 * day)).substr(0, 10)}};
  judge_report(waived);
  cluster.save(waived);
  EXPECT_THAT(cluster.merge().findings, Contains(is("link.rdma-mtu", Status::fail)));

  Report future = node_report(2);
  future.run.collected_at = format_timestamp(std::time(nullptr) + (365 * day));
  cluster.save(future, "install.json");
  EXPECT_THAT(cluster.merge().findings,
              AllOf(Contains(is("link.rdma-mtu", Status::fail)), Contains(is(Status::unknown, "in the future"))));
}

TEST(Evidence, AFleetsReportIsNotJudgedOnOtherTerms) {
  const Cluster cluster(2);
  const std::string saved = cluster.files.write("fleet.json", cluster.run({"--format", "json"}).out);
  EXPECT_EQ(run_program({"check", "--from", saved}).code, 0);
  EXPECT_EQ(run_program({"check", "--from", saved, "--policy", cluster.files.write("p.json", R"({"mtu": 9216})")}).code,
            2);
}

TEST(UserFiles, AFolderIsReadThroughLinksAndLoops) {
  const TempDir folder;
  folder.write("top/a.json", "");
  folder.write("elsewhere/b.json", "");
  ASSERT_EQ(run_shell("cd " + shell_word(folder.path("top")) + " && ln -s ../elsewhere rack && ln -s . loop").code, 0);
  EXPECT_THAT(files_below(folder.path("top"), 10),
              ElementsAre(folder.path("top/a.json"), folder.path("top/rack/b.json")));
}

TEST(UserFiles, OutputGoesThroughToAStreamAndKeepsAFilesOwner) {
  const TempDir folder;
  const std::string log = folder.write("log", "earlier\n");
  const std::string report = folder.write("report.json", report_json(FakeNode().judge()));
  run_shell(fmt::format("{{ {} check --from {} --format brief -o /dev/fd/3; echo later; }} >>{} 3>&1",
                        shell_word(program_path()), shell_word(report), shell_word(log)));
  EXPECT_THAT(read_file(log), ::testing::MatchesRegex("earlier\nPASS.*later\n"));

  const uid_t owner = geteuid() == 0 ? 65534 : geteuid();
  ASSERT_EQ(chown(log.c_str(), owner, getegid()), 0);
  write_output(log, "new");
  struct stat status{};
  ASSERT_EQ(stat(log.c_str(), &status), 0);
  EXPECT_EQ(status.st_uid, owner);
}

TEST(UserFiles, Utf16ReadsLikeUtf8) {
  const TempDir folder;
  EXPECT_EQ(read_text(folder.write("policy.json", as_utf16("{\"mtu\": 4200}\r\n")), 100), "{\"mtu\": 4200}\r\n");
}

TEST(UserFiles, ABrokenDocumentIsNotQuoted) {
  EXPECT_THAT([] { parse_json(R"([{"value": "hunter2)", "dump"); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("line 1"), Not(HasSubstr("hunter2")))));
}

TEST(Serve, RefusesATokenThatCanBeGuessed) {
  const Outcome outcome =
      run_shell("ROCECHECK_TOKEN=abc timeout 20 " + shell_word(program_path()) + " serve --listen 127.0.0.1:0");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("openssl rand"));
}

TEST(GlobIndex, GivesEveryMatchInOrder) {
  GlobIndex index;
  index.add("node1?", 2);
  index.add("node12", 0);
  index.add("*", 3);
  index.add("node2*", 1);
  EXPECT_THAT(index.matches("node12"), ElementsAre(0, 2, 3));
}

TEST(Evidence, WhatCouldNotBeReadIsNotCalledMissing) {
  for (const char* path : {"/sys/class/infiniband/mlx5_0/ports", "/usr/lib/x86_64-linux-gnu/libibverbs"}) {
    FakeNode node;
    node.kernel.listed = std::vector<std::string>{};
    node.files.deny(path, EACCES);
    EXPECT_THAT(node.judge({"nic.present", "verbs.provider"}).findings, Not(Contains(is(Status::fail)))) << path;
  }
}

}  // namespace
}  // namespace rocecheck::test::core_evidence_test
