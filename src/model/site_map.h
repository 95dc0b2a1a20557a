// Where faults can strike in a module, and what its code costs there.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tacit::model {

/// Work is in rough machine instructions, for one execution.
struct SiteMap {
  struct Function {
    std::string name;
    std::string file;
    std::uint32_t line = 0;
    /// What a `steady` line can name in it.
    std::vector<std::string> steadyNames;
    /// Those that `--tacit-harden` checks, since they need no evidence from runs.
    std::vector<std::string> impliedNames;
  };

  /// A basic block.
  struct Site {
    std::uint32_t function = 0;
    std::uint32_t line = 0;
    std::uint32_t work = 0;
    /// What it takes to keep the shadow of memory up to date, once any function checks against it.
    std::uint32_t shadowWork = 0;
    /// What it takes to watch for frees, once the spec has any claim.
    std::uint32_t freeWork = 0;
    /// What each of the function's `steadyNames` adds, by its index.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> steadyWork;
  };

  std::vector<Function> functions;
  std::vector<Site> sites;
};

std::string encode(const SiteMap& map);
/// Adds an encoded map after what `map` has. Throws `Error` if it is damaged.
void appendSites(SiteMap& map, std::string_view bytes);

} // namespace tacit::model
