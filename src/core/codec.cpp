#include "core/codec.h"

#include <fmt/format.h>

#include <cmath>

#include "rocecheck/error.h"
#include "rocecheck/text.h"

namespace rocecheck {

JsonPlace::Inside::Inside(JsonPlace& place, std::string_view key) : place_(place), length_(place.path.size()) {
  place.path += '/';
  for (const char letter : key) {
    if (letter == '/' || letter == '~') {
      place.path += letter == '/' ? "~1" : "~0";
    } else {
      place.path += letter;
    }
  }
}

JsonPlace::Inside::Inside(JsonPlace& place, std::size_t index) : Inside(place, std::to_string(index)) {}

void Decoder::refuse(const std::string& cause) const {
  throw InputError(fmt::format("{}: {:.200}: {}", origin, path.empty() ? "top level" : path, cause));
}

void Decoder::expect(bool right_type, const char* wanted, const Json& found) const {
  if (!right_type) {
    // A file that is just one value was not meant for us, and may be a token.
    const bool quotes = found.is_primitive() && !path.empty();
    const std::string shown =
        quotes ? dump_json(found) : fmt::format("{} {}", found.is_structured() ? "an" : "a", found.type_name());
    refuse(fmt::format("expected {}, found {:.80}", wanted, trim(shown)));
  }
}

void Decoder::reject_unknown_keys(const Json& object, const std::vector<std::string>& known) {
  for (const auto& member : object.items()) {
    if (!contains(known, member.key())) {
      const Inside inside(*this, member.key());
      const std::string hint = suggest(member.key(), known);
      refuse("unknown key" + (hint.empty() ? "; the keys here are " + join(known) : hint));
    }
  }
}

std::size_t Decoder::choice(const Json& json, const std::vector<std::string>& names) const {
  if (json.is_string()) {
    if (const auto exact = std::ranges::find(names, json.get_ref<const std::string&>()); exact != names.end()) {
      return static_cast<std::size_t>(exact - names.begin());
    }
  }
  const std::string wanted = "one of " + join(names);
  expect(json.is_string(), wanted.c_str(), json);
  const auto found = std::ranges::find(names, lower(trim(json.get<std::string>())), lower);
  expect(found != names.end(), wanted.c_str(), json);
  return static_cast<std::size_t>(found - names.begin());
}

void Decoder::check_range(const Json& json, std::int64_t least, std::uint64_t most) const {
  // Programs that keep every number as a float write 9000.0, which JSON Schema counts as an integer.
  constexpr double exact_floats = 1e15;
  const double real = json.is_number_float() ? json.get<double>() : 0;
  expect(json.is_number() && real == std::trunc(real) && std::abs(real) < exact_floats, "a whole number", json);
  const bool negative = !json.is_number_unsigned() && json.get<std::int64_t>() < 0;
  const bool fits = negative ? json.get<std::int64_t>() >= least : json.get<std::uint64_t>() <= most;
  if (!fits) {
    refuse(fmt::format("{} is out of range", json.dump()));
  }
}

Json schema_of_type(const char* type, const char* key, Json detail) {
  Json schema{{"type", type}};
  if (key != nullptr) {
    schema[key] = std::move(detail);
  }
  return schema;
}

Json nullable(Json schema) {
  if (schema.contains("type") && schema["type"].is_string()) {
    schema["type"] = Json::array({schema["type"], "null"});
    if (schema.contains("enum")) {
      schema["enum"].push_back(nullptr);
    }
  }
  return schema;
}

void add_element(Json& array, Json element) { array.push_back(element.is_discarded() ? Json() : std::move(element)); }

void add_member(Json& object, const std::string& key, Json member, const Encoder& encoder) {
  // A stored report may leave members out, and each that it lacks is written as a null and a row of `unseen`.
  constexpr std::size_t max_unseen = 200'000;
  if (encoder.unseen.size() > max_unseen) {
    throw InputError(fmt::format("the report has more than the limit of {} values that were not seen", max_unseen));
  }
  if (member.is_discarded() || (encoder.omit_empty && member.is_structured() && member.empty())) {
    return;
  }
  // Keys are unique already, so this skips the ordered map's search. Left to grow by itself, it would copy the values.
  auto& members = object.get_ref<Json::object_t&>();
  if (members.size() == members.capacity()) {
    Json::object_t larger;
    larger.reserve((members.size() * 2) + 4);
    for (auto& [name, value] : members) {
      larger.emplace_back(name, std::move(value));
    }
    members.swap(larger);
  }
  members.emplace_back(key, std::move(member));
}

Json StructMembers::encode(Encoder& encoder) const {
  Json object = Json::object();
  auto name = names.begin();
  for (const StructMember& member : members) {
    if (member.add_section_keys != nullptr) {
      Json sections = member.encode(member.value, encoder);
      for (auto& [key, section] : sections.get_ref<Json::object_t&>()) {
        add_member(object, key, std::move(section), encoder);
      }
    } else {
      const JsonPlace::Inside inside(encoder, *name);
      add_member(object, *name, member.encode(member.value, encoder), encoder);
    }
    ++name;
  }
  return object;
}

void StructMembers::decode(const Json& json, Decoder& decoder) const {
  decoder.expect(json.is_object(), "an object in { }", json);
  if (decoder.strict) {
    std::vector<std::string> known = names;
    for (const StructMember& member : members) {
      if (member.add_section_keys != nullptr) {
        std::erase(known, "sections");
        member.add_section_keys(known);
      }
    }
    decoder.reject_unknown_keys(json, known);
  }
  auto name = names.begin();
  for (const StructMember& member : members) {
    if (member.add_section_keys != nullptr) {
      member.decode(json, const_cast<void*>(member.value), decoder);
    } else if (const auto found = json.find(*name); found != json.end()) {
      const JsonPlace::Inside inside(decoder, *name);
      member.decode(*found, const_cast<void*>(member.value), decoder);
    }
    ++name;
  }
}

Json StructMembers::schema(Describer& describer) const {
  Json properties = Json::object();
  auto name = names.begin();
  for (const StructMember& member : members) {
    if (member.add_section_keys != nullptr) {
      properties.update(member.schema(describer));
    } else {
      properties[*name] = member.schema(describer);
    }
    ++name;
  }
  Json result = schema_of_type("object", "properties", std::move(properties));
  if (describer.strict) {
    result["additionalProperties"] = false;
  }
  return result;
}

Json Codec<Value>::encode(const Value& value, Encoder& /*encoder*/) {
  return std::visit(
      []<class T>(const T& scalar) -> Json {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nullptr;
        } else {
          return scalar;
        }
      },
      value.data);
}

void Codec<Value>::decode(const Json& json, Value& value, Decoder& decoder) {
  decoder.expect(json.is_primitive(), "text, a number, true or false", json);
  if (json.is_boolean()) {
    value = json.get<bool>();
  } else if (json.is_number_integer()) {
    value = json.get<std::int64_t>();
  } else if (json.is_number()) {
    value = json.get<double>();
  } else if (json.is_string()) {
    value = json.get<std::string>();
  }
}

Json Codec<Value>::schema(Describer& /*describer*/) { return {{"type", {"string", "number", "boolean", "null"}}}; }

}  // namespace rocecheck
