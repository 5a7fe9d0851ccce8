// Greedy set cover of the bad flows, which names a place only where the evidence leaves no other.
#include <algorithm>
#include <cmath>

#include "bench/paths/model/parts.h"
#include "rocecheck/text.h"

namespace rocecheck {
namespace {

/// The first hop that shows the damage, if the one before it does not. A rule may spare the probes, so none that shows
/// it is no evidence against the last router.
std::optional<std::size_t> first_harmed(const TracedFlow& traced, Symptom symptom) {
  const std::vector<TracedHop>& hops = traced.flow->hops;
  if (symptom == Symptom::loss || hops.empty()) {
    return std::nullopt;
  }
  if (symptom <= Symptom::oversize) {
    const auto lost = std::ranges::find_if(hops, &TracedHop::lost);
    const auto passed = [](const TracedHop& hop) { return hop.address && !hop.lost; };
    const bool stops =
        lost != hops.end() && lost != hops.begin() && passed(*(lost - 1)) && std::none_of(lost, hops.end(), passed);
    return stops ? std::optional(static_cast<std::size_t>(lost - hops.begin())) : std::nullopt;
  }
  const auto changed = std::ranges::find_if(hops, [&](const TracedHop& hop) {
    return hop.tclass && is_remarked(traced.sweep->tclass, *hop.tclass, symptom);
  });
  return changed != hops.end() && (changed == hops.begin() || (changed - 1)->tclass)
             ? std::optional(static_cast<std::size_t>(changed - hops.begin()))
             : std::nullopt;
}

/// The chance that `picked` flows, drawn blindly from `all`, would include `hit` or more of the `bad` ones.
double chance_of(int hit, int picked, int bad, int all) {
  const auto log_choose = [](int from, int taken) {
    return std::lgamma(from + 1) - std::lgamma(taken + 1) - std::lgamma(from - taken + 1);
  };
  double chance = 0;
  for (int count = hit; count <= std::min(picked, bad); ++count) {
    chance += std::exp(log_choose(bad, count) + log_choose(all - bad, picked - count) - log_choose(all, picked));
  }
  return chance;
}

}  // namespace

class TracedFabric::Search : Parts {
 public:
  Search(const TracedFabric& fabric, Symptom symptom) : Parts(fabric, symptom) {
    const auto is_bad = [this](const Route& route) { return verdict(route) == true; };
    if (std::ranges::none_of(fabric.routes_, is_bad)) {
      return;
    }
    find_parallel_links();
    for (const Route& route : fabric.routes_) {
      if (is_bad(route)) {
        add_bad(route);
      }
    }
    for (const Route& route : fabric.routes_) {
      if (verdict(route) == false) {
        add_good(route);
      }
    }
    for (const auto& [part, tally] : tallies_) {
      suspects_[part.kind] += tally.bad.size() >= 2 ? 1 : 0;
    }
  }

  Location run() {
    std::vector<Accusation> accusations;
    for (Accusation next = accuse(); !next.flows.empty(); next = accuse()) {
      next.avoided_by = avoiding(next);
      const auto pinpointed =
          std::ranges::count_if(next.flows, [&](std::size_t flow) { return bad_[flow].pinpointed; });
      next.pinpointed = pinpointed >= 2;
      const bool stands_out = next.pinpointed || ((next.avoided_by >= 2 || next.parts.size() == 1) &&
                                                  !may_be_a_silent_router(next) && is_beyond_chance(next));
      for (const std::size_t flow : next.flows) {
        bad_[flow].taken = true;
        bad_[flow].explained = stands_out;
      }
      if (stands_out && !is_stray(next, accusations)) {
        add_rivals(next);
        accusations.push_back(std::move(next));
      }
    }
    std::erase_if(accusations, [this](const Accusation& accusation) { return !is_borne_out(accusation); });
    std::vector<Culprit> found;
    std::ranges::transform(accusations, std::back_inserter(found), [this](const auto& one) { return describe(one); });
    Location location{fold_culprits(std::move(found))};
    location.unexplained = unexplained(location.culprits);
    return location;
  }

 private:
  struct BadFlow {
    const Route* route;
    bool pinpointed;
    bool taken = false;
    bool explained = false;
  };

  struct Tally {
    std::vector<std::size_t> bad;
    int good = 0;
  };

  /// The parts that explain these flows equally well.
  struct Accusation {
    std::vector<Part> parts;
    std::vector<std::size_t> flows;
    std::size_t avoided_by = 0;
    bool pinpointed = false;
    bool is_one_of = false;  ///< The parts are routers, and any one of them would do.
  };

  std::optional<bool> verdict(const Route& route) const {
    const auto& [sweep, flow] = route.traced;
    const std::optional<bool> bad = shows(*sweep, *flow, symptom_);
    // A short trial often misses a loss, so it clears nothing where enough longer ones can.
    constexpr int enough = 8;
    const auto is_proven = [](const PathFlow& other) { return other.retested && other.arrived >= other.sent; };
    if (symptom_ == Symptom::loss && bad == false && !flow->retested &&
        std::ranges::count_if(sweep->flows, is_proven) >= enough) {
      return std::nullopt;
    }
    // Where nothing at all passes, there is no path to compare with.
    return bad == true && symptom_ == Symptom::dead && count_flows(*sweep, symptom_).good == 0 ? std::nullopt : bad;
  }

  void add_bad(const Route& route) {
    const std::optional<std::size_t> harmed = first_harmed(route.traced, symptom_);
    for (const Part& part : parts_of(route, harmed)) {
      tallies_[part].bad.push_back(bad_.size());
    }
    bad_of_[route.traced.sweep].push_back(bad_.size());
    bad_.push_back({&route, harmed.has_value()});
  }

  void add_good(const Route& route) {
    for (const Part& part : parts_of(route, std::nullopt)) {
      if (const auto tally = tallies_.find(part); tally != tallies_.end()) {
        ++tally->second.good;
      }
    }
    if (!route.routers.empty() && bad_of_.contains(route.traced.sweep)) {
      good_of_[route.traced.sweep].push_back(&route);
    }
  }

  Accusation accuse() {
    // A flow may cross a lossy link unharmed, and none of the other faults. Bad flows are traced first, so
    // a good one has to count for several, or a spine would be blamed for one link that is bad both ways.
    const int good_weight = symptom_ == Symptom::loss ? 3 : 10;
    Accusation best;
    std::pair<std::ptrdiff_t, int> best_rank{0, 0};
    for (auto& [part, tally] : tallies_) {
      std::erase_if(tally.bad, [this](std::size_t flow) { return bad_[flow].taken; });
      const std::pair rank{std::ssize(tally.bad) - std::ptrdiff_t{good_weight} * tally.good, -tally.good};
      if (tally.bad.size() >= 2 && rank > best_rank) {
        best = {{part}, tally.bad};
        best_rank = rank;
      } else if (rank == best_rank && !best.flows.empty() && tally.bad == best.flows) {
        best.parts.push_back(part);
      }
    }
    std::erase_if(tallies_, [](const auto& entry) { return entry.second.bad.size() < 2; });
    return best;
  }

  std::set<const Sweep*> sweeps_of(const Accusation& accusation) const {
    std::set<const Sweep*> sweeps;
    for (const std::size_t flow : accusation.flows) {
      sweeps.insert(bad_[flow].route->traced.sweep);
    }
    return sweeps;
  }

  std::size_t avoiding(const Accusation& accusation) {
    std::size_t count = 0;
    for (const Sweep* sweep : sweeps_of(accusation)) {
      for (const Route* route : good_of_[sweep]) {
        count += avoids(*route, accusation.parts.front()) ? 1 : 0;
      }
    }
    return count;
  }

  /// Fisher's exact test of the flows that cross the part against those that might have and did not: others between
  /// the same ports or, where there are none, others of the same length. What other culprits explain is left out.
  bool is_beyond_chance(const Accusation& accusation) const {
    constexpr double most_by_chance = 0.001;
    const Part& part = accusation.parts.front();
    const std::set<const Sweep*> sweeps = sweeps_of(accusation);
    std::set<std::size_t> lengths;
    for (const std::size_t flow : accusation.flows) {
      lengths.insert(bad_[flow].route->routers.size());
    }
    std::array<std::array<int, 2>, 2> flows{};  // By whether they are bad, and whether they cross it.
    const auto count = [&](const Route& route, bool bad) {
      if (accusation.avoided_by > 0 ? sweeps.contains(route.traced.sweep) : lengths.contains(route.routers.size())) {
        const bool crosses = contains(parts_of(route, std::nullopt), part);
        flows[bad ? 1 : 0][crosses ? 1 : 0] += crosses || !may_hide(route, part) ? route.traced.flow->count() : 0;
      }
    };
    for (const Route& route : fabric_.routes_) {
      if (verdict(route) == false) {
        count(route, false);
      }
    }
    for (const BadFlow& bad : bad_) {
      if (!bad.explained) {
        count(*bad.route, true);
      }
    }
    const auto& [good, bad] = flows;
    const double chance = chance_of(bad[1], bad[1] + good[1], bad[0] + bad[1], bad[0] + bad[1] + good[0] + good[1]);
    return chance * suspects_.at(part.kind) <= most_by_chance;
  }

  /// Of the many flows that a bad link stops, a few seem to stop earlier, as their answers were lost.
  bool is_stray(const Accusation& accusation, const std::vector<Accusation>& earlier) const {
    constexpr std::size_t many_times = 10;
    return accusation.parts.front().kind == PartKind::beyond &&
           std::ranges::any_of(earlier, [&](const Accusation& other) {
             return other.parts.front().is_link() && other.flows.size() >= many_times * accusation.flows.size() &&
                    std::ranges::all_of(accusation.flows, [&](std::size_t flow) {
                      return may_hide(*bad_[flow].route, other.parts.front());
                    });
           });
  }

  /// With three tiers, the flows that share a router which answers may all share one that does not.
  bool may_be_a_silent_router(const Accusation& accusation) const {
    const Part& part = accusation.parts.front();
    return (part.kind == PartKind::middle || part.is_link()) &&
           std::ranges::all_of(accusation.flows, [this](std::size_t flow) {
             return !bad_[flow].pinpointed && is_silent_between_leaves(*bad_[flow].route);
           });
  }

  /// The parts that every one of these flows may have crossed, and that no more good flows did.
  std::set<Part> rivals_of(const Accusation& accusation) const {
    const auto seen_by = [this](std::size_t flow) {
      return parts_of(*bad_[flow].route, first_harmed(bad_[flow].route->traced, symptom_));
    };
    std::set<Part> rivals;
    for (const std::size_t flow : accusation.flows) {
      std::ranges::copy(seen_by(flow), std::inserter(rivals, rivals.end()));
    }
    const Part& best = accusation.parts.front();
    const auto is_off_the_link = [&](std::size_t flow) {
      const std::vector<int>& way = bad_[flow].route->routers;
      return best.is_link() && !(contains(way, best.at) && contains(way, far_end(best)));
    };
    // A faint loss spares some flows by luck, so a part stays a suspect if its other flows are as often bad as good.
    const auto is_cleared = [&](const Tally& tally) {
      const std::ptrdiff_t lucky = std::max<std::ptrdiff_t>(std::ranges::count_if(tally.bad, is_off_the_link), 1);
      return tally.good > tallies_.at(best).good + (symptom_ == Symptom::loss ? lucky : 0);
    };
    std::erase_if(rivals, [&](const Part& part) {
      const auto tally = tallies_.find(part);
      return tally == tallies_.end() || is_cleared(tally->second) ||
             std::ranges::any_of(accusation.flows, [&](std::size_t flow) {
               return !contains(seen_by(flow), part) && (bad_[flow].pinpointed || !may_hide(*bad_[flow].route, part));
             });
    });
    return rivals;
  }

  /// The routers next to one leaf of these flows, if their link to it is no suspect only because the traces do not
  /// show it: the leaf is silent, or a router under a third tier answers from several ports.
  std::set<Part> over_unseen_link(const Accusation& accusation, bool is_source) const {
    const std::size_t length = bad_[accusation.flows.front()].route->routers.size();
    std::set<Part> routers;
    bool is_silent = true;
    for (const std::size_t flow : accusation.flows) {
      const std::vector<int>& way = bad_[flow].route->routers;
      if (bad_[flow].pinpointed || way.size() != length || length < 3) {
        return {};
      }
      is_silent = is_silent && way[is_source ? 0 : length - 1] == none;
      routers.insert({PartKind::middle, way[is_source ? 1 : length - 2]});
    }
    routers.erase({PartKind::middle, none});
    const bool has_ports = !is_source && length > 3;
    const auto is_cleared = [&](const Sweep* sweep) {
      const auto good = good_of_.find(sweep);
      return good != good_of_.end() && std::ranges::any_of(good->second, [&](const Route* route) {
               return route->routers.size() == length &&
                      routers.contains({PartKind::middle, route->routers[is_source ? 1 : length - 2]});
             });
    };
    const bool is_suspect = routers.size() == 1 ? is_silent : has_ports;
    return is_suspect && std::ranges::none_of(sweeps_of(accusation), is_cleared) ? routers : std::set<Part>{};
  }

  /// Where the traces cannot choose between places, accuses the fewest routers that each of them is or is a link of.
  void add_rivals(Accusation& accusation) const {
    const Part best = accusation.parts.front();
    std::set<Part> rivals = rivals_of(accusation);
    if (accusation.avoided_by > 0) {
      rivals.merge(over_unseen_link(accusation, true));
      rivals.merge(over_unseen_link(accusation, false));
    }
    std::erase_if(rivals, [](const Part& part) { return !part.is_router() && !part.is_link(); });
    const auto is_same_link = [&](const Part& part) {
      return part.is_link() && part.at == best.at && far_end(part) == far_end(best);
    };
    if (best.kind >= PartKind::beyond || (best.is_link() && std::ranges::all_of(rivals, is_same_link))) {
      return;
    }
    std::vector<Part> routers;
    const auto is_accused = [&](int router) { return std::ranges::find(routers, router, &Part::at) != routers.end(); };
    for (const Part& part : rivals) {  // The routers come first.
      if (is_accused(part.at) || (part.is_link() && is_accused(far_end(part)))) {
        continue;
      }
      const bool climbs = part.is_link() && fabric_.routers_.at(far_end(part)).tier > fabric_.routers_.at(part.at).tier;
      routers.push_back(part.is_link() ? Part{PartKind::middle, climbs ? far_end(part) : part.at} : part);
    }
    accusation.is_one_of = routers.size() > 1;
    accusation.parts = std::move(routers);
  }

  /// Bad flows that are strewn over many paths show that the traces do not follow them, or that the loss is general.
  bool is_borne_out(const Accusation& accusation) const {
    constexpr double least_explained = 0.85;
    constexpr int least_lost = 8;
    double explained = 0;
    double all = 0;
    for (const Sweep* sweep : sweeps_of(accusation)) {
      for (const std::size_t index : bad_of_.at(sweep)) {
        const BadFlow& bad = bad_[index];
        const PathFlow& flow = *bad.route->traced.flow;
        const int weight = symptom_ == Symptom::loss ? flow.sent - flow.arrived : 1;
        explained += bad.explained ? weight : 0;
        all += bad.explained || bad.pinpointed || is_whole(*bad.route) ? weight : 0;
      }
    }
    return explained >= least_explained * all && (symptom_ != Symptom::loss || explained >= least_lost);
  }

  /// The address by which this flow knows a router.
  std::string_view name_on(const Route& route, int router) const {
    const auto hop = static_cast<std::size_t>(std::ranges::find(route.routers, router) - route.routers.begin());
    return fabric_.names_[hop < route.addresses.size() && route.addresses[hop] != none ? route.addresses[hop] : router];
  }

  /// The one spine that reaches this leaf and that the leaf never reaches. An uplink whose spine is not seen to reach
  /// the leaf may be that very spine under another address.
  int missing_uplink(int leaf) const {
    const auto is_one_way = [&](const auto& link) {
      return link.first == leaf && !fabric_.links_.contains({link.second, leaf});
    };
    if (std::ranges::any_of(fabric_.links_, is_one_way)) {
      return none;
    }
    auto missing = fabric_.uncrossed();
    std::erase_if(missing, [leaf](const auto& link) { return link.first != leaf; });
    return missing.size() == 1 ? missing.front().second : none;
  }

  void add_flow(const Route& route, const std::vector<Part>& parts, Culprit& culprit) const {
    culprit.flows.push_back(route.traced);
    if (!route.routers.empty()) {
      culprit.sources.insert(route.routers.front());
      culprit.destinations.insert(route.routers.back());
    }
    for (const Part& part : parts) {
      // A leaf goes by the address that its hosts know.
      const std::string_view name = part.kind == PartKind::middle ? name_on(route, part.at) : fabric_.names_[part.at];
      if (part.is_router() && !contains(culprit.addresses, name)) {
        culprit.routers.insert(part.at);
        culprit.addresses.emplace_back(name);
      }
    }
  }

  Culprit describe(const Accusation& accusation) const {
    Culprit culprit{
        .avoided_by = accusation.avoided_by, .pinpointed = accusation.pinpointed, .is_one_of = accusation.is_one_of};
    for (const std::size_t flow : accusation.flows) {
      add_flow(*bad_[flow].route, accusation.parts, culprit);
    }
    const Part& part = accusation.parts.front();
    if (part.is_router()) {
      culprit.is_spine = fabric_.routers_.at(part.at).tier > 0;
      culprit.is_above_leaf = std::ranges::all_of(accusation.flows, [&](std::size_t flow) {
        const std::vector<int>& way = bad_[flow].route->routers;
        return way.size() > 2 && way[way.size() - 2] == part.at;
      });
      culprit.is_fed_by_leaf = fabric_.links_.contains({*culprit.destinations.begin(), part.at});
      return culprit;
    }
    const Route& route = *bad_[accusation.flows.front()].route;
    culprit.place = part.kind > PartKind::beyond ? CulpritKind::host : CulpritKind::beyond;
    culprit.addresses.emplace_back(name_on(route, part.at));
    culprit.routers.insert(part.at);
    int onward = part.kind == PartKind::beyond ? missing_uplink(part.at) : none;
    onward = part.is_link() ? far_end(part) : onward;
    if (onward != none) {
      culprit.place = CulpritKind::link;
      culprit.addresses.emplace_back(name_on(route, onward));
      culprit.routers.insert(onward);
    }
    return culprit;
  }

  /// Beside a culprit, only the sweeps whose traces show that they do not cross it.
  std::vector<const Sweep*> unexplained(const std::vector<Culprit>& culprits) const {
    std::set<const Sweep*> explained;
    for (const Culprit& culprit : culprits) {
      std::ranges::transform(culprit.flows, std::inserter(explained, explained.end()), &TracedFlow::sweep);
    }
    const auto is_elsewhere = [&](std::size_t flow) {
      const Route& route = *bad_[flow].route;
      return (route.routers.empty() || is_whole(route)) && std::ranges::none_of(culprits, [&](const Culprit& culprit) {
               return std::ranges::all_of(culprit.routers, [&](int router) { return contains(route.routers, router); });
             });
    };
    std::vector<const Sweep*> left;
    for (const Sweep& sweep : *fabric_.sweeps_) {
      const auto traced = bad_of_.find(&sweep);
      if (!explained.contains(&sweep) && count_flows(sweep, symptom_).bad > 0 &&
          (culprits.empty() || traced == bad_of_.end() || std::ranges::any_of(traced->second, is_elsewhere))) {
        left.push_back(&sweep);
      }
    }
    return left;
  }

  std::vector<BadFlow> bad_;
  std::map<Part, Tally> tallies_;
  std::map<PartKind, int> suspects_;  ///< The more there are, the likelier that one of them looks guilty.
  std::map<const Sweep*, std::vector<std::size_t>> bad_of_;
  std::map<const Sweep*, std::vector<const Route*>> good_of_;
};

Location TracedFabric::locate(Symptom symptom) const { return Search(*this, symptom).run(); }

}  // namespace rocecheck
