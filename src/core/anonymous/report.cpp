#include "core/anonymous/report.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/anonymous/addresses.h"
#include "core/documents.h"
#include "core/json.h"
#include "core/model/node_set.h"
#include "rocecheck/text.h"

namespace rocecheck {
namespace {

constexpr std::string_view word_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
constexpr std::string_view address_letters = "0123456789abcdefABCDEF:.";

/// What a value under this key is, if it tells whose machine this is.
std::optional<std::string> kind_under(const std::string& key) {
  if (key.find("serial") != std::string::npos || key == "asset_tag" || key == "uuid") {
    return "serial";
  }
  static const std::map<std::string, std::string> kinds{
      {"hostname", "host"}, {"system_name", "switch"}, {"boot_id", "boot"}, {"caller", "user"},
      {"fsid", "cluster"},  {"chassis_id", "chassis"}, {"peer", "host"}};
  return kinds.contains(key) ? std::optional(kinds.at(key)) : std::nullopt;
}

/// Some versions look like addresses.
bool holds_versions(const std::string& key) {
  return any_glob_match({"*firmware*", "*version*", "kernel", "minimum", "release", "site_profiles", "packages"}, key);
}

struct LongestFirst {
  bool operator()(const std::string& left, const std::string& right) const {
    return left.size() != right.size() ? left.size() > right.size() : left < right;
  }
};

class Anonymiser {
 public:
  void learn(const Json& value, const std::string& key) {
    if (value.is_string()) {
      learn_text(value.get<std::string>(), key);
    } else if (value.is_structured()) {
      for (const auto& member : value.items()) {
        learn(member.value(), value.is_object() ? member.key() : key);
      }
    }
  }

  Json hidden(const Json& value, const std::string& key, bool in_versions) {
    if (!value.is_structured()) {
      const bool stays =
          !value.is_string() || (!kind_under(key) && key != "host" && is_stock_word(value.get<std::string>()));
      return stays ? value : Json(hidden_text(value.get<std::string>(), in_versions));
    }
    Json result = value.is_object() ? Json::object() : Json::array();
    for (const auto& member : value.items()) {
      if (value.is_object()) {
        const std::string& name = member.key();
        result[is_stock_word(name) ? name : hidden_text(name, in_versions)] =
            hidden(member.value(), name, in_versions || holds_versions(name));
      } else {
        result.push_back(hidden(member.value(), key, in_versions));
      }
    }
    return result;
  }

 private:
  /// A host may be called "fabric", which is also a role, or "mlx5", which is also a driver.
  bool is_stock_word(const std::string& text) const {
    return text.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos || driver_words_.contains(text);
  }

  /// A telling name is also found in `gpu17-ib0`. Another, such as `nvme`, may be part of one that must stay.
  bool is_word_at(const std::string& text, std::size_t start, const std::string& name) const {
    const bool is_telling = name.size() > 2 && !is_stock_word(name);
    const auto joins = [&](std::size_t place) {
      return place < text.size() && contains(word_letters, text[place]) &&
             (!is_telling || (text[place] != '-' && text[place] != '_'));
    };
    return (start == 0 || !joins(start - 1)) && !joins(start + name.size());
  }

  void add(const std::string& written, const std::string& kind) {
    const std::string name = lower(written);
    if (name.size() >= 2 && name != "root" && name != "ceph" && !addresses_.stand_in(name) && !names_.contains(name)) {
      names_[name] = fmt::format("{}{}", kind, ++counts_[kind]);
    }
  }

  void add_host(const std::string& text, const std::string& kind) {
    const std::string name = addresses_.stand_in(text) ? text : short_host_name(text);
    add(name, kind);
    add(text.substr(std::min(name.size() + 1, text.size())), "domain");
  }

  void learn_text(const std::string& text, const std::string& key) {
    if (const auto kind = kind_under(key)) {
      kind == "host" || kind == "switch" ? add_host(text, *kind) : add(text, *kind);
    }
    if (key == "driver") {
      driver_words_.insert(text);
      std::ranges::copy(split(text, '_'), std::inserter(driver_words_, driver_words_.end()));
    }
    if (const std::size_t start = text.find("sosreport-"); start != std::string::npos) {
      add(text.substr(start, text.find_first_not_of(word_letters, start) - start), "sosreport");
    }
    const std::vector<std::string> parts = words(text);
    // A device's description starts with the name that its host had at the time.
    if (key == "description" && parts.size() >= 2 &&
        (parts[1].starts_with("HCA-") || (parts.size() == 2 && glob_match("*[0-9]", parts[1])))) {
      add_host(parts.front(), "host");
    } else if (text.starts_with("connection to ")) {
      add_host(parts.back(), "host");
    } else if (text.starts_with("nqn.") || (text.starts_with("enx") && text.size() == 15)) {
      add(text, text.starts_with("enx") ? "enx" : "nqn");
    }
    if (const std::size_t home = text.find("/home/"); home != std::string::npos) {
      add(split(text.substr(home + 6) + "/", '/').front(), "user");
    }
  }

  std::string hidden_text(std::string text, bool in_versions) {
    std::string lowered = lower(text);
    for (const auto& [name, stand_in] : names_) {
      for (std::size_t at = lowered.find(name); at != std::string::npos; at = lowered.find(name, at + 1)) {
        if (is_word_at(text, at, name)) {
          text.replace(at, name.size(), stand_in);
          lowered.replace(at, name.size(), stand_in.size(), '\1');  // A stand-in must not be taken for a name.
        }
      }
    }
    return in_versions ? text : with_hidden_addresses(text);
  }

  std::string with_hidden_addresses(const std::string& text) {
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
      const bool may_start = contains(address_letters, text[at]) && (at == 0 || !contains(word_letters, text[at - 1]));
      const auto [length, stand_in] = may_start ? address_at(text, at) : std::pair<std::size_t, std::string>();
      result += length > 0 ? stand_in : text.substr(at, 1);
      at += std::max<std::size_t>(length, 1);
    }
    return result;
  }

  /// The longest address that starts here, with its prefix length but without a port. The length is 0 for none.
  std::pair<std::size_t, std::string> address_at(const std::string& text, std::size_t start) {
    constexpr std::size_t longest = 64;
    const std::string window = text.substr(start, longest);
    const std::size_t run = std::min(window.find_first_not_of(std::string(address_letters) + "/"), window.size());
    for (std::size_t length = run; length >= 3; --length) {
      const bool goes_on = length + 1 < run && window[length] == '.' && std::isdigit(window[length + 1]) != 0;
      const bool ends = length == window.size() || std::isalnum(static_cast<unsigned char>(window[length])) == 0;
      if (const auto stand_in = ends && !goes_on ? addresses_.stand_in(window.substr(0, length)) : std::nullopt) {
        return {length, *stand_in};
      }
    }
    return {};
  }

  AddressMap addresses_;
  std::map<std::string, std::string, LongestFirst> names_;  ///< In lower case.
  std::map<std::string, int> counts_;
  std::set<std::string> driver_words_;
};

/// A waiver's glob would give the host's name away, and its reason is free text.
void hide_waivers(Report& report) {
  const std::string host = report.inventory.hostname.or_assume("");
  std::erase_if(report.run.policy.waivers, [&](const Waiver& waiver) {
    return waiver.host && !glob_match(*waiver.host, host) && !glob_match(*waiver.host, short_host_name(host));
  });
  for (Waiver& waiver : report.run.policy.waivers) {
    waiver.host.reset();
    waiver.reason = "not shown";
  }
}

}  // namespace

Report anonymised(const Report& report) {
  Report plain = report;
  hide_waivers(plain);
  const Json json = parse_json(report_json(plain), "the report");
  Anonymiser anonymiser;
  anonymiser.learn(json, "");
  return parse_report(dump_json(anonymiser.hidden(json, "", false), -1), "the anonymised report");
}

}  // namespace rocecheck
