// Ceph's units, variables, logins and running daemons.
#include "workloads/ceph_node.h"

namespace rocecheck::test::ceph_daemons_test {
namespace {

using enum Status;
using ::testing::Field;

TEST(CephUnits, TheFixSortsAfterTheDropInThatItMustBeat) {
  CephNode node;
  node.override_osd("LimitMEMLOCK=64M");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.unit-memlock", fail, "64 MiB from /etc/systemd",
                                                  "ceph-osd@.service.d/override_90-rdma-memlock.conf")));
  node.override_osd("LimitMEMLOCK=4G:infinity");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.unit-memlock", warn, "4 GiB")));
}

TEST(CephUnits, TheManagersDefaultCounts) {
  CephNode node;
  node.files.write("/etc/systemd/system/ceph-osd@.service.d/10-site.conf", "[Service]\nPrivateDevices=no\n");
  node.files.write("/etc/systemd/system.conf", "[Manager]\nDefaultLimitMEMLOCK=infinity\n");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.unit-limits", warn, "lacks LimitCORE=infinity")));
}

TEST(CephUnits, ManyInstancesWithOneFaultGiveOneFailure) {
  CephNode node;
  for (int id = 0; id < 12; ++id) {
    node.files.symlink("/run/systemd/system/ceph-osd.target.wants/ceph-osd@" + std::to_string(id) + ".service",
                       "/dev/null");
  }
  node.override_osd("DeviceAllow=block-* rw");
  EXPECT_THAT(ceph_problems(node),
              ElementsAre(AllOf(is("ceph.unit-devices", fail, "DeviceAllow", "char-infiniband_verbs rw"),
                                Field(&Finding::subject, "osd.0 and 11 more daemons"))));
}

TEST(CephUnits, AMaskedDaemonIsLeftOutAndAnUnreadableOneIsUnknown) {
  CephNode node;
  node.files.deny("/etc/systemd/system/ceph-mon@.service.d/10-site.conf", EACCES);
  EXPECT_THAT(run_check("ceph.unit-memlock", node), Contains(is(unknown, "Permission denied")));
  node.files.symlink("/etc/systemd/system/ceph-mon@.service", "/dev/null");
  EXPECT_THAT(ceph_problems(node), IsEmpty());
}

TEST(CephUnits, AMissingEnvironmentFileStopsTheUnit) {
  CephNode node;
  node.override_osd("EnvironmentFile=/etc/sysconfig/ceph");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.unit-limits", fail, "without /etc/sysconfig/ceph")));
}

TEST(CephOpenibd, ItMattersOnlyWhereItExists) {
  CephNode node;
  EXPECT_THAT(run_check("ceph.openibd", node), ElementsAre(is(skip)));
  node.files.write("/lib/systemd/system/openibd.service", "[Service]\nExecStartPost=/bin/sleep 10\nTimeoutSec=90\n");
  node.override_osd("[Unit]\nAfter=openibd.service\nWants=openibd.service");
  EXPECT_THAT(ceph_problems(node),
              ElementsAre(is("ceph.openibd", warn, "openibd.service in After= or Wants=", "ceph-mon@.service.d"),
                          is("ceph.openibd", warn, "waits 10 s", "sleep 50' TimeoutStartSec=180")));
}

TEST(CephVariables, AnEnvironmentFileIsNoShellScript) {
  CephNode node;
  node.set_variables("UCX_RNDV_THRESH=32k # as advised\nexport UCX_LOG_LEVEL=debug\nUCX_TLS=nonsense");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.ucx-variables", fail, "UCX does not start", "Move the comment"),
                                               is("ceph.ucx-variables", warn, "ignores \"export UCX_LOG_LEVEL=\"")));
}

TEST(CephVariables, WhatTheBuildOverridesIsLeftOut) {
  CephNode node;
  node.files.write("/etc/default/ceph", "UCX_PROTO_ENABLE=true\nUCX_MAX_RNDV_RAILS=9\n");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.rails", warn, "UCX_MAX_RNDV_RAILS=9"),
                                               is("ceph.ucx-variables", fail, "UCX_PROTO_ENABLE=true"),
                                               is("ceph.ucx-variables", warn, "UCX_RNDV_THRESH is not set", "=32k")));
  node.set_build(Build::patched_17);
  EXPECT_THAT(ceph_problems(node), IsEmpty());
}

TEST(CephVariables, HugePagesNeedTheRelocHooks) {
  CephNode node;
  node.set_variables("UCX_MEM_MMAP_HOOK_MODE=none");
  EXPECT_THAT(ceph_problems(node), IsEmpty());
  node.set_variables("TCMALLOC_MEMFS_MALLOC_PATH=/dev/hugepages/osd");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.ucx-variables", warn, "huge pages", "HOOK_MODE=reloc")));
}

TEST(CephVariables, TwoPortsNeedTwoRailsOfEachKind) {
  CephNode node;
  node.configure("ms_async_ucx_device = mlx5_0:1,mlx5_1:1");
  EXPECT_THAT(run_check("ceph.rails", node),
              ElementsAre(is(warn, "UCX_MAX_EAGER_RAILS is not set", "UCX_MAX_EAGER_RAILS=2")));
}

TEST(CephVariables, AClientIsTunedInUcxConf) {
  CephNode node;
  node.files.remove("/lib/systemd/system");
  node.files.remove("/usr/bin/ceph-osd");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.ucx-variables", warn, "not set", ">>/etc/ucx/ucx.conf")));
  node.files.write("/etc/ucx/ucx.conf", "UCX_RNDV_THRESH=32k\nUCX_PROTO_ENABLE=y\n");
  EXPECT_THAT(ceph_problems(node), IsEmpty());
}

TEST(CephModules, TheyMayBeBesideTheLibraryOrInTheNamedDirectory) {
  CephNode node;
  node.set_variables("UCX_MODULE_DIR=/lib64/ucx");
  EXPECT_THAT(ceph_problems(node),
              ElementsAre(is("ceph.ucx-variables", warn, "does not exist", "x86_64-linux-gnu/ucx")));
  node.files.write("/lib64/ucx/libuct_ib.so.0", "ELF");
  node.files.remove("/usr/lib/x86_64-linux-gnu/ucx/libuct_cma.so.0");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.ucx-modules", fail, "lacks the module cma")));
  node.files.write("/lib64/ucx/libuct_cma.so.0", "ELF");
  EXPECT_THAT(ceph_problems(node),
              ElementsAre(AllOf(is("ceph.ucx-modules", fail), Field(&Finding::subject, "client"))));
}

TEST(CephLogins, AWildcardMissesRootOnDebianAlone) {
  CephNode node;
  node.files.write("/etc/security/limits.conf", "* - memlock unlimited\n* - nofile 1048576\n");
  EXPECT_THAT(ceph_problems(node),
              ElementsAre(is("ceph.login-limits", warn, "does not apply to root", "root - memlock unlimited")));
  node.files.remove("/etc/debian_version");
  node.files.write("/etc/os-release", "ID=openEuler\n");
  EXPECT_THAT(ceph_problems(node), IsEmpty());
  node.append("/etc/security/limits.conf", "@ceph soft nofile 4096");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.login-limits", warn, "allows only 4096 open files")));
}

TEST(CephRunning, QueuePairsAreTheProof) {
  CephNode node;
  node.start_osd();
  EXPECT_THAT(problems(node.judge_with({{"RTS", 7}, {"ERR", 1}})), IsEmpty());
  EXPECT_THAT(problems(node.judge_with({}, false)), ElementsAre(is("ceph.queue-pairs", fail, "not using RDMA")));
  EXPECT_THAT(problems(node.judge_with({}, true)), ElementsAre(is("ceph.queue-pairs", unknown, "has no connection")));
  node.set_build(Build::stock);
  EXPECT_THAT(problems(node.judge_with({}, false)), ElementsAre(is("ceph.build", fail)));
}

TEST(CephRunning, ANewVariableNeedsARestart) {
  CephNode node;
  node.start_osd();
  node.set_variables("UCX_MAX_EAGER_RAILS=2");
  EXPECT_THAT(problems(node.judge_with({{"RTS", 1}})),
              ElementsAre(is("ceph.restarted", warn, "no UCX_MAX_EAGER_RAILS=2")));
}

TEST(CephRunning, ADaemonStartedByHandHasItsShellsLimit) {
  CephNode node;
  node.start_osd("8388608", "session-1.scope");
  EXPECT_THAT(problems(node.judge_with({{"RTS", 1}})), ElementsAre(is("ceph.restarted", fail, "8 MiB", "by its unit")));
}

TEST(CephInTheField, AServiceDoesNotReadLimitsConf) {
  CephNode node;
  node.files.write("/etc/systemd/system/ceph-osd@.service.d/10-site.conf",
                   "[Service]\nPrivateDevices=no\nLimitCORE=infinity\n");
  node.start_osd("65536");
  EXPECT_THAT(problems(node.judge_with({{"RTS", 1}})), ElementsAre(is("ceph.unit-memlock", fail, "systemd's default")));
}

TEST(CephInTheField, ALimitIsEditedButNotInForce) {
  CephNode node;
  node.start_osd("8388608");
  EXPECT_THAT(
      problems(node.judge_with({{"RTS", 1}})),
      ElementsAre(is("ceph.restarted", fail, "still runs with memlock 8 MiB", "systemctl restart ceph-osd@3.service")));
}

TEST(CephInTheField, TheDeviceNodesAreNotPassedIn) {
  CephNode node;
  node.start_osd();
  node.files.remove("/proc/300/root/dev/infiniband");
  EXPECT_THAT(problems(node.judge_with({}, false)), ElementsAre(is("ceph.restarted", fail, "no /dev/infiniband")));
  node.override_osd("PrivateDevices=yes");
  EXPECT_THAT(problems(node.judge_with({}, false)), ElementsAre(is("ceph.unit-devices", fail, "PrivateDevices=yes")));
}

TEST(CephInTheField, QueuePairsAreNotRebuiltAfterAFlap) {
  CephNode node;
  node.start_osd();
  EXPECT_THAT(problems(node.judge_with({{"ERR", 5}})), ElementsAre(is("ceph.queue-pairs", warn, "have failed")));
}

TEST(CephVariables, AUcxConfThatWasNotReadIsUnknown) {
  CephNode node;
  node.files.write("/etc/ucx/ucx.conf", "UCX_RNDV_THRESH=32k\n");
  node.files.deny("/etc/ucx/ucx.conf", EACCES);
  EXPECT_THAT(run_check("ceph.ucx-variables", node), ElementsAre(is(Status::unknown, "ucx.conf")));
}

TEST(CephVariables, ExcludedPortsAreNoRails) {
  CephNode node;
  node.configure("ms_async_ucx_device = ^mlx5_8:1,mlx5_9:1");
  EXPECT_THAT(run_check("ceph.rails", node), ElementsAre(is(Status::pass, "suit 1 port")));
  node.configure("ms_async_ucx_device = ^mlx5_0:1");
  EXPECT_THAT(run_check("ceph.rails", node), ElementsAre(is(Status::skip, "no port that it selects")));
}

}  // namespace
}  // namespace rocecheck::test::ceph_daemons_test
