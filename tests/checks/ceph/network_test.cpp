// Ceph's devices, networks, GIDs and traffic class.
#include "core/render/summary.h"
#include "workloads/ceph_node.h"

namespace rocecheck::test::ceph_network_test {
namespace {

using enum Status;

CephNode two_ports(const std::string& address, bool up = true) {
  CephNode node({{}, {.device = "mlx5_1", .netdev = "eth3", .pci = "0000:5e:00.0", .address = address, .up = up}});
  node.configure("ms_async_ucx_device = mlx5_0:1,mlx5_1:1");
  node.set_variables("UCX_MAX_EAGER_RAILS=2");
  return node;
}

std::vector<std::string> workload_rows(const Report& report) {
  std::vector<std::string> rows;
  for (const Table& table : summary_tables(report)) {
    for (const std::vector<std::string>& row : table.rows) {
      if (table.header.front() == "Workload") {
        rows.push_back(join(row, "|"));
      }
    }
  }
  return rows;
}

TEST(CephRow, ShowsWhatItsDaemonsTake) {
  CephNode node;
  EXPECT_THAT(workload_rows(node.judge()), ElementsAre("Ceph|mlx5_0/1|3: 192.0.2.1|4096|106 (DSCP 26)|yes|-"));
  node.use_async_rdma();
  node.configure("ms_async_rdma_gid_idx = 2\nms_async_rdma_dscp = 0");
  node.start_osd();
  EXPECT_THAT(workload_rows(node.judge_with({{"RTS", 2}})),
              ElementsAre("Ceph|mlx5_0/1|2: 192.0.2.1 (v1)|4096|0 (DSCP 0)|no|RDMA"));
  node.set_config("ms_type = async+ucx\n");
  EXPECT_THAT(workload_rows(node.judge_with({}, false)), ElementsAre("Ceph|-|-|-|-|-|no RDMA"));
  node.set_config("ms_type = async+rdma\nms_async_rdma_device_name = mlx5_0\n");
  node.forget_dump();
  EXPECT_THAT(workload_rows(node.judge_with({})), ElementsAre("Ceph|mlx5_0/1|?|4096|?|?|?"));
}

TEST(CephOverUcx, HasTheFaultsOfAnOldUcx) {
  const std::string old_ucx = "Package: libucx0\nStatus: install ok installed\nVersion: 1.17.0-1\n\n";
  CephNode apart = two_ports("198.51.100.1/24");
  apart.files.write("/var/lib/dpkg/status", old_ucx);
  EXPECT_THAT(run_check("workload.rails", apart), ElementsAre(is(warn, "Ceph may connect one rail to another")));
  apart.files.write("/etc/ucx/ucx.conf", "UCX_IB_ROCE_LOCAL_SUBNET=y\n");
  EXPECT_THAT(run_check("workload.rails", apart), ElementsAre(is(pass), is(pass)));  // Ceph, and any job of UCX.

  CephNode ipv6({{.address = "2001:db8::10/64"}});
  EXPECT_THAT(run_check("ceph.gid", ipv6), ElementsAre(is(unknown, "before 1.21")));
  ipv6.files.write("/var/lib/dpkg/status", old_ucx);
  EXPECT_THAT(run_check("ceph.gid", ipv6), ElementsAre(is(warn, "link-local", "UCX_IB_GID_INDEX=3")));
}

TEST(CephDevices, ANameMustBeAnRdmaPort) {
  for (const auto& [value, message] :
       {std::pair{"mlx5_0:1,mlx5_7:1", "no RDMA port \"mlx5_7:1\"; this node has mlx5_0:1"},
        {"mlx5_0", "no RDMA port \"mlx5_0\""},
        {"eth2", "eth2 is an interface, on which UCX runs TCP"},
        {"", "selects no active RDMA port"}}) {
    CephNode node;
    node.set_variables("UCX_MAX_EAGER_RAILS=2");
    node.configure(std::string("ms_async_ucx_device = ") + value);
    EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.devices", fail, message, "ms_async_ucx_device = mlx5_0:1")));
  }
}

TEST(CephDevices, APortThatIsDownIsOneFailure) {
  CephNode spare = two_ports("", false);
  spare.files.write("/sys/class/net/eth3/mtu", "1500\n");
  EXPECT_THAT(ceph_problems(spare), ElementsAre(is("ceph.devices", fail, "mlx5_1:1 is not active")));
  const CephNode addressed = two_ports("192.0.2.2/24", false);
  EXPECT_THAT(run_check("ceph.devices", addressed), ElementsAre(is_blocked_by("link.state")));
}

TEST(CephDevices, AsyncRdmaNeedsItsPortAndOnIwarpItsMode) {
  CephNode node;
  node.use_async_rdma();
  node.configure("ms_async_rdma_port_num = 2");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.devices", fail, "mlx5_0:2", "ms_async_rdma_port_num = 1")));
  CephNode iwarp({FakeNic::chelsio()});
  iwarp.use_async_rdma();
  iwarp.configure("ms_async_rdma_device_name =");
  EXPECT_THAT(ceph_problems(iwarp), ElementsAre(is("ceph.devices", fail, "iWARP")));
  iwarp.configure("ms_async_rdma_cm = true\nms_async_rdma_type = iwarp");
  EXPECT_THAT(ceph_problems(iwarp), IsEmpty());
}

TEST(CephDevices, RdmaCmWithoutIwarpAbortsTheDaemons) {
  CephNode node;
  node.use_async_rdma();
  node.configure("ms_async_rdma_cm = true");
  EXPECT_THAT(ceph_problems(node),
              ElementsAre(is("ceph.devices", fail, "aborts the daemon", "ms_async_rdma_cm = false")));
}

TEST(CephNetworks, EachMustBeOnANamedPort) {
  CephNode node = two_ports("198.51.100.1/24");
  node.configure("cluster_network = 198.51.100.0/24");
  EXPECT_THAT(ceph_problems(node), IsEmpty());
  node.configure("ms_async_ucx_device = mlx5_0:1");
  EXPECT_THAT(ceph_problems(node),
              ElementsAre(is("ceph.networks", fail, "no address of mlx5_0:1; this node has 198.51.100.1 on eth3")));
}

TEST(CephNetworks, AFixedAddressBeatsTheNetwork) {
  CephNode node;
  node.configure("[mon]\npublic_addr = v2:203.0.113.9:3300");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.networks", fail, "public_addr = 203.0.113.9")));
  node.configure("public_addr = 192.0.2.1:6789");
  EXPECT_THAT(ceph_problems(node), IsEmpty());
}

TEST(CephNetworks, Ipv6AlonePasses) {
  CephNode node({{.address = "2001:db8::1/64"}});
  node.configure("public_network = 2001:db8::/64");
  EXPECT_THAT(ceph_problems(node), IsEmpty());
}

TEST(CephTrafficClass, TheDefaultOfAsyncRdmaIsDscp24) {
  CephNode node;
  node.set_build(Build::stock);
  node.set_config("ms_type = async+rdma\npublic_network = 192.0.2.0/24\nms_async_rdma_gid_idx = 3\n");
  node.dcb().pfc_priorities = std::vector{5};
  node.dcb().apps = {{.protocol = 40, .priority = 5}};
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("ceph.traffic-class", fail, "DSCP 24 (traffic class 96; Ceph's default)",
                             "ms_async_rdma_dscp = 162")));
}

TEST(CephTrafficClass, ADscpWrittenAsTheByteIsOneFailure) {
  CephNode node;
  node.use_async_rdma();
  node.configure("ms_async_rdma_dscp = 26");
  EXPECT_THAT(problems(node.judge()),
              ElementsAre(is("qos.class", fail, "DSCP 6 (traffic class 26; ms_async_rdma_dscp in")));
}

TEST(CephTrafficClass, PriorityZeroMayBeTheLosslessOne) {
  CephNode node;
  node.dcb().pfc_priorities = std::vector{0};
  node.dcb().apps = {};
  EXPECT_THAT(run_check("ceph.traffic-class", node), ElementsAre(is(pass, "lossless priority 0")));
}

TEST(CephTrafficClass, AClassOtherThanThePolicysWarns) {
  CephNode node;
  node.dcb().apps.push_back({.protocol = 30, .priority = 3});
  node.set_policy(R"("qos": {"dscp": 30})");
  EXPECT_THAT(ceph_problems(node), Contains(is("ceph.traffic-class", warn, "has DSCP 30", "UCX_IB_TRAFFIC_CLASS=122")));
}

TEST(CephGid, TheLocalGidIsIgnoredByTodaysBuilds) {
  CephNode node;
  node.use_async_rdma();
  node.configure("ms_async_rdma_gid_idx = 0\nms_async_rdma_local_gid = 0000:0000:0000:0000:0000:ffff:c000:0201");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.gid", fail, "ignores ms_async_rdma_local_gid")));
  for (const char* binary : {"/usr/bin/ceph-osd", "/usr/lib/x86_64-linux-gnu/ceph/libceph-common.so.2"}) {
    node.append(binary, "using experimental verbs for gid");
  }
  EXPECT_THAT(ceph_problems(node), IsEmpty());
}

// Failures that were reported from the field with other workloads, as they strike Ceph.

TEST(CephInTheField, TheRoceV1TwinOfTheRightAddressIsPicked) {
  CephNode node;
  node.use_async_rdma();
  node.configure("ms_async_rdma_gid_idx = 2");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.gid", fail, "192.0.2.1 in RoCE v1", "gid_idx = 3")));
}

TEST(CephInTheField, TheDefaultGidDoesNotWorkOnTheFabric) {
  CephNode node;
  node.set_config("ms_type = async+rdma\npublic_network = 192.0.2.0/24\n");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.gid", fail, "is 0 by default, which on mlx5_0/1 is fe80::")));
}

TEST(CephInTheField, ALinkLocalV2GidIsSelected) {
  CephNode node;
  node.set_variables("UCX_IB_GID_INDEX=1");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.gid", warn, "link-local", "Remove UCX_IB_GID_INDEX")));
}

TEST(CephInTheField, AnIndexFromAnotherHostsTableIsAHole) {
  CephNode node;
  node.use_async_rdma();
  node.configure("ms_async_rdma_gid_idx = 5");
  EXPECT_THAT(ceph_problems(node), ElementsAre(is("ceph.gid", fail, "has no such GID", "gid_idx = 3")));
}

TEST(CephInTheField, TheDeviceListIncludesAPortOffTheClusterNetwork) {
  EXPECT_THAT(ceph_problems(two_ports("203.0.113.1/24")),
              ElementsAre(is("ceph.networks", warn, "mlx5_1:1, which has no address in")));
}

TEST(CephInTheField, TheClassInUseIsNotLossless) {
  CephNode node;
  node.dcb().pfc_priorities = std::vector{5};
  node.dcb().apps = {{.protocol = 40, .priority = 5}};
  EXPECT_THAT(ceph_problems(node), Contains(is("ceph.traffic-class", fail, "UCX's default) gets lossy",
                                               "UCX_IB_TRAFFIC_CLASS=162 >>/etc/default/ceph")));
}

}  // namespace
}  // namespace rocecheck::test::ceph_network_test
