#include "switch/dialects/sonic/sonic_links.h"

namespace rocecheck::config::sonic {
namespace {

/// The names in a table of addresses, whose keys are like `Vlan10` and `Vlan10|192.0.2.1/24`, with the row of each.
std::map<std::string, const Row*> interfaces_in(const Rows& rows) {
  std::map<std::string, const Row*> interfaces;
  for (const auto& [key, row] : rows) {
    interfaces.try_emplace(key.substr(0, key.find('|')), &row);
  }
  return interfaces;
}

Vlans vlan_named(std::string_view name) {
  const auto number = name.starts_with("Vlan") ? parse_integer(name.substr(4)).value_or(0) : 0;
  return number >= 1 && number <= VlanRange{}.last ? one_vlan(static_cast<int>(number)) : Vlans{};
}

std::optional<std::string> vrf_of(const Row& row) {
  return row.field("vrf_name").empty() ? std::nullopt : std::optional(printable(row.field("vrf_name").substr(0, 64)));
}

}  // namespace

SonicLinks::SonicLinks(std::map<std::string, Rows>& tables, SwitchBuilder& builder)
    : tables_(tables), builder_(builder) {
  routed_ = interfaces_in(tables_["INTERFACE"]);
  routed_.merge(interfaces_in(tables_["PORTCHANNEL_INTERFACE"]));
  for (const auto& [key, row] : tables_["VLAN_MEMBER"]) {
    const std::size_t bar = key.find('|');
    memberships_[key.substr(bar + 1)].emplace_back(vlan_named(key.substr(0, bar)),
                                                   row.field("tagging_mode") == "tagged");
  }
  for (const auto& entry : tables_["PORTCHANNEL_MEMBER"]) {
    const std::size_t bar = entry.first.find('|');
    channels_[entry.first.substr(bar + 1)] = printable(entry.first.substr(0, bar));
  }
}

void SonicLinks::add_logical() {
  for (const auto& [name, row] : interfaces_in(tables_["VLAN_INTERFACE"])) {
    SwitchPort interface{.name = printable(name),
                         .line = row->line,
                         .kind = PortKind::vlan_interface,
                         .addressed = true,
                         .vlans = vlan_named(name),
                         .vrf = vrf_of(*row)};
    interface.mtu = written_mtu(amount(builder_, tables_["VLAN"][name], "mtu", Topic::mtu, interface));
    interface.ip_mtu = interface.mtu.or_assume(9100);
    builder_.add_logical(std::move(interface));
  }
  SwitchPort tunnel{.name = "vxlan", .kind = PortKind::tunnel};
  for (const auto& entry : tables_["VXLAN_TUNNEL_MAP"]) {
    std::ranges::copy(vlan_named(entry.second.field("vlan")), std::back_inserter(tunnel.vlans));
    tunnel.line = entry.second.line;
  }
  if (!tunnel.vlans.empty()) {
    tunnel.vlans = united({}, tunnel.vlans);
    builder_.add_logical(std::move(tunnel));
  }
}

void SonicLinks::add_addresses() {
  for (const char* table : {"INTERFACE", "PORTCHANNEL_INTERFACE", "VLAN_INTERFACE"}) {
    for (const auto& [key, row] : tables_[table]) {
      if (const std::size_t bar = key.find('|'); bar != std::string::npos) {
        builder_.filters().families.add_address(key.substr(0, bar), key.substr(bar + 1));
      }
    }
  }
}

void SonicLinks::read_membership(SwitchPort& port) {
  const std::string owner = port.member_of.value_or(port.name);
  if (const auto routed = routed_.find(owner); routed != routed_.end()) {
    port.routed = port.addressed = port.untagged = true;
    port.vrf = vrf_of(*routed->second);
    return;
  }
  const auto& memberships = memberships_[owner];
  builder_.spend(memberships.size());
  port.untagged = !memberships.empty();
  for (const auto& [vlan, tagged] : memberships) {
    port.vlans.insert(port.vlans.end(), vlan.begin(), vlan.end());
    port.untagged = port.untagged && !tagged;
    port.native_vlan = tagged || vlan.empty() ? port.native_vlan : vlan.front().first;
  }
  port.vlans = united({}, port.vlans);
}

void SonicLinks::read_link(const Row& row, bool whole, SwitchPort& port) {
  const auto mtu = amount(builder_, row, "mtu", Topic::mtu, port);
  port.mtu = written_mtu(mtu);
  port.ip_mtu = whole ? Seen<int>(port.mtu.or_assume(9100)) : Unseen{Gap::not_collected, "the file has no PORT table"};
  port.speed_mbps = parse_speed_mbps(row.field("speed"));
  port.shutdown = whole && row.field("admin_status") != "up";  // portmgrd's default is "down".
  // A chassis's inband and recirculation ports, and those to a DPU, get no lossless QoS by design.
  const bool internal = contains(std::array{"Inb", "Rec", "Dpc"}, row.field("role")) ||
                        port.name.starts_with("Ethernet-IB") || port.name.starts_with("Ethernet-Rec");
  port.kind = internal ? PortKind::management : port.kind;
  port.in_use = !port.shutdown;
  if (!row.field("alias").empty()) {
    port.alias = printable(row.field("alias"));
  }
  if (const auto channel = channels_.find(port.name); channel != channels_.end()) {
    port.member_of = channel->second;
    if (const auto channel_mtu = amount(builder_, tables_["PORTCHANNEL"][channel->second], "mtu", Topic::mtu, port)) {
      port.ip_mtu = static_cast<int>(*channel_mtu);
    }
  }
  builder_.spend(tables_["CABLE_LENGTH"].size());
  for (const auto& entry : tables_["CABLE_LENGTH"]) {
    const std::string_view length = entry.second.field(port.name);
    const auto metres = parse_real(length.substr(0, length.find('m')));
    port.cable_m = metres && *metres >= 0 && *metres <= 1e6 ? metres : port.cable_m;
  }
}

}  // namespace rocecheck::config::sonic
