// The half of the translation to ACSL that finds variables, fields and elements, and their time.
#include "annotate/acsl_terms.h"
#include "annotate/intervals.h"
#include "model/validate.h"

#include <ranges>
#include <utility>

namespace tacit::annotate {

using model::Expr;
using model::Op;

namespace {

AcslTerm acslObject(std::string code, const SourceType* type, int level = AcslTerm::Atom) {
  return {std::move(code), AcslTerm::Sort::Object, type, level};
}

void requireSpellable(const std::string& name) {
  static const std::set<std::string> reserved{"integer", "real", "boolean"};
  const auto isPlain = [](unsigned char c) { return c < 0x80 && c != '$'; };
  if (reserved.contains(name) || !std::ranges::all_of(name, isPlain))
    throw Obstacle("a name is reserved in ACSL, or is not ASCII");
}

} // namespace

AcslTerm AcslTranslator::place(const Expr& expr) {
  switch (expr.op()) {
  case Op::Name: return named(expr.text());
  case Op::Member: return field(expr);
  case Op::Index: return element(expr[0], expr[1]);
  case Op::Deref:
    if (place(expr[0]).sort == AcslTerm::Sort::Object && place(expr[0]).type->count != 0)
      return element(expr[0], model::integer(0));
    return pointee(value(expr[0]));
  case Op::Unknown:
  case Op::Slot:
  case Op::String: throw Obstacle("it has a part that ACSL cannot compute");
  default: return isDecayed(expr) ? place(expr[0]) : value(expr);
  }
}

AcslTerm AcslTranslator::named(const std::string& name) const {
  if (std::ranges::count(bound_, name) != 0) return {name};
  const SourceType* result = scope_.function.result.type;
  if (name == "return" && scope_.kind == AcslScope::Kind::Exit &&
      !result->is(SourceType::Kind::Void))
    return acslObject("\\result", result);
  requireSpellable(name);
  for (const Variable& each : std::views::reverse(scope_.variables)) {
    if (each.name != name) continue;
    if (isInOld_ && !each.isParameter) throw Obstacle("a name is not in scope there");
    return acslObject(name, each.type);
  }
  return global(name);
}

AcslTerm AcslTranslator::global(const std::string& name) const {
  const auto found = scope_.outline.globals.find(name);
  if (found == scope_.outline.globals.end() || found->second.type == nullptr ||
      scope_.function.body.staticLocals.contains(name))
    throw Obstacle("a name is not in scope there");
  const Global& global = found->second;
  const bool isDeclared = global.order < scope_.function.order;
  if (global.value)
    return {.code = isDeclared ? name : toString(*global.value), .level = AcslTerm::Unary};
  if (!isDeclared) throw Obstacle("a name is not in scope there");
  if (global.isFunction) return {'&' + name, AcslTerm::Sort::Pointer, global.type, AcslTerm::Unary};
  return acslObject(name, global.type);
}

AcslTerm AcslTranslator::field(const Expr& expr) {
  const AcslTerm object = place(expr[0]);
  if (object.sort != AcslTerm::Sort::Object) throw Obstacle("it names a field that the type lacks");
  const auto found = std::ranges::find(object.type->fields, expr.text(), &Field::name);
  if (found == object.type->fields.end()) throw Obstacle("it names a field that the type lacks");
  if (object.type->isVolatile) throw Obstacle("it reads something volatile or atomic");
  requireSpellable(found->name);
  const bool isArrow = expr[0].is(Op::Deref) && object.code.starts_with('*');
  return acslObject(
      (isArrow ? value(expr[0][0]).at(AcslTerm::Atom) + "->" : object.at(AcslTerm::Atom) + '.') +
          found->name,
      found->type);
}

AcslTerm AcslTranslator::element(const Expr& base, const Expr& index) {
  if (base.isCall("old") && base.operands().size() == 1 && !isInOld_) {
    // Elsewhere it is the place that a pointer led to before it moved.
    const AcslTerm array = place(base[0]);
    const bool meansContent = !bound_.empty() || isSteady(base[0]) ||
                              (array.sort == AcslTerm::Sort::Object && array.type->count != 0);
    if (meansContent && scope_.kind != AcslScope::Kind::Entry) {
      const AcslTerm position = integer(index);
      isInOld_ = true;
      AcslTerm first = element(base[0], model::integer(0));
      isInOld_ = false;
      first.code.replace(first.code.size() - 2, 1,
                         isSteady(index) ? position.code : "\\at(" + position.code + ", Here)");
      return atEntry(first);
    }
  }
  const AcslTerm whole = place(base);
  const bool isArray =
      whole.sort == AcslTerm::Sort::Object && whole.type->is(SourceType::Kind::Array);
  const AcslTerm pointer = isArray ? whole : value(base);
  const SourceType* type = isArray ? whole.type->target : pointee(pointer).type;
  if (!isArray && type->isListNode() && !bound_.empty()) throw Obstacle("it walks a list");
  return acslObject(pointer.at(AcslTerm::Atom) + '[' + integer(index).code + ']', type);
}

AcslTerm AcslTranslator::pointee(const AcslTerm& pointer) const {
  if (pointer.sort != AcslTerm::Sort::Pointer || pointer.type == nullptr || pointer.type->size == 0)
    throw Obstacle("it follows a pointer that is cast, or whose target has no size");
  if (scope_.freed != nullptr && scope_.kind != AcslScope::Kind::Entry && !isInOld_ &&
      scope_.freed->types.contains(pointer.type->name) && pointer.code != "\\result")
    throw Obstacle("it reads memory that the function may have freed");
  return acslObject('*' + pointer.at(AcslTerm::Unary), pointer.type, AcslTerm::Unary);
}

AcslTerm AcslTranslator::earlier(const Expr& expr) {
  if (scope_.kind == AcslScope::Kind::Entry || isInOld_ || isSteady(expr)) return value(expr);
  isInOld_ = true;
  const AcslTerm then = value(expr);
  isInOld_ = false;
  return atEntry(then);
}

AcslTerm AcslTranslator::atEntry(AcslTerm term) const {
  const bool allowsOld =
      scope_.kind == AcslScope::Kind::Exit && term.code.find("\\result") == std::string::npos;
  term.code = allowsOld ? "\\old(" + term.code + ')' : "\\at(" + term.code + ", Pre)";
  term.level = AcslTerm::Atom;
  return term;
}

/// Whether it has the same value on entry as at the clause.
bool AcslTranslator::isSteady(const Expr& expr) const {
  if (expr.is(Op::Deref) || expr.is(Op::Index) || expr.is(Op::Call)) return false;
  if (!expr.is(Op::Name))
    return std::ranges::all_of(expr.operands(), [&](const Expr& part) { return isSteady(part); });
  if (expr == model::returned() || std::ranges::count(bound_, expr.text()) != 0) return true;
  const auto innermostFirst = std::views::reverse(scope_.variables);
  const auto variable = std::ranges::find(innermostFirst, expr.text(), &Variable::name);
  if (variable == innermostFirst.end()) {
    const auto global = scope_.outline.globals.find(expr.text());
    return global != scope_.outline.globals.end() && global->second.value;
  }
  return variable->isParameter && (scope_.kind != AcslScope::Kind::LoopHead ||
                                   !scope_.function.body.changedVariables.contains(expr.text()));
}

Expr guardOnExit(const Expr& guard) {
  if (guard.is(Op::String) || guard == model::returned()) return guard;
  const bool isLogical = guard.is(Op::Not) || guard.is(Op::And) || guard.is(Op::Or) ||
                         model::isComparison(guard.op()) || model::isQuantifier(guard);
  if (!isLogical && !guard.contains(model::returned()))
    return guard.contains(Op::Name) ? model::old(guard) : guard;
  Expr mapped = model::mapOperands(guard, guardOnExit);
  if (!model::isQuantifier(guard) || !model::hasRightArguments(guard)) return mapped;
  return guard.withOperands({guard[0], mapped[1], mapped[2], mapped[3]});
}

} // namespace tacit::annotate
