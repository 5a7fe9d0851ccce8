// memlock for logins and for services. The lab holds the readers against the real PAM and systemd.
#include "core/judge.h"
#include "core/profiles.h"
#include "formats/ini.h"
#include "formats/systemd.h"
#include "node/parsers/pam_limits.h"
#include "rocecheck/probe.h"
#include "support/evidence.h"
#include "support/findings.h"
#include "system/files.h"
#include "workloads/ceph/parsers/ceph_conf.h"

namespace rocecheck::test::limits_test {
namespace {

using enum Status;

FakeNode with_limits(const std::string& lines) {
  FakeNode node;
  node.files.write("/etc/debian_version", "12\n");
  node.files.write("/etc/security/limits.conf", lines);
  node.files.write("/lib/systemd/systemd", "");
  return node;
}

/// Judges its files alone, as for an image.
std::vector<Finding> in_image(const std::string& id, const FakeNode& node) {
  Report report{.run = node.run};
  report.run.scopes = {Scope::image};
  report.run.selection = {id};
  const Profiles profiles = profiles_for(report.run);
  collect({node.files, Kernel(), report.run, profiles}, needed_probes(report.run), report.inventory);
  judge_report(report);
  return report.findings;
}

TEST(LoginLimits, AMissingEntryWarnsOnlyWhereNoProcessShowsTheLimit) {
  const FakeNode node = with_limits("# nothing\n");
  EXPECT_EQ(node.judge().verdict, Verdict::pass);
  EXPECT_THAT(in_image("limits.login", node),
              ElementsAre(is(warn, "no line of limits.conf", "'root - memlock unlimited'")));
}

TEST(LoginLimits, HalfAnEntryIsNotEnough) {
  for (const auto& [line, message] :
       {std::pair{"* soft memlock unlimited", "only the soft"},
        {"* hard memlock unlimited", "only the hard"},
        {"* - memlock 64G", "64 KiB"},
        {"* - memlock unlimited\n* hard memlock 8192", "8 MiB from /etc/security/limits.conf:2"}}) {
    EXPECT_THAT(run_check("limits.login", with_limits(line)), ElementsAre(is(warn, message)));
  }
}

TEST(LoginLimits, AWildcardMissesRootOnDebian) {
  FakeNode node = with_limits("* - memlock unlimited\n");
  EXPECT_THAT(run_check("limits.login", node), ElementsAre(is(pass)));
  EXPECT_THAT(in_image("limits.login", node), ElementsAre(is(warn, "does not apply to root")));
  node.files.write("/etc/security/limits.d/rdma.conf", "root - memlock unlimited\n");
  EXPECT_THAT(in_image("limits.login", node), ElementsAre(is(pass)));
}

TEST(LoginLimits, TheCallersGroupCounts) {
  FakeNode node = with_limits("* - memlock 64\n@rdma - memlock unlimited\n");
  node.files.write("/proc/self/status", "Name:\trocecheck\nUid:\t1000\t1000\t1000\t1000\n");
  node.files.write("/etc/passwd", "user:x:1000:1000::/:/bin/sh\n");
  EXPECT_THAT(run_check("limits.login", node), ElementsAre(is(warn, "user gets memlock 64 KiB", "user - memlock")));
  node.files.write("/etc/group", "rdma:x:900:other,user\n");
  EXPECT_THAT(run_check("limits.login", node), ElementsAre(is(pass)));
}

TEST(LoginLimits, PamMustLoadTheModuleAndMayNameAnotherFile) {
  FakeNode node = with_limits("* - memlock unlimited\n");
  node.files.write("/etc/pam.d/sshd", "session include password-auth\n");
  node.files.write("/etc/pam.d/password-auth", "#session required pam_limits.so\n");
  EXPECT_THAT(run_check("limits.login", node), ElementsAre(is(warn, "/etc/pam.d/sshd does not load pam_limits")));
  node.files.write("/etc/pam.d/password-auth", "session required pam_limits.so conf=/etc/other\n");
  node.files.write("/etc/other", "* - memlock 64\n");
  EXPECT_THAT(run_check("limits.login", node), ElementsAre(is(warn, "/etc/other:1", ">>/etc/other")));
}

TEST(LoginLimits, AnUnreadableFileIsUnknown) {
  FakeNode node = with_limits("* - memlock unlimited\n");
  node.files.write("/etc/security/limits.d/site.conf", "* - memlock 64\n");
  node.files.deny("/etc/security/limits.d/site.conf", EACCES);
  EXPECT_THAT(run_check("limits.login", node), ElementsAre(is(unknown, "site.conf")));
}

TEST(ServiceLimits, LimitsConfDoesNothingForThem) {
  FakeNode node = with_limits("* - memlock unlimited\n");
  EXPECT_THAT(in_image("limits.services", node),
              ElementsAre(is(warn, "systemd's default", "DefaultLimitMEMLOCK=infinity")));
  node.files.write("/etc/systemd/system.conf.d/rdma.conf", "[Manager]\nDefaultLimitMEMLOCK=unlimited\n");
  EXPECT_THAT(in_image("limits.services", node), ElementsAre(is(warn)));
  node.files.write("/etc/systemd/system.conf.d/rdma.conf", "[Manager]\nDefaultLimitMEMLOCK=infinity\n");
  EXPECT_THAT(in_image("limits.services", node), ElementsAre(is(pass)));
}

TEST(ServiceLimits, ALauncherIsJudgedByItsOwnUnit) {
  FakeNode node = with_limits("");
  node.files.write("/lib/systemd/system/slurmd.service", "[Service]\nLimitMEMLOCK=infinity\n");
  EXPECT_THAT(in_image("limits.services", node), ElementsAre(is(pass)));
  node.files.write("/etc/systemd/system/slurmd.service.d/a.conf", "[Service]\nLimitMEMLOCK=64K\n");
  EXPECT_THAT(in_image("limits.services", node),
              ElementsAre(is(warn, "64 KiB", "slurmd.service.d/a_90-rdma-memlock.conf")));
}

TEST(ServiceLimits, TheDropInOfAnAliasApplies) {
  FakeNode node = with_limits("");
  node.files.write("/lib/systemd/system/slurmd.service", "[Service]\nLimitMEMLOCK=infinity\n");
  node.files.write("/etc/systemd/system/batch.service.d/a.conf", "[Service]\nLimitMEMLOCK=64K\n");
  EXPECT_THAT(in_image("limits.services", node), ElementsAre(is(pass)));
  node.files.symlink("/etc/systemd/system/batch.service", "/lib/systemd/system/slurmd.service");
  EXPECT_THAT(in_image("limits.services", node), ElementsAre(is(warn, "64 KiB")));
}

TEST(Readers, TextThatIsCutAnywhereLosesOnlyItsEnd) {
  const std::string text = "[global]\nms_type=\"a\\\"\" \\\n'b'\r\n* - memlock 1.5G:\\\\\n[x\n=\\";
  const std::size_t first_entry = text.find('=');
  for (std::size_t length = 0; length <= text.size(); ++length) {
    const std::string part = text.substr(0, length);
    EXPECT_EQ(parse_ini(part, "f").entries.empty(), length <= first_entry) << part;
    EXPECT_EQ(parse_environment_file(part, "f").empty(), length <= first_entry) << part;
    EXPECT_EQ(parse_ceph_conf(part, "f").sections.empty(), length <= first_entry) << part;
    EXPECT_EQ(parse_limits(part, "f").size(),
              length > text.find("1.5") || part.ends_with("* -") || part.ends_with("* - "))
        << part;
    EXPECT_EQ(systemd_words(part).empty(), length == 0) << part;
  }
}

TEST(LoginLimits, APamStackThatWasNotReadIsNoPass) {
  FakeNode node = with_limits("* - memlock unlimited\nroot - memlock unlimited\n");
  node.files.write("/etc/pam.d/sshd", "session required pam_limits.so\n");
  EXPECT_THAT(run_check("limits.login", node), ElementsAre(is(Status::pass)));
  node.files.deny("/etc/pam.d/sshd", EACCES);
  EXPECT_THAT(run_check("limits.login", node), ElementsAre(is(Status::unknown, "/etc/pam.d/sshd")));
}

TEST(LoginLimits, TheProcessGetsTheSameFixAsItsLogin) {
  FakeNode node = with_limits("");
  node.files.write("/etc/security/limits.d/zz-site.conf", "* - memlock 64\n");
  node.kernel.limit = Memlock{.soft_bytes = 65536, .hard_bytes = 65536};
  const Report report = node.judge();
  const std::string command = findings_of(report, "limits.memlock").at(0).step.value().command;
  EXPECT_THAT(command, HasSubstr("zz-site_99-rdma-memlock.conf"));
  EXPECT_EQ(command, findings_of(report, "limits.login").at(0).step.value().command);
}

TEST(ServiceLimits, AnUnreadableSettingIsUnknown) {
  FakeNode node = with_limits("");
  node.files.write("/etc/systemd/system.conf", "[Manager]\nDefaultLimitMEMLOCK=infinity\n");
  node.files.deny("/etc/systemd/system.conf", EACCES);
  EXPECT_THAT(in_image("limits.services", node), Contains(is(unknown, "system.conf")));
}

}  // namespace
}  // namespace rocecheck::test::limits_test
