// NVIDIA Cumulus Linux with NVUE.
#include "switch/dialects/cumulus/reader.h"

#include "rocecheck/error.h"
#include "switch/dialects/cumulus/nvue_acl.h"
#include "switch/dialects/cumulus/nvue_qos.h"
#include "switch/dialects/cumulus/nvue_statements.h"
#include "switch/parsers/switching.h"

namespace rocecheck::config::cumulus {
namespace {

struct Interface : NvuePort {
  std::optional<int> mtu;
  bool bridged = false;
  std::optional<int> access_vlan;
  bool split = false;
};

/// What a port says of bridging and routing.
void read_membership(Words words, Interface& interface) {
  SwitchPort& port = interface.port;
  if (words.take("bridge domain")) {
    words.next();
    interface.bridged = true;
    if (words.take("access")) {
      interface.access_vlan = words.number(1, VlanRange{}.last);
    } else if (words.take("untagged")) {
      port.native_vlan = words.number(1, VlanRange{}.last);
    } else if (words.take("vlan")) {
      port.vlans = united(std::move(port.vlans), take_vlans(words));
    }
  } else if (words.take("ip vrf") || words.take("vrf")) {
    port.vrf = words.is("default") ? std::nullopt : std::optional(printable(words.peek().substr(0, 64)));
  } else if (words.at("ip|ipv4|ipv6 address") || words.at("ip|ipv4|ipv6 vrr address")) {
    port.addressed = true;
  } else if (words.is("type peerlink")) {
    port.peer_link = true;
  }
}

/// Removes the commands that begin with these words.
void unset(std::vector<Words>& commands, const Words& words) {
  const std::string phrase = lower(words.rest());
  std::erase_if(commands, [&](const Words& command) { return command.at(phrase); });
}

class CumulusReader {
 public:
  explicit CumulusReader(const Capture& capture) : builder_(capture), statements_(capture, builder_) {
    builder_.set_spectrum();
    for (const Line& line : statements_.lines) {
      collect(Words(line, 1), line.words[0] == "unset");
    }
    for (const Words& words : qos_lines_) {
      qos_.read(words);
    }
  }

  Switch finish() {
    for (const PortCommands::Entry& entry : ports_.entries()) {
      for (Words words : entry.commands) {
        if (words.take("bond member")) {
          for (const std::string& member : builder_.ports_in(words.peek(), words.line())) {
            bond_of_[member] = entry.name;
            builder_.count_ports(bond_of_.size());
            bonds_.insert(entry.name);
          }
        }
      }
    }
    for (const auto& [member, bond] : bond_of_) {
      ports_.at(member, ports_.at(bond, 0).line);
    }
    for (const auto& [name, line] : peers_) {  // With BGP unnumbered, a port needs no line of its own.
      ports_.at(name, line);
    }
    for (const PortCommands::Entry& entry : ports_.entries()) {
      read_acls_and_addresses(entry);
      if (entry.name.starts_with("swp") || entry.name.starts_with("eth") || bonds_.contains(entry.name)) {
        add_port(entry);
      }
    }
    for (const PortCommands::Entry& entry : logical_.entries()) {
      read_acls_and_addresses(entry);
      add_logical(entry);
    }
    if (!tunnel_.vlans.empty()) {
      tunnel_.vlans = united({}, tunnel_.vlans);
      builder_.add_logical(std::move(tunnel_));
    }
    return builder_.finish();
  }

 private:
  void collect(Words words, bool removes) {
    const auto keep = [&](std::vector<Words>& commands) {
      builder_.spend(words.cost() * (removes ? commands.size() + 1 : 1));
      removes ? unset(commands, words) : commands.push_back(words);
    };
    if (words.take("system hostname")) {
      builder_.read_name(words);
    } else if (words.take("acl")) {
      read_nvue_acl(words, removes, builder_.filters());
    } else if (words.take("qos")) {
      const std::size_t before = qos_lines_.size();
      keep(qos_lines_);
      // It may name one member of a list that was set as a whole.
      if (removes && qos_lines_.size() == before && words.has("switch-priority|traffic-class|dscp|pcp")) {
        builder_.unfollowed(words.line(), Topic::pfc, builder_.everywhere());
      }
    } else if (const auto peer = words.at("vrf") && !removes ? words.after("bgp neighbor") : std::nullopt) {
      add_peers(*peer);
    } else if (words.take("interface") && !words.done()) {
      for (const std::string& name : builder_.ports_in(words.next(), words.line())) {
        keep(entry_of(name, words.line()).commands);
      }
    } else if (!removes) {
      read_tunnelling(words);
    }
  }

  PortCommands::Entry& entry_of(const std::string& name, int line) {
    const std::size_t dot = name.find('.');
    if (dot != std::string::npos) {
      tagged_.insert(name.substr(0, dot));
    }
    return (dot != std::string::npos || name.starts_with("vlan") ? logical_ : ports_).at(name, line);
  }

  void read_acls_and_addresses(const PortCommands::Entry& entry) {
    for (Words words : entry.commands) {
      if (words.take("acl") && !words.has("control-plane")) {
        const std::string name(words.peek());
        builder_.filters().bind(entry.name, name, (words.has("outbound") ? "outbound|" : "inbound|") + name);
      } else if (words.take("ip|ipv4|ipv6 address") || words.take("ip|ipv4|ipv6 vrr address")) {
        builder_.filters().families.add_address(entry.name, words.peek());
      }
    }
  }

  void add_peers(const Words& words) {
    if (!words.peek().starts_with("swp") && !words.peek().starts_with("bond")) {
      return;
    }
    for (const std::string& name : builder_.ports_in(words.peek(), words.line())) {
      if (name.find('.') == std::string::npos) {
        peers_.try_emplace(name, words.line());
        builder_.count_ports(peers_.size());
      }
    }
  }

  void read_tunnelling(Words words) {
    if (auto vlans = words.at("bridge domain") && words.has("vni") ? words.after("vlan") : std::nullopt) {
      std::ranges::copy(take_vlans(*vlans), std::back_inserter(tunnel_.vlans));
      tunnel_.line = tunnel_.line == 0 ? words.line() : tunnel_.line;
    } else if (words.take("nve vxlan encapsulation dscp action")) {
      tunnel_.doubts = words.is("set") ? UnparsedLines{{.line = words.line(), .unfollowed = true}} : UnparsedLines{};
    }
  }

  void add_logical(const PortCommands::Entry& entry) {
    Interface interface;
    apply(entry.commands, interface);
    SwitchPort& port = interface.port;
    const std::size_t dot = entry.name.find('.');
    const auto vlan = dot == std::string::npos ? parse_integer(entry.name.substr(4)).value_or(0) : 0;
    port.name = entry.name;
    port.line = entry.line;
    port.kind = dot == std::string::npos ? PortKind::vlan_interface : PortKind::subinterface;
    port.vlans = vlan >= 1 && vlan <= VlanRange{}.last ? one_vlan(static_cast<int>(vlan)) : Vlans{};
    port.member_of = dot == std::string::npos ? std::nullopt : std::optional(entry.name.substr(0, dot));
    port.mtu = written_mtu(interface.mtu);
    port.ip_mtu = interface.mtu.value_or(9216);
    if (port.addressed) {
      builder_.add_logical(std::move(port));
    }
  }

  void apply(const std::vector<Words>& commands, Interface& interface) {
    SwitchPort& port = interface.port;
    for (Words words : commands) {
      port.in_use = port.in_use || !(words.at("type|telemetry") || words.at("link breakout"));
      std::optional<Topic> unread;
      if (words.take("qos")) {
        unread = interface.read_qos(words) ? unread : Topic::pfc;
      } else if (words.take("link mtu")) {
        unread = store(interface.mtu, words.number(68, 65535)) ? unread : Topic::mtu;
      } else if (words.take("link state")) {
        port.shutdown = words.is("down");
      } else if (words.take("link speed")) {
        port.speed_mbps = parse_speed_mbps(words.peek());
      } else if (words.take("link breakout")) {
        interface.split = !words.at("1x");
      } else if (words.take("lldp dcbx-pfc-tlv")) {
        interface.sends_dcbx = take_flag(words).value_or(false);
      } else {
        read_membership(words, interface);
      }
      if (unread) {
        builder_.unread(words.line(), *unread, port.doubts);
      }
    }
  }

  void describe_membership(const std::string& owner, Interface& interface) const {
    SwitchPort& port = interface.port;
    port.peer_link = port.peer_link || owner == "peerlink";
    port.routed = port.addressed =
        !interface.bridged && !port.peer_link && (port.addressed || peers_.contains(owner) || tagged_.contains(owner));
    port.untagged = port.routed ? !tagged_.contains(owner) : interface.access_vlan.has_value();
    if (interface.access_vlan) {
      port.vlans = one_vlan(*interface.access_vlan);
    } else if (port.vlans.empty() && (interface.bridged || port.peer_link)) {
      port.vlans = all_vlans();
    }
  }

  void add_port(const PortCommands::Entry& entry) {
    Interface interface;
    SwitchPort& port = interface.port;
    if (const auto bond = bond_of_.find(entry.name); bond != bond_of_.end()) {
      port.member_of = bond->second;
      apply(ports_.commands_of(bond->second), interface);
    }
    const std::optional<int> inherited_mtu = std::exchange(interface.mtu, std::nullopt);
    apply(entry.commands, interface);
    port.name = entry.name;
    port.line = entry.line;
    port.kind = bonds_.contains(entry.name) ? PortKind::aggregate : port.kind;
    port.kind = entry.name.starts_with("eth") ? PortKind::management : port.kind;
    port.in_use = !interface.split && (port.in_use || port.member_of || declared_only(entry));
    const std::string owner = port.member_of.value_or(port.name);
    describe_membership(owner, interface);
    port.mtu = written_mtu(interface.mtu);
    port.ip_mtu = inherited_mtu.value_or(interface.mtu.value_or(9216));
    QosPlan plan = qos_.plan_of(interface);
    builder_.add(std::move(port), std::move(plan));
  }

  /// A bare `nv set interface swp1-32` brings the ports up.
  static bool declared_only(const PortCommands::Entry& entry) {
    return std::ranges::all_of(entry.commands, [](const Words& words) { return words.done() || words.at("type"); });
  }

  SwitchBuilder builder_;
  NvueStatements statements_;
  PortCommands ports_{builder_};
  PortCommands logical_{builder_};
  SwitchPort tunnel_{.name = "vxlan", .kind = PortKind::tunnel};
  NvueQos qos_{builder_};
  std::vector<Words> qos_lines_;
  std::map<std::string, std::string> bond_of_;
  std::set<std::string> bonds_;
  std::set<std::string> tagged_;
  std::map<std::string, int> peers_;  ///< The ports that are BGP neighbours, and so routed, with their lines.
};

}  // namespace

Switch read_cumulus(const Capture& capture) {
  Switch device = CumulusReader(capture).finish();
  if (device.ports.empty() && !device.cut_short && !capture.has("nv|interface:|qos:|system:")) {
    throw InputError(capture.origin() + ": is no cumulus configuration: it sets up no port");
  }
  return device;
}

}  // namespace rocecheck::config::cumulus
