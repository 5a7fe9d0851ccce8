// GPUs beside adapters, on synthetic nodes.
#include "node/model/gpu.h"

#include "bench/model/bench.h"
#include "node/nodes.h"
#include "support/evidence.h"
#include "support/findings.h"

namespace rocecheck::test::gpu_test {
namespace {

/// A function under a port of PCIe switch `number`, which is on the socket of that number.
std::string put(FakeNode& node, int number, const std::string& address) {
  const std::string directory =
      fmt::format("/sys/devices/pci0000:{0}0/0000:{0}0:01.0/0000:{0}1:00.0/0000:{0}2:{1}.0/{2}", number,
                  address.substr(5, 2), address);
  const std::string link = "/sys/bus/pci/devices/" + address;
  for (const char* name : {"/class", "/vendor", "/device"}) {
    node.files.write(directory + name, node.files.read(link + name).or_assume(""));
  }
  node.files.write(directory + "/numa_node", std::to_string(number));
  node.files.remove(link);
  node.files.symlink(link, directory);
  return directory;
}

/// An adapter in each of the first switches, and a GPU in each that is listed.
FakeNode machine(int adapters, const std::vector<int>& switches, const char* vendor = "0x10de") {
  FakeNode node(std::vector<FakeNic>{});
  for (int rail = 0; rail < adapters; ++rail) {
    node.add(FakeNic::connectx7(rail));
    put(node, rail, FakeNic::connectx7(rail).pci);
  }
  int count = 0;
  for (const int number : switches) {
    const std::string directory = put(node, number, fmt::format("0000:9{}:00.0", count++));
    node.files.write(directory + "/class", "0x030200");
    node.files.write(directory + "/vendor", vendor);
  }
  node.files.write("/proc/kallsyms", "0 T ib_register_device\n");
  node.files.write("/proc/driver/nvidia/version", "NVRM version: NVIDIA UNIX x86_64 Kernel Module\n");
  return node;
}

TEST(GpuDistance, OneNearGpuDoesNotCoverForAFarOne) {
  const Report report = machine(1, {0, 1}).judge({"pcie.gpu-affinity"});
  EXPECT_THAT(report.findings, ElementsAre(is(Status::warn, "GPU 1 (SYS)")));
  EXPECT_EQ(gpu_places(report.inventory).at(0).distance, GpuDistance::pix);
}

TEST(GpuDistance, AGuestsTreeProvesNothing) {
  FakeNode node = machine(1, {0, 1});
  node.files.write("/sys/devices/system/cpu/modalias", "cpu:type:x86,ven0000:feature:,0000,009F\n");
  EXPECT_THAT(node.judge({"pcie.gpu-affinity", "gpu.rails"}).findings, Each(is(Status::unknown)));
}

TEST(GpuDistance, ACoherentLinkTakesNvidiasProcessorAndAGpuThatIsMadeForIt) {
  FakeNode node = machine(1, {1});
  node.files.write("/sys/devices/system/cpu/modalias", "cpu:type:aarch64:feature:,0000\n");
  node.files.write("/sys/devices/system/node/online", "0\n");
  for (const auto& [root_port, gpu, status] : {std::tuple{"0x10de", "0x2342", Status::pass},
                                               {"0x10de", "0x2941", Status::pass},
                                               {"0x10de", "0x26b9", Status::warn},
                                               {"0x10de", "0x7fff", Status::unknown},
                                               {"0x10de", "", Status::unknown},
                                               {"0x1def", "0x2342", Status::warn}}) {
    node.files.write("/sys/bus/pci/devices/0000:10:01.0/vendor", root_port);
    node.files.write("/sys/bus/pci/devices/0000:90:00.0/device", gpu);
    EXPECT_THAT(run_check("pcie.gpu-affinity", node), ElementsAre(is(status))) << root_port << " " << gpu;
  }
}

TEST(GpuRails, TheyAreSharedEvenlyOrNot) {
  EXPECT_THAT(run_check("gpu.rails", machine(2, {0, 0, 1, 1})), ElementsAre(is(Status::pass, "4 GPUs share 2 ports")));
  EXPECT_THAT(run_check("gpu.rails", machine(2, {0, 0, 1})), ElementsAre(is(Status::warn, "GPU 0 has 0.5 of a port")));
}

TEST(PeerMemory, ModprobeIsNoFixWhereTheRdmaCoreLacksTheInterface) {
  FakeNode node = machine(1, {0});
  const std::vector<Finding> found = run_check("pcie.peer-memory", node);
  ASSERT_THAT(found, ElementsAre(is(Status::warn, "has no ib_register_peer_memory_client")));
  EXPECT_FALSE(found.front().step);
  node.files.write("/proc/kallsyms", "0 T ib_register_peer_memory_client\n");
  EXPECT_THAT(run_check("pcie.peer-memory", node), ElementsAre(is(Status::warn, "not loaded", "modprobe")));
}

TEST(PeerMemory, AnOldNcclLooksOnlyAtTheListOfPeers) {
  FakeNode node = machine(1, {0});
  node.run.workloads = {"nccl"};
  node.files.make_directory("/sys/module/nvidia_peermem");
  node.files.write("/usr/lib/x86_64-linux-gnu/libnccl.so.2.22.3", "\177ELF");
  node.files.symlink("/usr/lib/x86_64-linux-gnu/libnccl.so.2", "libnccl.so.2.22.3");
  EXPECT_THAT(run_check("pcie.peer-memory", node), ElementsAre(is(Status::warn, "NCCL 2.22.3 does not see")));
  node.files.make_directory("/sys/kernel/mm/memory_peers/nv_mem");
  EXPECT_THAT(run_check("pcie.peer-memory", node), ElementsAre(is(Status::pass)));
}

TEST(PeerMemory, AmdNeedsTheInterfaceOrDmaBuf) {
  FakeNode node = machine(1, {0}, "0x1002");
  EXPECT_THAT(run_check("pcie.peer-memory", node), ElementsAre(is(Status::unknown, "only a trial")));
  node.files.write("/proc/sys/kernel/osrelease", "5.4.0\n");
  EXPECT_THAT(run_check("pcie.peer-memory", node), ElementsAre(is(Status::warn, "needs Linux 5.12")));
  node.files.make_directory("/sys/kernel/mm/memory_peers/amdkfd");
  EXPECT_THAT(run_check("pcie.peer-memory", node), ElementsAre(is(Status::pass)));
}

TEST(PeerMemory, TheKernelsOwnAmdgpuDoesNotUseTheInterface) {
  FakeNode node = machine(1, {0}, "0x1002");
  node.files.write("/proc/kallsyms", "0 T ib_register_peer_memory_client\t[ib_uverbs]\n");
  node.files.write("/sys/module/amdgpu/taint", "\n");
  EXPECT_THAT(run_check("pcie.peer-memory", node), ElementsAre(is(Status::warn, "own amdgpu")));
  node.files.write("/sys/module/amdgpu/taint", "OE\n");
  EXPECT_THAT(run_check("pcie.peer-memory", node), ElementsAre(is(Status::pass)));
}

TEST(PeerMemory, EachDriverHasDmaBufFromItsOwnRelease) {
  const std::string old = "0 t bnxt_re_reg_user_mr\t[bnxt_re]\n";
  const std::string backported = old + "0 t bnxt_re_reg_user_mr_dmabuf\t[bnxt_re]\n";
  const auto judged = [](const FakeNic& nic, const char* release, const std::string& symbols = "0 T start_kernel\n") {
    FakeNode node = machine(0, {0});
    node.add(nic);
    node.files.write("/proc/driver/nvidia/version", "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64\n");
    node.files.write("/proc/sys/kernel/osrelease", release);
    node.files.write("/proc/kallsyms", symbols);
    return run_check("pcie.peer-memory", node);
  };
  EXPECT_THAT(judged({}, "6.1.0"), ElementsAre(is(Status::pass)));
  EXPECT_THAT(judged(FakeNic::intel(), "6.1.0"), ElementsAre(is(Status::warn, "Linux 6.3 or later for irdma")));
  EXPECT_THAT(judged(FakeNic::broadcom(), "6.1.0"), ElementsAre(is(Status::warn, "Linux 6.6 or later for bnxt_re")));
  EXPECT_THAT(judged(FakeNic::broadcom(), "6.6.0"), ElementsAre(is(Status::pass)));
  EXPECT_THAT(judged(FakeNic::broadcom(), "5.14.0-503.el9", backported), ElementsAre(is(Status::pass)));
  EXPECT_THAT(judged(FakeNic::broadcom(), "5.14.0-503.el9", old), ElementsAre(is(Status::warn)));
  EXPECT_THAT(judged(FakeNic::broadcom(), "5.14.0-503.el9"), ElementsAre(is(Status::unknown, "only a trial")));
  EXPECT_THAT(judged({.vendor_id = "1234", .driver = "other"}, "6.6.0"), ElementsAre(is(Status::unknown)));
}

TEST(GpuMemory, ARefusalIsExplained) {
  FakeNode node = machine(1, {0});
  node.files.write("/sys/bus/pci/devices/0000:90:00.0/resource", "0x0 0xffffff 0x0\n0x20000000 0x2fffffff 0x0\n");
  Report report = node.judge({"pcie.peer-memory", "gpu.registration"});
  const auto judged = [&](const GpuRegistration& tried) {
    report.inventory.sections.edit(gpu_registrations_section) = {tried};
    judge_report(report);
    return findings_of(report, "gpu.registration");
  };
  EXPECT_THAT(judged({"mlx5_0", "0000:90:00.0", "DMA-BUF"}), ElementsAre(is(Status::pass, "by DMA-BUF")));
  EXPECT_THAT(judged({"mlx5_0", "0000:90:00.0", {}, "Bad address", true}),
              ElementsAre(AllOf(is(Status::fail, "Bad address", "cannot load"), is(Status::fail, "", "only 256 MiB"))));
  EXPECT_THAT(judged({"mlx5_0", "0000:90:00.0", {}, "Bad address"}), ElementsAre(is(Status::warn)));
  EXPECT_THAT(judged({.device = "mlx5_0", .error = "no library"}), ElementsAre(is(Status::unknown, "no library")));
}

TEST(GpuMemory, TrafficIsHeldAgainstHostMemory) {
  Report report = FakeNode().judge({"nic.present"});
  report.run.scopes = {Scope::bench};
  report.run.selection = {"gpu.traffic"};
  report.inventory.sections.edit(bench_paths_section) = {{.from = {.name = "a"}, .to = {.name = "b"}}};
  const auto judged = [&](const GpuTransfer& gpu) {
    report.inventory.sections.edit(bench_section) = {{.from = "a", .to = "b", .bandwidth_gbps = 97, .gpu = gpu}};
    judge_report(report);
    return report.findings;
  };
  EXPECT_THAT(judged({.bandwidth_gbps = 95, .corrupt_bytes = 0}), ElementsAre(is(Status::pass, "95.00 Gbit/s")));
  EXPECT_THAT(judged({.bandwidth_gbps = 40, .corrupt_bytes = 0}),
              ElementsAre(is(Status::warn, "97.00 in host memory")));
  EXPECT_THAT(judged({.bandwidth_gbps = 95, .corrupt_bytes = 3}),
              ElementsAre(is(Status::fail, "3 bytes arrived wrong")));
  EXPECT_THAT(judged({.fault = BenchFault{.host = "b", .message = "refused"}}),
              ElementsAre(is(Status::fail, "on b: refused")));
}

TEST(GpuDistance, AJobMayLeaveTheNearAdapterOut) {
  FakeNode node = machine(2, {0, 1});
  use_env_file(node, "NCCL_IB_HCA=mlx5");
  EXPECT_THAT(run_check("gpu.selection", node), ElementsAre(is(Status::pass)));
  use_env_file(node, "NCCL_IB_HCA=mlx5_0");
  EXPECT_THAT(run_check("gpu.selection", node), ElementsAre(is(Status::warn, "beside GPU 1", "to NCCL_IB_HCA")));
  node.files.write("/sys/devices/system/cpu/modalias", "cpu:type:x86,ven0000:feature:,0000,009F\n");
  EXPECT_THAT(run_check("gpu.selection", node), ElementsAre(is(Status::unknown, "how far")));
}

TEST(GpuDistance, PortsThatAreDealtInTurnMustFitTheGpus) {
  const auto judged = [](const std::vector<int>& switches, const std::string& mapping) {
    FakeNode node = machine(2, switches);
    use_env_file(node, "NVSHMEM_ENABLE_NIC_PE_MAPPING=1\n" + mapping);
    return run_check("gpu.selection", node);
  };
  EXPECT_THAT(judged({0, 0, 1, 1}, "NVSHMEM_HCA_PE_MAPPING=mlx5_0:1:2,mlx5_2:1:2"), ElementsAre(is(Status::pass)));
  EXPECT_THAT(judged({0, 0, 1, 1}, ""), ElementsAre(is(Status::warn, "GPU 1 gets mlx5_2/1 and not mlx5_0/1")));
  EXPECT_THAT(judged({0, 0}, "NVSHMEM_HCA_PE_MAPPING=mlx5_0:1:4,mlx5_2:1:4"),
              ElementsAre(is(Status::warn, "none gets mlx5_2/1")));
}

TEST(GpuDistance, GpusAreCountedByTheirBuses) {
  FakeNode node = machine(1, {});
  for (const char* address : {"0000:14:00.0", "0000:1c:00.0"}) {
    const std::string directory = put(node, 0, address);
    node.files.write(directory + "/class", "0x030200");
    node.files.write(directory + "/vendor", "0x10de");
  }
  EXPECT_EQ(gpu_places(node.judge({"gpu.rails"}).inventory).at(0).pci, "0000:14:00.0");
}

}  // namespace
}  // namespace rocecheck::test::gpu_test
