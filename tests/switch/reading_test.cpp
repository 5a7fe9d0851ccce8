#include <random>

#include "core/documents.h"
#include "rocecheck/check.h"
#include "rocecheck/error.h"
#include "switch/fixtures.h"
#include "switch/model/dialect.h"
#include "switch/parsers/builder.h"
#include "switch/parsers/cabling_file.h"
#include "switch/parsers/switch_config.h"

namespace rocecheck::test::switch_reading_test {
namespace {

using ::testing::ThrowsMessage;

constexpr std::array files{
    "nxos.cfg", "junos.conf", "junos.set",   "huawei.cfg", "cumulus.txt", "cumulus.yaml",        "onyx.cfg",
    "eos.cfg",  "sonic.json", "percent.cfg", "os10.cfg",   "comware.cfg", "enterprise-sonic.cfg"};

std::vector<std::string> outcome(const std::string& text) {
  std::vector<std::string> lines;
  for (const Finding& finding : Audit{{text}}.judge().findings) {
    lines.push_back(join({finding.id, name_of(finding.status), finding.host, finding.subject, finding.message}));
  }
  return lines;
}

/// Puts a pager's mark before every fifth line.
std::string paged(const std::string& text, const std::string& mark) {
  std::string result;
  int count = 0;
  for (const std::string& line : split(text, '\n')) {
    result += (++count % 5 == 0 && !line.empty() ? mark : "") + line + "\r\n";
  }
  return result;
}

TEST(Capture, ATerminalLogReadsLikeTheFile) {
  const std::array<std::array<std::string, 3>, 6> logs{{
      {"nxos.cfg", "leaf1# show running-config\r\n", "\x1b[7m--More--\x1b[m\r\x1b[K"},
      {"eos.cfg", "leaf1#sh run\r\n", " --More-- \b\b\b\b\b\b\b\b\b\b          \b\b\b\b\b\b\b\b\b\b"},
      {"huawei.cfg", "<leaf1>display current-configuration\r\n", "  ---- More ----\x1b[16D                \x1b[16D"},
      {"junos.conf", "{master:0}\r\nroot@leaf1> show configuration\r\n", "---(more 12%)---\r                \r"},
      {"onyx.cfg", "leaf1 [standalone: master] (config) # show running-config\r\n", "lines 1-23 "},
      {"sonic.json", "admin@leaf1:~$ show runningconfiguration all\r\n", ""},
  }};
  for (const auto& [file, prompt, mark] : logs) {
    const std::string last_prompt = prompt.substr(0, prompt.find_last_of("#>$") + 1);
    EXPECT_EQ(outcome("\xef\xbb\xbf" + prompt + paged(healthy(file), mark) + last_prompt), outcome(healthy(file)))
        << file;
  }
}

TEST(Capture, MarksThatWereCopiedAsTextDoNoHarm) {
  EXPECT_EQ(outcome(paged(healthy("nxos.cfg"), " --More--         ")), outcome(healthy("nxos.cfg")));
}

TEST(Capture, IndentationMayBeLostOrAdded) {
  for (const char* file : {"nxos.cfg", "huawei.cfg", "eos.cfg", "onyx.cfg", "junos.conf", "os10.cfg", "comware.cfg",
                           "enterprise-sonic.cfg"}) {
    std::string flat;
    std::string deep;
    for (const std::string& line : split(healthy(file), '\n')) {
      flat += std::string(trim(line)) + "\n";
      deep += "\t" + line + "\n";
    }
    EXPECT_EQ(outcome(flat), outcome(healthy(file))) << file;
    EXPECT_EQ(outcome(deep), outcome(healthy(file))) << file;
  }
}

TEST(Capture, HuaweiMayIndentGlobalCommands) {
  EXPECT_EQ(outcome(edited(healthy("huawei.cfg"), "\nlldp enable", "\n lldp enable")), outcome(healthy("huawei.cfg")));
}

TEST(Capture, TypedCommandsAreRead) {
  const Switch device = parsed(
      "sw9(config)# feature lldp\nsw9(config)# int eth1/1 - 3\nsw9(config-if-range)# Priority-Flow-Control mode "
      "on\nsw9(config-if-range)# MTU 9216\n");
  EXPECT_EQ(port_of(device, "Ethernet1/3").pfc, PfcMode::on);
  EXPECT_TRUE(port_of(device, "Ethernet1/3").mtu.is(9216));
}

TEST(Capture, AnEndThatShowsIsNeverAPass) {
  for (const char* end : {"--More--", "nv set interf", "banner motd ^\n"}) {
    EXPECT_EQ(Audit{{healthy("cumulus.txt") + end}}.judge().verdict, Verdict::incomplete) << end;
  }
}

TEST(Capture, NoCutOfAFileWithAMarkedEndPasses) {
  for (const auto& [file, end] : {std::pair("huawei.cfg", "return"), std::pair("eos.cfg", "end"),
                                  std::pair("nxos.cfg", "line console"), std::pair("sonic.json", "}")}) {
    const std::string text = healthy(file);
    for (std::size_t length = 0; length < text.rfind(end); length += 7) {
      try {
        const auto verdict = Audit{{text.substr(0, length)}}.judge().verdict;
        EXPECT_TRUE(verdict == Verdict::incomplete || verdict == Verdict::fail) << file << " at " << length;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), AllOf(HasSubstr("saved.cfg: "), Not(HasSubstr("s3cr3t"))));
      }
    }
  }
}

TEST(SwitchConfig, GarbledFilesEndInAVerdictOrAnError) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must be repeatable.
  std::mt19937 random(6);
  for (const char* file : files) {
    for (int round = 0; round < 60; ++round) {
      std::string text = healthy(file);
      for (int edit = 0; edit < 4; ++edit) {
        const std::size_t at = random() % text.size();
        constexpr std::array scraps{"", " ", "\n", "-1", "99999999999999999999", "{", "]", "\"", "0-63", "\x1b["};
        text.replace(at, random() % 12, scraps.at(random() % scraps.size()));
      }
      try {
        EXPECT_TRUE(Audit{{text}}.judge().verdict.has_value());
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), Not(HasSubstr("s3cr3t")));
      }
    }
  }
}

TEST(SwitchConfig, OtherFilesAreRefused) {
  for (const char* text : {"", "Dear all,\nthe interface is down.\n", "{\"schema\": \"rocecheck.policy/1\"}",
                           "[global]\nms_type = async\n", "#!/bin/sh\nset -e\n",
                           "hostname r1\ninterface GigabitEthernet0/1\n ip address dhcp\n"}) {
    EXPECT_THAT([&] { parsed(text); }, ThrowsMessage<InputError>(HasSubstr("no switch configuration"))) << text;
  }
  EXPECT_THAT([] { parsed(std::string("h\0o\0s\0t\0", 8)); }, ThrowsMessage<InputError>(HasSubstr("UTF-8")));
  EXPECT_THROW(parse_switch_config("Dear all,\n", "letter.txt", find_registered<Dialect>("nxos")), InputError);
}

TEST(SwitchConfig, ASystemThatIsNotReadIsRefusedByName) {
  for (const auto& [name, text] : std::map<std::string, std::string>{
           {"AOS-CX", "hostname a\nqos trust dscp\ninterface 1/1/1\n    flow-control priority rxtx 3\n"},
           {"PicOS", "set class-of-service pfc-profile P code-point 3 drop false\nset protocols lldp enable true\n"},
           {"Cisco IOS,", "Current configuration : 900 bytes\ninterface Te1/0/1\n priority-flow-control mode on\n"},
           {"Dell OS9", "stack-unit 1 provision S4048-ON\ndcb-map ROCE\n priority-pgid 0 0 0 1 0 0 0 0\n"}}) {
    EXPECT_THAT([&] { parsed(text); }, ThrowsMessage<InputError>(HasSubstr(name)));
    EXPECT_THAT([&] { parse_switch_config(text, "saved.cfg", find_registered<Dialect>("eos")); },
                ThrowsMessage<InputError>(HasSubstr(name)));
  }
}

TEST(SwitchConfig, TheSystemCanBeNamed) {
  const Switch device =
      parse_switch_config("interface Ethernet7\n   mtu 9000\n", "dir/spine2.cfg", find_registered<Dialect>("eos"));
  EXPECT_EQ(device.name, "spine2");
  EXPECT_TRUE(port_of(device, "Et7").mtu.is(9000));
}

TEST(SwitchConfig, ExpansionHasLimits) {
  EXPECT_THAT([] { parsed("feature lldp\ninterface Ethernet1/1-4000\ninterface Ethernet2/1-4000\n"); },
              ThrowsMessage<InputError>(HasSubstr("4096 ports")));
  std::string bomb = "- a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level) {
    bomb += fmt::format("- a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", level, level - 1);
  }
  EXPECT_THAT([&] { parsed(bomb + "- set:\n    qos: *a11\n"); }, ThrowsMessage<InputError>(HasSubstr("limit")));
}

TEST(SwitchConfig, PortListsExpand) {
  const auto expanded = [](const char* list) {
    return join(rocecheck::config::expand_ports(list).value_or(std::vector<std::string>{"?"}), " ");
  };
  EXPECT_EQ(expanded("Ethernet 1/1-1/3"), "Ethernet1/1 Ethernet1/2 Ethernet1/3");
  EXPECT_EQ(expanded("Ethernet1/1/1 - 2, Ethernet1/9"), "Ethernet1/1/1 Ethernet1/1/2 Ethernet1/9");
  EXPECT_EQ(expanded("swp1,6-7,swp9s0-1"), "swp1 swp6 swp7 swp9s0 swp9s1");
  EXPECT_EQ(expanded("swp1-2s0-1"), "swp1s0 swp1s1 swp2s0 swp2s1");
  EXPECT_EQ(expanded("port-channel9-11"), "port-channel9 port-channel10 port-channel11");
  EXPECT_EQ(expanded("Ethernet1/1-3/1"), "Ethernet1/1 Ethernet2/1 Ethernet3/1");
  EXPECT_EQ(expanded("Ethernet1/1-2/4"), "?");
  EXPECT_EQ(expanded("swp9-1"), "?");
}

TEST(Nxos, ProfilesAndPortChannelsSupplyWhatAPortLacks) {
  const Switch device = parsed(edited(healthy("nxos.cfg"), "", R"(
port-profile type ethernet HOST
  mtu 9000
  priority-flow-control mode on
interface port-channel7
  mtu 4500
  service-policy type qos input IN
interface Ethernet1/6
  mtu 9100
  inherit port-profile HOST
interface Ethernet1/7
  channel-group 7 mode active)"));
  EXPECT_TRUE(port_of(device, "Eth1/6").ip_mtu.is(9100));
  EXPECT_EQ(port_of(device, "Eth1/6").pfc, PfcMode::on);
  EXPECT_TRUE(port_of(device, "Eth1/7").ip_mtu.is(4500));
  EXPECT_EQ(class_of(device.plan_of(port_of(device, "Eth1/7")), {.dscp = 26}).queue, 3);
  EXPECT_EQ(device.find_port("Ethernet9/9"), nullptr) << "it stands in a banner";
}

TEST(Nxos, AccessListsClassifyUnlessTheyNeedAddresses) {
  const std::string text = edited(healthy("nxos.cfg"), "match dscp 26", "match access-group name RDMA");
  EXPECT_THAT(
      problems(Audit{
          {edited(text, "", "ip access-list RDMA\n  10 permit tcp any any\n  20 permit udp any any eq 4791 dscp 26")}}
                   .judge()),
      IsEmpty());
  EXPECT_THAT(problems(Audit{{edited(text, "", "ip access-list RDMA\n  10 permit ip 192.0.2.0/24 any")}}.judge()),
              ElementsAre(is("switch.syntax", Status::unknown, "line 14 ")));
}

TEST(Junos, GroupsYieldToWhatIsCloser) {
  const std::string text =
      edited(healthy("junos.set"), "", "set groups LATE interfaces <*> mtu 2000\nset apply-groups LATE");
  const auto mtu = [](const std::string& source, const char* port) {
    return port_of(parsed(source), port).mtu.or_assume(0);
  };
  EXPECT_EQ(mtu(text, "et-0/0/5"), 9216) << "the first group listed";
  EXPECT_EQ(mtu(text, "et-0/0/6"), 2000) << "excepted from the first";
  EXPECT_EQ(mtu(edited(text, "", "set interfaces et-0/0/5 apply-groups LATE"), "et-0/0/5"), 2000);
  EXPECT_EQ(mtu(edited(text, "", "set interfaces et-0/0/5 mtu 3000"), "et-0/0/5"), 3000);
}

TEST(Eos, APolicyMapOverridesTheGlobalMap) {
  const std::string text =
      edited(edited(healthy("eos.cfg"), "   mtu 9214\n", "   mtu 9214\n   service-policy type qos input P\n"), "",
             "class-map type qos match-any C\n   match dscp 26\npolicy-map type quality-of-service P\n   class C\n     "
             " set traffic-class 5");
  const Switch device = parsed(text);
  EXPECT_EQ(class_of(device.plan_of(port_of(device, "Ethernet1")), {.dscp = 26}).queue, 5);
  EXPECT_EQ(class_of(device.plan_of(port_of(device, "Ethernet1")), {.dscp = 24}).queue, 3);
}

TEST(SwitchReport, NamesFromAFileStayNamesInAFix) {
  const std::string text =
      edited(edited(stock_sonic(), R"("IN")", R"("x'; reboot; '")"), R"("3": "3", "4": "4", "26")", R"("26")");
  EXPECT_THAT(problems(Audit{{text}}.judge()),
              ElementsAre(is("switch.class", Status::fail, "", "'DSCP_TO_TC_MAP|NAME'")));
}

std::vector<std::string> cables(const std::string& text) {
  std::vector<std::string> result;
  for (const Cable& cable : parse_cabling(text, "cables").links) {
    result.push_back(join({cable.a.device, cable.a.port, cable.b.device, cable.b.port}, " "));
  }
  return result;
}

TEST(CablingFile, TablesAndGraphsReadAlike) {
  const auto expected = ElementsAre("leaf-1 swp49 spine1 Ethernet1/1", "node1 eth2 leaf-1 swp1");
  EXPECT_THAT(cables("device_a,port_a,device_b,port_b\nleaf-1,swp49,spine1,Ethernet1/"
                     "1\nnode1,eth2,leaf-1,swp1\nSPINE1,Eth1/1,leaf-1,swp49\n"),
              expected);
  EXPECT_THAT(cables("Hall 2\r\n\r\nPort A;Device A;Device B;Port "
                     "B\r\nswp49;leaf-1;spine1;Ethernet1/1\r\n;;;\r\neth2;node1;leaf-1;swp1"),
              expected);
  EXPECT_THAT(cables(R"(// Hall 2
graph G {
  hostnametype="hostname"
  "leaf-1" [function="leaf" note="a -- b"]
  "leaf-1":"swp49" -- "spine1":"Ethernet1/1" [BFD="upMinTx=150"];
  /* "a":"b" -- "c":"d" */
  node1:eth2--leaf-1:swp1
})"),
              expected);
}

TEST(CablingFile, FaultsAreNamedWithTheirPlace) {
  const std::string header = "device_a,port_a,device_b,port_b,length_m\n";
  for (const auto& [text, message] :
       std::map<std::string, std::string>{{header + "a,1,b,1,\na,1,c,1,\n", "row 3: a 1 already has another cable"},
                                          {header + "a,1,b,,\n", "row 2, column D (port_b): is blank"},
                                          {header + "a,1,b,1,far\n", "expected a length"},
                                          {header, "lists no cable"},
                                          {"graph G {\n a -- b\n}", "line 2: expected a link"},
                                          {"graph G {\n a:1 -- b:1\n", "cut short"}}) {
    EXPECT_THAT([&] { cables(text); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace rocecheck::test::switch_reading_test
