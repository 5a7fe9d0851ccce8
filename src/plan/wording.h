// Takes apart a cell such as "NVIDIA 400G QSFP-DD to 2x200G QSFP56 DAC, 2 m".
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plan/model/plan.h"

namespace rocecheck {

/// The catalogue's brands and cages, by the `part_key` of each of their names.
struct Vocabulary {
  explicit Vocabulary(const Catalogue& catalogue);

  std::map<std::string, std::string> brands;
  std::map<std::string, std::string> cages;
};

struct Wording {
  std::string brand;
  std::vector<std::string> cages;
  std::optional<int> speed_gbps;       ///< The highest that stands alone.
  std::optional<int> times;            ///< The 2 of "2x100G", "2xQSFP56" or "dual-port".
  std::optional<int> speed_each_gbps;  ///< The 100 of "2x100G".
  std::optional<double> length_m;
  std::optional<Fibre> fibre;
  std::optional<double> om3_reach_m;  ///< From "OM3=30m", which the catalogue's codes write.
  std::optional<PcieSlot> pcie;
  std::vector<std::string> connectors;  ///< Such as `LC`, `MPO-12`, or `MPO` where the size is not given.
  std::optional<Infiniband> infiniband;
  bool breakout = false;
  bool twin = false;              ///< Two links in one OSFP module.
  std::vector<std::string> rest;  ///< What may name the part, as `part_key`s.
};

/// A hyphen belongs to the part number of a NIC or a switch, but in "QSFP28-100G-SR4" it stands between facts.
enum class Hyphens : unsigned char { join, separate };

/// In lower case, without the punctuation between them.
std::vector<std::string> words_of(const std::string& cell, Hyphens hyphens);

Wording take_apart(const std::string& cell, const Vocabulary& known, Hyphens hyphens);

/// The most fibres that it states, as in "24F", "2x12 core", "fibre count 24" or "Base-16". Zero for none.
int fibres_in(const std::string& cell);

inline bool connectors_mate(const std::string& one, const std::string& other) {
  return one.starts_with(other) || other.starts_with(one);
}

/// The catalogue's name for a brand, or the text as it stands.
std::string brand_name(const std::string& text, const Vocabulary& known);

}  // namespace rocecheck
