#include "switch/model/dialect.h"

#include <array>

#include "switch/dialects/enterprise_sonic/reader.h"

namespace rocecheck::config::enterprise_sonic::dialect {
namespace {

constexpr auto syntax = std::to_array<Syntax>({
    {Change::pfc, "",
     "interface <port>\n"
     " priority-flow-control priority <priority>"},
    {Change::classify,
     "<?lossy-buffers>roce enable\n"
     "qos map dscp-tc <input>\n"
     " dscp <dscp> traffic-class <number>\n"
     "<+input> dscp 48 traffic-class 6\n"
     "<!grouped>qos map tc-pg <groups>\n"
     "<!grouped> traffic-class <number> priority-group <priority>",
     "interface <port>\n"
     " qos-map dscp-tc <input>\n"
     "<!groups> qos-map tc-pg <groups>"},
    {Change::paused_queue,
     "qos map pfc-priority-queue <network>\n"
     " pfc-priority <priority> queue <queue>",
     ""},
    {Change::ecn,
     "qos wred-policy ROCE-ECN\n"
     " green minimum-threshold 1048 maximum-threshold 2097 drop-probability 5\n"
     " ecn green",
     "interface <port>\n"
     " queue <queue> wred-policy ROCE-ECN"},
    {Change::queue,
     "qos map tc-queue <queue-map>\n"
     " traffic-class <queue-class> queue <queue>",
     ""},
    {Change::lossy_group,
     "qos map tc-pg <groups>\n"
     " traffic-class <queue-class> priority-group 7",
     ""},
    {Change::cnp,
     "qos map dscp-tc <input>\n"
     " dscp 48 traffic-class 6\n"
     "<?queue-map>qos map tc-queue <queue-map>\n"
     "<?queue-map> traffic-class 6 queue 6\n"
     "<?groups>qos map tc-pg <groups>\n"
     "<?groups> traffic-class 6 priority-group 7",
     ""},
    {Change::mtu, "",
     "interface <owner>\n"
     " mtu 9100"},
    {Change::logical_mtu, "",
     "interface <port>\n"
     " mtu 9100"},
    {Change::watchdog,
     "<?polling-off>priority-flow-control watchdog counter-poll\n"
     "<?timers>priority-flow-control watchdog polling-interval 100",
     "interface <port>\n"
     " priority-flow-control watchdog action drop\n"
     " priority-flow-control watchdog on detect-time 200\n"
     " priority-flow-control watchdog restore-time 400"},
    {Change::cable, "",
     "interface <port>\n"
     " cable-length <amount>m"},
    {Change::shaper,
     "qos scheduler-policy <scheduler>\n"
     " queue <queue>\n"
     "  pir <amount>000",
     ""},
});

const Registration registration{Dialect{
    .name = "enterprise-sonic",
    .title = "Enterprise SONiC",
    .order = 74,
    .signs =
        {
            {10, "qos map dscp-tc|dot1p-tc|tc-queue|tc-pg"},
            {10, "qos-map dscp-tc|dot1p-tc|tc-queue|tc-pg"},
            {10, "qos wred-policy|scheduler-policy"},
            {10, "roce enable"},
            {10, "interface-naming"},
            {5, "priority-flow-control watchdog"},
            {5, "interface management 0"},
            {5, "unreliable-los"},
        },
    .read = read_enterprise_sonic,
    .syntax = syntax,
    .sizes_by_cable = true,
    .detect_ms = Range{100, 5000},
    .restore_ms = Range{100, 60'000},
    .default_names = {{"groups", "ROCE-GROUPS"}, {"queue-map", "ROCE-QUEUES"}},
}};

}  // namespace
}  // namespace rocecheck::config::enterprise_sonic::dialect
