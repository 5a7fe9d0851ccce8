#include "bench/model/bench.h"
#include "plan/lists.h"
#include "support/paths.h"

namespace rocecheck::test::plan_mistakes_test {
namespace {

std::vector<Finding> problems_of(const Cells& row, const std::vector<std::string>& options = {}) {
  return problems(judge_list(list_of({row}), options));
}

auto only(const std::string& id, Status status, const std::string& message, const std::string& fix = "") {
  return ElementsAre(is("plan." + id, status, message, fix));
}

Cells gpu(Cells changes) {
  changes.insert(
      {{"nic", "ConnectX-7"}, {"pcie_slot", "Gen5 x16"}, {"speed", "400G"}, {"switch", "SN5600"}, {"length_m", "2"}});
  return changes;
}

TEST(Plan, SoundListsPass) {
  for (const char* name : {"storage-100g.csv", "gpu-400g.csv"}) {
    const Outcome outcome = run_program({"plan", source_path(std::string("examples/plan/") + name)});
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_THAT(outcome.out, ::testing::StartsWith("PASS  score 100"));
  }
  for (const Cells& row : std::vector<Cells>{
           {},
           gpu({}),
           gpu({{"cable", "DR4"}, {"switch", "SN4700"}, {"length_m", "80"}}),
           {{"switch", "SN4700"}},
           {{"cable", "100G 4x25G QSFP28 DAC"}},
           {{"cable", "200G QSFP56 to 2x100G QSFP56 DAC"}},
           {{"nic", "CX6 Lx"}, {"speed", "25"}, {"switch", "SN2410"}, {"pcie_slot", "Gen3 x8"}},
           {{"nic", "MCX512A-ACAT"}, {"speed", "25"}, {"cable", "QSFP28 to 4xSFP28 DAC"}, {"switch", "SN2700"}},
           {{"nic", "BCM57508"},
            {"cable", "QSFP-100G-SR4"},
            {"cable_vendor", "cisco"},
            {"switch", "N9K-C9336C-FX2"}}}) {
    EXPECT_THAT(problems_of(row), IsEmpty()) << list_of({row});
  }
}

TEST(Plan, ANicWithoutRoceV2Fails) {
  const Cells forty{{"nic", "ConnectX-3"}, {"speed", "40G"}};
  EXPECT_THAT(problems_of(forty), only("transport", Status::fail, "RoCE v1 alone"));
  EXPECT_THAT(problems_of({{"nic", "ConnectX-3 Pro"}, {"speed", "40G"}}), IsEmpty());
  EXPECT_THAT(problems_of({{"nic", "T62100-CR"}}),
              only("transport", Status::fail, "T6 speaks iWARP", "--profile chelsio"));
  EXPECT_THAT(problems_of({{"nic", "T62100-CR"}}, {"--profile", "chelsio"}), IsEmpty());
  EXPECT_EQ(run_plan(list_of({forty})).code, 1);
}

TEST(Plan, IwarpBesideRoceIsOneFailure) {
  const std::string list = list_of({{}, {{"nic", "Chelsio T6"}}});
  EXPECT_THAT(problems(judge_list(list)), only("mixed-transport", Status::fail, "iWARP: item 2 (T6). RoCE: item 1"));
  EXPECT_THAT(problems(judge_list(list, {"--profile", "chelsio"})), only("mixed-transport", Status::fail, "iWARP"));
}

TEST(Plan, Firmware) {
  EXPECT_THAT(problems_of({{"firmware", "28.43.4100"}}), only("firmware", Status::fail, "start with 22"));
  EXPECT_THAT(problems_of({{"firmware", "22.31.1014"}}), only("firmware", Status::warn, "older than 22.35.2000"));
  EXPECT_THAT(problems(judge_list(list_of({{{"firmware", "22.43.4100"}}, {{"firmware", "22.39.5124"}}}))),
              only("mixed-firmware", Status::warn, "22.39.5124 and 22.43.4100"));
}

TEST(Plan, EachPartMustHaveTheSpeed) {
  EXPECT_THAT(problems_of({{"nic", "ConnectX-6 Lx"}}), only("speed", Status::fail, "Lx runs at 50G at most"));
  EXPECT_THAT(problems_of({{"nic", "ConnectX-6 Dx 25GbE"}}), only("speed", Status::fail, "25G at most"));
  EXPECT_THAT(problems_of({{"nic", "MCX623106AN-CDAT"}, {"speed", "200G"}}),
              only("speed", Status::fail, "100G at most"));
  EXPECT_THAT(problems_of({{"speed", "200G"}, {"switch", "SN3700C"}}),
              only("speed", Status::fail, "SN3700C runs at 100G"));
  EXPECT_THAT(problems_of({{"speed", "200G"}, {"cable", "100G DAC"}}), only("speed", Status::fail, "DAC runs at 100G"));
  EXPECT_THAT(problems_of({{"speed", "200G"}, {"cable", "100G CWDM4"}}),
              only("speed", Status::fail, "CWDM4 runs at 100G"));
  EXPECT_THAT(problems_of({{"cable", "SR"}}), only("parts", Status::unknown, "nearest: 100G SR4"));
}

TEST(Plan, ACableCannotConvertLanes) {
  EXPECT_THAT(problems_of(gpu({{"switch", "SN4700"}})),
              only("lanes", Status::fail, "400G as 4x100G, the SN4700 as 8x50G", "Use 400G SR4"));
  EXPECT_THAT(problems_of(gpu({{"cable", "SR8"}})), only("lanes", Status::fail, "SR8 passes on 8x50G"));
}

TEST(Plan, PlugsMustFit) {
  EXPECT_THAT(problems_of(gpu({{"nic", "MCX715105AS-WEAT"}, {"cable", "OSFP DAC"}})),
              only("cage", Status::fail, "has QSFP112 and the SN5600 has OSFP", "OSFP to 2xQSFP112 DAC"));
  EXPECT_THAT(problems_of(gpu({{"nic", "MCX715105AS-WEAT"}, {"cable", "OSFP to 2xQSFP112 DAC"}})), IsEmpty());
  EXPECT_THAT(problems_of({{"cable", "QSFP-DD DAC"}, {"switch", "SN4700"}}), only("cage", Status::fail, "QSFP-DD"));
  EXPECT_THAT(problems_of({{"cable", "QSFP28 DAC"}, {"speed", "200"}}), only("cage", Status::fail, "at 200G"));
  EXPECT_THAT(problems_of({{"cable", "2x100G DAC"}, {"switch", "SN2700"}}), only("cage", Status::fail, "breakout"));
  EXPECT_THAT(problems_of({{"nic", "MCX512A-ACAT"}, {"speed", "25"}, {"switch", "SN2700"}}),
              only("cage", Status::warn, "a plug for each", "QSFP28 to 4xSFP28 DAC"));
}

TEST(Plan, TheSlotMustCarryTheSpeed) {
  EXPECT_THAT(problems_of({{"pcie_slot", "Gen3 x8"}}),
              only("pcie", Status::fail, "58 Gb/s at most, and 100G needs 98", "Gen4 x16"));
  EXPECT_THAT(problems_of({{"pcie_slot", "Gen5 x8"}, {"speed", "200G"}}),
              only("pcie", Status::fail, "runs at Gen4 x8"));
  EXPECT_THAT(problems_of({{"nic", "MCX516A-CCAT"}, {"nodes", "32"}}), only("pcie", Status::warn, "not for 2 at once"));
  EXPECT_THAT(problems_of({{"nic", "MCX516A-CCAT"}, {"nodes", "64"}}), IsEmpty());
}

TEST(Plan, ReachNamesTheCheapestThatWouldDo) {
  EXPECT_THAT(problems_of({{"length_m", "7"}}), only("reach", Status::fail, "reaches 5 m", "100G AOC"));
  EXPECT_THAT(problems_of({{"cable", "DAC 7m"}}), only("reach", Status::fail, "the run is 7 m"));
  EXPECT_THAT(problems_of({{"length_m", "5"}, {"speed", "200G"}}), only("reach", Status::fail, "reaches 3 m"));
  EXPECT_THAT(problems_of({{"cable", "AOC"}, {"length_m", "60"}}), only("reach", Status::warn, "30 m", "100G SR4"));
  EXPECT_THAT(problems_of({{"cable", "SR4"}, {"length_m", "1 km"}}),
              only("reach", Status::fail, "100 m", "100G CWDM4"));
  EXPECT_THAT(problems_of({{"cable", "SR4 OM3"}, {"length_m", "90"}}), only("reach", Status::fail, "70 m on OM3"));
  EXPECT_THAT(problems_of({{"cable", "LR4"}, {"fibre", "OM4"}}), only("reach", Status::fail, "needs single-mode"));
  EXPECT_THAT(run_plan(list_of({{{"cable", "LR4"}}})).out, HasSubstr("100G DAC (CR4) would reach too"));
}

TEST(Plan, FecMustSuitTheCable) {
  EXPECT_THAT(problems_of({{"length_m", "5"}, {"fec", "off"}}), only("fec", Status::fail, "needs RS-FEC beyond 3 m"));
  EXPECT_THAT(problems_of({{"length_m", "5"}, {"fec", "RS-FEC"}}), IsEmpty());
  EXPECT_THAT(problems_of({{"nic", "CX6 Lx"},
                           {"speed", "25"},
                           {"length_m", "5"},
                           {"cable_vendor", ""},
                           {"switch", "Nexus 93180YC-EX"}}),
              only("fec", Status::warn, "has no RS-FEC on these ports (unconfirmed"));
}

TEST(Plan, TheSwitchMustBeLossless) {
  EXPECT_THAT(problems_of({{"switch", "CloudEngine 6881"}, {"cable_vendor", "Huawei"}}),
              only("lossless", Status::fail, "has no PFC"));
  EXPECT_THAT(problems_of({{"switch", "MQM8700-HS2F"}}), only("lossless", Status::fail, "InfiniBand switch"));
  const TempDir folder;
  EXPECT_THAT(problems_of({{"switch", "CE6881"}, {"cable_vendor", ""}},
                          {"--policy", folder.write("p.json", R"({"qos": {"mode": "lossy"}})")}),
              IsEmpty());
}

TEST(Plan, ASiteAddsPartsAndTheirLicences) {
  const std::vector<std::string> site{"--catalogue", source_path("examples/plan/site-catalogue.json")};
  Cells row{{"nic", "site-nic-100"}, {"cable", "SITE-DAC-100"}, {"switch", "Example X32"}, {"cable_vendor", "Example"}};
  EXPECT_EQ(run_plan(list_of({row})).code, 3);
  EXPECT_THAT(problems_of(row, site), only("licences", Status::fail, "DCB-PACK for PFC"));
  row["licences"] = "Base, dcb-pack";
  EXPECT_THAT(problems_of(row, site), IsEmpty());
}

TEST(Plan, LongRunsNeedHeadroom) {
  EXPECT_THAT(problems_of({{"cable", "CWDM4"}, {"length_m", "500"}}),
              only("headroom", Status::warn, "500 m at 100G takes"));
  EXPECT_THAT(problems_of({{"cable", "LR4"}, {"length_m", "10km"}, {"switch", "7050CX3-32S"}, {"cable_vendor", ""}}),
              only("headroom", Status::fail, "for 32 links on one switch"));
}

TEST(Plan, FactsFromSecondarySourcesOnlyWarn) {
  EXPECT_THAT(problems_of({{"cable", "LR4"}, {"length_m", "10km"}, {"switch", "SN2700"}}),
              only("headroom", Status::warn, "16 MB (unconfirmed"));
  EXPECT_THAT(problems_of({{"switch", "QFX5120-32C"}, {"switches", "1"}, {"cable_vendor", ""}}),
              only("switch-ports", Status::warn, "the list has 1 (unconfirmed"));
  EXPECT_THAT(problems_of({{"cable", "AOC"}, {"length_m", "150"}}),
              Contains(is("plan.reach", Status::warn, "100 m (unconfirmed", "")));
  // The checks that need a working link are still not passed.
  EXPECT_EQ(run_plan(list_of({{{"switch", "N9K-C9336C-FX2"}, {"speed", "200G"}}})).code, 3);
}

TEST(Plan, CablesAreKnownByTheirPartNumbers) {
  for (const char* cable : {"MCP1600-C003E30L", "NVIDIA MCP1600-C003 100GbE QSFP28 DAC", "QSFP-100G-CU3M=",
                            "cab-q-q-100g-3m", "JNP-100G-DAC-3M", "QSFP-100G-AOC3M", "QSFP-100G-SR4-S"}) {
    EXPECT_THAT(problems_of({{"cable", cable}}), IsEmpty()) << cable;
  }
  EXPECT_THAT(problems_of({{"cable", "QSFP-100G-CU5M"}, {"fec", "off"}}), only("fec", Status::fail, "beyond 3 m"));
  EXPECT_THAT(problems_of({{"cable", "MCP1600-C003E30L"}, {"speed", "200G"}}),
              only("speed", Status::fail, "runs at 100G"));
  EXPECT_THAT(problems_of({{"cable", "MCP1600-X003"}}), only("parts", Status::unknown, "MCP1600-X003"));
}

TEST(Plan, ACableShorterThanItsRunIsRefused) {
  for (const char* cable : {"DAC 2m", "QSFP-100G-CU2M", "AOC 2 m"}) {
    const Outcome outcome = run_plan(list_of({{{"cable", cable}}}));
    EXPECT_EQ(outcome.code, 2) << cable;
    EXPECT_THAT(outcome.err,
                AllOf(HasSubstr("parts.csv: row 2"), HasSubstr("is 2 m long, and the row's length is 3 m")));
  }
  EXPECT_THAT(problems_of({{"cable", "DAC 3m"}, {"length_m", "10 ft"}}), IsEmpty());
}

TEST(Plan, Brands) {
  EXPECT_THAT(problems_of({{"cable_vendor", "Acme"}}),
              only("brands", Status::warn, "Acme's, and the switch is NVIDIA's"));
  EXPECT_THAT(problems(judge_list(list_of({{{"cable_vendor", "Mellanox"}}, {}}))), IsEmpty());
  const Cells arista{{"switch", "DCS-7050CX3-32S-R"}, {"cable_vendor", "Arista"}};
  EXPECT_THAT(problems(judge_list(list_of({arista, {}}))), only("mixed-brands", Status::warn, "Arista, NVIDIA"));
  EXPECT_THAT(run_plan(list_of({arista})).out, HasSubstr("The NIC is NVIDIA's and the switch Arista's"));
  const TempDir folder;
  const std::vector<std::string> policy{"--policy", folder.write("p.json", R"({"optics": {"vendors": ["ACME"]}})")};
  EXPECT_THAT(problems_of({}, policy), only("brands", Status::fail, "the policy approves ACME"));
  EXPECT_THAT(problems_of({{"cable_vendor", "Acme"}}, policy), IsEmpty());
  EXPECT_EQ(run_plan(list_of({{{"cable_vendor", ""}}}), policy).code, 3);
}

TEST(Plan, SwitchPortsAreCounted) {
  EXPECT_THAT(problems_of({{"switches", "1"}}),
              only("switch-ports", Status::fail, "64 links in 64 ports need at least 2"));
  EXPECT_THAT(problems_of({{"switches", "2"}}), only("switch-ports", Status::warn, "no port to join them"));
  EXPECT_THAT(problems_of({{"switches", "1"}, {"cable", "2x100G DAC"}}), IsEmpty());
  // A four-way split blocks the next cage, so 32 cages give 64 links.
  EXPECT_THAT(
      problems_of({{"count", "128"}, {"speed", "25"}, {"cable", "4x25G DAC"}, {"switch", "SN2700"}, {"switches", "1"}}),
      only("switch-ports", Status::fail, "at least 2"));
  EXPECT_THAT(problems_of({{"nodes", "24"}}), only("nodes", Status::fail, "64 links do not divide among 24 nodes"));
}

TEST(Plan, AStraightCableServesOneAdapter) {
  Cells row = gpu({{"count", "128"}, {"nic", "MCX75310AAS-NEAT"}, {"cable", "OSFP to OSFP DAC"}, {"switches", "1"}});
  EXPECT_THAT(problems_of(row), only("switch-ports", Status::fail, "128 links in 128 ports"));
  row["cable"] = "MCP7Y00-N002";
  EXPECT_THAT(problems_of(row), IsEmpty());
}

TEST(Plan, SwitchesNeedUplinks) {
  EXPECT_THAT(problems_of({{"count", "64"}, {"switch", "SN3700C"}, {"switches", "4"}}), IsEmpty());
  EXPECT_THAT(problems_of({{"count", "124"}, {"switch", "SN3700C"}, {"switches", "4"}}),
              only("switch-ports", Status::warn, "leaves 4 ports, and it takes 6 to join them"));
  const Cells thin{{"count", "112"}, {"switch", "SN3700C"}, {"switches", "4"}};
  EXPECT_THAT(problems_of(thin), only("uplinks", Status::warn, "oversubscribed 7:1"));
  EXPECT_THAT(problems_of(thin, {"--oversubscription", "7"}), IsEmpty());
}

TEST(Plan, AnOpticsPartNumberGivesItsFormAndReach) {
  const auto over = [](const char* nic, const char* length, const char* fibre) {
    return problems_of(gpu({{"nic", nic}, {"cable", "MMA4Z00-NS400"}, {"length_m", length}, {"fibre", fibre}}));
  };
  EXPECT_THAT(over("MCX715105AS-WEAT", "20", "OM4"), only("cage", Status::fail, "has QSFP112"));
  EXPECT_THAT(over("MCX75310AAS-NEAT", "45", "OM4"), only("cage", Status::warn, "a plug for each", "OSFP finned"));
  EXPECT_THAT(over("MCX75310AAS-NEAT", "45", "OM3"), Contains(is("plan.reach", Status::fail, "30 m on OM3")));
  EXPECT_THAT(over("MCX75310AAS-NEAT", "80", "OM4"), Contains(is("plan.reach", Status::fail, "reaches 50 m")));
}

TEST(Plan, ABlankCellMakesItIncomplete) {
  for (const char* column : {"nic", "speed", "pcie_slot", "cable", "length_m", "switch"}) {
    const Report report = judge_list(list_of({{{column, "TBD"}}}));
    EXPECT_EQ(report.verdict, Verdict::incomplete) << column;
    EXPECT_THAT(problems(report), only("parts", Status::unknown, column));
  }
}

TEST(Plan, TheRateIsTheOneThatBenchExpects) {
  const BenchEnd end{.mtu = 9000, .rdma_mtu = 4096, .speed_gbps = 100};
  const std::vector<Finding> rate = findings_of(judge_list(list_of({{}})), "plan.bandwidth");
  EXPECT_NEAR(std::get<double>(rate.at(0).observed.data), expected_rate(end, end, 65536)->gbps, 0.05);
  const TempDir folder;
  EXPECT_THAT(
      problems_of({}, {"--policy", folder.write("p.json", R"({"mtu": 1500, "floors": {"bandwidth_gbps": 95}})")}),
      only("bandwidth", Status::fail, "expect 92.6 Gb/s"));
}

TEST(Plan, ASavedReportIsJudgedAlike) {
  const TempDir folder;
  const Outcome first = run_plan(list_of({{{"length_m", "7"}}, gpu({})}), {"--also", "json:" + folder.path("r.json")});
  const Outcome again = run_program({"check", "--from", folder.path("r.json")});
  EXPECT_EQ(again.code, 1);
  EXPECT_EQ(again.out, first.out);
}

}  // namespace
}  // namespace rocecheck::test::plan_mistakes_test
