#include "annotate/calls.h"

namespace tacit::annotate {
namespace {

bool isDeallocator(const std::string& name) {
  static const std::set<std::string> names{
      "free",   "realloc",  "reallocarray", "munmap",          "mremap",
      "fclose", "closedir", "freeaddrinfo", "operator delete", "operator delete[]"};
  return names.contains(name);
}

/// What a pointer is computed from: the base of an offset, or a local's first value.
std::optional<CXCursor> originOf(CXCursor pointer) {
  if (kindOf(pointer) == CXCursor_BinaryOperator) return bare(childrenOf(pointer).front());
  const CXCursor variable = LIBCLANG(getCursorReferenced)(pointer);
  if (kindOf(pointer) != CXCursor_DeclRefExpr || kindOf(variable) != CXCursor_VarDecl)
    return std::nullopt;
  const CXCursor first = LIBCLANG(Cursor_getVarDeclInitializer)(variable);
  // A variable may be initialised from itself.
  const bool isAbove = LIBCLANG(Cursor_isNull)(first) == 0 && endOf(first) < beginOf(pointer);
  return isAbove ? std::optional(bare(first)) : std::nullopt;
}

void addPointer(Call& call, const SourceType* given, CXCursor source, TypeTable& types) {
  const SourceType* original = types.of(typeOf(source));
  // The address of a variable or field is not that of an allocation.
  const bool isAddress = kindOf(source) == CXCursor_UnaryOperator &&
                         LIBCLANG(getCursorUnaryOperatorKind)(source) == CXUnaryOperator_AddrOf;
  if (!given->is(SourceType::Kind::Pointer) || original->target == nullptr || isAddress) return;
  call.arguments.push_back({.pointee = original->target,
                            .isThis = kindOf(source) == CXCursor_CXXThisExpr,
                            .asConst = given->target->isConst,
                            .asVoid = given->target->is(SourceType::Kind::Void)});
  if (const std::optional<CXCursor> origin = originOf(source))
    addPointer(call, given, *origin, types);
}

void addArgument(Call& call, CXCursor argument, TypeTable& types) {
  addPointer(call, types.of(typeOf(argument)), bare(argument), types);
}

std::optional<Call::Kind> kindOfCall(CXCursor callee) {
  const CXCursorKind kind = kindOf(callee);
  const bool isMember = kind >= CXCursor_Constructor && kind <= CXCursor_ConversionFunction;
  if (kind != CXCursor_FunctionDecl && kind != CXCursor_CXXMethod && !isMember)
    return Call::Kind::Unknown;
  const std::string name = nameOf(callee);
  if (isDeallocator(name)) return Call::Kind::Frees;
  if (LIBCLANG(CXXMethod_isVirtual)(callee) != 0) return Call::Kind::Unknown;
  if (name.starts_with("__builtin_") || LIBCLANG(CXXMethod_isDefaulted)(callee) != 0)
    return std::nullopt;
  if (!isInSystemHeader(LIBCLANG(getCanonicalCursor)(callee))) return Call::Kind::Direct;
  const bool changes = kind == CXCursor_CXXMethod && LIBCLANG(CXXMethod_isConst)(callee) == 0;
  return changes ? std::optional(Call::Kind::Library) : std::nullopt;
}

} // namespace

CXCursor bare(CXCursor expression) {
  const CXCursorKind kind = kindOf(expression);
  const bool isWrapper = kind == CXCursor_UnexposedExpr || kind == CXCursor_ParenExpr ||
                         kind == CXCursor_CStyleCastExpr ||
                         (kind >= CXCursor_CXXStaticCastExpr && kind <= CXCursor_CXXConstCastExpr);
  const std::vector<CXCursor> children =
      isWrapper ? childrenOf(expression) : std::vector<CXCursor>();
  return children.empty() ? expression : bare(children.back());
}

std::optional<Call> readCall(CXCursor expression, TypeTable& types) {
  if (kindOf(expression) == CXCursor_CXXDeleteExpr) {
    Call call{.kind = Call::Kind::Frees};
    for (const CXCursor operand : childrenOf(expression)) addArgument(call, operand, types);
    return call;
  }
  const CXCursor callee = LIBCLANG(getCursorReferenced)(expression);
  const std::optional<Call::Kind> kind = kindOfCall(callee);
  if (!kind) return std::nullopt;
  const CXCursor pattern = LIBCLANG(getSpecializedCursorTemplate)(callee);
  const bool isInstance = LIBCLANG(Cursor_isNull)(pattern) == 0;
  Call call{.kind = *kind, .callee = taken(LIBCLANG(getCursorUSR)(isInstance ? pattern : callee))};
  for (int i = 0; i < LIBCLANG(Cursor_getNumArguments)(expression); ++i)
    addArgument(call, LIBCLANG(Cursor_getArgument)(expression, i), types);
  return call;
}

} // namespace tacit::annotate
