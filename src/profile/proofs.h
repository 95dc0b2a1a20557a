// The lines that `tacit refine` has proved. They are kept, and superseded, with their build.
#pragma once

#include "model/contract.h"
#include "profile/part.h"

#include <map>
#include <span>
#include <vector>

namespace tacit::profile {

class Proofs {
public:
  using Assumptions = std::vector<std::string>;

  Proofs() = default;
  /// Throws `Error` for a damaged part.
  explicit Proofs(std::span<const Part> parts);

  /// Of two proofs of one line, the one that assumes less stays.
  void add(const model::Contract& contract, const model::Invariant& line, Assumptions assumptions);
  void remove(const model::Contract& contract, const model::Invariant& line);
  /// What the proof assumed. Null if the line is only likely.
  const Assumptions* of(const model::Contract& contract, const model::Invariant& line) const;

  bool empty() const { return proofs_.empty(); }
  Part asPart(std::uint64_t build) const;

private:
  /// The fingerprint of the point, and the line's id.
  using Key = std::pair<std::uint64_t, std::string>;

  static Key keyOf(const model::Contract& contract, const model::Invariant& line);
  void add(Key key, Assumptions assumptions);

  std::map<Key, Assumptions> proofs_;
};

} // namespace tacit::profile
