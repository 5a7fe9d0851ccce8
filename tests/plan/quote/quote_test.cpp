#include "core/documents.h"
#include "fleet/cluster.h"
#include "formats/workbook.h"
#include "fuzz/workbooks.h"
#include "node/model/optics.h"
#include "plan/lists.h"
#include "plan/model/plan.h"
#include "support/paths.h"

namespace rocecheck::test::plan_quote_test {
namespace {

/// Each line is "part,description,quantity", and the first is row 3.
std::string quote_text(const std::vector<std::string>& lines) {
  return "Quotation 17\nPart Number,Description,Qty\n" + join(lines, "\n") + "\n";
}

std::vector<Finding> faults(const std::vector<std::string>& lines, std::vector<std::string> options = {}) {
  options.insert(options.end(), {"--pcie-slot", "Gen5 x16"});
  return problems(judge_list(quote_text(lines), options));
}

auto just(const std::string& id, Status status, const std::string& message, const std::string& fix = "") {
  return ElementsAre(is("plan." + id, status, message, fix));
}

constexpr const char* cx6 = "MCX623106AN-CDAT,,16";
constexpr const char* cx7 = "MCX75310AAS-NEAT,,16";
constexpr const char* sn3700 = "MSN3700-CS2F,,1";
constexpr const char* sn5600 = "SN5600,,1";
constexpr const char* near = "MMA4Z00-NS400,,16";
constexpr const char* fibres = "MFP7E10-N030,,16";

TEST(Quote, SoundOnesPass) {
  for (const std::vector<std::string>& lines :
       std::vector<std::vector<std::string>>{{cx6, "MCP1600-C003E26N,,32", sn3700},
                                             {cx6, "MCP1600-C003E26N,,10", "MFA1A00-C010,,6", sn3700},
                                             {cx6, "MMA1B00-C100D,,64", ",OM4 MPO fibre 10 m,32", sn3700},
                                             {cx7, "MCP7Y00-N002,,8", sn5600},
                                             {cx7, near, fibres, "MMA4Z00-NS,,8", sn5600},
                                             {cx7, "MCP7Y00-N002,,8", "SN5600,,2", "MCP4Y10-N002,,4"},
                                             {"MCX631102AN-ADAT,,16", "MCP7F00-A003R26N,,8", sn3700}}) {
    EXPECT_THAT(faults(lines), IsEmpty()) << join(lines, "\n");
  }
}

TEST(Quote, NoRowVanishes) {
  const Report report = judge_list(
      "Pos,Part No.,Description,Qty,Price\nNetwork,,,,\n1,MCX623106AN-CDAT,,#REF!,1\n"
      "#2,X-1,Asset tags,1,\n3,SN5600,,0,\n4,SN5600,,some,\n5,#N/A,Rail kit,4,\n,,,,99\n");
  std::vector<std::string> kinds;
  for (const QuoteLine& line : report.inventory.sections.get(plan_section).quote->lines) {
    kinds.push_back(name_of(line.kind));
  }
  EXPECT_THAT(kinds, ElementsAre("irrelevant", "unknown", "other", "irrelevant", "unknown", "unknown", "irrelevant"));
  EXPECT_EQ(report.verdict, Verdict::incomplete);
}

TEST(Quote, AnUnknownNetworkPartHoldsItUpUntilItIsSetAside) {
  const std::vector<std::string> lines{cx6, "MCP1600-C003E26N,,32", sn3700, "X-48,Management switch,1"};
  EXPECT_THAT(faults(lines), just("lines", Status::unknown, "X-48", "--ignore-rows 6"));
  EXPECT_THAT(faults(lines, {"--ignore-rows", "6"}), IsEmpty());
  EXPECT_THAT(run_plan(quote_text(lines), {"--ignore-rows", "60"}).err, HasSubstr("no line in that row"));
}

TEST(Quote, WhatItCannotSayIsAskedForByName) {
  EXPECT_THAT(
      problems(judge_list(quote_text({cx7, "MCP7Y00-N002,,8"}))),
      ElementsAre(is(Status::unknown, "PCIe slot", "--pcie-slot"), is(Status::unknown, "switch", "--switch-model")));
  EXPECT_THAT(faults({cx7, "MCP7Y00-N002,,8"}, {"--switch-model", "SN5600"}), IsEmpty());
  const std::vector<std::string> laid{cx7, near, "MMA4Z00-NS,,8", sn5600};
  EXPECT_THAT(faults(laid), just("parts", Status::unknown, "length", "--length"));
  EXPECT_THAT(faults(laid, {"--length", "40m", "--fibre", "OM3"}), just("reach", Status::fail, "30 m on OM3"));
}

TEST(Quote, EachEndTakesItsOwnPlug) {
  EXPECT_THAT(faults({cx6, "MCP2M00-A003E26N,,32", sn3700}), just("cage", Status::fail, "with SFP28"));
  EXPECT_THAT(faults({cx7, "MCP4Y10-N002,,16", sn5600}), just("cage", Status::fail, "OSFP-finned", "OSFP to 2xOSFP"));
  EXPECT_THAT(faults({cx7, "MCP7Y00-N002-FLT,,8", sn5600}), just("cage", Status::fail, "OSFP-flat"));
  EXPECT_THAT(faults({cx7, "MMA4Z00-NS,,24", fibres, sn5600}), just("cage", Status::fail, "OSFP-finned", "flat-top"));
  EXPECT_THAT(faults({cx7, "MCP7Y00-N002,,8", "MCP2M00-A003E26N,,8", sn5600}), just("unused", Status::warn, "SFP28"));
}

TEST(Quote, AnOpticNeedsItsPartnerAndItsFibre) {
  EXPECT_THAT(faults({cx7, near, fibres, sn5600}), just("far-end", Status::fail, "modules for 0", "finned OSFP"));
  EXPECT_THAT(faults({cx7, near, fibres, "MMA4Z00-NS,,7", sn5600}), just("far-end", Status::fail, "modules for 14"));
  EXPECT_THAT(faults({cx7, near, fibres, "MMS4X00-NS,,8", sn5600}),
              just("far-end", Status::fail, "(MMS4X00-NS) is 2x400G DR4"));
  EXPECT_THAT(faults({cx7, near, "MFP7E30-N030,,16", "MMA4Z00-NS,,8", sn5600}),
              Contains(is("plan.far-end", Status::fail, "need multimode MPO-12 fibre")));
  EXPECT_THAT(faults({cx7, near, "MFP7E10-N100,,16", "MMA4Z00-NS,,8", sn5600}),
              just("reach", Status::fail, "reaches 50 m"));
  EXPECT_THAT(faults({cx6, "MMA1B00-C100D,,32", ",OM4 MPO fibre 10 m,32", sn3700}),
              just("far-end", Status::fail, "modules for 0"));
}

TEST(Quote, BothEndsOfAFibreMustMate) {
  const auto over = [](const std::string& fibre) { return faults({cx7, near, fibre, "MMA4Z00-NS,,8", sn5600}); };
  for (const char* ends : {"MPO-12/APC to MPO-12/APC", "MTP/MPO", "MPO-8", "MPO 50/125", "MTP 8F"}) {
    EXPECT_THAT(over(fmt::format(",OM4 {} fibre 10 m,16", ends)), IsEmpty()) << ends;
  }
  for (const char* ends :
       {"MPO-16", "MPO 16 APC", "MPO16F-MPO16F", "duplex", "MPO-12 to LC", "SC", "MPO-24 to MPO-12"}) {
    EXPECT_THAT(over(fmt::format(",OM4 {} fibre 10 m,16", ends)), Contains(is("plan.far-end", Status::fail))) << ends;
  }
  for (const char* count : {"24 fibres", "288F", "16-core", "24fiber", "2x12F", "fibre count 24 OM4", "Base-16 OM4"}) {
    const Report report = judge_list(quote_text({fmt::format(",OM4 MPO trunk {} 10 m,16", count)}));
    EXPECT_THAT(report.inventory.sections.get(plan_section).quote->lines.at(0).reading,
                HasSubstr("name its connectors"));
  }
  for (const char* trunk :
       {"MPO-12 trunk 24F", "MPO trunk F24", "MPO trunk 50 fibres", "MPO-16 trunk 32 fibres", "LC trunk 12 core",
        "duplex trunk 12 core", "LC trunk 6 pairs", "MPO cable 16 core (switch side)"}) {
    EXPECT_THAT(over(fmt::format(",OM4 {} 10 m,8", trunk)),
                Contains(is("plan.lines", Status::unknown, "several links")));
  }
  for (const char* one_link : {"MPO-12 12F fibre 10 m", "MPO fibre 10 m for 32 core switches",
                               "MPO-12 fibre 10 m 8 fibers 40 Gb", "MPO-12 fibre 10 m TIA-568-C"}) {
    EXPECT_THAT(over(fmt::format(",OM4 {},16", one_link)), IsEmpty()) << one_link;
  }
  EXPECT_THAT(over("104580,Fibre OM4 MPO-12 10 m,16"), IsEmpty());
  EXPECT_THAT(over(",OM4 MPO fibre 4 fibres 10 m,16"), Contains(is("plan.lines", Status::unknown, "too few")));
  EXPECT_THAT(over("MFP7E20-N010,,16"), Contains(is("plan.far-end", Status::fail))) << "each branch has half the lanes";
}

TEST(Quote, ABreakoutFibreHasFourPairsHoweverItIsWritten) {
  for (const char* ends : {"MPO to 4xLC fan-out", "MTP to 4 LC duplex", "MPO-12 to 8xLC"}) {
    const Report report = judge_list(quote_text({fmt::format(",OM4 {} cable 10 m,4", ends)}));
    EXPECT_THAT(report.inventory.sections.get(plan_section).quote->lines.at(0).reading, HasSubstr("fibre 1 to 4"))
        << ends;
  }
}

TEST(Quote, ACardOrAKitIsNoCable) {
  for (const char* line : {"AOC-S3908L-H8IR-16DD,12Gb/s RAID controller,8", "AOC-S25GC-I2S,,8",
                           "NXK-ACC-KIT-1RU,Nexus accessory kit,1", "T62100-SO-CR,2x100G QSFP28 adapter,8"}) {
    const Report report = judge_list(quote_text({line}));
    EXPECT_FALSE(report.inventory.sections.get(plan_section).quote->lines.at(0).is_network_part()) << line;
  }
}

TEST(Quote, ALineThatMayNotCountIsAskedAbout) {
  for (const char* rest : {",Optional items,\nMMA4Z00-NS,,8", "MMA4Z00-NS,Optional,8",
                           "MMA4Z00-NS,quantity per server,8", "MMA4Z00-NS,pack of 2,8", "MMA4Z00-NS,Cold spare,8"}) {
    EXPECT_THAT(faults({cx7, near, fibres, sn5600, rest}), Contains(is("plan.lines", Status::unknown, "but it")))
        << rest;
  }
  EXPECT_THAT(faults({cx7, near, fibres, sn5600, ",Options (not in total),", ",Network,", "MMA4Z00-NS,,8"}),
              Contains(is("plan.lines", Status::unknown)));
  for (const char* line : {",Optional: 5 year warranty on request,", ",Freight is not included in the prices,",
                           ",Cables (including spares),", "S-1,Server with 8 GPUs per node,2"}) {
    EXPECT_THAT(faults({line, cx7, near, fibres, sn5600, "MMA4Z00-NS,single pack,8"}), IsEmpty()) << line;
  }
}

TEST(Quote, QuantitiesMustAddUp) {
  EXPECT_THAT(faults({cx7, "MCP7Y00-N002,,7", sn5600}), just("quantities", Status::fail, "for 14", "2 more"));
  EXPECT_THAT(faults({cx6, "MCP1600-C003E26N,,30", sn3700}), just("quantities", Status::warn, "32 ports", "2 more"));
  EXPECT_THAT(faults({"MCX623106AN-CDAT,,32", "MCP1600-C003E26N,,64", sn3700}),
              just("switch-ports", Status::fail, "at least 2"));
  EXPECT_THAT(faults({cx7, "MCP7Y00-N002,,8", sn5600}, {"--nodes", "3"}), just("nodes", Status::fail, "16 links"));
}

TEST(Quote, SwitchesMustBeJoined) {
  EXPECT_THAT(faults({cx7, "MCP7Y00-N002,,8", "SN5600,,2"}), just("uplinks", Status::warn, "left to join the 2"));
  EXPECT_THAT(faults({cx7, "MCP7Y00-N002,,8", "SN5600,,2", "MCP4Y10-N002,,1"}), just("uplinks", Status::warn, "4:1"));
  EXPECT_THAT(faults({cx7, "MCP7Y00-N002,,8", "SN5600,,2"}, {"--oversubscription", "1"}),
              just("uplinks", Status::fail, "left to join"));
}

TEST(Quote, ASlowerLinkIsNoted) {
  const std::vector<std::string> lines{"MCX623105AN-VDAT,,16", "MCP1600-C003E26N,,16", sn3700};
  EXPECT_THAT(faults(lines), just("speed", Status::warn, "has 200G", "--speed 100G"));
  EXPECT_THAT(faults(lines, {"--speed", "100G"}), IsEmpty());
}

TEST(Quote, InfinibandPartsAreFound) {
  EXPECT_THAT(faults({cx7, "MCP7Y00-N002,,8", "MQM9700-NS2F,,1"}), just("lossless", Status::fail, "InfiniBand"));
  EXPECT_THAT(faults({cx7, "MCP7Y00-N002,,8", sn5600, "MQM9700-NS2F,,1"}), just("infiniband", Status::fail, "MQM9700"));
  EXPECT_THAT(faults({cx6, "MCP1600-E002E30,,32", sn3700}), just("infiniband", Status::warn, "sold for InfiniBand"));
}

TEST(Workbook, OneThatLibreOfficeSavedReadsLikeItsCsv) {
  const auto findings = [](const char* file) {
    return run_program({"plan", source_path(file), "--pcie-slot", "Gen5 x16", "--nodes", "64", "--format", "csv"});
  };
  const Outcome text = findings("examples/plan/quote-64-gpu.csv");
  EXPECT_EQ(text.code, 0);
  EXPECT_THAT(text.out,
              AllOf(HasSubstr("no oversubscription"), HasSubstr("each node has 8 links"), Not(HasSubstr(",warn,"))));
  EXPECT_EQ(findings("tests/fuzz/inputs/workbooks/libreoffice.xlsx").out, text.out);
}

std::string sheet_of(const std::string& rows) {
  return "<x:worksheet><x:sheetData>" + rows + "</x:sheetData></x:worksheet>";
}

TEST(Workbook, CellsKeepTheirPlaces) {
  const std::string sheet = sheet_of(R"(<row r="2"><c r="B2" t="s"><v>0</v></c><c><f>1+1</f></c></row>
      <row><c t="inlineStr"><is><r><t>19" </t></r><r><t>rack</t></r></is></c><c r="C3" t="e"><v>#REF!</v></c></row>)");
  EXPECT_EQ(read_workbook(workbook_of({sheet}), "w").at(0).csv,
            "\n,\"Part Number\",\"#N/A\"\n\"19\"\" rack\",,\"#REF!\"\n");
}

TEST(Workbook, OfTwoSheetsWithPartsNeitherIsGuessed) {
  const std::string sheet = read_file(source_path("tests/fuzz/inputs/workbooks/sheet"));
  EXPECT_THAT(run_plan(workbook_of({sheet, sheet})).err, HasSubstr("choose one of S1, S2 with --sheet"));
  EXPECT_THAT(run_plan(workbook_of({sheet, sheet}), {"--sheet", "s2"}).out,
              HasSubstr("Sheets that were not read: S1."));
}

TEST(Workbook, APdfIsRefusedWithWhatToAskFor) {
  EXPECT_THAT(run_plan("%PDF-1.7\n%\xe2\xe3\xcf\xd3\n").err, HasSubstr("ask for the quote as xlsx or CSV"));
}

TEST(Workbook, WhatIsTooLargeOrDamagedIsRefused) {
  std::string wide;
  for (int row = 0; row < 5000; ++row) {
    wide += R"(<row><c r="ALL1"><v>1</v></c></row>)";
  }
  EXPECT_THAT(run_plan(workbook_of({sheet_of(wide)})).err, HasSubstr("more text than the limit of 4 MiB"));
  EXPECT_THAT(run_plan(workbook_of({sheet_of(R"(<row><c t="s"><v>7</v></c></row>)")})).err, HasSubstr("damaged"));
  EXPECT_THAT(run_plan(zip_of({{"content.xml", "<a/>"}})).err, HasSubstr("no xlsx workbook"));
  EXPECT_THAT([] { read_workbook(zip_of({{"xl/a.xml", std::string(max_workbook_xml_bytes + 1, ' ')}}), "w"); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("the limit of 32 MiB")));
}

/// Two nodes with one adapter and one cable each, held to a quote for two.
class Delivery : public ::testing::Test {
 protected:
  Delivery() {
    run_plan(quote_text({"MCX623106AN-CDAT,,2", "MCP1600-C003E26N,,2", sn3700}),
             {"--nodes", "2", "--pcie-slot", "Gen4 x16", "--write-policy", policy});
    deliver(1, "MCX623106AN-CDAT");
  }

  void deliver(int number, const Seen<std::string>& part) const {
    Report report = node_report(number);
    Device& device = report.inventory.devices.at(0);
    device.model = "ConnectX-6 Dx";
    device.part_number = part;
    device.serial = "CARD" + std::to_string(number);
    report.inventory.sections.edit(transceivers_section) = {
        {.port = "eth2", .part = "MCP1600-C003E26N", .serial = "CABLE" + std::to_string(number)}};
    cluster.save(report);
  }

  std::vector<Finding> received() const {
    return findings_of(cluster.merge({"--policy", policy, "--only", "plan.received"}), "plan.received");
  }

  Cluster cluster{0};
  std::string policy = cluster.files.path("policy.json");
};

TEST_F(Delivery, EveryPartNumberIsCounted) {
  deliver(2, "MCX623106AN-CDAT");
  EXPECT_THAT(received(), ElementsAre(is(Status::pass, "2 of the 2"), is(Status::pass, "2 of the 2")));
}

TEST_F(Delivery, AnotherVariantOfTheBoardIsASubstitute) {
  deliver(2, "MCX623106AC-CDAT");
  EXPECT_THAT(received(), Contains(is(Status::warn, "1 of the 2")));
}

TEST_F(Delivery, TheMakersNumberMayStandInTheDescription) {
  run_plan(quote_text({"X-17,NVIDIA MCX623106AC-CDAT,2", "MCP1600-C003E26N,,2", sn3700}),
           {"--nodes", "2", "--pcie-slot", "Gen4 x16", "--write-policy", policy});
  deliver(2, "MCX623106AC-CDAT");
  EXPECT_THAT(received(), Contains(is(Status::warn, "1 of the 2")));
  deliver(1, "MCX623106AC-CDAT");
  EXPECT_THAT(received(), Each(is(Status::pass)));
}

TEST_F(Delivery, APartNumberThatWasNotSeenIsNoMatch) {
  deliver(2, Unseen{Gap::forbidden, "vpd"});
  EXPECT_THAT(received(), Contains(is(Status::unknown, "1 only by model")));
}

TEST_F(Delivery, ThePageShowsASubstituteTheShortfallAndTheSerials) {
  deliver(2, "MCX623105AN-VDAT");
  EXPECT_THAT(received(), Contains(is(Status::warn, "1 of the 2")));
  EXPECT_THAT(cluster.run({"--policy", policy, "--format", "html"}).out,
              AllOf(HasSubstr("<td>2</td><td>2</td><td>1</td><td>1 short</td>"),
                    HasSubstr("not on the order, in node2"), HasSubstr("2 of 2 nodes reported"),
                    HasSubstr("The order is that of"), HasSubstr("count by hand"), HasSubstr("CABLE1, CABLE2")));
  EXPECT_THAT(cluster.run({"--format", "csv", "--table", "assets"}).out,
              AllOf(HasSubstr(",MCX623105AN-VDAT,CARD2,"), HasSubstr("\nnode2,transceiver,")));
}

}  // namespace
}  // namespace rocecheck::test::plan_quote_test
