// Dell OS10. A trust map leads to a qos-group, which a port's network-qos policy pauses and its qos-map gives a queue.
#include "switch/dialects/os10/reader.h"

#include "switch/parsers/link_settings.h"

namespace rocecheck::config::os10 {
namespace {

constexpr int counted_header_bytes = 32;
constexpr int default_mtu = 1532;

/// What `system qos` sets for every port, and a port for itself.
struct Bindings {
  Reference dscp;
  Reference cos;
  Reference queue_map;
  Reference network;
  Reference queuing;
  Reference input;
  Reference wred;
};

struct Interface : LinkSettings {
  Interface() { switching.lists_add = true; }

  Bindings bindings;
};

/// Empty for an interface that no cable ends in.
std::string canonical(const std::string& name) {
  const std::string key = port_key(name);
  return key.starts_with("ethernet") || key.starts_with("port-channel") || key.starts_with("mgmt") ? key : "";
}

bool opens(const Words& words) {
  return words.at("interface|class-map|policy-map|wred|vlt-domain|router|route-map|nve") || words.at("system qos") ||
         words.at("trust dot1p-map|dscp-map");
}

bool is_global(const Words& words) { return words.at("hostname|end|username|snmp-server") || words.at("dcbx enable"); }

/// Whether it was a binding at all.
bool read_binding(Words words, bool negated, Bindings& bindings) {
  for (const auto& [phrase, member] :
       {std::pair("trust-map dscp", &Bindings::dscp), std::pair("trust-map dot1p", &Bindings::cos),
        std::pair("qos-map traffic-class", &Bindings::queue_map),
        std::pair("service-policy input type network-qos", &Bindings::network),
        std::pair("service-policy output type queuing", &Bindings::queuing),
        std::pair("service-policy input type qos", &Bindings::input), std::pair("random-detect", &Bindings::wred)}) {
    if (words.take(phrase)) {
      bindings.*member = negated ? Reference{} : take_reference(words);
      return true;
    }
  }
  return false;
}

std::optional<Topic> read_port_setting(Words words, bool negated, Interface& interface) {
  if (read_binding(words, negated, interface.bindings)) {
    return std::nullopt;
  }
  if (words.take("priority-flow-control")) {
    interface.port.pfc = !negated && words.is("mode on") ? PfcMode::on : PfcMode::off;
    return unless(words.is("mode on|off") || (negated && words.left() <= 1), Topic::pfc);
  }
  if (words.take("mtu")) {
    return read_mtu(words, negated, interface.mtu);
  }
  read_link_setting(words, negated, "port-channel", interface);
  return unless(!words.at("service-policy|trust-map|qos-map"), Topic::classes);
}

/// The thresholds of `pause` are in KB. The headroom is the switch's own to size.
std::optional<Topic> read_pause_line(Words words, bool negated, SwitchClass& traffic) {
  if (words.take("pfc-cos")) {
    const auto priorities = negated ? std::nullopt : words.numbers(7);
    traffic.priority = priorities ? std::optional(priorities->front()) : std::nullopt;
    return unless(negated || (priorities && priorities->size() == 1), Topic::pfc);
  }
  if (!words.take("pause")) {
    return unless(words.at("queue-limit|pfc-shared-buffer-size|description"), Topic::pfc);
  }
  traffic.no_drop = !negated;
  traffic.levels = {.unit = "kbytes", .shared = true};
  return unless(negated || words.done() ||
                    (words.take("buffer-size") && words.amount() && words.take("pause-threshold") &&
                     store(traffic.levels.xoff, words.amount()) && words.take("resume-threshold") &&
                     store(traffic.levels.xon, words.amount())),
                Topic::buffer);
}

struct Queue : SwitchClass {
  Reference wred;
};

std::optional<Topic> read_queue_line(Words words, bool negated, Queue& queue) {
  if (words.take("random-detect")) {
    queue.wred = negated ? Reference{} : take_reference(words);
  } else if (words.at("priority")) {
    queue.strict = !negated;
  } else if (words.take("bandwidth")) {
    queue.weight = !negated && words.take("percent") ? words.number(0, 100) : std::nullopt;
  } else if (words.take("shape")) {
    Words peak = words.after("max").value_or(words);
    const auto unit = bits_per_second_in(peak.next());
    const auto rate = peak.real();
    queue.shaper = !negated && unit && rate ? std::optional(Shaper{.bits_per_second = *rate * *unit}) : std::nullopt;
    return unless(negated || queue.shaper, Topic::shaper);
  } else {
    return unless(words.at("queue-limit|description"), Topic::ecn);
  }
  return std::nullopt;
}

/// OS10's guide shows only prefixes, so a dotted mask may be a netmask or a wildcard. Such an entry is for some hosts.
void widen_dotted_masks(Filters& filters) {
  for (auto& [name, list] : filters.lists) {
    for (auto& [place, term] : list.terms) {
      const std::vector<std::string> parts = words(term.text);
      for (std::size_t at = 1; at < parts.size(); ++at) {
        const bool is_host = at > 1 && lower(parts[at - 2]) == "host";
        const auto is_dotted = [](const std::string& word) { return contains(word, '.') && !contains(word, '/'); };
        if (!is_host && is_dotted(parts[at - 1]) && is_dotted(parts[at])) {
          term.address(at <= 2 ? "0" : "1", "");  // The source follows the protocol.
        }
      }
    }
  }
}

class Os10Reader {
 public:
  explicit Os10Reader(const Capture& capture) : builder_(capture) {
    widen_dotted_masks(builder_.filters());
    std::vector<Stanza> stanzas = stanzas_of(capture, {opens, is_global});
    for (std::size_t at = 0; at < stanzas.size(); ++at) {
      Stanza& stanza = stanzas[at];
      // This command also binds a map, so where indentation is lost, only the lines that follow show a definition.
      while (Words(*stanza.head).at("qos-map traffic-class") && at + 1 < stanzas.size() &&
             Words(*stanzas[at + 1].head).at("queue")) {
        stanza.body.push_back(stanzas[++at].head);
      }
      read_stanza(stanza);
    }
  }

  Switch finish() {
    for (const PortCommands::Entry& entry : ports_.entries()) {
      add_port(entry);
    }
    add_logical_interfaces(ports_, {.vlan_mtu = default_mtu, .assumed = true, .header_bytes = counted_header_bytes},
                           builder_);
    return builder_.finish();
  }

 private:
  void read_stanza(const Stanza& stanza) {
    Words head(*stanza.head);
    for (const auto& [phrase, definitions] :
         {std::pair("trust dscp-map", &dscp_maps_), std::pair("trust dot1p-map", &cos_maps_),
          std::pair("qos-map traffic-class", &queue_maps_), std::pair("wred", &wreds_),
          std::pair("class-map type network-qos", &group_classes_),
          std::pair("class-map type queuing", &queue_classes_),
          std::pair("policy-map type network-qos", &network_policies_),
          std::pair("policy-map type queuing", &queuing_policies_)}) {
      if (head.take(phrase)) {
        head.take("match-any|match-all");
        definitions->add({std::string(head.peek())}, stanza);
        return;
      }
    }
    if (head.take("interface")) {
      head.take("range");
      ports_.add_interfaces(head.rest(), stanza, canonical);
    } else if (head.take("hostname")) {
      builder_.read_name(head);
    } else if (head.is("dcbx enable") || head.is("no dcbx enable")) {
      dcbx_ = !head.at("no");
    } else if (head.is("nve")) {
      builder_.add_logical({.name = "nve", .line = head.line(), .kind = PortKind::tunnel, .vlans = all_vlans()});
    } else if (head.is("system qos") || head.at("vlt-domain")) {
      std::ranges::for_each(stanza.body, [&](const Line* line) { read_shared(Words(*line)); });
    } else if (head.at("priority-flow-control|pause|pfc-cos|random-detect|queue|qos-group")) {
      builder_.unread(head.line(), Topic::classes, builder_.everywhere());
    }
  }

  void read_shared(Words words) {
    const bool negated = words.take("no");
    if (words.take("discovery-interface")) {
      for (const std::string& name : builder_.ports_in(words.rest(), words.line())) {
        peer_links_.insert(canonical(name));
      }
    } else if (!read_binding(words, negated, system_) && words.at("trust-map|service-policy|priority-flow-control")) {
      builder_.unread(words.line(), Topic::classes, builder_.everywhere());
    }
  }

  /// The numbers that a class matches.
  std::vector<int> matched(const PortCommands& classes, const Reference& name, UnparsedLines& unparsed) {
    std::vector<int> numbers;
    apply_commands(classes.commands_of(name, "class-map", unparsed, Topic::classes), builder_, unparsed,
                   [&](Words words, bool negated) {
                     const auto listed = words.take("match qos-group|queue") ? words.numbers(7) : std::nullopt;
                     numbers = listed && !negated ? *listed : std::vector<int>{};
                     return unless(listed || negated, Topic::classes);
                   });
    return numbers;
  }

  /// Calls `read` with each line of a policy and each number that its class matches.
  template <class Read>
  void read_policy(const std::vector<Words>& lines, const PortCommands& classes, const char* role, QosPlan& plan,
                   UnparsedLines& unparsed, Read read) {
    std::vector<int> numbers;
    bool in_class = false;
    apply_commands(lines, builder_, unparsed, [&](Words words, bool negated) {
      if (words.take("class")) {
        const Reference name = take_reference(words);
        numbers = name.name == "class-default" ? std::vector{0} : matched(classes, name, unparsed);
        std::ranges::for_each(numbers, [&](int number) { note_name(plan, role + std::to_string(number), name.name); });
        in_class = true;
        if (negated) {
          builder_.unfollowed(words.line(), Topic::classes, unparsed);
        }
        return std::optional<Topic>();
      }
      std::optional<Topic> unread = unless(in_class || words.at("description"), Topic::classes);
      for (const int number : numbers) {
        unread = read(words, negated, static_cast<std::size_t>(number));
      }
      return unread;
    });
  }

  void add_ecn(const Reference& name, int number, Queue& queue, SwitchPort& port) {
    std::optional<EcnProfile> profile;
    bool marks = false;
    apply_commands(wreds_.commands_of(name, "wred", port.doubts, Topic::ecn), builder_, port.doubts,
                   [&](Words words, bool negated) {
                     if (words.is("random-detect ecn")) {
                       marks = !negated;
                     } else if (!words.at("random-detect color yellow|red") && !words.at("random-detect weight")) {
                       profile = negated ? std::nullopt : read_thresholds(words, "kbytes");
                       return unless(negated || profile, Topic::ecn);
                     }
                     return std::optional<Topic>();
                   });
    queue.wred_drops = profile && !marks;
    if (profile && marks) {
      set_ecn(port, *profile, number);
    }
  }

  void add_queues(const Bindings& bound, SwitchPort& port, QosPlan& plan) {
    std::array<Queue, 8> queues;
    read_policy(queuing_policies_.commands_of(bound.queuing, "policy-map type queuing", port.doubts, Topic::ecn),
                queue_classes_, "queuing-class@q", plan, port.doubts,
                [&](const Words& words, bool negated, std::size_t at) {
                  return read_queue_line(words, negated, queues.at(at));
                });
    for (std::size_t at = 0; at < queues.size(); ++at) {
      add_ecn(queues.at(at).wred ? queues.at(at).wred : bound.wred, static_cast<int>(at), queues.at(at), port);
    }
    const std::vector<int> queue_of = read_number_map(
        builder_, queue_maps_.commands_of(bound.queue_map, "qos-map traffic-class", port.doubts, Topic::classes),
        "qos-group", "queue", identity_map(), port.doubts);
    for (std::size_t group = 0; group < plan.classes.size(); ++group) {
      plan.classes[group].queue = queue_of[group];
      share_queue(queues.at(static_cast<std::size_t>(queue_of[group])), plan.classes[group]);
    }
  }

  ClassMap map_of(const Bindings& bound, SwitchPort& port) {
    ClassMap map;
    ClassMap built_in = ClassMap::by_top_bits();
    std::swap(built_in.cos[0], built_in.cos[1]);
    if (bound.dscp.name == "default") {
      map.dscp = built_in.dscp;
    } else {
      lay_over(
          read_number_map(builder_, dscp_maps_.commands_of(bound.dscp, "trust dscp-map", port.doubts, Topic::classes),
                          "dscp", "qos-group", {map.dscp.begin(), map.dscp.end()}, port.doubts),
          map);
    }
    if (bound.cos.name == "default") {
      map.cos = built_in.cos;
    } else {
      lay_over(
          read_number_map(builder_, cos_maps_.commands_of(bound.cos, "trust dot1p-map", port.doubts, Topic::classes),
                          "dot1p", "qos-group", {map.cos.begin(), map.cos.end()}, port.doubts),
          map);
    }
    return map;
  }

  QosPlan plan_of(Bindings bound, SwitchPort& port) {
    for (const auto member : {&Bindings::dscp, &Bindings::cos, &Bindings::queue_map, &Bindings::network,
                              &Bindings::queuing, &Bindings::input, &Bindings::wred}) {
      bound.*member = bound.*member ? bound.*member : system_.*member;
    }
    if (bound.input) {
      builder_.unfollowed(bound.input.line, Topic::classes, port.doubts);
    }
    QosPlan plan = numbered_classes("qos-group");
    read_policy(network_policies_.commands_of(bound.network, "policy-map type network-qos", port.doubts),
                group_classes_, "network-class@", plan, port.doubts,
                [&](const Words& words, bool negated, std::size_t at) {
                  return read_pause_line(words, negated, plan.classes[at]);
                });
    port.pfc_priorities = std::vector<int>{};
    for (const SwitchClass& traffic : plan.classes) {
      if (traffic.no_drop && traffic.priority) {
        port.pfc_priorities->push_back(*traffic.priority);
        note_if(true, plan, "pauses@" + std::to_string(*traffic.priority));
      }
    }
    add_queues(bound, port, plan);
    note_name(plan, "input", bound.dscp.name == "default" ? "" : bound.dscp.name);
    note_name(plan, "network", bound.network.name);
    note_name(plan, "queuing", bound.queuing.name);
    note_name(plan, "queue-map", bound.queue_map.name);
    plan.trust = trust_of(static_cast<bool>(bound.dscp), static_cast<bool>(bound.cos));
    sort_markings(map_of(bound, port), plan);
    return plan;
  }

  void add_port(const PortCommands::Entry& entry) {
    auto interface = read_interface<Interface>(entry, ports_, [&](const std::vector<Words>& commands, Interface& each) {
      each.switching.peer_link = peer_links_.contains(entry.name);
      apply_commands(commands, builder_, each.port.doubts,
                     [&](const Words& words, bool negated) { return read_port_setting(words, negated, each); });
    });
    SwitchPort& port = interface.port;
    port.meant_for_roce =
        port.pfc == PfcMode::on || interface.bindings.network || port.unparsed_on(Topic::pfc) != nullptr;
    port.ip_mtu = interface.mtu.value_or(default_mtu) - counted_header_bytes;
    port.ip_mtu_assumed = !interface.mtu;
    port.watchdog = Unseen{Gap::unsupported, "no command for one is known in OS10"};
    port.dcbx = dcbx_;
    QosPlan plan = plan_of(interface.bindings, port);
    builder_.add(std::move(port), std::move(plan));
  }

  SwitchBuilder builder_;
  PortCommands ports_{builder_};
  PortCommands dscp_maps_{builder_};
  PortCommands cos_maps_{builder_};
  PortCommands queue_maps_{builder_};
  PortCommands wreds_{builder_};
  PortCommands group_classes_{builder_};
  PortCommands queue_classes_{builder_};
  PortCommands network_policies_{builder_};
  PortCommands queuing_policies_{builder_};
  Bindings system_;
  std::set<std::string> peer_links_;
  bool dcbx_ = false;
};

}  // namespace

Switch read_os10(const Capture& capture) { return Os10Reader(capture).finish(); }

}  // namespace rocecheck::config::os10
