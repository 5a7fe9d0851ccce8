// Enterprise SONiC's command line. Each port names the maps from marking to traffic class, queue and priority group.
#include "switch/dialects/enterprise_sonic/reader.h"

#include "switch/parsers/link_settings.h"

namespace rocecheck::config::enterprise_sonic {
namespace {

constexpr int default_mtu = 9100;
constexpr int threshold_unit_bytes = 1000;

struct Interface : LinkSettings {
  Interface() { switching.lists_add = true; }

  std::map<std::string, Reference> maps;  ///< By kind, such as `dscp-tc`.
  std::array<Reference, 8> wreds;
  Reference scheduler;
  std::set<int> priorities;
  PfcWatchdog watchdog;
};

/// Empty for an interface that no cable ends in. `Eth1/1` and `Ethernet0` are the two ways of naming ports.
std::string canonical(const std::string& name) {
  const std::string key = port_key(name);
  if (key.starts_with("ethernet")) {
    return (key.find('/') != std::string::npos ? "Eth" : "Ethernet") + key.substr(8);
  }
  if (key.starts_with("portchannel")) {
    return "PortChannel" + key.substr(11);
  }
  return key.starts_with("management") ? "M" + key.substr(1) : "";
}

bool opens(const Words& words) {
  return words.at("interface|router|route-map|line|hardware|class-map|policy-map") || words.at("mclag domain") ||
         words.at("qos map|wred-policy|scheduler-policy");
}

bool is_global(const Words& words) {
  return words.at("hostname|end|username|roce|interface-naming") || words.at("buffer init") ||
         words.at("priority-flow-control watchdog polling-interval|counter-poll");
}

bool read_watchdog(Words words, bool negated, PfcWatchdog& watchdog) {
  if (words.take("action")) {
    watchdog.action = negated || !words.is("forward|alert") ? "drop" : lower(words.peek());
    return negated || words.is("drop|forward|alert");
  }
  if (words.take("restore-time")) {
    watchdog.restore_ms = negated ? std::nullopt : words.real();
    return negated || watchdog.restore_ms;
  }
  watchdog.enabled = !negated && words.take("on");
  return negated || words.is("off") || (words.take("detect-time") && store(watchdog.detect_ms, words.real()));
}

std::optional<Topic> read_pfc(Words words, bool negated, Interface& interface) {
  if (words.take("watchdog")) {
    return unless(read_watchdog(words, negated, interface.watchdog), Topic::watchdog);
  }
  if (!words.take("priority")) {
    return unless(words.is("asymmetric"), Topic::pfc);
  }
  const auto priorities = words.done() && negated ? identity_map() : words.numbers(7);
  for (const int priority : priorities.value_or(std::vector<int>{})) {
    interface.priorities.erase(priority);
    if (!negated) {
      interface.priorities.insert(priority);
    }
  }
  return unless(priorities.has_value(), Topic::pfc);
}

std::optional<Topic> read_port_setting(Words words, bool negated, Interface& interface) {
  const auto named = [&] { return negated ? Reference{} : take_reference(words); };
  if (words.take("priority-flow-control")) {
    return read_pfc(words, negated, interface);
  }
  if (words.take("mtu")) {
    return read_mtu(words, negated, interface.mtu);
  }
  if (words.take("queue")) {
    const auto queue = words.number(0, 7);
    const bool understood = queue && words.take("wred-policy");
    if (understood) {
      interface.wreds.at(static_cast<std::size_t>(*queue)) = named();
    }
    return unless(understood, Topic::ecn);
  }
  if (words.take("qos-map")) {
    const std::string kind = lower(words.next());
    interface.maps[kind] = named();
  } else if (words.take("scheduler-policy")) {
    interface.scheduler = named();
  } else if (words.take("cable-length")) {
    interface.port.cable_m = negated ? std::nullopt : parse_real(words.peek().substr(0, words.peek().find('m')));
  } else {
    read_link_setting(words, negated, "PortChannel", interface);
  }
  return std::nullopt;
}

std::optional<Topic> read_scheduling(Words words, bool negated, SwitchClass& queue) {
  if (words.take("type")) {
    queue.strict = !negated && words.is("strict");
  } else if (words.take("weight")) {
    queue.weight = negated ? std::nullopt : words.number(0, 100);
  } else if (words.take("pir")) {
    const auto kbps = negated ? std::nullopt : words.real();
    queue.shaper = kbps > 0 ? std::optional(Shaper{.bits_per_second = *kbps * 1000}) : std::nullopt;
    return unless(negated || kbps, Topic::shaper);
  } else {
    return unless(words.at("cir|cbs|pbs") || words.is("meter-type bytes"), Topic::shaper);
  }
  return std::nullopt;
}

class EnterpriseSonicReader {
 public:
  explicit EnterpriseSonicReader(const Capture& capture)
      : builder_(capture), lossless_buffers_(!capture.has("hostname|interface-naming")) {
    for (const Stanza& stanza : stanzas_of(capture, {opens, is_global})) {
      read_stanza(stanza);
    }
  }

  Switch finish() {
    for (const PortCommands::Entry& entry : ports_.entries()) {
      add_port(entry);
    }
    add_logical_interfaces(ports_, {.vlan_mtu = default_mtu}, builder_);
    return builder_.finish();
  }

 private:
  void read_stanza(const Stanza& stanza) {
    Words head(*stanza.head);
    if (head.take("interface")) {
      head.take("range");
      ports_.add_interfaces(head.rest(), stanza, canonical);
    } else if (head.take("qos map")) {
      const std::string kind = lower(head.next());
      maps_.add({kind + " " + std::string(head.peek())}, stanza);
    } else if (const bool wred = head.take("qos wred-policy"); wred || head.take("qos scheduler-policy")) {
      (wred ? wreds_ : schedulers_).add({std::string(head.peek())}, stanza);
    } else if (head.at("mclag domain")) {
      for (const Line* line : stanza.body) {
        if (Words words(*line); words.take("peer-link")) {
          peer_link_ = canonical(words.rest());
        }
      }
    } else {
      read_global(head);
    }
  }

  void read_global(Words words) {
    const bool negated = words.take("no");
    if (words.take("hostname")) {
      builder_.read_name(words);
    } else if (words.at("roce enable") || words.at("buffer init")) {
      lossless_buffers_ = !negated;
    } else if (words.is("priority-flow-control watchdog counter-poll")) {
      polling_off_ = negated;
    } else if (words.take("priority-flow-control watchdog polling-interval")) {
      poll_ms_ = negated ? std::nullopt : words.real();
    } else if (words.at("priority-flow-control|qos|qos-map")) {
      builder_.unread(words.line(), Topic::classes, builder_.everywhere());
    }
  }

  std::vector<int> map_of(Interface& interface, const std::string& kind, std::string_view from, std::string_view to,
                          std::vector<int> defaults) {
    Reference name = interface.maps[kind];
    name.name = name ? kind + " " + name.name : "";
    UnparsedLines& unparsed = interface.port.doubts;
    return read_number_map(builder_, maps_.commands_of(name, "qos map", unparsed, Topic::classes), from, to,
                           std::move(defaults), unparsed);
  }

  void add_ecn(int number, SwitchClass& queue, Interface& interface) {
    SwitchPort& port = interface.port;
    std::optional<EcnProfile> profile;
    bool marks = false;
    const Reference& name = interface.wreds.at(static_cast<std::size_t>(number));
    apply_commands(wreds_.commands_of(name, "qos wred-policy", port.doubts, Topic::ecn), builder_, port.doubts,
                   [&](Words words, bool negated) {
                     if (words.take("ecn")) {
                       marks = !negated && words.is("green|all");
                       return unless(negated || words.is("green|all|none"), Topic::ecn);
                     }
                     if (words.at("green")) {
                       profile = negated ? std::nullopt : read_thresholds(words, "bytes");
                     }
                     return unless(negated || words.at("yellow|red") || (words.at("green") && profile), Topic::ecn);
                   });
    queue.wred_drops = profile && !marks;
    if (profile && marks) {
      *profile->min *= threshold_unit_bytes;
      *profile->max *= threshold_unit_bytes;
      set_ecn(port, *profile, number);
    }
  }

  std::array<SwitchClass, 8> queues_of(Interface& interface) {
    std::array<SwitchClass, 8> queues;
    SwitchClass other;
    SwitchClass* queue = &other;
    SwitchClass whole_port;
    UnparsedLines& unparsed = interface.port.doubts;
    apply_commands(schedulers_.commands_of(interface.scheduler, "qos scheduler-policy", unparsed, Topic::shaper),
                   builder_, unparsed, [&](Words words, bool negated) {
                     if (!words.at("queue|port")) {
                       return read_scheduling(words, negated, *queue);
                     }
                     const auto number = words.take("queue") ? words.number(0, 7) : std::nullopt;
                     queue = words.is("port") ? &whole_port : &other;
                     queue = number ? &queues.at(static_cast<std::size_t>(*number)) : queue;
                     *queue = negated ? SwitchClass{} : *queue;
                     return std::optional<Topic>();
                   });
    interface.port.shaper = whole_port.shaper;
    for (std::size_t number = 0; number < queues.size(); ++number) {
      add_ecn(static_cast<int>(number), queues.at(number), interface);
    }
    return queues;
  }

  void add_classes(Interface& interface, QosPlan& plan) {
    const std::array<SwitchClass, 8> queues = queues_of(interface);
    const auto queue_of = map_of(interface, "tc-queue", "traffic-class", "queue", identity_map());
    const auto group_of = map_of(interface, "tc-pg", "traffic-class", "priority-group", std::vector(8, 0));
    const auto paused_group = map_of(interface, "pfc-priority-pg", "pfc-priority", "pg", identity_map());
    const auto paused_queue = map_of(interface, "pfc-priority-queue", "pfc-priority", "queue", identity_map());
    for (std::size_t number = 0; number < plan.classes.size(); ++number) {
      SwitchClass& traffic = plan.classes[number];
      traffic.queue = queue_of[number];
      share_queue(queues.at(static_cast<std::size_t>(traffic.queue)), traffic);
      for (const int priority : interface.priorities) {
        if (const auto place = static_cast<std::size_t>(priority); paused_group[place] == group_of[number]) {
          traffic.priority = priority;
          traffic.no_drop = lossless_buffers_;
          traffic.paused_queues = std::vector{paused_queue[place]};
          note_if(true, plan, "grouped@" + std::to_string(priority));
        }
      }
    }
  }

  QosPlan plan_of(Interface& interface) {
    QosPlan plan = numbered_classes("traffic class");
    add_classes(interface, plan);
    ClassMap map;
    lay_over(map_of(interface, "dscp-tc", "dscp", "traffic-class", {map.dscp.begin(), map.dscp.end()}), map);
    lay_over(map_of(interface, "dot1p-tc", "dot1p", "traffic-class", {map.cos.begin(), map.cos.end()}), map);
    if (const Reference& rewrite = interface.maps["tc-dscp"]) {
      builder_.unfollowed(rewrite.line, Topic::rewrite, interface.port.doubts);
    }
    for (const auto& [role, kind] : {std::pair("input", "dscp-tc"), std::pair("groups", "tc-pg"),
                                     std::pair("queue-map", "tc-queue"), std::pair("network", "pfc-priority-queue")}) {
      note_name(plan, role, interface.maps[kind].name);
    }
    note_name(plan, "scheduler", interface.scheduler.name);
    note_if(!lossless_buffers_, plan, "lossy-buffers");
    note_if(polling_off_, plan, "polling-off");
    note_if(poll_ms_.has_value(), plan, "timers");
    plan.trust = trust_of(static_cast<bool>(interface.maps["dscp-tc"]), static_cast<bool>(interface.maps["dot1p-tc"]));
    sort_markings(map, plan);
    return plan;
  }

  void add_port(const PortCommands::Entry& entry) {
    auto interface = read_interface<Interface>(entry, ports_, [&](const std::vector<Words>& commands, Interface& each) {
      apply_commands(commands, builder_, each.port.doubts, [&](const Words& words, bool negated) {
        if (!negated && (words.at("buffer") || words.at("service-policy type qos in"))) {
          builder_.unfollowed(words.line(), words.at("buffer") ? Topic::buffer : Topic::classes, each.port.doubts);
        }
        return read_port_setting(words, negated, each);
      });
    });
    SwitchPort& port = interface.port;
    port.peer_link = port.member_of.value_or(port.name) == peer_link_;
    port.pfc = interface.priorities.empty() ? PfcMode::off : PfcMode::on;
    port.pfc_priorities = std::vector(interface.priorities.begin(), interface.priorities.end());
    port.ip_mtu = interface.mtu.value_or(default_mtu);
    interface.watchdog.poll_ms = poll_ms_;
    port.watchdog = interface.watchdog.enabled && !polling_off_ ? interface.watchdog : PfcWatchdog{};
    QosPlan plan = plan_of(interface);
    port.meant_for_roce = port.pfc == PfcMode::on || !port.ecn.empty() || port.unparsed_on(Topic::pfc) != nullptr;
    builder_.add(std::move(port), std::move(plan));
  }

  SwitchBuilder builder_;
  PortCommands ports_{builder_};
  PortCommands maps_{builder_};  ///< By kind and name.
  PortCommands wreds_{builder_};
  PortCommands schedulers_{builder_};
  std::string peer_link_;
  std::optional<double> poll_ms_;
  bool lossless_buffers_;  ///< An excerpt, which has no global lines, is taken to have them.
  bool polling_off_ = false;
};

}  // namespace

Switch read_enterprise_sonic(const Capture& capture) { return EnterpriseSonicReader(capture).finish(); }

}  // namespace rocecheck::config::enterprise_sonic
