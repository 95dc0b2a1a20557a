// An executable or shared library: the bitcode that the pass left in it, and its symbols.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tacit::symbolic {

struct Binary {
  struct Symbol {
    std::uint64_t address = 0;
    /// Which object file a local symbol is from. Zero for a global one.
    unsigned file = 0;
  };
  struct Copy {
    std::string bitcode;
    unsigned file = 0;
  };

  std::string path;
  bool isExecutable = false;
  std::vector<Copy> copies;
  std::multimap<std::string, Symbol, std::less<>> symbols;

  /// The symbol of that object file, or the global one for file zero.
  std::optional<std::uint64_t> addressIn(unsigned file, std::string_view name) const;
  /// For a symbol that the linker has made local, and listed apart from its object file.
  std::optional<std::uint64_t> addressOfOnly(std::string_view name) const;
};

/// The program, and then the libraries that it loads, in the loader's order. Throws `Error`.
std::vector<Binary> binariesOf(const std::string& program);

} // namespace tacit::symbolic
