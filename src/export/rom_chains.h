// From a compiled check to the linear tests that the coprocessor can make.
#pragma once

#include "export/rom.h"

#include <compare>
#include <set>
#include <stdexcept>

namespace tacit::exporting {

/// Why a line does not fit the ROM.
class Misfit : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

struct WrappedSum;

struct RomSum {
  Int constant = 0;
  std::map<model::ColumnId, Int> columns;
  std::vector<WrappedSum> wrapped;

  /// Clang 19 crashes on a defaulted one, since the two types hold each other.
  std::strong_ordering operator<=>(const RomSum& other) const;
  bool operator==(const RomSum& other) const { return std::is_eq(*this <=> other); }
};

/// `coefficient * (intN_t)sum`.
struct WrappedSum {
  Int coefficient = 1;
  unsigned bits = 0;
  bool isSigned = false;
  RomSum sum;
};

/// `sum op 0`.
using RomTest = std::pair<model::Op, RomSum>;
/// Tests that all succeed.
using Chain = std::set<RomTest>;

/// The check is broken exactly if one of these succeeds. `columns` are those of the route's rows.
/// Throws `Misfit`.
std::set<Chain> violationsOf(const check::Program& program, const check::Route::Check& check,
                             const model::Point& point, std::span<const model::ColumnId> columns,
                             RomShape shape);

} // namespace tacit::exporting
