#include "switch/dialects/sonic/sonic_tables.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "rocecheck/error.h"

namespace rocecheck::config::sonic {
namespace {

constexpr int max_depth = 64;

bool is_wanted(const std::string& table) {
  return table.starts_with("PORT") || table.starts_with("BUFFER_") || table.ends_with("_MAP") ||
         table.starts_with("VLAN") || table == "ACL_TABLE" || table == "ACL_RULE" ||
         contains(std::array{"DEVICE_METADATA", "QUEUE", "WRED_PROFILE", "SCHEDULER", "CABLE_LENGTH", "PFC_WD",
                             "MAP_PFC_PRIORITY_TO_QUEUE", "INTERFACE", "FLEX_COUNTER_TABLE"},
                  table);
}

/// Counts the lines that the parser passes, as it tells its handler no position.
struct CountingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at = nullptr;
  int* line = nullptr;

  reference operator*() const { return *at; }
  CountingIterator& operator++() {
    *line += *at++ == '\n' ? 1 : 0;
    return *this;
  }
  bool operator==(const CountingIterator& other) const { return at == other.at; }
};

class Handler : public nlohmann::json::json_sax_t {
 public:
  std::map<std::string, Rows> tables;
  int line = 1;

  bool null() override { return true; }
  bool boolean(bool value) override { return keep(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return keep(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return keep(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return keep(text); }
  bool string(string_t& value) override { return keep(value); }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return ++depth_ < max_depth; }
  bool start_array(std::size_t /*size*/) override { return ++depth_ < max_depth; }
  bool end_object() override { return --depth_ >= 0; }
  bool end_array() override { return --depth_ >= 0; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

  bool key(string_t& name) override {
    field_ = nullptr;
    if (depth_ == 1) {
      table_ = is_wanted(name) ? &tables[name] : nullptr;
      row_ = nullptr;
    } else if (depth_ == 2 && table_ != nullptr) {
      row_ = &(*table_)[name];
      row_->line = line;
    } else if (depth_ == 3 && row_ != nullptr) {
      field_ = &(row_->fields[name] = "");
    }
    return true;
  }

 private:
  /// The items of a list are joined with commas, as SONiC stores them.
  bool keep(const std::string& value) {
    if (field_ != nullptr) {
      field_->append(field_->empty() ? "" : ",").append(value);
    }
    return true;
  }

  int depth_ = 0;
  Rows* table_ = nullptr;
  Row* row_ = nullptr;
  std::string* field_ = nullptr;
};

}  // namespace

std::string_view Row::field(std::string_view name) const {
  const auto found = fields.find(name);
  return found == fields.end() ? std::string_view() : found->second;
}

std::map<std::string, Rows> sonic_tables(const Capture& capture) {
  Handler handler;
  std::string text = trim(capture.text()).starts_with('{') ? capture.text() : capture.text_from("{");
  text.resize(text.rfind("\n}") == std::string::npos ? text.size() : text.rfind('}') + 1);
  const CountingIterator begin{text.data(), &handler.line};
  if (!nlohmann::json::sax_parse(begin, CountingIterator{text.data() + text.size()}, &handler)) {
    // The library's own message quotes the file.
    throw InputError(fmt::format("{}: line {}: is not valid JSON, or is cut short", capture.origin(), handler.line));
  }
  return std::move(handler.tables);
}

std::optional<std::int64_t> amount(SwitchBuilder& builder, const Row& row, std::string_view field, Topic topic,
                                   SwitchPort& port) {
  const auto value = parse_integer(row.field(field));
  const bool sound =
      value && *value >= 0 &&
      *value < (topic == Topic::shaper || topic == Topic::ecn || topic == Topic::buffer ? 1LL << 50 : 1LL << 30);
  if (!sound && !row.field(field).empty()) {
    builder.unread(row.line, topic, port.doubts);
  }
  return sound ? value : std::nullopt;
}

}  // namespace rocecheck::config::sonic
