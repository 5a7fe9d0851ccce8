#include "checks/verbs/job.h"
#include "checks/verbs/obstacle.h"
#include "core/model/known_issues.h"
#include "node/model/packages.h"

namespace rocecheck {
namespace {

bool has_layout(const JobPort& seen, GidLayout layout) {
  const Gid* best = seen.port.best_gid();
  if (best == nullptr || !is_routable(*best)) {
    return false;
  }
  if (layout == GidLayout::starts_empty) {
    return seen.gid_at(0) == nullptr;
  }
  if (layout == GidLayout::ipv6_only) {
    return best->address.find(':') != std::string::npos;
  }
  return std::ranges::find(*seen.port.rdma->gids, best->address, &Gid::address)->type.is(GidType::roce_v1);
}

bool holds_on(const Context& context, const IssueConditions& when, const JobPort& seen) {
  const Port& port = seen.port;
  const DriverStack* stack = hardware_of(context.profiles, *port.device).stack;
  // A vendor's kernel driver has another ABI, and comes with a provider of its own.
  const bool served = stack != nullptr && stack->provider == when.provider && !abi_differs(context, *port.device);
  return (!when.provider || served) && (!when.bond || *when.bond == (port.bond != nullptr)) &&
         (!when.gids || has_layout(seen, *when.gids)) &&
         (!when.rdma_mtu_below || (port.rdma_mtu() && *port.rdma_mtu() < *when.rdma_mtu_below));
}

bool holds_in(const IssueConditions& when, const Settings& settings) {
  const auto is_so = [&](const auto& entry) {
    return settings.contains(entry.first) && glob_match(entry.second, settings.at(entry.first).value);
  };
  return std::ranges::all_of(when.set, is_so) &&
         std::ranges::none_of(when.unset, [&](const std::string& name) { return settings.contains(name); });
}

/// The ports on which the software runs. None if the job is not seen to use it.
std::vector<JobPort> ports_for(const Context& context, const KnownIssue& issue, const Settings& settings) {
  if (const Workload* kind = find_job_workload(issue.software)) {
    const std::optional<WorkloadUse> workload = find_workload(context.inventory, context.run, *kind);
    if (workload || kind->has_own_checks) {
      return workload.value_or(WorkloadUse{}).ports;
    }
  }
  const auto is_sign = [&](const auto& entry) { return any_glob_match(issue.signs, entry.first); };
  const bool in_use = context.inventory.sections.get(job_section).software.contains(issue.software) ||
                      std::ranges::any_of(settings, is_sign);
  return in_use ? job_ports(context.inventory) : std::vector<JobPort>{};
}

void judge(const Context& context, const KnownIssue& issue, const Settings& settings, Findings& out) {
  const std::optional<std::string> version = context.inventory.sections.get(job_section).version_of(issue.software);
  const auto covers = [&](const VersionRange& range) {
    return compare_versions(*version, range.from) >= 0 && compare_versions(*version, range.before) < 0;
  };
  const bool by_version = version && !issue.versions.empty();
  if (!holds_in(issue.when, settings) || (by_version && std::ranges::none_of(issue.versions, covers))) {
    return;
  }
  std::string lead = issue.software + (by_version ? " " + *version : "");
  if (!version && !issue.versions.empty()) {
    lead = fmt::format("the version of {} was not seen; {} up to {}", issue.software, issue.versions.front().from,
                       issue.versions.back().before);
  }
  for (const JobPort& seen : ports_for(context, issue, settings)) {
    if (seen.is_judged() && is_in_run(context, seen) && holds_on(context, issue.when, seen)) {
      out.add(by_version || issue.likely ? Status::warn : Status::unknown, seen.port.name,
              {.message = lead + " " + issue.message,
               .observed = version ? Value(*version) : Value(),
               .evidence = issue.source,
               .fix = issue.fix});
    }
  }
}

}  // namespace

void judge_known_issues(const Context& context, const std::string& area, Findings& out) {
  const Settings settings = context.inventory.sections.get(job_section).settings.or_assume({});
  bool in_use = false;
  for (const KnownIssue& issue : known_issues()) {
    if (issue.area == area) {
      in_use = in_use || !ports_for(context, issue, settings).empty();
      judge(context, issue, settings, out);
    }
  }
  if (out.items.empty()) {
    out.add(in_use ? Status::pass : Status::skip, "", {.message = "no known issue applies"});
  }
}

}  // namespace rocecheck
