// Judging traffic on synthetic nodes, for the hardware that the lab lacks.
#include "bench/pairing.h"
#include "core/documents.h"
#include "core/judge.h"
#include "core/profiles.h"
#include "support/evidence.h"
#include "support/findings.h"
#include "workloads/model/job.h"

namespace rocecheck::test::bench_traffic_test {
namespace {

using ::testing::DoubleNear;

Report node_report(const std::string& host, const FakeNode& node) {
  Report report = node.judge();
  report.inventory.hostname = host;
  return report;
}

FakeNode node_with(const FakeNic& nic) { return FakeNode(std::vector{nic}); }

class Traffic : public ::testing::Test {
 protected:
  void SetUp() override { pair(FakeNode(), node_with({.address = "192.0.2.2/24"})); }

  void pair(const FakeNode& here, const FakeNode& there, const BenchPlan& plan = {}) {
    report = node_report("node1", here);
    report.run.scopes = {Scope::bench};
    paths = pair_ports(report, node_report("node2", there), report.run, profiles_for(report.run), plan);
    for (BenchPath& each : paths) {
      if (!each.fault) {
        each.forward = each.backward = {.one_byte = true, .empty = true, .largest_bytes = 4096};
      }
    }
  }

  BenchPath& path() { return paths.at(0); }

  BenchResult& add_result() {
    return results.emplace_back(
        BenchResult{.from = path().from.name, .to = path().to.name, .size = 65536, .seconds = 1, .corrupt_bytes = 0});
  }

  BenchResult& add_bandwidth(double gbps) {
    BenchResult& result = add_result();
    result.bandwidth_gbps = gbps;
    result.messages = 1000;
    if (const auto expected = expected_rate(path().from, path().to, result.size)) {
      result.expected_gbps = expected->gbps;
      result.limited_by = expected->limited_by;
    }
    return result;
  }

  void add_latency(BenchOp op, double median) {
    BenchResult& result = add_result();
    result.test = BenchTest::lat;
    result.op = op;
    result.size = 2;
    result.latency_us = Latency{.p50 = median};
  }

  /// By way of JSON, as `check --from` would.
  Report judged() const {
    Report saved = report;
    BenchOutcome{paths, results}.add_to(saved.inventory);
    saved = parse_report(report_json(saved), "saved");
    judge_report(saved);
    return saved;
  }

  std::vector<Finding> findings(const std::string& id) const { return findings_of(judged(), id); }

  Report report;
  std::vector<BenchPath> paths;
  std::vector<BenchResult> results;
};

TEST_F(Traffic, AHealthyPairPasses) {
  add_bandwidth(97.5);
  add_latency(BenchOp::send, 2);
  EXPECT_THAT(problems(judged()), IsEmpty());
  EXPECT_EQ(judged().verdict, Verdict::pass);
  EXPECT_EQ(path().from.gid_type, GidType::roce_v2);
  EXPECT_EQ(path().to.address, "192.0.2.2");
}

TEST_F(Traffic, NoTrafficIsNoPass) {
  paths.clear();
  EXPECT_EQ(judged().verdict, Verdict::incomplete);
}

TEST_F(Traffic, TheExpectedRateFollowsLinkMtuAndSlot) {
  EXPECT_THAT(expected_rate(path().from, path().to, 65536)->gbps, DoubleNear(98.04, 0.01));
  path().to.rdma_mtu = 1024;
  EXPECT_THAT(expected_rate(path().from, path().to, 65536)->gbps, DoubleNear(92.59, 0.01));
  EXPECT_THAT(expected_rate(path().from, path().to, 8)->gbps, DoubleNear(8.89, 0.01));
  pair(FakeNode(), node_with({.pcie_speed = "8.0 GT/s PCIe", .pcie_width = 8, .address = "192.0.2.2/24"}));
  EXPECT_THAT(expected_rate(path().from, path().to, 65536)->gbps, DoubleNear(51.9, 0.1));
  EXPECT_EQ(expected_rate(path().from, path().to, 65536)->limited_by, "the PCIe slot of node2/mlx5_0");
}

TEST_F(Traffic, AFaultAtEitherEndDoesNotLowerTheFloor) {
  path().to.trained_pcie_gbps = 28.8;
  add_bandwidth(25);
  EXPECT_THAT(findings_of(judged(), "bench.bandwidth"),
              ElementsAre(is(Status::fail, "below", "PCIe link of node2/mlx5_0")));
  results.clear();
  path().to.speed_gbps = 25;
  add_bandwidth(24);
  EXPECT_THAT(findings_of(judged(), "bench.bandwidth"), ElementsAre(is(Status::pass)));
  report.run.policy.ports = {{.speed_gbps = 100}};
  EXPECT_THAT(findings_of(judged(), "bench.bandwidth"), ElementsAre(is(Status::fail, "below")));
}

TEST_F(Traffic, PrioritiesThatShareAQueueShowTheSameBytes) {
  add_bandwidth(97).from_counters.sent_by_priority = {0, 0, 70000000, 70000000, 0, 0, 0, 0};
  EXPECT_THAT(findings_of(judged(), "bench.priority"), Contains(is(Status::pass, "on priority 3")));
}

TEST_F(Traffic, BandwidthIsHeldToTheProfileAndThenToThePolicy) {
  add_bandwidth(80);
  EXPECT_THAT(problems(judged()), ElementsAre(is("bench.bandwidth", Status::fail,
                                                 "82 % of the 98.04 that the 100G link allows, below the profile's")));
  report.run.policy.floors.bandwidth_percent = 80;
  EXPECT_THAT(problems(judged()), IsEmpty());
  report.run.policy.ports = {{.match = {.name = "eth2"}, .min_bandwidth_gbps = 90}};
  EXPECT_THAT(findings("bench.bandwidth"), ElementsAre(is(Status::fail, "the policy's floor of 90 Gbit/s")));
}

TEST_F(Traffic, AFloorIsNotAppliedWhereItMeansNothing) {
  add_bandwidth(1).size = 64;
  add_bandwidth(20).senders = 4;
  add_bandwidth(20).seconds = 0.001;
  EXPECT_THAT(findings("bench.bandwidth"),
              ElementsAre(is(Status::skip), is(Status::skip), is(Status::warn, "", "short")));
}

TEST_F(Traffic, AnUnknownLinkSpeedIsNoPassButASoftwareDeviceHasNoFloor) {
  path().to.speed_gbps.reset();
  add_bandwidth(1);
  EXPECT_THAT(findings("bench.bandwidth"), ElementsAre(is(Status::unknown)));
  path().to.software = true;
  EXPECT_THAT(findings("bench.bandwidth"), ElementsAre(is(Status::pass, "no floor")));
}

TEST_F(Traffic, LatencyWarnsByTheModelAndFailsByThePolicy) {
  add_latency(BenchOp::send, 12);
  add_latency(BenchOp::read, 12);
  EXPECT_THAT(findings("bench.latency"), ElementsAre(is(Status::warn), is(Status::pass)));
  report.run.policy.floors.latency_us = 5;
  EXPECT_THAT(findings("bench.latency"),
              ElementsAre(is(Status::fail, "allows 5 us"), is(Status::fail, "allows 10 us")));
}

TEST_F(Traffic, CorruptBytesFail) {
  add_bandwidth(97);
  add_bandwidth(97).corrupt_bytes = 64;
  EXPECT_THAT(problems(judged()), ElementsAre(is("bench.integrity", Status::fail, "64 bytes arrived wrong")));
}

TEST_F(Traffic, LossFailsOnlyWhereTheFabricIsToBeLossless) {
  add_bandwidth(97).to_counters = {.sequence_errors = 3, .discards = 7};
  EXPECT_THAT(findings("bench.loss"), ElementsAre(is(Status::fail, "3 sequence errors at node2/mlx5_0, 7 discards")));
  report.run.policy.qos.mode = QosMode::lossy;
  EXPECT_THAT(findings("bench.loss"), ElementsAre(is(Status::warn)));
}

TEST_F(Traffic, PausesWarnOnlyBesideALowRate) {
  add_bandwidth(97).to_counters = {.pauses_sent = 40, .cnps = 2};
  EXPECT_THAT(findings("bench.congestion"), ElementsAre(is(Status::pass, "40 outgoing pause frames at node2/mlx5_0")));
  add_bandwidth(50);
  EXPECT_THAT(findings("bench.congestion"), ElementsAre(is(Status::warn, "2 CNPs", "PCIe")));
}

TEST_F(Traffic, ASwitchThatRewritesDscpShowsAtTheReceiver) {
  BenchResult& result = add_bandwidth(97);
  result.from_counters.sent_by_priority = {900, 0, 0, 70'000'000, 0, 0, 0, 0};
  result.to_counters.received_by_priority = {70'000'000, 0, 0, 0, 0, 0, 0, 0};
  EXPECT_THAT(findings("bench.priority"),
              ElementsAre(is(Status::pass, "sent the bytes on priority 3"),
                          is(Status::fail, "node2/mlx5_0 received the bytes on priority 0, not on 3", "rewrites")));
}

TEST_F(Traffic, ADipAndABusyProcessorWarn) {
  BenchResult& result = add_bandwidth(90);
  result.slowest_interval_gbps = 10;
  result.events = true;
  result.cpu_percent = 95;
  EXPECT_THAT(problems(judged()), ElementsAre(is("bench.cpu", Status::warn), is("bench.steady", Status::warn)));
}

TEST_F(Traffic, APeerWithRoceV1AloneIsNamedThoughTheTestGoesOn) {
  pair(FakeNode(), node_with({.address = "192.0.2.2/24", .roce_v2 = false}));
  EXPECT_EQ(path().from.gid_type, GidType::roce_v1);
  EXPECT_THAT(problems(judged()), ElementsAre(is("bench.gid", Status::fail, "node2/mlx5_0 prefers RoCE v1 IPv4")));
}

TEST_F(Traffic, EachObstacleAtThePeerGivesOneFailure) {
  pair(FakeNode(), node_with(FakeNic::chelsio()));
  EXPECT_THAT(problems(judged()), ElementsAre(is("bench.transport", Status::fail)));
  pair(FakeNode(), node_with({.up = false}));
  EXPECT_THAT(problems(judged()),
              ElementsAre(is("bench.ports", Status::fail, "on node2, the link of mlx5_0/1 is down")));
  pair(FakeNode(), FakeNode(), {.to = {.devices = {"mlx5_9"}}});
  EXPECT_THAT(problems(judged()), ElementsAre(is("bench.ports", Status::fail, "called mlx5_9, only mlx5_0/1")));
  pair(FakeNode(), FakeNode(), {.to = {.gid_index = 77}});
  EXPECT_THAT(problems(judged()), ElementsAre(is("bench.ports", Status::fail, "no GID at index 77")));
}

TEST_F(Traffic, AClassThatIsLossyAtThePeerFails) {
  pair(FakeNode(), node_with({.address = "192.0.2.2/24", .lossless = false}));
  EXPECT_THAT(problems(judged()), ElementsAre(is("bench.class", Status::fail, "lossy priority", "On node2")));
}

TEST_F(Traffic, APeerThatIsSetToAnotherClassWarns) {
  path().to.own_dscp = 40;
  EXPECT_THAT(findings("bench.class"), ElementsAre(is(Status::warn, "node2 is set to send DSCP 40")));
}

TEST_F(Traffic, EachRailMeetsItsOwnAndOnePairCrosses) {
  pair(FakeNode::eight_rails(), FakeNode::eight_rails(), {.cross_rail = true});
  ASSERT_EQ(paths.size(), 9);
  for (const BenchPath& each : paths) {
    EXPECT_EQ(each.from.device != each.to.device, each.cross_rail) << each.subject();
  }
  paths.back().fault = {.kind = FaultKind::neighbour};
  EXPECT_THAT(problems(judged()), IsEmpty());
  report.run.workloads = {"nccl"};
  EXPECT_THAT(problems(judged()), ElementsAre(is("bench.cross-rail", Status::warn, "", "NCCL_CROSS_NIC=0")));
  report.inventory.sections.edit(job_section).settings = Settings{{"NCCL_CROSS_NIC", {"0", "/etc/nccl.conf"}}};
  EXPECT_THAT(problems(judged()), IsEmpty());
}

TEST_F(Traffic, AnotherGidIndexAtThePeerMattersOnlyToAJobThatNamesOne) {
  path().from.gid_index = 3;
  path().to.gid_index = 5;
  EXPECT_THAT(problems(judged()), IsEmpty());
  report.inventory.sections.edit(job_section).settings = Settings{{"NCCL_IB_GID_INDEX", {"3", "/etc/nccl.conf"}}};
  EXPECT_THAT(problems(judged()),
              ElementsAre(is("bench.gid", Status::warn, "index 3 on node1 but 5 on node2", "NCCL_IB_GID_INDEX=3")));
}

TEST_F(Traffic, DiscardsAloneDoNotShowThatNothingWasLost) {
  BenchResult& result = add_bandwidth(97);
  result.from_counters = {.discards = 0};
  result.to_counters = {.discards = 0};
  EXPECT_THAT(findings("bench.loss"), ElementsAre(is(Status::unknown, "no counter of lost packets")));
  result.to_counters = {.sequence_errors = 0, .discards = 0};
  EXPECT_THAT(findings("bench.loss"), ElementsAre(is(Status::pass)));
}

TEST_F(Traffic, EachFaultIsNamedByOneCheck) {
  for (const auto& [kind, id] :
       {std::pair(FaultKind::unreachable, "bench.peer"), std::pair(FaultKind::memlock, "bench.memlock"),
        std::pair(FaultKind::neighbour, "bench.path"), std::pair(FaultKind::cm, "bench.cm"),
        std::pair(FaultKind::setup, "bench.traffic")}) {
    path().fault = {.kind = kind, .host = "node2", .message = "it went wrong"};
    EXPECT_THAT(problems(judged()), ElementsAre(is(id, Status::fail)));
  }
}

TEST_F(Traffic, UnlikeMtusAndLostEmptyMessagesFail) {
  path().to.rdma_mtu = 1024;
  EXPECT_THAT(findings("bench.mtu"), ElementsAre(is(Status::fail, "has RDMA MTU 1024", "On node2: ip link set")));
  path().forward->empty = false;
  EXPECT_THAT(findings("bench.zero-length"), ElementsAre(is(Status::fail, "vanish on the way to " + path().to.name)));
}

TEST_F(Traffic, ABusyProcessorAndADipInTheRateWarn) {
  path().cm_works = true;
  BenchResult& result = add_bandwidth(97.5);
  result.events = true;
  result.threads = 1;
  result.cpu_percent = 10;
  result.slowest_interval_gbps = 96;
  for (const char* id : {"bench.cm", "bench.cpu", "bench.steady"}) {
    EXPECT_THAT(findings(id), ElementsAre(is(Status::pass))) << id;
  }
  result.cpu_percent = 99;
  result.slowest_interval_gbps = 20;
  EXPECT_THAT(problems(judged()),
              ElementsAre(is("bench.cpu", Status::warn, "99 %"), is("bench.steady", Status::warn, "20")));
}

TEST_F(Traffic, OneTaggedEndWarnsAndAPortInUseIsLeftAlone) {
  path().to.vlan = 100;
  EXPECT_THAT(findings("bench.vlan"), ElementsAre(is(Status::warn, "on VLAN 100")));
  path().fault = {.kind = FaultKind::port_in_use, .host = "node2", .message = "it has queue pairs"};
  EXPECT_THAT(findings("bench.idle"), ElementsAre(is(Status::unknown, "refused to send traffic", "--force")));
}

}  // namespace
}  // namespace rocecheck::test::bench_traffic_test
