// What follows from a row of a parts list: the ways in which its NIC, cable and switch can be joined.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/model/bench.h"
#include "plan/model/plan.h"
#include "rocecheck/check.h"

namespace rocecheck {

/// The profile and model of this name. Null if there is none.
Hardware hardware_named(const Profiles& profiles, const std::string& model);

/// The cages at one end of a link.
struct Socket {
  const PortGroup* group = nullptr;
  const Cage* cage = nullptr;

  int lanes() const { return group->lanes.value_or(cage->lanes); }
  int lane_gbps() const { return group->lane_gbps.value_or(cage->lane_gbps); }
  int top_gbps() const { return group->max_gbps.value_or(lanes() * lane_gbps()); }
  /// The lane rates at which it runs this speed, slowest first.
  std::vector<int> lane_rates(int speed_gbps) const;
};

enum class LinkEnd : unsigned char { adapter, switch_ };

/// Whether the cage takes a plug of this shape.
bool seats(const Cage& plug, const Socket& socket, LinkEnd end);
/// Whether it does, and the plug has the lanes for this speed.
bool fits(const Cage* plug, const Socket& socket, LinkEnd end, int lane_gbps, int speed_gbps);
std::vector<Socket> sockets_of(const SwitchProduct& product, const Catalogue& parts);

/// How well the cable, as the list describes it, suits the two cages.
ROCECHECK_ENUM(Fit, no, half_described, yes)

struct Wiring {
  Socket nic;
  Socket switch_end;
  const Medium* medium = nullptr;
  int nic_lane_gbps = 0;
  int switch_lane_gbps = 0;
  int links_per_cage = 1;  ///< At the switch.
  Fit fit = Fit::no;

  /// How many such links the switch's cage has lanes for.
  int room() const { return switch_end.lanes() * switch_lane_gbps / medium->speed_gbps; }
  /// How many such links one switch takes.
  int capacity() const;
};

/// It points into a plan and the profiles, which must outlive it. A part that is not known is null.
class PlannedLink {
 public:
  PlannedLink(const Plan& plan, std::size_t index, const Profiles& profiles);

  const PlanRow* row;
  const Catalogue* parts;
  std::string subject;
  Hardware hardware;
  const Adapter* adapter = nullptr;
  const Board* board = nullptr;
  const SwitchProduct* product = nullptr;
  const SwitchSystem* system = nullptr;
  std::vector<Socket> nic_sockets;  ///< One for each board that the cell may mean.
  std::vector<Socket> switch_sockets;
  std::vector<const Medium*> media;  ///< Those that the cell may mean, at the row's speed.
  /// Every way to join them at a common lane rate, the best first.
  std::vector<Wiring> wirings;

  int speed() const { return row->speed_gbps.value_or(0); }
  /// The board's name, or else the model's.
  const std::string& nic_name() const { return board != nullptr ? board->name : row->nic.name; }
  /// The names by which the cable's vendor goes.
  std::vector<std::string> vendor_names() const;
  /// Whether the NIC, the cable, the switch and the speed are all known.
  bool identified() const;
  bool nic_has_speed() const;
  bool switch_has_speed() const;
  bool cable_has_speed() const;
  /// Whether the catalogue is sure of the NIC's cages, and of those at both ends.
  bool nic_ports_confirmed() const;
  bool ports_confirmed() const;
  /// The best wiring whose plugs fit, or null.
  const Wiring* wiring() const;
  /// The cheapest medium that joins these cages over this length, or null.
  const Medium* cheapest_medium() const;

  /// The card's own PCIe link. Nothing if it is not known.
  std::optional<PcieSlot> card_pcie() const;
  /// What the card and the slot agree on. Nothing if the slot is not known.
  std::optional<PcieSlot> pcie() const;
  /// What `bench` will expect between two such nodes. Nothing without a speed and a slot.
  std::optional<ExpectedRate> expected(const Policy& policy) const;
  /// The share of that below which acceptance fails.
  double floor_percent(const Policy& policy) const;

 private:
  std::vector<Wiring> wirings_over(const Medium& medium) const;
};

std::vector<PlannedLink> planned_links(const Inventory& inventory, const Profiles& profiles);

/// What an optic sends down the fibre. Two pair if family and rate agree, and parallel lanes may be split among
/// several.
struct OpticalLanes {
  std::string family;  ///< `SR`, `DR`, `FR` and so on. VR is a short SR.
  int count = 1;
  int gbps = 0;
  bool parallel = false;  ///< Each has its own fibre, not its own colour.
};

OpticalLanes optical_lanes(const Medium& medium);

/// "single-mode" or "multimode".
const char* fibre_name(Fibre fibre);

/// "Gen4 x16".
std::string slot_name(const PcieSlot& slot);

}  // namespace rocecheck
