#include "switch/dialects/junos/junos_statements.h"

#include <fmt/format.h>

#include "rocecheck/error.h"

namespace rocecheck::config::junos {
namespace {

using Path = std::vector<std::string_view>;

constexpr std::size_t max_path_words = 128;

bool begins_with(const Path& path, std::span<const std::string_view> prefix) {
  return path.size() >= prefix.size() && std::equal(prefix.begin(), prefix.end(), path.begin());
}

bool matters(const Line& statement) {
  Words words(statement);
  if (words.take("groups")) {
    words.next();
  }
  return words.at("interfaces|class-of-service|apply-groups|vlans") ||
         (words.at("routing-instances") && words.has("vlans")) || words.at("system host-name") ||
         words.at("protocols dcbx|apply-groups") || words.at("firewall");
}

class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  /// A word, a quoted string without its quotes, or one of `{};[]` and the line feed. False at the end.
  bool next() {
    skip_blanks_and_comments();
    if (rest_.empty()) {
      return false;
    }
    mark = contains(marks, rest_[0]) ? rest_[0] : '\0';
    std::size_t length = mark != 0 ? 1 : word_length();
    word = rest_[0] == '"' ? rest_.substr(1, length - 2) : rest_.substr(0, length);
    advance(length);
    return true;
  }

  std::string_view word;
  char mark = 0;
  int line = 1;
  bool unclosed = false;

 private:
  static constexpr std::string_view marks = "{};[]\n";

  std::size_t word_length() {
    if (rest_[0] == '"') {
      std::size_t at = 1;
      while (at < rest_.size() && rest_[at] != '"') {
        at += rest_[at] == '\\' ? 2 : 1;
      }
      unclosed = at >= rest_.size();
      return at + 1;
    }
    // A bracket inside a word is part of a pattern, such as et-0/0/[0-3].
    const std::size_t end = std::min(rest_.find_first_of(" \t\n;{}"), rest_.size());
    const bool closes_list = rest_[end - 1] == ']' && rest_.substr(0, end).find('[') == std::string_view::npos;
    return closes_list ? end - 1 : end;
  }

  void advance(std::size_t length) {
    length = std::min(length, rest_.size());
    line += static_cast<int>(std::ranges::count(rest_.substr(0, length), '\n'));
    rest_.remove_prefix(length);
  }

  void skip_blanks_and_comments() {
    while (!rest_.empty()) {
      if (rest_[0] == ' ' || rest_[0] == '\t') {
        rest_.remove_prefix(1);
      } else if (rest_[0] == '#') {
        advance(rest_.find('\n'));
      } else if (rest_.starts_with("/*")) {
        const std::size_t end = rest_.find("*/");
        unclosed = end == std::string_view::npos;
        advance(unclosed ? end : end + 2);
      } else {
        return;
      }
    }
  }

  std::string_view rest_;
};

/// Turns either form into whole statements.
class Flattener {
 public:
  Flattener(const Capture& capture, SwitchBuilder& builder) : builder_(builder) {
    Tokens tokens(capture.text());
    while (tokens.next()) {
      if (tokens.mark == 0) {
        add_word(tokens);
      } else {
        add_mark(tokens.mark);
      }
      if (path_.size() + words_.size() > max_path_words) {
        throw InputError(fmt::format("{}: line {}: a statement has more than the limit of {} words", capture.origin(),
                                     tokens.line, max_path_words));
      }
    }
    if (tokens.unclosed || !blocks_.empty() || in_list_) {
      builder.set_cut_short("a brace, a quote or a comment is never closed");
    }
  }

  std::vector<Line> statements;

 private:
  struct Block {
    std::size_t depth = 0;
    bool inactive = false;
  };

  void add_word(const Tokens& tokens) {
    line_ = words_.empty() ? tokens.line : line_;
    if (in_list_) {
      values_.push_back(tokens.word);
    } else if (words_.empty() && tokens.word == "inactive:") {
      inactive_ = true;
    } else if (!words_.empty() || (tokens.word != "replace:" && tokens.word != "protect:")) {
      words_.push_back(tokens.word);
    }
  }

  void add_mark(char mark) {
    const bool hidden = inactive_ || (!blocks_.empty() && blocks_.back().inactive);
    if (mark == '[' || mark == ']') {
      in_list_ = mark == '[';
      list_at_ = mark == '[' ? words_.size() : list_at_;
      return;
    }
    if (mark == '\n' && (in_list_ || !blocks_.empty())) {
      return;
    }
    if (mark == '\n') {
      run_command();
    } else if (mark == '}' && !blocks_.empty()) {
      path_.resize(blocks_.back().depth);
      blocks_.pop_back();
    } else if (mark != '}' && !hidden) {
      emit(words_);
    }
    if (mark == '{') {
      blocks_.push_back({path_.size(), hidden});
      path_.insert(path_.end(), words_.begin(), words_.end());
    }
    words_.clear();
    values_.clear();
    inactive_ = false;
  }

  void emit(const Path& words) {
    for (std::size_t value = 0; value < std::max<std::size_t>(1, values_.size()) && !words.empty(); ++value) {
      Line statement{.number = line_, .words = path_};
      statement.words.insert(statement.words.end(), words.begin(), words.end());
      if (!values_.empty()) {
        const auto from_end = static_cast<std::ptrdiff_t>(std::min(words_.size() - list_at_, words.size()));
        statement.words.insert(statement.words.end() - from_end, values_[value]);
      }
      builder_.spend(1 + (statement.words.size() / 2));
      if (matters(statement)) {
        statements.push_back(std::move(statement));
      }
    }
  }

  /// Outside braces, `path_` is the level that `edit` has gone to.
  void run_command() {
    const Line line{.words = words_};
    Words command(line);
    if (command.is("top") || (command.at("top edit") && command.take("top"))) {
      path_.clear();
    }
    const Words verb = command;
    command.next();
    Path rest(words_.end() - static_cast<std::ptrdiff_t>(command.left()), words_.end());
    if (begins_with(rest, path_)) {  // `display set` gives whole statements at any level.
      rest.erase(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(path_.size()));
    }
    Line whole{.words = path_};
    whole.words.insert(whole.words.end(), rest.begin(), rest.end());
    if (verb.at("set") || (verb.at("insert") && Words(whole).at("firewall"))) {
      emit(rest);
    } else if (verb.at("edit")) {
      path_ = whole.words;
    } else if (verb.at("delete|deactivate") && !whole.words.empty()) {
      builder_.spend(statements.size() / 8);
      std::erase_if(statements, [&](const Line& statement) { return begins_with(statement.words, whole.words); });
    } else if (verb.at("rollback") || (verb.at("activate|rename|replace|wildcard|top|up|exit") &&
                                       Words(whole).has("interfaces|class-of-service|groups|pattern"))) {
      builder_.unfollowed(line_, Topic::pfc, builder_.everywhere());
    }
  }

  SwitchBuilder& builder_;
  Path path_;
  Path words_;
  Path values_;
  std::vector<Block> blocks_;
  std::size_t list_at_ = 0;
  int line_ = 0;
  bool in_list_ = false;
  bool inactive_ = false;
};

/// `apply-groups` or `apply-groups-except`, and where it stands.
struct Application {
  Path place;
  Reference group;
};

class Groups {
 public:
  Groups(std::vector<Line> statements, SwitchBuilder& builder) : builder_(builder) {
    for (Line& statement : statements) {
      Path& words = statement.words;
      const auto keyword =
          std::ranges::find_if(words, [](std::string_view word) { return word.starts_with("apply-groups"); });
      if (words[0] == "groups") {
        std::vector<Line>& group = groups_[std::string(words[1])];
        words.erase(words.begin(), words.begin() + 2);
        group.push_back(std::move(statement));
        continue;
      }
      if (words.end() - keyword > 1) {
        (*keyword == "apply-groups" ? applied_ : excepted_)
            .push_back({{words.begin(), keyword}, {std::string(keyword[1]), statement.number}});
        words.erase(keyword, words.end());
      }
      if (Words name(statement); name.take("system host-name")) {
        builder_.read_name(name);  // Groups may give each routing engine a name, so only these must agree.
      }
      own_.push_back(std::move(statement));
    }
  }

  /// Outer applications come first, and of those in one place the last listed, so that the others override them.
  std::vector<Line> apply() {
    std::ranges::reverse(applied_);
    std::ranges::stable_sort(applied_, {}, [](const Application& each) { return each.place.size(); });
    for (const Application& application : applied_) {
      const auto group = groups_.find(application.group.name);
      if (group == groups_.end() && !application.place.empty() && application.place[0] == "class-of-service") {
        builder_.undefined(application.group, "group", Topic::pfc, builder_.everywhere());
      }
      for (std::size_t at = 0; group != groups_.end() && at < group->second.size(); ++at) {
        inherit(group->second[at], 0, application);
      }
    }
    std::ranges::move(own_, std::back_inserter(result_));
    return std::move(result_);
  }

 private:
  /// The names that the configuration itself has at this place. A pattern matches only those.
  const std::set<std::string_view>& names_under(const Path& place) {
    const auto [entry, is_new] = names_.try_emplace(place);
    builder_.spend(is_new ? own_.size() / 16 : 0);
    for (std::size_t at = 0; is_new && at < own_.size(); ++at) {
      if (own_[at].words.size() > place.size() && begins_with(own_[at].words, place)) {
        entry->second.insert(own_[at].words[place.size()]);
      }
    }
    return entry->second;
  }

  void inherit(Line statement, std::size_t from, const Application& application) {
    Path& words = statement.words;
    builder_.spend(1 + (words.size() / 2) + (excepted_.size() / 16));
    for (std::size_t at = from; at < words.size(); ++at) {
      const bool fixed = at < application.place.size();
      if (words[at].starts_with('<') && words[at].ends_with('>')) {
        const std::string pattern(words[at].substr(1, words[at].size() - 2));
        const Path place(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(at));
        for (const std::string_view name : fixed ? std::set{application.place[at]} : names_under(place)) {
          builder_.spend(1);
          if (name != "interface-range" && glob_match(pattern, std::string(name))) {
            words[at] = name;
            inherit(statement, at + 1, application);
          }
        }
        return;
      }
      if (fixed && words[at] != application.place[at]) {
        return;
      }
    }
    const bool excepted = std::ranges::any_of(excepted_, [&](const Application& exception) {
      return exception.group.name == application.group.name && begins_with(words, exception.place);
    });
    if (!excepted && begins_with(words, application.place)) {
      result_.push_back(std::move(statement));
    }
  }

  SwitchBuilder& builder_;
  std::vector<Line> own_;
  std::vector<Line> result_;
  std::map<std::string, std::vector<Line>> groups_;
  std::vector<Application> applied_;
  std::vector<Application> excepted_;
  std::map<Path, std::set<std::string_view>> names_;
};

}  // namespace

std::vector<Line> junos_statements(const Capture& capture, SwitchBuilder& builder) {
  return Groups(Flattener(capture, builder).statements, builder).apply();
}

}  // namespace rocecheck::config::junos
