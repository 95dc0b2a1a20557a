#include "annotate/function_writer.h"

#include "annotate/tokens.h"
#include "base/text.h"

namespace tacit::annotate {

using model::Expr;
using model::Op;

namespace {

Omission omissionOf(const Duty& duty, const Obstacle& reason) {
  Omission omission{duty.title, duty.claim, reason.what()};
  if (const auto* unknown = dynamic_cast<const UnknownName*>(&reason); unknown && !duty.isLearned)
    omission.misspelling = {duty.source, unknown->name(),
                            "nothing here is named '" + unknown->name() + "'" +
                                suggestion(unknown->name(), unknown->known())};
  return omission;
}

using Lines = std::vector<std::string>;

constexpr std::size_t kLongestMessage = 300;
/// C89 promises no longer string, and `assert` makes one of its argument.
constexpr std::size_t kLongestC89String = 500;

void addConjuncts(const Expr& expr, std::vector<Expr>& early, std::vector<Expr>& late) {
  if (expr.is(Op::And))
    for (const Expr& operand : expr.operands()) addConjuncts(operand, early, late);
  else
    (expr.contains(model::returned()) ? late : early).push_back(expr);
}

/// A guard that names the result, as a claim would say it.
Expr inExitTerms(const Expr& expr) {
  if (expr.is(Op::String) || expr == model::returned()) return expr;
  if (!expr.contains(model::returned())) return expr.contains(Op::Name) ? model::old(expr) : expr;
  const bool isPlace = expr.is(Op::Index) || expr.is(Op::Deref);
  if (model::isQuantifier(expr) ||
      (isPlace && (!expr[0].contains(model::returned()) || expr[0].is(Op::Add))))
    throw Obstacle("it needs a copy of an array");
  return model::mapOperands(expr, inExitTerms);
}

std::string assertionOf(const Condition& safe, const Duty& duty) {
  const std::string argument =
      safe.operand() + " && " + stringCode(duty.claim.substr(0, kLongestMessage));
  return (argument.size() > kLongestC89String ? "__extension__ assert(" : "assert(") + argument +
         ')';
}

void addEach(Lines& lines, const Lines& more, const std::string& before, const std::string& after) {
  for (const std::string& each : more)
    lines.push_back(std::string(before).append(each).append(after));
}

Lines conditional(Lines lines) {
  lines.insert(lines.begin(), "#ifdef TACIT_CHECKS");
  lines.emplace_back("#endif");
  return lines;
}

class FunctionWriter {
public:
  FunctionWriter(const Setting& setting, const Directives& directives, std::span<const Duty> duties)
      : setting_(setting), function_(setting.function), text_(setting.outline.text),
        directives_(directives), duties_(duties), written_{.edits = Edits(text_)} {}

  Written write() {
    const Lines before = assertions(model::Role::Requires, 0, entry_, obstacle());
    const Moment exit{Moment::Kind::Exit, function_.parameters, &entry_, &kept_};
    const Lines after = assertions(model::Role::Ensures, 0, exit, exitObstacle());
    Edits loops(text_);
    std::string later = joined(after, "\n");
    for (std::uint32_t i = 0; i < function_.body.loops.size(); ++i)
      later += writeLoop(i + 1, loops);

    const std::vector<Keepsake> kept = kept_.neededBy(later);
    const bool wraps = !before.empty() || !after.empty() || !kept.empty();
    if (wraps)
      written_.edits.addLines(function_.braces.begin + 1, opening(before, kept, !after.empty()),
                              indent());
    written_.edits.append(loops);
    if (wraps) written_.edits.addLines(function_.braces.end - 1, closing(after), indent());
    if (!after.empty() && !usesLambda()) {
      for (const Return& each : function_.body.returns) written_.edits.divert(each);
      written_.uncheckedExits = function_.body.hiddenReturns;
    }
    return std::move(written_);
  }

private:
  bool isInOneBranch(Span span) const {
    return directives_.encloses(span.begin, span.end - 1) &&
           directives_.encloses(span.end - 1, span.begin);
  }

  std::string obstacle() const {
    if (!function_.obstacle.empty()) return function_.obstacle;
    return isInOneBranch(function_.braces) ? "" : "its braces are in different branches of an #if";
  }

  std::string exitObstacle() const {
    if (!obstacle().empty()) return obstacle();
    if (usesLambda())
      return function_.body.resistsLambda ? "the function's result cannot be held" : "";
    return !isVoid() && function_.body.returns.empty() && function_.name != "main"
               ? "every return is in a macro"
               : "";
  }

  bool isVoid() const { return function_.result.type->is(SourceType::Kind::Void); }

  bool usesLambda() const {
    const Body& body = function_.body;
    const bool isAssignable = !function_.result.isReference &&
                              (isVoid() || function_.result.type->isScalar()) &&
                              !body.returnsOddly && !hasWord(function_.resultSpelling, "auto");
    return setting_.outline.isCxx &&
           (!isAssignable || (body.hiddenReturns != 0 && !body.resistsLambda));
  }

  std::string indent() const {
    const Token first = tokenAt(text_, function_.braces.begin + 1);
    const bool isOwnLine = startOfLine(text_, first.begin) > function_.braces.begin &&
                           first.text != "}" && first.text != "#";
    return isOwnLine ? std::string(indentAt(text_, first.begin))
                     : std::string(indentAt(text_, function_.braces.begin)) + "  ";
  }

  /// When the line is not violated.
  Condition safeWhen(const Duty& duty, const Moment& moment) const {
    if (duty.holds.contains(Op::Internal) || (duty.when && duty.when->contains(Op::Internal)))
      throw Obstacle("it needs a $value from inside the call");
    Setting setting = setting_;
    setting.isLearned = duty.isLearned;
    if (duty.role == model::Role::Requires || duty.role == model::Role::Invariant) {
      Translator now(setting, moment);
      const Condition applies = duty.when ? now.truth(*duty.when).yes : Condition();
      return !(applies && now.truth(duty.holds).no);
    }
    std::vector<Expr> early;
    std::vector<Expr> late;
    if (duty.when) addConjuncts(*duty.when, early, late);
    const Condition guard =
        Translator(setting, *moment.before).truth(model::conjunction(early)).yes;
    Translator now(setting, moment, guard, late.empty());
    Condition applies = moment.keepsakes->keep(guard);
    for (const Expr& conjunct : late) applies = applies && now.truth(inExitTerms(conjunct)).yes;
    return !(applies && now.truth(duty.holds).no);
  }

  Lines assertions(model::Role role, std::uint32_t ordinal, const Moment& moment,
                   const std::string& obstacle) {
    Lines lines;
    std::set<std::string> seen;
    for (const Duty& duty : duties_) {
      if (duty.role != role || duty.ordinal != ordinal) continue;
      try {
        if (!obstacle.empty()) throw Obstacle(obstacle);
        const Condition safe = safeWhen(duty, moment).simplified();
        if (safe.isConstant(true)) throw Obstacle("the types already imply it");
        if (seen.insert(safe.code()).second) lines.push_back(assertionOf(safe, duty));
        written_.placed.push_back(&duty);
      } catch (const Obstacle& reason) {
        written_.omissions.push_back(omissionOf(duty, reason));
      }
    }
    return lines;
  }

  /// `longjmp` may clobber a variable that is not volatile.
  std::string declaration(const std::string& type, const std::string& name) const {
    const bool isSimple =
        type.starts_with("__typeof__") || type.find_first_of("([") == std::string::npos;
    return (isSimple ? type : "__typeof__(" + type + ')') +
           (function_.body.callsSetjmp ? " volatile " : " ") + name;
  }

  Lines opening(const Lines& assertions, const std::vector<Keepsake>& kept, bool checksExit) const {
    Lines lines{"TACIT_QUIET"};
    const std::string& result = function_.resultSpelling;
    const SourceType& type = *function_.result.type;
    if (checksExit && !usesLambda() && !isVoid())
      lines.push_back(declaration(result, "tacit_return") +
                      (type.is(SourceType::Kind::Pointer)                    ? " = NULL;"
                       : type.isScalar() && !type.is(SourceType::Kind::Enum) ? " = 0;"
                                                                             : ";"));
    for (const Keepsake& each : kept)
      lines.push_back(declaration(each.type, each.name) + " = " + each.value + ';');
    addEach(lines, assertions, "", ";");
    lines.emplace_back("TACIT_LOUD");
    if (checksExit && usesLambda())
      lines.push_back((isVoid() ? "" : result + " tacit_return = ") + "[&]() -> " + result + " {");
    else
      lines.emplace_back("{");
    return conditional(std::move(lines));
  }

  Lines closing(const Lines& assertions) const {
    if (assertions.empty()) return conditional({"}"});
    Lines lines{usesLambda() ? "}();" : "}"};
    // Another configuration may have none of the jumps.
    if (!usesLambda() && !function_.body.returns.empty())
      lines.emplace_back("goto tacit_exit; tacit_exit:;");
    lines.emplace_back("TACIT_QUIET");
    addEach(lines, assertions, "", ";");
    if (function_.result.isReference)
      lines.emplace_back("return static_cast<decltype(tacit_return)>(tacit_return);");
    else if (!isVoid())
      lines.emplace_back("return tacit_return;");
    lines.emplace_back("TACIT_LOUD");
    return conditional(std::move(lines));
  }

  /// Gives the code that it adds.
  std::string writeLoop(std::uint32_t ordinal, Edits& edits) {
    const Loop& loop = function_.body.loops[ordinal - 1];
    std::string hindrance = obstacle().empty() ? loop.obstacle : obstacle();
    if (hindrance.empty() &&
        !(isInOneBranch(loop.whole) && isInOneBranch({loop.body, loop.bodyEnd})))
      hindrance = "its braces are in different branches of an #if";
    Keepsakes last(std::to_string(ordinal));
    const Moment head{Moment::Kind::LoopHead, loop.variables, &entry_, &kept_};
    const Moment next{Moment::Kind::LoopHead, loop.variables, &head, &last};
    Lines actions = assertions(model::Role::Invariant, ordinal, head, hindrance);
    if (hindrance.empty() && loop.followsPragma)
      hindrance = "nothing may come between the loop and its pragma";
    addEach(actions, assertions(model::Role::Step, ordinal, next, hindrance), "", "");
    if (actions.empty()) return {};

    Lines declarations;
    for (const Keepsake& each : last.neededBy(joined(actions, "\n"))) {
      declarations.push_back(declaration(each.type, each.name) + " = 0;");
      actions.push_back(each.name + " = " + each.value);
    }
    const std::string outer(indentAt(text_, loop.whole.begin));
    if (!declarations.empty()) {
      declarations = conditional(std::move(declarations));
      declarations.insert(declarations.begin(), "{");
      edits.addLines(loop.whole.begin, declarations, outer);
    }
    Lines lines;
    addEach(lines, actions, loop.condition ? "(void)(" : "", loop.condition ? ")," : ";");
    lines = conditional(std::move(lines));
    if (!loop.condition) lines.insert(lines.begin(), "{");
    edits.addLines(loop.condition.value_or(loop.body), lines, outer + "    ");
    if (!loop.condition) edits.addWords(loop.bodyEnd, "}");
    if (!declarations.empty()) edits.addWords(loop.whole.end, "}");
    return '\n' + joined(actions, "\n");
  }

  const Setting& setting_;
  const Function& function_;
  std::string_view text_;
  const Directives& directives_;
  std::span<const Duty> duties_;
  Written written_;
  Moment entry_{.variables = function_.parameters};
  Keepsakes kept_;
};

} // namespace

Written writeFunction(const Setting& setting, const Directives& directives,
                      std::span<const Duty> duties) {
  return FunctionWriter(setting, directives, duties).write();
}

} // namespace tacit::annotate
