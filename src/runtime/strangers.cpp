#include "runtime/strangers.h"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace tacit::runtime {
namespace {

using wire::Acquaintance;
using wire::Reach;

constinit Acquaintance* acquaintances = nullptr;
/// Only constructors add to them, and the loader runs those one at a time.
constinit std::atomic<std::uint64_t> acquaintanceCount = 0;
constinit std::atomic<std::uint64_t> weighedCount = 0;

constinit std::atomic<Reach> widestReach = Reach::Nothing;
constinit std::array<char, 256> widestStranger{};
constinit std::atomic<std::int32_t> pauses = 0;

bool keepsShadow(std::uint64_t nameHash) {
  return std::ranges::any_of(std::span(acquaintances, acquaintanceCount), [&](const auto& each) {
    return each.nameHash == nameHash && each.reach == Reach::Nothing;
  });
}

void widenTo(Reach reach, const char* stranger) {
  for (Reach known = widestReach; known < reach;)
    if (widestReach.compare_exchange_weak(known, reach)) {
      std::strncpy(widestStranger.data(), stranger, widestStranger.size() - 1);
      return;
    }
}

/// Not at the start, when the module that defines one may be still to come.
void weighUnannounced() {
  const std::uint64_t count = acquaintanceCount;
  if (weighedCount == count) return;
  for (const Acquaintance& each : std::span(acquaintances, count).subspan(weighedCount))
    if (each.reach > widestReach && !keepsShadow(each.nameHash)) widenTo(each.reach, "");
  weighedCount = count;
}

} // namespace

void introduce(Acquaintance* room, std::span<const Acquaintance> functions) {
  acquaintances = room;
  if (functions.size() > kMostAcquaintances - acquaintanceCount)
    return widenTo(Reach::Everything, "");
  std::ranges::copy(functions, room + acquaintanceCount);
  acquaintanceCount += functions.size();
}

bool meet(wire::Callee& callee) {
  if (std::atomic_ref(callee.isStranger) != 0) return true;
  if (keepsShadow(callee.nameHash)) {
    std::atomic_ref(callee.keepsShadow) = 1;
    return false;
  }
  widenTo(callee.reach, reinterpret_cast<const char*>(&callee + 1));
  std::atomic_ref(callee.isStranger) = 1;
  return true;
}

bool isWithinReach(Reach reach) {
  weighUnannounced();
  return reach <= widestReach || pauses != 0;
}

} // namespace tacit::runtime

using namespace tacit::runtime;

void __tacit_shadow_pause(std::int32_t change) { pauses += change; }

const char* __tacit_shadow_stranger() {
  weighUnannounced();
  return widestReach == Reach::Nothing ? nullptr : widestStranger.data();
}
