#include "instrument/check_witnesses.h"

#include "base/text.h"
#include "instrument/runtime.h"

namespace tacit::instrument {
namespace {

constexpr std::size_t kMostShown = 12;
constexpr StringRef kReportFunction = "__tacit_violated";

wire::Witness witnessFor(const Quantity& quantity) {
  if (quantity.isPointer()) return wire::Witness::Pointer;
  if (quantity.isReal()) return wire::Witness::Float;
  return quantity.lowest.isNegative() ? wire::Witness::Signed : wire::Witness::Unsigned;
}

} // namespace

void Witnesses::startCheck(CheckCode& code) {
  names_.clear();
  freesAtEntry_ = code.getInt64(0);
  if (seen_ == nullptr) seen_ = newLocal(code, code.getInt64Ty());
  start_ = code.CreateStore(code.getInt64(0), seen_);
}

void Witnesses::record(CheckCode& code, std::size_t index, Value* word) {
  if (index == slots_.size()) slots_.push_back(newLocal(code, code.getInt64Ty()));
  // Otherwise what an earlier check left in the slot would have to be kept.
  ProbeBuilder(start_).CreateStore(llvm::UndefValue::get(word->getType()), slots_[index]);
  code.CreateStore(word, slots_[index]);
  Value* seen = code.CreateLoad(code.getInt64Ty(), seen_);
  code.CreateStore(code.CreateOr(seen, std::uint64_t{1} << index), seen_);
}

void Witnesses::show(CheckCode& code, const std::string& name, const Quantity& quantity) {
  if (quantity.value->getType()->getScalarSizeInBits() > 64) return;
  const std::string entry = static_cast<char>(witnessFor(quantity)) + name;
  const std::size_t index = llvm::find(names_, entry) - names_.begin();
  if (index == names_.size() && index >= kMostShown) return;
  if (index == names_.size()) names_.push_back(entry);
  record(code, index, wordOf(code, quantity));
}

void Witnesses::dependOn(CheckCode& code, Value* address, Value* freesAtEntry) {
  if (names_.size() + 1 >= wire::kMaxWitnesses) throw LeftOut("it reads too many values");
  freesAtEntry_ = freesAtEntry;
  names_.emplace_back(1, static_cast<char>(wire::Witness::Source));
  record(code, names_.size() - 1, code.CreatePtrToInt(address, code.getInt64Ty()));
}

llvm::GlobalVariable* Witnesses::describe(CheckCode& code, const CheckLabel& label) const {
  std::string text;
  for (const std::string& part : {point_.name, point_.file, label.claim, label.id, label.origin})
    text += harmless(part) + '\0';
  for (const std::string& name : names_) text += name + '\0';
  llvm::Constant* contents = llvm::ConstantStruct::getAnon(
      {code.getInt32(0), code.getInt32(point_.line), code.getInt32(names_.size()),
       llvm::ConstantDataArray::getString(code.getContext(), text, /*AddNull=*/false)});
  auto* record = new llvm::GlobalVariable(*code.GetInsertBlock()->getModule(), contents->getType(),
                                          /*isConstant=*/false, llvm::GlobalValue::PrivateLinkage,
                                          contents, "__tacit_check");
  hideFromSanitizers(*record);
  return record;
}

Instruction* Witnesses::report(CheckCode& code, const CheckLabel& label) {
  llvm::Type* word = code.getInt64Ty();
  names_.emplace_back(1, static_cast<char>(wire::Witness::Caller));
  std::vector<Value*> arguments{
      describe(code, label), freesAtEntry_,
      code.CreateOr(code.CreateLoad(word, seen_), std::uint64_t{1} << (names_.size() - 1))};
  for (AllocaInst* slot : llvm::ArrayRef(slots_).take_front(names_.size() - 1))
    arguments.push_back(code.CreateLoad(word, slot));
  arguments.push_back(code.CreateIntrinsic(llvm::Intrinsic::returnaddress, {}, {code.getInt32(0)}));
  auto* type = llvm::FunctionType::get(code.getVoidTy(), {code.getPtrTy(), word, word}, true);
  llvm::FunctionCallee violated =
      code.GetInsertBlock()->getModule()->getOrInsertFunction(kReportFunction, type);
  if (auto* declaration = dyn_cast<Function>(violated.getCallee())) {
    declaration->setCallingConv(llvm::CallingConv::PreserveMost);
    // The lazy binder would not keep that promise.
    declaration->addFnAttr(llvm::Attribute::NonLazyBind);
  }
  llvm::CallInst* call = code.CreateCall(violated, arguments);
  call->setCallingConv(llvm::CallingConv::PreserveMost);
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::Cold);
  return call;
}

bool isReport(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == kReportFunction;
}

} // namespace tacit::instrument
