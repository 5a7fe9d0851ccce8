#include "rocecheck/check.h"
#include "rocecheck/probe.h"

namespace rocecheck {

std::pair<std::ptrdiff_t, std::string_view> Check::rank() const {
  return {std::ranges::find(areas(), std::string_view(id).substr(0, id.find('.'))) - areas().begin(), id};
}

const std::vector<Check>& all_checks() { return registered<Check>(); }

const Check* find_check(const std::string& id) {
  const auto found = std::ranges::find(all_checks(), id, &Check::id);
  return found == all_checks().end() ? nullptr : &*found;
}

const std::vector<std::string>& areas() {
  static const std::vector<std::string> names{"nic",      "firmware", "driver", "verbs", "pcie",  "gpu",      "link",
                                              "optics",   "gid",      "net",    "qos",   "ecn",   "counters", "limits",
                                              "workload", "ucx",      "ceph",   "nccl",  "image", "bench",    "path",
                                              "switch",   "fabric",   "plan",   "fleet", "site"};
  return names;
}

std::string_view area_of(std::string_view id) { return id.substr(0, id.find('.')); }

std::vector<std::string> inventory_probes() {
  std::vector<std::string> names;
  for (const Probe& probe : registered<Probe>()) {
    if (probe.in_inventory) {
      names.emplace_back(probe.name);
    }
  }
  return names;
}

bool rests_on(std::string_view probe, std::string_view other) {
  const auto* found = find_registered<Probe>(probe);
  const auto leads_there = [&](std::string_view need) { return rests_on(need, other); };
  return probe == other || (found != nullptr && std::ranges::any_of(found->needs, leads_there));
}

}  // namespace rocecheck
