// Strings and containers, and what all kinds of walk share.
#include "instrument/sequence_walk.h"

namespace tacit::instrument {
namespace {

using ShapeKind = wire::SequenceShape::Kind;

bool isCharacter(const DIType* type) {
  const auto scalar = scalarOf(type);
  return scalar && scalar->kind == model::Type::Kind::Char && scalar->bits == 8;
}

/// The arguments that a function of the C library reads up to their zero byte.
llvm::SmallVector<Value*, 2> stringArguments(CallBase& call) {
  constexpr StringRef kFirst =
      " strlen strchr strrchr strdup atoi atol atof strtol strtoul strtod ";
  constexpr StringRef kBoth = " strcmp strcasecmp strcoll strstr strspn strcspn strpbrk ";
  constexpr StringRef kSecond = " strcpy stpcpy strcat ";
  const Function* callee = calleeOf(call);
  if (callee == nullptr || !callee->isDeclaration() || call.arg_empty()) return {};
  const std::string word = ' ' + shortNameOf(*callee) + ' ';
  llvm::SmallVector<Value*, 2> found;
  if (kFirst.contains(word) || kBoth.contains(word)) found.push_back(call.getArgOperand(0));
  if (call.arg_size() > 1 && (kBoth.contains(word) || kSecond.contains(word)))
    found.push_back(call.getArgOperand(1));
  return found;
}

/// Where a loop's test for a zero byte reads, if `instruction` is such a test.
LoadInst* byteTestedForZero(const Subject& subject, Instruction& instruction) {
  auto* test = dyn_cast<llvm::ICmpInst>(&instruction);
  const auto* zero = test == nullptr ? nullptr : dyn_cast<ConstantInt>(test->getOperand(1));
  if (zero == nullptr || !zero->isZero() || !test->isEquality()) return nullptr;
  const Region& function = subject.regions.root();
  auto* load = dyn_cast<LoadInst>(withoutWidening(test->getOperand(0)));
  const bool inLoop = subject.regions.within(function, test->getParent()) != &function;
  return inLoop && load != nullptr && load->getType()->isIntegerTy(8) ? load : nullptr;
}

Value* withoutSteps(Value* pointer) {
  for (auto* step = dyn_cast<llvm::GEPOperator>(pointer);
       step != nullptr && step->getNumIndices() == 1; step = dyn_cast<llvm::GEPOperator>(pointer))
    pointer = step->getPointerOperand();
  return pointer;
}

void addString(Subject& subject, std::vector<Walk>& walks, Value* pointer, const Instruction& use) {
  const auto route = routeOf(subject, pointer);
  if (!route || !isCharacter(pointeeOf(route->place.type))) return;
  const Flow flow = flowOfValue(subject, pointer);
  for (const Route& source : withSources(subject, *route)) {
    Walk walk{.route = source, .shape = {.kind = ShapeKind::String}, .uses = {&use}};
    if (!isCharacter(pointeeOf(source.place.type))) continue;
    walk.setElement(pointeeOf(source.place.type));
    walk.description.kind = model::Sequence::Kind::String;
    walk.lengthAlias = {scalarClass(walk.description.element), 0};
    walk.description.elementComparability =
        flowAt(subject, pointer, llvm::Type::getInt8Ty(use.getContext()));
    walk.description.indexComparability = subject.flows.of(Flows::Source::Index, flow);
    addWalk(walks, std::move(walk));
  }
}

/// The class of what a call of a container's method hands out or takes in.
Flow elementFlow(Subject& subject, CallBase& call, Flow length, llvm::Type* element) {
  if (subject.module.library.classify(call).givesElement()) {
    return subject.flowOf(subject.module.aliasing.ofAccess(&call, element),
                          subject.flows.of(Flows::Source::Index, length));
  }
  const Function* callee = calleeOf(call);
  if (call.arg_size() != 2 || !StringRef(shortNameOf(*callee)).ends_with("_back")) return kNoFlow;
  Value* added = call.getArgOperand(1);
  if (!added->getType()->isPointerTy()) return flowOfValue(subject, added);
  auto* source = dyn_cast<CallBase>(added);
  if (source == nullptr || !subject.module.library.classify(*source).givesElement())
    return flowAt(subject, added, element);
  Value* other = source->getArgOperand(0);
  return elementFlow(
      subject, *source,
      subject.flowOf(subject.module.aliasing.ofLength(other), flowOfValue(subject, other)),
      element);
}

void addContainer(Subject& subject, std::vector<Walk>& walks, CallBase& call, LibraryCall method) {
  Value* self = call.getArgOperand(0);
  const auto route =
      routeTo(subject, self, [](const DIType* type) { return containerOf(type).has_value(); });
  const auto container = route ? containerOf(route->place.type) : std::nullopt;
  if (!route || !container) return;
  if (!container->data && !asRecord(route->place.type)->getName().starts_with("array<")) return;
  Walk walk{.route = *route, .container = container, .uses = {&call}};
  if (!walk.setElement(container->element)) return;
  if (asRecord(route->place.type)->getName().starts_with("basic_string") && walk.shape.bytes == 1)
    walk.description.kind = model::Sequence::Kind::String;

  walk.lengthAlias = subject.module.aliasing.ofLength(self);
  const Flow length = subject.flowOf(walk.lengthAlias, flowOfValue(subject, self));
  const model::Type& type = walk.description.element;
  llvm::LLVMContext& context = call.getContext();
  llvm::Type* element = llvm::Type::getIntNTy(context, walk.shape.bytes * 8U);
  if (type.isPointer()) element = llvm::PointerType::getUnqual(context);
  if (type.isFloat())
    element = type.bits == 32 ? llvm::Type::getFloatTy(context) : llvm::Type::getDoubleTy(context);
  walk.description.indexComparability = length;
  walk.description.elementComparability =
      subject.flows.unite(subject.flowOf({scalarClass(type), kElementClass},
                                         subject.flows.of(Flows::Source::Index, length)),
                          elementFlow(subject, call, length, element));

  const auto onlyReads = [](const llvm::User* user) { return isa<LoadInst>(user); };
  const bool mayWrite = method.kind == LibraryCall::Kind::Mutator || !method.givesElement() ||
                        !llvm::all_of(call.users(), onlyReads);
  if (mayWrite && !isConst(route->place.type) && !calleeOf(call)->getName().starts_with("_ZNK"))
    walk.writes.push_back(&call);
  addWalk(walks, std::move(walk));
}

} // namespace

bool Walk::setElement(const DIType* element) {
  const auto scalar = scalarOf(element);
  const std::uint64_t bytes = sizeOf(element);
  if (!scalar || bytes > sizeof(wire::Word) || !llvm::isPowerOf2_64(bytes) ||
      (scalar->isFloat() && bytes < sizeof(float)))
    return false;
  shape.bytes = static_cast<std::uint8_t>(bytes);
  if (scalar->isFloat() && bytes == sizeof(float)) shape.scalar = wire::Scalar::Float;
  description.element = *scalar;
  description.width = static_cast<std::uint8_t>(shape.width());
  return true;
}

void addWalk(std::vector<Walk>& walks, Walk walk) {
  const auto known = std::ranges::find(walks, walk.route, &Walk::route);
  if (known == walks.end()) {
    walk.description.object = walk.route.place.expr;
    walks.push_back(std::move(walk));
  } else if (known->shape.kind == walk.shape.kind) {
    llvm::append_range(known->uses, walk.uses);
    llvm::append_range(known->writes, walk.writes);
  }
}

std::vector<Route> withSources(Subject& subject, const Route& route) {
  std::vector<Route> routes{route};
  const Variable* cursor = variableOf(subject, route);
  if (cursor == nullptr || cursor->isParameter()) return routes;
  for (StoreInst* store : cursor->stores) {
    const auto source = routeOf(subject, store->getValueOperand());
    if (!source || llvm::is_contained(routes, *source)) continue;
    const Variable* root = subject.variables.at(source->root);
    if (root == nullptr || root->isParameter()) routes.push_back(*source);
  }
  return routes;
}

void findStrings(Subject& subject, std::vector<Walk>& walks) {
  for (Instruction& instruction : llvm::instructions(subject.clone)) {
    if (isCheck(instruction)) continue;
    if (auto* call = dyn_cast<CallBase>(&instruction)) {
      for (Value* text : stringArguments(*call)) addString(subject, walks, text, instruction);
    } else if (LoadInst* load = byteTestedForZero(subject, instruction)) {
      addString(subject, walks, withoutSteps(load->getPointerOperand()), instruction);
    }
  }
}

void findContainers(Subject& subject, std::vector<Walk>& walks) {
  for (Instruction& instruction : llvm::instructions(subject.clone)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    const LibraryCall method =
        call == nullptr ? LibraryCall{} : subject.module.library.classify(*call);
    if (!method.givesElement() && method.kind != LibraryCall::Kind::Observer &&
        method.kind != LibraryCall::Kind::Mutator)
      continue;
    // Building, destroying or measuring a container is no walk.
    const std::string name = shortNameOf(*calleeOf(*call));
    constexpr StringRef kWalking = " begin cbegin rbegin push_back emplace_back pop_back insert "
                                   "erase append operator+= find compare ";
    if (method.givesElement() || kWalking.contains(' ' + name + ' '))
      addContainer(subject, walks, *call, method);
  }
}

} // namespace tacit::instrument
