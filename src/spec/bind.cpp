#include "spec/bind.h"

#include "base/text.h"
#include "model/conduct.h"
#include "model/syntax.h"
#include "spec/carry.h"
#include "spec/loop_shape.h"
#include "spec/match.h"
#include "spec/outline.h"
#include "spec/substitution.h"

#include <algorithm>
#include <set>

namespace tacit::spec {
namespace {

using model::Expr;
using model::Op;

/// All that a point's description mentions.
class Vocabulary {
public:
  explicit Vocabulary(const model::Point& point) {
    for (const std::string& parameter : point.parameters) add(model::name(parameter));
    for (const model::Column& column : point.columns) {
      add(column.meaning);
      add(column.type);
    }
    for (const model::Sequence& sequence : point.sequences) {
      add(sequence.field.empty() ? sequence.object
                                 : model::member(sequence.object, sequence.field));
      add(sequence.element);
    }
    for (const model::TypeView& view : point.views) add(view.object);
    for (const auto& [block, name] : model::waysOut(point)) add(name);
    for (const model::Block& block : point.blocks) {
      add(block.value);
      for (const std::vector<Expr>& labels : block.cases)
        for (const Expr& label : labels) add(label);
      for (const model::Statement& statement : block.statements) add(statement);
    }
  }

  /// The first name in `line` that is not known, and what may have been meant.
  std::pair<std::string, std::string> firstUnknown(const Line& line) const {
    std::pair<std::string, std::string> unknown;
    forEachPart(line, [&](const Expr& part) {
      const bool isField = part.is(Op::Member);
      if (!unknown.first.empty() || (!isField && !part.is(Op::Name) && !part.is(Op::Internal)))
        return;
      const std::string word = isField ? part.text() : model::print(part);
      const std::set<std::string>& known = isField ? fields_ : names_;
      if (known.contains(word)) return;
      unknown = {word, suggestion(word, std::vector(known.begin(), known.end()))};
    });
    return unknown;
  }

  /// An expression that mentions each variable and field.
  Expr everything() const {
    std::vector<Expr> parts(variables_.begin(), variables_.end());
    for (const std::string& field : fields_) parts.push_back(model::member({}, field));
    return model::call("all", std::move(parts));
  }

  bool hasVariable(const Expr& name) const { return variables_.contains(name); }
  const std::map<std::string, Int>& constants() const { return constants_; }

private:
  void add(const Expr& expr) {
    if (expr.is(Op::Name) || expr.is(Op::Internal)) variables_.insert(expr);
    if (expr.is(Op::Name) || expr.is(Op::Internal)) names_.insert(model::print(expr));
    if (expr.is(Op::Member)) fields_.insert(expr.text());
    if (expr.is(Op::Integer) && model::isPlainName(expr.text()))
      addConstant(expr.text(), expr.value());
    for (const Expr& operand : expr.operands()) add(operand);
  }

  void add(const model::Type& type) {
    if (!type.enumerators) return;
    for (const model::Enumerator& each : *type.enumerators) addConstant(each.name, each.value);
  }

  void addConstant(const std::string& name, Int value) {
    names_.insert(name);
    constants_.emplace(name, value);
  }

  void add(const model::Statement& statement) {
    if (const auto* assign = std::get_if<model::Assign>(&statement)) add(assign->value);
    if (const auto* load = std::get_if<model::Load>(&statement)) add(load->place);
    if (const auto* store = std::get_if<model::Store>(&statement))
      for (const Expr& each : {store->place, store->value}) add(each);
    if (const auto* select = std::get_if<model::Select>(&statement))
      for (const Expr& each : {select->condition, select->ifTrue, select->ifFalse}) add(each);
    if (const auto* opaque = std::get_if<model::Opaque>(&statement))
      for (const Expr& each : opaque->inputs) add(each);
  }

  std::set<Expr> variables_;
  std::set<std::string> names_;
  std::set<std::string> fields_;
  std::map<std::string, Int> constants_;
};

/// The point's own value of an enumerator wins, since enumerations get reordered.
Substitution constantsFor(const Entry& entry, const Vocabulary& vocabulary) {
  Substitution substitution;
  for (const auto* constants : {&vocabulary.constants(), &entry.constants})
    for (const auto& [name, value] : *constants)
      if (!vocabulary.hasVariable(model::name(name)))
        substitution.parts.emplace(model::name(name), model::integer(value, name));
  return substitution;
}

/// `f(int b, int a)` may have its parameters reordered, or only their names.
bool mayHaveExchangedNames(const Subject& saved, const Subject& present) {
  return saved.parameters != present.parameters &&
         std::ranges::is_permutation(saved.parameters, present.parameters);
}

std::string doubtAbout(const Line& line, const Entry& entry, const Entry& target) {
  if (mayHaveExchangedNames(entry.subject, target.subject))
    return "the parameters have changed places";
  if (isRewritten(entry.subject.shape, target.subject.shape)) return "the loop has been rewritten";
  if (line.isDetail && !stillBinds(line, entry.outline, target.outline))
    return "it is a detail of code that has been restructured";
  return restsOnAGuess(line, entry, target) ? "one of its $values was found by its position alone"
                                            : "";
}

/// A float that is copied or left alone may be unset, or the wrong member of a union, and so be NaN
/// in one build and not in the next. That it then equals nothing is no change of behaviour.
Expr excusingNan(const Expr& claim, const Entry& entry) {
  const auto type =
      claim.is(Op::Eq) ? entry.types.find(firstElementFor(claim[0])) : entry.types.end();
  if (type == entry.types.end() || !type->second.isFloat() || claim[1].is(Op::Float)) return claim;
  const auto isNan = [](const Expr& value) { return binary(Op::Ne, value, value); };
  return binary(Op::Or, claim, binary(Op::And, isNan(claim[0]), isNan(claim[1])));
}

} // namespace

std::vector<BoundLine> bind(const Spec& spec, const Entry& entry, const model::Point& point,
                            const model::TypeView* view) {
  const Vocabulary vocabulary(point);
  const Entry target{.subject = view ? subjectOf(*view) : subjectOf(point),
                     .lines = {{.holds = vocabulary.everything()}},
                     .outline = entry.outline.empty() ? Outline() : outlineOf(point),
                     .internals = internalsOf(point)};
  const Entry carried = carry(spec, entry, target);
  Substitution substitution = constantsFor(entry, vocabulary);
  if (view) substitution.parts.emplace(model::unary(Op::Deref, model::name("this")), view->object);

  std::vector<BoundLine> bound;
  for (std::size_t i = 0; i < entry.lines.size(); ++i) {
    if (entry.lines[i].origin == Line::Origin::Rejected) continue;
    Line line = carried.lines[i];
    if (line.origin == Line::Origin::Learned) line.holds = excusingNan(line.holds, carried);
    line = substitution(line);
    auto [unknownName, hint] = vocabulary.firstUnknown(line);
    bound.push_back({.line = &entry.lines[i],
                     .invariant = {.role = line.role, .when = line.when, .holds = line.holds},
                     .unknownName = std::move(unknownName),
                     .hint = std::move(hint),
                     .doubt = doubtAbout(entry.lines[i], entry, target)});
  }
  return bound;
}

} // namespace tacit::spec
