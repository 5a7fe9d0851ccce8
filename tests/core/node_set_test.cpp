#include "core/model/node_set.h"

#include <random>

#include "rocecheck/error.h"
#include "rocecheck/text.h"
#include "support/findings.h"
#include "support/program.h"

namespace rocecheck::test::core_node_set_test {
namespace {

using ::testing::ThrowsMessage;
using ::testing::UnorderedElementsAreArray;

TEST(NodeSet, ExpandsRangesStepsProductsAndExclusions) {
  EXPECT_THAT(expand_node_set("node[098-100,007],login1"),
              ElementsAre("login1", "node007", "node098", "node099", "node100"));
  EXPECT_THAT(expand_node_set("r[1-2]n[9-10]"), ElementsAre("r1n9", "r1n10", "r2n9", "r2n10"));
  EXPECT_THAT(expand_node_set("n[1-9/4]!n5"), ElementsAre("n1", "n9"));
}

TEST(NodeSet, TakesAListAsPeopleTypeOrSaveIt) {
  for (const char* typed : {"n1, n2,", "n1 n2", "n1\r\n\r\nn2\r\n", " n[1, 2] ", "n2,n1,n2"}) {
    EXPECT_THAT(expand_node_set(typed), ElementsAre("n1", "n2")) << typed;
  }
}

TEST(NodeSet, RefusesWhatIsNoSetWithTheCause) {
  const std::vector<std::pair<const char*, const char*>> cases{{"", "names no node"},
                                                               {"n[1-3", "has no ]"},
                                                               {"n[3-1]", "is empty"},
                                                               {"n[1-3/0]", "is empty"},
                                                               {"n[a]", "not a number"},
                                                               {"n[01-003]", "different widths"},
                                                               {"n1;ls", "not a node name"},
                                                               {"$(id)", "not a node name"},
                                                               {"-oX", "not a node name"},
                                                               {"../n", "not a node name"},
                                                               {"@compute", "nodeset -f"},
                                                               {"n[1-999999999999]", "limit of 20000"},
                                                               {"a[1-999]b[1-999]", "limit of 20000"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT([set = text] { expand_node_set(set); }, ThrowsMessage<InputError>(HasSubstr(cause))) << text;
  }
}

TEST(NodeSet, FoldsAtTheNumberThatVaries) {
  EXPECT_EQ(fold_node_set(expand_node_set("node[001-512]!node317")), "node[001-316,318-512]");
  EXPECT_EQ(fold_node_set({"n9-ib0", "n10-ib0", "login", "n11-ib0"}), "login,n[9-11]-ib0");
  EXPECT_EQ(fold_node_set({"n1"}), "n1");
  EXPECT_EQ(brief_node_set(expand_node_set("n[1-99/2]"), 12), "n[1,3,5,7,9,...] (50 in all)");
}

TEST(NodeSet, ClusterShellReadsWhatIsFolded) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must repeat.
  std::mt19937 random(8);
  std::set<std::string> names;
  while (names.size() < 300) {
    names.insert(fmt::format("r{}n{:0{}}", random() % 3, random() % 120, random() % 2 == 0 ? 1 : 3));
  }
  const std::string folded = fold_node_set({names.begin(), names.end()});
  EXPECT_THAT(expand_node_set(folded), UnorderedElementsAreArray(names));
  EXPECT_THAT(words(run_shell("nodeset -e " + shell_word(folded)).out), UnorderedElementsAreArray(names));
}

}  // namespace
}  // namespace rocecheck::test::core_node_set_test
