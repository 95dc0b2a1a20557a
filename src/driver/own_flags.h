// The flags that the wrappers keep from clang. The manual lists them.
#pragma once

#include <array>
#include <string_view>

namespace tacit::driver {

struct OwnFlag {
  std::string_view name;
  /// Empty if it takes none.
  std::string_view value;
  std::string_view help;
};

inline constexpr auto kOwnFlags = std::to_array<OwnFlag>({
    {"--tacit-only", "GLOB", "Probe only the files or functions that match"},
    {"--tacit-skip", "GLOB", "Do not probe the files or functions that match"},
    {"--tacit-paths", "", "Record branches only: the light build to ship to users"},
    {"--tacit-screen", "FILE", "Like --tacit-paths, and screen the points listed in FILE"},
    {"--tacit-spec", "SPEC", "Also record each value that the spec names"},
    {"--tacit-enforce", "SPEC", "Compile the spec's checks in, to run without tacit"},
    {"--tacit-checks", "all|functions|loops", "Which of the spec's checks to compile in"},
    {"--tacit-harden", "", "Also check the variables of the spec's functions for flipped bits"},
    {"--tacit-left-out", "FILE", "List in FILE the lines that could not be compiled in"},
    {"--tacit-inject", "", "Add fault-injection sites, for tacit inject"},
});

} // namespace tacit::driver
