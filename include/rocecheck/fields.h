#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <vector>

/// Lists a struct's members, which gives it a JSON form and a schema under the same names.
/// A trailing underscore, for a name that is a keyword, is dropped. A member left out does not compile.
#define ROCECHECK_FIELDS(...)                                  \
  static constexpr std::string_view field_list = #__VA_ARGS__; \
  template <class Visitor>                                     \
  void visit_fields(Visitor visitor) {                         \
    visitor(__VA_ARGS__);                                      \
  }                                                            \
  template <class Visitor>                                     \
  void visit_fields(Visitor visitor) const {                   \
    visitor(__VA_ARGS__);                                      \
  }                                                            \
  template <class Self>                                        \
  static void lists_every_member(Self& self) {                 \
    [[maybe_unused]] auto& [__VA_ARGS__] = self;               \
  }

/// Declares an enum whose values have names in JSON and in messages, with `-` in place of `_`.
#define ROCECHECK_ENUM(Name, ...)                  \
  enum class Name : unsigned char { __VA_ARGS__ }; \
  constexpr std::string_view enum_list(Name /*tag*/) { return #__VA_ARGS__; }

namespace rocecheck {

/// Splits the text that the macros above record.
std::vector<std::string> split_names(std::string_view list, char word_separator);

template <class Enum>
const std::vector<std::string>& enum_names() {
  static const std::vector<std::string> names = split_names(enum_list(Enum{}), '-');
  return names;
}

template <class Enum>
  requires std::is_enum_v<Enum>
const std::string& name_of(Enum value) {
  return enum_names<Enum>().at(static_cast<std::size_t>(value));
}

/// Names an optional part of an `Owner` (the inventory, a run, a policy or a profile) and gives its type.
/// An area declares its own in its own header, and registers the JSON form in a feature's `sections.cpp`.
template <class Owner, class T>
struct Section {
  std::string_view key;
  bool optional = false;  ///< For a part of the inventory: its absence means "none", and is no gap.
};

struct Inventory;

/// Tells the open `GapLog`.
void note_missing_section(std::string_view key);

/// What `Sections` does that is the same for every type. With `std::any`, each file that only reads a section would
/// compile the code that copies it.
class SectionParts {
 public:
  SectionParts();
  SectionParts(const SectionParts& other);
  SectionParts(SectionParts&& other) noexcept;
  SectionParts& operator=(SectionParts other) noexcept;
  ~SectionParts();

 protected:
  struct Kind {
    const std::type_info& type;
    void* (*make)(const void* original);  ///< A copy, or of null a new one.
    void (*destroy)(void* part);
  };

  /// Each throws `std::bad_cast` if the key stands for another type.
  const void* find_part(std::string_view key, const std::type_info& type) const;
  void* part(std::string_view key, const Kind& kind);

 private:
  struct Part;
  std::vector<Part> parts_;
};

/// The sections that an `Owner` holds. In JSON they stand beside its other members.
template <class Owner>
class Sections : SectionParts {
 public:
  /// Null if the section was never filled.
  template <class T>
  const T* find(Section<Owner, T> section) const {
    return static_cast<const T*>(find_part(section.key, typeid(T)));
  }

  /// The section, or an empty one. Settings may be left out, and a `Seen` says for itself that it was not collected.
  /// Any other part of the inventory that was never filled is a gap, so no `pass` rests on its being empty.
  template <class T>
  const T& get(Section<Owner, T> section) const {
    if (const T* found = find(section)) {
      return *found;
    }
    if constexpr (std::is_same_v<Owner, Inventory> && !requires(T part) { part.why(); }) {
      if (!section.optional) {
        note_missing_section(section.key);
      }
    }
    static const T empty{};
    return empty;
  }

  /// The section, created if need be.
  template <class T>
  T& edit(Section<Owner, T> section) {
    static constexpr Kind kind{typeid(T),
                               [](const void* original) -> void* {
                                 return original != nullptr ? new T(*static_cast<const T*>(original)) : new T();
                               },
                               [](void* held) { delete static_cast<T*>(held); }};
    return *static_cast<T*>(part(section.key, kind));
  }
};

}  // namespace rocecheck
