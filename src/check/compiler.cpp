#include "check/compiler.h"

#include "check/acts.h"
#include "check/machine.h"
#include "model/validate.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace tacit::check {
namespace {

using model::Expr;
using model::Op;

/// With no `old` or wrapping, and with one spelling for `*p` and `p[0]`.
Expr plainForm(const Expr& expr) {
  if (expr.isCall("old") || (expr.is(Op::Cast) && model::integerTypeNamed(expr.text())))
    return plainForm(expr[0]);
  const Expr plain = mapOperands(expr, plainForm);
  const bool isFirst = plain.is(Op::Index) && plain[1] == model::integer(0);
  return isFirst ? unary(Op::Deref, plain[0]) : plain;
}

bool isUnrecordedAddress(const Expr& expr) {
  if (expr.is(Op::Cast)) return isUnrecordedAddress(expr[0]);
  return expr.is(Op::AddressOf) || expr == model::name("this");
}

/// Whether its reading on entry stands for the exit too.
bool isSteady(const model::Point& point, const model::Sequence& sequence) {
  return point.kind == model::Point::Kind::Function && !sequence.written &&
         point.timeOf(sequence) == model::Column::Time::Entry;
}

/// Whether the equality or inequality held, if the path tested it or its opposite.
std::optional<bool> outcomeOfTest(const logic::Trace& trace, const Expr& comparison) {
  const Expr plain = plainForm(comparison);
  for (const logic::Decision& decision : trace.decisions) {
    const Expr tested = plainForm(decision.value);
    if ((tested.is(Op::Eq) || tested.is(Op::Ne)) &&
        std::ranges::is_permutation(tested.operands(), plain.operands()))
      return (decision.taken != 0) == (tested.op() == comparison.op());
  }
  return std::nullopt;
}

/// No row holds the address of a literal or a function, but the path says which one it gave out.
std::optional<bool> sameAddress(const logic::Trace& trace, const Expr& comparison) {
  const logic::Output* output = trace.output(comparison[0]);
  if (output == nullptr || !output->certain) return std::nullopt;
  const auto bare = [](const Expr& e) { return e.is(Op::Cast) ? e[0] : e; };
  const Expr given = bare(output->value);
  const Expr wanted = bare(comparison[1]);
  const bool isText = wanted.is(Op::String) && (given.is(Op::String) || given.is(Op::Null));
  const bool isLost = given.is(Op::Null) && wanted.is(Op::AddressOf) && wanted[0].is(Op::Member);
  const bool isFunction = given == wanted && given.is(Op::Name) && !trace.types.contains(given);
  if (!isText && !isLost && !isFunction) return std::nullopt;
  return given == wanted;
}

} // namespace

bool isPlace(const Expr& expr) {
  return expr.is(Op::Name) || expr.is(Op::Internal) || expr.is(Op::Deref) || expr.is(Op::Member) ||
         expr.is(Op::Index) || expr.isCall("len") || expr.isCall("strlen");
}

Compiler::Compiler(const model::Point& point, const logic::Trace& trace,
                   std::span<const model::Word> key, bool hasTail)
    : point_(point), trace_(trace), key_(key), hasTail_(hasTail) {
  for (std::uint32_t position = 0; position < trace.meanings.size(); ++position)
    if (!trace.meanings[position].is(Op::Unknown)) file(trace.meanings[position], position);
  fileUnchanged();
  // The address of a field, a global or `*this` is known only where the path is sure to give it
  // out.
  for (const logic::Output& output : trace.outputs) {
    const Expr& value = output.value.is(Op::Cast) ? output.value[0] : output.value;
    if (output.certain && isUnrecordedAddress(value) && output.position != model::kNone)
      file(value, output.position);
  }
}

void Compiler::file(const Expr& timed, std::uint32_t position) {
  Expr place = timed;
  Moment moment = Moment::Exit;
  for (; place.isCall("old"); place = Expr(place[0])) moment = earlier(moment);
  holders_[plainForm(place)].push_back({place, momentOf(place, moment), moment, position});
}

/// What the path leaves alone ends as it began. A column of the exit still comes first.
void Compiler::fileUnchanged() {
  for (auto& [plain, holders] : holders_) {
    const auto entry = std::ranges::find(holders, Moment::Entry, &Holder::moment);
    if (entry == holders.end()) continue;
    const auto isExitOfIt = [&](const model::Column& column) {
      return column.time == model::Column::Time::Exit && column.meaning == entry->place;
    };
    const bool isFixedInLoop = point_.kind == model::Point::Kind::Loop &&
                               entry->position < point_.fixedColumns &&
                               point_.columns[entry->position].slot != model::kNone &&
                               std::ranges::none_of(point_.columns, isExitOfIt);
    const bool isSteadyLength = std::ranges::any_of(point_.sequences, [&](const auto& sequence) {
      return plain.is(Op::Call) && sequence.length == entry->position && isSteady(point_, sequence);
    });
    if (isFixedInLoop || isSteadyLength || trace_.untouched.contains(entry->place))
      holders.push_back({entry->place, Moment::Exit, Moment::Entry, entry->position});
  }
}

Moment Compiler::earlier(Moment moment) const {
  const bool isLoop = point_.kind == model::Point::Kind::Loop;
  return isLoop && moment != Moment::Exit ? Moment::FunctionEntry : Moment::Entry;
}

/// Some values have only one moment, wherever they stand.
Moment Compiler::momentOf(const Expr& place, Moment moment) const {
  if (place.contains(Op::Internal) || place.contains(model::returned())) return Moment::Exit;
  const Expr plain = plainForm(place);
  return logic::onEntry(point_, plain) == plain ? Moment::Entry : moment;
}

NodeId Compiler::compile(const Expr& expr, Moment moment) {
  if (isPlace(expr)) return read(expr, moment);
  switch (expr.op()) {
  case Op::Integer: return builder_.constant(expr.value());
  case Op::Float: return builder_.real(expr.real());
  case Op::Null: return builder_.null();
  case Op::Unknown:
  case Op::String:
  case Op::Slot: return kAbsent;
  case Op::Call: return model::hasRightArguments(expr) ? called(expr, moment) : kAbsent;
  case Op::AddressOf: return addressOf(expr, moment);
  case Op::Cast: return builder_.cast(expr.text(), compile(expr[0], moment));
  case Op::Negate:
  case Op::Not:
  case Op::Complement: return builder_.unary(expr.op(), compile(expr[0], moment));
  default: break;
  }
  if (expr.is(Op::Eq) || expr.is(Op::Ne)) return equality(expr, moment);
  if (expr.is(Op::Sub)) return difference(expr, moment);
  const NodeId first = compile(expr[0], moment);
  const NodeId second = compile(expr[1], moment);
  return expr.is(Op::Conditional) ? builder_.conditional(first, second, compile(expr[2], moment))
                                  : builder_.binary(expr.op(), first, second);
}

NodeId Compiler::equality(const Expr& expr, Moment moment) {
  if (const auto same = moment == Moment::Exit ? sameAddress(trace_, expr) : std::nullopt)
    return builder_.constant(*same == expr.is(Op::Eq) ? 1 : 0);
  if (expr[0].is(Op::String) || expr[1].is(Op::String))
    return builder_.binary(expr.op(), textOrder(expr[0], expr[1], moment), builder_.constant(0));
  // The address is not recorded, but the outcome of the code's own test of it is.
  const auto isAddress = [&](const Expr& side) {
    const Expr& bare = side.is(Op::Cast) ? side[0] : side;
    return isUnrecordedAddress(side) || (bare.is(Op::Name) && !trace_.types.contains(bare));
  };
  if (moment == Moment::Entry && std::ranges::any_of(expr.operands(), isAddress)) {
    if (const auto holds = outcomeOfTest(trace_, expr)) return builder_.constant(*holds ? 1 : 0);
  }
  const NodeId left = compile(expr[0], moment);
  const std::uint32_t size = builder_.program()[left].pointeeSize;
  return builder_.binary(expr.op(), left, scaledBy(size, expr[1], moment));
}

/// In `(BYTE *)p - q`, only `q` tells the size of a `BYTE`.
NodeId Compiler::difference(const Expr& expr, Moment moment) {
  const NodeId right = compile(expr[1], moment);
  return builder_.binary(Op::Sub, scaledBy(builder_.program()[right].pointeeSize, expr[0], moment),
                         right);
}

/// In `p == (struct node *)q + 1`, only `p` tells the size of a node.
NodeId Compiler::scaledBy(std::uint32_t pointeeSize, const Expr& sum, Moment moment) {
  if (sum.is(Op::Cast) && sum.text().ends_with('*') && model::pointeeSizeOf(sum.text()) == 0)
    return builder_.asPointer(compile(sum[0], moment), pointeeSize);
  if (pointeeSize == 0 || (!sum.is(Op::Add) && !sum.is(Op::Sub))) return compile(sum, moment);
  const NodeId base = scaledBy(pointeeSize, sum[0], moment);
  return builder_.binary(sum.op(), base, compile(sum[1], moment));
}

NodeId Compiler::quietly(const Expr& expr, Moment moment) {
  const std::size_t before = missing_.size();
  const NodeId node = compile(expr, moment);
  missing_.resize(before);
  return node;
}

NodeId Compiler::lacking(const Expr& part) {
  missing_.push_back(part);
  return kAbsent;
}

NodeId Compiler::read(const Expr& place, Moment moment) {
  for (auto depth = static_cast<std::uint32_t>(variables_.size()); depth-- > 0;)
    if (variables_[depth] == place) return builder_.variable(depth);
  // No column holds the way out of an inner loop, but the key does.
  if (place.is(Op::Internal) && !trace_.types.contains(place))
    for (const logic::Decision& decision : trace_.decisions)
      if (decision.value == place) return builder_.constant(decision.taken);
  const bool isBound =
      std::ranges::any_of(variables_, [&](const Expr& each) { return place.contains(each); });
  NodeId node = isBound ? kAbsent : fromColumn(place, moment);
  if (node == kAbsent) node = fromSequence(place, moment);
  if (node == kAbsent && !isBound && moment == Moment::Exit) node = byAddress(place);
  return node == kAbsent ? lacking(place) : node;
}

/// `a[i]` and `a[old(i)]` are one place on the rows where their coordinates are equal.
NodeId Compiler::fromColumn(const Expr& place, Moment moment) {
  const auto filed = holders_.find(plainForm(place));
  if (filed == holders_.end()) return kAbsent;
  if (const auto known = columnsRead_.find({place, moment}); known != columnsRead_.end())
    return known->second;
  std::vector<NodeId> wanted;
  addCoordinates(place, moment, wanted);
  NodeId node = kAbsent;
  for (const auto& holder : std::views::reverse(filed->second)) {
    if (holder.moment != momentOf(place, moment)) continue;
    std::vector<NodeId> own;
    addCoordinates(holder.place, holder.addressed, own);
    if (own.size() != wanted.size()) continue;
    NodeId same = builder_.constant(1);
    for (std::size_t i = 0; i < own.size(); ++i)
      if (own[i] != wanted[i])
        same = builder_.binary(Op::And, same, builder_.binary(Op::Eq, own[i], wanted[i]));
    const model::Type& type = point_.columns[trace_.path.columns[holder.position]].type;
    if (same != kAbsent)
      node = builder_.conditional(same, builder_.column(holder.position, type), node);
  }
  return columnsRead_[{place, moment}] = node;
}

/// A place that is reached through a `$value` has other names on other paths, such as
/// `$data[$used]` and `b->data[old(b->used) + n]`. It is whichever was stored to at its address.
NodeId Compiler::byAddress(const Expr& place) {
  // The other places' addresses may lead back here.
  if (!place.contains(Op::Internal) || std::exchange(isComparingAddresses_, true)) return kAbsent;
  const NodeId wanted = addressOfObject(place, Moment::Exit);
  NodeId node = kAbsent;
  for (const logic::Output& output : trace_.outputs) {
    if (wanted == kAbsent) break;
    const Expr& other = output.place;
    const bool isField = place.is(Op::Member);
    if (output.position == model::kNone || trace_.meanings[output.position].is(Op::Unknown) ||
        other.is(Op::Member) != isField || (isField && other.text() != place.text()))
      continue;
    const NodeId address = addressOfObject(other, Moment::Exit);
    if (address == kAbsent ||
        builder_.program()[address].pointeeSize != builder_.program()[wanted].pointeeSize)
      continue;
    const model::Type& type = point_.columns[trace_.path.columns[output.position]].type;
    node = builder_.conditional(builder_.binary(Op::Eq, address, wanted),
                                builder_.column(output.position, type), node);
  }
  isComparingAddresses_ = false;
  return node;
}

/// Of `*p` or `p[i]`, or of the one that `place` is a field of.
NodeId Compiler::addressOfObject(const Expr& place, Moment moment) {
  const Expr& object = place.is(Op::Member) ? place[0] : place;
  if (!object.is(Op::Deref) && !object.is(Op::Index)) return kAbsent;
  const NodeId base = quietly(object[0], moment);
  if (builder_.program()[base].sort != Node::Sort::Pointer) return kAbsent;
  return object.is(Op::Deref) ? base : builder_.binary(Op::Add, base, quietly(object[1], moment));
}

/// The pointers and indexes that say where a place is.
void Compiler::addCoordinates(const Expr& place, Moment moment, std::vector<NodeId>& coordinates) {
  if (place.isCall("old")) return addCoordinates(place[0], earlier(moment), coordinates);
  if (place.is(Op::AddressOf)) return addCoordinates(place[0], moment, coordinates);
  if (!isPlace(place) || place.operands().empty()) return;
  const NodeId base = place.is(Op::Member) ? kAbsent : quietly(place[0], moment);
  // An array or a struct has no value of its own.
  if (base == kAbsent)
    addCoordinates(place[0], moment, coordinates);
  else
    coordinates.push_back(base);
  if (place.is(Op::Index) && place[1] != model::integer(0))
    coordinates.push_back(quietly(place[1], moment));
}

std::optional<std::uint32_t> Compiler::sequenceOf(const Expr& object, const std::string& field,
                                                  Moment moment) const {
  if (object.isCall("old")) return sequenceOf(object[0], field, earlier(moment));
  if (object.contains(model::returned())) moment = Moment::Exit;
  for (std::uint32_t i = 0; hasTail_ && i < point_.sequences.size(); ++i) {
    const model::Sequence& sequence = point_.sequences[i];
    const bool isEarlier = sequence.object.isCall("old");
    const bool onEntry = point_.timeOf(sequence) == model::Column::Time::Entry;
    const Moment own = isEarlier ? Moment::FunctionEntry : onEntry ? Moment::Entry : Moment::Exit;
    if ((own == moment || isSteady(point_, sequence)) && sequence.field == field &&
        (isEarlier ? sequence.object[0] : sequence.object) == object &&
        isRecorded(point_, sequence, key_))
      return i;
  }
  return std::nullopt;
}

NodeId Compiler::fromSequence(const Expr& place, Moment moment) {
  const Expr& item = place.is(Op::Member) ? place[0] : place;
  if (!item.is(Op::Index) && !item.is(Op::Deref)) return kAbsent;
  const Expr& object = item[0];
  // Outside a quantifier, `old(p)[i]` is where the code stores through a pointer that may move.
  // That is not the element as it was.
  if (object.isCall("old") && moment == Moment::Exit && variables_.empty() &&
      quietly(object, moment) != kAbsent && logic::onEntry(point_, object[0]) != object[0])
    return kAbsent;
  const auto sequence = sequenceOf(object, place.is(Op::Member) ? place.text() : "", moment);
  if (!sequence) return kAbsent;
  const NodeId index = item.is(Op::Index) ? compile(item[1], moment) : builder_.constant(0);
  return builder_.element(*sequence, index, point_.sequences[*sequence].element);
}

std::optional<std::uint32_t> Compiler::textOf(const Expr& expr, Moment moment) {
  if (!expr.is(Op::String)) return sequenceOf(expr, "", moment);
  return point_.sequences.size() + builder_.text(expr.text());
}

NodeId Compiler::textOrder(const Expr& first, const Expr& second, Moment moment) {
  const auto left = textOf(first, moment);
  const auto right = textOf(second, moment);
  return left && right ? builder_.textOrder(*left, *right) : lacking(left ? second : first);
}

NodeId Compiler::addressOf(const Expr& address, Moment moment) {
  const Expr& place = address[0];
  const bool hasBase = place.is(Op::Deref) || place.is(Op::Index);
  const NodeId base = hasBase ? quietly(place[0], moment) : kAbsent;
  if (place.is(Op::Deref) && base != kAbsent) return base;
  if (builder_.program()[base].pointeeSize != 0)
    return builder_.binary(Op::Add, base, compile(place[1], moment));
  const NodeId given = fromColumn(address, moment);
  return given != kAbsent ? given : lacking(address);
}

NodeId Compiler::called(const Expr& call, Moment moment) {
  if (call.isCall("old")) return compile(call[0], earlier(moment));
  if (const auto act = model::actOf(call)) return compileAct(*this, trace_, *act, moment);
  if (call.isCall("repeats")) return compileRepeats(builder_, trace_);
  if (call.isCall("strcmp")) return textOrder(call[0], call[1], moment);
  if (model::isQuantifier(call)) return quantified(call, moment);
  if (!call.isCall("min") && !call.isCall("max")) return lacking(call);
  NodeId best = compile(call[0], moment);
  for (const Expr& argument : call.operands().subspan(1)) {
    const NodeId next = compile(argument, moment);
    best = builder_.conditional(builder_.binary(call.isCall("min") ? Op::Lt : Op::Gt, next, best),
                                next, best);
  }
  return best;
}

NodeId Compiler::quantified(const Expr& call, Moment moment) {
  const auto depth = static_cast<std::uint32_t>(variables_.size());
  if (depth == kMostVariables) return kAbsent;
  const NodeId from = compile(call[1], moment);
  const NodeId to = compile(call[2], moment);
  variables_.push_back(call[0]);
  const NodeId body = compile(call[3], moment);
  variables_.pop_back();
  return builder_.quantifier(call.isCall("forall"), depth, from, to, body);
}

void Compiler::learnDecisions() {
  std::map<NodeId, NodeId>& known = decisions_.emplace();
  const auto settle = [&](NodeId condition, bool holds) {
    const NodeId truth = holds ? builder_.truth(condition) : builder_.unary(Op::Not, condition);
    const Node node = builder_.program()[truth];
    if (!node.isTruth()) return;
    known.emplace(truth, builder_.constant(1));
    known.emplace(builder_.unary(Op::Not, truth), builder_.constant(0));
    if (node.op == Op::Eq && builder_.constantOf(node.b)) known.emplace(node.a, node.b);
  };
  for (const logic::Decision& decision : trace_.decisions) {
    const model::Block& block = point_.blocks[decision.block];
    const NodeId value = quietly(decision.value, Moment::Exit);
    const auto equals = [&](const Expr& label) {
      return builder_.binary(Op::Eq, value, builder_.constant(label.value()));
    };
    if (decision.select != nullptr || block.end == model::Block::End::Branch)
      settle(value, decision.taken != 0);
    else if (decision.taken > 0 && block.end == model::Block::End::Switch &&
             block.cases[decision.taken - 1].size() == 1)
      settle(equals(block.cases[decision.taken - 1][0]), true);
  }
}

NodeId Compiler::decided(NodeId guard) {
  if (!decisions_) learnDecisions();
  const std::map<NodeId, NodeId>& known = decisions_.value();
  const auto valueOf = [&](NodeId id) { return known.contains(id) ? known.at(id) : id; };
  const Node node = builder_.program()[guard];
  if (known.contains(guard)) return known.at(guard);
  switch (node.kind) {
  case Node::Kind::And: return builder_.binary(Op::And, decided(node.a), decided(node.b));
  case Node::Kind::Or: return builder_.binary(Op::Or, decided(node.a), decided(node.b));
  case Node::Kind::Compare: return builder_.binary(node.op, valueOf(node.a), valueOf(node.b));
  default: return guard;
  }
}

} // namespace tacit::check
