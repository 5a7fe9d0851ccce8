#include "switch/model/recipe.h"

#include <array>

#include "core/json.h"
#include "rocecheck/registry.h"
#include "rocecheck/text.h"
#include "switch/dialects/sonic/sonic_tables.h"

namespace rocecheck::sonic_recipe {
namespace {

/// Each line is a table, a key, a field and its value.
constexpr auto passages = std::to_array<Passage>({
    {Part::link, "", "PORT <port> admin_status up", "Merge the file with `config load`, then run `config save`."},
    {Part::mtu, "",
     "PORT <port> mtu <port-mtu>\n"
     "PORTCHANNEL <owner> mtu <port-mtu><bundled>"},
    {Part::logical_mtu, "", "VLAN <port> mtu <port-mtu>"},
    {Part::classes,
     "DSCP_TO_TC_MAP <input> <dscp> <number>\n"
     "TC_TO_QUEUE_MAP <queues> 0 0<apart>\n"
     "TC_TO_QUEUE_MAP <queues> <number> <queue>",
     "PORT_QOS_MAP <port> dscp_to_tc_map <input>\n"
     "PORT_QOS_MAP <port> tc_to_queue_map <queues>"},
    {Part::cnp,
     "DSCP_TO_TC_MAP <input> <cnp-dscp> <cnp-queue>\n"
     "TC_TO_QUEUE_MAP <queues> <cnp-queue> <cnp-queue>\n"
     "SCHEDULER ROCE-CNP type STRICT",
     "QUEUE <port>|<cnp-queue> scheduler ROCE-CNP"},
    {Part::ecn,
     "WRED_PROFILE ROCE ecn ecn_all\n"
     "WRED_PROFILE ROCE wred_green_enable true\n"
     "WRED_PROFILE ROCE green_min_threshold 1048576\n"
     "WRED_PROFILE ROCE green_max_threshold 2097152\n"
     "WRED_PROFILE ROCE green_drop_probability 5",
     "QUEUE <port>|<queue> wred_profile ROCE", "The thresholds are SONiC's stock ones."},
    {Part::scheduling,
     "SCHEDULER <scheduler> type DWRR\n"
     "SCHEDULER <scheduler> weight 50",
     "QUEUE <port>|<queue> scheduler <scheduler>\n"
     "QUEUE <port>|0 scheduler <scheduler><apart>"},
    {Part::pfc,
     "TC_TO_PRIORITY_GROUP_MAP <groups> <number> <priority>\n"
     "TC_TO_PRIORITY_GROUP_MAP <groups> <cnp-queue> <lossy-group>\n"
     "MAP_PFC_PRIORITY_TO_QUEUE <network> <priority> <queue>",
     "PORT_QOS_MAP <port> tc_to_pg_map <groups>\n"
     "PORT_QOS_MAP <port> pfc_to_queue_map <network>\n"
     "PORT_QOS_MAP <port> pfc_enable <priorities>\n"
     "PORT_QOS_MAP <port> pfcwd_sw_enable <priorities>"},
    {Part::headroom, "",
     "CABLE_LENGTH <cables> <port> <stock-cable>m\n"
     "BUFFER_PG <port>|<priority> profile NULL<no-group>",
     "SONiC makes the lossless buffer profile from the speed and the length. Its stock tables have 5, 40 and 300 m. "
     "The dynamic buffer model also needs a BUFFER_PG row for the priority, which is written only for a saved "
     "configuration that has that model and lacks the row."},
    {Part::watchdog, "PFC_WD GLOBAL POLL_INTERVAL 100",
     "PORT_QOS_MAP <port> pfcwd_sw_enable <priorities>\n"
     "PFC_WD <port> action drop\n"
     "PFC_WD <port> detection_time 200\n"
     "PFC_WD <port> restoration_time 200"},
});

void adjust(RecipeValues& values, const std::string& saved) {
  for (const auto& [role, table, fresh] :
       {std::tuple{"queues", "\nTC_TO_QUEUE_MAP ", "ROCE"}, std::tuple{"groups", "\nTC_TO_PRIORITY_GROUP_MAP ", "ROCE"},
        std::tuple{"cables", "\nCABLE_LENGTH ", "AZURE"}}) {
    const std::size_t row = saved.find(table);
    values[role] = row == std::string::npos ? fresh : words(saved.substr(row, 256)).at(1);
  }
  const auto number = [&](const char* name) { return parse_integer(values.at(name)).value_or(0); };
  values["port-mtu"] = std::to_string(std::max<std::int64_t>(number("mtu"), 9100));
  values["lossy-group"] = number("priority") == 0 ? "7" : "0";
}

std::string to_lines(const std::string& text, const std::string& origin) {
  std::string lines = "\n";
  for (const auto& [table, rows] : config::sonic::sonic_tables(config::Capture(text, origin))) {
    for (const auto& [key, row] : rows) {
      lines += row.fields.empty() ? join({table, key}, " ") + "\n" : "";
      for (const auto& [field, value] : row.fields) {
        lines += join({table, key, field, value}, " ") + "\n";
      }
    }
  }
  return lines;
}

std::string to_file(const std::string& lines) {
  std::map<std::string, std::map<std::string, std::map<std::string, std::string>>> tables;
  for (const std::string& line : split(lines, '\n')) {
    if (const std::vector<std::string> parts = words(line); parts.size() > 1) {
      auto& row = tables[parts[0]][parts[1]];
      if (parts.size() > 2) {
        row[parts[2]] = parts.size() > 3 ? parts[3] : "";
      }
    }
  }
  return dump_json(Json(tables));
}

const Registration registration{Recipe{
    .name = "sonic",
    .file = "sonic.json",
    .source = "SONiC's YANG models and its stock QoS templates",
    .example_ports = "Ethernet0,4,8",
    .passages = passages,
    .adjust = adjust,
    .to_lines = to_lines,
    .to_file = to_file,
}};

}  // namespace
}  // namespace rocecheck::sonic_recipe
