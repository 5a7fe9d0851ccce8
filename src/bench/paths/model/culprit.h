// A place that is blamed for bad flows.
#pragma once

#include <set>

#include "bench/paths/model/sweep.h"

namespace rocecheck {

/// `beyond` is a router's way onward, where the next one does not answer.
ROCECHECK_ENUM(CulpritKind, router, link, beyond, host)

struct TracedFlow {
  const Sweep* sweep = nullptr;
  const PathFlow* flow = nullptr;
};

struct Culprit {
  static constexpr int silent = -1;  ///< The number of a router that did not answer.

  CulpritKind place = CulpritKind::router;
  /// A link's two ends, or a host's port. For a router, each address that answered: those of its ports, or of several
  /// routers that the traces cannot tell apart.
  std::vector<std::string> addresses;
  std::vector<TracedFlow> flows;  ///< The bad ones that it explains.
  std::size_t avoided_by = 0;     ///< Good flows between the same ports.
  bool pinpointed = false;        ///< The traces themselves stop or change there.
  bool is_one_of = false;         ///< Its flows cross several routers, and any one of them would explain it.
  bool is_spine = false;
  bool is_above_leaf = false;   ///< Its flows go from this router straight to their last.
  bool is_fed_by_leaf = false;  ///< A trace from that leaf got to this router.
  std::set<int> routers;
  std::set<int> sources;  ///< The first routers of its flows, and below the last.
  std::set<int> destinations;

  std::string subject() const;
  /// No first router of its flows answered, or no last one.
  bool has_silent_leaves() const { return sources == std::set{silent} || destinations == std::set{silent}; }
};

/// One fault may look different from each leaf and in each direction. This makes one culprit of it.
std::vector<Culprit> fold_culprits(std::vector<Culprit> found);

}  // namespace rocecheck
