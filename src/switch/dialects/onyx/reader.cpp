// NVIDIA Onyx. Every saved line repeats its context. The `roce` macro stands for a whole set of commands.
#include "switch/dialects/onyx/reader.h"

#include <fmt/format.h>

#include "switch/parsers/switching.h"

namespace rocecheck::config::onyx {
namespace {

struct Buffer {
  std::optional<bool> lossless;
  PauseLevels levels;
};

struct Interface {
  SwitchPort port;
  QosPlan plan = numbered_classes("priority");
  ClassMap map = ClassMap::by_top_bits();
  std::array<SwitchClass, 8> queues;
  std::map<std::string, Buffer> buffers;
  std::array<std::string, 8> buffer_of_priority;
  std::optional<int> mtu;
  Switching switching;
  bool watchdog = false;
  bool sends_pause = false;
  bool obeys_pause = false;
};

struct Pool {
  bool lossless = false;
  std::vector<int> priorities;
  std::optional<double> percent;
  int line = 0;
};

/// `18432`, `20K` or `1.5M`.
std::optional<std::int64_t> size_after(const Words& words, std::string_view keyword) {
  const auto rest = words.after(keyword);
  const std::string word = lower(rest ? rest->peek() : "");
  const double factor = word.ends_with('m') ? 1 << 20 : 1 << (word.ends_with('k') ? 10 : 0);
  const auto amount = parse_real(word.substr(0, word.find_first_of("km")));
  return amount && *amount >= 0 && *amount < 1e12 ? std::optional(static_cast<std::int64_t>(*amount * factor))
                                                  : std::nullopt;
}

bool read_buffer(Words words, Interface& interface) {
  const std::string name = lower(words.next());
  if (words.take("bind switch-priority")) {
    const auto priorities = words.numbers(7);
    for (const int priority : priorities.value_or(std::vector<int>{})) {
      interface.buffer_of_priority.at(static_cast<std::size_t>(priority)) = name;
    }
    return priorities.has_value();
  }
  Buffer& buffer = interface.buffers[name];
  if (words.has("type")) {
    buffer.lossless = words.has("type lossless");
  }
  const auto reserved = size_after(words, "reserved");
  const auto xoff = size_after(words, "xoff");
  if (reserved && xoff) {
    buffer.levels = {.xoff = xoff,
                     .xon = size_after(words, "xon"),
                     .headroom_bytes = std::max<std::int64_t>(0, *reserved - *xoff),
                     .shared = true};
  }
  return words.at("map|pool|reserved");
}

bool read_shape(Words words, std::optional<Shaper>& shaper) {
  const std::string word = lower(words.next());
  const auto rate = parse_real(word.substr(0, word.find_first_of("kmg")));
  const std::string unit = rate ? word.substr(std::min(word.find_first_of("kmg"), word.size()), 1) : "";
  if (rate) {  // A bare number is Gbit/s.
    shaper = {.bits_per_second = *rate * bits_per_second_in(unit.empty() ? "gbps" : unit + "bps").value_or(1)};
  }
  return rate.has_value();
}

bool read_congestion_control(Words words, bool negated, int queue, Interface& interface) {
  std::erase_if(interface.port.ecn, [&](const EcnProfile& profile) { return profile.queue == queue; });
  const bool marks = words.take("ecn|both");
  interface.queues.at(static_cast<std::size_t>(queue)).wred_drops = !negated && words.take("red");
  EcnProfile profile{.unit = words.at("minimum-relative") ? "percent" : "kbytes", .line = words.line()};
  const bool understood = words.take("minimum-absolute|minimum-relative") && store(profile.min, words.amount()) &&
                          words.take("maximum-absolute|maximum-relative") && store(profile.max, words.amount());
  if (understood && marks && !negated) {
    set_ecn(interface.port, profile, queue);
  }
  return negated || understood;
}

std::optional<Topic> read_queue(Words words, bool negated, Interface& interface) {
  const auto number = words.number(0, 7);
  if (!number) {
    return Topic::classes;
  }
  negated = words.take("no") || negated;
  SwitchClass& queue = interface.queues.at(static_cast<std::size_t>(*number));
  if (words.take("congestion-control")) {
    return unless(read_congestion_control(words, negated, *number, interface), Topic::ecn);
  }
  if (words.take("bandwidth shape")) {
    queue.shaper.reset();
    return unless(negated || read_shape(words, queue.shaper), Topic::shaper);
  }
  if (words.take("bind switch-priority")) {
    const auto priorities = words.numbers(7);
    for (const int priority : priorities.value_or(std::vector<int>{})) {
      interface.plan.classes[static_cast<std::size_t>(priority)].queue = *number;
    }
    return unless(!negated && priorities, Topic::classes);
  }
  if (words.take("dcb ets")) {
    queue.strict = !negated && words.at("strict");
    return unless(negated || queue.strict || (words.take("wrr") && store(queue.weight, words.number(0, 100))),
                  Topic::classes);
  }
  return unless(negated || words.at("bandwidth"), Topic::classes);
}

bool read_qos(Words words, bool negated, Interface& interface) {
  if (words.take("trust")) {
    interface.plan.trust = negated ? Trust::cos : trust_of(words.at("l3|both"), words.at("l2|both"));
    return negated || words.at("l2|l3|both|port");
  }
  if (negated || words.at("rewrite")) {
    return words.at("rewrite");
  }
  if (words.take("default")) {
    return !words.take("switch-priority") || store(interface.map.fallback, words.number(0, 7));
  }
  const bool by_dscp = words.take("map dscp");
  const auto values = by_dscp || words.take("map pcp") ? words.numbers(by_dscp ? 63 : 7) : std::nullopt;
  auto rest = words.after("switch-priority");
  const auto target = rest ? rest->number(0, 7) : std::nullopt;
  if (values && target) {
    by_dscp ? interface.map.map_dscp(*values, *target) : interface.map.map_cos(*values, *target);
  }
  return values && target;
}

void read_link_setting(Words words, bool negated, Interface& interface) {
  interface.switching.read(words, negated);
  if (words.at("shutdown")) {
    interface.port.shutdown = !negated;
  } else if (words.take("speed")) {
    const auto first = parse_speed_mbps(words.next());  // Of several, the link negotiates one.
    interface.port.speed_mbps = parse_speed_mbps(words.peek()) ? std::nullopt : first;
  } else if (const bool mlag = words.take("mlag-channel-group"); mlag || words.take("channel-group")) {
    const std::string channel =
        (mlag ? "mlag-port-channel " : "port-channel ") + std::to_string(words.number(0, 9999).value_or(0));
    interface.port.member_of = negated ? std::nullopt : std::optional(channel);
  } else if (words.take("flowcontrol")) {
    (words.at("send") ? interface.sends_pause : interface.obeys_pause) = !negated && words.has("on");
  } else if (words.at("pfc-wd")) {
    interface.watchdog = !negated;
  }
}

std::optional<Topic> read_port_setting(Words words, bool negated, Interface& interface) {
  if (words.take("dcb priority-flow-control mode")) {
    interface.port.pfc = !negated && words.at("on") ? PfcMode::on : PfcMode::off;
    interface.port.pfc = !negated && words.at("auto") ? PfcMode::auto_ : interface.port.pfc;
    return unless(negated || words.at("on|off|auto"), Topic::pfc);
  }
  if (words.take("traffic-class")) {
    return read_queue(words, negated, interface);
  }
  if (words.take("qos")) {
    return unless(read_qos(words, negated, interface), Topic::classes);
  }
  if (words.take("ingress-buffer")) {
    return unless(!negated && read_buffer(words, interface), Topic::buffer);
  }
  if (words.take("bandwidth shape")) {
    interface.port.shaper.reset();
    return unless(negated || read_shape(words, interface.port.shaper), Topic::shaper);
  }
  if (words.take("mtu")) {
    interface.mtu.reset();
    return unless(negated || store(interface.mtu, words.number(68, 65535)), Topic::mtu);
  }
  read_link_setting(words, negated, interface);
  return unless(!words.at("dcb|priority-flow-control"), Topic::pfc);
}

class OnyxReader {
 public:
  explicit OnyxReader(const Capture& capture) : builder_(capture) {
    builder_.set_spectrum();
    for (const Line& line : capture.lines()) {
      read_line(Words(line));
    }
  }

  Switch finish() {
    for (const PortCommands::Entry& entry : ports_.entries()) {
      add_port(entry);
    }
    for (const PortCommands::Entry& entry : vlans_.entries()) {
      if (auto interface = read_routing_interface(ports_, entry, {})) {
        builder_.add_logical(std::move(*interface));
      }
    }
    return builder_.finish();
  }

 private:
  void read_line(Words words) {
    const bool nested = !context_.empty() && words.indent() > context_indent_;
    Words command = words;
    command.take("no");
    const bool typed =
        !context_.empty() && !command.at("dcb priority-flow-control enable|priority") &&
        (command.at("mtu|speed|qos|traffic-class|ingress-buffer|egress-buffer|dcb|flowcontrol|shutdown") ||
         command.at("pfc-wd|description|switchport|channel-group|mlag-channel-group|bandwidth"));
    if (!command.at("interface") && (nested || typed)) {
      std::ranges::for_each(context_, [&](const std::string& name) { ports_.add(name, words); });
      return;
    }
    context_.clear();
    const bool negated = words.take("no");
    if (words.take("interface")) {
      read_interface(words, negated);
    } else if (!read_global(words, negated)) {
      builder_.unread(words.line(), Topic::pfc, builder_.everywhere());
    }
  }

  void read_interface(Words words, bool negated) {
    if (!negated && words.take("vlan")) {
      const std::string name = "vlan " + std::string(words.next());
      vlans_.add(name, words);
      return;
    }
    if (!words.at("ethernet|port-channel|mlag-port-channel")) {
      return;
    }
    const std::string kind = lower(words.next()) + " ";
    const std::string_view list = words.next();
    if (list.find('.') != std::string_view::npos) {
      return;
    }
    if (negated) {
      negated_lines_.insert(words.line());
    }
    for (const std::string& number : builder_.ports_in(list, words.line())) {
      ports_.add(kind + number, words);
      if (words.done()) {
        context_.push_back(kind + number);
        context_indent_ = words.indent();
      }
    }
  }

  bool read_global(Words words, bool negated) {
    if (words.take("hostname")) {
      builder_.read_name(words);
    } else if (words.is("lldp")) {
      lldp_ = !negated;
    } else if (words.take("roce")) {
      roce_ = !negated;
      roce_pfc_ = roce_ && !words.at("lossy");
      roce_lossless_ = roce_pfc_ && !words.at("semi-lossless");
      return words.done() || words.is("lossless|semi-lossless|lossy");
    } else if (words.take("dcb priority-flow-control")) {
      return read_global_pfc(words, negated);
    } else if (words.take("traffic pool")) {
      return read_pool(words, negated);
    } else if (words.at("dcb|priority-flow-control")) {
      return words.at("dcb ets|application-priority");
    }
    return true;
  }

  bool read_pool(Words words, bool negated) {
    const std::string name(words.next());
    if (negated) {
      pools_.erase(name);
      return words.done();
    }
    Pool& pool = pools_[name];
    pool.line = words.line();
    pool.lossless = words.at("type") ? words.is("type lossless") : pool.lossless;
    if (words.take("memory percent")) {
      return store(pool.percent, words.real());
    }
    return words.at("type|memory") || (words.take("map switch-priority") && store(pool.priorities, words.numbers(7)));
  }

  /// Whether the pool that the priority is mapped to, if any, is lossless.
  std::optional<bool> add_pool(int priority, SwitchClass& traffic, QosPlan& plan) const {
    std::optional<bool> lossless;
    double total = 0;
    for (const auto& entry : pools_) {
      total += entry.second.percent.value_or(0);
    }
    for (const auto& [name, pool] : pools_) {
      if (!contains(pool.priorities, priority)) {
        continue;
      }
      lossless = pool.lossless;
      const std::string suffix = "@" + std::to_string(priority);
      note_name(plan, "pool" + suffix, pool.lossless || pool.priorities.size() == 1 ? name : "");
      if (pool.percent) {
        traffic.pool = {.name = printable(name), .percent = pool.percent, .percent_of_all = total, .line = pool.line};
        note_name(plan, "pool-percent" + suffix,
                  fmt::format("{:.0f}", std::clamp(100 - total + *pool.percent, 0.0, 50.0)));
      }
    }
    return lossless;
  }

  bool read_global_pfc(Words words, bool negated) {
    if (words.at("enable")) {
      pfc_enabled_ = !negated;
      return true;
    }
    const auto priority = words.take("priority") ? words.number(0, 7) : std::nullopt;
    if (priority && negated) {
      priorities_.erase(*priority);
    } else if (priority) {
      priorities_.insert(*priority);
    }
    return priority && (negated || words.at("enable"));
  }

  void apply(const std::vector<Words>& commands, Interface& interface) {
    for (Words words : commands) {
      const bool negated = words.take("no") || negated_lines_.contains(words.line());
      if (!negated && words.at("qos rewrite dscp")) {
        builder_.unfollowed(words.line(), Topic::rewrite, interface.port.doubts);
      } else if (negated && (words.at("qos map") || words.has("bind switch-priority"))) {
        builder_.unfollowed(words.line(), words.at("ingress-buffer") ? Topic::buffer : Topic::classes,
                            interface.port.doubts);
      } else if (const auto topic = read_port_setting(words, negated, interface)) {
        builder_.unread(words.line(), *topic, interface.port.doubts);
      }
    }
  }

  Interface with_macro() const {
    Interface interface;
    interface.plan.trust = roce_ ? Trust::dscp : Trust::cos;
    if (roce_) {
      for (SwitchClass& traffic : interface.plan.classes) {
        traffic.queue = traffic.queue == 3 || traffic.queue == 6 ? traffic.queue : 0;
      }
      interface.queues[3].weight = 50;
      interface.queues[6].strict = true;
      interface.port.pfc = roce_pfc_ ? PfcMode::on : PfcMode::off;
      set_ecn(interface.port, {.min = 150, .max = 1500, .unit = "kbytes", .from_default = true}, 3);
    }
    return interface;
  }

  void add_classes(Interface& interface) const {
    std::set<int> paused = pfc_enabled_ || roce_pfc_ ? priorities_ : std::set<int>{};
    if (roce_pfc_) {
      paused.insert(3);
    }
    interface.port.pfc_priorities = std::vector<int>(paused.begin(), paused.end());
    for (int priority = 0; priority < 8; ++priority) {
      SwitchClass& traffic = interface.plan.classes[static_cast<std::size_t>(priority)];
      const SwitchClass& queue = interface.queues.at(static_cast<std::size_t>(traffic.queue));
      const std::string& group = interface.buffer_of_priority.at(static_cast<std::size_t>(priority));
      const Buffer& buffer = interface.buffers[group];
      // With PFC on, a priority gets a lossless buffer unless the file gives it a lossy one.
      const bool no_drop =
          add_pool(priority, traffic, interface.plan).value_or(priority != 3 || !roce_pfc_ || roce_lossless_);
      const std::string suffix = "@" + std::to_string(priority);
      note_name(interface.plan, "group" + suffix, replaced(group, "iport", "iPort"));
      note_if(!buffer.lossless.value_or(true), interface.plan, "lossy-group" + suffix);
      traffic.no_drop = paused.contains(priority) && buffer.lossless.value_or(no_drop);
      traffic.priority = paused.contains(priority) ? std::optional(priority) : std::nullopt;
      traffic.levels = buffer.levels;
      traffic.group = group.empty() ? std::nullopt : std::optional(printable(group));
      share_queue(queue, traffic);
    }
    sort_markings(interface.map, interface.plan);
  }

  void add_port(const PortCommands::Entry& entry) {
    Interface interface = with_macro();
    apply(entry.commands, interface);
    const std::optional<int> own_mtu = interface.mtu;
    if (const auto channel = interface.port.member_of) {
      interface = with_macro();
      apply(ports_.commands_of(*channel), interface);
      apply(entry.commands, interface);
    }
    SwitchPort& port = interface.port;
    port.name = entry.name;
    port.line = entry.line;
    interface.switching.describe(port, false);
    port.kind = entry.name.starts_with("ethernet") ? PortKind::physical : PortKind::aggregate;
    port.in_use = std::ranges::any_of(entry.commands, [](const Words& words) { return !words.at("module-type"); });
    for (const auto& [name, pool] : pools_) {
      // A published recipe has a lossless pool and no PFC command. No manual says whether the pool switches PFC on.
      if (pool.lossless && !pool.priorities.empty() && !pfc_enabled_ && !roce_) {
        builder_.unfollowed(pool.line, Topic::pfc, port.doubts);
      }
    }
    // PFC on the peer link of an MLAG pair is routine, and says nothing about RoCE.
    const bool pauses = port.pfc != PfcMode::off && (!port.peer_link || roce_);
    port.meant_for_roce = port.in_use && (pauses || !port.ecn.empty() || !port.doubts.empty());
    port.mtu = written_mtu(own_mtu);
    port.ip_mtu = interface.mtu.value_or(1500);
    port.ip_mtu_assumed = !interface.mtu;
    port.watchdog = PfcWatchdog{.enabled = interface.watchdog, .from_default = interface.watchdog};
    port.global_pause = interface.sends_pause || interface.obeys_pause;
    port.dcbx = lldp_;
    builder_.spend(pools_.size());
    add_classes(interface);
    builder_.add(std::move(port), std::move(interface.plan));
  }

  SwitchBuilder builder_;
  PortCommands ports_{builder_};
  PortCommands vlans_{builder_};
  std::set<int> negated_lines_;
  std::vector<std::string> context_;
  int context_indent_ = 0;
  std::map<std::string, Pool> pools_;
  std::set<int> priorities_;
  bool pfc_enabled_ = false;
  bool roce_ = false;
  bool roce_pfc_ = false;
  bool roce_lossless_ = false;
  bool lldp_ = false;
};

}  // namespace

Switch read_onyx(const Capture& capture) { return OnyxReader(capture).finish(); }

}  // namespace rocecheck::config::onyx
