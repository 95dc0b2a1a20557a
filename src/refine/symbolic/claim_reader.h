// Turns an expression of a contract into a term, at one observation. docs/expressions.md gives the
// meaning: integers are unbounded, and a line whose values are absent is neither true nor false.
#pragma once

#include "model/contract.h"
#include "refine/symbolic/executor.h"

namespace tacit::symbolic {

using model::Expr;

/// Thrown for a line that cannot be put to the solver.
struct Unreadable {
  /// "it walks a linked list".
  std::string why;
};

/// Where quantifiers are tried. "For some k" becomes a new unknown, which is exact. "For all k" is
/// tried at the ends of its range and at those unknowns, which can only weaken it.
struct Instances {
  /// How many elements from the start are tried.
  unsigned reach = 8;
  std::map<std::tuple<const Observation*, std::size_t, Expr, std::vector<Term>>, Term> witnesses;
  std::vector<Term> hints;
  /// Under this, no range is beyond reach.
  Term isExact = truth(true);
  /// If set, ranges are taken from these inputs and tried in full.
  Valuation* guide = nullptr;
};

class ClaimReader {
public:
  ClaimReader(World& world, const Observation& observation, Instances& instances)
      : world_(world), seen_(observation), routine_(*observation.frame->routine),
        instances_(instances) {}

  /// Each of these is true whenever what it says is, and perhaps more often.
  Term mayBreak(const model::Invariant& line);
  Term mayKeep(const model::Invariant& line);
  Term mayHold(const Expr& condition);

private:
  /// An integer is signed, and as wide as it needs to be. A real is a double.
  struct Value {
    enum class Form : std::uint8_t { Integer, Real, Pointer };

    Form form = Form::Integer;
    Term term = nullptr;
    Term isPresent = truth(true);
    const DIType* pointee = nullptr;
    std::uint64_t stride = 1;
    /// For an array or a container, the number of its elements.
    Term extent = nullptr;
  };

  struct Place {
    Term address = nullptr;
    Term isPresent = truth(true);
    const DIType* type = nullptr;
    std::uint64_t bitOffset = 0;
    const llvm::DIDerivedType* bitField = nullptr;
    /// An index into the observation's times, and another if the line could mean either.
    std::size_t time = 0;
    std::size_t otherTime = 0;
    /// For a result that lies in registers, in place of the address.
    ContentPtr content;
  };

  // claim_reader.cpp
  Term breaks(const model::Invariant& line);
  /// That `expr` has all its values, and is as `wanted`.
  Term isSurely(const Expr& expr, bool wanted);
  void addLikelyIndexes(std::vector<Term>& indexes, Term from, Term to) const;
  /// Nothing if there are too many.
  std::optional<std::int64_t> listedInstances(Term count) const;
  Term quantified(const Expr& expr, bool wanted);
  Value valueOf(const Expr& expr);
  Value operation(model::Op op, const Value& left, const Value& right);
  Term wasFreed(Term pointer);
  Value pointerOperation(model::Op op, const Value& left, const Value& right);
  static Value chosen(Term condition, const Value& ifTrue, const Value& ifFalse);
  Value converted(const std::string& type, const Value& value);
  static Term truthOf(const Value& value);
  static Term realOf(const Value& value);

  // claim_places.cpp
  Value leafValue(const Expr& leaf);
  Value internalValue(const Expr& name);
  Value stringFunction(const Expr& call);
  Value pointerOf(const Expr& expr);
  Place locate(const Expr& place);
  Place locateName(const Expr& name);
  Place locateResult();
  Place locateElement(const Expr& pointer, const Value& index, bool isSubscript);
  Place memberOf(Place object, const std::string& name);
  Place throughReference(const Place& place);
  const Variable* variableNamed(const std::string& name) const;
  Value read(const Place& place);
  Value readContainer(const Place& place);
  Value bytesAt(const Place& place, std::uint64_t offset, unsigned bytes);
  static Value scalar(Value raw, const model::Type& type, unsigned shift);

  World& world_;
  const Observation& seen_;
  const Routine& routine_;
  Instances& instances_;
  /// Whether `isSurely` may err towards true. If not, it may err towards false.
  bool isGenerous_ = true;
  std::size_t time_ = 0;
  std::vector<std::pair<Expr, Term>> bound_;
};

} // namespace tacit::symbolic
