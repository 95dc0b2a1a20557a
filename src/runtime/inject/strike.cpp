#include "runtime/inject/overlay.h"
#include "runtime/machine.h"

#include <fcntl.h>
#include <sys/syscall.h>

namespace tacit::runtime::inject {
namespace {

std::uintptr_t addressOfVariable(Frame& innermost, const Aim& aim) {
  if (aim.unit >= allUnits().size()) return 0;
  const Unit& unit = allUnits()[aim.unit];
  if (aim.depth == Aim::kGlobal)
    return *unit.symbols != nullptr ? addressOfGlobal(unit, aim.variable) : 0;
  std::uintptr_t address = 0;
  std::uint32_t depth = 0;
  forEachFrame(&innermost, [&](const Frame& frame) {
    if (depth++ < aim.depth) return true;
    const Site& site = frame.unit->sites[frame.site];
    if (frame.unit == &unit && aim.variable - site.firstVariable < site.variables)
      address = addressOf(frame, aim.variable);
    return false;
  });
  return address;
}

} // namespace

std::uintptr_t addressOf(const Frame& frame, std::uint32_t variable) {
  const auto* addresses = reinterpret_cast<const std::uintptr_t*>(&frame + 1);
  return addresses[variable - frame.unit->sites[frame.site].firstVariable];
}

std::uintptr_t addressOfGlobal(const Unit& unit, std::uint32_t variable) {
  return reinterpret_cast<std::uintptr_t>((*unit.symbols)[unit.variables[variable].symbol]);
}

bool tryCopy(void* to, const void* from, std::size_t bytes) {
  std::array ends = {-1, -1};
  if (systemCall(SYS_pipe2, ends.data(), O_CLOEXEC) != 0) return false;
  const auto all = static_cast<long>(bytes);
  const bool isCopied = systemCall(SYS_write, ends[1], from, bytes) == all &&
                        systemCall(SYS_read, ends[0], to, bytes) == all;
  for (const int end : ends) systemCall(SYS_close, end);
  return isCopied;
}

bool strike(Frame& innermost) {
  const Aim& aim = control->aim;
  std::uintptr_t address = addressOfVariable(innermost, aim);
  for (std::uint32_t hop = 0; hop < aim.hops; ++hop)
    if (!tryCopy(&address, reinterpret_cast<void*>(address + aim.offsets[hop]), sizeof address))
      return false;
  auto* target = reinterpret_cast<std::uint8_t*>(address + aim.offsets[aim.hops]);
  std::uint8_t byte = 0;
  if (address == 0 || !tryCopy(&byte, target, 1)) return false;
  byte ^= 1U << aim.bitInByte;
  return tryCopy(target, &byte, 1);
}

} // namespace tacit::runtime::inject
