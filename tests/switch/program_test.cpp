// The commands as a user runs them, and the third-party corpus.
#include "support/program.h"

#include "core/documents.h"
#include "core/json.h"
#include "rocecheck/text.h"
#include "support/paths.h"
#include "switch/fixtures.h"

namespace rocecheck::test::switch_program_test {
namespace {

std::string config_path(const std::string& file) { return source_path("tests/switch/configs/" + file); }

TEST(SwitchCommand, ExitCodesFollowTheVerdict) {
  const TempDir dir;
  EXPECT_EQ(run_program({"switch", config_path("nxos.cfg")}).code, 0);
  EXPECT_EQ(run_program({"switch", dir.write("stock.json", stock_sonic()), "--tclass", "106"}).code, 1);
  EXPECT_EQ(run_program({"switch", dir.write("cut.cfg", edited(healthy("eos.cfg"), "end\n", ""))}).code, 3);
  const Outcome other = run_program({"switch", dir.write("notes.txt", "password s3cr3t\n")});
  EXPECT_EQ(other.code, 2);
  EXPECT_THAT(other.err, AllOf(HasSubstr("notes.txt: is no switch configuration"), Not(HasSubstr("s3cr3t"))));
  EXPECT_EQ(run_program({"switch"}).code, 2);
  EXPECT_EQ(run_program({"switch", config_path("nxos.cfg"), "--routing", "any"}).code, 2);
}

TEST(SwitchCommand, TheCablingNeedsDistinctNames) {
  const TempDir dir;
  const std::string cabling = dir.write("cabling.csv", "device_a,port_a,device_b,port_b\nleaf1,Et1,node1,eth2\n");
  EXPECT_EQ(run_program({"switch", config_path("nxos.cfg"), config_path("eos.cfg")}).code, 0);
  EXPECT_THAT(run_program({"switch", config_path("nxos.cfg"), config_path("eos.cfg"), "--cabling", cabling}).err,
              HasSubstr("could mean either"));
}

TEST(SwitchCommand, ASavedReportIsJudgedAlike) {
  const TempDir dir;
  const std::string folder = source_path("examples/fabric");
  const Outcome first =
      run_program({"switch", folder, "--cabling", folder + "/cabling.csv", "--link-failures", "2", "--format", "json"});
  EXPECT_EQ(first.code, 1);
  EXPECT_THAT(first.out, HasSubstr("PFC can deadlock"));
  const Outcome again = run_program({"check", "--from", dir.write("report.json", first.out), "--format", "json"});
  EXPECT_EQ(parse_json(again.out, "again")["findings"], parse_json(first.out, "first")["findings"]);
  EXPECT_EQ(run_program({"switch", folder, "--cabling", folder + "/cabling.csv"}).code, 0);
}

TEST(CheckCommand, FollowsASavedNodeIntoItsSwitch) {
  const TempDir dir;
  const std::string node = dir.write("node.json", report_json(FakeNode().judge()));
  const std::string cabling = dir.write("topology.dot", R"(graph G { "node1":"eth2" -- "leaf1":"Ethernet0" })");
  const Outcome outcome = run_program({"check", "--from", node, "--switch", dir.write("leaf1.json", stock_sonic()),
                                       "--cabling", cabling, "--also", "json:" + dir.path("both.json")});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("One packet from mlx5_0/1"), HasSubstr("FAIL  fabric.path")));
  EXPECT_EQ(run_program({"check", "--from", dir.path("both.json")}).out, outcome.out);
  EXPECT_EQ(run_program({"check", "--from", node, "--cabling", cabling}).code, 2);
}

TEST(HeadroomCommand, GivesTheBrakingDistanceAndThresholds) {
  const std::vector<std::string> base{"headroom", "--speed", "100G", "--cable", "100m", "--mtu", "9216"};
  const auto with = [&](const std::vector<std::string>& more) {
    std::vector<std::string> arguments = base;
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run_program(arguments);
  };
  EXPECT_THAT(with({}).out, HasSubstr("Headroom: 86992 bytes"));
  EXPECT_EQ(parse_json(with({"--buffer", "2MB", "--format", "json"}).out, "out")["thresholds"]["xoff_bytes"],
            1'363'149);
  EXPECT_EQ(with({"--buffer", "64KB"}).code, 1);
  EXPECT_EQ(with({"--buffer", "plenty"}).code, 2);
  EXPECT_EQ(run_program({"headroom", "--speed", "100G", "--cable", "-3m"}).code, 2);
  EXPECT_EQ(run_program({"headroom", "--cable", "3m"}).code, 2);
}

/// Every key of `expected` has the same value in `actual`, where null also stands for a key that is not there.
bool covers(const Json& actual, const Json& expected) {
  if (expected.is_object() && actual.is_object()) {
    return std::ranges::all_of(expected.get_ref<const Json::object_t&>(), [&](const auto& member) {
      return covers(actual.value(member.first, Json()), member.second);
    });
  }
  if (expected.is_array() && actual.is_array()) {
    return std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(), covers);
  }
  return actual == expected;
}

/// Adds what the corpus's labels say of a port and the report keeps in its classes.
Json with_classes(Json port, const Json& device) {
  const Json& plan = device["qos"][port["qos"].get<std::size_t>()];
  port["qos_input"] = plan["names"].value("input", Json());
  for (const Json& traffic : plan["classes"]) {
    const std::string queue = traffic["queue"].dump();
    for (const char* marking : {"dscp", "cos"}) {
      for (const Json& value : traffic[marking]) {
        port[std::string(marking) + "_to_queue"][value.dump()] = traffic["queue"];
      }
    }
    port["class_mtu"][queue] = traffic.value("mtu", Json());
    if (traffic["no_drop"]) {
      port["xoff_bytes"] = traffic["levels"].value("xoff", Json());
      port["xon_bytes"] = traffic["levels"].value("xon", Json());
      port["headroom_bytes"] = traffic["levels"].value("headroom_bytes", Json());
      if (port["xoff_bytes"].is_number() && port["headroom_bytes"].is_number()) {
        port["buffer_bytes"] = port["xoff_bytes"].get<int>() + port["headroom_bytes"].get<int>();
      }
    }
  }
  return port;
}

/// Takes out a label that is wrong.
Json corrected(const std::string& file, const std::string& port, Json labels) {
  if (file == "sonic/s6000-t0-buffers.config_db.json" && port == "Ethernet0") {  // It has no PFC, and so no headroom.
    labels.erase("headroom_bytes");
  }
  return labels;
}

/// The report gives what holds on each port. A global setting that no port of an EOS file uses shows on an added one.
Json inheriting_port(const std::string& file) {
  const TempDir dir;
  const std::string text = read_file(*corpus_path("switch/" + file)) +
                           "no priority-flow-control all off\n"
                           "interface Ethernet99\n   qos trust dscp\n   priority-flow-control on\n";
  const Outcome outcome = run_program({"switch", dir.write("added.cfg", text), "--format", "json"});
  const Json device = parse_json(outcome.out, file)["inventory"]["switches"][0];
  const auto added = std::ranges::find(device["ports"].get_ref<const Json::array_t&>(), "Ethernet99",
                                       [](const Json& port) { return port["name"].get<std::string>(); });
  return with_classes(*added, device);
}

void expect_reading(const std::string& file, const Json& expected, const Json& device) {
  EXPECT_EQ(device["os"], expected["os"]);
  // The label overlooks 20 ports of that file which have PFC on four priorities.
  EXPECT_EQ(device["lossless_priorities"],
            file == "sonic/sn4600c-qos-tables.json" ? Json({2, 3, 4, 6}) : expected["lossless_priorities"]);
  std::map<std::string, Json> ports;
  for (const Json& port : device["ports"]) {
    ports[port["name"]] = with_classes(port, device);
  }
  for (const auto& [name, labels] : expected["interfaces"].get_ref<const Json::object_t&>()) {
    const Json wanted = corrected(file, name, labels);
    for (const auto& [key, value] : wanted.get_ref<const Json::object_t&>()) {
      const Json actual = ports[name].is_object() ? ports[name].value(key, Json()) : Json("no such port");
      EXPECT_TRUE(covers(actual, value)) << name << " " << key << ": " << actual << ", labelled " << value;
    }
  }
  if (expected.contains("global_watchdog")) {
    ports["added"] = inheriting_port(file);
    EXPECT_TRUE(covers(ports["added"]["watchdog"], expected["global_watchdog"])) << ports["added"]["watchdog"];
  }
  for (const char* key : {"dscp_to_queue", "cos_to_queue", "class_mtu"}) {
    const auto has_it = [&](const auto& entry) { return covers(entry.second.value(key, Json()), expected[key]); };
    EXPECT_TRUE(!expected.contains(key) || std::ranges::any_of(ports, has_it)) << key;
  }
}

TEST(SwitchCorpus, ReadsAsItIsLabelled) {
  const auto labels = corpus_path("switch/expected.json");
  if (!labels) {
    GTEST_SKIP() << "the corpus of third-party configurations is not here";
  }
  const Json expected = parse_json(read_file(*labels), *labels);
  EXPECT_GE(expected["files"].size(), 16U);
  for (const auto& [file, reading] : expected["files"].get_ref<const Json::object_t&>()) {
    SCOPED_TRACE(file);
    const Outcome outcome = run_program({"switch", *corpus_path("switch/" + file), "--format", "json"});
    ASSERT_NE(outcome.code, 2) << outcome.err;
    EXPECT_THAT(outcome.out, AllOf(Not(HasSubstr("REDACTED")), Not(HasSubstr("PLACEHOLDER"))));
    expect_reading(file, reading, parse_json(outcome.out, file)["inventory"]["switches"][0]);
  }
}

/// The readings that the corpus gives in words.
TEST(SwitchCorpus, TheNewerSystemsReadAsDescribed) {
  if (!corpus_path("switch/SOURCES.md")) {
    GTEST_SKIP() << "the corpus of third-party configurations is not here";
  }
  const auto text = [](const std::string& file) { return read_file(*corpus_path("switch/" + file)); };
  const auto found = [&](const std::string& file) { return problems(Audit{{text(file)}}.judge()); };
  const auto about = [](const char* subject) { return ::testing::Field(&Finding::subject, subject); };

  EXPECT_THAT(found("os10/dellgeos-s5212f-tor1.cfg"), ElementsAre(AllOf(is("switch.ecn", Status::fail, "queue 3"),
                                                                        about("ethernet1/1/1-10, ethernet1/1/13-15"))));
  EXPECT_TRUE(port_of(parsed(text("os10/dellgeos-s5212f-tor1.cfg")), "ethernet1/1/11").global_pause);
  EXPECT_THAT(found("os10/azurelocal-s5248f-generated.cfg"),
              Contains(is("switch.references", Status::fail, "AZLOCAL-QOS-MAP")));
  EXPECT_EQ(port_of(parsed(text("os10/azurelocal-s5248f-generated.cfg")), "ethernet1/1/18").pfc, PfcMode::off);

  EXPECT_THAT(found("enterprise-sonic/amd-z9664f-excerpt.cfg"), IsEmpty());
  const Switch dell = parsed(text("enterprise-sonic/amd-z9664f-excerpt.cfg"));
  EXPECT_THAT(dell.lossless_priorities, ElementsAre(3, 4));
  EXPECT_EQ(port_of(dell, "Eth1/3").ecn_of(3)->max, 12'480'000);
  EXPECT_EQ(port_of(dell, "Eth1/3").watchdog->restore_ms, 400);

  EXPECT_THAT(found("comware/netpulse-400g-ports-excerpt.cfg"),
              Contains(AllOf(is("switch.class", Status::warn, "only DSCP 40-47"), about("FourHundredGigE1/0/95-128"))));
  const Switch h3c = parsed(text("comware/netpulse-400g-ports-excerpt.cfg"));
  EXPECT_EQ(port_of(h3c, "400GE1/0/128").ecn_of(5)->probability_percent, 40);
  EXPECT_TRUE(port_of(h3c, "400GE1/0/128").watchdog->enabled);

  EXPECT_THAT(found("nxos/azurelocal-93180-converged.cfg"), Each(is(Status::warn)));
}

}  // namespace
}  // namespace rocecheck::test::switch_program_test
