#include "core/anonymous/report.h"

#include "core/anonymous/addresses.h"
#include "core/documents.h"
#include "support/evidence.h"
#include "support/findings.h"

namespace rocecheck::test::core_anonymous_report_test {
namespace {

std::vector<std::string> verdicts(Report report) {
  judge_report(report);
  std::vector<std::string> all;
  all.reserve(report.findings.size());
  for (const Finding& finding : report.findings) {
    all.push_back(finding.id + " " + name_of(finding.status));
  }
  return all;
}

TEST(Anonymised, HidesWhoseNodeItIsAndIsJudgedTheSame) {
  FakeNic second = FakeNic::broadcom();
  second.netdev = "eth3";
  second.pci = "0000:5b:00.0";
  second.address = "198.51.100.78/24";
  Report report = FakeNode({{.address = "198.51.100.77/24"}, second}).judge();
  report.inventory.hostname = "gpu17.lab.example";
  report.inventory.devices.at(0).serial = "SYNTH0042";
  report.inventory.devices.at(0).firmware = "229.0.148.0";
  report.inventory.devices.at(0).description = "gpu17-ib0 HCA-1";
  report.run.policy_source = "/home/operator7/gpu17.json";
  report.run.policy.ports = {{.match = {.subnet = "198.51.100.0/24"}, .count = 2}};
  report.run.policy.waivers = {{.id = "net.*", .host = "gpu*", .reason = "ask operator7", .expires = "2999-01-01"}};

  const Report hidden = anonymised(report);
  const std::string json = report_json(hidden);
  for (const std::string& secret :
       {std::string("gpu17"), std::string("lab.example"), std::string("198.51.100"), std::string("SYNTH0042"),
        std::string("operator7"), *report.inventory.devices.at(0).mac, *report.inventory.devices.at(0).guid,
        *report.inventory.boot_id}) {
    EXPECT_THAT(json, Not(HasSubstr(secret))) << secret;
  }
  EXPECT_EQ(*hidden.inventory.devices.at(0).firmware, "229.0.148.0");
  EXPECT_EQ(*hidden.inventory.devices.at(0).pci, *report.inventory.devices.at(0).pci);
  EXPECT_EQ(verdicts(hidden), verdicts(report));
}

TEST(Anonymised, AddressesKeepTheirSubnetsAndTheirKind) {
  AddressMap map;
  const auto hidden = [&](const char* text) { return Address::parse(map.stand_in(text).value()).value(); };
  EXPECT_TRUE(hidden("2001:db8:7::/48").covers(hidden("2001:db8:7:1::9")));
  EXPECT_FALSE(hidden("2001:db8:7::/48").covers(hidden("2001:db8:8::9")));
  EXPECT_TRUE(hidden("203.0.112.0/22").covers(hidden("203.0.113.9")));
  EXPECT_TRUE(hidden("fe80::ff:fe00:1").is_link_local());
  EXPECT_NE(hidden("fe80::ff:fe00:1").text(), "fe80::ff:fe00:1");
  for (const char* fixed : {"0.0.0.0/0", "127.0.0.1", "::1", "0000:0000:0000:0000", "fe80::/64"}) {
    EXPECT_EQ(map.stand_in(fixed), fixed);
  }
  EXPECT_EQ(map.stand_in("0000:3b:00.0"), std::nullopt);
}

TEST(Anonymised, ANameIsHiddenInAnyCaseAndInsideLongerOnes) {
  FakeNic second = FakeNic::broadcom();
  second.netdev = "eth3";
  second.pci = "0000:5b:00.0";
  Report report = FakeNode({{}, second}).judge();
  report.inventory.hostname = "GPU17.Lab.example";
  report.inventory.devices.at(0).description = "earlier9.lab.example mlx5_0";
  report.inventory.devices.at(1).description = "Former HCA-1 of gpu17_b";
  report.run.root = "/tmp/sosreport-zeus-2026-12-25-abcdef.tar.xz";
  const Report hidden = anonymised(report);
  for (const char* secret : {"gpu17", "lab.example", "earlier9", "former", "zeus"}) {
    EXPECT_THAT(lower(report_json(hidden)), Not(HasSubstr(secret))) << secret;
  }
  EXPECT_EQ(verdicts(hidden), verdicts(report));
}

TEST(Anonymised, AHostMayBeCalledLikeARoleOrADriver) {
  for (const char* name : {"fabric", "mlx5", "mlx5_core", "mlx17", "n01"}) {
    Report report = FakeNode().judge();
    report.inventory.hostname = name;
    report.run.policy_source = "/etc/mlx17-n01-policy.json";
    const Report hidden = anonymised(report);
    EXPECT_EQ(*hidden.inventory.hostname, "host1");
    EXPECT_EQ(*hidden.inventory.devices.at(0).driver, *report.inventory.devices.at(0).driver);
    EXPECT_THAT(*hidden.run.policy_source, Not(HasSubstr(name)));
    EXPECT_EQ(verdicts(hidden), verdicts(report)) << name;
  }
}

}  // namespace
}  // namespace rocecheck::test::core_anonymous_report_test
