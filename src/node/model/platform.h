// The machine around the adapters: PCIe settings and errors, NUMA, the IOMMU and GPUs.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rocecheck/inventory.h"
#include "rocecheck/profile.h"

namespace rocecheck {

/// From the PCI Express and ACS capabilities, which only root may read.
struct PcieControl {
  int max_payload_bytes = 0;
  int max_payload_supported = 0;
  int max_read_request_bytes = 0;
  bool relaxed_ordering = false;
  std::optional<int> acs_control;
  ROCECHECK_FIELDS(max_payload_bytes, max_payload_supported, max_read_request_bytes, relaxed_ordering, acs_control)
};

/// Since boot.
struct AerTotals {
  std::int64_t correctable = 0;
  std::int64_t nonfatal = 0;
  std::int64_t fatal = 0;
  ROCECHECK_FIELDS(correctable, nonfatal, fatal)
};

/// An adapter's function, or a bridge above an adapter or a GPU.
struct PcieDevice {
  bool off_bus = false;  ///< Its configuration space reads as all ones.
  Seen<PcieControl> control;
  Seen<AerTotals> errors;
  ROCECHECK_FIELDS(off_bus, control, errors)
};

/// What is particular to an adapter's function.
struct PcieEndpoint {
  Seen<std::string> iommu;  ///< The type of its group: `identity`, `DMA`, `DMA-FQ`. `absent` if there is no IOMMU.
  std::optional<int> vfs;   ///< How many virtual functions it has switched on.
  ROCECHECK_FIELDS(iommu, vfs)
};

ROCECHECK_ENUM(GpuVendor, nvidia, amd)

struct Gpu {
  GpuVendor vendor = GpuVendor::nvidia;
  std::optional<int> numa_node;
  std::vector<std::string> path;           ///< Its address, then each bridge up to the root port.
  std::optional<std::uint64_t> bar_bytes;  ///< How much of its memory other devices can address at once.
  std::optional<bool> nvidia_root_port;    ///< On Arm: the processor is NVIDIA's, so the link may be coherent.
  std::optional<int> device_id;            ///< On Arm: its PCI device id, which says whether it has such a link.
  ROCECHECK_FIELDS(vendor, numa_node, path, bar_bytes, nvidia_root_port, device_id)
};

struct Platform {
  bool virtual_machine = false;
  bool arm = false;
  std::map<std::string, PcieDevice> devices;  ///< By PCI address.
  std::map<std::string, PcieEndpoint> endpoints;
  std::map<std::string, std::string> sockets;  ///< By interface: which of its card's ports it uses, such as `p0`.
  std::vector<std::string> failover_bonds;     ///< Those that use one member at a time.
  std::vector<int> numa_nodes;
  std::optional<std::vector<int>> nodes_with_memory;
  std::optional<bool> numa_balancing;
  std::vector<Gpu> gpus;                                 ///< Those that this system uses itself.
  std::optional<std::string> peer_memory;                ///< The module that lets an adapter reach NVIDIA GPU memory.
  Seen<bool> open_gpu_driver;                            ///< NVIDIA's open kernel module, which offers DMA-BUF.
  std::optional<std::vector<std::string>> memory_peers;  ///< The clients that the RDMA core lists.
  Seen<bool> peer_interface;         ///< Whether the RDMA core takes such clients. Looked up only if it has none.
  std::optional<bool> inbox_amdgpu;  ///< The kernel's own is no such client. Looked up only if the core takes them.
  ROCECHECK_FIELDS(virtual_machine, arm, devices, endpoints, sockets, failover_bonds, numa_nodes, nodes_with_memory,
                   numa_balancing, gpus, peer_memory, open_gpu_driver, memory_peers, peer_interface, inbox_amdgpu)
};

/// Filled by the probe "platform", and left empty where no RDMA device is on PCI.
inline constexpr Section<Inventory, Platform> platform_section{.key = "platform", .optional = true};

/// A line that a driver logs when something is wrong.
struct LogPattern {
  std::string text;  ///< A part of the line.
  std::string meaning;
  std::optional<std::string> fix;  ///< With `{pci}`.
  ROCECHECK_FIELDS(text, meaning, fix)
};

inline constexpr Section<Profile, std::vector<LogPattern>> log_patterns_section{"log_patterns"};

struct LoggedFault {
  std::string pci;
  std::string meaning;
  int count = 0;
  std::string last_line;
  std::optional<std::string> fix;
  ROCECHECK_FIELDS(pci, meaning, count, last_line, fix)
};

/// Filled by the probe "driver-log".
inline constexpr Section<Inventory, Seen<std::vector<LoggedFault>>> driver_log_section{"driver_log"};

}  // namespace rocecheck
