#include "switch/model/dialect.h"

#include <algorithm>
#include <array>

#include "switch/dialects/comware/reader.h"

namespace rocecheck::config::comware::dialect {
namespace {

constexpr auto syntax = std::to_array<Syntax>({
    {Change::pfc, "",
     "interface <port>\n"
     " priority-flow-control enable\n"
     " priority-flow-control no-drop dot1p <priority>"},
    {Change::classify,
     "qos map-table dscp-dot1p\n"
     " import <dscp> export <priority>",
     "interface <port>\n"
     " qos trust dscp"},
    {Change::ecn, "",
     "interface <port>\n"
     "<?table> undo qos wred apply\n"
     " qos wred queue <queue> drop-level 0 low-limit 1000 high-limit 4000 discard-probability 20\n"
     " qos wred queue <queue> ecn"},
    {Change::queue,
     "qos map-table dot1p-lp\n"
     " import <queue-class> export <queue>",
     ""},
    {Change::cnp,
     "qos map-table dscp-dot1p\n"
     " import 48 export 6\n"
     "qos map-table dot1p-lp\n"
     " import 6 export 6",
     ""},
    {Change::dcbx, "lldp global enable",
     "interface <port>\n"
     " lldp tlv-enable dot1-tlv dcbx"},
    {Change::pause_off, "",
     "interface <port>\n"
     " undo flow-control"},
    {Change::mtu, "",
     "interface <port>\n"
     " jumboframe enable 9216\n"
     "<?routed>interface <owner>\n"
     "<?routed> mtu 9198\n"
     "<?channel>interface <owner>\n"
     "<?channel> jumboframe enable 9216"},
    {Change::logical_mtu, "",
     "interface <port>\n"
     " mtu 9198"},
    {Change::watchdog, "priority-flow-control deadlock cos <priority> interval 10",
     "interface <port>\n"
     " priority-flow-control deadlock enable"},
    {Change::levels, "",
     "interface <port>\n"
     " priority-flow-control dot1p <priority> headroom <headroom-cells>"},
    {Change::shaper, "",
     "interface <port>\n"
     " undo qos lr outbound\n"
     " qos gts queue <queue> cir <amount>000"},
});

bool is_version(const Line& line) {
  Words words(line);
  return words.take("version") && words.next().ends_with(',') && words.at("release|feature|ess|alpha|beta|demo");
}

int weigh(const Capture& capture) { return std::ranges::any_of(capture.lines(), is_version) ? 20 : 0; }

const Registration registration{Dialect{
    .name = "comware",
    .title = "H3C Comware",
    .order = 76,
    .signs =
        {
            {10, "port link-mode bridge|route"},
            {10, "priority-flow-control no-drop|deadlock|dot1p"},
            {10, "qos wred|wfq|map-table"},
            {10, "port trunk permit"},
            {10, "port link-aggregation group"},
            {6, "port access vlan"},
            {6, "lldp global enable"},
        },
    .weigh = weigh,
    .read = read_comware,
    .syntax = syntax,
}};

}  // namespace
}  // namespace rocecheck::config::comware::dialect
