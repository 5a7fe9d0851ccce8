#pragma once

#include <fmt/format.h>

#include <any>
#include <string>
#include <vector>

#include "rocecheck/finding.h"
#include "rocecheck/port.h"
#include "rocecheck/registry.h"
#include "rocecheck/run.h"
#include "rocecheck/text.h"

namespace rocecheck {

/// What the profiles know about an adapter. Any of it may be null.
struct Hardware {
  const Profile* profile = nullptr;
  const NicModel* model = nullptr;
  const DriverStack* stack = nullptr;
};

Hardware hardware_of(const Profiles& profiles, const Device& device);
Hardware hardware_of(const Profiles& profiles, const PciFunction& function);

/// All that a check may look at.
class Context {
 public:
  Context(const Inventory& seen, const Run& request, const Profiles& known);

  const Inventory& inventory;
  const Run& run;
  const Policy& policy;
  const Profiles& profiles;
  std::vector<Port> all_ports;  ///< Every RDMA port, whatever its role and whatever `--device` says.
  std::vector<Port> fabric;     ///< The ports to judge: role `fabric`, and selected by `--device`.

  /// The fabric ports that speak RoCE rather than iWARP.
  std::vector<Port> roce_ports() const;
  /// The fabric ports, and any other of which a rule of the policy expects something.
  std::vector<Port> ports_with_expectation(bool (*expects)(const PortRule& rule)) const;
  /// The devices that have a fabric port.
  std::vector<const Device*> fabric_devices() const;
  /// The policy's transport, or else that of the profiles named, or else RoCE.
  Transport transport() const;
  /// Whether the node cannot do its job without RDMA CM.
  bool needs_cm() const { return transport() == Transport::iwarp || wants_cm(run); }

  /// What `make` returns, worked out once for all the checks that ask. There is one for each type.
  template <class T>
  const T& once(T (*make)(const Context&)) const {
    std::any& held = worked_out_[typeid(T).name()];
    if (!held.has_value()) {
      const GapLog log;
      T value = make(*this);
      held = std::pair(std::move(value), log.gaps());
    }
    const auto& [value, gaps] = std::any_cast<const std::pair<T, std::vector<Unseen>>&>(held);
    std::ranges::for_each(gaps, GapLog::note);
    return value;
  }

 private:
  mutable std::map<std::string, std::any> worked_out_;
};

struct Check {
  std::string id;  ///< `<area>.<name>`. Scripts depend on it, so it never changes.
  const char* title = "";
  bool required = true;  ///< A required check that is `unknown` makes the verdict `incomplete`.
  const char* why = "";
  const char* remedy = "";  ///< The fix in general terms, for `explain`. Findings carry the exact one.
  std::vector<Scope> scopes{Scope::node};
  /// Probes. If one did not run, the check is `unknown` and `run` is not called. If a read of one failed, or `run`
  /// looks at a value whose read did, it cannot pass or skip the subject concerned.
  std::vector<std::string_view> needs;
  /// Reads the context and nothing else. Adding no finding means that the check does not apply.
  void (*run)(const Context& context, Findings& out) = nullptr;
  Status worst = Status::fail;  ///< The gravest that it ever reports, of `fail`, `warn` and `unknown`.
  bool by_name_only = false;    ///< No glob of a policy waives it or makes it advisory: it guards the gate itself.
  bool compares = false;        ///< Its verdict on one adapter rests on the others, so a gap about any holds up all.
  bool misses = false;  ///< Its faults are things that are not there, so none can rest on a read that failed either.

  std::pair<std::ptrdiff_t, std::string_view> rank() const;
};

/// Every check, by area in the order of `areas()`, then by id.
const std::vector<Check>& all_checks();
const Check* find_check(const std::string& id);
/// From the hardware upwards, which is the order in which to fix things.
const std::vector<std::string>& areas();
std::string_view area_of(std::string_view id);

}  // namespace rocecheck
