#include "checks/path/faults.h"

#include <span>

#include "checks/bench/paths.h"
#include "node/model/roce_class.h"
#include "switch/model/port_addresses.h"

namespace rocecheck {
namespace {

constexpr std::array<std::pair<Symptom, const char*>, 3> checks_of_lost_traffic{
    {{Symptom::dead, "path.reach"}, {Symptom::oversize, "path.mtu"}, {Symptom::loss, "path.loss"}}};

const std::vector<Sweep>& sweeps_in(const Context& context) { return context.inventory.sections.get(paths_section); }

const Location& location_of(const Context& context, Symptom symptom) {
  using Locations = std::map<Symptom, Location>;
  return context
      .once<Locations>([](const Context& whole) {
        Locations locations;
        for (const Symptom each : all_symptoms) {
          locations[each] = traced_fabric(whole).locate(each);
        }
        return locations;
      })
      .at(symptom);
}

bool lies_on(const Sweep& sweep, const BenchPath& path) {
  return std::minmax(sweep.from, sweep.to) == std::minmax(path.from.name, path.to.name);
}

/// The check that names what stopped all traffic between the sweep's ports.
std::optional<std::string> cause_of_stop(const Context& context, const Sweep& sweep) {
  for (const BenchPath* path : tested_paths(context)) {
    if (lies_on(sweep, *path) && path->fault) {
      return check_for_fault(context, *path);
    }
  }
  return std::nullopt;
}

/// Where no flow at all gets through, the tests of one flow have more to say.
bool is_for_other_checks(const Sweep& sweep, Symptom symptom) {
  return symptom <= Symptom::oversize && count_flows(sweep, symptom).good == 0;
}

const PathFlow& first_bad(const Sweep& sweep, Symptom symptom) {
  return *std::ranges::find_if(sweep.flows, [&](const PathFlow& flow) { return shows(sweep, flow, symptom) == true; });
}

class Reporter {
 public:
  Reporter(const Context& context, const SymptomRule& rule, Findings& out)
      : context_(context), rule_(rule), out_(out), is_fleet_(context.run.has(Scope::fleet)) {}

  void run() {
    const std::vector<const Sweep*> ran = sweeps_that_ran(context_, out_);
    const Location& location = location_of(context_, rule_.symptom);
    for (const Culprit& culprit : location.culprits) {
      blame(culprit, location.culprits.size() == 1);
    }
    Groups unlocated;
    Groups blind;
    Groups healthy;
    for (const Sweep* sweep : location.unexplained) {
      (is_for_other_checks(*sweep, rule_.symptom) ? blind : unlocated)[group_of(*sweep)].push_back(sweep);
    }
    std::set<std::string> harmed;
    for (const Sweep* sweep : ran) {
      if (const FlowCount count = count_flows(*sweep, rule_.symptom); count.bad > 0) {
        harmed.insert(group_of(*sweep));
      } else {
        (count.good > 0 ? healthy : blind)[group_of(*sweep)].push_back(sweep);
      }
    }
    for (const auto& [subject, sweeps] : unlocated) {
      report_unlocated(subject, sweeps);
    }
    for (const auto& [subject, sweeps] : blind) {
      harmed.insert(subject);
      report_blind(subject, sweeps);
    }
    for (const auto& [subject, sweeps] : healthy) {
      if (!harmed.contains(subject)) {
        out_.pass(subject, {.message = fmt::format("all {} flows {}", total(sweeps).good, rule_.healthy)});
      }
    }
  }

 private:
  using Sweeps = std::vector<const Sweep*>;
  using Groups = std::map<std::string, Sweeps>;

  /// Both directions share a finding, and so does a whole fleet.
  std::string group_of(const Sweep& sweep) const {
    const auto& [one, other] = std::minmax(sweep.from, sweep.to);
    return is_fleet_ ? "" : one + " and " + other;
  }

  FlowCount total(const Sweeps& sweeps) const {
    FlowCount sum;
    for (const Sweep* sweep : sweeps) {
      const FlowCount count = count_flows(*sweep, rule_.symptom);
      sum = {sum.bad + count.bad, sum.good + count.good};
    }
    return sum;
  }

  /// Such as "29 of 115 flows (25 %) from node1/mlx5_0 to node2/mlx5_0".
  std::string extent(const Sweeps& sweeps) const {
    std::set<std::pair<std::string, std::string>> pairs;
    for (const Sweep* sweep : sweeps) {
      pairs.insert(std::minmax(sweep->from, sweep->to));
    }
    std::string where = "from " + sweeps.front()->subject();
    if (pairs.size() > 1) {
      where = fmt::format("of {} pairs, such as {}", pairs.size(), sweeps.front()->subject());
    } else if (sweeps.size() > 1) {
      where = fmt::format("both ways between {} and {}", sweeps.front()->from, sweeps.front()->to);
    }
    const auto [bad, good] = total(sweeps);
    // Only some of the flows that lose packets are tried again, so their share is not known.
    return rule_.symptom == Symptom::loss ? fmt::format("{} or more flows {}", bad, where)
                                          : fmt::format("{} of {} flows ({:.0f} %) {}", bad, bad + good,
                                                        100.0 * bad / std::max(bad + good, 1), where);
  }

  std::string failing_ports(const Sweep& sweep) const {
    constexpr std::size_t most = 6;
    std::vector<int> ports;
    for (const PathFlow& flow : sweep.flows) {
      if (flow.source_port && ports.size() < most && shows(sweep, flow, rule_.symptom) == true) {
        ports.push_back(*flow.source_port);
      }
    }
    return ports.empty() ? "the driver does not tell their source ports"
                         : fmt::format("from {}, UDP source ports such as {}", sweep.from_address, join(ports));
  }

  std::string reproduction(const Sweep& sweep, const PathFlow& flow) const {
    if (!flow.source_port || sweep.plain_udp) {
      return fmt::format("To reproduce it, on {}: rocecheck bench {} --test paths --device {}", sweep.from,
                         shell_word(sweep.to_address), shell_word(sweep.device));
    }
    if (rule_.symptom > Symptom::loss) {
      return fmt::format("To follow one flow, on {}: traceroute -n -U -p {} --sport={} -t {} -s {} {}", sweep.from,
                         roce_udp_port, *flow.source_port, sweep.tclass, shell_word(sweep.from_address),
                         shell_word(sweep.to_address));
    }
    return fmt::format("To reproduce it, on {}: ib_write_bw -d {} -x {} --tclass={} --flow_label={} {}", sweep.from,
                       shell_word(sweep.device), sweep.gid_index.value_or(0), sweep.tclass,
                       label_for(*flow.source_port), shell_word(sweep.to_address));
  }

  std::string place_of(const Culprit& culprit) const {
    const auto& known = context_.inventory.sections.get(port_addresses_section);
    constexpr std::size_t most = 4;
    std::vector<std::string> names;
    for (std::size_t index = 0; index < std::min(culprit.addresses.size(), most); ++index) {
      const std::string& address = culprit.addresses[index];
      const auto owner = std::ranges::find(known, address, &PortAddress::address);
      names.push_back(owner == known.end() ? address : fmt::format("{} ({})", address, owner->place()));
    }
    const char* more = culprit.addresses.size() > most ? " and more" : "";
    switch (culprit.place) {
      case CulpritKind::router:
        if (culprit.is_one_of) {
          return fmt::format("one of {}{}, which the traces cannot choose between, or a link of it", join(names), more);
        }
        if (culprit.routers.size() > std::max<std::size_t>(culprit.sources.size(), 2)) {
          return fmt::format("the router or routers that answer as {}{}, or their links", join(names, " and "), more);
        }
        return fmt::format(
            "{} as {}{}, or a link of it",
            culprit.routers.size() == 2 ? "the router, or the two, answering" : "the router that answers",
            join(names, " and "), more);
      case CulpritKind::link:
        return "the link from " + join(names, " to ");
      case CulpritKind::beyond:
        return fmt::format("a link onward from {}{}, or the silent router at its end", join(names, " and "), more);
      default:
        return fmt::format("the port {}, its cable or {}", names.front(),
                           culprit.has_silent_leaves() ? "its switch, which sends no ICMP" : "its switch port");
    }
  }

  Status gravest(const Sweeps& sweeps, bool located) const {
    Status worst = Status::unknown;
    for (const Sweep* sweep : sweeps) {
      const Status status = rule_.gravity(context_, *sweep, located);
      worst = worst == Status::fail || status == Status::unknown ? worst : status;
    }
    return worst;
  }

  void add(const std::string& subject, const Sweeps& sweeps, bool located, Detail detail) {
    const Status status = gravest(sweeps, located);
    detail.observed = total(sweeps).bad;
    detail.expected = 0;
    detail.evidence = failing_ports(*sweeps.front());
    out_.add(status, subject, std::move(detail));
    if (status == Status::unknown) {
      out_.advisory();
    }
  }

  void blame(const Culprit& culprit, bool is_alone) {
    std::set<const Sweep*> distinct;
    std::ranges::transform(culprit.flows, std::inserter(distinct, distinct.end()), &TracedFlow::sweep);
    const Sweeps sweeps(distinct.begin(), distinct.end());
    const auto& [sweep, flow] = culprit.flows.front();
    std::string grounds = fmt::format("{} that were traced {}", culprit.flows.size(),
                                      culprit.pinpointed ? "are unharmed up to there" : "share it");
    grounds += culprit.avoided_by > 0 ? fmt::format(", and {} good ones avoid it", culprit.avoided_by) : "";
    add(culprit.subject(), sweeps, true,
        {.message = fmt::format("{} on {}. {} is at {}: {}", rule_.harm(*sweep, *flow), extent(sweeps),
                                is_alone ? "The fault" : "One of the faults", place_of(culprit), grounds),
         .fix = fmt::format("At {}, {} {}", culprit.subject(), rule_.advice, reproduction(*sweep, *flow))});
  }

  std::string why_no_hop(const Sweep& sweep) const {
    const auto any_hop = [&](bool (*holds)(const TracedHop&)) {
      return std::ranges::any_of(sweep.flows,
                                 [&](const PathFlow& flow) { return std::ranges::any_of(flow.hops, holds); });
    };
    if (sweep.routers == 0) {
      return "there is no router on the way, and bridges cannot be traced";
    }
    if (!sweep.routers || !first_bad(sweep, rule_.symptom).source_port) {
      return "these flows cannot be traced";
    }
    if (!any_hop([](const TracedHop& hop) { return hop.address.has_value(); })) {
      return "the routers send no ICMP";
    }
    if (rule_.symptom > Symptom::loss && !any_hop([](const TracedHop& hop) { return hop.tclass.has_value(); })) {
      return "only root sees the marking at each router";
    }
    return "the traces single none out";
  }

  void report_unlocated(const std::string& subject, const Sweeps& sweeps) {
    const Sweep& sweep = *sweeps.front();
    const PathFlow& flow = first_bad(sweep, rule_.symptom);
    add(subject, sweeps, false,
        {.message = fmt::format("{} on {}: {}. No hop is named: {}", rule_.harm(sweep, flow), extent(sweeps),
                                failing_ports(sweep), why_no_hop(sweep)),
         .fix = fmt::format("At each switch on the way, {} {}", rule_.advice, reproduction(sweep, flow))});
  }

  /// No flow was good, or none could tell.
  void report_blind(const std::string& subject, const Sweeps& sweeps) {
    const Sweep& sweep = *sweeps.front();
    const bool is_cut_off = count_flows(sweep, Symptom::dead).good == 0;
    const bool has_bad = count_flows(sweep, rule_.symptom).bad > 0;
    if (const auto cause = cause_of_stop(context_, sweep); cause && (is_cut_off || has_bad)) {
      out_.blocked(subject, *cause);
    } else if (has_bad && !sweep.plain_udp && !is_fleet_) {
      report_unlocated(subject, sweeps);
    } else if (is_fleet_ && !sweep.plain_udp && (is_cut_off || has_bad)) {
      out_.blocked(subject, "fleet.mesh");
    } else {
      out_.unknown(subject, {.message = fmt::format("no {} from {} showed it",
                                                    sweep.plain_udp ? "UDP packet" : "UD datagram", sweep.subject())});
      out_.advisory();
    }
  }

  const Context& context_;
  const SymptomRule& rule_;
  Findings& out_;
  bool is_fleet_;
};

}  // namespace

const TracedFabric& traced_fabric(const Context& context) {
  return context.once<TracedFabric>([](const Context& whole) { return TracedFabric(sweeps_in(whole)); });
}

void report_symptom(const Context& context, const SymptomRule& rule, Findings& out) {
  Reporter(context, rule, out).run();
}

std::vector<const Sweep*> sweeps_that_ran(const Context& context, Findings& out) {
  std::vector<const Sweep*> ran;
  std::vector<const Sweep*> missed;
  for (const Sweep& sweep : sweeps_in(context)) {
    const bool is_way_back = !missed.empty() && missed.back()->from == sweep.to && missed.back()->to == sweep.from;
    if (!sweep.not_run) {
      ran.push_back(&sweep);
    } else if (!is_way_back) {
      missed.push_back(&sweep);
    }
  }
  if (context.run.has(Scope::fleet) && !missed.empty()) {
    out.unknown("", {.message = fmt::format("{} not swept; {} because {}", counted(missed.size(), "pair"),
                                            missed.front()->subject(), *missed.front()->not_run)});
    if (!ran.empty()) {
      out.advisory();  // Other pairs cross the same links, and fleet.coverage names the ports that are left out.
    }
    return ran;
  }
  for (const Sweep* sweep : missed) {
    if (const auto cause = cause_of_stop(context, *sweep)) {
      out.blocked(sweep->subject(), *cause);
      continue;
    }
    out.unknown(sweep->subject(), {.message = "the paths were not swept: " + *sweep->not_run,
                                   .fix = sweep->older_server ? "Run this release of rocecheck at both ends." : ""});
    if (sweep->older_server && context.run.has(Scope::node)) {
      out.advisory();  // The tests that it knows have run.
    }
  }
  return ran;
}

std::optional<std::string> cause_in_paths(const Context& context, const BenchPath& path) {
  if (!path.ends_with(FaultKind::path)) {
    return std::nullopt;
  }
  for (const auto& [symptom, id] : std::span(checks_of_lost_traffic).first(2)) {
    for (const Sweep& sweep : sweeps_in(context)) {
      const Location& location = location_of(context, symptom);
      if (lies_on(sweep, path) && count_flows(sweep, symptom).bad > 0 &&
          !(is_for_other_checks(sweep, symptom) && contains(location.unexplained, &sweep))) {
        return id;
      }
    }
  }
  return std::nullopt;
}

const std::map<std::string, std::string>& ports_with_bad_paths(const Context& context) {
  struct Causes {
    std::map<std::string, std::string> by_port;
  };
  const auto make = [](const Context& whole) {
    Causes causes;
    for (const auto& [symptom, id] : checks_of_lost_traffic) {
      const Location& location = location_of(whole, symptom);
      const std::set<const Sweep*> unexplained(location.unexplained.begin(), location.unexplained.end());
      for (const Sweep& sweep : sweeps_in(whole)) {
        const bool is_elsewhere =
            unexplained.contains(&sweep) && (symptom == Symptom::loss || is_for_other_checks(sweep, symptom));
        if (!is_elsewhere && count_flows(sweep, symptom).bad > 0) {
          causes.by_port.try_emplace(sweep.from, id);
          causes.by_port.try_emplace(sweep.to, id);
        }
      }
    }
    return causes;
  };
  return context.once<Causes>(make).by_port;
}

}  // namespace rocecheck
