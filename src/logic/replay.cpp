#include "logic/replay.h"

#include "logic/linear.h"
#include "logic/simplify.h"

#include <algorithm>

namespace tacit::logic {
namespace {

using model::AliasClass;
using model::Block;
using model::Column;
using model::Expr;
using model::kNone;
using model::Op;

/// Nobody reads a larger expression, and hash functions would make them grow exponentially.
constexpr std::uint32_t kLargestExpression = 64;
constexpr std::size_t kMostRivals = 8;

bool isByValue(const model::Point& point, const Expr& place) {
  if (place.is(Op::Member)) return isByValue(point, place[0]);
  if (!place.is(Op::Name)) return false;
  if (place.text() == "this") return true;
  return point.kind == model::Point::Kind::Function &&
         std::ranges::find(point.byValue, place.text()) != point.byValue.end();
}

class Replayer {
public:
  Replayer(const model::Point& point, std::span<const model::Word> key,
           const StillHolds& stillHolds)
      : point_(point), key_(key), stillHolds_(stillHolds), slots_(point.slots) {}

  Trace run(model::Path path) && {
    trace_.path = std::move(path);
    enter();
    for (const model::Path::Step& step : trace_.path.steps) runBlock(step);
    if (point_.blocks.empty())
      trace_.end =
          point_.kind == model::Point::Kind::Function ? Block::End::Return : Block::End::Repeat;
    // Without the whole body, anything may have happened.
    wholeBody_ = !point_.blocks.empty() && trace_.path.complete && !point_.imported;
    if (!wholeBody_) clobber({});
    leave();
    return std::move(trace_);
  }

private:
  /// What is known of one place, keyed by its form without `old`.
  struct Cell {
    Expr place;
    Expr value;
    AliasClass alias;
    bool certain = true;
    bool written = false;
    std::uint32_t storePosition = kNone;
    /// The later stores that may overlap it. `Unknown` stands for a step.
    std::vector<Expr> rivals;
  };

  void enter() {
    trace_.types.emplace(model::name("this"),
                         model::Type{.kind = model::Type::Kind::Pointer, .pointeeSize = 1});
    for (model::ColumnId id = 0; id < point_.fixedColumns; ++id) {
      const Column& column = point_.columns[id];
      const bool isEntry = column.time == Column::Time::Entry;
      const Expr meaning = isEntry ? onEntry(point_, column.meaning) : column.meaning;
      trace_.types.try_emplace(meaning, column.type);
      trace_.types.try_emplace(column.meaning, column.type);
      const bool absent = model::isAbsent(column, key_);
      trace_.meanings.push_back(absent ? Expr() : meaning);
      if (!isEntry || absent || column.meaning.isCall("old")) continue;
      if (column.slot != kNone)
        slots_[column.slot] = meaning;
      else
        cell(column.meaning) = {.place = column.meaning, .value = meaning, .alias = column.alias};
    }
  }

  void runBlock(const model::Path::Step& step) {
    block_ = step.block;
    const Block& block = point_.blocks[block_];
    for (const auto& statement : std::span(block.statements).first(step.statements))
      std::visit([this](const auto& kind) { execute(kind); }, statement);
    if (step.taken != kNone && block.successors.size() > 1) {
      const Expr value = block.end == Block::End::Choice ? Expr() : use(lift(block.value));
      trace_.decisions.push_back({.block = block_, .value = value, .taken = step.taken});
    } else if (block.successors.empty() && trace_.path.complete) {
      trace_.end = block.end;
      if (block.end == Block::End::Return) returned_ = use(lift(block.value));
    }
  }

  void execute(const model::Assign& assign) { slots_[assign.slot] = lift(assign.value); }

  void execute(const model::Select& select) {
    const bool truth = model::keyBit(key_, select.bit);
    trace_.decisions.push_back({block_, &select, use(lift(select.condition)), truth ? 1U : 0U});
    slots_[select.slot] = lift(truth ? select.ifTrue : select.ifFalse);
  }

  void execute(const model::Opaque& opaque) {
    Step step{.statement = &opaque};
    for (const Expr& input : opaque.inputs) {
      step.inputs.push_back(lift(input));
      if (opaque.callee.empty() || !trace_.types.contains(step.inputs.back()))
        use(step.inputs.back());
    }
    if (opaque.column != kNone) step.result = record(opaque.column, nameOf(opaque.column));
    if (opaque.slot != kNone) slots_[opaque.slot] = step.result;
    for (const AliasClass& written : opaque.writes) clobber(written);
    trace_.steps.push_back(std::move(step));
  }

  void execute(const model::Load& load) {
    const Expr place = liftPlace(load.place);
    const Expr value = read(load, place);
    if (load.slot != kNone) slots_[load.slot] = value;
  }

  Expr read(const model::Load& load, const Expr& place) {
    const bool recorded = load.column != kNone;
    if (place.is(Op::Unknown)) return recorded ? record(load.column, nameOf(load.column)) : Expr();
    Cell& known = cell(place);
    const auto position = static_cast<std::uint32_t>(trace_.meanings.size());
    const bool hasValue = !known.value.is(Op::Unknown);
    if (hasValue && (known.certain || !recorded ||
                     (stillHolds_ && stillHolds_(trace_, position, known.value)))) {
      if (recorded) record(load.column, nameOf(load.column));
      known.certain = true;
      known.rivals.clear();
      return known.value;
    }
    if (!recorded) return {};
    const bool isEntryState =
        !hasValue && !known.written && !place.contains(Op::Internal) && !isClobbered(load.alias);
    known.place = place;
    known.alias = load.alias;
    known.certain = true;
    known.rivals.clear();
    known.value = record(load.column,
                         isEntryState ? onEntry(point_, withoutOld(place)) : nameOf(load.column));
    return known.value;
  }

  void execute(const model::Store& store) {
    const Expr place = liftPlace(store.place);
    const Expr value = use(lift(store.value));
    clobber(store.alias, place);
    std::uint32_t position = kNone;
    if (store.column != kNone) {
      position = static_cast<std::uint32_t>(trace_.meanings.size());
      if (!place.is(Op::Unknown))
        trace_.types.try_emplace(place, point_.columns[store.column].type);
      record(store.column, {});
    }
    if (mayBeLocal(place, store)) position = kNone;
    if (!place.is(Op::Unknown)) cell(place) = {place, value, store.alias, true, true, position, {}};
  }

  /// A store through a pointer can land in a variable that dies with the call.
  bool mayBeLocal(const Expr& place, const model::Store& store) const {
    const Expr* root = &place;
    while (root->is(Op::Member) || root->is(Op::Index)) root = &(*root)[0];
    return point_.kind == model::Point::Kind::Function && root->is(Op::Name) &&
           !store.place.contains(*root) && std::ranges::count(point_.parameters, root->text()) == 0;
  }

  void leave() {
    for (model::ColumnId id = 0; id < point_.fixedColumns; ++id)
      if (point_.columns[id].time == Column::Time::Exit) addFixedOutput(id);
    for (const Cell& known : cells_) {
      if (known.place.is(Op::Unknown)) continue;
      const Expr plain = withoutOld(known.place);
      if (known.certain && known.value == onEntry(point_, plain)) trace_.untouched.insert(plain);
      if (known.storePosition != kNone) addStoredOutput(known);
    }
  }

  void addFixedOutput(model::ColumnId id) {
    const Column& column = point_.columns[id];
    const Cell* known = find(replace(column.meaning, model::returned(), returned_));
    if (model::isAbsent(column, key_)) return;
    Output output{
        .place = column.meaning, .position = id, .alias = column.alias, .slot = column.slot};
    if (column.meaning == model::returned() || column.slot != kNone) {
      if (wholeBody_) output.value = column.slot != kNone ? slots_[column.slot] : returned_;
      output.certain = wholeBody_;
      output.written = output.value != model::old(column.meaning);
    } else if (const Cell* cell = known != nullptr ? known : find(column.meaning)) {
      output.value = cell->value;
      output.certain = cell->certain;
      output.written = cell->written;
      output.rivals = cell->rivals;
    }
    trace_.outputs.push_back(std::move(output));
  }

  void addStoredOutput(const Cell& known) {
    Expr place = known.place;
    if (returned_.is(Op::Internal)) place = replace(place, returned_, model::returned());
    const Column& column = point_.columns[trace_.path.columns[known.storePosition]];
    if (model::isAbsent(column, key_) || trace_.output(place) != nullptr) return;
    trace_.meanings[known.storePosition] = place;
    trace_.types.try_emplace(place, column.type);
    trace_.outputs.push_back({place, known.storePosition, known.value, known.certain, true,
                              known.alias, kNone, known.rivals});
  }

  Expr use(const Expr& expr) {
    if (trace_.types.contains(expr))
      trace_.used.insert(expr);
    else
      for (const Expr& part : expr.operands()) use(part);
    return expr;
  }

  Expr nameOf(model::ColumnId column) const { return point_.columns[column].meaning; }

  Expr record(model::ColumnId id, const Expr& meaning) {
    const Column& column = point_.columns[id];
    if (!meaning.is(Op::Unknown)) {
      trace_.types.try_emplace(meaning, column.type);
      trace_.types.try_emplace(withoutOld(meaning), column.type);
    }
    trace_.meanings.push_back(model::isAbsent(column, key_) ? Expr() : meaning);
    return meaning;
  }

  Expr lift(const Expr& expr) {
    if (expr.is(Op::Slot)) {
      const Expr& value = slots_[static_cast<std::size_t>(expr.value())];

      return value;
    }
    if (expr.operands().empty()) return expr;
    const bool isPlace = expr.is(Op::Deref) || expr.is(Op::Index);
    const Expr lifted = mapOperands(expr, [&](const Expr& part) {
      return isPlace ? withoutIdleCasts(lift(part)) : lift(part);
    });
    if (lifted.contains(Op::Unknown) || lifted.size() > kLargestExpression) return {};
    if (lifted.is(Op::Div) || lifted.is(Op::Rem)) trace_.divisors.push_back(lifted[1]);
    return simplifyTop(lifted, types_);
  }

  /// `a[(int32_t)(i + 1)]` is the place `a[i + 1]`: a small step that wrapped would leave the
  /// array. Under a mask or a remainder, as in a hash table, the wrapping may be meant.
  Expr withoutIdleCasts(const Expr& index) {
    if (!index.contains(Op::Cast) || trace_.types.contains(index)) return index;
    if (const auto target = wrappingType(index, types_)) {
      const auto source = types_(index[0]);
      const bool narrows = source && source->bits > target->bits;
      return target->bits >= 32 && !narrows ? withoutIdleCasts(index[0]) : index;
    }
    if (!index.is(Op::Add) && !index.is(Op::Sub) && !index.is(Op::Mul))
      return mapOperands(index, [this](const Expr& part) { return withoutSignedSums(part); });
    return simplifyTop(
        mapOperands(index, [this](const Expr& part) { return withoutIdleCasts(part); }), types_);
  }

  /// A signed sum may not overflow, so its cast says nothing.
  Expr withoutSignedSums(const Expr& part) const {
    const auto target = wrappingType(part, types_);
    if (!target || !target->isSigned || target->bits < 32 || part.contains(Op::Mul)) return part;
    return part[0].is(Op::Add) || part[0].is(Op::Sub) ? part[0] : part;
  }

  Expr liftPlace(const Expr& written) {
    const Expr place = lift(written);
    for (const Expr& part : place.operands()) use(part);
    const Expr* root = &place;
    if (root->isCall("strlen")) trace_.dereferenced.push_back(place[0]);
    while (root->is(Op::Member) || root->is(Op::Index) || root->is(Op::Deref) ||
           root->is(Op::Call)) {
      if (trace_.types.contains(*root) && root->isCall("old")) break;
      const bool through = root->is(Op::Index) || root->is(Op::Deref);
      root = &(*root)[0];
      if (!through) continue;
      const Expr& pointer = root->is(Op::Cast) ? (*root)[0] : *root;
      if (trace_.types.contains(pointer) && pointer != model::name("this"))
        trace_.dereferenced.push_back(pointer);
    }
    return place;
  }

  Cell* find(const Expr& place) {
    const auto found = cellIndex_.find(withoutOld(place));
    return found == cellIndex_.end() ? nullptr : &cells_[found->second];
  }

  Cell& cell(const Expr& place) {
    const auto [entry, isNew] = cellIndex_.try_emplace(withoutOld(place), cells_.size());
    if (isNew) cells_.emplace_back();
    return cells_[entry->second];
  }

  bool isClobbered(const AliasClass& alias) const {
    return std::ranges::any_of(clobbered_,
                               [&](const AliasClass& c) { return c.mayOverlap(alias); });
  }

  /// Whether two places are sure to differ: the same array, a constant distance apart.
  bool areApart(const Expr& a, const Expr& b) const {
    const auto split = [](const Expr& place) {
      return std::pair(withoutOld(place[0]), place.is(Op::Index) ? place[1] : model::integer(0));
    };
    if (a.is(Op::Member) && b.is(Op::Member)) return a.text() == b.text() && areApart(a[0], b[0]);
    if ((!a.is(Op::Index) && !a.is(Op::Deref)) || (!b.is(Op::Index) && !b.is(Op::Deref)))
      return false;
    const auto [firstBase, firstIndex] = split(a);
    const auto [secondBase, secondIndex] = split(b);
    const Linear distance = differenceOf(firstIndex, secondIndex, types_);
    return firstBase == secondBase && distance.terms.empty() && distance.constant != 0;
  }

  void clobber(const AliasClass& alias, const Expr& place = {}) {
    if (std::ranges::find(clobbered_, alias) == clobbered_.end()) clobbered_.push_back(alias);
    for (Cell& known : cells_) {
      const bool isLost = !known.rivals.empty() && known.rivals.back().is(Op::Unknown);
      if (isLost || !known.alias.mayOverlap(alias) || areApart(known.place, place)) continue;
      known.certain = false;
      known.rivals.push_back(known.rivals.size() < kMostRivals ? place : Expr());
    }
  }

  const model::Point& point_;
  std::span<const model::Word> key_;
  const StillHolds& stillHolds_;
  Trace trace_;
  TypeOf types_ = [this](const Expr& expr) -> std::optional<model::Type> {
    const auto found = trace_.types.find(expr);
    if (found == trace_.types.end()) return std::nullopt;
    return found->second;
  };
  std::vector<Expr> slots_;
  std::vector<Cell> cells_;
  std::unordered_map<Expr, std::size_t> cellIndex_;
  std::vector<AliasClass> clobbered_;
  model::BlockId block_ = 0;
  Expr returned_;
  bool wholeBody_ = false;
};

} // namespace

Expr onEntry(const model::Point& point, const Expr& place) {
  return isByValue(point, place) ? place : model::old(place);
}

Expr withoutOld(const Expr& timed) {
  if (!timed.contains(Op::Call)) return timed;
  return timed.isCall("old") ? timed[0] : mapOperands(timed, withoutOld);
}

const Output* Trace::output(const Expr& place) const {
  const auto found = std::ranges::find(outputs, place, &Output::place);
  return found == outputs.end() ? nullptr : &*found;
}

const Step* Trace::stepGiving(const Expr& value) const {
  const auto found = std::ranges::find(steps, value, &Step::result);
  return value.is(Op::Unknown) || found == steps.end() ? nullptr : &*found;
}

bool Trace::isAllocation(const Expr& value) const {
  const Step* step = stepGiving(value.is(Op::Cast) ? value[0] : value);
  if (step == nullptr) return false;
  const std::string& callee = step->statement->callee;
  return callee.ends_with("alloc") || callee == "strdup" || callee == "strndup" ||
         callee.starts_with("operator new");
}

Trace replay(const model::Point& point, std::span<const model::Word> key, model::Path path,
             const StillHolds& stillHolds) {
  return Replayer(point, key, stillHolds).run(std::move(path));
}

} // namespace tacit::logic
