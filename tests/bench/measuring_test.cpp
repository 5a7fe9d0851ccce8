#include <gmock/gmock.h>

#include <deque>

#include "bench/buffer.h"
#include "bench/loops.h"
#include "bench/shared_limits.h"
#include "bench/survey.h"
#include "bench/tuning.h"

namespace rocecheck::test::bench_measuring_test {
namespace {

using ::testing::DoubleNear;

TEST(Histogram, KeepsTheTrueMaximumBesidePerftests) {
  Histogram times;
  for (int micros = 1; micros <= 998; ++micros) {
    times.add(std::chrono::microseconds(micros));
  }
  times.add(std::chrono::seconds(2));
  times.add(std::chrono::milliseconds(5));
  const Latency half = times.summary(0.5);
  EXPECT_DOUBLE_EQ(half.min, 0.5);
  EXPECT_THAT(half.p50, DoubleNear(250, 0.5));
  EXPECT_THAT(half.p99, DoubleNear(495, 1));
  EXPECT_DOUBLE_EQ(half.max, 1e6);
  EXPECT_DOUBLE_EQ(half.perftest_max, 2500);
  EXPECT_DOUBLE_EQ(half.perftest_mean, 249.75);
  std::uint64_t counted = 0;
  for (const HistogramBar& bar : half.histogram) {
    counted += bar.count;
  }
  EXPECT_EQ(counted, 1000);
}

TEST(Pattern, ShowsEveryByteThatIsWrongOrMissing) {
  std::vector<std::byte> bytes(5001);
  EXPECT_EQ(count_corrupt(bytes, 7), bytes.size());
  write_pattern(bytes, 7);
  EXPECT_EQ(count_corrupt(bytes, 7), 0);
  EXPECT_GT(count_corrupt(bytes, 8), 4900);
  bytes.back() ^= std::byte{1};
  EXPECT_EQ(count_corrupt(bytes, 7), 1);
}

/// A path that loses, in each direction, what is larger than the limit.
Fire path_with_limits(int forward, int backward) {
  return [=](Volley sizes, double /*seconds*/) {
    std::erase_if(sizes[from_end], [&](int size) { return size > forward; });
    std::erase_if(sizes[to_end], [&](int size) { return size > backward; });
    return sizes;
  };
}

TEST(Survey, FindsAnyLimitToFourBytesInEachDirection) {
  for (int limit = 4; limit < 4096; limit += 4) {
    const auto found = sound_out(4096, path_with_limits(limit, 4096 - limit));
    ASSERT_EQ(found[from_end].largest_bytes, limit);
    ASSERT_EQ(found[to_end].largest_bytes, 4096 - limit);
    ASSERT_FALSE(found[from_end].carries_traffic());
  }
}

TEST(Survey, OneLostRoundIsNoFault) {
  for (const int first_limit : {-1, 0, 100}) {
    int rounds = 0;
    const auto found = sound_out(4096, [&](const Volley& sizes, double seconds) {
      return path_with_limits(rounds++ == 0 ? first_limit : 4096, 4096)(sizes, seconds);
    });
    EXPECT_TRUE(found[from_end].carries_traffic() && found[from_end].empty) << first_limit;
  }
}

TEST(Tuning, EveryChoiceIsOneThatAnAgentAccepts) {
  for (const int size : {1, 8192, 65536, max_message_size}) {
    for (const int qps : {1, 3, max_qps}) {
      for (const int batch : {1, 7, 32, 1024}) {
        for (const std::optional<int> depth : {std::optional<int>(), std::optional(1024), std::optional(max_depth)}) {
          const LinkSpec spec = tuned_link({.size = size, .qps = qps, .batch = batch, .depth = depth}, {}, false);
          EXPECT_TRUE(is_sound(spec)) << size << " " << qps << " " << batch;
          EXPECT_LE(spec.depth, depth.value_or(max_depth));
        }
      }
    }
  }
  EXPECT_FALSE(is_sound({.depth = 4, .moderation = 3}));
  EXPECT_FALSE(is_sound({.qps = 1, .threads = 2}));
}

/// A queue pair that completes what it is given, and counts it.
struct CountingDevice {
  CountingDevice() {
    context.ops.post_send = [](ibv_qp* pair, ibv_send_wr* request, ibv_send_wr** /*refused*/) {
      auto& self = *static_cast<CountingDevice*>(pair->qp_context);
      for (; request != nullptr; request = request->next) {
        self.most_in_flight = std::max(self.most_in_flight, ++self.posted - self.completed);
        if ((request->send_flags & IBV_SEND_SIGNALED) != 0) {
          self.signals.push_back(self.posted);
        }
      }
      return 0;
    };
    context.ops.poll_cq = [](ibv_cq* queue, int /*most*/, ibv_wc* completion) {
      auto& self = *static_cast<CountingDevice*>(queue->cq_context);
      self.completed = self.signals.at(0);
      self.signals.pop_front();
      *completion = {};
      return 1;
    };
  }

  ibv_context context{};
  ibv_qp qp{.context = &context, .qp_context = this};
  ibv_cq cq{.context = &context, .cq_context = this};
  std::deque<int> signals;
  int posted = 0;
  int completed = 0;
  int most_in_flight = 0;
};

TEST(BandwidthLoop, SendsExactlyWhatWasAskedAndNeverOverfillsTheQueue) {
  std::array<std::byte, queue_pair_page> page{};
  for (const int batch : {1, 5, 32}) {
    for (const int iters : {1, 31, 32, 33, 1000}) {
      CountingDevice device;
      QueuePair pair{.qp = &device.qp, .source = page.data()};
      const LinkSpec spec = tuned_link({.size = 8, .batch = batch}, {}, false);
      LoopControl control;
      EXPECT_EQ(send_stream({.pairs = {&pair, 1}, .send_cq = &device.cq, .spec = spec}, iters, control).messages,
                iters);
      EXPECT_EQ(device.posted, iters);
      EXPECT_EQ(device.completed, iters);
      EXPECT_LE(device.most_in_flight, spec.depth);
    }
  }
}

TEST(SharedLimits, RunsTakeTurnsUnlessTheyAreOfOneGroup) {
  SharedLimits shared({.memory_bytes = 100});
  const Pulse give_up = [] { return true; };
  {
    const auto first = shared.take_turn("incast", give_up);
    EXPECT_THROW(shared.take_turn("other", give_up), BenchError);
    EXPECT_NO_THROW(shared.take_turn("incast", give_up));
    const auto memory = shared.take_memory(60);
    EXPECT_THROW(shared.take_memory(41), BenchError);
  }
  EXPECT_NO_THROW(shared.take_turn("other", give_up));
  EXPECT_NO_THROW(shared.take_memory(100));
}

}  // namespace
}  // namespace rocecheck::test::bench_measuring_test
