// Reads the definitions.
#include "switch/dialects/junos/junos_service.h"

namespace rocecheck::config::junos {
namespace {

constexpr std::size_t max_classes = 64;

}  // namespace

std::optional<Shaper> ClassOfService::read_rate(Words words) {
  if (words.take("percent")) {
    const auto percent = words.real();
    return percent ? std::optional(Shaper{.percent = percent}) : std::nullopt;
  }
  const std::string word = lower(words.peek());
  const std::size_t digits = std::min(word.find_first_of("kmg"), word.size());
  const auto rate = parse_real(word.substr(0, digits));
  const auto unit = bits_per_second_in(word.substr(digits) + "bps");
  return rate && unit ? std::optional(Shaper{.bits_per_second = *rate * *unit}) : std::nullopt;
}

ClassOfService::ClassOfService(SwitchBuilder& builder)
    : builder_(builder),
      classes_{{"best-effort", {}},
               {"fcoe", {.queue = 3, .no_loss = true}},
               {"no-loss", {.queue = 4, .no_loss = true}},
               {"network-control", {.queue = 7}},
               {"mcast", {.queue = 8}}},
      dscp_classifiers_{{"default", {.imports_default = true}}},
      cos_classifiers_{{"default", {.imports_default = true}}} {}

std::optional<int> ClassOfService::code_point(std::string_view word, bool dscp) const {
  if (const auto alias = aliases_.find((dscp ? "dscp " : "cos ") + std::string(word)); alias != aliases_.end()) {
    return alias->second;
  }
  if (word.find_first_not_of("0123456789") == std::string_view::npos) {
    const auto bits = word.size() == (dscp ? 6U : 3U) ? parse_integer(word, 2) : std::nullopt;
    return bits ? std::optional(static_cast<int>(*bits)) : std::nullopt;
  }
  if (dscp) {
    return parse_dscp(word);
  }
  static const std::map<std::string_view, int> names{{"be", 0},   {"be1", 1}, {"ef", 2},  {"ef1", 3}, {"af11", 4},
                                                     {"af12", 5}, {"nc1", 6}, {"cs6", 6}, {"nc2", 7}, {"cs7", 7}};
  const auto found = names.find(word);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

bool ClassOfService::read_class(Words words) {
  std::optional<int> queue;
  if (words.take("queue")) {
    queue = words.number(0, 11);
  } else if (!words.take("class")) {
    return false;
  }
  if (words.done() || classes_.size() >= max_classes) {
    return words.done();
  }
  ForwardingClass& entry = classes_[std::string(words.next())];
  store(entry.queue, queue);
  while (!words.done()) {
    if (words.take("no-loss")) {
      entry.no_loss = entry.says_no_loss = true;
    } else if (words.take("queue-num") && store(entry.queue, words.number(0, 11))) {
      entry.no_loss = entry.says_no_loss;  // A built-in class that is defined again is lossy unless it says so.
    } else if (words.take("priority|policing-priority")) {
      words.next();
    } else if (!words.take("pfc-priority") || !store(entry.priority, words.number(0, 7))) {
      return false;
    }
  }
  return true;
}

bool ClassOfService::read_classifier(Words words, bool dscp, Classifier& classifier) const {
  if (words.take("import")) {
    classifier.imports_default = true;
    return words.is("default");
  }
  if (!words.take("forwarding-class")) {
    return words.done();
  }
  const Reference name = take_reference(words);
  const auto values = words.after("code-points|code-point");
  const auto value = values ? code_point(values->peek(), dscp) : std::nullopt;
  if (value) {
    classifier.classes[*value] = name;
  }
  return value || (!values && words.left() <= 2);
}

bool ClassOfService::read_watchdog(Words words, Notification& profile) {
  profile.watchdog.enabled = true;
  while (!words.done()) {
    bool understood = false;
    if (words.take("poll-interval")) {
      understood = store(profile.watchdog.poll_ms, words.real());
    } else if (words.take("detection")) {
      understood = store(profile.polls_to_detect, words.number(1, 1000));
    } else if (words.take("recovery")) {
      understood = store(profile.watchdog.restore_ms, words.real());
    } else if (words.take("watchdog-action")) {
      understood = words.done() || words.at("drop|forward");
      profile.watchdog.action = words.take("forward") ? "forward" : "drop";
      words.take("drop");
    }
    if (!understood) {
      return false;
    }
  }
  return true;
}

bool ClassOfService::read_notification(Words words, Notification& profile) const {
  if (words.take("input cable-length")) {
    return store(profile.cable_m, words.real());
  }
  const bool input = words.take("input");
  if (!input && !words.take("output")) {
    return words.done();
  }
  const bool dscp = words.take("dscp");
  if (!dscp && !words.take("ieee-802.1")) {
    return words.done();
  }
  const auto value = words.take("code-point") ? code_point(words.next(), dscp) : std::nullopt;
  if (!value || words.done()) {
    return words.done();
  }
  if (!input) {
    const auto queue = words.take("flow-control-queue") ? words.number(0, 11) : std::nullopt;
    if (queue) {
      profile.paused_queues[*value].push_back(*queue);
    }
    return queue.has_value();
  }
  auto& points = dscp ? profile.dscp : profile.cos;
  if (words.take("pfc")) {
    points.try_emplace(*value);
  }
  if (words.take("mru")) {
    const auto mru = words.number(64, 65535);
    if (points.contains(*value) || words.take("pfc")) {
      points[*value] = mru;
    }
  }
  return words.done() || words.at("xon");
}

bool ClassOfService::read_drop_profile(Words words, DropProfile& profile) {
  profile.line = profile.line == 0 ? words.line() : profile.line;
  words.take("interpolate");
  while (words.at("fill-level|drop-probability")) {
    std::vector<int>& points = words.at("fill-level") ? profile.fill : profile.probability;
    words.next();
    const auto value = words.number(0, 100);
    if (!value) {
      return false;
    }
    points.push_back(*value);
  }
  return words.done();
}

bool ClassOfService::read_scheduler(Words words, Scheduler& scheduler) {
  if (words.at("drop-profile-map")) {
    auto name = words.after("drop-profile");
    if (name && (!scheduler.drop_profile || words.has("loss-priority low|any"))) {
      scheduler.drop_profile = take_reference(*name);
      scheduler.covers_low = words.has("loss-priority low|any");
    }
    return name.has_value();
  }
  if (words.take("shaping-rate")) {
    return words.done() || words.at("burst-size") || store(scheduler.shaper, read_rate(words));
  }
  scheduler.marks = scheduler.marks || words.has("explicit-congestion-notification");
  scheduler.strict = scheduler.strict || words.has("priority strict-high|high|low-latency");
  return words.done() || words.at("explicit-congestion-notification|priority|transmit-rate|buffer-size|excess-rate") ||
         words.at("buffer-dynamic-threshold|excess-priority");
}

bool ClassOfService::read_control_profile(Words words) {
  ControlProfile& profile = control_profiles_[std::string(words.next())];
  if (words.take("scheduler-map")) {
    profile.scheduler_map = take_reference(words);
  }
  return !words.take("shaping-rate") || words.done() || words.at("burst-size") ||
         store(profile.shaper, read_rate(words));
}

void ClassOfService::read_partition(Words words) {
  const std::string name = printable(words.next());
  if (const auto percent = words.take("percent") ? words.real() : std::nullopt) {
    partitions_[name] = {.name = name, .percent = percent, .line = words.line()};
    no_headroom_ = name == "lossless-headroom" ? *percent <= 0 : no_headroom_;
  }
}

void ClassOfService::read_rewrite(Words words) {
  auto& rule = rewrites_[std::string(words.next())];
  const std::string name(words.take("forwarding-class") ? words.next() : "");
  if (const auto dscp = words.take("loss-priority low code-point") ? code_point(words.peek(), true) : std::nullopt) {
    rule[name] = *dscp;
  }
}

bool ClassOfService::read_other(Words words) {
  if (words.take("forwarding-classes")) {
    return words.done() || read_class(words);
  }
  if (words.take("code-point-aliases")) {
    const bool dscp = words.at("dscp");
    if (words.take("dscp|ieee-802.1") && words.left() == 2) {
      const std::string name = (dscp ? "dscp " : "cos ") + std::string(words.next());
      return store(aliases_[name], code_point(words.peek(), dscp));
    }
    return true;
  }
  if (words.take("scheduler-maps")) {
    auto& map = scheduler_maps_[std::string(words.next())];
    if (words.take("forwarding-class") && words.left() == 3) {
      Reference& scheduler = map[std::string(words.next())];
      scheduler = words.take("scheduler") ? take_reference(words) : Reference{};
    }
    return words.left() <= 1;
  }
  if (words.take("traffic-control-profiles")) {
    return read_control_profile(words);
  }
  if (words.take("shared-buffer ingress buffer-partition")) {
    read_partition(words);
    return true;
  }
  if (words.take("shared-buffer egress buffer-partition lossless percent")) {
    egress_pool_ = {.name = "lossless (egress)", .percent = words.real(), .line = words.line()};
    return egress_pool_->percent.has_value();
  }
  if (words.take("rewrite-rules dscp")) {
    read_rewrite(words);
    return true;
  }
  if (Words set = words; set.take("forwarding-class-sets") && set.left() == 3) {
    const std::string name(set.next());
    set.next();
    class_sets_[name].emplace(set.peek());
  }
  return words.done() ||
         words.at("shared-buffer|dedicated-buffer|dedicated-buffer-profile|rewrite-rules|classifiers") ||
         words.at("forwarding-class-sets|host-outbound-traffic|multi-destination|traceoptions|forwarding-policy") ||
         words.at("dynamic-threshold-profile|system-defaults|routing-instances");
}

void ClassOfService::read(Words words) {
  const auto unparsed_unless = [&](bool understood, Topic topic, UnparsedLines& unparsed) {
    if (!understood) {
      builder_.unread(words.line(), topic, unparsed);
    }
  };
  if (const bool dscp = words.take("classifiers dscp"); dscp || words.take("classifiers ieee-802.1")) {
    Classifier& classifier = (dscp ? dscp_classifiers_ : cos_classifiers_)[std::string(words.next())];
    unparsed_unless(read_classifier(words, dscp, classifier), Topic::classes, classifier.unparsed);
  } else if (words.take("congestion-notification-profile")) {
    Notification& profile = notifications_[std::string(words.next())];
    if (words.take("pfc-watchdog")) {
      unparsed_unless(read_watchdog(words, profile), Topic::watchdog, profile.unparsed);
    } else {
      unparsed_unless(read_notification(words, profile), Topic::pfc, profile.unparsed);
    }
  } else if (words.take("drop-profiles")) {
    DropProfile& profile = drop_profiles_[std::string(words.next())];
    unparsed_unless(read_drop_profile(words, profile), Topic::ecn, profile.unparsed);
  } else if (words.take("schedulers")) {
    Scheduler& scheduler = schedulers_[std::string(words.next())];
    unparsed_unless(read_scheduler(words, scheduler), words.at("shaping-rate") ? Topic::shaper : Topic::ecn,
                    scheduler.unparsed);
  } else {
    unparsed_unless(read_other(words), Topic::classes, builder_.everywhere());
  }
}

}  // namespace rocecheck::config::junos
