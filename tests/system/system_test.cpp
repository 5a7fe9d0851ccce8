#include <gmock/gmock.h>

#include <future>

#include "core/documents.h"
#include "core/embedded.h"
#include "core/model/timestamp.h"
#include "node/probes/process.h"
#include "rocecheck/probe.h"
#include "support/findings.h"
#include "support/program.h"
#include "system/directory_files.h"
#include "system/files.h"
#include "system/watchdog.h"

namespace rocecheck::test::system_test {
namespace {

TEST(DirectoryFiles, NoLinkLeadsOutOfTheRoot) {
  const TempDir folder;
  const std::string outside = folder.write("secret", "outside");
  MemoryFiles tree;
  tree.write("/secret", "inside");
  tree.symlink("/up", "../../secret");
  tree.symlink("/absolute", outside);
  tree.symlink("/loop", "loop");
  tree.save(folder.path("root"));
  const DirectoryFiles files(folder.path("root"));
  EXPECT_EQ(*files.read("/up"), "inside");
  EXPECT_EQ(*files.read("/../secret"), "inside");
  EXPECT_TRUE(files.read("/absolute").missing(Gap::absent));
  EXPECT_THAT(files.read("/loop").why().reason, HasSubstr("Too many levels"));
}

TEST(Files, RefuseAFileThatIsTooLong) {
  MemoryFiles files;
  files.write("/long", "12345");
  EXPECT_EQ(*files.read("/long", 5), "12345");
  EXPECT_THAT(files.read("/long", 4).why().reason, HasSubstr("longer than the limit"));
}

/// A driver that never answers for one interface.
class StuckKernel : public FakeKernel {
 public:
  explicit StuckKernel(const FakeKernel& healthy) : FakeKernel(healthy) {}

  Seen<Dcb> dcb(const std::string& netdev) const override {
    return guarded(netdev, [&] {
      if (netdev == "rail0") {
        std::promise<void> never;
        never.get_future().wait();
      }
      return FakeKernel::dcb(netdev);
    });
  }
};

TEST(Watchdog, AReadThatHangsBecomesUnknownAndTheOthersGoOn) {
  const FakeNode node({FakeNic::connectx7(0), FakeNic::connectx7(1)});
  Inventory inventory;
  collect({node.files, StuckKernel(node.kernel), node.run, {}}, {"dcb"}, inventory, std::chrono::seconds(6));
  EXPECT_THAT(inventory.stalled, ElementsAre("rail0"));
  EXPECT_TRUE(inventory.find_netdev("rail0")->dcb.missing(Gap::timed_out));
  EXPECT_TRUE(inventory.find_netdev("rail1")->dcb);
}

TEST(Watchdog, RunningOutOfTimeIsRecorded) {
  const FakeNode node;
  Inventory inventory;
  collect({node.files, StuckKernel(node.kernel), node.run, {}}, {"dcb"}, inventory, std::chrono::seconds(0));
  EXPECT_THAT(inventory.stalled, ElementsAre("the reads after --timeout"));
}

TEST(Processes, KernelThreadsAreLeftOutButNotAContainersProcesses) {
  MemoryFiles files;
  files.write("/proc/2/comm", "kthreadd\n");
  files.write("/proc/2/task/2/children", "7 ");
  files.write("/proc/7/comm", "slurmd\n");
  files.write("/proc/8/comm", "slurmd\n");
  EXPECT_THAT(*find_processes(files, {"slurmd"}), ElementsAre(8));
  files.write("/proc/2/comm", "sh\n");
  EXPECT_THAT(*find_processes(files, {"slurmd"}), ElementsAre(7, 8));
}

TEST(Profiles, TheBuiltInOnesMeetTheRulesForUsersOwn) {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with("vendors/")) {
      names.push_back(parse_profile(std::string(file.text), std::string(file.path)).name);
    }
  }
  EXPECT_THAT(names, ::testing::IsSupersetOf({"connectx", "broadcom", "chelsio"}));
}

TEST(Timestamps, AreUtcAndRefuseDaysThatDoNotExist) {
  EXPECT_EQ(format_timestamp(951'868'799), "2000-02-29T23:59:59Z");
  EXPECT_EQ(parse_timestamp("2000-02-29T23:59:59Z"), 951'868'799);
  EXPECT_EQ(parse_timestamp("1970-01-02"), 86'400);
  EXPECT_FALSE(parse_timestamp("2027-02-29"));
}

}  // namespace
}  // namespace rocecheck::test::system_test
