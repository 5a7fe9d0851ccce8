#include "support/evidence.h"
#include "support/findings.h"

namespace rocecheck::test::verbs_test {
namespace {

const std::string libraries = "/usr/lib/x86_64-linux-gnu/";

TEST(VerbsChain, NoUverbsModule) {
  FakeNode node;
  for (const char* path : {"/sys/module/ib_uverbs", "/sys/class/infiniband_verbs", "/dev/infiniband/uverbs0"}) {
    node.files.remove(path);
  }
  node.kernel.listed->clear();
  const Report report = node.judge();
  EXPECT_THAT(problems(report), ElementsAre(is("driver.modules", Status::fail, "ib_uverbs", "modprobe ib_uverbs")));
  EXPECT_THAT(findings_of(report, "verbs.objects"), ElementsAre(is_blocked_by("driver.modules")));
}

TEST(VerbsChain, NoRdmaCmFailsOnlyWhereItIsNeeded) {
  FakeNode node;
  node.files.remove("/sys/module/rdma_ucm");
  node.files.remove("/sys/class/misc/rdma_cm");
  EXPECT_THAT(run_check("driver.modules", node), Contains(is(Status::warn, "rdma_ucm")));
  node.run.workloads = {"ceph"};
  EXPECT_THAT(run_check("driver.modules", node), Contains(is(Status::fail, "rdma_ucm")));
}

TEST(VerbsChain, NoProvider) {
  FakeNode node;
  node.files.remove("/etc/libibverbs.d");
  node.files.remove(libraries + "libibverbs");
  node.kernel.listed->clear();
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("verbs.provider", Status::fail, "mlx5 provider is not installed",
                                                     "apt-get install -y ibverbs-providers")));
  node.files.write("/etc/os-release", "ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"\n");
  EXPECT_THAT(run_check("verbs.provider", node), ElementsAre(is(Status::fail, "", "dnf install -y libibverbs")));
}

TEST(VerbsChain, NoLibibverbs) {
  FakeNode node;
  node.kernel.listed = Unseen{Gap::absent, "libibverbs.so.1: cannot open shared object file"};
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("verbs.library", Status::fail, "libibverbs is missing")));
}

TEST(VerbsChain, AProviderThatDoesNotLoad) {
  FakeNode node;
  node.kernel.listed->clear();
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("verbs.open", Status::fail, "does not list mlx5_0")));
  node.run.passive = true;
  EXPECT_THAT(run_check("verbs.open", node), ElementsAre(is(Status::fail, "does not list")));
}

TEST(VerbsChain, PassiveOpensNothing) {
  FakeNode node;
  node.run.passive = true;
  node.kernel.ports["mlx5_0"] = Unseen{Gap::failed, "must not be asked"};
  const Report report = node.judge();
  EXPECT_EQ(report.verdict, Verdict::pass);
  EXPECT_THAT(findings_of(report, "verbs.objects"), ElementsAre(is(Status::skip)));
  EXPECT_EQ(findings_of(report, "link.rdma-mtu").at(0).evidence, "derived from the interface's MTU");
}

TEST(VerbsChain, AFailedRegistrationIsBlamedOnMemlockOnlyIfThatIsLow) {
  FakeNode node;
  node.kernel.trials["mlx5_0"] = Trial{.error = "ibv_reg_mr: Cannot allocate memory", .error_number = ENOMEM};
  EXPECT_THAT(run_check("verbs.objects", node), ElementsAre(is(Status::fail, "ibv_reg_mr")));
  node.kernel.limit = {.soft_bytes = 0, .hard_bytes = 0};
  EXPECT_THAT(run_check("verbs.objects", node), ElementsAre(is_blocked_by("limits.memlock")));
}

TEST(Memlock, DependsOnSizeAndExemption) {
  constexpr std::uint64_t mib = 1 << 20;
  FakeNode node;
  for (const auto& [bytes, exempt, status] :
       {std::tuple{8 * mib, false, Status::fail}, std::tuple{8 * mib, true, Status::warn},
        std::tuple{1024 * mib, false, Status::warn}, std::tuple{65536 * mib, false, Status::pass}}) {
    node.kernel.limit.soft_bytes = bytes;
    node.kernel.limit.exempt = exempt;
    EXPECT_THAT(run_check("limits.memlock", node), ElementsAre(is(status))) << bytes << " " << exempt;
  }
}

TEST(VerbsChain, AMissingDeviceNodeIsTheCause) {
  FakeNode node;
  node.files.remove("/dev/infiniband/uverbs0");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("driver.device-nodes", Status::fail, "uverbs0 is missing", "--device")));
}

TEST(VerbsChain, AReadThatStalledIsNamed) {
  Report report = FakeNode().judge({"driver.responsive"});
  report.inventory.stalled = {"eth2"};
  judge_report(report);
  EXPECT_THAT(report.findings, ElementsAre(is(Status::unknown, "did not return in time", "dmesg")));
}

}  // namespace
}  // namespace rocecheck::test::verbs_test
