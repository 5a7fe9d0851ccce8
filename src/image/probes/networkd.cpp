#include "image/probes/boot_reader.h"
#include "rocecheck/text.h"

namespace rocecheck {
namespace {

std::vector<std::string> directories(const std::string& below = "") {
  std::vector<std::string> found;
  for (const char* root : {"/etc", "/usr/local/lib", "/usr/lib", "/lib"}) {
    found.push_back(std::string(root) + "/systemd/network" + below);
  }
  return found;
}

Unit load(BootReader& reader, const std::string& path) {
  Unit file{.entries = parse_ini(reader.text(path), path).entries};
  for (const std::string& dropin : reader.paths(directories("/" + base_name(path) + ".d"), ".conf")) {
    std::ranges::move(parse_ini(reader.text(dropin), dropin).entries, std::back_inserter(file.entries));
  }
  // Each of these keys belongs to the other kind of file, and is ignored in this one.
  const char* foreign = path.ends_with(".link") ? "Name" : "OriginalName";
  std::erase_if(file.entries, [&](const IniEntry& entry) { return entry.section == "Match" && entry.key == foreign; });
  return file;
}

std::vector<std::string> conditions_of(const Unit& file) {
  std::vector<std::string> conditions;
  for (const IniEntry& entry : file.entries) {
    if (entry.section == "Match") {
      conditions.push_back(entry.key + "=" + entry.value);
    }
  }
  return conditions;
}

std::vector<std::string> interfaces_of(const Unit& file) {
  for (const auto& [section, key] :
       {std::pair{"NetDev", "Name"}, {"Link", "Name"}, {"Match", "Name"}, {"Match", "OriginalName"}}) {
    std::vector<std::string> names;
    for (const IniEntry& entry : file.list(section, key)) {
      std::ranges::move(words(entry.value), std::back_inserter(names));
    }
    if (!names.empty()) {
      return names;
    }
  }
  return {conditions_of(file).empty() ? "*" : join(conditions_of(file), " ")};
}

std::string plain_bytes(const std::string& value) {
  const auto size = parse_systemd_limit(value, LimitUnit::bytes, "");
  return size && size->soft && size->soft->amount ? std::to_string(*size->soft->amount) : "";
}

/// Whether a file that matches on these names, or on this one condition, is sure to take the interface.
bool takes(std::vector<std::string> globs, const std::string& interface) {
  if (globs.front() == "Type=ether" && glob_match("e[nt]*", interface)) {
    return true;
  }
  if (!globs.front().starts_with('!')) {
    return any_glob_match(globs, interface);
  }
  globs.front().erase(0, 1);
  return interface.find_first_of("=*?[!") == std::string::npos && !any_glob_match(globs, interface);
}

/// An interface takes only the first file that matches it.
void read_kind(BootReader& reader, const std::string& suffix) {
  std::vector<std::pair<std::vector<std::string>, std::string>> claims;  // Globs, and a file with no other condition.
  for (const std::string& path : reader.paths(directories(), suffix)) {
    const Unit file = load(reader, path);
    const IniEntry* mtu = file.last(suffix == ".netdev" ? "NetDev" : "Link", "MTUBytes");
    const std::vector<std::string> interfaces = interfaces_of(file);
    const std::size_t conditions = conditions_of(file).size();
    // A .link file is udev's, which always runs.
    const auto idle =
        mtu != nullptr && suffix != ".link" ? reader.idle_without({"systemd-networkd.service"}) : std::nullopt;
    const auto why_idle = conditions == 0 && suffix != ".netdev" ? "its [Match] section has no valid setting" : idle;
    for (const std::string& interface : mtu != nullptr ? interfaces : std::vector<std::string>{}) {
      const auto claim = std::ranges::find_if(claims, [&](const auto& each) { return takes(each.first, interface); });
      reader.add_mtu(interface, plain_bytes(mtu->value), mtu->source,
                     claim == claims.end() ? why_idle : claim->second + " matches the interface first");
    }
    if (conditions == 1) {
      claims.emplace_back(interfaces, path);
    }
  }
}

}  // namespace

void read_networkd(BootReader& reader) {
  for (const char* suffix : {".link", ".netdev", ".network"}) {
    read_kind(reader, suffix);
  }
}

}  // namespace rocecheck
