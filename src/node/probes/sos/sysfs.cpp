#include <fmt/format.h>

#include <array>

#include "core/model/address.h"
#include "node/parsers/pci_config.h"
#include "node/parsers/vendor_output.h"
#include "node/probes/sos/sosreport.h"
#include "rocecheck/text.h"

namespace rocecheck {
namespace {

constexpr int max_sysfs_depth = 16;

std::string net_directory(const std::string& name) { return "/sys/class/net/" + name; }

class Rebuilder {
 public:
  Rebuilder(const SosCommands& commands, const std::vector<IpLink>& links, bool excerpts, OverlayFiles& files)
      : commands_(commands), links_(links), excerpts_(excerpts), files_(files) {}

  void add_host() {
    const std::vector<std::string> uname = words(commands_.output({"uname -a"}).or_assume(""));
    if (const Seen<std::string> name = commands_.output({"hostname"}); name || uname.size() > 1) {
      files_.add_file("/proc/sys/kernel/hostname", name ? *name : uname[1]);
    }
    if (uname.size() > 2) {
      files_.add_file("/proc/sys/kernel/osrelease", uname[2]);
    }
    const Seen<std::string> listed = files_.read("/proc/modules");
    for (const std::string& line : split(listed.or_assume(commands_.output({"lsmod"}).or_assume("")), '\n')) {
      if (const auto row = words(line); !row.empty()) {
        files_.add_directory("/sys/module/" + row.front());
      }
    }
  }

  void add_functions() {
    const std::vector<ListedFunction> functions =
        parse_lspci(commands_.output({"lspci -nnvv", "lspci -nvv"}).or_assume(""));
    std::map<std::string, std::string> bridge_of_bus;
    for (const ListedFunction& function : functions) {
      if (function.bus_below && *function.bus_below != bus_of(function.address)) {
        bridge_of_bus[*function.bus_below] = function.address;
      }
    }
    for (const ListedFunction& function : functions) {
      std::string path = function.address;
      for (int depth = 0; bridge_of_bus.contains(bus_of(path)) && depth < max_sysfs_depth; ++depth) {
        path = bridge_of_bus.at(bus_of(path)) + "/" + path;
      }
      const std::string directory = fmt::format("/sys/devices/pci{}/{}", bus_of(path), path);
      for (const auto& [name, value] : function.attributes) {
        files_.add_file(directory + "/" + name, value);
      }
      if (function.control && function.control->max_payload_bytes > 0) {
        files_.add_file(directory + "/config", pcie_config_of(*function.control));
      }
      if (function.driver) {
        files_.add_link(directory + "/driver", "/sys/bus/pci/drivers/" + *function.driver);
      }
      files_.add_link("/sys/bus/pci/devices/" + function.address, directory);
    }
  }

  void add_link(const IpLink& link) {
    const std::string directory = net_directory(link.name);
    files_.add_file(directory + "/flags", contains(link.flags, "UP") ? "0x1" : "0x0");
    files_.add_file(directory + "/carrier", contains(link.flags, "LOWER_UP") ? "1" : "0");
    files_.add_file(directory + "/operstate", lower(link.detail("state").value_or("")));
    for (const auto& [key, file] : attribute_files) {
      if (const auto value = link.detail(key);
          value && (link.kind == "bond" || !std::string_view(file).starts_with("bonding/"))) {
        files_.add_file(directory + "/" + file, *value);
      }
    }
    if (const auto master = link.detail("master")) {
      files_.add_link(directory + "/master", net_directory(*master));
      files_.add_link(net_directory(*master) + "/lower_" + link.name, directory);
    }
    if (link.parent && link.kind != "veth" && std::ranges::count(links_, *link.parent, &IpLink::name) > 0) {
      files_.add_link(directory + "/lower_" + *link.parent, net_directory(*link.parent));
    }
    add_hardware(link.name);
  }

  /// An interface that only the name of a command, or a GID, shows.
  void add_bare_link(const std::string& name) {
    if (!name.empty() && std::ranges::count(links_, name, &IpLink::name) == 0) {
      files_.add_directory(net_directory(name));
      add_hardware(name);
    }
  }

  void add_devices(const Seen<std::vector<ListedDevice>>& verbs) {
    const auto kernels = parse_rdma_links(commands_.output({"rdma link show", "rdma link"}).or_assume(""));
    const std::vector<ListedDevice> stated = parse_ibstat(commands_.output({"ibstat"}).or_assume(""));
    const std::vector<ListedGid> gids = parse_show_gids(commands_.output({"show_gids"}).or_assume(""));
    if (!verbs && kernels.empty() && stated.empty() && gids.empty()) {
      files_.withhold("/sys/class/infiniband", verbs.why().reason);
      return;
    }
    files_.add_directory("/sys/class/infiniband");
    for (const ListedGid& gid : gids) {
      add_listed_gid(gid);
    }
    for (const auto& [name, details] : kernels) {
      add_kernel_port(name, details);
    }
    for (const ListedDevice& device : verbs.or_assume({})) {
      add_device(device);
      if (!excerpts_) {
        files_.add_directory("/sys/class/infiniband_verbs");
      }
    }
    for (const ListedDevice& device : stated) {
      add_device(device);
    }
    for (const auto& [device, netdev] : netdev_of_) {
      attach(device, netdev);
    }
  }

 private:
  static constexpr std::array<std::pair<const char*, const char*>, 9> attribute_files{
      {{"mtu", "mtu"},
       {"link/ether", "address"},
       {"mode", "bonding/mode"},
       {"xmit_hash_policy", "bonding/xmit_hash_policy"},
       {"miimon", "bonding/miimon"},
       {"arp_interval", "bonding/arp_interval"},
       {"ad_aggregator_id", "bonding_slave/ad_aggregator_id"},
       {"ad_actor_oper_port_state", "bonding_slave/ad_actor_oper_port_state"},
       {"ad_partner_oper_port_state", "bonding_slave/ad_partner_oper_port_state"}}};

  /// `0000:3b` for `0000:3b:00.0`, or for a path that starts with it.
  static std::string bus_of(const std::string& address) {
    return address.substr(0, address.find(':', address.find(':') + 1));
  }

  void add_hardware(const std::string& name) {
    const std::string directory = net_directory(name);
    Listing settings = parse_listing(commands_.output({"ethtool " + name}).or_assume(""));
    if (const std::string& speed = settings["Speed"]; speed.ends_with("Mb/s")) {
      files_.add_file(directory + "/speed", speed.substr(0, speed.size() - 4));
    }
    if (settings.contains("Link detected")) {
      files_.add_file(directory + "/carrier", settings["Link detected"].starts_with("yes") ? "1" : "0");
    }
    Listing driver = parse_listing(commands_.output({"ethtool -i " + name}).or_assume(""));
    if (const std::string& bus = driver["bus-info"]; glob_match("*:??:??.?", bus)) {
      function_of_[name] = bus;
      if (excerpts_) {
        files_.add_link("/sys/bus/pci/devices/" + bus + "/driver", "/sys/bus/pci/drivers/" + driver["driver"]);
      }
      files_.add_link(directory + "/device", "/sys/bus/pci/devices/" + bus);
    }
  }

  void add_listed_gid(const ListedGid& gid) {
    const std::string port = fmt::format("/sys/class/infiniband/{}/ports/{}/", gid.device, gid.port);
    files_.add_file(port + "gids/" + gid.index, gid.address);
    files_.add_file(port + "gid_attrs/types/" + gid.index, gid.version == "v2" ? "RoCE v2" : "IB/RoCE v1");
    if (gid.version == "v2") {
      files_.add_file(port + "link_layer", "Ethernet");
    }
    if (!gid.netdev.empty()) {
      files_.add_file(port + "gid_attrs/ndevs/" + gid.index, gid.netdev);
      netdev_of_.emplace(gid.device, gid.netdev);
      add_bare_link(gid.netdev);
    }
  }

  /// An empty value is one that this tool does not show, and another may.
  void add_value(const std::string& path, const std::string& value) {
    if (!value.empty()) {
      files_.add_file(path, value);
    }
  }

  void add_kernel_port(const std::string& name, Listing details) {
    const std::vector<std::string> parts = split(name, '/');
    const std::string directory = fmt::format("/sys/class/infiniband/{}/ports/{}/", parts.front(), parts.back());
    files_.add_directory(directory);
    add_value(directory + "state", details["state"]);
    if (details.contains("lid")) {
      files_.add_file(directory + "link_layer", "InfiniBand");
    }
    if (details.contains("netdev") && !details.contains("lid")) {
      files_.add_file(directory + "link_layer", "Ethernet");
      netdev_of_.emplace(parts.front(), details["netdev"]);
      add_bare_link(excerpts_ ? details["netdev"] : "");
    }
    if (details.contains("pci")) {  // Pasted output is tied together this way.
      files_.add_link("/sys/class/infiniband/" + parts.front() + "/device", "/sys/bus/pci/devices/" + details["pci"]);
    }
  }

  /// The interface that has this address. A port's default GID has only the end of its MAC address in common with one.
  const IpLink* holder_of(const Address& gid) const {
    const auto has_it = [&](const IpLink& link) {
      return std::ranges::any_of(link.addresses, [&](const std::string& text) {
        return Address::parse(text).value_or(Address{}).bytes == gid.bytes;
      });
    };
    const std::string tail = fmt::format("{:02x}:{:02x}:{:02x}", gid.bytes[13], gid.bytes[14], gid.bytes[15]);
    const auto has_its_mac = [&](const IpLink& link) {
      const std::string mac = link.detail("link/ether").value_or(link.detail("link/infiniband").value_or(""));
      return gid.is_link_local() && link.detail("perm_hwaddr").value_or(mac).ends_with(tail);
    };
    auto found = std::ranges::find_if(links_, has_it);
    found = found != links_.end() ? found : std::ranges::find_if(links_, has_its_mac);
    return found != links_.end() ? &*found : nullptr;
  }

  void add_gid(const std::string& device, const std::string& port, const std::string& index, const std::string& entry) {
    const std::vector<std::string> parts = split(entry, ',');
    files_.add_file(port + "gids/" + index, parts.front());
    if (parts.size() > 1) {
      files_.add_file(port + "gid_attrs/types/" + index, parts.back().ends_with("v2") ? "RoCE v2" : "IB/RoCE v1");
    }
    if (const IpLink* holder = holder_of(Address::parse(parts.front()).value_or(Address{}))) {
      files_.add_file(port + "gid_attrs/ndevs/" + index, holder->name);
      netdev_of_.emplace(device, holder->name);
    }
  }

  void add_device(ListedDevice device) {
    const std::string directory = "/sys/class/infiniband/" + device.name + "/";
    if (device.attributes["vendor_id"] == "0x02c9" && parse_integer(device.attributes["vendor_part_id"])) {
      device.attributes["hca_type"] = "MT" + device.attributes["vendor_part_id"];
    }
    for (const char* name : {"fw_ver", "node_guid", "sys_image_guid", "board_id", "hca_type"}) {
      add_value(directory + name, device.attributes[name]);
    }
    if (device.attributes.contains("transport")) {
      files_.add_file(directory + "node_type",
                      device.attributes["transport"].starts_with("iWARP") ? "4: RNIC" : "1: CA");
    }
    if (const std::string& vendor = device.attributes["vendor_id"]; vendor == "0xffffff" || vendor == "0x626d74") {
      files_.add_file(directory + "node_desc", vendor == "0xffffff" ? "rxe" : "Software iWARP stack");
    }
    for (auto& [number, listing] : device.ports) {
      const std::string port = fmt::format("{}ports/{}/", directory, number);
      const std::string state = listing["state"].substr(0, listing["state"].find(' '));
      files_.add_directory(port);
      add_value(port + "state", state.substr(state.starts_with("PORT_") ? 5 : 0));
      add_value(port + "link_layer", listing["link_layer"]);
      if (listing.contains("gid_tbl_len")) {  // Only -v lists the GIDs.
        files_.add_directory(port + "gids");
      }
      for (const auto& [name, value] : listing) {
        if (parse_integer(name)) {
          add_gid(device.name, port, name, value);
        }
      }
    }
  }

  /// Links a device to the PCI function beneath one of its interfaces: for a bond, the first member's.
  void attach(const std::string& device, std::string netdev) {
    const std::string directory = "/sys/class/infiniband/" + device;
    const bool software = files_.kind(directory + "/node_desc") && !files_.kind(directory + "/device");
    for (int depth = 0; depth < max_sysfs_depth && !function_of_.contains(netdev); ++depth) {
      const std::vector<std::string> entries = files_.list(net_directory(netdev)).or_assume({});
      const auto below =
          std::ranges::find_if(entries, [](const std::string& entry) { return entry.starts_with("lower_"); });
      if (below == entries.end() || (software && contains(entries, "bonding"))) {
        break;
      }
      netdev = below->substr(6);
    }
    if (software) {
      files_.add_file(directory + "/parent", netdev);
    } else if (function_of_.contains(netdev)) {
      const std::string function = "/sys/bus/pci/devices/" + function_of_.at(netdev);
      files_.add_link(directory + "/device", function);
      if (files_.kind(function)) {
        files_.add_directory(function + "/net/" + netdev);
      }
    } else if (excerpts_) {
      files_.add_directory(directory + "/device/net/" + netdev);
    }
  }

  const SosCommands& commands_;
  const std::vector<IpLink>& links_;
  bool excerpts_;
  OverlayFiles& files_;
  std::map<std::string, std::string> function_of_;  ///< By interface.
  std::map<std::string, std::string> netdev_of_;    ///< By RDMA device.
};

}  // namespace

void rebuild_sysfs(const SosCommands& commands, const std::vector<IpLink>& links,
                   const Seen<std::vector<ListedDevice>>& devices, bool excerpts, OverlayFiles& files) {
  Rebuilder rebuilder(commands, links, excerpts, files);
  rebuilder.add_host();
  rebuilder.add_functions();
  for (const IpLink& link : links) {
    rebuilder.add_link(link);
  }
  for (const std::string& name : excerpts ? commands.interfaces() : std::set<std::string>{}) {
    rebuilder.add_bare_link(name);
  }
  rebuilder.add_devices(devices);
}

}  // namespace rocecheck
