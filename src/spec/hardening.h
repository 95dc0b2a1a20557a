// The lines of a spec that guard against faults of the hardware, not of the code.
#pragma once

#include "spec/cursor.h"
#include "spec/spec.h"

namespace tacit::spec {

/// In a `steady` line, it stands for all that the function reads through pointers, and for the
/// globals, arrays and records that it reads.
inline constexpr std::string_view kAllMemory = "*";

/// In place of the function, it says that the line names globals.
inline constexpr std::string_view kEveryFunction = "*";
/// Before the name of a global, where that is listed among the names of a function.
inline constexpr std::string_view kGlobalMark = "::";

/// What follows the word `steady`.
Steady readSteady(Cursor& in);
std::string steadyText(const Steady& steady);

/// Those that `--tacit-harden` guards: each that has an entry, by its present name.
std::set<std::string> functionsOf(const Spec& spec);

/// Like `idOf`, for one name of a `steady` line.
std::string steadyId(std::string_view function, std::string_view name);

} // namespace tacit::spec
