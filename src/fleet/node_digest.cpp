#include "fleet/node_digest.h"

#include "bench/model/bench.h"
#include "core/model/address.h"
#include "core/model/throughput.h"
#include "node/model/addressing.h"
#include "node/model/neighbor.h"
#include "node/model/roce_class.h"
#include "rocecheck/check.h"
#include "workloads/ceph/model/ceph.h"
#include "workloads/model/workload.h"

namespace rocecheck {
namespace {

void add_hardware_traits(Traits& traits, const Inventory& inventory, const Port& port) {
  const Device& device = *port.device;
  if (device.model || device.transport) {
    const std::string transport = port.is_iwarp() ? "iWARP" : "RoCE";
    traits["model"] = {device.model.or_assume("unknown") + (port.is_iwarp() ? " (iWARP)" : ""), transport};
  }
  if (device.firmware) {
    traits["firmware"] = {*device.firmware};
  }
  if (inventory.kernel) {
    traits["driver"] = {(device.driver ? *device.driver + " " : "") + "of kernel " + *inventory.kernel};
  }
  const PciLink* narrowest = nullptr;
  for (std::size_t hop = 0; port.pci != nullptr && hop < port.pci->path.size(); ++hop) {
    const auto rate = [](const PciLink& link) { return *link.speed_gts * *link.width; };
    const PciLink& link = port.pci->path[hop];
    if (link.speed_gts && link.width && rate(link) > 0 && (narrowest == nullptr || rate(link) < rate(*narrowest))) {
      narrowest = &link;
    }
  }
  if (narrowest != nullptr) {
    traits["pcie"] = {fmt::format("Gen{} x{}", pcie_generation(*narrowest->speed_gts), *narrowest->width)};
  }
}

/// Sites may number priorities differently from rack to rack, but a DSCP crosses the whole fabric.
std::optional<Trait> qos_trait(const Context& context, const Port& port) {
  const int tclass = roce_class(context.inventory, context.run, context.profiles, port).tclass;
  std::vector<std::string> values;
  bool lossless = true;
  for (const Netdev* cable : port.physical) {
    if (!cable->dcb || !cable->dcb->pfc_priorities) {
      return std::nullopt;
    }
    const int priority = classify(context.inventory, context.profiles, port, *cable, tclass).priority;
    const std::vector<int>& paused = *cable->dcb->pfc_priorities;
    lossless = lossless && is_lossless(*cable, priority);
    const std::string value = fmt::format("DSCP {} in priority {}, {}", dscp_of(tclass), priority,
                                          paused.empty() ? "no PFC" : "PFC on " + join(paused, "+"));
    if (!contains(values, value)) {
      values.push_back(value);
    }
  }
  if (values.empty()) {
    return std::nullopt;
  }
  Trait trait{join(values, " and ")};
  if (context.policy.qos.mode == QosMode::lossless) {
    trait.essence = lossless ? fmt::format("DSCP {}", dscp_of(tclass)) : "lossy";
  }
  return trait;
}

void add_link_traits(Traits& traits, const Context& context, const Port& port) {
  if (port.is_up() && port.speed_mbps()) {
    traits["speed"] = {fmt::format("{:g}G", *port.speed_mbps() / 1000.0)};
  }
  if (port.netdev != nullptr && port.netdev->mtu) {
    traits["mtu"] = {std::to_string(*port.netdev->mtu)};
    if (!port.is_iwarp()) {
      traits["mtu"].essence = fmt::format("RDMA MTU {}", rdma_mtu_for(*port.netdev->mtu));
    }
  }
  if (port.is_iwarp()) {
    return;
  }
  if (const auto qos = qos_trait(context, port)) {
    traits["qos"] = *qos;
  }
  if (const Gid* gid = port.best_gid(); gid != nullptr && gid->type && is_routable(*gid)) {
    const char* type = gid->type.is(GidType::roce_v2) ? "RoCE v2" : "RoCE v1";
    const char* family = gid->address.find(':') == std::string::npos ? "IPv4" : "IPv6";
    const char* tagged = vlan_of(port) != nullptr ? ", VLAN" : "";
    traits["gid"] = {fmt::format("index {} ({}, {}{})", gid->index, type, family, tagged), type};
  }
}

std::vector<std::string> digest_addresses(const Port& port) {
  std::map<std::string, std::string> with_prefix;
  for (const Netdev* layer : port.stack) {
    for (const std::string& text : layer->addresses.or_assume({})) {
      with_prefix[Address::parse(text).value_or(Address{}).text()] = text;
    }
  }
  std::vector<std::string> addresses = port.addresses();
  if (const Gid* gid = port.best_gid(); gid != nullptr) {
    std::ranges::stable_partition(addresses, [&](const std::string& address) { return address == gid->address; });
  }
  for (std::string& address : addresses) {
    address = with_prefix.contains(address) ? with_prefix.at(address) : address;
  }
  return addresses;
}

std::optional<double> floor_of(const Context& context, const Port& port, const Profile* profile) {
  std::optional<double> floor = context.policy.floors.bandwidth_gbps;
  for (const PortRule& rule : context.policy.ports) {
    floor = port.falls_under(rule) ? std::max(floor, rule.min_bandwidth_gbps) : floor;
  }
  auto percent = context.policy.floors.bandwidth_percent;
  percent = percent || profile == nullptr ? percent : profile->bandwidth_floor_percent;
  if (!percent || !port.speed_mbps() || !port.rdma_mtu()) {
    return floor;
  }
  double speed_gbps = *port.speed_mbps() / 1000.0;  // What falls short of the policy does not lower the floor.
  for (const PortRule& rule : context.policy.ports) {
    speed_gbps = std::max(speed_gbps, port.falls_under(rule) ? rule.speed_gbps.value_or(0) : 0);
  }
  const BenchEnd end{.software = profile != nullptr && profile->software,
                     .transport = port.device->transport.or_assume(Transport::roce),
                     .mtu = port.netdev->mtu.optional(),
                     .rdma_mtu = std::max(*port.rdma_mtu(), rdma_mtu_for(context.policy.advised_mtu())),
                     .speed_gbps = speed_gbps,
                     .pcie_gbps = port.pci != nullptr ? pcie_payload_gbps(*port.pci) : std::nullopt};
  constexpr int message_bytes = 65536;
  const auto expected = expected_rate(end, end, message_bytes);
  return expected ? std::max(floor, std::optional(expected->gbps * *percent / 100)) : floor;
}

std::optional<double> best_bandwidth(const Inventory& inventory, const Port& port) {
  const std::string end = fmt::format("{}/{}", inventory.hostname.or_assume(""), port.device->name);
  const std::string name = port.rdma->number == 1 ? end : fmt::format("{}/{}", end, port.rdma->number);
  std::optional<double> best;
  for (const BenchResult& result : inventory.sections.get(bench_section)) {
    if (result.from == name && !result.bidirectional && result.size >= least_size_for_floor && result.senders <= 1) {
      best = std::max(best, result.bandwidth_gbps);
    }
  }
  return best;
}

FleetPort digest_port(const Context& context, const Port& port) {
  const Profile* profile = context.profiles.find(port.device->profile);
  FleetPort kept{.name = port.name,
                 .netdev = port.rdma->netdev.value_or(""),
                 .up = port.is_up() && !port.is_standby(),
                 .software = profile != nullptr && profile->software,
                 .addresses = digest_addresses(port),
                 .floor_gbps = floor_of(context, port, profile),
                 .bandwidth_gbps = best_bandwidth(context.inventory, port)};
  if (port.speed_mbps().or_assume(0) > 0) {
    kept.speed_gbps = *port.speed_mbps() / 1000.0;
  }
  add_hardware_traits(kept.traits, context.inventory, port);
  add_link_traits(kept.traits, context, port);
  return kept;
}

std::vector<FleetLink> links_of(const Context& context) {
  std::map<std::string, std::optional<std::string>> ports_by_cable;
  for (const Port& port : context.all_ports) {
    for (const Netdev* cable : port.physical) {
      ports_by_cable[cable->name] = port.rdma->role == Role::fabric ? std::optional(port.name) : std::nullopt;
    }
  }
  for (const Neighbor& neighbor : context.inventory.sections.get(neighbors_section).or_assume({})) {
    ports_by_cable.try_emplace(neighbor.netdev);
  }
  std::vector<FleetLink> links;
  for (const auto& [netdev, port] : ports_by_cable) {
    const std::vector<const Neighbor*> heard = neighbors_on(context.inventory, netdev);
    for (const Neighbor* neighbor : heard) {
      links.push_back({netdev, port, neighbor->switch_name(), neighbor->port_name()});
    }
    if (heard.empty()) {
      links.push_back({netdev, port});
    }
  }
  return links;
}

/// Only OSDs are on the back-end network, so a client may have no messenger for it.
void add_messenger_traits(Traits& traits, const Inventory& inventory) {
  const Seen<Ceph>& ceph = inventory.sections.get(ceph_section);
  if (!ceph) {
    return;
  }
  for (const auto& [key, messenger] :
       {std::pair("messenger", &ceph->public_messenger), std::pair("cluster-messenger", &ceph->cluster_messenger)}) {
    if (*messenger) {
      traits[key] = {"async+" + name_of(**messenger), name_of(**messenger)};
    }
  }
}

/// Only where no gateway on the fabric could join its subnets.
void add_nccl_trait(Traits& traits, const Context& context) {
  const auto nccl = find_workload(context.inventory, context.run, nccl_workload());
  const Seen<RouteTables>& routing = context.inventory.sections.get(addressing_section).routing;
  const auto leaves_subnet = [&](const Route& route) {
    return route.gateway &&
           std::ranges::any_of(context.fabric, [&](const Port& port) { return port.is_called(route.netdev); });
  };
  if (nccl && routing && std::ranges::none_of(routing->routes, leaves_subnet)) {
    const bool by_subnet = nccl_number(nccl->settings, "NCCL_IB_SUBNET_AWARE_ROUTING").value_or(0) != 0;
    traits["nccl-routing"] = {by_subnet ? "by subnet" : "by rail"};
  }
}

std::vector<std::string> port_names(const FleetNode& node) {
  std::vector<std::string> names;
  std::ranges::transform(node.ports, std::back_inserter(names), &FleetPort::name);
  return names;
}

}  // namespace

FleetNode digest_node(const Report& report, const Profiles& profiles) {
  const Inventory& inventory = report.inventory;
  FleetNode node{.hostname = inventory.hostname.or_assume(""),
                 .state = NodeState::reported,
                 .collected_at = report.run.collected_at,
                 .boot_id = inventory.boot_id.optional(),
                 .verdict = report.verdict,
                 .score = report.score,
                 .assets = assets_of(inventory)};
  for (const Device& device : inventory.devices) {
    node.devices.push_back({device.name, device.profile, device.model.optional(), device.firmware.optional(),
                            device.pci.optional(), device.mac.optional(), device.guid.optional(),
                            device.serial.optional()});
  }
  const Context context(inventory, report.run, profiles);
  for (const Port& port : context.fabric) {
    node.ports.push_back(digest_port(context, port));
  }
  std::ranges::sort(node.ports, natural_less, &FleetPort::name);
  node.links = links_of(context);
  add_messenger_traits(node.traits, inventory);
  add_nccl_trait(node.traits, context);
  if (contains(inventory.probes, "ports") && report.run.devices.empty()) {
    node.traits["ports"] = {counted(node.ports.size(), "fabric port")};
  }
  return node;
}

void assign_rails(std::vector<FleetNode>& nodes) {
  std::map<std::vector<std::string>, std::size_t> layouts;
  for (const FleetNode& node : nodes) {
    layouts[port_names(node)] += node.ports.empty() ? 0 : 1;
  }
  const auto commonest = std::ranges::max_element(
      layouts, {}, [](const auto& layout) { return std::pair(layout.second, layout.first.size()); });
  for (FleetNode& node : nodes) {
    std::vector<std::string> rails = commonest->first;
    const std::vector<std::string> own = port_names(node);
    const auto has_rail = [&](const std::string& name) { return contains(rails, name); };
    if (std::ranges::all_of(rails, [&](const std::string& name) { return contains(own, name); })) {
      std::ranges::remove_copy_if(own, std::back_inserter(rails), has_rail);
    } else if (!std::ranges::all_of(own, has_rail)) {
      rails = own;
    }
    for (FleetPort& port : node.ports) {
      port.rail = static_cast<int>(std::ranges::find(rails, port.name) - rails.begin());
    }
  }
}

}  // namespace rocecheck
