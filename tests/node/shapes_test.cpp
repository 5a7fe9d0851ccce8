// Healthy nodes of unusual shape, under every check.
#include <fmt/format.h>

#include "core/documents.h"
#include "core/judge.h"
#include "core/profiles.h"
#include "node/nodes.h"
#include "support/evidence.h"

namespace rocecheck::test::node_shapes_test {
namespace {

void expect_healthy(FakeNode node) {
  for (const bool root : {true, false}) {
    if (!root) {
      node.drop_root();
    }
    const Report report = node.judge();
    EXPECT_THAT(problems(report), IsEmpty()) << (root ? "as root" : "without root");
    EXPECT_EQ(report.verdict, Verdict::pass);
    Report again = parse_report(report_json(report), "saved.json");
    judge_report(again);
    EXPECT_EQ(report_json(again), report_json(report));
  }
}

TEST(HealthyShape, EightRails) { expect_healthy(FakeNode::eight_rails()); }

TEST(HealthyShape, EightRoutedRailsRunningNccl) {
  FakeNode node = FakeNode::eight_rails();
  for (int rail = 0; rail < 8; ++rail) {
    const std::string table = std::to_string(101 + rail);
    node.kernel.routes->rules.push_back({.from = fmt::format("198.18.{}.1/32", rail), .table = table});
    node.kernel.routes->routes.push_back({.table = table,
                                          .destination = "0.0.0.0/0",
                                          .netdev = fmt::format("rail{}", rail),
                                          .gateway = fmt::format("198.18.{}.254", rail)});
  }
  use_env_file(node, "NCCL_IB_HCA=^=mlx5_16\nNCCL_IB_TC=106\nNCCL_IB_GID_INDEX=3\nNCCL_SOCKET_IFNAME=mgmt");
  expect_healthy(node);
}

TEST(HealthyShape, ABond) {
  for (const char* mode : {"802.3ad 4", "balance-xor 2", "active-backup 1"}) {
    expect_healthy(bonded(mode));
  }
}

TEST(HealthyShape, AVfInAGuest) {
  FakeNode node({{.pci = "0000:05:00.0", .device_id = "101e"}});
  node.kernel.dcbs.clear();
  node.kernel.pauses.clear();
  for (const char* name : {"current_link_speed", "max_link_speed"}) {
    node.files.write(std::string("/sys/bus/pci/devices/0000:05:00.0/") + name, "Unknown\n");
  }
  node.files.write("/sys/bus/pci/devices/0000:05:00.0/current_link_width", "0\n");
  node.files.write("/sys/bus/pci/devices/0000:05:00.0/numa_node", "-1\n");
  expect_healthy(node);
}

TEST(HealthyShape, APod) { expect_healthy(pod_with_macvlan()); }

TEST(HealthyShape, APodThatSeesTheHostsGidsAndAnotherRail) {
  FakeNode node = pod_with_macvlan();
  node.add(FakeNic::connectx7(1));
  node.files.remove("/sys/class/net/rail1");
  node.files.remove("/sys/bus/pci/devices/0000:43:00.0/net/rail1");
  node.files.remove("/dev/infiniband/uverbs1");
  node.kernel.link_facts.erase("rail1");
  node.set_gid("mlx5_0", 1, "192.0.2.1", "RoCE v2", "eth2");
  node.set_gid("mlx5_0", 3, "192.0.2.8", "RoCE v2", "net1");  // Another pod's net1.
  expect_healthy(node);
  const Report report = node.judge();
  EXPECT_THAT(findings_of(report, "gid.roce-v2"), ElementsAre(is(Status::pass, "index 7: RoCE v2, 192.0.2.9")));
  EXPECT_EQ(report.inventory.devices.at(1).ports.at(0).role, Role::unused);
}

TEST(HealthyShape, APodWithAVfBesideAnotherPodsOfTheSameName) {
  const FakeNic own{.netdev = "net1", .pci = "0000:3b:00.2", .device_id = "101e"};
  FakeNode node(
      {own, {.device = "mlx5_1", .netdev = "other", .pci = "0000:3b:00.3", .device_id = "101e", .address = ""}});
  node.files.remove("/sys/class/net/other");
  node.files.remove("/sys/bus/pci/devices/0000:3b:00.3/net/other");
  node.files.remove("/dev/infiniband/uverbs1");
  node.kernel.link_facts.erase("other");
  node.kernel.dcbs.clear();
  node.set_gid("mlx5_1", 3, "192.0.2.8", "RoCE v2", "net1");
  expect_healthy(node);
}

TEST(HealthyShape, MixedInfinibandAndRoce) {
  FakeNode node({{},
                 {.device = "mlx5_1",
                  .netdev = "ib0",
                  .pci = "0000:5e:00.0",
                  .device_id = "101b",
                  .firmware = "20.43.3608",
                  .mtu = 2044,
                  .address = "198.51.100.1/24",
                  .lossless = false}});
  node.files.write("/sys/class/infiniband/mlx5_1/ports/1/link_layer", "InfiniBand\n");
  node.kernel.dcbs.erase("ib0");
  expect_healthy(node);
}

TEST(HealthyShape, LossyRoceByPolicy) {
  FakeNode node({{.lossless = false}});
  node.set_policy(R"("qos": {"mode": "lossy"})");
  expect_healthy(node);
  use_env_file(node, "NCCL_IB_HCA=mlx5_0\nUCX_TLS=rc,sm");
  expect_healthy(node);
}

TEST(HealthyShape, AJobInAContainer) {
  FakeNode node;
  add_container(node, {"NCCL_IB_TC=106"});
  expect_healthy(node);
}

}  // namespace
}  // namespace rocecheck::test::node_shapes_test
