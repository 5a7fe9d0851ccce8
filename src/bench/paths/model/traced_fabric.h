// The routers and links that the traces of any number of sweeps show, and those of them that are to blame.
#pragma once

#include <map>
#include <set>
#include <string_view>
#include <unordered_map>

#include "bench/paths/model/culprit.h"

namespace rocecheck {

struct Location {
  std::vector<Culprit> culprits;
  std::vector<const Sweep*> unexplained;  ///< Those with bad flows for which no place can be named.
};

struct TracedRouter {
  std::string address;
  std::size_t tier = 0;  ///< 0 for a leaf.
};

/// It points into the sweeps, which must outlive it.
class TracedFabric {
 public:
  explicit TracedFabric(const std::vector<Sweep>& sweeps);

  /// Blames the fewest places that bad flows share and good ones avoid.
  Location locate(Symptom symptom) const;

  const std::map<int, TracedRouter>& routers() const { return routers_; }
  /// From a router to the next, each pair once.
  const std::set<std::pair<int, int>>& links() const { return links_; }
  /// Between a leaf and a spine that serves several: the way back was traced, and this way never.
  std::vector<std::pair<int, int>> uncrossed() const;

 private:
  static constexpr int none = Culprit::silent;

  struct Route {
    TracedFlow traced;
    std::vector<int> addresses;  ///< By hop. With no answer, `none`.
    std::vector<int> routers;    ///< The last is also known from the traces that start there.
  };
  class Parts;
  class Search;

  int number_of(std::string_view name);
  int router_of(int address);
  void join_aliases();
  void draw();

  const std::vector<Sweep>* sweeps_;
  std::vector<Route> routes_;
  std::unordered_map<std::string_view, int> numbers_;
  std::vector<std::string_view> names_;
  std::vector<int> aliases_;
  std::unordered_map<std::string_view, int> gateways_;  ///< By a host's address.
  std::map<int, TracedRouter> routers_;
  std::set<std::pair<int, int>> links_;
};

}  // namespace rocecheck
