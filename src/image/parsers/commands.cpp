#include "image/parsers/commands.h"

#include <fmt/format.h>

#include "formats/systemd.h"
#include "image/parsers/lines.h"
#include "rocecheck/text.h"

namespace rocecheck {
namespace {

using Words = std::vector<std::string>;
using LinkSettings = std::vector<BootSetting>;
/// Nothing if the command is not understood.
using Effect = std::optional<LinkSettings>;

std::string last_part(const std::string& path) { return path.substr(path.rfind('/') + 1); }

/// What follows the first of these words, or its `=`.
std::optional<std::string> after(const Words& command, std::initializer_list<std::string> names) {
  for (std::size_t index = 1; index < command.size(); ++index) {
    for (const std::string& name : names) {
      if (command[index] == name && index + 1 < command.size()) {
        return command[index + 1];
      }
      if (command[index].starts_with(name + "=")) {
        return command[index].substr(name.size() + 1);
      }
    }
  }
  return std::nullopt;
}

std::optional<int> number_in(const std::optional<std::string>& text, int most) {
  const auto number = parse_integer(text.value_or(""), text && text->starts_with("0x") ? 16 : 10);
  return number && *number >= 0 && *number <= most ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

Effect one(BootTopic topic, const std::optional<std::string>& interface, std::optional<int> value) {
  return interface && value ? Effect({{.topic = topic, .interface = *interface, .value = value}}) : std::nullopt;
}

/// The `key:value` words that follow `keyword`.
std::vector<Words> pairs_after(const Words& command, const std::string& keyword) {
  std::vector<Words> pairs;
  const auto start = static_cast<std::size_t>(std::ranges::find(command, keyword) - command.begin()) + 1;
  for (std::size_t index = start; index < command.size() && split(command[index], ':').size() == 2; ++index) {
    pairs.push_back(split(command[index], ':'));
  }
  return pairs;
}

bool add_dscp_entry(LinkSettings& settings, const std::string& interface, const std::string& dscp,
                    const std::string& to) {
  const auto value = number_in(dscp, 63);
  const auto priority = number_in(to, 7);
  settings.push_back({BootTopic::trust, interface, value, {priority.value_or(0)}});
  return value && priority;
}

Effect dcb(const Words& command) {
  const std::string interface = after(command, {"dev"}).value_or("");
  LinkSettings settings;
  for (const Words& pair : contains(command, "del") ? std::vector<Words>{} : pairs_after(command, "dscp-prio")) {
    if (!add_dscp_entry(settings, interface, pair[0], pair[1])) {
      return std::nullopt;
    }
  }
  std::string flags(8, '0');
  const std::vector<Words> switches = pairs_after(command, "prio-pfc");
  for (const Words& pair : switches) {
    if (pair[0] != "all" && !number_in(pair[0], 7)) {
      return std::nullopt;
    }
    for (int priority = 0; priority < 8; ++priority) {
      if (pair[0] == "all" || number_in(pair[0], 7) == priority) {
        flags.at(static_cast<std::size_t>(priority)) = pair[1] == "on" ? '1' : '0';
      }
    }
  }
  if (!switches.empty()) {
    settings.push_back({.topic = BootTopic::pfc, .interface = interface, .priorities = *parse_priority_flags(flags)});
  }
  return settings;
}

Effect mlnx_qos(const Words& command) {
  const std::string interface = after(command, {"-i", "--interface"}).value_or("");
  LinkSettings settings;
  if (const auto flags = after(command, {"-f", "--pfc"})) {
    const auto priorities = parse_priority_flags(*flags);
    if (!priorities) {
      return std::nullopt;
    }
    settings.push_back({.topic = BootTopic::pfc, .interface = interface, .priorities = *priorities});
  }
  if (const auto trust = after(command, {"--trust"})) {
    if (trust != "dscp" && trust != "pcp") {
      return std::nullopt;
    }
    settings.push_back({.topic = BootTopic::trust, .interface = interface, .trusts_pcp = trust == "pcp"});
  }
  const Words entry = split(after(command, {"--dscp2prio"}).value_or(""), ',');
  if (entry.size() == 3 && entry[0] == "set" && !add_dscp_entry(settings, interface, entry[1], entry[2])) {
    return std::nullopt;
  }
  return settings.empty() ? std::nullopt : Effect(settings);
}

Effect lldptool(const Words& command) {
  const auto enabled = after(command, {"enabled"});
  if (!enabled || lower(after(command, {"-V"}).value_or("")) != "pfc") {
    return std::nullopt;
  }
  BootSetting setting{.topic = BootTopic::pfc, .interface = after(command, {"-i"}).value_or("")};
  for (const std::string& piece : enabled == "none" ? Words{} : split(*enabled, ',')) {
    setting.priorities.push_back(number_in(piece, 7).value_or(-1));
  }
  return contains(setting.priorities, -1) ? std::nullopt : Effect({setting});
}

/// `echo VALUE > FILE`.
Effect echo(const Words& command) {
  const std::string text = join(command, " ");
  const Words left = words(text.substr(0, text.find('>')));
  const Words path = split(trim(text.substr(text.rfind('>') + 1)), '/');
  const auto from_end = [&](std::size_t count) { return path.size() > count ? path[path.size() - 1 - count] : ""; };
  if (left.empty() || text.find('>') == std::string::npos) {
    return LinkSettings{};
  }
  if (from_end(0) == "default_roce_tos" || from_end(0) == "traffic_class") {
    return one(BootTopic::tos, from_end(3), number_in(left.back(), 255));
  }
  return from_end(0) == "mtu" ? one(BootTopic::mtu, from_end(1), number_in(left.back(), 65535)) : std::nullopt;
}

Effect effect_of(const Words& command) {
  const std::string program = last_part(command.front());
  const auto mtu = number_in(after(command, {"mtu"}), 65535);
  if (mtu && program == "ifconfig") {
    return one(BootTopic::mtu, command[1], mtu);
  }
  if (mtu && program == "ip" && contains(command, "set")) {
    return one(BootTopic::mtu, contains(command, "dev") ? after(command, {"dev"}) : after(command, {"set"}), mtu);
  }
  if (program == "cma_roce_tos") {
    return one(BootTopic::tos, after(command, {"-d"}), number_in(after(command, {"-t"}), 255));
  }
  static const std::map<std::string, Effect (*)(const Words&)> readers{
      {"dcb", dcb}, {"mlnx_qos", mlnx_qos}, {"lldptool", lldptool}, {"echo", echo}};
  return readers.contains(program) ? readers.at(program)(command) : std::nullopt;
}

bool is_interpreter(const std::string& program) {
  const std::string name = last_part(program);
  return name == "sh" || name == "bash" || name == "dash" || name == "env" || name.starts_with("python");
}

/// A program that no distribution put there, a script, or one whose name speaks of the subject.
bool may_do_anything(const std::string& program) {
  static const Words patterns{"/usr/local/*", "/opt/*",      "/etc/*", "/root/*",   "/srv/*",   "/home/*", "*/roce*",
                              "*[-_]roce*",   "*[qQ]o[sS]*", "*pfc*",  "*ansible*", "*/mlnx_*", "*.sh"};
  const bool is_distributions_script = program.starts_with("/lib/") || program.starts_with("/usr/lib/");
  return any_glob_match(patterns, program) && (!program.ends_with(".sh") || !is_distributions_script);
}

std::vector<Words> simple_commands(std::string_view line) {
  std::vector<Words> commands(1);
  for (std::string word : systemd_words(line)) {
    const bool is_last = word.ends_with(';') && word.find(' ') == std::string::npos;
    word.resize(word.size() - (is_last ? 1 : 0));
    const bool is_operator = word == "&&" || word == "||";
    if (!word.empty() && !is_operator) {
      commands.back().push_back(std::move(word));
    }
    if (is_last || is_operator) {
      commands.emplace_back();
    }
  }
  std::erase(commands, Words{});
  return commands;
}

using Installed = std::function<bool(const std::string&)>;

void read_line(std::string_view line, const std::string& source, BootNetwork& network, int depth,
               const Installed& is_installed) {
  for (const Words& command : simple_commands(line)) {
    const bool has_script = is_interpreter(command.front()) && command.size() > 1;
    const std::string& program = command.at(has_script ? 1 : 0);
    if (has_script && glob_match("-*c", command[1]) && command.size() > 2 && depth < 4) {
      read_line(command[2], source, network, depth + 1, is_installed);
    } else if (const Effect settings = effect_of(command)) {
      // A script may look for a bare name in folders of its own.
      const bool runs = program == "echo" || line.find("PATH") != std::string_view::npos || is_installed(program);
      for (BootSetting setting : *settings) {
        setting.source = source;
        setting.idle = runs ? std::nullopt : std::optional(program + " is not installed");
        network.settings.push_back(std::move(setting));
      }
    } else if (may_do_anything(program)) {
      network.agents.push_back({fmt::format("{} (from {})", program, source), all_boot_topics()});
    } else if (auto topics = topics_in_script(join(command, " ")); !topics.empty()) {
      network.agents.push_back({"a command in " + source, std::move(topics)});
    }
  }
}

}  // namespace

void read_boot_command(std::string_view line, const std::string& source, BootNetwork& network) {
  read_line(line, source, network, 0, [](const std::string&) { return true; });
}

std::optional<std::string> read_unit_command(std::string_view line, const std::string& source, BootNetwork& network,
                                             const Installed& is_installed) {
  const Words command = systemd_words(line);
  const std::size_t first = network.settings.size();
  read_line(line, source, network, 0, is_installed);
  const auto shell_syntax = std::ranges::find_if(command, [](const std::string& word) {
    return word == "&&" || word == "||" || word == "|" || (contains(word, '>') && !contains(word, ' '));
  });
  const bool starts = command.empty() || is_installed(command.front());
  for (std::size_t at = first; at < network.settings.size(); ++at) {
    if (!starts) {
      network.settings[at].idle = command.front() + " is not installed";
    } else if (shell_syntax != command.end() && !is_interpreter(command.front())) {
      network.settings[at].idle =
          "systemd is no shell, and passes its redirection or operator on as an argument; use sh -c";
    }
  }
  return starts ? std::nullopt : std::optional(command.front());
}

std::vector<BootTopic> topics_in_script(std::string_view text) {
  static const std::map<BootTopic, Words> signs{
      {BootTopic::mtu, {"mtu"}},
      {BootTopic::pfc, {"pfc", "mlnx_qos", "dcbtool", "bnxt_setupcc", "bnxtqos", "niccli"}},
      {BootTopic::trust, {"dscp", "qos/trust", "mlnx_qos", "bnxt_setupcc", "bnxtqos", "niccli"}},
      {BootTopic::tos, {"roce_tos", "traffic_class", "bnxt_setupcc"}}};
  std::string code;
  for (const NumberedLine& line : joined_lines(text)) {
    code += lower(line.text) + "\n";
  }
  std::vector<BootTopic> topics;
  for (const auto& [topic, parts] : signs) {
    if (std::ranges::any_of(parts, [&](const std::string& part) { return code.find(part) != std::string::npos; })) {
      topics.push_back(topic);
    }
  }
  return topics;
}

std::optional<std::vector<int>> parse_priority_flags(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits, [](char letter) { return letter == ',' || letter == ';'; });
  if (digits.size() != 8 || digits.find_first_not_of("01") != std::string::npos) {
    return std::nullopt;
  }
  std::vector<int> priorities;
  for (int priority = 0; priority < 8; ++priority) {
    if (digits.at(static_cast<std::size_t>(priority)) == '1') {
      priorities.push_back(priority);
    }
  }
  return priorities;
}

}  // namespace rocecheck
