#include "node/model/gpu.h"

#include <array>

#include "rocecheck/inventory.h"
#include "rocecheck/text.h"

namespace rocecheck {
namespace {

/// Nothing for a GPU that is newer than the ids in `detect-self-hosted.h` of NVIDIA's open kernel modules.
std::optional<bool> has_coherent_link(const Platform& platform, const Gpu& gpu) {
  if (!platform.arm || gpu.vendor != GpuVendor::nvidia || gpu.nvidia_root_port == false) {
    return false;
  }
  if (!gpu.device_id || *gpu.device_id > 0x31ff) {
    return std::nullopt;
  }
  constexpr std::array self_hosted{std::pair(0x2340, 0x237f), std::pair(0x2940, 0x297f), std::pair(0x31a1, 0x31a1),
                                   std::pair(0x31c0, 0x31ff)};
  return std::ranges::any_of(
      self_hosted, [&](const auto& ids) { return ids.first <= gpu.device_id && gpu.device_id <= ids.second; });
}

/// As NCCL's `ncclTopoSetPaths`. A path has the device, and then a downstream and an upstream port for each switch.
std::optional<GpuDistance> distance_between(const Platform& platform, const Gpu& gpu, const PciFunction* adapter) {
  if (adapter == nullptr || platform.virtual_machine) {
    return std::nullopt;
  }
  for (std::size_t hop = 1; hop < adapter->path.size(); ++hop) {
    if (const auto shared = std::ranges::find(gpu.path, adapter->path[hop].address); shared != gpu.path.end()) {
      return hop <= 2 && shared - gpu.path.begin() <= 2 ? GpuDistance::pix : GpuDistance::pxb;
    }
  }
  if (platform.numa_nodes.size() != 1 && (!gpu.numa_node || !adapter->numa_node)) {
    return std::nullopt;
  }
  if (platform.numa_nodes.size() != 1 && gpu.numa_node != adapter->numa_node) {
    return GpuDistance::sys;
  }
  const std::optional<bool> coherent = has_coherent_link(platform, gpu);
  return coherent ? std::optional(*coherent ? GpuDistance::p2c : GpuDistance::phb) : std::nullopt;
}

template <class Measure>
GpuPlace place_among(GpuPlace place, const std::vector<Port>& ports, Measure measure) {
  std::pair<GpuDistance, int> best;
  bool all_known = true;
  for (const Port& port : ports) {
    const std::optional<GpuDistance> distance = measure(port);
    all_known = all_known && distance;
    if (!distance) {
      continue;
    }
    const std::pair merit(*distance, -port.speed_mbps().or_assume(0));
    if (!place.distance || merit < best) {
      best = merit;
      place.distance = distance;
      place.nearest.clear();
    }
    if (merit == best) {
      place.nearest.push_back(port);
    }
  }
  // An adapter that could not be placed may be the near one.
  return all_known || place.distance < GpuDistance::phb ? place : GpuPlace{place.name, place.pci};
}

/// Whether the matrix has an adapter beside the GPU that no other output shows. It may be on the fabric.
bool has_unlisted_neighbour(const Inventory& inventory, const GpuRow& row) {
  return std::ranges::any_of(row.distances, [&](const auto& adapter) {
    return adapter.second < GpuDistance::phb &&
           std::ranges::count(inventory.devices, adapter.first, &Device::name) == 0;
  });
}

}  // namespace

std::string title_of(GpuDistance distance) {
  constexpr std::array titles{"PIX", "PXB", "P2C", "PHB", "SYS"};
  return titles.at(static_cast<std::size_t>(distance));
}

std::vector<GpuPlace> gpu_places(const Inventory& inventory) {
  std::vector<Port> ports = ports_of(inventory);
  std::erase_if(ports, [](const Port& port) { return port.rdma->role != Role::fabric; });
  return gpu_places(inventory, ports);
}

std::vector<GpuPlace> gpu_places(const Inventory& inventory, const std::vector<Port>& ports) {
  const Platform& platform = inventory.sections.get(platform_section);
  const std::vector<GpuRow>& matrix = inventory.sections.get(gpu_matrix_section);
  std::vector<GpuPlace> places;
  places.reserve(matrix.size() + platform.gpus.size());

  for (const GpuRow& row : matrix) {
    places.push_back(place_among({.name = row.name}, ports, [&](const Port& port) {
      const auto found = row.distances.find(port.device->name);
      return found == row.distances.end() ? std::nullopt : std::optional(found->second);
    }));
    if (places.back().distance >= GpuDistance::phb && has_unlisted_neighbour(inventory, row)) {
      places.back() = {.name = row.name};
    }
  }
  for (const Gpu& gpu : matrix.empty() ? platform.gpus : std::vector<Gpu>{}) {
    places.push_back(
        place_among({.name = "GPU " + std::to_string(places.size()), .pci = gpu.path.empty() ? "" : gpu.path.front()},
                    ports, [&](const Port& port) { return distance_between(platform, gpu, port.pci); }));
  }
  return places;
}

}  // namespace rocecheck
