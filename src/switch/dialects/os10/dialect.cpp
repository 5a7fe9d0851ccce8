#include "switch/model/dialect.h"

#include <array>

#include "switch/dialects/os10/reader.h"

namespace rocecheck::config::os10::dialect {
namespace {

constexpr auto syntax = std::to_array<Syntax>({
    {Change::pfc,
     "<!pauses>class-map type network-qos ROCE-PFC<priority>\n"
     "<!pauses> match qos-group <priority>\n"
     "<!pauses>policy-map type network-qos <network>\n"
     "<!pauses> class ROCE-PFC<priority>\n"
     "<!pauses>  pause\n"
     "<!pauses>  pfc-cos <priority>",
     "interface <port>\n"
     " priority-flow-control mode on\n"
     " service-policy input type network-qos <network>"},
    {Change::classify,
     "trust dscp-map <input>\n"
     " qos-group <number> dscp <dscp>\n"
     "<+input> qos-group 6 dscp 48",
     "interface <port>\n"
     " trust-map dscp <input>"},
    {Change::ecn,
     "wred ROCE-ECN\n"
     " random-detect color green minimum-threshold 150 maximum-threshold 1500 drop-probability 20\n"
     " random-detect ecn\n"
     "<!queuing-class>class-map type queuing <queuing-class>\n"
     "<!queuing-class> match queue <queue>\n"
     "policy-map type queuing <queuing>\n"
     " class <queuing-class>\n"
     "  random-detect ROCE-ECN",
     "interface <port>\n"
     " service-policy output type queuing <queuing>"},
    {Change::queue,
     "qos-map traffic-class <queue-map>\n"
     " queue <queue> qos-group <queue-class>",
     ""},
    {Change::cnp,
     "trust dscp-map <input>\n"
     " qos-group 6 dscp 48\n"
     "<?queue-map>qos-map traffic-class <queue-map>\n"
     "<?queue-map> queue 6 qos-group 6",
     ""},
    {Change::dcbx, "dcbx enable", ""},
    {Change::pause_off, "",
     "interface <port>\n"
     " flowcontrol receive off\n"
     " flowcontrol transmit off"},
    {Change::mtu, "",
     "interface <owner>\n"
     " mtu 9216"},
    {Change::logical_mtu, "",
     "interface <port>\n"
     " mtu 9216"},
    {Change::levels,
     "policy-map type network-qos <network>\n"
     " class <network-class>\n"
     "  no pause\n"
     "  pause",
     ""},
    {Change::shaper,
     "policy-map type queuing <queuing>\n"
     " class <queuing-class>\n"
     "  shape min mbps 0 max mbps <amount>",
     ""},
});

const Registration registration{Dialect{
    .name = "os10",
    .title = "Dell OS10",
    .order = 72,
    .signs =
        {
            {10, "interface mgmt1/1/1"},
            {10, "trust-map"},
            {10, "trust dot1p-map|dscp-map"},
            {10, "qos-map traffic-class"},
            {10, "vlt-domain"},
            {10, "ets mode on"},
            {10, "service-policy input type network-qos"},
            {5, "flowcontrol transmit"},
        },
    .read = read_os10,
    .syntax = syntax,
    .sets_headroom = false,
    .default_names = {{"queue-map", "ROCE-QUEUES"}},
}};

}  // namespace
}  // namespace rocecheck::config::os10::dialect
