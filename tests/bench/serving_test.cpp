// The program's own server on the loopback address. No RDMA device is needed to get as far as its inventory.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "bench/sockets.h"
#include "bench/test_runner.h"
#include "rocecheck/error.h"
#include "rocecheck/text.h"
#include "support/paths.h"
#include "support/program.h"

namespace rocecheck::test::bench_serving_test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

bool eventually(const std::function<bool()>& condition) {
  for (const auto deadline = after(60); Clock::now() < deadline;) {
    if (condition()) {
      return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

class Server {
 public:
  explicit Server(const std::string& options = "", const std::string& token = "secret-0123456789abc") {
    const std::string log_path = folder_.write("log", "");
    const std::string command =
        fmt::format("ROCECHECK_TOKEN={} exec {} serve --listen 127.0.0.1:0 {} >{} 2>&1", shell_word(token),
                    shell_word(program_path()), options, shell_word(log_path));
    pid_ = fork();
    if (pid_ == 0) {
      execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
      _exit(127);
    }
    EXPECT_TRUE(says("caps:")) << log();
    address = ServerAddress::parse(words(log()).at(3));
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() {
    if (pid_ > 0) {
      kill(pid_, SIGKILL);
      waitpid(pid_, nullptr, 0);
    }
  }

  std::string log() const { return read_file(folder_.path("log")); }
  bool says(const std::string& text) const {
    return eventually([&] { return log().find(text) != std::string::npos; });
  }
  bool ends_well() {
    int status = -1;
    pid_ = eventually([&] { return waitpid(pid_, &status, WNOHANG) == pid_; }) ? 0 : pid_;
    return status == 0;
  }
  void interrupt() const { kill(pid_, SIGINT); }

  ServerAddress address;

 private:
  TempDir folder_;
  pid_t pid_ = 0;
};

Reply ask(Side& side, const Request& request) {
  side.send(request);
  std::optional<Reply> reply;
  eventually([&] {
    reply = side.take();
    return reply && !reply->pending;
  });
  return reply.value();
}

std::string inventory_from(const Server& server, const std::string& token = "secret-0123456789abc") {
  Side side(server.address, token);
  ask(side, {.step = BenchStep::turn, .group = "test"});
  return ask(side, {.step = BenchStep::describe}).report;
}

TEST(Serve, OnlyTheRightTokenGetsAnInventoryAndOnceWaitsForIt) {
  Server server("--once");
  EXPECT_THAT([&] { inventory_from(server, "wrong"); }, ThrowsMessage<BenchError>(HasSubstr("another token")));
  EXPECT_THAT(inventory_from(server), HasSubstr("rocecheck.report/1"));
  EXPECT_TRUE(server.ends_well());
  EXPECT_THAT(server.log(), Not(HasSubstr("secret-0123456789abc")));
}

TEST(Serve, WithNoTokenItPrintsACommandWithANewOne) {
  Server server("", "");
  ASSERT_TRUE(server.says("rocecheck check --peer " + server.address.text()));
  const std::string token = server.log().substr(server.log().find("ROCECHECK_TOKEN=") + 16, 32);
  EXPECT_THAT(inventory_from(server, token), HasSubstr("hostname"));
  server.interrupt();
  EXPECT_TRUE(server.ends_well());
}

TEST(Serve, SilentAndGarbledConnectionsHoldNobodyUp) {
  const Server server;
  std::vector<Descriptor> others;
  for (const std::string text : {"", "rocecheck/1", "GET / HTTP/1.1\r\n\r\n"}) {
    for (int count = 0; count < 20; ++count) {
      write_all(others.emplace_back(dial(server.address)), text);
    }
  }
  EXPECT_THAT(inventory_from(server), HasSubstr("hostname"));
}

TEST(Serve, RequestsOutOfOrderOrTooLongAreRefused) {
  const Server server;
  {
    Side side(server.address, "secret-0123456789abc");
    ask(side, {.step = BenchStep::turn, .group = "test"});
    for (const BenchStep step : {BenchStep::open, BenchStep::knock, BenchStep::create, BenchStep::connect,
                                 BenchStep::drive, BenchStep::inspect}) {
      EXPECT_TRUE(ask(side, {.step = step}).fault) << name_of(step);
    }
    EXPECT_THROW(ask(side, {.step = BenchStep::turn, .group = std::string(max_request_bytes, 'x')}), BenchError);
  }
  EXPECT_TRUE(server.says("the limit is"));
  EXPECT_THAT(inventory_from(server), HasSubstr("hostname"));
}

TEST(Serve, AClientThatFallsSilentLosesItsTurn) {
  const Server server("--max-idle 2");
  Side side(server.address, "secret-0123456789abc");
  ask(side, {.step = BenchStep::turn, .group = "silent"});
  EXPECT_TRUE(server.says("heard nothing from its client for 2 s"));
  EXPECT_THAT(inventory_from(server), HasSubstr("hostname"));
}

TEST(Client, NamesWhatIsListeningIfItIsNoServerOfThisVersion) {
  for (const auto& [greeting, named] : {std::pair{"SSH-2.0-OpenSSH_9.2p1\r\n", "some other service"},
                                        std::pair{"rocecheck/2    \n", "speaks version 2"}}) {
    const Descriptor listener = listen_on({"127.0.0.1", 0});
    const Descriptor client = dial(own_address(listener));
    const Descriptor accepted = accept_from(listener);
    write_all(accepted, greeting);
    try {
      prove_token(client, "secret-0123456789abc");
      ADD_FAILURE() << greeting;
    } catch (const BenchError& error) {
      EXPECT_THAT(error.what(), HasSubstr(named));
    }
  }
}

TEST(Client, ATokenFileMayBeSavedByAnyEditor) {
  const Server server;
  const TempDir folder;
  const auto bench_with = [&](const std::string& text) {
    return run_program({"bench", server.address.text(), "--only", "bench.peer", "--peer-device", "none", "--token-file",
                        folder.write("token", text)});
  };
  for (const std::string text :
       {"secret-0123456789abc", "secret-0123456789abc\n", "\xef\xbb\xbfsecret-0123456789abc \r\n\r\n"}) {
    EXPECT_EQ(bench_with(text).code, 0) << text;
  }
  EXPECT_THAT(bench_with("Secret-0123456789abc").out, HasSubstr("has another token"));
  EXPECT_THAT(bench_with("\n").err, HasSubstr("holds no token"));
  EXPECT_THAT(bench_with("# The token\nsecret-0123456789abc\n").err, HasSubstr("one line"));
}

TEST(Client, AddressesOfEitherFamilyTakeAPort) {
  EXPECT_EQ(ServerAddress::parse("node2").text(), "node2:18520");
  EXPECT_EQ(ServerAddress::parse("2001:db8::2").text(), "[2001:db8::2]:18520");
  EXPECT_EQ(ServerAddress::parse("[2001:db8::2]").host, "2001:db8::2");
  EXPECT_EQ(ServerAddress::parse("[::1]:99").port, 99);
  for (const std::string text : {"node2:", "node2:70000", "[::1", "a,b", "192.0.2.2/24"}) {
    EXPECT_THROW(ServerAddress::parse(text), InputError) << text;
  }
}

TEST(Client, BadUsageIsRefusedBeforeAnyTraffic) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"bench", "either a HOST"},
      {"bench 127.0.0.1 --loopback", "either a HOST"},
      {"bench 127.0.0.1", "no token"},
      {"bench --loopback --size 0", "from 1 byte to 1 GiB"},
      {"bench --loopback --size 2G", "from 1 byte to 1 GiB"},
      {"bench --loopback --size 1M-4K", "smaller size"},
      {"bench --loopback --op wirte", "closest is \"write\""},
      {"bench --loopback --threads 4 --qps 2", "raise --qps"},
      {"bench --loopback --batch 32 --depth 8", "--depth"},
      {"bench --loopback --test lat --qps 2", "one message in flight"},
      {"bench --loopback --op write --events", "raises no event"},
      {"bench --loopback --device nosuch0", "no such RDMA device"},
      {"check --bench --passive", "excludes"},
      {"check --peer-device eth0", "need a peer"},
      {"serve --listen 127.0.0.1:http", "expected a port"}};
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = run_shell(fmt::format("ROCECHECK_TOKEN= {} {}", shell_word(program_path()), arguments));
    EXPECT_EQ(outcome.code, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace rocecheck::test::bench_serving_test
