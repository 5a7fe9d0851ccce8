#include "checks/pcie/gpu_access.h"

#include "checks/pcie/cards.h"
#include "node/model/driver_features.h"
#include "workloads/model/job.h"

namespace rocecheck {
namespace {

using Access = std::pair<Status, Detail>;

constexpr const char* through_host = "so GPU data is copied through host memory";

Access access_unseen(const Unseen& why) {
  Findings findings;
  findings.unseen("", "whether DMA-BUF stands in for peer memory", why);
  return {Status::unknown, {.message = findings.items.front().message, .fix = findings.items.front().fix}};
}

/// What DMA-BUF lacks here, on the side of the kernel and the adapters.
std::optional<std::string> dma_buf_lacks(const Context& context) {
  for (const Device* device : context.fabric_devices()) {
    const DriverStack* stack = context.profiles.driver(device->driver.or_assume(""));
    if (stack == nullptr || driver_has(context.inventory, context.profiles, *device, DriverFeature::dma_buf) != false) {
      continue;
    }
    if (stack->dma_buf == false) {
      return fmt::format("support that {} lacks", stack->rdma_module);
    }
    return fmt::format(
        "Linux {} or later for {}",
        feature_sign(context.profiles, *stack, DriverFeature::dma_buf).since.value_or(first_with_dma_buf),
        stack->rdma_module);
  }
  return std::nullopt;
}

bool all_have_dma_buf(const Context& context) {
  return !context.fabric.empty() && std::ranges::all_of(context.fabric_devices(), [&](const Device* device) {
    const DriverStack* stack = context.profiles.driver(device->driver.or_assume(""));
    return stack != nullptr && stack->dma_buf == true &&
           driver_has(context.inventory, context.profiles, *device, DriverFeature::dma_buf) == true;
  });
}

/// A driver reaches peer memory only if it asks the RDMA core for it.
Access through_peer_memory(const Context& context, const std::string& client) {
  for (const Device* device : context.fabric_devices()) {
    const bool is_known = device->vendor_build || context.profiles.driver(device->driver.or_assume("")) != nullptr;
    if (!is_known || driver_has(context.inventory, context.profiles, *device, DriverFeature::peer_memory) == false) {
      return {Status::unknown,
              {.message = fmt::format("{} offers GPU memory, and the kernel's own driver of {} is not known to take it",
                                      client, device->name),
               .fix = "Run `rocecheck check --gpu auto`. If that fails, use the vendor's driver, or DMA-BUF."}};
    }
  }
  return {Status::pass, {.message = client + " lets adapters reach GPU memory", .observed = client}};
}

/// Before 2.23, NCCL's `ncclIbGdrSupport` looks only in /sys/kernel/mm/memory_peers.
std::optional<std::string> blind_nccl(const Context& context) {
  const auto& peers = platform_of(context).memory_peers;
  if (!peers || contains(*peers, "nv_mem") || contains(*peers, "nv_mem_nc")) {
    return std::nullopt;
  }
  const Job* job = context.inventory.sections.find(job_section);
  const auto version = job != nullptr ? job->version_of("nccl") : std::nullopt;
  return version && compare_versions(*version, "2.23") < 0 ? version : std::nullopt;
}

Access nvidia_access(const Context& context) {
  const Platform& platform = platform_of(context);
  const Seen<std::string>& kernel = context.inventory.kernel;
  const std::optional<std::string> nccl = platform.peer_memory ? blind_nccl(context) : std::nullopt;
  if (platform.peer_memory && !nccl) {
    Access access = through_peer_memory(context, *platform.peer_memory);
    if (access.first == Status::pass || !platform.open_gpu_driver.is(true) || !all_have_dma_buf(context)) {
      return access;
    }
  }
  if (!platform.open_gpu_driver || !kernel) {
    return access_unseen(kernel ? platform.open_gpu_driver.why() : kernel.why());
  }
  const std::optional<std::string> lacking = *platform.open_gpu_driver ? dma_buf_lacks(context) : "the open GPU driver";
  if (!lacking && !all_have_dma_buf(context)) {
    return {
        Status::unknown,
        {.message = "the open GPU driver offers DMA-BUF, and only a trial shows whether the adapters' driver takes it",
         .fix = "Run `rocecheck check --gpu auto`."}};
  }
  if (!lacking) {
    return {Status::pass,
            {.message = "the open GPU driver lets adapters reach GPU memory through DMA-BUF", .observed = "dma-buf"}};
  }
  if (nccl) {
    return {Status::warn,
            {.message = fmt::format("NCCL {} does not see nvidia_peermem, as this RDMA stack has no "
                                    "/sys/kernel/mm/memory_peers, and DMA-BUF needs {}, {}",
                                    *nccl, *lacking, through_host),
             .observed = *nccl,
             .expected = "2.23",
             .fix = "Use NCCL 2.23 or later."}};
  }
  if (platform.peer_interface.is(false)) {
    return {Status::warn,
            {.message = fmt::format("nvidia_peermem cannot load, as the RDMA core has no "
                                    "ib_register_peer_memory_client, and DMA-BUF needs {}, {}",
                                    *lacking, through_host),
             .evidence = "/proc/kallsyms",
             .fix = "Use the open GPU driver, and a kernel whose RDMA driver has DMA-BUF. Or install an RDMA stack "
                    "with that interface, and "
                    "then build the GPU driver again."}};
  }
  return {Status::warn,
          {.message = fmt::format("nvidia_peermem is not loaded, and DMA-BUF needs {}, {}", *lacking, through_host),
           .evidence = "/sys/module and /proc/driver/nvidia/version",
           .step = Step{.command = "modprobe nvidia_peermem",
                        .undo = "modprobe -r nvidia_peermem",
                        .persist = "Name it in a file of /etc/modules-load.d. If it does not load, build the GPU "
                                   "driver again: it must be built after the RDMA stack is installed."}}};
}

/// As RCCL's `ncclIbGdrSupport`.
Access amd_access(const Context& context) {
  const Platform& platform = platform_of(context);
  if (platform.inbox_amdgpu == true) {
    return {Status::warn,
            {.message = "the RDMA core has a peer-memory interface, and the kernel's own amdgpu does not register with "
                        "it, so only DMA-BUF can reach GPU memory",
             .evidence = "/sys/module/amdgpu/taint and /proc/kallsyms",
             .fix = "Install AMD's GPU driver. Or try DMA-BUF with `rocecheck check --gpu auto`, and give RCCL "
                    "NCCL_DMABUF_ENABLE=1."}};
  }
  if (contains(platform.memory_peers.value_or(std::vector<std::string>{}), "amdkfd") ||
      platform.peer_interface.is(true)) {
    return through_peer_memory(context, "amdkfd");
  }
  if (!platform.peer_interface || !context.inventory.kernel) {
    return access_unseen(context.inventory.kernel ? platform.peer_interface.why() : context.inventory.kernel.why());
  }
  if (const std::optional<std::string> lacking = dma_buf_lacks(context)) {
    return {Status::warn,
            {.message = fmt::format("the RDMA core has no peer-memory interface for amdkfd, and DMA-BUF needs {}, {}",
                                    *lacking, through_host),
             .evidence = "/sys/kernel/mm/memory_peers and /proc/kallsyms",
             .fix = "Install an RDMA stack with that interface and then AMD's GPU driver, or use a kernel and an "
                    "adapter with DMA-BUF."}};
  }
  return {Status::unknown,
          {.message = "the RDMA core has no peer-memory interface, and only a trial shows whether DMA-BUF works",
           .fix = "Run `rocecheck check --gpu auto`. RCCL uses DMA-BUF only with NCCL_DMABUF_ENABLE=1."}};
}

}  // namespace

std::pair<Status, Detail> gpu_access(const Context& context) {
  const std::vector<Gpu>& gpus = platform_of(context).gpus;
  if (gpus.empty()) {
    return {Status::skip, {.message = "no GPU"}};
  }
  return std::ranges::count(gpus, GpuVendor::nvidia, &Gpu::vendor) > 0 ? nvidia_access(context) : amd_access(context);
}

}  // namespace rocecheck
