#include "switch/dialects/nxos/nxos_policies.h"

namespace rocecheck::config::nxos {
namespace {

/// The group of a class that is never defined in a file, such as `c-8q-nq3` or `c-out-q-default`.
std::optional<int> built_in_group(std::string_view name) {
  if (name == "class-default") {
    return 0;
  }
  for (const std::string_view stem : {"c-8q-nq", "c-nq", "c-out-8q-q", "c-out-q", "c-in-8q-q", "c-in-q"}) {
    const std::string_view rest = name.starts_with(stem) ? name.substr(stem.size()) : "";
    if (rest == "-default" || (rest.size() == 1 && rest[0] >= '1' && rest[0] <= '7')) {
      return rest.size() == 1 ? rest[0] - '0' : 0;
    }
  }
  return std::nullopt;
}

bool read_pause(Words words, GroupSettings& group) {
  group.no_drop = true;
  words.take("no-drop");
  if (words.take("buffer-size")) {
    const auto size = words.amount();
    const auto xoff = words.take("pause-threshold") ? words.amount() : std::nullopt;
    const auto xon = words.take("resume-threshold") ? words.amount() : std::nullopt;
    if (!size || !xoff || !xon) {
      return false;
    }
    group.levels = {.xoff = xoff, .xon = xon, .headroom_bytes = std::max<std::int64_t>(0, *size - *xoff)};
  }
  return (!words.take("pfc-cos") || store(group.pfc_cos, words.numbers(7))) && words.done();
}

bool read_random_detect(const Words& words, GroupSettings& group) {
  EcnProfile profile{.line = words.line()};
  if (words.has("minimum-threshold|maximum-threshold") && !store(profile, read_thresholds(words))) {
    return false;
  }
  group.wred_drops = !words.has("ecn");
  group.ecn = group.wred_drops ? std::nullopt : std::optional(profile);
  return true;
}

bool read_shape(Words words, GroupSettings& group) {
  words = words.after("max").value_or(words);
  const auto rate = words.real();
  if (rate && words.at("percent")) {
    group.shaper = {.percent = rate};
  } else if (const auto unit = bits_per_second_in(words.peek()); rate && unit) {
    group.shaper = {.bits_per_second = *rate * *unit};
  }
  return group.shaper.has_value();
}

void remove_setting(const Words& words, GroupSettings& group) {
  if (words.at("pause")) {
    group.no_drop = group.no_drop && words.at("pause buffer-size") && !words.has("pfc-cos");
    group.levels.reset();
  } else if (words.at("random-detect|afd|congestion-control") && !words.has("non-ecn")) {
    group.ecn.reset();
    group.wred_drops = false;
  } else if (words.at("mtu")) {
    group.mtu.reset();
  } else if (words.at("shape")) {
    group.shaper.reset();
  } else if (words.at("bandwidth")) {
    group.weight.reset();
  }
  group.strict = group.strict && !words.at("priority");
}

/// The topic of the line if it is not understood.
std::optional<Topic> read_setting(Words words, GroupSettings& group) {
  if (words.take("no")) {
    remove_setting(words, group);
    return std::nullopt;
  }
  if (words.take("pause")) {
    return unless(read_pause(words, group), words.at("buffer-size") ? Topic::buffer : Topic::pfc);
  }
  if (words.take("mtu")) {
    return unless(store(group.mtu, words.number(68, 65535)), Topic::mtu);
  }
  if (words.take("random-detect|afd") || words.take("congestion-control random-detect")) {
    return unless(words.at("non-ecn") || read_random_detect(words, group), Topic::ecn);
  }
  if (words.take("shape")) {
    return unless(read_shape(words, group), Topic::shaper);
  }
  if (words.take("bandwidth")) {
    words.take("remaining");
    return unless(words.take("percent") && store(group.weight, words.number(0, 100)), Topic::classes);
  }
  group.strict = group.strict || words.at("priority");
  return unless(words.at("priority|queue-limit|set|description|congestion-control|multicast-optimize"), Topic::classes);
}

}  // namespace

bool GroupPolicies::read(const Stanza& stanza) {
  Words head(*stanza.head);
  const bool is_class = head.take("class-map type " + type_);
  if (!is_class && !head.take("policy-map type " + type_)) {
    return false;
  }
  head.take("match-any|match-all");
  const std::string name(head.next());
  if (!is_class) {
    bodies_[name].insert(bodies_[name].end(), stanza.body.begin(), stanza.body.end());
    return true;
  }
  std::optional<int>& group = classes_[name];
  for (const Line* line : stanza.body) {
    if (Words words(*line); words.take("match qos-group|cos")) {
      store(group, words.number(0, 7));
    }
  }
  return true;
}

std::optional<int> GroupPolicies::group_of(const Reference& name, GroupPolicy& policy) {
  if (const auto group = built_in_group(name.name)) {
    policy.own_classes = policy.own_classes || name.name == "class-default";
    return group;
  }
  const auto* group = builder_.find(classes_, name, "class-map type " + type_, Topic::classes, policy.unparsed);
  if (group != nullptr && !*group) {
    builder_.unread(name.line, Topic::classes, policy.unparsed);
  }
  policy.own_classes = policy.own_classes || group != nullptr;
  return group != nullptr ? *group : std::nullopt;
}

GroupPolicy GroupPolicies::resolve(const std::vector<const Line*>& body) {
  GroupPolicy policy;
  GroupSettings orphan;
  GroupSettings* group = &orphan;
  for (const Line* line : body) {
    Words words(*line);
    if (words.take("class")) {
      words.take("type " + type_);
      const Reference name = take_reference(words);
      const auto number = group_of(name, policy);
      orphan = {};
      group = number ? &policy.groups.at(static_cast<std::size_t>(*number)) : &orphan;
      group->class_name = name.name;
    } else if (words.at("no class")) {
      builder_.unfollowed(line->number, Topic::classes, policy.unparsed);
    } else if (group->class_name.empty() && !words.at("description|no")) {
      builder_.unread(line->number, Topic::classes, policy.unparsed);  // It stands before any class.
    } else if (const auto topic = read_setting(words, *group)) {
      builder_.unread(line->number, *topic, policy.unparsed);
    } else if (group == &orphan && !orphan.pfc_cos.empty()) {
      // The class is not defined, but the priority shows which group was meant.
      group = &(policy.groups.at(static_cast<std::size_t>(orphan.pfc_cos.front())) = orphan);
    }
  }
  return policy;
}

void GroupPolicies::resolve() {
  for (const auto& [name, body] : bodies_) {
    policies_[name] = resolve(body);
  }
}

const GroupPolicy& GroupPolicies::find(const Reference& name, Topic topic, UnparsedLines& unparsed) const {
  static const GroupPolicy empty;
  if (!name || (name.name.starts_with("default-") && !policies_.contains(name.name))) {
    return empty;
  }
  const GroupPolicy* policy = builder_.find(policies_, name, "policy-map type " + type_, topic, unparsed);
  if (policy == nullptr) {
    return empty;
  }
  add_unparsed(unparsed, policy->unparsed);
  return *policy;
}

}  // namespace rocecheck::config::nxos
