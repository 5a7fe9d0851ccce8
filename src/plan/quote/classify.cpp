#include "plan/quote/classify.h"

#include <fmt/format.h>

#include "formats/cells.h"
#include "plan/model/planned_link.h"

namespace rocecheck {
namespace {

// Phrases between bars. `_` stands between the words of one.
constexpr std::string_view totals =
    "|total|totals|subtotal|sub_total|sum|summe|zwischensumme|gesamt|vat|tax|mwst|discount|合计|总计|小计|";
constexpr std::string_view licences = "|licence|licences|license|licenses|lic|subscription|term|lizenz|许可证|授权|";
constexpr std::string_view services =
    "|support|prosupport|prodeploy|smartnet|sntc|warranty|service|services|svc|svcs|maintenance|tech_care|installation|"
    "deployment|training|freight|shipping|delivery|garantie|维保|服务|";
constexpr std::string_view accessories =
    "|rails|readyrails|rail_kit|rail_set|slide_rail|sliding_rail|rack_rail|rack_kit|mount_kit|mounting_kit|accessory_"
    "kit|bracket_for|bracket_kit|psu|"
    "power_supply|power_cord|power_cords|power_cable|pwr_cord|power_adapter|jumper_cord|fan|"
    "pdu|bezel|cable_management|cable_ties|cleaner|导轨|电源线|";
constexpr std::string_view servers =
    "|server|servers|chassis|node|barebone|appliance|poweredge|proliant|dgx|hgx|服务器|";
constexpr std::string_view switch_families = "|nexus|arista|juniper|spectrum|quantum|cloudengine|linecard|line_card|";
constexpr std::string_view components =
    "|ssd|hdd|nvme|sas|sata|raid|perc|hba|drive|dimm|rdimm|memory|cpu|processor|xeon|epyc|gpu|nvlink|nvswitch|riser|"
    "tpm|"
    "usb|kvm|console|serial|hdmi|vga|硬盘|内存|";
constexpr std::string_view slow = "|cat5e|cat6|cat6a|cat_6|cat_6a|cat_5e|1gbe|1g|1gb|1_gbe|gigabit|1000base|";
constexpr std::string_view network_nouns =
    "|adapter|adapters|adaptor|nic|smartnic|supernic|dpu|hca|switch|switches|transceiver|transceivers|xcvr|optic|"
    "optics|"
    "optical|dac|aoc|cable|cables|fibre|fiber|breakout|splitter|netzwerkkarte|kabel|网卡|交换机|光模块|线缆|光纤|";
constexpr std::string_view network_words =
    "|network|networking|ethernet|infiniband|ib|roce|rdma|connectx|bluefield|mellanox|linkx|spectrum|quantum|nexus|"
    "arista|juniper|cisco|aruba|broadcom|chelsio|marvell|qlogic|pensando|mpo|mtp|port|ports|ndr|hdr|xdr|";
constexpr std::string_view fibre_nouns = "|fibre|fiber|patch|patchcord|trunk|jumper|harness|cable|cord|光纤|跳线|";
constexpr std::size_t nowhere = std::string::npos;

/// A text, to look for whole words in.
class Phrases {
 public:
  explicit Phrases(const std::string& text) : text_(" " + join(words_of(text, Hyphens::separate), " ") + " ") {}

  /// Where the first of them starts.
  std::size_t find(std::string_view phrases) const {
    std::size_t first = nowhere;
    for (const std::string& phrase : split(phrases.substr(1, phrases.size() - 2), '|')) {
      const bool has_spaces = (phrase.front() & 0x80) == 0;  // Chinese has none.
      first = std::min(first, text_.find(has_spaces ? " " + replaced(phrase, "_", " ") + " " : phrase));
    }
    return first;
  }
  bool has(std::string_view phrases) const { return find(phrases) != nowhere; }
  std::string before(std::size_t place) const { return text_.substr(0, place); }

 private:
  std::string text_;
};

/// What a description says that the article is, before it says what comes with it or what it is for.
std::string head_of(const std::string& description) {
  const std::string text = lower(description);
  std::size_t end = text.size();
  for (const char* mark : {", ", ";", " with ", " w/", " incl"}) {
    end = std::min(end, text.find(mark));
  }
  const std::size_t purpose = std::min(text.find(" for "), text.find(" compatible with"));
  return text.substr(0, purpose < end ? purpose + 4 : end);
}

std::string spaced_list(std::vector<std::string> pieces) {
  std::erase(pieces, "");
  return join(pieces, " ");
}

std::string metres(std::optional<double> length_m) { return length_m ? fmt::format("{:g} m", *length_m) : ""; }

std::string multiple(std::optional<int> times, std::optional<int> gbps) {
  const std::string count = times > 1 ? fmt::format("{}x", *times) : "";
  return gbps ? fmt::format("{}{}G", count, *gbps) : count;
}

/// Why a line of fibre is not one link over its connectors. Empty if it is.
std::string doubt_about_fibres(const QuoteLine& line) {
  const int coded = fibres_in(line.part);  // There, "10F" may be feet.
  const int fibres = std::max(fibres_in(line.description), coded > 12 ? coded : 0);
  const auto has = [&](const char* connector) { return line.connector.find(connector) != nowhere; };
  const int of_mpo = has("MPO-24") ? 24 : has("MPO-16") ? 16 : 12;
  if (fibres > (has("MPO") || line.connector.empty() ? of_mpo : 2)) {
    return fmt::format(
        "its {} fibres may be several links; name its connectors, such as MPO-12 or MPO-16, and give one "
        "link's fibres and the number of links",
        fibres);
  }
  return has("MPO") && !has("LC") && fibres > 0 && fibres < 8
             ? fmt::format("its {} fibres are too few for four lanes", fibres)
             : "";
}

constexpr const char* may_be_optional = "it may not be part of the order";
constexpr const char* may_be_for_each = "its quantity may be for each server";

/// Why the quantity of a line, or of those under a heading, may not be what goes into the fabric.
std::string doubt_about_count(const QuoteLine& line) {
  const std::string description = lower(line.description);
  const Phrases text(description);
  if (text.find("|optional|option|options|alternative|alternatives|") == 0 ||
      any_glob_match({"*(optional*", "*, optional"}, description) ||
      (line.is_network_part() &&
       text.has("|not_included_in_total|not_included_in_the_total|not_included_in_this_quote|"))) {
    return may_be_optional;
  }
  if (text.has("|qty_per|quantity_per|each_configured|")) {
    return may_be_for_each;
  }
  if (text.has("|pack_of|") || any_glob_match({"*[02-9]-pack*", "*[02-9] pack*"}, description)) {
    return "its quantity may count packs";
  }
  return text.find("|spare|spares|") == 0 || text.has("|cold_spare|") ? "it is a spare" : "";
}

class LineClassifier {
 public:
  LineClassifier(QuoteLine& line, const Recogniser& known)
      : line_(line),
        known_(known),
        text_(spaced_list({line.part, line.description})),
        whole_(text_),
        head_(head_of(line.description)),
        facts_(take_apart(text_, known.vocabulary(), Hyphens::separate)) {}

  void run() {
    const std::vector<PartKind> numbered = line_.part.empty() ? std::vector<PartKind>{} : kinds_in(line_.part);
    if (numbered.size() == 1) {
      read_as(numbered.front());
    } else if (!is_something_else()) {
      read_description();
    }
    if (line_.is_network_part() && !line_.quantity) {
      settle(LineKind::unknown, fmt::format("it is {}, with no quantity that can be read", line_.reading));
    }
  }

 private:
  bool settle(LineKind kind, std::string reading) {
    line_.kind = kind;
    line_.reading = std::move(reading);
    return true;
  }

  std::vector<PartKind> kinds_in(const std::string& text) const {
    std::vector<PartKind> kinds;
    if (!known_.nic(text).part.name.empty()) {
      kinds.push_back(PartKind::adapter);
    }
    if (!known_.switch_model(text).name.empty()) {
      kinds.push_back(PartKind::switch_);
    }
    // Supermicro's add-on cards start with AOC, so a type alone makes no cable.
    const CableReading cable = known_.cable(text, std::nullopt);
    const CableDetails& details = cable.details;
    const bool is_described =
        text == line_.part ? !details.plugs.empty() || cable.length_m || words_of(text, Hyphens::separate).size() == 1
                           : may_be_cable();
    const bool is_fibre = cable.fibre && cable.length_m && details.plugs.empty() && Phrases(text).has(fibre_nouns);
    if (cable.coded || (kinds.empty() && (is_fibre || (!details.media.empty() && is_described)))) {
      kinds.push_back(PartKind::cable);
    }
    return kinds;
  }

  /// Letters such as AOC, CR and ACC stand in the numbers of cards and kits too.
  bool may_be_cable() const {
    if (head_.has("|adapter|nic|card|controller|carrier|kit|") &&
        !head_.has("|cable|cables|transceiver|optic|module|dac|aoc|")) {
      return false;
    }
    const CableReading own = known_.cable(line_.part, std::nullopt);
    return own.details.media.empty() || facts_.length_m || !own.details.plugs.empty() || own.details.speed_gbps ||
           words_of(line_.part, Hyphens::separate).size() == 1 ||
           whole_.has("|cable|transceiver|optic|optical|twinax|") ||
           !known_.cable(line_.description, std::nullopt).details.media.empty();
  }

  /// Whether it states a cage, or a speed that RoCE is run at. "400GB" may be a drive.
  bool states_link() const {
    const int gbps = std::max(facts_.speed_gbps, facts_.speed_each_gbps).value_or(0);
    const std::string text = lower(text_);
    const bool may_be_size = head_.has(components) || text.find(fmt::format("{}gb ", gbps)) != nowhere ||
                             text.find(fmt::format("{} gb ", gbps)) != nowhere;
    return std::ranges::any_of(facts_.cages, [](const std::string& cage) { return cage != "RJ45"; }) ||
           (gbps > 10 && (!may_be_size || whole_.has(network_nouns) || whole_.has(network_words)));
  }

  bool is_service(LineKind kind, std::string_view phrases, const char* reading) {
    const std::size_t place = head_.find(phrases);
    if (place == nowhere) {
      return false;
    }
    const std::string before = head_.before(place);
    const bool follows_part =
        Phrases(before).has(network_nouns) || before.ends_with(" multi") || !kinds_in(before).empty();
    return follows_part && states_link() ? settle(LineKind::unknown, fmt::format("it may be a part or {}", reading))
                                         : settle(kind, reading);
  }

  bool is_something_else() {
    const bool is_bare = line_.part.empty() && !line_.quantity;
    if (line_.part.empty() && head_.has(totals) && !states_link()) {
      return settle(LineKind::irrelevant, "a sum");
    }
    if (is_service(LineKind::licence, licences, "a licence") ||
        is_service(LineKind::irrelevant, services, "a service")) {
      return true;
    }
    if (const std::size_t place = head_.find(accessories); place != nowhere) {
      const bool stands_alone =
          !Phrases(head_.before(place)).has(network_nouns) && (!states_link() || head_.has("|for|"));
      return stands_alone ? settle(LineKind::irrelevant, "an accessory")
                          : settle(LineKind::unknown, "it may be a part or an accessory");
    }
    if (head_.has(servers) && !head_.has(network_nouns) && !head_.has(switch_families) && !is_bare) {
      return states_link() || !known_.nic(line_.description).part.name.empty()
                 ? settle(LineKind::unknown, "a server with network ports; give its adapters a line of their own")
                 : settle(LineKind::irrelevant, "a server");
    }
    const bool is_component = head_.has(components) && !head_.has("|switch|switches|network|ethernet|fabric|nic|") &&
                              !whole_.has("|infiniband|rdma|roce|hca|");
    const bool is_slow =
        whole_.has(slow) &&
        !whole_.has("|25_gigabit|40_gigabit|50_gigabit|100_gigabit|200_gigabit|400_gigabit|800_gigabit|");
    if ((is_component || is_slow) && !states_link() && kinds_in(text_).empty()) {
      return settle(LineKind::irrelevant, is_slow ? "too slow for RoCE" : "a part of a server");
    }
    return false;
  }

  void read_description() {
    std::vector<PartKind> kinds = kinds_in(head_of(line_.description));
    kinds = kinds.empty() ? kinds_in(text_) : kinds;
    if (kinds.size() == 1 &&
        (kinds.front() == PartKind::cable || !head_.has("|cable|cables|transceiver|optic|dac|aoc|"))) {
      read_as(kinds.front());
      return;
    }
    if (const CableReading cable = known_.cable(text_, std::nullopt);
        !cable.details.media.empty() && states_link() && may_be_cable()) {
      read_cable();
      return;
    }
    const auto is_word = [](const std::string& written) {
      const std::string word = part_key(written);
      return word.size() > 2 && std::ranges::all_of(word, [](char letter) { return letter >= 'a' && letter <= 'z'; });
    };
    const bool is_described = std::ranges::any_of(words(line_.description), is_word);
    const bool is_article =
        states_link() && (!facts_.cages.empty() || head_.has("|adapter|nic|transceiver|cable|switch|"));
    if (line_.part.empty() && !line_.quantity && !is_article && line_.description.find("(quantity:") == nowhere) {
      settle(LineKind::irrelevant, "a heading or a note");
    } else if (states_link() || whole_.has(network_nouns) || whole_.has(network_words) || !is_described) {
      settle(LineKind::unknown, "it may be a network part, and names none that is known");
    } else {
      settle(LineKind::other, "it says nothing of a network");
    }
  }

  void read_as(PartKind kind) {
    if (kind == PartKind::cable) {
      read_cable();
    } else if (kind == PartKind::adapter) {
      read_adapter();
    } else if (const NamedPart part = known_.switch_model(text_); !part.name.empty()) {
      line_.name = part.name;
      settle(LineKind::switch_, part.name);
    } else {
      settle(LineKind::unknown, "its part number and description do not name one switch: " + join(part.nearest));
    }
  }

  void read_adapter() {
    NicReading nic = known_.nic(text_);
    if (nic.part.name.empty()) {
      settle(LineKind::unknown, "its part number and description do not name one adapter: " + join(nic.part.nearest));
      return;
    }
    NicDetails& details = nic.details;
    const Adapter* adapter = find_named(known_.catalogue().adapters, nic.part.name);
    if (const Board* board = adapter == nullptr ? nullptr : find_named(adapter->boards, details.board)) {
      details.ports = board->ports.count;
      details.cage = board->ports.cage;
    }
    line_.name = nic.part.name;
    line_.nic = details;
    settle(LineKind::adapter, spaced_list({line_.name, multiple(details.ports, details.speed_gbps), details.cage}));
  }

  void read_cable() {
    CableReading cable = known_.cable(text_, std::nullopt);
    if (const CableReading own = known_.cable(line_.part, std::nullopt); cable.details.media.empty() && !cable.coded) {
      cable.details.media = own.details.media;
    }
    const CableDetails& details = cable.details;
    line_.brand = cable.brand;
    line_.length_m = cable.length_m;
    line_.fibre = cable.fibre;
    line_.cable = details;
    if (!cable.conflict.empty()) {
      settle(LineKind::unknown, "its part number and description disagree on " + cable.conflict);
    } else if (details.media.empty() && cable.fibre && details.plugs.empty()) {
      read_fibre(cable);
    } else if (details.media.empty() || details.plugs.size() > 2) {
      settle(LineKind::unknown, "it is a cable or an optic, of no type that is known");
    } else if (const Medium& medium = *find_named(known_.catalogue().media, details.media.front());
               medium.kind == CableKind::optical) {
      read_optic();
    } else {
      settle(LineKind::cable,
             spaced_list({multiple(details.branches, details.speed_gbps), join(details.plugs, " to "),
                          medium.types.empty() ? medium.name : medium.types.front(), metres(cable.length_m)}));
    }
  }

  void read_fibre(const CableReading& cable) {
    line_.connector = cable.connectors.empty() && whole_.has("|duplex|") ? "LC" : join(cable.connectors, " to ");
    if (const std::string doubt = doubt_about_fibres(line_); !doubt.empty()) {
      settle(LineKind::unknown, doubt);
      return;
    }
    // Its four pairs are also written as "4 LC duplex" or "8xLC".
    std::optional<int>& branches = line_.cable->branches;
    if (any_glob_match({"MPO to LC", "MPO-12 to LC", "LC to MPO", "LC to MPO-12"}, line_.connector) &&
        branches.value_or(8) == 8) {
      branches = 4;
    }
    settle(LineKind::fibre, spaced_list({fibre_name(*cable.fibre), line_.connector, "fibre",
                                         branches ? fmt::format("1 to {}", *branches) : "", metres(cable.length_m)}));
  }

  void read_optic() {
    const Catalogue& parts = known_.catalogue();
    CableDetails& details = *line_.cable;
    if (!details.speed_gbps && !details.plugs.empty()) {
      const Cage& plug = *find_named(parts.cages, details.plugs.front());
      details.speed_gbps = plug.shape == Shape::osfp || plug.shape == Shape::qsfp_dd ? 0 : plug.lanes * plug.lane_gbps;
    }
    const auto medium = std::ranges::find_if(parts.media, [&](const Medium& one) {
      return contains(details.media, one.name) && one.speed_gbps == details.speed_gbps.value_or(one.speed_gbps);
    });
    if (medium == parts.media.end() || (!details.speed_gbps && details.media.size() > 1)) {
      settle(LineKind::unknown, "it is an optic, of no type and speed that are known");
      return;
    }
    details.speed_gbps = medium->speed_gbps;
    details.plugs.erase(std::unique(details.plugs.begin(), details.plugs.end()), details.plugs.end());
    details.reach_m = std::exchange(line_.length_m, std::nullopt);
    const OpticalLanes lanes = optical_lanes(*medium);
    line_.name = medium->name;
    line_.fibre = medium->fibre;
    line_.connector = lanes.parallel && lanes.count > 1 ? "MPO" : "LC";
    if (line_.connector == "MPO" && lanes.count <= 4 && details.branches.value_or(1) <= 2) {
      line_.connector = "MPO-12";
    } else if (facts_.connectors.size() == 1 && connectors_mate(facts_.connectors.front(), line_.connector)) {
      line_.connector = facts_.connectors.front();  // Eight lanes come on one MPO-16 or on two MPO-12.
    }
    settle(LineKind::optic,
           spaced_list({multiple(details.branches, std::nullopt) + medium->name, join(details.plugs, " ")}));
  }

  QuoteLine& line_;
  const Recogniser& known_;
  std::string text_;
  Phrases whole_;
  Phrases head_;
  Wording facts_;
};

}  // namespace

void classify(std::vector<QuoteLine>& lines, const Recogniser& known) {
  std::string doubt_of_section;
  for (QuoteLine& line : lines) {
    if (!line.reading.empty()) {
      continue;
    }
    LineClassifier(line, known).run();
    const std::string doubt = doubt_about_count(line);
    if (line.is_network_part() && !(doubt + doubt_of_section).empty()) {
      line.kind = LineKind::unknown;
      line.reading = fmt::format("it is {}, but {}", line.reading, doubt.empty() ? doubt_of_section : doubt);
    } else if (line.reading == "a heading or a note" || line.reading == "a sum" || line.reading == "a server") {
      // A heading below the options may well be one of theirs.
      const bool opens =
          line.reading == "a server" ? doubt == may_be_for_each : Phrases(line.description).find(totals) != 0;
      const std::string own = opens ? doubt : "";
      doubt_of_section = own.empty() && doubt_of_section != may_be_for_each ? doubt_of_section : own;
    }
  }
}

}  // namespace rocecheck
