// Two families of syntax: `permit udp any any eq 4791`, and `rule 5 permit udp destination-port eq 4791`.
#include "rocecheck/text.h"
#include "switch/parsers/builder.h"
#include "switch/parsers/switching.h"

namespace rocecheck::config {
namespace {

bool is_address(std::string_view word) { return word.find_first_of(".:") != std::string_view::npos; }

void read_port_test(Words& words, bool destination, FilterTerm& term) {
  const std::string test = words.at("eq|neq|gt|lt|range") ? lower(words.next()) : "eq";
  const std::string first(words.next());
  const std::int64_t number = parse_integer(first).value_or(0) % 65536;
  if (test == "range") {
    term.port(destination, first + "-" + std::string(words.next()));
  } else if (test == "eq") {
    term.port(destination, first);
  }
  while (test == "eq" && !words.done() && !is_address(words.peek()) &&
         !words.at("any|host|addrgroup|source|destination|destination-port|dest-port|dscp|precedence|log|logging|count|"
                   "counting|ttl|time-range|fragment|fragments|tracked|remark|vpn-instance|packet-length|redirect")) {
    term.port(destination, words.next());
  }
  if (test == "lt" || test == "neq") {
    term.port(destination, fmt::format("0-{}", std::max<std::int64_t>(number - 1, 0)));
  }
  if (test == "gt" || test == "neq") {
    term.port(destination, fmt::format("{}-65535", number + 1));
  }
}

/// What follows an address that has no `/`: `mask` and a netmask, a wildcard mask, or a length.
int take_prefix_length(Words& words, bool ipv6) {
  const bool is_netmask = words.take("mask");
  if (is_netmask || is_address(words.peek()) || (words.at("0") && !ipv6)) {
    return covering_length(words.next(), !is_netmask);
  }
  const auto length = parse_integer(words.peek());
  if (length >= 0 && length <= 128) {
    words.next();
    return static_cast<int>(*length);
  }
  return 1;  // Some hosts.
}

/// Whether it was one.
bool read_address(Words& words, int place, FilterTerm& term) {
  const std::string field = std::to_string(place);
  if (const bool is_host = words.at("host"); words.take("host|addrgroup")) {
    term.address(field, std::string(words.next()) + (is_host ? "/32" : ""));
    return true;
  }
  if (!words.at("any") && !is_address(words.peek())) {
    return false;
  }
  const std::string_view address = words.next();
  const bool lacks_length = is_address(address) && !contains(address, '/');
  term.address(field, lacks_length ? fmt::format("{}/{}", address, take_prefix_length(words, contains(address, ':')))
                                   : std::string(address));
  return true;
}

/// `words` follows `permit` or `deny`.
FilterTerm read_conditions(Words words) {
  FilterTerm term;
  term.text = words.rest();
  if (words.take("vlan")) {  // Its number and a mask.
    words.next();
    words.next();
    term.narrow();
  }
  if (!words.done() && !words.at("any|host|source|destination|vpn-instance|logging|counting") &&
      !words.at("type|l2-protocol|source-mac|destination-mac|dest-mac|cos|8021p|vlan-id|time-range") &&
      !is_address(words.peek())) {
    term.protocol(words.next());
  }
  int addresses = 0;
  while (!words.done() && !words.at("remark|description")) {
    if (read_address(words, addresses, term)) {
      ++addresses;
    } else if (words.take("source-port|src-port|eq-source")) {
      read_port_test(words, false, term);
    } else if (words.take("destination-port|dest-port|eq-destination")) {
      read_port_test(words, true, term);
    } else if (words.take("dest-port-range")) {
      const std::string first(words.next());
      term.port(true, first + "-" + std::string(words.next()));
    } else if (words.at("eq|neq|gt|lt|range")) {
      read_port_test(words, addresses > 1, term);
    } else if (words.take("dscp")) {
      term.dscp(words.next());
    } else if (words.take("fragment|fragments|fragment-type|tracked")) {
      term.exclude();
    } else if (words.take("type|l2-protocol")) {
      term.ether_type(words.next());
      words.take("ffff|0xffff");
    } else if (!words.take("source|destination|log|logging|count|counting|byte")) {
      words.next();
      words.take("eq|neq|gt|lt|range");  // As in `ttl eq 64`, which is no test of a port.
      term.narrow();
    }
  }
  return term;
}

/// Two addresses, and perhaps the type of the frame.
FilterTerm read_mac_conditions(Words words) {
  FilterTerm term;
  term.text = words.rest();
  if (!words.take("any any")) {
    term.narrow(FilterExtent::subnets);
  } else if (words.at("vlan|cos")) {
    term.narrow();
  } else if (!words.done() && !words.at("log|count")) {
    words.take("protocol");
    term.ether_type(words.peek());
  }
  return term;
}

/// A list that the switch sorts by itself is saved in the order in which it is tried, whatever the numbers.
void read_list_entry(Words words, AccessList& list, bool by_mac, bool sorted = false) {
  const bool negated = words.take("no|undo");
  words.take("rule|seq|seq-number");
  std::optional<std::int64_t> place = words.amount();
  if (words.take("name")) {
    words.next();
  }
  const bool permits = words.take("permit|transit");
  if (negated && place) {
    list.terms.erase(*place);
  } else if (negated && (permits || words.take("deny"))) {
    std::erase_if(list.terms, [text = words.rest()](const auto& entry) { return entry.second.text == text; });
  } else if (!negated && (permits || words.take("deny|discard"))) {
    FilterTerm term = by_mac ? read_mac_conditions(words) : read_conditions(words);
    term.line = words.line();
    term.action = permits ? FilterAction::permit : FilterAction::deny;
    if (words.has("redirect")) {
      term.redirect();
    }
    if (sorted) {  // Typed in any order, its entry for all packets still comes last.
      place = words.done() || words.is("ip|ipv6") ? std::int64_t{1} << 40 : words.line();
    }
    list.terms[place.value_or(list.terms.empty() ? 10 : list.terms.rbegin()->first + 10)] = std::move(term);
  }
}

/// Each address family has names of its own.
std::string take_list_name(Words& words, bool ipv6) {
  words.take("acl");
  ipv6 = words.take("ipv6") || ipv6;
  const bool by_mac = words.take("mac");
  words.take("acl");
  words.take("standard|extended|advanced|basic");
  words.take("name|number");
  return std::string(words.next()) + std::string(ipv6 ? ipv6_list_mark : "") + (by_mac ? " (MAC)" : "");
}

void read_list(const Stanza& stanza, bool denies_by_default, SwitchBuilder& builder) {
  Filters& filters = builder.filters();
  Words head(*stanza.head);
  const bool denies_rest = head.at("ip|ipv6|mac") || denies_by_default;
  const bool by_mac = head.at("mac");
  const bool is_of_ip = !head.at("mac|acl");
  const bool ipv6 = lower(head.next()) == "ipv6";
  head.take("access-list");
  const std::string name = take_list_name(head, ipv6) + (by_mac ? " (MAC)" : "");
  const std::string kind = name.substr(std::min(name.find(' '), name.size()));
  // Huawei's lists of frames are numbered from 4000, or are named with the word `link`.
  const bool of_frames = kind == " (MAC)" || head.has("link") || glob_match("4???", name);
  const Family of_packets = kind == ipv6_list_mark ? Family::ipv6 : Family::ipv4;
  AccessList& list =
      filters.lists
          .try_emplace(name, AccessList{head.line(), denies_rest, of_frames && !is_of_ip ? Family::both : of_packets})
          .first->second;
  if (head.at("seq-number")) {
    read_list_entry(head, list, by_mac);
  }
  for (const Line* line : stanza.body) {
    builder.spend(Words(*line).at("no") ? list.terms.size() / 16 : 0);
    read_list_entry(Words(*line), list, by_mac, head.has("match-order auto"));
  }
  // It may have both a number and a name.
  if (head.take("name|number") || parse_integer(head.peek())) {
    builder.spend(list.terms.size());
    filters.lists[std::string(head.peek()) + kind] = list;
  }
}

/// With no interface, it is for the VLANs that the line names, or else for `vlans`, or else for every port.
void read_list_binding(Words words, const std::vector<std::string>& interfaces, SwitchBuilder& builder,
                       Vlans vlans = {}) {
  const bool negated = words.take("no|undo");
  const bool ipv6 = words.at("ipv6");
  const std::string family = words.at("mac") ? " (MAC)" : "";
  const bool is_single = words.take("ip|ipv4|ipv4-udp|ipv6|mac");  // One list for each family and direction.
  const bool on_port = words.take("port");
  std::map<std::string, std::string> slots;
  if (words.take("inherit port-profile")) {
    slots = builder.filters().bound_to("profile " + std::string(words.peek()));
  } else if (words.take("access-group|traffic-filter|packet-filter") && !words.at("default|filter")) {
    const std::string direction = words.has("outbound") ? "outbound|" : "inbound|";
    words.take("inbound|outbound");
    const std::string name = take_list_name(words, ipv6) + family;
    slots[is_single && words.at("in|out") ? fmt::format("{} {} {} {}", family, ipv6, on_port, words.peek())
                                          : direction + name] = name;
  }
  if (auto listed = words.after("vlan|vlan-interface")) {
    vlans = take_vlans(*listed);
  }
  builder.spend(slots.size() * (interfaces.size() + vlans.size()));
  for (const auto& [slot, name] : slots) {
    for (const std::string& interface : interfaces) {
      builder.filters().bind(interface, negated ? "" : name, slot);
    }
    if (interfaces.empty() && !vlans.empty() && !negated) {
      builder.filters().bind(vlans, name);
    } else if (interfaces.empty()) {
      builder.filters().bind(Filters::every_port, negated ? "" : name, slot);
    }
  }
}

/// Adds the entries by which the lists of these names permit.
void add_permitted(Words names, Family family, std::vector<FilterTerm>& terms, SwitchBuilder& builder) {
  const bool ipv6 = family == Family::ipv6;
  while (!names.done()) {
    const auto& own =
        builder.filters().lists[std::string(names.next()) + std::string(ipv6 ? ipv6_list_mark : "")].terms;
    builder.spend(own.size());
    for (const auto& [place, term] : own) {
      if (term.action == FilterAction::permit) {
        terms.emplace_back(term).ether_type(ipv6 ? "ipv6" : "ipv4");
      }
    }
  }
}

/// An entry of a VLAN access map does its action with what its lists permit, and the map drops what none takes.
void read_access_map(Words head, const Stanza& stanza, SwitchBuilder& builder) {
  auto& lists = builder.filters().lists;
  AccessList& map =
      lists.try_emplace("map " + std::string(head.next()), AccessList{head.line(), true, Family::none}).first->second;
  std::vector<FilterTerm> terms;
  bool matches = false;
  bool drops = false;
  for (const Line* line : stanza.body) {
    Words words(*line);
    drops = drops || words.at("action drop");
    matches = matches || words.at("match");
    if (const Family family = words.at("match ipv6") ? Family::ipv6 : Family::ipv4;
        words.take("match ip|ipv6 address")) {
      map.family = map.family | family;
      add_permitted(words, family, terms, builder);
    }
  }
  map.family = matches ? map.family : Family::both;
  terms.resize(matches ? terms.size() : 1);
  std::int64_t place = head.amount().value_or(10) % 65536 << 24;
  for (FilterTerm& term : terms) {
    term.line = head.line();
    term.action = drops ? FilterAction::deny : FilterAction::permit;
    map.terms[place++] = term;
  }
}

void read_own_address(Words words, const std::vector<std::string>& interfaces, SwitchBuilder& builder) {
  const bool negated = words.take("no|undo");
  const Family family = words.at("ipv6") ? Family::ipv6 : Family::ipv4;
  const bool leaves_others = negated && (!words.at("ip|ipv6 address") || words.has("secondary|sub"));
  if (leaves_others || !words.take("ip|ipv6 address|anycast-address|unnumbered|forward") || words.has("link-local")) {
    return;
  }
  words.take("virtual");
  builder.spend(interfaces.size());
  for (const std::string& interface : interfaces) {
    if (negated) {
      builder.filters().families.remove(interface, family);
    } else if (family == Family::ipv4 || contains(words.peek(), ':')) {
      builder.filters().families.add_address(interface, family == Family::ipv4 ? "ipv4" : words.peek());
    }
  }
}

void read_list_bindings(Words head, const Stanza& stanza, bool routes_away, SwitchBuilder& builder) {
  head.take("range");
  // Onyx puts the command on the interface's own line.
  std::string list;
  while (!head.done() && !head.at("ip|ipv4|ipv4-udp|ipv6|mac")) {
    list += head.next();
  }
  const std::vector<std::string> interfaces = expand_ports(list).value_or(std::vector<std::string>{});
  if (interfaces.empty()) {
    return;
  }
  builder.spend(interfaces.size());
  read_list_binding(head, interfaces, builder);
  read_own_address(head, interfaces, builder);
  for (const Line* line : stanza.body) {
    const Words words(*line);
    read_list_binding(words, interfaces, builder);
    read_own_address(words, interfaces, builder);
    if (routes_away && (words.at("ip policy route-map") || words.at("service-policy type pbr|forwarding"))) {
      builder.unfollowed(words.line(), Topic::shaper, builder.everywhere());
    }
  }
}

void read_applications(const Stanza& stanza, bool routes_away, SwitchBuilder& builder) {
  Words head(*stanza.head);
  if (head.take("interface|int")) {
    read_list_bindings(head, stanza, routes_away, builder);
  } else if (head.take("vlan access-map")) {
    read_access_map(head, stanza, builder);
  } else if (head.take("vlan filter")) {
    const std::string name = "map " + std::string(head.next());
    builder.filters().bind(head.take("vlan-list") ? take_vlans(head) : Vlans{}, name);
  } else if (head.take("port-profile")) {
    head.take("type ethernet|port-channel");
    for (const Line* line : stanza.body) {
      read_list_binding(Words(*line), {"profile " + std::string(head.peek())}, builder);
    }
  } else if (const Vlans vlans = head.take("vlan") ? take_vlans(head) : Vlans{}; !vlans.empty()) {
    for (const Line* line : stanza.body) {
      read_list_binding(Words(*line), {}, builder, vlans);
    }
  } else {
    read_list_binding(head, {}, builder);
  }
}

bool defines_list(const Words& words) {
  return words.at("ip|ipv4|ipv4-udp|ipv6|mac access-list") || (words.at("acl") && !words.at("acl logging|trap"));
}

bool opens_beside_lists(const Words& words) {
  return defines_list(words) ||
         words.at(
             "interface|int|acl|port-profile|class-map|policy-map|router|route-map|line|user-interface|vlan|"
             "control-plane|system|management|traffic");
}

}  // namespace

void read_access_lists(const Capture& capture, SwitchBuilder& builder) {
  if (!capture.has("ip|ipv4|ipv4-udp|ipv6|mac access-list") && !capture.has("acl")) {
    return;
  }
  const Layout layout{opens_beside_lists, [](const Words& words) { return words.at("hostname|sysname|end|return"); }};
  const std::vector<Stanza> stanzas = stanzas_of(capture, layout);
  const bool denies_by_default = capture.has("packet-filter default deny");
  const bool routes_away =
      capture.has("drop") || capture.has("set interface null0|null");  // Policy routing is not followed.
  for (const Stanza& stanza : stanzas) {
    if (defines_list(Words(*stanza.head))) {
      read_list(stanza, denies_by_default, builder);
    }
  }
  for (const Stanza& stanza : stanzas) {
    read_applications(stanza, routes_away, builder);
  }
}

}  // namespace rocecheck::config
