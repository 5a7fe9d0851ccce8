// `watch --from`, run as a user would.
#include "watch/recording.h"

#include "core/documents.h"
#include "rocecheck/text.h"
#include "support/findings.h"
#include "support/program.h"
#include "watch/replay.h"
#include "watch/series.h"

namespace rocecheck::test::watch_recording_test {
namespace {

std::string lines_of(const Series& series, std::size_t first = 0, std::size_t end = SIZE_MAX) {
  std::string text;
  for (std::size_t at = first; at < std::min(end, series.samples.size()); ++at) {
    text += sample_line(series.samples[at]);
  }
  return text;
}

/// Five minutes, with a storm from 00:02:00 to 00:02:10.
const Series night = Series().run(120).run(10, host_holds).run(170);

TEST(WatchFrom, SinceAndUntilChooseThePartToJudge) {
  const TempDir folder;
  const std::string path = folder.write("samples.jsonl", lines_of(night));
  const Outcome whole = run_program({"watch", "--from", path});
  EXPECT_EQ(whole.code, 1);
  EXPECT_THAT(whole.out, AllOf(HasSubstr("node1"), HasSubstr("pause storm"), HasSubstr("2026-12-25T00:02:00Z"),
                               HasSubstr("__SS")));
  for (const std::string& line : split(whole.out, '\n')) {
    EXPECT_LE(line.size(), 80U) << line;
  }
  EXPECT_EQ(run_program({"watch", "--from", path, "--until", "2026-12-25 00:02"}).code, 0);
  EXPECT_EQ(run_program({"watch", "--from", path, "--since", "2026-12-25T01:02:10+01:00"}).code, 0);
  EXPECT_EQ(run_program({"watch", "--from", path, "--since", "2026-12-25T00:01:00Z", "--until", "2026-12-25 00:03",
                         "--device", "eth2"})
                .code,
            1);
}

TEST(WatchFrom, RotatedFilesInAnyOrderAndASavedReportGiveTheSameFindings) {
  const TempDir folder;
  const std::string older = folder.write("samples.1", lines_of(night, 0, 125));
  const std::string newer = folder.write("samples", lines_of(night, 125));
  const Outcome outcome = run_program({"watch", "--from", newer, "--from", older, "--format", "json"});
  EXPECT_THAT(problems(parse_report(outcome.out, "report")), ElementsAre(is(Status::fail, "100% of 10.0 s")));
  EXPECT_EQ(run_program({"check", "--from", folder.write("report.json", outcome.out), "--format", "json"}).out,
            outcome.out);
}

TEST(WatchFrom, ARecordingGoesOnAfterACrashCutALineShort) {
  const TempDir folder;
  const std::string head = lines_of(night, 0, 100);
  const std::string path = folder.write("samples", head.substr(0, head.size() - 30));
  SampleWriter writer(path);
  std::for_each(night.samples.begin() + 100, night.samples.end(), [&](const Sample& sample) { writer.write(sample); });
  const Outcome outcome = run_program({"watch", "--from", path});
  EXPECT_THAT(outcome.err, HasSubstr("line 100: the sample is cut short"));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("300 samples"), HasSubstr("pause storm")));
}

TEST(WatchFrom, BadInputIsRefusedWithItsCause) {
  const TempDir folder;
  const std::string good = folder.write("good", lines_of(night, 0, 5));
  Series other = night;
  other.samples[3].host = "node2";
  const auto from = [&](const char* name, const std::string& content) {
    return std::vector<std::string>{"watch", "--from", folder.write(name, content)};
  };
  for (const auto& [arguments, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {from("empty", ""), "holds no sample"},
           {from("report", "{\n  \"schema\": \"rocecheck.report/1\"\n}\n"), "report: line 1: not a sample"},
           {from("foreign", lines_of(night, 0, 2) + "{\"a\": 1}\n"), "foreign: line 3: not a sample"},
           {from("typed", R"({"schema":"rocecheck.sample/1","unix_time":"noon"})"), "/unix_time"},
           {from("hosts", lines_of(other, 0, 5)), "line 4: a sample of node2"},
           {from("zipped", "\x1f\x8b\x08"), "zcat"},
           {{"watch", "--from", "/dev/zero"}, "longer than the limit"},
           {{"watch", "--from", good, "--since", "2026-12-26"},
            "runs from 2026-12-25T00:00:00Z to 2026-12-25T00:00:04Z"},
           {{"watch", "--from", good, "--since", "last night"}, "expected a time"},
           {{"watch", "--from", good, "--since", "2026-12-26", "--until", "2026-12-25"}, "must be before"},
           {{"watch", "--from", good, "--device", "eth9"}, "no such RDMA device"},
           {{"watch", "--from", good, "--output", good}, "is an input"},
           {{"watch", "--since", "8h"}, "need --from"},
           {{"watch", "--interval", "1ms"}, "the shortest is 10ms"},
           {{"watch", "--samples", folder.write("notes", "mine\n")}, "something other than samples"},
           {{"watch", "--samples", good, "--output", good}, "is an input"}}) {
    const Outcome outcome = run_program(arguments);
    EXPECT_EQ(outcome.code, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(read_file(folder.path("notes")), "mine\n");
  EXPECT_EQ(read_file(good), lines_of(night, 0, 5));
}

TEST(Moments, AreReadAsPeopleWriteThem) {
  const std::int64_t ten = *parse_timestamp("2026-12-25T10:00:00Z");
  for (const char* text :
       {"2026-12-25T10:00:00Z", "2026-12-25 10:00", " 2026-12-25 10:00:00 ", "2026-12-25T05:00-05:00", "2h", "-120m"}) {
    EXPECT_EQ(parse_moment(text, ten + 7200), ten) << text;
  }
  for (const char* text : {"", "2026", "2026-02-30", "2026-12-25T", "2026-12-25 25:00", "12/25/2026", "10:00"}) {
    EXPECT_EQ(parse_moment(text, ten), std::nullopt) << text;
  }
}

TEST(WatchFrom, AWindowThatTheSamplesDoNotCoverIsIncomplete) {
  const TempDir folder;
  const std::string path = folder.write("samples.jsonl", lines_of(Series().run(300)));
  const auto code = [&](const char* since, const char* until) {
    return run_program({"watch", "--from", path, "--since", since, "--until", until, "--only", "counters.discards"})
        .code;
  };
  EXPECT_EQ(code("2026-12-25 00:00", "2026-12-25 00:05"), 0);
  EXPECT_EQ(code("2026-12-25 00:00", "2026-12-25 06:00"), 3);
  EXPECT_EQ(code("2026-12-24 18:00", "2026-12-25 00:05"), 3);
}

}  // namespace
}  // namespace rocecheck::test::watch_recording_test
