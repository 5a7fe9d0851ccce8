#include "generate/env/env.h"

#include "core/profiles.h"
#include "generate/generated.h"
#include "node/nodes.h"
#include "workloads/ceph_node.h"

namespace rocecheck::test::generate_env_test {
namespace {

Tree env_tree(const FakeNode& node, const std::string& workload) {
  const Report report = observed(node);
  const Profiles profiles = profiles_for(report.run);
  Tree tree;
  generate_env(Context(report.inventory, report.run, profiles), workload, tree);
  return tree;
}

void use_dscp_40(FakeNode& node, const std::string& netdev) {
  node.dcb(netdev).pfc_priorities = std::vector{5};
  node.dcb(netdev).apps = {{.protocol = 40, .priority = 5}};
  node.set_policy(R"("qos": {"dscp": 40, "priority": 5})");
}

TEST(GenerateEnv, CheckPassesTheJobWithItsVariables) {
  for (const std::string workload : {"nccl", "ucx"}) {
    FakeNode node;
    use_dscp_40(node, "eth2");
    use_env_file(node, listing(env_tree(node, workload)));
    const Report report = observed(node);
    for (const char* check : {".devices", ".gid", ".class"}) {
      EXPECT_THAT(findings_of(report, workload + check), ElementsAre(is(Status::pass))) << workload << check;
    }
  }
}

TEST(GenerateEnv, NcclIsNotGivenAPrefixOfTheManagementPort) {
  FakeNode node({{.device = "mlx5_1"}, {.device = "mlx5_10", .netdev = "mgmt0", .pci = "0000:11:00.0", .address = ""}});
  node.set_policy(R"("ports": [{"match": {"name": "mgmt0"}, "role": "management"}])");
  EXPECT_THAT(listing(env_tree(node, "nccl")), AllOf(HasSubstr("\nNCCL_IB_HCA==mlx5_1:1\n"), Not(HasSubstr("GID"))));
  EXPECT_THAT(listing(env_tree(node, "ucx")), HasSubstr("\nUCX_NET_DEVICES=mlx5_1:1\n"));
}

TEST(GenerateEnv, AGidIsGivenWhereTheLibraryWouldChooseBadly) {
  EXPECT_THAT(listing(env_tree(FakeNode({{.address = "2001:db8::1/64"}}), "nccl")), HasSubstr("NCCL_IB_GID_INDEX=3\n"));
}

TEST(GenerateEnv, RcclAndOpenMpiAreKeptFromTcp) {
  EXPECT_THAT(listing(env_tree(FakeNode(), "rccl")), AllOf(HasSubstr("NCCL_IB_TC=106\n"), HasSubstr("NCCL_NET=IB\n")));
  EXPECT_THAT(listing(env_tree(FakeNode({FakeNic::broadcom()}), "mpi")),
              AllOf(HasSubstr("UCX_NET_DEVICES=bnxt_re0:1\n"), HasSubstr("OMPI_MCA_opal_common_ucx_devices=any\n")));
}

TEST(GenerateEnv, EveryWorkloadGetsAFileOrAReason) {
  for (const std::string& workload : env_workloads()) {
    const Tree tree = env_tree(FakeNode(), workload);
    EXPECT_FALSE(tree.files.empty() && tree.notes.empty()) << workload;
  }
}

TEST(GenerateEnv, CephPassesWithItsOptionsAndDropIns) {
  for (const auto& [build, option] : {std::pair{Build::patched_14, "ms_async_ucx_device = mlx5_3:1\n"},
                                      std::pair{Build::stock, "ms_async_rdma_dscp = 162\n"}}) {
    CephNode node({FakeNic::connectx7(0), {.device = "mlx5_3"}});
    node.set_build(build);
    node.set_config("public_network = 192.0.2.0/24\n");
    node.files.remove("/etc/systemd/system");
    node.files.write("/etc/default/ceph", "");
    node.run.workloads = {"ceph"};
    use_dscp_40(node, "eth2");
    use_dscp_40(node, "rail0");
    const Tree tree = env_tree(node, "ceph");
    EXPECT_THAT(text_of(tree, "etc/ceph/rocecheck.conf"), HasSubstr(option));
    install(tree, node.files);
    node.configure(text_of(tree, "etc/ceph/rocecheck.conf"));
    node.append("/etc/ucx/ucx.conf", node.files.read("/etc/ucx/rocecheck.conf").or_assume(""));
    node.run.selection = {"ceph"};
    EXPECT_THAT(problems(observed(node)), IsEmpty());
  }
}

TEST(GenerateEnv, CephsBackEndAloneLeavesTheOtherDaemonsBe) {
  FakeNode node;
  node.set_policy(R"("ceph": {"messenger": "rdma", "networks": "cluster"})");
  EXPECT_THAT(listing(env_tree(node, "ceph")),
              AllOf(HasSubstr("ms_public_type = async+posix\nms_cluster_type = async+rdma\n"), HasSubstr("ceph-osd@"),
                    Not(HasSubstr("ceph-mon@"))));
}

}  // namespace
}  // namespace rocecheck::test::generate_env_test
