// A synthetic sosreport: only the output of commands, in the layouts that the lab's real one has.
#include <set>

#include "core/documents.h"
#include "node/parsers/ip_output.h"
#include "node/parsers/tool_output.h"
#include "support/findings.h"
#include "support/paths.h"
#include "support/program.h"
#include "system/live_kernel.h"

namespace rocecheck::test::node_sosreport_test {
namespace {

constexpr const char* addresses = R"(1: lo: <LOOPBACK,UP,LOWER_UP> mtu 65536 qdisc noqueue state UNKNOWN
    inet 127.0.0.1/8 scope host lo
2: ens1: <BROADCAST,MULTICAST,UP,LOWER_UP> mtu 9000 qdisc mq state UP group default qlen 1000
    link/ether 02:00:00:00:00:07 brd ff:ff:ff:ff:ff:ff promiscuity 0 minmtu 68 maxmtu 9978
    inet6 fe80::ff:fe00:7/64 scope link
3: ens1.7@ens1: <BROADCAST,MULTICAST,UP,LOWER_UP> mtu 1500 qdisc noqueue state UP
    link/ether 02:00:00:00:00:07 brd ff:ff:ff:ff:ff:ff
    vlan protocol 802.1Q id 7 <REORDER_HDR>
      egress-qos-map { 2:3 } numtxqueues 1
    inet 192.0.2.7/24 brd 192.0.2.255 scope global ens1.7
       valid_lft forever preferred_lft forever
)";

constexpr const char* devinfo = R"(hca_id:	mlx5_0
	transport:			InfiniBand (0)
	fw_ver:				22.43.4100
	node_guid:			0200:00ff:fe00:0007
	vendor_id:			0x02c9
	board_id:			MT_0000000359
		port:	1
			state:			PORT_ACTIVE (4)
			active_mtu:		4096 (5)
			link_layer:		Ethernet
			gid_tbl_len:		255
			GID[  0]:		fe80:0000:0000:0000:0000:00ff:fe00:0007, RoCE v1
			GID[  1]:		fe80::ff:fe00:7, RoCE v2
			GID[  4]:		0000:0000:0000:0000:0000:ffff:c000:0207, RoCE v1
			GID[  5]:		::ffff:192.0.2.7, RoCE v2
)";

constexpr const char* lspci =
    R"(3a:00.0 PCI bridge [0604]: Intel Corporation Device [8086:347a] (rev 04) (prog-if 00 [Normal decode])
	Bus: primary=3a, secondary=3b, subordinate=3b, sec-latency=0
		LnkCap:	Port #1, Speed 16GT/s, Width x16, ASPM not supported
		LnkSta:	Speed 16GT/s (ok), Width x16 (ok)

3b:00.0 Ethernet controller [0200]: Mellanox Technologies MT2892 Family [ConnectX-6 Dx] [15b3:101d]
	Subsystem: Mellanox Technologies Device [15b3:0016]
		LnkCap:	Port #0, Speed 16GT/s, Width x16, ASPM not supported
		LnkSta:	Speed 16GT/s (ok), Width x16 (ok)
	Kernel driver in use: mlx5_core
)";

class Sos : public ::testing::Test {
 protected:
  void SetUp() override {
    save("host/hostname", "node7\n");
    save("networking/ip_-d_address", addresses);
    save("networking/ethtool_ens1", "Settings for ens1:\n\tSpeed: 100000Mb/s\n");
    save("networking/ethtool_-i_ens1", "driver: mlx5_core\nfirmware-version: 22.43.4100\nbus-info: 0000:3b:00.0\n");
    save("networking/ethtool_-a_ens1", "Pause parameters for ens1:\nAutonegotiate:\toff\nRX:\t\ton\nTX:\t\toff\n");
    save("pci/lspci_-nnvv", lspci);
    dir_.write("proc/modules", "rdma_ucm 1 0 - Live\nib_uverbs 1 2 - Live\nmlx5_ib 1 0 - Live\nmlx5_core 1 1 - Live\n");
  }

  void save(const std::string& name, const std::string& text) const { dir_.write("sos_commands/" + name, text); }
  Report judged() const {
    return parse_report(run_program({"check", "--root", dir_.path(), "--format", "json"}).out, "report");
  }

 private:
  TempDir dir_;
};

TEST_F(Sos, CommandsStandInForSysfsAndNetlink) {
  save("infiniband/ibv_devinfo_-v", devinfo);
  const Report report = judged();
  EXPECT_EQ(*report.inventory.hostname, "node7");
  EXPECT_EQ(*report.inventory.devices.at(0).model, "ConnectX-6 Dx");
  EXPECT_EQ(report.inventory.pci->at(0).path.at(1).address, "0000:3a:00.0");
  EXPECT_THAT(report.findings, AllOf(Contains(is("gid.roce-v2", Status::pass, "index 5: RoCE v2, 192.0.2.7 on ens1.7")),
                                     Contains(is("link.speed", Status::pass, "100G")),
                                     Contains(is("link.mtu", Status::fail, "ens1.7 has MTU 1500")),
                                     Contains(is("qos.pfc", Status::unknown, "no output of `dcb pfc show dev ens1`"))));
  EXPECT_EQ(std::ranges::count(report.findings, Status::fail, &Finding::status), 1);
}

TEST_F(Sos, DcbOutputFromAnyPluginIsJudged) {
  save("infiniband/ibv_devinfo_-v", devinfo);
  save("sos_extras/dcb_pfc_show_dev_ens1",
       "pfc-cap 8 macsec-bypass off delay 7\nprio-pfc 0:off 1:off 2:off 3:on 4:off\n");
  save("sos_extras/dcb_app_show_dev_ens1", "dscp-prio AF31:3 CS6:6 \n");
  EXPECT_THAT(judged().findings, AllOf(Contains(is("qos.class", Status::pass, "DSCP 26")),
                                       Contains(is("qos.global-pause", Status::warn, "rx on tx off"))));
}

TEST_F(Sos, WithoutTheInfinibandPluginNothingIsClaimed) {
  const Report report = judged();
  EXPECT_EQ(report.verdict, Verdict::incomplete);
  EXPECT_THAT(report.findings, Contains(is("nic.present", Status::unknown, "no output of `ibv_devinfo -v`")));
}

TEST_F(Sos, ADeviceThatOnlyTheKernelListsIsNotPassed) {
  save("infiniband/ibv_devinfo_-v", "No IB devices found\n");
  save("infiniband/rdma_link_show", "link mlx5_0/1 state ACTIVE physical_state LINK_UP netdev ens1\n");
  EXPECT_THAT(judged().findings, Contains(is("verbs.open", Status::fail, "libibverbs does not list mlx5_0")));
}

TEST(SavedOutput, RoutesAndRules) {
  RouteTables routing;
  parse_ip_routing(
      "default via 192.0.2.254 dev a table rail0\n198.18.0.0/16 proto bgp metric 20\n\tnexthop via inet6 fe80::1 dev a "
      "weight 1\n"
      "\tnexthop via 192.0.2.9 dev b weight 1\nlocal 192.0.2.1 dev a table local\ndefault via fe80::1 dev a pref "
      "medium\n",
      "0:\tfrom all lookup local\n9:\tfrom all fwmark 0x1 lookup 5\n32765:\tfrom 192.0.2.1 lookup rail0\n", false,
      routing);
  ASSERT_EQ(routing.routes.size(), 3U);
  EXPECT_EQ(routing.routes[0].table + " " + routing.routes[0].destination, "rail0 0.0.0.0/0");
  EXPECT_EQ(routing.routes[1].gateway, "fe80::1");
  EXPECT_EQ(routing.routes[2].netdev, "b");
  ASSERT_EQ(routing.rules.size(), 1U);
  EXPECT_EQ(routing.rules[0].from, "192.0.2.1/32");
}

TEST(SavedOutput, ThisMachinesRoutesReadAlikeFromIpAndFromNetlink) {
  if (run_shell("ip -V").code != 0) {
    GTEST_SKIP() << "iproute2 is not installed";
  }
  RouteTables printed;
  parse_ip_routing(run_shell("ip -4 route show table all").out, run_shell("ip -4 rule").out, false, printed);
  parse_ip_routing(run_shell("ip -6 route show table all").out, run_shell("ip -6 rule").out, true, printed);
  const auto lines_of = [](const RouteTables& routing) {
    std::multiset<std::string> lines;
    for (const Route& route : routing.routes) {
      lines.insert(route.destination + " " + route.netdev + " " + route.gateway.value_or("") +
                   (route.table == "main" ? "" : " elsewhere"));
    }
    for (const RoutingRule& rule : routing.rules) {
      lines.insert(rule.from + " " + rule.to.value_or("") + " " + rule.out_netdev.value_or(""));
    }
    return lines;
  };
  EXPECT_EQ(lines_of(*LiveKernel().routing()), lines_of(printed));
}

TEST(SavedOutput, CutShortAnywhereKeepsWhatCameBefore) {
  const auto expect_growth = [](const std::string& text, auto parse) {
    std::size_t before = 0;
    for (std::size_t length = 0; length <= text.size(); ++length) {
      const std::size_t count = parse(text.substr(0, length)).size();
      EXPECT_GE(count, before) << length;
      before = count;
    }
    EXPECT_GT(before, 0U);
  };
  expect_growth(addresses, parse_ip_addresses);
  expect_growth(devinfo, parse_devinfo);
  expect_growth(lspci, parse_lspci);
}

TEST(SavedOutput, LspciOfARealServer) {
  const auto path = corpus_path("host/commands/lspci-vvv.connectx7-connectx6dx.txt");
  if (!path) {
    GTEST_SKIP() << "there is no corpus";
  }
  const std::vector<ListedFunction> functions = parse_lspci(read_file(*path));
  EXPECT_EQ(std::ranges::count(functions, "mlx5_core", &ListedFunction::driver), 12);
  const auto bridge = std::ranges::find(functions, "0000:17:03.0", &ListedFunction::address);
  ASSERT_NE(bridge, functions.end());
  EXPECT_EQ(bridge->bus_below, "0000:1b");
  EXPECT_EQ(bridge->attributes.at("current_link_speed") + " of " + bridge->attributes.at("max_link_speed"),
            "16 GT/s of 32 GT/s");
}

}  // namespace
}  // namespace rocecheck::test::node_sosreport_test
