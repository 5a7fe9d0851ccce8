// Breaks one thing in a healthy configuration of each system, and then applies the fix that the finding gives.
#include <iostream>

#include "core/documents.h"
#include "rocecheck/check.h"
#include "switch/fixtures.h"
#include "switch/leaf.h"
#include "switch/model/dialect.h"

namespace rocecheck::test::switch_faults_test {
namespace {

using enum Status;

std::vector<Finding> problems_beside_dialect(const Audit& audit) {
  std::vector<Finding> found = problems(audit.judge());
  std::erase_if(found, [](const Finding& finding) { return finding.id == "switch.dialect"; });
  return found;
}

class Healthy : public ::testing::TestWithParam<const char*> {};

TEST_P(Healthy, Passes) {
  const Report report = Audit{{healthy(GetParam())}}.judge();
  EXPECT_THAT(problems(report), IsEmpty());
  EXPECT_EQ(report.verdict, Verdict::pass);
  EXPECT_THAT(findings_of(report, "switch.class"), Contains(is(pass, "pauses")));
  EXPECT_THAT(report_json(report), Not(HasSubstr("s3cr3t")));
}

TEST_P(Healthy, IsReadAsItsOwnSystem) {
  const Switch device = parsed(healthy(GetParam()));
  EXPECT_EQ(device.os, split(GetParam(), '.').front());
  EXPECT_EQ(device.name, "leaf1");
}

INSTANTIATE_TEST_SUITE_P(Switch, Healthy,
                         ::testing::Values("nxos.cfg", "junos.conf", "junos.set", "huawei.cfg", "cumulus.txt",
                                           "cumulus.yaml", "onyx.cfg", "eos.cfg", "sonic.json", "os10.cfg",
                                           "enterprise-sonic.cfg", "comware.cfg"));

TEST(PercentDialect, OnlyWarnsThatNoSwitchTakesIt) {
  EXPECT_THAT(problems(Audit{{healthy("percent.cfg")}}.judge()),
              ElementsAre(is("switch.dialect", warn, "unlikely to accept")));
}

struct Fault {
  const char* name;
  const char* file;  ///< In configs/, or else the system of one of the leaves.
  const char* from;
  const char* to;
  const char* id;
  Status status;
  const char* message;
  /// A part of the fix. If it has commands, they are carried out and must clear the finding with no new one.
  const char* fix = nullptr;
  const char* policy = "";
  const char* cabled = nullptr;  ///< A port that has 2 km of cable at 100G.

  Audit audit() const {
    const std::string text = contains(std::string_view(file), '.') ? healthy(file) : Leaf(file).text();
    return {
        .configs = {edited(text, from, to)},
        .cabling = cabled == nullptr
                       ? ""
                       : fmt::format("device_a,port_a,device_b,port_b,length_m,speed\nleaf1,{},node1,eth2,2000,100G\n",
                                     cabled),
        .policy = policy};
  }
};

constexpr const char* dscp_26 = R"("qos": {"dscp": 26})";

constexpr auto faults = std::to_array<Fault>({
    {"NxosPfcOff", "nxos.cfg", "mode on\n  priority", "mode off\n  priority", "pfc", fail, "PFC is off"},
    {"NxosPfcLeftToDcbx", "nxos.cfg", "mode on\n  priority", "mode auto\n  priority", "pfc", unknown, "left to DCBX"},
    {"NxosNoPause", "nxos.cfg", "    pause pfc-cos 3\n", "", "pfc", fail, "no priority is no-drop"},
    {"NxosOtherPriority", "nxos.cfg", "", "", "pfc", fail, "the policy wants priority 4", "pause pfc-cos 4",
     R"("qos": {"priority": 4})"},
    {"NxosNoInputPolicy", "nxos.cfg", "  service-policy type qos input IN\n", "", "class", fail, "nothing classifies",
     "service-policy type qos input ROCE-IN"},
    {"NxosWrongGroup", "nxos.cfg", "set qos-group 3", "set qos-group 4", "class", fail,
     "DSCP 26 leads to qos-group 4, which is lossy"},
    {"NxosOtherDscp", "nxos.cfg", "match dscp 26", "match dscp 24", "class", fail, "only DSCP 24 is lossless", nullptr,
     dscp_26},
    {"NxosUndefinedPolicy", "nxos.cfg", "input IN", "input INN", "references", fail, "policy-map INN (line 52)",
     "Define"},
    {"NxosUndefinedClass", "nxos.cfg", "  class ROCE\n", "  class RDMA\n", "references", fail,
     "class-map RDMA (line 18)", "Define"},
    {"NxosPauseTakenBack", "nxos.cfg", "",
     "policy-map type network-qos NQ\n  class type network-qos c-8q-nq3\n    no pause pfc-cos 3", "pfc", fail,
     "no priority is no-drop"},
    {"NxosMatchTakenBack", "nxos.cfg", "", "class-map type qos match-any ROCE\n  no match dscp 26", "class", fail,
     "qos-group 0, which is lossy"},
    {"NxosClassTakenBack", "nxos.cfg", "", "policy-map type qos IN\n  no class ROCE", "class", fail,
     "qos-group 0, which is lossy"},
    {"NxosGroupTakenBack", "nxos.cfg", "", "policy-map type qos IN\n  class ROCE\n    no set qos-group 3", "class",
     fail, "qos-group 0, which is lossy"},
    {"NxosEcnTakenBack", "nxos.cfg", "",
     "policy-map type queuing OUT\n  class type queuing c-out-8q-q3\n    no random-detect", "ecn", fail, "has no ECN"},
    {"NxosPolicyOnAVlan", "nxos.cfg", "  service-policy type qos input IN\n  no shutdown\n",
     "vlan configuration 10\n  service-policy type qos input IN\n", "syntax", unknown, "line 53 of saved.cfg is known",
     "by hand"},
    {"NxosPauseOutsideAClass", "nxos.cfg", "  class type network-qos c-8q-nq3\n", "", "syntax", unknown,
     "lines 25, 26 ", "--os"},
    {"NxosWredDrops", "nxos.cfg", "weight 0 ecn", "weight 0", "ecn", fail, "WRED without ECN"},
    {"NxosEcnReversed", "nxos.cfg", "maximum-threshold 3000", "maximum-threshold 100", "ecn", fail,
     "150 kbytes, is above its maximum, 100"},
    {"NxosEcnAfterXoff", "nxos.cfg", "minimum-threshold 150", "minimum-threshold 950", "thresholds", warn,
     "ECN marks from 972800 bytes", "Lower"},
    {"NxosNoCnpQueue", "nxos.cfg", "  class CNP\n    set qos-group 7\n", "", "cnp", warn, "with unmarked traffic"},
    {"NxosStarved", "nxos.cfg", "remaining percent 60", "remaining percent 0", "queue", warn, "no share", "queue 3"},
    {"NxosNoDcbx", "nxos.cfg", "feature lldp\n", "", "dcbx", warn, "without DCBX"},
    {"NxosGlobalPause", "nxos.cfg", "  no shutdown", "  flowcontrol receive on", "global-pause", fail, "beside PFC"},
    {"NxosPortMtu", "nxos.cfg", "  mtu 9216\n  service", "  service", "mtu", fail,
     "1500 bytes pass, and RoCE needs 4192"},
    {"NxosClassMtu", "nxos.cfg", "mtu 4200", "mtu 2240", "mtu", fail, "the MTU of qos-group 3 is 2240"},
    {"NxosNoWatchdog", "nxos.cfg", "\npriority-flow-control watch-dog-interval on", "", "watchdog", warn, "is off"},
    {"NxosWatchdogLogs", "nxos.cfg", "on\n  mtu", "on disable-action\n  mtu", "watchdog", warn, "only logs"},
    {"NxosXonAboveXoff", "nxos.cfg", "resume-threshold 140000", "resume-threshold 270000", "thresholds", fail,
     "above XOFF"},
    {"NxosHeadroom", "nxos.cfg", "buffer-size 400000", "buffer-size 280000", "headroom", fail,
     "20000 bytes, and 100G over any cable needs"},
    {"NxosShaperAtLineRate", "nxos.cfg", "percent 60\n", "percent 60\n    shape min 0 gbps max 100 gbps\n", "shaper",
     warn, "does nothing"},
    {"NxosShaperUnit", "nxos.cfg", "percent 60\n", "percent 60\n    shape min 0 mbps max 80 mbps\n", "shaper", fail,
     "if 80 Gbit/s was meant"},
    {"NxosUnread", "nxos.cfg", "  no shutdown", "  priority-flow-control s3cr3t", "syntax", unknown,
     "line 53 of saved.cfg", "--os"},
    {"NxosCutShort", "nxos.cfg", "line console\nline vty\n", "", "complete", unknown, "cut short", "paging"},

    {"JunosPfcOff", "junos.conf", "            congestion-notification-profile PFC;\n", "", "pfc", fail, "PFC is off",
     "congestion-notification-profile"},
    {"JunosOutputOnly", "junos.conf", "                        pfc;\n", "", "pfc", fail, "PFC is off"},
    {"JunosInactive", "junos.conf", "input {", "inactive: input {", "pfc", fail, "PFC is off"},
    {"JunosLossyClass", "junos.conf", "no-loss pfc", "pfc", "class", fail, "has PFC priority 3 but a lossy buffer",
     "no-loss"},
    {"JunosOtherCodePoint", "junos.conf", "code-point 011010 {", "code-point 011000 {", "class", fail,
     "no PFC priority pauses it"},
    {"JunosNoClassifier", "junos.conf", "dscp IN;", "", "class", fail, "forwarding class best-effort, which is lossy",
     "classifiers dscp"},
    {"JunosWrongQueue", "junos.conf", "flow-control-queue 5", "flow-control-queue 3", "queue", fail, "stops queue 3"},
    {"JunosNoQueueForThePriority", "junos.set", "queue-num 3", "queue-num 5", "queue", fail, "stops queue 3",
     "flow-control-queue"},
    {"JunosClassTiedOnlyByItsPriority", "junos.set", "queue-num 3", "pfc-priority 3 queue-num 5", "queue", warn,
     "stops no queue", "flow-control-queue"},
    {"JunosUndefinedScheduler", "junos.conf", "scheduler DATA;", "scheduler DATUM;", "references", fail,
     "scheduler DATUM", "Define"},
    {"JunosNoEcn", "junos.conf", "explicit-congestion-notification;", "", "ecn", fail, "WRED without ECN"},
    {"JunosEcnReversed", "junos.conf", "[ 55 90 ]", "[ 90 55 ]", "ecn", fail, "above its maximum"},
    {"JunosCnp", "junos.conf", "code-points cs6", "code-points cs5", "cnp", warn, "no queue of their own"},
    {"JunosNoDcbx", "junos.conf", "interface all;", "", "dcbx", warn, "without DCBX"},
    {"JunosGlobalPause", "junos.conf", "speed 100g;", "ether-options { flow-control; }", "global-pause", fail,
     "beside PFC"},
    {"JunosMtuCountsTheHeader", "junos.conf", "mtu 9216;", "mtu 4200;", "mtu", fail,
     "4186 bytes pass (the file says 4200)"},
    {"JunosFamilyMtu", "junos.conf", "address 192.0.2.0/31;", "mtu 1500;", "mtu", fail, "1500 bytes"},
    {"JunosNoWatchdog", "junos.conf", "pfc-watchdog;", "", "watchdog", warn, "is off"},
    {"JunosSlowWatchdog", "junos.conf", "pfc-watchdog;", "pfc-watchdog { detection 15; }", "watchdog", warn,
     "waits 1500 ms"},
    {"JunosDefaultMru", "junos.conf", "mru 9216;", "", "headroom", warn, "frames of 2500 bytes"},
    {"JunosNoHeadroomPool", "junos.conf", "",
     "set class-of-service shared-buffer ingress buffer-partition lossless-headroom percent 0", "headroom", fail,
     "0 bytes"},
    {"JunosShaperUnit", "junos.conf", "", "set class-of-service schedulers DATA shaping-rate 80m", "shaper", fail,
     "factor of 1000"},
    {"JunosUnread", "junos.conf", "pfc-watchdog;", "pfc-watchdog s3cr3t;", "syntax", unknown, "line 60 ", "--os"},
    {"JunosCutShort", "junos.conf", "    }\n}\nprotocols {\n    dcbx {\n        interface all;\n    }\n}\n", "",
     "complete", unknown, "never closed", "paging"},
    {"JunosGroupNotApplied", "junos.set", "[ JUMBO RDMA ]", "JUMBO", "references", fail,
     "congestion-notification-profile PFC", "Define"},
    {"JunosDeactivated", "junos.set", "",
     "deactivate class-of-service schedulers DATA explicit-congestion-notification", "ecn", fail, "WRED"},
    {"JunosCosPauseOnRoutedPort", "junos.conf", "dscp {\n                    code-point 011010 {",
     "ieee-802.1 {\n                    code-point 011 {", "class", fail, "no PFC priority pauses it",
     "profile PFC-DSCP input dscp code-point 011010 pfc"},
    {"JunosFixKeepsTheKindOfProfile", "junos.set", "", "", "class", fail, "by CoS alone",
     "profile PFC input ieee-802.1 code-point 011 pfc", dscp_26},
    {"JunosFilterList", "junos.set", "",
     "set firewall family ethernet-switching filter F term A then forwarding-class best-effort\n"
     "set interfaces ae1 unit 0 family ethernet-switching filter input-list [ E F ]",
     "syntax", unknown, "line 31 of saved.cfg is known", "by hand"},
    {"JunosWildcardCommand", "junos.set", "", "wildcard range set interfaces ae[1-2] mtu 1514", "syntax", unknown,
     "line 30 of saved.cfg is known", "by hand"},
    {"JunosEditedLevel", "junos.set", "", "edit interfaces ae1\nset mtu 1514\ntop", "mtu", fail, "1500 bytes"},
    {"JunosCnpByCos", "junos.set", "[ nc1 nc2 ]", "af12", "cnp", warn, "no queue of their own", "give CNPs a CoS"},
    {"JunosBundleMtu", "junos.set", "ae1 mtu 9216", "ae1 mtu 1514", "mtu", fail, "1500 bytes"},

    {"HuaweiPfcOff", "huawei.cfg", " dcb pfc enable RDMA mode manual\n", "", "pfc", fail, "PFC is off"},
    {"HuaweiPfcOffEverywhere", "huawei.cfg", "lldp enable\n", "lldp enable\ndcb pfc global disable\n", "pfc", fail,
     "PFC is off"},
    {"HuaweiNoTrust", "huawei.cfg", " trust dscp\n", "", "class", fail, "by CoS alone", nullptr, dscp_26},
    {"HuaweiWrongClass", "huawei.cfg", "26 phb af3", "26 phb af4", "class", fail, "queue 4, which is lossy", nullptr,
     dscp_26},
    {"HuaweiCustomaryDscpLossy", "huawei.cfg", "26 phb af3", "26 phb af4", "class", warn,
     "only DSCP 24, 25, 27-31 are lossless"},
    {"HuaweiUndefinedProfile", "huawei.cfg", "wred MARK", "wred MARC", "references", fail, "drop-profile MARC",
     "Define"},
    {"HuaweiNoEcn", "huawei.cfg", " qos queue 3 ecn\n", "", "ecn", fail, "WRED without ECN"},
    {"HuaweiEcnReversed", "huawei.cfg", "high-limit 500000", "high-limit 5000", "ecn", fail, "above its maximum"},
    {"HuaweiCnp", "huawei.cfg", "26 phb af3", "48 phb af3", "cnp", warn, "with RoCE's data"},
    {"HuaweiNoDcbx", "huawei.cfg", "lldp enable\n", "", "dcbx", warn, "without DCBX"},
    {"HuaweiGlobalPause", "huawei.cfg", " qos drr 0 to 5", " flow-control", "global-pause", fail, "beside PFC"},
    {"HuaweiJumboframe", "huawei.cfg", " qos drr 0 to 5", " jumboframe enable 4200", "mtu", fail, "4182 bytes"},
    {"HuaweiRoutedMtu", "huawei.cfg", " qos drr 0 to 5", " undo portswitch", "mtu", fail, "1500 bytes"},
    {"HuaweiHastyWatchdog", "huawei.cfg", "lldp enable\n", "lldp enable\ndcb pfc deadlock-detect timer 10\n",
     "watchdog", warn, "a normal pause"},
    {"HuaweiXonAboveXoff", "huawei.cfg", "xon offset 200", "xon static 400", "thresholds", fail, "above XOFF"},
    {"HuaweiHeadroom", "huawei.cfg", "hdrm 256", "hdrm 16", "headroom", fail, "16384 bytes"},
    {"HuaweiTightHeadroom", "huawei.cfg", "hdrm 256", "hdrm 60", "headroom", warn, "may need"},
    {"HuaweiShaperUnit", "huawei.cfg", " qos drr 0 to 5", " qos lr cir 80000 kbps outbound", "shaper", fail,
     "factor of 1000"},
    {"HuaweiUnread", "huawei.cfg", " qos drr 0 to 5", " dcb pfc s3cr3t", "syntax", unknown, "line 27 ", "--os"},
    {"HuaweiCutShort", "huawei.cfg", "return\n", "", "complete", unknown, "return", "paging"},

    {"CumulusNoMacro", "cumulus.txt", "", "nv unset qos roce", "pfc", fail, "PFC is off"},
    {"CumulusLossy", "cumulus.txt", "nv set qos roce\n", "nv set qos roce mode lossy\nnv set qos roce\n", "pfc", fail,
     "PFC is off"},
    {"CumulusOneWayPfc", "cumulus.txt", "", "nv set qos pfc default-global tx disable", "pfc", fail, "PFC is off"},
    {"CumulusTrustsPort", "cumulus.txt", "", "nv set qos mapping default-global trust port", "class", fail,
     "nothing classifies"},
    {"CumulusCosOnAnUnnumberedPort", "cumulus.txt", "",
     "nv set qos mapping default-global trust l2\nnv set vrf default router bgp neighbor swp1 remote-as external",
     "class", fail, "a routed port's packets carry none"},
    {"CumulusUndefinedProfile", "cumulus.txt", "", "nv set interface swp1 qos congestion-control profile X",
     "references", fail, "profile X", "Define"},
    {"CumulusNoEcn", "cumulus.txt", "", "nv set qos congestion-control default-global traffic-class 3 ecn disable",
     "ecn", fail, "it is on queue 0"},
    {"CumulusEcnReversed", "cumulus.txt", "",
     "nv set qos congestion-control default-global traffic-class 0,3 max-threshold 1000", "ecn", fail,
     "above its maximum"},
    {"CumulusCnp", "cumulus.txt", "", "nv set qos mapping default-global dscp 48 switch-priority 0", "cnp", warn,
     "unmarked"},
    {"CumulusLinkPause", "cumulus.txt", "",
     "nv set qos link-pause P rx enable\nnv set interface swp1 qos link-pause profile P", "global-pause", fail,
     "beside PFC"},
    {"CumulusMtu", "cumulus.txt", "", "nv set interface swp1,2 link mtu 1500", "mtu", fail, "1500 bytes"},
    {"CumulusNoWatchdog", "cumulus.txt", "pfc-watchdog state enable", "pfc-watchdog state disable", "watchdog", warn,
     "is off"},
    {"CumulusXonAboveXoff", "cumulus.txt", "",
     "nv set qos pfc default-global xoff-threshold 15000\nnv set qos pfc default-global xon-threshold 20000",
     "thresholds", fail, "above XOFF"},
    {"CumulusHeadroom", "cumulus.txt", "",
     "nv set qos pfc default-global xoff-threshold 15000\nnv set qos pfc default-global port-buffer 20000", "headroom",
     fail, "5000 bytes"},
    {"CumulusShaperUnit", "cumulus.txt", "",
     "nv set qos egress-shaper S traffic-class 3 max-rate 80000000000\nnv set interface swp1 qos egress-shaper profile "
     "S",
     "shaper", warn, "if 80 Gbit/s was meant"},
    {"CumulusUnread", "cumulus.txt", "", "nv set qos pfc default-global s3cr3t", "syntax", unknown, "line 13 ", "--os"},
    {"CumulusCutShort", "cumulus.txt", "", "nv set system message post-login 'Hello", "complete", unknown, "never ends",
     "paging"},
    {"CumulusYamlNoDcbx", "cumulus.yaml", "dcbx-pfc-tlv: on", "dcbx-pfc-tlv: off", "dcbx", warn, "without DCBX",
     "lldp dcbx-pfc-tlv on"},
    {"CumulusYamlBondMtu", "cumulus.yaml", "mtu: 9000", "mtu: 1500", "mtu", fail, "1500 bytes",
     "nv set interface bond1 link mtu 9216"},
    {"CumulusYamlUnread", "cumulus.yaml", "ecn: enable", "ecn: s3cr3t", "syntax", unknown, "line 42 ", "--os"},

    {"OnyxPfcOff", "onyx.cfg", "mode on force", "mode off force", "pfc", fail, "PFC is off"},
    {"OnyxNotEnabledGlobally", "onyx.cfg", "   dcb priority-flow-control enable force\n", "", "pfc", fail,
     "no priority is no-drop"},
    {"OnyxNoTrust", "onyx.cfg", "trust L3", "trust L2", "class", fail, "by CoS alone", nullptr, dscp_26},
    {"OnyxLossyBuffer", "onyx.cfg", "type lossless", "type lossy", "class", fail, "a lossy buffer", "type lossless"},
    {"OnyxEcnOnOtherQueue", "onyx.cfg", "traffic-class 3 cong", "traffic-class 4 cong", "ecn", fail,
     "it is on queue 4"},
    {"OnyxEcnReversed", "onyx.cfg", "maximum-absolute 1500", "maximum-absolute 15", "ecn", fail, "above its maximum"},
    {"OnyxCnp", "onyx.cfg", "", "interface ethernet 1/1 qos map dscp 48 to switch-priority 3", "cnp", warn,
     "with RoCE's data"},
    {"OnyxNoDcbx", "onyx.cfg", "   lldp\n", "", "dcbx", warn, "without DCBX"},
    {"OnyxGlobalPause", "onyx.cfg", "", "interface ethernet 1/1 flowcontrol send on force", "global-pause", fail,
     "beside PFC"},
    {"OnyxMtu", "onyx.cfg", "mtu 9216", "mtu 1500", "mtu", fail, "1500 bytes"},
    {"OnyxDefaultMtu", "onyx.cfg", "   interface ethernet 1/1-1/2 mtu 9216 force\n", "", "mtu", warn,
     "the default may be 1500"},
    {"OnyxNoWatchdog", "onyx.cfg", "", "no interface ethernet 1/2 pfc-wd", "watchdog", warn, "is off"},
    {"OnyxXonAboveXoff", "onyx.cfg", "xon 18432", "xon 20K", "thresholds", fail, "above XOFF"},
    {"OnyxHeadroom", "onyx.cfg", "reserved 67538", "reserved 20000", "headroom", fail, "1568 bytes"},
    {"OnyxShaper", "onyx.cfg", "", "interface ethernet 1/1 traffic-class 3 bandwidth shape 100", "shaper", warn,
     "does nothing"},
    {"OnyxUnread", "onyx.cfg", "trust L3", "trust s3cr3t", "syntax", unknown, "line 10 ", "--os"},

    {"EosPfcOff", "eos.cfg", "   priority-flow-control on\n", "", "pfc", fail, "PFC is off"},
    {"EosPfcOffEverywhere", "eos.cfg", "", "priority-flow-control all off", "pfc", fail, "PFC is off"},
    {"EosNoPriority", "eos.cfg", "3 no-drop", "3 drop", "pfc", fail, "no priority is no-drop"},
    {"EosCosOnRoutedPort", "eos.cfg", "trust dscp", "trust cos", "class", fail, "a routed port's packets carry none"},
    {"EosNoTrust", "eos.cfg", "   no switchport\n   mtu 9214\n", "   no qos trust\n", "class", fail,
     "nothing classifies"},
    {"EosWrongClass", "eos.cfg", "to traffic-class 3", "to traffic-class 4", "class", fail,
     "traffic class 4, which is lossy", nullptr, dscp_26},
    {"EosUndefinedProfile", "eos.cfg", "service-profile RDMA", "service-profile ROCE", "references", fail,
     "qos profile ROCE", "Define"},
    {"EosOtherQueue", "eos.cfg", "", "qos map traffic-class 3 to tx-queue 4", "ecn", fail,
     "queue 4, which carries RoCE, has no ECN"},
    {"EosEcnReversed", "eos.cfg", "512 kbytes", "128 kbytes", "ecn", fail, "above its maximum"},
    {"EosCnp", "eos.cfg", "", "qos map dscp 48 to traffic-class 1", "cnp", warn, "unmarked"},
    {"EosNoDcbx", "eos.cfg", "   dcbx mode ieee\n", "", "dcbx", warn, "without DCBX"},
    {"EosGlobalPause", "eos.cfg", "   speed forced 100gfull", "   flowcontrol receive on", "global-pause", fail,
     "beside PFC"},
    {"EosMtu", "eos.cfg", "mtu 9214", "mtu 1500", "mtu", fail, "1500 bytes"},
    {"EosFrameMtu", "eos.cfg", "mtu 9214", "mtu 9214\n   l2 mtu 4000", "mtu", fail, "3982 bytes"},
    {"EosFrameMru", "eos.cfg", "mtu 9214", "mtu 9214\n   l2 mru 4000", "mtu", fail, "3982 bytes"},
    {"EosTrafficPolicy", "eos.cfg", "   service-profile RDMA\n",
     "   service-profile RDMA\n   traffic-policy input P\ntraffic-policies\n   set traffic class 1\n", "syntax",
     unknown, "line 24 of saved.cfg is known", "by hand"},
    {"EosWatchdogTakenBack", "eos.cfg", "", "no priority-flow-control pause watchdog default timeout", "watchdog", warn,
     "is off"},
    {"EosNoWatchdog", "eos.cfg", "priority-flow-control pause watchdog default timeout 0.1\n", "", "watchdog", warn,
     "is off"},
    {"EosSlowPolling", "eos.cfg", "", "priority-flow-control pause watchdog default polling-interval 10", "watchdog",
     warn, "polls every 10000 ms"},
    {"EosShaperUnit", "eos.cfg", "      no priority", "      shape rate 80000", "shaper", fail, "factor of 1000"},
    {"EosUnread", "eos.cfg", "", "qos map dscp s3cr3t", "syntax", unknown, "line 43 ", "--os"},
    {"EosCutShort", "eos.cfg", "end\n", "", "complete", unknown, "closing", "paging"},

    {"SonicPfcOff", "sonic.json", R"("3,4")", R"("")", "pfc", fail, "PFC is off",
     "config interface pfc priority Ethernet0 3 on"},
    {"SonicStockMapUnstated", "sonic.json", R"("26": "3")", R"("26": "1")", "class", warn, "DSCP 26 leads to"},
    {"SonicStockMap", "sonic.json", R"("26": "3")", R"("26": "1")", "class", fail, "only DSCP 3, 4 are lossless",
     "'DSCP_TO_TC_MAP|IN' 26 3", dscp_26},
    {"SonicNoMap", "sonic.json", R"("dscp_to_tc_map": "IN", )", "", "class", fail, "nothing classifies",
     "dscp_to_tc_map"},
    {"SonicLossyGroup", "sonic.json", R"(, "xoff": "160000")", "", "class", fail, "a lossy buffer",
     "config qos reload"},
    {"SonicWrongQueue", "sonic.json", R"("PAUSES": {"3": "3")", R"("PAUSES": {"3": "5")", "queue", fail,
     "stops queue 5", "'MAP_PFC_PRIORITY_TO_QUEUE|PAUSES' 3 3"},
    {"SonicUndefinedProfile", "sonic.json", R"("wred_profile": "MARK")", R"("wred_profile": "X")", "references", fail,
     "WRED_PROFILE X (line 17)", "Define"},
    {"SonicNoEcn", "sonic.json", "ecn_all", "ecn_none", "ecn", fail, "WRED without ECN", "'QUEUE|Ethernet0|3-4'"},
    {"SonicEcnReversed", "sonic.json", "2097152", "1000", "ecn", fail, "above its maximum", "WRED_PROFILE"},
    {"SonicCnp", "sonic.json", R"("48": "6")", R"("48": "4")", "cnp", warn, "a class that PFC pauses", "48 6"},
    {"SonicMtu", "sonic.json", "9100", "1500", "mtu", fail, "1500 bytes", "config interface mtu Ethernet0 9100"},
    {"SonicNoWatchdog", "sonic.json", "PFC_WD", "OTHER", "watchdog", warn, "is off", "pfcwd start"},
    {"SonicWatchdogAlerts", "sonic.json", R"("drop")", R"("alert")", "watchdog", warn, "only logs", "--action drop"},
    {"SonicIllegalTimer", "sonic.json", R"("detection_time": "200")", R"("detection_time": "50")", "watchdog", fail,
     "SONiC allows 100", "pfcwd"},
    {"SonicHeadroom", "sonic.json", R"("5m")", R"("2000m")", "headroom", fail, "100G over 2000 m",
     "'BUFFER_PROFILE|LOSSLESS' xoff"},
    {"SonicShaperInBits", "sonic.json", R"("weight": "15")", R"("pir": "80000000000")", "shaper", warn, "640 Gbit/s",
     "'SCHEDULER|DATA' pir 11250000000"},
    {"SonicUnread", "sonic.json", R"("3,4")", R"("s3cr3t")", "syntax", unknown, "line 10 ", "--os"},

    {"NxosOverridden", "nxos.cfg", "", "priority-flow-control override-interface mode off", "pfc", fail, "PFC is off"},
    {"NxosSlowWatchdog", "nxos.cfg", "", "priority-flow-control watch-dog shutdown-multiplier 20", "watchdog", warn,
     "waits 2000 ms"},
    {"NxosSlowPortWatchdog", "nxos.cfg", "on\n  mtu", "on interface-multiplier 30\n  mtu", "watchdog", warn,
     "waits 3000 ms"},
    {"NxosSilentPort", "nxos.cfg", "  no shutdown", "  no lldp transmit", "dcbx", warn, "without DCBX"},
    {"NxosPolicyRemoved", "nxos.cfg", "", "no policy-map type queuing OUT", "references", fail, "OUT", "Define"},
    {"NxosClassRemoved", "nxos.cfg", "", "no class-map type qos ROCE", "references", fail, "class-map ROCE", "Define"},
    {"NxosRewrite", "nxos.cfg", "set qos-group 3\n", "set qos-group 3\n    set dscp 0\n", "rewrite", fail,
     "rewritten to DSCP 0"},
    {"NxosUnusualDscp", "nxos.cfg", "match dscp 26", "match dscp 10", "class", warn, "only DSCP 10"},
    {"NxosAccessPortTrustsCos", "nxos.cfg", "match dscp 26", "match cos 3", "class", fail,
     "DSCP 26 leads to qos-group 0"},
    {"JunosDcbxDisabled", "junos.conf", "", "set protocols dcbx disable", "dcbx", warn, "without DCBX"},
    {"JunosPortDcbxDisabled", "junos.conf", "", "set protocols dcbx interface et-0/0/1 disable", "dcbx", warn,
     "without DCBX"},
    {"JunosSlowWatchdogInAGroup", "junos.set", "PFC pfc-watchdog", "PFC pfc-watchdog poll-interval 1000", "watchdog",
     warn, "waits 2000 ms"},
    {"JunosPauseOnABundle", "junos.set", "", "set interfaces ae1 aggregated-ether-options flow-control", "global-pause",
     fail, "beside PFC"},
    {"JunosOneWayPause", "junos.conf", "speed 100g;", "ether-options { configured-flow-control { rx-buffers on; } }",
     "global-pause", fail, "beside PFC"},
    {"JunosTaggedUnit", "junos.conf", "address 192.0.2.0/31;",
     "address 192.0.2.0/31; mtu 1500; } vlan-id 10; family inet6 {", "logical-mtu", fail, "1500 bytes"},
    {"JunosEmptyPool", "junos.conf", "",
     "set class-of-service shared-buffer ingress buffer-partition lossless percent 0", "pool", fail, "no room"},
    {"JunosRewrite", "junos.conf", "",
     "set class-of-service rewrite-rules dscp W forwarding-class RDMA loss-priority low code-point be\nset "
     "class-of-service interfaces et-* unit * rewrite-rules dscp W",
     "rewrite", fail, "to DSCP 0"},
    {"JunosShapedProfile", "junos.conf", "",
     "set class-of-service traffic-control-profiles T scheduler-map OUT\nset class-of-service traffic-control-profiles "
     "T shaping-rate 80m\nset class-of-service interfaces et-0/0/1 output-traffic-control-profile T",
     "shaper", fail, "factor of 1000"},
    {"HuaweiSlowProfile", "huawei.cfg", " priority 3\n", " priority 3\n priority 3 deadlock-detect time 150\n",
     "watchdog", warn, "waits 1500 ms"},
    {"HuaweiHeadroomInCells", "huawei.cfg", "hdrm 256 kbytes", "hdrm 100 cells", "headroom", unknown, "100 cells"},
    {"HuaweiHeadroomPool", "huawei.cfg", "lldp enable\n",
     "lldp enable\nqos buffer headroom-pool size 8 kbytes slot 2\n", "headroom", fail, "8192 bytes"},
    {"HuaweiProfileRemoved", "huawei.cfg", "", "undo drop-profile MARK", "references", fail, "MARK", "Define"},
    {"CumulusEcnProbability", "cumulus.txt", "",
     "nv set qos congestion-control default-global traffic-class 3 probability 0", "ecn", warn, "probability of 0"},
    {"CumulusPoolsOverflow", "cumulus.txt", "",
     "nv set qos traffic-pool roce-lossless memory-percent 90\nnv set qos traffic-pool default-lossy memory-percent 50",
     "pool", fail, "add up to 140%"},
    {"CumulusSmallPool", "cumulus.txt", "", "nv set qos traffic-pool roce-lossless memory-percent 1", "pool", warn,
     "1% of the buffer"},
    {"CumulusRewrite", "cumulus.txt", "",
     "nv set qos remark default-global rewrite l3\nnv set qos remark default-global switch-priority 3 dscp 8",
     "rewrite", fail, "to DSCP 8"},
    {"OnyxEmptyPool", "onyx.cfg", "",
     "traffic pool p type lossless\ntraffic pool p map switch-priority 3\ntraffic pool p memory percent 0", "pool",
     fail, "no room"},
    {"EosSlowPortWatchdog", "eos.cfg", "   dcbx mode ieee\n",
     "   dcbx mode ieee\n   priority-flow-control pause watchdog port timer timeout 5 polling-interval auto "
     "recovery-time 1\n",
     "watchdog", warn, "waits 5000 ms"},
    {"EosProfileRemoved", "eos.cfg", "", "no qos profile RDMA", "references", fail, "RDMA", "Define"},
    {"EosRewrite", "eos.cfg", "", "qos rewrite dscp\nqos map traffic-class 3 to dscp 0", "rewrite", fail, "to DSCP 0"},
    {"SonicNoGroupMap", "sonic.json", R"( "tc_to_pg_map": "GROUPS",)", "", "class", fail, "which is lossy"},
    {"SonicPollingOff", "sonic.json", R"("PFC_WD")",
     R"("FLEX_COUNTER_TABLE": {"PFCWD": {"FLEX_COUNTER_STATUS": "disable"}}, "PFC_WD")", "watchdog", warn, "is off"},
    {"SonicWatchesAnother", "sonic.json", R"("pfc_enable")", R"("pfcwd_sw_enable": "4", "pfc_enable")", "watchdog",
     warn, "watches priority 4"},
    {"SonicSmallPool", "sonic.json", "12000000", "500000", "pool", fail, "ECN minimum", "half of the buffer"},
    {"SonicEmptyEgressPool", "sonic.json", "",
     "sonic-db-cli CONFIG_DB hset 'BUFFER_POOL|OUT' size 0\nsonic-db-cli CONFIG_DB hset 'BUFFER_PROFILE|OUT' pool OUT\n"
     "sonic-db-cli CONFIG_DB hset 'BUFFER_QUEUE|Ethernet0|3-4' profile OUT",
     "pool", fail, "OUT has 0 bytes", "half of the buffer"},
    {"JunosEmptyEgressPool", "junos.conf", "",
     "set class-of-service shared-buffer egress buffer-partition lossless percent 0", "pool", fail, "no room"},
    {"SonicHeadroomPool", "sonic.json", R"("size": "12000000")", R"("size": "12000000", "xoff": "9000")", "headroom",
     fail, "9000 bytes"},
    {"Os10XonAboveXoff", "os10.cfg", "  pause\n", "  pause buffer-size 100 pause-threshold 20 resume-threshold 40\n",
     "thresholds", fail, "above XOFF"},
    {"Os10LinkPause", "os10.cfg", "receive off", "receive on", "global-pause", fail, "beside PFC"},
    {"Os10MtuCountsHeaders", "os10.cfg", "mtu 9216", "mtu 4200", "mtu", fail, "4168 bytes"},
    {"Os10Shaper", "os10.cfg", "  bandwidth percent 60\n", "  shape min mbps 0 max mbps 80\n", "shaper", warn,
     "factor of 1000", "80% or 90%"},
    {"Os10Unread", "os10.cfg", "pfc-cos 3", "pfc-cos s3cr3t", "syntax", unknown, "line 32 ", "--os"},
    {"EnterpriseSonicShaper", "enterprise-sonic.cfg", "  weight 50\n", "  pir 80000\n", "shaper", fail,
     "factor of 1000"},
    {"EnterpriseSonicTimer", "enterprise-sonic.cfg", "detect-time 200", "detect-time 50", "watchdog", fail,
     "allows 100"},
    {"EnterpriseSonicUnread", "enterprise-sonic.cfg", "ecn green", "ecn s3cr3t", "syntax", unknown, "line 9 ", "--os"},
    {"ComwareHeadroom", "comware.cfg", "headroom 1000", "headroom 100", "headroom", unknown, "100 cells"},
    {"ComwareLinkPause", "comware.cfg", " qos wfq cs6 group sp", " flow-control", "global-pause", fail, "beside PFC"},
    {"ComwareShaper", "comware.cfg", " qos wfq cs6 group sp", " qos lr outbound cir 80000", "shaper", fail,
     "factor of 1000"},
    {"ComwareCnp", "comware.cfg", "import 26", "import 48", "cnp", warn, "with RoCE's data"},
    {"ComwareCutShort", "comware.cfg", "return\n", "", "complete", unknown, "return", "paging"},

    {"JunosSharedQueue", "junos.conf", "queue-num 5", "queue-num 0", "queue", fail, "shares queue 0"},
    {"CumulusSharedQueue", "cumulus.txt", "",
     "nv set qos pfc default-global switch-priority 4\nnv set qos mapping default-global dscp 26 switch-priority 4",
     "queue", fail, "shares queue 0"},
    {"OnyxSharedQueue", "onyx.cfg", "", "interface ethernet 1/1 traffic-class 3 bind switch-priority 0", "queue", fail,
     "shares queue 3"},
    {"OnyxSharedGroup", "onyx.cfg", "bind switch-priority 3", "bind switch-priority 0 3", "queue", fail,
     "its priority group"},
    {"EosSharedQueue", "eos.cfg", "", "qos map traffic-class 3 to tx-queue 1", "queue", fail, "shares queue 1"},
    {"SonicSharedQueue", "sonic.json", R"("1": "1", "3": "3")", R"("1": "1", "3": "1")", "queue", fail,
     "shares queue 1"},
    {"SonicSharedGroup", "sonic.json", R"("1": "0")", R"("1": "3")", "queue", fail, "its priority group"},
    {"Os10SharedQueue", "os10.cfg", "queue 3 qos-group 3", "queue 3 qos-group 0,3", "queue", fail, "shares queue 3"},
    {"EnterpriseSonicSharedQueue", "enterprise-sonic.cfg", "traffic-class 3 queue 3", "traffic-class 3 queue 0",
     "queue", fail, "shares queue 0"},
    {"EnterpriseSonicSharedGroup", "enterprise-sonic.cfg", "", "qos map tc-pg ROCE\n traffic-class 0 priority-group 3",
     "queue", fail, "its priority group"},
    {"ComwareSharedQueue", "comware.cfg", "", "qos map-table dot1p-lp\n import 0 export 3", "queue", fail,
     "shares queue 3"},
    {"SonicCnpInRocesQueue", "sonic.json", R"("6": "6")", R"("6": "3")", "cnp", warn, "with RoCE's data"},
    {"SonicCnpInRocesGroup", "sonic.json", R"("6": "0")", R"("6": "3")", "cnp", warn, "a class that PFC pauses"},
    {"EnterpriseSonicCnpInRocesGroup", "enterprise-sonic.cfg", "",
     "qos map tc-pg ROCE\n traffic-class 6 priority-group 3", "cnp", warn, "a class that PFC pauses"},
    {"EosCnpInRocesQueue", "eos.cfg", "", "qos map traffic-class 6 to tx-queue 3", "cnp", warn, "with RoCE's data"},
    {"OnyxCnpInRocesQueue", "onyx.cfg", "", "interface ethernet 1/1 traffic-class 3 bind switch-priority 6", "cnp",
     warn, "with RoCE's data"},
    {"NxosSharedClass", "nxos.cfg", "set qos-group 0", "set qos-group 3", "queue", warn, "shares queue 3",
     "a class and a queue"},
    {"HuaweiSharedClass", "huawei.cfg", "diffserv domain DS\n",
     "diffserv domain DS\n ip-dscp-inbound 0 phb af3 green\n", "queue", warn, "shares queue 3", "a class and a queue"},
    {"CumulusLossyInTheDefaultQueue", "cumulus.txt", "", "nv set qos mapping default-global dscp 26 switch-priority 2",
     "queue", warn, "shares queue 0", "a class and a queue", R"("qos": {"mode": "lossy"})"},

    {"NxosVlanMtu", "nxos", "", "interface Vlan10\n  mtu 1500", "logical-mtu", fail, "1500 bytes"},
    {"EosVlanMtu", "eos", "", "interface Vlan10\n   mtu 1500", "logical-mtu", fail, "1500 bytes"},
    {"HuaweiVlanMtu", "huawei", "", "interface Vlanif10\n mtu 1500", "logical-mtu", fail, "1500 bytes"},
    {"CumulusVlanMtu", "cumulus", "", "nv set interface vlan10 link mtu 1500", "logical-mtu", fail, "1500 bytes"},
    {"OnyxVlanMtu", "onyx", "", "interface vlan 10 mtu 1500", "logical-mtu", fail, "1500 bytes"},
    {"SonicVlanMtu", "sonic", "", "sonic-db-cli CONFIG_DB hset 'VLAN|Vlan10' mtu 1500", "logical-mtu", fail,
     "1500 bytes"},
    {"Os10VlanMtu", "os10", "", "interface vlan10\n mtu 1532", "logical-mtu", fail, "1500 bytes"},
    {"EnterpriseSonicVlanMtu", "enterprise-sonic", "", "interface Vlan10\n mtu 1500", "logical-mtu", fail,
     "1500 bytes"},
    {"ComwareVlanMtu", "comware", "", "interface Vlan-interface10\n mtu 1500", "logical-mtu", fail, "1500 bytes"},
    {"NxosBareTunnel", "nxos", "", "vlan 10\n  vn-segment 30010\ninterface nve1\n  no shutdown", "tunnel", warn,
     "nothing classifies"},
    {"SonicRewrite", "sonic.json", "",
     "sonic-db-cli CONFIG_DB hset 'TC_TO_DSCP_MAP|OUT' 3 0\nsonic-db-cli CONFIG_DB hset 'PORT_QOS_MAP|Ethernet0' "
     "tc_to_dscp_map OUT",
     "rewrite", fail, "to DSCP 0"},
    {"Os10PfcOff", "os10.cfg", "mode on\n service", "mode off\n service", "pfc", fail, "PFC is off"},
    {"Os10NoTrust", "os10.cfg", " trust-map dscp IN\n", "", "class", fail, "nothing classifies"},
    {"Os10NoEcn", "os10.cfg", " random-detect ecn\n", "", "ecn", fail, "WRED without ECN"},
    {"Os10Cnp", "os10.cfg", " qos-group 6 dscp 48\n", "", "cnp", warn, "with unmarked traffic"},
    {"Os10NoDcbx", "os10.cfg", "dcbx enable\n", "", "dcbx", warn, "without DCBX"},
    {"Os10ShaperAtASpeed", "os10.cfg", "",
     "policy-map type queuing OUT\n class Q3\n  shape min mbps 0 max mbps 80\ninterface range ethernet1/1/1-1/1/2\n "
     "speed 100000",
     "shaper", fail, "factor of 1000"},
    {"EnterpriseSonicPfcOff", "enterprise-sonic.cfg", " priority-flow-control priority 3\n", "", "pfc", fail,
     "PFC is off"},
    {"EnterpriseSonicNoBuffers", "enterprise-sonic.cfg", "roce enable\n", "", "class", fail, "a lossy buffer"},
    {"EnterpriseSonicNoEcn", "enterprise-sonic.cfg", "ecn green", "ecn none", "ecn", fail, "WRED without ECN"},
    {"EnterpriseSonicCnp", "enterprise-sonic.cfg", " dscp 48 traffic-class 6\n", "", "cnp", warn,
     "with unmarked traffic"},
    {"EnterpriseSonicMtu", "enterprise-sonic.cfg", "mtu 9100", "mtu 1500", "mtu", fail, "1500 bytes"},
    {"ComwarePfcOff", "comware.cfg", " priority-flow-control enable\n", "", "pfc", fail, "PFC is off"},
    {"ComwareNoTrust", "comware.cfg", " qos trust dscp\n", "", "class", fail, "nothing classifies"},
    {"ComwareNoEcn", "comware.cfg", " qos wred queue 3 ecn\n", "", "ecn", fail, "WRED without ECN"},
    {"ComwareNoDcbx", "comware.cfg", " lldp global enable\n", "", "dcbx", warn, "without DCBX"},
    {"ComwareMtu", "comware.cfg", "enable 9216", "enable 4200", "mtu", fail, "4182 bytes"},
    {"ComwareNoWatchdog", "comware.cfg", " priority-flow-control deadlock enable\n", "", "watchdog", warn, "is off"},
    {"PercentMtu", "percent.cfg", "", "mtu 1500", "mtu", fail, "1500 bytes"},

    {"NxosLongCable", "nxos.cfg", "  service-policy type queuing input BUFFERS\n", "", "headroom", warn, "2000 m",
     nullptr, "", "Eth1/1"},
    {"JunosLongCable", "junos.conf", "", "", "headroom", warn, "2000 m", nullptr, "", "et-0/0/1"},
    {"HuaweiLongCable", "huawei.cfg", "", "", "headroom", fail, "2000 m", nullptr, "", "100GE1/0/1"},
    {"CumulusLongCable", "cumulus.txt", "", "", "headroom", warn, "2000 m", nullptr, "", "swp1"},
    {"OnyxLongCable", "onyx.cfg", "", "", "headroom", fail, "2000 m", nullptr, "", "Eth1/1"},
    {"SonicLongCable", "sonic.json", R"({"profile": "LOSSLESS"})", R"({"profile": "NULL"})", "headroom", fail, "2000 m",
     nullptr, "", "Ethernet0"},
    {"EnterpriseSonicLongCable", "enterprise-sonic.cfg", "", "", "headroom", warn, "2000 m", nullptr, "", "Eth1/1"},
    {"ComwareLongCable", "comware.cfg", "", "", "headroom", unknown, "2000 m", nullptr, "", "HundredGigE1/0/1"},
    {"EosLongCable", "eos.cfg", "", "", "headroom", warn, "2000 m", "shorter cable", "", "Ethernet1"},
    {"Os10LongCable", "os10.cfg", "", "", "headroom", warn, "2000 m", "shorter cable", "", "ethernet1/1/1"},

    {"PercentPfcOff", "percent.cfg", "priority-flow-control enable\n", "", "pfc", fail, "PFC is off"},
    {"PercentXonAboveXoff", "percent.cfg", "xon-threshold 36", "xon-threshold 70", "thresholds", fail, "above XOFF"},
    {"PercentDropBelowXoff", "percent.cfg", "drop-threshold 91", "drop-threshold 60", "thresholds", fail,
     "not above XOFF"},
    {"PercentBands", "percent.cfg", "xoff-threshold 66", "xoff-threshold 50", "thresholds", warn,
     "outside the customary 60 to 70"},
    {"PercentEcnAfterXoff", "percent.cfg", "", "priority-flow-control ecn-threshold 80", "thresholds", warn,
     "ECN marks from 80", "Lower"},
    {"PercentHeadroom", "percent.cfg", "buffer-size 1024", "buffer-size 64", "headroom", fail, "16384 bytes"},
    {"PercentWatchdogBand", "percent.cfg", "detection-time 80", "detection-time 500", "watchdog", warn, "50 to 100"},
    {"PercentShaperUnit", "percent.cfg", "85000000000", "85000000 ! 85 Gbit/s", "shaper", warn,
     "if 85 Gbit/s was meant", "shape average 90000000000"},
});

bool has_commands(const Finding& finding) { return finding.fix.find("On leaf1:") != std::string::npos; }

class Broken : public ::testing::TestWithParam<std::size_t> {};

TEST_P(Broken, GivesOneFindingWhoseFixClearsIt) {
  const Fault& fault = faults.at(GetParam());
  Audit audit = fault.audit();
  const std::vector<Finding> found = problems_beside_dialect(audit);
  ASSERT_THAT(found, ElementsAre(is(std::string("switch.") + fault.id, fault.status, fault.message,
                                    fault.fix != nullptr ? fault.fix : "On leaf1:")));
  EXPECT_THAT(report_json(audit.judge()), Not(HasSubstr("s3cr3t")));
  if (has_commands(found.front())) {
    audit.configs.front() = with_fix(audit.configs.front(), found.front().fix);
    EXPECT_THAT(problems_beside_dialect(audit), IsEmpty()) << found.front().fix;
  }
}

INSTANTIATE_TEST_SUITE_P(Switch, Broken, ::testing::Range(std::size_t{0}, faults.size()),
                         [](const auto& info) { return faults.at(info.param).name; });

struct Exemption {
  const char* checks;
  const char* systems;  ///< `*` for all.
  const char* reason;
};

constexpr auto exemptions = std::to_array<Exemption>({
    {"complete dialect syntax", "*", "the fault is in the saved file or in the reading of it"},
    {"ports port-rules", "*", "the policy or the cabling settles it"},
    {"references", "*", "only the site knows what the name was to stand for"},
    {"filter", "*", "what a list lets through is the site's decision, so the fix is in words"},
    {"class cnp dcbx ecn global-pause logical-mtu pool queue rewrite tunnel", "percent",
     "the guide has no such setting"},
    {"dcbx global-pause", "sonic enterprise-sonic", "no such setting is known"},
    {"watchdog", "os10", "no such setting is known"},
    {"headroom", "eos os10", "no command for it is known, so the fix is in words"},
    {"pool", "nxos huawei eos os10 enterprise-sonic comware", "no pool is read from its files"},
    {"pool", "sonic", "a pool is sized in bytes of a buffer whose size the file does not give"},
    {"queue", "nxos huawei", "each class is a queue, and which other queue gives up a share is the site's decision"},
    {"rewrite", "huawei onyx os10 enterprise-sonic comware", "rewriting is not followed, which switch.syntax reports"},
    {"thresholds", "junos eos sonic enterprise-sonic comware", "no XOFF level is read from its files"},
    {"tunnel", "junos huawei cumulus onyx eos sonic os10 enterprise-sonic comware", "it is at worst unknown"},
});

TEST(SwitchFixes, EachCheckOnEachSystemHasItsCommandsTriedOrAReasonToHaveNone) {
  std::set<std::pair<std::string, std::string>> tried;
  for (const Fault& fault : faults) {
    const Audit audit = fault.audit();
    if (std::ranges::any_of(problems_beside_dialect(audit), has_commands)) {
      tried.emplace(fault.id, parsed(audit.configs.front()).os);
    }
  }
  int pairs = 0;
  for (const Check& check : registered<Check>()) {
    if (!check.id.starts_with("switch.")) {
      continue;
    }
    const std::string id(check.id.substr(check.id.find('.') + 1));
    for (const std::string& system : registered_names<Dialect>()) {
      const bool exempt = std::ranges::any_of(exemptions, [&](const Exemption& one) {
        return contains(words(one.checks), id) && any_glob_match(words(one.systems), system);
      });
      EXPECT_NE(tried.contains({id, system}), exempt)
          << check.id << " on " << system << " needs a fault or an exemption, and not both";
      ++pairs;
    }
  }
  std::cout << fmt::format("{} faults; {} pairs of check and system, {} of them with commands to try\n", faults.size(),
                           pairs, tried.size());
}

}  // namespace
}  // namespace rocecheck::test::switch_faults_test
