// PCIe, the IOMMU, GPUs, SR-IOV, devlink and the kernel's log, on synthetic nodes.
#include "core/documents.h"
#include "core/judge.h"
#include "core/profiles.h"
#include "node/parsers/pci_config.h"
#include "support/evidence.h"
#include "support/fake_hardware.h"
#include "support/findings.h"

namespace rocecheck::test::pcie_test {
namespace {

const std::string card = "0000:3b:00.0";
const std::string root_port = "0000:3a:00.0";

void set(FakeNode& node, const std::string& address, const std::string& name, const std::string& value) {
  node.files.write("/sys/bus/pci/devices/" + address + "/" + name, value);
}

void set_link(FakeNode& node, const std::string& address, const char* which, int gts, int width) {
  set(node, address, fmt::format("{}_link_speed", which), fmt::format("{}.0 GT/s PCIe\n", gts));
  set(node, address, fmt::format("{}_link_width", which), std::to_string(width));
}

void train(FakeNode& node, int gts, int width) {
  set_link(node, card, "current", gts, width);
  set_link(node, root_port, "current", gts, width);
}

FakeNic second_port() {
  return {.device = "mlx5_1", .netdev = "eth3", .pci = "0000:3b:00.1", .address = "198.51.100.1/24"};
}

/// Gives a function a path of these bridges, root port first. Each is Gen4 x16.
void place(FakeNode& node, const std::string& address, const std::vector<std::string>& bridges) {
  std::string directory = "/sys/devices/pci0000:00";
  const std::string old = node.files.resolve("/sys/bus/pci/devices/" + address).or_assume("");
  std::vector<std::string> hops = bridges;
  hops.push_back(address);
  for (const std::string& hop : hops) {
    directory += "/" + hop;
    node.files.make_directory(directory);
    node.files.remove("/sys/bus/pci/devices/" + hop);
    node.files.symlink("/sys/bus/pci/devices/" + hop, directory);
    set_link(node, hop, "current", 16, 16);
    set_link(node, hop, "max", 16, 16);
    set(node, hop, "config", FakePcieConfig{.acs_control = 0}.bytes());
  }
  for (const char* name : {"class", "vendor", "device", "numa_node"}) {
    set(node, address, name, node.files.read(old + "/" + name).or_assume("0"));
  }
}

void add_gpu(FakeNode& node, const std::vector<std::string>& bridges, const char* vendor = "0x10de") {
  const std::string gpu = "0000:05:00.0";
  place(node, gpu, bridges);
  set(node, gpu, "class", "0x030200");
  set(node, gpu, "vendor", vendor);
}

/// The card and a GPU under one PCIe switch, whose ports to them are 02:00.0 and 02:01.0.
FakeNode gpu_node() {
  FakeNode node;
  place(node, card, {"0000:00:01.0", "0000:01:00.0", "0000:02:00.0"});
  add_gpu(node, {"0000:00:01.0", "0000:01:00.0", "0000:02:01.0"});
  node.files.make_directory("/sys/module/nvidia_peermem");
  return node;
}

std::vector<Finding> pcie_problems(const FakeNode& node) { return problems(node.judge({"pcie"})); }

FakeNode add_vfs(FakeNode node, int count, bool with_rdma = true) {
  set(node, card, "sriov_numvfs", std::to_string(count));
  for (int vf = 0; vf < count; ++vf) {
    const std::string address = fmt::format("0000:3b:01.{}", vf);
    node.add({.device = with_rdma ? fmt::format("mlx5_{}", vf + 2) : "",
              .netdev = fmt::format("vf{}", vf),
              .pci = address,
              .device_id = "101e",
              .address = fmt::format("198.18.{}.1/24", vf)});
    node.files.symlink("/sys/bus/pci/devices/" + address + "/physfn", "../" + card);
  }
  return node;
}

TEST(PcieLink, AHealthyCardPassesWithItsFigures) {
  EXPECT_THAT(run_check("pcie.link", FakeNode()),
              ElementsAre(is(Status::pass, "Gen4 x16 carries 230 Gb/s, and its 100G port needs 98")));
}

TEST(PcieLink, ALinkThatTrainedNarrowIsTheOnlyFailure) {
  FakeNode node;
  train(node, 16, 4);
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("pcie.link", Status::fail, "Gen4 x4, which carries 58 Gb/s", "Reseat")));
}

TEST(PcieLink, ASlowSlotIsToldFromABadLink) {
  FakeNode node;
  train(node, 8, 8);
  set_link(node, root_port, "max", 8, 8);
  EXPECT_THAT(pcie_problems(node), ElementsAre(is(Status::fail, "its slot cannot", "a slot that gives Gen4 x16")));
}

TEST(PcieLink, AnOlderSlotThatIsEnoughForOnePortIsNotForTwo) {
  for (const bool both : {false, true}) {
    FakeNode node(both ? std::vector<FakeNic>{{}, second_port()} : std::vector<FakeNic>{{}});
    train(node, 8, 16);
    set_link(node, root_port, "max", 8, 16);
    EXPECT_THAT(run_check("pcie.link", node),
                ElementsAre(both ? is(Status::fail, "100G + 100G ports need 196") : is(Status::pass)));
    node.run.devices = {"mlx5_0"};
    EXPECT_THAT(run_check("pcie.link", node), ElementsAre(is(both ? Status::fail : Status::pass)));
  }
}

TEST(PcieLink, ACardThatIsTooNarrowForItsOwnPortsOnlyWarns) {
  FakeNic second = second_port();
  second.pcie_width = 8;
  EXPECT_THAT(pcie_problems(FakeNode({{.pcie_width = 8}, second})),
              ElementsAre(is(Status::warn, "all that the card offers")));
}

TEST(PcieLink, APortThatCannotBeBusyIsNotCounted) {
  FakeNic second = second_port();
  second.pcie_width = 8;
  FakeNode failover({{.pcie_width = 8}, second});
  FakeNode partitioned = failover;
  failover.add_netdev("bond0", "bond", {"eth2", "eth3"});
  failover.files.write("/sys/class/net/bond0/bonding/mode", "active-backup 1\n");
  partitioned.files.write("/sys/class/net/eth2/phys_port_name", "p0\n");
  partitioned.files.write("/sys/class/net/eth3/phys_port_name", "p0\n");
  for (const FakeNode& node : {failover, partitioned, add_vfs(FakeNode(), 4)}) {
    EXPECT_THAT(run_check("pcie.link", node), ElementsAre(is(Status::pass, "its 100G port needs 98")));
  }
}

TEST(PcieLink, ABadLinkWithRoomToSpareWarns) {
  FakeNode node;
  train(node, 16, 8);
  EXPECT_THAT(pcie_problems(node),
              ElementsAre(is(Status::warn, "Gen4 x8, although both ends of that link can do Gen4 x16")));
}

TEST(PcieLink, ASlowUplinkOfASwitchIsNamed) {
  FakeNode node;
  place(node, card, {"0000:00:01.0", "0000:01:00.0", "0000:02:00.0"});
  set_link(node, "0000:01:00.0", "current", 8, 8);
  set_link(node, "0000:00:01.0", "current", 8, 8);
  EXPECT_THAT(pcie_problems(node),
              ElementsAre(is(Status::fail, "the bridge 0000:01:00.0 above the card runs at PCIe Gen3 x8")));
}

TEST(PcieLink, CardsThatCrowdOneUplinkWarnUnlessAGpuIsBesideThem) {
  FakeNode node(
      {{.speed_mbps = 200000}, {.device = "mlx5_1", .netdev = "eth3", .pci = "0000:5b:00.0", .speed_mbps = 200000}});
  place(node, card, {"0000:00:01.0", "0000:01:00.0", "0000:02:00.0"});
  place(node, "0000:5b:00.0", {"0000:00:01.0", "0000:01:00.0", "0000:02:02.0"});
  EXPECT_THAT(run_check("pcie.link", node), AllOf(Not(IsEmpty()), Each(is(Status::warn, "need 392 together"))));
  add_gpu(node, {"0000:00:01.0", "0000:01:00.0", "0000:02:01.0"});
  EXPECT_THAT(run_check("pcie.link", node), Each(is(Status::pass)));
}

TEST(PcieLink, AGuestsMadeUpBridgeAndUnknownLinkRaiseNoAlarm) {
  FakeNode node;
  node.files.write("/sys/devices/system/cpu/modalias", "cpu:type:x86,ven0000fam0006mod008F:feature:,0000,009F,00C0\n");
  set_link(node, root_port, "current", 5, 1);
  EXPECT_THAT(run_check("pcie.link", node), ElementsAre(is(Status::pass)));
  set(node, card, "current_link_speed", "Unknown\n");
  EXPECT_THAT(run_check("pcie.link", node), ElementsAre(is(Status::unknown, "cannot see the PCIe link")));
  EXPECT_THAT(pcie_problems(node), IsEmpty());
}

TEST(PciePayload, SmallSizesWarnWithTheirFixes) {
  FakeNode node;
  set(node, card, "config", FakePcieConfig{.read_request = 256}.bytes());
  const std::vector<Finding> found = pcie_problems(node);
  ASSERT_THAT(found,
              ElementsAre(is(Status::warn, "256 bytes at a time", "setpci -s 0000:3b:00.0 CAP_EXP+8.w=5000:7000")));
  EXPECT_THAT(found[0].step->undo, HasSubstr("=1000:7000"));
  set(node, card, "config", FakePcieConfig{.payload = 128}.bytes());
  EXPECT_THAT(pcie_problems(node), ElementsAre(is(Status::warn, "128 bytes where 512 is possible")));
  set(node, root_port, "config", FakePcieConfig{.payload = 128, .payload_supported = 128}.bytes());
  EXPECT_THAT(pcie_problems(node), IsEmpty());
  set(node, card, "config", FakePcieConfig{}.bytes());
  EXPECT_THAT(pcie_problems(node), ElementsAre(is(Status::warn, "the bridge 0000:3a:00.0 takes 128")));
}

TEST(PciePayload, WithoutRootItIsUnknown) {
  FakeNode node;
  node.drop_root();
  EXPECT_THAT(run_check("pcie.payload", node), ElementsAre(is(Status::unknown, "only root", "Run as root")));
}

TEST(PciConfig, ListsThatLoopOrLeadOutsideComeToAnEnd) {
  std::string config = FakePcieConfig{.acs_control = 0x1d}.bytes();
  EXPECT_EQ(parse_pcie_control(config)->acs_control, 0x1d);
  EXPECT_EQ(parse_pcie_control(config.substr(0, 0x120))->acs_control, std::nullopt);
  config.replace(0x102, 2, "\x01\x10");
  EXPECT_EQ(parse_pcie_control(config)->acs_control, std::nullopt);
  config[0x41] = 0x40;
  EXPECT_TRUE(parse_pcie_control(config).missing(Gap::unsupported));
}

TEST(PcieErrors, OldErrorsWarnAndAFewCorrectedOnesDoNot) {
  FakeNode node;
  set(node, card, "aer_dev_correctable", "RxErr 7\nTOTAL_ERR_COR 7\n");
  EXPECT_THAT(run_check("pcie.aer", node), ElementsAre(is(Status::pass, "7 corrected")));
  set(node, root_port, "aer_dev_fatal", "DLP 1\nTOTAL_ERR_FATAL 1\n");
  EXPECT_THAT(pcie_problems(node),
              ElementsAre(is(Status::warn, "0000:3a:00.0 has logged PCIe errors since boot: 1 fatal")));
}

TEST(PcieErrors, ZerosProveNothingWhereTheFirmwareKeepsTheErrors) {
  FakeNode node;
  EXPECT_THAT(run_check("pcie.aer", node), ElementsAre(is(Status::pass)));
  node.files.remove(fmt::format("/sys/bus/pci/devices/{0}/{0}:pcie002", root_port));
  EXPECT_THAT(run_check("pcie.aer", node), ElementsAre(is(Status::unknown, "does not handle AER")));
}

TEST(PcieErrors, ACardOffTheBusIsOneFailure) {
  FakeNode node;
  set(node, card, "config", std::string(64, '\xff'));
  set(node, card, "current_link_width", "63");
  EXPECT_THAT(pcie_problems(node), ElementsAre(is("pcie.aer", Status::fail, "fallen off the PCIe bus")));
}

TEST(Numa, ANodeWithoutMemoryWarns) {
  FakeNode node;
  node.files.write("/sys/devices/system/node/has_memory", "1-3\n");
  EXPECT_THAT(pcie_problems(node), ElementsAre(is("pcie.numa", Status::warn, "node 0, which has no memory")));
}

TEST(Gpus, AHealthyGpuNodeIsClean) {
  EXPECT_THAT(pcie_problems(gpu_node()), IsEmpty());
  EXPECT_THAT(run_check("pcie.acs", gpu_node()), ElementsAre(is(Status::pass)));
  EXPECT_THAT(run_check("pcie.gpu-affinity", gpu_node()), ElementsAre(is(Status::pass, "1 share a PCIe switch")));
}

TEST(Gpus, AcsBetweenCardAndGpuFailsForNcclAndOnlyThere) {
  FakeNode node = gpu_node();
  set(node, "0000:00:01.0", "config", FakePcieConfig{.acs_control = 0x1d}.bytes());
  set(node, "0000:02:00.0", "config", FakePcieConfig{.acs_control = 0x01}.bytes());
  EXPECT_THAT(pcie_problems(node), IsEmpty());
  set(node, "0000:02:01.0", "config", FakePcieConfig{.acs_control = 0x1d}.bytes());
  EXPECT_THAT(pcie_problems(node),
              ElementsAre(is(Status::warn, "ACS on 0000:02:01.0", "setpci -s 0000:02:01.0 ECAP_ACS+6.w=0000")));
  node.run.workloads = {"nccl"};
  EXPECT_THAT(pcie_problems(node), ElementsAre(is("pcie.acs", Status::fail)));
  node.drop_root();
  EXPECT_THAT(run_check("pcie.acs", node), ElementsAre(is(Status::unknown, "only root")));
}

TEST(Gpus, ATranslatingIommuWarnsOnlyBesideAGpu) {
  FakeNode plain;
  set(plain, card, "iommu_group/type", "DMA-FQ\n");
  EXPECT_THAT(pcie_problems(plain), IsEmpty());
  FakeNode node = gpu_node();
  set(node, card, "iommu_group/type", "DMA-FQ\n");
  EXPECT_THAT(pcie_problems(node), ElementsAre(is("pcie.iommu", Status::warn, "translates", "iommu=pt")));
  set(node, card, "iommu_group/type", "identity\n");
  EXPECT_THAT(pcie_problems(node), IsEmpty());
}

TEST(Gpus, PeerMemoryIsMissedOnlyWhereDmaBufCannotStandIn) {
  FakeNode node = gpu_node();
  node.files.remove("/sys/module/nvidia_peermem");
  EXPECT_THAT(run_check("pcie.peer-memory", node), ElementsAre(is(Status::unknown)));
  node.files.write("/proc/driver/nvidia/version", "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64\n");
  EXPECT_THAT(run_check("pcie.peer-memory", node), ElementsAre(is(Status::pass, "DMA-BUF")));
  node.files.write("/proc/driver/nvidia/version", "NVRM version: NVIDIA UNIX x86_64 Kernel Module\n");
  EXPECT_THAT(pcie_problems(node),
              ElementsAre(is(Status::warn, "nvidia_peermem is not loaded", "modprobe nvidia_peermem")));
}

TEST(Gpus, PeerMemoryIsOfNoUseToADriverThatDoesNotAskForIt) {
  FakeNode node({FakeNic::broadcom()});
  add_gpu(node, {"0000:00:02.0"});
  node.files.make_directory("/sys/module/nvidia_peermem");
  node.files.write("/proc/driver/nvidia/version", "NVRM version: NVIDIA UNIX x86_64 Kernel Module\n");
  EXPECT_THAT(run_check("pcie.peer-memory", node), ElementsAre(is(Status::unknown, "is not known to take it")));
  node.files.write("/proc/driver/nvidia/version", "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64\n");
  EXPECT_THAT(run_check("pcie.peer-memory", node), ElementsAre(is(Status::pass, "DMA-BUF")));
  EXPECT_THAT(run_check("pcie.peer-memory", gpu_node()), ElementsAre(is(Status::pass, "nvidia_peermem")));
}

TEST(Gpus, PeerMemoryDoesNotPassForADriverThatNoProfileKnows) {
  Report report = gpu_node().judge({"pcie.peer-memory"});
  for (Device& device : report.inventory.devices) {
    device.driver = std::string("synthetic");
  }
  judge_report(report);
  EXPECT_THAT(report.findings, ElementsAre(is(Status::unknown, "is not known to take it")));
}

TEST(Gpus, AnAmdGpuOnTheOtherSocketWithNumaBalancingGivesBothWarnings) {
  FakeNode node;
  add_gpu(node, {"0000:00:02.0"}, "0x1002");
  set(node, "0000:05:00.0", "numa_node", "1\n");
  node.files.write("/proc/sys/kernel/numa_balancing", "1\n");
  EXPECT_THAT(pcie_problems(node), ElementsAre(is("pcie.gpu-affinity", Status::warn),
                                               is("pcie.numa-balancing", Status::warn, "", "numa_balancing=0")));
  node.files.write("/proc/sys/kernel/numa_balancing", "0\n");
  EXPECT_THAT(run_check("pcie.numa-balancing", node), ElementsAre(is(Status::pass)));
}

TEST(Gpus, TheConsolesVgaDeviceIsNoGpu) {
  FakeNode node;
  add_gpu(node, {"0000:00:02.0"}, "0x1002");
  set(node, "0000:05:00.0", "class", "0x030000");
  EXPECT_THAT(run_check("pcie.gpu-affinity", node), ElementsAre(is(Status::skip)));
}

TEST(FieldCase, AVirtualFunctionWithAZeroNodeGuidBreaksRdmaCm) {
  FakeNode node = add_vfs(FakeNode(), 1);
  node.files.write("/sys/class/infiniband/mlx5_2/node_guid", "0000:0000:0000:0000\n");
  EXPECT_THAT(problems(node.judge({"nic"})), ElementsAre(is("nic.guid", Status::warn, "the node GUID is zero; RDMA CM",
                                                            "ip link set dev eth2 vf N mac")));
  node.run.workloads = {"ceph"};
  EXPECT_THAT(problems(node.judge({"nic"})), ElementsAre(is("nic.guid", Status::fail)));
}

TEST(VirtualFunctions, MissingOnesAndOnesWithoutRdmaWarn) {
  FakeNode node = add_vfs(FakeNode(), 2);
  EXPECT_THAT(run_check("nic.virtual-functions", node), ElementsAre(is(Status::pass, "2 virtual functions")));
  set(node, card, "sriov_numvfs", "4");
  EXPECT_THAT(run_check("nic.virtual-functions", node), ElementsAre(is(Status::warn, "2 of its 4")));
  EXPECT_THAT(run_check("nic.virtual-functions", add_vfs(FakeNode(), 2, false)),
              ElementsAre(is(Status::warn, "have no RDMA device")));
}

TEST(VirtualFunctions, ARailWithFewerThanItsSiblingWarns) {
  FakeNode node = add_vfs(FakeNode({{}, {.device = "mlx5_1", .netdev = "eth3", .pci = "0000:5b:00.0"}}), 2);
  set(node, "0000:5b:00.0", "sriov_numvfs", "1");
  node.add({.device = "mlx5_9", .netdev = "vf9", .pci = "0000:5b:01.0", .device_id = "101e"});
  node.files.symlink("/sys/bus/pci/devices/0000:5b:01.0/physfn", "../0000:5b:00.0");
  EXPECT_THAT(run_check("nic.virtual-functions", node),
              ElementsAre(is(Status::pass), is(Status::warn, "it has 1 virtual function, and mlx5_0 has 2")));
}

TEST(Devlink, EachStateHasItsVerdict) {
  const auto judged = [](const Devlink& state) {
    FakeNode node;
    (*node.kernel.devlinks)[card] = state;
    return run_check("driver.devlink", node);
  };
  EXPECT_THAT(judged({{{"enable_roce", true}, {"enable_iwarp", false}}, {{"fw"}, {"tx"}}}),
              ElementsAre(is(Status::pass)));
  EXPECT_THAT(judged({{}, {{"tx", true, 9}, {"fw_fatal", false, 1}}}),
              ElementsAre(is(Status::fail, "fw_fatal is in its error state")));
  EXPECT_THAT(judged({{}, {{"fw"}, {"tx", true, 2, 2}}}), ElementsAre(is(Status::warn, "tx has had 2 errors")));
  EXPECT_THAT(judged({{}, {{.name = "fw", .healthy = false, .errors = 1, .can_recover = false}}}),
              ElementsAre(is(Status::warn, "fw is in its error state")));
  EXPECT_THAT(judged({{{"enable_roce", false}}}),
              ElementsAre(is(Status::warn, "next reload", "name enable_roce cmode driverinit value true")));
}

TEST(Devlink, TheReportersOfAnAuxiliaryDeviceCountForItsFunction) {
  FakeNode node;
  node.files.make_directory(fmt::format("/sys/bus/pci/devices/{}/mlx5_core.eth.0", card));
  node.kernel.devlinks = std::map<std::string, Devlink>{{card, {{}, {{"fw"}}}},
                                                        {"mlx5_core.eth.0", {{}, {{"tx", true, 2, 2}}}},
                                                        {"mlx5_core.eth.1", {{}, {{"rx", false, 9}}}}};
  EXPECT_THAT(run_check("driver.devlink", node), ElementsAre(is(Status::warn, "tx has had 2 errors")));
}

TEST(DriverLog, OnlyFaultsOfTheAdapterAreKept) {
  FakeNode node;
  node.kernel.log = std::string(
      "<6>[ 1.0] mlx5_core 0000:3b:00.0: firmware version: 22.43.4100\n"
      "<3>[ 2.0] mlx5_core 0000:99:00.0: poll_health:1:(pid 0): device's health compromised - reached miss count\n");
  EXPECT_THAT(run_check("driver.log", node), ElementsAre(is(Status::pass)));
  *node.kernel.log += "<3>[ 3.0] mlx5_core 0000:3b:00.0 eth2: TX timeout on queue: 3, SQ: 0x1\n";
  const Report report = node.judge();
  EXPECT_THAT(problems(report), ElementsAre(is("driver.log", Status::warn, "transmit timeouts (1 line)")));
  EXPECT_THAT(report_json(report), Not(HasSubstr("firmware version")));
}

TEST(SavedReport, GivesTheSameFindingsAgain) {
  FakeNode node = gpu_node();
  set(node, "0000:02:01.0", "config", FakePcieConfig{.acs_control = 0x1d}.bytes());
  node.kernel.modules["eth2"] = FakeModule::dr4().set_word(0x11, 188, 700).bytes();
  node.kernel.stats["eth2"] = Statistics{{"rx_prio3_discards", 9}};
  const Report report = node.judge();
  Report again = parse_report(report_json(report), "saved");
  judge_report(again);
  EXPECT_EQ(report_json(again), report_json(report));
  EXPECT_THAT(problems(again), AllOf(Contains(is("pcie.acs", Status::warn)), Contains(is("optics.light", Status::warn)),
                                     Contains(is("counters.discards", Status::warn))));
}

}  // namespace
}  // namespace rocecheck::test::pcie_test
