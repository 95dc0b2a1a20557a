// The pointers and indexes that lead to a place get columns before it, and its probe reads them
// back from the row. One that is absent is zero there, so what lies behind it is absent too.
#include "instrument/spec_columns.h"

#include "instrument/fixed_columns.h"
#include "instrument/runtime.h"
#include "instrument/snapshots.h"
#include "instrument/spec_lines.h"

namespace tacit::instrument {
namespace {

constexpr std::size_t kMostSpecColumns = 256;

/// Gives a word, or an address as one. `columns` points at the row's first column.
using WordReader = std::function<Value*(ProbeBuilder&, Value* columns)>;

struct NamedObject {
  WordReader base;
  const DIType* type = nullptr;
  std::uint64_t bitOffset = 0;
  const DIDerivedType* bitField = nullptr;
};

WordReader addressReader(Value* address) {
  return [address](ProbeBuilder& builder, Value*) {
    const auto* global = dyn_cast<llvm::GlobalVariable>(address);
    const bool isPerThread = global != nullptr && global->isThreadLocal();
    return builder.CreatePtrToInt(isPerThread ? builder.CreateThreadLocalAddress(address) : address,
                                  builder.getInt64Ty());
  };
}

std::int64_t columnOffset(const model::Point& point, const Expr& meaning, Time time) {
  const auto found = llvm::find_if(point.columns, [&](const model::Column& column) {
    return column.time == time && column.meaning == meaning;
  });
  return (found - point.columns.begin()) * std::int64_t{sizeof(wire::Word)};
}

bool isVariableOrPart(const Expr& expr) {
  return expr.is(Op::Name) || expr.is(Op::Member) || expr.is(Op::Deref) || expr.is(Op::Index);
}

Value* wordOperation(ProbeBuilder& builder, Op op, Value* left, Value* right) {
  switch (op) {
  case Op::Add: return builder.CreateAdd(left, right);
  case Op::Sub: return builder.CreateSub(left, right);
  case Op::Mul: return builder.CreateMul(left, right);
  case Op::BitAnd: return builder.CreateAnd(left, right);
  default: break;
  }
  // The remainder by -1 is that by 1, and by zero it leaves the line unchecked anyway.
  Value* one = builder.getInt64(1);
  Value* traps = builder.CreateICmpULE(builder.CreateAdd(right, one), one);
  return builder.CreateSRem(left, builder.CreateSelect(traps, one, right));
}

class SpecPlanner {
public:
  SpecPlanner(const SpecNames& names, Subject& subject, Draft& draft)
      : names_(names), subject_(subject), draft_(draft) {
    if (isLoop()) locals_ = variablesInSight(subject, *draft.region);
  }

  /// A guard may name an element that its path never reads, so only a detail's is looked for.
  void visit(const Expr& expr, Time time, bool withElements);

private:
  bool isLoop() const { return draft_.region->kind == Region::Kind::Loop; }
  const Variable* variableNamed(const Expr& name) const;
  Time timeOf(const Expr& place, Time time) const;
  bool isPlanned(const Expr& place, Time time) const;
  bool plan(const Expr& place, Time time);
  std::optional<NamedObject> locate(const Expr& place, Time time);
  std::optional<NamedObject> locateName(const Expr& name);
  std::optional<NamedObject> firstElement(const Expr& pointer, Time time);
  WordReader number(const Expr& expr, Time time);
  std::optional<std::uint64_t> strideOf(const Expr& expr, Time time);

  const SpecNames& names_;
  Subject& subject_;
  Draft& draft_;
  std::map<std::string, const Variable*> locals_;
  std::size_t added_ = 0;
};

/// At a loop, any variable that has a value at its head.
const Variable* SpecPlanner::variableNamed(const Expr& name) const {
  if (!name.is(Op::Name)) return nullptr;
  if (!isLoop()) {
    for (const Variable* parameter : subject_.variables.parameters())
      if (!parameter->isHidden() && name.text() == parameter->name) return parameter;
    return nullptr;
  }
  const auto found = locals_.find(name.text());
  if (found == locals_.end()) return nullptr;
  const Variable& local = *found->second;
  const bool hasValue =
      !local.inRegister || subject_.variables.isAssignedAt(local, draft_.region->head);
  return hasValue ? &local : nullptr;
}

Time SpecPlanner::timeOf(const Expr& place, Time time) const {
  if (place.contains(model::returned())) return Time::Exit;
  if (isLoop()) return time;
  if (place.is(Op::Member)) return timeOf(place[0], time);
  const Variable* parameter = variableNamed(place);
  return parameter != nullptr && !isReference(parameter->type) ? Time::Entry : time;
}

bool SpecPlanner::isPlanned(const Expr& place, Time time) const {
  return llvm::any_of(draft_.groups, [&](const ColumnGroup& group) {
    return llvm::any_of(group.columns, [&](const model::Column& column) {
      return column.time == time && column.meaning == place;
    });
  });
}

void SpecPlanner::visit(const Expr& expr, Time time, bool withElements) {
  if (model::isQuantifier(expr)) {
    for (const Expr& bound : expr.operands().subspan(1, 2)) visit(bound, time, withElements);
    return visit(model::instantiate(expr[3], expr[0], {}), time, withElements);
  }
  if (expr.isCall("old")) time = Time::Entry;
  if (isVariableOrPart(expr) && expr != model::name("this") &&
      (withElements || !expr.contains(Op::Index)))
    plan(expr, timeOf(expr, time));
  for (const Expr& operand : expr.operands()) visit(operand, time, withElements);
}

bool SpecPlanner::plan(const Expr& place, Time time) {
  if (isPlanned(place, time)) return true;
  const auto object = added_ < kMostSpecColumns ? locate(place, time) : std::nullopt;
  if (!object || !object->base || isVolatileOrAtomic(object->type) || isReference(object->type))
    return false;
  const auto type =
      object->bitField != nullptr ? scalarOfMember(*object->bitField) : scalarOf(object->type);
  if (!type || (object->bitOffset % 8) + type->bits > 64 || object->bitOffset / 8 > INT32_MAX)
    return false;
  const wire::Field field{static_cast<std::int32_t>(object->bitOffset / 8),
                          static_cast<std::uint8_t>(object->bitOffset % 8), type->bits,
                          wireScalarOf(*type), 0};
  const bool mindsFrees = (time == Time::Exit || isLoop()) && !place.contains(model::returned());
  const auto write = [=, base = object->base, &point = draft_.point](ProbeSite& site, Value* out) {
    ProbeBuilder& builder = site.builder;
    Value* address = base(builder, builder.offset(out, -columnOffset(point, place, time)));
    return site.runtime.snapshot(builder, out, builder.CreateIntToPtr(address, builder.getPtrTy()),
                                 {field}, mindsFrees ? site.frame : nullptr);
  };
  draft_.groups.push_back({.columns = {{.time = time, .meaning = place, .type = *type}},
                           .mayBeAbsent = true,
                           .write = write});
  ++added_;
  return true;
}

/// The result has a type but no address.
std::optional<NamedObject> SpecPlanner::locateName(const Expr& name) {
  if (name == model::returned()) return NamedObject{.type = resultTypeOf(subject_.clone)};
  if (const Variable* parameter = variableNamed(name)) {
    if (!isReference(parameter->type))
      return NamedObject{addressReader(parameter->storage), parameter->type};
    if (parameter->entryValue() == nullptr) return std::nullopt;
    return NamedObject{addressReader(parameter->entryValue()), pointeeOf(parameter->type)};
  }
  if (locals_.contains(name.text())) return std::nullopt;
  llvm::GlobalVariable* global = names_.global(name.text(), subject_.original);
  if (global == nullptr) return std::nullopt;
  return NamedObject{addressReader(global), names_.typeOf(*global)};
}

std::optional<NamedObject> SpecPlanner::firstElement(const Expr& pointer, Time time) {
  if (pointer.isCall("old")) return firstElement(pointer[0], Time::Entry);
  if (pointer.is(Op::Cast) && pointer.text().ends_with('*')) {
    auto object = firstElement(pointer[0], time);
    const auto pointee = names_.pointeeNamed(pointer.text());
    if (!object || !pointee) return std::nullopt;
    object->type = *pointee;
    return object;
  }
  if (const Variable* self = variableNamed(pointer); self && self->isThis() && self->entryValue())
    return NamedObject{addressReader(self->entryValue()), pointeeOf(self->type)};
  auto object = locate(pointer, time);
  if (!object) return std::nullopt;
  if (const DICompositeType* array = asArray(object->type)) {
    // A by-value struct may have been changed by the time of the exit.
    if (timeOf(pointer, time) != time) return std::nullopt;
    object->type = elementOf(*array);
    return object;
  }
  const DIType* pointee = pointeeOf(object->type);
  WordReader address = pointee == nullptr ? nullptr : number(pointer, time);
  return address ? std::optional(NamedObject{std::move(address), pointee}) : std::nullopt;
}

std::optional<NamedObject> SpecPlanner::locate(const Expr& place, Time time) {
  if (place.is(Op::Name)) return locateName(place);
  if (place.is(Op::Deref)) return firstElement(place[0], time);
  if (place.is(Op::Member)) {
    const auto object = locate(place[0], time);
    const auto found = object ? findMember(object->type, place.text()) : std::nullopt;
    if (!object || !found || isVolatileOrAtomic(object->type)) return std::nullopt;
    return NamedObject{object->base, found->member->getBaseType(),
                       object->bitOffset + found->bitOffset,
                       found->member->isBitField() ? found->member : nullptr};
  }
  if (!place.is(Op::Index)) return std::nullopt;
  for (const TailPart& part : draft_.tail)
    if (part.description.kind == model::Sequence::Kind::List && part.description.object == place[0])
      return std::nullopt;
  auto object = firstElement(place[0], time);
  const WordReader index = object && object->base ? number(place[1], time) : nullptr;
  if (!object || !index) return std::nullopt;
  object->base = [index, first = object->base, size = sizeOf(object->type)](ProbeBuilder& builder,
                                                                            Value* columns) {
    Value* start = first(builder, columns);
    Value* step = builder.CreateMul(index(builder, columns), builder.getInt64(size));
    return builder.CreateSelect(builder.CreateIsNull(start), start, builder.CreateAdd(start, step));
  };
  return object;
}

/// The size of what `expr` points to, if it is a pointer.
std::optional<std::uint64_t> SpecPlanner::strideOf(const Expr& expr, Time time) {
  if (expr.isCall("old")) return strideOf(expr[0], Time::Entry);
  const auto object = isVariableOrPart(expr) ? locate(expr, time) : std::nullopt;
  const auto type = object ? scalarOf(object->type) : std::nullopt;
  return type && type->isPointer() ? std::optional(std::max<std::uint64_t>(type->pointeeSize, 1))
                                   : std::nullopt;
}

/// Null for what it cannot compute.
WordReader SpecPlanner::number(const Expr& expr, Time time) {
  if (expr.isCall("old")) return number(expr[0], Time::Entry);
  if (expr.is(Op::Integer))
    return [word = static_cast<std::uint64_t>(expr.value())](ProbeBuilder& builder, Value*) {
      return builder.getInt64(word);
    };
  if (isVariableOrPart(expr)) {
    const Time own = timeOf(expr, time);
    if (own > time || !plan(expr, own)) return nullptr;
    return [expr, own, &point = draft_.point](ProbeBuilder& builder, Value* columns) {
      return builder.CreateLoad(builder.getInt64Ty(),
                                builder.offset(columns, columnOffset(point, expr, own)));
    };
  }
  const WordReader left = expr.operands().empty() ? nullptr : number(expr[0], time);
  if (const auto type = expr.is(Op::Cast) ? model::integerTypeNamed(expr.text()) : std::nullopt;
      left && type && type->kind != model::Type::Kind::Bool && type->bits <= 64)
    return [left, type = *type](ProbeBuilder& builder, Value* columns) {
      Value* low = builder.CreateTrunc(left(builder, columns), builder.getIntNTy(type.bits));
      return builder.CreateIntCast(low, builder.getInt64Ty(), type.isSigned);
    };
  const bool isKnown =
      llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Rem, Op::BitAnd}, expr.op());
  const WordReader right = left && isKnown ? number(expr[1], time) : nullptr;
  if (!right) return nullptr;
  // An index such as `entry - table` counts elements. No other use of a pointer gives one.
  const auto stride = strideOf(expr[0], time);
  if (stride != strideOf(expr[1], time) || (stride && !expr.is(Op::Sub))) return nullptr;
  return [op = expr.op(), left, right, stride](ProbeBuilder& builder, Value* columns) {
    Value* first = left(builder, columns);
    Value* result = wordOperation(builder, op, first, right(builder, columns));
    return stride ? builder.CreateSDiv(result, builder.getInt64(*stride)) : result;
  };
}

} // namespace

void planSpecColumns(const RecordedSpec& recorded, Subject& subject, Draft& draft) {
  model::Point point = draft.point;
  for (const ColumnGroup& group : draft.groups) llvm::append_range(point.columns, group.columns);
  SpecPlanner planner(recorded.names, subject, draft);
  const auto lines = linesOf(recorded.spec, {&point, 1});
  for (const SpecLine& line : lines.front()) {
    if (line.invariant.when) planner.visit(*line.invariant.when, Time::Entry, line.line->isDetail);
    if (line.onEntry) planner.visit(line.invariant.holds, Time::Entry, true);
    if (line.onExit) planner.visit(line.invariant.holds, Time::Exit, true);
  }
}

} // namespace tacit::instrument
