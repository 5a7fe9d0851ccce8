#include "node/parsers/dpkg_status.h"

#include <cstring>

namespace rocecheck {
namespace {

/// The file is megabytes long and every check of a node reads it. `memmem` is several times as fast as `find`.
std::size_t position_of(std::string_view text, std::string_view part) {
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  return found == nullptr ? text.size() : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

std::string_view first_line(std::string_view text) { return trim(text.substr(0, text.find('\n'))); }

/// `key` starts with a line feed, so that an indented line of a description cannot pass for a field.
std::string stanza_field(std::string_view stanza, std::string_view key) {
  const std::size_t at = stanza.find(key);
  return at == std::string_view::npos ? "" : std::string(first_line(stanza.substr(at + key.size())));
}

void add_stanza(std::string_view stanza, Packages& packages) {
  const std::string name(first_line(stanza));
  const std::string status = stanza_field(stanza, "\nStatus:");
  const std::string state = status.substr(status.rfind(' ') + 1);
  if (state == "installed" || state.starts_with("triggers-")) {
    packages.installed.push_back({name, stanza_field(stanza, "\nVersion:")});
  } else if (state != "config-files" && state != "not-installed") {
    packages.unfinished.push_back(name);
  }
}

}  // namespace

bool parse_dpkg_status(std::string_view text, bool (*wanted)(std::string_view name), Packages& packages) {
  constexpr std::string_view opening = "\nPackage:";  // dpkg writes this field first.
  bool any = false;
  std::size_t at =
      text.starts_with(opening.substr(1)) ? opening.size() - 1 : position_of(text, opening) + opening.size();
  for (; at <= text.size(); at = position_of(text, opening) + opening.size()) {
    any = true;
    text.remove_prefix(at);
    if (wanted(first_line(text))) {
      add_stanza(text.substr(0, position_of(text, "\n\n")), packages);
    }
  }
  return any;
}

}  // namespace rocecheck
