// SONiC's config_db.json. Named maps lead from DSCP to a traffic class, and from that to a queue and a priority group.
#include "switch/dialects/sonic/reader.h"

#include "rocecheck/error.h"
#include "switch/dialects/sonic/sonic_acl.h"
#include "switch/dialects/sonic/sonic_links.h"
#include "switch/model/headroom.h"

namespace rocecheck::config::sonic {
namespace {

/// Rows whose keys are like `Ethernet4|3-4`, by port and then by queue or priority group.
using RowsByPort = std::map<std::string, std::array<const Row*, 8>>;

/// Old files write `[TABLE|name]`.
Reference reference_in(const Row& row, std::string_view field) {
  std::string_view name = row.field(field);
  if (name.starts_with('[') && name.ends_with(']')) {
    name = name.substr(1, name.size() - 2);
    name.remove_prefix(name.find('|') + 1);
  }
  return {name == "NULL" ? "" : std::string(name), row.line};
}

std::optional<std::vector<int>> numbers_in(std::string_view text, int most) {
  const Line line{.words = {text}};
  return text.empty() ? std::vector<int>{} : Words(line).numbers(most);
}

class SonicReader {
 public:
  explicit SonicReader(const Capture& capture) : builder_(capture), tables_(sonic_tables(capture)) {
    if (!tables_.contains("PORT") && !tables_.contains("PORT_QOS_MAP")) {
      throw InputError(capture.origin() +
                       ": is JSON with no PORT or PORT_QOS_MAP table, so it is no switch configuration");
    }
    whole_ = tables_.contains("PORT");
    const Row& metadata = tables_["DEVICE_METADATA"]["localhost"];
    builder_.set_name(metadata.field("hostname"));
    const std::string hardware = lower(std::string(metadata.field("platform")) + std::string(metadata.field("hwsku")));
    if (std::ranges::any_of(std::array{"mlnx", "mellanox", "nvidia", "acs-msn", "acs-sn"},
                            [&](const char* maker) { return hardware.find(maker) != std::string::npos; })) {
      builder_.set_spectrum();
    }
    dynamic_buffers_ = metadata.field("buffer_model") == "dynamic";
    has_buffers_ = dynamic_buffers_ || tables_.contains("BUFFER_POOL") || tables_.contains("BUFFER_PG");
    default_watchdog_ = metadata.field("default_pfcwd_status") == "enable" && !tables_.contains("PFC_WD");
    polling_off_ = tables_["FLEX_COUNTER_TABLE"]["PFCWD"].field("FLEX_COUNTER_STATUS") == "disable";
    if (metadata.field("switch_type") == "voq") {
      card_ = metadata.field("hostname");
      asic_ = metadata.field("asic_name");
    }
    queues_ = by_port("QUEUE");
    groups_ = by_port("BUFFER_PG");
    queue_buffers_ = by_port("BUFFER_QUEUE");
    for (const auto& [key, row] : tables_["PORT_QOS_MAP"]) {
      for (const std::string& name : split(key, ',')) {
        builder_.spend(1);
        qos_[name] = &row;
      }
    }
  }

  Switch finish() {
    for (const auto& [name, row] : tables_["PORT"]) {
      add_port(name, row);
    }
    for (const auto& [name, row] : qos_) {
      if (!whole_ && name != "global") {
        add_port(name, {.line = row->line});
      }
    }
    links_.add_logical();
    links_.add_addresses();
    read_sonic_acls(tables_["ACL_TABLE"], tables_["ACL_RULE"], builder_.filters());
    return builder_.finish();
  }

 private:
  /// On a chassis, keys are `card|asic|port`, and cover every card. Empty for a port of another.
  std::string own_ports(const std::string& key) {
    const std::vector<std::string> parts = split(key, '|');
    if (parts.size() != 3) {
      return key;
    }
    if (lower(parts[0]) != lower(card_) || (!asic_.empty() && lower(parts[1]) != lower(asic_))) {
      return "";
    }
    card_ = parts[0];
    asic_ = parts[1];
    return parts[2];
  }

  RowsByPort by_port(const std::string& table) {
    RowsByPort rows;
    for (const auto& [key, row] : tables_[table]) {
      const std::size_t bar = key.rfind('|');
      spans_[&row] = key.substr(bar + 1);
      const auto numbers =
          bar == std::string::npos ? std::nullopt : numbers_in(std::string_view(key).substr(bar + 1), 62);
      if (!numbers) {
        builder_.unread(row.line, table == "QUEUE" ? Topic::ecn : Topic::buffer, builder_.everywhere());
        continue;
      }
      for (const std::string& name : split(own_ports(key.substr(0, bar)), ',')) {
        builder_.spend(1);
        for (const int number : *numbers) {
          if (number < 8) {
            rows[name].at(static_cast<std::size_t>(number)) = &row;
          }
        }
      }
    }
    return rows;
  }

  const Row* follow(const Row* row, std::string_view field, const std::string& table, Topic topic, SwitchPort& port) {
    return row == nullptr ? nullptr
                          : builder_.find(tables_[table], reference_in(*row, field), table, topic, port.doubts);
  }

  /// Calls `set` with each entry of a map from numbers to classes.
  template <class Set>
  void read_map(const Row* map, int keys, SwitchPort& port, Set set) {
    if (map == nullptr) {
      return;
    }
    builder_.spend(map->fields.size());
    for (const auto& [key, value] : map->fields) {
      const auto from = parse_integer(key);
      const auto to = parse_integer(value);
      if (!from || !to || *from < 0 || *to < 0) {
        builder_.unread(map->line, Topic::classes, port.doubts);
      } else if (*from < keys && *to < 8) {
        set(static_cast<std::size_t>(*from), static_cast<int>(*to));
      }
    }
  }

  static const Row* row_of(const RowsByPort& rows, const std::string& name, int number) {
    const auto found = rows.find(name);
    return found == rows.end() ? nullptr : found->second.at(static_cast<std::size_t>(number));
  }

  SwitchClass read_queue(int number, SwitchPort& port) {
    SwitchClass queue;
    const Row* row = row_of(queues_, port.name, number);
    if (const Row* scheduler = follow(row, "scheduler", "SCHEDULER", Topic::shaper, port)) {
      queue.strict = scheduler->field("type") == "STRICT";
      queue.shaper = shaper_of(*scheduler, port);
    }
    const Row* wred = follow(row, "wred_profile", "WRED_PROFILE", Topic::ecn, port);
    if (wred == nullptr || wred->field("wred_green_enable") != "true") {
      return queue;
    }
    queue.wred_drops = wred->field("ecn") != "ecn_all" && wred->field("ecn").find("green") == std::string_view::npos;
    if (!queue.wred_drops) {
      const auto probability = amount(builder_, *wred, "green_drop_probability", Topic::classes, port);
      set_ecn(port,
              {.min = amount(builder_, *wred, "green_min_threshold", Topic::ecn, port),
               .max = amount(builder_, *wred, "green_max_threshold", Topic::ecn, port),
               .unit = "bytes",
               .probability_percent = static_cast<int>(probability.value_or(100)),
               .line = wred->line},
              number);
    }
    return queue;
  }

  std::optional<Shaper> shaper_of(const Row& scheduler, SwitchPort& port) {
    const auto bytes = scheduler.field("meter_type") == "packets"
                           ? std::nullopt
                           : amount(builder_, scheduler, "pir", Topic::shaper, port);
    return bytes.value_or(0) > 0 ? std::optional(Shaper{.bits_per_second = 8.0 * static_cast<double>(*bytes)})
                                 : std::nullopt;
  }

  /// A group with no profile of its own gets one from the port's cable length, unless that is missing or 0. The
  /// traditional buffer model makes the group's row too, from a table of lengths. The dynamic one makes no row.
  void read_group(SwitchClass& traffic, SwitchPort& port, QosPlan& plan) {
    const Row* row = row_of(groups_, port.name, *traffic.priority);
    const Row* profile = follow(row, "profile", "BUFFER_PROFILE", Topic::buffer, port);
    const bool computed = profile == nullptr || profile->field("headroom_type") == "dynamic";
    if (!computed) {
      traffic.levels.headroom_bytes = amount(builder_, *profile, "xoff", Topic::buffer, port);
    }
    traffic.no_drop = computed ? !lacks_cable(port) && (row != nullptr || !dynamic_buffers_)
                               : traffic.levels.headroom_bytes.has_value();
    if (!has_buffers_ || !traffic.no_drop) {
      return;
    }
    if (row != nullptr || contains(stock_cables_m, port.cable_m)) {
      traffic.group = "priority group " + std::to_string(*traffic.priority);
    }
    const Reference name =
        profile != nullptr ? reference_in(*profile, "pool") : Reference{"ingress_lossless_pool", port.line};
    const Row* pool = add_pool(name, traffic, port);
    // Where headroom is pooled, no port has more than the pool.
    if (const auto shared = pool != nullptr ? amount(builder_, *pool, "xoff", Topic::buffer, port) : std::nullopt;
        shared > 0 && shared < traffic.levels.headroom_bytes) {
      traffic.levels.headroom_bytes = shared;
      note_name(plan, "headroom-pool", name.name);
    }
    if (const Row* egress = follow(row_of(queue_buffers_, port.name, traffic.queue), "profile", "BUFFER_PROFILE",
                                   Topic::buffer, port)) {
      add_pool(reference_in(*egress, "pool"), traffic, port);
      // A fixed limit on the queue matters where it leaves no room for a frame.
      if (const auto limit = amount(builder_, *egress, "static_th", Topic::buffer, port);
          limit &&
          *limit + amount(builder_, *egress, "size", Topic::buffer, port).value_or(0) < port.ip_mtu.or_assume(9100)) {
        builder_.unfollowed(egress->line, Topic::buffer, port.doubts);
      }
    }
  }

  bool lacks_cable(const SwitchPort& port) const { return port.cable_m ? *port.cable_m <= 0 : has_buffers_; }

  /// The class keeps the smaller of its pools.
  const Row* add_pool(const Reference& name, SwitchClass& traffic, SwitchPort& port) {
    const Row* pool = builder_.find(tables_["BUFFER_POOL"], name, "BUFFER_POOL", Topic::buffer, port.doubts);
    const auto size = pool != nullptr ? amount(builder_, *pool, "size", Topic::buffer, port) : std::nullopt;
    if (size && (!traffic.pool || size < traffic.pool->bytes)) {
      traffic.pool = {.name = printable(name.name), .bytes = size, .line = pool->line};
    }
    return pool;
  }

  /// What a fix has to know of the port's rows.
  void add_port_names(const Row* qos, const SwitchPort& port, QosPlan& plan) const {
    for (int queue = 0; queue < 8; ++queue) {
      const Row* row = row_of(queues_, port.name, queue);
      if (row != nullptr && spans_.at(row) != std::to_string(queue)) {
        note_name(plan, "queues@q" + std::to_string(queue), spans_.at(row));
      }
      note_if(dynamic_buffers_ && row_of(groups_, port.name, queue) == nullptr, plan,
              "no-group@" + std::to_string(queue));
    }
    const Rows& cables = tables_.at("CABLE_LENGTH");
    note_name(plan, "cables", cables.empty() ? "" : cables.begin()->first);
    note_if(lacks_cable(port), plan, "no-cable");
    if (qos != nullptr) {
      note_name(plan, "groups", reference_in(*qos, "tc_to_pg_map").name);
      note_name(plan, "queue-map", reference_in(*qos, "tc_to_queue_map").name);
      note_name(plan, "remark", reference_in(*qos, "tc_to_dscp_map").name);
      note_if(qos->fields.contains("pfcwd_sw_enable"), plan, "watched");
    }
    note_name(plan, "card", asic_.empty() ? "" : card_);
    note_name(plan, "asic", asic_);
    note_if(polling_off_, plan, "polling-off");
    note_if(port.member_of.has_value(), plan, "channel");
  }

  void add_rewrites(const Row* qos, SwitchPort& port, QosPlan& plan) {
    const Row* map = follow(qos, "tc_to_dscp_map", "TC_TO_DSCP_MAP", Topic::rewrite, port);
    for (std::size_t number = 0; number < 8 && map != nullptr; ++number) {
      plan.classes[number].rewrite = Marking{.dscp = parse_dscp(map->field(std::to_string(number)))};
    }
  }

  void add_names(const Row* qos, const SwitchClass& traffic, const SwitchPort& port, QosPlan& plan) const {
    for (const auto& [role, row, field] :
         {std::tuple("network", qos, "pfc_to_queue_map"),
          std::tuple("buffers", row_of(groups_, port.name, *traffic.priority), "profile"),
          std::tuple("scheduler", row_of(queues_, port.name, traffic.queue), "scheduler")}) {
      if (row != nullptr && reference_in(*row, field)) {
        plan.names.try_emplace(role, reference_in(*row, field).name);
      }
    }
  }

  ClassMap read_markings(const Row* qos, SwitchPort& port, QosPlan& plan) {
    const auto global = qos_.find("global");
    const bool own = qos != nullptr && !qos->field("dscp_to_tc_map").empty();
    const Row* holder = own || global == qos_.end() ? qos : global->second;
    const Row* by_dscp = follow(holder, "dscp_to_tc_map", "DSCP_TO_TC_MAP", Topic::classes, port);
    const Row* by_cos = follow(qos, "dot1p_to_tc_map", "DOT1P_TO_TC_MAP", Topic::classes, port);
    ClassMap map;
    read_map(by_dscp, 64, port, [&](std::size_t dscp, int to) { map.map_dscp({static_cast<int>(dscp)}, to); });
    read_map(by_cos, 8, port, [&](std::size_t cos, int to) { map.cos.at(cos) = to; });
    plan.trust = trust_of(by_dscp != nullptr, by_cos != nullptr);
    if (by_dscp != nullptr) {
      plan.names["input"] = reference_in(*holder, "dscp_to_tc_map").name;
    }
    return map;
  }

  QosPlan plan_of(const Row* qos, SwitchPort& port) {
    QosPlan plan = numbered_classes("traffic class");
    std::array<int, 8> group_of{};
    std::array<std::optional<int>, 8> paused_queue;
    read_map(follow(qos, "tc_to_queue_map", "TC_TO_QUEUE_MAP", Topic::classes, port), 8, port,
             [&](std::size_t number, int queue) { plan.classes[number].queue = queue; });
    read_map(follow(qos, "tc_to_pg_map", "TC_TO_PRIORITY_GROUP_MAP", Topic::classes, port), 8, port,
             [&](std::size_t number, int group) { group_of.at(number) = group; });
    read_map(follow(qos, "pfc_to_queue_map", "MAP_PFC_PRIORITY_TO_QUEUE", Topic::classes, port), 8, port,
             [&](std::size_t priority, int queue) { paused_queue.at(priority) = queue; });
    std::array<SwitchClass, 8> queues;
    for (std::size_t number = 0; number < 8; ++number) {
      queues.at(number) = read_queue(static_cast<int>(number), port);
    }
    for (std::size_t number = 0; number < 8; ++number) {
      SwitchClass& traffic = plan.classes[number];
      share_queue(queues.at(static_cast<std::size_t>(traffic.queue)), traffic);
      if (contains(*port.pfc_priorities, group_of.at(number))) {
        note_if(true, plan, "grouped@" + std::to_string(group_of.at(number)));
        traffic.priority = group_of.at(number);
        traffic.no_drop = true;
        read_group(traffic, port, plan);
        add_names(qos, traffic, port, plan);
        const auto queue = paused_queue.at(static_cast<std::size_t>(*traffic.priority));
        traffic.paused_queues = queue ? std::optional(std::vector{*queue}) : std::nullopt;
      }
    }
    add_rewrites(qos, port, plan);
    add_port_names(qos, port, plan);
    const ClassMap map = read_markings(qos, port, plan);
    sort_markings(map, plan);
    return plan;
  }

  Seen<PfcWatchdog> watchdog_of(const Row* qos, SwitchPort& port) {
    Rows& rows = tables_["PFC_WD"];
    const auto row = rows.find(port.name);
    if (rows.empty() && !whole_) {
      return Unseen{Gap::not_collected, "the file has only the QoS tables"};
    }
    const bool covers =
        qos != nullptr && (!qos->fields.contains("pfcwd_sw_enable") || !qos->field("pfcwd_sw_enable").empty());
    if (port.pfc == PfcMode::off || !covers || polling_off_ || (row == rows.end() && !default_watchdog_)) {
      return PfcWatchdog{};
    }
    const std::string_view watched = qos->field("pfcwd_sw_enable");
    const auto priorities = watched.empty() ? std::nullopt : numbers_in(watched, 7);
    if (row == rows.end()) {
      return PfcWatchdog{.enabled = true, .action = "drop", .from_default = true, .priorities = priorities};
    }
    const std::string_view action = row->second.field("action");
    if (!contains(std::array{"", "drop", "forward", "alert"}, action)) {
      builder_.unread(row->second.line, Topic::watchdog, port.doubts);
    }
    const auto global = rows.find("GLOBAL");
    return PfcWatchdog{.enabled = true,
                       .detect_ms = amount(builder_, row->second, "detection_time", Topic::watchdog, port),
                       .restore_ms = amount(builder_, row->second, "restoration_time", Topic::watchdog, port),
                       .poll_ms = global == rows.end()
                                      ? std::nullopt
                                      : amount(builder_, global->second, "POLL_INTERVAL", Topic::watchdog, port),
                       .action = action == "forward" || action == "alert" ? std::string(action) : "drop",
                       .priorities = priorities};
  }

  void add_port(const std::string& name, const Row& row) {
    SwitchPort port{.name = printable(name), .line = row.line};
    links_.read_link(row, whole_, port);
    links_.read_membership(port);
    const auto found = qos_.find(name);
    const Row* qos = found == qos_.end() ? nullptr : found->second;
    port.pfc_priorities = std::vector<int>{};
    if (qos != nullptr && !store(port.pfc_priorities, numbers_in(qos->field("pfc_enable"), 7))) {
      builder_.unread(qos->line, Topic::pfc, port.doubts);
    }
    port.pfc = port.pfc_priorities->empty() ? PfcMode::off : PfcMode::on;
    port.watchdog = watchdog_of(qos, port);
    if (const Row* scheduler = follow(qos, "scheduler", "SCHEDULER", Topic::shaper, port)) {
      port.shaper = shaper_of(*scheduler, port);
    }
    QosPlan plan = plan_of(qos, port);
    port.meant_for_roce =
        port.pfc == PfcMode::on || (port.in_use && (!port.ecn.empty() || port.unparsed_on(Topic::pfc) != nullptr));
    builder_.add(std::move(port), std::move(plan));
  }

  SwitchBuilder builder_;
  std::map<std::string, Rows> tables_;
  SonicLinks links_{tables_, builder_};
  std::map<std::string, const Row*> qos_;
  RowsByPort queues_;
  RowsByPort groups_;
  RowsByPort queue_buffers_;
  std::map<const Row*, std::string> spans_;  ///< The queues or groups in a row's key, such as `3-4`.
  std::string card_;
  std::string asic_;
  bool polling_off_ = false;
  bool whole_ = false;
  bool default_watchdog_ = false;
  bool dynamic_buffers_ = false;
  bool has_buffers_ = false;  ///< Or else the file leaves the buffer tables out.
};

}  // namespace

Switch read_sonic(const Capture& capture) { return SonicReader(capture).finish(); }

}  // namespace rocecheck::config::sonic
