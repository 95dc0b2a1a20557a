#include "spec/learn.h"

#include "base/files.h"
#include "model/syntax.h"
#include "spec/carry.h"
#include "spec/match.h"
#include "spec/outline.h"

#include <algorithm>
#include <filesystem>

namespace tacit::spec {
namespace {

using model::Contract;
using Types = std::map<model::Expr, model::Type>;

std::string fileWithin(const std::string& folder, const std::string& file) {
  namespace fs = std::filesystem;
  if (!fs::path(file).is_absolute()) return file;
  std::error_code error;
  const fs::path relative = fs::relative(file, folder.empty() ? "." : folder, error);
  return error || relative.empty() || *relative.begin() == ".." ? displayPath(file)
                                                                : relative.string();
}

/// The fields of each type, as the points that view it know them.
std::map<std::string, Types> fieldTypesOf(std::span<const Contract> contracts) {
  const model::Expr self = model::unary(model::Op::Deref, model::name("this"));
  std::map<std::string, Types> fields;
  for (const Contract& contract : contracts) {
    if (!contract.point) continue;
    for (const model::TypeView& view : contract.point->views)
      for (const model::Column& column : contract.point->columns)
        fields[view.type].emplace(model::replace(column.meaning, view.object, self), column.type);
  }
  return fields;
}

std::optional<model::Type> typeAt(const model::Point& point, const model::Expr& value) {
  for (const model::Column& column : point.columns)
    if (column.meaning == value) return column.type;
  for (const model::Sequence& sequence : point.sequences)
    if (value.is(model::Op::Index) && sequence.object == value[0]) return sequence.element;
  return std::nullopt;
}

/// Notes the types and internals that `line` names.
void describeValues(Entry& entry, const Line& line, const Contract& contract, const Types& fields) {
  forEachPart(line, [&](const model::Expr& part) {
    if (part.is(model::Op::Internal))
      if (const auto told = contract.internals.find(model::print(part));
          told != contract.internals.end())
        entry.internals.emplace(part.text(), Internal{.meaning = withoutLineNumbers(told->second)});
    // A length needs no type, and `old(x)` has that of `x`.
    if (part.is(model::Op::Call)) return;
    std::optional<model::Type> type = contract.point ? typeAt(*contract.point, part) : std::nullopt;
    if (const auto field = fields.find(part); field != fields.end()) type = field->second;
    if (!type || type->isPointer() || (type->isIntegral() && type->lowest() < 0)) return;
    entry.types.emplace(firstElementFor(part), *type);
  });
}

/// Notes the enumerators in `expr`. One whose name the entry has for another value becomes a
/// number.
model::Expr withConstantsNoted(Entry& entry, const model::Expr& expr) {
  if (!expr.is(model::Op::Integer) || !model::isPlainName(expr.text()))
    return mapOperands(expr, [&](const model::Expr& e) { return withConstantsNoted(entry, e); });
  const Int known = entry.constants.emplace(expr.text(), expr.value()).first->second;
  return known == expr.value() ? expr : model::integer(expr.value());
}

/// As it will be read back. Throws `SyntaxError` if it cannot be.
Line reread(Line line) {
  if (line.when) line.when = model::parse(model::print(*line.when));
  line.holds = model::parse(model::print(line.holds));
  return line;
}

Entry entryOf(const Contract& contract, const Types& fields, std::vector<std::string>& warnings) {
  Entry entry{.subject = {.kind = contract.kind,
                          .name = contract.name,
                          .signature = contract.signature,
                          .ordinal = contract.ordinal}};
  if (contract.point) {
    Subject described = subjectOf(*contract.point);
    entry.subject.parameters = std::move(described.parameters);
    entry.subject.shape = std::move(described.shape);
    entry.internals = internalsOf(*contract.point);
  }
  for (const model::Invariant& invariant : contract.invariants) {
    const bool isDetail = invariant.suppression == model::Suppression::Detail;
    if (invariant.suppression != model::Suppression::None && !isDetail) continue;
    if (isDetail && entry.outline.empty()) entry.outline = outlineOf(*contract.point);
    Line line{.role = invariant.role, .isDetail = isDetail};
    if (invariant.when) line.when = withConstantsNoted(entry, *invariant.when);
    line.holds = withConstantsNoted(entry, invariant.holds);
    try {
      entry.lines.push_back(reread(line));
      describeValues(entry, line, contract, fields);
    } catch (const model::SyntaxError& error) {
      warnings.push_back("a line of " + titleOf(entry.subject) + " is left out: " + error.what());
    }
  }
  return entry;
}

bool hasClaim(const Entry& entry, const Line& line) {
  return std::ranges::any_of(entry.lines, [&](const Line& each) {
    return each.role == line.role && each.when == line.when && each.holds == line.holds;
  });
}

} // namespace

Learned specOf(std::span<const Contract> contracts, const std::string& folder) {
  std::map<std::string, Types> fields = fieldTypesOf(contracts);
  std::map<std::tuple<Contract::Kind, std::string, std::string, std::string, std::uint32_t>,
           std::size_t>
      known;
  Learned learned;
  for (const Contract& contract : contracts) {
    Entry entry =
        entryOf(contract, contract.point ? Types() : fields[contract.name], learned.warnings);
    entry.subject.file = fileWithin(folder, contract.file);
    const auto [twin, isNew] = known.try_emplace(
        {contract.kind, contract.name, contract.signature, contract.file, contract.ordinal},
        learned.spec.entries.size());
    if (isNew) {
      learned.spec.entries.push_back(std::move(entry));
      continue;
    }
    // One function built in two ways has one entry, which both must keep.
    std::vector<Line>& lines = learned.spec.entries[twin->second].lines;
    const std::size_t most = std::max(lines.size(), entry.lines.size());
    std::erase_if(lines, [&](const Line& line) { return !hasClaim(entry, line); });
    if (lines.size() < most)
      learned.warnings.push_back(titleOf(entry.subject) +
                                 " has several bodies; only the lines that they share are kept");
  }
  return learned;
}

} // namespace tacit::spec
