#include "support/findings.h"

namespace rocecheck::test::nic_test {
namespace {

const FakeNic second{.device = "mlx5_1", .netdev = "eth3", .pci = "0000:5e:00.0", .address = "198.51.100.1/24"};

FakeNic without_device(FakeNic nic) {
  nic.device = "";
  return nic;
}

void set_infiniband(FakeNode& node, const std::string& device) {
  node.files.write("/sys/class/infiniband/" + device + "/ports/1/link_layer", "InfiniBand\n");
}

TEST(NicPresent, NoAdapterFailsAndBlocksTheRest) {
  const Report report = FakeNode(std::vector<FakeNic>{}).judge();
  EXPECT_THAT(problems(report), ElementsAre(is("nic.present", Status::fail, "no RoCE port")));
  EXPECT_THAT(findings_of(report, "qos.pfc"), ElementsAre(is_blocked_by("nic.present")));
}

TEST(NicPresent, UnreadableSysfsIsUnknown) {
  FakeNode node;
  node.files.deny("/sys/class/infiniband", EACCES);
  EXPECT_THAT(run_check("nic.present", node), ElementsAre(is(Status::unknown, "Permission denied")));
}

TEST(NicPresent, APolicyThatLeavesNoFabricPortFails) {
  FakeNode node;
  node.set_policy(R"("ports": [{"match": {"name": "eth*"}, "role": "management"}])");
  EXPECT_THAT(run_check("nic.present", node), ElementsAre(is(Status::fail, "each has another role")));
}

TEST(NicRdmaDevice, AModuleThatIsNotInstalledIsNotToldToLoad) {
  FakeNode node({without_device({})});
  node.files.write("/lib/modules/6.12.0/modules.dep", "kernel/drivers/net/mlx5_core.ko:\n");
  EXPECT_THAT(
      run_check("nic.rdma-device", node),
      ElementsAre(is(Status::fail, "mlx5_ib is not installed for kernel 6.12.0", "linux-modules-extra-6.12.0")));
}

TEST(NicRdmaDevice, ASiblingOfTheFabricFailsAndAnotherModelWarns) {
  EXPECT_THAT(run_check("nic.rdma-device", FakeNode({{}, without_device(second)})),
              ElementsAre(is(Status::fail, "0000:5e:00.0")));
  FakeNic onboard = without_device(FakeNic::broadcom());
  onboard.pci = "0000:02:00.0";
  onboard.netdev = "eno1";
  FakeNode node({{}, onboard});
  EXPECT_THAT(run_check("nic.rdma-device", node), ElementsAre(is(Status::warn, "BCM57508")));
  node.set_default_route("eno1");
  EXPECT_THAT(run_check("nic.rdma-device", node), ElementsAre(is(Status::pass)));
}

TEST(NicRdmaDevice, ACardThatIsPassedToAGuestIsLeftAlone) {
  FakeNic passed = without_device(second);
  passed.driver = "vfio-pci";
  EXPECT_THAT(run_check("nic.rdma-device", FakeNode({{}, passed})), ElementsAre(is(Status::pass)));
}

TEST(NicLinkLayer, InfiniBandFailsOnlyWhereRoceWasWanted) {
  FakeNode alone;
  set_infiniband(alone, "mlx5_0");
  EXPECT_THAT(problems(alone.judge()), ElementsAre(is("nic.link-layer", Status::fail, "InfiniBand mode",
                                                      "mstconfig -d 0000:3b:00.0 set LINK_TYPE_P1=2")));
  FakeNode mixed({{}, second});
  set_infiniband(mixed, "mlx5_1");
  EXPECT_THAT(problems(mixed.judge()), IsEmpty());
  mixed.run.devices = {"mlx5_1"};
  EXPECT_THAT(run_check("nic.link-layer", mixed), ElementsAre(is(Status::fail)));
}

TEST(NicProfile, AnotherVendorFails) {
  FakeNode node;
  node.run.profiles = {"broadcom"};
  EXPECT_THAT(run_check("nic.profile", node), ElementsAre(is(Status::fail, "ConnectX-6 Dx is not broadcom hardware")));
  node.run.profiles = {"broadcom", "connectx"};
  EXPECT_THAT(run_check("nic.profile", node), ElementsAre(is(Status::pass)));
}

TEST(NicModel, FollowsThePolicy) {
  FakeNode node;
  node.set_policy(R"("ports": [{"model": "connectx-6 dx"}])");
  EXPECT_THAT(run_check("nic.model", node), ElementsAre(is(Status::pass)));
  node.set_policy(R"("ports": [{"model": "ConnectX-7"}])");
  EXPECT_THAT(run_check("nic.model", node), ElementsAre(is(Status::fail, "it is a ConnectX-6 Dx")));
}

TEST(NicModel, AVfInAGuestIsKnownByItsFirmware) {
  const FakeNode node({{.device_id = "101e", .firmware = "28.43.4100"}});
  EXPECT_THAT(run_check("nic.model", node), ElementsAre(is(Status::pass, "ConnectX-7")));
}

TEST(NicModel, AnUnknownModelIsRequiredOnlyIfThePolicyNamesOne) {
  FakeNode node({{.device_id = "ffff"}});
  EXPECT_EQ(node.judge({"nic.model"}).verdict, Verdict::pass);
  node.set_policy(R"("ports": [{"model": "ConnectX-7"}])");
  EXPECT_EQ(node.judge({"nic.model"}).verdict, Verdict::incomplete);
}

TEST(NicCount, CountsThePortsOfEachRule) {
  FakeNode node = FakeNode::eight_rails();
  node.set_policy(R"("ports": [{"match": {"subnet": "198.18.0.0/16"}, "count": 8}])");
  EXPECT_THAT(run_check("nic.count", node), ElementsAre(is(Status::pass)));
  node.files.remove("/sys/class/infiniband/mlx5_6");
  node.files.remove("/sys/bus/pci/devices/0000:47:00.0");
  EXPECT_THAT(run_check("nic.count", node), ElementsAre(is(Status::fail, "finds 7 fabric ports")));
}

TEST(Firmware, OlderThanTheBaselineWarns) {
  EXPECT_THAT(run_check("firmware.baseline", FakeNode({{.firmware = "22.28.1002"}})),
              ElementsAre(is(Status::warn, "older than 22.35.2000", "22.48.1000")));
  EXPECT_THAT(run_check("firmware.baseline", FakeNode({{.firmware = "22.28.1002", .board_id = "DEL0000000027"}})),
              ElementsAre(is(Status::warn, "board DEL0000000027", "OEM board")));
  EXPECT_THAT(run_check("firmware.baseline", FakeNode({{.firmware = "22.35.2000"}})), ElementsAre(is(Status::pass)));
  EXPECT_THAT(run_check("firmware.baseline", FakeNode({FakeNic::broadcom()})), ElementsAre(is(Status::skip)));
}

TEST(Firmware, APinFailsAnotherVersion) {
  FakeNode node;
  for (const auto& [pin, status] :
       {std::pair{R"("version": "22.43.4100")", Status::pass}, std::pair{R"("version": "22.39.5124")", Status::fail},
        std::pair{R"("minimum": "22.9.9999")", Status::pass}, std::pair{R"("minimum": "22.47.2682")", Status::fail},
        std::pair{R"("model": "ConnectX-7", "version": "28.43.4100")", Status::warn}}) {
    node.set_policy(std::string(R"("firmware": [{)") + pin + "}]");
    EXPECT_THAT(run_check("firmware.pinned", node), ElementsAre(is(status))) << pin;
  }
}

}  // namespace
}  // namespace rocecheck::test::nic_test
