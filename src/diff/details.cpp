#include "diff/details.h"

#include <algorithm>

namespace tacit::diff {
namespace {

using model::Expr;
using model::Op;

/// The `$values` of two versions can be compared only if they are the same ones.
std::set<Expr> internalsIn(const spec::Line& line) {
  std::set<Expr> internals;
  spec::forEachPart(line, [&](const Expr& part) {
    if (part.is(Op::Internal)) internals.insert(part);
  });
  return internals;
}

bool speakOfOneCase(const spec::Line& a, const spec::Line& b) {
  return a.role == b.role && a.when == b.when && a.holds.is(Op::Eq) && b.holds.is(Op::Eq) &&
         a.holds[0] == b.holds[0] && internalsIn(a) == internalsIn(b) &&
         a.origin != spec::Line::Origin::Rejected && b.origin != spec::Line::Origin::Rejected;
}

} // namespace

void keepRivalDetails(spec::Entry& before, spec::Entry& after) {
  const bool isAlike = !before.outline.empty() && before.outline.checksum == after.outline.checksum;
  const auto keepAgainst = [&](spec::Entry& entry, const std::vector<spec::Line>& others) {
    std::erase_if(entry.lines, [&](const spec::Line& line) {
      const auto isRival = [&](const spec::Line& other) {
        return speakOfOneCase(line, other) && (line.holds != other.holds || !other.isDetail);
      };
      return line.isDetail && (!isAlike || std::ranges::none_of(others, isRival));
    });
  };
  const std::vector<spec::Line> earlier = before.lines;
  keepAgainst(before, after.lines);
  keepAgainst(after, earlier);
}

} // namespace tacit::diff
