// Cisco NX-OS. Three kinds of policy meet at the qos-group: qos classifies, network-qos pauses, queuing marks.
#include "switch/dialects/nxos/reader.h"

#include "switch/dialects/nxos/nxos_policies.h"
#include "switch/parsers/link_settings.h"
#include "switch/parsers/policy_maps.h"

namespace rocecheck::config::nxos {
namespace {

struct Bindings {
  Reference input;
  Reference network;
  Reference queuing_in;
  Reference queuing_out;
  Reference output;

  bool read(Words words, bool remove);
};

bool Bindings::read(Words words, bool remove) {
  Reference* target = nullptr;
  if (words.take("type network-qos")) {
    target = &network;
  } else if (words.take("type queuing input")) {
    target = &queuing_in;
  } else if (words.take("type queuing output")) {
    target = &queuing_out;
  } else if (words.take("type qos input") || words.take("input")) {
    target = &input;
  } else if (words.take("type qos output")) {
    target = &output;
  }
  if (target == nullptr || words.done()) {
    return false;
  }
  *target = remove ? Reference{} : take_reference(words);
  return true;
}

struct Interface : LinkSettings {
  Interface() { port.pfc = PfcMode::auto_; }

  Bindings policies;
  bool watchdog = false;
  bool log_only = false;
  std::optional<int> multiplier;
  bool lldp = true;
};

/// Empty for an interface that no cable ends in.
std::string canonical(const std::string& name) {
  const std::string key = port_key(name);
  if (key.starts_with("ethernet")) {
    return "E" + key.substr(1);
  }
  return key.starts_with("port-channel") || key.starts_with("mgmt") ? key : "";
}

bool opens(const Words& words) {
  return words.at("interface|int|class-map|policy-map|port-profile|router|line|control-plane|route-map") ||
         words.at("system qos") || words.at("default interface") || words.at("ip|ipv6 access-list") ||
         words.at("vrf context") || words.at("vlan");
}

bool is_global(const Words& words) { return words.at("feature|hostname|switchname|end|username|snmp-server|boot"); }

bool read_port_watchdog(Words words, bool negated, Interface& interface) {
  interface.watchdog = !negated && words.take("on");
  interface.log_only = words.take("disable-action");
  interface.multiplier = negated ? std::nullopt : interface.multiplier;
  if (words.take("interface-multiplier") && !store(interface.multiplier, words.number(0, 40))) {
    return false;
  }
  return negated || words.is("off") || (interface.watchdog && words.done());
}

bool read_port_pfc(Words words, bool negated, Interface& interface) {
  if (words.take("watch-dog-interval")) {
    return read_port_watchdog(words, negated, interface);
  }
  if (!words.take("mode")) {
    return words.at("long-distance");
  }
  if (negated || words.is("auto")) {
    interface.port.pfc = PfcMode::auto_;
  } else if (words.is("on") || words.is("on send-tlv")) {
    interface.port.pfc = PfcMode::on;
  } else if (words.is("off")) {
    interface.port.pfc = PfcMode::off;
  } else {
    return false;
  }
  return true;
}

class NxosReader {
 public:
  explicit NxosReader(const Capture& capture) : builder_(capture) {
    eight_queues_ = capture.text().find("-8q-") != std::string::npos;
    stanzas_ = stanzas_of(capture, {opens, is_global});
    for (const Stanza& stanza : stanzas_) {
      read_stanza(stanza);
    }
    // A whole running configuration has these sections near its start, and those near its end.
    if (capture.text().find("!Command: show running-config\n") != std::string::npos &&
        capture.has("vdc|copp|rmon|control-plane") && !capture.has("line|boot")) {
      builder_.set_cut_short("it lacks the line and boot sections that end a running configuration");
    }
  }

  Switch finish() {
    network_.resolve();
    queuing_.resolve();
    classifiers_.resolve_all();
    for (const PortCommands::Entry& entry : ports_.entries()) {
      add_port(entry);
    }
    for (const auto& other : ports_.others()) {
      add_logical(other.second);
    }
    return builder_.finish();
  }

 private:
  void read_stanza(const Stanza& stanza) {
    Words head(*stanza.head);
    if (head.take("interface|int") || head.take("default interface|int")) {
      ports_.add_interfaces(head.rest(), stanza, canonical);
      if (lower(head.peek()).starts_with("vlan")) {
        read_vlan(head, stanza);
      }
    } else if (head.take("port-profile")) {
      head.take("type ethernet|port-channel");
      profiles_.add({std::string(head.next())}, stanza);
    } else if (head.take("vlan")) {
      read_vlan(head, stanza);
    } else if (head.is("system qos")) {
      read_system(stanza);
    } else if (!network_.read(stanza) && !queuing_.read(stanza) && !classifiers_.read(stanza)) {
      read_global(head);
    }
  }

  void read_vlan(Words head, const Stanza& stanza) {
    const Vlans vlans = take_vlans(head);
    for (const Line* line : stanza.body) {
      const Words words(*line);
      vlan_policy_line_ = words.at("service-policy") && words.has("input") ? line->number : vlan_policy_line_;
      if (words.at("vn-segment")) {
        builder_.spend(vlans.size());
        tunnelled_.insert(tunnelled_.end(), vlans.begin(), vlans.end());
      }
    }
  }

  void read_system(const Stanza& stanza) {
    for (const Line* line : stanza.body) {
      Words words(*line);
      const bool negated = words.take("no");
      if (words.at("priority-flow-control")) {
        read_global(Words(*line));
      } else if (words.take("service-policy") && !system_.read(words, negated)) {
        builder_.unread(line->number, Topic::classes, builder_.everywhere());
      }
    }
  }

  void read_global(Words words) {
    const bool negated = words.take("no");
    if (words.take("hostname|switchname")) {
      builder_.read_name(words);
    } else if (words.is("feature lldp")) {
      lldp_ = !negated;
    } else if (words.is("lldp tlv-select dcbxp")) {
      dcbx_ = !negated;
    } else if (words.take("priority-flow-control") && !read_global_pfc(words, negated)) {
      builder_.unread(words.line(), words.at("mode") ? Topic::pfc : Topic::watchdog, builder_.everywhere());
    } else if (words.at("service-policy|pause|random-detect|shape") && !words.has("control-plane")) {
      builder_.unread(words.line(), Topic::classes, builder_.everywhere());
    }
  }

  bool read_global_pfc(Words words, bool negated) {
    if (words.take("watch-dog-interval")) {
      watchdog_ = !negated && words.is("on");
      return negated || words.is("on|off");
    }
    if (words.take("override-interface mode")) {
      pfc_off_ = !negated && words.is("off");
      return true;
    }
    words.take("watch-dog");
    for (const auto& [phrase, timer, most] :
         {std::tuple("interval", &interval_ms_, 100'000), std::tuple("shutdown-multiplier", &shutdown_multiplier_, 100),
          std::tuple("auto-restore|fixed-restore multiplier", &restore_multiplier_, 1000)}) {
      if (words.take(phrase)) {
        *timer = negated ? std::nullopt : words.number(0, most);
        return negated || *timer;
      }
    }
    return negated || words.at("internal-interface-multiplier|tah-tx-mode");
  }

  void apply(Words words, Interface& interface) {
    const bool negated = words.take("no");
    std::optional<Topic> unread;
    if (words.take("priority-flow-control")) {
      const Topic topic = words.peek().starts_with("watch") ? Topic::watchdog : Topic::pfc;
      unread = read_port_pfc(words, negated, interface) ? unread : topic;
    } else if (words.take("service-policy")) {
      unread = interface.policies.read(words, negated) ? unread : Topic::classes;
    } else if (words.take("mtu")) {
      unread = read_mtu(words, negated, interface.mtu);
    } else if (words.at("flowcontrol") && !negated && !words.is("flowcontrol send|receive on|off|desired")) {
      unread = Topic::pause;
    } else if (words.is("lldp transmit")) {
      interface.lldp = !negated;
    } else if (words.peek().starts_with("priority-flow") || words.at("pfc|qos|shape|pause|random-detect")) {
      unread = Topic::pfc;
    } else {
      read_link_setting(words, negated, "port-channel", interface);
    }
    if (unread) {
      builder_.unread(words.line(), *unread, interface.port.doubts);
    }
  }

  /// Applies commands over the profile that they inherit.
  void apply_all(const std::vector<Words>& commands, Interface& interface, int depth = 0) {
    Reference profile;
    for (Words words : commands) {
      profile = words.at("no inherit port-profile") ? Reference{} : profile;
      profile = words.take("inherit port-profile") ? take_reference(words) : profile;
    }
    if (profile && depth < 4) {
      apply_all(profiles_.commands_of(profile, "port-profile", interface.port.doubts), interface, depth + 1);
    }
    for (const Words& words : commands) {
      apply(words, interface);
    }
  }

  PfcWatchdog watchdog_of(const Interface& interface) const {
    if (!watchdog_ || !interface.watchdog) {
      return {};
    }
    const double interval = interval_ms_.value_or(100);
    const int multiplier =
        interface.multiplier.value_or(0) > 0 ? *interface.multiplier : shutdown_multiplier_.value_or(1);
    return {.enabled = true,
            .detect_ms = interval * std::max(multiplier, 1),
            .restore_ms = interval * restore_multiplier_.value_or(10),
            .poll_ms = interval,
            .action = interface.log_only ? "alert" : "drop",
            .from_default = !interval_ms_ && !shutdown_multiplier_ && !restore_multiplier_ && !interface.multiplier};
  }

  static void add_group(int number, const GroupSettings& network, const GroupSettings& in, const GroupSettings& out,
                        const ClassMap& map, SwitchPort& port, SwitchClass& traffic) {
    traffic.no_drop = network.no_drop;
    traffic.mtu = network.mtu;
    traffic.levels = in.levels.value_or(network.levels.value_or(PauseLevels{}));
    traffic.strict = out.strict;
    traffic.weight = out.weight;
    traffic.shaper = out.shaper;
    traffic.wred_drops = out.wred_drops || network.wred_drops;
    if (out.ecn || network.ecn) {
      set_ecn(port, out.ecn ? *out.ecn : *network.ecn, number);
    }
    if (!network.no_drop) {
      return;
    }
    std::vector<int> priorities = network.pfc_cos;
    for (int cos = 0; cos < 8 && network.pfc_cos.empty(); ++cos) {  // `pause no-drop` pauses what is mapped to it.
      if (map.cos.at(static_cast<std::size_t>(cos)) == number) {
        priorities.push_back(cos);
      }
    }
    traffic.priority = priorities.empty() || contains(priorities, number) ? number : priorities.front();
    port.pfc_priorities->push_back(*traffic.priority);
    port.pfc_priorities->insert(port.pfc_priorities->end(), priorities.begin(), priorities.end());
  }

  /// What an output policy writes is not followed.
  void add_rewrites(const Classification* input, const Reference& input_name, Interface& interface, QosPlan& plan) {
    const Reference& output = interface.policies.output;
    if (input != nullptr) {
      input->add_rewrites(plan);
      note_name(plan, "rewriting-policy", input->rewrites.empty() ? "" : input_name.name);
    }
    UnparsedLines unparsed;
    const Classification* leaving = classifiers_.resolve(output, unparsed);
    if (leaving != nullptr && !leaving->rewrites.empty()) {
      builder_.unfollowed(output.line, Topic::rewrite, interface.port.doubts);
    }
  }

  QosPlan plan_of(Interface& interface) {
    SwitchPort& port = interface.port;
    const auto bound = [&](Reference Bindings::* member) -> const Reference& {
      return interface.policies.*member ? interface.policies.*member : system_.*member;
    };
    const Classification* input = classifiers_.resolve_input(bound(&Bindings::input), port);
    if (!interface.policies.input && !port.routed && vlan_policy_line_ != 0) {  // It may classify for this port.
      builder_.unfollowed(vlan_policy_line_, Topic::classes, port.doubts);
    }
    const GroupPolicy& network = network_.find(system_.network, Topic::pfc, port.doubts);
    const GroupPolicy& in = queuing_.find(bound(&Bindings::queuing_in), Topic::buffer, port.doubts);
    const GroupPolicy& out = queuing_.find(bound(&Bindings::queuing_out), Topic::ecn, port.doubts);
    const ClassMap map = input != nullptr ? input->map : ClassMap();
    QosPlan plan = numbered_classes("qos-group");
    plan.trust = input != nullptr ? trust_of(input->uses_dscp(), input->uses_cos()) : Trust::none;
    port.pfc_priorities = std::vector<int>{};
    const bool mtu_by_class = network.own_classes && !eight_queues_ && !port.routed;
    for (std::size_t group = 0; group < 8; ++group) {
      SwitchClass& traffic = plan.classes[group];
      add_group(static_cast<int>(group), network.groups.at(group), in.groups.at(group), out.groups.at(group), map, port,
                traffic);
      if (traffic.no_drop) {
        note_name(plan, "network-class", network.groups.at(group).class_name);
      }
      note_name(plan, "buffers-class@q" + std::to_string(group), in.groups.at(group).class_name);
      note_name(plan, "queuing-class@q" + std::to_string(group), out.groups.at(group).class_name);
      if (mtu_by_class && !interface.mtu) {
        traffic.mtu = traffic.mtu.value_or(1500);
      }
    }
    // A vPC peer link takes jumbo frames whatever is set.
    port.ip_mtu = interface.mtu.value_or(mtu_by_class || port.peer_link ? 9216 : 1500);
    for (const auto& [role, member] :
         {std::pair("input", &Bindings::input), std::pair("network", &Bindings::network),
          std::pair("buffers", &Bindings::queuing_in), std::pair("queuing", &Bindings::queuing_out)}) {
      if (bound(member) && !bound(member).name.starts_with("default-")) {
        plan.names[role] = bound(member).name;
      }
    }
    if (input != nullptr) {
      note_name(plan, "first-class", input->first_class);
    }
    add_rewrites(input, bound(&Bindings::input), interface, plan);
    note_if(pfc_off_, plan, "overridden");
    note_if(!interface.lldp, plan, "silent");
    note_if(interval_ms_ || shutdown_multiplier_ || interface.multiplier, plan, "timers");
    sort_markings(map, plan);
    return plan;
  }

  void add_port(const PortCommands::Entry& entry) {
    auto interface = read_interface<Interface>(
        entry, ports_, [&](const std::vector<Words>& commands, Interface& each) { apply_all(commands, each); });
    SwitchPort& port = interface.port;
    if (!port.speed_mbps && std::ranges::count(port.name, '/') == 2) {  // The first lane has the speed of all.
      Interface first;
      apply_all(ports_.commands_of(port.name.substr(0, port.name.rfind('/')) + "/1"), first);
      port.speed_mbps = first.port.speed_mbps;
    }
    port.watchdog = watchdog_of(interface);
    port.dcbx = lldp_ && dcbx_ && interface.lldp;
    const bool doubted = !port.doubts.empty();
    QosPlan plan = plan_of(interface);
    const bool steers = std::ranges::any_of(plan.classes, [](const SwitchClass& traffic) {
      return traffic.no_drop && !(traffic.dscp.empty() && traffic.cos.empty());
    });
    port.meant_for_roce =
        port.pfc == PfcMode::on || interface.watchdog || doubted || (interface.policies.input && steers);
    port.pfc = pfc_off_ ? PfcMode::off : port.pfc;
    builder_.add(std::move(port), std::move(plan));
  }

  void add_logical(const PortCommands::Entry& entry) {
    if (auto routing = read_routing_interface(ports_, entry, {.subinterfaces_inherit = false})) {
      builder_.add_logical(std::move(*routing));
    } else if (auto tunnel = read_tunnel(entry)) {
      Interface interface;
      interface.port = std::move(*tunnel);
      interface.port.vlans = united({}, tunnelled_);
      interface.port.routed = interface.port.untagged = true;
      apply_all(entry.commands, interface);
      interface.port.pfc = PfcMode::on;  // The ports under it pause.
      QosPlan plan = plan_of(interface);
      builder_.add_logical(std::move(interface.port), std::move(plan));
    }
  }

  SwitchBuilder builder_;
  std::vector<Stanza> stanzas_;
  PortCommands ports_{builder_};
  PortCommands profiles_{builder_};
  PolicyMaps classifiers_{builder_};
  GroupPolicies network_{builder_, "network-qos"};
  GroupPolicies queuing_{builder_, "queuing"};
  Bindings system_;
  Vlans tunnelled_;
  bool eight_queues_ = false;  ///< It names classes that only the Nexus 9000 has.
  int vlan_policy_line_ = 0;
  bool lldp_ = false;
  bool dcbx_ = true;
  bool pfc_off_ = false;
  bool watchdog_ = false;
  std::optional<int> interval_ms_;
  std::optional<int> shutdown_multiplier_;
  std::optional<int> restore_multiplier_;
};

}  // namespace

Switch read_nxos(const Capture& capture) { return NxosReader(capture).finish(); }

}  // namespace rocecheck::config::nxos
