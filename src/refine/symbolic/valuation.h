// One choice of the inputs, and what terms come to under it.
#pragma once

#include "refine/symbolic/term.h"

#include <llvm/ADT/DenseMap.h>

#include <map>
#include <optional>

namespace tacit::symbolic {

/// What values the first contents of objects can have.
class Domains {
public:
  virtual ~Domains() = default;
  /// A condition that this `Initial` always meets, or null.
  virtual Term constraintOn(Term initial) = 0;
  /// A value that meets it, for an input that the solver was not asked about.
  virtual APInt usualValue(ObjectId object, std::int64_t offset, unsigned bytes) = 0;
};

class Valuation {
public:
  using Bytes = std::map<std::int64_t, std::uint8_t>;

  explicit Valuation(Domains& domains) : domains_(&domains) {}

  /// With the same inputs. Only such a copy may be changed, since values are remembered.
  Valuation copy() const;
  void set(ObjectId object, std::int64_t offset, const APInt& value);
  void set(Term unknown, const APInt& value) { unknowns_[unknown] = value; }

  /// Gives any input that has no value yet its usual one.
  APInt valueOf(Term term);
  /// Gives values to the inputs that it needs, and so lists them in `reads`.
  void settle(Term term) { (void)valueOf(term); }
  bool holds(Term condition) { return valueOf(condition).isOne(); }
  std::int64_t numberOf(Term term) { return valueOf(term).getSExtValue(); }

  /// Those that have a value for some byte.
  std::vector<ObjectId> objects() const;
  const Bytes& bytesOf(ObjectId object) { return bytes_[object]; }
  /// Bytes that have no value count as zero.
  APInt stored(ObjectId object, std::int64_t offset, unsigned bytes);

  struct Read {
    ObjectId object = 0;
    std::int64_t offset = 0;
    unsigned bytes = 0;
  };
  /// The first contents that `valueOf` has needed.
  const std::vector<Read>& reads() const { return reads_; }

private:
  APInt read(ObjectId object, std::int64_t offset, unsigned bytes);

  Domains* domains_;
  std::map<ObjectId, Bytes> bytes_;
  llvm::DenseMap<Term, APInt> unknowns_;
  llvm::DenseMap<Term, APInt> known_;
  std::vector<Read> reads_;
};

} // namespace tacit::symbolic
