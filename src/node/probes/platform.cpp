#include "node/model/platform.h"

#include "node/parsers/pci_config.h"
#include "node/parsers/vendor_output.h"
#include "node/probes/pci_path.h"
#include "rocecheck/port.h"
#include "rocecheck/probe.h"
#include "system/files.h"
#include "system/kernel.h"

namespace rocecheck::platform_probe {
namespace {

/// Each file has a line for every kind of error, and ends with one such as "TOTAL_ERR_COR 3".
Seen<AerTotals> read_errors(const Files& files, const std::string& directory) {
  AerTotals totals;
  for (const auto& [name, total] :
       {std::pair{"correctable", &totals.correctable}, {"nonfatal", &totals.nonfatal}, {"fatal", &totals.fatal}}) {
    const std::string path = directory + "/aer_dev_" + name;
    const Seen<std::string> text = files.line(path);
    if (!text) {
      return text.missing(Gap::absent) ? Unseen{Gap::absent, "the kernel keeps no AER counts for it"} : text.why();
    }
    const std::vector<std::string> all = words(*text);
    const auto count =
        all.size() >= 2 && all[all.size() - 2].starts_with("TOTAL_") ? parse_integer(all.back()) : std::nullopt;
    if (!count) {
      return malformed(path, "ends with no total");
    }
    *total = *count;
  }
  return totals;
}

void read_device(const Files& files, const std::string& address, Platform& platform) {
  if (platform.devices.contains(address)) {
    return;
  }
  constexpr std::size_t header_bytes = 64;  // Any user may read these.
  const Seen<std::string> config = files.read_bytes(pci_directory(address) + "/config");
  if (config && config->size() < header_bytes) {
    malformed(pci_directory(address) + "/config", "is cut short");
  }
  const HarmlessGaps gaps(kept_in_inventory);
  platform.devices[address] = {.off_bus = is_off_bus(config.or_assume("")),
                               .control = config ? parse_pcie_control(*config) : config.why(),
                               .errors = read_errors(files, pci_directory(address))};
}

void read_function(const Files& files, const PciFunction& function, Platform& platform) {
  const std::string directory = pci_directory(function.address);
  PcieEndpoint& endpoint = platform.endpoints[function.address];
  endpoint.iommu = files.line(directory + "/iommu_group/type");
  if (endpoint.iommu.missing(Gap::absent) && files.link(directory + "/iommu_group")) {
    endpoint.iommu = Unseen{Gap::unsupported, "its IOMMU group does not show its type"};
  }
  if (!function.physical_function) {
    endpoint.vfs = files.number(directory + "/sriov_numvfs").optional();
  }
  for (const PciLink& hop : function.path) {
    read_device(files, hop.address, platform);
  }
  if (!function.path.empty()) {
    // The files are there even if the firmware keeps the errors to itself. `pcie002` is a root port's AER service.
    const std::string& root = function.path.back().address;
    Seen<AerTotals>& errors = platform.devices[function.path.front().address].errors;
    if (errors && errors->correctable == 0 && errors->nonfatal == 0 && errors->fatal == 0 &&
        !files.link(fmt::format("{}/{}:pcie002/driver", pci_directory(root), root))) {
      errors = Unseen{Gap::unsupported, "the kernel does not handle AER on its root port; see the BMC's log"};
    }
  }
}

/// "0-1,4".
std::optional<std::vector<int>> read_nodes(const Files& files, const std::string& path) {
  constexpr std::int64_t most_nodes = 1024;
  std::vector<int> nodes;
  for (const std::string& range : split(files.line(path).or_assume(""), ',')) {
    const auto first = parse_integer(split(range, '-').front());
    const auto last = parse_integer(split(range, '-').back());
    if (!first || !last || *last >= most_nodes || std::cmp_greater(nodes.size(), most_nodes)) {
      return std::nullopt;
    }
    for (std::int64_t node = *first; node <= *last; ++node) {
      nodes.push_back(static_cast<int>(node));
    }
  }
  return nodes;
}

std::optional<GpuVendor> gpu_vendor(const Files& files, const std::string& directory) {
  const int class_id = files.number(directory + "/class", 16).or_assume(0) >> 8;
  if (class_id >> 8 != 0x03 && class_id != 0x1200) {
    return std::nullopt;
  }
  const int vendor = files.number(directory + "/vendor", 16).or_assume(0);
  const std::string driver = files.link_name(directory + "/driver").or_assume("");
  // A plain VGA device is as a rule the console, and one that vfio holds is a guest's.
  const bool computes = class_id != 0x0300 || driver == "nvidia" || driver == "amdgpu";
  if (!computes || driver.find("vfio") != std::string::npos || (vendor != 0x10de && vendor != 0x1002)) {
    return std::nullopt;
  }
  return vendor == 0x10de ? GpuVendor::nvidia : GpuVendor::amd;
}

/// NVIDIA's second region and AMD's first are the window on the GPU's memory. Both are the largest.
std::optional<std::uint64_t> largest_region(const Files& files, const std::string& directory) {
  std::optional<std::uint64_t> largest;
  for (const std::string& line : split(files.read(directory + "/resource").or_assume(""), '\n')) {
    const std::vector<std::string> row = words(line);
    const auto first = row.size() == 3 ? parse_integer(row[0], 16) : std::nullopt;
    const auto last = row.size() == 3 ? parse_integer(row[1], 16) : std::nullopt;
    if (first >= 0 && last > first) {
      largest = std::max(largest.value_or(0), static_cast<std::uint64_t>(*last - *first) + 1);
    }
  }
  return largest;
}

void read_peer_memory(const Files& files, Platform& platform) {
  constexpr std::size_t max_symbols_bytes = std::size_t{64} << 20;
  std::vector<std::string>& peers = platform.memory_peers.emplace();
  for (const char* folder : {"/sys/kernel/mm/memory_peers", "/sys/kernel/memory_peers", "/sys/memory_peers"}) {
    std::ranges::move(files.list(folder).or_assume({}), std::back_inserter(peers));
  }
  if (files.kind("/sys/module/nvidia_peermem")) {
    platform.peer_memory = "nvidia_peermem";
  } else if (contains(peers, "nv_mem") || contains(peers, "nv_mem_nc")) {
    platform.peer_memory = "nv_peer_mem";
  }
  const Seen<std::string> version = files.line("/proc/driver/nvidia/version");
  platform.open_gpu_driver =
      version ? Seen<bool>(version->find("Open Kernel Module") != std::string::npos) : version.why();
  if (!platform.peer_memory && peers.empty() && !platform.open_gpu_driver.is(true)) {
    const Seen<std::string> symbols = files.read("/proc/kallsyms", max_symbols_bytes);
    platform.peer_interface =
        symbols ? Seen<bool>(symbols->find(" ib_register_peer_memory_client") != std::string::npos) : symbols.why();
  }
  if (platform.peer_interface.is(true) && platform.gpus.front().vendor == GpuVendor::amd) {
    const Seen<std::string> taint = files.read("/sys/module/amdgpu/taint");
    platform.inbox_amdgpu = taint ? std::optional(!contains(*taint, 'O')) : std::nullopt;
  }
}

void read_gpus(const Files& files, Platform& platform) {
  std::vector<std::string> addresses = files.list("/sys/bus/pci/devices").or_assume({});
  std::ranges::sort(addresses);  // As the vendors' tools count them. The natural order misreads hexadecimal.
  for (const std::string& address : addresses) {
    const std::string directory = pci_directory(address);
    const auto vendor = platform.endpoints.contains(address) ? std::nullopt : gpu_vendor(files, directory);
    if (!vendor) {
      continue;
    }
    Gpu gpu{.vendor = *vendor, .path = pci_addresses_in(files.resolve(directory).or_assume(directory))};
    if (const int node = files.number(directory + "/numa_node").or_assume(-1); node >= 0) {
      gpu.numa_node = node;
    }
    for (std::size_t hop = 1; hop < gpu.path.size(); ++hop) {
      read_device(files, gpu.path[hop], platform);
    }
    gpu.bar_bytes = largest_region(files, directory);
    platform.gpus.push_back(std::move(gpu));
  }
  if (!platform.gpus.empty()) {
    read_peer_memory(files, platform);
  }
}

void read_machine(const Files& files, Platform& platform) {
  // The processor's features, as /proc/cpuinfo has them but far quicker to read. On x86, 009F is "hypervisor".
  const std::string features = files.line("/sys/devices/system/cpu/modalias").or_assume("");
  const auto is_emulated = [&](const auto& device) {
    return files.line(pci_directory(device.first) + "/vendor").is("0x1b36");  // QEMU's bridges.
  };
  platform.arm = features.starts_with("cpu:type:aarch64");
  platform.virtual_machine = features.starts_with("cpu:type:x86") ? features.find(",009F") != std::string::npos
                                                                  : std::ranges::any_of(platform.devices, is_emulated);
  for (Gpu& gpu : platform.gpus) {
    if (platform.arm && gpu.path.size() > 1) {
      gpu.nvidia_root_port = files.number(pci_directory(gpu.path.back()) + "/vendor", 16).is(0x10de);
    }
    if (const Seen<int> id = platform.arm ? files.number(pci_directory(gpu.path.front()) + "/device", 16) : Unseen{}) {
      gpu.device_id = *id;
    }
  }
  platform.numa_nodes = read_nodes(files, "/sys/devices/system/node/online").value_or(std::vector<int>{});
  platform.nodes_with_memory = read_nodes(files, "/sys/devices/system/node/has_memory");
  if (const Seen<int> balancing = files.number("/proc/sys/kernel/numa_balancing")) {
    platform.numa_balancing = *balancing != 0;
  }
}

void read_port(const Files& files, const Inventory& inventory, const Port& port, Platform& platform) {
  read_function(files, *port.pci, platform);
  for (const Netdev* cable : port.physical) {
    if (const PciFunction* own = inventory.find_pci(cable->pci.value_or("")); own != nullptr && own != port.pci) {
      read_function(files, *own, platform);
    }
    if (const auto name = files.line("/sys/class/net/" + cable->name + "/phys_port_name");
        name && glob_match("p[0-9]*", *name)) {
      platform.sockets[cable->name] = *name;
    }
  }
  if (port.bond != nullptr && !contains(platform.failover_bonds, port.bond->name) &&
      files.line("/sys/class/net/" + port.bond->name + "/bonding/mode").or_assume("").starts_with("active-backup")) {
    platform.failover_bonds.push_back(port.bond->name);
  }
}

void run(const Source& source, Inventory& inventory) {
  if (auto matrix = parse_gpu_matrix(source.kernel.saved_output("nvidia-smi topo -m").or_assume("")); !matrix.empty()) {
    inventory.sections.edit(gpu_matrix_section) = std::move(matrix);
  }
  Platform platform;
  for (const Port& port : ports_of(inventory)) {
    if (port.pci != nullptr) {
      read_port(source.files, inventory, port, platform);
    }
  }
  if (!platform.endpoints.empty()) {
    read_gpus(source.files, platform);
    read_machine(source.files, platform);
    inventory.sections.edit(platform_section) = std::move(platform);
  }
}

const Registration registration{Probe{.name = "platform", .needs = {"ports"}, .run = run}};

}  // namespace
}  // namespace rocecheck::platform_probe
