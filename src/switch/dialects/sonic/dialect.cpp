#include "switch/model/dialect.h"

#include <array>

#include "rocecheck/text.h"
#include "switch/dialects/sonic/reader.h"

namespace rocecheck::config::sonic::dialect {
namespace {

constexpr auto syntax = std::to_array<Syntax>({
    {Change::pfc, "", "config interface pfc priority <port> <priority> on"},
    {Change::classify,
     "sonic-db-cli CONFIG_DB hset 'DSCP_TO_TC_MAP|<input>' <dscp> <number>\n"
     "<+input>sonic-db-cli CONFIG_DB hset 'DSCP_TO_TC_MAP|<input>' 48 6\n"
     "<!grouped>sonic-db-cli CONFIG_DB hset 'TC_TO_PRIORITY_GROUP_MAP|<groups>' <number> <priority>",
     "sonic-db-cli CONFIG_DB hset 'PORT_QOS_MAP|<port>' dscp_to_tc_map <input>\n"
     "<!groups>sonic-db-cli CONFIG_DB hset 'PORT_QOS_MAP|<port>' tc_to_pg_map <groups>"},
    {Change::paused_queue, "sonic-db-cli CONFIG_DB hset 'MAP_PFC_PRIORITY_TO_QUEUE|<network>' <priority> <queue>", ""},
    {Change::ecn,
     "sonic-db-cli CONFIG_DB hset 'WRED_PROFILE|ROCE' ecn ecn_all wred_green_enable true green_min_threshold 1048576 "
     "green_max_threshold 2097152 green_drop_probability 5",
     "<!card>sonic-db-cli CONFIG_DB hset 'QUEUE|<port>|<queues>' wred_profile ROCE\n"
     "<?card>sonic-db-cli CONFIG_DB hset 'QUEUE|<card>|<asic>|<port>|<queues>' wred_profile ROCE"},
    {Change::queue, "sonic-db-cli CONFIG_DB hset 'TC_TO_QUEUE_MAP|<queue-map>' <queue-class> <queue>", ""},
    {Change::lossy_group, "sonic-db-cli CONFIG_DB hset 'TC_TO_PRIORITY_GROUP_MAP|<groups>' <queue-class> 0", ""},
    {Change::cnp,
     "sonic-db-cli CONFIG_DB hset 'DSCP_TO_TC_MAP|<input>' 48 6\n"
     "<?queue-map>sonic-db-cli CONFIG_DB hset 'TC_TO_QUEUE_MAP|<queue-map>' 6 6\n"
     "<?groups>sonic-db-cli CONFIG_DB hset 'TC_TO_PRIORITY_GROUP_MAP|<groups>' 6 0",
     ""},
    {Change::mtu, "",
     "<!channel>config interface mtu <port> 9100\n"
     "<?channel>sonic-db-cli CONFIG_DB hset 'PORTCHANNEL|<owner>' mtu 9100"},
    {Change::logical_mtu, "", "sonic-db-cli CONFIG_DB hset 'VLAN|<port>' mtu 9100"},
    {Change::rewrite, "sonic-db-cli CONFIG_DB hset 'TC_TO_DSCP_MAP|<remark>' <number> <dscp>", ""},
    {Change::watchdog,
     "<?polling-off>pfcwd counter_poll enable\n"
     "pfcwd interval 100",
     "<?watched>sonic-db-cli CONFIG_DB hset 'PORT_QOS_MAP|<port>' pfcwd_sw_enable <priorities>\n"
     "pfcwd start --action drop --restoration-time 200 <port> 200"},
    {Change::levels,
     "sonic-db-cli CONFIG_DB hset 'BUFFER_PROFILE|<buffers>' xoff <amount>\n"
     "<?headroom-pool>sonic-db-cli CONFIG_DB hset 'BUFFER_POOL|<headroom-pool>' xoff <amount>",
     ""},
    {Change::cable, "", "sonic-db-cli CONFIG_DB hset 'CABLE_LENGTH|<cables>' <port> <stock-cable>m"},
    {Change::lossless_group, "",
     "<?no-cable>sonic-db-cli CONFIG_DB hset 'CABLE_LENGTH|<cables>' <port> <stock-cable>m\n"
     "<?no-group>sonic-db-cli CONFIG_DB hset 'BUFFER_PG|<port>|<priority>' profile NULL"},
    {Change::shaper, "sonic-db-cli CONFIG_DB hset 'SCHEDULER|<scheduler>' pir <bytes-per-second>", ""},
});

int weigh(const Capture& capture) {
  return trim(capture.text()).starts_with('{') || capture.has(R"("port":|"port_qos_map":)") ? 10 : 0;
}

const Registration registration{Dialect{
    .name = "sonic",
    .title = "SONiC",
    .order = 70,
    .weigh = weigh,
    .read = read_sonic,
    .syntax = syntax,
    .commit = "config save",
    .sizes_by_cable = true,
    .binds_buffers = true,
    .detect_ms = Range{100, 5000},
    .restore_ms = Range{100, 60'000},
    .default_names = {{"groups", "ROCE"}, {"remark", "ROCE"}, {"queue-map", "ROCE"}, {"cables", "AZURE"}},
}};

}  // namespace
}  // namespace rocecheck::config::sonic::dialect
