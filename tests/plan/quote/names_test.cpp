// The names are as makers and resellers write them. What each is was model-labelled.
#include "core/profiles.h"
#include "plan/catalogue.h"
#include "plan/quote/classify.h"
#include "support/findings.h"

namespace rocecheck::test::plan_quote_names_test {
namespace {

/// "kind: reading".
std::string read_line(const std::string& part, const std::string& description) {
  static const Catalogue catalogue = built_in_catalogue();
  static const Profiles profiles = profiles_for({});
  static const Recogniser known(catalogue, profiles);
  std::vector<QuoteLine> lines{{.part = part, .description = description, .quantity = 1}};
  classify(lines, known);
  return name_of(lines[0].kind) + ": " + lines[0].reading;
}

using Readings = std::vector<std::pair<const char*, const char*>>;

TEST(PartNames, OrderCodesAreReadByTheirStructure) {
  for (const auto& [part, reading] : Readings{{"MCX4131A-GCAT", "adapter: ConnectX-4 Lx 50G"},
                                              {"MCX562A-ACAB", "adapter: ConnectX-5 2x25G SFP28"},
                                              {"MCX566A-CDAB", "adapter: ConnectX-5 Ex 2x100G QSFP28"},
                                              {"MCX653105A-ECAT", "adapter: ConnectX-6 100G QSFP56"},
                                              {"MCX623435AC-VDAB", "adapter: ConnectX-6 Dx 200G QSFP56"},
                                              {"MCX753436MS-HEAB", "adapter: ConnectX-7 2x200G QSFP112"},
                                              {"MCX75343AMS-NEAC", "adapter: ConnectX-7 400G OSFP"},
                                              {"900-9D3B6-00CN-AB0", "adapter: BlueField-3 2x400G QSFP112"},
                                              {"BCM957504-N425G", "adapter: BCM57504 4x25G SFP28"},
                                              {"AOC-MCX623106AN-CDAT", "adapter: ConnectX-6 Dx 2x QSFP56"},
                                              {"AOC-S100G-b2C", "adapter: BCM57508 2x100G QSFP28"},
                                              {"E810XXVDA2BLK", "adapter: E810-XXV 2x SFP28"},
                                              {"MCP1600-C02AE30L", "cable: 100G QSFP28 DAC 2.5 m"},
                                              {"MCP7Y40-N003", "cable: 4x200G OSFP-finned to QSFP112 DAC 3 m"},
                                              {"MCA7J60-N004", "cable: 2x400G OSFP-finned to OSFP-flat ACC 4 m"},
                                              {"980-9I440-00H030", "cable: 200G QSFP56 AOC 30 m"},
                                              {"SFP-H25G-CU1-5M=", "cable: 25G SFP28 DAC 1.5 m"},
                                              {"CAB-Q-4S-100G-3M", "cable: 4x25G QSFP28 to SFP28 DAC 3 m"},
                                              {"DAC-Q28-100G-3M", "cable: 100G QSFP28 DAC 3 m"},
                                              {"980-9I510-00NS00", "optic: 2x400G SR4 OSFP-finned"},
                                              {"QDD-400G-FR4-S", "optic: 400G FR4 QSFP-DD"},
                                              {"MFP7E40-N015", "fibre: single-mode MPO fibre 1 to 2 15 m"},
                                              {"DCS-7060X6-64PE-F", "switch: 7060X6-64PE"},
                                              {"QFX5120-32C-DC-AFO", "switch: QFX5120-32C"},
                                              {"N9K-C9364C=", "switch: Nexus 9364C"},
                                              {"CE6865-48S8CQ-EI-B", "switch: CE6865-48S8CQ-EI"},
                                              {"920-9N42F-00RI-3C1", "switch: SN5610"}}) {
    EXPECT_EQ(read_line(part, ""), reading) << part;
  }
}

TEST(PartNames, DescriptionsAreReadByTheirWords) {
  for (const auto& [description, reading] : Readings{
           {"Broadcom 57414 Dual Port 25/10GbE SFP28 Adapter, PCIe Low Profile", "adapter: BCM57414 2x25G SFP28"},
           {"Intel E810 Dual Port 100GbE QSFP28 Server Adapter", "adapter: E810-C 2x100G QSFP28"},
           {"Ethernet 25G 4P E810-XXV Adapter", "adapter: E810-C 4x25G SFP28"},
           {"ConnectX-6 Dx adapter, 2 x 100GbE QSFP56, with 3 year warranty", "adapter: ConnectX-6 Dx 2x100G QSFP56"},
           {"BlueField-2 DPU, 25GbE dual-port SFP56, 32GB DDR, 1GbE RJ45", "adapter: BlueField-2 2x25G SFP56"},
           {"100GBASE QSFP to 4xSFP25G passive copper splitter cable, 2M", "cable: 4x25G QSFP to SFP DAC 2 m"},
           {"3m (10ft) 100G QSFP28 Direct Attach Cable for ConnectX-6", "cable: 100G QSFP28 DAC 3 m"},
           {"Twin-port transceiver, 800G, OSFP, DR8, finned", "optic: 2x400G DR4 OSFP-finned"},
           {"OS2 LC to LC duplex patch cable, 2.0 mm, 5 m", "fibre: single-mode LC fibre 5 m"},
           {"Dell PowerSwitch Z9432F-ON, 32x400GbE QSFP56-DD, 2 PSU, rail kit", "switch: Z9432F-ON"},
           {"3 years of support for SN5600 800GbE switch", "irrelevant: a service"},
           {"Rail-optimised GPU leaf switch SN5600", "switch: SN5600"},
           {"SN5600 rail kit", "irrelevant: an accessory"},
           {"800GB NVMe SSD", "irrelevant: a part of a server"},
           {"Cat6 patch cable, RJ45, 2 m", "irrelevant: too slow for RoCE"},
           {"Asset tags", "other: it says nothing of a network"}}) {
    EXPECT_EQ(read_line("", description), reading) << description;
  }
}

TEST(PartNames, AWrongMatchIsWorseThanNone) {
  for (const auto& [part, description] : Readings{{"MCX623106AN-CDAT", "ConnectX-7 adapter"},
                                                  {"MCP1600-C003E26N", "Copper cable, 5 m"},
                                                  {"MMS4X00-NS", "Multimode transceiver"},
                                                  {"MSN3700-CS2F", "400GbE switch"},
                                                  {"X710-DA2", ""},
                                                  {"", "Marvell 41232 Dual Port 25GbE SFP28"},
                                                  {"", "ConnectX-6 DE InfiniBand adapter"},
                                                  {"", "100G QSFP28 SR4 BiDi transceiver"},
                                                  {"", "400G QSFP-DD AEC, active copper, 3 m"},
                                                  {"", "SN5600 switch rail kit"},
                                                  {"", "GPU server, 8 GPUs, 8 ConnectX-7"},
                                                  {"", "SN5600 800GbE switch and support"}}) {
    EXPECT_THAT(read_line(part, description), ::testing::StartsWith("unknown: ")) << part << description;
  }
}

}  // namespace
}  // namespace rocecheck::test::plan_quote_names_test
