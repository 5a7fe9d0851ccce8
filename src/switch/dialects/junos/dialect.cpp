#include "switch/model/dialect.h"

#include <array>

#include "rocecheck/text.h"
#include "switch/dialects/junos/reader.h"

namespace rocecheck::config::junos::dialect {
namespace {

constexpr auto syntax = std::to_array<Syntax>({
    {Change::pfc,
     "set class-of-service forwarding-classes class <class> queue-num <queue> no-loss pfc-priority <priority>\n"
     "<+network>set class-of-service congestion-notification-profile <network> pfc-watchdog\n"
     "<+network>set class-of-service congestion-notification-profile <network> output ieee-802.1 code-point "
     "<priority-bits> flow-control-queue <queue>\n"
     "set class-of-service congestion-notification-profile <network> input <code-point> pfc mru 9216",
     "set class-of-service interfaces <owner> congestion-notification-profile <network>"},
    {Change::classify,
     "set class-of-service forwarding-classes class <class> queue-num <queue> no-loss pfc-priority <priority>\n"
     "set class-of-service classifiers dscp <input> forwarding-class <class> loss-priority low code-points "
     "<dscp-bits>\n"
     "<+input>set class-of-service classifiers dscp <input> forwarding-class network-control loss-priority low "
     "code-points 110000\n"
     "<?cos-without-tag>set class-of-service congestion-notification-profile <network> pfc-watchdog\n"
     "<?cos-without-tag>set class-of-service congestion-notification-profile <network> output ieee-802.1 code-point "
     "<priority-bits> flow-control-queue <queue>\n"
     "set class-of-service congestion-notification-profile <network> input <code-point> pfc mru 9216",
     "set class-of-service interfaces <owner> congestion-notification-profile <network>\n"
     "set class-of-service interfaces <owner> unit <own-unit> classifiers dscp <input>"},
    {Change::paused_queue,
     "set class-of-service congestion-notification-profile <network> output ieee-802.1 code-point <priority-bits> "
     "flow-control-queue <queue>",
     ""},
    {Change::ecn,
     "set class-of-service drop-profiles ROCE-ECN interpolate fill-level [ 55 90 ]\n"
     "set class-of-service drop-profiles ROCE-ECN interpolate drop-probability [ 0 100 ]\n"
     "set class-of-service schedulers <scheduler> drop-profile-map loss-priority any protocol any drop-profile "
     "ROCE-ECN\n"
     "set class-of-service schedulers <scheduler> explicit-congestion-notification\n"
     "set class-of-service scheduler-maps <queuing> forwarding-class <queue-class> scheduler <scheduler>",
     "set class-of-service interfaces <owner> scheduler-map <queuing>"},
    {Change::queue, "set class-of-service forwarding-classes class <queue-class> queue-num <queue>", ""},
    {Change::cnp,
     "set class-of-service classifiers dscp <input> forwarding-class network-control loss-priority low code-points "
     "110000",
     ""},
    {Change::dcbx,
     "set protocols lldp interface all\n"
     "<?dcbx-off>delete protocols dcbx disable",
     "<?dcbx-off>delete protocols dcbx interface <port> disable\n"
     "set protocols dcbx interface <port>"},
    {Change::pause_off, "",
     "<?one-way-pause>delete interfaces <port> ether-options configured-flow-control\n"
     "set interfaces <port> ether-options no-flow-control\n"
     "<?bundled>set interfaces <owner> aggregated-ether-options no-flow-control"},
    {Change::mtu, "",
     "set interfaces <owner> mtu 9216\n"
     "<?inet6-mtu>delete interfaces <owner> unit <own-unit> family inet6 mtu\n"
     "delete interfaces <owner> unit <own-unit> family inet mtu"},
    {Change::logical_mtu, "",
     "set interfaces <parent> mtu 9216\n"
     "delete interfaces <parent> unit <unit> family inet mtu\n"
     "delete interfaces <parent> unit <unit> family inet6 mtu"},
    {Change::rewrite,
     "set class-of-service rewrite-rules dscp <remark> forwarding-class <queue-class> loss-priority low code-point "
     "<dscp-bits>",
     ""},
    {Change::pool,
     "<!egress-pool>delete class-of-service shared-buffer ingress\n"
     "<?egress-pool>delete class-of-service shared-buffer egress",
     ""},
    {Change::mru, "set class-of-service congestion-notification-profile <network> input <code-point> pfc mru 9216", ""},
    {Change::watchdog,
     "set class-of-service congestion-notification-profile <network> pfc-watchdog poll-interval 100\n"
     "set class-of-service congestion-notification-profile <network> pfc-watchdog detection 2",
     ""},
    {Change::levels, "delete class-of-service shared-buffer ingress", ""},
    {Change::cable, "set class-of-service congestion-notification-profile <network> input cable-length <amount>", ""},
    {Change::shaper,
     "<?shaping-profile>set class-of-service traffic-control-profiles <shaping-profile> shaping-rate <amount>m\n"
     "set class-of-service schedulers <scheduler> shaping-rate <amount>m",
     "<?shaped-port>delete class-of-service interfaces <owner> shaping-rate"},
});

const Registration registration{Dialect{
    .name = "junos",
    .title = "Junos",
    .order = 20,
    .signs =
        {
            {5, "set interfaces|class-of-service|groups|protocols|chassis|version"},
            {5, "set system host-name"},
            {5, "interfaces|class-of-service|groups|routing-options {"},
            {5, "top edit interfaces|class-of-service"},
            {5, "edit interfaces|class-of-service"},
            {2, "system {"},
        },
    .read = read_junos,
    .syntax = syntax,
    .sizes_by_cable = true,
    .default_names = {{"remark", "ROCE"}, {"own-unit", "0"}},
}};

}  // namespace
}  // namespace rocecheck::config::junos::dialect
