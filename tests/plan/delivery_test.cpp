#include <ctime>
#include <filesystem>

#include "core/documents.h"
#include "core/model/timestamp.h"
#include "plan/lists.h"

namespace rocecheck::test::plan_delivery_test {
namespace {

Policy policy_for(const std::vector<Cells>& rows, std::vector<std::string> options = {}) {
  const TempDir folder;
  options.insert(options.end(), {"--write-policy", folder.path("policy.json")});
  const Outcome outcome = run_plan(list_of(rows), options);
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  return parse_policy(read_file(folder.path("policy.json")), "policy.json");
}

std::vector<Finding> delivered(const Policy& policy, const std::vector<FakeNic>& nics) {
  FakeNode node(nics);
  node.run.policy = policy;
  return problems(node.judge({"nic", "firmware", "link.speed", "plan"}));
}

std::vector<FakeNic> rails(int count) {
  std::vector<FakeNic> nics;
  nics.reserve(static_cast<std::size_t>(count));
  for (int rail = 0; rail < count; ++rail) {
    nics.push_back(FakeNic::connectx7(rail));
  }
  return nics;
}

Cells gpu_row() {
  return {{"count", "64"},           {"nodes", "8"},    {"nic", "CX7"},
          {"pcie_slot", "Gen5 x16"}, {"speed", "400G"}, {"switch", "SN5600"}};
}

TEST(WritePolicy, HoldsWhatWasOrdered) {
  const Policy policy = policy_for(
      {{{"nodes", "32"}, {"firmware", "22.43.4100"}}, {{"nodes", "32"}, {"firmware", "22.43.4100"}, {"cable", "AOC"}}});
  ASSERT_EQ(policy.ports.size(), 1U);
  EXPECT_EQ(policy.ports[0].model, "ConnectX-6 Dx");
  EXPECT_EQ(policy.ports[0].count, 2);
  EXPECT_EQ(policy.ports[0].speed_gbps, 100);
  EXPECT_EQ(policy.ports[0].min_bandwidth_gbps, 83.3);
  EXPECT_EQ(policy.firmware.at(0).version, "22.43.4100");
  EXPECT_THAT(policy.optics.kinds, ElementsAre(CableKind::dac, CableKind::aoc));
  EXPECT_THAT(policy.optics.vendors, Contains("Mellanox*"));
}

TEST(WritePolicy, AnotherNicOrOneTooFewFails) {
  const Policy policy = policy_for({gpu_row()});
  EXPECT_THAT(delivered(policy, rails(8)), IsEmpty());
  EXPECT_THAT(delivered(policy, rails(7)), ElementsAre(is("nic.count", Status::fail, "wants 8")));
  std::vector<FakeNic> nics = rails(8);
  nics[3].device_id = "1023";
  nics[3].firmware = "40.48.1000";
  EXPECT_THAT(delivered(policy, nics), ElementsAre(is("nic.model", Status::fail, "it is a ConnectX-8")));
}

TEST(WritePolicy, FleetEnforcesItOnSavedReports) {
  const TempDir folder;
  FakeNode node(rails(7));
  node.run.collected_at = format_timestamp(std::time(nullptr));
  const Outcome outcome =
      run_program({"fleet", folder.write("node1.json", report_json(node.judge())), "--policy",
                   folder.write("policy.json", policy_json(policy_for({gpu_row()}))), "--format", "csv"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, HasSubstr("nic.count,fail,"));
}

TEST(WritePolicy, OtherFirmwareOrASlowerLinkFails) {
  const Policy policy = policy_for({{{"firmware", "22.43.4100"}}});
  EXPECT_THAT(delivered(policy, {{}}), IsEmpty());
  EXPECT_THAT(delivered(policy, {{.firmware = "22.39.5124"}}), ElementsAre(is("firmware.pinned", Status::fail)));
  EXPECT_THAT(delivered(policy, {{.speed_mbps = 50000}}), ElementsAre(is("link.speed", Status::fail)));
  EXPECT_THAT(delivered(policy_for({{{"firmware", ">= 22.39.5124"}}}), {{}}), IsEmpty());
}

TEST(WritePolicy, UnlikeRowsAllowEachKindOfNode) {
  const Policy policy = policy_for({gpu_row(), {{"nodes", "64"}, {"firmware", "22.43.4100"}}});
  EXPECT_THAT(delivered(policy, rails(8)), IsEmpty());
  EXPECT_THAT(delivered(policy, {{}}), IsEmpty());
  EXPECT_THAT(delivered(policy, rails(7)),
              ElementsAre(is("plan.delivery", Status::fail, "7 fabric links, and the order has 8")));
  EXPECT_THAT(delivered(policy, {{.speed_mbps = 25000}}),
              ElementsAre(is("plan.delivery", Status::fail, "100G was ordered")));
  EXPECT_THAT(delivered(policy, {FakeNic::broadcom()}), Contains(is("plan.delivery", Status::fail, "it is a BCM")));
}

TEST(WritePolicy, KeepsTheRestOfTheSitesPolicy) {
  const TempDir folder;
  const Policy policy = policy_for({gpu_row()}, {"--policy", folder.write("site.json", R"({"qos": {"dscp": 24},
      "ports": [{"match": {"subnet": "192.0.2.0/24"}, "count": 2}, {"match": {"name": "eno*"}, "role": "management"}]})")});
  EXPECT_EQ(policy.qos.dscp, 24);
  ASSERT_EQ(policy.ports.size(), 2U);
  EXPECT_EQ(policy.ports[0].match.subnet, "192.0.2.0/24");
  EXPECT_EQ(policy.ports[0].count, 8);
}

TEST(WritePolicy, NeitherGuessesNorOverwritesAnInput) {
  const TempDir folder;
  const Outcome unknown = run_plan(list_of({{{"nic", "Nonesuch"}}}), {"--write-policy", folder.path("policy.json")});
  EXPECT_EQ(unknown.code, 2);
  EXPECT_THAT(unknown.err, HasSubstr("row 2: no policy is written"));
  EXPECT_FALSE(std::filesystem::exists(folder.path("policy.json")));
  const std::string list = folder.write("parts.csv", list_of({{}}));
  EXPECT_THAT(run_program({"plan", list, "--write-policy", list}).err, HasSubstr("is an input"));
  EXPECT_THAT(run_program({"plan", list, "--write-policy", folder.path("a"), "-o", folder.path("a")}).err,
              HasSubstr("two outputs"));
}

TEST(WritePolicy, EachLinkOfABondMustHaveTheSpeed) {
  FakeNode node{{.device = "mlx5_bond_0", .address = ""},
                {.device = "", .netdev = "eth3", .pci = "0000:3b:00.1", .speed_mbps = 25000, .address = ""}};
  node.add_netdev("bond0", "bond", {"eth2", "eth3"});
  for (const int index : {0, 1}) {
    node.set_gid("mlx5_bond_0", index, "192.0.2.1", "RoCE v2", "bond0");
  }
  node.run.policy = policy_for({gpu_row(), {{"nodes", "64"}, {"firmware", "22.43.4100"}}});
  EXPECT_THAT(run_check("plan.delivery", node), Contains(is(Status::fail, "it runs at 25G, and 100G was ordered")));
}

}  // namespace
}  // namespace rocecheck::test::plan_delivery_test
