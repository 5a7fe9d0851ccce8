#include <gtest/gtest.h>

#include <filesystem>
#include <random>
#include <ranges>

#include "fuzz/targets.h"
#include "rocecheck/text.h"
#include "support/paths.h"
#include "support/program.h"

namespace rocecheck::test::fuzz_replay_test {
namespace {

class KeptInputs : public ::testing::TestWithParam<const char*> {};

TEST_P(KeptInputs, AreReadOrRefusedWholeCutAndGarbled) {
  const FuzzTarget target = fuzz_targets().at(GetParam());
  for (const auto& file : std::filesystem::directory_iterator(source_path("tests/fuzz/inputs/") + GetParam())) {
    const std::string bytes = read_file(file.path());
    EXPECT_NO_THROW(target(bytes)) << file;
    std::mt19937 random(static_cast<unsigned>(bytes.size()));
    for (int round = 0; round < 10 && !bytes.empty(); ++round) {
      std::string garbled = bytes;
      const std::size_t place = random() % bytes.size();
      garbled[place] = static_cast<char>(random());
      EXPECT_NO_THROW(target(garbled)) << file << " garbled at " << place;
      EXPECT_NO_THROW(target(bytes.substr(0, place))) << file << " cut at " << place;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Fuzz, KeptInputs,
                         ::testing::Values("documents", "switches", "switch-dialects", "tables", "quotes", "workbooks",
                                           "host-files", "hardware", "images", "protocol", "pasted", "workloads"));

TEST(FuzzSamples, AreWhereTheListSaysForEveryTarget) {
  std::set<std::string> listed;
  for (const std::string& line : split(trim(read_file(source_path("tests/fuzz/samples.txt"))), '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    listed.insert(words.front());
    for (const std::string& folder : words | std::views::drop(1)) {
      EXPECT_TRUE(std::filesystem::is_directory(source_path(folder))) << folder;
    }
  }
  for (const auto& [name, target] : fuzz_targets()) {
    EXPECT_TRUE(listed.contains(name)) << name;
  }
}

}  // namespace
}  // namespace rocecheck::test::fuzz_replay_test
