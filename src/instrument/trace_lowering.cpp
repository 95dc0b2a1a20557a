// The inline code of a `--tacit-paths` build, as `wire/trace.h` gives it.
#include "instrument/embedding.h"
#include "instrument/tracer.h"
#include "wire/trace.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace tacit::instrument {
namespace {

bool callsMarker(const Instruction& instruction, StringRef marker) {
  const auto* call = dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == marker;
}

class MarkerLowering {
public:
  MarkerLowering(llvm::Module& module, llvm::GlobalVariable& record)
      : module_(module), types_(module.getContext()), runtime_(module), record_(record) {
    seen_ = oneForEachBinary("tacit.seen", zeros(types_.getInt64Ty(), 1U << wire::kSeenBits));
    cursor_ = oneForEachBinary(
        "tacit.cursor", oneForEachBinary("tacit.no_history", types_.getInt64(wire::kNoHistory)));
    cursor_->setThreadLocalMode(llvm::GlobalValue::InitialExecTLSModel);
    const auto* sites = llvm::cast<ConstantInt>(record.getInitializer()->getAggregateElement(1));
    entered_ = addGlobal(module, zeros(types_.getInt8Ty(), sites->getZExtValue()),
                         "__tacit_entered", false);
  }

  void lower(Function& function) {
    llvm::SmallVector<llvm::CallInst*> steps;
    llvm::SmallVector<llvm::CallInst*> entries;
    llvm::SmallSetVector<Instruction*, 16> stale;
    for (Instruction& instruction : llvm::instructions(function)) {
      auto* call = dyn_cast<llvm::CallInst>(&instruction);
      if (callsMarker(instruction, kStepMarker))
        steps.push_back(call);
      else if (callsMarker(instruction, kEntryMarker))
        entries.push_back(call);
      else if (call != nullptr && !isa<llvm::IntrinsicInst>(call) && !call->isMustTailCall())
        stale.insert(call->getNextNode());
      else if (isa<llvm::InvokeInst>(instruction))
        for (BasicBlock* next : llvm::successors(&instruction))
          stale.insert(&*next->getFirstInsertionPt());
    }
    if (steps.empty() && entries.empty()) return;
    function.removeFnAttr(llvm::Attribute::Memory);
    stale.insert(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    if (!steps.empty()) lowerSteps(function, steps, stale.getArrayRef());
    for (llvm::CallInst* marker : entries) lowerEntry(*marker);
  }

private:
  static llvm::Constant* zeros(llvm::Type* element, std::uint64_t count) {
    return llvm::Constant::getNullValue(llvm::ArrayType::get(element, count));
  }

  llvm::GlobalVariable* oneForEachBinary(StringRef name, llvm::Constant* contents) {
    llvm::GlobalVariable* global = addGlobal(module_, contents, name, false);
    global->setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
    global->setVisibility(llvm::GlobalValue::HiddenVisibility);
    global->setComdat(module_.getOrInsertComdat(name));
    return global;
  }

  /// A function that leaves its caller's registers alone, so that a probe which may call it costs
  /// the code around it none.
  template <class Fill>
  Function* thunk(StringRef name, llvm::ArrayRef<llvm::Type*> parameters, Fill fill) {
    if (Function* known = module_.getFunction(name)) return known;
    Function* function = Function::createWithDefaultAttr(
        llvm::FunctionType::get(types_.getVoidTy(), parameters, false),
        llvm::GlobalValue::InternalLinkage, 0, name, &module_);
    function->setCallingConv(llvm::CallingConv::PreserveMost);
    for (const auto kind :
         {llvm::Attribute::NoInline, llvm::Attribute::NoUnwind, llvm::Attribute::Cold,
          llvm::Attribute::DisableSanitizerInstrumentation})
      function->addFnAttr(kind);
    llvm::LLVMContext& context = module_.getContext();
    ProbeBuilder builder(
        llvm::ReturnInst::Create(context, BasicBlock::Create(context, "", function)));
    fill(builder, *function);
    return function;
  }

  Function* stepThunk() {
    return thunk("__tacit_new_step", {types_.getInt32Ty(), types_.getInt64Ty()},
                 [&](ProbeBuilder& builder, Function& self) {
                   runtime_.call(builder, "trace_step",
                                 {&record_, self.getArg(0), self.getArg(1), seen_,
                                  builder.CreateThreadLocalAddress(cursor_)});
                 });
  }

  Function* entryThunk() {
    return thunk(
        "__tacit_new_entry", {types_.getInt32Ty()}, [&](ProbeBuilder& builder, Function& self) {
          builder.CreateStore(builder.getInt8(1), enteredFlag(builder, self.getArg(0)));
          Value* wants = builder.CreateLoad(
              builder.getInt8Ty(), builder.offset(&record_, offsetof(wire::TraceRecord, wants)));
          ProbeBuilder wanted(llvm::SplitBlockAndInsertIfThen(builder.CreateIsNotNull(wants),
                                                              builder.GetInsertPoint(), false));
          runtime_.call(wanted, "trace",
                        {&record_, self.getArg(0), wanted.getInt32(1),
                         llvm::ConstantPointerNull::get(wanted.getPtrTy())});
        });
  }

  Value* enteredFlag(ProbeBuilder& builder, Value* site) {
    return builder.CreatePtrAdd(entered_, builder.CreateZExt(site, builder.getInt64Ty()));
  }

  llvm::MDNode* rarely() const {
    return llvm::MDBuilder(module_.getContext()).createUnlikelyBranchWeights();
  }

  void lowerEntry(llvm::CallInst& marker) {
    ProbeBuilder test(&marker);
    Value* site = marker.getArgOperand(0);
    Value* isNew = test.CreateIsNull(test.CreateLoad(test.getInt8Ty(), enteredFlag(test, site)));
    ProbeBuilder builder(llvm::SplitBlockAndInsertIfThen(isNew, &marker, false, rarely()));
    builder.CreateCall(entryThunk(), {site})->setCallingConv(llvm::CallingConv::PreserveMost);
    marker.eraseFromParent();
  }

  /// The cursor and the history are locals, read again before each of `stale`.
  void lowerSteps(Function& function, llvm::ArrayRef<llvm::CallInst*> steps,
                  llvm::ArrayRef<Instruction*> stale) {
    ProbeBuilder entry(&function.getEntryBlock().front());
    AllocaInst* place = newLocal(entry, entry.getPtrTy());
    AllocaInst* history = newLocal(entry, entry.getInt64Ty());
    llvm::SmallVector<llvm::WeakTrackingVH> reads;
    const auto reload = [&](Instruction* before) {
      ProbeBuilder builder(before);
      Value* address =
          builder.CreateLoad(builder.getPtrTy(), builder.CreateThreadLocalAddress(cursor_));
      Value* value = builder.CreateLoad(builder.getInt64Ty(), address);
      builder.CreateStore(address, place);
      builder.CreateStore(value, history);
      reads.insert(reads.end(), {value, address});
    };
    for (Instruction* before : stale) reload(before);
    for (llvm::CallInst* marker : steps) reload(lowerStep(*marker, place, history));

    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg({place, history}, dominators);
    // What the optimiser has concluded of calls dates from before they touched this memory.
    for (const llvm::WeakTrackingVH& read : reads)
      if (read != nullptr && !llvm::RecursivelyDeleteTriviallyDeadInstructions(read))
        llvm::cast<LoadInst>(read)->setVolatile(true);
  }

  /// Gives the end of the code for a history that is not in the cache.
  Instruction* lowerStep(llvm::CallInst& marker, AllocaInst* place, AllocaInst* history) {
    ProbeBuilder test(&marker);
    llvm::Type* word = test.getInt64Ty();
    Value* shifted = test.CreateShl(test.CreateLoad(word, history), wire::kHistoryShift);
    Value* next = test.CreateXor(shifted, test.CreateSExt(marker.getArgOperand(1), word));
    Value* index = test.CreateLShr(test.CreateMul(next, test.getInt64(wire::kSeenMultiplier)),
                                   64 - wire::kSeenBits);
    Value* cached = test.CreateLoad(word, test.CreateGEP(word, seen_, index));
    Instruction* missed = nullptr;
    Instruction* found = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(test.CreateICmpNE(cached, next), &marker, &missed, &found,
                                        rarely());
    ProbeBuilder(missed)
        .CreateCall(stepThunk(), {marker.getArgOperand(0), next})
        ->setCallingConv(llvm::CallingConv::PreserveMost);
    ProbeBuilder builder(found);
    builder.CreateStore(next, builder.CreateLoad(builder.getPtrTy(), place), /*isVolatile=*/true);
    builder.CreateStore(next, history);
    marker.eraseFromParent();
    return missed;
  }

  llvm::Module& module_;
  llvm::IRBuilder<> types_;
  Runtime runtime_;
  llvm::GlobalVariable& record_;
  llvm::GlobalVariable* seen_ = nullptr;
  llvm::GlobalVariable* cursor_ = nullptr;
  llvm::GlobalVariable* entered_ = nullptr;
};

} // namespace

bool lowerTraceMarkers(llvm::Module& module) {
  llvm::GlobalVariable* record = module.getNamedGlobal(kTraceRecordName);
  const std::array markers = {module.getFunction(kStepMarker), module.getFunction(kEntryMarker)};
  if (record == nullptr || (markers[0] == nullptr && markers[1] == nullptr)) return false;
  MarkerLowering lowering(module, *record);
  for (Function* function : llvm::to_vector(llvm::make_pointer_range(module)))
    lowering.lower(*function);
  for (Function* marker : markers)
    if (marker != nullptr) marker->eraseFromParent();
  return true;
}

} // namespace tacit::instrument
