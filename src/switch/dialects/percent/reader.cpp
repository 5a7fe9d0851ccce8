// The dialect of a widely copied PFC tuning guide, with thresholds in percent. No known switch accepts it.
#include "switch/dialects/percent/reader.h"

#include "switch/parsers/builder.h"

namespace rocecheck::config::percent {
namespace {

struct Interface {
  SwitchPort port;
  SwitchClass traffic{.name = "the RDMA class", .no_drop = true, .levels = {.unit = "percent"}};
  PfcWatchdog watchdog;
  std::optional<std::int64_t> buffer_kbytes;
  std::optional<std::int64_t> ecn_percent;
  std::optional<int> mtu;
};

std::string canonical(const std::string& name) {
  const std::string key = lower(name);
  return key.starts_with("vlan") || key.starts_with("loop") || key.starts_with("mgmt") ? "" : name;
}

bool opens(const Words& words) { return words.at("interface|policy-map|class-map"); }
bool is_global(const Words& words) { return words.at("hostname|sysname|end|return"); }

/// `65` or `65%`.
std::optional<std::int64_t> percent(const Words& words) {
  const std::string_view word = words.peek();
  const auto value = parse_integer(word.ends_with('%') ? word.substr(0, word.size() - 1) : word);
  return value && *value >= 0 && *value <= 100 ? value : std::nullopt;
}

bool read_watchdog(Words words, PfcWatchdog& watchdog) {
  if (words.done()) {
    watchdog.enabled = true;
    return true;
  }
  if (words.take("recovery-action")) {
    const bool frees = words.is("force-restore|restore|restart|restart-port|port-restart|reset|drop|shutdown");
    watchdog.action = frees ? lower(words.peek()) : "alert";
    return frees || words.is("alert|log|none");
  }
  if (words.take("detection-time")) {
    return store(watchdog.detect_ms, words.real());
  }
  if (words.take("recovery-time")) {
    return store(watchdog.restore_ms, words.real());
  }
  return words.take("polling-interval|poll-interval") && store(watchdog.poll_ms, words.real());
}

std::optional<Topic> read_pfc(Words words, Interface& interface) {
  PauseLevels& levels = interface.traffic.levels;
  for (const auto& [keyword, level] :
       {std::pair("threshold|xoff-threshold", &levels.xoff), std::pair("xon-threshold", &levels.xon),
        std::pair("drop-threshold", &levels.drop), std::pair("ecn-threshold", &interface.ecn_percent)}) {
    if (words.take(keyword)) {
      return unless(store(*level, percent(words)), Topic::buffer);
    }
  }
  if (words.take("buffer-size")) {
    return unless(store(interface.buffer_kbytes, words.number(1, 1 << 30)), Topic::buffer);
  }
  if (words.take("watch-dog")) {
    return unless(read_watchdog(words, interface.watchdog), Topic::watchdog);
  }
  if (words.take("priority")) {
    return unless(store(interface.port.pfc_priorities, words.numbers(7)), Topic::pfc);
  }
  interface.port.pfc = words.is("enable") || words.is("mode on") ? PfcMode::on : PfcMode::off;
  return unless(interface.port.pfc == PfcMode::on || words.is("disable") || words.is("mode off"), Topic::pfc);
}

std::optional<Topic> read_setting(Words words, Interface& interface) {
  if (words.take("priority-flow-control")) {
    return read_pfc(words, interface);
  }
  if (words.take("shape average")) {
    const auto rate = words.real();
    interface.traffic.shaper = rate ? std::optional(Shaper{.bits_per_second = rate}) : std::nullopt;
    return rate ? std::nullopt : std::optional(Topic::shaper);
  }
  if (words.take("speed")) {
    interface.port.speed_mbps = parse_speed_mbps(words.peek());
  } else if (words.take("mtu")) {
    return unless(store(interface.mtu, words.number(68, 65535)), Topic::mtu);
  } else if (words.is("shutdown")) {
    interface.port.shutdown = true;
  }
  return words.at("qos|dcb|ecn|random-detect|shape|pause") ? std::optional(Topic::ecn) : std::nullopt;
}

void apply(const std::vector<Words>& commands, SwitchBuilder& builder, Interface& interface) {
  for (const Words& words : commands) {
    if (const auto topic = read_setting(words, interface)) {
      builder.unread(words.line(), *topic, interface.port.doubts);
    }
  }
}

void add_port(const PortCommands::Entry& entry, Interface interface, SwitchBuilder& builder) {
  SwitchPort& port = interface.port;
  PauseLevels& levels = interface.traffic.levels;
  port.name = entry.name;
  port.line = entry.line;
  port.in_use = !entry.commands.empty();
  port.meant_for_roce = port.pfc == PfcMode::on || levels.xoff;
  if (const std::size_t unit = lower(entry.name).find("ge"); !port.speed_mbps && unit != std::string::npos) {
    port.speed_mbps = parse_speed_mbps(entry.name.substr(0, unit + 1));
  }
  port.mtu = written_mtu(interface.mtu);
  port.ip_mtu = port.mtu;
  port.watchdog = interface.watchdog;
  interface.traffic.priority = port.pfc_priorities ? port.pfc_priorities->front() : 3;
  interface.traffic.queue = *interface.traffic.priority;
  if (interface.buffer_kbytes && levels.xoff) {
    const std::int64_t share = std::max<std::int64_t>(0, levels.drop.value_or(100) - *levels.xoff);
    levels.headroom_bytes = *interface.buffer_kbytes * 1024 * share / 100;
  }
  if (interface.ecn_percent) {
    set_ecn(port, {.min = interface.ecn_percent, .unit = "percent"}, interface.traffic.queue);
  }
  builder.add(std::move(port), {.classes = {interface.traffic}});
}

}  // namespace

Switch read_percent(const Capture& capture) {
  SwitchBuilder builder(capture);
  PortCommands ports(builder);
  PortCommands policies(builder);
  std::vector<Words> global;
  for (const Stanza& stanza : stanzas_of(capture, {opens, is_global})) {
    Words head(*stanza.head);
    if (head.take("interface")) {
      ports.add_interfaces(head.rest(), stanza, canonical);
    } else if (head.take("policy-map")) {
      policies.add({std::string(head.peek())}, stanza);
    } else if (head.take("hostname|sysname")) {
      builder.read_name(head);
    } else {
      global.push_back(head);
    }
  }
  Interface common;
  common.port.pfc_priorities = Unseen{Gap::absent, "not set"};
  apply(global, builder, common);
  for (const PortCommands::Entry& entry : ports.entries()) {
    Interface interface = common;
    for (Words words : entry.commands) {
      if (words.take("service-policy input|output")) {
        apply(policies.commands_of(take_reference(words), "policy-map", interface.port.doubts), builder, interface);
      }
    }
    apply(entry.commands, builder, interface);
    add_port(entry, std::move(interface), builder);
  }
  return builder.finish();
}

}  // namespace rocecheck::config::percent
