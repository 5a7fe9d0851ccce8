// Juniper Junos. Ports are set up under `interfaces`, and bound to class of service by name or by wildcard.
#include "switch/dialects/junos/reader.h"

#include "switch/dialects/junos/junos_firewall.h"
#include "switch/dialects/junos/junos_service.h"
#include "switch/dialects/junos/junos_statements.h"
#include "switch/parsers/switching.h"

namespace rocecheck::config::junos {
namespace {

struct Unit {
  int line = 0;
  std::optional<int> inet_mtu;
  std::optional<int> inet6_mtu;
  bool addressed = false;
  std::set<std::string> addresses;
  std::map<std::string, std::vector<std::string>> filters;  ///< By family and direction.

  std::optional<int> mtu() const {
    return inet_mtu && inet6_mtu ? std::min(inet_mtu, inet6_mtu) : std::max(inet_mtu, inet6_mtu);
  }
};

struct Vlan {
  Vlans ids;
  std::string gateway;  ///< Such as `irb.10`.
  int vni_line = 0;
  std::set<std::string> filters;
};

struct Interface {
  SwitchPort port;
  std::optional<int> mtu;
  std::map<std::string, Unit> units;
  std::vector<Words> members;  ///< What follows each `vlan members`.
  bool bridged = false;
  bool trunk = false;
  bool one_way_pause = false;
  bool described = false;  ///< It has settings that a spare port has too.
  bool routed = false;
  bool tagged = false;
  bool channelized = false;
};

std::optional<PortKind> kind_of(const std::string& name) {
  if (name.starts_with("ae")) {
    return PortKind::aggregate;
  }
  if (name.starts_with("em") || name.starts_with("fxp") || name.starts_with("me") || name.starts_with("vme") ||
      name.find("mgmt") != std::string::npos) {
    return PortKind::management;
  }
  const bool is_port =
      name.starts_with("et-") || name.starts_with("xe-") || name.starts_with("ge-") || name.starts_with("mge-");
  return is_port && name.find('*') == std::string::npos ? std::optional(PortKind::physical) : std::nullopt;
}

/// `et-0/0/[0-3]` or `et-0/0/0 to et-0/0/3` as a plain list of ports.
std::string member_list(Words words) {
  std::string list(words.next());
  if (words.take("to")) {
    list += "-" + std::string(words.peek());
  }
  std::erase_if(list, [](char letter) { return letter == '[' || letter == ']'; });
  return list;
}

void read_options(Words words, Interface& interface) {
  if (words.take("802.3ad") && words.peek().starts_with("ae")) {
    interface.port.member_of = printable(words.peek());
    interface.port.in_use = true;
  } else if (words.at("flow-control|no-flow-control")) {
    interface.port.global_pause = words.at("flow-control");
  } else if (words.take("configured-flow-control")) {
    interface.one_way_pause = interface.one_way_pause || words.has("on");
  } else if (words.take("speed")) {
    store(interface.port.speed_mbps, parse_speed_mbps(words.peek()));
  }
}

class JunosReader {
 public:
  explicit JunosReader(const Capture& capture) : builder_(capture), statements_(junos_statements(capture, builder_)) {
    for (const Line& statement : statements_) {  // These may be used before they are defined.
      if (Words words(statement); words.take("class-of-service") && words.at("code-point-aliases")) {
        service_.read(words);
      } else if (Words filter(statement); filter.take("firewall")) {
        firewall_.read(filter);
      }
    }
    for (const Line& statement : statements_) {
      read(Words(statement));
    }
    apply_ranges();
  }

  Switch finish() {
    for (const PortCommands::Entry& entry : bindings_.entries()) {
      if (kind_of(entry.name)) {
        ports_.at(entry.name, entry.line);
      }
    }
    for (const PortCommands::Entry& entry : ports_.entries()) {
      add_port(entry);
    }
    add_vlan_interfaces();
    return builder_.finish();
  }

 private:
  void read(Words words) {
    if (words.take("system host-name")) {
      builder_.set_name(words.peek());
    } else if (words.take("interfaces interface-range")) {
      const std::string name(words.next());
      ranges_.add(name, words);
    } else if (words.take("interfaces")) {
      if (const std::string name(words.next()); kind_of(name)) {
        ports_.add(name, words);
        has_units_ = has_units_ || words.at("unit");
      } else if (name == "irb") {
        irb_.push_back(words);
      }
    } else if (auto vlan = words.at("vlans|routing-instances") ? words.after("vlans") : std::nullopt) {
      read_vlan(*vlan);
    } else if (words.take("class-of-service interfaces")) {
      const std::string name(words.next());
      bindings_.add(name, words);
      if (name.find('*') != std::string::npos || name == "all") {
        wildcards_.insert(name);
      }
    } else if (words.take("class-of-service")) {
      service_.read(words);
    } else if (words.take("protocols dcbx")) {
      const std::string name(words.take("interface") ? words.next() : "");
      if (words.is("disable")) {
        dcbx_[name] = false;
      } else {
        dcbx_.try_emplace(name, true);
      }
    }
  }

  std::string list_of(const std::vector<std::string>& filters) {
    const std::string name = join(filters, "+");
    if (!builder_.filters().lists.contains(name)) {
      builder_.spend((builder_.filters().lists[name] = firewall_.joined(filters)).terms.size());
    }
    return name;
  }

  void bind_filters(const Unit& unit, const std::string& interface) {
    for (const auto& [direction, names] : unit.filters) {
      builder_.filters().bind(interface, list_of(names));
    }
    for (const std::string& address : unit.addresses) {
      builder_.filters().families.add_address(interface, address);
    }
  }

  void read_vlan(Words words) {
    Vlan& vlan = vlans_[std::string(words.next())];
    if (words.take("vlan-id|vlan-id-list")) {
      vlan.ids = united(std::move(vlan.ids), take_vlans(words));
    } else if (words.take("l3-interface")) {
      vlan.gateway = printable(words.peek());
    } else if (words.at("vxlan vni")) {
      vlan.vni_line = words.line();
    } else if (const auto filter = words.after("filter input|output"); filter && !filter->done()) {
      vlan.filters.emplace(filter->peek());
      if (firewall_.remarks(std::string(filter->peek()))) {
        builder_.unfollowed(words.line(), Topic::classes, builder_.everywhere());
      }
    }
  }

  Vlans vlans_of(const Interface& interface) {
    Vlans all;
    for (Words words : interface.members) {
      const auto named = vlans_.find(std::string(words.peek()));
      const Vlans ids = named != vlans_.end() ? named->second.ids : take_vlans(words);
      builder_.spend(ids.size());
      all.insert(all.end(), ids.begin(), ids.end());
    }
    return united({}, all);
  }

  void add_vlan_interfaces() {
    Interface irb;
    apply(irb_, irb);
    add_unparsed(builder_.everywhere(), irb.port.doubts);
    SwitchPort tunnel{.name = "vxlan", .kind = PortKind::tunnel};
    for (const auto& [name, vlan] : vlans_) {
      for (const std::string& filter : vlan.filters) {
        builder_.filters().bind(vlan.ids, list_of({filter}));
      }
      if (vlan.vni_line != 0) {
        tunnel.vlans.insert(tunnel.vlans.end(), vlan.ids.begin(), vlan.ids.end());
        tunnel.line = vlan.vni_line;
      }
      const auto unit = vlan.gateway.starts_with("irb.") ? irb.units.find(vlan.gateway.substr(4)) : irb.units.end();
      if (unit != irb.units.end() && unit->second.addressed) {
        const int payload = irb.mtu.value_or(1514) - ethernet_header_bytes;
        const std::optional<int> own = unit->second.mtu();
        bind_filters(unit->second, vlan.gateway);
        builder_.add_logical({.name = vlan.gateway,
                              .line = unit->second.line,
                              .kind = PortKind::vlan_interface,
                              .addressed = true,
                              .vlans = vlan.ids,
                              .mtu = written_mtu(own ? own : irb.mtu),
                              .ip_mtu = irb.mtu ? std::min(payload, own.value_or(payload)) : own.value_or(payload),
                              .ip_mtu_assumed = !own && !irb.mtu});
      }
    }
    if (!tunnel.vlans.empty()) {
      tunnel.vlans = united({}, tunnel.vlans);
      builder_.add_logical(std::move(tunnel));
    }
  }

  /// The units of a tagged port each have their own limit. That of an untagged port's one unit is the port's.
  void add_units(const Interface& interface, SwitchPort& port) {
    const int payload = interface.mtu.value_or(1514) - ethernet_header_bytes;
    port.ip_mtu = payload;
    for (const auto& [number, unit] : interface.units) {
      bind_filters(unit, interface.tagged && unit.addressed ? port.name + "." + printable(number) : port.name);
      if (!interface.tagged) {
        port.ip_mtu = std::min(*port.ip_mtu, unit.mtu().value_or(payload));
      } else if (unit.addressed && !port.member_of && port.kind != PortKind::management) {
        builder_.add_logical({.name = port.name + "." + printable(number),
                              .line = unit.line,
                              .kind = PortKind::subinterface,
                              .addressed = true,
                              .member_of = port.name,
                              .mtu = written_mtu(unit.mtu()),
                              .ip_mtu = unit.mtu().value_or(65535)});
      }
    }
  }

  std::vector<std::string> members(const Words& words) {
    const std::string pattern(words.peek());
    if (pattern.find('*') == std::string::npos) {
      return builder_.ports_in(member_list(words), words.line());
    }
    builder_.spend(ports_.entries().size() * words.cost());
    std::vector<std::string> names;
    for (const PortCommands::Entry& entry : ports_.entries()) {
      if (glob_match(pattern, entry.name)) {
        names.push_back(entry.name);
      }
    }
    return names;
  }

  void apply_ranges() {
    for (const PortCommands::Entry& range : ranges_.entries()) {
      std::map<std::string, int> lines;
      std::vector<Words> settings;
      for (Words words : range.commands) {
        if (!words.take("member|member-range")) {
          settings.push_back(words);
          continue;
        }
        for (const std::string& name : members(words)) {
          lines.try_emplace(name, words.line());
        }
        builder_.count_ports(lines.size());
      }
      for (const auto& [name, line] : lines) {
        std::vector<Words>& commands = ports_.at(name, line).commands;
        builder_.spend(settings);
        builder_.spend(commands.size() / 16);
        commands.insert(commands.begin(), settings.begin(), settings.end());
        ranges_of_[name].push_back(range.name);
      }
    }
  }

  void read_filter(Words words, Unit& unit, Interface& interface) {
    if (words.at("family") && words.has("policer input|output")) {
      builder_.unfollowed(words.line(), Topic::shaper, interface.port.doubts);
    }
    auto filter = words.at("family") ? words.after("filter") : std::nullopt;
    if (!filter || !filter->at("input|input-list|output|output-list") || filter->left() < 2) {
      return;
    }
    words.next();
    const std::string direction = lower(filter->next());
    const std::string name = Firewall::name_in(words.peek(), filter->peek());
    std::vector<std::string>& names = unit.filters[std::string(words.peek()) + direction];
    names.resize(direction.ends_with("list") ? std::min<std::size_t>(names.size(), 15) : 0);
    names.push_back(name);
    if (firewall_.remarks(name)) {
      builder_.unfollowed(words.line(), direction.starts_with("input") ? Topic::classes : Topic::rewrite,
                          interface.port.doubts);
    }
  }

  void read_unit(Words words, Interface& interface) {
    Unit& unit = interface.units.try_emplace(std::string(words.next()), Unit{.line = words.line()}).first->second;
    read_filter(words, unit, interface);
    const bool link_local = words.is("family inet6");
    std::optional<int>& family_mtu = words.at("family inet6") ? unit.inet6_mtu : unit.inet_mtu;
    const bool routes = words.take("family inet|inet6");
    // A bare `family inet`, or one with DHCP, is what an unused port has from the factory.
    const bool addressed = link_local || (routes && words.at("address|unnumbered-address"));
    interface.routed = interface.routed || routes;
    interface.tagged = interface.tagged || words.at("vlan-id");
    interface.port.in_use =
        interface.port.in_use || addressed || words.at("vlan-id") || words.at("family ethernet-switching");
    unit.addressed = unit.addressed || addressed;
    if (Words address = words; routes && address.take("address|unnumbered-address")) {
      unit.addresses.emplace(address.peek());
    }
    interface.port.addressed = interface.port.addressed || addressed;
    if (routes && words.take("mtu") && !store(family_mtu, words.number(68, 65535))) {
      builder_.unread(words.line(), Topic::mtu, interface.port.doubts);
    }
    if (words.take("family ethernet-switching")) {
      interface.bridged = true;
      interface.trunk = words.at("interface-mode|port-mode") ? words.has("trunk") : interface.trunk;
      if (words.take("vlan members")) {
        interface.members.push_back(words);
      }
    }
  }

  void apply(const std::vector<Words>& commands, Interface& interface) {
    for (Words words : commands) {
      interface.described = interface.described || words.at("mtu|description|speed");
      if (words.take("unit")) {
        read_unit(words, interface);
      } else if (words.take("native-vlan-id")) {
        interface.port.native_vlan = words.number(1, VlanRange{}.last);
      } else if (words.take("ether-options|gigether-options|aggregated-ether-options")) {
        read_options(words, interface);
      } else if (words.is("disable") || words.is("unused")) {
        interface.port.shutdown = true;
      } else if (words.at("number-of-sub-ports")) {
        interface.channelized = true;
      } else if (words.take("speed")) {
        store(interface.port.speed_mbps, parse_speed_mbps(words.peek()));
      } else if (words.take("mtu") && !store(interface.mtu, words.number(68, 65535))) {
        builder_.unread(words.line(), Topic::mtu, interface.port.doubts);
      }
    }
  }

  /// Wildcards first, so that what names the port overrides them.
  std::vector<Words> bindings_of(const SwitchPort& port, const std::map<std::string, Unit>& units) {
    const std::string& bound_as = port.member_of.value_or(port.name);
    std::vector<std::string> names;
    builder_.spend(wildcards_.size());
    std::ranges::copy_if(wildcards_, std::back_inserter(names), [&](const std::string& pattern) {
      return pattern == "all" || glob_match(pattern, port.name) || glob_match(pattern, bound_as);
    });
    names.insert(names.end(), ranges_of_[port.name].begin(), ranges_of_[port.name].end());
    if (port.member_of) {
      names.push_back(*port.member_of);
    }
    names.push_back(port.name);
    std::vector<Words> statements;
    for (const std::string& name : names) {
      std::ranges::copy(bindings_.commands_of(name), std::back_inserter(statements));
    }
    // What is bound to a unit that the port lacks does nothing.
    std::erase_if(statements, [&](Words words) {
      return !units.empty() && words.take("unit") && !words.at("*") && !units.contains(std::string(words.peek()));
    });
    return statements;
  }

  bool runs_dcbx(const std::string& name) const {
    const auto own = dcbx_.contains(name) ? dcbx_.find(name) : dcbx_.find("all");
    const auto whole = dcbx_.find("");
    return own != dcbx_.end() && own->second && (whole == dcbx_.end() || whole->second);
  }

  void add_port(const PortCommands::Entry& entry) {
    Interface interface;
    apply(entry.commands, interface);
    SwitchPort& port = interface.port;
    port.name = entry.name;
    port.line = entry.line;
    port.kind = kind_of(entry.name).value_or(PortKind::physical);
    port.mtu = written_mtu(interface.mtu);
    if (port.member_of) {
      apply(ports_.commands_of(*port.member_of), interface);
    }
    if (const std::size_t colon = entry.name.find(':'); colon != std::string::npos && !port.speed_mbps) {
      Interface parent;
      apply(ports_.commands_of(entry.name.substr(0, colon)), parent);
      port.speed_mbps = parent.port.speed_mbps;
    }
    if (!port.speed_mbps && entry.name.starts_with("ge-")) {
      port.speed_mbps = 1000;
    }
    // A port with no unit forwards nothing, unless the file is an excerpt that shows no units at all.
    const bool set_up = interface.described || !bindings_.commands_of(entry.name).empty();
    port.in_use = !interface.channelized && (port.in_use || (set_up && (!interface.units.empty() || !has_units_)));
    port.routed = interface.routed;
    port.untagged = !interface.tagged && (interface.routed || (interface.bridged && !interface.trunk));
    port.vlans = vlans_of(interface);
    port.global_pause = port.global_pause || interface.one_way_pause;
    add_units(interface, port);
    port.dcbx = runs_dcbx(entry.name);
    QosPlan plan = service_.resolve(bindings_of(port, interface.units), interface.routed, port);
    note_name(plan, "own-unit", interface.units.empty() ? "0" : interface.units.begin()->first);
    note_if(port.member_of && port.global_pause, plan, "bundled");
    note_if(interface.one_way_pause, plan, "one-way-pause");
    note_if(!dcbx_.empty() && !*port.dcbx, plan, "dcbx-off");
    note_if(std::ranges::any_of(interface.units, [](const auto& unit) { return unit.second.inet6_mtu.has_value(); }),
            plan, "inet6-mtu");
    const bool steers = std::ranges::any_of(plan.classes, [](const SwitchClass& traffic) {
      const bool built_in = traffic.name.ends_with(" fcoe") || traffic.name.ends_with(" no-loss");
      return traffic.no_drop && (!traffic.dscp.empty() || (!built_in && !traffic.cos.empty()));
    });
    port.meant_for_roce = port.in_use && (port.pfc == PfcMode::on || steers || port.unparsed_on(Topic::pfc) != nullptr);
    builder_.add(std::move(port), std::move(plan));
  }

  SwitchBuilder builder_;
  std::vector<Line> statements_;
  ClassOfService service_{builder_};
  PortCommands ports_{builder_};
  PortCommands ranges_{builder_};
  PortCommands bindings_{builder_};
  std::vector<Words> irb_;
  std::map<std::string, Vlan> vlans_;
  bool has_units_ = false;
  std::set<std::string> wildcards_;
  std::map<std::string, std::vector<std::string>> ranges_of_;
  std::map<std::string, bool> dcbx_;
  Firewall firewall_;
};

}  // namespace

Switch read_junos(const Capture& capture) { return JunosReader(capture).finish(); }

}  // namespace rocecheck::config::junos
