// LLDP and DCBX, with frames that are built here. corpus_test.cpp has real ones.
#include <fmt/format.h>

#include <random>

#include "core/documents.h"
#include "node/parsers/pcap.h"
#include "rocecheck/text.h"
#include "support/findings.h"
#include "support/program.h"

namespace rocecheck::test::link_neighbor_test {
namespace {

std::string bytes(const std::string& hex) {
  std::string result;
  for (const std::string& pair : words(hex)) {
    result += static_cast<char>(*parse_integer(pair, 16));
  }
  return result;
}

std::string tlv(int type, const std::string& value) {
  return std::string{static_cast<char>(type << 1), static_cast<char>(value.size())} + value;
}

const std::string switch_mac = bytes("02 00 00 00 10 01");
const std::string pfc_on_3 = bytes("00 80 c2 0b 08 08");
const std::string pfc_on_4 = bytes("00 80 c2 0b 08 10");
const std::string cee_pfc_on_4 = bytes("00 1b 21 02") + tlv(3, bytes("00 00 80 00 10 08"));

std::string ets(int subtype, int share_of_class_1) {
  return bytes(fmt::format("00 80 c2 {:x} 00 00 01 00 00 {:x} {:x} 0 0 0 0 0 0 2 2 0 0 0 0 0 0", subtype,
                           100 - share_of_class_1, share_of_class_1));
}

std::string payload(const std::vector<std::string>& bodies, int seconds_to_live = 120) {
  std::string result = tlv(1, "\x04" + switch_mac) + tlv(2, "\x05swp7") +
                       tlv(3, {'\0', static_cast<char>(seconds_to_live)}) + tlv(5, "leaf1");
  for (const std::string& body : bodies) {
    result += tlv(127, body);
  }
  return result + tlv(0, "");
}

std::string capture_of(const std::string& lldp, std::size_t lost_bytes = 0) {
  const std::string frame = bytes("01 80 c2 00 00 0e") + switch_mac + bytes("88 cc") + lldp;
  return bytes("d4 c3 b2 a1 02 00 04 00 0 0 0 0 0 0 0 0 ff ff 0 0 01 0 0 0") +
         bytes(fmt::format("0 0 0 0 0 0 0 0 {:x} 0 0 0 {:x} 0 0 0", frame.size(), frame.size() + lost_bytes)) + frame;
}

FakeNode cabled(const std::vector<std::string>& bodies, int frame_bytes = 9216) {
  FakeNode node;
  node.kernel.lldpd = std::vector<LldpdEntry>{{.netdev = "eth2",
                                               .chassis_id = "02:00:00:00:10:01",
                                               .system_name = "leaf1",
                                               .port_id = "swp7",
                                               .max_frame_bytes = frame_bytes,
                                               .other_tlvs = bodies}};
  return node;
}

TEST(Neighbor, AnAgreeingSwitchIsRecordedAndPasses) {
  const Report report = cabled({pfc_on_3, ets(9, 50), bytes("00 80 c2 0c 00 63 12 b7")}).judge();
  EXPECT_THAT(problems(report), IsEmpty());
  EXPECT_THAT(findings_of(report, "link.neighbor"), ElementsAre(is(Status::pass, "eth2 is cabled to leaf1 swp7")));
  EXPECT_THAT(findings_of(report, "qos.neighbor"), ElementsAre(is(Status::pass, "lossless priority 3")));
  EXPECT_THAT(findings_of(report, "link.neighbor-mtu"), ElementsAre(is(Status::pass)));
}

TEST(FieldCase, ASwitchThatIsNotConfiguredLosslessSaysSoOverLldp) {
  EXPECT_THAT(problems(cabled({bytes("00 80 c2 0b 08 00")}).judge()),
              ElementsAre(is("qos.neighbor", Status::fail, "leaf1 swp7 has PFC off, and RoCE uses priority 3",
                             "Switch PFC on for priority 3")));
}

TEST(Neighbor, PfcOnAnotherPriorityFailsInIeeeAndCee) {
  for (const std::string& body : {pfc_on_4, cee_pfc_on_4}) {
    EXPECT_THAT(problems(cabled({body}).judge()), ElementsAre(is("qos.neighbor", Status::fail, "PFC on priority 4")));
  }
  EXPECT_THAT(problems(cabled({pfc_on_3, cee_pfc_on_4}).judge()), IsEmpty());
}

TEST(Neighbor, CeesErrorBitIsNoAgreement) {
  const auto judged = [](const std::string& flags) {
    return run_check("qos.neighbor", cabled({bytes("00 1b 21 02") + tlv(3, bytes("00 00 " + flags + " 00 08 08"))}));
  };
  EXPECT_THAT(judged("80"), ElementsAre(is(Status::pass)));
  EXPECT_THAT(judged("a0"), ElementsAre(is(Status::warn, "negotiation of PFC failed")));
}

TEST(Neighbor, LesserDifferencesWarn) {
  const auto judged = [](const std::vector<std::string>& bodies) {
    FakeNode node = cabled(bodies);
    node.dcb().ets = {.class_of_priority = {0, 0, 0, 1, 0, 0, 0, 0},
                      .share_percent = {50, 50},
                      .schedulers = {Scheduler::ets, Scheduler::ets}};
    return run_check("qos.neighbor", node);
  };
  EXPECT_THAT(judged({bytes("00 80 c2 0b 88 00")}), ElementsAre(is(Status::warn, "it is willing")));
  EXPECT_THAT(judged({bytes("00 80 c2 0b 08 18")}), ElementsAre(is(Status::pass)));
  EXPECT_THAT(judged({pfc_on_3, bytes("00 80 c2 0c 00 a3 12 b7")}),
              ElementsAre(is(Status::warn, "asks for RoCE on priority 5")));
  EXPECT_THAT(judged({pfc_on_3, ets(9, 0)}), ElementsAre(is(Status::warn, "no share of the bandwidth")));
  EXPECT_THAT(judged({pfc_on_3, ets(10, 90)}), ElementsAre(is(Status::warn, "recommends 90%")));
}

TEST(Neighbor, APriorityThatOnlyTheHostPausesWarns) {
  FakeNode node = cabled({pfc_on_3});
  node.dcb().pfc_priorities = std::vector{3, 4};
  EXPECT_THAT(run_check("qos.neighbor", node), ElementsAre(is(Status::warn, "has PFC on priority 3 alone")));
}

TEST(Neighbor, WhatASwitchDoesNotSayIsUnknown) {
  EXPECT_THAT(run_check("qos.neighbor", cabled({})), ElementsAre(is(Status::unknown, "no DCBX")));
  EXPECT_THAT(run_check("qos.neighbor", cabled({ets(9, 50)})), ElementsAre(is(Status::unknown, "do not give its PFC")));
  EXPECT_THAT(run_check("link.neighbor-mtu", cabled({}, 0)), ElementsAre(is(Status::unknown)));
  EXPECT_THAT(run_check("link.neighbor", FakeNode()),
              ElementsAre(is(Status::unknown, "lldpd is not running", "--lldp-listen")));
}

TEST(Neighbor, ALossyPolicyAsksNoPfcOfTheSwitch) {
  FakeNode node = cabled({pfc_on_4});
  node.set_policy(R"("qos": {"mode": "lossy"})");
  EXPECT_THAT(run_check("qos.neighbor", node), ElementsAre(is(Status::pass)));
}

TEST(Neighbor, AFrameSizeFailsOnlyIfRoceDoesNotFit) {
  EXPECT_THAT(problems(cabled({pfc_on_3}, 1522).judge()),
              ElementsAre(is("link.neighbor-mtu", Status::fail, "full RDMA packets are dropped")));
  EXPECT_THAT(problems(cabled({pfc_on_3}, 4200).judge()), ElementsAre(is(Status::warn, "RoCE fits")));
  EXPECT_THAT(problems(cabled({pfc_on_3}, 9000).judge()), IsEmpty());
}

TEST(Lldp, TheLatestFrameHoldsAndOurOwnAreIgnored) {
  NeighborTable table("eth2", "test", {"02:00:00:00:00:01"});
  EXPECT_TRUE(table.hear(bytes("02 00 00 00 00 01"), payload({})));
  EXPECT_THAT(table.neighbors(), IsEmpty());
  table.hear(switch_mac, payload({pfc_on_3}));
  table.hear(switch_mac, payload({cee_pfc_on_4 + tlv(4, bytes("00 00 80 00 12 b7 01 1b 21 10"))}));
  ASSERT_EQ(table.neighbors().size(), 1U);
  EXPECT_THAT(table.neighbors()[0].pfc->priorities, ElementsAre(4));
  EXPECT_EQ(table.neighbors()[0].apps.at(0).priority, 4);
  EXPECT_EQ(table.neighbors()[0].apps.at(0).protocol, 4791);
  table.hear(switch_mac, payload({}, 0));
  EXPECT_THAT(table.neighbors(), IsEmpty());
}

TEST(Lldp, GarbledAndTruncatedFramesNeverThrow) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a test must repeat.
  const std::string whole =
      payload({pfc_on_3, ets(9, 50), cee_pfc_on_4, bytes("00 80 c2 0c 00 63 12 b7"), bytes("00 12 0f 04 24 00")});
  NeighborTable table("eth2", "test", {});
  EXPECT_FALSE(table.hear(switch_mac, whole.substr(0, whole.size() - 3)));
  for (int round = 0; round < 5000; ++round) {
    std::string frame = whole.substr(0, 1 + (random() % (2 * whole.size())));
    frame[random() % frame.size()] = static_cast<char>(random());
    table.hear(switch_mac, frame);
  }
  EXPECT_EQ(table.neighbors().size(), NeighborTable::max_neighbors);
}

TEST(LldpOption, ACaptureIsJudgedAgainstASavedReport) {
  const TempDir folder;
  const std::string report = folder.write("report.json", report_json(FakeNode().judge()));
  const std::string good = folder.write("good.pcap", capture_of(payload({pfc_on_3})));
  const std::string bad = folder.write("bad.pcap", capture_of(payload({pfc_on_4})));
  EXPECT_EQ(run_program({"check", "--from", report, "--lldp", good}).code, 0);
  const Outcome outcome = run_program({"check", "--from", report, "--lldp", "eth2=" + bad});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, HasSubstr("leaf1 swp7 has PFC on priority 4"));
}

TEST(LldpOption, BadInputIsRefusedWithItsCause) {
  const TempDir folder;
  const std::string report = folder.write("report.json", report_json(FakeNode().judge()));
  const std::string whole = capture_of(payload({pfc_on_3}));
  for (const auto& [prefix, content, cause] : std::vector<std::array<std::string, 3>>{
           {"", "LLDP, length 46", "not a pcap"},
           {"", "", "not a pcap"},
           {"", whole.substr(0, 24), "holds no LLDP frame"},
           {"", whole.substr(0, 60), "truncated"},
           {"", capture_of(payload({}), 40), "frame 1: the LLDP frame is cut short"},
           {"", capture_of(tlv(5, "leaf1")), "frame 1: the LLDP frame is malformed"},
           {"eth9=", whole, "the fabric has eth2"}}) {
    const Outcome outcome =
        run_program({"check", "--from", report, "--lldp", prefix + folder.write("capture", content)});
    EXPECT_EQ(outcome.code, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(run_program({"check", "--from", report, "--lldp-listen", "1"}).code, 2);
}

}  // namespace
}  // namespace rocecheck::test::link_neighbor_test
