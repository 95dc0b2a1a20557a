#include "temporal/objects.h"

#include "wire/events.h"

#include <algorithm>

namespace tacit::temporal {

using model::Scope;

bool Objects::isHandle(std::uint64_t word) {
  constexpr std::uint64_t kSentinels = 4096;
  const auto low = static_cast<std::uint32_t>(word);
  if (word - low == wire::kDescriptorTag || word - low == wire::kNumberTag)
    return static_cast<std::int32_t>(low) >= 0;
  return word + kSentinels >= 2 * kSentinels;
}

Objects::Object* Objects::at(std::uint64_t handle) {
  if (const auto known = alive_.find(handle); known != alive_.end()) return &known->second;
  // To follow only some of an object's events would make it break rules that it keeps.
  hasOverflowed_ |= alive_.size() == kMostAlive;
  return hasOverflowed_ ? nullptr : &(alive_[handle] = {births_++});
}

void Objects::addEvent(std::uint64_t handle, Object& object, model::KindId kind,
                       std::uint64_t place) {
  if (!object.strand) object.strand = steps_.begin(Scope::Object, handle);
  steps_.add(Scope::Object, *object.strand, kind, place);
}

void Objects::end(std::uint64_t handle) {
  if (const auto object = lift(handle); object && object->strand)
    steps_.end(Scope::Object, *object->strand);
}

void Objects::endAll() {
  // The oldest first, so that what is reported does not depend on addresses.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> strands;
  for (const auto& [handle, object] : alive_)
    if (object.strand) strands.emplace_back(object.birth, *object.strand);
  std::ranges::sort(strands);
  for (const auto& [birth, strand] : strands) steps_.end(Scope::Object, strand);
  alive_.clear();
}

std::optional<Objects::Object> Objects::lift(std::uint64_t handle) {
  const auto node = alive_.extract(handle);
  return node ? std::optional(node.mapped()) : std::nullopt;
}

void Objects::settle(std::uint64_t handle, const Object& object) {
  end(handle);
  alive_[handle] = object;
}

} // namespace tacit::temporal
