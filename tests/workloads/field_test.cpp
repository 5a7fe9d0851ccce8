// Failures that people have reported, each planted on a synthetic node and judged by every check.
#include <fmt/format.h>

#include "node/nodes.h"
#include "workloads/model/job.h"

namespace rocecheck::test::workloads_field_test {
namespace {

FakeNode ipv6_only() { return FakeNode({{.address = "2001:db8::10/64"}}); }

void add_wheel(FakeNode& node, const std::string& name) {
  node.files.make_directory("/opt/venv/lib/python3.12/site-packages/" + name + ".dist-info");
}

// github.com/kvcache-ai/Mooncake/pull/113
TEST(Field, TheRoceV1TwinOfTheRightAddress) {
  FakeNode node = bonded();
  use_env_file(node, "MC_IB_TC=106\nMC_GID_INDEX=2");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("gid.job-index", Status::fail, "the RoCE v1 entry of 192.0.2.1", "MC_GID_INDEX=3")));
  use_env_file(node, "VIRTUAL_ENV=/opt/venv");
  add_wheel(node, "mooncake_transfer_engine-0.3.0");
  EXPECT_THAT(run_check("verbs.known-issues", node),
              ElementsAre(is(Status::unknown, "takes the first IPv4 GID", "MC_GID_INDEX")));
}

// github.com/NVIDIA/nccl/issues/426
TEST(Field, AnOldNcclOnTheDefaultGid) {
  FakeNode node;
  use_env_file(node, "NCCL_IB_TC=106");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  node.files.write("/usr/lib/x86_64-linux-gnu/libnccl.so.2.7.8", "\177ELF");
  node.files.symlink("/usr/lib/x86_64-linux-gnu/libnccl.so.2", "libnccl.so.2.7.8");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nccl.gid", Status::fail, "index 0 (the default of NCCL 2.7.8), the link-local RoCE v1",
                             "NCCL_IB_GID_INDEX=3")));
}

// github.com/openucx/ucx/issues/2346, as far as the host shows it.
TEST(Field, UcxOnAHostThatIsNotLossless) {
  FakeNode node({{.lossless = false}});
  use_env_file(node, "UCX_NET_DEVICES=mlx5_0:1");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("qos.pfc", Status::fail, "PFC is off on eth2")));
}

// github.com/tensorflow/tensorflow/pull/9432
TEST(Field, APathMtuOf4096OnA1500ByteNetwork) {
  FakeNode node({{.mtu = 1500}});
  use_env_file(node, "UCX_IB_PATH_MTU=4096");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("link.rdma-mtu", Status::fail, "1024 because eth2 has MTU 1500")));
  node.set_policy(R"("mtu": 1500)");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("ucx.mtu", Status::fail, "larger packets than the port's RDMA MTU of 1024")));
}

// github.com/uccl-project/uccl/pull/803
TEST(Field, AnIpv6FabricAndAPickerThatWantsIpv4) {
  FakeNode node = ipv6_only();
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  add_wheel(node, "uccl-0.0.1");
  use_env_file(node, "VIRTUAL_ENV=/opt/venv");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("verbs.known-issues", Status::warn, "only for an IPv4 GID", "UCCL_IB_GID_INDEX")));
  use_env_file(node, "NCCL_IB_TC=106");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nccl.gid", Status::fail, "looks for IPv4 unless", "NCCL_IB_GID_INDEX=3")));
  use_env_file(node, "NCCL_IB_TC=106\nNCCL_IB_ADDR_FAMILY=AF_INET6");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  use_env_file(node, "UCX_TLS=rc");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("ucx.gid", Status::warn, "index 1 (its own choice before 1.21), the link-local")));
  node.files.write("/var/lib/dpkg/status", "Package: libucx0\nStatus: install ok installed\nVersion: 1.17.0-1\n\n");
  EXPECT_THAT(run_check("ucx.gid", node),
              ElementsAre(is(Status::fail, "index 1 (its own choice), the link-local", "UCX_IB_GID_INDEX=3")));
  node.files.write("/var/lib/dpkg/status", "Package: libucx0\nStatus: install ok installed\nVersion: 1.21.0-1\n\n");
  EXPECT_THAT(run_check("ucx.gid", node), ElementsAre(is(Status::pass, "index 3")));
}

// github.com/getainode/ainode/pull/89
TEST(Field, TheDeviceListHasPortsOffTheClusterNetwork) {
  FakeNode node({{},
                 {.device = "mlx5_1", .netdev = "eth3", .pci = "0000:5e:00.0", .address = "198.51.100.1/30"},
                 {.device = "mlx5_2", .netdev = "eth4", .pci = "0000:86:00.0", .address = "169.254.7.7/16"}});
  node.kernel.routes->routes = {{.destination = "192.0.2.0/24", .netdev = "eth2"},
                                {.destination = "198.51.100.0/30", .netdev = "eth3"}};
  use_env_file(node, "NCCL_IB_TC=106\nNCCL_IB_HCA=mlx5_0,mlx5_1,mlx5_2");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("gid.address", Status::fail, "eth4 has no IP address but link-local"),
                          is("nccl.rails", Status::warn, "eth2 has no route to 198.51.100.0/30")));
  node.set_policy(R"("ports": [{"match": {"name": "eth[34]"}, "role": "unused"}])");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nccl.devices", Status::fail, "leaves out of the fabric", "NCCL_IB_HCA==mlx5_0:1."),
                          is("nccl.devices", Status::fail, "only a self-assigned address")));
}

// github.com/NVIDIA/nccl/issues/1573
TEST(Field, APodsGidTableStartsWithHoles) {
  FakeNode node = pod_with_macvlan();
  set_environment(node, {"NCCL_IB_TC=106", "NCCL_VERSION=2.23.4-1"});
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nccl.known-issues", Status::warn, "2.23.4 gives up when the GID table starts", "2.26")));
  set_environment(node, {"NCCL_IB_TC=106", "NCCL_VERSION=2.26.2-1"});
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  set_environment(node, {"NCCL_IB_GID_INDEX=3"});
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nccl.gid", Status::fail, "which is empty", "NCCL_IB_GID_INDEX=7")));
  set_environment(node, {"NCCL_IB_GID_INDEX=7"});
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nccl.gid", Status::warn, "each container on this adapter gets other indexes")));
}

// github.com/NVIDIA/nccl/issues/2013 and github.com/ROCm/rccl/issues/1303, as far as one host shows them.
TEST(Field, RailsWithNoWayBetweenThem) {
  FakeNode node = rails(2);
  use_env_file(node, "NCCL_IB_TC=106");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nccl.rails", Status::warn, "rail0 has no route to 198.18.1.0/24", "NCCL_CROSS_NIC=0")));
  use_env_file(node, "NCCL_IB_TC=106\nNCCL_CROSS_NIC=0");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  use_env_file(node, "NCCL_IB_TC=106\nNCCL_CROSS_NIC=0\nNCCL_PXN_DISABLE=1");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("nccl.rails", Status::warn)));
  use_env_file(node, "NCCL_IB_TC=106\nNCCL_CROSS_NIC=1");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("nccl.rails", Status::fail)));
}

// github.com/NVIDIA/nccl/issues/769
TEST(Field, TheLinkLocalV2Gid) {
  FakeNode node = bonded("active-backup 1");
  node.files.write("/etc/nccl.conf", "NCCL_IB_TC=106\nNCCL_IB_GID_INDEX=1\n");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nccl.gid", Status::fail,
                             "(NCCL_IB_GID_INDEX=1 in /etc/nccl.conf:2), the link-local fe80::1", "=3")));
}

// github.com/Mellanox/k8s-rdma-sriov-dev-plugin/issues/18
TEST(Field, APodWithOnlyAnOverlayInterface) {
  EXPECT_THAT(problems(pod_with_overlay().judge()),
              ElementsAre(is("net.namespace", Status::fail, "it has only eth0 (veth)", "macvlan")));
}

// github.com/ai4d-iasc/trixie/issues/81
TEST(Field, BatchJobsGet64KibOfLockedMemory) {
  FakeNode node;
  node.files.make_directory("/etc/slurm");
  add_process(node, 900, "slurmd");
  EXPECT_THAT(run_check("limits.batch-daemon", node), ElementsAre(is(Status::pass, "unlimited")));
  add_process(node, 900, "slurmd", "65536");
  node.files.write("/proc/900/status", "CapEff:\t000001ffffffffff\n");
  node.files.write("/proc/900/cgroup", "0::/system.slice/slurmd.service\n");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("limits.batch-daemon", Status::fail, "64 KiB for the running slurmd",
                             "LimitMEMLOCK=infinity in slurmd.service")));
}

// github.com/kvcache-ai/Mooncake/issues/351
TEST(Field, ExpandableSegmentsWithMooncake) {
  FakeNode node;
  use_env_file(node, "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  use_env_file(node, "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True\nMC_IB_TC=106\nMC_GID_INDEX=3");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("verbs.known-issues", Status::warn, "unable to register GPU memory")));
}

// github.com/NVIDIA/nccl-tests/issues/206
TEST(Field, TheLockedMemoryLimitIsEditedButNotInForce) {
  FakeNode node;
  node.files.write("/etc/security/limits.conf", "* - memlock unlimited\nroot - memlock unlimited\n");
  add_process(node, job_pid, "all_reduce_perf", "8388608");
  node.run.sections.edit(job_request_section).pid = job_pid;
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(AllOf(is("limits.process", Status::fail, "memlock is 8 MiB"),
                                is(Status::fail, "/etc/security/limits.conf:1 is not in force"))));
}

// github.com/ROCm/MAD/pull/200
TEST(Field, AnOldBroadcomProvider) {
  for (const auto& [release, warns] : {std::pair{"39", true}, std::pair{"50", true}, std::pair{"63", false}}) {
    for (const FakeNic& nic : {FakeNic::broadcom(), FakeNic{}}) {
      FakeNode node({nic});
      const std::string file = fmt::format("libibverbs.so.1.14.{}.0", release);
      node.files.write("/usr/lib/x86_64-linux-gnu/" + file, "\177ELF");
      node.files.symlink("/usr/lib/x86_64-linux-gnu/libibverbs.so.1", file);
      if (warns && nic.provider == "bnxt_re") {
        EXPECT_THAT(problems(node.judge()),
                    ElementsAre(is("verbs.known-issues", Status::warn, "several threads make queue pairs", "63")));
      } else {
        EXPECT_THAT(problems(node.judge()), IsEmpty());
      }
    }
  }
}

// github.com/Mellanox/k8s-rdma-shared-dev-plugin/issues/87
TEST(Field, ExclusiveModeWithTheSharedDevicePlugin) {
  FakeNode node;
  node.files.write("/sys/module/ib_core/parameters/netns_mode", "N\n");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
  node.files.make_directory("/var/log/pods/kube-system_rdma-shared-dp-ds-x7k2p_0");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("net.netns-mode", Status::fail, "shared RDMA device plugin",
                                                     "rdma system set netns shared")));
  node.set_policy(R"("containers": {"rdma_netns": "exclusive"})");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
}

// github.com/NVIDIA/nvidia-container-toolkit/issues/1877
TEST(Field, TheImageHasNoLibibverbs) {
  FakeNode node;
  add_container(node);
  node.files.remove("/proc/4242/root/usr/lib/x86_64-linux-gnu/libibverbs.so.1");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("verbs.process", Status::fail, "has no libibverbs")));
  FakeNode inside;
  inside.files.remove("/usr/lib/x86_64-linux-gnu/libibverbs.so.1");
  inside.kernel.listed = Unseen{Gap::absent, "libibverbs.so.1: cannot open shared object file"};
  EXPECT_THAT(problems(inside.judge()), ElementsAre(is("verbs.library", Status::fail, "libibverbs is missing")));
}

// github.com/siderolabs/pkgs/issues/1557
TEST(Field, TheKernelHasTheEthernetDriverAlone) {
  FakeNic nic = FakeNic::broadcom();
  nic.device = "";
  FakeNode node({nic});
  node.files.write("/lib/modules/6.12.0/modules.dep", "kernel/drivers/net/ethernet/broadcom/bnxt/bnxt_en.ko:\n");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nic.rdma-device", Status::fail, "bnxt_re is not installed for kernel 6.12.0")));
}

// github.com/SoftRoCE/rxe-dev/issues/65
TEST(Field, TheProviderIsRegisteredUnderTheWrongPrefix) {
  FakeNode node;
  node.files.remove("/etc/libibverbs.d/mlx5.driver");
  node.files.write("/usr/local/etc/libibverbs.d/mlx5.driver", "driver mlx5\n");
  node.kernel.listed->clear();
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("verbs.provider", Status::fail, "not registered in /etc/libibverbs.d")));
}

// github.com/vllm-project/vllm/pull/42075
TEST(Field, TheDeviceNodesAreNotPassedIn) {
  FakeNode node;
  add_container(node);
  node.files.remove("/proc/4242/root/dev/infiniband");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("verbs.process", Status::fail,
                                                     "no /dev/infiniband/uverbs0, so NCCL and UCX fall back on TCP")));
}

// github.com/NVIDIA/nccl/issues/1957
TEST(Field, GpuInitiatedNetworkingAssumesMtu4096) {
  FakeNode node({{.mtu = 1500}});
  node.set_policy(R"("mtu": 1500)");
  add_container(node, {"NCCL_IB_TC=106"});
  const std::string packages = "/opt/venv/lib/python3.12/site-packages/";
  map_library(node, packages + "nvidia/nccl/lib/libnccl.so.2");
  node.files.make_directory("/proc/4242/root" + packages + "nvidia_nccl_cu12-2.28.9.dist-info");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("nccl.known-issues", Status::warn, "2.28.9 assumes an RDMA MTU of 4096")));
}

// github.com/NVIDIA/nccl/issues/1015
TEST(Field, OneQueuePairUsesOneMemberOfABond) {
  FakeNode node = bonded();
  use_env_file(node, "NCCL_IB_TC=106");
  EXPECT_THAT(problems(node.judge()), ElementsAre(is("nccl.bond", Status::warn, "one of the 2 members of bond0",
                                                     "NCCL_IB_QPS_PER_CONNECTION=2")));
  use_env_file(node, "NCCL_IB_TC=106\nNCCL_IB_QPS_PER_CONNECTION=4");
  EXPECT_THAT(problems(node.judge()), IsEmpty());
}

// github.com/openucx/ucx/issues/11955
TEST(Field, NegotiatedCongestionControlCollapsesABond) {
  FakeNode node = bonded();
  node.files.write("/var/lib/dpkg/status", "Package: ucx\nStatus: install ok installed\nVersion: 1.22.0\n\n");
  use_env_file(node, "UCX_TLS=rc_verbs,self");
  EXPECT_THAT(run_check("ucx.known-issues", node),
              ElementsAre(is(Status::warn, "1.22.0 negotiates another congestion control", "UCX_RC_ECE=0")));
  use_env_file(node, "UCX_TLS=rc_verbs,self\nUCX_RC_ECE=0");
  EXPECT_THAT(run_check("ucx.known-issues", node), ElementsAre(is(Status::pass)));
}

TEST(Provider, ARegistrationThatWasNotReadIsUnknown) {
  FakeNode node;
  node.files.deny("/etc/libibverbs.d/mlx5.driver", EACCES);
  node.kernel.listed->clear();
  EXPECT_THAT(run_check("verbs.provider", node), ElementsAre(is(Status::unknown, "mlx5.driver")));
}

TEST(Provider, OneOfAnotherReleaseDoesNotServeAContainer) {
  FakeNode node;
  add_container(node);
  const std::string folder = "/proc/4242/root/usr/lib/x86_64-linux-gnu/";
  node.files.write(folder + "libibverbs.so.1", std::string("\177ELF lib%s-rdmav34.so") + '\0');
  node.files.remove(folder + "libibverbs");
  node.files.write(folder + "libibverbs/libmlx5-rdmav25.so", "\177ELF");
  EXPECT_THAT(run_check("verbs.process", node), ElementsAre(is(Status::fail, "is for another release")));
}

TEST(Field, SoundSettingsMeetNoKnownIssue) {
  FakeNode node;
  use_env_file(node, "UCX_IB_PATH_MTU=4096\nNCCL_IB_TC=106\nNCCL_IB_GID_INDEX=3\nNCCL_VERSION=2.27.3");
  for (const char* id : {"ucx.mtu", "ucx.known-issues", "nccl.known-issues", "verbs.known-issues"}) {
    EXPECT_THAT(run_check(id, node), ElementsAre(is(Status::pass))) << id;
  }
}

}  // namespace
}  // namespace rocecheck::test::workloads_field_test
