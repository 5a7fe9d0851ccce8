// H3C Comware. A DSCP leads to an 802.1p priority, which PFC pauses, and that to a queue.
#include "switch/dialects/comware/reader.h"

#include "switch/parsers/link_settings.h"

namespace rocecheck::config::comware {
namespace {

constexpr int usual_default_frame = 10'000;
constexpr int framing_bytes = ethernet_header_bytes + frame_check_bytes;

struct Kind {
  const char* name;
  const char* abbreviation;
  int gbps;
};

constexpr auto kinds = std::to_array<Kind>({
    {"GigabitEthernet", "GE", 1},
    {"Ten-GigabitEthernet", "XGE", 10},
    {"Twenty-FiveGigE", "WGE", 25},
    {"FortyGigE", "FGE", 40},
    {"FiftyGigE", "50GE", 50},
    {"HundredGigE", "HGE", 100},
    {"TwoHundredGigE", "200GE", 200},
    {"FourHundredGigE", "400GE", 400},
    {"EightHundredGigE", "800GE", 800},
    {"Bridge-Aggregation", "BAGG", 0},
    {"Route-Aggregation", "RAGG", 0},
    {"M-GigabitEthernet", "MGE", 0},
});

const Kind* kind_of(const std::string& name) {
  const std::string key = lower(name);
  const auto* found = std::ranges::find_if(kinds, [&](const Kind& kind) { return key.starts_with(lower(kind.name)); });
  return found == kinds.end() ? nullptr : found;
}

/// Empty for an interface that no cable ends in.
std::string canonical(const std::string& name) {
  const Kind* kind = kind_of(name);
  return kind == nullptr ? "" : kind->name + name.substr(std::string_view(kind->name).size());
}

struct Queue : SwitchClass {
  std::optional<EcnProfile> limits;
  int ecn_line = 0;
};

struct Interface {
  SwitchPort port{.dcbx = false};
  Switching switching;
  std::array<Queue, 8> queues;
  std::array<std::optional<std::int64_t>, 8> headroom_cells;
  std::set<int> no_drop;
  Trust trust = Trust::none;
  int default_priority = 0;
  Reference table;
  std::optional<int> mtu;
  std::optional<int> frame;
  std::optional<int> channel;
  bool watchdog = false;
};

bool opens(const Words& words) {
  return words.at("interface|traffic|acl|bgp|local-user|vsi") || words.at("qos map-table|policy") ||
         words.at("qos wred queue table");
}

bool is_global(const Words& words) {
  return words.at("sysname|return") || words.at("lldp global") ||
         words.at("priority-flow-control deadlock cos|precision|auto-recover|threshold");
}

std::optional<Topic> read_pfc(Words words, bool negated, Interface& interface) {
  if (words.take("no-drop dot1p")) {
    const auto priorities = words.done() && negated ? identity_map() : words.numbers(7);
    for (const int priority : priorities.value_or(std::vector<int>{})) {
      interface.no_drop.erase(priority);
      if (!negated) {
        interface.no_drop.insert(priority);
      }
    }
    return unless(priorities.has_value(), Topic::pfc);
  }
  if (words.take("deadlock")) {
    interface.watchdog = words.is("enable") ? !negated : interface.watchdog;
    return unless(words.at("enable|recover-mode|recover"), Topic::watchdog);
  }
  if (words.take("dot1p")) {
    const auto priority = words.number(0, 7);
    if (!priority || !words.take("headroom")) {
      return unless(priority && words.at("ingress-buffer|reserved-buffer|ingress-threshold-offset"), Topic::buffer);
    }
    auto& cells = interface.headroom_cells.at(static_cast<std::size_t>(*priority));
    cells = negated ? std::nullopt : words.amount();
    return unless(negated || cells, Topic::buffer);
  }
  if (!words.done() && !words.is("enable|auto")) {
    return unless(words.at("pause-time|early-warning|poolid"), Topic::pfc);
  }
  interface.port.pfc = words.is("auto") ? PfcMode::auto_ : PfcMode::on;
  interface.port.pfc = negated ? PfcMode::off : interface.port.pfc;
  return unless(negated || !words.done(), Topic::pfc);
}

/// `words` follows `queue`, under a port's `qos wred` or in a table. Drop level 0 is green, which RoCE is.
std::optional<Topic> read_wred(Words words, bool negated, Interface& interface) {
  const auto number = words.number(0, 7);
  if (!number || words.at("weighting-constant") || words.at("drop-level 1|2")) {
    return unless(number.has_value(), Topic::ecn);
  }
  Queue& queue = interface.queues.at(static_cast<std::size_t>(*number));
  if (words.is("ecn")) {
    queue.ecn_line = negated ? 0 : words.line();
    return std::nullopt;
  }
  words.take("drop-level 0");
  EcnProfile limits{.unit = "cells", .line = words.line()};
  const bool understood =
      words.take("low-limit") && store(limits.min, words.amount()) && words.take("high-limit") &&
      store(limits.max, words.amount()) &&
      (!words.take("discard-probability") || store(limits.probability_percent, words.number(0, 100)));
  queue.limits = understood && !negated ? std::optional(limits) : std::nullopt;
  return unless(understood || negated, Topic::ecn);
}

std::optional<Topic> read_rate(Words words, bool negated, std::optional<Shaper>& shaper) {
  const auto kbps = !negated && words.take("cir") ? words.real() : std::nullopt;
  shaper = kbps ? std::optional(Shaper{.bits_per_second = *kbps * 1000}) : std::nullopt;
  return unless(negated || kbps, Topic::shaper);
}

/// Such as `cs6 group sp`, where the queue may also be a number.
void read_scheduling(Words words, bool negated, Interface& interface) {
  constexpr std::array names{"be", "af1", "af2", "af3", "af4", "ef", "cs6", "cs7"};
  for (std::size_t queue = 0; queue < names.size(); ++queue) {
    if (words.at(std::string(names.at(queue)) + "|" + std::to_string(queue))) {
      interface.queues.at(queue).strict = !negated && words.has("group sp");
    }
  }
}

std::optional<Topic> read_qos(Words words, bool negated, Interface& interface) {
  if (words.take("wred queue")) {
    return read_wred(words, negated, interface);
  }
  if (words.take("lr outbound")) {
    return read_rate(words, negated, interface.port.shaper);
  }
  if (const auto queue = words.take("gts queue") ? words.number(0, 7) : std::nullopt) {
    return read_rate(words, negated, interface.queues.at(static_cast<std::size_t>(*queue)).shaper);
  }
  if (words.take("trust")) {
    interface.trust = trust_of(!negated && words.at("dscp"), !negated && words.at("dot1p"));
    return unless(negated || words.is("dscp|dot1p|none"), Topic::classes);
  }
  if (words.take("wred apply")) {
    interface.table = negated ? Reference{} : take_reference(words);
  } else if (words.take("wfq|wrr")) {
    read_scheduling(words, negated, interface);
  } else if (words.take("priority")) {
    return unless(store(interface.default_priority, negated ? std::optional(0) : words.number(0, 7)), Topic::classes);
  } else {
    return unless(negated || words.at("sp|bandwidth|apply"), Topic::classes);
  }
  return std::nullopt;
}

std::optional<Topic> read_port_setting(Words words, bool negated, Interface& interface) {
  if (words.take("priority-flow-control")) {
    return read_pfc(words, negated, interface);
  }
  if (words.take("qos")) {
    return read_qos(words, negated, interface);
  }
  if (words.take("mtu")) {
    return read_mtu(words, negated, interface.mtu);
  }
  interface.switching.read(words, negated);
  if (words.take("jumboframe enable")) {
    interface.frame = negated ? 1500 + framing_bytes : words.number(68, 65535);
    return unless(interface.frame || words.done(), Topic::mtu);
  }
  if (words.is("shutdown")) {
    interface.port.shutdown = !negated;
  } else if (words.take("speed")) {
    interface.port.speed_mbps = negated ? std::nullopt : parse_speed_mbps(words.peek());
  } else if (words.at("flow-control")) {
    interface.port.global_pause = !negated;
  } else if (words.is("lldp tlv-enable dot1-tlv dcbx")) {
    interface.port.dcbx = !negated;
  } else if (words.take("port link-aggregation group")) {
    interface.channel = negated ? std::nullopt : words.number(1, 99'999);
  }
  return std::nullopt;
}

class ComwareReader {
 public:
  explicit ComwareReader(const Capture& capture)
      : builder_(capture),
        whole_(capture.has("sysname")),
        remarks_(capture.has("remark dscp|dot1p|local-precedence") || capture.has("filter deny") ||
                 capture.has("car")) {
    common_.switching.lists_add = true;
    for (const Stanza& stanza : stanzas_of(capture, {opens, is_global})) {
      read_stanza(stanza);
    }
    if (whole_ && capture.has("#") && !capture.has("return")) {
      builder_.set_cut_short("it lacks the closing \"return\"");
    }
  }

  Switch finish() {
    UnparsedLines& unparsed = builder_.everywhere();
    lay_over(read_number_map(builder_, maps_.commands_of("dscp-dot1p"), "import", "export",
                             {map_.dscp.begin(), map_.dscp.end()}, unparsed),
             map_);
    queue_of_ = read_number_map(builder_, maps_.commands_of("dot1p-lp"), "import", "export", queue_of_, unparsed);
    for (const auto& [name, topic] : {std::pair("dscp-dscp", Topic::rewrite), std::pair("dscp-lp", Topic::classes)}) {
      for (const Words& words : maps_.commands_of(std::string(name))) {
        builder_.unfollowed(words.line(), topic, unparsed);
      }
    }
    for (const PortCommands::Entry& entry : ports_.entries()) {
      add_port(entry);
    }
    add_logical_interfaces(ports_, {.assumed = true, .subinterfaces_inherit = false}, builder_);
    return builder_.finish();
  }

 private:
  void read_stanza(const Stanza& stanza) {
    Words head(*stanza.head);
    if (head.take("interface")) {
      head.take("range");
      std::string list;
      while (!head.done()) {
        list += head.take("to") ? "-" : head.next();
      }
      ports_.add_interfaces(list, stanza, canonical);
    } else if (head.take("qos map-table")) {
      head.take("inbound");
      maps_.add({lower(head.peek())}, stanza);
    } else if (head.take("qos wred queue table")) {
      tables_.add({std::string(head.peek())}, stanza);
    } else {
      read_global(head);
    }
  }

  void read_global(Words words) {
    const bool negated = words.take("undo");
    std::optional<Topic> unread;
    if (words.take("sysname")) {
      builder_.read_name(words);
    } else if (words.is("lldp global enable")) {
      lldp_ = !negated;
    } else if (words.take("priority-flow-control deadlock cos")) {
      const auto priority = words.number(0, 7);
      std::erase(watched_, priority.value_or(-1));
      watched_.resize(watched_.size() + (priority && !negated ? 1 : 0), priority.value_or(0));
      unread = unless(priority && (negated || words.at("interval")), Topic::watchdog);
    } else if (!words.at("priority-flow-control deadlock") && words.take("priority-flow-control")) {
      unread = read_pfc(words, negated, common_);
    } else if (remarks_ && !negated && words.at("qos apply|vlan-policy") && words.has("inbound|outbound")) {
      builder_.unfollowed(words.line(), Topic::classes, builder_.everywhere());
    }
    if (unread) {
      builder_.unread(words.line(), *unread, builder_.everywhere());
    }
  }

  void apply(const std::vector<Words>& commands, Interface& interface) {
    apply_commands(commands, builder_, interface.port.doubts, [&](const Words& words, bool negated) {
      if (remarks_ && !negated && words.at("qos apply policy")) {
        builder_.unfollowed(words.line(), words.has("inbound") ? Topic::classes : Topic::rewrite,
                            interface.port.doubts);
      }
      return read_port_setting(words, negated, interface);
    });
  }

  QosPlan plan_of(Interface& interface) {
    SwitchPort& port = interface.port;
    apply_commands(tables_.commands_of(interface.table, "qos wred queue table", port.doubts, Topic::ecn), builder_,
                   port.doubts, [&](Words words, bool negated) {
                     return words.take("queue") ? read_wred(words, negated, interface) : Topic::ecn;
                   });
    QosPlan plan = numbered_classes("802.1p priority");
    for (std::size_t number = 0; number < plan.classes.size(); ++number) {
      Queue& own = interface.queues.at(number);
      own.wred_drops = own.limits && own.ecn_line == 0;
      if (own.ecn_line != 0) {
        set_ecn(port, own.limits.value_or(EcnProfile{.line = own.ecn_line}), static_cast<int>(number));
      }
    }
    for (std::size_t number = 0; number < plan.classes.size(); ++number) {
      SwitchClass& traffic = plan.classes[number];
      traffic.queue = queue_of_[number];
      share_queue(interface.queues.at(static_cast<std::size_t>(traffic.queue)), traffic);
      traffic.no_drop = interface.no_drop.contains(static_cast<int>(number));
      traffic.priority = traffic.no_drop ? std::optional(static_cast<int>(number)) : std::nullopt;
      traffic.levels.headroom_cells = interface.headroom_cells.at(number);
    }
    note_if(static_cast<bool>(interface.table), plan, "table");
    note_if(port.routed, plan, "routed");
    note_if(port.member_of.has_value(), plan, "channel");
    plan.trust = interface.trust;
    ClassMap map = map_;
    map.fallback = interface.default_priority;
    sort_markings(map, plan);
    return plan;
  }

  /// An aggregation has the VLANs or the address, and limits the MTU. Its members each have their own QoS.
  void join_channel(Interface& interface) {
    const std::string channel =
        (interface.switching.routed ? "Route-Aggregation" : "Bridge-Aggregation") + std::to_string(*interface.channel);
    Interface shared = common_;
    shared.switching.routed = interface.switching.routed;
    apply(ports_.commands_of(channel), shared);
    interface.port.member_of = channel;
    interface.port.shutdown = interface.port.shutdown || shared.port.shutdown;
    interface.switching = shared.switching.is_stated() ? shared.switching : interface.switching;
    store(interface.mtu, shared.mtu);
    if (shared.frame) {
      interface.frame = std::min(*shared.frame, interface.frame.value_or(*shared.frame));
    }
  }

  void add_port(const PortCommands::Entry& entry) {
    const Kind* kind = kind_of(entry.name);
    Interface interface = common_;
    apply(entry.commands, interface);
    SwitchPort& port = interface.port;
    port.mtu = written_mtu(interface.mtu ? interface.mtu : interface.frame);
    if (interface.channel) {
      join_channel(interface);
    }
    port.name = entry.name;
    port.alias = kind->abbreviation + entry.name.substr(std::string_view(kind->name).size());
    port.line = entry.line;
    if (kind->gbps == 0) {
      port.kind = entry.name.starts_with("M-") ? PortKind::management : PortKind::aggregate;
    } else if (!port.speed_mbps) {
      port.speed_mbps = kind->gbps * 1000;
    }
    port.in_use = std::ranges::any_of(entry.commands, [](const Words& words) { return !words.at("port link-mode"); });
    interface.switching.describe(port, ports_.has_subinterfaces(port.member_of.value_or(port.name)));
    const int payload = interface.frame.value_or(usual_default_frame) - framing_bytes;
    port.ip_mtu = std::min(payload, interface.mtu.value_or(port.routed ? 1500 : payload));
    port.ip_mtu_assumed = port.ip_mtu.is(payload) ? !interface.frame : !interface.mtu;
    port.pfc_priorities = std::vector(interface.no_drop.begin(), interface.no_drop.end());
    port.dcbx = lldp_ && port.dcbx.value_or(false);
    // Detection needs a global timer for the priority too, which an excerpt does not show.
    port.watchdog = PfcWatchdog{.enabled = interface.watchdog,
                                .priorities = whole_ || !watched_.empty() ? std::optional(watched_) : std::nullopt};
    QosPlan plan = plan_of(interface);
    port.meant_for_roce = port.in_use && (port.pfc != PfcMode::off || !interface.no_drop.empty() || !port.ecn.empty() ||
                                          port.unparsed_on(Topic::pfc) != nullptr);
    builder_.add(std::move(port), std::move(plan));
  }

  SwitchBuilder builder_;
  PortCommands ports_{builder_};
  PortCommands maps_{builder_};
  PortCommands tables_{builder_};
  Interface common_;  ///< What global PFC commands give every port.
  ClassMap map_ = ClassMap::by_top_bits();
  std::vector<int> queue_of_{2, 0, 1, 3, 4, 5, 6, 7};
  std::vector<int> watched_;
  bool whole_;
  bool remarks_;
  bool lldp_ = false;
};

}  // namespace

Switch read_comware(const Capture& capture) { return ComwareReader(capture).finish(); }

}  // namespace rocecheck::config::comware
