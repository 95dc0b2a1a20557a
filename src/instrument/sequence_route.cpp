#include "instrument/sequence_route.h"

namespace tacit::instrument {
namespace {

constexpr std::size_t kMaxRouteSteps = 3;

std::optional<Route> routeToGlobal(llvm::GlobalVariable& global) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> descriptions;
  global.getDebugInfo(descriptions);
  const std::string name = globalName(global);
  if (descriptions.empty() || name.empty() || global.isConstant() || global.isThreadLocal())
    return std::nullopt;
  return Route{.root = &global,
               .place = {model::name(name), descriptions.front()->getVariable()->getType()}};
}

/// The whole object that `base` points to.
std::optional<Route> routeToTarget(Subject& subject, Value* base) {
  if (auto* global = dyn_cast<llvm::GlobalVariable>(base)) return routeToGlobal(*global);
  if (const Variable* variable = subject.variables.at(base))
    return variable->isHidden() ? std::nullopt : std::optional(routeOfVariable(*variable));
  // A range-based `for` keeps its range in a hidden reference.
  const Variable* holder = subject.variables.readBy(base);
  if (holder != nullptr && holder->isHidden() && holder->stores.size() == 1) {
    return routeTo(subject, holder->stores.front()->getValueOperand(),
                   [&](const DIType* type) { return bare(type) == bare(pointeeOf(holder->type)); });
  }
  auto route = routeOf(subject, base);
  const DIType* target = route ? pointeeOf(route->place.type) : nullptr;
  if (!route || target == nullptr || route->offsets.size() == kMaxRouteSteps) return std::nullopt;
  const bool isNamed = isReference(route->place.type);
  route->place = {isNamed ? route->place.expr : dereferenced(route->place.expr), target};
  route->offsets.push_back(0);
  return route;
}

} // namespace

Route routeOfVariable(const Variable& variable) {
  return {.root = variable.storage, .place = {model::name(variable.name), variable.type}};
}

std::optional<Route> routeTo(Subject& subject, Value* address, TypeTest test) {
  llvm::APInt offset(64, 0);
  Value* base = address->stripAndAccumulateConstantOffsets(subject.module.layout, offset, true);
  auto route = routeToTarget(subject, base);
  if (!route || offset.uge(sizeOf(route->place.type))) return std::nullopt;
  const auto place = findWithin(route->place, offset.getZExtValue(), test);
  if (!place) return std::nullopt;
  route->offsets.back() += offset.getZExtValue();
  route->place = *place;
  return route;
}

std::optional<Route> routeOf(Subject& subject, Value* value) {
  auto* load = dyn_cast<LoadInst>(withoutWidening(value));
  if (load == nullptr || !load->isSimple()) return std::nullopt;
  return routeTo(subject, load->getPointerOperand(), [&](const DIType* type) {
    return scalarOf(type) && represents(load->getType(), type);
  });
}

std::optional<Route> routeToPart(Route record, const DIDerivedType& part) {
  const auto place = partOf(record.place, part);
  if (!place || part.isBitField()) return std::nullopt;
  record.offsets.back() += part.getOffsetInBits() / 8;
  record.place = *place;
  return record;
}

const Variable* variableOf(const Subject& subject, const Route& route) {
  return route.place.expr.is(Op::Name) && route.offsets.size() == 1
             ? subject.variables.at(route.root)
             : nullptr;
}

Value* withoutWidening(Value* value) {
  while (isa<llvm::SExtInst, llvm::ZExtInst>(value))
    value = llvm::cast<Instruction>(value)->getOperand(0);
  return value;
}

Flow flowAt(Subject& subject, Value* address, llvm::Type* type) {
  const Variable* variable = subject.variables.at(address);
  if (variable != nullptr && variable->scalar) return subject.flowOf(*variable);
  return subject.flowOf(subject.module.aliasing.ofAccess(address, type),
                        flowOfValue(subject, address));
}

Flow flowOfValue(Subject& subject, Value* value) {
  if (auto* step = dyn_cast<llvm::GEPOperator>(value))
    return flowOfValue(subject, step->getPointerOperand());
  auto* load = dyn_cast<LoadInst>(withoutWidening(value));
  return load == nullptr ? kNoFlow : flowAt(subject, load->getPointerOperand(), load->getType());
}

} // namespace tacit::instrument
