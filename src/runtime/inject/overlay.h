// The state of an overlay in one process. wire/fault.h gives the plan.
#pragma once

#include "wire/fault.h"

#include <span>

namespace tacit::runtime::inject {

using namespace wire::fault;

/// Null until a module has been adopted.
extern constinit Control* control;

std::span<Unit> allUnits();

/// Calls `visit` on the innermost frame and then on its callers, until it returns false.
template <class Visit>
void forEachFrame(Frame* frame, Visit visit) {
  while (frame != nullptr && frame->seal == ~reinterpret_cast<std::uintptr_t>(frame) &&
         visit(*frame) && frame->caller > frame)
    frame = frame->caller;
}

/// The end of the live heap block that holds `address`, or zero.
std::uintptr_t endOfBlockAt(std::uintptr_t address);

/// Chooses a bit by the control's seed, and fills in its aim and victim. False if there is none.
bool takeAim(Frame& innermost);

/// Flips the bit that the control's aim leads to. False if it leads nowhere.
bool strike(Frame& innermost);

/// Of one of the frame's variables, by its number in the unit.
std::uintptr_t addressOf(const Frame& frame, std::uint32_t variable);
std::uintptr_t addressOfGlobal(const Unit& unit, std::uint32_t variable);

/// False, and no fault, if either range is not there or the target is read-only.
bool tryCopy(void* to, const void* from, std::size_t bytes);

} // namespace tacit::runtime::inject

// What the overlay's code calls.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
void __tacit_fault_enter(tacit::wire::fault::Frame* frame, const tacit::wire::fault::Unit* unit);
void __tacit_fault_step(tacit::wire::fault::Frame* frame, std::uint32_t site);
void __tacit_fault_leave(tacit::wire::fault::Frame* frame);
void __tacit_fault_allocated(const char* block, std::uint64_t bytes);
void __tacit_fault_allocated_string(const char* block);
void __tacit_fault_freed(const char* block);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
