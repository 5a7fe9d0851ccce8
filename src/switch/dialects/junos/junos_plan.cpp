// Works out what the definitions come to for one port.
#include "switch/dialects/junos/junos_service.h"

namespace rocecheck::config::junos {
namespace {

constexpr int default_mru = 2500;
constexpr int jumbo_priority = 4;  ///< The one priority whose default MRU is 9216.

PfcWatchdog with_defaults(const PfcWatchdog& given, std::optional<int> polls_to_detect) {
  return {.enabled = true,
          .detect_ms = given.poll_ms.value_or(100) * polls_to_detect.value_or(2),
          .restore_ms = given.restore_ms.value_or(200),
          .poll_ms = given.poll_ms.value_or(100),
          .action = given.action.value_or("drop"),
          .from_default = !given.poll_ms && !given.restore_ms && !polls_to_detect};
}

/// With no `output` stanza, Juniper documents a pause for priorities 3 and 4 alone, each on the queue of its number.
/// Whether a class's `pfc-priority` ties it to another queue is not documented.
void pause_class(int priority, std::optional<int> mru, const std::map<int, std::vector<int>>& paused_queues,
                 bool has_pfc_priority, SwitchClass& traffic) {
  traffic.priority = priority;
  traffic.mru = mru.value_or(priority == jumbo_priority ? 9216 : default_mru);
  if (!paused_queues.empty()) {
    traffic.paused_queues = paused_queues.contains(priority) ? paused_queues.at(priority) : std::vector<int>{};
  } else if ((priority == 3 || priority == 4) && (traffic.queue == priority || !has_pfc_priority)) {
    traffic.paused_queues = std::vector{priority};
  } else {
    traffic.paused_queues.emplace();
  }
}

}  // namespace

void ClassOfService::bind_control_profile(const std::string& set, const Reference& name, Bindings& bindings,
                                          SwitchPort& port) {
  const auto* profile = builder_.find(control_profiles_, name, "traffic-control-profile", Topic::ecn, port.doubts);
  bindings.scheduler_maps[set] = profile != nullptr ? profile->scheduler_map : Reference{};
  if (profile != nullptr && profile->shaper) {
    bindings.shaping[set] = name;
  }
}

/// Pools, rewriting, and the shapers of traffic-control profiles.
void ClassOfService::add_limits(const Bindings& bindings, SwitchPort& port, QosPlan& plan) {
  const auto* rule = builder_.find(rewrites_, bindings.rewrite, "dscp rewrite rule", Topic::rewrite, port.doubts);
  std::optional<BufferPool> pool;
  if (const auto own = partitions_.find("lossless"); own != partitions_.end()) {
    pool = own->second;
    std::ranges::for_each(partitions_, [&](const auto& entry) { pool->percent_of_all += *entry.second.percent; });
  }
  if (egress_pool_ && (!pool || (pool->percent_of_all <= 100 && egress_pool_->percent < pool->percent))) {
    pool = egress_pool_;
    note_if(true, plan, "egress-pool");
  }
  builder_.spend(partitions_.size() + (classes_.size() * bindings.shaping.size()));
  note_name(plan, "remark", bindings.rewrite.name);
  note_if(port.shaper.has_value(), plan, "shaped-port");
  auto traffic = plan.classes.begin();
  for (const auto& entry : classes_) {
    traffic->pool = traffic->no_drop ? pool : std::nullopt;
    if (rule != nullptr && rule->contains(entry.first)) {
      traffic->rewrite = Marking{.dscp = rule->at(entry.first)};
    }
    for (const auto& [set, profile] : bindings.shaping) {
      if (set.empty() || class_sets_[set].contains(entry.first)) {
        // The port's shaper stands for that of the set which has the lossless class.
        port.shaper = traffic->priority || set.empty() ? control_profiles_.at(profile.name).shaper : port.shaper;
        note_name(plan, "shaping-profile@q" + std::to_string(traffic->queue), profile.name);
      }
    }
    ++traffic;
  }
}

ClassOfService::Bindings ClassOfService::bind(const std::vector<Words>& statements, SwitchPort& port) {
  Bindings bindings;
  for (Words words : statements) {
    if (words.take("unit")) {
      words.next();
    }
    if (words.take("classifiers dscp")) {
      bindings.dscp = take_reference(words);
    } else if (words.take("classifiers ieee-802.1")) {
      bindings.cos = take_reference(words);
    } else if (words.take("forwarding-class")) {
      bindings.fixed_class = take_reference(words);
    } else if (words.take("congestion-notification-profile")) {
      bindings.notification = take_reference(words);
    } else if (words.take("scheduler-map")) {
      bindings.scheduler_maps[""] = take_reference(words);
    } else if (auto name = words.after("output-traffic-control-profile")) {
      const std::string set(words.take("forwarding-class-set") ? words.peek() : "");
      bind_control_profile(set, take_reference(*name), bindings, port);
    } else if (words.take("rewrite-rules dscp")) {
      bindings.rewrite = take_reference(words);
    } else if (words.take("shaping-rate") && store(port.shaper, read_rate(words))) {
      continue;
    } else if (!words.done() && !words.at("classifiers|rewrite-rules|forwarding-class-set|dedicated-buffer-profile|"
                                          "dynamic-threshold-profile")) {
      builder_.unread(words.line(), Topic::pfc, port.doubts);
    }
  }
  return bindings;
}

int ClassOfService::place_of(const Reference& name, UnparsedLines& unparsed) {
  const bool known = builder_.find(classes_, name, "forwarding class", Topic::classes, unparsed) != nullptr;
  return static_cast<int>(std::distance(classes_.begin(), classes_.find(known ? name.name : "best-effort")));
}

ClassMap ClassOfService::classify(const Bindings& bindings, UnparsedLines& unparsed) {
  ClassMap map;
  map.fallback = place_of(bindings.fixed_class, unparsed);
  const Classifier* by_dscp =
      builder_.find(dscp_classifiers_, bindings.dscp, "dscp classifier", Topic::classes, unparsed);
  const Classifier* by_cos =
      builder_.find(cos_classifiers_, bindings.cos, "ieee-802.1 classifier", Topic::classes, unparsed);
  if (by_dscp == nullptr || by_dscp->imports_default) {
    map.dscp[48] = map.dscp[56] = place_of({"network-control"}, unparsed);
  }
  if (by_cos == nullptr || by_cos->imports_default) {
    map.cos[3] = place_of({"fcoe"}, unparsed);
    map.cos[4] = place_of({"no-loss"}, unparsed);
    map.cos[6] = map.cos[7] = place_of({"network-control"}, unparsed);
  }
  for (const Classifier* classifier : {by_dscp, by_cos}) {
    if (classifier == nullptr) {
      continue;
    }
    add_unparsed(unparsed, classifier->unparsed);
    for (const auto& [value, name] : classifier->classes) {
      classifier == by_dscp ? map.map_dscp({value}, place_of(name, unparsed))
                            : map.map_cos({value}, place_of(name, unparsed));
    }
  }
  return map;
}

void ClassOfService::pause(const Notification& profile, const ClassMap& map, SwitchPort& port, QosPlan& plan) const {
  add_unparsed(port.doubts, profile.unparsed);
  port.pfc = profile.dscp.empty() && profile.cos.empty() ? PfcMode::off : PfcMode::on;
  port.cable_m = profile.cable_m;
  note_if(!profile.cos.empty() && port.untagged, plan, "cos-without-tag");
  plan.names["pauses-by"] = profile.cos.empty() ? "dscp" : "cos";
  std::vector<int>& priorities = *port.pfc_priorities;
  std::ranges::transform(profile.cos, std::back_inserter(priorities), [](const auto& entry) { return entry.first; });
  int place = 0;
  for (const auto& [name, entry] : classes_) {
    SwitchClass& traffic = plan.classes[static_cast<std::size_t>(place)];
    for (const auto& [dscp, mru] : profile.dscp) {
      if (entry.priority && map.dscp.at(static_cast<std::size_t>(dscp)) == place) {
        pause_class(*entry.priority, mru, profile.paused_queues, true, traffic);
      }
    }
    for (const auto& [cos, mru] : profile.cos) {
      const bool by_number = !traffic.priority && entry.no_loss && entry.priority.value_or(entry.queue) == cos;
      // Untagged packets have no 802.1p bits to set such a pause off.
      if (!port.untagged && (by_number || map.cos.at(static_cast<std::size_t>(cos)) == place)) {
        pause_class(cos, mru, profile.paused_queues, entry.priority.has_value(), traffic);
      }
    }
    if (entry.priority && !profile.dscp.empty()) {
      priorities.push_back(*entry.priority);
    }
    ++place;
  }
  if (profile.watchdog.enabled && port.pfc == PfcMode::on) {
    port.watchdog = with_defaults(profile.watchdog, profile.polls_to_detect);
  }
}

void ClassOfService::schedule(const Reference& name, SwitchClass& traffic, SwitchPort& port, QosPlan& plan) {
  const Scheduler* scheduler = builder_.find(schedulers_, name, "scheduler", Topic::ecn, port.doubts);
  if (scheduler == nullptr) {
    return;
  }
  add_unparsed(port.doubts, scheduler->unparsed);
  traffic.strict = scheduler->strict;
  traffic.shaper = scheduler->shaper;
  if (traffic.priority) {
    plan.names["scheduler"] = name.name;
  }
  const DropProfile* profile =
      builder_.find(drop_profiles_, scheduler->drop_profile, "drop-profile", Topic::ecn, port.doubts);
  if (profile == nullptr) {
    return;
  }
  add_unparsed(port.doubts, profile->unparsed);
  if (profile->fill.empty()) {
    return;
  }
  if (!scheduler->covers_low && traffic.no_drop) {  // RoCE is nearly always classified with a low loss priority.
    builder_.unfollowed(scheduler->drop_profile.line, Topic::ecn, port.doubts);
  }
  traffic.wred_drops = !scheduler->marks;
  if (scheduler->marks) {
    const auto most = profile->probability.empty() ? std::nullopt : std::optional(profile->probability.back());
    set_ecn(port,
            {.min = profile->fill.front(),
             .max = profile->fill.back(),
             .unit = "percent",
             .probability_percent = most,
             .line = profile->line},
            traffic.queue);
  }
}

QosPlan ClassOfService::resolve(const std::vector<Words>& statements, bool routed, SwitchPort& port) {
  const Bindings bindings = bind(statements, port);
  QosPlan plan;
  // A DSCP classifier takes every IP packet, whatever its 802.1p bits say.
  plan.trust = bindings.dscp || (routed && !bindings.cos) ? Trust::dscp : Trust::cos;
  plan.trust = bindings.fixed_class ? Trust::none : plan.trust;
  for (const auto& [name, entry] : classes_) {
    plan.classes.push_back(
        {.name = "forwarding class " + printable(name), .queue = entry.queue, .no_drop = entry.no_loss});
    plan.classes.back().levels.headroom_bytes = entry.no_loss && no_headroom_ ? std::optional(0) : std::nullopt;
    const bool own_lossless = entry.no_loss && name != "fcoe" && name != "no-loss";
    if (entry.priority || (own_lossless && !plan.names.contains("class"))) {
      plan.names["class"] = name;
    }
  }
  const ClassMap map = classify(bindings, port.doubts);
  port.pfc_priorities = std::vector<int>{};
  port.watchdog = PfcWatchdog{};
  if (const Notification* profile = builder_.find(notifications_, bindings.notification,
                                                  "congestion-notification-profile", Topic::pfc, port.doubts)) {
    pause(*profile, map, port, plan);
    plan.names["network"] = bindings.notification.name;
  }
  for (const auto& entry : bindings.scheduler_maps) {
    const auto* schedulers = builder_.find(scheduler_maps_, entry.second, "scheduler-map", Topic::ecn, port.doubts);
    if (schedulers == nullptr) {
      continue;
    }
    plan.names["queuing"] = entry.second.name;
    for (const auto& [name, scheduler] : *schedulers) {
      schedule(scheduler, plan.classes[static_cast<std::size_t>(place_of({name, scheduler.line}, port.doubts))], port,
               plan);
    }
  }
  if (bindings.dscp) {
    plan.names["input"] = bindings.dscp.name;
  }
  add_limits(bindings, port, plan);
  sort_markings(map, plan);
  return plan;
}

}  // namespace rocecheck::config::junos
