#include "fleet/serving.h"

#include <fmt/format.h>

#include <array>
#include <list>

#include "bench/sockets.h"
#include "bench/token.h"
#include "rocecheck/error.h"
#include "system/subprocess.h"

namespace rocecheck {
namespace {

using namespace std::chrono_literals;

constexpr double start_seconds = 30;

class ServerProcess {
 public:
  /// A copy of the program has been removed by now, but `/proc/self/exe` still leads to it.
  ServerProcess(int port, const std::string& token)
      : process_({"/proc/self/exe", "serve", "--listen", fmt::format(":{}", port)},
                 {fmt::format("{}={}", token_variable, token)}) {}

  /// Takes in its log, which would otherwise fill the pipe.
  void tend(std::chrono::milliseconds patience) {
    const auto keep = [this](std::string_view line) {
      last_line_ = line;
      listening_ = listening_ || line.find("listening on ") != std::string::npos;
    };
    if (!process_.pump(patience, keep)) {
      throw InputError(last_line_.empty() ? "serve has ended" : last_line_);
    }
  }

  void wait_until_listening() {
    const auto deadline = after(start_seconds);
    while (!listening_) {
      if (Clock::now() > deadline) {
        throw InputError("serve did not start listening");
      }
      tend(100ms);
    }
  }

 private:
  Subprocess process_;
  std::string last_line_;
  bool listening_ = false;
};

bool input_has_ended() {
  std::array<char, 4096> ignored{};
  return wait_readable({STDIN_FILENO}, 0.5) && read(STDIN_FILENO, ignored.data(), ignored.size()) <= 0;
}

}  // namespace

void serve_until_end_of_input(const Servers& servers, const std::vector<FleetPort>& ports,
                              const std::function<void()>& ready) {
  std::list<ServerProcess> running;
  for (std::size_t index = 0; index < ports.size(); ++index) {
    if (ports[index].up) {
      running.emplace_back(servers.first_port + static_cast<int>(index), servers.token);
    }
  }
  std::ranges::for_each(running, &ServerProcess::wait_until_listening);
  ready();
  const auto deadline = after(servers.lifetime_seconds);
  while (!input_has_ended() && Clock::now() < deadline) {
    for (ServerProcess& server : running) {
      server.tend(0ms);
    }
  }
}

}  // namespace rocecheck
