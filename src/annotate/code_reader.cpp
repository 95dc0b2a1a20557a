#include "annotate/code_reader.h"

#include "annotate/calls.h"
#include "annotate/tokens.h"
#include "model/spelling.h"

#include <utility>

namespace tacit::annotate {
namespace {

/// `Unknown` for `=` and the comma.
model::Op operatorOf(CXCursor binary) {
  std::string symbol =
      taken(LIBCLANG(getBinaryOperatorKindSpelling)(LIBCLANG(getCursorBinaryOperatorKind)(binary)));
  if (kindOf(binary) == CXCursor_CompoundAssignOperator) symbol.pop_back();
  const auto* const found =
      std::ranges::find(model::kBinaryOperators, symbol, &model::BinaryOperator::symbol);
  return found == model::kBinaryOperators.end() ? model::Op::Unknown : found->op;
}

/// Clang would also fold `f(), 1` and drop the call, so this is only for leaves.
std::optional<Int> integerIn(CXCursor leaf) {
  CXEvalResult result = LIBCLANG(Cursor_Evaluate)(leaf);
  if (result == nullptr) return std::nullopt;
  std::optional<Int> value;
  if (LIBCLANG(EvalResult_getKind)(result) == CXEval_Int)
    value = LIBCLANG(EvalResult_isUnsignedInt)(result) != 0
                ? Int{LIBCLANG(EvalResult_getAsUnsigned)(result)}
                : Int{LIBCLANG(EvalResult_getAsLongLong)(result)};
  LIBCLANG(EvalResult_dispose)(result);
  return value;
}

class CodeReader {
public:
  CodeReader(std::string_view text, TypeTable& types) : text_(text), types_(types) {}

  Listing read(CXCursor function) {
    scopeEnd_ = endOf(function);
    for (int i = 0; i < LIBCLANG(Cursor_getNumArguments)(function); ++i)
      declare(LIBCLANG(Cursor_getArgument)(function, i));
    if (const std::vector<CXCursor> parts = childrenOf(function); !parts.empty())
      listing_.body = code(parts.back());
    return std::move(listing_);
  }

private:
  using Kind = Code::Kind;

  Code node(Kind kind, CXCursor cursor, std::vector<Code> parts = {}) {
    return {.kind = kind, .type = types_.of(typeOf(cursor)), .parts = std::move(parts)};
  }

  Code whole(Kind kind, CXCursor cursor) {
    Code made = node(kind, cursor);
    for (const CXCursor part : childrenOf(cursor))
      if (LIBCLANG(isReference)(kindOf(part)) == 0) made.parts.push_back(code(part));
    return made;
  }

  Code code(CXCursor cursor) {
    switch (kindOf(cursor)) {
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_UnaryExpr: return constant(cursor);
    case CXCursor_DeclRefExpr: return named(cursor);
    case CXCursor_MemberRefExpr: return member(cursor);
    case CXCursor_ArraySubscriptExpr: return subscript(cursor);
    case CXCursor_UnaryOperator: return unary(cursor);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: return binary(cursor);
    case CXCursor_ParenExpr: return code(childrenOf(cursor).front());
    case CXCursor_UnexposedExpr:
    case CXCursor_CStyleCastExpr: return conversion(cursor);
    case CXCursor_CallExpr: return call(cursor);
    case CXCursor_VarDecl: return declaration(cursor);
    case CXCursor_IfStmt:
    case CXCursor_ConditionalOperator: {
      Code choice = whole(Kind::Conditional, cursor);
      choice.parts.resize(3);
      return choice;
    }
    case CXCursor_CompoundStmt:
    case CXCursor_ForStmt: return scoped(cursor);
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt: return loop(cursor);
    case CXCursor_SwitchStmt: return whole(Kind::Switch, cursor);
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt: return node(Kind::Case, cursor, {code(childrenOf(cursor).back())});
    case CXCursor_LabelStmt: return whole(Kind::Label, cursor);
    case CXCursor_BreakStmt: return node(Kind::Break, cursor);
    case CXCursor_ContinueStmt: return node(Kind::Continue, cursor);
    case CXCursor_ReturnStmt:
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt: return whole(Kind::Leave, cursor);
    case CXCursor_GCCAsmStmt: return node(Kind::Assembly, cursor);
    default: break;
    }
    return LIBCLANG(isDeclaration)(kindOf(cursor)) != 0 ? Code() : whole(Kind::Block, cursor);
  }

  Code constant(CXCursor cursor) {
    const std::optional<Int> value = integerIn(cursor);
    Code made = node(value ? Kind::Constant : Kind::Block, cursor);
    made.value = value.value_or(0);
    return made;
  }

  Code declare(CXCursor declaration) {
    Local local{types_.variable(declaration)};
    local.isStatic = LIBCLANG(Cursor_getStorageClass)(declaration) == CX_SC_Static;
    local.isInRegister = local.type->isScalar() && !local.isStatic && !local.type->isVolatile;
    local.scope = {beginOf(declaration), scopeEnd_};
    listing_.locals.push_back(std::move(local));
    declarations_.push_back(declaration);
    return localAt(declarations_.size() - 1);
  }

  Code localAt(std::size_t slot) const {
    return {.kind = Kind::Local, .type = listing_.locals[slot].type, .value = slot};
  }

  Code declaration(CXCursor cursor) {
    if (LIBCLANG(Cursor_getStorageClass)(cursor) == CX_SC_Extern) return {};
    Code variable = declare(cursor);
    if (listing_.locals.back().isStatic) return {};
    const CXCursor first = LIBCLANG(Cursor_getVarDeclInitializer)(cursor);
    return node(Kind::Assign, cursor,
                {std::move(variable), LIBCLANG(Cursor_isNull)(first) != 0 ? Code() : code(first)});
  }

  Code named(CXCursor use) {
    const CXCursor declared = LIBCLANG(getCursorReferenced)(use);
    if (kindOf(declared) == CXCursor_EnumConstantDecl) return constant(use);
    if (kindOf(declared) == CXCursor_FunctionDecl) return node(Kind::Block, use);
    for (std::size_t slot = declarations_.size(); slot-- > 0;)
      if (LIBCLANG(equalCursors)(declarations_[slot], declared) != 0) return localAt(slot);
    Code global = node(Kind::Global, use);
    global.text = nameOf(declared);
    if (LIBCLANG(getCursorLinkage)(declared) != CXLinkage_External)
      listing_.privateGlobals.insert(global.text);
    return global;
  }

  Code member(CXCursor cursor) {
    Code made = whole(Kind::Member, cursor);
    if (made.parts.size() != 1) return node(Kind::Block, cursor, std::move(made.parts));
    Code& object = made.parts.front();
    if (object.type != nullptr && object.type->target != nullptr)
      object = {.kind = Kind::Deref, .type = object.type->target, .parts = {object}};
    // The fields of a nameless member count as those of its owner.
    if (LIBCLANG(Cursor_isAnonymousRecordDecl)(
            LIBCLANG(getTypeDeclaration)(canonical(typeOf(cursor)))) != 0)
      return object;
    made.text = nameOf(cursor);
    return made;
  }

  Code subscript(CXCursor cursor) {
    Code sum = whole(Kind::Operator, cursor);
    sum.op = model::Op::Add;
    return node(Kind::Deref, cursor, {std::move(sum)});
  }

  /// With its address, other names can reach a local.
  void expose(const Code& object) {
    if (object.is(Kind::Local))
      listing_.locals[static_cast<std::size_t>(object.value)].isInRegister = false;
  }

  Code unary(CXCursor cursor) {
    Code made = whole(Kind::Operator, cursor);
    const auto stepped = [&](Kind kind, model::Op op) {
      made.kind = kind;
      made.op = op;
      made.parts.push_back({.kind = Kind::Constant, .type = made.type, .value = 1});
    };
    switch (LIBCLANG(getCursorUnaryOperatorKind)(cursor)) {
    case CXUnaryOperator_PostInc: stepped(Kind::PostAssign, model::Op::Add); break;
    case CXUnaryOperator_PostDec: stepped(Kind::PostAssign, model::Op::Sub); break;
    case CXUnaryOperator_PreInc: stepped(Kind::Assign, model::Op::Add); break;
    case CXUnaryOperator_PreDec: stepped(Kind::Assign, model::Op::Sub); break;
    case CXUnaryOperator_Deref: made.kind = Kind::Deref; break;
    case CXUnaryOperator_Minus: made.op = model::Op::Negate; break;
    case CXUnaryOperator_LNot: made.op = model::Op::Not; break;
    case CXUnaryOperator_AddrOf:
      made.kind = Kind::AddressOf;
      expose(made.parts.front());
      break;
    default: made.kind = Kind::Block;
    }
    return made;
  }

  Code binary(CXCursor cursor) {
    const bool assigns = kindOf(cursor) == CXCursor_CompoundAssignOperator ||
                         LIBCLANG(getCursorBinaryOperatorKind)(cursor) == CXBinaryOperator_Assign;
    Code made = whole(assigns ? Kind::Assign : Kind::Operator, cursor);
    made.op = operatorOf(cursor);
    if (!assigns && made.op == model::Op::Unknown) made.kind = Kind::Block;
    return made;
  }

  Code conversion(CXCursor cursor) {
    Code made = whole(Kind::Conversion, cursor);
    // `va_arg`, atomic operations and `a ?: b` are unexposed too.
    if (made.parts.size() != 1 || made.parts.front().type == nullptr) made.kind = Kind::Block;
    return made;
  }

  Code call(CXCursor cursor) {
    Code made = whole(Kind::Call, cursor);
    const CXCursor callee = LIBCLANG(getCursorReferenced)(bare(childrenOf(cursor).front()));
    if (kindOf(callee) != CXCursor_FunctionDecl) return made;
    made.parts.erase(made.parts.begin());
    made.text = nameOf(callee);
    made.callee = taken(LIBCLANG(getCursorUSR)(callee));
    // What `longjmp` leaves behind is still seen.
    if (hasWord(spellingOf(typeOf(callee)), "noreturn") && isInSystemHeader(callee) &&
        !made.text.ends_with("longjmp"))
      made.kind = Kind::Leave;
    return made;
  }

  Code scoped(CXCursor cursor) {
    const std::size_t outer = std::exchange(scopeEnd_, endOf(cursor));
    Code made = kindOf(cursor) == CXCursor_ForStmt ? forLoop(cursor) : whole(Kind::Block, cursor);
    scopeEnd_ = outer;
    return made;
  }

  Code loop(CXCursor cursor) {
    Code made = whole(kindOf(cursor) == CXCursor_DoStmt ? Kind::DoLoop : Kind::Loop, cursor);
    if (made.is(Kind::DoLoop)) std::swap(made.parts[0], made.parts[1]);
    made.parts.resize(3);
    made.value = beginOf(cursor);
    return made;
  }

  /// Clang leaves out the empty parts of the heading, so only the semicolons tell which remain.
  Code forLoop(CXCursor cursor) {
    const std::vector<CXCursor> parts = childrenOf(cursor);
    const Token keyword = tokenAt(text_, beginOf(cursor));
    const auto first = keyword.text == "for"
                           ? findSymbol(text_, codeAt(text_, keyword.end()).end(), ';')
                           : std::nullopt;
    const auto second = first ? findSymbol(text_, *first + 1, ';') : std::nullopt;
    Code start;
    Code made{.kind = Kind::Loop, .value = beginOf(cursor), .parts = std::vector<Code>(3)};
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
      const std::size_t begin = beginOf(parts[i]);
      const bool isFull = parts.size() == 4;
      if (isFull ? i == 0 : second && begin <= *first)
        start = code(parts[i]);
      else if (isFull ? i == 1 : second && begin < *second)
        made.parts[0] = code(parts[i]);
      else
        made.parts[isFull || second ? 2 : 0].parts.push_back(code(parts[i]));
    }
    made.parts[1] = code(parts.back());
    return {.parts = {std::move(start), std::move(made)}};
  }

  std::string_view text_;
  TypeTable& types_;
  Listing listing_;
  /// One for each local.
  std::vector<CXCursor> declarations_;
  std::size_t scopeEnd_ = 0;
};

} // namespace

Listing readListing(CXCursor function, std::string_view text, TypeTable& types) {
  return CodeReader(text, types).read(function);
}

} // namespace tacit::annotate
