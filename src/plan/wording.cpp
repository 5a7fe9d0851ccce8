#include "plan/wording.h"

#include <map>
#include <set>

#include "formats/cells.h"
#include "rocecheck/text.h"

namespace rocecheck {
namespace {

template <class Part>
std::map<std::string, std::string> names_by_key(const std::vector<Part>& parts) {
  std::map<std::string, std::string> names;
  for (const Part& part : parts) {
    names[part_key(part.name)] = part.name;
    for (const std::string& alias : part.aliases) {
      names[part_key(alias)] = part.name;
    }
  }
  return names;
}

/// Words that tell no two parts apart.
bool is_filler(const std::string& key) {
  static const std::set<std::string> fillers{
      "",           "adapter", "card",        "nic",         "smartnic",  "supernic",  "dpu",
      "en",         "vpi",     "ethernet",    "network",     "series",    "port",      "ports",
      "switch",     "nexus",   "cloudengine", "spectrum",    "spectrum2", "spectrum3", "spectrum4",
      "cable",      "cables",  "passive",     "transceiver", "module",    "to",        "netxtreme",
      "netxtremee", "网卡",    "交换机",      "光模块"};
  return fillers.contains(key);
}

constexpr const char* digits = "0123456789";

bool is_number(const std::string& word) { return !word.empty() && word.find_first_not_of(digits) == std::string::npos; }

/// "10/25GbE" as "25GbE", and "2x25/10" as "2x25".
std::string highest_of(const std::string& word) {
  const std::size_t start = word.size() > 2 && word[1] == 'x' ? 2 : 0;
  const std::size_t end = std::min(word.find_first_not_of("0123456789/", start), word.size());
  const std::vector<std::string> numbers = split(word.substr(start, end - start), '/');
  if (numbers.size() < 2 || !std::ranges::all_of(numbers, is_number)) {
    return word;
  }
  return word.substr(0, start) + std::ranges::max(numbers, natural_less) + word.substr(end);
}

/// A bare number is part of a name, and "32GB" is no rate of Ethernet's.
std::optional<int> speed_word(const std::string& word) {
  static const std::set<int> rates{1, 10, 25, 40, 50, 56, 100, 200, 400, 800, 1600};
  const std::optional<int> speed = word.find('g') != std::string::npos ? parse_link_speed(word) : std::nullopt;
  return speed && rates.contains(*speed) ? speed : std::nullopt;
}

bool take_connector(const std::string& key, Wording& wording) {
  static const std::map<std::string, std::string> names{{"lc", "LC"},       {"sc", "SC"},        {"mpo", "MPO"},
                                                        {"mpo8", "MPO-12"}, {"mpo12", "MPO-12"}, {"mpo16", "MPO-16"},
                                                        {"mpo24", "MPO-24"}};
  const bool is_female = glob_match("m[pt][op][0-9]*f", key);
  const auto found = names.find(replaced(key.substr(0, key.size() - (is_female ? 1 : 0)), "mtp", "mpo"));
  if (found == names.end()) {
    return false;
  }
  // "MTP/MPO-12" names one connector.
  std::vector<std::string>& known = wording.connectors;
  const auto same =
      std::ranges::find_if(known, [&](const std::string& other) { return connectors_mate(other, found->second); });
  if (same == known.end()) {
    known.push_back(found->second);
  } else {
    *same = std::max(*same, found->second);
  }
  return true;
}

/// What a multiple counts: "100G", "QSFP56", "SFP25G" or "LC".
bool take_counted(const std::string& word, const Vocabulary& known, Wording& wording) {
  const std::size_t number = std::min(word.find_first_of(digits), word.size());
  const auto glued = known.cages.find(word.substr(0, number));
  if (const auto cage = known.cages.find(part_key(word)); cage != known.cages.end()) {
    wording.cages.push_back(cage->second);
  } else if (const std::optional<int> speed = speed_word(word.substr(number));
             speed && (number == 0 || glued != known.cages.end())) {
    wording.speed_each_gbps = speed;
    if (number > 0) {
      wording.cages.push_back(glued->second);
    }
  } else {
    return take_connector(part_key(word), wording);
  }
  return true;
}

bool take_multiple(const std::string& word, const Vocabulary& known, Wording& wording) {
  static const std::map<std::string, int> ports{{"single", 1},   {"singleport", 1}, {"1port", 1},    {"1p", 1},
                                                {"单口", 1},     {"dual", 2},       {"dualport", 2}, {"2port", 2},
                                                {"2ports", 2},   {"2p", 2},         {"双口", 2},     {"quad", 4},
                                                {"quadport", 4}, {"4port", 4},      {"4ports", 4},   {"4p", 4}};
  if (const auto found = ports.find(part_key(word)); found != ports.end()) {
    wording.times = found->second;
    return true;
  }
  const std::size_t mark = word.find_first_not_of(digits);
  if (mark == 0 || mark > 3 || word.starts_with('0')) {
    return false;
  }
  const bool has_sign = word[mark] == 'x' || word[mark] == '*';
  if ((!has_sign && mark > 1) || !take_counted(word.substr(mark + (has_sign ? 1 : 0)), known, wording)) {
    return false;
  }
  wording.times = static_cast<int>(*parse_integer(word.substr(0, mark)));
  return true;
}

bool take_mark(const std::string& key, Wording& wording) {
  static const std::set<std::string> splits{"breakout", "splitter", "fanout", "split", "hybrid", "分支"};
  if (splits.contains(key)) {
    wording.breakout = true;
  } else if (key == "twinport" || key == "twin") {
    wording.twin = true;
  } else {
    return take_connector(key, wording);
  }
  return true;
}

bool take_fact(const std::string& word, const Vocabulary& known, Wording& wording) {
  const std::string key = part_key(word);
  if (const auto brand = known.brands.find(key); brand != known.brands.end()) {
    wording.brand = brand->second;
  } else if (const auto cage = known.cages.find(key); cage != known.cages.end()) {
    wording.cages.push_back(cage->second);
  } else if (const std::optional<int> speed = speed_word(word)) {
    wording.speed_gbps = std::max(wording.speed_gbps, speed);
  } else if (word.starts_with("om3=")) {
    wording.om3_reach_m = parse_length(word.substr(4));
    return wording.om3_reach_m.has_value();
  } else if (const std::optional<double> length = parse_length(word); length && !parse_real(key)) {
    // The longest counts, and of "3 m (10 ft)" the metres.
    const bool in_feet = key.find('f') != std::string::npos;
    wording.length_m = !wording.length_m || (!in_feet && *length * 1.1 > *wording.length_m) ? length : wording.length_m;
  } else if (const std::optional<Fibre> fibre = parse_fibre(word)) {
    const bool is_grade = key.starts_with('o') && wording.fibre != Fibre::om3;
    wording.fibre = !wording.fibre || is_grade ? fibre : wording.fibre;
  } else {
    return take_mark(key, wording) || take_multiple(word, known, wording);
  }
  return true;
}

/// "PCIe 4.0 x16", "PCIe4.0 x8", "Gen5 x16".
std::optional<PcieSlot> pcie_in(const std::vector<std::string>& pieces) {
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    std::string text;
    const bool starts = pieces[index].starts_with("pci") || pieces[index].starts_with("gen");
    for (std::size_t last = index; starts && last < std::min(index + 3, pieces.size()); ++last) {
      text += " " + pieces[last];
      if (const std::optional<PcieSlot> slot = parse_slot(text)) {
        return slot;
      }
    }
  }
  return std::nullopt;
}

/// Fibres come in pairs, and many of them in ribbons of 12 or 16. "50/125" and "TIA-568-C" count none.
bool may_count_fibres(std::int64_t count) {
  return count % 2 == 0 && (count <= 48 || count % 12 == 0 || (count % 16 == 0 && count <= 256));
}

void take_network(const std::vector<std::string>& pieces, Wording& wording) {
  static const std::map<std::string, int> rates{{"ib", 0},       {"infiniband", 0}, {"edr", 100},
                                                {"hdr100", 100}, {"hdr", 200},      {"ndr", 400},
                                                {"ndr200", 200}, {"ndr400", 400},   {"xdr", 800}};
  bool ethernet = false;
  int rate = 0;
  for (const std::string& piece : pieces) {
    const std::string key = part_key(piece);
    ethernet = ethernet || key.starts_with("eth") || key == "vpi" || key == "en" || key.ends_with("gbe") ||
               key.ends_with("0ge");
    if (const auto found = rates.find(key); found != rates.end()) {
      wording.infiniband = wording.infiniband.value_or(Infiniband::named);
      rate = std::max(rate, found->second);
    } else if (key == "ibonly" || (key == "only" && wording.infiniband)) {
      wording.infiniband = Infiniband::only;
    }
  }
  wording.infiniband = ethernet ? std::nullopt : wording.infiniband;
  wording.speed_gbps = wording.speed_gbps || rate == 0 ? wording.speed_gbps : rate;
}

/// "mpo-12" and "mpo 12 apc" as "mpo12". In "mpo 12 m" the number is a length.
std::string with_whole_connectors(std::string text) {
  for (const std::string size : {"8", "12", "16", "24"}) {
    for (const std::string name : {"mpo", "mtp"}) {
      text = replaced(text, name + "-" + size, name + size);
      for (const std::string next : {" apc", " upc", "/", " to "}) {
        text = replaced(text, name + " " + size + next, name + size + next);
      }
    }
  }
  return text;
}

/// With a space where a comma is no decimal mark, and where Chinese puts none after "100G".
std::string spaced(const std::string& text) {
  const auto is_digit = [&](std::size_t index) {
    return index < text.size() && text[index] >= '0' && text[index] <= '9';
  };
  std::string result;
  for (std::size_t index = 0; index < text.size(); ++index) {
    result += index > 0 && ((text[index - 1] ^ text[index]) & 0x80) != 0 ? " " : "";
    const bool is_decimal = is_digit(index - 1) && is_digit(index + 1) && !is_digit(index - 2) && !is_digit(index + 2);
    result += text[index] == ',' && !is_decimal ? ' ' : text[index];
  }
  return result;
}

}  // namespace

Vocabulary::Vocabulary(const Catalogue& catalogue)
    : brands(names_by_key(catalogue.brands)), cages(names_by_key(catalogue.cages)) {}

std::vector<std::string> words_of(const std::string& cell, Hyphens hyphens) {
  std::string text = replaced(replaced(replaced(lower(cell), "×", "x"), "gb/s", "g"), "gbit/s", "g");
  for (const std::string_view mark : {"®", "™", "(r)", "(tm)"}) {
    text = replaced(std::move(text), mark, "");
  }
  for (const std::string_view mark : {"\u2010", "\u2011", "\u2013"}) {
    text = replaced(std::move(text), mark, "-");
  }
  for (const std::string_view mark : {";", ":", "|", "(", ")", "（", "）", "，"}) {
    text = replaced(std::move(text), mark, " ");
  }
  if (hyphens == Hyphens::separate) {
    text = replaced(replaced(replaced(text, "gbase", "g "), "-dd", "dd"), "-mode", "mode");
    text = with_whole_connectors(replaced(replaced(text, "fan-out", "fanout"), "fan out", "fanout"));
    std::ranges::replace_if(text, [](char letter) { return letter == '-' || letter == '_'; }, ' ');
  }
  std::vector<std::string> pieces;
  for (const std::string& word : words(spaced(text))) {
    for (std::string& piece : words(replaced(highest_of(word), "/", " "))) {
      // "2 x 100G" is "2x100G".
      const std::string last = pieces.empty() ? "" : pieces.back();
      if ((piece == "x" && is_number(last)) || (last.ends_with('x') && is_number(last.substr(0, last.size() - 1)) &&
                                                (speed_word(piece) || piece.find("sfp") <= 1 || piece == "lc"))) {
        pieces.back() += piece;
      } else {
        pieces.push_back(std::move(piece));
      }
    }
  }
  return pieces;
}

Wording take_apart(const std::string& cell, const Vocabulary& known, Hyphens hyphens) {
  const std::vector<std::string> pieces = words_of(cell, hyphens);
  Wording wording{.pcie = pcie_in(pieces)};
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    // "100 GbE", "3 m" and "single mode" are one fact each. In "32 QSFP28 ports" and "Gen 4 QSFP56" the number is none.
    const std::string next = index + 1 < pieces.size() ? pieces[index + 1] : "";
    const bool pairs = !part_key(next).empty() && !part_key(pieces[index]).empty() && next.find_first_of(digits) != 0 &&
                       !known.cages.contains(part_key(next)) && next != "lc" && !next.starts_with("mp");
    if (pairs && (take_fact(pieces[index] + next, known, wording) || (next == "mm" && parse_real(pieces[index])))) {
      ++index;
    } else if (const std::string key = part_key(pieces[index]);
               !is_filler(key) && !take_fact(pieces[index], known, wording)) {
      wording.rest.push_back(key);
    }
  }
  take_network(pieces, wording);
  return wording;
}

int fibres_in(const std::string& cell) {
  static const std::map<std::string, int> nouns{
      {"f", 1},      {"c", 1},       {"fo", 1},   {"fib", 1},   {"fibre", 1},  {"fibres", 1},
      {"fiber", 1},  {"fibers", 1},  {"core", 1}, {"cores", 1}, {"strand", 1}, {"strands", 1},
      {"fasern", 1}, {"faserig", 1}, {"芯", 1},   {"pair", 2},  {"pairs", 2},  {"duplex", 2}};
  constexpr std::array units{"m", "meter", "meters", "metre", "metres", "ft", "feet"};
  std::vector<std::string> pieces = words_of(cell, Hyphens::separate);
  for (std::string& word : pieces) {
    word = word.starts_with('f') && is_number(word.substr(1)) ? word.substr(1) + "f" : word;  // "F24".
  }
  const auto piece = [&](std::size_t at) { return at < pieces.size() ? pieces[at] : ""; };
  std::int64_t most = 0;
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    const std::size_t end = std::min(pieces[at].find_first_not_of("0123456789x"), pieces[at].size());
    const bool is_bare = end == pieces[at].size();
    const std::string noun = is_bare ? piece(at + 1) : pieces[at].substr(end);
    if (end == 0 || (noun == "core" && contains(std::array{"switches", "routers"}, piece(at + (is_bare ? 2 : 1))))) {
      continue;
    }
    const bool follows_noun = is_bare && !contains(units, noun) && !is_number(piece(at - 2)) &&
                              contains(std::array{"base", "count", "fibres", "fibers"}, piece(at - 1));
    std::int64_t count = nouns.contains(noun) ? nouns.at(noun) : static_cast<int>(follows_noun);
    for (const std::string& factor : split(pieces[at].substr(0, end), 'x')) {
      count = std::min<std::int64_t>(count * std::min<std::int64_t>(parse_integer(factor).value_or(0), 9999), 9999);
    }
    const bool is_explicit = count != 125 && contains(std::array{"fibres", "fibers", "cores", "strands"}, noun);
    most = std::max(most, is_explicit || may_count_fibres(count) ? count : 0);
  }
  return static_cast<int>(most);
}

std::string brand_name(const std::string& text, const Vocabulary& known) {
  const Wording wording = take_apart(text, known, Hyphens::separate);
  return wording.brand.empty() || !wording.rest.empty() ? text : wording.brand;
}

}  // namespace rocecheck
