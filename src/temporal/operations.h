// The list of a library's operations, from which `tacit harness` writes a test.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tacit::temporal {

/// C or C++ as the user wrote it.
struct Snippet {
  std::size_t line = 0;
  std::string code;
  /// A condition, or empty.
  std::string guard{};
};

struct Operations {
  std::string path;
  /// Directives and state, for file scope.
  std::vector<Snippet> prelude{};
  std::vector<Snippet> setup{};
  std::vector<Snippet> steps{};
  std::vector<Snippet> teardown{};
};

/// Throws `Error`.
Operations parseOperations(std::string_view text, const std::string& path);

} // namespace tacit::temporal
