#include "core/judge.h"

#include "core/evidence.h"
#include "core/model/site.h"
#include "core/profiles.h"
#include "core/roles.h"
#include "core/score.h"
#include "core/waivers.h"
#include "rocecheck/error.h"

namespace rocecheck {
namespace {

/// A bare area, such as `link`, stands for all its checks.
bool selects(const std::string& glob, const std::string& id) {
  const bool is_rule = glob == site_rules_check && area_of(id) == "site" && find_check(id) == nullptr;
  return glob_match(glob, id) || glob == area_of(id) || is_rule;
}

bool in_scope(const Run& run, const Check& check) {
  return std::ranges::any_of(check.scopes, [&](Scope scope) { return run.has(scope); });
}

/// The ids under which a check reports: its own, and for the one that carries out a site's rules, theirs too.
std::vector<std::string> ids_of(const Run& run, const Check& check) {
  std::vector<std::string> ids{check.id};
  if (check.id == site_rules_check) {
    std::ranges::transform(run.policy.sections.get(site_rules_section), std::back_inserter(ids), &SiteRule::id);
  }
  return ids;
}

void require_match(const Run& run, const std::string& entry) {
  const bool skip = entry.starts_with('!');
  const std::string glob = entry.substr(skip ? 1 : 0);
  if (const Check* named = find_check(glob); named != nullptr && in_scope(run, *named)) {
    return;
  }
  std::vector<std::string> ids;
  for (const Check& check : all_checks()) {
    // One list of skips may serve several commands.
    if (skip || in_scope(run, check)) {
      std::ranges::move(ids_of(run, check), std::back_inserter(ids));
    }
  }
  if (std::ranges::any_of(ids, [&](const std::string& id) { return selects(glob, id); })) {
    return;
  }
  throw InputError(
      fmt::format("--{} {}: matches no check of this run{}", skip ? "skip" : "only", glob, suggest(glob, ids)));
}

void require_devices(const Report& report) {
  const std::vector<Port> ports = ports_of(report.inventory);
  for (const std::string& wanted : report.run.devices) {
    if (std::ranges::none_of(ports, [&](const Port& port) { return port.is_called(wanted); })) {
      std::vector<std::string> names;
      std::ranges::transform(report.inventory.devices, std::back_inserter(names), &Device::name);
      throw InputError(fmt::format("--device {}: no such RDMA device or interface; this node has {}", wanted,
                                   names.empty() ? "none" : join(names)));
    }
  }
}

std::vector<Finding> run_check(const Check& check, const Context& context,
                               const std::vector<FailedRead>& failed_reads) {
  Findings out;
  const GapLog log;
  const auto missing = std::ranges::find_if(
      check.needs, [&](std::string_view probe) { return !contains(context.inventory.probes, probe); });
  if (missing != check.needs.end()) {
    out.unknown("", {.message = fmt::format("the inventory lacks what the \"{}\" probe reads", *missing)});
  } else {
    check.run(context, out);
  }
  if (out.items.empty() && contains(check.needs, "ports") && context.fabric.empty() && context.run.has(Scope::node)) {
    out.blocked("", "nic.present");
  } else if (out.items.empty()) {
    out.skip("", "nothing here that it applies to");
  }
  require_evidence(check, context, failed_reads, log.gaps(), out);
  const Policy& policy = context.policy;
  for (Finding& finding : out.items) {
    finding.id = finding.id.empty() ? check.id : finding.id;
    finding.host = finding.host.empty() ? context.inventory.hostname.or_assume("") : finding.host;
    const bool advisory =
        check.by_name_only ? contains(policy.advisory, check.id) : any_glob_match(policy.advisory, finding.id);
    finding.required = any_glob_match(policy.required, finding.id) || (finding.required && check.required && !advisory);
  }
  if (check.id == site_rules_check) {
    std::erase_if(out.items, [&](const Finding& finding) { return !is_selected(context.run, finding.id); });
  }
  return std::move(out.items);
}

/// The reads that failed. A port's role that was guessed from one is part of what the "ports" probe gives.
std::vector<FailedRead> interpret_with_gaps(Report& report, const Profiles& profiles) {
  const GapLog log;
  interpret(report, profiles);
  std::vector<FailedRead> failed_reads = report.inventory.failed_reads;
  for (Unseen& why : log.gaps()) {
    failed_reads.push_back({"ports", why.gap, std::move(why.reason)});
  }
  return failed_reads;
}

/// Why a check that this command can run was left out. Nothing if it ran, or is another command's.
std::optional<std::string> why_left_out(const Check& check, const Run& run) {
  const bool on_the_nodes = run.has(Scope::fleet) && contains(check.scopes, Scope::node);
  if (on_the_nodes || in_scope(run, check)) {
    const bool hidden = on_the_nodes && !is_selected(run, "fleet.nodes");
    return hidden || !is_selected(run, check.id) ? std::optional("--skip leaves it out") : std::nullopt;
  }
  if (run.has(Scope::node) && contains(check.scopes, Scope::bench)) {
    return "no traffic test was asked for; add --bench or --peer";
  }
  // `check` follows its own class into a switch, and audits no more of it.
  if (contains(check.scopes, Scope::switches) &&
      (run.has(Scope::fleet) || (run.has(Scope::node) && !check.needs.empty()))) {
    return "no switch configuration was given; add --switch";
  }
  return std::nullopt;
}

/// The first check under this entry of the policy's `required` that did not run, and why.
std::optional<std::pair<std::string, std::string>> first_not_run(const Report& report, const std::string& glob) {
  // `--only` asks a narrower question, so what it leaves out is not missed.
  Run only{.selection = report.run.selection};
  std::erase_if(only.selection, [](const std::string& entry) { return entry.starts_with('!'); });
  const bool judged_some = std::ranges::any_of(report.findings, [&](const Finding& finding) {
    return (finding.status != Status::skip || !finding.subject.empty()) && glob_match(glob, finding.id);
  });
  for (const Check& check : all_checks()) {
    if (!glob_match(glob, check.id) || !is_selected(only, check.id)) {
      continue;
    }
    const auto reason = why_left_out(check, report.run);
    if (reason && (!judged_some || reason->starts_with("--skip"))) {
      return std::pair(check.id, *reason);
    }
    if (const auto own = std::ranges::find(report.findings, check.id, &Finding::id);
        !judged_some && own != report.findings.end()) {
      return std::pair(check.id, own->message);
    }
  }
  return std::nullopt;
}

void add_required_not_run(Report& report) {
  for (const std::string& glob : report.run.policy.required) {
    if (const auto missed = first_not_run(report, glob)) {
      std::erase_if(report.findings, [&](const Finding& finding) { return finding.id == missed->first; });
      report.findings.push_back(
          {.id = missed->first,
           .host = report.inventory.hostname.or_assume(""),
           .message = fmt::format("the policy requires {}, and it did not run: {}", glob, missed->second),
           .evidence = report.run.policy_source.value_or("the policy")});
    }
  }
}

}  // namespace

bool is_selected(const Run& run, const std::string& id) {
  bool restricted = false;
  bool wanted = false;
  for (const std::string& entry : run.selection) {
    if (!entry.starts_with('!')) {
      restricted = true;
      wanted = wanted || selects(entry, id);
    } else if (selects(entry.substr(1), id)) {
      return false;
    }
  }
  return wanted || !restricted;
}

std::vector<const Check*> select_checks(const Run& run) {
  for (const std::string& entry : run.selection) {
    require_match(run, entry);
  }
  std::vector<const Check*> checks;
  for (const Check& check : all_checks()) {
    const auto is_wanted = [&](const std::string& id) { return is_selected(run, id); };
    if (in_scope(run, check) && std::ranges::any_of(ids_of(run, check), is_wanted)) {
      checks.push_back(&check);
    }
  }
  if (checks.empty()) {
    throw InputError("--only and --skip leave no check to run");
  }
  return checks;
}

std::vector<std::string> needed_probes(const Run& run) {
  std::vector<std::string> probes{"host"};
  if (!run.devices.empty()) {
    probes.emplace_back("ports");
  }
  for (const Check* check : select_checks(run)) {
    probes.insert(probes.end(), check->needs.begin(), check->needs.end());
  }
  return probes;
}

void interpret(Report& report, const Profiles& profiles) {
  if (!report.run.devices.empty() && contains(report.inventory.probes, "ports")) {
    require_devices(report);
  }
  {
    const HarmlessGaps gaps(kept_in_inventory);
    identify_hardware(report.inventory, profiles);
  }
  assign_roles(report.inventory, report.run);
}

void judge(Report& report, const Profiles& profiles) {
  const std::vector<FailedRead> failed_reads = interpret_with_gaps(report, profiles);
  const Context context(report.inventory, report.run, profiles);
  report.findings.clear();
  for (const Check* check : select_checks(report.run)) {
    std::ranges::move(run_check(*check, context, failed_reads), std::back_inserter(report.findings));
  }
  add_required_not_run(report);
  apply_waivers(report.findings, report.run);
  set_verdict(report);
}

}  // namespace rocecheck
