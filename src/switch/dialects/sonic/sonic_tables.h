#pragma once

#include "switch/parsers/builder.h"

namespace rocecheck::config::sonic {

struct Row {
  int line = 0;
  std::map<std::string, std::string, std::less<>> fields;

  /// Empty if there is no such field.
  std::string_view field(std::string_view name) const;
};

/// Nothing if the field is not there, and an unparsed line too if it is no number.
std::optional<std::int64_t> amount(SwitchBuilder& builder, const Row& row, std::string_view field, Topic topic,
                                   SwitchPort& port);

using Rows = std::map<std::string, Row>;

/// The tables of a `config_db.json` that bear on RoCE. Throws `InputError` if it is not valid JSON.
std::map<std::string, Rows> sonic_tables(const Capture& capture);

}  // namespace rocecheck::config::sonic
