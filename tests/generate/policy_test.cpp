#include "core/documents.h"
#include "generate/generated.h"
#include "generate/policy/site_policy.h"
#include "node/nodes.h"

namespace rocecheck::test::generate_policy_test {
namespace {

/// Eight rails in other subnets than `FakeNode::eight_rails`, with its management port. `change` sees the last.
FakeNode twin(const std::function<void(FakeNic&)>& change, int count = 8) {
  FakeNode node({{.device = "mlx5_16",
                  .netdev = "mgmt0",
                  .pci = "0000:11:00.0",
                  .speed_mbps = 25000,
                  .mtu = 1500,
                  .address = "203.0.113.2/24",
                  .lossless = false}});
  node.files.write("/proc/sys/kernel/hostname", "node2\n");
  for (int rail = 0; rail < count; ++rail) {
    FakeNic nic = FakeNic::connectx7(rail);
    nic.address = fmt::format("198.19.{}.2/24", rail);
    if (rail == 7) {
      change(nic);
    }
    node.add(nic);
  }
  return node;
}

std::string policy_from(const std::vector<FakeNode>& nodes) {
  std::vector<Report> reports;
  std::ranges::transform(nodes, std::back_inserter(reports), observed);
  return text_of(generate_policy(reports), "policy.json");
}

TEST(GeneratePolicy, PassesTheTwinAndFailsWhatDiffers) {
  const std::string text = policy_from({FakeNode::eight_rails()});
  for (const char* particular : {"node1", "198.18", "203.0", "0000:", "02:00"}) {
    EXPECT_THAT(text, Not(HasSubstr(particular)));
  }
  EXPECT_THAT(text, HasSubstr(R"({"mode": "lossless", "dscp": 26, "priority": 3})"));
  const auto held = [&](FakeNode node) {
    node.run.policy = parse_policy(text, "policy.json");
    return problems(observed(node));
  };
  EXPECT_THAT(held(FakeNode::eight_rails()), IsEmpty());
  EXPECT_THAT(held(twin([](FakeNic&) {})), IsEmpty());
  EXPECT_THAT(held(twin([](FakeNic&) {}, 7)), ElementsAre(is("nic.count", Status::fail)));
  EXPECT_THAT(held(twin([](FakeNic& nic) { nic.speed_mbps = 200000; })), Contains(is("link.speed", Status::fail)));
  EXPECT_THAT(held(twin([](FakeNic& nic) { nic.firmware = "28.47.2682"; })),
              Contains(is("firmware.pinned", Status::fail)));
}

TEST(GeneratePolicy, FitsEveryVendorAndABond) {
  for (const FakeNic& nic : {FakeNic::broadcom(), FakeNic::intel()}) {
    EXPECT_THAT(policy_from({FakeNode({nic})}), HasSubstr(nic.firmware));
  }
  FakeNode iwarp({FakeNic::chelsio()});
  iwarp.run.profiles = {"chelsio"};
  EXPECT_THAT(policy_from({iwarp}), AllOf(HasSubstr("iwarp"), Not(HasSubstr("qos"))));
  EXPECT_THAT(policy_from({bonded()}), HasSubstr(R"("count": 2)"));
}

TEST(GeneratePolicy, KeepsTheSitesOwnClassAndMode) {
  FakeNode node({{.mtu = 4200}});
  node.dcb().pfc_priorities = std::vector{5};
  node.dcb().apps = {{.protocol = 46, .priority = 5}};
  EXPECT_THAT(policy_from({node}), AllOf(HasSubstr(R"("dscp": 46, "priority": 5)"), HasSubstr(R"("mtu": 4200)")));
  FakeNode lossy({{.lossless = false}});
  lossy.set_policy(R"("qos": {"mode": "lossy"})");
  EXPECT_THAT(policy_from({lossy}), HasSubstr(R"("qos": {"mode": "lossy"})"));
}

TEST(GeneratePolicy, NamesWhatTheReportsDisagreeOn) {
  FakeNode other({{.firmware = "22.47.2682", .speed_mbps = 50000}});
  other.files.write("/proc/sys/kernel/hostname", "node2\n");
  const Tree tree = generate_policy({observed(FakeNode()), observed(other)});
  EXPECT_THAT(listing(tree), AllOf(HasSubstr(R"("minimum": "22.43.4100")"), HasSubstr(R"("speed_gbps": 50)"),
                                   HasSubstr("disagree on the firmware"), Not(HasSubstr("node2"))));
  EXPECT_THAT(tree.notes, Contains(HasSubstr("22.43.4100 on node1; 22.47.2682 on node2")));
}

TEST(GeneratePolicy, HoldsEachKindOfPortToItsOwnSpeed) {
  FakeNode node;
  node.add(FakeNic::connectx7(1));
  EXPECT_THAT(policy_from({node}), AllOf(HasSubstr(R"("count": 2, "speed_gbps": 100})"),
                                         HasSubstr(R"("rail1"}, "role": "fabric", "speed_gbps": 400)")));
}

TEST(GeneratePolicy, RefusesANodeThatFailsEvenIfThatIsWaivedOrSkipped) {
  FakeNode node({{.lossless = false}});
  node.set_policy(R"("waivers": [{"id": "qos.*", "reason": "later", "expires": "2099-01-01"}])");
  Report report = observed(node);
  report.run.selection = {"!qos.*"};
  EXPECT_THAT([&] { generate_policy({observed(FakeNode()), report}); },
              testing::ThrowsMessage<NodeNotGood>(HasSubstr("qos.pfc mlx5_0/1: PFC is off")));
}

TEST(GeneratePolicy, TextFromAReportStaysText) {
  const std::string odd = "22.43.4100\"}], \"waivers\": \n*/ // \\";
  Report report = observed(FakeNode());
  report.inventory.devices.front().firmware = odd;
  EXPECT_EQ(parse_policy(listing(generate_policy({report})), "new").firmware.front().version, odd);
  report.inventory.devices.front().firmware = "22.47.1\n\"mtu\": 1500,";
  EXPECT_EQ(parse_policy(listing(generate_policy({report, observed(FakeNode())})), "new").mtu, 9000);
}

TEST(GeneratePolicy, NamesTheOneRailWhoseMtuIsSmaller) {
  FakeNode node({FakeNic::connectx7(0), FakeNic::connectx7(1)});
  FakeNic odd = FakeNic::connectx7(2);
  odd.mtu = 3000;
  node.add(odd);
  EXPECT_THAT([&] { generate_policy({observed(node)}); },
              testing::ThrowsMessage<NodeNotGood>(AllOf(HasSubstr("rail2"), Not(HasSubstr("rail0")))));
}

}  // namespace
}  // namespace rocecheck::test::generate_policy_test
