// What a terminal's log holds besides one configuration, and commands that take others back.
#include "rocecheck/check.h"
#include "rocecheck/error.h"
#include "switch/fixtures.h"

namespace rocecheck::test::switch_logs_test {
namespace {

using ::testing::ThrowsMessage;

std::optional<Verdict> verdict_of(const std::string& text) { return Audit{{text}}.judge().verdict; }

void expect_refusal(const std::string& text, const std::string& message) {
  EXPECT_THAT([&] { parsed(text); }, ThrowsMessage<InputError>(HasSubstr(message)));
}

std::string repeated(const std::string& text, int count) {
  std::string result;
  while (count-- > 0) {
    result += text;
  }
  return result;
}

TEST(SwitchLog, TwoConfigurationsAreNotMerged) {
  for (const char* file :
       {"nxos.cfg", "eos.cfg", "huawei.cfg", "onyx.cfg", "junos.conf", "junos.set", "cumulus.txt", "cumulus.yaml"}) {
    expect_refusal(edited(healthy(file), "leaf1", "leaf2") + healthy(file), "give each its own file");
  }
  expect_refusal(healthy("nxos.cfg") + healthy("nxos.cfg"), "line 69: begins a second configuration");
  expect_refusal(healthy("sonic.json") + healthy("sonic.json"), "not valid JSON");
  EXPECT_EQ(verdict_of(healthy("nxos.cfg") + "hostname leaf1\n"), Verdict::pass);
}

TEST(SwitchLog, TheOutputOfOtherCommandsIsLeftOut) {
  const std::string state = "leaf1# show policy-map system\n\nService-policy (qos) input: IN\n --More--\n";
  EXPECT_EQ(verdict_of(state + "leaf1# sh run\n" + healthy("nxos.cfg") + state), Verdict::pass);
  EXPECT_EQ(verdict_of(state + healthy("nxos.cfg")), Verdict::pass);
  EXPECT_EQ(verdict_of(healthy("cumulus.yaml") + "cumulus@leaf1:mgmt:~$ nv show qos roce\n  applied\nmode: a: b\n"),
            Verdict::pass);
}

TEST(SwitchLog, AGreetingMayStandBeforeADocument) {
  const std::string greeting = "=~=~=~=~= terminal log =~=~=~=~=\nLast login: today\nadmin@leaf1:~$ cat saved\n";
  EXPECT_EQ(verdict_of(greeting + healthy("cumulus.yaml")), Verdict::pass);
  const Switch device = parsed(greeting + healthy("sonic.json") + "admin@leaf1:~$ exit\nlogout\n");
  EXPECT_EQ(port_of(device, "Ethernet0").line, 8);
}

TEST(SwitchLog, NoBreakSpacesAreSpaces) {
  EXPECT_EQ(verdict_of(edited(healthy("nxos.cfg"), " ", "\xc2\xa0")), Verdict::pass);
}

TEST(SwitchLog, OnyxPromptsHaveSpaces) {
  const Switch device = parsed(R"(sw9 (config) # roce lossless
   sw9 (config) # interface ethernet 1/1
sw9 (config interface ethernet 1/1) # switchport mode trunk
sw9 (config interface ethernet 1/1) # mtu 9000 force
(config) # interface ethernet 1/2 mtu 4500 force
)");
  EXPECT_TRUE(port_of(device, "Eth1/1").ip_mtu.is(9000));
  EXPECT_TRUE(port_of(device, "Eth1/2").ip_mtu.is(4500));
}

TEST(SwitchLog, JunosStatementsBelongToTheLevelShown) {
  const Switch device = parsed(R"(root@sw9> show configuration interfaces | no-more
et-0/0/1 {
    mtu 9000;
}
root@sw9> show configuration interfaces et-0/0/2 | display set
set interfaces et-0/0/2 mtu 4500
{master:0}[edit class-of-service]
root@sw9# set congestion-notification-profile P input ieee-802.1 code-point 011 pfc
[edit class-of-service]
root@sw9# set interfaces et-0/0/1 congestion-notification-profile P
[edit]
root@sw9# show interfaces et-0/0/3
mtu 2000;
)");
  EXPECT_TRUE(port_of(device, "et-0/0/1").mtu.is(9000));
  EXPECT_EQ(port_of(device, "et-0/0/1").pfc, PfcMode::on);
  EXPECT_TRUE(port_of(device, "et-0/0/2").mtu.is(4500));
  EXPECT_TRUE(port_of(device, "et-0/0/3").mtu.is(2000));
}

TEST(SwitchLog, ACommandCanBeTakenBack) {
  const Switch nexus = parsed(healthy("nxos.cfg") + "default interface Ethernet1/2\n");
  EXPECT_TRUE(port_of(nexus, "Eth1/1").ip_mtu.is(9216));
  EXPECT_TRUE(port_of(nexus, "Eth1/2").ip_mtu.is(1500));
  EXPECT_EQ(port_of(parsed(healthy("eos.cfg") + "interface Po1\n   no service-profile RDMA\n"), "Et1").pfc,
            PfcMode::off);
  const Switch arista = parsed(healthy("eos.cfg") + "qos map dscp 40 to traffic-class 3\nno qos map dscp 40\n");
  EXPECT_EQ(class_of(arista.plan_of(port_of(arista, "Et1")), {.dscp = 40}).queue, 5);
}

TEST(Nxos, AFixKeepsToFourQueues) {
  const std::string text =
      edited(edited(healthy("nxos.cfg"), "c-8q-nq", "c-nq"), "  service-policy type queuing output OUT\n", "");
  EXPECT_THAT(problems(Audit{{edited(text, "match dscp cs6", "match dscp cs5")}}.judge()),
              ElementsAre(is("switch.cnp", Status::warn, "", "four queues"),
                          is("switch.ecn", Status::fail, "", "class type queuing c-out-q3\n")));
}

TEST(Huawei, ACommentMayFollowACommand) {
  EXPECT_EQ(verdict_of(edited(healthy("huawei.cfg"), "mode manual", "mode manual  //Force it on.")), Verdict::pass);
}

TEST(Huawei, ALowLatencyFabricMayMarkByItself) {
  const std::string text = edited(healthy("huawei.cfg"), "lldp enable\n", "lldp enable\n#\nlow-latency fabric\n");
  EXPECT_EQ(verdict_of(text), Verdict::pass);
  EXPECT_THAT(problems(Audit{{edited(text, " qos queue 3 wred MARK\n qos queue 3 ecn\n", "")}}.judge()),
              ElementsAre(is("switch.syntax", Status::unknown, "line 8 ")));
}

TEST(Cumulus, NewerSettingsAreKnown) {
  EXPECT_EQ(verdict_of(healthy("cumulus.txt") + "nv set interface swp1 qos headroom lossy extra-threshold 19200\n"
                                                "nv set qos pfc-watchdog recovery-interval 200\n"),
            Verdict::pass);
  EXPECT_THAT(problems(Audit{{healthy("cumulus.txt") + "nv set qos roce mode lossy-multi-tc\n"}}.judge()),
              Contains(is("switch.pfc", Status::fail, "PFC is off")));
}

TEST(SwitchConfig, LongLinesCountTowardsTheLimit) {
  expect_refusal("qos profile P\ninterface Ethernet1-4000\n priority-flow-control priority " + repeated("0-7,", 15'000),
                 "limit of 4000000 settings");
  expect_refusal("- a: &a " + repeated("x", 60'000) + "\n- set:\n    qos: [" + repeated("*a,", 2000) + "]\n",
                 "limit of 4000000 settings");
  expect_refusal("- set:\n" + repeated("# " + repeated("x", 60'000) + "\n", 18), "limit of 1 MiB for YAML");
}

}  // namespace
}  // namespace rocecheck::test::switch_logs_test
