// Access lists and firewall filters, cut down to what they do with a RoCE v2 packet.
#pragma once

#include <map>
#include <set>

#include "formats/words.h"
#include "switch/model/filter_names.h"
#include "switch/model/switch.h"
#include "switch/parsers/ip_families.h"

namespace rocecheck::config {

class Capture;
class SwitchBuilder;

constexpr int roce_filter_port = 4791;

/// One entry. Values of one kind are alternatives, and every kind that is given must hold.
class FilterTerm {
 public:
  void protocol(std::string_view name);
  /// A number, `first-last` or the name of a service.
  void port(bool destination, std::string_view range);
  void dscp(std::string_view value);
  /// `field` tells the source from the destination.
  void address(std::string_view field, std::string_view prefix);
  /// The type of the frame, as a name or a number.
  void ether_type(std::string_view type);
  /// For a condition that only some RoCE packets meet.
  void narrow(FilterExtent to = FilterExtent::unclear) { extent_ = std::max(extent_, to); }
  /// For an action that sends the packet another way, from which it may or may not arrive.
  void redirect() {
    action = FilterAction::deny;
    narrow();
  }
  /// For a condition that none meets, such as a TCP flag.
  void exclude() { is_excluded_ = true; }

  /// Nothing if it matches no RoCE packet.
  std::optional<FilterRule> rule(int udp_port = roce_filter_port, Family family = Family::none) const;

  int line = 0;
  std::optional<FilterAction> action;  ///< Nothing if the packet goes on to the next entry.
  std::string text;                    ///< By which `no` can name it.

 private:
  enum class Share : unsigned char { none, some, all };

  std::optional<Share> protocols_;
  std::optional<Share> sources_;
  std::optional<Family> families_;
  std::map<std::string, Share> addresses_;
  std::vector<std::pair<std::int64_t, std::int64_t>> destinations_;
  std::vector<int> dscps_;
  FilterExtent extent_ = FilterExtent::all;
  bool is_excluded_ = false;
};

struct AccessList {
  int line = 0;
  bool denies_rest = false;
  Family family = Family::both;              ///< Other packets pass it by.
  std::map<std::int64_t, FilterTerm> terms;  ///< In the order in which they are tried.

  /// Up to the first that takes every RoCE packet. Empty if none drops or polices any.
  std::vector<FilterRule> rules(int udp_port = roce_filter_port, Family of = Family::ipv4) const;
};

class Filters {
 public:
  static constexpr const char* every_port = "*";

  /// `interface` is a port, a port channel or a logical interface, in any usual spelling. A list takes the place of an
  /// earlier one in the same `slot`. An empty `list` frees it. Slots such as `inbound|A` and `inbound|B` form a chain,
  /// in which the first list that matches decides.
  void bind(const std::string& interface, const std::string& list, const std::string& slot);
  void bind(const std::string& interface, const std::string& list) { bind(interface, list, list); }
  /// For the ports that carry these VLANs.
  void bind(const Vlans& vlans, const std::string& list);
  /// By slot.
  std::map<std::string, std::string> bound_to(const std::string& interface) const;
  bool may_harm() const;
  void apply(Switch& device) const;

  std::map<std::string, AccessList> lists;
  IpFamilies families;

 private:
  std::map<std::string, Vlans> vlan_bindings(const Switch& device) const;

  std::map<std::string, std::map<std::string, std::string>> bindings_;
  std::map<std::string, Vlans> vlans_;
};

/// The `access-list` and `acl` stanzas of the systems with a command line, and where they are applied.
void read_access_lists(const Capture& capture, SwitchBuilder& builder);

/// The length of a prefix that holds all that a dotted mask matches. It is 0 only if that is every address.
int covering_length(std::string_view mask, bool is_wildcard);

}  // namespace rocecheck::config
