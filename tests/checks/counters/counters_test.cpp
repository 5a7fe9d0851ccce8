// Verdicts on synthetic counters: their growth over a watch, and their old totals.
#include "core/judge.h"
#include "core/profiles.h"
#include "support/evidence.h"
#include "support/findings.h"
#include "watch/live_view.h"
#include "watch/series.h"
#include "watch/tracker.h"

namespace rocecheck::test::counters_test {
namespace {

WatchTracker tracked(const Series& series) {
  WatchTracker tracker;
  for (const Sample& sample : series.samples) {
    tracker.add(sample);
  }
  return tracker;
}

Report judged(const Series& series, QosMode mode = QosMode::lossless) {
  Report report{
      .run = {.collected_at = "2026-12-25T10:00:00Z", .policy = {.qos = {.mode = mode}}, .scopes = {Scope::watch}}};
  report.inventory.probes = {"counters", "dcb", "phys"};
  report.inventory.sections.edit(watch_section) = tracked(series).result();
  judge_report(report);
  return report;
}

std::vector<Finding> pauses(const Series& series) { return findings_of(judged(series), "counters.pause"); }

/// The problems after ten seconds in which these counters grew so much each second.
std::vector<Finding> after(const CounterValues& steps, QosMode mode = QosMode::lossless) {
  std::vector<std::string> keys{"rx-pause-frames.3"};
  std::ranges::transform(steps, std::back_inserter(keys), &CounterValues::value_type::first);
  return problems(judged(Series(keys).run(10, steps), mode));
}

TEST(Pauses, OldTotalsThatDoNotGrowAreQuiet) {
  EXPECT_THAT(pauses(Series().run(10)), ElementsAre(is(Status::pass, "no pause frames in 10.0 s")));
}

TEST(Pauses, ShortPausesAndABriefBurstAreBackPressure) {
  Series series;
  series.run(5, {{"rx-pause-frames.3", 200}, {"rx-pause-us.3", 10000}})
      .run(1, {{"rx-pause-frames.3", 5000}, {"rx-pause-us.3", 400000}})
      .run(5);
  EXPECT_THAT(
      pauses(series),
      ElementsAre(is(Status::pass, "healthy back-pressure: 6000 pause frames from the network and 0 from this host")));
}

TEST(Pauses, RapidPauseAndResumeIsOscillation) {
  EXPECT_THAT(
      pauses(Series().run(2).run(5, {{"rx-pause-frames.3", 8000}, {"rx-pause-us.3", 450000}}).run(2)),
      ElementsAre(
          is(Status::warn,
             "pause oscillation: the network paused priority 3 on and off, for 45% of 5.0 s from 2026-12-25T00:00:02Z",
             "ECN")));
}

TEST(Pauses, OscillationThatLetsAlmostNothingThroughFailsAndIsStillNoStall) {
  EXPECT_THAT(after({{"rx-pause-frames.3", 9000}, {"rx-pause-us.3", 950000}, {"rx-pause-transitions.3", 4000}}),
              ElementsAre(is(Status::fail, "pause oscillation")));
}

TEST(Pauses, AHeldPriorityIsAStallAndThenAStorm) {
  EXPECT_THAT(
      pauses(Series().run(3).run(2, network_holds).run(3)),
      ElementsAre(is(Status::fail, "pause stall: the network paused priority 3 for 100% of 2.0 s", "watchdog")));
  EXPECT_THAT(pauses(Series().run(3).run(6, network_holds)),
              ElementsAre(is(Status::fail, "pause storm: the network paused priority 3 without a break")));
}

TEST(Pauses, AStallInsideAnIntervalShowsInTheTransitions) {
  Series series({"rx-pause-frames.3", "rx-pause-us.3", "rx-pause-transitions.3"}, 5);
  series.run(1, {{"rx-pause-frames.3", 1200}, {"rx-pause-us.3", 400000}, {"rx-pause-transitions.3", 1}}).run(1);
  EXPECT_THAT(pauses(series), ElementsAre(is(Status::fail, "pause stall")));
}

TEST(Pauses, ANormalPauseIsNoStallHoweverShortTheInterval) {
  Series series({"rx-pause-frames.3", "rx-pause-us.3"}, 0.01);
  series.run(100).run(2, {{"rx-pause-frames.3", 30}, {"rx-pause-us.3", 10000}}).run(100);
  EXPECT_THAT(pauses(series), ElementsAre(is(Status::pass, "back-pressure")));
}

TEST(Pauses, ADriverThatRenewsItsCountersOnceASecondShowsNoFalseStall) {
  Series series({"rx-pause-frames.3", "rx-pause-us.3"}, 0.25);
  series.port().refresh_seconds = 1;
  series.run(11);
  for (int second = 0; second < 5; ++second) {
    series.run(1, {{"rx-pause-frames.3", 2000}, {"rx-pause-us.3", 300000}}).run(3);
  }
  EXPECT_THAT(pauses(series), ElementsAre(is(Status::warn, "pause oscillation")));
}

TEST(FieldCase, AStalledNicSendsPauseFramesWithoutEndWhileItReceivesNothing) {
  EXPECT_THAT(pauses(Series().run(10, host_holds)),
              ElementsAre(is(Status::fail, "pause storm: this host paused priority 3 on the switch",
                             "pfc-prevention-tout 100")));
  // With a driver that counts no paused time, the traffic tells a storm from oscillation.
  EXPECT_THAT(after({{"tx-pause-frames.3", 6000}, {"rx-bytes", 0}}),
              ElementsAre(is(Status::fail, "pause storm: this host")));
  EXPECT_THAT(after({{"tx-pause-frames.3", 6000}, {"rx-bytes", 5'000'000'000}}),
              ElementsAre(is(Status::warn, "pause oscillation: this host")));
}

TEST(FieldCase, TheGuardAgainstAStalledNicIsSeenToBeOffBeforehand) {
  FakeNode node;
  node.kernel.stall_timeouts["eth2"] = 0;
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("qos.stall-prevention", Status::warn, "stall prevention is off",
                                                     "ethtool --set-tunable eth2 pfc-prevention-tout 100")));
  node.dcb().pfc_priorities = std::vector<int>{};
  EXPECT_THAT(run_check("qos.stall-prevention", node), ElementsAre(is(Status::skip)));
}

TEST(Pauses, TheNicsOwnAlarmAndGlobalPauseCount) {
  EXPECT_THAT(after({{"storm-errors", 1}, {"pcie-stalls", 1}}),
              ElementsAre(is(Status::fail, "until its stall prevention cut in", "PCIe stalls")));
  EXPECT_THAT(after({{"rx-pause-frames", 3000}, {"rx-pause-us", 1000000}}),
              ElementsAre(is(Status::fail, "paused the whole link")));
}

TEST(Pauses, WhatWasNotSeenIsNotPassed) {
  EXPECT_EQ(judged(Series({"crc-errors"}).run(5)).verdict, Verdict::incomplete);
  EXPECT_THAT(pauses(Series().run(5).wait(3600).run(5)),
              ElementsAre(is(Status::unknown, "60 min of the 60 min has no samples")));
  Series hung;
  hung.run(2).port().error = "the driver did not answer in time";
  EXPECT_THAT(pauses(hung.run(20)), ElementsAre(is(Status::unknown, "did not answer")));
  Series lossy({"crc-errors"});
  lossy.port().pausable = std::vector<int>{};
  EXPECT_EQ(judged(lossy.run(5)).verdict, Verdict::pass);
}

TEST(Growth, ATransportCounterWrapsAndAWideOneIsReset) {
  const CounterValues grown =
      growth({{"out-of-sequence", 4294967290}, {"rx-pause-us.3", 4294967290}, {"ack-timeouts", 900}, {"gone", 1}},
             {{"out-of-sequence", 4}, {"rx-pause-us.3", 4}, {"ack-timeouts", 4}, {"new", 7}});
  EXPECT_EQ(grown, (CounterValues{{"out-of-sequence", 10}}));
}

TEST(Growth, ResetsRebootsAndCountersThatComeAndGoRaiseNoAlarm) {
  Series series({"rx-pause-frames.3", "rx-pause-us.3", "crc-errors"});
  const CounterValues before = series.run(2).port().values;
  series.port().values = {{"rx-pause-frames.3", 0}, {"rx-pause-us.3", 0}, {"crc-errors", 0}};
  series.run(2).port().values = before;
  series.run(2).port().values.erase("crc-errors");
  series.run(1).port().values["crc-errors"] = 9000;
  series.run(2).now.boot_id = "second";
  series.run(1, {{"crc-errors", 50}}).run(2);
  EXPECT_THAT(problems(judged(series)), IsEmpty());
  EXPECT_EQ(tracked(series).result().ports.at(0).resets, 1U);
  series.port().values["crc-errors"] = 0;
  EXPECT_THAT(problems(judged(series.run(1).run(3, {{"crc-errors", 20}}))),
              ElementsAre(is(Status::fail, "crc-errors 60")));
}

TEST(Losses, EachKindOfGrowthHasItsVerdict) {
  EXPECT_THAT(after({{"rx-discards.3", 2}, {"rx-discards", 2}}),
              ElementsAre(is("counters.discards", Status::fail, "20 packets on lossless priority 3")));
  EXPECT_THAT(after({{"rx-discards.0", 2}, {"rx-discards", 2}}), IsEmpty());
  EXPECT_THAT(after({{"rx-discards", 2}}), ElementsAre(is("counters.discards", Status::warn)));
  EXPECT_THAT(after({{"rx-discards.3", 2}}, QosMode::lossy), ElementsAre(is("counters.discards", Status::warn)));
  EXPECT_THAT(after({{"crc-errors", 5}}), ElementsAre(is("counters.corruption", Status::fail, "5e-11", "cable")));
  EXPECT_THAT(after({{"fec-corrected-bits", 1000}, {"crc-errors", 0}}), IsEmpty());
  EXPECT_THAT(
      after({{"fec-corrected-bits", 5'000'000}, {"crc-errors", 0}, {"lane-errors.1", 3}, {"lane-errors.2", 900}}),
      ElementsAre(is(Status::warn, "5.0e-05 in 10.0 s, mostly on lane 2")));
  EXPECT_THAT(after({{"oversize-frames", 1}}),
              ElementsAre(is("counters.oversize", Status::warn, "a peer has a larger MTU than eth2")));
  EXPECT_THAT(after({{"retries-exceeded", 1}}),
              ElementsAre(is("counters.retransmits", Status::fail, "10 queue pairs")));
  EXPECT_THAT(after({{"receiver-not-ready", 50}, {"duplicates", 0}}), IsEmpty());
}

TEST(FieldCase, AFabricThatIsNotLosslessShowsInSequenceErrorsUnderLoad) {
  const CounterValues steps{{"sequence-naks", 40}, {"out-of-sequence", 60}, {"rx-packets", 1'000'000}};
  EXPECT_THAT(after(steps),
              ElementsAre(is("counters.retransmits", Status::warn, "lost or reordered", "lossless at every hop")));
  EXPECT_THAT(after(steps, QosMode::lossy), IsEmpty());
}

TEST(FieldCase, ALinkThatFlapsInMidRunLeavesFailedQueuePairsBehind) {
  Series series({"rx-pause-frames.3", "link-downs"}, 10);
  series.run(30).run(1, {{"link-downs", 1}}).run(30);
  EXPECT_THAT(problems(judged(series)),
              ElementsAre(is("link.flaps", Status::fail, "went down 1 time in 10 min, at 2026-12-25T00:05:10Z",
                             "Restart jobs")));
}

TEST(Losses, ALinkThatIsDownThroughoutIsNotQuiet) {
  Series series({"rx-pause-frames.3", "link-downs"});
  series.port().up = false;
  EXPECT_THAT(problems(judged(series.run(5))), ElementsAre(is("link.flaps", Status::fail, "was down for 5.0 s")));
}

TEST(Congestion, CnpsAreHealthyAndTheirAbsenceIsNot) {
  EXPECT_THAT(after({{"cnp-handled", 900}, {"cnp-sent", 900}, {"ecn-marked", 5000}}), IsEmpty());
  EXPECT_THAT(after({{"cnp-ignored", 900}, {"cnp-handled", 0}}), ElementsAre(is(Status::warn, "ignored 9000 CNPs")));
  EXPECT_THAT(after({{"ecn-marked", 900}, {"cnp-sent", 0}}), ElementsAre(is(Status::warn, "answered with no CNP")));
  EXPECT_THAT(after({{"rx-pause-frames.3", 900}, {"rx-pause-us.3", 50000}, {"cnp-handled", 0}}),
              ElementsAre(is(Status::warn, "PFC alone")));
}

TEST(Tracker, AWeekKeepsItsWorstMomentInABoundedRecord) {
  Series series({"tx-pause-frames.3", "tx-pause-us.3"}, 60);
  const CounterValues held{{"tx-pause-frames.3", 180000}, {"tx-pause-us.3", 60'000'000}};
  for (int hour = 0; hour < 7 * 24; ++hour) {
    series.run(hour == 100 ? 55 : 59).run(hour == 100 ? 5 : 1, held);
  }
  const WatchedPort port = tracked(series).result().ports.at(0);
  EXPECT_LE(port.timeline.size(), max_timeline_slices);
  EXPECT_GE(port.timeline.size(), max_timeline_slices / 2);
  std::uint64_t frames = 0;
  for (const WatchSlice& slice : port.timeline) {
    frames += slice.pause_frames;
  }
  EXPECT_EQ(frames, (168 + 4) * 180000U);
  EXPECT_LE(port.pauses.at(0).episodes.size(), 8U);
  EXPECT_THAT(pauses(series),
              ElementsAre(is(Status::fail,
                             "5 min from 2026-12-29T04:55:00Z, and its traffic stalled (the worst of 168 episodes)")));
}

TEST(LiveView, ShowsTheWorstPortsThatFit) {
  Series series;
  for (int number = 1; number < 40; ++number) {
    series.now.ports.push_back({.subject = fmt::format("mlx5_{}/1", number)});
  }
  series.run(4, host_holds);
  for (Sample& sample : series.samples) {
    std::ranges::reverse(sample.ports);
  }
  series.samples.erase(series.samples.begin());
  const std::vector<std::string> lines = split(live_table(tracked(series), 10), '\n');
  EXPECT_LE(lines.size(), 10U);
  EXPECT_THAT(words(lines.at(2)), ElementsAre("mlx5_0/1", "0.0%", "100.0%", "3000", "0", "0", "0", "0", "storm"));
}

CounterValues read_from(const FakeNic& nic, const Statistics& statistics, const std::string& file) {
  FakeNode node({nic});
  node.kernel.stats["eth2"] = statistics;
  node.files.write("/sys/class/infiniband/" + nic.device + "/" + file, "18446744073709551615\n");
  return *node.judge({"counters"}).inventory.sections.get(counters_section).ports.at(0).values;
}

TEST(Names, EachVendorsCountersGetTheSameNames) {
  const auto wanted = [](const char* key) {
    return CounterValues{{"rx-pause-frames.5", 1}, {"crc-errors", 2}, {key, UINT64_MAX}};
  };
  EXPECT_EQ(read_from({}, {{"rx_prio5_pause", 1}, {"rx_crc_errors_phy", 2}, {"rx_bytes", 9}},
                      "ports/1/hw_counters/np_cnp_sent"),
            wanted("cnp-sent"));
  for (const char* file : {"ports/1/hw_counters/tx_cnp_pkts", "ports/1/hw_counters/np_cnp_sent"}) {
    EXPECT_EQ(read_from(FakeNic::broadcom(), {{"rx_pfc_ena_frames_pri5", 1}, {"rx_fcs_err_frames", 2}}, file),
              wanted("cnp-sent"));
  }
  EXPECT_EQ(read_from(FakeNic::intel(), {{"rx_priority_5_xoff.nic", 1}, {"rx_crc_errors.nic", 2}},
                      "ports/1/hw_counters/cnpSent"),
            wanted("cnp-sent"));
  EXPECT_EQ(read_from(FakeNic::chelsio(), {{"rx_ppp5_frames", 1}, {"rx_fcs_errors", 2}}, "hw_counters/ip4RetransSegs"),
            wanted("retransmits"));
}

std::vector<Finding> with_totals(const Statistics& statistics) {
  FakeNode node;
  node.files.write("/proc/uptime", "864000.00 1.00\n");
  node.kernel.stats["eth2"] = statistics;
  node.kernel.stats["eth2"]->emplace_back("rx_packets_phy", 100'000'000'000);
  node.files.write("/sys/class/infiniband/mlx5_0/ports/1/hw_counters/req_transport_retries_exceeded", "3\n");
  return problems(node.judge());
}

TEST(OldTotals, WhatTenHealthyDaysLeaveBehindIsClean) {
  EXPECT_THAT(with_totals({{"rx_prio3_pause", 90000},
                           {"rx_prio3_pause_duration", 9'000'000},
                           {"rx_discards_phy", 40},
                           {"rx_crc_errors_phy", 12},
                           {"rx_corrected_bits_phy", 1'000'000},
                           {"link_down_events_phy", 5},
                           {"rx_oversize_pkts_phy", 8}}),
              IsEmpty());
}

TEST(OldTotals, BadOnesOnlyWarn) {
  for (const auto& [name, count, id] : std::vector<std::tuple<std::string, std::uint64_t, std::string>>{
           {"tx_prio3_pause_duration", 90'000'000'000, "counters.pause"},
           {"tx_pause_storm_error_events", 1, "counters.pause"},
           {"rx_prio3_discards", 5'000'000, "counters.discards"},
           {"rx_crc_errors_phy", 5'000'000, "counters.corruption"},
           {"link_down_events_phy", 40, "link.flaps"}}) {
    EXPECT_THAT(with_totals({{name, count}, {"rx_prio3_pause", 0}}),
                ElementsAre(is(id, Status::warn, "", "rocecheck watch")))
        << name;
  }
}

TEST(OldTotals, ABondsMembersAreJudgedOneByOne) {
  FakeNode node({{.device = "mlx5_bond_0"}, {.device = "", .netdev = "eth3", .pci = "0000:3b:00.1", .address = ""}});
  node.add_netdev("bond0", "bond", {"eth2", "eth3"});
  node.set_gid("mlx5_bond_0", 0, "192.0.2.1", "RoCE v2", "bond0");
  node.files.write("/sys/class/infiniband/mlx5_bond_0/ports/1/hw_counters/out_of_sequence", "0\n");
  node.kernel.stats["eth2"] = Statistics{{"rx_crc_errors_phy", 0}};
  node.kernel.stats["eth3"] = Statistics{{"rx_crc_errors_phy", 5000}};
  const std::vector<Finding> found = run_check("counters.corruption", node);
  ASSERT_THAT(found, ElementsAre(is(Status::pass), is(Status::warn)));
  EXPECT_EQ(found[1].subject, "mlx5_bond_0/1 eth3");
  EXPECT_THAT(run_check("counters.retransmits", node), ElementsAre(is(Status::pass)));
  node.kernel.stats["eth3"] = Unseen{Gap::failed, "I/O error"};
  EXPECT_THAT(run_check("counters.corruption", node), ElementsAre(is(Status::unknown, "I/O error"), is(Status::pass)));
}

TEST(Corruption, ErrorsAcrossAGapAreSpreadOverIt) {
  Series series({"crc-errors"});
  series.run(30).wait(86400).run(1, {{"crc-errors", 24}}).run(30);
  EXPECT_THAT(findings_of(judged(series), "counters.corruption"), ElementsAre(is(Status::warn, "in 24.0 h")));
}

TEST(Congestion, ThePausesOfABondsMemberCount) {
  Series series({"rx-pause-frames.3", "rx-pause-us.3"});
  series.run(10, {{"rx-pause-frames.3", 900}, {"rx-pause-us.3", 50000}});
  for (Sample& sample : series.samples) {
    PortSample rdma = sample.ports.front();
    rdma.values = {{"cnp-handled", 0}};
    sample.ports.front().subject += " eth2";
    sample.ports.push_back(rdma);
  }
  EXPECT_THAT(findings_of(judged(series), "counters.congestion"), ElementsAre(is(Status::warn, "PFC alone")));
}

TEST(Congestion, AMissingCounterIsNotZero) {
  const CounterValues paused{{"rx-pause-frames.3", 900}, {"rx-pause-us.3", 50000}, {"cnp-sent", 0}};
  Series series({"rx-pause-frames.3", "rx-pause-us.3", "cnp-sent"});
  EXPECT_THAT(findings_of(judged(series.run(10, paused)), "counters.congestion"),
              ElementsAre(is(Status::unknown, "no such counter")));
}

TEST(Coverage, CountersThatVanishAreNotQuiet) {
  Series series;
  EXPECT_THAT(findings_of(judged(series.run(10)), "counters.coverage"), ElementsAre(is(Status::pass)));
  series.port().values.clear();
  const Report report = judged(series.run(100));
  EXPECT_THAT(findings_of(report, "counters.coverage"), ElementsAre(is(Status::unknown, "lack counters of mlx5_0/1")));
  EXPECT_THAT(findings_of(report, "counters.pause"), ElementsAre(is(Status::unknown)));
}

}  // namespace
}  // namespace rocecheck::test::counters_test
