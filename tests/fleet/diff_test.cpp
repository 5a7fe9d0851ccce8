#include "fleet/changes.h"
#include "fleet/cluster.h"
#include "node/model/counters.h"

namespace rocecheck::test::fleet_diff_test {
namespace {

Report with_discards(std::uint64_t discards, double uptime_seconds) {
  Report report = node_report(1);
  report.inventory.sections.edit(counters_section) = {
      uptime_seconds, {{"mlx5_0/1", "mlx5_0/1", "eth2", CounterValues{{"rx-discards", discards}, {"crc-errors", 4}}}}};
  return report;
}

TEST(Diff, ShowsSettingsByNameAndTheFindingsThatFollow) {
  const std::string text = changes_text(changes_between(node_report(1),
                                                        node_report(1, 1,
                                                                    [](FakeNic& nic, int) {
                                                                      nic.mtu = 1500;
                                                                      nic.firmware = "22.41.1000";
                                                                    }),
                                                        false));
  EXPECT_THAT(text, AllOf(HasSubstr("netdevs/eth2/mtu: 9000 -> 1500"),
                          HasSubstr("devices/mlx5_0/firmware: 22.43.4100 -> 22.41.1000"),
                          HasSubstr("link.rdma-mtu (mlx5_0/1): pass -> fail")));
}

TEST(Diff, ALostDeviceIsOneLineAndDoesNotShiftTheOthers) {
  const Report before = node_report(1, 2);
  Report after = before;
  after.inventory.devices.erase(after.inventory.devices.begin());
  const Changes changes = changes_between(before, after, false);
  ASSERT_EQ(changes.facts.size(), 1U);
  EXPECT_EQ(changes.facts[0].path, "devices/mlx5_0");
  EXPECT_EQ(changes.facts[0].after, "(absent)");
}

TEST(Diff, AListThatWasNotSeenGivesTheNamesInTheOther) {
  const Report before = node_report(1, 2);
  Report after = before;
  after.inventory.pci = Unseen{};
  const Changes changes = changes_between(before, after, false);
  ASSERT_EQ(changes.facts.size(), 1U);
  EXPECT_EQ(changes.facts[0].before, before.inventory.pci->at(0).address + ", " + before.inventory.pci->at(1).address);
  EXPECT_EQ(changes.facts[0].after, "(not seen)");
}

TEST(Diff, CountersAreNoChangeAndGiveRatesOnlyOnRequest) {
  const Report before = with_discards(100, 1000);
  Report after = with_discards(400, 1060);
  const Changes quiet = changes_between(before, after, false);
  EXPECT_TRUE(quiet.empty());
  EXPECT_THAT(changes_text(quiet), Not(HasSubstr("rx-discards")));
  EXPECT_THAT(join(words(changes_text(changes_between(before, after, true))), " "),
              AllOf(HasSubstr("mlx5_0/1 rx-discards 300 5"), Not(HasSubstr("crc-errors"))));
  EXPECT_THAT(changes_text(changes_between(after, before, true)), HasSubstr("not later than the first"));
  after.inventory.boot_id = "another";
  EXPECT_THAT(changes_text(changes_between(before, after, true)), HasSubstr("No counter rates: the node was rebooted"));
}

TEST(Diff, ExitCodesAndBadInput) {
  const Cluster cluster(0);
  const std::string first = cluster.save(node_report(1), "a.json");
  const std::string second = cluster.save(node_report(1, 1, [](FakeNic& nic, int) { nic.mtu = 4200; }), "b.json");
  EXPECT_THAT(run_program({"diff", first, first}).out, HasSubstr("No setting or finding has changed"));
  EXPECT_EQ(run_program({"diff", first, first, "--exit-code"}).code, 0);
  EXPECT_EQ(run_program({"diff", first, second}).code, 0);
  EXPECT_EQ(run_program({"diff", first, second, "--exit-code"}).code, 1);
  EXPECT_THAT(run_program({"diff", first, second, "--format", "json"}).out, HasSubstr(R"("path": "netdevs/eth2/mtu")"));
  const Outcome bad = run_program({"diff", first, cluster.files.write("empty.json", "")});
  EXPECT_EQ(bad.code, 2);
  EXPECT_THAT(bad.err, HasSubstr("empty.json"));
}

}  // namespace
}  // namespace rocecheck::test::fleet_diff_test
