#include "formats/ini.h"

#include <fmt/format.h>

#include "rocecheck/text.h"

namespace rocecheck {
namespace {

struct Line {
  int number = 0;
  std::string text;
};

bool is_continued(const std::string& line) {
  const std::size_t backslashes = line.size() - (line.find_last_not_of('\\') + 1);
  return backslashes % 2 == 1;
}

/// Comments drop out first, so one may stand in the middle of a continued line.
std::vector<Line> logical_lines(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  std::vector<Line> lines;
  bool continued = false;
  for (int number = 1; !text.empty(); ++number) {
    std::string line(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    if (trim(line).starts_with('#') || trim(line).starts_with(';')) {
      continue;
    }
    if (!continued) {
      lines.push_back({.number = number});
    }
    continued = is_continued(line);
    if (continued) {
      line.back() = ' ';
    }
    lines.back().text += line;
  }
  return lines;
}

}  // namespace

IniFile parse_ini(std::string_view text, const std::string& path) {
  IniFile file;
  Line section;
  for (const Line& joined : logical_lines(text)) {
    const std::string_view line = trim(joined.text);
    const std::size_t equals = line.find('=');
    if (line.starts_with('[') && !line.ends_with(']')) {
      file.error = fmt::format("{}:{}: a section header must end with ]", path, joined.number);
      break;
    }
    if (line.starts_with('[')) {
      section = {joined.number, std::string(line.substr(1, line.size() - 2))};
    } else if (equals != std::string_view::npos) {
      file.entries.push_back({.section = section.text,
                              .section_line = section.number,
                              .key = std::string(trim(line.substr(0, equals))),
                              .value = std::string(trim(line.substr(equals + 1))),
                              .source = fmt::format("{}:{}", path, joined.number)});
    }
  }
  return file;
}

}  // namespace rocecheck
