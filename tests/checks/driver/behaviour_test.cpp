// Synthetic nodes that answer as the drivers' sources say they do.
#include "core/documents.h"
#include "core/model/throughput.h"
#include "core/score.h"
#include "node/nodes.h"
#include "support/fake_hardware.h"
#include "support/findings.h"

namespace rocecheck::test::driver_behaviour_test {
namespace {

const std::string function = "/sys/devices/pci0000:3a/0000:3a:00.0/0000:3b:00.0";
const std::string override_file = "/sys/class/infiniband/mlx5_0/tc/1/traffic_class";

constexpr int roce_port = 4791;

FakeNic nic_of(const char* vendor, const char* id, const char* driver, const char* module, const char* provider) {
  return {.device = "rdma0",
          .vendor_id = vendor,
          .device_id = id,
          .driver = driver,
          .rdma_module = module,
          .provider = provider,
          .firmware = "1.0",
          .board_id = ""};
}

TEST(NewProfiles, EachPassesWhenHealthyAndFailsWithASmallMtu) {
  struct Maker {
    const char* profile;
    FakeNic nic;
    bool has_dcb = true;
    const char* abi = "1";
  };
  for (Maker& maker : std::vector<Maker>{{"pensando", nic_of("1dd8", "1002", "ionic", "ionic_rdma", "ionic"), false},
                                         {"huawei", nic_of("19e5", "a226", "hns3", "hns_roce_hw_v2", "hns")},
                                         {"huawei", nic_of("19e5", "0222", "hinic3", "hiroce3", "hrn3"), false},
                                         {"qlogic", nic_of("1077", "1644", "qede", "qedr", "qedr"), true, "8"},
                                         {"erdma", nic_of("1ded", "107f", "erdma", "erdma", "erdma"), false},
                                         {"intel", nic_of("8086", "12d2", "ice", "irdma", "irdma")},
                                         {"intel", nic_of("8086", "1452", "idpf", "irdma", "irdma"), false},
                                         {"connectx", nic_of("15b3", "1027", "mlx5_core", "mlx5_ib", "mlx5")}}) {
    for (const int mtu : {9000, 1500}) {
      maker.nic.mtu = mtu;
      FakeNode node({maker.nic});
      node.files.write("/sys/class/infiniband_verbs/uverbs0/abi_version", maker.abi);
      if (!maker.has_dcb) {
        node.kernel.dcbs.clear();
      } else if (maker.nic.driver == "qede") {
        node.dcb().apps = {{AppSelector::udp_port, roce_port, 3}};
      }
      const Report report = node.judge();
      EXPECT_EQ(report.inventory.devices.at(0).profile, maker.profile);
      EXPECT_TRUE(report.inventory.devices.at(0).model) << maker.profile;
      EXPECT_EQ(exit_code(report), mtu == 9000 ? 0 : 1) << maker.profile << testing::PrintToString(problems(report));
    }
  }
}

TEST(NewProfiles, AnIwarpDeviceFindsItsInterfaceOnAnotherFunctionByItsMac) {
  FakeNic nic = nic_of("1ded", "107f", "erdma", "erdma", "erdma");
  nic.iwarp = true;
  FakeNode node({nic});
  node.run.profiles = {"erdma"};
  node.files.remove(function + "/net");
  node.files.remove("/sys/class/net/eth2");
  node.add_netdev("eth2", "", {});
  node.files.write("/sys/class/net/eth2/address", "02:00:00:00:00:09\n");
  node.set_gid("rdma0", 0, "200:0:9::", "", "");
  EXPECT_THAT(run_check("gid.address", node), ElementsAre(is(Status::pass, "192.0.2.1")));
}

FakeNode switchdev(bool up) {
  FakeNode node({{.address = "", .up = up, .roce_v1 = false, .roce_v2 = false}});
  node.files.write(function + "/net/eth2_0/phys_port_name", "pf0vf0\n");
  node.files.symlink("/sys/class/net/eth2_0", function + "/net/eth2_0");
  node.kernel.link_facts["eth2_0"] = {};
  const std::string ports = function + "/infiniband/mlx5_0/ports/";
  node.files.write(ports + "1/state", "1: DOWN\n");
  node.files.write(ports + "2/state", up ? "4: ACTIVE\n" : "1: DOWN\n");
  node.files.write(ports + "2/link_layer", "Ethernet\n");
  node.files.make_directory(ports + "2/gids");
  return node;
}

TEST(Switchdev, TheLastPortIsTheUplink) {
  FakeNode node = switchdev(true);
  EXPECT_THAT(problems(node.judge({"gid", "link.state", "nic"})),
              ElementsAre(is("gid.address", Status::fail, "no function to carry RoCE")));
  node.add({.device = "mlx5_1", .netdev = "vf0", .pci = "0000:3b:00.2", .device_id = "101e"});
  node.files.symlink("/sys/bus/pci/devices/0000:3b:00.2/physfn", "../0000:3b:00.0");
  node.kernel.dcbs.erase("vf0");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  node.dcb().pfc_priorities = std::vector<int>{};
  EXPECT_THAT(run_check("qos.pfc", node), Contains(is(Status::fail, "PFC is off on eth2")));
  EXPECT_THAT(run_check("link.state", switchdev(false)), ElementsAre(is(Status::fail, "eth2 has no cable")));
}

TEST(RoceBond, EachMembersCongestionControlAndLogAreJudged) {
  FakeNode node = bonded();
  for (int priority = 0; priority < 8; ++priority) {
    for (const char* role : {"rp", "np"}) {
      node.files.write(fmt::format("/sys/class/net/eth2/ecn/roce_{}/enable/{}", role, priority), "1\n");
      node.files.write(fmt::format("/sys/class/net/eth3/ecn/roce_{}/enable/{}", role, priority), "0\n");
    }
  }
  EXPECT_THAT(run_check("ecn.enabled", node), ElementsAre(is(Status::pass), is(Status::warn, "is off", "eth3/ecn")));
  node.kernel.log = "mlx5_core 0000:3b:00.1: device's health compromised - reached miss count\n";
  EXPECT_THAT(run_check("driver.log", node), ElementsAre(is(Status::warn, "on 0000:3b:00.1")));
}

TEST(Doorbells, TheLogNamesTheFirmwareSetting) {
  FakeNode node;
  node.kernel.log = "mlx5_core 0000:3b:00.0: ALLOC_UAR(0x802) op_mod(0x0) failed, status limits exceeded(0x8)\n";
  EXPECT_THAT(run_check("driver.log", node), ElementsAre(is(Status::warn, "doorbell", "PF_LOG_BAR_SIZE")));
}

TEST(SocketDirect, TwoHalvesCarryOnePort) {
  const FakeNic half{.pcie_speed = "8.0 GT/s PCIe", .pcie_width = 8};
  FakeNic other = half;
  other.device = "mlx5_2";
  other.netdev = "eth4";
  other.pci = "0000:86:00.0";
  FakeNode node({half, other});
  EXPECT_THAT(run_check("pcie.link", node), Each(is(Status::warn, "x8")));
  for (const FakeNic& nic : {half, other}) {
    node.files.write("/sys/class/infiniband/" + nic.device + "/sys_image_guid", "0200:00ff:fe00:0001\n");
    node.files.write("/sys/class/net/" + nic.netdev + "/phys_port_name", "p0\n");
  }
  EXPECT_THAT(run_check("pcie.link", node), Each(is(Status::pass, "from each of 2 PCI devices")));
}

TEST(Floor, ALinkThatTrainedBadlyDoesNotLowerWhatTheCardShouldCarry) {
  const PciFunction card{.path = {{"card", 8.0, 4, 16.0, 16}, {"bridge", 2.5, 1, 2.5, 1}}};
  EXPECT_NEAR(*pcie_payload_gbps(card), 230.5, 0.1);
  EXPECT_NEAR(*trained_pcie_gbps(card), 1.8, 0.1);
}

TEST(ForcedClass, ItOutranksThePolicy) {
  FakeNode node;
  node.set_policy(R"("qos": {"dscp": 26})");
  node.dcb().apps.push_back({.protocol = 24, .priority = 3});
  node.files.write(override_file, "Global tclass=106\n");
  EXPECT_THAT(run_check("qos.forced-class", node), ElementsAre(is(Status::pass, "DSCP 26")));
  node.files.write(override_file, "Global tclass=98\n");
  EXPECT_THAT(problems(node.judge({"qos"})),
              ElementsAre(is("qos.forced-class", Status::fail, "DSCP 24", "Make it 106")));
  node.files.write(override_file, "Global tclass=2\n");
  EXPECT_THAT(problems(node.judge({"qos"})), ElementsAre(is("qos.class", Status::fail, "lossy", override_file)));
}

TEST(ForcedClass, ARuleCountsByItsAddresses) {
  FakeNode node;
  node.files.write(override_file,
                   "dst_ip=192.0.2.0/24,tclass=2\nsrc_ip=198.51.100.1,tclass=2\ndst_ip=203.0.113.9,tclass=2\n");
  EXPECT_THAT(run_check("qos.forced-class", node),
              ElementsAre(is(Status::fail, "to 192.0.2.0/24"), is(Status::warn, "to 203.0.113.9")));
}

TEST(MaxRate, ALimitOnRocesClassWarns) {
  FakeNode node;
  node.dcb().ets = Ets{.class_of_priority = {0, 0, 0, 1, 0, 0, 0, 0}};
  node.dcb().max_rate_gbps = {10, 0};
  EXPECT_THAT(run_check("qos.ets", node), ElementsAre(is(Status::pass)));
  node.dcb().max_rate_gbps = {0, 10};
  EXPECT_THAT(run_check("qos.ets", node), ElementsAre(is(Status::warn, "10 Gbit/s", "tc-maxrate 1:0bit")));
}

TEST(BnxtRe, OnlyTheVendorsBuildUsesTheEgressMapOrADefaultClass) {
  FakeNode node({FakeNic::broadcom()});
  node.run.tclass = 2;
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::fail, "lossy priority 0")));
  node.files.write("/sys/module/bnxt_re/taint", "OE\n");
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::unknown, "the driver's own DSCP 26")));
  node.run.tclass = 106;
  node.dcb().apps.clear();
  node.add_netdev("eth2.7", "vlan", {"eth2"});
  node.kernel.link_facts["eth2.7"].vlan = Vlan{.id = 7, .egress = {{2, 3}}};
  node.set_gid("bnxt_re0", 3, "192.0.2.1", "RoCE v2", "eth2.7");
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::pass)));
  node.files.write("/sys/module/bnxt_re/taint", "\n");
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::fail, "only from the DCB application table")));
}

TEST(E810, DscpEntriesOfTheFirmwaresAgentAreNotApplied) {
  FakeNode node({FakeNic::intel()});
  node.run.tclass = 106;
  node.dcb().ets = Ets{.class_of_priority = {0, 0, 0, 1, 0, 0, 0, 0}};
  node.dcb().dcbx_agent = DcbxAgent::firmware;
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::fail, "priority 2")));
}

TEST(CmDefault, ItIsResolvedUnlessTheRunIsPassive) {
  FakeNode node;
  node.run.tclass = 106;
  for (const auto& [tos, status] : {std::pair{106, Status::pass}, {40, Status::warn}, {0, Status::unknown}}) {
    node.kernel.cm_defaults["mlx5_0"] = tos;
    EXPECT_THAT(run_check("qos.default-tos", node), ElementsAre(is(status, fmt::format("sends DSCP {}", tos / 4))));
  }
  node.run.passive = true;
  EXPECT_THAT(run_check("qos.default-tos", node), ElementsAre(is(Status::unknown, "cannot be read here")));
}

TEST(Devx, ItsAnswerPassesOrWarnsAndNeverFails) {
  FakeNode node;
  node.set_policy(R"("qos": {"mode": "lossy"})");
  node.kernel.devx["mlx5_0"] = Ecn{std::vector{0, 3}, std::vector{0, 3}};
  EXPECT_THAT(run_check("ecn.enabled", node), ElementsAre(is(Status::pass)));
  node.kernel.devx["mlx5_0"] = Ecn{std::vector<int>{}, std::vector{0, 3}};
  EXPECT_THAT(run_check("ecn.enabled", node), ElementsAre(is(Status::warn, "no hardware has confirmed")));
}

TEST(DeviceLimits, UcxNeedsSharedReceiveQueues) {
  FakeNode node;
  node.run.workloads = {"ucx"};
  EXPECT_THAT(run_check("verbs.limits", node), ElementsAre(is(Status::unknown)));
  node.kernel.ports["mlx5_0"]->at(1).limits = DeviceLimits{.max_srq = 8};
  EXPECT_THAT(run_check("verbs.limits", node), ElementsAre(is(Status::pass)));
  node.kernel.ports["mlx5_0"]->at(1).limits->max_srq = 0;
  EXPECT_THAT(run_check("verbs.limits", node), ElementsAre(is(Status::warn, "no shared receive queues")));
}

TEST(FirmwareSettings, TheNextBootOfAFabricPortIsJudged) {
  FakeNode node;
  const std::string head =
      "Device type: ConnectX6DX\nDevice: 0000:3b:00.0\nConfigurations: Default Current Next Boot\n";
  node.kernel.saved["m??config*"] = head + "  ROCE_CONTROL ROCE_DISABLE(1) ROCE_DISABLE(1) ROCE_ENABLE(2)\n";
  EXPECT_THAT(run_check("firmware.settings", node), ElementsAre(is(Status::pass)));
  node.kernel.saved["m??config*"] = head + "* LINK_TYPE_P1 ETH(2) ETH(2) IB(1)\n";
  EXPECT_THAT(run_check("firmware.settings", node), ElementsAre(is(Status::warn, "InfiniBand", "LINK_TYPE_P1=2")));
}

TEST(LinkCapability, ALinkBelowBothItsAdapterAndItsCableWarns) {
  FakeNode node({{.speed_mbps = 25000}});
  node.kernel.fastest["eth2"] = 25000;
  EXPECT_THAT(run_check("link.capability", node), ElementsAre(is(Status::pass, "the adapter")));
  node.kernel.fastest["eth2"] = 200000;
  EXPECT_THAT(run_check("link.capability", node),
              ElementsAre(is(Status::warn, "adapter can do 200G and the cable 100G")));
  node.set_policy(R"("ports": [{"speed_gbps": 25}])");
  EXPECT_THAT(run_check("link.capability", node), ElementsAre(is(Status::skip)));
}

TEST(DriverRelease, AnOldIrdmaIgnoresTheDscpTable) {
  FakeNode node({FakeNic::intel()});
  EXPECT_THAT(run_check("qos.driver-release", node), ElementsAre(is(Status::pass)));
  node.files.write("/proc/sys/kernel/osrelease", "6.1.0-28-amd64\n");
  EXPECT_THAT(run_check("qos.driver-release", node),
              ElementsAre(is(Status::unknown, "no priority from the DSCP table")));
  node.files.write("/proc/sys/kernel/osrelease", "5.14.0-503.el9.x86_64\n");
  const Report report = node.judge();
  EXPECT_THAT(findings_of(report, "qos.driver-release"), ElementsAre(is(Status::unknown, "has backported drivers")));
  EXPECT_EQ(exit_code(report), 0);
}

void boot_into(FakeNode& node, const std::string& release, const std::string& symbols = "") {
  node.files.write("/proc/sys/kernel/osrelease", release + "\n");
  node.files.write("/proc/kallsyms", symbols);
}

TEST(DriverRelease, AMainlineKernelUnderADistributionsNameHasNoBackports) {
  FakeNode node({FakeNic::intel()});
  for (const char* release : {"6.1.12-1.el8.elrepo.x86_64", "6.4.5-1-default"}) {
    boot_into(node, release);
    EXPECT_EQ(node.judge({"qos"}).verdict, Verdict::incomplete) << release;
  }
}

TEST(DriverRelease, AnOldIrdmaIsSoundWhereTheTosBitsGiveThePriorityToo) {
  FakeNode node({FakeNic::intel()});
  boot_into(node, "5.15.0-130-generic");
  node.dcb().apps = {{.protocol = 26, .priority = 2}};
  node.dcb().pfc_priorities = std::vector{2};
  EXPECT_THAT(run_check("qos.driver-release", node), ElementsAre(is(Status::pass)));
}

void put_on_vlan(FakeNode& node, const std::string& device, int gid_index, std::vector<PriorityMapping> egress) {
  node.run.tclass = 106;
  node.add_netdev("eth2.7", "vlan", {"eth2"});
  node.kernel.link_facts["eth2.7"].vlan = Vlan{.id = 7, .egress = std::move(egress)};
  node.set_gid(device, gid_index, "192.0.2.1", "RoCE v2", "eth2.7");
}

TEST(DriverRelease, TheModulesSymbolsOutrankTheKernelsNumber) {
  const std::string other = "0 t hns_roce_v2_init\t[hns_roce_hw_v2]\n";
  FakeNode node({nic_of("19e5", "a226", "hns3", "hns_roce_hw_v2", "hns")});
  for (const char* release : {"5.14.0-503.el9.aarch64", "6.4.0-150600.23.25-64kb", "6.8.0-51-generic"}) {
    boot_into(node, release, other);
    const std::vector<Finding> found = run_check("qos.driver-release", node);
    ASSERT_THAT(found, ElementsAre(is(Status::unknown, "no priority from the DSCP table, so")));
    EXPECT_TRUE(found.front().required);
    boot_into(node, release, other + "0 t hns_roce_hw_v2_get_dscp\t[hns_roce_hw_v2]\n");
    EXPECT_THAT(run_check("qos.driver-release", node), ElementsAre(is(Status::pass)));
  }
  boot_into(node, "6.4.0-150600.23.25-64kb", "0 T start_kernel\n");
  EXPECT_THAT(run_check("qos.driver-release", node), ElementsAre(is(Status::unknown, "has backported drivers")));
}

TEST(DriverRelease, BnxtReAppliesTheEgressMapOnceItPassesTheServiceLevel) {
  FakeNode node({FakeNic::broadcom()});
  node.dcb().apps.clear();
  put_on_vlan(node, "bnxt_re0", 3, {{2, 3}});
  for (const auto& [release, status] :
       {std::pair{"6.13.2", Status::fail}, {"6.14-rc7", Status::pass}, {"6.12.0-55.el10.x86_64", Status::unknown}}) {
    boot_into(node, release);
    const Report report = node.judge();
    EXPECT_THAT(findings_of(report, "qos.class"), ElementsAre(is(status))) << release;
    EXPECT_EQ(exit_code(report) == 0, status == Status::pass) << release;
  }
}

TEST(DriverRelease, AServiceLevelThatContradictsTheEntryForRoceIsNoPass) {
  FakeNode node({FakeNic::broadcom()});
  node.dcb().apps = {{AppSelector::udp_port, roce_port, 3}};
  put_on_vlan(node, "bnxt_re0", 3, {});
  EXPECT_THAT(run_check("qos.driver-release", node), ElementsAre(is(Status::pass)));
  boot_into(node, "6.14.0");
  EXPECT_THAT(run_check("qos.driver-release", node), ElementsAre(is(Status::unknown, "service level", "map 2:3")));
}

TEST(DriverRelease, IrdmaPutsADscpsPriorityThroughTheEgressMap) {
  FakeNode node({FakeNic::intel()});
  put_on_vlan(node, "irdma0", 1, {{2, 3}});
  EXPECT_THAT(run_check("qos.driver-release", node), ElementsAre(is(Status::unknown, "egress map", "map 3:3")));
  boot_into(node, "5.14.0-503.el9.x86_64");
  EXPECT_EQ(node.judge({"qos"}).verdict, Verdict::incomplete);
  boot_into(node, "6.6.0");
  node.kernel.link_facts["eth2.7"].vlan->egress.push_back({3, 3});
  EXPECT_THAT(run_check("qos.driver-release", node), ElementsAre(is(Status::pass)));
  node.dcb().apps.clear();
  boot_into(node, "6.5.0");
  EXPECT_THAT(run_check("qos.driver-release", node), ElementsAre(is(Status::unknown, "ignores the VLAN's egress map")));
}

TEST(ApplicationTable, AnEntryThatTheDriverDoesNotApplyIsNoPass) {
  FakeNode node({nic_of("15b3", "1007", "mlx4_core", "mlx4_ib", "mlx4")});
  node.dcb().apps = {{AppSelector::udp_port, roce_port, 3}};
  put_on_vlan(node, "rdma0", 3, {});
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::fail, "priority 0", "egress-qos-map 2:3")));
}

TEST(Qede, TheFixMapsRocesUdpPortAndNoDscp) {
  FakeNode node({nic_of("1077", "1644", "qede", "qedr", "qedr")});
  node.run.tclass = 106;
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::fail, "priority 0", "dgram-port-prio 4791:3")));
  node.dcb().dcbx_agent = DcbxAgent::firmware;
  node.dcb().apps.clear();
  node.dcb().pfc_priorities = std::vector<int>{};
  EXPECT_THAT(run_check("qos.pfc", node), ElementsAre(is(Status::fail, "", "3:on && dcb app replace dev eth2 dgram")));
}

TEST(BnxtRe, TheVendorsBuildMayReplaceAnyLossyClass) {
  FakeNode node({FakeNic::broadcom()});
  node.files.write("/sys/module/bnxt_re/taint", "OE\n");
  node.run.tclass = 42;
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::fail, "sends its own DSCP 26 instead")));
  node.set_policy(R"("qos": {"mode": "lossy"})");
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::unknown, "sends its own DSCP 26 instead")));
  node.kernel.log = "infiniband bnxt_re0: Given DSCP 10 and/or SL 0 not mapping to lossless queue\n";
  EXPECT_THAT(run_check("driver.log", node), ElementsAre(is(Status::warn, "whose class the driver replaced")));
}

TEST(DriverLog, ACardWithNoRdmaDeviceHasItsLinesToo) {
  FakeNode node({FakeNic{.device = ""}});
  node.kernel.log = "mlx5_core 0000:3b:00.0: probe_one:1:(pid 9): mlx5_init_one failed with error code -110\n";
  EXPECT_THAT(run_check("driver.log", node), ElementsAre(is(Status::warn, "could not start", "grep 0000:3b:00.0")));
}

TEST(DriverLog, ALineWithNoAddressCountsByItsInterface) {
  FakeNode node({nic_of("1077", "1644", "qede", "qedr", "qedr")});
  node.kernel.log =
      "[qede_tx_timeout:1(eth22)]TX timeout on queue 1!\nmlx5_core 0000:5e:00.0 eth2: TX timeout on queue: 3\n";
  EXPECT_THAT(run_check("driver.log", node), ElementsAre(is(Status::pass)));
  *node.kernel.log += "[qede_tx_timeout:1(eth2)]TX timeout on queue 1!\n";
  EXPECT_THAT(run_check("driver.log", node), ElementsAre(is(Status::warn, "transmit timeouts (1 line)")));
}

TEST(DriverLog, HealthFaultsAndResetsCountForTheirOwnAdapter) {
  FakeNode node;
  const std::string fault = ": Health issue observed, unrecoverable hardware error, severity(2) CRITICAL:\n";
  node.kernel.log = "mlx5_core 10000:3b:00.0" + fault;
  EXPECT_THAT(run_check("driver.log", node), ElementsAre(is(Status::pass)));
  node.kernel.log = "mlx5_core 0000:3b:00.0" + fault;
  EXPECT_THAT(run_check("driver.log", node), ElementsAre(is(Status::warn, "that the firmware reported")));
  FakeNode intel({FakeNic::intel()});
  intel.kernel.log = "infiniband irdma0: Requesting a reset\n";
  EXPECT_THAT(run_check("driver.log", intel), ElementsAre(is(Status::warn, "a reset")));
}

TEST(TwinPortModule, TheFirstPortsLightIsNotTheSeconds) {
  FakeNode node({FakeNic{}, FakeNic{.device = "mlx5_1", .netdev = "eth3", .pci = "0000:3b:00.1"}});
  node.kernel.modules["eth2"] = node.kernel.modules["eth3"] = FakeModule::dr4().bytes();
  EXPECT_THAT(run_check("optics.light", node), ElementsAre(is(Status::pass), is(Status::unknown, "two ports")));
}

TEST(Irdma, RetransmitsCountUnderTheirNewName) {
  FakeNode node({FakeNic::intel()});
  node.files.write("/sys/class/infiniband/irdma0/ports/1/hw_counters/RetransSegs", "900000\n");
  node.files.write("/sys/class/infiniband/irdma0/ports/1/hw_counters/OutSegs", "1000000\n");
  EXPECT_THAT(run_check("counters.retransmits", node), ElementsAre(is(Status::warn)));
}

TEST(DriverRelease, ANewBnxtReAddsNoTagOfItsOwn) {
  FakeNode node({FakeNic::broadcom()});
  node.dcb(FakeNic::broadcom().netdev).apps = {{.selector = AppSelector::udp_port, .protocol = 4791, .priority = 3}};
  node.files.write("/proc/sys/kernel/osrelease", "6.18.2\n");
  EXPECT_THAT(run_check("qos.driver-release", node), ElementsAre(is(Status::unknown, "no tag of VLAN 0")));
}

TEST(DscpTable, AnEntryThatWasDeletedFromAFullOneIsNotLossless) {
  FakeNode node;
  node.set_policy(R"("qos": {"dscp": 26})");
  node.dcb().apps.clear();
  for (int dscp = 27; dscp < 64; ++dscp) {
    node.dcb().apps.push_back({.protocol = dscp, .priority = dscp / 8});
  }
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::fail)));
}

}  // namespace
}  // namespace rocecheck::test::driver_behaviour_test
