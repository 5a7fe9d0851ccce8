#include <filesystem>

#include "core/documents.h"
#include "generate/generated.h"
#include "support/program.h"

namespace rocecheck::test::generate_command_test {
namespace {

namespace fs = std::filesystem;

class GenerateProgram : public testing::Test {
 protected:
  Outcome host(std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"generate", "host", "--from", report, "--network", "netplan", "--output-dir", out});
    return run_program(more);
  }

  TempDir folder;
  std::string report = folder.write("node.json", report_json(observed(FakeNode())));
  std::string out = folder.path("out");
};

TEST_F(GenerateProgram, WritesNothingOverAFileWithoutForce) {
  const std::string mine = folder.write("out/etc/netplan/90-rocecheck.yaml", "mine\n");
  const Outcome refused = host();
  EXPECT_EQ(refused.code, 2);
  EXPECT_THAT(refused.err, HasSubstr("--force"));
  EXPECT_EQ(read_file(mine), "mine\n");
  EXPECT_FALSE(fs::exists(out + "/etc/systemd"));
  ASSERT_EQ(host({"--force"}).code, 0);
  ASSERT_EQ(host({"--force"}).code, 0);
  EXPECT_THAT(read_file(mine), HasSubstr("mtu: 9000"));
  EXPECT_EQ(fs::status(mine).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(
      read_file(out + "/etc/systemd/system/sys-subsystem-net-devices-eth2.device.wants/rocecheck-port-eth2.service"),
      HasSubstr("dcb pfc"));
}

TEST_F(GenerateProgram, FollowsNoLinkOutOfTheFolder) {
  const std::string outside = folder.write("outside/90-rocecheck.yaml", "mine\n");
  fs::create_directories(out + "/etc");
  fs::create_symlink(folder.path("outside"), out + "/etc/netplan");
  EXPECT_THAT(host({"--force"}).err, HasSubstr("leads out of"));
  fs::remove(out + "/etc/netplan");
  fs::create_directories(out + "/etc/netplan");
  fs::create_symlink(outside, out + "/etc/netplan/90-rocecheck.yaml");
  EXPECT_EQ(host({"--force"}).code, 0);
  EXPECT_EQ(read_file(outside), "mine\n");
}

TEST_F(GenerateProgram, OnePolicyServesEveryKind) {
  ASSERT_EQ(run_program({"generate", "policy", "--from", report, report, "--output-dir", out + "/"}).code, 0);
  const std::string policy = out + "/policy.json";
  EXPECT_EQ(run_program({"check", "--from", report, "--policy", policy, "--fail-on", "warn"}).code, 0);
  const Outcome sonic =
      run_program({"generate", "switch", "--os", "sonic", "--ports", "Ethernet0,4", "--policy", policy});
  EXPECT_THAT(sonic.err, HasSubstr("Headroom: at 100G"));
  EXPECT_EQ(run_program({"switch", folder.write("leaf.json", sonic.out), "--policy", policy, "--fail-on", "warn"}).code,
            0);
  const Outcome env = run_program({"generate", "env", "--workload", "NCCL", "--from", report, "--policy", policy});
  EXPECT_EQ(run_shell("set -a; . " + folder.write("job.env", env.out) + "; printenv NCCL_IB_TC").out, "106\n");
}

TEST_F(GenerateProgram, ANodeThatFailsGivesExitCode1AndNoPolicy) {
  const std::string bad = folder.write("bad.json", report_json(observed(FakeNode({{.mtu = 1500}}))));
  const Outcome outcome = run_program({"generate", "policy", "--from", bad});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("link.rdma-mtu"));
}

TEST_F(GenerateProgram, BadUsageIsNamed) {
  using Case = std::pair<std::vector<std::string>, const char*>;
  for (const auto& [arguments, cause] :
       {Case{{"generate"}, "say what to write"}, Case{{"generate", "hosts"}, "expected one of"},
        Case{{"generate", "switch", "--os", "eos"}, "give --os and --ports"},
        Case{{"generate", "host", "--from", report, "--os", "eos"}, "takes no --os"},
        Case{{"generate", "host", "--from", report, "--from", report}, "takes no further file"},
        Case{{"generate", "env", "--from", report}, "give --workload"},
        Case{{"generate", "env", "--from", report, "--workload", "../x"}, "expected one of"}}) {
    const Outcome outcome = run_program(arguments);
    EXPECT_EQ(outcome.code, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace rocecheck::test::generate_command_test
