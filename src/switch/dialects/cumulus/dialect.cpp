#include "switch/model/dialect.h"

#include <array>

#include "rocecheck/text.h"
#include "switch/dialects/cumulus/reader.h"

namespace rocecheck::config::cumulus::dialect {
namespace {

constexpr auto syntax = std::to_array<Syntax>({
    {Change::pfc,
     "nv set qos roce mode lossless\n"
     "nv set qos pfc <network> switch-priority <priority>\n"
     "nv set qos pfc <network> tx enable\n"
     "nv set qos pfc <network> rx enable",
     ""},
    {Change::classify,
     "nv set qos mapping <input> trust both\n"
     "nv set qos mapping <input> dscp <dscp> switch-priority <priority>",
     ""},
    {Change::ecn,
     "nv set qos congestion-control <queuing> traffic-class <queue> min-threshold 150000\n"
     "nv set qos congestion-control <queuing> traffic-class <queue> max-threshold 1500000\n"
     "nv set qos congestion-control <queuing> traffic-class <queue> probability 100\n"
     "nv set qos congestion-control <queuing> traffic-class <queue> ecn enable",
     ""},
    {Change::queue,
     "nv set qos egress-queue-mapping default-global switch-priority <queue-class> traffic-class <queue>", ""},
    {Change::cnp,
     "nv set qos mapping <input> dscp 48 switch-priority 6\n"
     "nv set qos egress-queue-mapping default-global switch-priority 6 traffic-class 6",
     ""},
    {Change::dcbx, "", "nv set interface <port> lldp dcbx-pfc-tlv on"},
    {Change::pause_off, "", "nv unset interface <port> qos link-pause"},
    {Change::mtu, "", "nv set interface <owner> link mtu 9216"},
    {Change::logical_mtu, "", "nv set interface <port> link mtu 9216"},
    {Change::rewrite, "nv set qos remark <remark> switch-priority <priority> dscp <dscp>", ""},
    {Change::pool, "nv unset qos traffic-pool", ""},
    {Change::watchdog, "nv unset qos pfc-watchdog", "nv set interface <port> qos pfc-watchdog state enable"},
    {Change::levels,
     "nv set qos pfc <network> port-buffer <size>\n"
     "nv set qos pfc <network> xoff-threshold <xoff>\n"
     "nv set qos pfc <network> xon-threshold <xon>",
     ""},
    {Change::cable, "nv set qos pfc <network> cable-length <amount>", ""},
    {Change::shaper, "nv set qos egress-shaper ROCE traffic-class <queue> max-rate <amount>000",
     "nv set interface <port> qos egress-shaper profile ROCE"},
});

const Registration registration{Dialect{
    .name = "cumulus",
    .title = "Cumulus Linux",
    .order = 40,
    .signs =
        {
            {20, "nv set interface|qos|system|bridge|router|vrf"},
            {20, "sudo nv set"},
            {20, "- set:"},
            {20, "nvue-api-version:"},
            {20, "set:|\"set\":"},
        },
    .read = read_cumulus,
    .syntax = syntax,
    .port_separator = ",",
    .commit = "nv config apply",
    .sizes_by_cable = true,
    .default_names = {{"remark", "default-global"}},
}};

}  // namespace
}  // namespace rocecheck::config::cumulus::dialect
