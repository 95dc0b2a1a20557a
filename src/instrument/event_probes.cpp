#include "instrument/event_probes.h"

#include "instrument/eligibility.h"
#include "instrument/embedding.h"
#include "wire/events.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace tacit::instrument {
namespace {

/// Zero for what cannot be a handle. A narrow integer gets `tag`, so that it is no address.
Value* handleWord(ProbeBuilder& builder, Value* value, wire::Word tag) {
  llvm::Type* word = builder.getInt64Ty();
  if (value != nullptr && value->getType()->isPointerTy())
    return builder.CreatePtrToInt(value, word);
  if (value == nullptr || !value->getType()->isIntegerTy()) return builder.getInt64(0);
  if (tag == wire::kDescriptorTag && value->getType() == word) return value;
  return builder.CreateOr(builder.CreateZExtOrTrunc(value, word), tag);
}

/// A `wire::EventRecord`.
llvm::Constant* eventRecord(llvm::GlobalVariable& table, std::uint64_t bytes) {
  llvm::IRBuilder<> constants(table.getContext());
  return llvm::ConstantStruct::getAnon({constants.getInt8(0), &table, constants.getInt64(bytes)});
}

Instruction* placeAfterCall(CallBase& call) {
  auto* invoke = dyn_cast<llvm::InvokeInst>(&call);
  if (invoke == nullptr) return call.getNextNode();
  BasicBlock* next = invoke->getNormalDest();
  if (next->getSinglePredecessor() == nullptr || !next->phis().empty())
    next = llvm::SplitBlockPredecessors(next, {invoke->getParent()}, "");
  return &*next->getFirstInsertionPt();
}

Value* argumentOrNull(const CallBase& call, int index) {
  return index >= 0 && index < static_cast<int>(call.arg_size()) ? call.getArgOperand(index)
                                                                 : nullptr;
}

} // namespace

const std::string& EventProbes::pathIn(const llvm::DIFile* file) {
  const auto [place, isNew] = paths_.try_emplace(file);
  if (isNew) place->second = pathOf(file);
  return place->second;
}

Value* EventProbes::addSite(Site site) {
  sites_.push_back(std::move(site));
  llvm::IRBuilder<> constants(module_.getContext());
  return llvm::ConstantExpr::getGetElementPtr(constants.getInt8Ty(), table_,
                                              constants.getInt64(sites_.size() - 1));
}

Instruction* EventProbes::guard(Instruction* next, Value* also) {
  ProbeBuilder builder(next);
  Value* isOn = builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), record_));
  return llvm::SplitBlockAndInsertIfThen(
      also == nullptr ? isOn : builder.CreateAnd(isOn, also), next, /*Unreachable=*/false,
      llvm::MDBuilder(module_.getContext()).createUnlikelyBranchWeights());
}

EventProbes::Site EventProbes::entrySiteOf(const Function& function, Site::Trait traits) {
  const llvm::DISubprogram& source = *function.getSubprogram();
  return {.role = Site::Role::Entry,
          .traits = traits,
          .name = facts_.names.nameOf(source),
          .symbol = function.getName().str(),
          .file = pathIn(source.getFile()),
          .line = source.getLine()};
}

/// Gives the cell for the site of the next call.
Value* EventProbes::addEntry(const Function& original, Function& clone, const EventPlan& plan) {
  Site site = entrySiteOf(original, original.hasLocalLinkage() ? Site::Private : Site::Trait{});
  BasicBlock& entry = clone.getEntryBlock();
  ProbeBuilder builder(guard(entry.getTerminator()));
  std::array<Value*, 2> handles = {builder.getInt64(0), builder.getInt64(0)};
  for (const auto& [index, handle] : llvm::enumerate(plan.handles)) {
    handles[index] = handleWord(builder, handle.argument, wire::kNumberTag);
    site.handles.push_back(handle.name);
  }
  Value* top =
      builder.CreateIntrinsic(llvm::Intrinsic::addressofreturnaddress, {builder.getPtrTy()}, {});
  Value* cell =
      runtime_.call(builder, "event_entry", {addSite(std::move(site)), handles[0], handles[1], top},
                    builder.getPtrTy());
  if (plan.calls.empty()) return nullptr;
  BasicBlock* taken = builder.GetInsertBlock();
  auto* either =
      llvm::PHINode::Create(builder.getPtrTy(), 2, "", taken->getSingleSuccessor()->begin());
  either->addIncoming(cell, taken);
  either->addIncoming(newLocal(builder, builder.getInt64Ty()), &entry);
  return either;
}

EventProbes::Site EventProbes::siteAt(const CallBase& call, const EventPlan::Call& planned) {
  const llvm::DILocation* location = call.getDebugLoc().get();
  return {.traits = planned.passesHandle ? Site::OfParameter : Site::Trait{},
          .file = location == nullptr ? "" : pathIn(location->getFile()),
          .line = lineOf(call),
          .stretch = planned.stretch};
}

/// `next` ends a guarded block.
Value* EventProbes::addEvent(CallBase& call, Instruction* next, const Site& site, Value* handle,
                             Value* result) {
  ProbeBuilder builder(next);
  Value* key = addSite(site);
  llvm::SmallVector<Value*, 4> arguments = {key, handleWord(builder, handle, wire::kDescriptorTag),
                                            handleWord(builder, result, wire::kDescriptorTag)};
  const bool isIndirect = calleeOf(call) == nullptr;
  if (isIndirect) arguments.push_back(call.getCalledOperand());
  runtime_.call(builder, isIndirect ? "event_via" : "event", arguments);
  return key;
}

Value* EventProbes::addLibraryCall(CallBase& call, Site site, const LibraryEvent& event) {
  using enum LibraryEvent::Trait;
  site.role = Site::Role::Library;
  site.name = event.name;
  Value* handle = argumentOrNull(call, event.handle);
  if (event.has(Releases)) site.traits |= Site::Releases;
  if (event.has(Makes | Fills)) site.traits |= Site::Makes;
  if (event.has(Moves)) {
    site.traits |= Site::Moves | Site::Releases;
    addEvent(call, guard(&call), site, handle, nullptr);
    site.traits ^= Site::Releases | Site::Makes;
    return addEvent(call, guard(placeAfterCall(call)), site, handle, &call);
  }
  if (event.has(YieldsLock)) {
    Site mutex = site;
    mutex.name = "pthread_mutex_unlock";
    Instruction* before = guard(&call);
    Value* key = addEvent(call, before, site, handle, nullptr);
    addEvent(call, before, mutex, argumentOrNull(call, 1), nullptr);
    mutex.name = "pthread_mutex_lock";
    addEvent(call, guard(placeAfterCall(call)), mutex, argumentOrNull(call, 1), nullptr);
    return key;
  }
  if (event.has(Holds)) {
    Instruction* before = guard(&call);
    ProbeBuilder builder(before);
    return addEvent(call, before, site, builder.CreateLoad(builder.getPtrTy(), handle), nullptr);
  }
  if (!event.has(After | IfZero | IfTrue | Makes | Yields | Fills))
    return addEvent(call, guard(&call), site, handle, nullptr);

  Instruction* after = placeAfterCall(call);
  Value* succeeded = nullptr;
  if (event.has(IfZero | IfTrue | Fills) && call.getType()->isIntegerTy()) {
    ProbeBuilder test(after);
    succeeded = event.has(IfTrue) ? test.CreateIsNotNull(&call) : test.CreateIsNull(&call);
  }
  Instruction* next = guard(after, succeeded);
  if (!event.has(Fills))
    return addEvent(call, next, site, handle, event.has(Makes | Yields) ? &call : nullptr);
  ProbeBuilder builder(next);
  const bool isFilled =
      succeeded != nullptr && handle != nullptr && handle->getType()->isPointerTy();
  return addEvent(call, next, site, nullptr,
                  isFilled ? builder.CreateLoad(builder.getPtrTy(), handle) : nullptr);
}

void EventProbes::addCall(CallBase& call, const EventPlan::Call& planned, Value* nextCall) {
  Site site = siteAt(call, planned);
  const Function* callee = calleeOf(call);
  Value* key = nullptr;
  if (callee == nullptr) {
    key = addSite(site);
    if (const auto allocator = allocatorBehind(call)) addLibraryCall(call, site, *allocator);
  } else {
    site.symbol = callee->getName().str();
    const auto [own, isNew] = isOwn_.try_emplace(callee);
    // A constructor that only forwards to another has no probes, but the other has.
    if (isNew)
      own->second = isWanted(*callee, facts_) ||
                    (!callee->isDeclaration() && callee->getSubprogram() != nullptr &&
                     !facts_.options.isSystemFile(pathIn(callee->getSubprogram()->getFile())));
    if (own->second) {
      site.name = facts_.names.nameOf(*callee->getSubprogram());
      key = addSite(std::move(site));
    } else if (const auto known = knownLibraryEvent(site.symbol)) {
      addLibraryCall(call, site, *known);
    } else if (const auto guessed =
                   callee->isDeclaration() ? guessedLibraryEvent(call, *callee) : std::nullopt) {
      key = addLibraryCall(call, site, *guessed);
    }
  }
  if (key != nullptr) ProbeBuilder(&call).CreateStore(key, nextCall);
}

void EventProbes::startTable() {
  if (record_ != nullptr) return;
  table_ = addGlobal(module_, ConstantInt::getFalse(module_.getContext()), "", true);
  record_ = addGlobal(module_, eventRecord(*table_, 0), "__tacit_events", false);
}

void EventProbes::addToLibraryCode(Function& function) {
  const llvm::DISubprogram* source = function.getSubprogram();
  if (source == nullptr || !facts_.options.isSystemFile(pathIn(source->getFile()))) return;
  std::vector<std::pair<CallBase*, LibraryEvent>> calls;
  for (Instruction& instruction : llvm::instructions(function))
    if (auto* call = dyn_cast<CallBase>(&instruction); call && calleeOf(*call) != nullptr)
      if (auto event = delegatedEvent(function, *calleeOf(*call)))
        calls.emplace_back(call, std::move(*event));
  if (calls.empty()) return;
  startTable();
  // It is never entered, and only names the function that has the calls.
  addSite(entrySiteOf(function, Site::Private));
  for (const auto& [call, event] : calls) addLibraryCall(*call, siteAt(*call, {}), event);
}

void EventProbes::add(const Function& original, Function& clone, const EventPlan& plan) {
  startTable();
  llvm::SmallVector<llvm::ReturnInst*> returns;
  Value* nextCall = addEntry(original, clone, plan);
  for (BasicBlock& block : clone)
    if (auto* end = dyn_cast<llvm::ReturnInst>(block.getTerminator())) returns.push_back(end);
  Value* exit = addSite({.role = Site::Role::Exit});
  for (llvm::ReturnInst* end : returns) {
    ProbeBuilder builder(guard(end));
    Value* result = plan.returnsHandle ? end->getReturnValue() : nullptr;
    runtime_.call(builder, "event",
                  {exit, builder.getInt64(0), handleWord(builder, result, wire::kNumberTag)});
  }
  for (const EventPlan::Call& planned : plan.calls) {
    auto* call = dyn_cast_or_null<CallBase>(static_cast<Value*>(planned.instruction));
    // What sizes a parameter's array comes before the entry.
    if (call != nullptr && !call->getParent()->isEntryBlock()) addCall(*call, planned, nextCall);
  }
}

void EventProbes::embed() {
  if (sites_.empty()) return;
  const std::string bytes = encode(sites_);
  llvm::GlobalVariable* table = addGlobal(
      module_, llvm::ConstantDataArray::getString(module_.getContext(), bytes, /*AddNull=*/false),
      "__tacit_event_sites", true);
  table_->replaceAllUsesWith(table);
  table_->eraseFromParent();
  record_->setInitializer(eventRecord(*table, bytes.size()));
  addConstructor(module_, runtime_, "__tacit_event_constructor", "register_events", *record_);
}

} // namespace tacit::instrument
