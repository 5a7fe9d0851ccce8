#include "rocecheck/fields.h"

#include <algorithm>
#include <memory>

namespace rocecheck {

struct SectionParts::Part {
  std::string key;
  const Kind* kind;
  std::unique_ptr<void, void (*)(void*)> value;
};

SectionParts::SectionParts() = default;
SectionParts::SectionParts(SectionParts&& other) noexcept = default;
SectionParts::~SectionParts() = default;

SectionParts::SectionParts(const SectionParts& other) {
  parts_.reserve(other.parts_.size());
  for (const auto& [key, kind, value] : other.parts_) {
    parts_.push_back({key, kind, {kind->make(value.get()), kind->destroy}});
  }
}

SectionParts& SectionParts::operator=(SectionParts other) noexcept {
  parts_.swap(other.parts_);
  return *this;
}

const void* SectionParts::find_part(std::string_view key, const std::type_info& type) const {
  const auto found = std::ranges::find(parts_, key, &Part::key);
  if (found != parts_.end() && found->kind->type != type) {
    throw std::bad_cast();
  }
  return found == parts_.end() ? nullptr : found->value.get();
}

void* SectionParts::part(std::string_view key, const Kind& kind) {
  if (const void* found = find_part(key, kind.type)) {
    return const_cast<void*>(found);
  }
  parts_.push_back({std::string(key), &kind, {kind.make(nullptr), kind.destroy}});
  return parts_.back().value.get();
}

}  // namespace rocecheck
