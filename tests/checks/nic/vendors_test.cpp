// Whole synthetic nodes of each vendor, under every check. One fault must give one problem.
#include "core/documents.h"
#include "core/profiles.h"
#include "core/score.h"
#include "support/findings.h"

namespace rocecheck::test::nic_vendors_test {
namespace {

TEST(Vendors, HealthyRoceNodesHaveNoProblem) {
  for (const auto& [nic, profile, model] :
       {std::tuple{FakeNic{}, "connectx", "ConnectX-6 Dx"}, std::tuple{FakeNic::broadcom(), "broadcom", "BCM57508"},
        std::tuple{FakeNic::intel(), "intel", "E810-C"}}) {
    const Report report = FakeNode({nic}).judge();
    EXPECT_THAT(problems(report), IsEmpty()) << model;
    EXPECT_EQ(report.verdict, Verdict::pass);
    EXPECT_EQ(report.score, 100);
    EXPECT_EQ(report.inventory.devices.at(0).profile, profile);
    EXPECT_EQ(*report.inventory.devices.at(0).model, model);
  }
}

TEST(Vendors, EightRailsPassWithAndWithoutRoot) {
  FakeNode node = FakeNode::eight_rails();
  for (const bool root : {true, false}) {
    if (!root) {
      node.drop_root();
    }
    const Report report = node.judge();
    EXPECT_THAT(problems(report), IsEmpty());
    EXPECT_EQ(exit_code(report), 0);
    std::map<Role, int> roles;
    for (const Device& device : report.inventory.devices) {
      ++roles[device.ports.at(0).role];
    }
    EXPECT_EQ(roles, (std::map<Role, int>{{Role::fabric, 8}, {Role::management, 1}, {Role::unused, 8}}));
  }
}

TEST(Vendors, OneBadRailAmongEightFails) {
  FakeNode node = FakeNode::eight_rails();
  node.dcb("rail5").pfc_priorities = std::vector<int>{};
  const Report report = node.judge();
  EXPECT_THAT(problems(report), ElementsAre(is("qos.pfc", Status::fail, "PFC is off on rail5")));
  EXPECT_EQ(exit_code(report), 1);
}

TEST(Vendors, ChelsioPassesOnlyAsIwarp) {
  FakeNode node({FakeNic::chelsio()});
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("nic.transport", Status::fail, "the T6 speaks iWARP")));
  node.run.profiles = {"chelsio"};
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  node.set_policy(R"("transport": "roce")");
  EXPECT_EQ(node.judge().verdict, Verdict::fail);
  node.run.profiles = {};
  node.set_policy(R"("transport": "iwarp")");
  EXPECT_EQ(node.judge().verdict, Verdict::pass);
}

TEST(Vendors, ChelsioWithoutItsRdmaModule) {
  FakeNic nic = FakeNic::chelsio();
  nic.device = "";
  EXPECT_THAT(problems(FakeNode({nic}).judge()),
              ElementsAre(is("nic.rdma-device", Status::fail, "T6 at 0000:3b:00.4", "modprobe iw_cxgb4")));
}

TEST(Vendors, BroadcomWithRdmaOffInItsNvm) {
  FakeNic nic = FakeNic::broadcom();
  nic.device = "";
  FakeNode node({nic});
  node.files.make_directory("/sys/module/bnxt_re");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("nic.rdma-device", Status::fail, "switched off", "support_rdma")));
}

TEST(Vendors, BroadcomVendorDriverWithTheDistributionsProvider) {
  FakeNode node({FakeNic::broadcom()});
  node.files.write("/sys/class/infiniband_verbs/uverbs0/abi_version", "8\n");
  EXPECT_THAT(problems(node.judge()), IsEmpty()) << "listed, so the vendor's provider is there";
  node.kernel.listed->clear();
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("verbs.abi", Status::fail, "ABI 8", "libbnxt_re")));
}

TEST(Vendors, IntelInIwarpMode) {
  FakeNic nic = FakeNic::intel();
  nic.iwarp = true;
  EXPECT_THAT(problems(FakeNode({nic}).judge()), ElementsAre(is("nic.transport", Status::fail, "iWARP",
                                                                "pci/0000:3b:00.0 name enable_iwarp value false")));
}

TEST(Vendors, ConnectX3HasNoRoceV2) {
  const FakeNode node({{.device = "mlx4_0",
                        .device_id = "1003",
                        .driver = "mlx4_core",
                        .rdma_module = "mlx4_ib",
                        .provider = "mlx4",
                        .firmware = "2.42.5000",
                        .pcie_speed = "8.0 GT/s PCIe",
                        .pcie_width = 8,
                        .speed_mbps = 40000,
                        .roce_v2 = false}});
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("gid.roce-v2", Status::fail, "only a RoCE v1 GID", "ConnectX-3 cannot do RoCE v2")));
}

TEST(Vendors, ConnectXWithRoceSwitchedOff) {
  const FakeNode node({{.roce_v1 = false, .roce_v2 = false}});
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nic.roce-enabled", Status::fail, "switched off", "devlink dev reload pci/0000:3b:00.0")));
}

TEST(Vendors, AnAdapterWithANewDriverTakesOnlyAProfile) {
  FakeNode node({{.device = "acme_0",
                  .vendor_id = "abcd",
                  .device_id = "0001",
                  .driver = "acme",
                  .rdma_module = "acme_rdma",
                  .provider = "acme"}});
  node.run.site_profiles = {parse_profile(R"({
    "name": "acme", "vendor_ids": ["abcd"], "models": [{"name": "Synthetic", "ids": ["0001"], "protocols": ["roce-v2"]}],
    "drivers": [{"name": "acme", "net_modules": ["acme"], "rdma_module": "acme_rdma", "provider": "acme",
      "dcb": {"stop_agent": "run `acmectl {netdev} off`"}, "forced_class": "/sys/acme/{device}/{port}/class",
      "ecn": [{"directory": "/sys/acme/{device}", "sender": "cc", "receiver": "cc", "cnp_dscp": "d", "cnp_priority": "p"}]
    }]})",
                                          "acme.json")};
  node.files.write("/sys/acme/acme_0/cc", "1\n");
  node.files.write("/sys/acme/acme_0/1/class", "Global tclass=106\n");
  const Report report = node.judge();
  EXPECT_THAT(problems(report), IsEmpty());
  EXPECT_EQ(*report.inventory.devices.at(0).model, "Synthetic");
  EXPECT_EQ(report.inventory.devices.at(0).ports.at(0).forced_tclass, 106);
  EXPECT_THAT(findings_of(report, "ecn.enabled"), ElementsAre(is(Status::pass)));

  node.files.write("/sys/acme/acme_0/cc", "0\n");
  EXPECT_THAT(problems(node.judge()), ElementsAre(::testing::Field(&Finding::id, "ecn.enabled")));
  node.dcb().pfc_priorities = std::vector<int>{};
  node.dcb().dcbx_agent = DcbxAgent::firmware;
  EXPECT_THAT(run_check("qos.pfc", node), ElementsAre(is(Status::fail, "PFC is off", "acmectl eth2 off")));
}

TEST(Vendors, ASitesProfileThatSaysNothingOfAKnownDriversWaysKeepsThem) {
  rocecheck::Run run;
  run.site_profiles = {parse_profile(R"({"name": "intel", "drivers": [{"name": "ice"}]})", "intel.json")};
  EXPECT_TRUE(profiles_for(run).driver("ice")->dcb.value().tags_by_tos);
}

}  // namespace
}  // namespace rocecheck::test::nic_vendors_test
