// An agent's part in a sweep, over the loopback interface.
#include "bench/paths/flows.h"
#include "support/findings.h"
#include "system/udp/udp_socket.h"

namespace rocecheck::test::path_wire_test {
namespace {

struct LoopbackAgent {
  Reply ask(const SweepRequest& sweep, const Offer& offer = {}) {
    const PortSpec port{.netdev = "lo", .address = "127.0.0.1", .peer_address = "127.0.0.1", .iwarp = true};
    Reply reply;
    act_in_sweep(flows, nullptr, port, {.offer = offer, .sweep = sweep}, reply, [] { return false; });
    return reply;
  }

  std::unique_ptr<Flows> flows;
};

TEST(SweepAgent, CountsWhatArrivesOnEachFlowWithItsMarking) {
  LoopbackAgent agent;
  const Reply made = agent.ask({.spec = {.labels = {1, 2, 3}, .tclass = 106, .full_bytes = 1024, .cookie = 7}});
  const int ttl = agent.ask({.step = SweepStep::connect}, made.offer).sweep->ttl;
  agent.ask({.step = SweepStep::volley, .send = {0, 2, 2}, .expected = 3});
  const SweepReply seen = *agent.ask({.step = SweepStep::collect, .expected = 3}).sweep;
  ASSERT_EQ(seen.flows.size(), 3U);
  EXPECT_THAT((std::array{seen.flows[0].arrived, seen.flows[1].arrived, seen.flows[2].arrived}), ElementsAre(1, 0, 2));
  EXPECT_EQ(seen.flows[2].tclass, 106);
  EXPECT_EQ(seen.flows[1].full, true);
  EXPECT_EQ(seen.ttl, ttl);
}

TEST(SweepAgent, RefusesWhatIsOutOfOrderOrUnbounded) {
  LoopbackAgent agent;
  EXPECT_THROW(agent.ask({.step = SweepStep::volley}), BenchError);
  EXPECT_THROW(agent.ask({.spec = {.labels = std::vector<int>(max_batch_flows + 1), .full_bytes = 1024}}), BenchError);
  EXPECT_THROW(agent.ask({.step = SweepStep::trace, .routers = max_routers + 1}), BenchError);
  agent.ask({.spec = {.labels = {1}, .full_bytes = 1024}});
  EXPECT_THROW(agent.ask({.step = SweepStep::volley, .send = {1}}), BenchError);
  EXPECT_THROW(agent.ask({.step = SweepStep::volley, .send = std::vector<int>(max_volley + 1)}), BenchError);
}

TEST(IcmpQuote, IsReadFromBothFamiliesAndNeverPastItsEnd) {
  std::string ipv4(56, '\0');
  for (const auto& [place, value] : std::map<int, int>{{0, 0x45},
                                                       {20, 11},
                                                       {28, 0x45},
                                                       {29, 106},
                                                       {34, 0x20},
                                                       {37, 17},
                                                       {44, 192},
                                                       {46, 2},
                                                       {47, 9},
                                                       {48, 0xc0},
                                                       {49, 5}}) {
    ipv4[place] = static_cast<char>(value);
  }
  const IcmpQuote quote = parse_quote(ipv4, true).value();
  EXPECT_EQ(std::tuple(quote.destination.text(), quote.source_port, quote.tclass, quote.fragment),
            std::tuple(std::string("192.0.2.9"), 49157, 106, true));
  std::string ipv6(56, '\0');
  ipv6[0] = 3;
  ipv6.replace(8, 2, "\x66\xa0");
  ipv6[14] = 17;
  EXPECT_EQ(parse_quote(ipv6, false).value().tclass, 106);
  for (std::size_t length = 0; length < ipv4.size(); ++length) {
    EXPECT_FALSE(parse_quote(ipv4.substr(0, length), true) || parse_quote(ipv6.substr(0, length), false));
  }
}

}  // namespace
}  // namespace rocecheck::test::path_wire_test
