#include "core/render/folding.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/model/node_set.h"
#include "core/render/summary.h"
#include "rocecheck/registry.h"
#include "rocecheck/text.h"

namespace rocecheck {
namespace {

constexpr char name_mark = '\0';
constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.:-";

/// The next word from `from` on, without the stop or colon that may follow it. Empty at the end.
std::string_view next_word(std::string_view text, std::size_t from) {
  const std::size_t start = std::min(text.find_first_of(name_letters, from), text.size());
  const std::string_view word = text.substr(start, text.find_first_not_of(name_letters, start) - start);
  const std::size_t last = word.find_last_not_of(".:");
  return last == std::string_view::npos ? word : word.substr(0, last + 1);
}

std::size_t end_of(std::string_view word, std::string_view text) {
  return static_cast<std::size_t>(word.data() - text.data()) + word.size();
}

/// `[0,2,4,6]` as `[0-6/2]`.
std::string with_step(const std::string& set) {
  const std::size_t open = set.find('[');
  const std::size_t close = set.find(']', open);
  if (close == std::string::npos) {
    return set;
  }
  const std::vector<std::string> numbers = split(set.substr(open + 1, close - open - 1), ',');
  const auto value = [&](std::size_t place) { return parse_integer(numbers[place]).value_or(-1); };
  for (std::size_t place = 0; place < numbers.size(); ++place) {
    if (numbers.size() < 4 || value(place) < 0 ||
        value(place) != value(0) + (static_cast<std::int64_t>(place) * (value(1) - value(0)))) {
      return set;
    }
  }
  return fmt::format("{}[{}-{}/{}{}", set.substr(0, open), numbers.front(), numbers.back(), value(1) - value(0),
                     set.substr(close));
}

/// Splits a node set at the commas outside its brackets.
std::vector<std::string> parts_of(const std::string& set) {
  std::vector<std::string> parts(1);
  bool inside = false;
  for (const char letter : set) {
    inside = letter == '[' || (inside && letter != ']');
    if (letter == ',' && !inside) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

}  // namespace

Names::Names(const Inventory& inventory) {
  for (const Device& device : inventory.devices) {
    names_.insert({device.name, device.pci.or_assume("")});
  }
  for (const Netdev& netdev : inventory.netdevs) {
    names_.insert(netdev.name);
  }
  for (const Summary& summary : registered<Summary>()) {
    if (summary.names != nullptr) {
      names_.merge(summary.names(inventory));
    }
  }
  // An interface may be called "fabric".
  std::erase_if(names_, [](const std::string& name) { return name.find_first_of("0123456789") == std::string::npos; });
}

Pattern Names::pattern_of(const std::string& text, const std::string& own) const {
  std::set<std::string_view> own_names;
  for (std::string_view word = next_word(own, 0); !word.empty(); word = next_word(own, end_of(word, own))) {
    if (word.find_first_of("0123456789") != std::string_view::npos && !parse_real(word)) {
      own_names.insert(word);
    }
  }
  Pattern pattern;
  std::size_t copied = 0;
  for (std::string_view word = next_word(text, 0); !word.empty(); word = next_word(text, end_of(word, text))) {
    if (names_.contains(word) || own_names.contains(word)) {
      pattern.shape += replaced(text.substr(copied, end_of(word, text) - word.size() - copied), {&name_mark, 1}, " ");
      pattern.shape += name_mark;
      pattern.names.emplace_back(word);
      copied = end_of(word, text);
    }
  }
  pattern.shape += replaced(text.substr(copied), {&name_mark, 1}, " ");
  return pattern;
}

std::string folded_text(const std::vector<Pattern>& alike) {
  const std::vector<std::string> pieces = split(alike.front().shape, name_mark);
  std::string text = pieces.empty() ? "" : pieces.front();
  for (std::size_t place = 0; place + 1 < pieces.size(); ++place) {
    std::set<std::string> names;
    for (const Pattern& pattern : alike) {
      names.insert(pattern.names.at(place));
    }
    std::vector<std::string> sorted(names.begin(), names.end());
    std::ranges::sort(sorted, natural_less);
    const std::vector<std::string> parts = folded_names(sorted);
    const bool shares_end = parts.size() > 1 && pieces[place + 1].starts_with('/');
    text += (shares_end ? "{" + join(parts, ",") + "}" : join(parts, ",")) + pieces[place + 1];
  }
  return text;
}

std::vector<std::string> folded_names(const std::vector<std::string>& names) {
  const auto is_plain = [](const std::string& name) {
    return !name.empty() && name.find_first_of(" ,[]") == std::string::npos;
  };
  if (names.size() < 3 || !std::ranges::all_of(names, is_plain)) {
    return names;
  }
  std::vector<std::string> parts = parts_of(fold_node_set(names));
  std::ranges::transform(parts, parts.begin(), with_step);
  return 2 * parts.size() <= names.size() + 1 ? parts : names;
}

std::vector<std::vector<std::string>> folded_rows(const std::vector<std::vector<std::string>>& rows,
                                                  const Names& names) {
  std::vector<Pattern> patterns;
  std::map<std::string, std::vector<Pattern>> by_shape;
  for (const std::vector<std::string>& row : rows) {
    patterns.push_back(names.pattern_of(printable(join(row, "\n"))));
    by_shape[patterns.back().shape].push_back(patterns.back());
  }
  std::vector<std::vector<std::string>> result;
  std::set<std::string> done;
  for (std::size_t place = 0; place < rows.size(); ++place) {
    const std::vector<Pattern>& alike = by_shape.at(patterns[place].shape);
    const bool has_plain_cells = split(patterns[place].shape, '\n').size() == rows[place].size();
    if (alike.size() < 3 || patterns[place].names.empty() || !has_plain_cells) {
      result.push_back(rows[place]);
    } else if (done.insert(patterns[place].shape).second) {
      result.push_back(split(folded_text(alike), '\n'));
    }
  }
  return result;
}

}  // namespace rocecheck
