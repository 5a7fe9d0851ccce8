#include "switch/parsers/filters.h"

#include <bit>

#include "rocecheck/text.h"

namespace rocecheck::config {
namespace {

constexpr int vxlan_port = 4789;
constexpr std::int64_t first_source_port = 49152;
constexpr std::int64_t last_port = 65535;
constexpr std::size_t most_rules = 64;

/// Gives ports their lists, each worked out once for each family.
class ListWriter {
 public:
  ListWriter(const Filters& filters, Switch& device)
      : lists_(filters.lists),
        device_(device),
        on_ipv6_(filters.families.ipv6_ports(device)),
        tunnelled_(std::ranges::count(device.logical, PortKind::tunnel, &SwitchPort::kind) > 0) {}

  /// With a caveat, RoCE may be in another VLAN, or be permitted by another list first.
  void add(SwitchPort& port, const std::string& name, const std::string& caveat) {
    const auto list = lists_.find(name);
    if (list == lists_.end()) {
      return;
    }
    const auto known = on_ipv6_.find(port.name);
    const OnIpv6 on_ipv6 = known == on_ipv6_.end() ? OnIpv6::no : known->second;
    const bool is_ipv6 = on_ipv6 == OnIpv6::yes;
    const std::string shown = printable(replaced(name, std::string(ipv6_list_mark), "").substr(0, 128)) + caveat;
    const std::string place = is_ipv6 ? " on an IPv6 network" : "";
    const std::string marked =
        shown + std::string(list->second.family == Family::ipv6 ? ipv6_list_mark : ipv6_side_mark);
    // Hosts may still speak IPv4 to each other there.
    add_side(port, list->second, Family::ipv4, shown + place, caveat.empty() && !is_ipv6);
    add_side(port, list->second, Family::ipv6, marked + place, caveat.empty());
    if (on_ipv6 == OnIpv6::perhaps) {
      add_side(port, list->second, Family::ipv6, marked + " on a network that may be IPv6", false);
    }
  }

 private:
  void add_side(SwitchPort& port, const AccessList& list, Family family, const std::string& name, bool for_all) {
    const auto work_out = [&](int udp_port, std::map<std::string, std::vector<FilterRule>>& filters) {
      if (std::vector<FilterRule> rules = list.rules(udp_port, family); !rules.empty()) {
        rules.insert(rules.begin(), for_all ? 0 : 1, {.extent = FilterExtent::unclear});
        filters[name] = std::move(rules);
      }
    };
    if (!includes(list.family, family)) {
      return;
    }
    if (evaluated_.insert(name).second) {
      work_out(roce_filter_port, device_.filters);
      if (tunnelled_) {
        work_out(vxlan_port, device_.tunnel_filters);
      }
    }
    if ((device_.filters.contains(name) || device_.tunnel_filters.contains(name)) && !contains(port.filters, name)) {
      port.filters.push_back(name);
    }
  }

  const std::map<std::string, AccessList>& lists_;
  Switch& device_;
  std::map<std::string, OnIpv6> on_ipv6_;
  bool tunnelled_;
  std::set<std::string> evaluated_;
};

/// Of `ADDRESS/LENGTH` or `ADDRESS/NETMASK`. Nothing for a bare address or a name.
std::optional<std::int64_t> prefix_length(std::string_view prefix) {
  if (!contains(prefix, '/')) {
    return std::nullopt;
  }
  const std::string_view mask = prefix.substr(prefix.find('/') + 1);
  return parse_integer(mask).value_or(covering_length(mask, false));
}

/// Multicast, broadcast, loopback and "this network" are no host's address.
bool holds_no_host(std::string_view prefix) {
  const std::int64_t octet = contains(prefix, '.') ? parse_integer(prefix.substr(0, prefix.find('.'))).value_or(0) : 0;
  const std::int64_t length = prefix_length(prefix).value_or(32);
  return (octet >= 224 && length >= 3) ||
         (length >= 8 && (octet == 127 || prefix.starts_with("0.0.0.0/") || glob_match("ff??:*", lower(prefix))));
}

std::set<std::string> lists_that_permit(const std::map<std::string, AccessList>& lists) {
  const auto permits = [](const auto& entry) {
    return entry.second.action == FilterAction::permit && entry.second.rule();
  };
  std::set<std::string> names;
  for (const auto& [name, list] : lists) {
    if (std::ranges::any_of(list.terms, permits)) {
      names.insert(name);
    }
  }
  return names;
}

/// Each list, with a caveat if another of its chain may permit RoCE before it is tried.
std::vector<std::pair<std::string, std::string>> with_caveats(const std::map<std::string, std::string>& slots,
                                                              const std::map<std::string, AccessList>& lists,
                                                              const std::set<std::string>& permitting) {
  // A list for IPv6 permits nothing of IPv4, and so has a chain of its own.
  const auto chain_of = [&](const std::string& slot) {
    const std::string chain = slot.substr(0, slot.find('|') + 1);
    const auto list = lists.find(slots.at(slot));
    return !chain.empty() && list != lists.end() && list->second.family == Family::ipv6 ? chain + "6" : chain;
  };
  std::map<std::string, std::size_t> permits;
  for (const auto& [slot, name] : slots) {
    permits[chain_of(slot)] += permitting.count(name);
  }
  std::vector<std::pair<std::string, std::string>> found;
  found.reserve(slots.size());
  for (const auto& [slot, name] : slots) {
    const std::string chain = chain_of(slot);
    found.emplace_back(name, !chain.empty() && permits[chain] > permitting.count(name) ? " (one of several)" : "");
  }
  return found;
}

}  // namespace

void FilterTerm::protocol(std::string_view name) {
  const bool takes_udp = contains(std::array{"ip", "ipv4", "ipv6", "udp", "17", "0x11", "any", "all"}, lower(name));
  protocols_ = std::max(protocols_, std::optional(takes_udp ? Share::all : Share::none));
}

void FilterTerm::port(bool destination, std::string_view range) {
  // No service with a name that switches know is on one of RoCE's ports.
  const std::vector<std::string> ends =
      split(lower(range) == "any" ? "0-65535" : replaced(std::string(range), ":", "-"), '-');
  const std::int64_t first = parse_integer(ends.front()).value_or(0);
  const std::int64_t last = parse_integer(ends.back()).value_or(0);
  if (destination) {
    destinations_.resize(std::min(destinations_.size(), most_rules));
    destinations_.emplace_back(first, last);
    return;
  }
  const Share overlap = first <= last_port && last >= first_source_port ? Share::some : Share::none;
  sources_ = std::max(sources_, std::optional(first <= first_source_port && last >= last_port ? Share::all : overlap));
}

void FilterTerm::dscp(std::string_view value) {
  if (const auto number = parse_dscp(value)) {
    dscps_.push_back(*number);
  } else {
    narrow();
  }
}

int covering_length(std::string_view mask, bool is_wildcard) {
  std::uint32_t bits = 0;
  for (const std::string& octet : split(mask, '.')) {
    const auto number = parse_integer(octet);
    if (!number) {
      return 1;
    }
    bits = bits << 8 | static_cast<std::uint8_t>(*number);
  }
  bits = is_wildcard ? ~bits : bits;
  return bits == 0 ? 0 : std::max(std::countl_one(bits), 1);
}

void FilterTerm::address(std::string_view field, std::string_view prefix) {
  Share& share = addresses_[std::string(field)];
  if (lower(prefix) == "any" || prefix_length(prefix) == 0) {
    share = Share::all;
  } else if (!holds_no_host(prefix)) {
    share = std::max(share, Share::some);
    narrow(prefix.ends_with("/32") || prefix.ends_with("/128") ? FilterExtent::hosts : FilterExtent::subnets);
  }
}

void FilterTerm::ether_type(std::string_view type) {
  const std::string name = lower(type);
  const bool any = name == "any";
  const bool ipv4 = any || contains(std::array{"ip", "ipv4", "2048", "0x800", "0x0800", "0800", "800"}, name);
  const bool ipv6 = any || contains(std::array{"ipv6", "34525", "0x86dd", "86dd"}, name);
  families_ =
      families_.value_or(Family::none) | (ipv4 ? Family::ipv4 : Family::none) | (ipv6 ? Family::ipv6 : Family::none);
}

std::optional<FilterRule> FilterTerm::rule(int udp_port, Family family) const {
  const auto holds_port = [&](const auto& range) { return range.first <= udp_port && udp_port <= range.second; };
  const Share share = std::min(protocols_.value_or(Share::all), sources_.value_or(Share::all));
  const auto is_for_no_host = [](const auto& field) { return field.second == Share::none; };
  const Family families = families_.value_or(Family::both);
  if (is_excluded_ || share == Share::none || families == Family::none || !includes(families, family) ||
      std::ranges::any_of(addresses_, is_for_no_host) ||
      (!destinations_.empty() && std::ranges::none_of(destinations_, holds_port))) {
    return std::nullopt;
  }
  return FilterRule{line, action.value_or(FilterAction::permit), dscps_,
                    share == Share::some ? FilterExtent::unclear : extent_,
                    contains(destinations_, std::pair<std::int64_t, std::int64_t>(udp_port, udp_port))};
}

std::vector<FilterRule> AccessList::rules(int udp_port, Family of) const {
  std::vector<FilterRule> kept;
  if (!includes(family, of)) {
    return kept;
  }
  const auto is_final = [&] {
    return !kept.empty() && kept.back().extent == FilterExtent::all && kept.back().dscp.empty();
  };
  for (const auto& [place, term] : terms) {
    const std::optional<FilterRule> rule = term.action && !is_final() ? term.rule(udp_port, of) : std::nullopt;
    if (!rule) {
      continue;
    }
    // A long list of hosts says no more than its first of each kind.
    const auto is_alike = [&](const FilterRule& other) {
      return other.action == rule->action && other.dscp == rule->dscp && other.extent == rule->extent &&
             other.names_port == rule->names_port;
    };
    if (kept.size() >= most_rules) {
      kept.back() = {rule->line, FilterAction::deny, {}, FilterExtent::unclear, true};
    } else if (std::ranges::none_of(kept, is_alike)) {
      kept.push_back(*rule);
    }
  }
  if (denies_rest && !terms.empty() && !is_final()) {
    kept.push_back({.line = line, .action = FilterAction::deny});
  }
  const auto permits = [](const FilterRule& rule) { return rule.action == FilterAction::permit; };
  return std::ranges::all_of(kept, permits) ? std::vector<FilterRule>{} : kept;
}

void Filters::bind(const std::string& interface, const std::string& list, const std::string& slot) {
  std::map<std::string, std::string>& slots = bindings_[port_key(interface)];
  slots.erase(slot);
  if (!list.empty() && slots.size() < most_rules) {
    slots[slot] = list;
  }
}

void Filters::bind(const Vlans& vlans, const std::string& list) {
  if (vlans_.size() < most_rules) {
    vlans_[list] = united(vlans_[list], vlans);
  }
}

std::map<std::string, std::string> Filters::bound_to(const std::string& interface) const {
  const auto found = bindings_.find(port_key(interface));
  return found == bindings_.end() ? std::map<std::string, std::string>{} : found->second;
}

/// A list on a VLAN's interface that routes nothing is one of the VLAN itself.
std::map<std::string, Vlans> Filters::vlan_bindings(const Switch& device) const {
  std::set<std::string> routing;
  for (const SwitchPort& interface : device.logical) {
    routing.insert(port_key(interface.name));
  }
  std::map<std::string, Vlans> all = vlans_;
  for (const auto& [interface, slots] : bindings_) {
    const auto number = interface.starts_with("vlan") && !routing.contains(interface)
                            ? parse_integer(interface.substr(4)).value_or(0)
                            : 0;
    for (const auto& [slot, list] : slots) {
      if (number >= 1 && number <= VlanRange{}.last && all.size() < most_rules) {
        all[list] = united(all[list], one_vlan(static_cast<int>(number)));
      }
    }
  }
  return all;
}

bool Filters::may_harm() const {
  const bool has_ipv6 = families.is_alone_somewhere(Family::ipv6);
  return std::ranges::any_of(lists, [&](const auto& entry) {
    const auto counts = [&](const FilterRule& rule) { return has_ipv6 || rule.names_port; };
    return !entry.second.rules().empty() ||
           std::ranges::any_of(entry.second.rules(roce_filter_port, Family::ipv6), counts);
  });
}

void Filters::apply(Switch& device) const {
  const std::set<std::string> permitting = lists_that_permit(lists);
  ListWriter writer(*this, device);
  const auto add_bound = [&](SwitchPort& port, const std::string& owner) {
    for (const auto& [name, caveat] : with_caveats(bound_to(owner), lists, permitting)) {
      writer.add(port, name, caveat);
    }
  };
  const std::map<std::string, Vlans> by_vlan = vlan_bindings(device);
  for (SwitchPort& port : device.ports) {
    for (const std::string& owner : {port.name, port.member_of.value_or(port.name), std::string(every_port)}) {
      add_bound(port, owner);
    }
    const Vlans own = port.vlans.empty() && !port.routed ? one_vlan(1) : port.vlans;
    for (const auto& [name, vlans] : by_vlan) {
      if (overlap(own, vlans)) {
        writer.add(port, name, covers(vlans, own) ? "" : " of a VLAN");
      }
    }
  }
  for (SwitchPort& interface : device.logical) {
    add_bound(interface, interface.name);
  }
}

}  // namespace rocecheck::config
