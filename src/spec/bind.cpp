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
  /// Enumerators of different types may share a name.
  const std::set<std::pair<std::string, Int>>& constants() const { return constants_; }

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
  std::set<std::pair<std::string, Int>> constants_;
};

/// The point's own value of an enumerator wins, since enumerations get reordered. Among namesakes,
/// the saved value tells which is meant.
Substitution constantsFor(const Entry& entry, const Vocabulary& vocabulary) {
  Substitution substitution;
  const auto offer = [&](const std::string& name, Int value) {
    if (!vocabulary.hasVariable(model::name(name)))
      substitution.parts.emplace(model::name(name), model::integer(value, name));
  };
  for (const auto& [name, value] : entry.constants)
    if (vocabulary.constants().contains({name, value})) offer(name, value);
  for (const auto& [name, value] : vocabulary.constants()) offer(name, value);
  for (const auto& [name, value] : entry.constants) offer(name, value);
  return substitution;
}

/// `f(int b, int a)` may have its parameters reordered, or only their names.
bool mayHaveExchangedNames(const Subject& saved, const Subject& present) {
  return saved.parameters != present.parameters &&
         std::ranges::is_permutation(saved.parameters, present.parameters);
}

bool assigns(const model::Point& point, const Expr& variable) {
  const auto column = std::ranges::find(point.columns, variable, &model::Column::meaning);
  if (column == point.columns.end() || column->slot == model::kNone) return false;
  return std::ranges::any_of(point.blocks, [&](const model::Block& block) {
    return std::ranges::any_of(block.statements, [&](const model::Statement& statement) {
      const auto* assign = std::get_if<model::Assign>(&statement);
      return assign != nullptr && assign->slot == column->slot;
    });
  });
}

/// As when `v[i]` becomes `*v++`: the line's `v[i]` is then another element.
bool indexesPointerThatNowMoves(const Line& line, const Entry& entry, const model::Point& point) {
  const auto wasMoved = [&](const Expr& pointer) {
    return std::ranges::any_of(entry.lines, [&](const Line& each) {
      return each.role == model::Role::Step && each.holds.is(Op::Eq) && each.holds[0] == pointer;
    });
  };
  bool found = false;
  forEachPart(line, [&](const Expr& part) {
    found = found || (part.is(Op::Index) && part[0].is(Op::Name) && !part[1].is(Op::Integer) &&
                      assigns(point, part[0]) && !wasMoved(part[0]));
  });
  return found;
}

std::string doubtAbout(const Line& line, const Entry& entry, const Entry& target,
                       const model::Point& point) {
  if (mayHaveExchangedNames(entry.subject, target.subject))
    return "the parameters have changed places";
  const LoopShape& shape = entry.subject.shape;
  const bool isEdited = !shape.empty() && !haveSameCode(shape, target.subject.shape);
  if (isRewritten(shape, target.subject.shape) ||
      (isEdited && indexesPointerThatNowMoves(line, entry, point)))
    return "the loop has been rewritten";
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
                     .doubt = doubtAbout(entry.lines[i], entry, target, point)});
  }
  return bound;
}

} // namespace tacit::spec
