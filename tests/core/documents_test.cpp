// The stored formats, through the program.
#include "core/documents.h"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/schema.h"
#include "support/findings.h"
#include "support/paths.h"
#include "support/program.h"

namespace rocecheck::test::core_documents_test {
namespace {

using nlohmann::json;

class Documents : public ::testing::Test {
 protected:
  std::string saved(const FakeNode& node) const { return folder.write("saved.json", report_json(node.judge())); }

  void expect_refusal(const std::string& option, const std::string& text, const std::string& message) const {
    const std::string path = folder.write("given.json", text);
    const Outcome outcome = run_program({"check", option, path});
    EXPECT_EQ(outcome.code, 2) << text;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(path + ":"), HasSubstr(message)));
  }

  TempDir folder;
};

TEST_F(Documents, ASavedReportIsJudgedAlikeAndFitsItsSchema) {
  FakeNode without_root = FakeNode::eight_rails();
  without_root.drop_root();
  for (const FakeNode& node : {without_root, FakeNode({{.mtu = 1500, .lossless = false}}),
                               FakeNode({FakeNic::chelsio()}), FakeNode(std::vector<FakeNic>{})}) {
    const std::string path = saved(node);
    const Outcome again = run_program({"check", "--from", path, "--format", "json"});
    json before = json::parse(read_file(path));
    const json after = json::parse(again.out);
    before["run"]["tool_version"] = after["run"]["tool_version"];
    EXPECT_EQ(json::diff(before, after), json::array());
    EXPECT_THAT(schema_errors("report", again.out), IsEmpty());
  }
}

TEST_F(Documents, TheSchemaRefusesAWrongReport) {
  json report = json::parse(read_file(saved(FakeNode())));
  report["findings"][0]["status"] = "fine";
  EXPECT_THAT(schema_errors("report", report.dump()), Not(IsEmpty()));
}

TEST_F(Documents, AnInventoryHasNoVerdictAndListsWhatWasNotSeen) {
  FakeNode({{.mtu = 1500}}).files.save(folder.path("root"));
  const Outcome outcome = run_program({"inventory", "--root", folder.path("root")});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(schema_errors("report", outcome.out), IsEmpty());
  const json report = json::parse(outcome.out);
  EXPECT_TRUE(report["verdict"].is_null());
  EXPECT_EQ(report["inventory"]["hostname"], "node1");
  EXPECT_THAT(report["inventory"]["unseen"].dump(), HasSubstr("/netdevs/0/dcb"));
  for (const json& row : report["inventory"]["unseen"]) {
    EXPECT_TRUE(report["inventory"].at(json::json_pointer(row["path"])).is_null()) << row;
  }
}

TEST_F(Documents, FromUsesTheRecordedPolicyAndTimeUnlessGivenOthers) {
  FakeNode node({{.firmware = "22.39.5124"}});
  node.run.collected_at = "2020-01-01T00:00:00Z";
  node.set_policy(R"("firmware": [{"version": "22.43.4100"}],
                     "waivers": [{"id": "firmware.pinned", "reason": "booked", "expires": "2020-06-01"}])");
  const std::string path = saved(node);
  EXPECT_EQ(run_program({"--from", path}).code, 0);
  EXPECT_EQ(run_program({"--from", path, "--at", "2020-06-02"}).code, 1);
  EXPECT_EQ(run_program({"--from", path, "--at", "2020-06-02", "--policy", folder.write("empty.json", "{}")}).code, 0);
}

TEST_F(Documents, APartialReportIsNotPassedForWhatItLacks) {
  const std::string path = folder.write("partial.json", report_json(FakeNode().judge({"link.state"})));
  EXPECT_EQ(run_program({"--from", path, "--only", "qos.*"}).code, 3);
}

TEST_F(Documents, AReportsReaderIgnoresFieldsThatItDoesNotKnow) {
  json report = json::parse(read_file(saved(FakeNode())));
  report["later"] = report["inventory"]["devices"][0]["later"] = report["run"]["policy"]["later"] = 1;
  EXPECT_EQ(run_program({"--from", folder.write("later.json", report.dump())}).code, 0);
}

TEST_F(Documents, AMalformedPolicyNamesThePlaceAndTheCause) {
  expect_refusal("--policy", "{\n\"mtu\": 9000,,\n}", "line 2");
  expect_refusal("--policy", R"({"qos": {"priorty": 3}})", R"(/qos/priorty: unknown key; closest is "priority")");
  expect_refusal("--policy", R"({"mtu": "jumbo"})", "/mtu: expected");
  expect_refusal("--policy", R"({"qos": {"dscp": 106}})", "/qos/dscp: 106 is not between 0 and 63");
  expect_refusal("--policy", R"({"mtu": 9000, "mtu": 1500})", "mtu");
  expect_refusal("--policy", R"({"ports": [{"match": {"subnet": "192.0.2/24"}}]})", "/ports/0/match/subnet");
  expect_refusal("--policy", R"({"ports": [{"match": {"subnet": "10"}}]})", "/ports/0/match/subnet");
  expect_refusal("--policy", R"({"waivers": [{"id": "qos.pfcc", "reason": "x", "expires": "2027-01-01"}]})",
                 R"(closest is "qos.pfc")");
  expect_refusal("--policy", R"({"waivers": [{"id": "qos.pfc", "reason": "x", "expires": "2027-02-30"}]})",
                 "/waivers/0/expires");
  expect_refusal("--policy", R"({"schema": "rocecheck.policy/2"})", "/schema");
  expect_refusal("--policy", "", "");
  expect_refusal("--policy", std::string(100000, '['), "");
  expect_refusal("--policy", std::string(max_settings_bytes + 1, ' '), "longer than the limit");
}

TEST_F(Documents, AMalformedProfileNamesThePlaceAndTheCause) {
  expect_refusal("--profile", R"({"name": "x", "vendor_id": []})",
                 R"(/vendor_id: unknown key; closest is "vendor_ids")");
  expect_refusal("--profile", R"({"name": "x", "models": [{"name": "y", "ids": ["0x1021"]}]})", "/models/0/ids/0");
}

TEST_F(Documents, AMalformedReportNamesThePlaceAndTheCause) {
  const std::string whole = read_file(saved(FakeNode()));
  expect_refusal("--from", whole.substr(0, whole.size() / 2), "line");
  expect_refusal("--from", "{}", "no rocecheck report");
  json report = json::parse(whole);
  report["inventory"]["netdevs"][0]["mtu"] = "big";
  expect_refusal("--from", report.dump(), "/inventory/netdevs/0/mtu: expected");
}

std::string repeated(const std::string& item, std::size_t count) {
  std::string list = "[" + item;
  for (std::size_t index = 1; index < count; ++index) {
    list += "," + item;
  }
  return list + "]";
}

TEST_F(Documents, SmallValuesAreCountedAsWellAsBytes) {
  const auto report = [](const std::string& inventory) {
    return R"({"schema": "rocecheck.report/1", "run": {}, "findings": [], "inventory": {)" + inventory + "}}";
  };
  expect_refusal("--from", repeated(repeated("0", 1000), 3000), "limit of 3000000 values");
  expect_refusal("--from", repeated("0", 400'001), "limit of 400000 entries");
  expect_refusal("--from", repeated("{}", 400'001), "limit of 400000 objects");
  expect_refusal("--from", report(R"("devices": )" + repeated("{}", 4097)),
                 "/inventory/devices: more than the limit of 4096");
  expect_refusal("--from", report(R"("devices": )" + repeated(R"({"ports": [{}, {}]})", 2049)), "4096 ports");
  expect_refusal("--from", report(R"("bench_paths": )" + repeated("{}", 50'001)), "limit of 50000 entries");
  expect_refusal("--policy", R"({"ports": )" + repeated("{}", 10'001) + "}", "/ports: more than the limit of 10000");
  expect_refusal("--policy", std::string(65, '[') + std::string(65, ']'), "limit of 64 levels");
  expect_refusal("--policy", std::string(64, '[') + std::string(64, ']'), "expected an object");
}

TEST_F(Documents, AWholeNumberMayHaveAPoint) {
  EXPECT_EQ(parse_policy(R"({"mtu": 9000.0})", "p").mtu, 9000);
  expect_refusal("--policy", R"({"mtu": 9000.5})", "/mtu: expected a whole number");
  expect_refusal("--policy", R"({"mtu": 4294976296.0})", "out of range");
  expect_refusal("--policy", R"({"mtu": 1e30})", "/mtu");
}

TEST_F(Documents, ASitesProfileTeachesANewAdapter) {
  const std::string profile = folder.write("acme.json", R"(// With a comment.
    {"name": "acme", "vendor_ids": ["15B3"], "models": [{"name": "Acme 1", "ids": ["fff?"], "protocols": ["roce-v2"]}]})");
  const Outcome outcome = run_program({"--from", saved(FakeNode({{.device_id = "fff1"}})), "--profile", profile});
  EXPECT_THAT(outcome.out, HasSubstr("Acme 1"));
}

TEST_F(Documents, TheShippedProfilesAndPoliciesFitTheirSchemas) {
  for (const auto& [kind, format] : {std::pair{"vendors", "profile"}, std::pair{"policies", "policy"}}) {
    for (const auto& file : std::filesystem::directory_iterator(source_path("profiles/") + kind)) {
      EXPECT_THAT(schema_errors(format, read_file(file.path())), IsEmpty()) << file;
      EXPECT_EQ(run_program({"--only", "site.waivers", std::string("--") + format, file.path()}).code, 0) << file;
    }
  }
}

}  // namespace
}  // namespace rocecheck::test::core_documents_test
