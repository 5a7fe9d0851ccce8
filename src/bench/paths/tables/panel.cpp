// The fabric as it was traced: leaves below, spines above, and what is to blame in red.
#include "core/render/panel.h"

#include <fmt/format.h>

#include "bench/paths/model/traced_fabric.h"
#include "rocecheck/registry.h"
#include "rocecheck/text.h"

namespace rocecheck::fabric_panel {
namespace {

constexpr double width = 760;
constexpr double tier_height = 110;
constexpr double margin = 28;
constexpr std::size_t most_labels = 8;
constexpr std::size_t most_healthy_links = 2500;

using Ends = std::pair<int, int>;

struct Spot {
  double x = 0;
  double y = 0;
  bool labelled = false;
};

struct Blamed {
  std::set<int> routers;
  std::set<Ends> links;
};

Blamed blamed_in(const TracedFabric& fabric) {
  Blamed blamed;
  for (const Symptom symptom : all_symptoms) {
    for (const Culprit& culprit : fabric.locate(symptom).culprits) {
      if (culprit.place == CulpritKind::link) {
        blamed.links.emplace(*culprit.routers.begin(), *culprit.routers.rbegin());
      } else if (culprit.place == CulpritKind::router) {
        blamed.routers.insert(culprit.routers.begin(), culprit.routers.end());
      }
    }
  }
  return blamed;
}

std::map<int, Spot> lay_out(const TracedFabric& fabric, std::size_t top_tier) {
  std::map<std::size_t, std::vector<int>> tiers;
  for (const auto& [number, router] : fabric.routers()) {
    tiers[router.tier].push_back(number);
  }
  std::map<int, Spot> spots;
  for (auto& [tier, members] : tiers) {
    std::ranges::sort(members, natural_less, [&](int member) { return fabric.routers().at(member).address; });
    for (std::size_t place = 0; place < members.size(); ++place) {
      spots[members[place]] = {width * (static_cast<double>(place) + 0.5) / static_cast<double>(members.size()),
                               margin + tier_height * static_cast<double>(top_tier - tier),
                               members.size() <= most_labels};
    }
  }
  return spots;
}

void draw(const Report& report, Element page) {
  const TracedFabric fabric(report.inventory.sections.get(paths_section));
  if (fabric.links().empty()) {
    return;
  }
  std::size_t top_tier = 0;
  for (const auto& entry : fabric.routers()) {
    top_tier = std::max(top_tier, entry.second.tier);
  }
  const std::map<int, Spot> spots = lay_out(fabric, top_tier);
  const Blamed blamed = blamed_in(fabric);
  const Element section = add_section(page, "The fabric as traced");
  const Element svg = section.add("svg", "fabric").set("role", "img").set("aria-label", "Routers and their links");
  svg.set("viewBox", fmt::format("0 0 {} {}", width, 2 * margin + tier_height * static_cast<double>(top_tier)));
  const auto segment = [&](const Ends& link) {
    const Spot& from = spots.at(link.first);
    const Spot& to = spots.at(link.second);
    return fmt::format("M{:.0f} {:.0f}L{:.0f} {:.0f}", from.x, from.y, to.x, to.y);
  };
  std::set<Ends> cables;
  std::string healthy;
  for (const auto& [from, to] : fabric.links()) {
    if (cables.insert(std::minmax(from, to)).second && cables.size() <= most_healthy_links) {
      healthy += segment({from, to});
    }
  }
  svg.add("path").set("d", healthy);
  for (const Ends& link : blamed.links) {
    svg.add("path", "bad")
        .set("d", segment(link))
        .add("title")
        .text(fabric.routers().at(link.first).address + " and " + fabric.routers().at(link.second).address);
  }
  for (const auto& [number, spot] : spots) {
    const TracedRouter& router = fabric.routers().at(number);
    const bool bad = blamed.routers.contains(number);
    const Element dot = svg.add("circle", bad ? "bad" : "").set("cx", spot.x).set("cy", spot.y);
    dot.set("r", spot.labelled || bad ? 7 : 2.5).add("title").text(router.address);
    if (spot.labelled) {
      svg.add("text").set("x", spot.x).set("y", spot.y + (router.tier == 0 ? 21 : -13)).text(router.address);
    }
  }
  section.add("p", "note")
      .text(fmt::format("{} and {}, with the leaves below. Red marks what is to blame. A spine "
                        "appears once for each of its addresses unless the traces show them to be one router.",
                        counted(spots.size(), "router"), counted(cables.size(), "link")));
}

const Registration registration{Panel{.order = 35, .draw = draw, .style = R"css(
svg.fabric { width: 100%; height: auto; break-inside: avoid; }
svg.fabric path { fill: none; stroke: var(--muted); stroke-width: .5; }
svg.fabric path.bad { stroke: var(--fail); stroke-width: 3; }
svg.fabric circle { fill: var(--muted); } svg.fabric circle.bad { fill: var(--fail); }
svg.fabric text { font-size: 11px; text-anchor: middle; fill: var(--ink); }
)css"}};

}  // namespace
}  // namespace rocecheck::fabric_panel
