#include "plan/model/planned_link.h"

#include <array>
#include <tuple>

#include "core/model/throughput.h"

namespace rocecheck {
namespace {

constexpr int large_message_bytes = 1 << 20;
constexpr double usual_floor_percent = 85;

bool takes(Shape cage, Shape plug) { return cage == plug || (cage == Shape::qsfp_dd && plug == Shape::qsfp); }

/// Whether a cable with the same plug at both ends joins them. A twin-port OSFP cage holds two links, so it does not.
bool straight(const Wiring& wiring) {
  const Shape nic = wiring.nic.cage->shape;
  const Shape other = wiring.switch_end.cage->shape;
  return (takes(other, nic) || takes(nic, other)) &&
         (nic != Shape::osfp || wiring.nic.lanes() >= wiring.switch_end.lanes());
}

Fit fit_of_plugs(const Wiring& wiring, const PlanRow& row, const Catalogue& parts) {
  const CableDetails& cable = row.cable_details;
  const auto at_nic = [&](const std::string& plug) {
    return fits(find_named(parts.cages, plug), wiring.nic, LinkEnd::adapter, wiring.nic_lane_gbps,
                wiring.medium->speed_gbps);
  };
  const auto at_switch = [&](const std::string& plug) {
    return fits(find_named(parts.cages, plug), wiring.switch_end, LinkEnd::switch_, wiring.switch_lane_gbps,
                wiring.medium->speed_gbps);
  };
  if (row.quoted && wiring.medium->kind == CableKind::optical) {  // The switch's module has a line of its own.
    const int lanes = cable.branches.value_or(1) * wiring.medium->speed_gbps / wiring.nic_lane_gbps;
    return std::ranges::all_of(cable.plugs, at_nic) && lanes <= wiring.nic.lanes() ? Fit::yes : Fit::no;
  }
  const std::string& one = cable.plugs.front();
  const std::string& other = cable.plugs.back();
  if ((at_nic(one) && at_switch(other)) || (at_nic(other) && at_switch(one))) {
    return Fit::yes;
  }
  if (cable.plugs.size() > 1 || !(at_nic(one) || at_switch(one))) {
    return Fit::no;
  }
  if (cable.breakout) {
    return Fit::yes;
  }
  return wiring.medium->kind == CableKind::optical ? Fit::half_described : Fit::no;
}

Fit fit_of(const Wiring& wiring, const PlanRow& row, const Catalogue& parts) {
  const CableDetails& cable = row.cable_details;
  const bool pluggable = wiring.nic.cage->shape != Shape::rj45 && wiring.switch_end.cage->shape != Shape::rj45;
  if (!pluggable || (cable.breakout && cable.branches.value_or(2) > wiring.room())) {
    return Fit::no;
  }
  if (!cable.plugs.empty()) {
    return fit_of_plugs(wiring, row, parts);
  }
  if (cable.breakout || wiring.medium->kind == CableKind::optical) {
    return Fit::yes;
  }
  const bool like_plugs = straight(wiring) || wiring.nic.cage->shape == wiring.switch_end.cage->shape;
  const bool too_wide = cable.speed_gbps > wiring.nic.cage->lanes * wiring.nic.cage->lane_gbps;
  return like_plugs && !too_wide ? Fit::yes : Fit::half_described;
}

int links_per_cage(const Wiring& wiring, const PlanRow& row) {
  const CableDetails& cable = row.cable_details;
  if (row.quoted && row.quoted->links_per_cage) {
    return *row.quoted->links_per_cage;
  }
  const bool one_far_end = straight(wiring) || (!cable.plugs.empty() && wiring.medium->kind != CableKind::optical);
  return cable.branches.value_or(one_far_end && !cable.breakout ? 1 : wiring.room());
}

}  // namespace

bool seats(const Cage& plug, const Socket& socket, LinkEnd end) {
  const OsfpTop top = end == LinkEnd::adapter ? OsfpTop::flat : OsfpTop::finned;
  return takes(socket.cage->shape, plug.shape) && plug.top.value_or(top) == top;
}

bool fits(const Cage* plug, const Socket& socket, LinkEnd end, int lane_gbps, int speed_gbps) {
  return plug != nullptr && seats(*plug, socket, end) && lane_gbps <= plug->lane_gbps &&
         speed_gbps <= lane_gbps * plug->lanes;
}

std::vector<Socket> sockets_of(const SwitchProduct& product, const Catalogue& parts) {
  std::vector<Socket> sockets;
  sockets.reserve(product.ports.size());
  for (const PortGroup& group : product.ports) {
    sockets.push_back({&group, find_named(parts.cages, group.cage)});
  }
  return sockets;
}

Hardware hardware_named(const Profiles& profiles, const std::string& model) {
  for (const Profile& profile : profiles.all) {
    if (const NicModel* found = profile.find_model(model)) {
      return {.profile = &profile, .model = found};
    }
  }
  return {};
}

std::vector<int> Socket::lane_rates(int speed_gbps) const {
  // Speed and lane rate, as IEEE 802.3 and the Ethernet Technology Consortium pair them.
  static constexpr std::array<std::pair<int, int>, 16> modes{{{10, 10},
                                                              {25, 25},
                                                              {40, 10},
                                                              {50, 25},
                                                              {50, 50},
                                                              {100, 25},
                                                              {100, 50},
                                                              {100, 100},
                                                              {200, 50},
                                                              {200, 100},
                                                              {400, 50},
                                                              {400, 100},
                                                              {400, 200},
                                                              {800, 100},
                                                              {800, 200},
                                                              {1600, 200}}};
  std::vector<int> rates;
  for (const auto& [speed, lane] : modes) {
    if (speed == speed_gbps && speed <= top_gbps() && lane <= lane_gbps() && speed / lane <= lanes()) {
      rates.push_back(lane);
    }
  }
  return rates;
}

int Wiring::capacity() const {
  const int links = switch_end.group->count.value_or(1) * std::max(links_per_cage, 1);
  return std::min(links, switch_end.group->max_links.value_or(links));
}

PlannedLink::PlannedLink(const Plan& plan, std::size_t index, const Profiles& profiles)
    : row(&plan.rows.at(index)),
      parts(&plan.parts),
      subject(item_name(index)),
      hardware(hardware_named(profiles, row->nic.name)),
      adapter(find_named(parts->adapters, row->nic.name)),
      board(adapter == nullptr ? nullptr : find_named(adapter->boards, row->nic_details.board)),
      product(find_named(parts->switches, row->switch_.name)),
      system(product == nullptr ? nullptr : find_named(parts->systems, product->system)) {
  const auto socket = [&](const PortGroup& group) { return Socket{&group, find_named(parts->cages, group.cage)}; };
  if (board != nullptr) {
    nic_sockets = {socket(board->ports)};
  } else if (adapter != nullptr) {
    std::ranges::transform(adapter->ports, std::back_inserter(nic_sockets), socket);
  }
  if (const Cage* named = find_named(parts->cages, row->nic_details.cage)) {
    std::erase_if(nic_sockets, [&](const Socket& offered) { return offered.cage->shape != named->shape; });
  }
  if (product != nullptr) {
    switch_sockets = sockets_of(*product, *parts);
  }
  for (const Medium& medium : parts->media) {
    if (medium.speed_gbps == speed() && contains(row->cable_details.media, medium.name)) {
      media.push_back(&medium);
      std::ranges::move(wirings_over(medium), std::back_inserter(wirings));
    }
  }
  // The plainest way that works: no breakout, one that reaches, then the most links and the slowest lanes.
  std::ranges::stable_sort(wirings, {}, [&](const Wiring& wiring) {
    return std::tuple(-static_cast<int>(wiring.fit), !straight(wiring), row->length_m > wiring.medium->reach_m,
                      -wiring.capacity(), wiring.nic_lane_gbps);
  });
}

std::vector<Wiring> PlannedLink::wirings_over(const Medium& medium) const {
  std::vector<Wiring> found;
  const auto ends = [&](const std::vector<Socket>& sockets) {
    std::vector<std::pair<Socket, int>> usable;
    for (const Socket& socket : sockets) {
      for (const int lane : socket.lane_rates(speed())) {
        if (contains(medium.lane_gbps, lane)) {
          usable.emplace_back(socket, lane);
        }
      }
    }
    return usable;
  };
  for (const auto& [nic, nic_lane] : ends(nic_sockets)) {
    for (const auto& [switch_end, switch_lane] : ends(switch_sockets)) {
      if (nic_lane == switch_lane || medium.kind == CableKind::optical) {
        Wiring wiring{nic, switch_end, &medium, nic_lane, switch_lane};
        wiring.links_per_cage = links_per_cage(wiring, *row);
        wiring.fit = fit_of(wiring, *row, *parts);
        found.push_back(wiring);
      }
    }
  }
  return found;
}

std::vector<std::string> PlannedLink::vendor_names() const {
  std::vector<std::string> names{row->cable_vendor};
  if (const Brand* brand = find_named(parts->brands, row->cable_vendor)) {
    // A module's EEPROM holds ASCII alone.
    std::ranges::copy_if(brand->aliases, std::back_inserter(names),
                         [](const std::string& alias) { return !alias.empty() && (alias.front() & 0x80) == 0; });
  }
  return names;
}

bool PlannedLink::identified() const {
  return hardware.model != nullptr && product != nullptr && !row->cable.name.empty() && row->speed_gbps;
}

bool PlannedLink::nic_has_speed() const {
  const auto offers = [&](const Socket& socket) { return speed() <= socket.top_gbps(); };
  return contains(hardware.model->speeds_gbps, speed()) && row->nic_details.speed_gbps.value_or(speed()) >= speed() &&
         (nic_sockets.empty() || std::ranges::any_of(nic_sockets, offers));
}

bool PlannedLink::switch_has_speed() const {
  return std::ranges::any_of(switch_sockets, [&](const Socket& socket) { return !socket.lane_rates(speed()).empty(); });
}

bool PlannedLink::cable_has_speed() const {
  return !media.empty() && row->cable_details.speed_gbps.value_or(speed()) >= speed();
}

bool PlannedLink::nic_ports_confirmed() const {
  return !nic_sockets.empty() && !contains(board != nullptr ? board->unconfirmed : adapter->unconfirmed, "ports");
}

bool PlannedLink::ports_confirmed() const { return nic_ports_confirmed() && !contains(product->unconfirmed, "ports"); }

const Wiring* PlannedLink::wiring() const {
  const bool works =
      !wirings.empty() && wirings.front().fit != Fit::no && identified() && nic_has_speed() && cable_has_speed();
  return works ? &wirings.front() : nullptr;
}

const Medium* PlannedLink::cheapest_medium() const {
  const Medium* cheapest = nullptr;
  for (const Medium& medium : parts->media) {
    if (medium.speed_gbps == speed() && row->length_m.value_or(0) <= medium.usual_m.value_or(medium.reach_m) &&
        (cheapest == nullptr || medium.cost < cheapest->cost) && !wirings_over(medium).empty()) {
      cheapest = &medium;
    }
  }
  return cheapest;
}

std::optional<PcieSlot> PlannedLink::card_pcie() const {
  if (board != nullptr && board->pcie_generation && board->pcie_lanes) {
    return PcieSlot{*board->pcie_generation, *board->pcie_lanes};
  }
  if (row->nic_details.pcie) {
    return row->nic_details.pcie;
  }
  if (hardware.model != nullptr && hardware.model->pcie_generation && hardware.model->pcie_lanes) {
    return PcieSlot{*hardware.model->pcie_generation, *hardware.model->pcie_lanes};
  }
  return std::nullopt;
}

std::optional<PcieSlot> PlannedLink::pcie() const {
  if (!row->pcie_slot) {
    return std::nullopt;
  }
  const PcieSlot card = card_pcie().value_or(*row->pcie_slot);
  return PcieSlot{std::min(card.generation, row->pcie_slot->generation), std::min(card.lanes, row->pcie_slot->lanes)};
}

std::optional<ExpectedRate> PlannedLink::expected(const Policy& policy) const {
  const std::optional<PcieSlot> link = pcie();
  if (!link || !row->speed_gbps || hardware.model == nullptr) {
    return std::nullopt;
  }
  const BenchEnd end{.name = nic_name(),
                     .transport = policy.transport.value_or(hardware.profile->transport),
                     .mtu = policy.advised_mtu(),
                     .rdma_mtu = rdma_mtu_for(policy.advised_mtu()),
                     .speed_gbps = speed(),
                     .pcie_gbps = pcie_payload_gbps(link->generation, link->lanes)};
  return expected_rate(end, end, large_message_bytes);
}

double PlannedLink::floor_percent(const Policy& policy) const {
  return policy.floors.bandwidth_percent.value_or(
      hardware.profile->bandwidth_floor_percent.value_or(usual_floor_percent));
}

std::vector<PlannedLink> planned_links(const Inventory& inventory, const Profiles& profiles) {
  const Plan& plan = inventory.sections.get(plan_section);
  std::vector<PlannedLink> links;
  links.reserve(plan.rows.size());
  for (std::size_t index = 0; index < plan.rows.size(); ++index) {
    links.emplace_back(plan, index, profiles);
  }
  return links;
}

OpticalLanes optical_lanes(const Medium& medium) {
  const std::string type = medium.types.empty() ? medium.name : medium.types.front();
  const bool counts = !type.empty() && type.back() >= '1' && type.back() <= '8';
  const std::string family = replaced(type.substr(0, type.size() - (counts ? 1 : 0)), "VR", "SR");
  const int count = counts ? type.back() - '0' : 1;
  return {family, count, medium.speed_gbps / count, family == "SR" || family == "DR" || family == "PSM"};
}

const char* fibre_name(Fibre fibre) { return fibre == Fibre::single_mode ? "single-mode" : "multimode"; }

std::string slot_name(const PcieSlot& slot) { return fmt::format("Gen{} x{}", slot.generation, slot.lanes); }

}  // namespace rocecheck
