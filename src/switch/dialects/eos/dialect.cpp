#include "switch/model/dialect.h"

#include <array>

#include "rocecheck/text.h"
#include "switch/dialects/eos/reader.h"

namespace rocecheck::config::eos::dialect {
namespace {

constexpr auto syntax = std::to_array<Syntax>({
    {Change::pfc, "no priority-flow-control all off",
     "interface <port>\n"
     "   priority-flow-control on\n"
     "   priority-flow-control priority <priority> no-drop"},
    {Change::classify, "qos map dscp <dscp> to traffic-class <number>",
     "interface <owner>\n"
     "   qos trust dscp"},
    {Change::rewrite,
     "<?rewrites>qos map traffic-class <number> to dscp <dscp>\n"
     "<?rewriting-class>policy-map type quality-of-service <rewriting-policy>\n"
     "<?rewriting-class>   class <rewriting-class>\n"
     "<?written-dscp>      no set dscp\n"
     "<?written-cos>      no set cos",
     ""},
    {Change::logical_mtu, "",
     "interface <port>\n"
     "   mtu 9214"},
    {Change::ecn, "",
     "interface <owner>\n"
     "   tx-queue <queue>\n"
     "      random-detect ecn minimum-threshold 256 kbytes maximum-threshold 1536 kbytes max-mark-probability 20"},
    {Change::queue, "qos map traffic-class <queue-class> to tx-queue <queue>", ""},
    {Change::cnp,
     "qos map dscp 48 to traffic-class 6\n"
     "qos map traffic-class 6 to tx-queue 6",
     ""},
    {Change::dcbx, "",
     "interface <port>\n"
     "   dcbx mode ieee"},
    {Change::pause_off, "",
     "interface <port>\n"
     "   flowcontrol receive off\n"
     "   flowcontrol send off"},
    {Change::mtu, "",
     "interface <owner>\n"
     "   mtu 9214\n"
     "   no l2 mtu\n"
     "   no l2 mru"},
    {Change::watchdog,
     "priority-flow-control pause watchdog default timeout 0.1\n"
     "priority-flow-control pause watchdog default polling-interval 0.01\n"
     "priority-flow-control pause watchdog action drop",
     "interface <port>\n"
     "<?timers>   no priority-flow-control pause watchdog port timer\n"
     "<?action>   no priority-flow-control pause watchdog port action\n"
     "   priority-flow-control pause watchdog"},
    {Change::shaper, "",
     "interface <port>\n"
     "   no shape rate\n"
     "   tx-queue <queue>\n"
     "      shape rate <amount>000"},
});

bool is_no_drop(const Line& line) {
  Words words(line);
  return words.take("priority-flow-control priority") && words.has("no-drop");
}

int weigh(const Capture& capture) {
  return (capture.text().find("! device: ") != std::string::npos ? 5 : 0) +
         (std::ranges::any_of(capture.lines(), is_no_drop) ? 3 : 0);
}

const Registration registration{Dialect{
    .name = "eos",
    .title = "EOS",
    .order = 60,
    .signs =
        {
            {3, "qos profile|map|rewrite"},
            {3, "service-profile"},
            {3, "priority-flow-control on|pause|all"},
            {3, "tx-queue|uc-tx-queue"},
            {2, "qos trust dscp|cos"},
            {3, "interface management0|management1|management1/1"},
            {3, "transceiver qsfp default-mode"},
            {3, "service routing protocols model"},
            {3, "vrf instance"},
            {2, "interface ethernet1|ethernet2"},
        },
    .weigh = weigh,
    .read = read_eos,
    .syntax = syntax,
    .port_separator = ",",
    .sets_headroom = false,
}};

}  // namespace
}  // namespace rocecheck::config::eos::dialect
