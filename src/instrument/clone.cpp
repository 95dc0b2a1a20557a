#include "instrument/clone.h"

#include "instrument/clone_layout.h"
#include "instrument/runtime.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace tacit::instrument {
namespace {

using llvm::Attribute;

/// Metadata is shared. `CloneFunctionInto` would walk the whole unit's for each function.
const llvm::RemapFlags kShareMetadata =
    llvm::RF_NoModuleLevelChanges | llvm::RF_IgnoreMissingLocals;

void findTables(llvm::Constant& part, llvm::SetVector<llvm::GlobalVariable*>& tables) {
  for (llvm::User* user : part.users()) {
    auto* table = dyn_cast<llvm::GlobalVariable>(user);
    if (table != nullptr && !tables.insert(table)) continue;
    if (auto* whole = dyn_cast<llvm::Constant>(user)) findTables(*whole, tables);
  }
}

void cloneLabelTables(Function& original, llvm::ValueToValueMapTy& map) {
  llvm::SetVector<llvm::GlobalVariable*> tables;
  for (BasicBlock& block : original) {
    llvm::BlockAddress* address = llvm::BlockAddress::lookup(&block);
    if (address == nullptr) continue;
    map[address] = llvm::BlockAddress::get(llvm::cast<BasicBlock>(map[&block]));
    findTables(*address, tables);
  }
  tables.remove_if([](const llvm::GlobalVariable* table) { return table->hasAppendingLinkage(); });
  for (llvm::GlobalVariable* table : tables) {
    auto* copy =
        new llvm::GlobalVariable(*original.getParent(), table->getValueType(), table->isConstant(),
                                 llvm::GlobalValue::InternalLinkage, nullptr,
                                 table->getName() + ".tacit", nullptr, table->getThreadLocalMode());
    copy->setAlignment(table->getAlign());
    map[table] = copy;
  }
  for (llvm::GlobalVariable* table : tables)
    llvm::cast<llvm::GlobalVariable>(map[table])
        ->setInitializer(llvm::MapValue(table->getInitializer(), map, kShareMetadata));
}

/// A function that writes rows is no longer pure, and no call of it may be dropped or merged.
template <typename FunctionOrCall>
void dropPurity(FunctionOrCall& holder) {
  for (const auto kind : {Attribute::Memory, Attribute::Speculatable, Attribute::NoSync})
    holder.removeFnAttr(kind);
}

/// Without optimisation the program's own code stays as it is, undefined behaviour and all.
void promoteLocals(Function& clone) {
  const bool isUnoptimised = clone.hasOptNone();
  std::vector<AllocaInst*> locals;
  for (Instruction& instruction : clone.getEntryBlock())
    if (auto* local = dyn_cast<AllocaInst>(&instruction); local && llvm::isAllocaPromotable(local))
      if (!isUnoptimised || isCheck(*local)) locals.push_back(local);
  llvm::DominatorTree dominators(clone);
  llvm::PromoteMemToReg(locals, dominators);
  if (isUnoptimised) return;
  // The description says that arithmetic wraps, so nothing may assume that it does not.
  for (Instruction& instruction : llvm::instructions(clone))
    instruction.dropPoisonGeneratingFlags();
  for (BasicBlock& block : llvm::make_early_inc_range(clone))
    if (!llvm::MergeBlockIntoPredecessor(&block)) llvm::SimplifyInstructionsInBlock(&block);
}

void giveOwnSubprogram(Function& clone) {
  llvm::LLVMContext& context = clone.getContext();
  llvm::TempDISubprogram copy = clone.getSubprogram()->clone();
  copy->replaceRetainedNodes(nullptr);
  llvm::DISubprogram* own = llvm::MDNode::replaceWithDistinct(std::move(copy));
  clone.setSubprogram(own);
  llvm::DenseMap<const llvm::MDNode*, llvm::MDNode*> scopes;
  const auto moved = [&](const llvm::DebugLoc& location) {
    return llvm::DebugLoc::replaceInlinedAtSubprogram(location, *own, context, scopes);
  };
  for (Instruction& instruction : llvm::instructions(clone)) {
    if (instruction.getDebugLoc()) instruction.setDebugLoc(moved(instruction.getDebugLoc()));
    llvm::updateLoopMetadataDebugLocations(
        instruction, [&](llvm::Metadata* part) -> llvm::Metadata* {
          auto* location = dyn_cast_or_null<llvm::DILocation>(part);
          return location == nullptr ? part : moved(location).get();
        });
    for (llvm::DbgRecord& record : llvm::make_early_inc_range(instruction.getDbgRecordRange())) {
      auto* binding = dyn_cast<llvm::DbgVariableRecord>(&record);
      if (binding == nullptr) {
        record.eraseFromParent();
        continue;
      }
      const llvm::DILocalVariable* variable = binding->getVariable();
      binding->setDebugLoc(moved(binding->getDebugLoc()));
      if (binding->getDebugLoc().getInlinedAt() != nullptr) continue;
      binding->setVariable(llvm::DILocalVariable::get(
          context,
          llvm::DILocalScope::cloneScopeForSubprogram(*variable->getScope(), *own, context, scopes),
          variable->getName(), variable->getFile(), variable->getLine(), variable->getType(),
          variable->getArg(), variable->getFlags(), variable->getAlignInBits(), nullptr));
    }
  }
}

/// Whether the clone must take the original's place on the stack, and not just run above it.
bool needsSameFrame(const Function& function) {
  // The code generator mishandles a forced tail call that has a record on the stack.
  if (llvm::any_of(function.args(), [](const auto& argument) { return argument.hasByValAttr(); }))
    return false;
  return function.isVarArg() || function.hasOptNone() ||
         llvm::any_of(llvm::instructions(function), [](const Instruction& instruction) {
           const auto* call = dyn_cast<llvm::IntrinsicInst>(&instruction);
           return call != nullptr && (call->getIntrinsicID() == llvm::Intrinsic::returnaddress ||
                                      call->getIntrinsicID() == llvm::Intrinsic::frameaddress);
         });
}

/// A label's address may be kept from one call to the next, so the first call decides for all.
Value* latched(ProbeBuilder& builder, Value* flag) {
  constexpr std::uint8_t kDecided = 2;
  auto* latch = new llvm::GlobalVariable(
      *builder.GetInsertBlock()->getModule(), builder.getInt8Ty(), false,
      llvm::GlobalValue::PrivateLinkage, builder.getInt8(0), "__tacit_latch");
  hideFromSanitizers(*latch);
  Value* earlier = builder.CreateLoad(builder.getInt8Ty(), latch);
  Value* isSet = builder.CreateZExt(builder.CreateIsNotNull(flag), builder.getInt8Ty());
  Value* decision = builder.CreateSelect(builder.CreateIsNull(earlier),
                                         builder.CreateOr(isSet, kDecided), earlier);
  builder.CreateStore(decision, latch);
  return builder.CreateAnd(decision, 1);
}

/// Gives a block that goes on to `probed` if the flag's `value` is 1, and else lowers the flag.
BasicBlock* countDown(llvm::Constant* flag, Value* value, BasicBlock* probed, BasicBlock* plain) {
  Function* function = plain->getParent();
  BasicBlock* test = BasicBlock::Create(function->getContext(), "", function);
  BasicBlock* resting = BasicBlock::Create(function->getContext(), "", function);
  ProbeBuilder builder(llvm::BranchInst::Create(plain, resting));
  builder.CreateStore(builder.CreateSub(value, builder.getInt8(1)), flag);
  llvm::IRBuilder<> branch(test);
  branch.CreateCondBr(branch.CreateICmpEQ(value, branch.getInt8(1)), probed, resting);
  return test;
}

} // namespace

bool hasLabelAddresses(const Function& function) {
  return llvm::any_of(function, [](const BasicBlock& block) { return block.hasAddressTaken(); });
}

Function& cloneFunction(Function& original) {
  // Outside any comdat: inlined copies of the original refer to it even if the group is dropped.
  Function& clone =
      *Function::Create(original.getFunctionType(), llvm::GlobalValue::InternalLinkage,
                        original.getName() + ".tacit", original.getParent());
  clone.setAttributes(original.getAttributes());
  clone.setCallingConv(original.getCallingConv());
  clone.setSection(original.getSection());
  clone.setSubprogram(original.getSubprogram());
  if (original.hasPersonalityFn()) clone.setPersonalityFn(original.getPersonalityFn());

  llvm::ValueToValueMapTy map;
  for (auto [from, to] : llvm::zip(original.args(), clone.args())) map[&from] = &to;
  for (const BasicBlock& block : original)
    map[&block] = llvm::CloneBasicBlock(&block, map, "", &clone);
  cloneLabelTables(original, map);
  llvm::ValueMapper mapper(map, kShareMetadata);
  for (Instruction& instruction : llvm::instructions(clone)) {
    mapper.remapInstruction(instruction);
    mapper.remapDbgRecordRange(clone.getParent(), instruction.getDbgRecordRange());
  }
  return clone;
}

void finishClone(Function& clone, Options::DebugInfo debugInfo) {
  if (debugInfo == Options::DebugInfo::Lines)
    for (Instruction& instruction : llvm::instructions(clone)) instruction.dropDbgRecords();
  if (debugInfo == Options::DebugInfo::None)
    llvm::stripDebugInfo(clone);
  else
    giveOwnSubprogram(clone);
  // After a `longjmp`, only what is in memory has its latest value.
  if (!clone.callsFunctionThatReturnsTwice()) promoteLocals(clone);
  arrangeForSpeed(clone);
  dropPurity(clone);
  for (const auto kind :
       {Attribute::AlwaysInline, Attribute::InlineHint, Attribute::OptimizeForSize,
        Attribute::MinSize, Attribute::OptimizeForDebugging})
    clone.removeFnAttr(kind);
  clone.addFnAttr(Attribute::NoInline);
  clone.addFnAttr(Attribute::OptimizeNone);
}

void eraseClone(Function& clone) {
  clone.dropAllReferences();
  clone.eraseFromParent();
}

void addDispatch(Function& original, Function& clone, llvm::Constant* flag) {
  dropPurity(original);
  for (llvm::User* user : original.users())
    if (auto* call = dyn_cast<CallBase>(user); call && call->getCalledOperand() == &original)
      dropPurity(*call);

  const bool isForced = needsSameFrame(original);
  BasicBlock& entry = original.getEntryBlock();
  BasicBlock* plain = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  for (Instruction& instruction : llvm::make_early_inc_range(*plain))
    if (auto* local = dyn_cast<AllocaInst>(&instruction);
        local != nullptr && isa<ConstantInt>(local->getArraySize()))
      local->moveBefore(entry.getTerminator());
  BasicBlock* probed = BasicBlock::Create(original.getContext(), "", &original);
  Instruction* jump = entry.getTerminator();
  ProbeBuilder test(jump);
  test.SetCurrentDebugLocation({});
  Value* value = test.CreateLoad(test.getInt8Ty(), flag);
  const bool isLatched = hasLabelAddresses(original);
  Value* isSet = test.CreateIsNotNull(isLatched ? latched(test, value) : value);
  llvm::IRBuilder<> builder(jump);
  builder.SetCurrentDebugLocation({});
  builder.CreateCondBr(isSet, isLatched ? probed : countDown(flag, value, probed, plain), plain,
                       llvm::MDBuilder(original.getContext()).createUnlikelyBranchWeights());
  jump->eraseFromParent();

  builder.SetInsertPoint(probed);
  llvm::DISubprogram* source = original.getSubprogram();
  builder.SetCurrentDebugLocation(
      llvm::DILocation::get(original.getContext(), source->getLine(), 0, source));
  llvm::CallInst* call = builder.CreateCall(
      &clone, llvm::to_vector_of<Value*>(llvm::make_pointer_range(original.args())));
  call->setCallingConv(clone.getCallingConv());
  call->setAttributes(clone.getAttributes().removeFnAttributes(original.getContext()));
  if (isForced) call->setTailCallKind(llvm::CallInst::TCK_MustTail);
  if (call->getType()->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(call);
}

} // namespace tacit::instrument
