// Real modules, frames and counters from other people's machines. The expected values come with them: some from the
// source's own decoder, and the rest model-labelled.
#include <filesystem>

#include "core/json.h"
#include "node/model/counters.h"
#include "node/parsers/pcap.h"
#include "node/parsers/transceiver/transceiver.h"
#include "rocecheck/text.h"
#include "support/findings.h"
#include "support/paths.h"
#include "support/program.h"

namespace rocecheck::test::node_hardware_corpus_test {
namespace {

class Corpus : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!corpus_path("host/expected.json")) {
      GTEST_SKIP() << "there is no corpus";
    }
  }

  /// Each file of the folder that ends so, with what is expected of it.
  static std::vector<std::pair<std::string, Json>> files(const std::string& folder, const std::string& extension) {
    const Json all = Json::parse(read_file(*corpus_path("host/expected.json"))).at("files");
    std::vector<std::pair<std::string, Json>> found;
    for (const auto& entry : std::filesystem::directory_iterator(*corpus_path("host/" + folder))) {
      if (entry.path().extension() == extension) {
        found.emplace_back(entry.path(), all.at(folder + "/" + entry.path().filename().string()));
      }
    }
    EXPECT_THAT(found, Not(IsEmpty()));
    return found;
  }
};

void expect_readings(const Json& labels, const char* key, const std::optional<Monitor>& monitor) {
  if (!labels.contains(key)) {
    return;
  }
  const auto wanted = (labels[key].is_array() ? labels[key] : Json::array({labels[key]})).get<std::vector<double>>();
  ASSERT_TRUE(monitor) << key;
  EXPECT_THAT(monitor->values, ::testing::Pointwise(::testing::DoubleNear(0.0006), wanted)) << key;
}

TEST_F(Corpus, EveryTransceiverDumpDecodesAsExpected) {
  for (const auto& [path, expected] : files("eeprom", ".bin")) {
    SCOPED_TRACE(path);
    const Json& labels = expected.at("model_labelled");
    const Transceiver module = *decode_transceiver(parse_module_dump(read_file(path), path));
    const Json own = expected.value("from_source", Json::object());
    EXPECT_EQ(module.standard, labels.at("spec").get<std::string>());
    EXPECT_EQ(*module.vendor, own.value("Vendor", labels.at("vendor")).get<std::string>());
    EXPECT_EQ(*module.part, own.value("Vendor PN", labels.at("pn")).get<std::string>());
    EXPECT_EQ(*module.serial, own.value("Vendor SN", labels.at("sn")).get<std::string>());
    EXPECT_THAT(module.bad_checksums, IsEmpty());
    const bool copper = labels.value("copper", labels.value("media_type", "") == "0x03");
    EXPECT_EQ(*module.kind, copper ? CableKind::dac : CableKind::optical);
    EXPECT_EQ(module.length_m.value_or(0), copper ? labels.value("cable_length_m", labels.value("byte146", 0.0)) : 0);
    EXPECT_EQ(module.wavelength_nm.value_or(0), labels.value("wavelength_nm", 0.0));
    expect_readings(labels, "temp_c", module.temperature_c);
    expect_readings(labels, "vcc_v", module.voltage_v);
    expect_readings(labels, "tx_bias_ma", module.bias_ma);
    expect_readings(labels, "tx_mw", module.tx_power_mw);
    expect_readings(labels, "rx_mw", module.rx_power_mw);
    const bool dark = module.rx_power_mw && module.rx_power_mw->values.front() < 0.001;
    const Outcome outcome = run_program({"optics", path});
    const int unless_dark =
        module.kind.is(CableKind::optical) && !module.rx_power_mw.value_or(Monitor{}).thresholds ? 3 : 0;
    EXPECT_EQ(outcome.code, dark ? 1 : unless_dark) << outcome.out;
  }
}

Json as_labelled(const Ets& ets, bool configuration) {
  Json result{{"prio_tc", ets.class_of_priority}, {"bw", ets.share_percent}, {"tsa", Json::array()}};
  for (const Scheduler scheduler : ets.schedulers) {
    result["tsa"].push_back(static_cast<int>(scheduler));
  }
  if (configuration) {
    result["willing"] = ets.willing ? 1 : 0;
  }
  return result;
}

/// In the form of the labels, less what is not recorded.
Json as_labelled(const Neighbor& neighbor) {
  Json result = Json::object();
  const auto put = [&](const char* key, const auto& value) {
    if (value) {
      result[key] = *value;
    }
  };
  put("system_name", neighbor.system_name);
  put("port_description", neighbor.port_description);
  put("max_frame_size", neighbor.max_frame_bytes);
  if (neighbor.dcbx == DcbxVersion::cee) {
    result["cee"] = {{"pgid", neighbor.ets->class_of_priority},
                     {"pg_bw", neighbor.ets->share_percent},
                     {"pfc_enabled", neighbor.pfc->priorities}};
    return result;
  }
  put("pfc", neighbor.pfc ? std::optional<Json>(
                                {{"willing", neighbor.pfc->willing ? 1 : 0}, {"enabled", neighbor.pfc->priorities}})
                          : std::nullopt);
  put("ets_config", neighbor.ets ? std::optional(as_labelled(*neighbor.ets, true)) : std::nullopt);
  put("ets_recommendation",
      neighbor.ets_recommendation ? std::optional(as_labelled(*neighbor.ets_recommendation, false)) : std::nullopt);
  for (const DcbApp& app : neighbor.apps) {
    result["app"].push_back(
        {{"priority", app.priority}, {"selector", static_cast<int>(app.selector) + 1}, {"protocol", app.protocol}});
  }
  return result;
}

/// A capture of this one frame of a classic pcap file, which counts from 1.
std::string single_frame(const std::string& capture, int number) {
  const bool big_endian = capture.front() == '\xa1';
  const auto size_at = [&](std::size_t record) {
    const auto byte = [&](std::size_t at) { return std::size_t{static_cast<unsigned char>(capture.at(record + at))}; };
    return 16 + (big_endian ? (byte(10) << 8) + byte(11) : (byte(9) << 8) + byte(8));
  };
  std::size_t at = 24;
  for (; number > 1; --number) {
    at += size_at(at);
  }
  return capture.substr(0, 24) + capture.substr(at, size_at(at));
}

TEST_F(Corpus, EveryLldpFrameDecodesAsExpected) {
  for (const auto& [path, expected] : files("lldp", ".pcap")) {
    std::set<std::string> senders;
    for (Json labels : expected.at("model_labelled").at("distinct")) {
      const auto numbers = labels.at("frame_numbers").get<std::vector<int>>();
      senders.insert(labels.at("src_mac").get<std::string>());
      for (const char* key : {"frame_numbers", "src_mac", "ttl"}) {
        labels.erase(key);
      }
      if (labels.contains("pfc")) {
        labels["pfc"].erase("cap");
      }
      for (const int number : numbers) {
        NeighborTable table("eth2", path, {});
        read_capture(single_frame(read_file(path), number), path, table);
        EXPECT_EQ(nlohmann::json::parse(as_labelled(table.neighbors().at(0)).dump()),
                  nlohmann::json::parse(labels.dump()))
            << path << " frame " << number;
      }
    }
    NeighborTable table("eth2", path, {});
    read_capture(read_file(path), path, table);
    EXPECT_EQ(table.neighbors().size(), senders.size()) << path;
  }
}

TEST_F(Corpus, BroadcomsRealCounterNamesAreKnown) {
  Statistics statistics;
  for (const std::string& line : split(read_file(*corpus_path("host/commands/ethtool-bnxt_en/ethtool-S.txt")), '\n')) {
    if (const std::size_t colon = line.rfind(':');
        colon != std::string::npos && parse_integer(line.substr(colon + 1))) {
      statistics.emplace_back(trim(line.substr(0, colon)), *parse_integer(line.substr(colon + 1)));
    }
  }
  FakeNode node({FakeNic::broadcom()});
  node.kernel.stats["eth2"] = statistics;
  const CounterValues values = *node.judge({"counters"}).inventory.sections.get(counters_section).ports.at(0).values;
  EXPECT_EQ(count_of(values, Counter::rx_packets), 3400498238U);
  for (const char* key : {"rx-pause-frames.3", "tx-pause-us.7", "rx-pause-transitions.0", "rx-discards", "crc-errors",
                          "link-downs", "tx-bytes.3"}) {
    EXPECT_TRUE(values.contains(key)) << key;
  }
  // On older firmware, rx_ovrsz_frames counts every jumbo frame.
  EXPECT_FALSE(values.contains("oversize-frames"));
}

}  // namespace
}  // namespace rocecheck::test::node_hardware_corpus_test
