#include "switch/model/dialect.h"

#include <array>

#include "rocecheck/text.h"
#include "switch/dialects/nxos/reader.h"

namespace rocecheck::config::nxos::dialect {
namespace {

constexpr auto syntax = std::to_array<Syntax>({
    {Change::pfc, "<?overridden>no priority-flow-control override-interface mode off",
     "interface <port>\n"
     "  priority-flow-control mode on"},
    {Change::no_drop,
     "<?overridden>no priority-flow-control override-interface mode off\n"
     "policy-map type network-qos <network>\n"
     "  class type network-qos c-8q-nq<priority>\n"
     "    pause pfc-cos <priority>\n"
     "    mtu 9216\n"
     "system qos\n"
     "  service-policy type network-qos <network>",
     "interface <port>\n"
     "  priority-flow-control mode on"},
    {Change::classify,
     "class-map type qos match-any ROCE-DSCP<dscp>\n"
     "  match dscp <dscp>\n"
     "<+input>class-map type qos match-any ROCE-CNP\n"
     "<+input>  match dscp 48\n"
     "policy-map type qos <input>\n"
     "<+input>  class ROCE-CNP\n"
     "<+input>    set qos-group <cnp-group>\n"
     "  class ROCE-DSCP<dscp><first>\n"
     "    set qos-group <queue>",
     "interface <owner>\n"
     "  service-policy type qos input <input>"},
    {Change::ecn,
     "policy-map type queuing <queuing>\n"
     "  class type queuing <queuing-class>\n"
     "    random-detect minimum-threshold 150 kbytes maximum-threshold 3000 kbytes drop-probability 7 weight 0 "
     "ecn<bind-queuing>",
     ""},
    {Change::cnp,
     "class-map type qos match-any ROCE-CNP\n"
     "  match dscp 48\n"
     "policy-map type qos <input>\n"
     "  class ROCE-CNP<first>\n"
     "    set qos-group 7\n"
     "policy-map type queuing <queuing>\n"
     "  class type queuing c-out-8q-q7\n"
     "    priority level 1",
     ""},
    {Change::dcbx,
     "feature lldp\n"
     "lldp tlv-select dcbxp",
     "interface <port>\n"
     "<?silent>  lldp transmit\n"
     "  priority-flow-control mode on send-tlv"},
    {Change::pause_off, "",
     "interface <port>\n"
     "  flowcontrol receive off\n"
     "  flowcontrol send off"},
    {Change::mtu, "",
     "interface <owner>\n"
     "  mtu 9216"},
    {Change::class_mtu,
     "policy-map type network-qos <network>\n"
     "  class type network-qos <network-class>\n"
     "    mtu 9216",
     ""},
    {Change::logical_mtu, "",
     "interface <port>\n"
     "  mtu 9216"},
    {Change::rewrite,
     "<?rewriting-class>policy-map type qos <rewriting-policy>\n"
     "<?rewriting-class>  class <rewriting-class>\n"
     "<?written-dscp>    no set dscp <written-dscp>\n"
     "<?written-cos>    no set cos <written-cos>",
     ""},
    {Change::watchdog,
     "priority-flow-control watch-dog-interval on\n"
     "<?timers>priority-flow-control watch-dog interval 100\n"
     "<?timers>priority-flow-control watch-dog shutdown-multiplier 1",
     "interface <port>\n"
     "<?timers>  no priority-flow-control watch-dog-interval\n"
     "  priority-flow-control watch-dog-interval on"},
    {Change::levels,
     "policy-map type queuing <buffers>\n"
     "  class type queuing <buffers-class>\n"
     "    pause buffer-size <size> pause-threshold <xoff> resume-threshold <xon>",
     "interface <port>\n"
     "  service-policy type queuing input <buffers>"},
    {Change::shaper,
     "policy-map type queuing <queuing>\n"
     "  class type queuing <queuing-class>\n"
     "    shape min 0 mbps max <amount> mbps",
     ""},
});

int weigh(const Capture& capture) {
  return capture.text().find("!Command: show running-config") != std::string::npos ? 5 : 0;
}

const Registration registration{Dialect{
    .name = "nxos",
    .title = "NX-OS",
    .order = 10,
    .signs =
        {
            {3, "feature lldp|lacp|bgp|vpc|interface-vlan|ospf|nxapi"},
            {3, "system qos"},
            {3, "policy-map type network-qos|queuing"},
            {3, "priority-flow-control watch-dog-interval"},
            {2, "priority-flow-control mode"},
            {3, "set qos-group"},
            {3, "vrf context"},
            {3, "boot nxos"},
            {1, "interface mgmt0"},
        },
    .weigh = weigh,
    .read = read_nxos,
    .syntax = syntax,
    .port_separator = ", ",
    .has_fixed_classes = true,
    .classifies_tunnels = true,
}};

}  // namespace
}  // namespace rocecheck::config::nxos::dialect
