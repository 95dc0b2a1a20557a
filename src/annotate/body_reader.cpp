#include "annotate/body_reader.h"

#include "annotate/calls.h"
#include "annotate/tokens.h"

#include <span>

namespace tacit::annotate {
namespace {

bool isLoop(CXCursorKind kind) {
  return kind == CXCursor_ForStmt || kind == CXCursor_WhileStmt || kind == CXCursor_DoStmt ||
         kind == CXCursor_CXXForRangeStmt;
}

bool hasContinue(CXCursor statement) {
  if (kindOf(statement) == CXCursor_ContinueStmt) return true;
  return !isLoop(kindOf(statement)) && std::ranges::any_of(childrenOf(statement), hasContinue);
}

bool canComplete(CXCursor statement) {
  const std::vector<CXCursor> parts = childrenOf(statement);
  switch (kindOf(statement)) {
  case CXCursor_ReturnStmt:
  case CXCursor_BreakStmt:
  case CXCursor_GotoStmt:
  case CXCursor_CXXThrowExpr: return false;
  case CXCursor_LabelStmt:
  case CXCursor_CompoundStmt: return parts.empty() || canComplete(parts.back());
  case CXCursor_IfStmt:
    return parts.size() < 3 || std::ranges::any_of(std::span(parts).last(2), canComplete);
  case CXCursor_CallExpr:
    return !hasWord(spellingOf(typeOf(LIBCLANG(getCursorReferenced)(statement))), "noreturn");
  default: return true;
  }
}

class BodyReader {
public:
  BodyReader(std::string_view text, TypeTable& types) : text_(text), types_(types) {}

  Body read(CXCursor function) {
    for (const CXCursor part : childrenOf(function)) visit(part, CXCursor_FunctionDecl);
    for (const auto& [label, around] : jumps_)
      if (const auto inside = labels_.find(label); inside != labels_.end())
        isTangled_ = isTangled_ || !std::ranges::includes(around, inside->second);
    if (isTangled_)
      for (Loop& loop : body_.loops)
        loop.obstacle = "jumps make the function's loops hard to number";
    return std::move(body_);
  }

private:
  void visit(CXCursor cursor, CXCursorKind parent) {
    const CXCursorKind kind = kindOf(cursor);
    if (kind == CXCursor_LambdaExpr) body_.calls.emplace_back();
    if (kind == CXCursor_LambdaExpr || isClass(cursor)) return;
    if (kind == CXCursor_ParmDecl && parent != CXCursor_FunctionDecl) return;
    note(cursor, parent);
    const std::size_t outer = scope_.size();
    const std::vector<CXCursor> parts = childrenOf(cursor);
    if (kind == CXCursor_SwitchStmt) switches_.push_back(open_.size());
    if (isLoop(kind))
      visitLoop(cursor, parts);
    else if (kind == CXCursor_IfStmt)
      visitIf(parts);
    else
      for (const CXCursor part : parts) visit(part, kind == CXCursor_ParenExpr ? parent : kind);
    if (kind == CXCursor_SwitchStmt) switches_.pop_back();
    if (kind != CXCursor_DeclStmt && kind != CXCursor_LabelStmt) scope_.resize(outer);
  }

  /// The compiler emits no code, and so no loop, for a branch that a constant rules out.
  void visitIf(const std::vector<CXCursor>& parts) {
    const std::optional<bool> truth = constantTruthOf(parts.front());
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const std::size_t loops = body_.loops.size();
      visit(parts[i], CXCursor_IfStmt);
      if (truth && i == (*truth ? 2 : 1)) body_.loops.resize(loops);
    }
  }

  void note(CXCursor cursor, CXCursorKind parent) {
    switch (kindOf(cursor)) {
    case CXCursor_VarDecl:
      if (LIBCLANG(Cursor_getStorageClass)(cursor) == CX_SC_Static)
        body_.staticLocals.insert(nameOf(cursor));
      else if (LIBCLANG(Cursor_isNull)(LIBCLANG(Cursor_getVarDeclInitializer)(cursor)) != 0 &&
               canonical(typeOf(cursor)).kind == CXType_Record)
        raw_[nameOf(cursor)].clear();
      [[fallthrough]];
    case CXCursor_ParmDecl: scope_.push_back(types_.variable(cursor)); break;
    case CXCursor_ReturnStmt: noteReturn(cursor); break;
    case CXCursor_CallExpr:
    case CXCursor_CXXDeleteExpr:
      body_.callsSetjmp = body_.callsSetjmp || nameOf(cursor).ends_with("setjmp");
      if (auto call = readCall(cursor, types_)) body_.calls.push_back(std::move(*call));
      noteRawArguments(cursor);
      break;
    case CXCursor_DeclRefExpr:
      // A plain read is an implicit cast, which libclang does not expose.
      if (parent != CXCursor_UnexposedExpr) body_.changedVariables.insert(nameOf(cursor));
      if (parent != CXCursor_MemberRefExpr) raw_.erase(nameOf(cursor));
      break;
    case CXCursor_MemberRefExpr: noteField(cursor, parent); break;
    case CXCursor_LabelStmt: labels_.emplace(nameOf(cursor), open_); break;
    case CXCursor_LabelRef:
      isTangled_ = isTangled_ || labels_.contains(nameOf(cursor)) || parent != CXCursor_GotoStmt;
      jumps_.emplace_back(nameOf(cursor), open_);
      break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt: isTangled_ = isTangled_ || switches_.back() != open_.size(); break;
    default: break;
    }
  }

  void noteRawArguments(CXCursor call) {
    for (int i = 0; i < LIBCLANG(Cursor_getNumArguments)(call); ++i) {
      const CXCursor argument = bare(LIBCLANG(Cursor_getArgument)(call, i));
      if (kindOf(argument) != CXCursor_UnaryOperator) continue;
      const CXCursor object = childrenOf(argument).front();
      if (const auto raw = raw_.find(nameOf(object));
          raw != raw_.end() && kindOf(object) == CXCursor_DeclRefExpr)
        body_.rawArguments.push_back(
            {taken(LIBCLANG(getCursorUSR)(LIBCLANG(getCursorReferenced)(call))),
             static_cast<std::size_t>(i), raw->second});
    }
  }

  void noteField(CXCursor access, CXCursorKind parent) {
    const std::vector<CXCursor> parts = childrenOf(access);
    if (parts.empty() || kindOf(bare(parts.front())) != CXCursor_DeclRefExpr) return;
    const CXCursor object = LIBCLANG(getCursorReferenced)(bare(parts.front()));
    if (const auto raw = raw_.find(nameOf(object)); raw != raw_.end())
      raw->second.insert(nameOf(access));
    const bool isFirst = touched_.emplace(nameOf(object), nameOf(access)).second;
    const bool isRead = parent == CXCursor_UnexposedExpr && types_.of(typeOf(access))->isScalar();
    if (isFirst && isRead && kindOf(object) == CXCursor_ParmDecl)
      body_.readParameters.insert(nameOf(object));
  }

  void noteReturn(CXCursor statement) {
    const Token keyword = tokenAt(text_, beginOf(statement));
    const std::optional<std::size_t> end = findSymbol(text_, keyword.end(), ';');
    const std::vector<CXCursor> value = childrenOf(statement);
    if (!value.empty() && returnsClassParameter(value.front())) body_.resistsLambda = true;
    const bool isOdd = !value.empty() && (canonical(typeOf(value.front())).kind == CXType_Void ||
                                          codeAt(text_, keyword.end()).text == "{");
    body_.returnsOddly = body_.returnsOddly || isOdd;
    if (keyword.text != "return" || !end || isOdd)
      ++body_.hiddenReturns;
    else
      body_.returns.push_back({keyword.begin, value.empty() ? std::nullopt : end});
  }

  /// A function moves such a parameter, but a lambda would copy it.
  bool returnsClassParameter(CXCursor value) const {
    const CXCursor inner = bare(value);
    if (kindOf(inner) == CXCursor_CallExpr && childrenOf(inner).size() == 1)
      return returnsClassParameter(childrenOf(inner).front());
    const CXCursor variable = LIBCLANG(getCursorReferenced)(inner);
    return kindOf(inner) == CXCursor_DeclRefExpr && kindOf(variable) == CXCursor_ParmDecl &&
           canonical(typeOf(variable)).kind == CXType_Record &&
           LIBCLANG(isPODType)(typeOf(variable)) == 0;
  }

  void visitLoop(CXCursor statement, const std::vector<CXCursor>& parts) {
    const CXCursorKind kind = kindOf(statement);
    const std::size_t inner = kind == CXCursor_DoStmt ? 0 : parts.size() - 1;
    const bool isOnce = (kind == CXCursor_DoStmt || kind == CXCursor_WhileStmt) &&
                        constantTruthOf(parts[inner == 0 ? 1 : 0]) == false;
    const bool repeats = !isOnce && (canComplete(parts[inner]) || hasContinue(parts[inner]));
    const std::size_t outer = scope_.size();
    for (std::size_t i = 0; i < inner; ++i) visit(parts[i], kind);
    if (repeats) {
      Loop loop = located(statement, parts, parts[inner]);
      loop.variables = scope_;
      // The element has no value yet at the head, and hides any namesake.
      if (kind == CXCursor_CXXForRangeStmt)
        for (Variable& element : std::span(loop.variables).subspan(outer)) element.type = nullptr;
      body_.loops.push_back(std::move(loop));
      open_.push_back(++loopsSeen_);
    }
    for (std::size_t i = inner; i < parts.size(); ++i) visit(parts[i], kind);
    if (repeats) open_.pop_back();
  }

  std::optional<std::size_t> pastStatement(CXCursor statement) const {
    const CXCursorKind kind = kindOf(statement);
    const bool endsInStatement = (isLoop(kind) && kind != CXCursor_DoStmt) ||
                                 kind == CXCursor_IfStmt || kind == CXCursor_SwitchStmt;
    if (endsInStatement) return pastStatement(childrenOf(statement).back());
    const std::size_t end = endOf(statement);
    if (kind == CXCursor_CompoundStmt || kind == CXCursor_NullStmt) return end;
    const std::optional<std::size_t> semicolon = findSymbol(text_, end, ';');
    return semicolon ? std::optional(*semicolon + 1) : std::nullopt;
  }

  Loop located(CXCursor statement, const std::vector<CXCursor>& parts, CXCursor inner) const {
    const Token keyword = tokenAt(text_, beginOf(statement));
    const std::optional<std::size_t> end = pastStatement(statement);
    const std::optional<std::size_t> bodyEnd = pastStatement(inner);
    if ((keyword.text != "for" && keyword.text != "while" && keyword.text != "do") || !end ||
        !bodyEnd)
      return {.obstacle = "the loop comes from a macro"};
    const std::size_t line = startOfLine(text_, keyword.begin);
    const Token above = tokenAt(text_, startOfLine(text_, line == 0 ? 0 : line - 1));
    Loop loop{.whole = {keyword.begin, *end},
              .body = beginOf(inner),
              .bodyEnd = *bodyEnd,
              .followsPragma = above.text == "#" && tokenAt(text_, above.end()).text == "pragma"};
    if (kindOf(statement) != CXCursor_ForStmt && kindOf(statement) != CXCursor_WhileStmt)
      return loop;

    std::optional<std::size_t> before = codeAt(text_, keyword.end()).begin;
    if (keyword.text == "for") before = findSymbol(text_, *before + 1, ';');
    if (!before) return {.obstacle = "the loop comes from a macro"};
    const std::size_t start = codeAt(text_, *before + 1).begin;
    const auto condition = std::ranges::find(parts, start, beginOf);
    if (condition == parts.end()) return loop;
    if (kindOf(*condition) == CXCursor_VarDecl)
      return {.obstacle = "the loop's condition declares a variable"};
    // Compilers must go on seeing that an endless loop is endless.
    if (!constantTruthOf(*condition)) loop.condition = start;
    if (loop.followsPragma && hasWord(text_.substr(above.begin, line - above.begin), "omp"))
      loop.obstacle = "OpenMP fixes the form of the loop";
    return loop;
  }

  std::string_view text_;
  TypeTable& types_;
  Body body_;
  std::vector<Variable> scope_;
  std::set<std::pair<std::string, std::string>> touched_;
  /// The local structs that nothing has filled yet, with the fields that have been named.
  std::map<std::string, std::set<std::string>> raw_;

  /// The loops around the statement in hand, by rising serial number.
  using Nest = std::vector<std::size_t>;
  Nest open_;
  std::size_t loopsSeen_ = 0;
  /// How many loops were open at each enclosing `switch`.
  std::vector<std::size_t> switches_;
  std::map<std::string, Nest> labels_;
  std::vector<std::pair<std::string, Nest>> jumps_;
  /// A backward jump makes a loop that the spec counts, and a jump into one unmakes it.
  bool isTangled_ = false;
};

} // namespace

Body readBody(CXCursor function, std::string_view text, TypeTable& types) {
  return BodyReader(text, types).read(function);
}

} // namespace tacit::annotate
