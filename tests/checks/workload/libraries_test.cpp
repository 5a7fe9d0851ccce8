#include <fmt/format.h>

#include "core/render/renderer.h"
#include "fleet/cluster.h"
#include "image/fake_image.h"
#include "node/nodes.h"
#include "support/evidence.h"
#include "support/findings.h"
#include "workloads/model/facts.h"
#include "workloads/model/job.h"

namespace rocecheck::test::workload_libraries_test {
namespace {

constexpr Status fail = Status::fail;
constexpr Status warn = Status::warn;
const std::string libraries = "/usr/lib/x86_64-linux-gnu/";

std::vector<Finding> faults_with(FakeNode& node, const std::string& variables) {
  use_env_file(node, variables);
  return problems(node.judge({"workload", "nccl", "ucx.settings", "ucx.gid", "qos.class"}));
}

FakeNode with_mpi(const FakeNic& nic) {
  FakeNode node({nic});
  node.run.workloads = {"mpi"};
  node.files.write(libraries + "libmpi.so.40", "\177ELF libucp.so.0");
  for (const char* name : {"libucp.so.0", "ucx/libuct_ib.so.0"}) {
    node.files.write(libraries + name, "\177ELF");
  }
  return node;
}

TEST(OpenMpi, TakesUcxOnlyOnListedDriversUnlessTold) {
  FakeNode connectx = with_mpi({});
  EXPECT_THAT(faults_with(connectx, "A=1"), IsEmpty());
  EXPECT_THAT(faults_with(connectx, "UCX_TLS=tcp"), ElementsAre(is("ucx.settings", fail)));
  connectx.files.write("/etc/openmpi/openmpi-mca-params.conf", "pml = ^ucx\n");
  EXPECT_THAT(faults_with(connectx, "A=1"),
              ElementsAre(is("workload.fallback", fail, "mca-params.conf:1 leaves out ucx")));
  EXPECT_THAT(faults_with(connectx, "OMPI_MCA_pml=ucx"), IsEmpty());

  FakeNode broadcom = with_mpi(FakeNic::broadcom());
  EXPECT_THAT(faults_with(broadcom, "A=1"),
              ElementsAre(is("workload.fallback", fail, "ob1 over TCP", "OMPI_MCA_pml=ucx")));
  EXPECT_THAT(faults_with(broadcom, "OMPI_MCA_opal_common_ucx_devices=any"), IsEmpty());
  broadcom.files.write(libraries + "libmpi.so.40", "\177ELF");
  EXPECT_THAT(faults_with(broadcom, "OMPI_MCA_pml=ucx"), ElementsAre(is("workload.load", fail, "built without UCX")));
}

TEST(OpenMpi, MayLaunchAnNcclJobOverTcp) {
  FakeNode node = with_mpi({});
  node.run.workloads.clear();
  EXPECT_THAT(faults_with(node, "OMPI_MCA_pml=ob1\nNCCL_IB_TC=106"), IsEmpty());
  EXPECT_THAT(faults_with(node, "OMPI_MCA_pml=ob1"), ElementsAre(is("workload.fallback", warn)));
}

TEST(Libfabric, FallsBackWhenVerbsIsLeftOutOrHasNoPort) {
  FakeNode node;
  node.run.workloads = {"libfabric"};
  node.files.write(libraries + "libfabric.so.1", "\177ELF librdmacm.so.1");
  EXPECT_THAT(faults_with(node, "FI_PROVIDER='verbs;ofi_rxm'\nFI_VERBS_IFACE=eth"), IsEmpty());
  EXPECT_THAT(faults_with(node, "FI_PROVIDER=^verbs"), ElementsAre(is("workload.fallback", fail, "leaves out verbs")));
  EXPECT_THAT(faults_with(node, "FI_VERBS_IFACE=ib0"), ElementsAre(is("workload.fallback", fail, "the tcp provider")));
  node.files.write(libraries + "libfabric.so.1", "\177ELF");
  EXPECT_THAT(faults_with(node, "A=1"), ElementsAre(is("workload.load", fail, "no verbs provider")));
}

TEST(Rccl, ReadsItsOwnFileAndOldReleasesTakeGid0) {
  FakeNode node;
  node.run.workloads = {"rccl"};
  node.files.write("/opt/rocm/lib/librccl.so.1.0.60202", "\177ELF");
  node.files.symlink("/opt/rocm/lib/librccl.so.1", "librccl.so.1.0.60202");
  node.files.write("/etc/nccl.conf", "NCCL_IB_GID_INDEX=3\n");
  EXPECT_THAT(faults_with(node, "NCCL_IB_TC=106"), ElementsAre(is("nccl.gid", fail, "the RCCL of ROCm 6.2")));
  node.files.write("/etc/rccl.conf", "NCCL_IB_GID_INDEX=3\n");
  EXPECT_THAT(faults_with(node, "NCCL_IB_TC=106"), IsEmpty());
}

TEST(Nvshmem, NeedsItsOwnClassDevicesAndDriverOption) {
  FakeNode node;
  node.files.write("/proc/driver/nvidia/params", "RegistryDwords: \"\"\n");
  const std::string good = "NVSHMEM_IB_TRAFFIC_CLASS=106\n";
  EXPECT_THAT(faults_with(node, good), IsEmpty());
  EXPECT_THAT(run_check("workload.gid", node), ElementsAre(is(Status::pass, "GID index 3")));
  EXPECT_THAT(faults_with(node, "NVSHMEM_HCA_LIST=mlx5_0:1"),
              ElementsAre(is("qos.class", fail, "", "NVSHMEM_IB_TRAFFIC_CLASS=106")));
  EXPECT_THAT(faults_with(node, good + "NVSHMEM_HCA_LIST=mlx5_4"),
              ElementsAre(is("workload.devices", fail, "names no RDMA port")));
  EXPECT_THAT(faults_with(node, good + "NVSHMEM_IB_ADDR_FAMILY=AF_INET6"),
              ElementsAre(is("workload.gid", fail, "link-local")));
  EXPECT_THAT(faults_with(node, good + "NVSHMEM_IB_ENABLE_IBGDA=1"),
              ElementsAre(is("workload.load", warn, "PeerMappingOverride")));
  node.files.make_directory("/sys/module/gdrdrv");
  EXPECT_THAT(faults_with(node, good + "NVSHMEM_IB_ENABLE_IBGDA=1"), IsEmpty());
}

TEST(Mooncake, ItsStoreDefaultsToTcpAndItBorrowsNcclsIndex) {
  FakeNode node;
  node.files.write("/etc/store.json", R"({"device_name": "mlx5_0"})");
  EXPECT_THAT(faults_with(node, "MC_IB_TC=106\nMOONCAKE_CONFIG_PATH=/etc/store.json"),
              ElementsAre(is("workload.fallback", fail, "by default makes its store use TCP")));
  EXPECT_THAT(faults_with(node, "MC_FORCE_TCP=0"), ElementsAre(is("workload.fallback", fail, "whatever the value")));
  use_env_file(node, "MC_IB_TC=106\nNCCL_IB_GID_INDEX=0");
  EXPECT_THAT(run_check("workload.gid", node), ElementsAre(is(fail, "Mooncake will use GID index 0")));
}

TEST(UcxTransports, MustExistOnTheAdapterAndBeAbleToConnect) {
  FakeNode broadcom({FakeNic::broadcom()});
  for (const char* list : {"UCX_TLS=dc_x,sm", "UCX_TLS=^rc,ud"}) {
    EXPECT_THAT(faults_with(broadcom, list), ElementsAre(is("ucx.settings", fail, "a bnxt_re adapter lacks")));
  }
  FakeNode connectx;
  EXPECT_THAT(faults_with(connectx, "UCX_TLS=dc_x,sm"), IsEmpty());
  EXPECT_THAT(faults_with(connectx, "UCX_TLS=rc_verbs,self"), ElementsAre(is("ucx.settings", warn, "auxiliary")));
}

TEST(UcxInstall, IsFoundInTheJobsLibraryPath) {
  FakeNode node;
  node.run.workloads = {"ucx"};
  for (const char* name : {"libucp", "ucx/libuct_ib", "ucx/libuct_rdmacm", "ucx/libuct_cma"}) {
    node.files.write(fmt::format("/apps/lib/{}.so.0", name), "\177ELF");
  }
  use_env_file(node, "LD_LIBRARY_PATH=/apps/lib");
  EXPECT_THAT(run_check("ucx.installed", node), ElementsAre(is(Status::pass)));
}

TEST(Nccl, LoopbackAndQuotedNumbersAreTakenAsNcclTakesThem) {
  FakeNode node;
  EXPECT_THAT(faults_with(node, "NCCL_IB_TC=106\nNCCL_SOCKET_IFNAME=^docker0"),
              ElementsAre(is("nccl.bootstrap", fail, "127.0.0.1")));
  node.files.write("/etc/nccl.conf", "NCCL_IB_GID_INDEX=\"3\"\n");
  EXPECT_THAT(faults_with(node, "NCCL_IB_TC=106"), Contains(is("nccl.gid", fail, "GID index 0")));
}

TEST(Nccl, ARingWithoutASwitchNeedsRoutingBySubnet) {
  for (const bool by_subnet : {false, true}) {
    const Cluster cluster(0);
    for (int number = 1; number <= 3; ++number) {
      cluster.save(node_report(
          number, 2,
          [&](FakeNic& nic, int rail) { nic.address = fmt::format("198.18.{}.{}/24", (number + rail) % 3, number); },
          [&](FakeNode& node) {
            use_env_file(node, fmt::format("NCCL_IB_TC=106\nNCCL_IB_SUBNET_AWARE_ROUTING={:d}", by_subnet));
          }));
    }
    const Report report = cluster.merge();
    tally(report);
    EXPECT_THAT(findings_of(report, "nccl.subnets"), ElementsAre(is(by_subnet ? Status::pass : warn)));
  }
}

TEST(Junit, SeveralFindingsOnOnePortHaveNamesOfTheirOwn) {
  FakeNode node;
  use_env_file(node, "UCX_RC_GID_INDEX=3\nUCX_UD_GID_INDEX=0");
  const std::string xml = find_registered<Renderer>("junit")->render(node.judge({"ucx.gid"}), {});
  EXPECT_THAT(xml, AllOf(HasSubstr(R"(name="ucx.gid mlx5_0/1")"), HasSubstr(R"(name="ucx.gid mlx5_0/1 #2")")));
}

TEST(ImageSettings, ComeFromItsFilesAndItsContainersEnvironment) {
  FakeImage image = FakeImage::debian();
  image.run.workloads = {"nccl"};
  image.run.root = "image";
  image.files.write("/.singularity.d/env/10-docker2singularity.sh",
                    "export NCCL_IB_DISABLE=\"${NCCL_IB_DISABLE:-\"1\"}\"\n");
  EXPECT_THAT(image.check("nccl.settings"), ElementsAre(is(fail, "NCCL_IB_DISABLE=1")));
}

TEST(ImageBoot, AUnitThatCannotRunSetsNothing) {
  for (const auto& [lines, message] : std::vector<std::pair<std::string, std::string>>{
           {"ExecStart=/usr/sbin/cma_roce_tos -d mlx5_0 -t 106", "cma_roce_tos is not installed"},
           {"ExecStart=/bin/echo 106 > /sys/class/infiniband/mlx5_0/tc/1/traffic_class", "systemd is no shell"},
           {"ExecStart=/usr/bin/gone\nExecStart=/bin/sh -c 'echo 106 > "
            "/sys/class/infiniband/mlx5_0/tc/1/traffic_class'",
            "fails before that line"}}) {
    FakeImage image = FakeImage::debian();
    image.files.write("/bin/echo", "\177ELF");
    image.files.write("/bin/sh", "\177ELF");
    image.add_service("tos.service", lines);
    EXPECT_THAT(image.check("image.boot-tos"), ElementsAre(is(warn, message)));
  }
}

TEST(ImageModules, AVendorsEmptyModuleFails) {
  FakeImage image = FakeImage::debian();
  image.run.profiles = {"intel"};
  image.add_module(debian_kernel, "updates/irdma.ko");
  image.files.write(fmt::format("/lib/modules/{}/updates/irdma.ko", debian_kernel),
                    fmt::format("ELF description=irdma dummy kernel module{0}vermagic={1}{0}", '\0', debian_kernel));
  EXPECT_THAT(image.check("image.modules"), ElementsAre(is(fail, "irdma is an empty stand-in")));
}

TEST(OpenMpi, ItsUcxLayerHasAPriorityAndAListOfTransports) {
  FakeNode node = with_mpi({});
  EXPECT_THAT(faults_with(node, "OMPI_MCA_pml_ucx_priority=10"),
              ElementsAre(is("workload.fallback", fail, "below ob1")));
  EXPECT_THAT(faults_with(node, "OMPI_MCA_pml_ucx_priority=10\nOMPI_MCA_pml=ucx"), IsEmpty());
  EXPECT_THAT(faults_with(node, "OMPI_MCA_opal_common_ucx_tls=cuda_ipc"),
              ElementsAre(is("workload.fallback", fail, "no RDMA transport")));
  EXPECT_THAT(faults_with(node, "OMPI_MCA_pml_ucx_tls=any"), IsEmpty());
}

TEST(OpenMpi, AnOlderReleaseIsFoundByItsOwnName) {
  FakeNode node = with_mpi(FakeNic::broadcom());
  node.files.remove(libraries + "libmpi.so.40");
  node.files.write(libraries + "libmpi.so.20", "\177ELF libucp.so.0");
  EXPECT_THAT(faults_with(node, "A=1"), IsEmpty());
}

TEST(Libfabric, ItsLayersNeedAGidAndALargeCompletionQueue) {
  FakeNode node;
  node.run.workloads = {"libfabric"};
  node.files.write(libraries + "libfabric.so.1", "\177ELF librdmacm.so.1");
  node.kernel.ports["mlx5_0"]->at(1).limits = DeviceLimits{.max_cqe = 32767};
  EXPECT_THAT(faults_with(node, "FI_PROVIDER='verbs;ofi_rxd'"),
              ElementsAre(is("workload.gid", warn, "index 0", "FI_VERBS_GID_IDX=3")));
  EXPECT_THAT(faults_with(node, "FI_PROVIDER='verbs;ofi_rxd'\nFI_VERBS_GID_IDX=3"), IsEmpty());
  EXPECT_THAT(faults_with(node, "FI_PROVIDER='verbs;ofi_rxm'"),
              ElementsAre(is("workload.limits", fail, "32767", "at most 127")));
  EXPECT_THAT(faults_with(node, "FI_PROVIDER='verbs;ofi_rxm'\nFI_UNIVERSE_SIZE=16"), IsEmpty());
}

void install_ucx(FakeNode& node, const std::string& version) {
  node.files.write("/var/lib/dpkg/status",
                   "Package: libucx0\nStatus: install ok installed\nVersion: " + version + "\n\n");
}

std::vector<Finding> check_with(FakeNode& node, const std::string& id, const std::string& variables) {
  use_env_file(node, variables);
  return run_check(id, node);
}

TEST(Rails, UcxCrossesThemUntilItLooksAtRoutesOrSubnets) {
  FakeNode node = rails(2);
  const auto judged = [&](const std::string& variables) { return check_with(node, "workload.rails", variables); };
  EXPECT_THAT(judged("UCX_TLS=rc"), ElementsAre(is(Status::unknown, "older than 1.19")));
  install_ucx(node, "1.17.0-1");
  for (const char* in_vain : {"UCX_TLS=rc", "UCX_MAX_RNDV_RAILS=1", "UCX_IB_ROCE_REACHABILITY_MODE=local_subnet"}) {
    EXPECT_THAT(judged(in_vain), ElementsAre(is(warn, "rail0 has no route to 198.18.1.0/24", "LOCAL_SUBNET=y")));
  }
  const std::string by_subnet = "UCX_IB_ROCE_LOCAL_SUBNET=y\n";
  EXPECT_THAT(judged(by_subnet), ElementsAre(is(Status::pass)));
  EXPECT_THAT(judged(by_subnet + "UCX_IB_ROCE_SUBNET_PREFIX_LEN=24"), ElementsAre(is(Status::pass)));
  EXPECT_THAT(judged(by_subnet + "UCX_IB_ROCE_SUBNET_PREFIX_LEN=16"), ElementsAre(is(warn, "PREFIX_LEN=16")));
  EXPECT_THAT(judged("UCX_NET_DEVICES=mlx5_0:1"), ElementsAre(is(Status::skip)));
  install_ucx(node, "1.19.0-1");
  EXPECT_THAT(judged("UCX_TLS=rc"), ElementsAre(is(Status::pass)));
  EXPECT_THAT(judged("UCX_IB_ROCE_REACHABILITY_MODE=all"), ElementsAre(is(warn, "MODE=all")));
  for (const char* netdev : {"rail0", "rail1"}) {
    node.kernel.routes->routes.push_back({.destination = "198.18.0.0/16", .netdev = netdev});
  }
  EXPECT_THAT(judged("UCX_IB_ROCE_REACHABILITY_MODE=all"), ElementsAre(is(Status::pass, "each of the 2 rails")));
}

TEST(Rails, OpenMpisSettingsBringUcxIn) {
  FakeNode node = rails(2);
  install_ucx(node, "1.17.0-1");
  node.files.write(libraries + "libmpi.so.40", "\177ELF libucp.so.0");
  EXPECT_THAT(check_with(node, "workload.rails", "OMPI_MCA_pml=ucx"), ElementsAre(is(warn, "UCX may connect")));
  EXPECT_THAT(check_with(node, "workload.rails", "OMPI_MCA_pml=ob1"), ElementsAre(is(Status::skip)));
}

TEST(Rails, NvshmemAndMooncakeCrossThemToo) {
  FakeNode node = rails(2);
  EXPECT_THAT(check_with(node, "workload.rails", "NVSHMEM_IB_SL=0"), ElementsAre(is(warn, "each rank connects")));
  EXPECT_THAT(check_with(node, "workload.rails", "MC_IB_TC=106"), ElementsAre(is(warn, "", "DEST_DEVICE_AFFINITY")));
  EXPECT_THAT(check_with(node, "workload.rails", "MC_ENABLE_DEST_DEVICE_AFFINITY=1"), ElementsAre(is(Status::pass)));
}

TEST(QueuePairs, AJobsSizeAndTransportTellHowManyItNeeds) {
  FakeNode node;
  const auto judged = [&](const std::string& variables) { return check_with(node, "workload.limits", variables); };
  const std::string large = "SLURM_NTASKS=1024\nSLURM_NNODES=16\n";
  EXPECT_THAT(judged(large + "UCX_TLS=rc,sm"), ElementsAre(is(Status::unknown, "limit of mlx5_0 was not seen")));
  node.kernel.ports["mlx5_0"]->at(1).limits = DeviceLimits{.max_qp = 8192};
  EXPECT_THAT(judged(large + "UCX_TLS=rc,sm"), ElementsAre(is(warn, "needs 61440 queue pairs", "add dc or ud")));
  EXPECT_THAT(judged(large + "UCX_TLS=rc,dc"), ElementsAre(is(Status::skip)));
  EXPECT_THAT(judged(large), ElementsAre(is(Status::skip)));
  EXPECT_THAT(judged("WORLD_SIZE=$((NODES * 8))\nLOCAL_WORLD_SIZE=8\nUCX_TLS=rc"), ElementsAre(is(Status::skip)));
  const std::string ibgda = "WORLD_SIZE=64\nLOCAL_WORLD_SIZE=8\nNVSHMEM_IB_ENABLE_IBGDA=1\n";
  EXPECT_THAT(judged(ibgda), ElementsAre(is(Status::pass, "needs 896")));
  EXPECT_THAT(judged(ibgda + "NVSHMEM_IBGDA_NUM_RC_PER_PE=24"), ElementsAre(is(warn, "can hold 8192")));
}

TEST(QueuePairs, AnAdapterThatIsNearlyFullWarns) {
  const auto judged = [](const Seen<std::map<std::string, ObjectUse>>& objects) {
    Report report = FakeNode().judge({"workload.limits"});
    report.inventory.sections.edit(rdma_objects_section)["mlx5_0"] = objects;
    judge_report(report);
    return report.findings;
  };
  using Objects = std::map<std::string, ObjectUse>;
  EXPECT_THAT(judged(Objects{{"qp", {899, 1000}}}), ElementsAre(is(Status::pass, "899 of 1000 queue pairs")));
  EXPECT_THAT(judged(Objects{{"qp", {900, 1000}}, {"cq", {1, 10}}, {"mr", {10, 10}}}),
              ElementsAre(is(warn, "900 of 1000 queue pairs", "show qp link mlx5_0"), is(warn, "memory regions")));
  EXPECT_THAT(judged(Unseen{Gap::forbidden, "no access"}), ElementsAre(is(Status::unknown, "no access")));
}

TEST(Nvshmem, ItsMappingIsTakenAsItTakesIt) {
  FakeNode node = rails(2);
  const auto faults = [&](const std::string& variables) {
    use_env_file(node, variables);
    return problems(node.judge({"workload.devices"}));
  };
  const std::string in_turn = "NVSHMEM_ENABLE_NIC_PE_MAPPING=1\n";
  const std::string both = "NVSHMEM_HCA_PE_MAPPING=mlx5_0:1:2,mlx5_2:1:2";
  EXPECT_THAT(faults(in_turn + both), IsEmpty());
  EXPECT_THAT(faults(in_turn), IsEmpty());
  EXPECT_THAT(faults(both), ElementsAre(is(warn, "maps no rank", "NVSHMEM_ENABLE_NIC_PE_MAPPING=1")));
  EXPECT_THAT(faults(in_turn + both + "\nNVSHMEM_HCA_LIST=mlx5_0"), ElementsAre(is(warn, "is ignored")));
  EXPECT_THAT(faults(in_turn + both + ",mlx5_9:1:2\nNVSHMEM_HCA_LIST="), ElementsAre(is(warn, "has no mlx5_9")));
  EXPECT_THAT(faults(in_turn + "NVSHMEM_HCA_PE_MAPPING=mlx5_2:1:2,mlx5_0:1:2"),
              ElementsAre(is(warn, "puts mlx5_2/1 before mlx5_0/1")));
  EXPECT_THAT(faults(in_turn + "NVSHMEM_HCA_PE_MAPPING=mlx5_0:1:32,mlx5_2:1:32"), ElementsAre(is(warn, "more ranks")));

  node.add({.device = "mlx5_1", .netdev = "spare", .pci = "0000:5e:00.0", .address = "", .up = false});
  EXPECT_THAT(faults(in_turn + both + ",mlx5_1:1:2"), ElementsAre(is(warn, "it is down")));
  node.set_policy(R"("ports": [{"match": {"name": "rail0"}, "role": "management"}])");
  EXPECT_THAT(faults(in_turn), ElementsAre(is(fail, "rank 0 gets mlx5_0/1", "NVSHMEM_HCA_LIST")));
  EXPECT_THAT(faults(in_turn + both), ElementsAre(is(fail, "a management port")));
}

TEST(Nvshmem, ItsBuildMustHaveTheTransport) {
  FakeNode node;
  for (const char* name : {"libnvshmem_host.so.3", "nvshmem_transport_ibrc.so.3"}) {
    node.files.write(libraries + name, "\177ELF");
  }
  EXPECT_THAT(faults_with(node, "NVSHMEM_IB_TRAFFIC_CLASS=106"), IsEmpty());
  EXPECT_THAT(faults_with(node, "NVSHMEM_IB_TRAFFIC_CLASS=106\nNVSHMEM_IB_ENABLE_IBGDA=1"),
              ElementsAre(is("workload.load", fail, "without nvshmem_transport_ibgda")));
}

TEST(Mooncake, ItsBuffersMustFitAMemoryRegionUnlessTheReleaseSplitsThem) {
  const auto judged = [](const std::string& release, std::uint64_t gibibytes, const std::string& variables) {
    FakeNode node;
    node.kernel.ports["mlx5_0"]->at(1).limits = DeviceLimits{.max_mr_size = gibibytes << 30};
    if (!release.empty()) {
      node.files.make_directory("/venv/lib/python3.12/site-packages/mooncake_transfer_engine-" + release +
                                ".dist-info");
    }
    return check_with(node, "workload.limits", "VIRTUAL_ENV=/venv\n" + variables);
  };
  const std::string segment = "MOONCAKE_GLOBAL_SEGMENT_SIZE=80gb";
  const std::string buffer = "MOONCAKE_LOCAL_BUFFER_SIZE=4096mb";
  EXPECT_THAT(judged("0.3.4", 64, segment), ElementsAre(is(fail, "at most 64 GiB (the max_mr_size of mlx5_0)")));
  EXPECT_THAT(judged("0.3.5", 64, segment), ElementsAre(is(Status::unknown, "such as a KV cache")));
  EXPECT_THAT(judged("", 64, segment), ElementsAre(is(Status::unknown, "a release before 0.3.5")));
  EXPECT_THAT(judged("0.3.12.post1", 2, buffer), ElementsAre(is(fail, "does not split it", "2147483648")));
  EXPECT_THAT(judged("", 2, buffer), ElementsAre(is(warn, "a release before 0.3.13")));
  EXPECT_THAT(judged("0.3.13", 2, buffer), ElementsAre(is(Status::skip)));
  EXPECT_THAT(judged("0.3.4", 4096, segment + "\n" + buffer), ElementsAre(is(Status::skip)));
  EXPECT_THAT(judged("0.3.12", 4096, buffer + "\nMC_MAX_MR_SIZE=1048576"), ElementsAre(is(fail, "MC_MAX_MR_SIZE")));
}

TEST(Mooncake, ItsStoreIsLockedOnceForEachAdapter) {
  FakeNode node = rails(2);
  node.kernel.limit = Memlock{.soft_bytes = std::uint64_t{64} << 30};
  EXPECT_THAT(check_with(node, "workload.limits", "MOONCAKE_GLOBAL_SEGMENT_SIZE=40G"),
              ElementsAre(is(warn, "it registers 80 GiB")));
  EXPECT_THAT(run_check("workload.fallback", node), ElementsAre(is(warn, "default is tcp")));
  EXPECT_THAT(check_with(node, "workload.limits", "MOONCAKE_GLOBAL_SEGMENT_SIZE=40G\nMOONCAKE_DEVICE=mlx5_0"),
              ElementsAre(is(Status::skip)));
}

TEST(Mooncake, ItsFileMustBeThereAndItsSegmentMustFit) {
  FakeNode node;
  EXPECT_THAT(faults_with(node, "MC_IB_TC=106\nMOONCAKE_CONFIG_PATH=/etc/gone.json"),
              ElementsAre(is("workload.load", Status::unknown, "not there")));
  use_env_file(node, "MC_IB_TC=106\nMOONCAKE_GLOBAL_SEGMENT_SIZE=80gb");
  Report report = node.judge({"workload.limits"});
  report.inventory.sections.edit(workloads_section).at("mooncake").processes = {
      {.pid = 9, .memlock = Memlock{.soft_bytes = std::uint64_t{64} << 30}}};
  judge_report(report);
  EXPECT_THAT(report.findings, Contains(is(fail, "more than the memlock limit")));
}

// The nodes below are synthetic, and follow each library's source.

TEST(Mooncake, AMasterAloneSetsUpAStoreAndItsNameIsNotRecorded) {
  FakeNode node;
  for (const char* master : {"MOONCAKE_MASTER=store.example:50051", "MOONCAKE_MASTER=$HEAD:50051"}) {
    EXPECT_THAT(check_with(node, "workload.fallback", master), ElementsAre(is(warn, "default is tcp")));
  }
  EXPECT_THAT(check_with(node, "workload.fallback", "MOONCAKE_MASTER=store.example:50051\nMOONCAKE_PROTOCOL=rdma"),
              ElementsAre(is(Status::pass)));
  const auto stored = [&] { return find_registered<Renderer>("json")->render(node.judge({"workload.fallback"}), {}); };
  EXPECT_THAT(stored(), AllOf(HasSubstr("MOONCAKE_MASTER"), Not(HasSubstr("store.example"))));
  use_env_file(node, "A=1");
  node.run.root = "tree";
  for (const char* path : {"/etc/nccl.conf", "/etc/environment"}) {
    node.files.write(path, "MOONCAKE_MASTER=store.example:50051\n");
    EXPECT_THAT(stored(), AllOf(HasSubstr("MOONCAKE_MASTER"), Not(HasSubstr("store.example"))));
  }
}

TEST(Mooncake, ItsFileTakesThePlaceOfTheStoresVariables) {
  FakeNode node;
  const std::string by_file = "MC_IB_TC=106\nMOONCAKE_CONFIG_PATH=/etc/store.json\n";
  node.files.write("/etc/store.json", R"({"protocol": "TCP"})");
  EXPECT_THAT(faults_with(node, by_file + "MOONCAKE_PROTOCOL=rdma"),
              ElementsAre(is("workload.fallback", fail, "/etc/store.json", "ignores MOONCAKE_PROTOCOL")));
  node.files.write("/etc/store.json", R"({"protocol": "rdma"})");
  EXPECT_THAT(faults_with(node, by_file + "MOONCAKE_PROTOCOL=tcp\nMOONCAKE_DEVICE=mlx5_9"), IsEmpty());
  EXPECT_THAT(faults_with(node, "MC_IB_TC=106\nMOONCAKE_CONFIG_PATH=store.json"),
              ElementsAre(is("workload.load", Status::unknown, "not there")));
}

TEST(Mooncake, ItsVariablesAreTakenAsItTakesThem) {
  FakeNode node;
  for (const char* tclass : {"MC_IB_TC=0x6a", "MC_IB_TC=362"}) {
    EXPECT_THAT(faults_with(node, tclass), ElementsAre(is("qos.class", fail, "a decimal number")));
  }
  const std::string good = "MC_IB_TC=106\n";
  EXPECT_THAT(faults_with(node, good + "MOONCAKE_PROTOCOL=roce"), ElementsAre(is("workload.fallback", warn, "roce")));
  EXPECT_THAT(faults_with(node, good + "MC_TE_FILTERS=mlx5_0\nMOONCAKE_DEVICE=mlx5_0"), IsEmpty());
  EXPECT_THAT(faults_with(node, good + "MC_TE_FILTERS=mlx5_0\nMOONCAKE_DEVICE=mlx5_9"),
              ElementsAre(is("workload.devices", fail, "names no RDMA port")));
  EXPECT_THAT(faults_with(node, good + "MC_TE_FILTERS=mlx5_0\nMOONCAKE_DEVICE=mlx5_0,mlx5_9"),
              ElementsAre(is("workload.devices", warn, "has no mlx5_9")));
  EXPECT_THAT(faults_with(node, good + "MC_IB_PORT=1"), IsEmpty());
  EXPECT_THAT(faults_with(node, good + "MC_IB_PORT=2"), ElementsAre(is("workload.devices", fail, "that port")));
  EXPECT_THAT(faults_with(node, good + "MC_MTU=9000"), ElementsAre(is("workload.limits", fail, "it exits")));
  node.files.make_directory("/venv/lib/python3.12/site-packages/mooncake_transfer_engine-0.3.12.dist-info");
  EXPECT_THAT(faults_with(node, good + "MC_MTU=9000\nVIRTUAL_ENV=/venv"),
              ElementsAre(is("workload.limits", warn, "is ignored")));

  FakeNode railed = rails(2);
  const std::string by_table = "MC_ENABLE_HCA_PEER_AFFINITY=1\n";
  EXPECT_THAT(check_with(railed, "workload.rails", by_table), ElementsAre(is(warn, "no route")));
  EXPECT_THAT(check_with(railed, "workload.rails", by_table + "MC_NIC_PEER_AFFINITY=mlx5_0=mlx5_0"),
              ElementsAre(is(Status::pass)));
}

TEST(Nvshmem, ItsVariablesAreTakenAsItTakesThem) {
  FakeNode node;
  node.files.write("/proc/driver/nvidia/params", "RegistryDwords: \"\"\n");
  const std::string good = "NVSHMEM_IB_TRAFFIC_CLASS=106\n";
  EXPECT_THAT(faults_with(node, good + "NVSHMEM_IB_ENABLE_IBGDA=False"), IsEmpty());
  EXPECT_THAT(faults_with(node, good + "NVSHMEM_IB_ENABLE_IBGDA=off"), ElementsAre(is("workload.load", warn, "IBGDA")));
  EXPECT_THAT(faults_with(node, good + "NVSHMEM_REMOTE_TRANSPORT=ibverbs"),
              Contains(is("workload.fallback", fail, "no way to another node")));
  EXPECT_THAT(faults_with(node, good + "NVSHMEM_HCA_LIST==mlx5_0"),
              ElementsAre(is("workload.devices", fail, "names no RDMA port")));
  EXPECT_THAT(faults_with(node, good + "NVSHMEM_HCA_LIST=^=mlx5_0"),
              ElementsAre(is("workload.devices", warn, "first entry names no device")));
  EXPECT_THAT(faults_with(node, good + "NVSHMEM_ENABLE_NIC_PE_MAPPING=1\nNVSHMEM_HCA_PE_MAPPING=mlx5_0:1:0"),
              ElementsAre(is("workload.devices", fail, "no port to any rank")));
}

TEST(GpuMemory, NvshmemAndMooncakeDoNotCopyItThroughTheHost) {
  FakeNode node;
  const std::string nvshmem = "NVSHMEM_IB_TRAFFIC_CLASS=106";
  const std::string mooncake = "MC_IB_TC=106\n";
  node.files.write("/proc/driver/nvidia/version", "NVRM version: NVIDIA UNIX x86_64 Kernel Module  550.144.03\n");
  EXPECT_THAT(faults_with(node, nvshmem), ElementsAre(is("workload.load", fail, "skips its RDMA transports")));
  EXPECT_THAT(faults_with(node, mooncake + "WITH_NVIDIA_PEERMEM=0"),
              ElementsAre(is("workload.load", warn, "needs the open GPU driver")));
  node.files.write("/proc/driver/nvidia/version", "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  570.1\n");
  EXPECT_THAT(faults_with(node, nvshmem), IsEmpty());
  EXPECT_THAT(faults_with(node, mooncake), ElementsAre(is("workload.load", warn, "only if told")));
  EXPECT_THAT(faults_with(node, mooncake + "WITH_NVIDIA_PEERMEM=0"), IsEmpty());
  node.files.make_directory("/sys/module/nvidia_peermem");
  EXPECT_THAT(faults_with(node, mooncake), IsEmpty());
}

TEST(Nccl, SeveralGpusNeedMoreThanAContainersSharedMemory) {
  FakeNode node;
  const std::string small = "shm /dev/shm tmpfs rw,nosuid,size=65536k 0 0\n";
  node.files.write("/proc/mounts", small);
  node.files.write("/dev/nvidia0", "");
  EXPECT_THAT(faults_with(node, "NCCL_IB_TC=106"), IsEmpty());
  node.files.write("/dev/nvidia1", "");
  EXPECT_THAT(faults_with(node, "NCCL_IB_TC=106"), ElementsAre(is("workload.limits", warn, "64 MiB", "--shm-size")));
  node.files.write("/proc/mounts", small + "tmpfs /dev/shm tmpfs rw,size=16777216k 0 0\n");
  EXPECT_THAT(faults_with(node, "NCCL_IB_TC=106"), IsEmpty());
}

}  // namespace
}  // namespace rocecheck::test::workload_libraries_test
