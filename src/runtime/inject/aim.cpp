// Draws a variable, and then a bit in it or in the heap data that it leads to.
#include "runtime/inject/overlay.h"
#include "runtime/message.h"

#include <algorithm>
#include <cstring>

namespace tacit::runtime::inject {
namespace {

/// SplitMix64.
class Dice {
public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  std::uint64_t below(std::uint64_t count) {
    std::uint64_t value = state_ += 0x9e3779b97f4a7c15ULL;
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111ebULL;
    return (value ^ (value >> 31U)) % count;
  }

private:
  std::uint64_t state_;
};

struct Candidate {
  const Unit* unit = nullptr;
  /// Null for a global.
  const Frame* frame = nullptr;
  std::uint32_t depth = Aim::kGlobal;
  std::uint32_t variable = 0;
};

template <class Visit>
void forEachCandidate(Frame& innermost, Visit visit) {
  std::uint32_t depth = 0;
  forEachFrame(&innermost, [&](const Frame& frame) {
    const Site& site = frame.unit->sites[frame.site];
    for (std::uint32_t at = site.firstVariable; at < site.firstVariable + site.variables; ++at) {
      const Lines scope = frame.unit->variables[at].scope;
      if (scope.first <= site.lines.last && site.lines.first <= scope.last)
        visit(Candidate{frame.unit, &frame, depth, at});
    }
    ++depth;
    return true;
  });
  for (const Unit& unit : allUnits())
    for (std::uint32_t at = 0; *unit.symbols != nullptr && at < unit.globals; ++at)
      visit(Candidate{.unit = &unit, .variable = at});
}

/// Goes from a variable down to one of its bits.
class Descent {
public:
  Descent(const Candidate& start, Dice& dice, Aim& aim)
      : unit_(*start.unit), dice_(dice), aim_(aim),
        shape_(&unit_.shapes[unit_.variables[start.variable].shape]),
        base_(start.frame != nullptr ? addressOf(*start.frame, start.variable)
                                     : addressOfGlobal(unit_, start.variable)) {
    text_.add("%s", unit_.names + unit_.variables[start.variable].name);
  }

  void finish(Victim& victim) {
    while (step()) {
    }
    if (isPointee_) text_.add("[0]");
    victim.bit = dice_.below(bits_ != 0 ? bits_ : shape_->bytes * 8);
    offset() += (shift_ + victim.bit) / 8;
    aim_.bitInByte = (shift_ + victim.bit) % 8;
    std::memcpy(victim.text.data(), text_.text(), text_.size() + 1);
  }

private:
  std::uint64_t& offset() { return aim_.offsets[aim_.hops]; }

  bool step() {
    if (shape_->kind == Shape::Kind::Record) return enterPart();
    if (shape_->kind == Shape::Kind::Array) return enterElement(shape_->count);
    return shape_->kind == Shape::Kind::Pointer && aim_.hops < kMostHops && dice_.below(2) == 0 &&
           follow();
  }

  bool enterPart() {
    const Part& part = unit_.parts[shape_->inner + dice_.below(shape_->count)];
    if (const char* name = unit_.names + part.name; *name != '\0') {
      text_.add("%s%s", isPointee_ ? "->" : ".", name);
      isPointee_ = false;
    }
    offset() += part.offset;
    shape_ = &unit_.shapes[part.shape];
    shift_ = part.shift;
    bits_ = part.bits;
    return true;
  }

  bool enterElement(std::uint64_t count) {
    const std::uint64_t index = dice_.below(count);
    if (isPointee_) text_.add("[0]");
    isPointee_ = shape_->kind == Shape::Kind::Pointer && index == 0;
    if (!isPointee_) text_.add("[%lu]", index);
    shape_ = &unit_.shapes[shape_->inner];
    offset() += index * shape_->bytes;
    return true;
  }

  /// What a pointer leads to on the stack or among the globals is a variable in its own right.
  bool follow() {
    std::uintptr_t target = 0;
    if (!tryCopy(&target, reinterpret_cast<const void*>(base_ + offset()), sizeof target))
      return false;
    const std::uintptr_t end = endOfBlockAt(target);
    const std::uint32_t bytes = unit_.shapes[shape_->inner].bytes;
    if (end < target || end - target < bytes) return false;
    base_ = target;
    ++aim_.hops;
    return enterElement((end - target) / bytes);
  }

  const Unit& unit_;
  Dice& dice_;
  Aim& aim_;
  const Shape* shape_;
  std::uintptr_t base_;
  Message<sizeof Victim::text> text_;
  /// Whether the text names a pointer to the object in hand, and not that object.
  bool isPointee_ = false;
  std::uint32_t shift_ = 0;
  std::uint32_t bits_ = 0;
};

} // namespace

bool takeAim(Frame& innermost) {
  Dice dice(control->seed);
  Candidate chosen;
  std::uint64_t seen = 0;
  forEachCandidate(innermost, [&](const Candidate& candidate) {
    if (dice.below(++seen) == 0) chosen = candidate;
  });
  if (seen == 0) return false;
  Aim& aim = control->aim = {.depth = chosen.depth,
                             .unit = static_cast<std::uint32_t>(chosen.unit - allUnits().data()),
                             .variable = chosen.variable};
  Victim& victim = control->victim;
  Descent(chosen, dice, aim).finish(victim);
  victim.ownerSite = chosen.frame != nullptr ? chosen.unit->firstSite + chosen.frame->site : 0;
  victim.inRegister = aim.hops == 0 ? chosen.unit->variables[chosen.variable].inRegister : 0;
  return true;
}

} // namespace tacit::runtime::inject
