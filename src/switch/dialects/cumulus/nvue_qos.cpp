#include "switch/dialects/cumulus/nvue_qos.h"

namespace rocecheck::config::cumulus {
namespace {

constexpr const char* global_profile = "default-global";

struct PfcProfile {
  std::optional<std::vector<int>> priorities;
  bool sends = true;
  bool obeys = true;
  std::optional<double> cable_m;
  std::optional<std::int64_t> buffer_bytes;
  PauseLevels levels{.shared = true};
};

struct Marker {
  EcnProfile profile{
      .min = 150'000, .max = 1'500'000, .unit = "bytes", .probability_percent = 100, .from_default = true};
  bool ecn = false;
  bool red = false;
};

bool read_pfc(Words words, PfcProfile& profile) {
  while (!words.done()) {
    std::vector<int> priorities;
    if (words.take("switch-priority") && store(priorities, words.numbers(7))) {
      profile.priorities = profile.priorities.value_or(std::vector<int>{});
      profile.priorities->insert(profile.priorities->end(), priorities.begin(), priorities.end());
      continue;
    }
    const bool understood = (words.take("tx") && store(profile.sends, take_flag(words))) ||
                            (words.take("rx") && store(profile.obeys, take_flag(words))) ||
                            (words.take("cable-length") && store(profile.cable_m, words.real())) ||
                            (words.take("port-buffer") && store(profile.buffer_bytes, words.amount())) ||
                            (words.take("xoff-threshold") && store(profile.levels.xoff, words.amount())) ||
                            (words.take("xon-threshold") && store(profile.levels.xon, words.amount())) ||
                            (words.take("small-packet-probability") && words.amount());
    if (!understood) {
      return false;
    }
  }
  return true;
}

bool read_marker(Words words, Marker& marker) {
  while (!words.done()) {
    if (!words.at("ecn|red")) {
      marker.profile.from_default = false;
      marker.profile.line = words.line();
    }
    const bool understood =
        (words.take("min-threshold|min-threshold-bytes") && store(marker.profile.min, words.amount())) ||
        (words.take("max-threshold|max-threshold-bytes") && store(marker.profile.max, words.amount())) ||
        (words.take("probability") && store(marker.profile.probability_percent, words.number(0, 100))) ||
        (words.take("ecn") && store(marker.ecn, take_flag(words))) ||
        (words.take("red") && store(marker.red, take_flag(words)));
    if (!understood) {
      return false;
    }
  }
  return true;
}

bool read_mapping(Words words, ClassMap& map, Trust& trust) {
  if (words.take("trust")) {
    trust = trust_of(words.is("l3|both"), words.is("l2|both"));
    return words.is("l2|l3|both|port");
  }
  if (words.take("port-default-sp")) {
    return store(map.fallback, words.number(0, 7));
  }
  const bool by_dscp = words.take("dscp");
  const auto values = by_dscp || words.take("pcp") ? words.numbers(by_dscp ? 63 : 7) : std::nullopt;
  const auto target = words.take("switch-priority") ? words.number(0, 7) : std::nullopt;
  if (values && target) {
    by_dscp ? map.map_dscp(*values, *target) : map.map_cos(*values, *target);
  }
  return values && target;
}

/// Calls `read` with each class that a line such as `traffic-class 0,3 ...` lists, and the rest of the line.
template <class Read>
bool for_each_listed(Words words, std::string_view keyword, Read read) {
  const auto numbers = words.take(keyword) ? words.numbers(7) : std::nullopt;
  return numbers &&
         std::ranges::all_of(*numbers, [&](int number) { return read(static_cast<std::size_t>(number), words); });
}

bool read_scheduling(Words words, SwitchClass& queue) {
  if (words.take("mode")) {
    queue.strict = words.take("strict");
    words.take("dwrr");
  }
  return words.done() || (words.take("bw-percent") && store(queue.weight, words.number(0, 100)));
}

bool read_rate(Words words, std::optional<Shaper>& shaper) {
  const auto kbps = words.take("max-rate|port-max-rate") ? words.real() : std::nullopt;
  if (kbps.value_or(0) > 0) {
    shaper = {.bits_per_second = *kbps * 1000};
  }
  return kbps || words.at("min-rate");
}

bool read_remark(Words words, bool& rewrites, std::array<std::optional<int>, 8>& dscps) {
  if (words.take("rewrite")) {
    rewrites = words.is("l3|both");
    return words.is("l2|l3|both");
  }
  return for_each_listed(words, "switch-priority", [&](std::size_t priority, Words rest) {
    return rest.at("pcp") || (rest.take("dscp") && store(dscps.at(priority), rest.number(0, 63)));
  });
}

bool uses_global(NvuePort& interface, const std::string& kind) {
  return !interface.profiles[kind] || interface.profiles[kind].name == global_profile;
}

}  // namespace

std::optional<bool> take_flag(Words& words) {
  if (words.take("on|enable|enabled")) {
    return true;
  }
  return words.take("off|disable|disabled") ? std::optional(false) : std::nullopt;
}

bool NvuePort::read_qos(Words words) {
  if (words.take("pfc-watchdog")) {
    watchdog = words.done() || (words.take("state|enable") && take_flag(words).value_or(false));
    return words.done();
  }
  if (words.at("headroom lossy")) {
    return true;
  }
  const std::string kind = lower(words.next());
  if (words.take("profile")) {
    profiles[kind] = take_reference(words);
    return true;
  }
  return words.done();
}

bool NvueQos::read_pool(Words words) {
  const std::string name(words.next());
  if (words.take("memory-percent")) {
    BufferPool& pool = pools_[name] = {.name = printable(name), .percent = words.real(), .line = words.line()};
    return pool.percent.has_value();
  }
  return true;
}

std::optional<BufferPool> NvueQos::lossless_pool() const {
  if (pools_.empty()) {
    return std::nullopt;
  }
  const auto own = pools_.find("roce-lossless");
  BufferPool pool = own != pools_.end()
                        ? own->second
                        : BufferPool{.name = "roce-lossless", .percent = 50, .line = pools_.begin()->second.line};
  for (const auto& entry : pools_) {
    pool.percent_of_all += entry.second.percent.value_or(0);
  }
  return pool;
}

void NvueQos::add_rewrites(NvuePort& interface, QosPlan& plan) {
  bool rewrites = false;
  std::array<std::optional<int>, 8> dscps;
  apply_profile("remark", Topic::rewrite, interface,
                [&](const Words& words) { return read_remark(words, rewrites, dscps); });
  for (std::size_t priority = 0; priority < 8 && rewrites; ++priority) {
    plan.classes[priority].rewrite = Marking{.dscp = dscps.at(priority)};
  }
  note_name(plan, "remark", rewrites ? interface.profiles["remark"].name : "");
}

bool NvueQos::read_macro(Words words) {
  roce_ = roce_.value_or(true);
  if (words.take("enable|state")) {
    return store(roce_, take_flag(words));
  }
  if (words.take("mode")) {
    lossy_ = words.at("lossy|lossy-multi-tc");
    if (words.is("lossy-multi-tc")) {  // It has maps of its own.
      builder_.unfollowed(words.line(), Topic::classes, builder_.everywhere());
    }
    return lossy_ || words.peek().starts_with("lossless");
  }
  return words.done() || (words.take("cable-length") && store(cable_m_, words.real()));
}

void NvueQos::read(Words words) {
  std::optional<Topic> unread;
  if (words.take("roce")) {
    unread = read_macro(words) ? unread : Topic::pfc;
  } else if (words.take("pfc-watchdog")) {
    const bool understood = (words.take("polling-interval") && store(poll_ms_, words.real())) ||
                            (words.take("robustness") && store(robustness_, words.number(1, 1000))) ||
                            words.at("recovery-interval|rx-pause-duration|rx-pause-threshold");
    unread = understood ? unread : Topic::watchdog;
  } else if (words.at("pfc|congestion-control|mapping|egress-queue-mapping|egress-scheduler|egress-shaper|link-pause|"
                      "remark")) {
    const std::string kind = lower(words.next());
    const std::string name(words.next());
    profiles_[kind][name].push_back(words);
  } else if (words.take("traffic-pool")) {
    unread = unless(read_pool(words), Topic::buffer);
  } else if (words.at("advance-buffer-config") &&
             words.has("ingress-pool|egress-pool|ingress-lossless-buffer|egress-lossless-buffer")) {
    builder_.unfollowed(words.line(), Topic::buffer, builder_.everywhere());
  } else if (!words.done() && !words.at("advance-buffer-config|buffer")) {
    unread = Topic::classes;
  }
  if (unread) {
    builder_.unread(words.line(), *unread, builder_.everywhere());
  }
}

template <class Read>
void NvueQos::apply_profile(const std::string& kind, Topic topic, NvuePort& interface, Read read) {
  const Reference& name = interface.profiles[kind];
  const auto& profiles = profiles_[kind];
  if (name && name.name != global_profile) {
    builder_.find(profiles, name, "qos " + kind + " profile", topic, interface.port.doubts);
  }
  const auto found = profiles.find(name ? name.name : global_profile);
  for (std::size_t at = 0; found != profiles.end() && at < found->second.size(); ++at) {
    builder_.spend(found->second[at].cost());
    if (const Words& words = found->second[at]; !words.done() && !read(words)) {
      builder_.unread(words.line(), topic, interface.port.doubts);
    }
  }
}

void NvueQos::add_pfc(NvuePort& interface, QosPlan& plan) {
  SwitchPort& port = interface.port;
  PfcProfile profile;
  apply_profile("pfc", Topic::pfc, interface, [&](const Words& words) { return read_pfc(words, profile); });
  const bool by_macro = roce_.value_or(false) && !lossy_ && uses_global(interface, "pfc");
  const std::vector<int> priorities = profile.priorities.value_or(by_macro ? std::vector{3} : std::vector<int>{});
  port.meant_for_roce = port.in_use && (!priorities.empty() || interface.watchdog || interface.profiles["pfc"]);
  port.pfc = !priorities.empty() && profile.sends && profile.obeys ? PfcMode::on : PfcMode::off;
  port.pfc_priorities = priorities;
  port.cable_m = profile.cable_m ? profile.cable_m : cable_m_;
  if (profile.buffer_bytes && profile.levels.xoff) {
    profile.levels.headroom_bytes = std::max<std::int64_t>(0, *profile.buffer_bytes - *profile.levels.xoff);
  }
  for (const int priority : priorities) {
    SwitchClass& traffic = plan.classes[static_cast<std::size_t>(priority)];
    traffic.no_drop = true;
    traffic.priority = priority;
    traffic.levels = profile.levels;
    traffic.pool = by_macro ? lossless_pool() : std::nullopt;
  }
  bool sends = true;
  bool obeys = true;
  apply_profile("link-pause", Topic::pause, interface, [&](Words words) {
    bool& direction = words.at("tx") ? sends : obeys;
    return !words.take("tx|rx") || store(direction, take_flag(words));
  });
  port.global_pause = interface.profiles["link-pause"] && (sends || obeys);
}

std::array<SwitchClass, 8> NvueQos::queues_of(NvuePort& interface) {
  std::array<SwitchClass, 8> queues;
  std::array<Marker, 8> markers;
  const bool global = uses_global(interface, "congestion-control");
  markers[0].ecn = global;
  markers[3].ecn = global && roce_.value_or(false);
  queues[6].strict = roce_.value_or(false);
  apply_profile("congestion-control", Topic::ecn, interface, [&](const Words& line) {
    return for_each_listed(line, "traffic-class", [&](std::size_t queue, const Words& words) {
      return read_marker(words, markers.at(queue));
    });
  });
  apply_profile("egress-scheduler", Topic::classes, interface, [&](const Words& line) {
    return for_each_listed(line, "traffic-class", [&](std::size_t queue, const Words& words) {
      return read_scheduling(words, queues.at(queue));
    });
  });
  apply_profile("egress-shaper", Topic::shaper, interface, [&](const Words& line) {
    return line.at("port-max-rate")
               ? read_rate(line, interface.port.shaper)
               : for_each_listed(line, "traffic-class", [&](std::size_t queue, const Words& words) {
                   return read_rate(words, queues.at(queue).shaper);
                 });
  });
  for (std::size_t queue = 0; queue < 8; ++queue) {
    queues.at(queue).wred_drops = markers.at(queue).red && !markers.at(queue).ecn;
    if (markers.at(queue).ecn) {
      set_ecn(interface.port, markers.at(queue).profile, static_cast<int>(queue));
    }
  }
  return queues;
}

QosPlan NvueQos::plan_of(NvuePort& interface) {
  interface.port.dcbx = roce_.value_or(false) || interface.sends_dcbx;
  interface.port.watchdog = !interface.watchdog
                                ? PfcWatchdog{}
                                : PfcWatchdog{.enabled = true,
                                              .detect_ms = poll_ms_.value_or(100) * robustness_.value_or(3),
                                              .poll_ms = poll_ms_.value_or(100),
                                              .action = "drop",
                                              .from_default = !poll_ms_ && !robustness_};
  QosPlan plan = numbered_classes("switch priority");
  for (SwitchClass& traffic : plan.classes) {
    traffic.queue = !roce_.value_or(false) || traffic.queue == 3 || traffic.queue == 6 ? traffic.queue : 0;
  }
  apply_profile("egress-queue-mapping", Topic::classes, interface, [&](const Words& line) {
    return for_each_listed(line, "switch-priority", [&](std::size_t priority, Words words) {
      return words.take("traffic-class") && store(plan.classes[priority].queue, words.number(0, 7));
    });
  });
  builder_.spend(pools_.size());
  add_pfc(interface, plan);
  add_rewrites(interface, plan);
  const std::array<SwitchClass, 8> queues = queues_of(interface);
  for (SwitchClass& traffic : plan.classes) {
    share_queue(queues.at(static_cast<std::size_t>(traffic.queue)), traffic);
  }
  ClassMap map = ClassMap::by_top_bits();
  plan.trust = roce_.value_or(false) && uses_global(interface, "mapping") ? Trust::both : Trust::cos;
  apply_profile("mapping", Topic::classes, interface,
                [&](const Words& words) { return read_mapping(words, map, plan.trust); });
  for (const auto& [role, kind] :
       {std::pair("input", "mapping"), std::pair("network", "pfc"), std::pair("queuing", "congestion-control")}) {
    plan.names[role] = uses_global(interface, kind) ? global_profile : interface.profiles[kind].name;
  }
  sort_markings(map, plan);
  return plan;
}

}  // namespace rocecheck::config::cumulus
