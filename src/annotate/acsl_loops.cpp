// A loop's `assigns`, and the invariants without which a prover could not bear it out.
#include "annotate/acsl_memory.h"
#include "annotate/intervals.h"

namespace tacit::annotate {

using model::Expr;
using model::Op;

namespace {

/// The locals whose values are known in terms of other locals' present ones, by slot.
using Definitions = std::map<std::size_t, Expr>;

/// `Unknown` unless it is plain arithmetic on locals in registers.
Expr plainValueOf(const Listing& listing, const Code& code) {
  const auto part = [&](std::size_t i) { return plainValueOf(listing, code.parts[i]); };
  if (code.is(Code::Kind::Constant)) return model::integer(code.value);
  if (code.is(Code::Kind::Local) && listing.locals[code.value].isInRegister)
    return model::slot(static_cast<std::uint32_t>(code.value));
  if (code.parts.empty() || code.parts[0].type == nullptr || code.type == nullptr) return {};
  const SourceType& first = *code.parts[0].type;
  const bool isPointer = first.target != nullptr;
  if (code.is(Code::Kind::Conversion)) {
    const bool keepsValue =
        isPointer ? code.type->target != nullptr && code.type->target->name == first.target->name
                  : first.is(SourceType::Kind::Integer) &&
                        code.type->is(SourceType::Kind::Integer) && code.type->size >= first.size;
    return keepsValue ? part(0) : Expr();
  }
  if (!code.is(Code::Kind::Operator)) return {};
  if (code.op == Op::Negate) return combined(Op::Sub, model::integer(0), part(0));
  // An unsigned `n - 1` may wrap, and the variable would then start elsewhere.
  if ((code.op != Op::Add && code.op != Op::Sub) || code.parts[1].type->target != nullptr ||
      (!isPointer && !first.isSigned && code.op == Op::Sub))
    return {};
  if (!isPointer) return combined(code.op, part(0), part(1));
  return movedBy(part(0), combined(code.op, model::integer(0), part(1)));
}

void forget(Definitions& known, const std::map<std::size_t, Drift>& changed) {
  std::erase_if(known, [&](const auto& definition) {
    return std::ranges::any_of(changed, [&](const auto& each) {
      return each.first == definition.first || definition.second.contains(model::slot(each.first));
    });
  });
}

/// Finds the loop at `offset`, and leaves in `known` what its variables start from.
const Code* findLoop(const Listing& listing, const Code& code, std::size_t offset,
                     Definitions& known) {
  if (code.isLoop() && code.value == offset) return &code;
  if (code.is(Code::Kind::Label) || code.is(Code::Kind::Case)) known.clear();
  const bool runsOnce = code.is(Code::Kind::Block);
  if (!runsOnce) forget(known, driftsIn(listing, code));
  const Definitions before = known;
  for (const Code& part : code.parts) {
    if (const Code* loop = findLoop(listing, part, offset, known)) return loop;
    if (!runsOnce) known = before;
  }
  if (!runsOnce && (code.has(Code::Kind::Label) || code.has(Code::Kind::Case))) known.clear();
  if (code.is(Code::Kind::Assign) && code.op == Op::Unknown &&
      code.parts[0].is(Code::Kind::Local)) {
    const Expr variable = plainValueOf(listing, code.parts[0]);
    const Expr value = plainValueOf(listing, code.parts[1]);
    if (isExact(variable) && isExact(value) && !value.contains(variable))
      known[variable.value()] = value;
  }
  return nullptr;
}

class LoopMemory {
public:
  LoopMemory(const AcslScope& scope, const Loop& loop, Footprints& footprints)
      : scope_(scope), listing_(*scope.function.listing), offset_(loop.body),
        footprints_(footprints) {
    Definitions known;
    code_ = findLoop(listing_, listing_.body, loop.whole.begin, known);
    if (code_ == nullptr) throw Obstacle("the loop comes from a macro");
    drifts_ = driftsIn(listing_, *code_);
    for (std::uint32_t slot = 0; slot < listing_.locals.size(); ++slot) {
      // An end that is defined as `p + n` says how far `p` goes.
      const bool needsValue =
          drifts_.contains(slot) || listing_.locals[slot].type->target != nullptr;
      const Expr start = needsValue && known.contains(slot) ? known[slot] : model::slot(slot);
      starts_.push_back(isOuter(slot) ? atStart(start) : Expr());
    }
  }

  std::vector<std::string> clauses() {
    const Footprint footprint =
        footprints_.ofLoop(scope_.outline, scope_.function, *code_, starts_);
    if (!footprint.obstacle.empty()) throw Obstacle(footprint.obstacle);
    std::vector<Expr> places;
    for (const auto& [slot, drift] : drifts_)
      if (isOuter(slot)) places.push_back(named(model::slot(slot)));
    bool writesRange = false;
    for (const Access& access : footprint.accesses) {
      const Expr object = objectOf(access.place);
      if (!access.writes || (object.is(Op::Slot) && !isOuter(object.value()) &&
                             !listing_.locals[object.value()].isStatic))
        continue;
      places.push_back(named(access.place));
      writesRange |= !isExact(access.place);
    }
    const std::string assigned = assignedList(scope_, places);
    std::vector<std::string> clauses;
    for (const auto& [slot, drift] : drifts_)
      if (writesRange && isOuter(slot) && drift != Drift::Any) addDrift(slot, drift, clauses);
    clauses.push_back("loop assigns " + assigned);
    return clauses;
  }

private:
  bool isOuter(std::size_t slot) const {
    const Span scope = listing_.locals[slot].scope;
    return scope.begin < offset_ && offset_ < scope.end;
  }

  Expr atStart(const Expr& expr) const {
    if (expr.is(Op::Slot) && drifts_.contains(expr.value())) return model::call("start", {expr});
    return model::mapOperands(expr, [&](const Expr& part) { return atStart(part); });
  }

  Expr named(const Expr& expr) const { return withNames(expr, listing_, offset_); }

  void addDrift(std::uint32_t slot, Drift drift, std::vector<std::string>& clauses) const {
    const Expr moves =
        model::binary(drift == Drift::Up ? Op::Ge : Op::Le, model::slot(slot), starts_[slot]);
    clauses.push_back("loop invariant moves: " +
                      AcslTranslator(scope_).predicate(named(moves)).code);
  }

  const AcslScope& scope_;
  const Listing& listing_;
  std::size_t offset_;
  Footprints& footprints_;
  const Code* code_ = nullptr;
  std::map<std::size_t, Drift> drifts_;
  /// Each local's value when the loop begins, in terms that hold throughout it.
  std::vector<Expr> starts_;
};

} // namespace

MemoryClauses loopMemory(const AcslScope& scope, const Loop& loop, Footprints& footprints) {
  try {
    return {.clauses = LoopMemory(scope, loop, footprints).clauses()};
  } catch (const Obstacle& reason) {
    return {.obstacle = reason.what()};
  }
}

} // namespace tacit::annotate
