// Cables and optics. The modules are synthetic; corpus_test.cpp has real ones.
#include <fmt/format.h>

#include <random>

#include "core/documents.h"
#include "node/parsers/transceiver/transceiver.h"
#include "rocecheck/text.h"
#include "support/fake_hardware.h"
#include "support/findings.h"
#include "support/program.h"

namespace rocecheck::test::optics_test {
namespace {

using ::testing::DoubleNear;

FakeNode with(const FakeModule& module, const FakeNic& nic = {}) {
  FakeNode node({nic});
  node.kernel.modules["eth2"] = module.bytes();
  return node;
}

Transceiver decoded(const FakeModule& module) { return *decode_transceiver(module.bytes()); }

std::vector<Finding> problems_with(const FakeModule& module) { return problems(with(module).judge({"optics"})); }

std::string as_ethtool_hex(const std::string& memory) {
  std::string text = "Offset\t\tValues\n------\t\t------";
  for (std::size_t at = 0; at < memory.size(); ++at) {
    text += (at % 16 == 0 ? fmt::format("\n0x{:04x}:\t\t", at) : "") +
            fmt::format("{:02x} ", static_cast<unsigned char>(memory[at]));
  }
  return text + "\n";
}

TEST(Transceiver, EveryMapGivesTheSameReadingsAndPasses) {
  for (const auto& [fake, standard, lanes, gbps] :
       {std::tuple{FakeModule::sfp28(), "SFF-8472", 1, 25}, std::tuple{FakeModule::sr4(), "SFF-8636", 4, 100},
        std::tuple{FakeModule::dr4(), "CMIS", 4, 400}}) {
    for (const bool paged : {true, false}) {
      FakeNode node = with(fake, {.speed_mbps = 25000});
      node.kernel.paged_reads = paged;
      const Report report = node.judge({"optics"});
      const Transceiver& module = report.inventory.sections.get(transceivers_section).at(0);
      EXPECT_EQ(module.standard, standard);
      EXPECT_EQ(*module.kind, CableKind::optical);
      EXPECT_EQ(module.rated_gbps, gbps);
      EXPECT_THAT(module.temperature_c->values, ElementsAre(35));
      EXPECT_EQ(module.temperature_c->thresholds->low_alarm, -5);
      EXPECT_EQ(module.rx_power_mw->values, std::vector<double>(static_cast<std::size_t>(lanes), 0.8));
      EXPECT_EQ(module.rx_power_mw->thresholds->low_alarm, 0.05);
      EXPECT_EQ(module.tx_power_mw->thresholds->low_alarm, 0.1);
      EXPECT_EQ(module.bias_ma->values.at(0), gbps == 400 ? 14 : 7);
      EXPECT_THAT(problems(report), IsEmpty()) << standard;
      EXPECT_THAT(findings_of(report, "optics.light"), ElementsAre(is(Status::pass, "received power -1.0 dBm")));
    }
  }
}

TEST(Transceiver, KindsLengthsAndReach) {
  EXPECT_EQ(*decoded(FakeModule::dac()).kind, CableKind::dac);
  EXPECT_EQ(decoded(FakeModule::dac()).length_m, 3);
  const Transceiver aoc = decoded(FakeModule::sr4().set(0, 130, 0x23).set(0, 192, 0x01).set(0, 146, 20));
  EXPECT_EQ(*aoc.kind, CableKind::aoc);
  EXPECT_EQ(aoc.length_m, 20);
  EXPECT_EQ(decoded(FakeModule::sr4()).reach_m, (std::map<std::string, double>{{"OM3", 70}, {"OM4", 100}}));
  EXPECT_EQ(decoded(FakeModule::dr4()).reach_m.at("SMF"), 500);
  EXPECT_EQ(decoded(FakeModule::dr4().set(0, 85, 4).set(0, 202, 0x40 | 15)).length_m, 15);
  EXPECT_EQ(*decoded(FakeModule::sfp28().set(0, 2, 0x21).set(0, 8, 0x08).set(0, 36, 0x01)).kind, CableKind::aoc);
  EXPECT_EQ(*decoded(FakeModule::sfp28().set(0, 2, 0x21).set(0, 8, 0x04).set(0, 36, 0x0b)).kind, CableKind::dac);
}

TEST(Transceiver, ExternalCalibrationAppliesToReadingsAndThresholds) {
  FakeModule fake = FakeModule::sfp28().set(0, 92, 0x58);
  fake.set_word(2, 68, 0x3f00)
      .set_word(2, 76, 512)
      .set_word(2, 80, 256)
      .set_word(2, 84, 256)
      .set_word(2, 86, -512)
      .set_word(2, 88, 256);
  const Transceiver module = decoded(fake);
  EXPECT_THAT(module.rx_power_mw->values, ElementsAre(DoubleNear(0.4, 1e-9)));
  EXPECT_THAT(module.bias_ma->values, ElementsAre(14));
  EXPECT_EQ(module.bias_ma->thresholds->high_alarm, 24);
  EXPECT_THAT(module.temperature_c->values, ElementsAre(33));
}

TEST(Transceiver, GarbledAndTruncatedMemoryNeverThrows) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a test must repeat.
  int read = 0;
  for (const FakeModule& fake : {FakeModule::dac(), FakeModule::sr4(), FakeModule::sfp28(), FakeModule::dr4()}) {
    for (int round = 0; round < 500; ++round) {
      std::string memory = fake.bytes();
      for (int flip = 0; flip < 60; ++flip) {
        memory[1 + (random() % (std::min<std::size_t>(memory.size(), 512) - 1))] = static_cast<char>(random());
      }
      read += decode_transceiver(memory.substr(0, round % 2 == 0 ? memory.size() : random() % memory.size())) ? 1 : 0;
    }
  }
  EXPECT_GT(read, 500);
}

TEST(OpticsChecks, ReadingsAreHeldAgainstTheModulesOwnThresholds) {
  EXPECT_THAT(problems_with(FakeModule::sr4().set_word(0, 38, 700)),
              ElementsAre(is("optics.light", Status::warn,
                             "received power on lane 3 is -11.5 dBm, below the module's warning threshold of -10.0 dBm",
                             "Clean")));
  EXPECT_THAT(problems_with(FakeModule::sr4().set_word(0, 34, 700).set_word(0, 38, 300)),
              ElementsAre(is(Status::fail, "lane 3 is -15.2 dBm, below the module's alarm")));
  EXPECT_THAT(problems_with(FakeModule::sr4().set_word(0, 42, 5500)),
              ElementsAre(is(Status::warn, "laser bias on lane 1 is 11.0 mA, above")));
  EXPECT_THAT(problems_with(FakeModule::dr4().set_word(0x11, 156, 900)),
              ElementsAre(is(Status::fail, "sent power on lane 2")));
  EXPECT_THAT(problems_with(FakeModule::sr4().set_word(0, 22, 80 * 256)),
              ElementsAre(is("optics.environment", Status::fail, "temperature is 80.0 C", "airflow")));
  EXPECT_THAT(problems_with(FakeModule::sr4().set_word(0, 26, 30500)),
              ElementsAre(is(Status::warn, "supply voltage is 3.05 V")));
}

TEST(OpticsChecks, DarkLanesFailExceptOnABreakout) {
  const FakeModule one_lane = FakeModule::sr4().set_word(0, 36, 0, 3);
  EXPECT_THAT(problems_with(one_lane), ElementsAre(is(Status::fail, "no light on lanes 2, 3, 4")));
  EXPECT_THAT(problems(with(one_lane, {.speed_mbps = 25000}).judge({"optics"})), IsEmpty());
}

TEST(OpticsChecks, AModuleWithOneLaserHasNoDarkLanes) {
  EXPECT_THAT(
      problems_with(
          FakeModule::sr4().set(0, 192, 0x25).set_word(0, 36, 1, 3).set_word(0, 44, 0, 3).set_word(0, 52, 1, 3)),
      IsEmpty());
  EXPECT_THAT(problems_with(FakeModule::sr4().set_word(0, 48, 0)),
              ElementsAre(is(Status::fail, "laser bias on lane 4")));
}

TEST(OpticsChecks, DeadLanesDoNotTurnAFourLaserModuleIntoASmallerOne) {
  EXPECT_THAT(problems_with(FakeModule::sr4().set_word(0, 38, 1, 2).set_word(0, 46, 0, 2).set_word(0, 54, 1, 2)),
              Contains(is(Status::fail, "lanes 3, 4")));
}

TEST(OpticsChecks, ADownLinkHasOneFailureAndTheDarkFibreAsItsCause) {
  FakeNode node = with(FakeModule::sr4().set_word(0, 34, 0, 4), {.up = false});
  node.kernel.cages["eth2"] = true;
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("link.state", Status::fail), is("optics.light", Status::warn, "receives no light")));
}

TEST(OpticsChecks, TheDriversReasonForADownLinkIsGiven) {
  FakeNode node({{.up = false}});
  node.kernel.cages["eth2"] = true;
  for (std::size_t reason = 0; reason < enum_names<DownReason>().size(); ++reason) {
    node.kernel.down_reasons["eth2"] = static_cast<DownReason>(reason);
    EXPECT_THAT(run_check("link.state", node), ElementsAre(is(Status::fail, "the driver of eth2 says that")));
  }
  node.kernel.down_reasons["eth2"] = DownReason::mismatch;
  EXPECT_THAT(run_check("link.state", node), ElementsAre(is(Status::fail, "do not agree on speed or FEC")));
  node.files.write("/sys/class/net/eth2/carrier", "1\n");
  node.files.write("/sys/class/net/eth2/operstate", "dormant\n");
  EXPECT_THAT(run_check("link.state", node), ElementsAre(is(Status::fail, "dormant", "802.1X")));
}

TEST(OpticsChecks, BadChecksumsGarbageAndAFaultState) {
  FakeNode node = with(FakeModule::dac());
  node.kernel.modules["eth2"]->at(170) ^= 1;
  EXPECT_THAT(problems(node.judge({"optics"})), ElementsAre(is("optics.module", Status::warn, "bad checksum (base)")));
  node.kernel.modules["eth2"] = std::string(256, '\xff');
  EXPECT_THAT(problems(node.judge({"optics"})), ElementsAre(is("optics.module", Status::warn, "makes no sense")));
  EXPECT_THAT(problems_with(FakeModule::dr4().set(0, 3, 5 << 1).set_word(0x11, 154, 0, 4)),
              ElementsAre(is("optics.module", Status::fail, "fault state")));
}

TEST(OpticsChecks, ThePolicyApprovesVendorsPartsAndKinds) {
  const auto judged = [](const std::string& optics) {
    FakeNode node;
    node.set_policy(R"("optics": )" + optics);
    return run_check("optics.approved", node);
  };
  EXPECT_THAT(judged(R"({"vendors": ["SYNTHETIC"], "parts": ["dac-*"], "kinds": ["dac"]})"),
              ElementsAre(is(Status::pass)));
  EXPECT_THAT(judged(R"({"vendors": ["Other"]})"),
              ElementsAre(is(Status::fail, "its vendor is Synthetic", "optics.vendors")));
  EXPECT_THAT(judged(R"({"parts": ["DAC-100G"]})"), ElementsAre(is(Status::fail, "its part is DAC-100G-3M")));
  EXPECT_THAT(judged(R"({"kinds": ["aoc", "optical"]})"), ElementsAre(is(Status::fail, "its kind is dac")));
}

TEST(OpticsChecks, AModuleThatWasNotReadIsNullAndNeverApproved) {
  FakeNode unprivileged;
  unprivileged.drop_root();
  FakeNode passive;
  passive.run.passive = true;
  for (FakeNode node : {unprivileged, passive}) {
    EXPECT_EQ(node.judge({"optics"}).verdict, Verdict::pass);
    node.set_policy(R"("optics": {"vendors": ["Synthetic"]})");
    const Report report = node.judge({"optics"});
    EXPECT_EQ(report.verdict, Verdict::incomplete);
    EXPECT_THAT(report_json(report), HasSubstr("/transceivers/0/serial"));
  }
}

TEST(OpticsChecks, MixedBrandsWarnAndSpellingsOfOneDoNot) {
  FakeNode node = FakeNode::eight_rails();
  node.kernel.modules["rail1"] = FakeModule::dac().set_text(148, "SYNTHETIC CORP.").bytes();
  node.kernel.modules["mgmt0"] = FakeModule::dac().set_text(148, "Other").bytes();
  EXPECT_THAT(run_check("optics.brands", node), ElementsAre(is(Status::pass)));
  node.kernel.modules["rail5"] = node.kernel.modules["mgmt0"];
  EXPECT_THAT(run_check("optics.brands", node), ElementsAre(is(Status::warn, "Other in rail5")));
}

TEST(OpticsChecks, ACableBelowThePolicysSpeedOrTooLongWarns) {
  EXPECT_THAT(problems_with(FakeModule::dac().set(0, 146, 7)),
              ElementsAre(is("optics.rating", Status::warn, "7 m, and 25G lanes are specified to 5 m")));
  FakeNode node;
  node.set_policy(R"("ports": [{"speed_gbps": 200}])");
  EXPECT_THAT(run_check("optics.rating", node),
              ElementsAre(is(Status::warn, "rated for 100G, and the policy wants 200G")));
}

TEST(Fec, OffWarnsOnlyWhereTheCableNeedsIt) {
  const auto judged = [](const FakeModule& module) {
    FakeNode node = with(module);
    node.kernel.fecs["eth2"] = Fec{.active = FecMode::off};
    return run_check("link.fec", node);
  };
  EXPECT_THAT(judged(FakeModule::sr4()),
              ElementsAre(is(Status::warn, "FEC is off on eth2 at 100G", "ethtool --set-fec eth2 encoding rs")));
  EXPECT_THAT(judged(FakeModule::sr4().set(0, 192, 0x03)), ElementsAre(is(Status::pass)));
  EXPECT_THAT(judged(FakeModule::dac().set(0, 146, 1)), ElementsAre(is(Status::pass)));
}

TEST(OpticsCommand, RawAndHexDumpsGiveTheSameReport) {
  const TempDir folder;
  const std::string memory = FakeModule::sr4().set_word(0, 38, 300).bytes();
  const std::string hex = as_ethtool_hex(memory);
  std::string capitals = hex;
  std::ranges::transform(capitals, capitals.begin(), [](unsigned char letter) { return std::toupper(letter); });
  const auto judged = [&](const std::string& content) {
    const Outcome outcome = run_program({"optics", folder.write("dump", content)});
    EXPECT_EQ(outcome.code, 1) << outcome.err;
    return outcome.out.substr(0, outcome.out.find("Policy:"));
  };
  const std::string expected = judged(memory);
  EXPECT_THAT(expected, AllOf(HasSubstr("100GBASE-SR4"), HasSubstr("SN0002"), HasSubstr("lane 3 is -15.2 dBm")));
  for (const std::string& form :
       {hex, capitals, "\xef\xbb\xbf# ethtool -m eth2 hex on\r\n\r\n" + join(split(hex, '\n'), "\r\n")}) {
    EXPECT_EQ(judged(form), expected);
  }
}

TEST(OpticsCommand, BadInputIsRefusedWithItsCause) {
  const TempDir folder;
  const std::string memory = FakeModule::sr4().bytes();
  const std::string hex = as_ethtool_hex(memory);
  for (const auto& [content, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "holds no module memory"},
           {"\tIdentifier : 0x11 (QSFP28)\n", "hex on"},
           {memory.substr(0, 128), "ends after 128 bytes"},
           {std::string(256, '\0'), "byte 0 is 0x00"},
           {"\x11" + std::string(255, '\0'), "no readable vendor"},
           {hex + hex, "line 45: the row begins at 0x0000"},
           {"0x0000: 11 zz\n", "line 1: word 3 is not a byte"},
           {std::string(max_dump_bytes + 1, '\0'), "longer than the limit"}}) {
    const Outcome outcome = run_program({"optics", folder.write("dump", content)});
    EXPECT_EQ(outcome.code, 2) << cause;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(folder.path("dump")), HasSubstr(cause)));
  }
}

/// As plain `ethtool -m` prints a synthetic module with four lasers, in a map with this many lanes.
std::string decoded_text(const std::string& identifier, int lanes, const std::string& third_lane) {
  std::string text = fmt::format(
      "\tIdentifier   : {}\n\tConnector : 0x0c (MPO Parallel Optic)\n\tVendor name : EXAMPLE\n"
      "\tVendor PN : X-SR4\n\tLength (OM3 50um) : 70m\n\tModule voltage : 3.3000 V\n"
      "\tLaser bias current high alarm   (Chan 1)  : Off\n",
      identifier);
  for (int lane = 1; lane <= lanes; ++lane) {
    const std::string received = lane == 3 ? third_lane : "0.9000 mW / -0.46 dBm";
    text += fmt::format(
        "\tLaser tx bias current (Channel {0})  : {1} mA\n\tRcvr signal avg optical power(Channel {0})  : {2}\n", lane,
        lane <= 4 ? "7.000" : "0.000", lane <= 4 ? received : "0.0000 mW / -inf dBm");
  }
  for (const auto& [kind, bias, power] : {std::tuple("high alarm", 13, 2.0), std::tuple("low alarm", 2, 0.04),
                                          std::tuple("high warning", 12, 1.6), std::tuple("low warning", 3, 0.1)}) {
    text += fmt::format("\tLaser bias current {0} threshold : {1} mA\n\tLaser rx power {0} threshold : {2} mW\n", kind,
                        bias, power);
  }
  return text;
}

TEST(OpticsCommand, DecodedTextIsJudgedLikeADump) {
  const TempDir folder;
  const auto judged = [&](const std::string& text) { return run_program({"optics", folder.write("eth2.txt", text)}); };
  const std::string good = decoded_text("0x11 (QSFP28)", 4, "0.8000 mW / -0.97 dBm");
  EXPECT_EQ(judged("# ethtool -m eth2\r\n" + join(split(good, '\n'), "\r\n")).code, 0);
  EXPECT_EQ(parse_module_file(good, "eth2").reach_m.at("OM3"), 70);
  EXPECT_EQ(judged(decoded_text("0x18 (QSFP-DD)", 8, "0.8000 mW / -0.97 dBm")).code, 0) << "four lanes have no laser";
  EXPECT_THAT(judged(decoded_text("0x11 (QSFP28)", 4, "0.0300 mW / -15.23 dBm")).out, HasSubstr("lane 3 is -15.2 dBm"));
  EXPECT_EQ(judged(decoded_text("0x18 (QSFP-DD)", 8, "0.0000 mW / -inf dBm")).code, 1);
  EXPECT_THAT(judged(decoded_text("0x11 (QSFP28)", 4, "bright")).err, HasSubstr("line 13: holds no number"));
  EXPECT_THAT(judged(good + good).err, HasSubstr("more than one module"));
}

TEST(OpticsCommand, LightThatWasNotSeenIsIncompleteUnlessThereIsNone) {
  const TempDir folder;
  const auto code = [&](const std::string& content) {
    return run_program({"optics", folder.write("eth2", content)}).code;
  };
  EXPECT_EQ(code(decoded_text("0x11 (QSFP28)", 0, "")), 3);
  EXPECT_EQ(code(FakeModule::sr4().bytes().substr(0, 256)), 3);
  EXPECT_EQ(code("Identifier : 0x03 (SFP)\nConnector : 0x21 (Copper pigtail)\nVendor name : EXAMPLE\n"), 0);
}

TEST(OpticsCommand, ADumpWithoutThresholdsIsNotPassed) {
  const TempDir folder;
  const Outcome outcome =
      run_program({"optics", folder.write("dump", FakeModule::sr4().bytes().substr(0, 256)), "--format", "json"});
  EXPECT_THAT(findings_of(parse_report(outcome.out, "report"), "optics.light"),
              ElementsAre(is(Status::unknown, "thresholds were not read")));
}

}  // namespace
}  // namespace rocecheck::test::optics_test
