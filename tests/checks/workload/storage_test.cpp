// Synthetic nodes: their files follow the programs' sources, and the lab holds NVMe-oF and NFS against the real ones.
#include <fmt/format.h>

#include <cerrno>

#include "image/fake_image.h"
#include "node/nodes.h"
#include "support/evidence.h"
#include "support/findings.h"
#include "workloads/model/facts.h"

namespace rocecheck::test::workload_storage_test {
namespace {

constexpr Status fail = Status::fail;
constexpr Status warn = Status::warn;
constexpr Status pass = Status::pass;
constexpr const char* module_index = "/lib/modules/6.12.0/modules.dep";
constexpr const char* default_tos = "/sys/kernel/config/rdma_cm/mlx5_0/ports/1/default_roce_tos";

/// It has every storage module, a lossless default class, and eth0 with no RDMA.
FakeNode storage_node(const std::vector<std::string>& named = {}) {
  FakeNode node;
  node.run.workloads = named;
  node.add_netdev("eth0", "", {});
  node.kernel.link_facts["eth0"].addresses = {"203.0.113.1/24"};
  std::string index = "kernel/core/rdma_cm.ko:\n";
  for (const char* name : {"nvme-rdma", "nvmet-rdma", "rpcrdma", "ko2iblnd", "cifs", "ksmbd"}) {
    index += fmt::format("kernel/fs/{}.ko.xz: kernel/core/rdma_cm.ko\n", name);
  }
  node.files.write(module_index, index);
  node.files.write(default_tos, "106\n");
  return node;
}

std::vector<Finding> faults(const FakeNode& node) { return problems(node.judge({"workload"})); }

void add_controller(FakeNode& node, const std::string& name, const std::string& transport, const std::string& state) {
  const std::string folder = "/sys/class/nvme/" + name;
  node.files.write(folder + "/transport", transport + "\n");
  node.files.write(folder + "/state", state + "\n");
  node.files.write(folder + "/subsysnqn", "nqn.2026-01.example:a\n");
  node.files.write(folder + "/address", "traddr=192.0.2.9,trsvcid=4420\n");
}

TEST(Workloads, OneThatIsMerelyInstalledOrOnTcpByChoiceRaisesNothing) {
  FakeNode node = storage_node();
  node.files.write("/etc/beegfs/beegfs-client.conf", "sysMgmtdHost =\nconnUseRDMA = true\n");
  node.files.write("/etc/nfs.conf", "[nfsd]\nrdma=y\n");
  node.files.write("/etc/lnet.conf", "# net:\n");
  node.files.write("/proc/mounts", "home:/ /home nfs4 proto=tcp,addr=203.0.113.9 0 0\n");
  EXPECT_THAT(node.judge({"workload", "!workload.persistence"}).findings, Each(is(Status::skip)));
  node.run.workloads = {"nfs"};
  EXPECT_THAT(faults(node), ElementsAre(is("workload.running", fail, "it runs over TCP", "proto=rdma")));
}

TEST(Workloads, AnNfsMountIsFoundAndFollowedToItsPortAndClass) {
  FakeNode node = storage_node();
  node.files.write("/etc/hosts", "192.0.2.9 nas\n");
  node.files.write("/etc/fstab", "nas:/x /data/ nfs rdma,port=20049 0 0\n");
  node.files.write("/proc/mounts", "nas:/x /data nfs4 proto=rdma,addr=192.0.2.9 0 0\nh:/ /home nfs4 proto=tcp 0 0\n");
  const Report report = node.judge({"workload"});
  EXPECT_THAT(problems(report), IsEmpty());
  EXPECT_THAT(findings_of(report, "workload.load"), ElementsAre(is(pass, "rpcrdma")));
  EXPECT_THAT(findings_of(report, "workload.devices"), ElementsAre(is(pass, "mlx5_0/1")));
  EXPECT_THAT(findings_of(report, "workload.class"), ElementsAre(is(pass, "DSCP 26")));
  EXPECT_THAT(findings_of(report, "workload.fallback"), ElementsAre(is(pass)));
  EXPECT_THAT(findings_of(report, "workload.running"), ElementsAre(is(pass, "runs on RDMA")));

  node.files.write(default_tos, "0\n");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.class", fail, "lossy priority 0", "echo 106 >")));
  node.files.remove(default_tos);
  EXPECT_THAT(run_check("workload.class", node), ElementsAre(is(Status::unknown, "cannot be read here")));
  EXPECT_THAT(faults(node), IsEmpty());

  node.files.write("/proc/mounts", "nas:/x /data nfs4 proto=tcp,addr=192.0.2.9 0 0\n");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.running", fail, "though /etc/fstab:1 asks for RDMA")));
  node.files.write("/proc/mounts", "nas:/x /data nfs4 proto=rdma 0 0\nb:/y /data/y nfs4 proto=tcp 0 0\n");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.running", warn, "beside the mount /data")));
}

TEST(Workloads, AModuleMustFitTheRdmaStack) {
  for (const auto& [index, message] : std::vector<std::pair<std::string, std::string>>{
           {"kernel/rdma_cm.ko:\n", "has no rpcrdma"},
           {"updates/rdma_cm.ko:\nupdates/rpcrdma.ko: updates/mlx_compat.ko\n", "empty stand-in"},
           {"kernel/rpcrdma.ko: updates/rdma_cm.ko\nupdates/rdma_cm.ko:\n", "is the distribution's"}}) {
    FakeNode node = storage_node({"nfs"});
    node.files.write(module_index, index);
    EXPECT_THAT(faults(node), ElementsAre(is("workload.load", fail, message)));
  }
  FakeNode node = storage_node({"lustre"});
  node.files.write("/etc/modprobe.d/lnet.conf", "options lnet networks=\"tcp(eth0),o2ib1(eth2)[0,1]\"\n");
  node.kernel.log = "<4>[1.0] ko2iblnd: disagrees about version of symbol rdma_resolve_addr\n";
  EXPECT_THAT(faults(node), ElementsAre(is("workload.load", fail, "for its symbols", "rebuild")));
  node.files.make_directory("/sys/module/ko2iblnd");
  EXPECT_THAT(faults(node), IsEmpty());
}

TEST(Workloads, NvmeConnectionsNeedAnRdmaPortAndAWholeClassByte) {
  FakeNode node = storage_node();
  node.files.write("/etc/nvme/discovery.conf", "--transport=rdma --traddr=203.0.113.9\n");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.devices", fail, "is on eth0, which has no RDMA device", "eth2")));
  node.files.write("/etc/nvme/discovery.conf", "-t rdma -a 192.0.2.9 -w 192.0.2.77\n");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.devices", fail, "binds 192.0.2.77")));
  node.files.remove("/etc/nvme");
  node.files.write(
      "/etc/nvme/config.json",
      R"([{"subsystems": [{"nqn": "a", "ports": [{"transport": "rdma", "traddr": "192.0.2.9", "tos": 26}]}]}])");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.class", fail, "DSCP 6", "--tos of nvme connect to 106")));
}

TEST(Workloads, EveryNvmeControllerAndTargetPortCounts) {
  FakeNode node = storage_node();
  add_controller(node, "nvme0", "rdma", "live");
  add_controller(node, "nvme1", "tcp", "live");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.running", warn, "beside the controller nvme0")));
  add_controller(node, "nvme0", "rdma", "connecting");
  EXPECT_THAT(faults(node), ElementsAre(is(fail, "is not connected"), is(fail, "runs over TCP")));
  node.files.remove("/sys/class/nvme");
  node.files.write("/sys/kernel/config/nvmet/ports/1/addr_trtype", "rdma\n");
  node.files.write("/sys/kernel/config/nvmet/ports/1/addr_traddr", "192.0.2.1\n");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.running", warn, "has no subsystem")));
}

TEST(Workloads, LustreNeedsItsNetworkOnAnRdmaInterface) {
  FakeNode node = storage_node();
  node.files.write("/etc/fstab", "192.0.2.9@o2ib:/fs /lustre lustre noauto 0 0\n");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.fallback", warn, "so it has only tcp", "networks=o2ib")));
  node.files.write("/etc/lnet.conf", "net:\n- net type: o2ib\n  local NI(s):\n  - interfaces:\n      0: ib0\n");
  EXPECT_THAT(faults(node), Contains(is("workload.devices", fail, "there is no interface ib0")));
}

TEST(Workloads, BeegfsShowsItsFallbackAndFailsOnlyIfRdmaIsMeant) {
  FakeNode node = storage_node();
  node.files.write("/etc/beegfs/beegfs-client.conf", "sysMgmtdHost = mgmt\n");
  node.files.write("/proc/fs/beegfs/1-A/storage_nodes",
                   "s1 [ID: 1]\n   Connections: TCP: 1 (192.0.2.9:8003 [fallback route]);\n");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.running", warn, "runs over TCP")));
  node.run.workloads = {"beegfs"};
  node.files.write("/etc/beegfs/beegfs-storage.conf", "sysMgmtdHost = mgmt\n");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.load", fail, "libbeegfs_ib.so"), is("workload.running", fail)));
}

TEST(Workloads, SmbNeedsVersion3AndKsmbdMultichannel) {
  FakeNode node = storage_node({"smb"});
  node.files.write("/etc/fstab", "//192.0.2.9/s /s cifs rdma,vers=2.1,password=hunter2 0 0\n");
  node.files.make_directory("/sys/module/ksmbd");
  node.files.write("/etc/ksmbd/ksmbd.conf", "[global]\n\tworkgroup = A\n");
  EXPECT_THAT(faults(node),
              ElementsAre(is("workload.fallback", warn, "multichannel"), is("workload.load", fail, "needs 3.0")));
}

TEST(Workloads, AnOlderKsmbdOffersNoRdmaOnABridge) {
  FakeNode node({{.address = ""}});
  node.run.workloads = {"smb"};
  node.files.make_directory("/sys/module/ksmbd");
  node.files.write("/etc/ksmbd/ksmbd.conf", "[global]\nserver multi channel support = yes\n");
  node.add_netdev("lan", "bridge", {"eth2"});
  node.kernel.link_facts["lan"].addresses = {"192.0.2.1/24"};
  node.set_gid("mlx5_0", 3, "192.0.2.1", "RoCE v2", "lan");
  EXPECT_THAT(run_check("workload.fallback", node), ElementsAre(is(warn, "its address is on lan")));
  node.files.write("/proc/sys/kernel/osrelease", "6.18.1\n");
  EXPECT_THAT(run_check("workload.fallback", node), ElementsAre(is(pass)));
}

TEST(Workloads, SpdkIsJudgedByItsProcessAndItsFile) {
  FakeNode node = storage_node({"spdk"});
  add_process(node, 70, "reactor_0");
  node.files.write("/proc/70/cmdline", std::string("/opt/nvmf_tgt\0-c\0/etc/spdk.json\0", 32));
  node.files.write("/opt/nvmf_tgt", "\177ELF librdmacm.so.1");
  node.files.write("/etc/spdk.json", R"({"subsystems": [{"config": [
      {"method": "nvmf_create_transport", "params": {"trtype": "RDMA"}},
      {"method": "nvmf_subsystem_add_listener", "params": {"listen_address": {"trtype": "RDMA", "traddr": "192.0.2.1"}}}]}]})");
  Report report = node.judge({"workload"});
  EXPECT_THAT(problems(report), IsEmpty());
  EXPECT_THAT(findings_of(report, "workload.limits"), ElementsAre(is(pass)));
  report.inventory.sections.edit(workloads_section).at("spdk").processes.at(0).use = RdmaUse{0, 1, {"mlx5_0"}};
  judge_report(report);
  EXPECT_THAT(findings_of(report, "workload.running"), ElementsAre(is(pass, "1 listener on mlx5_0")));

  node.files.write("/opt/nvmf_tgt", "\177ELF");
  add_process(node, 70, "reactor_0", "65536");
  EXPECT_THAT(faults(node),
              ElementsAre(is("workload.limits", fail, "64 KiB"), is("workload.load", fail, "built without RDMA")));
}

TEST(Workloads, AFileThatOnlyRootMayReadHoldsUpNoHealthyNode) {
  FakeNode node;
  node.drop_root();
  node.files.write("/etc/nvmet/config.json", "{}");
  node.files.deny("/etc/nvmet/config.json", EACCES);
  EXPECT_THAT(faults(node), IsEmpty());
  node.run.workloads = {"nvme-of"};
  EXPECT_EQ(node.judge({"workload"}).verdict, Verdict::incomplete);
}

TEST(Workloads, AnImageIsJudgedByItsUnitsAndTheKernelThatBoots) {
  FakeImage image = FakeImage::debian();
  image.files.write("/etc/systemd/system/disks.service",
                    "[Service]\nExecStart=/usr/sbin/nvme connect -t rdma -a 192.0.2.9\n");
  EXPECT_THAT(image.check("workload.load"), ElementsAre(is(Status::skip)));
  image.files.symlink("/etc/systemd/system/multi-user.target.wants/disks.service", "../disks.service");
  EXPECT_THAT(image.check("workload.load"), ElementsAre(is(fail, "has no nvme_rdma")));
  image.add_module(debian_kernel, "kernel/nvme-rdma.ko", " kernel/drivers/infiniband/core/rdma_cm.ko");
  EXPECT_THAT(image.check("workload.load"), ElementsAre(is(pass)));
}

TEST(Persistence, WhatWillUndoAGoodSettingIsNamed) {
  FakeNode node;
  const std::string path = "/etc/NetworkManager/system-connections/a.nmconnection";
  const auto profile = [&](int mtu, const char* method) {
    node.files.write(
        path,
        fmt::format("[connection]\ninterface-name=eth2\n[ethernet]\nmtu={}\n[ipv4]\naddress1=192.0.2.1/24\nmethod={}\n",
                    mtu, method));
    return run_check("workload.persistence", node);
  };
  EXPECT_THAT(profile(1500, "manual"), ElementsAre(is(warn, "lowers the MTU from 9000 to 1500")));
  EXPECT_THAT(profile(9000, "auto"), ElementsAre(is(warn, "method=auto", "method=manual")));
  EXPECT_THAT(profile(9000, "manual"), ElementsAre(is(pass)));
  node.files.write("/usr/lib/systemd/system/lldpad.service", "[Service]\n");
  node.files.symlink("/etc/systemd/system/multi-user.target.wants/lldpad.service",
                     "/usr/lib/systemd/system/lldpad.service");
  EXPECT_THAT(run_check("workload.persistence", node), ElementsAre(is(warn, "lldpad")));
}

TEST(Workloads, ANamedOneThatRunsOnTcpAloneFails) {
  FakeNode node;
  node.run.workloads = {"nvme-of"};
  node.files.write("/etc/nvme/discovery.conf", "-trdma -a192.0.2.9\n");
  for (const auto& [name, value] : {std::pair("transport", "tcp"), std::pair("subsysnqn", "nqn.synthetic:volume"),
                                    std::pair("state", "live"), std::pair("address", "traddr=192.0.2.9")}) {
    node.files.write(std::string("/sys/class/nvme/nvme1/") + name, value);
  }
  Report report = node.judge({"workload.devices"});
  report.run.selection = {"workload.running"};
  judge_report(report);
  EXPECT_THAT(report.findings, Contains(is(fail, "nothing like it is on RDMA")));
}

TEST(Workloads, ANamedOneOfWhichNothingIsSeenIsNoPass) {
  for (const char* name : {"beegfs", "spdk"}) {
    EXPECT_THAT(faults(storage_node({name})), ElementsAre(is("workload.load", Status::unknown))) << name;
  }
}

TEST(Workloads, SpdkDoesNotStartWithoutItsFile) {
  FakeNode node = storage_node({"spdk"});
  node.files.write("/etc/systemd/system/tgt.service", "[Service]\nExecStart=/opt/nvmf_tgt -c /etc/gone.json\n");
  node.files.symlink("/etc/systemd/system/multi-user.target.wants/tgt.service", "../tgt.service");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.load", fail, "/etc/gone.json, which is not there")));
}

TEST(Workloads, ABeegfsServerDoesNotCoverForItsClient) {
  FakeNode node = storage_node({"beegfs"});
  node.files.write("/etc/beegfs/beegfs-client.conf", "sysMgmtdHost = mgmt\nconnUseRDMA = false\n");
  node.files.write("/etc/beegfs/beegfs-meta.conf", "sysMgmtdHost = mgmt\n");
  node.files.write("/opt/beegfs/lib/libbeegfs_ib.so", "\177ELF");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.fallback", fail, "keeps its client on TCP")));
}

TEST(Workloads, AnNfsMountTakesItsTransportFromNfsmountConf) {
  FakeNode node = storage_node({"nfs"});
  node.files.write("/etc/fstab", "192.0.2.9:/x /data nfs defaults 0 0\n");
  node.files.write("/etc/nfsmount.conf",
                   "[ Server \"192.0.2.9\" ]\nProto = rdma\n[ NFSMount_Global_Options ]\nProto=tcp\n");
  EXPECT_THAT(faults(node), IsEmpty());
  node.files.write("/etc/nfsmount.conf.d/data.conf", "[MountPoint \"/data\"]\nproto=tcp\n");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.fallback", fail, "for TCP")));
}

TEST(Workloads, AMountPointMayLieBehindALink) {
  FakeNode node = storage_node();
  node.files.make_directory("/var/mnt");
  node.files.symlink("/mnt", "var/mnt");
  node.files.write("/etc/fstab", "192.0.2.9:/x /mnt/data nfs rdma 0 0\n");
  node.files.write("/proc/mounts", "192.0.2.9:/x /var/mnt/data nfs4 proto=rdma,addr=192.0.2.9 0 0\n");
  EXPECT_THAT(faults(node), IsEmpty());
}

TEST(Workloads, ABuiltInServerCannotUseRdmaModules) {
  FakeNode node = storage_node({"nfs"});
  node.files.write(module_index, "kernel/core/rdma_cm.ko:\n");
  node.files.write("/lib/modules/6.12.0/modules.builtin", "kernel/net/rpcrdma.ko\n");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.load", fail, "built without RDMA")));
}

TEST(Workloads, ANamedOneThatIsNotSetUpYetIsJudgedByTheDefaultClass) {
  FakeNode node = storage_node({"nvme-of"});
  EXPECT_THAT(faults(node), IsEmpty());
  node.files.write(default_tos, "0\n");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.class", warn, "lossy priority 0")));
}

TEST(Workloads, ABeegfsMountNamesItsOwnFile) {
  FakeNode node = storage_node({"beegfs"});
  node.files.write("/etc/beegfs/beegfs-client.conf", "sysMgmtdHost = mgmt\n");
  node.files.write("/etc/beegfs/beegfs-mounts.conf", "/scratch /etc/beegfs/scratch.conf\n");
  node.files.write("/etc/beegfs/scratch.conf", "sysMgmtdHost = mgmt\nconnUseRDMA = false\n");
  EXPECT_THAT(faults(node), ElementsAre(is("workload.fallback", fail, "scratch.conf:2")));
}

}  // namespace
}  // namespace rocecheck::test::workload_storage_test
