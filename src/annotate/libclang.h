// Clang's C interface, loaded on first use.
#pragma once

#include <clang-c/CXCompilationDatabase.h>
#include <clang-c/Index.h>

#include <optional>
#include <string>
#include <vector>

/// The function `clang_<name>`.
#define LIBCLANG(name) (::tacit::annotate::loaded<decltype(&clang_##name), "clang_" #name>())

namespace tacit::annotate {

/// Throws `Error` if the library is missing.
void* libclangSymbol(const char* name);

template <std::size_t Size>
struct SymbolName {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a literal deduces only to an array.
  constexpr SymbolName(const char (&name)[Size]) { std::char_traits<char>::copy(text, name, Size); }
  char text[Size]{}; // NOLINT(modernize-avoid-c-arrays)
};

template <typename Pointer, SymbolName Name>
Pointer loaded() {
  static const auto function = reinterpret_cast<Pointer>(libclangSymbol(Name.text));
  return function;
}

/// Disposes of `text`.
std::string taken(CXString text);

CXCursorKind kindOf(CXCursor cursor);
std::string nameOf(CXCursor cursor);
std::string spellingOf(CXType type);
CXType typeOf(CXCursor cursor);
CXType canonical(CXType type);
CXCursor parentOf(CXCursor cursor);
std::vector<CXCursor> childrenOf(CXCursor cursor);
bool isInSystemHeader(CXCursor cursor);
bool isClass(CXCursor cursor);
/// With its namespaces and classes, but without template arguments.
std::string qualifiedNameOf(CXCursor cursor);
/// Its class, unless it is public.
std::string privateTo(CXCursor member);

/// Of code from a macro, these give where the macro is used.
std::size_t offsetOf(CXSourceLocation location);
std::size_t beginOf(CXCursor cursor);
std::size_t endOf(CXCursor cursor);

/// The value of a condition that is constant.
std::optional<bool> constantTruthOf(CXCursor expression);

} // namespace tacit::annotate
