#include "generate/switch/switch.h"

#include <random>

#include "core/json.h"
#include "core/judge.h"
#include "core/profiles.h"
#include "generate/generated.h"
#include "rocecheck/error.h"
#include "rocecheck/registry.h"
#include "rocecheck/text.h"
#include "switch/fixtures.h"
#include "switch/model/dialect.h"
#include "switch/model/recipe.h"
#include "switch/parsers/cabling_file.h"

namespace rocecheck::test::generate_switch_test {
namespace {

/// The configuration as `switch` or `check --switch` would judge it, with eth2 of node1 on its first port.
Report cabled(Report report, const std::string& text, const SwitchRequest& request) {
  report.run.scopes.push_back(Scope::switches);
  report.run.policy = request.policy;
  std::vector<Switch>& switches = report.inventory.sections.edit(switches_section) = {parsed(text)};
  const std::string cabling =
      fmt::format("device_a,port_a,device_b,port_b,speed,length_m\nnode1,eth2,{},{},{}G,{}\n", switches[0].name,
                  switches[0].ports.at(0).name, *request.speed_gbps, *request.cable_m);
  attach_cabling(switches, report.inventory.sections.edit(cabling_section) = parse_cabling(cabling, "cabling.csv"));
  judge(report, profiles_for(report.run));
  return report;
}

/// Each priority comes in turn. DSCP 48 belongs to congestion notices.
std::string random_policy(std::mt19937& random, int round, int max_mtu) {
  const auto dscp = round == 8 ? 0U : random() % 63;
  const std::array mtus{1500, 4200, 9000, max_mtu, 2200 + static_cast<int>(random() % 6000)};
  return fmt::format(R"("mtu": {}, "qos": {{"mode": "{}", "dscp": {}, "priority": {}}})",
                     mtus.at(random() % mtus.size()), round > 8 ? "lossy" : "lossless", dscp < 48 ? dscp : dscp + 1,
                     round < 8 ? round : random() % 8);
}

void expect_agreement(const Recipe& recipe, std::mt19937& random, int round) {
  const std::string members = random_policy(random, round, recipe.max_mtu);
  const SwitchRequest request{.policy = policy_of(members),
                              .os = std::string(recipe.name),
                              .ports = std::string(recipe.example_ports),
                              .speed_gbps = recipe.name == "huawei" || recipe.name == "comware"
                                                ? 100  // It is in the ports' names.
                                                : std::array{25, 100, 200, 400}.at(random() % 4),
                              .cable_m = std::array{1, 3, 30, 100}.at(random() % 4)};
  const Tree tree = generate_switch(request);
  const std::string& text = tree.files.front().text;
  SCOPED_TRACE(members + "\n" + text.substr(0, 3000));
  EXPECT_THAT(tree.notes, IsEmpty());
  EXPECT_EQ(parsed(text).os, recipe.name);
  const Report audit = Audit{.configs = {text}, .policy = members}.judge();
  EXPECT_THAT(problems(audit), IsEmpty());
  EXPECT_THAT(findings_of(audit, "switch.ecn"), ElementsAre(is(Status::pass)));
  EXPECT_THAT(amend_switch(request, text, "saved").files, IsEmpty());

  FakeNode node(
      {{.pcie_speed = "64.0 GT/s PCIe", .speed_mbps = *request.speed_gbps * 1000, .mtu = 1500, .lossless = false}});
  node.run.policy = request.policy;
  node.run.selection = {"link.*mtu", "qos.*"};
  boot(host_tree(node), node);
  Report host = observed(node);
  host.run.selection.insert(host.run.selection.end(), {"switch.*", "fabric.*"});
  const Report traced = cabled(host, text, request);
  EXPECT_THAT(problems(traced), IsEmpty());
  EXPECT_THAT(findings_of(traced, "fabric.path"),
              ElementsAre(is(Status::pass, fmt::format("DSCP {} agrees at every hop", *request.policy.qos.dscp))));
}

/// Set ROCECHECK_SEEDS for a longer run.
TEST(GenerateSwitch, AnyPolicyGivesAHostAndASwitchThatAgree) {
  const char* given = std::getenv("ROCECHECK_SEEDS");
  const auto seeds = static_cast<unsigned>(parse_integer(given != nullptr ? given : "").value_or(1));
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    std::mt19937 random(seed);
    for (const std::string& system : recipe_systems()) {
      for (int round = 0; round < 12; ++round) {
        expect_agreement(*find_registered<Recipe>(system), random, round);
      }
    }
  }
}

TEST(GenerateSwitch, EveryRealSystemHasARecipeThatSaysItIsUntried) {
  for (const Dialect& dialect : registered<Dialect>()) {
    const auto* recipe = find_registered<Recipe>(dialect.name);
    ASSERT_EQ(recipe != nullptr, dialect.describes_classes) << dialect.name;
    if (recipe != nullptr) {
      const Tree tree = generate_switch({.os = std::string(dialect.name), .ports = std::string(recipe->example_ports)});
      std::string prose = join(words(replaced(replaced(tree.files.back().text, "#", ""), "!", "")), " ");
      EXPECT_THAT(prose, AllOf(HasSubstr("It has not run on a switch"), HasSubstr("Headroom: at 400G over 100 m")));
    }
  }
}

TEST(GenerateSwitch, HeadroomGrowsWithTheCable) {
  for (const auto& [os, port] : {std::pair{"nxos", "Eth1/1"},
                                 {"huawei", "400GE1/0/1"},
                                 {"onyx", "1/1"},
                                 {"junos", "et-0/0/1"},
                                 {"cumulus", "swp1"},
                                 {"sonic", "Ethernet0"}}) {
    SwitchRequest request{.os = os, .ports = port, .speed_gbps = 400, .cable_m = 3};
    const std::string short_cable = generate_switch(request).files.front().text;
    request.cable_m = 2000;
    const Report fresh{.run = {.collected_at = "2026-01-01T00:00:00Z"}};
    EXPECT_THAT(problems(cabled(fresh, short_cable, request)), Contains(is("switch.headroom", Status::fail))) << os;
    EXPECT_THAT(problems(cabled(fresh, generate_switch(request).files.front().text, request)), IsEmpty()) << os;
    const Tree more = amend_switch(request, short_cable, "saved");
    EXPECT_THAT(more.files, Not(IsEmpty())) << os;
    EXPECT_THAT(more.notes, IsEmpty()) << os;
  }
}

std::vector<std::string> commands_in(const Tree& tree) {
  std::vector<std::string> lines = split(listing(tree), '\n');
  std::erase_if(lines, [](const std::string& line) { return line.empty() || line[0] == '!' || line[0] == '#'; });
  return lines;
}

TEST(GenerateSwitch, ASavedConfigurationGetsOnlyWhatItLacks) {
  const std::string saved = edited(healthy("nxos.cfg"), "  priority-flow-control watch-dog-interval on\n", "");
  EXPECT_THAT(commands_in(amend_switch({}, saved, "saved")),
              ElementsAre("interface Ethernet1/1, Ethernet1/2", "  priority-flow-control watch-dog-interval on"));
  EXPECT_THAT(
      commands_in(amend_switch({.policy = policy_of(R"("qos": {"dscp": 24})")}, healthy("huawei.cfg"), "saved")),
      IsEmpty());
  EXPECT_THAT(
      commands_in(amend_switch({.policy = policy_of(R"("qos": {"dscp": 10})")}, healthy("huawei.cfg"), "saved")),
      ElementsAre("diffserv domain DS", " ip-dscp-inbound 10 phb af3 green"));
  const Tree sonic = amend_switch({.policy = policy_of(R"("qos": {"dscp": 24})")}, healthy("sonic.json"), "saved");
  EXPECT_EQ(dump_json(parse_json(sonic.files.front().text, "new"), -1),
            "{\"DSCP_TO_TC_MAP\":{\"IN\":{\"24\":\"3\"}}}\n");
}

TEST(GenerateSwitch, EverySavedConfigurationIsBroughtToAnotherClass) {
  constexpr const char* members = R"("mtu": 9000, "qos": {"dscp": 40, "priority": 5})";
  for (const std::string file :
       {"nxos.cfg", "junos.conf", "junos.set", "huawei.cfg", "cumulus.txt", "cumulus.yaml", "onyx.cfg", "eos.cfg",
        "sonic.json", "os10.cfg", "enterprise-sonic.cfg", "comware.cfg"}) {
    SCOPED_TRACE(file);
    const Tree tree = amend_switch({.policy = policy_of(members)}, healthy(file), file);
    ASSERT_THAT(tree.files, Not(IsEmpty()));
    EXPECT_THAT(tree.notes, IsEmpty()) << listing(tree);
    EXPECT_THAT(listing(tree), Not(HasSubstr("s3cr3t")));
    std::string whole = healthy(file) + tree.files.front().text;
    if (file.ends_with(".json")) {
      Json merged = parse_json(healthy(file), file);
      merged.merge_patch(parse_json(tree.files.front().text, "new"));
      whole = dump_json(merged);
    }
    if (!file.ends_with(".yaml")) {
      EXPECT_THAT(problems(Audit{.configs = {whole}, .policy = members}.judge()), IsEmpty()) << listing(tree);
    }
  }
}

TEST(GenerateSwitch, RoceIsMovedOutOfTheQueueOfUnmarkedTraffic) {
  const std::string saved =
      healthy("cumulus.txt") + "nv set qos egress-queue-mapping default-global switch-priority 3 traffic-class 0\n";
  const Tree tree = amend_switch({}, saved, "saved");
  EXPECT_THAT(tree.notes, IsEmpty());
  EXPECT_THAT(commands_in(tree), Contains(HasSubstr("switch-priority 3 traffic-class 3")));
}

TEST(GenerateSwitch, SonicsDynamicBufferModelGetsItsLosslessGroup) {
  const std::string traditional = edited(healthy("sonic.json"), R"("Ethernet0|3-4": {"profile": "LOSSLESS"})", "");
  EXPECT_THAT(amend_switch({}, traditional, "saved").files, IsEmpty());
  const Tree tree =
      amend_switch({}, edited(traditional, R"("hwsku")", R"("buffer_model": "dynamic", "hwsku")"), "saved");
  EXPECT_THAT(tree.notes, IsEmpty());
  ASSERT_THAT(tree.files, Not(IsEmpty()));
  EXPECT_THAT(dump_json(parse_json(tree.files.front().text, "new"), -1),
              HasSubstr(R"("BUFFER_PG":{"Ethernet0|3":{"profile":"NULL"}})"));
}

TEST(GenerateSwitch, RefusesWhatNoConfigurationCanMeet) {
  const auto refusal = [](const char* members, const char* ports) {
    return [=] { generate_switch({.policy = policy_of(members), .os = "nxos", .ports = ports}); };
  };
  const auto says = [](const char* text) { return testing::ThrowsMessage<InputError>(HasSubstr(text)); };
  EXPECT_THAT(refusal(R"("mtu": 9600)", "Eth1/1"), says("9216 bytes pass at most"));
  EXPECT_THAT(refusal(R"("qos": {"dscp": 48})", "Eth1/1"), says("congestion notices"));
  EXPECT_THAT(refusal(R"("mtu": 9000)", "Eth1/1;reload"), says("--ports: expected"));
  EXPECT_THAT(refusal(R"("mtu": 9000)", "Eth1/1-99999"), says("--ports: expected"));
  EXPECT_THAT(refusal(R"("mtu": 9000)", "swp1"), says("swp1 is no data port in NX-OS"));
  EXPECT_THAT(refusal(R"("mtu": 9000)", "mgmt0"), says("mgmt0 is no data port"));
  EXPECT_THAT([] { amend_switch({}, healthy("percent.cfg"), "saved"); }, says("no configuration is written in"));
  EXPECT_THAT([] { amend_switch({}, edited(healthy("eos.cfg"), "\nend\n", "\n"), "saved"); }, says("is cut short"));
  const std::string odd = edited(healthy("huawei.cfg"), " DS\n", " D$(S)\n");
  EXPECT_THAT([&] { amend_switch({.policy = policy_of(R"("qos": {"dscp": 10})")}, odd, "saved"); }, says("safely"));
}

std::string routed_nxos(const std::string& more) {
  return healthy("nxos.cfg") +
         "interface Ethernet1/1\n  switchport access vlan 10\ninterface Ethernet1/2\n  ip address 198.51.100.1/31\n"
         "interface Vlan10\n  ip address 192.0.2.1/24\n" +
         more;
}

TEST(GenerateSwitch, AVlanInterfaceThatRoutesRoceGetsItsMtu) {
  EXPECT_THAT(commands_in(amend_switch({}, routed_nxos(""), "saved")), ElementsAre("interface Vlan10", "  mtu 9216"));
}

TEST(GenerateSwitch, APortThatTheFileCannotPlaceIsLeftToSettle) {
  const std::string saved = routed_nxos("  mtu 9216\ninterface Ethernet1/50\n  ip address 203.0.113.1/31\n");
  EXPECT_THAT(amend_switch({}, saved, "saved").notes,
              AllOf(Contains(HasSubstr("switch.ports Ethernet1/50")), Not(Contains(HasSubstr("lacks nothing")))));
}

}  // namespace
}  // namespace rocecheck::test::generate_switch_test
