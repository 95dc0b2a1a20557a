#include "instrument/effects.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/Path.h>

namespace tacit::instrument {
namespace {

/// More classes than this say too little to be worth their room.
constexpr std::size_t kMostClasses = 48;

bool isLocalMemory(const Value* pointer) {
  return isa<AllocaInst>(llvm::getUnderlyingObject(pointer));
}

} // namespace

Effects Effects::anything() {
  Effects effects;
  effects.isAnything_ = true;
  return effects;
}

bool Effects::add(const AliasClass& written) {
  if (writes_.contains(written)) return false;
  if (written == AliasClass{} || writes_.size() == kMostClasses)
    return !std::exchange(isAnything_, true);
  return writes_.insert(written).second;
}

bool Effects::add(const Effects& other) {
  bool isNews = other.isAnything_ && !std::exchange(isAnything_, true);
  for (const AliasClass& written : other.writes_) isNews = add(written) || isNews;
  return isNews;
}

bool Effects::mayWrite(const AliasClass& memory) const {
  return isAnything_ || llvm::any_of(writes_, [&](const AliasClass& written) {
           return written.mayOverlap(memory);
         });
}

bool Effects::isSeenToWrite(const AliasClass& memory) const {
  return llvm::any_of(writes_, [&](const AliasClass& written) {
    return written.object == memory.object && written.mayOverlap(memory);
  });
}

std::vector<AliasClass> Effects::classes() const {
  return isAnything_ ? std::vector{AliasClass{}} : std::vector(writes_.begin(), writes_.end());
}

bool isFromHeader(const Function& function) {
  const llvm::DISubprogram* source = function.getSubprogram();
  return source == nullptr || source->getUnit() == nullptr ||
         llvm::sys::path::filename(source->getFilename()) !=
             llvm::sys::path::filename(source->getUnit()->getFilename());
}

EffectIndex::EffectIndex(llvm::Module& module, Aliasing& aliasing, Library& library)
    : aliasing_(aliasing), library_(library) {
  for (llvm::GlobalVariable& global : module.globals())
    if (!global.isConstant() && isRecordable(global.getValueType()))
      globals_.emplace(aliasing.ofAccess(&global, global.getValueType()), &global);

  llvm::DenseMap<const Function*, llvm::SmallSetVector<const Function*, 4>> callers;
  llvm::SetVector<const Function*> changed;
  for (const Function& function : module) {
    Effects own;
    for (const Instruction& instruction : llvm::instructions(function)) {
      if (const Function* callee = visibleCallee(instruction, function))
        callers[callee].insert(&function);
      else
        own.add(ofInstruction(instruction, /*withLocals=*/false));
    }
    summaries_[&function] = std::move(own);
    changed.insert(&function);
  }
  while (!changed.empty()) {
    const Function* callee = changed.pop_back_val();
    for (const Function* caller : callers.lookup(callee))
      if (caller != callee && summaries_[caller].add(summaries_[callee])) changed.insert(caller);
  }
}

const Function* EffectIndex::visibleCallee(const Instruction& instruction, const Function& owner) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  const Function* callee = call == nullptr ? nullptr : calleeOf(*call);
  if (callee == nullptr || callee->isDeclaration() || callee->isInterposable()) return nullptr;
  if (library_.classify(*call).kind != LibraryCall::Kind::Other || isDeallocator(*callee))
    return nullptr;
  // The wrappers of fortified builds stand for the functions that they wrap.
  if (callee->getName().ends_with(".inline")) return nullptr;
  // Code in a header must be described alike in every file that includes it.
  return isFromHeader(owner) && !isFromHeader(*callee) ? nullptr : callee;
}

void EffectIndex::addObject(Effects& effects, const Value* pointer, bool withLocals) {
  if (!pointer->getType()->isPointerTy() || (!withLocals && isLocalMemory(pointer))) return;
  for (const AliasClass& written : aliasing_.ofObject(pointer)) effects.add(written);
}

Effects EffectIndex::ofCall(const CallBase& call, bool withLocals) {
  Effects effects;
  const unsigned self = call.hasStructRetAttr() ? 1 : 0;
  if (self != 0) addObject(effects, call.getArgOperand(0), withLocals);
  const LibraryCall known = library_.classify(call);
  if (known.kind == LibraryCall::Kind::Mutator && self < call.arg_size()) {
    const Value* container = call.getArgOperand(self);
    if (!known.holdsScalars) return Effects::anything();
    if (!withLocals && isLocalMemory(container)) return effects;
    effects.add(aliasing_.ofLength(container));
    effects.add({0, kElementClass});
  }
  if (known.kind != LibraryCall::Kind::Other || call.onlyReadsMemory()) return effects;

  const Function* callee = calleeOf(call);
  if (callee != nullptr && callee->getName() == "calloc") effects.add(kFreshZeros);
  auto written = callee == nullptr ? std::nullopt : writtenArgumentsOf(*callee);
  if (!written && isa<llvm::IntrinsicInst>(call))
    written = {0, call.isLifetimeStartOrEnd() ? 0 : call.arg_size()};
  if (!written) return Effects::anything();
  for (unsigned index = written->first; index < std::min(written->second, call.arg_size()); ++index)
    addObject(effects, call.getArgOperand(index), withLocals);
  return effects;
}

Effects EffectIndex::ofInstruction(const Instruction& instruction, bool withLocals) {
  if (isCheck(instruction)) return {};
  if (const auto* call = dyn_cast<CallBase>(&instruction)) return ofCall(*call, withLocals);
  // Synchronising shows what other threads wrote.
  if (instruction.isAtomic()) return Effects::anything();
  Effects effects;
  const auto* store = dyn_cast<StoreInst>(&instruction);
  if (store == nullptr || (!withLocals && isLocalMemory(store->getPointerOperand())))
    return effects;
  const AliasClass written =
      aliasing_.ofAccess(store->getPointerOperand(), store->getValueOperand()->getType());
  if (written == AliasClass{})
    addObject(effects, llvm::getUnderlyingObject(store->getPointerOperand()), withLocals);
  else
    effects.add(written);
  return effects;
}

Effects EffectIndex::of(const Instruction& instruction, const Function& owner) {
  const Function* callee = visibleCallee(instruction, owner);
  return callee != nullptr ? of(*callee) : ofInstruction(instruction, /*withLocals=*/true);
}

std::vector<llvm::GlobalVariable*> EffectIndex::globalsIn(const Effects& effects) const {
  std::vector<llvm::GlobalVariable*> found;
  for (const auto& [memory, global] : globals_)
    if (effects.isSeenToWrite(memory)) found.push_back(global);
  llvm::sort(found, [](const auto* a, const auto* b) { return a->getName() < b->getName(); });
  return found;
}

} // namespace tacit::instrument
