// Synthetic nodes that answer as each driver's own code does, where that is not the usual way.
#include "support/findings.h"

namespace rocecheck::test::qos_drivers_test {
namespace {

const std::string function = "/sys/devices/pci0000:3a/0000:3a:00.0/0000:3b:00.0";

/// An E810 that goes by VLAN priority, with this priority lossless and in a traffic class of its own.
FakeNode intel_by_tag(int priority) {
  FakeNode node({FakeNic::intel()});
  node.dcb().apps.clear();
  node.dcb().pfc_priorities = std::vector{priority};
  node.dcb().ets = Ets{.class_of_priority = std::vector(8, 0)};
  node.dcb().ets->class_of_priority.at(static_cast<std::size_t>(priority == 0 ? 1 : priority)) = 1;
  return node;
}

TEST(Irdma, TagsByTosWithoutAVlan) {
  FakeNode node = intel_by_tag(2);
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::pass, "reaches lossless priority 2")));
  node.dcb().ets->class_of_priority = std::vector(8, 0);
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::fail, "has no VLAN")));
}

TEST(Irdma, TheTosTakesRoceOffALosslessPriorityZero) {
  FakeNode node = intel_by_tag(0);
  node.run.tclass = 106;
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::fail, "lossy priority 2 by its ToS bits")));
}

TEST(Irdma, AWorkloadOnAVlanGoesByTheEgressMapAndNotItsServiceLevel) {
  FakeNode node = intel_by_tag(3);
  node.add_netdev("eth2.7", "vlan", {"eth2"});
  node.kernel.link_facts["eth2.7"].vlan = Vlan{.id = 7, .egress = {{2, 3}}};
  node.set_gid("irdma0", 1, "192.0.2.1", "RoCE v2", "eth2.7");
  node.files.write("/etc/nccl.conf", "NCCL_IB_TC=106\n");
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::pass, "reaches lossless priority 3")));
  node.files.write("/etc/nccl.conf", "NCCL_IB_TC=0\nNCCL_IB_SL=3\n");
  EXPECT_THAT(run_check("qos.class", node), Contains(is(Status::fail, "lossy priority 0", "NCCL_IB_TC=106")));
}

TEST(Irdma, AnRdmaMtuWithNoRoomForItsHeadersFails) {
  for (const auto& [mtu, status] : {std::pair{4096, Status::fail}, std::pair{4200, Status::pass}}) {
    FakeNic nic = FakeNic::intel();
    nic.mtu = mtu;
    FakeNode node({nic});
    node.kernel.ports["irdma0"] = std::map<int, VerbsPort>{{1, {.active_mtu = 4096}}};
    EXPECT_THAT(run_check("link.rdma-mtu", node), ElementsAre(is(status))) << mtu;
  }
}

TEST(SrIov, AHostThatLendsItsFunctionsNeedsNoAddress) {
  FakeNode node({FakeNic{.address = ""}});
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("gid.address", Status::fail, "no IP address")));
  node.add({.device = "", .netdev = "vf0", .pci = "0000:3b:00.2", .device_id = "101e", .driver = "vfio-pci"});
  node.files.symlink("/sys/bus/pci/devices/0000:3b:00.2/physfn", "../0000:3b:00.0");
  const Report report = node.judge();
  EXPECT_THAT(problems(report), ElementsAre(is("gid.address", Status::warn, "only its virtual functions")));
  EXPECT_EQ(report.verdict, Verdict::warn);
}

TEST(Ice, AnUnlistedDscpFollowsItsTopBits) {
  FakeNode node({FakeNic::intel()});
  node.run.tclass = 96;
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::warn, "priority 3 by default", "dscp-prio 24:3")));
}

TEST(Ice, TheFixMapsTheClassBeforePfcSinceThatResetsThePort) {
  FakeNic nic = FakeNic::intel();
  nic.lossless = false;
  FakeNode node({nic});
  EXPECT_THAT(run_check("qos.pfc", node), ElementsAre(is(Status::fail, "", "dscp-prio 26:3 && dcb pfc set")));
}

TEST(Ice, TheFixForGlobalPauseLeavesAutonegotiation) {
  for (const auto& [nic, fix] :
       {std::pair{FakeNic::intel(), "eth2 rx off"}, std::pair{FakeNic{}, "eth2 autoneg off"}}) {
    FakeNode node({nic});
    node.kernel.pauses["eth2"] = GlobalPause{.autoneg = true, .rx = true, .tx = true};
    EXPECT_THAT(run_check("qos.global-pause", node), ElementsAre(is(Status::warn, "", fix)));
  }
}

TEST(DscpTable, AnEntryIsDeletedFirstWhereTheDriverCannotReplaceIt) {
  for (const auto& [nic, fix] :
       {std::pair{FakeNic::intel(), "26:1 && dcb app add"}, std::pair{FakeNic::broadcom(), "26:1 && dcb app add"},
        std::pair{FakeNic{}, "dcb app replace"}}) {
    FakeNode node({nic});
    node.run.tclass = 106;
    node.dcb().apps = {{.protocol = 26, .priority = 1}};
    EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::fail, "lossy priority 1", fix))) << nic.driver;
  }
}

TEST(Ice, AnAuxiliaryDeviceShowsThatRdmaIsNotSwitchedOff) {
  FakeNic nic = FakeNic::intel();
  nic.device = "";
  FakeNode node({nic});
  node.files.make_directory("/sys/module/irdma");
  EXPECT_THAT(run_check("nic.rdma-device", node), ElementsAre(is(Status::fail, "switched off")));
  node.files.make_directory(function + "/ice.roce.0");
  EXPECT_THAT(run_check("nic.rdma-device", node), ElementsAre(is(Status::fail, "did not attach")));
}

TEST(FirmwareDcbx, NoStepIsOfferedThatTheDriverWouldRefuse) {
  for (auto [nic, advice] :
       {std::pair{FakeNic::intel(), "eth2 fw-lldp-agent off"}, std::pair{FakeNic::broadcom(), "NVM settings"}}) {
    nic.lossless = false;
    FakeNode node({nic});
    node.dcb().dcbx_agent = DcbxAgent::firmware;
    const std::vector<Finding> findings = run_check("qos.pfc", node);
    ASSERT_THAT(findings, ElementsAre(is(Status::fail, "PFC is off", advice)));
    EXPECT_FALSE(findings.front().step);
  }
}

TEST(Bnxt, PfcThatTheFirmwareNegotiatedShowsOnlyAfterAReload) {
  FakeNic nic = FakeNic::broadcom();
  nic.lossless = false;
  FakeNode node({nic});
  node.dcb().dcbx_agent = DcbxAgent::firmware;
  EXPECT_THAT(run_check("qos.pfc", node), ElementsAre(is(Status::fail, "", "Reload the driver")));
}

TEST(Bnxt, AnEntryForRocesUdpPortNeedsNoVlan) {
  FakeNode node({FakeNic::broadcom()});
  node.dcb().apps = {{AppSelector::udp_port, 4791, 3}};
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::pass, "lossless priority 3")));
}

TEST(Bnxt, ATableThatTheFirmwareKeepsIsUnknown) {
  FakeNode node({FakeNic::broadcom()});
  node.dcb().apps.clear();
  node.dcb().dcbx_agent = DcbxAgent::firmware;
  EXPECT_THAT(run_check("qos.class", node), ElementsAre(is(Status::unknown, "the firmware keeps the table")));
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  node.set_policy(R"("qos": {"priority": 4})");
  EXPECT_THAT(run_check("qos.pfc", node), ElementsAre(is(Status::fail, "the policy wants priority 4")));
}

TEST(Bnxt, AVirtualFunctionsEmptyReplyIsNoFailure) {
  FakeNic nic = FakeNic::broadcom();
  nic.device_id = "1807";
  nic.lossless = false;
  FakeNode node({nic});
  node.dcb().dcbx_agent = DcbxAgent::firmware;
  EXPECT_THAT(run_check("qos.pfc", node), ElementsAre(is(Status::unknown, "its physical function")));
  EXPECT_THAT(problems(node.judge({"qos"})), IsEmpty());
}

TEST(Bnxt, TheFixSetsEtsBeforePfc) {
  FakeNic nic = FakeNic::broadcom();
  nic.lossless = false;
  FakeNode node({nic});
  EXPECT_THAT(run_check("qos.pfc", node), ElementsAre(is(Status::fail, "", "prio-tc all:0 3:1 && dcb pfc set")));
  node.dcb().ets = Ets{.class_of_priority = {0, 0, 0, 1, 0, 0, 0, 2}};
  EXPECT_THAT(run_check("qos.pfc", node), ElementsAre(AllOf(is(Status::fail), Not(is(Status::fail, "", "dcb ets")))));
}

TEST(Bnxt, JumboFramesAreNotTakenForOversizeOnes) {
  FakeNode node({FakeNic::broadcom()});
  node.kernel.stats["eth2"] = Statistics{{"rx_total_frames", 9'000'000}, {"rx_ovrsz_frames", 8'000'000}};
  EXPECT_THAT(run_check("counters.oversize", node), ElementsAre(is(Status::skip)));
}

TEST(Mlx5, RepresentorPortsAreNoFabricPorts) {
  FakeNode node;
  node.files.write(function + "/net/eth2_0/phys_port_name", "pf0vf0\n");
  node.files.symlink("/sys/class/net/eth2_0", function + "/net/eth2_0");
  node.files.write(function + "/infiniband/mlx5_0/ports/2/link_layer", "Ethernet\n");
  node.files.write(function + "/infiniband/mlx5_0/ports/2/state", "4: ACTIVE\n");
  const Report report = node.judge();
  EXPECT_EQ(report.inventory.devices.at(0).ports.size(), 1);
  EXPECT_THAT(problems(report), IsEmpty());
}

TEST(Mlx5, ASubfunctionNeedsNoDcbAndNoPcieOfItsOwn) {
  const FakeNic parent{.speed_mbps = 200000};
  FakeNic child = parent;
  child.device = "mlx5_1";
  child.netdev = "sf2";
  child.address = "198.51.100.1/24";
  FakeNode node({parent, child});
  node.kernel.dcbs.erase("sf2");
  const std::string auxiliary = function + "/mlx5_core.sf.2";
  node.files.make_directory("/sys/bus/auxiliary/drivers/mlx5_core.sf");
  node.files.symlink(auxiliary + "/driver", "/sys/bus/auxiliary/drivers/mlx5_core.sf");
  node.files.symlink(function + "/infiniband/mlx5_1/device", auxiliary);
  EXPECT_THAT(problems(node.judge({"qos", "pcie"})), IsEmpty());
}

}  // namespace
}  // namespace rocecheck::test::qos_drivers_test
