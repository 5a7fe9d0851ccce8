// How the audit chooses ports, groups findings, and treats what it does not follow.
#include "rocecheck/check.h"
#include "switch/fixtures.h"

namespace rocecheck::test::switch_audit_test {
namespace {

using enum Status;

constexpr const char* dscp_26 = R"("qos": {"dscp": 26})";

TEST(SwitchAudit, PortsWithTheSameProblemShareAFinding) {
  const std::string wide =
      edited(edited(healthy("nxos.cfg"), "Ethernet1/1-2", "Ethernet1/11-42"), "  mtu 9216\n  service", "  service");
  const std::vector<Finding> found = problems(Audit{{wide}}.judge());
  ASSERT_THAT(found, ElementsAre(is("switch.mtu", fail, "", "interface Ethernet1/11-42\n")));
  EXPECT_EQ(found[0].subject, "Ethernet1/11-42");
  EXPECT_EQ(found[0].host, "leaf1");
}

TEST(SwitchAudit, WhatDependsOnAFaultIsBlocked) {
  const Report off = Audit{{edited(healthy("eos.cfg"), "", "priority-flow-control all off")}}.judge();
  EXPECT_THAT(findings_of(off, "switch.ecn"), ElementsAre(is_blocked_by("switch.pfc")));
  const Report unread = Audit{{edited(healthy("eos.cfg"), "512 kbytes", "lots")}}.judge();
  EXPECT_THAT(findings_of(unread, "switch.ecn"), ElementsAre(is(unknown, "line 17 is not understood")));
  EXPECT_THAT(findings_of(unread, "switch.pfc"), ElementsAre(is(pass)));
  EXPECT_EQ(unread.verdict, Verdict::incomplete);
}

TEST(SwitchAudit, APortThatMissesTheOthersMarkingFails) {
  const std::string text = edited(healthy("onyx.cfg"), "", "interface ethernet 1/2 qos trust L2");
  const std::vector<Finding> found = problems(Audit{{text}}.judge());
  ASSERT_THAT(found, ElementsAre(is("switch.class", fail, "by CoS alone")));
  EXPECT_EQ(found[0].subject, "ethernet 1/2");
}

TEST(SwitchAudit, ATrustModeThatIsOnlyAssumedWarns) {
  const std::string text = edited(edited(healthy("eos.cfg"), "   qos trust dscp\n", ""), "   no switchport\n", "");
  const Report report = Audit{.configs = {text}, .policy = dscp_26}.judge();
  EXPECT_THAT(problems(report), ElementsAre(is("switch.class", warn, "no trust mode is set", "qos trust dscp")));
  EXPECT_EQ(report.verdict, Verdict::incomplete);
}

TEST(SwitchAudit, ThePolicyAndTheCablingChoosePorts) {
  const auto subjects = [](const Audit& audit) {
    std::vector<std::string> names;
    std::ranges::transform(findings_of(audit.judge(), "switch.pfc"), std::back_inserter(names), &Finding::subject);
    return names;
  };
  const std::string text = healthy("nxos.cfg");
  EXPECT_THAT(subjects({{text}}), ElementsAre("Ethernet1/1, Ethernet1/2"));
  EXPECT_THAT(subjects({.configs = {text}, .cabling = "device_a,port_a,device_b,port_b\nleaf1,Eth1/4,node1,eth2\n"}),
              ElementsAre("Ethernet1/1, Ethernet1/2", "Ethernet1/4"));
  EXPECT_THAT(
      subjects(
          {.configs = {text},
           .policy =
               R"("switch_ports": [{"port": "Ethernet1/2", "role": "unused"}, {"switch": "leaf*", "port": "*/5"}])"}),
      ElementsAre("Ethernet1/1", "Ethernet1/5"));
}

TEST(SwitchAudit, ALossyPolicyAsksOnlyForEcnAndMtu) {
  const std::string lossy = edited(healthy("cumulus.txt"), "", "nv set qos roce mode lossy");
  const char* policy = R"("qos": {"mode": "lossy"})";
  EXPECT_EQ(Audit({.configs = {lossy}, .policy = policy}).judge().verdict, Verdict::pass);
  EXPECT_THAT(
      problems(Audit{
          .configs = {edited(lossy, "", "nv set qos congestion-control default-global traffic-class 3 ecn disable")},
          .policy = policy}
                   .judge()),
      ElementsAre(is("switch.ecn", fail)));
}

TEST(SwitchAudit, JunosTakesNoLossBeforeOrAfterTheQueue) {
  const std::string text =
      edited(healthy("junos.set"), "queue-num 3 no-loss",
             "no-loss\nset groups RDMA class-of-service forwarding-classes class RDMA queue-num 3");
  EXPECT_THAT(problems(Audit{{text}}.judge()), IsEmpty());
}

TEST(SwitchAudit, AJunosDropProfileForHighLossPriorityAloneIsNoPass) {
  const std::string text = edited(healthy("junos.conf"), "loss-priority any", "loss-priority high");
  EXPECT_THAT(findings_of(Audit{{text}}.judge(), "switch.ecn"), ElementsAre(is(unknown)));
}

TEST(SwitchAudit, AnOnyxPoolThatMaySwitchPfcOnIsNoFailure) {
  const std::string text =
      "hostname leaf1\ninterface ethernet 1/1 mtu 9216 force\ntraffic pool roce type lossless\n"
      "traffic pool roce map switch-priority 3\n";
  EXPECT_THAT(findings_of(Audit{{text}}.judge(), "switch.pfc"), ElementsAre(is(unknown, "line 4")));
}

TEST(SwitchAudit, TheOnyxMacroIsEnough) {
  const std::string text =
      "hostname leaf1\nlldp\nroce\ninterface ethernet 1/1 mtu 9216 force\ninterface ethernet 1/1 pfc-wd\n";
  EXPECT_EQ(Audit{{text}}.judge().verdict, Verdict::pass);
  EXPECT_THAT(problems(Audit{{edited(text, "roce", "roce semi-lossless")}}.judge()),
              ElementsAre(is("switch.class", fail, "lossy buffer")));
}

TEST(SwitchAudit, AnOnyxFixNamesTheGroupThatThePriorityIsBoundTo) {
  for (const auto& [from, to] : {std::pair("type lossless", "type lossy"), std::pair("xon 18432", "xon 20K")}) {
    const std::string text = edited(edited(healthy("onyx.cfg"), "pg3", "pg5"), from, to);
    const std::vector<Finding> found = problems(Audit{{text}}.judge());
    ASSERT_THAT(found, ElementsAre(is(fail, "", "iPort.pg5")));
    EXPECT_THAT(problems(Audit{{with_fix(text, found[0].fix)}}.judge()), IsEmpty());
  }
}

TEST(SwitchAudit, AntilockingPfcIsPfc) {
  const auto with = [](const char* line) {
    return problems(Audit{
        {edited(edited(healthy("huawei.cfg"), "dcb pfc RDMA", "abs-pfc profile RDMA"),
                "dcb pfc enable RDMA mode manual",
                line)}}.judge());
  };
  EXPECT_THAT(with("abs-pfc enable RDMA"), IsEmpty());
  EXPECT_THAT(with("dcb abs-pfc queue 3 enable"), IsEmpty());
  EXPECT_THAT(with("dcb abs-pfc queue 4 enable"), ElementsAre(is("switch.class", warn), is("switch.ecn", fail)));
}

TEST(SwitchAudit, RewritingWithinTheClassAndARoomyPoolPass) {
  const Report report = Audit{{healthy("cumulus.txt") + "nv set qos remark default-global rewrite l3\n"
                                                        "nv set qos remark default-global switch-priority 3 dscp 24\n"
                                                        "nv set qos traffic-pool roce-lossless memory-percent 50\n"}}
                            .judge();
  EXPECT_THAT(findings_of(report, "switch.rewrite"), ElementsAre(is(pass, "the same class")));
  EXPECT_THAT(findings_of(report, "switch.pool"), ElementsAre(is(pass, "50%")));
}

TEST(SwitchAudit, AdaptiveEcnIsEcn) {
  const std::string text = edited(healthy("huawei.cfg"), " qos queue 3 wred MARK\n qos queue 3 ecn\n", "");
  EXPECT_THAT(problems(Audit{{text}}.judge()), ElementsAre(is("switch.ecn", fail, "has no ECN")));
  EXPECT_THAT(problems(Audit{{edited(text, "", "ai-service\n ai-ecn\n  ai-ecn enable\n  assign queue 3")}}.judge()),
              IsEmpty());
}

TEST(SwitchAudit, SpectrumChipsAreHeldToTheirOwnTables) {
  const std::string small = edited(healthy("sonic.json"), "160000", "23552");
  EXPECT_THAT(problems(Audit{{small}}.judge()), ElementsAre(is("switch.headroom", fail)));
  EXPECT_THAT(problems(Audit{{edited(small, "synthetic", "Mellanox-SN2700-D40C8S8")}}.judge()), IsEmpty());
}

TEST(SwitchAudit, ACableLongerThanStatedFails) {
  Audit audit{.configs = {edited(healthy("cumulus.txt"), "", "nv set qos pfc default-global cable-length 5")},
              .cabling = "device_a,port_a,device_b,port_b,length_m\nleaf1,swp1,node1,eth2,300\n"};
  EXPECT_THAT(problems(audit.judge()), ElementsAre(is("switch.headroom", fail, "300 m long", "cable-length 300")));
}

// openucx/ucx issue 2346: an MPI ring ended in "retry exceeded" until the fabric was made lossless.
TEST(FieldFailure, AFabricThatWasNeverMadeLossless) {
  const std::string text =
      "hostname leaf1\nno cli default prefix-modes enable\ninterface ethernet 1/1-1/24 mtu 9216 force\n";
  const std::vector<Finding> found = problems(Audit{{text}}.judge());
  ASSERT_THAT(found, ElementsAre(is("switch.pfc", fail, "PFC is off", "dcb priority-flow-control enable force")));
  EXPECT_EQ(found[0].subject, "ethernet 1/1-24");
}

// Guo et al., SIGCOMM 2016: one stalled NIC paused a whole data centre, and switches got watchdogs.
TEST(FieldFailure, NothingStopsAStalledNicFromPausingTheFabric) {
  EXPECT_THAT(problems(Audit{{edited(healthy("sonic.json"), "PFC_WD", "OTHER")}}.judge()),
              ElementsAre(is("switch.watchdog", warn, "a peer that never stops pausing", "pfcwd start")));
}

TEST(PercentDialect, TwoHostNamesAreRefused) {
  EXPECT_ANY_THROW(parsed("hostname leaf1\nhostname leaf2\n" + healthy("percent.cfg")));
}

TEST(SwitchAudit, OnyxRemovalsTakeEffect) {
  const auto with = [](const std::string& lines) { return problems(Audit{{healthy("onyx.cfg") + lines}}.judge()); };
  EXPECT_THAT(with("no interface ethernet 1/1 mtu\n"), ElementsAre(is("switch.mtu", warn)));
  for (const std::string place : {"interface ethernet 1/1 ", "interface ethernet 1/1 traffic-class 3 "}) {
    const std::string shaped = place + "bandwidth shape 50M\n";
    EXPECT_THAT(with(shaped), ElementsAre(is("switch.shaper", fail)));
    EXPECT_THAT(with(fmt::format("{}{}no bandwidth shape\n", shaped, place)), IsEmpty());
  }
}

TEST(SwitchAudit, WhatIsNotUnderstoodLeavesTheAuditIncomplete) {
  const std::string levels = edited(healthy("junos.set"), "fill-level 20", "fill-level 20%");
  for (const std::string& text :
       {edited(healthy("huawei.cfg"), "discard-percentage 30\n", "discard-percentage 30\n undo ecn\n"),
        edited(levels, "fill-level 60", "fill-level 60%"), healthy("percent.cfg") + "mtu 15OO\n"}) {
    const Report report = Audit{{text}}.judge();
    EXPECT_THAT(report.findings, Contains(is(unknown, "not understood"))) << text;
    EXPECT_EQ(report.verdict, Verdict::incomplete) << text;
  }
}

TEST(SwitchAudit, WhatIsNotFollowedIsNotCalledATypingError) {
  for (const auto& [file, lines] :
       {std::pair(
            "cumulus.txt",
            "nv set qos pfc default-global switch-priority 3,4\nnv unset qos pfc default-global switch-priority 3"),
        {"cumulus.txt", "nv set qos advance-buffer-config default-global ingress-pool 1 memory-percent 1"},
        {"onyx.cfg", "interface ethernet 1/1 no qos map dscp 26"},
        {"onyx.cfg", "interface ethernet 1/1 no ingress-buffer iPort.pg3 bind switch-priority 3"},
        {"onyx.cfg", "interface ethernet 1/1 no traffic-class 3 bind switch-priority 3"},
        {"onyx.cfg", "interface ethernet 1/1 qos rewrite dscp"},
        {"nxos.cfg", "policy-map type queuing OUT\n  no class type queuing c-out-8q-q3"},
        {"nxos.cfg",
         "ip access-list L\n  permit ip 192.0.2.0/24 any\nclass-map type qos ROCE\n  match access-group name L"},
        {"huawei.cfg", "interface 100GE1/0/1\n qos phb marking dscp enable"},
        {"comware.cfg", "traffic behavior B\n remark dscp 0\ninterface HundredGigE1/0/1\n qos apply policy P inbound"},
        {"os10.cfg", "interface ethernet1/1/1\n service-policy input type qos P"},
        {"enterprise-sonic.cfg", "interface Eth1/1\n service-policy type qos in P"}}) {
    const Report report = Audit{{edited(healthy(file), "", lines)}}.judge();
    EXPECT_THAT(problems(report), ElementsAre(is("switch.syntax", unknown, "does not follow", "by hand"))) << lines;
    EXPECT_THAT(report.findings, Not(Contains(is(unknown, "not understood")))) << lines;
    EXPECT_EQ(report.verdict, Verdict::incomplete) << lines;
  }
}

TEST(SwitchAudit, ARuleThatMatchesNothingIsNamed) {
  const auto findings = [](const std::string& rule) {
    const Audit audit{.configs = {healthy("nxos.cfg")}, .policy = R"("switch_ports": [)" + rule + "]"};
    return findings_of(audit.judge(), "switch.port-rules");
  };
  EXPECT_THAT(findings(R"({"port": "Ethernet1/1"})"), ElementsAre(is(Status::pass)));
  EXPECT_THAT(findings(R"({"port": "Ethernet9/9"})"), ElementsAre(is(Status::unknown, "Ethernet9/9")));
  EXPECT_THAT(findings(R"({"switch": "other"})"), ElementsAre(is(Status::warn, "other")));
}

TEST(SwitchAudit, WhatMayReclassifyRoceIsNoPass) {
  const std::string remarks =
      "traffic behavior B\n remark local-precedence be\n#\ntraffic-policy P global inbound\n#\n";
  const std::string both = edited(edited(healthy("nxos.cfg"), "match-any", "match-all"), "  match dscp 26",
                                  "  match precedence 5\n  match dscp 26");
  for (const std::string& text : {remarks + healthy("huawei.cfg"), both}) {
    EXPECT_EQ(Audit{.configs = {text}}.judge().verdict, Verdict::incomplete);
  }
}

// After buffermgr.cpp and buffermgrdyn.cpp of sonic-swss.
TEST(SwitchAudit, SonicMakesALosslessGroupOnlyFromWhatItsBufferModelNeeds) {
  const char* computed = R"("Ethernet0|3-4": {"profile": "NULL"})";
  const char* other = R"("Ethernet0|0": {"profile": "LOSSLESS"})";
  for (const auto& [model, row, cable, verdict] :
       {std::tuple("traditional", other, R"("Ethernet0": "5m")", Verdict::pass),
        {"traditional", "", R"("Ethernet0": "0m")", Verdict::fail},
        {"traditional", "", "", Verdict::fail},
        {"traditional", "", R"("Ethernet0": "7m")", Verdict::incomplete},
        {"dynamic", computed, R"("Ethernet0": "7m")", Verdict::pass},
        {"dynamic", computed, R"("Ethernet0": "0m")", Verdict::fail},
        {"dynamic", other, R"("Ethernet0": "5m")", Verdict::fail},
        {"dynamic", "", R"("Ethernet0": "5m")", Verdict::fail},
        {"dynamic", "", "", Verdict::fail}}) {
    std::string text =
        edited(healthy("sonic.json"), R"("hwsku")", fmt::format(R"("buffer_model": "{}", "hwsku")", model));
    text = edited(edited(text, R"("Ethernet0|3-4": {"profile": "LOSSLESS"})", row), R"("Ethernet0": "5m")", cable);
    SCOPED_TRACE(fmt::format("{} [{}] [{}]", model, row, cable));
    const Report report = Audit{{text}}.judge();
    EXPECT_EQ(report.verdict, verdict);
    for (const Finding& finding : problems(report)) {
      EXPECT_THAT(problems(Audit{{with_fix(text, finding.fix)}}.judge()), IsEmpty()) << finding.fix;
    }
  }
}

TEST(SwitchAudit, ASonicFileWithNoBufferTablesSaysThatTheBufferIsNotSeen) {
  EXPECT_THAT(findings_of(Audit{{edited(healthy("sonic.json"), "BUFFER_", "OTHER_")}}.judge(), "switch.headroom"),
              ElementsAre(is(unknown, "no buffer tables")));
}

}  // namespace
}  // namespace rocecheck::test::switch_audit_test
