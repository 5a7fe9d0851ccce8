// Huawei CloudEngine. A DiffServ domain gives the internal priority, which is also the queue and the PFC priority.
#include "switch/dialects/huawei/reader.h"

#include "switch/dialects/huawei/huawei_interface.h"

namespace rocecheck::config::huawei {
namespace {

using huawei::Interface;

constexpr std::int64_t default_headroom = std::int64_t{256} * 1024;

struct PfcProfile {
  std::vector<int> priorities;
  std::optional<int> detect_intervals;
  std::optional<int> restore_intervals;
  UnparsedLines unparsed;
};

struct Domain {
  ClassMap map = ClassMap::by_top_bits();
  UnparsedLines unparsed;
};

struct DropProfile {
  EcnProfile ecn;
  UnparsedLines unparsed;
};

/// Empty for an interface that no cable ends in.
std::string canonical(const std::string& name) {
  const std::string key = port_key(name);
  const std::size_t kind = std::min(key.find_first_not_of("0123456789"), key.size());
  if (key.compare(kind, 2, "ge") == 0) {
    return key.substr(0, kind) + "GE" + key.substr(kind + 2);
  }
  if (key.starts_with("eth-trunk")) {
    return "Eth-Trunk" + key.substr(9);
  }
  return key.starts_with("meth") ? "MEth" + key.substr(4) : "";
}

bool opens_pfc_profile(Words words) {
  return (words.take("dcb pfc") || words.take("abs-pfc profile")) && words.left() <= 1 &&
         !words.at("enable|global|deadlock-detect|deadlock-recovery");
}

bool opens(const Words& words) {
  return words.at("interface|drop-profile|ai-service|port-group|traffic") || words.at("diffserv domain") ||
         words.at("dcb ets-profile") || opens_pfc_profile(words);
}

bool is_global(const Words& words) {
  return words.at("sysname|return|low-latency") || words.at("qos buffer headroom-pool") || words.is("lldp enable") ||
         words.at("dcb pfc global|dscp-mapping|deadlock-detect|deadlock-recovery");
}

std::optional<int> take_behaviour(Words& words) {
  constexpr std::array names{"be", "af1", "af2", "af3", "af4", "ef", "cs6", "cs7"};
  const auto* found = std::ranges::find(names, lower(words.next()));
  return found == names.end() ? std::nullopt : std::optional(static_cast<int>(found - names.begin()));
}

bool read_domain_line(Words words, ClassMap& map) {
  const bool by_dscp = words.take("ip-dscp-inbound");
  if (!by_dscp && !words.take("8021p-inbound")) {
    return words.at("ip-dscp-outbound|8021p-outbound|mpls-exp-inbound|mpls-exp-outbound|description|commit");
  }
  const auto values = words.numbers(by_dscp ? 63 : 7);
  const auto target = words.take("phb") ? take_behaviour(words) : std::nullopt;
  if (values && target) {
    by_dscp ? map.map_dscp(*values, *target) : map.map_cos(*values, *target);
  }
  return values && target;
}

/// A profile's `color green` line serves ECN unless it has an `ecn` line.
bool read_drop_line(Words words, EcnProfile& ecn) {
  const bool for_ecn = words.take("ecn");
  if (!for_ecn && (!words.take("color green") || ecn.min)) {
    return words.at("color|description|commit|buffer-size|low-limit");
  }
  const bool absolute = words.take("buffer-size");
  const bool in_cells = words.take("cell");
  ecn = {.unit = absolute ? "bytes" : "percent", .line = words.line()};
  ecn.unit = in_cells ? "cells" : ecn.unit;
  return words.take("low-limit") && store(ecn.min, words.amount()) && words.take("high-limit") &&
         store(ecn.max, words.amount()) && words.take("discard-percentage") &&
         store(ecn.probability_percent, words.number(0, 100));
}

bool read_pfc_line(Words words, PfcProfile& profile) {
  const bool negated = words.take("undo");
  if (!words.take("priority")) {
    return negated || words.at("description|commit");
  }
  const auto priorities = words.numbers(7);
  if (priorities && words.done()) {
    std::erase_if(profile.priorities, [&](int priority) { return contains(*priorities, priority); });
    profile.priorities.insert(profile.priorities.end(), priorities->begin(),
                              negated ? priorities->begin() : priorities->end());
    return true;
  }
  if (const bool detect = words.take("deadlock-detect"); detect || words.take("deadlock-recovery")) {
    std::optional<int>& intervals = detect ? profile.detect_intervals : profile.restore_intervals;
    intervals = negated || !words.take("time") ? std::nullopt : words.number(0, 100'000);
    return negated || intervals;
  }
  return priorities && (negated || words.at("turn-off"));
}

class HuaweiReader {
 public:
  explicit HuaweiReader(const Capture& capture)
      : builder_(capture),
        remarks_(capture.has("remark dscp|8021p|local-precedence") || capture.has("deny|car") ||
                 (capture.has("if-match acl") && builder_.filters().may_harm())) {
    for (const Stanza& stanza : stanzas_of(capture, {opens, is_global})) {
      read_stanza(stanza);
    }
    const bool displayed = capture.has("#") && capture.has("sysname");
    if ((displayed || capture.text().find("!Software Version") != std::string::npos) && !capture.has("return")) {
      builder_.set_cut_short("it lacks the closing \"return\"");
    }
  }

  Switch finish() {
    for (const PortCommands::Entry& entry : ports_.entries()) {
      add_port(entry);
    }
    add_logical_interfaces(ports_, {.subinterfaces_inherit = false}, builder_);
    return builder_.finish();
  }

 private:
  template <class Read>
  void read_body(const Stanza& stanza, Topic topic, UnparsedLines& unparsed, Read read) {
    for (const Line* line : stanza.body) {
      if (!read(Words(*line))) {
        builder_.unread(line->number, topic, unparsed);
      }
    }
  }

  /// A policy on the whole switch or on a VLAN may bear on any port.
  void read_wide_policy(const Stanza& stanza) {
    std::vector<const Line*> lines = Words(*stanza.head).at("vlan") ? stanza.body : std::vector<const Line*>{};
    lines.push_back(stanza.head);
    for (const Line* line : lines) {
      if (const Words words(*line); remarks_ && words.at("traffic-policy") && words.has("inbound|outbound")) {
        builder_.unfollowed(line->number, Topic::classes, builder_.everywhere());
      }
    }
  }

  void read_stanza(const Stanza& stanza) {
    read_wide_policy(stanza);
    Words head(*stanza.head);
    if (head.take("interface")) {
      head.take("range");
      read_interfaces(head, stanza);
    } else if (head.at("port-group")) {
      for (const Line* line : stanza.body) {
        if (Words words(*line); words.take("group-member")) {
          read_interfaces(words, stanza);
        }
      }
    } else if (opens_pfc_profile(head)) {
      head.take(head.at("dcb") ? "dcb pfc" : "abs-pfc profile");
      PfcProfile& profile = pfc_profiles_[head.done() ? "default" : std::string(head.peek())];
      read_body(stanza, Topic::pfc, profile.unparsed,
                [&](const Words& words) { return read_pfc_line(words, profile); });
    } else if (head.take("diffserv domain")) {
      Domain& domain = domains_[std::string(head.peek())];
      read_body(stanza, Topic::classes, domain.unparsed,
                [&](const Words& words) { return read_domain_line(words, domain.map); });
    } else if (head.take("drop-profile")) {
      DropProfile& profile = drop_profiles_[std::string(head.peek())];
      read_body(stanza, Topic::ecn, profile.unparsed,
                [&](const Words& words) { return read_drop_line(words, profile.ecn); });
    } else if (head.at("ai-service")) {
      read_adaptive_ecn(stanza);
    } else if (head.take("qos local-precedence-queue-map")) {
      if (const auto priority = take_behaviour(head); !priority || priority != head.number(0, 7)) {
        builder_.unfollowed(head.line(), Topic::classes, builder_.everywhere());
      }
    } else {
      read_global(head);
    }
  }

  void read_interfaces(Words words, const Stanza& stanza) {
    std::string list;
    while (!words.done()) {
      list += words.take("to") ? "-" : words.next();
    }
    ports_.add_interfaces(list, stanza, canonical);
  }

  void read_adaptive_ecn(const Stanza& stanza) {
    bool enabled = false;
    std::vector<int> queues;
    for (const Line* line : stanza.body) {
      Words words(*line);
      enabled = enabled || words.is("ai-ecn enable");
      if (const auto queue = words.take("assign queue") ? words.number(0, 7) : std::nullopt) {
        queues.push_back(*queue);
      }
    }
    adaptive_queues_ = enabled ? queues : adaptive_queues_;
  }

  void read_global(Words words) {
    const bool negated = words.take("undo");
    if (words.take("sysname")) {
      builder_.read_name(words);
    } else if (words.is("low-latency fabric")) {
      low_latency_line_ = negated ? 0 : words.line();
    } else if (words.is("lldp enable")) {
      lldp_ = !negated;
    } else if (words.is("dcb pfc global disable")) {
      pfc_off_ = !negated;
    } else if (words.take("qos buffer headroom-pool")) {
      unparsed_unless(read_headroom_pool(words, negated), words, Topic::buffer);
    } else if (words.at("dcb pfc deadlock-detect|deadlock-recovery")) {
      unparsed_unless(read_timer(words, negated), words, Topic::watchdog);
    } else if (words.take("dcb pfc") || words.take("priority-flow-control")) {
      unparsed_unless(negated || words.at("dscp-mapping|uplink"), words, Topic::pfc);
    }
  }

  bool read_headroom_pool(Words words, bool negated) {
    const auto size = words.take("size") ? words.amount() : std::nullopt;
    const auto unit = bytes_in(words.peek());
    headroom_pool_ = !negated && size && unit ? std::optional(*size * *unit) : std::nullopt;
    headroom_slot_ = words.after("slot").value_or(words).number(0, 999).value_or(1);
    return negated || headroom_pool_ || words.at("cells");
  }

  bool read_timer(Words words, bool negated) {
    for (const auto& [phrase, timer] : {std::pair("dcb pfc deadlock-detect timer", &detect_ms_),
                                        std::pair("dcb pfc deadlock-detect interval", &interval_ms_),
                                        std::pair("dcb pfc deadlock-recovery timer", &restore_ms_)}) {
      if (words.take(phrase)) {
        *timer = negated ? std::nullopt : words.number(0, 100'000);
        return negated || *timer;
      }
    }
    return false;
  }

  /// No port has more headroom than the pool that all draw it from.
  void limit_headroom(QosPlan& plan) const {
    for (SwitchClass& traffic : plan.classes) {
      if (headroom_pool_ && traffic.no_drop &&
          headroom_pool_ < traffic.levels.headroom_bytes.value_or(default_headroom)) {
        traffic.levels.headroom_bytes = headroom_pool_;
        note_name(plan, "headroom-slot", std::to_string(headroom_slot_));
      }
    }
  }

  void unparsed_unless(bool understood, const Words& words, Topic topic) {
    if (!understood) {
      builder_.unread(words.line(), topic, builder_.everywhere());
    }
  }

  void apply(const std::vector<Words>& commands, Interface& interface) {
    for (const Words& words : commands) {
      if (remarks_ && words.at("traffic-policy") && words.has("inbound|outbound")) {
        builder_.unfollowed(words.line(), Topic::classes, interface.port.doubts);
      } else if (words.at("qos phb marking dscp enable")) {
        builder_.unfollowed(words.line(), Topic::rewrite, interface.port.doubts);
      } else if (const auto topic = huawei::read_port_setting(words, interface)) {
        builder_.unread(words.line(), *topic, interface.port.doubts);
      }
    }
  }

  /// The profile that is named, or else the default one.
  template <class Profile>
  const Profile& profile_of(const std::map<std::string, Profile>& profiles, const Reference& name,
                            std::string_view kind, Topic topic, UnparsedLines& unparsed) {
    const Profile* named = builder_.find(profiles, name, kind, topic, unparsed);
    const Profile& profile = named != nullptr ? *named : profiles.at("default");
    add_unparsed(unparsed, profile.unparsed);
    return profile;
  }

  void add_pfc(Interface& interface) {
    SwitchPort& port = interface.port;
    port.meant_for_roce =
        port.pfc != PfcMode::off || port.unparsed_on(Topic::pfc) != nullptr || contains(interface.marks, true);
    port.pfc = pfc_off_ ? PfcMode::off : port.pfc;
    port.watchdog = PfcWatchdog{};
    if (port.pfc == PfcMode::off) {
      return;
    }
    const PfcProfile& profile = profile_of(pfc_profiles_, interface.pfc_profile, "dcb pfc", Topic::pfc, port.doubts);
    port.pfc_priorities = profile.priorities.empty() ? std::vector{3} : profile.priorities;
    if (!interface.antilocking.empty()) {
      port.pfc_priorities = interface.antilocking;
    }
    note_if(profile.detect_intervals.has_value(), interface.plan, "intervals");
    for (const int priority : *port.pfc_priorities) {
      interface.plan.classes[static_cast<std::size_t>(priority)].no_drop = true;
      interface.plan.classes[static_cast<std::size_t>(priority)].priority = priority;
    }
    const auto milliseconds = [&](std::optional<int> intervals, std::optional<int> timer) {
      return intervals ? 1.0 * *intervals * interval_ms_.value_or(10) : timer.value_or(100);
    };
    const double detect_ms = milliseconds(profile.detect_intervals, detect_ms_);
    port.watchdog = PfcWatchdog{.enabled = detect_ms > 0,
                                .detect_ms = detect_ms,
                                .restore_ms = milliseconds(profile.restore_intervals, restore_ms_),
                                .from_default = !profile.detect_intervals && !detect_ms_};
  }

  void add_ecn(Interface& interface) {
    for (std::size_t queue = 0; queue < 8; ++queue) {
      const Reference& name = interface.drop_profiles.at(queue);
      if (name) {
        const DropProfile& profile =
            profile_of(drop_profiles_, name, "drop-profile", Topic::ecn, interface.port.doubts);
        interface.plan.classes[queue].wred_drops = !interface.marks.at(queue);
        if (interface.marks.at(queue) && profile.ecn.min) {
          set_ecn(interface.port, profile.ecn, static_cast<int>(queue));
        }
      } else if (contains(adaptive_queues_, static_cast<int>(queue)) && interface.port.pfc != PfcMode::off) {
        set_ecn(interface.port, {}, static_cast<int>(queue));
      } else if (low_latency_line_ != 0 &&
                 interface.plan.classes[queue].no_drop) {  // Some models then mark by themselves.
        builder_.unfollowed(low_latency_line_, Topic::ecn, interface.port.doubts);
      }
    }
  }

  void add_port(const PortCommands::Entry& entry) {
    Interface interface;
    interface.switching.lists_add = true;
    std::ranges::for_each(interface.plan.classes, [](SwitchClass& traffic) { traffic.strict = true; });
    for (Words words : entry.commands) {
      if (words.take("eth-trunk")) {
        apply(ports_.commands_of("Eth-Trunk" + std::string(words.peek())), interface);
      }
    }
    apply(entry.commands, interface);
    SwitchPort& port = interface.port;
    if (!port.speed_mbps) {
      port.speed_mbps = parse_speed_mbps(entry.name.starts_with("GE") ? "1G" : entry.name);
      store(port.speed_mbps, interface.module_mbps);
    }
    port.name = entry.name;
    port.line = entry.line;
    port.kind = entry.name.starts_with("Eth-Trunk") ? PortKind::aggregate : port.kind;
    port.kind = entry.name.starts_with("MEth") ? PortKind::management : port.kind;
    port.in_use =
        std::ranges::any_of(entry.commands, [](const Words& words) { return !words.at("device transceiver"); });
    interface.switching.describe(port, ports_.has_subinterfaces(port.member_of.value_or(port.name)));
    port.dcbx = lldp_ && port.dcbx.value_or(false);
    port.mtu = written_mtu(interface.mtu ? interface.mtu : interface.frame_mtu);
    const int frame_limit = interface.frame_mtu.value_or(9216) - ethernet_header_bytes - frame_check_bytes;
    port.ip_mtu = std::min(frame_limit, interface.mtu.value_or(port.routed ? 1500 : frame_limit));
    add_pfc(interface);
    add_ecn(interface);
    limit_headroom(interface.plan);
    ClassMap map = profile_of(domains_, interface.domain, "diffserv domain", Topic::classes, port.doubts).map;
    map.fallback = interface.default_priority;
    interface.plan.trust = interface.trust.value_or(port.routed ? Trust::dscp : Trust::cos);
    for (const auto& [role, name] :
         {std::pair("input", interface.domain), std::pair("network", interface.pfc_profile)}) {
      interface.plan.names[role] = name ? name.name : "default";
    }
    sort_markings(map, interface.plan);
    builder_.add(std::move(port), std::move(interface.plan));
  }

  SwitchBuilder builder_;
  PortCommands ports_{builder_};
  std::map<std::string, PfcProfile> pfc_profiles_{{"default", {}}};
  std::map<std::string, Domain> domains_{{"default", {}}};
  std::map<std::string, DropProfile> drop_profiles_{{"default", {}}};
  std::vector<int> adaptive_queues_;
  int low_latency_line_ = 0;
  bool lldp_ = false;
  bool pfc_off_ = false;
  bool remarks_;
  std::optional<int> detect_ms_;
  std::optional<int> restore_ms_;
  std::optional<int> interval_ms_;
  std::optional<std::int64_t> headroom_pool_;
  int headroom_slot_ = 1;
};

}  // namespace

Switch read_huawei(const Capture& capture) { return HuaweiReader(capture).finish(); }

}  // namespace rocecheck::config::huawei
