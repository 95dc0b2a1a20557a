#include "annotate/footprint.h"

#include "annotate/flow_state.h"
#include "annotate/intervals.h"

#include <utility>

namespace tacit::annotate {

using model::Expr;
using model::Op;

namespace {

/// Loops run twice, so the work doubles with each level of nesting.
constexpr std::size_t kMostVisits = 200'000;

Expr withLimitsOf(const SourceType& type, const Expr& index) {
  if (isExact(index) || type.size == 0 || type.size > sizeof(std::uint64_t)) return index;
  const Int count = Int{1} << (type.size * 8);
  const Int lowest = type.isSigned ? -count / 2 : 0;
  return range(isOpenEnd(lowOf(index)) ? openEnd(lowest) : lowOf(index),
               isOpenEnd(highOf(index)) ? openEnd(lowest + count - 1) : highOf(index));
}

bool isInUnion(const Code& member) {
  const SourceType* owner = member.parts[0].type;
  return owner != nullptr && std::ranges::any_of(owner->fields, [&](const Field& field) {
           return field.name == member.text && field.inUnion;
         });
}

class Walker {
public:
  Walker(const Listing& listing, std::vector<Expr> values, const Surroundings& around)
      : listing_(listing), around_(around), state_{.values = std::move(values)} {}

  Footprint walk(const Code& code) {
    root_ = &code;
    if (code.has(Kind::Label)) rehearse(code);
    value(code);
    return std::move(footprint_);
  }

private:
  using Kind = Code::Kind;

  void giveUp(const std::string& reason) {
    if (footprint_.obstacle.empty()) footprint_.obstacle = reason;
  }

  /// Code that repeats may read what it writes further down.
  void rehearse(const Code& code) {
    FlowState before = state_;
    const std::size_t accesses = footprint_.accesses.size();
    if (code.isLoop())
      iterate(code);
    else
      value(code);
    before.written = std::move(state_.written);
    state_ = std::move(before);
    footprint_.accesses.resize(accesses);
  }

  void touch(Access access) {
    if (access.writes && access.place.contains(Op::Unknown))
      giveUp("it writes through a pointer that is cast or comes from a call, a list or a branch");
    if (access.place.contains(Op::Unknown)) return;
    if (access.writes) state_.written.insert(access.place);
    // Only a range says that nothing is touched when a loop runs no round.
    const bool isSure = loops_ == 0 || (loops_ == 1 && !isExact(access.place));
    std::vector<Expr> conditions = state_.path;
    if (access.when != model::conjunction({})) conditions.push_back(access.when);
    access.when = isSure ? model::conjunction(conditions) : Expr();
    footprint_.accesses.push_back(std::move(access));
  }

  Expr* registerOf(const Code& code) {
    const auto slot = static_cast<std::size_t>(code.value);
    return code.is(Kind::Local) && listing_.locals[slot].isInRegister ? &state_.values[slot]
                                                                      : nullptr;
  }

  Expr place(const Code& code) {
    switch (code.kind) {
    case Kind::Local: return model::slot(static_cast<std::uint32_t>(code.value));
    case Kind::Global: return model::name(code.text);
    case Kind::Deref: return placeAt(value(code.parts[0]));
    case Kind::Member: {
      const Expr owner = place(code.parts[0]);
      // The members of a union change together.
      if (isInUnion(code) && !owner.is(Op::Unknown)) state_.written.insert(owner);
      return owner.is(Op::Unknown) ? owner : model::member(owner, code.text);
    }
    default: value(code); return {};
    }
  }

  Expr load(const Code& code) {
    if (const Expr* known = registerOf(code)) return *known;
    const Expr from = place(code);
    if (code.type->is(SourceType::Kind::Array)) return decayed(from, code.type->count);
    touch({from, code.type, false, model::conjunction({})});
    return code.type->isVolatile ? Expr() : state_.contentOf(from);
  }

  Expr value(const Code& code) {
    if (++visits_ > kMostVisits) giveUp("it is too large to follow");
    if (visits_ > kMostVisits) return {};
    switch (code.kind) {
    case Kind::Constant: return model::integer(code.value);
    case Kind::Local:
    case Kind::Global:
    case Kind::Member:
    case Kind::Deref: return load(code);
    case Kind::AddressOf: return addressOfPlace(place(code.parts[0]));
    case Kind::Operator: return operation(code);
    case Kind::Conversion: return conversion(code);
    case Kind::Assign:
    case Kind::PostAssign: return assignment(code);
    case Kind::Conditional: choose(code.parts[0], code.parts[1], code.parts[2]); break;
    case Kind::Call: call(code); break;
    case Kind::Loop:
    case Kind::DoLoop: loop(code); break;
    case Kind::Switch: select(code); break;
    default: statement(code);
    }
    return {};
  }

  void statement(const Code& code) {
    if (code.is(Kind::Assembly)) giveUp("it has inline assembly");
    if (code.is(Kind::Case) && switch_ != nullptr) resume(*switch_);
    // A `case` inside a loop can enter it from outside, like a label.
    if (code.is(Kind::Label) || (code.is(Kind::Case) && switch_ == nullptr)) {
      for (const auto& [slot, drift] : driftsIn(listing_, *root_)) state_.values[slot] = {};
      resume(state_);
    }
    for (const Code& part : code.parts) value(part);
    if (code.is(Kind::Break) || code.is(Kind::Continue) || code.is(Kind::Leave))
      state_.isReached = false;
  }

  /// At a place that jumps lead to, where `known` holds whichever did.
  void resume(FlowState known) {
    known.written.merge(state_.written);
    known.path.emplace_back();
    known.isReached = true;
    state_ = std::move(known);
  }

  static Expr computed(Op op, const Code& code, const Expr& left, const Expr& right) {
    const SourceType* first = code.parts[0].type;
    const SourceType* second = code.parts[1].type;
    if (model::isComparison(op)) {
      if (!isExact(left) || !isExact(right)) return {};
      const bool isNull = isPointerLike(first) && right.is(Op::Integer);
      return model::binary(op, left, isNull ? model::null() : right);
    }
    if (first->is(SourceType::Kind::Float) || second->is(SourceType::Kind::Float)) return {};
    if (!isPointerLike(first) && !isPointerLike(second)) return combined(op, left, right);
    if (op == Op::Add && !isPointerLike(first)) return movedBy(right, withLimitsOf(*first, left));
    if (isPointerLike(second) && !code.parts[1].is(Kind::Constant)) return {};
    if (op == Op::Add) return movedBy(left, withLimitsOf(*second, right));
    return op == Op::Sub ? movedBy(left, combined(op, model::integer(0), right)) : Expr();
  }

  Expr operation(const Code& code) {
    if (code.op == Op::And || code.op == Op::Or) {
      choose(code, {}, {});
      return {};
    }
    const Expr first = value(code.parts[0]);
    if (code.op == Op::Negate) return combined(Op::Sub, model::integer(0), first);
    if (code.op == Op::Not) return isExact(first) ? model::unary(Op::Not, first) : Expr();
    return computed(code.op, code, first, value(code.parts[1]));
  }

  Expr conversion(const Code& code) {
    Expr operand = value(code.parts[0]);
    const SourceType& from = *code.parts[0].type;
    const SourceType& to = *code.type;
    if (operand == model::integer(0) || from.name == to.name) return operand;
    if (isPointerLike(&from) && isPointerLike(&to))
      return from.target->name == to.target->name ? operand : Expr();
    const auto isInteger = [](const SourceType& type) {
      return type.is(SourceType::Kind::Integer) || type.is(SourceType::Kind::Enum);
    };
    if (!isInteger(from) || !isInteger(to) || to.isBool || to.size < from.size) return {};
    return from.size < to.size ? withLimitsOf(from, operand) : operand;
  }

  Expr assignment(const Code& code) {
    const Code& target = code.parts[0];
    Expr given = value(code.parts[1]);
    if (Expr* known = registerOf(target)) {
      const bool wraps = target.type->size < sizeof(int);
      const Expr next = code.op == Op::Unknown ? given
                        : wraps                ? Expr()
                                               : computed(code.op, code, *known, given);
      const Expr earlier = std::exchange(*known, next);
      return code.is(Kind::PostAssign) ? earlier : next;
    }
    const Expr to = place(target);
    const Expr earlier = state_.contentOf(to);
    touch({to, target.type, true, model::conjunction({})});
    if (code.op == Op::Unknown) return given;
    return code.is(Kind::PostAssign) ? earlier : computed(code.op, code, earlier, given);
  }

  /// Leaves the state in which `test` is true, and gives the one in which it is false.
  FlowState split(const Code& test) {
    const std::size_t depth = state_.path.size();
    if (test.is(Kind::Operator) && test.op == Op::Not)
      return std::exchange(state_, split(test.parts[0]));
    if (test.is(Kind::Operator) && (test.op == Op::And || test.op == Op::Or)) {
      const bool isOr = test.op == Op::Or;
      FlowState settled = split(test.parts[0]);
      if (isOr) std::swap(state_, settled);
      FlowState other = split(test.parts[1]);
      if (isOr) std::swap(state_, other);
      const auto stepsOf = [&](const FlowState& state) {
        return model::conjunction(std::span(state.path).subspan(depth));
      };
      const Expr either = model::binary(Op::Or, stepsOf(settled), stepsOf(other));
      const Expr both = stepsOf(state_);
      settled.join(std::move(other), depth);
      for (FlowState* each : {&settled, &state_}) each->path.resize(depth);
      settled.path.push_back(either);
      state_.path.push_back(both);
      if (isOr) std::swap(state_, settled);
      return settled;
    }
    const bool compares = test.is(Kind::Operator) && model::isComparison(test.op);
    const Expr left = value(compares ? test.parts[0] : test);
    const Expr right = compares ? value(test.parts[1]) : Expr();
    const Expr truth = compares ? computed(test.op, test, left, right) : left;
    FlowState otherwise = state_;
    state_.path.push_back(isExact(truth) ? truth : Expr());
    otherwise.path.push_back(isExact(truth) ? model::unary(Op::Not, truth) : Expr());
    if (compares && driftsIn(listing_, test).empty()) {
      const auto narrow = [&](FlowState& state, Op op) {
        state.narrow(test.parts[0], op, right);
        state.narrow(test.parts[1], model::mirroredComparison(op), left);
      };
      narrow(state_, test.op);
      narrow(otherwise, model::negatedComparison(test.op));
    }
    return otherwise;
  }

  void choose(const Code& test, const Code& ifTrue, const Code& ifFalse) {
    const std::size_t depth = state_.path.size();
    FlowState other = split(test);
    value(ifTrue);
    std::swap(state_, other);
    value(ifFalse);
    state_.join(std::move(other), depth);
  }

  /// Whether each round takes one step through a range, so that the range says when it runs.
  bool isCounted(const Code& loop) const {
    const Code& test = loop.parts[0];
    const Code& last = loop.parts[2].parts.size() == 1 ? loop.parts[2].parts[0] : loop.parts[2];
    return loop.is(Kind::Loop) && test.is(Kind::Operator) && model::isComparison(test.op) &&
           last.isAssignment() && last.parts[1].is(Kind::Constant) && last.parts[1].value == 1 &&
           !loop.has(Kind::Break) && !loop.has(Kind::Leave) &&
           !driftsIn(listing_, loop.parts[1]).contains(last.parts[0].value);
  }

  void trustInvariants(const Code& loop, FlowState& state) const {
    // One bound may rest on another, as in `j <= i` and `i <= n`.
    for (int round = 0; round < 2; ++round)
      for (auto [each, end] = around_.invariants.equal_range(loop.value); each != end; ++each)
        state.assume(listing_, each->second);
  }

  void iterate(const Code& loop) {
    const std::size_t depth = state_.path.size();
    if (loop.is(Kind::Loop)) split(loop.parts[0]);
    if (driftsIn(listing_, loop.parts[0]).empty()) trustInvariants(loop, state_);
    state_.path.resize(depth);
    if (!isCounted(loop)) state_.path.emplace_back();
    FlowState start = state_;
    value(loop.parts[1]);
    if (loop.parts[1].has(Kind::Continue)) {
      start.widen(listing_, loop.parts[1]);
      resume(std::move(start));
    }
    value(loop.parts[loop.is(Kind::Loop) ? 2 : 0]);
  }

  void loop(const Code& code) {
    const bool isOnce = code.parts[0].is(Kind::Constant) && code.parts[0].value == 0;
    if (isOnce && code.is(Kind::DoLoop) && !code.has(Kind::Break) && !code.has(Kind::Continue))
      return statement(code);
    state_.widen(listing_, code);
    FlowState head = state_;
    // A `break` may leave with values that the head never has.
    if (code.is(Kind::Loop) && !code.has(Kind::Break) && driftsIn(listing_, code.parts[0]).empty())
      trustInvariants(code, head);
    const FlowState* const outerSwitch = std::exchange(switch_, nullptr);
    ++loops_;
    rehearse(code);
    iterate(code);
    --loops_;
    switch_ = outerSwitch;
    leave(code, head);
  }

  void select(const Code& code) {
    value(code.parts[0]);
    state_.widen(listing_, code);
    const FlowState head = state_;
    const FlowState* const outer = std::exchange(switch_, &head);
    value(code.parts[1]);
    switch_ = outer;
    leave(code, head);
  }

  /// After a loop or `switch`, at whose start the widened state was `head`.
  void leave(const Code& code, const FlowState& head) {
    const bool isEntered = code.has(Kind::Label) || (code.isLoop() && code.has(Kind::Case));
    resume(head);
    if (isEntered) return statement({.kind = Kind::Label});
    if (!code.has(Kind::Leave) && !code.has(Kind::Continue)) state_.path.pop_back();
    state_.isReached = head.isReached;
  }

  void noteSharing(const Code& call, std::span<const Expr> arguments) {
    for (std::size_t second = 0; second < arguments.size(); ++second) {
      const Expr base = baseOf(arguments[second]);
      if (!isPointerLike(call.parts[second].type) || base.is(Op::Unknown) || base.is(Op::Integer))
        continue;
      for (std::size_t first = 0; first < second; ++first) {
        if (baseOf(arguments[first]) != base) continue;
        const Expr gap =
            combined(Op::Sub, displacementOf(arguments[first]), displacementOf(arguments[second]));
        footprint_.shared.push_back(
            {call.callee, first, second, gap.is(Op::Integer) && gap.value() != 0});
      }
    }
  }

  void call(const Code& code) {
    std::vector<Expr> arguments;
    arguments.reserve(code.parts.size());
    for (const Code& part : code.parts) arguments.push_back(value(part));
    noteSharing(code, arguments);
    Footprint called = around_.callee(code);
    if (!called.obstacle.empty()) giveUp(called.obstacle);
    // All of them speak of the state before the call.
    for (Access& access : called.accesses) {
      access.place = state_.passed(access.place, arguments, true);
      access.when = state_.passed(access.when, arguments);
    }
    for (Access& access : called.accesses) touch(std::move(access));
  }

  const Listing& listing_;
  const Surroundings& around_;
  const Code* root_ = nullptr;
  FlowState state_;
  Footprint footprint_;
  const FlowState* switch_ = nullptr;
  unsigned loops_ = 0;
  std::size_t visits_ = 0;
};

} // namespace

Footprint footprintOf(const Listing& listing, const Code& code, std::vector<Expr> values,
                      const Surroundings& around) {
  return Walker(listing, std::move(values), around).walk(code);
}

} // namespace tacit::annotate
