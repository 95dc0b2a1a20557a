#include "annotate/libclang.h"

#include "base/error.h"

#include <dlfcn.h>

namespace tacit::annotate {

void* libclangSymbol(const char* name) {
  static void* const library = dlopen(TACIT_LIBCLANG, RTLD_LAZY | RTLD_LOCAL);
  void* symbol = library == nullptr ? nullptr : dlsym(library, name);
  if (symbol == nullptr) throw Error("cannot load " TACIT_LIBCLANG "; install libclang1-19");
  return symbol;
}

std::string taken(CXString text) {
  const char* bytes = LIBCLANG(getCString)(text);
  std::string copy = bytes == nullptr ? "" : bytes;
  LIBCLANG(disposeString)(text);
  return copy;
}

CXCursorKind kindOf(CXCursor cursor) { return LIBCLANG(getCursorKind)(cursor); }
std::string nameOf(CXCursor cursor) { return taken(LIBCLANG(getCursorSpelling)(cursor)); }
std::string spellingOf(CXType type) { return taken(LIBCLANG(getTypeSpelling)(type)); }
CXType typeOf(CXCursor cursor) { return LIBCLANG(getCursorType)(cursor); }
CXType canonical(CXType type) { return LIBCLANG(getCanonicalType)(type); }
CXCursor parentOf(CXCursor cursor) { return LIBCLANG(getCursorSemanticParent)(cursor); }

std::vector<CXCursor> childrenOf(CXCursor cursor) {
  std::vector<CXCursor> children;
  const auto add = [](CXCursor child, CXCursor, CXClientData list) {
    static_cast<std::vector<CXCursor>*>(list)->push_back(child);
    return CXChildVisit_Continue;
  };
  LIBCLANG(visitChildren)(cursor, add, &children);
  return children;
}

bool isInSystemHeader(CXCursor cursor) {
  return LIBCLANG(Location_isInSystemHeader)(LIBCLANG(getCursorLocation)(cursor)) != 0;
}

bool isClass(CXCursor cursor) {
  const CXCursorKind kind = kindOf(cursor);
  return kind == CXCursor_StructDecl || kind == CXCursor_ClassDecl || kind == CXCursor_UnionDecl ||
         kind == CXCursor_ClassTemplate || kind == CXCursor_ClassTemplatePartialSpecialization;
}

std::string qualifiedNameOf(CXCursor cursor) {
  if (LIBCLANG(isDeclaration)(kindOf(cursor)) == 0) return {};
  std::string outer = qualifiedNameOf(parentOf(cursor));
  std::string name = nameOf(cursor);
  if (kindOf(cursor) == CXCursor_Constructor || kindOf(cursor) == CXCursor_Destructor)
    name = name.substr(0, name.find('<'));
  const bool isSilent = name.empty() || LIBCLANG(Cursor_isAnonymous)(cursor) != 0 ||
                        LIBCLANG(Cursor_isInlineNamespace)(cursor) != 0;
  if (isSilent) return outer;
  return outer.empty() ? name : outer + "::" + name;
}

std::string privateTo(CXCursor member) {
  const CX_CXXAccessSpecifier access = LIBCLANG(getCXXAccessSpecifier)(member);
  return access == CX_CXXPrivate || access == CX_CXXProtected ? qualifiedNameOf(parentOf(member))
                                                              : "";
}

std::size_t offsetOf(CXSourceLocation location) {
  unsigned offset = 0;
  LIBCLANG(getExpansionLocation)(location, nullptr, nullptr, nullptr, &offset);
  return offset;
}

std::size_t beginOf(CXCursor cursor) {
  return offsetOf(LIBCLANG(getRangeStart)(LIBCLANG(getCursorExtent)(cursor)));
}

std::size_t endOf(CXCursor cursor) {
  return offsetOf(LIBCLANG(getRangeEnd)(LIBCLANG(getCursorExtent)(cursor)));
}

std::optional<bool> constantTruthOf(CXCursor expression) {
  if (LIBCLANG(isExpression)(kindOf(expression)) == 0) return std::nullopt;
  CXEvalResult result = LIBCLANG(Cursor_Evaluate)(expression);
  if (result == nullptr) return std::nullopt;
  std::optional<bool> truth;
  if (LIBCLANG(EvalResult_getKind)(result) == CXEval_Int)
    truth = LIBCLANG(EvalResult_getAsLongLong)(result) != 0;
  LIBCLANG(EvalResult_dispose)(result);
  return truth;
}

} // namespace tacit::annotate
