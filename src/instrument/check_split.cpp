#include "instrument/check_split.h"

#include "instrument/check_code.h"
#include "instrument/check_witnesses.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace tacit::instrument {
namespace {

using llvm::Attribute;

class Splitter {
public:
  Splitter(BasicBlock& first, BasicBlock& after)
      : function_(*first.getParent()), context_(first.getContext()), after_(after) {
    llvm::df_iterator_default_set<BasicBlock*> seen;
    seen.insert(&after);
    // The range can be walked only once, which rules out `append_range`.
    for (BasicBlock* block : llvm::depth_first_ext(&first, seen)) quick_.push_back(block);
    for (BasicBlock* block : quick_)
      for (Instruction& each : *block)
        if (isReport(each)) reports_.push_back(&each);
  }

  void run() {
    if (reports_.empty()) return;
    bridge_ = BasicBlock::Create(context_, "", &function_);
    llvm::BranchInst::Create(&after_, bridge_)->setDebugLoc(reports_.front()->getDebugLoc());
    copyChecks();
    readLocalsFirst();
    callCopy();
    leaveAtFirstFailure();
  }

private:
  void copyChecks() {
    llvm::ValueToValueMapTy copies;
    for (BasicBlock* block : quick_)
      copies[block] = full_.emplace_back(llvm::CloneBasicBlock(block, copies, "", &function_));
    copies[&after_] = full_.emplace_back(BasicBlock::Create(context_, "", &function_));
    llvm::ReturnInst::Create(context_, full_.back());
    for (BasicBlock* block : full_) {
      for (Instruction& each : *block) {
        each.dropDbgRecords();
        llvm::RemapInstruction(&each, copies,
                               llvm::RF_NoModuleLevelChanges | llvm::RF_IgnoreMissingLocals);
        each.setDebugLoc({});
        if (auto* store = dyn_cast<StoreInst>(&each)) scratch_.insert(store->getPointerOperand());
      }
    }
  }

  /// A variable whose address is passed on could no longer live in a register.
  void readLocalsFirst() {
    const llvm::DataLayout& layout = function_.getDataLayout();
    ProbeBuilder builder(bridge_->getTerminator());
    std::map<std::tuple<Value*, std::uint64_t, llvm::Type*>, Value*> values;
    llvm::SmallVector<llvm::WeakTrackingVH> unused;
    for (BasicBlock* block : full_) {
      for (Instruction& each : *block) {
        if (!isa<LoadInst>(each)) continue;
        llvm::APInt offset(64, 0);
        auto* local = dyn_cast<AllocaInst>(each.getOperand(0)->stripAndAccumulateConstantOffsets(
            layout, offset, /*AllowNonInbounds=*/true));
        const auto size = local == nullptr ? std::nullopt : local->getAllocationSize(layout);
        if (!size || scratch_.contains(local) || offset.isNegative() ||
            offset.getZExtValue() + layout.getTypeStoreSize(each.getType()) > *size)
          continue;
        Value*& value = values[{local, offset.getZExtValue(), each.getType()}];
        if (value == nullptr)
          value = builder.CreateAlignedLoad(
              each.getType(), builder.offset(local, offset.getSExtValue()), llvm::Align(1));
        each.replaceAllUsesWith(value);
        unused.emplace_back(&each);
      }
    }
    llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
  }

  llvm::SetVector<Value*> inputsOfCopy() const {
    const llvm::SmallPtrSet<const BasicBlock*, 32> inside(full_.begin(), full_.end());
    llvm::SetVector<Value*> inputs;
    for (BasicBlock* block : full_) {
      for (Instruction& each : *block) {
        for (Value* operand : each.operands()) {
          const auto* source = dyn_cast<Instruction>(operand);
          const bool isOuter = source != nullptr && !inside.contains(source->getParent());
          if ((isOuter || isa<llvm::Argument>(operand)) && !scratch_.contains(operand))
            inputs.insert(operand);
        }
      }
    }
    return inputs;
  }

  Function* emptyFunctionTaking(llvm::ArrayRef<Value*> inputs) const {
    const auto types = llvm::map_to_vector(inputs, [](Value* each) { return each->getType(); });
    Function* full = Function::createWithDefaultAttr(
        llvm::FunctionType::get(llvm::Type::getVoidTy(context_), types, false),
        llvm::GlobalValue::InternalLinkage, 0, "__tacit_recheck", function_.getParent());
    // It hardly ever runs, so it should be quick to compile and cost its caller no register.
    for (const auto kind : {Attribute::Cold, Attribute::NoInline, Attribute::OptimizeNone,
                            Attribute::NoUnwind, Attribute::DisableSanitizerInstrumentation})
      full->addFnAttr(kind);
    full->setCallingConv(llvm::CallingConv::PreserveMost);
    full->setSectionPrefix("unlikely");
    full->setUWTableKind(llvm::UWTableKind::Default);
    full->setIsNewDbgInfoFormat(function_.IsNewDbgInfoFormat);
    return full;
  }

  void callCopy() {
    const llvm::SetVector<Value*> inputs = inputsOfCopy();
    Function* full = emptyFunctionTaking(inputs.getArrayRef());
    llvm::IRBuilder<> start(BasicBlock::Create(context_, "", full));
    for (BasicBlock* block : full_) full->splice(full->end(), &function_, block->getIterator());
    const auto isInCopy = [&](const llvm::Use& use) {
      return llvm::cast<Instruction>(use.getUser())->getFunction() == full;
    };
    for (const auto& [input, argument] : llvm::zip(inputs, full->args()))
      input->replaceUsesWithIf(&argument, isInCopy);
    for (Value* local : scratch_)
      local->replaceUsesWithIf(start.Insert(llvm::cast<AllocaInst>(local)->clone()), isInCopy);
    start.CreateBr(full_.front());

    llvm::CallInst* call =
        ProbeBuilder(bridge_->getTerminator()).CreateCall(full, inputs.getArrayRef());
    call->setCallingConv(full->getCallingConv());
    call->setTailCallKind(llvm::CallInst::TCK_NoTail);
    // A handler may change the program's variables. What a probe asks stays as it was.
    call->setMemoryEffects(
        llvm::MemoryEffects::unknown().getWithoutLoc(llvm::IRMemLocation::InaccessibleMem));
    call->addFnAttr(Attribute::get(context_, "call-inline-cost", "0"));
  }

  void leaveAtFirstFailure() {
    for (BasicBlock* block : quick_) {
      if (Instruction* end = block->getTerminator(); dependsOnAProbe(*end)) {
        end->getSuccessor(1)->removePredecessor(block, /*KeepOneInputPHIs=*/true);
        end->setSuccessor(1, bridge_);
      }
    }
    for (Instruction* report : reports_) {
      BasicBlock* block = report->getParent();
      llvm::ReplaceInstWithInst(block->getTerminator(), llvm::BranchInst::Create(bridge_));
      llvm::SmallVector<llvm::WeakTrackingVH> arguments(report->value_op_begin(),
                                                        report->value_op_end());
      report->eraseFromParent();
      llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(arguments);
    }
    for (BasicBlock* block : quick_)
      for (Instruction& each : llvm::make_early_inc_range(*block))
        if (isa<StoreInst>(each)) each.eraseFromParent();
  }

  Function& function_;
  llvm::LLVMContext& context_;
  BasicBlock& after_;
  std::vector<BasicBlock*> quick_;
  std::vector<Instruction*> reports_;
  /// The copy, which ends with a block that returns.
  std::vector<BasicBlock*> full_;
  /// The locals that hold what a report shows.
  llvm::SetVector<Value*> scratch_;
  /// Calls the copy, and goes on after the checks.
  BasicBlock* bridge_ = nullptr;
};

} // namespace

void splitChecks(BasicBlock& first, BasicBlock& after) { Splitter(first, after).run(); }

} // namespace tacit::instrument
