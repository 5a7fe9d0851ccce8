// Reads third-party captures of sysfs with --root, and compares them with the corpus's model-labelled readings.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "rocecheck/text.h"
#include "support/paths.h"
#include "support/program.h"

namespace rocecheck::test::node_sysfs_corpus_test {
namespace {

using nlohmann::json;

json row_of(const json& rows, const char* key, const json& value) {
  const auto found = std::ranges::find_if(rows, [&](const json& row) { return row.at(key) == value; });
  return found == rows.end() ? json::object() : *found;
}

json field(const json& object, const char* key) { return object.value(key, json()); }

void compare_ports(const json& device, const json& expected) {
  EXPECT_EQ(device.at("ports").size(), expected.size());
  for (const auto& [number, wanted] : expected.items()) {
    const json port = row_of(device.at("ports"), "number", std::stoi(number));
    EXPECT_EQ(port.at("state"), words(wanted.at("state").get<std::string>()).back());
    EXPECT_EQ(port.at("link_layer"), lower(wanted.at("link_layer").get<std::string>()));
    EXPECT_EQ(port.at("rate_gbps"), std::stod(wanted.at("rate").get<std::string>()));
    EXPECT_EQ(port.at("gids").is_null(), contains(wanted.at("absent"), "gids"));
  }
}

void compare(const json& inventory, const json& expected) {
  EXPECT_EQ(inventory.at("devices").size(), expected.at("rdma").size());
  for (const auto& [name, wanted] : expected.at("rdma").items()) {
    const json device = row_of(inventory.at("devices"), "name", name);
    for (const auto& [ours, theirs] :
         {std::pair{"firmware", "fw_ver"}, {"board_id", "board_id"}, {"guid", "node_guid"}}) {
      EXPECT_EQ(device.at(ours), field(wanted, theirs)) << name << " " << ours;
    }
    compare_ports(device, wanted.at("ports"));
  }
  for (const auto& [name, wanted] : expected.at("net").items()) {
    EXPECT_EQ(row_of(inventory.at("netdevs"), "name", name).at("mtu"), std::stoi(wanted.at("mtu").get<std::string>()));
  }
  for (const auto& [address, wanted] : expected.at("pci").items()) {
    const json function = row_of(inventory.at("pci"), "address", address);
    EXPECT_EQ("0x" + function.at("device_id").get<std::string>(), wanted.at("device").get<std::string>()) << address;
    EXPECT_EQ(field(function, "driver"), field(wanted, "driver")) << address;
  }
}

TEST(SysfsCorpus, EverySysfsTreeIsReadAndNonePasses) {
  const auto corpus = corpus_path("host/");
  if (!corpus) {
    GTEST_SKIP() << "there is no corpus at ../shared/corpus";
  }
  const json expected = json::parse(read_file(*corpus + "expected.json"));
  int trees = 0;
  for (const auto& [name, entry] : expected.at("files").items()) {
    if (!name.starts_with("sysfs/")) {
      continue;
    }
    SCOPED_TRACE(name);
    ++trees;
    const TempDir root;
    ASSERT_EQ(run_shell("tar -xf " + shell_word(*corpus + name) + " -C " + shell_word(root.path())).code, 0);
    const Outcome outcome = run_program({"--root", root.path(), "--format", "json"});
    EXPECT_THAT(outcome.code, ::testing::AnyOf(1, 3)) << "a tree with no libraries cannot pass";
    const json report = json::parse(outcome.out);
    EXPECT_TRUE(report.at("inventory").at("hostname").is_null()) << "this machine's name must not be read";
    EXPECT_EQ(row_of(report.at("findings"), "id", "limits.memlock").at("status"), "unknown");
    compare(report.at("inventory"), entry.at("model_labelled"));
  }
  EXPECT_GT(trees, 0);
}

}  // namespace
}  // namespace rocecheck::test::node_sysfs_corpus_test
