#include <ctime>

#include "bench/model/bench.h"
#include "core/model/inputs.h"
#include "core/model/timestamp.h"
#include "formats/table.h"
#include "report/samples.h"
#include "rocecheck/check.h"
#include "rocecheck/text.h"
#include "support/findings.h"
#include "support/paths.h"
#include "support/program.h"

namespace rocecheck::test::report_formats_test {
namespace {

Sheet read_back(const std::string& csv, const std::vector<Column>& columns) { return read_sheet(csv, "csv", columns); }

TEST(Csv, HasARowForEachFinding) {
  const Report report = full_report();
  const Sheet sheet = read_back(rendered(report, "csv"), {{"id"}, {"status"}, {"observed"}});
  ASSERT_EQ(sheet.rows.size(), report.findings.size());
  for (std::size_t index = 0; index < sheet.rows.size(); ++index) {
    EXPECT_EQ(sheet.rows[index].cell("id"), report.findings[index].id);
    EXPECT_EQ(sheet.rows[index].cell("status"), name_of(report.findings[index].status));
  }
}

TEST(Csv, HasARowForEachPort) {
  const Sheet sheet = read_back(rendered(full_report(), "csv", {.table = "ports"}),
                                {{"port"}, {"model"}, {"speed_gbps"}, {"mtu"}, {"pfc_priorities"}});
  ASSERT_EQ(sheet.rows.size(), 2U);
  EXPECT_EQ(sheet.rows[1].cells, (std::map<std::string, std::string>{{"port", "mlx5_2/1"},
                                                                     {"model", "ConnectX-7"},
                                                                     {"speed_gbps", "400"},
                                                                     {"mtu", "1500"},
                                                                     {"pfc_priorities", "3"}}));
}

TEST(Csv, APortHasItsCableAndItsNeighbour) {
  EXPECT_THAT(rendered(full_report(), "csv", {.table = "ports"}), HasSubstr(",aoc,Example,EX-400,S1,leaf1,swp7\n"));
}

TEST(Formats, AFleetHasItsNodesPortsAndResults) {
  const TempDir folder;
  std::vector<std::string> arguments{"fleet",
                                     "--expect",
                                     "node[1-3]",
                                     "--format",
                                     "csv",
                                     "--table",
                                     "ports",
                                     "--also",
                                     "prometheus:" + folder.path("f.prom"),
                                     "--also",
                                     "html:" + folder.path("f.html")};
  for (const int number : {1, 2}) {
    const std::string host = "node" + std::to_string(number);
    FakeNode node({{.address = "192.0.2." + std::to_string(number) + "/24"}});
    node.files.write("/proc/sys/kernel/hostname", host + "\n");
    node.files.write("/proc/sys/kernel/random/boot_id", host + "\n");
    node.run.collected_at = format_timestamp(std::time(nullptr));
    arguments.push_back(folder.write(host + ".json", rendered(node.judge(), "json")));
  }
  EXPECT_THAT(run_program(arguments).out, HasSubstr("\nnode2,mlx5_0/1,eth2,fabric,active,ConnectX-6 Dx,"));
  EXPECT_THAT(read_file(folder.path("f.prom")),
              HasSubstr(R"(rocecheck_node_result{command="fleet",host="node3",result="missing"} 1)"));
  EXPECT_THAT(read_file(folder.path("f.html")), HasSubstr("<td>node2 mlx5_0/1</td><td>ConnectX-6 Dx</td>"));
}

TEST(Csv, TextIsNeverAFormulaAndNumbersStayNumbers) {
  const SheetRow last = read_back(rendered(awkward_report(), "csv"), {{"message"}, {"observed"}}).rows.back();
  EXPECT_THAT(last.cell("message"), ::testing::StartsWith("'=1+1;'@x \"a\\b\""));
  EXPECT_EQ(last.cell("observed"), "-3");
  EXPECT_THAT(rendered(awkward_report(), "csv", {.table = "ports"}), HasSubstr("\n\"'=1+1"));
}

TEST(Csv, TableNeedsTheFormat) {
  const Outcome outcome = run_program({"plan", source_path("examples/plan/gpu-400g.csv"), "--table", "ports"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("add --format csv"));
}

TEST(Prometheus, HasVerdictsAndCountersByPortAndPriority) {
  const std::vector<std::string> lines = split(rendered(full_report(), "prometheus"), '\n');
  for (const char* line :
       {R"(rocecheck_verdict{command="check",verdict="pass"} 0)",
        R"(rocecheck_port_rx_discards_total{command="check",netdev="eth2",port="mlx5_0/1"} 7)",
        R"(rocecheck_priority_rx_discards_total{command="check",netdev="eth2",port="mlx5_0/1",priority="3"} 5)",
        R"(rocecheck_lane_errors_total{command="check",lane="2",netdev="eth2",port="mlx5_0/1"} 9)",
        "# TYPE rocecheck_port_rx_discards_total counter"}) {
    EXPECT_THAT(lines, Contains(line));
  }
}

TEST(Html, NamesTheInputAndTheFactsByDigest) {
  EXPECT_EQ(sha256_hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  const TempDir folder;
  const std::string list = source_path("examples/plan/storage-100g.csv");
  const std::string page =
      run_program({"plan", list, "--format", "html", "--also", "json:" + folder.path("r.json")}).out;
  EXPECT_THAT(page, HasSubstr(sha256_hex(read_file(list))));
  EXPECT_THAT(page, HasSubstr(sha256_hex(read_file(folder.path("r.json")))));
}

TEST(Html, OpensWithAConclusionAndClaimsOnlyWhatHoldsEverywhere) {
  const std::string page = rendered(full_report(), "html");
  EXPECT_LT(page.find("This does not pass"), page.find("Problems and fixes"));
  EXPECT_THAT(page, Not(HasSubstr(find_check("link.mtu")->title)));  // It passes on one of the two ports.
  EXPECT_THAT(page, HasSubstr(find_check("link.state")->title));
}

TEST(Html, OneMeasurementIsANumber) {
  Report report = FakeNode().judge({"link.state"});
  report.inventory.sections.edit(bench_section) = {{.from = "a", .to = "b", .size = 65536, .bandwidth_gbps = 97.5}};
  EXPECT_THAT(rendered(report, "html"), AllOf(HasSubstr("<b>97.5 Gb/s</b> at 64 KiB"), Not(HasSubstr("<svg"))));
}

TEST(Formats, NoneCarriesAnEscapeSequenceOrABadByte) {
  const Report report = awkward_report();
  for (const std::string& format : registered_names<Renderer>()) {
    const std::string text = rendered(report, format);
    EXPECT_EQ(text.find_first_of("\x1b\xff"), std::string::npos) << format;
  }
  for (const char* format : {"html", "junit"}) {
    EXPECT_THAT(rendered(report, format), AllOf(Not(HasSubstr("\n</td><script")), HasSubstr("&lt;script&gt;")))
        << format;
  }
}

}  // namespace
}  // namespace rocecheck::test::report_formats_test
