#include "checks/pcie/cards.h"
#include "node/model/gpu.h"

namespace rocecheck::pcie_gpu_affinity_check {
namespace {

void run(const Context& context, Findings& out) {
  const std::vector<GpuPlace> places = gpu_places(context.inventory);
  if (places.empty() || context.fabric.empty()) {
    out.skip("", "no GPU beside an adapter");
    return;
  }
  std::vector<std::string> far;
  std::size_t unplaced = 0;
  std::size_t on_one_switch = 0;
  for (const GpuPlace& place : places) {
    unplaced += place.distance ? 0 : 1;
    on_one_switch += place.distance && *place.distance <= GpuDistance::pxb ? 1 : 0;
    if (place.distance >= GpuDistance::phb) {
      far.push_back(fmt::format("{} ({})", place.name, title_of(*place.distance)));
    }
  }
  const std::string all = counted(places.size(), "GPU");
  if (!far.empty()) {
    out.warn("", {.message = fmt::format("of {}, {} share no PCIe switch with a fabric adapter, so by default NCCL and "
                                         "RCCL copy their data through host memory or another GPU: {}",
                                         all, far.size(), join(far)),
                  .observed = places.size() - far.size() - unplaced,
                  .expected = places.size(),
                  .evidence = "the PCI tree",
                  .fix = "Put an adapter under each GPU's PCIe switch. Or measure the far way with `rocecheck bench "
                         "--gpu N`, and if it is fast enough, allow it with NCCL_NET_GDR_LEVEL."});
  } else if (unplaced > 0 && !context.inventory.sections.get(gpu_matrix_section).empty()) {
    out.unknown("", {.message = "it is not known which of the adapters in `nvidia-smi topo -m` are on the fabric",
                     .fix = "Add the output of `rdma link`, and the legend that follows the matrix."});
  } else if (unplaced > 0) {
    out.unknown("", {.message = platform_of(context).virtual_machine
                                    ? "a guest's PCI tree does not show how far its GPUs are from the adapters"
                                    : "the GPUs share no PCIe switch with a fabric adapter, and how they reach the "
                                      "processor is not known"});
  } else {
    out.pass("",
             {.message = fmt::format(
                  "of {}, {} share a PCIe switch with a fabric adapter{}", all, on_one_switch,
                  on_one_switch < places.size() ? ", and the rest a processor that they have a coherent link to" : ""),
              .observed = places.size()});
  }
}

const Registration registration{Check{
    .id = "pcie.gpu-affinity",
    .title = "Adapters are near the GPUs",
    .required = false,
    .why = "GPUDirect RDMA is fastest under one PCIe switch, and by default NCCL gives it up where the way leads "
           "through a processor (PHB or SYS). Each GPU is judged by its nearest fabric adapter.",
    .remedy = "Put each adapter beside the GPUs that it serves.",
    .needs = {"ports", "platform"},
    .run = run,
    .worst = Status::warn,
}};

}  // namespace
}  // namespace rocecheck::pcie_gpu_affinity_check
