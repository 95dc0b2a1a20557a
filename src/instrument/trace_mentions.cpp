#include "instrument/trace_mentions.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <bit>
#include <cmath>

namespace tacit::instrument {
namespace {

using MentionKind = model::Mention::Kind;

/// A macro or a table of initialisers can put any amount of code on one line.
constexpr std::size_t kMostMentions = 32;

std::string fieldNameAt(const llvm::GEPOperator& step, ModuleFacts& module) {
  llvm::APInt offset(64, 0);
  if (!step.getSourceElementType()->isStructTy() || step.getNumIndices() != 2 ||
      !step.accumulateConstantOffset(module.layout, offset))
    return "";
  if (const DICompositeType* record = asRecord(module.types.describe(step.getSourceElementType())))
    for (const DIDerivedType* part : partsOf(*record))
      if (!isBase(*part) && offset == storageOffsetOf(*part)) return part->getName().str();
  return "";
}

std::optional<std::int64_t> constantAsScreened(const Value* value) {
  if (isa<llvm::ConstantPointerNull>(value)) return 0;
  if (const auto* integer = dyn_cast<ConstantInt>(value);
      integer != nullptr && integer->getBitWidth() <= 64)
    return integer->getBitWidth() >= 32 ? integer->getSExtValue()
                                        : static_cast<std::int64_t>(integer->getZExtValue());
  const auto* real = dyn_cast<llvm::ConstantFP>(value);
  if (real == nullptr || !(value->getType()->isDoubleTy() || value->getType()->isFloatTy()))
    return std::nullopt;
  const auto magnitude = std::bit_cast<std::int64_t>(std::abs(real->getValue().convertToDouble()));
  return real->isNegative() ? -magnitude : magnitude;
}

MentionKind kindOfRead(Value* address) {
  if (!isa<AllocaInst>(address)) return MentionKind::ReadMemory;
  const auto records = llvm::findDVRDeclares(address);
  return !records.empty() && records.front()->getVariable()->isParameter()
             ? MentionKind::ReadParameter
             : MentionKind::ReadLocal;
}

llvm::SmallVector<model::Mention, 2> mentionsOfCall(CallBase& call, ModuleFacts& module) {
  const std::string callee = calleeName(call, module);
  llvm::SmallVector<model::Mention, 2> mentions = {{MentionKind::Call, callee}};
  for (Value* argument : call.args()) {
    if (const auto constant = constantAsScreened(argument))
      mentions.push_back({MentionKind::Call, callee, constant});
    else if (isa<AllocaInst>(argument))
      mentions.push_back({MentionKind::WriteLocal, placeName(argument, module)});
  }
  return mentions;
}

llvm::SmallVector<model::Mention, 2> mentionsOf(Instruction& instruction, ModuleFacts& module) {
  if (auto* load = dyn_cast<LoadInst>(&instruction))
    return {{kindOfRead(load->getPointerOperand()), placeName(load->getPointerOperand(), module)}};
  if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    Value* address = store->getPointerOperand();
    const auto constant = constantAsScreened(store->getValueOperand());
    if (isReturnSlot(address)) return {{MentionKind::Return, "", constant}};
    return {{isa<AllocaInst>(address) ? MentionKind::WriteLocal : MentionKind::WriteMemory,
             placeName(address, module), constant}};
  }
  if (auto* exit = dyn_cast<llvm::ReturnInst>(&instruction);
      exit != nullptr && returnsDirectly(*exit))
    return {{MentionKind::Return, "", constantAsScreened(exit->getReturnValue())}};
  auto* call = dyn_cast<CallBase>(&instruction);
  if (call != nullptr && isCallInSource(*call)) return mentionsOfCall(*call, module);
  return {};
}

} // namespace

std::string placeName(Value* address, ModuleFacts& module) {
  const auto element = [](const std::string& name) { return name.empty() ? name : name + "[]"; };
  if (isa<AllocaInst>(address)) {
    const auto records = llvm::findDVRDeclares(address);
    return records.empty() ? "" : records.front()->getVariable()->getName().str();
  }
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(address))
    return declarationOf(*global) != nullptr ? globalName(*global) : "";
  if (auto* load = dyn_cast<LoadInst>(address))
    return element(placeName(load->getPointerOperand(), module));
  auto* step = dyn_cast<llvm::GEPOperator>(address);
  if (step == nullptr) return "";
  if (std::string field = fieldNameAt(*step, module); !field.empty()) return field;
  const std::string whole = placeName(step->getPointerOperand(), module);
  return whole.ends_with("[]") ? whole : element(whole);
}

std::string calleeName(const CallBase& call, ModuleFacts& module) {
  const Function* callee = calleeOf(call);
  if (callee == nullptr) return "";
  if (callee->getSubprogram() != nullptr) return module.names.nameOf(*callee->getSubprogram());
  if (callee->isIntrinsic()) return callee->getName().split('.').second.split('.').first.str();
  const std::string declaration = llvm::demangle(callee->getName());
  return declaration.substr(0, declaration.find('('));
}

bool isPlainLocal(const Value* address) {
  const auto* local = dyn_cast<AllocaInst>(address);
  return local != nullptr && llvm::isAllocaPromotable(local);
}

bool isReturnSlot(Value* address) {
  return isPlainLocal(address) && llvm::findDVRDeclares(address).empty() &&
         llvm::any_of(address->users(), [](const llvm::User* user) {
           return isa<LoadInst>(user) && user->hasOneUse() &&
                  isa<llvm::ReturnInst>(user->user_back());
         });
}

bool returnsDirectly(llvm::ReturnInst& exit) {
  auto* read = dyn_cast_or_null<LoadInst>(exit.getReturnValue());
  return exit.getReturnValue() != nullptr &&
         (read == nullptr || !isReturnSlot(read->getPointerOperand()));
}

bool isCallInSource(const CallBase& call) {
  return !call.isInlineAsm() && (!isa<llvm::IntrinsicInst>(call) || isa<llvm::MemIntrinsic>(call));
}

void noteMentions(Instruction& instruction, ModuleFacts& module,
                  std::vector<model::Mention>& mentions) {
  if (mentions.size() >= kMostMentions) return;
  for (model::Mention& mention : mentionsOf(instruction, module))
    if ((mention.kind == MentionKind::Return || !mention.name.empty()) &&
        !llvm::is_contained(mentions, mention))
      mentions.push_back(std::move(mention));
}

} // namespace tacit::instrument
