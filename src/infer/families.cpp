#include "infer/families.h"

#include "model/syntax.h"

#include <array>

namespace tacit::infer {
namespace {

constexpr std::array kFamilies{findConstants,        findValueSets,   findNonZero,
                               findBounds,           findCongruences, findEqualities,
                               findLinearEqualities, findExtrema,     findOrders};

bool alwaysEqual(const Field& field, Position a, Position b) {
  const summary::ColumnFacts& first = field.column(a);
  const summary::ColumnFacts& second = field.column(b);
  if (first.min != second.min || first.max != second.max ||
      field.type(a).isPointer() != field.type(b).isPointer() || !field.related(a, b))
    return false;
  return field.seen().wereEqual(field.leaf(a), field.leaf(b)).value_or(false);
}

} // namespace

Field::Field(const Survey& survey) : survey_(survey), variety_(survey.seen.variety()) {
  for (Position at = 0; at < seen().meanings().size(); ++at) {
    const auto same = std::ranges::find_if(
        leading_, [&](Position earlier) { return alwaysEqual(*this, earlier, at); });
    // Constants that happen to be equal are each worth stating, unless they are one place.
    const bool follows = same != leading_.end() && (!isConstant(at) || type(at).isPointer() ||
                                                    leaf(*same) == model::old(leaf(at)));
    leaders_.push_back(follows ? *same : at);
    if (!follows) leading_.push_back(at);
  }
}

model::Expr Field::literal(Position at, Int value) const {
  return type(at).isFloat() ? model::real(summary::floatOfOrdered(value))
                            : model::literalOf(value, type(at));
}

void Field::report(Family family, model::Expr holds, std::vector<Position> columns,
                   std::string_view doubt) {
  findings_.push_back({family, std::move(holds), std::move(columns), doubt});
}

std::vector<Finding> runFamilies(const Survey& survey) {
  Field field(survey);
  for (const auto find : kFamilies) find(field);
  return std::move(field).findings();
}

} // namespace tacit::infer
