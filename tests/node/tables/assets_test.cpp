#include "node/model/assets.h"

#include "report/samples.h"
#include "rocecheck/error.h"
#include "rocecheck/probe.h"
#include "support/fake_node.h"
#include "support/findings.h"

namespace rocecheck::test::node_tables_assets_test {
namespace {

/// A dual-port card in slot 4 of a server.
FakeNode server_node() {
  FakeNode node{{}, {.device = "mlx5_1", .netdev = "eth3", .pci = "0000:3b:00.1", .address = "192.0.2.2/24"}};
  for (const auto& [name, value] : {std::pair("sys_vendor", "Example"), std::pair("product_name", "EX-2200"),
                                    std::pair("product_serial", "SRV7"), std::pair("bios_version", "2.17")}) {
    node.files.write(std::string("/sys/devices/virtual/dmi/id/") + name, std::string(value) + "\n");
  }
  node.files.write("/sys/bus/pci/slots/4/address", "0000:3b:00\n");
  return node;
}

Report inventory_of(const FakeNode& node) {
  Report report;
  const Profiles profiles;
  collect({node.files, node.kernel, node.run, profiles}, {"host", "ports", "serials"}, report.inventory);
  return report;
}

TEST(Assets, ACardIsOneRowWithItsSlotAndItsServer) {
  EXPECT_THAT(
      split(rendered(inventory_of(server_node()), "csv", {.table = "assets"}), '\n'),
      ElementsAre(HasSubstr("host,kind,slot,"),
                  AllOf(HasSubstr(",adapter,4,0000:3b:00.0,"), HasSubstr(",22.43.4100,mlx5_0 mlx5_1,eth2 eth3,"),
                        HasSubstr(",Example,EX-2200,SRV7,2.17")),
                  ""));
}

TEST(Assets, ASerialThatIsForbiddenOrUnsetIsNotRecordedAndHoldsNothingUp) {
  const std::string path = "/sys/devices/virtual/dmi/id/product_serial";
  FakeNode node = server_node();
  node.files.write(path, "To Be Filled By O.E.M.\n");
  EXPECT_TRUE(inventory_of(node).inventory.sections.get(server_section).serial.missing(Gap::absent));
  node.files.deny(path, EACCES);
  const Inventory inventory = inventory_of(node).inventory;
  EXPECT_TRUE(inventory.sections.get(server_section).serial.missing(Gap::forbidden));
  EXPECT_EQ(inventory.failed_reads.size(), 0U);
}

TEST(Assets, AModuleHasItsSwitchPort) {
  EXPECT_THAT(split(rendered(full_report(), "csv", {.table = "assets"}), '\n'),
              Contains(AllOf(HasSubstr(",transceiver,"), HasSubstr(",EX-400,S1,"), HasSubstr(",leaf1:swp7,"))));
}

TEST(Netbox, RowsAreInventoryItemsWithinItsLimits) {
  Report report = full_report();
  report.inventory.devices.front().serial = std::string(80, 'S');
  EXPECT_THAT(rendered(report, "netbox"),
              AllOf(::testing::StartsWith("device,name,label,status,part_id,serial,discovered,description\n"),
                    HasSubstr("\nnode1,transceiver rail0,,active,EX-400,S1,true,Example\n"),
                    HasSubstr("," + std::string(49, 'S') + ",true,")));
}

TEST(Labels, OnlyANodeThatPassedEveryCheckIsReady) {
  const std::string prefix = "feature.node.kubernetes.io/rocecheck.";
  Report report = FakeNode().judge();
  report.run.collected_at = "2026-12-25T10:00:00Z";
  EXPECT_THAT(split(rendered(report, "labels"), '\n'),
              ElementsAre("# +expiry-time=2026-12-26T10:00:00Z", prefix + "ready=true", prefix + "verdict=pass",
                          prefix + "score=100", prefix + "ports=1", prefix + "speed-gbps=100",
                          prefix + "model=ConnectX-6-Dx", ""));
  EXPECT_THAT(rendered(full_report(), "labels"), HasSubstr("ready=false"));
  EXPECT_THAT(rendered(FakeNode().judge({"link.state"}), "labels"), HasSubstr("ready=false"));
  EXPECT_THROW(rendered({}, "labels"), InputError);
}

}  // namespace
}  // namespace rocecheck::test::node_tables_assets_test
