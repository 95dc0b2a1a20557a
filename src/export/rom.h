// The ROMs of the checking coprocessor in hardware/. docs/hardware.md gives their formats.
#pragma once

#include "check/route.h"
#include "summary/point_summary.h"

#include <map>

namespace tacit::exporting {

inline constexpr unsigned kRomPredicates = 32;
inline constexpr unsigned kRomCoefficientBits = 32;

/// The parameters of the checker that the ROMs are for.
struct RomShape {
  unsigned inputs = 16;
  unsigned width = 64;
};

/// A place at which a probe records something: an entry of the Instrumentation ROM.
struct RomSite {
  enum class Kind : std::uint8_t { UnsignedInput = 1, SignedInput, Predicate, End };

  Kind kind = Kind::End;
  /// Of a register, or for an end the address of its first entry.
  std::uint32_t number = 0;
  model::PointPtr point;
  std::uint32_t line = 0;
  std::string meaning;
};

/// An entry of the Invariant ROM. A chain of them, all of whose tests succeed, is a violation.
struct RomEntry {
  /// The low three bits of a test accept a negative, zero and positive sum.
  enum class Operation : std::uint8_t {
    Gt = 1,
    Eq = 2,
    Ge = 3,
    Lt = 4,
    Ne = 5,
    Le = 6,
    WrapUnsigned = 8,
    WrapSigned = 9,
  };

  std::uint32_t endSite = 0;
  std::uint32_t invariant = 0;
  bool isLast = false;
  Operation operation = Operation::Eq;
  /// A wrap puts this many bits of the sum into this register.
  unsigned target = 0;
  unsigned bits = 0;
  std::uint64_t mask = 0;
  std::uint64_t word = 0;
  Int constant = 0;
  /// By register.
  std::map<unsigned, Int> coefficients;
};

/// A line of the spec at one function or loop.
struct RomLine {
  check::Obligation obligation;
  /// Null if it belongs at none that ran.
  model::PointPtr point;
  /// Why it does not fit, or empty.
  std::string misfit;
};

/// The sites of one function or loop, as indexes of `Rom::sites`.
struct RomPoint {
  std::map<model::ColumnId, std::uint32_t> inputs;
  /// By block and key bit. An absence flag has no block: `model::kNone`.
  std::map<std::pair<model::BlockId, std::uint32_t>, std::uint32_t> predicates;
  std::uint32_t end = 0;
  /// Indexes of `Rom::invariants`.
  std::vector<std::uint32_t> invariants;
};

struct Rom {
  RomShape shape;
  std::vector<RomSite> sites;
  std::vector<RomEntry> entries;
  std::vector<RomLine> invariants;
  std::vector<RomLine> misfits;
  /// By the fingerprint of the point.
  std::map<std::uint64_t, RomPoint> points;
};

/// For the build that `summaries` come from. `spec` must outlive the result. Throws `Error`.
Rom romOf(const spec::Spec& spec, const summary::Summaries& summaries, RomShape shape);

std::uint32_t programCounterOf(std::uint32_t site);

/// Each file's name and text.
std::map<std::string, std::string> romFiles(const Rom& rom);

} // namespace tacit::exporting
