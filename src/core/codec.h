// The JSON form and the schema of every model type, derived from its ROCECHECK_FIELDS.
// Slow to compile: include it in a feature's `sections.cpp` and in the few files that read or write a format.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/json.h"
#include "rocecheck/finding.h"
#include "rocecheck/registry.h"
#include "rocecheck/seen.h"

namespace rocecheck {

/// Tracks the JSON Pointer of the value at hand.
class JsonPlace {
 public:
  /// Descends for as long as it lives.
  class Inside {
   public:
    Inside(JsonPlace& place, std::string_view key);
    Inside(JsonPlace& place, std::size_t index);
    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;
    ~Inside() { place_.path.resize(length_); }

   private:
    JsonPlace& place_;
    std::size_t length_;
  };

  std::string path;
};

struct Encoder : JsonPlace {
  bool omit_empty = false;  ///< Leave out empty lists and objects, as a person would.
  std::vector<std::pair<std::string, Unseen>> unseen;
};

struct Decoder : JsonPlace {
  std::string origin;
  bool strict = false;  ///< An unknown key is an error.
  std::map<std::string, Unseen> unseen;

  /// Each throws `InputError` with the origin and the path.
  [[noreturn]] void refuse(const std::string& cause) const;
  void expect(bool right_type, const char* wanted, const Json& found) const;
  void reject_unknown_keys(const Json& object, const std::vector<std::string>& known);
  std::size_t choice(const Json& json, const std::vector<std::string>& names) const;
  void check_range(const Json& json, std::int64_t least, std::uint64_t most) const;
};

struct Describer {
  bool strict = false;
  std::set<const void*> open_sections;  ///< A fleet's inventory holds inventories; this ends the recursion.
};

/// Specialisations have `encode(value, Encoder&)`, `decode(json, value&, Decoder&)` and `schema(Describer&)`.
template <class T>
struct Codec;

template <class T>
Json encode(const T& value, Encoder& encoder) {
  return Codec<T>::encode(value, encoder);
}

template <class T>
void decode(const Json& json, T& value, Decoder& decoder) {
  Codec<T>::decode(json, value, decoder);
}

Json schema_of_type(const char* type, const char* key = nullptr, Json detail = {});
Json nullable(Json schema);

template <class T>
  requires std::is_arithmetic_v<T> || std::is_same_v<T, std::string>
struct Codec<T> {
  static Json encode(const T& value, Encoder& /*encoder*/) { return value; }

  static void decode(const Json& json, T& value, Decoder& decoder) {
    if constexpr (std::is_same_v<T, bool>) {
      decoder.expect(json.is_boolean(), "true or false", json);
    } else if constexpr (std::is_integral_v<T>) {
      decoder.check_range(json, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    } else if constexpr (std::is_floating_point_v<T>) {
      decoder.expect(json.is_number(), "a number", json);
    } else {
      decoder.expect(json.is_string(), "text in quotes", json);
    }
    json.get_to(value);
  }

  static Json schema(Describer& /*describer*/) {
    if constexpr (std::is_same_v<T, bool>) {
      return schema_of_type("boolean");
    } else if constexpr (std::is_arithmetic_v<T>) {
      return schema_of_type(std::is_integral_v<T> ? "integer" : "number");
    } else {
      return schema_of_type("string");
    }
  }
};

template <class T>
  requires std::is_enum_v<T>
struct Codec<T> {
  static Json encode(T value, Encoder& /*encoder*/) { return name_of(value); }
  static void decode(const Json& json, T& value, Decoder& decoder) {
    value = static_cast<T>(decoder.choice(json, enum_names<T>()));
  }
  static Json schema(Describer& /*describer*/) { return schema_of_type("string", "enum", enum_names<T>()); }
};

template <>
struct Codec<Value> {
  static Json encode(const Value& value, Encoder& encoder);
  static void decode(const Json& json, Value& value, Decoder& decoder);
  static Json schema(Describer& describer);
};

/// As a member, an empty optional is left out.
template <class T>
struct Codec<std::optional<T>> {
  static Json encode(const std::optional<T>& value, Encoder& encoder) {
    return value ? rocecheck::encode(*value, encoder) : Json(Json::value_t::discarded);
  }
  static void decode(const Json& json, std::optional<T>& value, Decoder& decoder) {
    value.reset();
    if (!json.is_null()) {
      rocecheck::decode(json, value.emplace(), decoder);
    }
  }
  static Json schema(Describer& describer) { return nullable(Codec<T>::schema(describer)); }
};

template <class T>
struct Codec<Seen<T>> {
  static Json encode(const Seen<T>& value, Encoder& encoder) {
    if (value) {
      return rocecheck::encode(*value, encoder);
    }
    encoder.unseen.emplace_back(encoder.path, value.why());
    return nullptr;
  }
  static void decode(const Json& json, Seen<T>& value, Decoder& decoder) {
    if (json.is_null()) {
      const auto found = decoder.unseen.find(decoder.path);
      value = found == decoder.unseen.end() ? Unseen{} : found->second;
    } else {
      value = T{};
      rocecheck::decode(json, *value, decoder);
    }
  }
  static Json schema(Describer& describer) { return nullable(Codec<T>::schema(describer)); }
};

void add_element(Json& array, Json element);
void add_member(Json& object, const std::string& key, Json member, const Encoder& encoder);

template <class T>
struct Codec<std::vector<T>> {
  static Json encode(const std::vector<T>& items, Encoder& encoder) {
    Json array = Json::array();
    for (const T& item : items) {
      const JsonPlace::Inside inside(encoder, array.size());
      add_element(array, rocecheck::encode(item, encoder));
    }
    return array;
  }
  static void decode(const Json& json, std::vector<T>& items, Decoder& decoder) {
    decoder.expect(json.is_array(), "a list in [ ]", json);
    items.clear();
    for (const Json& element : json) {
      const JsonPlace::Inside inside(decoder, items.size());
      T item{};
      rocecheck::decode(element, item, decoder);
      items.push_back(std::move(item));
    }
  }
  static Json schema(Describer& describer) { return schema_of_type("array", "items", Codec<T>::schema(describer)); }
};

template <class T>
struct Codec<std::map<std::string, T>> {
  static Json encode(const std::map<std::string, T>& items, Encoder& encoder) {
    Json object = Json::object();
    for (const auto& [key, item] : items) {
      const JsonPlace::Inside inside(encoder, key);
      add_member(object, key, rocecheck::encode(item, encoder), encoder);
    }
    return object;
  }
  static void decode(const Json& json, std::map<std::string, T>& items, Decoder& decoder) {
    decoder.expect(json.is_object(), "an object in { }", json);
    items.clear();
    for (const auto& [key, member] : json.get_ref<const Json::object_t&>()) {
      const JsonPlace::Inside inside(decoder, key);
      rocecheck::decode(member, items[key], decoder);
    }
  }
  static Json schema(Describer& describer) {
    return schema_of_type("object", "additionalProperties", Codec<T>::schema(describer));
  }
};

/// The JSON form of one section of an `Owner`. `section_codec` makes it.
template <class Owner>
struct SectionCodec {
  std::string_view key;
  Json (*encode)(std::string_view key, const Sections<Owner>& sections, Encoder& encoder) = nullptr;
  void (*decode)(std::string_view key, const Json& json, Sections<Owner>& sections, Decoder& decoder) = nullptr;
  Json (*schema)(Describer& describer) = nullptr;

  std::string_view rank() const { return key; }
};

/// `Validate` runs on each section that is decoded, and calls `Decoder::refuse` on a bad one.
template <auto Validate = nullptr, class Owner, class T>
SectionCodec<Owner> section_codec(Section<Owner, T> section) {
  return {.key = section.key,
          .encode =
              [](std::string_view key, const Sections<Owner>& sections, Encoder& encoder) {
                const T* part = sections.find(Section<Owner, T>{key});
                return part != nullptr ? encode(*part, encoder) : Json(Json::value_t::discarded);
              },
          .decode =
              [](std::string_view key, const Json& json, Sections<Owner>& sections, Decoder& decoder) {
                T& part = sections.edit(Section<Owner, T>{key});
                decode(json, part, decoder);
                if constexpr (!std::is_null_pointer_v<decltype(Validate)>) {
                  Validate(part, decoder);
                }
              },
          .schema = Codec<T>::schema};
}

/// An object of the sections. The owner's codec puts its members among the owner's own.
template <class Owner>
struct Codec<Sections<Owner>> {
  static Json encode(const Sections<Owner>& sections, Encoder& encoder) {
    Json object = Json::object();
    for (const SectionCodec<Owner>& section : registered<SectionCodec<Owner>>()) {
      const JsonPlace::Inside inside(encoder, section.key);
      add_member(object, std::string(section.key), section.encode(section.key, sections, encoder), encoder);
    }
    return object;
  }
  static void decode(const Json& object, Sections<Owner>& sections, Decoder& decoder) {
    for (const SectionCodec<Owner>& section : registered<SectionCodec<Owner>>()) {
      if (const auto found = object.find(std::string(section.key)); found != object.end()) {
        const JsonPlace::Inside inside(decoder, section.key);
        section.decode(section.key, *found, sections, decoder);
      }
    }
  }
  static Json schema(Describer& describer) {
    Json properties = Json::object();
    for (const SectionCodec<Owner>& section : registered<SectionCodec<Owner>>()) {
      if (describer.open_sections.insert(&section).second) {
        properties[std::string(section.key)] = section.schema(describer);
        describer.open_sections.erase(&section);
      }
    }
    return properties;
  }
  static void add_keys(std::vector<std::string>& keys) {
    for (const SectionCodec<Owner>& section : registered<SectionCodec<Owner>>()) {
      keys.emplace_back(section.key);
    }
  }
};

/// A member of a struct with its type erased, so that the code for all structs is compiled once.
struct StructMember {
  template <class T>
  explicit StructMember(const T& member)
      : value(&member),
        encode(
            [](const void* from, Encoder& encoder) { return Codec<T>::encode(*static_cast<const T*>(from), encoder); }),
        decode([](const Json& json, void* into, Decoder& decoder) {
          Codec<T>::decode(json, *static_cast<T*>(into), decoder);
        }),
        schema(Codec<T>::schema) {
    if constexpr (requires { Codec<T>::add_keys; }) {
      add_section_keys = Codec<T>::add_keys;
    }
  }

  const void* value;
  Json (*encode)(const void* from, Encoder& encoder);
  void (*decode)(const Json& json, void* into, Decoder& decoder);
  Json (*schema)(Describer& describer);
  void (*add_section_keys)(std::vector<std::string>& keys) = nullptr;  ///< Only for `Sections`.
};

struct StructMembers {
  const std::vector<std::string>& names;
  std::vector<StructMember> members;

  Json encode(Encoder& encoder) const;
  /// The struct must not be a constant.
  void decode(const Json& json, Decoder& decoder) const;
  Json schema(Describer& describer) const;
};

template <class T>
  requires requires { T::field_list; }
struct Codec<T> {
  static Json encode(const T& value, Encoder& encoder) { return members_of(value).encode(encoder); }
  static void decode(const Json& json, T& value, Decoder& decoder) { members_of(value).decode(json, decoder); }
  static Json schema(Describer& describer) { return members_of(T{}).schema(describer); }

 private:
  static StructMembers members_of(const T& value) {
    static_cast<void>(&T::template lists_every_member<T>);
    static const std::vector<std::string> names = split_names(T::field_list, '_');
    StructMembers all{names};
    value.visit_fields([&](const auto&... members) { all.members = {StructMember(members)...}; });
    return all;
  }
};

/// Reads a whole document strictly: for files that people write.
template <class T>
T decode_strictly(const Json& json, const std::string& origin) {
  Decoder decoder;
  decoder.origin = origin;
  decoder.strict = true;
  T value{};
  decode(json, value, decoder);
  return value;
}

}  // namespace rocecheck
