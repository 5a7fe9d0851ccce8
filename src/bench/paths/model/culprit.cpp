#include "bench/paths/model/culprit.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "rocecheck/text.h"

namespace rocecheck {
namespace {

void absorb(Culprit& kept, const Culprit& other) {
  if (kept.place != CulpritKind::link) {
    std::ranges::copy_if(other.addresses, std::back_inserter(kept.addresses),
                         [&](const std::string& address) { return !contains(kept.addresses, address); });
  }
  kept.flows.insert(kept.flows.end(), other.flows.begin(), other.flows.end());
  kept.routers.insert(other.routers.begin(), other.routers.end());
  kept.sources.insert(other.sources.begin(), other.sources.end());
  kept.destinations.insert(other.destinations.begin(), other.destinations.end());
  kept.avoided_by += other.avoided_by;
  kept.pinpointed = kept.pinpointed && other.pinpointed;
  kept.is_one_of = kept.is_one_of || other.is_one_of;
  kept.is_above_leaf = kept.is_above_leaf && other.is_above_leaf;
}

/// Makes one of those that `picks` takes, if `accepts` agrees to the result and to how many went into it.
void fold(std::vector<Culprit>& culprits, bool (*picks)(const Culprit&), bool (*accepts)(const Culprit&, std::size_t)) {
  const auto rest = std::ranges::stable_partition(culprits, picks).begin();
  const std::span picked(culprits.begin(), rest);
  if (picked.size() < 2) {
    return;
  }
  Culprit whole = picked.front();
  std::ranges::for_each(picked.subspan(1), [&](const Culprit& other) { absorb(whole, other); });
  if (accepts(whole, picked.size())) {
    picked.front() = std::move(whole);
    culprits.erase(culprits.begin() + 1, rest);
  }
}

bool is_port_of_spine(const Culprit& culprit) {
  return culprit.place == CulpritKind::router && culprit.is_spine && culprit.addresses.size() == 1;
}

/// A spine that passes nothing on, or serves just two leaves, shows as another router to each leaf.
bool can_be_one_spine(const Culprit& whole, std::size_t ports) {
  constexpr std::size_t most_apart = 4;
  return (ports <= whole.sources.size() || ports > most_apart || whole.has_silent_leaves()) &&
         std::ranges::includes(whole.sources, whole.destinations);
}

/// The way from a leaf to a spine.
bool is_uplink(const Culprit& culprit) {
  return culprit.place == CulpritKind::link && culprit.sources.size() == 1 &&
         culprit.routers.contains(*culprit.sources.begin());
}

/// A spine that does the harm as packets come in shows as one bad uplink of every leaf.
void fold_ingress(std::vector<Culprit>& culprits) {
  Culprit spine{.pinpointed = true, .is_spine = true};
  std::size_t uplinks = 0;
  for (Culprit port : culprits) {
    if (is_uplink(port)) {
      port.addresses.erase(port.addresses.begin());
      port.routers.erase(*port.sources.begin());
      absorb(spine, port);
      ++uplinks;
    }
  }
  if (uplinks > 1 && uplinks == spine.sources.size() && std::ranges::includes(spine.sources, spine.destinations)) {
    std::erase_if(culprits, is_uplink);
    culprits.push_back(std::move(spine));
  }
}

/// Over a bad uplink, what the leaf sends is harmed after the leaf, and what is sent to it after the spine.
void fold_uplink(std::vector<Culprit>& culprits) {
  if (culprits.size() != 2) {
    return;
  }
  const auto leaf = std::ranges::find_if(culprits, [](const Culprit& culprit) {
    return is_uplink(culprit) || (culprit.place == CulpritKind::beyond && culprit.routers == culprit.sources);
  });
  const auto spine = std::ranges::find_if(culprits, is_port_of_spine);
  if (leaf == culprits.end() || spine == culprits.end() || !spine->pinpointed || !spine->is_above_leaf ||
      leaf->sources.size() != 1 || spine->destinations != leaf->sources ||
      (spine->is_fed_by_leaf && !std::ranges::includes(leaf->routers, spine->routers))) {
    return;
  }
  if (leaf->place == CulpritKind::link) {
    spine->routers.clear();  // It has both of its ends.
  }
  absorb(*leaf, *spine);
  leaf->place = CulpritKind::link;
  culprits.erase(spine);
}

}  // namespace

std::vector<Culprit> fold_culprits(std::vector<Culprit> found) {
  std::vector<Culprit> culprits;
  for (Culprit& culprit : found) {
    const auto way_back = std::ranges::find_if(culprits, [&](const Culprit& other) {
      return other.place == culprit.place && other.routers == culprit.routers;
    });
    if (way_back == culprits.end()) {
      culprits.push_back(std::move(culprit));
    } else {
      absorb(*way_back, culprit);
    }
  }
  // All that is known of a silent spine is that it comes after each leaf.
  fold(
      culprits, [](const Culprit& culprit) { return culprit.place == CulpritKind::beyond; },
      [](const Culprit& /*whole*/, std::size_t /*leaves*/) { return true; });
  fold(culprits, is_port_of_spine, can_be_one_spine);
  fold_ingress(culprits);
  fold_uplink(culprits);
  return culprits;
}

std::string Culprit::subject() const {
  constexpr std::size_t most_named = 4;
  const std::string named = addresses.size() > most_named
                                ? fmt::format("{} and {} more addresses", addresses.front(), addresses.size() - 1)
                                : join(addresses, place == CulpritKind::link ? " to " : ", ");
  return place == CulpritKind::beyond ? "the hop after " + named : named;
}

}  // namespace rocecheck
