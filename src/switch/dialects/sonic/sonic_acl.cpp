#include "switch/dialects/sonic/sonic_acl.h"

#include "rocecheck/text.h"

namespace rocecheck::config::sonic {
namespace {

void read_acl_field(const std::string& name, const std::string& value, FilterTerm& term) {
  if (name == "packet_action" && (value == "drop" || value == "forward")) {
    term.action = value == "drop" ? FilterAction::deny : FilterAction::permit;
  } else if (name == "redirect_action" || (name == "packet_action" && value.starts_with("redirect"))) {
    term.redirect();
  } else if (name == "ip_protocol" || name == "next_header") {
    term.protocol(value);
  } else if (name.starts_with("l4_")) {
    term.port(name.starts_with("l4_dst"), value);
  } else if (name == "dscp") {
    term.dscp(value);
  } else if (name == "tcp_flags" || name == "icmp_type") {
    term.exclude();
  } else if (name != "priority" && name != "ether_type" && name != "ip_type") {
    term.address(name, value);
  }
}

/// Which frames a rule is for. Any of several fields may say so.
std::string frames_of(std::map<std::string, std::string> fields) {
  std::string ip_type = fields["ip_type"];
  if (!contains(std::array{"", "any", "ip", "ipv4", "ipv4any", "ipv6", "ipv6any", "non_ipv4", "non_ipv6"}, ip_type)) {
    return ip_type;
  }
  if (fields.contains("ether_type")) {
    return fields["ether_type"];
  }
  if (ip_type.starts_with("ipv6") || ip_type == "non_ipv4" || fields.contains("src_ipv6") ||
      fields.contains("dst_ipv6")) {
    return "ipv6";
  }
  const bool ipv4 =
      ip_type.starts_with("ipv4") || ip_type == "non_ipv6" || fields.contains("src_ip") || fields.contains("dst_ip");
  return ipv4 ? "ipv4" : "any";
}

/// SONiC takes the fields of these tables in either case.
std::string_view acl_field(const Row& row, std::string_view name) {
  const auto found = std::ranges::find_if(row.fields, [&](const auto& field) { return lower(field.first) == name; });
  return found == row.fields.end() ? std::string_view() : found->second;
}

void bind_acl(const std::string& name, std::string_view ports, Filters& filters) {
  for (const std::string& port : split(ports, ',')) {
    const auto vlan = port.starts_with("Vlan") ? parse_integer(port.substr(4)).value_or(0) : 0;
    if (vlan >= 1 && vlan <= VlanRange{}.last) {
      filters.bind(one_vlan(static_cast<int>(vlan)), name);
    } else {
      filters.bind(port == "Switch" ? Filters::every_port : port, name);
    }
  }
}

}  // namespace

void read_sonic_acls(const Rows& tables, const Rows& rules, Filters& filters) {
  for (const auto& [name, row] : tables) {
    if (const std::string type = lower(acl_field(row, "type"));
        !any_glob_match({"ctrlplane", "mirror*", "pfcwd", "drop", "mux"}, type)) {
      filters.lists[name] = {.line = row.line, .family = type == "l3v6" ? Family::ipv6 : Family::both};
      bind_acl(name, acl_field(row, "ports"), filters);
    }
  }
  for (const auto& [key, row] : rules) {
    FilterTerm term;
    term.line = row.line;
    std::map<std::string, std::string> fields;
    for (const auto& [name, value] : row.fields) {
      read_acl_field(lower(name), fields[lower(name)] = lower(value), term);
    }
    term.ether_type(frames_of(fields));
    // The highest priority is tried first.
    if (const auto list = filters.lists.find(key.substr(0, key.find('|'))); list != filters.lists.end()) {
      const std::int64_t priority = parse_integer(fields["priority"]).value_or(0) % 1'000'000;
      list->second.terms[(-priority * 1'000'000) + std::ssize(list->second.terms)] = std::move(term);
    }
  }
}

}  // namespace rocecheck::config::sonic
