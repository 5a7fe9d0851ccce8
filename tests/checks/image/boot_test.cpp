#include <cerrno>

#include "core/judge.h"
#include "image/fake_image.h"
#include "image/model/image.h"
#include "support/evidence.h"

namespace rocecheck::test::image_boot_test {
namespace {

constexpr const char* every_port = R"("ports": [{"match": {"name": "*"}}])";

struct MtuCase {
  std::string path;
  std::string text;
  Status status;
  std::string message;
};

/// An enabled service, with the programs that these tests have it run.
void add_tuning(FakeImage& image, const std::string& name, const std::string& lines) {
  for (const char* path : {"/usr/bin/mlnx_qos", "/usr/sbin/cma_roce_tos", "/usr/sbin/dcb", "/sbin/dcb", "/sbin/ip",
                           "/sbin/ifconfig", "/bin/sh"}) {
    image.files.write(path, "\177ELF");
  }
  image.add_service(name, lines);
}

FakeImage with_network_services() {
  FakeImage image = FakeImage::debian();
  for (const char* name : {"networking.service", "systemd-networkd.service", "NetworkManager.service"}) {
    image.add_service(name);
  }
  image.files.write("/usr/sbin/netplan", "script");
  return image;
}

std::vector<Finding> boot_findings(const FakeImage& image) { return image.judge({"image.boot-*"}).findings; }

TEST(BootSettings, AnImageThatSetsNothingOnlyWarns) {
  EXPECT_THAT(boot_findings(with_network_services()),
              AllOf(testing::SizeIs(4), Each(is(Status::warn, "nothing sets"))));
}

TEST(BootSettings, TheMtuIsReadAsEachProgramReadsIt) {
  const std::string keyfile = "/etc/NetworkManager/system-connections/roce.nmconnection";
  const std::string ifcfg = "/etc/sysconfig/network-scripts/ifcfg-eth2";
  const std::string interfaces = "/etc/network/interfaces";
  const std::vector<MtuCase> cases{
      {"/etc/netplan/50.yaml", "network:\n  ethernets:\n    a: {match: {name: \"ens*\"}, mtu: 9000}\n", Status::pass,
       "50.yaml:3 sets MTU 9000 on ens*"},
      {"/etc/netplan/50.yaml", "network:\n  bonds:\n    bond0: {mtu: 4096}\n", Status::warn, "RDMA MTU of only 2048"},
      {"/etc/netplan/50.yaml", "network:\n\tethernets: [\n", Status::warn, "malformed"},
      {"/etc/netplan/50.yaml", "network: {version: 2}\n", Status::warn, "nothing sets"},
      {"/etc/netplan/50.yml", "network: {ethernets: {eth2: {mtu: 9000}}}\n", Status::warn, "nothing sets"},
      {"/etc/systemd/network/10.network", "[Match]\nName=eth2\n[Link]\nMTUBytes=9K\n", Status::pass,
       "MTU 9216 on eth2"},
      {"/etc/systemd/network/10.network", "[Match]\nName=eth2\n[Network]\nMTUBytes=9000\n", Status::warn,
       "nothing sets"},
      {"/etc/systemd/network/10.link", "[Match]\nDriver=mlx5_core\n[Link]\nMTUBytes=4200\n", Status::pass,
       "Driver=mlx5_core"},
      {"/etc/systemd/network/10.link", "[Match]\nName=eth2\n[Link]\nMTUBytes=9000\n", Status::warn, "no valid setting"},
      {"/etc/systemd/network/10.network", "[Link]\nMTUBytes=9000\n", Status::warn, "no valid setting"},
      {keyfile, "[connection]\ninterface-name=eth2\n[ethernet]\nmtu=9000\n", Status::pass, "on eth2"},
      {keyfile, "[connection]\nautoconnect=false\n[ethernet]\nmtu=9000\n", Status::warn, "autoconnect=false"},
      {ifcfg, "ONBOOT=yes\nMTU=\"9000\" # jumbo\n", Status::pass, "on eth2"},
      {ifcfg, "ONBOOT=No\nMTU=9000\n", Status::warn, "ONBOOT=no"},
      {ifcfg + ".bak", "MTU=9000\n", Status::warn, "nothing sets"},
      {"/etc/sysconfig/network/ifcfg-eth2", "STARTMODE='auto'\nMTU='9000'\n", Status::pass, "on eth2"},
      {interfaces, "auto eth2\niface eth2 inet static\n\tmtu 9000\n", Status::pass, "interfaces:3"},
      {interfaces, "iface eth2 inet static\n  mtu 9000\n", Status::warn, "not marked auto"},
      {interfaces, "auto eth2\niface eth2 inet dhcp\n  mtu 9000\n", Status::warn, "dhcp method"},
      {interfaces, "auto eth2\niface eth2 inet dhcp\n  post-up ip link set $IFACE mtu 9000\n", Status::pass, "on eth2"},
      {interfaces, "auto lo ib0\niface lo inet loopback\n mtu 65000\niface ib0 inet static\n mtu 65520\n", Status::warn,
       "nothing sets"}};
  for (const MtuCase& each : cases) {
    FakeImage image = with_network_services();
    image.files.write(each.path, each.text);
    if (each.status == Status::pass) {
      image.set_policy(every_port);
    }
    EXPECT_THAT(image.check("image.boot-mtu"), ElementsAre(is(each.status, each.message))) << each.text;
  }
}

TEST(BootSettings, ALargeMtuPassesOnlyOnAPortThatIsKnownToBeForRoce) {
  FakeImage image = with_network_services();
  const auto judged = [&](const std::string& interfaces) {
    image.files.write("/etc/netplan/50.yaml", "network: {ethernets: {" + interfaces + "}}\n");
    return image.check("image.boot-mtu");
  };
  EXPECT_THAT(judged("eno1: {mtu: 9000}"), ElementsAre(is(Status::unknown, "covers the RoCE ports", "policy")));
  image.files.write("/etc/systemd/network/10.link", "[Match]\nDriver=mlx5_core\n[Link]\nMTUBytes=4200\n");
  EXPECT_THAT(judged("eno1: {mtu: 1500}"), ElementsAre(is(Status::pass, "Driver=mlx5_core")));
  image.files.remove("/etc/systemd/network/10.link");
  add_tuning(image, "pfc.service", "ExecStart=/usr/bin/mlnx_qos -i eth2 --pfc=0,0,0,1,0,0,0,0");
  EXPECT_THAT(judged("eno1: {mtu: 9000}"), ElementsAre(is(Status::unknown, "eth2, which has PFC")));
  EXPECT_THAT(judged("eno1: {mtu: 9000}, eth2: {mtu: 1500}"), ElementsAre(is(Status::warn, "MTU 1500 on eth2")));
  EXPECT_THAT(judged("eno1: {mtu: 1500}, eth2: {mtu: 9000}"), ElementsAre(is(Status::pass, "MTU 9000 on eth2")));
}

TEST(BootSettings, LaterFilesDropinsAndIncludesApply) {
  FakeImage image = with_network_services();
  image.files.write("/etc/netplan/10.yaml", "network: {ethernets: {eth2: {match: {name: ens1}, mtu: 9000}}}\n");
  image.files.write("/etc/netplan/90.yaml", "network: {ethernets: {eth2: {mtu: 1500}}}\n");
  EXPECT_THAT(image.check("image.boot-mtu"), ElementsAre(is(Status::warn, "90.yaml:1 sets MTU 1500 on ens1")));

  image = with_network_services();
  image.set_policy(every_port);
  image.files.write("/usr/lib/systemd/network/20.network", "[Match]\nName=eth2\n");
  image.files.write("/etc/systemd/network/20.network.d/mtu.conf", "[Link]\nMTUBytes=9000\n");
  EXPECT_THAT(image.check("image.boot-mtu"), ElementsAre(is(Status::pass, "mtu.conf:2")));
  for (const std::string match : {"Name=eth*", "Type=ether", "Name=!lo eno1"}) {
    image.files.write("/etc/systemd/network/10-all.network", "[Match]\n" + match);
    EXPECT_THAT(image.check("image.boot-mtu"),
                ElementsAre(is(Status::warn, "10-all.network matches the interface first")))
        << match;
  }
  image.files.write("/etc/systemd/network/10-all.network", "[Match]\nName=!lo eth2\n");
  EXPECT_THAT(image.check("image.boot-mtu"), ElementsAre(is(Status::pass)));

  image = with_network_services();
  image.set_policy(every_port);
  image.files.write("/etc/network/interfaces", "source interfaces.d/*\nsource /etc/network/interfaces\n");
  image.files.write("/etc/network/interfaces.d/roce.cfg", "allow-hotplug eth2\niface eth2 inet manual\n mtu 9000\n");
  EXPECT_THAT(image.check("image.boot-mtu"), ElementsAre(is(Status::pass, "roce.cfg:3")));
}

TEST(BootSettings, AFileWhoseServiceIsNotEnabledSetsNothing) {
  FakeImage image = FakeImage::debian();
  image.files.write("/etc/systemd/network/10.network", "[Match]\nName=eth2\n[Link]\nMTUBytes=9000\n");
  EXPECT_THAT(image.check("image.boot-mtu"), ElementsAre(is(Status::warn, "systemd-networkd.service is not enabled")));
}

TEST(BootSettings, ThePolicysPortsAreJudgedOneByOne) {
  FakeImage image = with_network_services();
  image.set_policy(R"("mtu": 9000, "ports": [{"match": {"name": "eth2"}}, {"match": {"name": "eth3"}},
                      {"match": {"name": "eth4"}}, {"match": {"name": "mlx5_*"}}])");
  image.files.write("/etc/netplan/50.yaml", "network: {ethernets: {eth2: {mtu: 9000}, eth3: {mtu: 4200}}}\n");
  EXPECT_THAT(image.check("image.boot-mtu"), ElementsAre(is(Status::pass), is(Status::fail, "the policy wants 9000"),
                                                         is(Status::unknown, "does not show")));
  image.set_policy(R"("ports": [{"match": {"name": "eth*"}, "role": "management"}])");
  EXPECT_THAT(image.check("image.boot-mtu"), ElementsAre(is(Status::warn, "nothing sets")));
}

TEST(BootSettings, CommandsInAUnitAreUnderstood) {
  for (const char* lines :
       {"ExecStart=/usr/bin/mlnx_qos -i eth2 --trust dscp --pfc=0,0,0,1,0,0,0,0\nExecStart=-/usr/sbin/cma_roce_tos -d "
        "mlx5_0 -t 106\n"
        "ExecStartPost=/sbin/ip link set dev eth2 mtu 9000",
        "ExecStart=/bin/sh -c 'dcb pfc set dev eth2 prio-pfc all:off 3:on && dcb app add dev eth2 dscp-prio 26:3; "
        "ifconfig eth2 mtu 9000 up; echo 106 > /sys/kernel/config/rdma_cm/mlx5_0/ports/1/default_roce_tos'"}) {
    FakeImage image = FakeImage::el9();
    add_tuning(image, "lossless.service", lines);
    image.set_policy(R"("qos": {"dscp": 26, "priority": 3})");
    EXPECT_THAT(boot_findings(image),
                ElementsAre(is(Status::pass, "MTU 9000 on eth2"), is(Status::pass, "PFC for priority 3 on eth2"),
                            is(Status::pass, "ToS 106 (DSCP 26) on mlx5_0"), is(Status::pass, "DSCP")));
    image.set_policy(R"("qos": {"dscp": 40, "priority": 5})");
    EXPECT_THAT(
        problems(image.judge({"image.boot-*"})),
        ElementsAre(is(Status::fail, "wants priority 5", "all:off 5:on"), is(Status::fail, "wants DSCP 40", "-t 162")));
    image.files.symlink("/etc/systemd/system/lossless.service", "/dev/null");
    EXPECT_THAT(boot_findings(image), Each(Not(is(Status::pass))));
  }
}

TEST(BootSettings, PfcMustBeWhereTheImagesOwnTableSendsRoce) {
  FakeImage image = FakeImage::el9();
  add_tuning(image, "lossless.service",
             "ExecStart=dcb pfc set dev eth2 prio-pfc 4:on\nExecStart=dcb app add dev eth2 dscp-prio 26:3\n"
             "ExecStart=cma_roce_tos -d mlx5_0 -t 106");
  EXPECT_THAT(image.check("image.boot-pfc"), ElementsAre(is(Status::warn, "the DSCP table gives RoCE priority 3")));
}

TEST(BootSettings, PfcIsReadFromLldpadNetworkManagerAndIfcfg) {
  const std::map<std::string, std::string> files{
      {"/var/lib/lldpad/lldpad.conf",
       "lldp : \n{\n  eth2 : \n  {\n    adminStatus = 3;\n    tlvid0080c20b : \n    {\n      enabled = 8;\n    };\n  "
       "};\n};\n"},
      {"/etc/NetworkManager/system-connections/a",
       "[connection]\nid=eth2\n[dcb]\npriority-flow-control-flags=7\npriority-flow-control=0;0;0;1;0;0;0;0;\n"},
      {"/etc/sysconfig/network-scripts/ifcfg-eth2", "DCB=yes\nDCB_PFC_ENABLE=yes\nDCB_PFC_UP=00010000\n"}};
  for (const auto& [path, text] : files) {
    FakeImage image = FakeImage::el9();
    image.add_service("lldpad.service");
    EXPECT_THAT(image.check("image.boot-pfc"), ElementsAre(is(Status::unknown, "by DCBX")));
    image.files.write(path, text);
    EXPECT_THAT(image.check("image.boot-pfc"), ElementsAre(is(Status::pass, "PFC for priority 3 on eth2"))) << path;
  }
}

TEST(BootSettings, WhatAScriptOrCloudInitMayDoIsUnknown) {
  const std::vector<std::pair<std::string, std::function<void(FakeImage&)>>> agents{
      {"cloud-init", [](FakeImage& image) { image.files.write("/usr/bin/cloud-init", "script"); }},
      {"/etc/rc.local", [](FakeImage& image) { image.files.write("/etc/rc.local", "#!/bin/sh\nsetup\nexit 0\n"); }},
      {"/usr/local/sbin/tune",
       [](FakeImage& image) { image.add_service("a.service", "ExecStart=/bin/bash /usr/local/sbin/tune"); }},
      {"a.service:2",
       [](FakeImage& image) {
         image.add_service("a.service",
                           "ExecStart=/bin/sh -c 'for i in a b; do dcb pfc set dev $i prio-pfc 3:on; done'");
       }},
      {"dispatcher.d/50",
       [](FakeImage& image) { image.files.write("/etc/NetworkManager/dispatcher.d/50", "mlnx_qos -i $1 -f $2\n"); }},
      {"Permission denied", [](FakeImage& image) {
         image.files.write("/etc/NetworkManager/system-connections/a", "");
         image.files.deny("/etc/NetworkManager/system-connections/a", EACCES);
       }}};
  for (const auto& [name, plant] : agents) {
    FakeImage image = FakeImage::el9();
    plant(image);
    EXPECT_THAT(image.check("image.boot-pfc"), ElementsAre(is(Status::unknown, name)));
  }
}

TEST(BootSettings, IdleScriptsAreNoExcuse) {
  FakeImage image = FakeImage::el9();
  image.files.write("/usr/bin/cloud-init", "script");
  image.files.write("/etc/cloud/cloud-init.disabled", "");
  image.files.write("/etc/rc.local", "#!/bin/bash\n# mlnx_qos -i eth2\ntouch /var/lock/subsys/local\n");
  image.add_service("psacct.service", "ExecStart=/usr/sbin/process-accounting");
  EXPECT_THAT(boot_findings(image), Each(is(Status::warn, "nothing sets")));
}

TEST(BootSettings, ALossyFabricNeedsOnlyTheMtu) {
  FakeImage image = FakeImage::el9();
  image.set_policy(R"("qos": {"mode": "lossy"})");
  EXPECT_THAT(problems(image.judge({"image.boot-*"})), ElementsAre(is("image.boot-mtu", Status::warn)));
}

TEST(BootSettings, AFolderOfInterfacesThatWasNotReadMaySetAnything) {
  FakeImage image = with_network_services();
  image.files.write("/etc/network/interfaces", "source interfaces.d/*\n");
  image.files.write("/etc/network/interfaces.d/roce", "auto eth2\niface eth2 inet manual\n mtu 9000\n");
  image.files.deny("/etc/network/interfaces.d", EACCES);
  EXPECT_THAT(image.check("image.boot-mtu"), ElementsAre(is(Status::unknown, "a folder that cannot be read")));
}

TEST(BootSettings, TrustInPcpUndoesTheDscpTable) {
  const std::string pcp = "ExecStart=/usr/bin/mlnx_qos -i eth2 --trust pcp\n";
  const std::string dscp = "ExecStart=/sbin/dcb app add dev eth2 dscp-prio 26:3\n";
  const auto judged = [](const std::string& lines) {
    FakeImage image = FakeImage::el9();
    add_tuning(image, "lossless.service", lines);
    image.set_policy(R"("qos": {"dscp": 26, "priority": 3})");
    return image.check("image.boot-trust");
  };
  EXPECT_THAT(judged(dscp + pcp), ElementsAre(is(Status::warn, "untagged RoCE goes on priority 0")));
  EXPECT_THAT(judged(pcp + dscp), ElementsAre(is(Status::pass, "DSCP 26 to priority 3")));
}

TEST(BootSettings, ADscpThatLeadsToAnotherPriorityThanThePolicysFails) {
  FakeImage image = with_network_services();
  image.files.write("/usr/sbin/dcb", "program");
  add_tuning(image, "qos.service", "ExecStart=/usr/sbin/dcb app add dev eth2 dscp-prio 26:4\n");
  image.set_policy(R"("qos": {"dscp": 26, "priority": 3})");
  EXPECT_THAT(image.check("image.boot-trust"), ElementsAre(is(Status::fail, "the policy wants priority 3")));
}

TEST(ImageReadable, AFailedReadIsNamed) {
  Report report{.run = FakeImage().run};
  report.run.selection = {"image.readable"};
  report.inventory.probes = needed_probes(report.run);
  report.inventory.sections.edit(image_tree_section).unreadable = {"/etc/loop: Too many levels of symbolic links"};
  judge_report(report);
  EXPECT_THAT(report.findings, ElementsAre(is(Status::unknown, "/etc/loop")));
}

}  // namespace
}  // namespace rocecheck::test::image_boot_test
