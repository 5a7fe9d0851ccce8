#include <set>

#include "core/profiles.h"
#include "plan/catalogue.h"
#include "plan/identify.h"
#include "plan/lists.h"
#include "plan/model/planned_link.h"

namespace rocecheck::test::plan_reading_test {
namespace {

using namespace std::string_literals;

constexpr const char* clean =
    "count,nic,firmware,pcie_slot,speed,cable,cable_vendor,length_m,switch\n"
    "64,ConnectX-6 Dx,22.43.4100,Gen4 x16,100G,DAC,NVIDIA,2.5,SN3700\n"
    "1024,ConnectX-6 Dx,22.43.4100,Gen3 x8,100G,DAC,NVIDIA,7,SN3700\n";

TEST(PartsList, SavedAnyWayItGivesTheSameFindings) {
  const std::string expected = run_plan(clean, {"--format", "csv"}).out;
  ASSERT_THAT(expected, HasSubstr("the run is 2.5 m"));
  for (
      const char* list :
      {"\xef\xbb\xbfOrder 17;;\r\n;;\r\nSWITCH;Length (m);Qty;NIC;Price;PCIe Slot;Speed;Cable;Cable Vendor;Firmware\r\n"
       "sn3700;2,5 m;64;cx6 dx;1.234,50;PCIe 4.0 x16;100GbE;dac;Mellanox;22.43.4100\r\n;;;;;;;;;\r\n"
       "MSN3700-VS2F;7m;1.024;connectx-6dx;;x8 gen 3;100 Gb/s;Passive copper "
       "cable;nvidia;v22.43.4100\r\n;;1088;;;;;;;\r\n",
       "采购清单\n数量\t网卡型号\t固件版本\tPCIe插槽\t速率\t线缆类型\t线缆厂商\t长度（米）\t交换机\n"
       "64\tCX6-DX\t22.43.4100\tPCIe4.0×16\t100GE\t100G铜缆\t英伟达\t2.5米\tSN3700\n"
       "1 024\tNVIDIA® ConnectX®-6 Dx 网卡\t22.43.4100\tGen3x8\t100\tDAC\tNVIDIA\t700cm\tNVIDIA Spectrum-2 "
       "SN3700\n合计\t\t\t\t\t\t\t\t\n",
       "count;nic;firmware;pcie_slot;speed;cable;cable_vendor;length_m;switch\n"
       "6.40E+01;ConnectX-6 Dx;22.43.4100;Gen4 x16;1.00E+02;DAC;NVIDIA;2.5E+00;SN3700\n"
       "1.024E+03;ConnectX-6 Dx;22.43.4100;Gen3 x8;100G;DAC;NVIDIA;70,0e-01 m;SN3700\n",
       R"([{"count": 64, "nic": "ConnectX-6 Dx", "firmware": "22.43.4100", "pcie_slot": "Gen4 x16", "speed": 100, "cable": "DAC",
                "cable_vendor": "NVIDIA", "length_m": 2.5, "switch": "SN3700", "note": null},
               {"count": 1024, "nic": "ConnectX-6 Dx", "firmware": "22.43.4100", "pcie_slot": "Gen3 x8", "speed": "100G", "cable": "DAC",
                "cable_vendor": "NVIDIA", "length_m": 7, "switch": "SN3700"}])"}) {
    const Outcome outcome = run_plan(list, {"--format", "csv"});
    EXPECT_EQ(outcome.out, expected) << outcome.err;
  }
}

TEST(PartsList, AnotherEncodingIsNamed) {
  std::string wide = "\xff\xfe";
  for (const char letter : std::string_view(clean)) {
    wide += {letter, '\0'};
  }
  EXPECT_THAT(run_plan(wide.substr(2)).err, HasSubstr("--encoding"));
  EXPECT_EQ(run_plan(wide, {"--format", "csv"}).out, run_plan(clean, {"--format", "csv"}).out);
  EXPECT_EQ(run_plan(wide, {"--encoding", "utf-16", "--format", "csv"}).out, run_plan(clean, {"--format", "csv"}).out);
  const Outcome workbook = run_plan("PK\x03\x04\x14\0"s);
  EXPECT_EQ(workbook.code, 2);
  EXPECT_THAT(workbook.err, HasSubstr("save the sheet as \"CSV UTF-8\""));
}

TEST(PartsList, ABadCellIsNamedByRowAndColumn) {
  for (const auto& [column, cell] : std::vector<std::pair<std::string, std::string>>{{"count", "many"},
                                                                                     {"count", "-4"},
                                                                                     {"count", "2.5"},
                                                                                     {"count", "0"},
                                                                                     {"count", "64.000"},
                                                                                     {"length_m", "1,500"},
                                                                                     {"length_m", "3-5 m"},
                                                                                     {"length_m", "-3"},
                                                                                     {"length_m", "2E+"},
                                                                                     {"speed", "2x100G"},
                                                                                     {"speed", "100000"},
                                                                                     {"pcie_slot", "x16"},
                                                                                     {"pcie_slot", "OCP 3.0 x16"},
                                                                                     {"pcie_slot", "Gen4 x16 (x8)"},
                                                                                     {"firmware", "new"},
                                                                                     {"fec", "yes"}}) {
    const Outcome outcome = run_plan(list_of({{}, {{column, cell}}}));
    EXPECT_EQ(outcome.code, 2) << cell;
    EXPECT_THAT(outcome.err,
                AllOf(HasSubstr("parts.csv: row 3, column "), HasSubstr("(" + column + "): \"" + cell + "\" is not")));
  }
  EXPECT_THAT(run_plan("count,nic\n").err, HasSubstr("has no rows"));
  EXPECT_THAT(run_plan(R"({"count": 1})").err, HasSubstr("expected a list of objects"));
}

TEST(PartsList, AFormulaThatFailedIsNeitherACommentNorABlank) {
  const std::string header = "count,nic,fibre\n64,CX7,\n# spare\n";
  for (const char* row : {"#N/A,CX7,", "#REF!,CX7,", "#DIV/0!,CX7,", "#WERT!,CX7,", "8,CX7,#N/A", "8,Err:502,"}) {
    EXPECT_THAT(run_plan(header + row).err, AllOf(HasSubstr("row 4"), HasSubstr("a formula that failed"))) << row;
  }
}

TEST(PartsList, ARowWithPartsIsNeverTakenForATotal) {
  EXPECT_EQ(run_plan(list_of({{}, {{"length_m", "7"}, {"cable_vendor", "Total"}}})).code, 1);
}

PlanRow identified(PlanRow row) {
  static const Catalogue catalogue = built_in_catalogue();
  Plan plan{.rows = {std::move(row)}};
  identify_parts(plan, catalogue, profiles_for({}), "list");
  return plan.rows.front();
}

TEST(Catalogue, PartsAreKnownAsBuyersWriteThem) {
  for (const auto& [written, model] :
       Cells{{"CX6 Dx", "ConnectX-6 Dx"},
             {"connectx-6dx", "ConnectX-6 Dx"},
             {"MCX623106AN-CDAT", "ConnectX-6 Dx"},
             {"Mellanox ConnectX-6 Dx EN 100GbE dual-port QSFP56 (MCX623106AC-CDAT)", "ConnectX-6 Dx"},
             {"ConnectX-6", "ConnectX-6"},
             {"MCX516A-CDAT", "ConnectX-5 Ex"},
             {"BCM57508", "BCM57508"},
             {"Broadcom P2100G", "BCM57508"},
             {"T62100-CR", "T6"},
             {"Intel E810-CQDA2", "E810-C"},
             {"BlueField 3", "BlueField-3"},
             {"ConnectX 7 400 GbE OSFP", "ConnectX-7"}}) {
    EXPECT_EQ(identified({.nic = {written}}).nic.name, model) << written;
  }
  for (const auto& [written, name] : Cells{{"MSN3700-CS2F", "SN3700C"},
                                           {"Cisco Nexus 9336C-FX2", "Nexus 9336C-FX2"},
                                           {"SN2700 32x100G QSFP28", "SN2700"},
                                           {"Juniper QFX5120-32C-AFO", "QFX5120-32C"},
                                           {"华为 CloudEngine 8850-64CQ-EI", "CE8850-64CQ-EI"}}) {
    EXPECT_EQ(identified({.switch_ = {written}}).switch_.name, name) << written;
  }
}

TEST(Catalogue, NothingIsGuessed) {
  for (const auto& [written, near] : Cells{{"ConnectX-6 Ex", "ConnectX-6 Dx"},
                                           {"Conectx-7", "ConnectX-7"},
                                           {"E810", "E810-XXV"},
                                           {"Thor 2", "BCM57608"},
                                           {"MCX516A-CCAT or MCX512A-ACAT", "MCX516A-CCAT"},
                                           {"MCX623106AN-CXAT", "MCX623106AN-CDAT"},
                                           {"ConnectX-5 MCX623106AN-CDAT", "MCX623106AN-CDAT"}}) {
    const NamedPart nic = identified({.nic = {written}}).nic;
    EXPECT_EQ(nic.name, "") << written;
    EXPECT_THAT(nic.nearest, Contains(near)) << written;
  }
  for (const auto& [written, near] :
       Cells{{"QFX5120", "QFX5120-32C"}, {"SN3700 100G", "SN3700C"}, {"Nexus 9000", "Nexus 93180YC-EX"}}) {
    const NamedPart part = identified({.switch_ = {written}}).switch_;
    EXPECT_EQ(part.name, "") << written;
    EXPECT_THAT(part.nearest, Contains(near)) << written;
  }
  for (const char* written : {"optics", "QSFP28", "DAC or AOC", "400G DR4", "*"}) {
    EXPECT_EQ(identified({.speed_gbps = 100, .cable = {written}}).cable.name, "") << written;
  }
}

TEST(Catalogue, EveryEntryIsValidFoundByItsNameAndSourcedOrMarked) {
  const Catalogue catalogue = built_in_catalogue();
  const Profiles profiles = profiles_for({});
  validate(catalogue, catalogue, "");
  const auto is_primary = [](const std::string& source) {
    return !std::set<std::string>{"", "switch-table", "opn-list", "thor-2", "aoc", "400g-optics", "device-types"}
                .contains(source);
  };
  Plan plan;
  for (const Adapter& adapter : catalogue.adapters) {
    EXPECT_NE(hardware_named(profiles, adapter.name).model, nullptr) << adapter.name;
    EXPECT_TRUE(adapter.ports.empty() || is_primary(adapter.source) || contains(adapter.unconfirmed, "ports"))
        << adapter.name;
    plan.rows.push_back({.nic = {adapter.name}});
    for (const Board& board : adapter.boards) {
      EXPECT_TRUE(is_primary(board.source) || contains(board.unconfirmed, "ports")) << board.name;
      plan.rows.push_back({.nic = {board.name}});
    }
  }
  for (const SwitchProduct& product : catalogue.switches) {
    EXPECT_TRUE(is_primary(product.source) || contains(product.unconfirmed, "ports")) << product.name;
    plan.rows.push_back({.switch_ = {product.name}});
  }
  for (const Medium& medium : catalogue.media) {
    EXPECT_TRUE(is_primary(medium.source) || contains(medium.unconfirmed, "reach_m")) << medium.name;
    plan.rows.push_back({.speed_gbps = medium.speed_gbps, .cable = {medium.name}});
  }
  identify_parts(plan, catalogue, profiles, "list");
  for (const PlanRow& row : plan.rows) {
    EXPECT_EQ(row.nic_details.board.empty() ? row.nic.name : row.nic_details.board, row.nic.written);
    EXPECT_EQ(row.switch_.name, row.switch_.written);
    EXPECT_TRUE(row.cable.written.empty() || contains(row.cable_details.media, row.cable.written)) << row.cable.written;
  }
  for (const Profile& profile : profiles.all) {
    for (const NicModel& model : profile.models) {
      EXPECT_TRUE(model.speeds_gbps.empty() || find_named(catalogue.adapters, model.name) != nullptr) << model.name;
    }
  }
}

TEST(Catalogue, ASiteFileWithAMistakeIsRefused) {
  const TempDir folder;
  for (
      const auto& [text, cause] : Cells{
          {R"({"switchs": []})", "closest is \"switches\""},
          {R"({"switches": [{"name": "X", "system": "EOS", "ports": [{"count": 8, "cage": "QSFP29"}]}]})",
           "/switches/0/ports/0/cage"},
          {R"({"codes": [{"pattern": "x(", "means": "DAC"}]})", "/codes/0: the pattern"},
          {R"x({"codes": [{"pattern": "x(1)", "means": "{2} DAC"}]})x", "/codes/0: `means`"},
          {R"({"adapters": [{"name": "Nonesuch"}]})", "no profile has a model"},
          {R"({"switches": [{"name": "X", "system": "EOS", "ports": [{"count": 8, "cage": "QSFP28"}], "unconfirmed": ["port"]}]})",
           "/unconfirmed"},
          {R"({"media": [{"name": "X", "speed_gbps": 100, "reach_m": 3, "lane_gbps": [0]}]})", "/media/0/lane_gbps"}}) {
    const Outcome outcome = run_plan(clean, {"--catalogue", folder.write("site.json", text)});
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace rocecheck::test::plan_reading_test
