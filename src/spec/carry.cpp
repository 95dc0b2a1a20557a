#include "spec/carry.h"

#include "model/conduct.h"
#include "model/spelling.h"
#include "spec/loop_shape.h"
#include "spec/match.h"
#include "spec/substitution.h"

#include <algorithm>
#include <cmath>

namespace tacit::spec {
namespace {

bool hasParameter(const Subject& subject, const std::string& name) {
  return std::ranges::find(subject.parameters, name, &Parameter::name) != subject.parameters.end();
}

void mapParameters(const Subject& from, const Subject& to, Substitution& substitution) {
  if (from.parameters.size() != to.parameters.size()) return;
  const bool reordered = std::ranges::all_of(
      from.parameters, [&](const Parameter& each) { return hasParameter(to, each.name); });
  const bool onlyRenamed = !reordered && haveSameTypes(from, to);
  for (std::size_t i = 0; i < from.parameters.size(); ++i) {
    const std::string& before = from.parameters[i].name;
    const std::string& after = to.parameters[i].name;
    if (onlyRenamed || (!hasParameter(to, before) && !hasParameter(from, after)))
      substitution.parts.emplace(model::name(before), model::name(after));
  }
}

void mapLoopVariables(const LoopShape& from, const LoopShape& to, Substitution& substitution) {
  if (!haveSameCode(from, to)) return;
  for (std::size_t i = 0; i < from.variables.size(); ++i)
    substitution.parts.emplace(model::name(from.variables[i]), model::name(to.variables[i]));
}

/// Of those with the same meaning: the one at the same position, or the nearest if their number
/// has changed.
std::optional<std::string> counterpartOf(const Internal& wanted,
                                         const std::map<std::string, Internal>& internals) {
  const auto place = [](const Internal& each) { return (each.position - 0.5) / each.count; };
  std::optional<std::string> best;
  double bestDistance = 1;
  for (const auto& [name, each] : internals) {
    if (each == wanted) return name;
    const double distance = std::abs(place(each) - place(wanted));
    if (each.meaning != wanted.meaning || each.count == wanted.count || distance >= bestDistance)
      continue;
    best = name;
    bestDistance = distance;
  }
  return best;
}

/// A call gives its function's name without the scope, and a constructor has that of its class.
std::string currentCallee(const Spec& spec, const std::string& callee) {
  for (const Rename& rename : spec.renames) {
    if (rename.kind != Rename::Kind::Function && rename.kind != Rename::Kind::Type) continue;
    for (const std::string destructor : {"", "~"})
      if (destructor + unqualified(rename.from) == callee)
        return destructor + unqualified(rename.to);
  }
  return currentName(spec, callee);
}

/// "the result of parse()" or "s[i] as read", after the renames.
std::string inNewNames(std::string_view meaning, const Spec& spec, const Substitution& renames) {
  std::string text;
  while (!meaning.empty()) {
    const std::string word(
        meaning.substr(0, std::max<std::size_t>(model::qualifiedNameLength(meaning), 1)));
    meaning.remove_prefix(word.size());
    if (meaning.starts_with("()"))
      text += currentCallee(spec, word);
    else if (text.ends_with("->") || text.ends_with('.'))
      text += renames(model::member({}, word)).text();
    else
      text += renames(model::name(word)).text();
  }
  return text;
}

/// Gives the internals under their new names.
std::map<std::string, Internal> mapInternals(const Spec& spec, const Entry& from, const Entry& to,
                                             Substitution& substitution) {
  std::map<std::string, Internal> mapped;
  for (auto [name, internal] : from.internals) {
    std::optional<std::string> found = counterpartOf(internal, to.internals);
    if (!found) {
      internal.meaning = inNewNames(internal.meaning, spec, substitution);
      found = counterpartOf(internal, to.internals);
    }
    std::string current = found.value_or(name);
    // The old name may now belong to another value.
    while (!found && to.internals.contains(current)) current += "_old";
    mapped.emplace(current, found ? to.internals.at(current) : internal);
    substitution.parts.emplace(model::internal(name), model::internal(current));
  }
  return mapped;
}

model::Expr withCalleesRenamed(const Spec& spec, const model::Expr& claim) {
  if (spec.renames.empty() || !claim.contains(model::Op::String)) return claim;
  if (!claim.isCall("called"))
    return mapOperands(claim, [&](const model::Expr& e) { return withCalleesRenamed(spec, e); });
  std::vector operands(claim.operands().begin(), claim.operands().end());
  operands[0] = model::stringLiteral(currentCallee(spec, claim[0].text()));
  return claim.withOperands(std::move(operands));
}

Substitution statedRenames(const Spec& spec, const Subject& from, const Entry& to) {
  Substitution substitution;
  for (const Rename& rename : spec.renames) {
    if (!rename.within.empty() && rename.within != from.name && rename.within != to.subject.name)
      continue;
    // Other structs and functions may go on using the old name.
    if (mentions(to, rename.kind, rename.from) && !mentions(to, rename.kind, rename.to)) continue;
    if (rename.kind == Rename::Kind::Field) substitution.fields.emplace(rename.from, rename.to);
    if (rename.kind == Rename::Kind::Variable)
      substitution.parts.emplace(model::name(rename.from), model::name(rename.to));
  }
  return substitution;
}

} // namespace

std::string withoutLineNumbers(std::string_view explanation) {
  std::string text(explanation);
  for (const std::string_view lead : {", line ", " at line ", " on line ", " line "}) {
    for (std::size_t at = text.find(lead); at != std::string::npos; at = text.find(lead, at + 1)) {
      const std::size_t digits = at + lead.size();
      const std::size_t end = std::min(text.find_first_not_of("0123456789", digits), text.size());
      if (end > digits) text.erase(at, end - at);
    }
  }
  return text;
}

std::map<std::string, Internal> internalsOf(const model::Point& point) {
  std::map<std::string, Internal> internals;
  std::map<std::string, std::uint32_t> counts;
  for (const model::Column& column : point.columns) {
    if (!column.meaning.is(model::Op::Internal)) continue;
    const std::string meaning = withoutLineNumbers(column.explanation);
    internals.emplace(column.meaning.text(),
                      Internal{.meaning = meaning, .position = ++counts[meaning]});
  }
  const std::string wayOut = "which way a loop or call was left";
  for (const auto& [block, name] : model::waysOut(point))
    internals.emplace(name.text(), Internal{.meaning = wayOut, .position = ++counts[wayOut]});
  for (auto& [name, internal] : internals) internal.count = counts[internal.meaning];
  return internals;
}

Entry carry(const Spec& spec, const Entry& entry, const Entry& target) {
  Substitution substitution = statedRenames(spec, entry.subject, target);
  mapParameters(entry.subject, target.subject, substitution);
  mapLoopVariables(entry.subject.shape, target.subject.shape, substitution);
  Entry carried = entry;
  carried.subject = target.subject;
  carried.internals = mapInternals(spec, entry, target, substitution);
  for (Line& line : carried.lines) {
    line = substitution(line);
    line.holds = withCalleesRenamed(spec, line.holds);
  }
  carried.types.clear();
  for (const auto& [value, type] : entry.types) carried.types.emplace(substitution(value), type);
  return carried;
}

bool restsOnAGuess(const Line& line, const Entry& entry, const Entry& target) {
  bool guessed = false;
  forEachPart(line, [&](const model::Expr& part) {
    const auto saved =
        part.is(model::Op::Internal) ? entry.internals.find(part.text()) : entry.internals.end();
    if (saved == entry.internals.end()) return;
    const std::optional<std::string> found = counterpartOf(saved->second, target.internals);
    guessed = guessed || (found && target.internals.at(*found) != saved->second);
  });
  return guessed;
}

} // namespace tacit::spec
