// The fix script and a site's own rules.
#include <fmt/format.h>
#include <sys/stat.h>

#include <array>

#include "core/documents.h"
#include "core/render/renderer.h"
#include "node/nodes.h"
#include "rocecheck/error.h"
#include "rocecheck/text.h"
#include "support/paths.h"
#include "support/program.h"

namespace rocecheck::test::site_rules_and_fixes_test {
namespace {

std::string script_of(const Report& report) { return find_registered<Renderer>("fix")->render(report, {}); }

/// Runs a script with no programs in reach but stand-ins, which write their arguments to a log.
class Sandbox {
 public:
  explicit Sandbox(const std::string& host = "node1") {
    for (const char* name : {"ip", "dcb", "ethtool", "sysctl", "modprobe", "touch"}) {
      // Asked to show a setting, each prints all that was set.
      add(name, fmt::format(R"(case " $* " in *" show "* | *" -n "*) while IFS='|' read -r a b c d e f g _; do
echo "$a $b $c $d $e $f $g"; done <{1}; exit ;; esac
printf '%s|' {0} "$@" >>{1}; echo >>{1})",
                            name, dir_.path("log")));
    }
    add("uname", "printf '%s\\n' " + shell_word(host));
    dir_.write("log", "");
  }

  void add(const std::string& name, const std::string& body) const {
    chmod(dir_.write("bin/" + name, "#!/bin/sh\n" + body + "\n").c_str(), 0755);
  }

  Outcome run(const std::string& script, const std::string& arguments = "") const {
    return run_shell(
        fmt::format("cd {0} && PATH={0}/bin /bin/sh {1} {2}", dir_.path(), dir_.write("fix.sh", script), arguments));
  }

  std::string log() const { return read_file(dir_.path("log")); }

 private:
  TempDir dir_;
};

FakeNode three_faults() {
  FakeNode node({{.mtu = 1500, .lossless = false}});
  node.files.remove("/sys/module/rdma_ucm");
  node.files.remove("/sys/class/misc");
  return node;
}

TEST(FixScript, RunsDisruptiveStepsOnlyWhenAskedAndInOrder) {
  const std::string script = script_of(three_faults().judge());
  EXPECT_THAT(script,
              AllOf(HasSubstr("#   Undo: ip link set dev eth2 mtu 1500\n"), HasSubstr("#   To keep it: Set MTU 9000")));
  const Sandbox careful;
  const Outcome outcome = careful.run(script);
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.out, HasSubstr("1 done, 2 left out, 0 failed"));
  EXPECT_EQ(careful.log(), "modprobe|rdma_ucm|\n");
  const Sandbox bold;
  EXPECT_EQ(bold.run(script, "--disruptive").code, 0);
  EXPECT_EQ(bold.log(),
            "modprobe|rdma_ucm|\nip|link|set|dev|eth2|mtu|9000|\ndcb|pfc|set|dev|eth2|prio-pfc|3:on|\n"
            "dcb|app|replace|dev|eth2|dscp-prio|26:3|\n");
}

TEST(FixScript, RefusesAnotherHostAndAnUnknownOption) {
  const std::string script = script_of(three_faults().judge());
  const Sandbox elsewhere("node2");
  EXPECT_EQ(elsewhere.run(script, "--disruptive").err, "This script is for node1, not for node2.\n");
  const Sandbox here;
  EXPECT_EQ(here.run(script, "--disrupt").code, 2);
  EXPECT_EQ(elsewhere.log() + here.log(), "");
}

TEST(FixScript, GoesOnAfterAStepThatFailsAndSaysSo) {
  const Sandbox sandbox;
  sandbox.add("ip", "exit 1");
  const Outcome outcome = sandbox.run(script_of(three_faults().judge()), "--disruptive");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("FAILED: 2. link.rdma-mtu"));
  EXPECT_THAT(sandbox.log(), HasSubstr("dcb|pfc"));
}

TEST(FixScript, AChangeThatDidNotTakeFailsAlthoughItsToolExitsZero) {
  for (const char* tool : {"dcb", "ip"}) {
    const Sandbox sandbox;
    sandbox.add(tool, "exit 0");
    const Outcome outcome = sandbox.run(script_of(three_faults().judge()), "--disruptive");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(fmt::format("it did not take: \"{} ", tool)), HasSubstr("FAILED")));
  }
}

TEST(FixScript, LeavesTheManagementPortAlone) {
  FakeNode node = one_subnet();
  node.set_policy(R"("ports": [{"match": {"name": "eth3"}, "role": "management"}])");
  const std::string script = script_of(node.judge());
  EXPECT_THAT(script,
              AllOf(HasSubstr("it touches a management port"), HasSubstr("#   Command: sysctl -w net/ipv4/conf/eth3")));
  const Sandbox sandbox;
  EXPECT_EQ(sandbox.run(script, "--disruptive").code, 0);
  EXPECT_EQ(sandbox.log(), "");
}

TEST(FixScript, RestartsNoDaemonAndChangesNoHostForAnImage) {
  Report report = three_faults().judge({"link.rdma-mtu"});
  report.findings.at(0).step->command = "systemctl restart ceph-osd@3";
  EXPECT_THAT(script_of(report), AllOf(HasSubstr("it restarts a daemon"), Not(HasSubstr("\n  systemctl"))));
  report = three_faults().judge({"link.rdma-mtu"});
  report.run.scopes = {Scope::image};
  EXPECT_THAT(script_of(report), Not(HasSubstr("\n  ip link")));
}

TEST(FixScript, TextFromDevicesAndFilesStaysText) {
  const std::string name = "e'$(touch x)`touch y`;";
  FakeNode node({{.netdev = name, .firmware = "1.0\ntouch z", .mtu = 1500}});
  node.files.write("/proc/sys/kernel/hostname", name);
  node.set_policy(
      R"("rules": [{"id": "site.a", "path": "/kernel", "equals": "x", "message": "one\ntouch m\rtouch n", "fix": "two\\\ntouch f"}])");
  const Sandbox sandbox(name);
  const Outcome outcome = sandbox.run(script_of(node.judge()), "--disruptive");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(sandbox.log(), "ip|link|set|dev|" + name + "|mtu|9000|\n");
}

TEST(FixScript, AHealthyNodeHasNothingToRun) {
  EXPECT_EQ(Sandbox().run(script_of(FakeNode().judge())).out, "Nothing to run.\n");
}

std::vector<Finding> by_rule(FakeNode node, const std::string& members) {
  node.set_policy(R"("rules": [{"id": "site.mine", "message": "Not as ordered", "fix": "Call us.", )" + members + "}]");
  std::vector<Finding> found = findings_of(node.judge(), "site.mine");
  EXPECT_THAT(found, Not(IsEmpty()));
  return found;
}

TEST(SiteRule, EachComparisonCanPassAndFail) {
  for (const auto& [path, key, good, bad] :
       std::vector<std::array<const char*, 4>>{{"/devices/*/firmware", "at_least", R"("22.9")", R"("22.43.10000")"},
                                               {"/devices/mlx5_0/ports/0/active_mtu", "at_most", "4096", "2048"},
                                               {"/netdevs/eth2/mtu", "equals", "9000.0", "1500"},
                                               {"/netdevs/eth2/carrier", "not_equals", "false", "true"},
                                               {"/devices/0/model", "matches", R"("ConnectX-6*")", R"("ConnectX-7*")"},
                                               {"/kernel", "one_of", R"(["6.1.0", "6.12.0"])", R"(["6.1.0"])"},
                                               {"/netdevs/*/dcb/pfc_priorities", "includes", "3", "4"},
                                               {"/netdevs/bond0", "present", "false", "true"}}) {
    const auto rule = [&, &path = path, &key = key](const char* value) {
      return fmt::format(R"("path": "{}", "{}": {})", path, key, value);
    };
    EXPECT_THAT(by_rule(FakeNode(), rule(good)), ElementsAre(is(Status::pass))) << key;
    EXPECT_THAT(by_rule(FakeNode(), rule(bad)), ElementsAre(is(Status::fail, "Not as ordered (found ", "Call us.")))
        << key;
  }
}

TEST(SiteRule, AFilterPicksTheFabricsPorts) {
  const auto found =
      by_rule(FakeNode::eight_rails(), R"("path": "/devices/*/ports/role=fabric/active_mtu", "equals": 4096)");
  EXPECT_THAT(found, AllOf(::testing::SizeIs(8), Each(is(Status::pass))));
  EXPECT_EQ(found.at(1).subject, "/devices/mlx5_2/ports/0/active_mtu");
}

TEST(SiteRule, WhatWasNotSeenIsUnknown) {
  EXPECT_THAT(by_rule(FakeNode(), R"("path": "/devices/*/firmwar", "not_equals": "1")"),
              ElementsAre(is(Status::unknown, "no such place")));
  EXPECT_THAT(by_rule(FakeNode(), R"("path": "/devices/bnxt*/firmware", "equals": "1")"),
              ElementsAre(is(Status::unknown)));
  EXPECT_THAT(by_rule(FakeNode(), R"("path": "/devices/0/ports/0/cm_tos", "present": false)"),
              ElementsAre(is(Status::unknown, "configfs")));
}

TEST(SiteRule, ABadOneIsRefusedWithItsPlace) {
  for (const auto& [members, message] : std::vector<std::pair<std::string, std::string>>{
           {R"("id": "bios", "path": "/os", "equals": 1, "message": "m")", "/rules/0/id: expected an id"},
           {R"("id": "site.waivers", "path": "/os", "equals": 1, "message": "m")", "a built-in check has this id"},
           {R"("id": "site.a", "path": "os", "equals": 1, "message": "m")", "/rules/0/path"},
           {R"("id": "site.a", "path": "/os", "message": "m")", "/rules/0: give equals"},
           {R"("id": "site.a", "path": "/os", "equal": 1, "message": "m")", "closest is \"equals\""}}) {
    EXPECT_THAT([&members = members] { FakeNode().set_policy(R"("rules": [{)" + members + "}]"); },
                ::testing::ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

TEST(SiteRule, JudgesFactsAndIsSelectedAndSavedLikeAnyCheck) {
  const TempDir dir;
  const std::string policy = source_path("examples/site-rules.json");
  const std::vector<std::string> base{"check", "--from", dir.write("node.json", report_json(FakeNode().judge())),
                                      "--policy", policy};
  const auto run = [&](std::vector<std::string> more) {
    more.insert(more.begin(), base.begin(), base.end());
    return run_program(more);
  };
  EXPECT_EQ(run({}).code, 3);
  EXPECT_EQ(run({"--facts", source_path("examples/site-facts.json")}).code, 0);
  const std::string old =
      dir.write("old.json", R"({"bios": {"version": "2.9.1"}, "mlxconfig": {"mlx5_0": {"PCI_WR_ORDERING": "1"}}})");
  const Outcome failed = run({"--facts", old, "--only", "site.bios", "--also", "json:" + dir.path("judged.json")});
  EXPECT_EQ(failed.code, 1);
  EXPECT_THAT(failed.out, AllOf(HasSubstr("qualified (found 2.9.1"), HasSubstr("0 passed")));
  EXPECT_EQ(run_program({"check", "--from", dir.path("judged.json")}).out, failed.out);
  EXPECT_EQ(run({"--facts", old, "--skip", "site.bios"}).code, 0);
  EXPECT_THAT(run({"--facts", dir.write("list.json", "[1]")}).err, HasSubstr("list.json: expected an object"));
  EXPECT_THAT(run({"--facts", old, "--facts", old}).err, HasSubstr("/bios: an earlier --facts file"));
}

}  // namespace
}  // namespace rocecheck::test::site_rules_and_fixes_test
