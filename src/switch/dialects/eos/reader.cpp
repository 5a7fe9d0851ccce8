// Arista EOS. Markings lead to a traffic class, and that to a transmit queue. A profile holds a port's commands.
#include "switch/dialects/eos/reader.h"

#include <cmath>

#include "switch/parsers/link_settings.h"
#include "switch/parsers/policy_maps.h"

namespace rocecheck::config::eos {
namespace {

struct Queue : SwitchClass {
  Queue() { strict = true; }

  std::optional<EcnProfile> ecn;
};

struct Interface : LinkSettings {
  Interface() { port.dcbx = false; }

  std::array<Queue, 8> queues;
  std::set<int> no_drop;
  std::optional<Trust> trust;
  int default_cos = 0;
  Reference policy;
  std::optional<int> frame_mru;
  bool watched = true;
  PfcWatchdog watchdog;
};

/// Empty for an interface that no cable ends in.
std::string canonical(const std::string& name) {
  const std::string key = port_key(name);
  if (key.starts_with("ethernet")) {
    return "E" + key.substr(1);
  }
  if (key.starts_with("port-channel")) {
    return "Port-Channel" + key.substr(12);
  }
  return key.starts_with("management") ? "M" + key.substr(1) : "";
}

bool opens(const Words& words) {
  return words.at("interface|int|class-map|policy-map|router|route-map|management|mlag|vlan") ||
         words.at("qos profile") || words.at("default interface") || words.at("ip|ipv6 access-list");
}

bool is_global(const Words& words) {
  return words.at("hostname|end|username|snmp-server") || words.at("qos map|rewrite") ||
         words.at("priority-flow-control pause watchdog default|action") || words.at("priority-flow-control all");
}

bool read_shape(Words words, bool negated, std::optional<Shaper>& shaper) {
  shaper.reset();
  const auto rate = words.take("rate") ? words.real() : std::nullopt;
  if (rate && words.at("percent")) {
    shaper = {.percent = rate};
  } else if (rate && (words.done() || words.at("kbps"))) {
    shaper = {.bits_per_second = *rate * 1000};
  }
  return negated || shaper;
}

/// Reads any of the three timers, which are in seconds.
bool read_timers(Words words, PfcWatchdog& watchdog) {
  while (!words.done() && !words.is("forced")) {
    const bool is_timeout = words.at("timeout");
    const bool is_recovery = words.at("recovery-time");
    if (!words.take("timeout|recovery-time|polling-interval")) {
      return false;
    }
    const auto seconds = words.real();
    if (!seconds && !words.take("auto")) {
      return false;
    }
    std::optional<double>& other = is_recovery ? watchdog.restore_ms : watchdog.poll_ms;
    (is_timeout ? watchdog.detect_ms : other) =
        seconds.value_or(0) > 0 ? std::optional(std::round(*seconds * 1e6) / 1e3) : std::nullopt;
  }
  return true;
}

bool read_watchdog(Words words, PfcWatchdog& watchdog) {
  if (!words.take("action")) {
    return words.at("override|hardware") || (words.take("default|timer") && read_timers(words, watchdog));
  }
  if (!words.is("drop|no-drop|errdisable|notify-only")) {
    return false;
  }
  watchdog.action = words.is("notify-only") ? "alert" : lower(words.peek());
  return true;
}

/// `words` follows `pause watchdog`, or `pause watchdog port`.
bool reset_watchdog(Words words, PfcWatchdog& watchdog) {
  if (words.at("action")) {
    watchdog.action.reset();
  }
  for (const auto& [phrase, timer] :
       {std::pair("default timeout", &watchdog.detect_ms), std::pair("default recovery-time", &watchdog.restore_ms),
        std::pair("default polling-interval", &watchdog.poll_ms)}) {
    *timer = words.at(phrase) || words.at("timer") ? std::nullopt : *timer;
  }
  return true;
}

bool read_pfc(Words words, bool negated, Interface& interface) {
  if (words.take("pause watchdog")) {
    interface.watched = words.done() ? !negated : interface.watched;
    return words.done() ||
           (words.take("port") && (negated ? reset_watchdog : read_watchdog)(words, interface.watchdog));
  }
  if (words.take("priority")) {
    const auto priorities = words.numbers(7);
    for (const int priority : priorities.value_or(std::vector<int>{})) {
      interface.no_drop.erase(priority);
      if (!negated && words.is("no-drop")) {
        interface.no_drop.insert(priority);
      }
    }
    return priorities && (negated || words.is("no-drop|drop"));
  }
  words.take("mode");
  if (negated && !words.done() && !words.is("on")) {
    return true;
  }
  interface.port.pfc = !negated && words.is("on") ? PfcMode::on : PfcMode::off;
  return negated || words.is("on|off");
}

bool read_qos(Words words, bool negated, Interface& interface) {
  if (words.take("trust")) {
    interface.trust = trust_of(!negated && words.is("dscp"), !negated && words.is("cos"));
    return negated || words.is("dscp|cos");
  }
  if (words.take("cos")) {
    return store(interface.default_cos, negated ? std::optional(0) : words.number(0, 7));
  }
  return negated || words.at("dscp|rewrite");
}

/// Whether it was a queue's command at all.
bool read_queue(Words words, bool negated, Queue& queue, std::optional<Topic>& unread) {
  if (words.take("random-detect")) {
    if (words.at("drop")) {
      queue.wred_drops = !negated;
    } else if (!words.is("ecn count")) {
      queue.ecn = negated || !words.at("ecn") ? std::nullopt : read_thresholds(words);
      unread = negated || queue.ecn ? unread : Topic::ecn;
    }
  } else if (words.at("priority")) {
    queue.strict = !negated;
  } else if (words.take("bandwidth percent")) {
    queue.weight = negated ? std::nullopt : words.number(0, 100);
  } else {
    return words.at("bandwidth");
  }
  return true;
}

/// The queue of this number, or else `other`. Its removal gives it its defaults again.
Queue& enter_queue(std::optional<int> number, bool removed, Interface& interface, Queue& other) {
  Queue& queue = number ? interface.queues.at(static_cast<std::size_t>(*number)) : other;
  if (removed) {
    queue = {};
  }
  return queue;
}

std::optional<Topic> read_port_setting(Words words, bool negated, Interface& interface) {
  if (words.take("priority-flow-control")) {
    return unless(read_pfc(words, negated, interface), words.at("pause") ? Topic::watchdog : Topic::pfc);
  }
  if (words.take("qos")) {
    return unless(read_qos(words, negated, interface), Topic::classes);
  }
  for (const auto& [phrase, size] : {std::pair("mtu", &interface.mtu), std::pair("l2 mtu", &interface.port.l2_mtu),
                                     std::pair("l2 mru", &interface.frame_mru)}) {
    if (words.take(phrase)) {
      return read_mtu(words, negated, *size);
    }
  }
  if (words.take("dcbx mode")) {
    interface.port.dcbx = !negated && words.is("ieee|cee");
  } else if (words.take("service-policy type qos input") || words.take("service-policy input")) {
    interface.policy = negated ? Reference{} : take_reference(words);
  } else {
    read_link_setting(words, negated, "Port-Channel", interface);
  }
  return unless(!words.peek().starts_with("priority-flow") && !words.at("pfc|random-detect"), Topic::pfc);
}

/// Unlike other systems, EOS puts unmarked traffic in class 1, above the background class 0.
int default_class(int top_bits) { return top_bits < 2 ? top_bits ^ 1 : top_bits; }

ClassMap default_map() {
  ClassMap map = ClassMap::by_top_bits();
  std::ranges::transform(map.dscp, map.dscp.begin(), default_class);
  std::ranges::transform(map.cos, map.cos.begin(), default_class);
  return map;
}

class EosReader {
 public:
  explicit EosReader(const Capture& capture) : builder_(capture) {
    reclassifies_ = capture.has("set traffic class") || capture.has("set dscp") || capture.has("drop|police");
    stanzas_ = stanzas_of(capture, {opens, is_global});
    for (const Stanza& stanza : stanzas_) {
      read_stanza(stanza);
    }
    const auto has_header = [&](const char* header) { return capture.text().find(header) != std::string::npos; };
    if ((has_header("! Command: show running-config\n") || has_header("! device: ")) && !capture.has("end")) {
      builder_.set_cut_short("it begins as a running configuration, but lacks the closing \"end\"");
    }
  }

  Switch finish() {
    classifiers_.resolve_all();
    for (const PortCommands::Entry& profile : profiles_.entries()) {
      Interface unused;
      apply(profile.commands, unused);
    }
    for (const PortCommands::Entry& entry : ports_.entries()) {
      add_port(entry);
    }
    add_logical_interfaces(ports_, {.vlan_mtu = default_mtu_.value_or(1500)}, builder_);
    return builder_.finish();
  }

 private:
  void read_stanza(const Stanza& stanza) {
    Words head(*stanza.head);
    if (head.is("interface defaults") || head.is("mlag configuration") || head.is("mlag")) {
      for (const Line* line : stanza.body) {
        if (Words words(*line); words.take("mtu")) {
          store(default_mtu_, words.number(68, 65535));
        } else if (words.take("peer-link")) {
          peer_link_ = canonical(words.rest());
        }
      }
    } else if (head.take("interface|int") || head.take("default interface|int")) {
      ports_.add_interfaces(head.rest(), stanza, canonical);
    } else if (head.take("qos profile")) {
      profiles_.add({std::string(head.peek())}, stanza);
    } else if (!classifiers_.read(stanza)) {
      read_global(head);
    }
  }

  void read_global(Words words) {
    if (words.take("hostname")) {
      builder_.read_name(words);
    } else if (const bool off = words.is("priority-flow-control all off");
               off || words.at("no|default priority-flow-control all")) {
      pfc_off_ = off;
    } else if (words.take("no|default priority-flow-control pause watchdog")) {
      reset_watchdog(words, watchdog_);
    } else if (words.take("no|default qos map")) {
      reset_map(words);
    } else if (words.is("qos rewrite dscp") || words.is("no|default qos rewrite dscp")) {
      rewrites_ = words.at("qos");
    } else if (words.take("priority-flow-control")) {
      const bool is_watchdog = words.take("pause watchdog");
      if (!is_watchdog || !read_watchdog(words, watchdog_)) {
        builder_.unread(words.line(), is_watchdog ? Topic::watchdog : Topic::pfc, builder_.everywhere());
      }
    } else if (words.take("qos") && !read_global_qos(words)) {
      builder_.unread(words.line(), words.at("random-detect") ? Topic::ecn : Topic::classes, builder_.everywhere());
    }
  }

  void reset_map(Words words) {
    const std::string kind = lower(words.next());
    for (const int value : words.numbers(kind == "dscp" ? 63 : 7).value_or(std::vector<int>{})) {
      const auto place = static_cast<std::size_t>(value);
      if (kind == "dscp") {
        map_.map_dscp({value}, default_class(value / 8));
      } else if (kind == "cos") {
        map_.map_cos({value}, default_class(value));
      } else if (words.at("to dscp")) {
        written_dscp_.at(place).reset();
      } else if (kind == "traffic-class" && !words.at("to cos|exp|mc-tx-queue")) {
        queue_of_.at(place) = value;
      }
    }
  }

  /// What a traffic class leads to on the way out.
  bool read_class_map(Words words) {
    const auto values = words.numbers(7);
    const bool to_dscp = words.take("to dscp");
    if (!to_dscp && !words.take("to tx-queue|uc-tx-queue")) {
      return words.at("to cos|exp|mc-tx-queue");
    }
    const auto target = words.number(0, to_dscp ? 63 : 7);
    for (const int value : values&& target ? *values : std::vector<int>{}) {
      if (to_dscp) {
        written_dscp_.at(static_cast<std::size_t>(value)) = target;
      } else {
        queue_of_.at(static_cast<std::size_t>(value)) = *target;
      }
    }
    return values && target;
  }

  bool read_global_qos(Words words) {
    if (!words.take("map")) {
      return words.at("rewrite|tx-queue|policy-map|subinterface|ecn") || words.at("random-detect ecn allow");
    }
    if (words.take("traffic-class")) {
      return read_class_map(words);
    }
    const bool by_dscp = words.take("dscp");
    if (!by_dscp && !words.take("cos")) {
      return words.at("exp");
    }
    const auto values = words.numbers(by_dscp ? 63 : 7);
    const auto target = words.take("to traffic-class") ? words.number(0, 7) : std::nullopt;
    if (values && target) {
      by_dscp ? map_.map_dscp(*values, *target) : map_.map_cos(*values, *target);
    }
    return values && target;
  }

  void apply(const std::vector<Words>& commands, Interface& interface) {
    Queue multicast;
    Queue* queue = nullptr;
    int queue_indent = 0;
    for (Words words : commands) {
      const int indent = words.indent();
      const bool negated = words.take("no|default");
      std::optional<Topic> unread;
      if (const bool unicast = words.take("tx-queue|uc-tx-queue"); unicast || words.take("mc-tx-queue")) {
        queue = &enter_queue(unicast ? words.number(0, 7) : std::nullopt, negated, interface, multicast);
        queue_indent = indent;
      } else if (words.take("shape")) {
        const bool in_queue = queue != nullptr && (indent > queue_indent || indent <= 0);
        unread = read_shape(words, negated, in_queue ? queue->shaper : interface.port.shaper) ? unread : Topic::shaper;
      } else if (reclassifies_ && !negated && words.at("traffic-policy input|output")) {
        builder_.unfollowed(words.line(), Topic::classes, interface.port.doubts);
      } else if (queue == nullptr || !read_queue(words, negated, *queue, unread)) {
        unread = read_port_setting(words, negated, interface);
      }
      if (unread) {
        builder_.unread(words.line(), *unread, interface.port.doubts);
      }
    }
  }

  /// Applies commands over the profile that they name.
  void apply_all(const std::vector<Words>& commands, Interface& interface) {
    Reference profile;
    for (Words words : commands) {
      profile = words.at("no|default service-profile") ? Reference{} : profile;
      profile = words.take("service-profile") ? take_reference(words) : profile;
    }
    apply(profiles_.commands_of(profile, "qos profile", interface.port.doubts), interface);
    apply(commands, interface);
  }

  PfcWatchdog watchdog_of(const Interface& interface) const {
    PfcWatchdog watchdog = interface.watchdog.detect_ms ? interface.watchdog : watchdog_;
    watchdog.action = interface.watchdog.action.value_or(watchdog_.action.value_or("errdisable"));
    watchdog.enabled = true;
    return interface.port.pfc == PfcMode::on && interface.watched && watchdog.detect_ms ? watchdog : PfcWatchdog{};
  }

  /// Lays an input policy over the global maps.
  ClassMap map_of(Interface& interface, QosPlan& plan) {
    const Trust trust = interface.trust.value_or(interface.port.routed ? Trust::dscp : Trust::cos);
    ClassMap map = map_;
    map.fallback = map_.cos.at(static_cast<std::size_t>(interface.default_cos));
    plan.trust = trust;
    plan.trust_assumed = !interface.trust;
    const Classification* policy = classifiers_.resolve_input(interface.policy, interface.port);
    if (policy == nullptr) {
      return map;
    }
    if (policy->polices_rest_on != 0 && !policy->uses_dscp() && !policy->uses_cos()) {
      builder_.unfollowed(policy->polices_rest_on, Topic::shaper, interface.port.doubts);
    }
    policy->add_rewrites(plan);
    note_name(plan, "rewriting-policy", policy->rewrites.empty() ? "" : interface.policy.name);
    ClassMap merged = policy->map;
    merged.fallback = policy->sets_fallback ? merged.fallback : map.fallback;
    const auto fill = [](auto& targets, const auto& defaults) {
      for (std::size_t value = 0; value < targets.size(); ++value) {
        targets.at(value) = targets.at(value) == ClassMap::unlisted ? defaults.at(value) : targets.at(value);
      }
    };
    if (!policy->sets_fallback && trust == Trust::dscp) {
      fill(merged.dscp, map.dscp);
    } else if (!policy->sets_fallback && trust == Trust::cos) {
      fill(merged.cos, map.cos);
    }
    plan.trust = trust_of(trust == Trust::dscp || policy->uses_dscp(), trust == Trust::cos || policy->uses_cos());
    return merged;
  }

  QosPlan plan_of(Interface& interface) {
    QosPlan plan = numbered_classes("traffic class");
    for (std::size_t number = 0; number < 8; ++number) {
      SwitchClass& traffic = plan.classes[number];
      traffic.queue = queue_of_.at(number);
      const Queue& queue = interface.queues.at(static_cast<std::size_t>(traffic.queue));
      share_queue(queue, traffic);
      if (const auto& ecn = interface.queues.at(number).ecn) {
        set_ecn(interface.port, *ecn, static_cast<int>(number));
      }
    }
    for (const int priority : interface.no_drop) {
      SwitchClass& traffic = plan.classes.at(static_cast<std::size_t>(map_.cos.at(static_cast<std::size_t>(priority))));
      traffic.no_drop = true;
      traffic.priority = priority;
    }
    for (std::size_t number = 0; number < 8 && rewrites_; ++number) {  // By default a class gets one of its own DSCPs.
      plan.classes[number].rewrite = Marking{.dscp = written_dscp_.at(number)};
    }
    note_if(rewrites_, plan, "rewrites");
    note_if(interface.watchdog.detect_ms.has_value(), plan, "timers");
    note_if(interface.watchdog.action.has_value(), plan, "action");
    const ClassMap map = map_of(interface, plan);
    sort_markings(map, plan);
    return plan;
  }

  void add_port(const PortCommands::Entry& entry) {
    auto interface = read_interface<Interface>(
        entry, ports_, [&](const std::vector<Words>& commands, Interface& each) { apply_all(commands, each); });
    SwitchPort& port = interface.port;
    port.peer_link = port.member_of.value_or(port.name) == peer_link_;
    port.meant_for_roce = port.pfc == PfcMode::on || !interface.no_drop.empty() || interface.queues[3].ecn ||
                          port.unparsed_on(Topic::pfc) != nullptr;
    port.pfc = pfc_off_ ? PfcMode::off : port.pfc;
    port.pfc_priorities = std::vector<int>(interface.no_drop.begin(), interface.no_drop.end());
    port.watchdog = watchdog_of(interface);
    const int routed_mtu = interface.mtu.value_or(default_mtu_.value_or(1500));
    const int frame_limit = std::min(port.l2_mtu.value_or(65535), interface.frame_mru.value_or(65535)) -
                            ethernet_header_bytes - frame_check_bytes;
    port.ip_mtu = std::min(port.routed ? routed_mtu : interface.mtu.value_or(9214), frame_limit);
    port.ip_mtu_assumed = !port.ip_mtu.is(frame_limit) && !interface.mtu && !(port.routed && default_mtu_);
    QosPlan plan = plan_of(interface);
    builder_.add(std::move(port), std::move(plan));
  }

  SwitchBuilder builder_;
  std::vector<Stanza> stanzas_;
  PortCommands ports_{builder_};
  PortCommands profiles_{builder_};
  PolicyMaps classifiers_{builder_};
  ClassMap map_ = default_map();
  std::array<int, 8> queue_of_{0, 1, 2, 3, 4, 5, 6, 7};
  std::optional<int> default_mtu_;
  std::array<std::optional<int>, 8> written_dscp_;
  std::string peer_link_;
  bool rewrites_ = false;
  bool pfc_off_ = false;
  bool reclassifies_ = false;  ///< A traffic policy may set a class, drop or police.
  PfcWatchdog watchdog_;
};

}  // namespace

Switch read_eos(const Capture& capture) { return EosReader(capture).finish(); }

}  // namespace rocecheck::config::eos
