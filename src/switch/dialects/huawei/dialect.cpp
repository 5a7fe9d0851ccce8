#include "switch/model/dialect.h"

#include <array>

#include "rocecheck/text.h"
#include "switch/dialects/huawei/reader.h"

namespace rocecheck::config::huawei::dialect {
namespace {

constexpr auto syntax = std::to_array<Syntax>({
    {Change::pfc,
     "undo dcb pfc global disable\n"
     "dcb pfc <network>\n"
     " priority <priority>",
     "interface <port>\n"
     " dcb pfc enable <network> mode manual"},
    {Change::classify,
     "diffserv domain <input>\n"
     " ip-dscp-inbound <dscp> phb <behaviour> green",
     "interface <owner>\n"
     " trust dscp\n"
     " trust upstream <input>"},
    {Change::ecn,
     "drop-profile ROCE-ECN\n"
     " ecn buffer-size low-limit 7000 high-limit 500000 discard-percentage 30",
     "interface <port>\n"
     " qos queue <queue> wred ROCE-ECN\n"
     " qos queue <queue> ecn"},
    {Change::cnp,
     "diffserv domain <input>\n"
     " ip-dscp-inbound 48 phb cs6 green",
     ""},
    {Change::dcbx, "lldp enable",
     "interface <port>\n"
     " lldp tlv-enable dcbx"},
    {Change::pause_off, "",
     "interface <port>\n"
     " undo flow-control"},
    {Change::mtu, "",
     "interface <owner>\n"
     " jumboframe enable 9216<routed-mtu>"},
    {Change::watchdog,
     "<!intervals>dcb pfc deadlock-detect timer 100\n"
     "<!intervals>dcb pfc deadlock-recovery timer 100\n"
     "<?intervals>dcb pfc deadlock-detect interval 10\n"
     "<?intervals>dcb pfc <network>\n"
     "<?intervals> priority <priority> deadlock-detect time 10",
     ""},
    {Change::logical_mtu, "",
     "interface <port>\n"
     " mtu 9198"},
    {Change::levels, "<?headroom-slot>qos buffer headroom-pool size 4 mbytes slot <headroom-slot>",
     "interface <port>\n"
     " dcb pfc buffer <priority> xoff static <xoff-kbytes> kbytes xon offset 6 kbytes\n"
     " dcb pfc buffer <priority> hdrm <headroom-kbytes> kbytes"},
    {Change::shaper, "",
     "interface <port>\n"
     " undo qos lr\n"
     " qos queue <queue> shaping cir <amount> mbps pir <amount> mbps"},
});

int weigh(const Capture& capture) { return capture.text().find("!Software Version V") != std::string::npos ? 5 : 0; }

const Registration registration{Dialect{
    .name = "huawei",
    .title = "Huawei VRP",
    .order = 30,
    .signs =
        {
            {3, "sysname"},
            {5, "dcb pfc|abs-pfc"},
            {5, "abs-pfc"},
            {3, "drop-profile|diffserv|jumboframe"},
            {3, "trust dscp|upstream|8021p"},
            {2, "undo portswitch"},
            {2, "port link-type"},
        },
    .weigh = weigh,
    .read = read_huawei,
    .syntax = syntax,
}};

}  // namespace
}  // namespace rocecheck::config::huawei::dialect
