#include "switch/model/dialect.h"

#include <array>

#include "rocecheck/text.h"
#include "switch/dialects/onyx/reader.h"

namespace rocecheck::config::onyx::dialect {
namespace {

constexpr auto syntax = std::to_array<Syntax>({
    {Change::pfc,
     "dcb priority-flow-control enable force\n"
     "dcb priority-flow-control priority <priority> enable",
     "interface <owner> dcb priority-flow-control mode on force"},
    {Change::classify,
     "traffic pool <pool> type lossless\n"
     "traffic pool <pool> map switch-priority <priority>",
     "<?lossy-group>interface <port> ingress-buffer <group> map pool iPool1 type lossless reserved <size> xoff <xoff> "
     "xon <xon> shared alpha 2\n"
     "interface <owner> qos trust L3\n"
     "interface <owner> qos map dscp <dscp> to switch-priority <priority>"},
    {Change::ecn, "",
     "interface <owner> traffic-class <queue> congestion-control ecn minimum-absolute 150 maximum-absolute 1500"},
    {Change::queue, "", "interface <owner> traffic-class <queue> bind switch-priority <queue-class>"},
    {Change::lossy_group, "", "interface <port> ingress-buffer iPort.pg0 bind switch-priority <queue-class>"},
    {Change::cnp, "",
     "interface <owner> qos map dscp 48 to switch-priority 6\n"
     "interface <owner> traffic-class 6 bind switch-priority 6\n"
     "interface <owner> traffic-class 6 dcb ets strict"},
    {Change::dcbx, "lldp", ""},
    {Change::pause_off, "",
     "interface <owner> flowcontrol receive off force\n"
     "interface <owner> flowcontrol send off force"},
    {Change::mtu, "", "interface <owner> mtu 9216 force"},
    {Change::logical_mtu, "", "interface <port> mtu 9216"},
    {Change::pool, "traffic pool <pool> memory percent <pool-percent>", ""},
    {Change::watchdog, "", "interface <port> pfc-wd"},
    {Change::levels, "",
     "interface <port> ingress-buffer <group> map pool iPool1 type lossless reserved <size> xoff <xoff> xon "
     "<xon> shared alpha 2"},
    {Change::shaper, "", "interface <port> traffic-class <queue> bandwidth shape <amount>M"},
});

bool has_its_context(const Line& line) {
  Words words(line);
  return words.take("interface ethernet") && words.has("mtu|speed|dcb|qos|traffic-class|switchport|description");
}

int weigh(const Capture& capture) {
  const bool bare_macro = std::ranges::any_of(capture.lines(), [](const Line& line) { return Words(line).is("roce"); });
  return (bare_macro ? 3 : 0) + (std::ranges::any_of(capture.lines(), has_its_context) ? 5 : 0);
}

const Registration registration{Dialect{
    .name = "onyx",
    .title = "Onyx",
    .order = 50,
    .signs =
        {
            {5, "dcb priority-flow-control"},
            {5, "no cli default prefix-modes"},
            {4, "roce lossless|lossy|semi-lossless"},
            {3, "traffic pool"},
            {3, "protocol mlag|bgp|magp"},
        },
    .weigh = weigh,
    .read = read_onyx,
    .syntax = syntax,
    .default_names = {{"pool", "roce"}, {"pool-percent", "50"}},
}};

}  // namespace
}  // namespace rocecheck::config::onyx::dialect
