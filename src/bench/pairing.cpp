#include "bench/pairing.h"

#include <tuple>

#include "core/model/address.h"
#include "core/model/throughput.h"
#include "node/model/roce_class.h"
#include "rocecheck/check.h"

namespace rocecheck {
namespace {

/// An address that a port can send from: a GID or, on iWARP, an address of its interfaces.
struct SourceAddress {
  Address address;  ///< With its prefix length, where that was seen.
  const Netdev* netdev = nullptr;
  const Gid* gid = nullptr;

  bool is_v1() const { return gid != nullptr && gid->type.is(GidType::roce_v1); }
  std::string kind() const {
    const char* version = is_v1() ? "RoCE v1 " : "RoCE v2 ";
    return fmt::format("{}{}{}", gid != nullptr ? version : "", address.is_link_local() ? "link-local " : "",
                       address.is_ipv4() ? "IPv4" : "IPv6");
  }
};

struct Candidate {
  const Report* node = nullptr;
  Port port;
  std::size_t rail = 0;                ///< Its place among the node's fabric ports.
  std::vector<SourceAddress> subnets;  ///< The addresses of its interfaces, which it keeps while its link is down.
  std::vector<SourceAddress> sources;
  bool named_by_ipv6 = false;
};

std::string host_of(const Report& node) { return node.inventory.hostname.or_assume("localhost"); }

std::vector<SourceAddress> addresses_of(const Port& port) {
  std::vector<SourceAddress> found;
  for (const Netdev* layer : port.stack) {
    for (const std::string& text : layer->addresses.or_assume({})) {
      if (const auto address = Address::parse(text)) {
        found.push_back({*address, layer});
      }
    }
  }
  return found;
}

std::vector<SourceAddress> gids_of(const Candidate& candidate, std::optional<int> gid_index) {
  std::vector<SourceAddress> found;
  if (!candidate.port.rdma->gids) {
    return found;
  }
  for (const Gid& gid : *candidate.port.rdma->gids) {
    const auto address = Address::parse(gid.address);
    if (!address || gid.index != gid_index.value_or(gid.index)) {
      continue;
    }
    const auto held = std::ranges::find(candidate.subnets, address->bytes,
                                        [](const SourceAddress& source) { return source.address.bytes; });
    const Netdev* netdev = candidate.node->inventory.find_netdev(gid.netdev.value_or(""));
    found.push_back({held != candidate.subnets.end() ? held->address : *address,
                     netdev != nullptr ? netdev : candidate.port.netdev, &gid});
  }
  return found;
}

std::vector<Candidate> candidates_of(const Report& node, const PortChoice& choice) {
  std::vector<Candidate> found;
  std::size_t rail = 0;
  for (const Port& port : ports_of(node.inventory)) {
    const bool is_fabric = port.rdma->role == Role::fabric && !port.is_standby();
    const bool named =
        std::ranges::any_of(choice.devices, [&](const std::string& name) { return port.is_called(name); });
    if ((choice.devices.empty() ? is_fabric : named) && !port.rdma->link_layer.is(LinkLayer::infiniband)) {
      Candidate candidate{.node = &node, .port = port, .rail = rail, .subnets = addresses_of(port)};
      candidate.sources = port.is_iwarp() ? candidate.subnets : gids_of(candidate, choice.gid_index);
      const Address wanted = Address::parse(choice.host).value_or(Address{});
      const auto is_wanted = [&](const SourceAddress& source) {
        return source.address.bytes == wanted.bytes && !wanted.is_ipv4();
      };
      candidate.named_by_ipv6 = std::ranges::any_of(candidate.sources, is_wanted);
      found.push_back(std::move(candidate));
    }
    rail += is_fabric ? 1 : 0;
  }
  return found;
}

bool shares_subnet(const SourceAddress& one, const SourceAddress& other) {
  return !one.address.is_link_local() && one.address.covers(other.address);
}

const Candidate& partner_for(const Candidate& own, const std::vector<Candidate>& others) {
  return *std::ranges::max_element(others, {}, [&](const Candidate& other) {
    const bool neighbours = std::ranges::any_of(own.subnets, [&](const SourceAddress& mine) {
      return std::ranges::any_of(other.subnets,
                                 [&](const SourceAddress& theirs) { return shares_subnet(mine, theirs); });
    });
    return std::tuple(other.port.is_iwarp() == own.port.is_iwarp(), neighbours, neighbours && other.port.is_up(),
                      other.rail == own.rail, other.port.is_up());
  });
}

auto merit(const SourceAddress& one, const SourceAddress& other) {
  return std::tuple(!one.address.is_link_local() && !other.address.is_link_local(), !one.is_v1(),
                    shares_subnet(one, other), one.address.is_ipv4());
}

using SourcePair = std::pair<const SourceAddress*, const SourceAddress*>;

std::optional<SourcePair> best_pair(const Candidate& from, const Candidate& to) {
  std::optional<SourcePair> best;
  for (const SourceAddress& one : from.sources) {
    for (const SourceAddress& other : to.sources) {
      const bool is_of_family = &from == &to || !to.named_by_ipv6 || !other.address.is_ipv4();
      const bool fits = is_of_family && one.kind() == other.kind() && (&from != &to || &one == &other);
      if (fits && (!best || merit(one, other) > merit(*best->first, *best->second))) {
        best = {&one, &other};
      }
    }
  }
  return best;
}

BenchEnd describe(const Candidate& candidate, const Profiles& profiles) {
  const Port& port = candidate.port;
  const Report& node = *candidate.node;
  const Profile* profile = hardware_of(profiles, *port.device).profile;
  const RoceClass own_class = roce_class(node.inventory, node.run, profiles, port);
  const auto usual = best_pair(candidate, candidate);
  const Seen<int> speed = port.speed_mbps();
  return {.name = host_of(node) + "/" + (port.rdma->number == 1 ? port.device->name : port.name),
          .host = host_of(node),
          .device = port.device->name,
          .port = port.rdma->number,
          .profile = port.device->profile,
          .model = port.device->model.optional(),
          .software = profile != nullptr && profile->software,
          .transport = port.is_iwarp() ? Transport::iwarp : Transport::roce,
          .netdev = port.rdma->netdev.value_or(""),
          .usual_gid = usual ? usual->first->kind() : "",
          .rdma_mtu = port.rdma_mtu().optional(),
          .speed_gbps = speed.or_assume(0) > 0 ? std::optional(*speed / 1000.0) : std::nullopt,
          .pcie_gbps = port.pci != nullptr ? pcie_payload_gbps(*port.pci) : std::nullopt,
          .own_dscp = own_class.chosen ? std::optional(own_class.dscp()) : std::nullopt,
          .memlock = node.inventory.sections.get(memlock_section).optional(),
          .trained_pcie_gbps = port.pci != nullptr ? trained_pcie_gbps(*port.pci) : std::nullopt};
}

void settle(BenchEnd& end, const Candidate& candidate, const SourceAddress& source, int tclass,
            const Profiles& profiles) {
  const Port& port = candidate.port;
  end.address = source.address.text();
  end.subnet = source.address.network();
  if (source.gid != nullptr) {
    end.gid_index = source.gid->index;
    end.gid_type = source.gid->type.optional();
  }
  if (source.netdev != nullptr) {
    end.netdev = source.netdev->name;
    end.mtu = source.netdev->mtu.optional();
    end.vlan = source.netdev->vlan ? std::optional(source.netdev->vlan->id) : std::nullopt;
  }
  const auto cable = std::ranges::find_if(port.physical, [](const Netdev* netdev) { return bool(netdev->dcb); });
  if (cable != port.physical.end()) {
    end.priority =
        classify(candidate.node->inventory, profiles, port, **cable, port.rdma->forced_tclass.value_or(tclass))
            .priority;
    end.lossless = (*cable)->dcb->pfc_priorities ? std::optional(is_lossless(**cable, *end.priority)) : std::nullopt;
  }
}

std::optional<BenchFault> obstacle_at(const Candidate& candidate, const PortChoice& choice) {
  const std::string host = host_of(*candidate.node);
  const std::string& name = candidate.port.name;
  if (candidate.port.is_down()) {
    return BenchFault{FaultKind::link_down, host, fmt::format("the link of {} is down", name)};
  }
  if (!candidate.sources.empty()) {
    return std::nullopt;
  }
  return BenchFault{FaultKind::no_address, host,
                    choice.gid_index && !candidate.port.is_iwarp()
                        ? fmt::format("{} has no GID at index {}", name, *choice.gid_index)
                        : name + " has no address to send from"};
}

BenchPath path_between(const Candidate& from, const Candidate& to, const Run& run, const Profiles& profiles,
                       const BenchPlan& plan) {
  const RoceClass wanted = roce_class(from.node->inventory, run, profiles, from.port);
  BenchPath path{.from = describe(from, profiles),
                 .to = describe(to, profiles),
                 .loopback = &from == &to,
                 .forced = plan.force,
                 .tclass = wanted.tclass,
                 .tclass_source = wanted.source,
                 .fault = obstacle_at(from, plan.from)};
  path.fault = path.fault ? path.fault : obstacle_at(to, plan.to);
  const auto sources = best_pair(from, to);
  if (path.from.transport != path.to.transport) {
    path.fault = {.kind = FaultKind::transport, .message = "one end speaks iWARP and the other RoCE"};
  } else if (!path.fault && !sources) {
    path.fault = {.kind = FaultKind::gid, .message = "the ends have no kind of address in common"};
  } else if (!path.fault) {
    path.paired = true;
    settle(path.from, from, *sources->first, path.tclass, profiles);
    settle(path.to, to, *sources->second, path.tclass, profiles);
  }
  return path;
}

BenchFault lack_of_ports(const Report& node, const PortChoice& choice) {
  std::vector<std::string> names;
  for (const Port& port : ports_of(node.inventory)) {
    names.push_back(fmt::format("{} ({})", port.name, name_of(port.rdma->role)));
  }
  const std::string wanted = choice.devices.empty() ? "fabric port" : "Ethernet port called " + join(choice.devices);
  return {FaultKind::no_port, host_of(node),
          names.empty() ? "there is no RDMA device" : fmt::format("there is no {}, only {}", wanted, join(names))};
}

}  // namespace

std::vector<BenchPath> pair_ports(const Report& from, const Report& to, const Run& run, const Profiles& profiles,
                                  const BenchPlan& plan) {
  const bool loopback = &from == &to;
  const std::vector<Candidate> own = candidates_of(from, plan.from);
  const std::vector<Candidate> others = loopback ? own : candidates_of(to, plan.to);
  if (own.empty() || others.empty()) {
    return {{.from = {.name = host_of(from), .host = host_of(from)},
             .to = {.name = host_of(to), .host = host_of(to)},
             .loopback = loopback,
             .fault = own.empty() ? lack_of_ports(from, plan.from) : lack_of_ports(to, plan.to)}};
  }
  std::vector<BenchPath> paths;
  paths.reserve(own.size() + 1);
  for (const Candidate& candidate : own) {
    paths.push_back(
        path_between(candidate, loopback ? candidate : partner_for(candidate, others), run, profiles, plan));
  }
  if (plan.cross_rail && !loopback && own.size() > 1 && paths[0].to.name != paths[1].to.name) {
    BenchPath across = path_between(own[0], partner_for(own[1], others), run, profiles, plan);
    across.cross_rail = true;
    if (across.paired) {
      paths.push_back(std::move(across));
    }
  }
  return paths;
}

}  // namespace rocecheck
