#include "switch/dialects/cumulus/nvue_statements.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "rocecheck/error.h"

namespace rocecheck::config::cumulus {
namespace {

constexpr std::size_t max_depth = 32;
constexpr std::size_t max_yaml_bytes = std::size_t{1} << 20;  ///< The library needs hundreds of bytes for each word.

/// The tree under `set` mirrors the words of the commands.
struct Flattener {
  SwitchBuilder& builder;
  std::deque<std::string>& words;
  std::vector<Line>& lines;

  void walk(const YAML::Node& node, Line path) {
    builder.spend(4 + Words(path).cost() + (node.IsScalar() ? node.Scalar().size() / 16 : 0));
    const bool beside_the_point =
        path.words.size() == 2 && !Words(path, 1).at("interface|qos|system|bridge|vrf|nve|acl");
    if (beside_the_point || path.words.size() > max_depth) {
      return;
    }
    if (node.IsScalar()) {
      path.words.emplace_back(words.emplace_back(node.Scalar()));
    }
    if (node.size() == 0) {
      lines.push_back(std::move(path));
      return;
    }
    for (const auto& child : node) {
      if (node.IsSequence()) {
        walk(child, {.number = path.number, .indent = path.indent + 1, .words = path.words}, path.indent);
      } else if (child.first.IsScalar()) {
        Line inner{.number = child.first.Mark().line + 1, .indent = path.indent, .words = path.words};
        inner.words.emplace_back(words.emplace_back(child.first.Scalar()));
        walk(child.second, std::move(inner));
      }
    }
  }

  /// Lists add no word to the path, so `indent` counts them, lest an alias that holds itself never end.
  void walk(const YAML::Node& node, Line path, int lists) {
    if (std::cmp_less(lists, max_depth)) {
      walk(node, std::move(path));
    }
  }
};

}  // namespace

NvueStatements::NvueStatements(const Capture& capture, SwitchBuilder& builder) {
  if (capture.has("nv set") || capture.has("sudo nv set")) {
    for (const Line& line : capture.lines()) {
      if (const auto rest = Words(line).at("nv|sudo") ? Words(line).after("nv") : std::nullopt;
          rest && rest->at("set|unset")) {
        lines.push_back({.number = line.number,
                         .words = {line.words.end() - static_cast<std::ptrdiff_t>(rest->left()), line.words.end()}});
      }
    }
    return;
  }
  if (capture.text().size() > max_yaml_bytes) {
    throw InputError(fmt::format("{}: is past the limit of {} for YAML; save it with: nv config show -o commands",
                                 capture.origin(), byte_size(max_yaml_bytes)));
  }
  try {
    Flattener{builder, words_, lines}.walk(YAML::Load(capture.has("- set:") ? capture.text_from("- ") : capture.text()),
                                           {});
  } catch (const YAML::Exception& error) {  // Its own message may quote the file.
    throw InputError(
        fmt::format("{}: line {}: is not valid YAML, or is cut short", capture.origin(), error.mark.line + 1));
  }
  std::erase_if(lines, [](const Line& line) { return !Words(line).at("set|unset"); });
}

}  // namespace rocecheck::config::cumulus
