// From an operator's tuning guide. It matches no known system.
#include "switch/model/dialect.h"

#include <array>

#include "rocecheck/text.h"
#include "switch/dialects/percent/reader.h"

namespace rocecheck::config::percent::dialect {
namespace {

constexpr auto syntax = std::to_array<Syntax>({
    {Change::pfc, "",
     "interface <port>\n"
     " priority-flow-control enable\n"
     " priority-flow-control priority <priority>"},
    {Change::mtu, "",
     "interface <port>\n"
     " mtu 9216"},
    {Change::watchdog, "",
     "interface <port>\n"
     " priority-flow-control watch-dog\n"
     " priority-flow-control watch-dog detection-time 100\n"
     " priority-flow-control watch-dog recovery-action force-restore"},
    {Change::levels, "",
     "interface <port>\n"
     " priority-flow-control xoff-threshold 65\n"
     " priority-flow-control xon-threshold 35\n"
     " priority-flow-control drop-threshold 92<larger-buffer>"},
    {Change::shaper, "shape average <amount>000000", ""},
});

int weigh(const Capture& capture) {
  const auto is_bare_watchdog = [](const Line& line) { return Words(line).is("priority-flow-control watch-dog"); };
  return std::ranges::any_of(capture.lines(), is_bare_watchdog) ? 3 : 0;
}

const Registration registration{Dialect{
    .name = "percent",
    .title = "the percent dialect",
    .order = 80,
    .signs =
        {
            {4, "priority-flow-control xoff-threshold|xon-threshold|drop-threshold|threshold"},
            {2, "priority-flow-control buffer-size|enable"},
            {4, "priority-flow-control watch-dog detection-time|recovery-action"},
            {2, "shape average"},
        },
    .weigh = weigh,
    .read = read_percent,
    .syntax = syntax,
    .describes_classes = false,
    .customary_detect_ms = Range{50, 100},
}};

}  // namespace
}  // namespace rocecheck::config::percent::dialect
