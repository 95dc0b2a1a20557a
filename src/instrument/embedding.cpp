#include "instrument/embedding.h"

#include "base/hash.h"
#include "instrument/clone.h"
#include "instrument/source_names.h"
#include "model/encoding.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace tacit::instrument {
namespace {

constexpr StringRef kConstructorName = "__tacit_module_constructor";
/// Before any constructor of the program's.
constexpr int kConstructorPriority = 1;

/// Whether every call of the function is sure to run this text, or text that means the same.
bool isFinal(const Function& function) {
  return function.hasLinkOnceODRLinkage() || function.hasWeakODRLinkage() ||
         (function.isDSOLocal() && function.isStrongDefinitionForLinker());
}

llvm::Constant* flagOf(const Probed& function, llvm::GlobalVariable& flags) {
  llvm::IRBuilder<> constants(flags.getContext());
  return llvm::ConstantExpr::getInBoundsGetElementPtr(constants.getInt8Ty(), &flags,
                                                      constants.getInt64(function.point));
}

/// Unless the callee rests. This saves a call, and keeps the linker from putting a copy without
/// probes in between.
void callClonesDirectly(llvm::ArrayRef<Probed> functions, llvm::GlobalVariable& flags) {
  llvm::DenseSet<const Function*> clones;
  for (const Probed& function : functions) clones.insert(function.clone);
  for (const Probed& function : functions) {
    if (!isFinal(*function.original) || hasLabelAddresses(*function.original)) continue;
    for (llvm::Use* use : llvm::to_vector(llvm::make_pointer_range(function.original->uses()))) {
      auto* call = dyn_cast<CallBase>(use->getUser());
      if (call == nullptr || !call->isCallee(use) || !clones.contains(call->getFunction()))
        continue;
      ProbeBuilder builder(call);
      Value* flag = builder.CreateLoad(builder.getInt8Ty(), flagOf(function, flags));
      use->set(builder.CreateSelect(builder.CreateICmpEQ(flag, builder.getInt8(1)), function.clone,
                                    function.original));
    }
  }
}

/// The inline functions that are reached by address, and so perhaps in another file's copy.
std::vector<llvm::Constant*> markMergeable(llvm::ArrayRef<Probed> functions) {
  std::vector<llvm::Constant*> entries;
  for (const Probed& probed : functions) {
    Function& function = *probed.original;
    const bool hasPreamble = function.hasPrefixData() ||
                             function.hasFnAttribute("patchable-function-prefix") ||
                             function.hasMetadata(llvm::LLVMContext::MD_func_sanitize) ||
                             function.hasMetadata(llvm::LLVMContext::MD_kcfi_type);
    if (!function.hasLinkOnceODRLinkage() || hasPreamble) continue;
    llvm::Type* word = llvm::Type::getInt64Ty(function.getContext());
    // Every copy has the mark, since any of them may be the one that is kept.
    function.setPrefixData(ConstantInt::get(word, wire::kProbedPrefix));
    if (function.hasAddressTaken())
      entries.push_back(
          llvm::ConstantStruct::getAnon({&function, ConstantInt::get(word, probed.point)}));
  }
  return entries;
}

} // namespace

llvm::GlobalVariable* addGlobal(llvm::Module& module, llvm::Constant* contents, StringRef name,
                                bool isConstant) {
  auto* global = new llvm::GlobalVariable(module, contents->getType(), isConstant,
                                          llvm::GlobalValue::InternalLinkage, contents, name);
  hideFromSanitizers(*global);
  return global;
}

void addConstructor(llvm::Module& module, Runtime& runtime, StringRef name, StringRef entryPoint,
                    llvm::GlobalVariable& record) {
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(module.getContext()), false);
  Function* constructor =
      Function::createWithDefaultAttr(type, llvm::GlobalValue::InternalLinkage, 0, name, &module);
  constructor->setDoesNotThrow();
  BasicBlock* body = BasicBlock::Create(module.getContext(), "", constructor);
  ProbeBuilder builder(llvm::ReturnInst::Create(module.getContext(), body));
  runtime.call(builder, entryPoint, {&record});
  llvm::appendToGlobalCtors(module, constructor, kConstructorPriority);
}

model::SourceFile sourceFileOf(const llvm::DIFile& file) {
  const auto checksum = file.getChecksum();
  return {pathOf(&file), checksum ? checksum->Value.str() : ""};
}

bool isInstrumented(const llvm::Module& module) {
  return module.getFunction(kConstructorName) != nullptr;
}

void embed(llvm::Module& module, Runtime& runtime, const model::Module& description,
           llvm::ArrayRef<Probed> functions) {
  llvm::IRBuilder<> constants(module.getContext());
  auto* flagsType = llvm::ArrayType::get(constants.getInt8Ty(), description.points.size() + 1);
  llvm::GlobalVariable* flags =
      addGlobal(module, llvm::Constant::getNullValue(flagsType), "__tacit_flags", false);
  for (const Probed& function : functions)
    addDispatch(*function.original, *function.clone, flagOf(function, *flags));
  const std::vector<llvm::Constant*> mergeable = markMergeable(functions);
  callClonesDirectly(functions, *flags);

  llvm::Constant* mergeableTable = llvm::ConstantPointerNull::get(constants.getPtrTy());
  if (!mergeable.empty()) {
    auto* type = llvm::ArrayType::get(mergeable.front()->getType(), mergeable.size());
    mergeableTable =
        addGlobal(module, llvm::ConstantArray::get(type, mergeable), "__tacit_mergeable", true);
  }
  const std::string bytes = model::encode(description);
  llvm::Constant* text =
      llvm::ConstantDataArray::getString(module.getContext(), bytes, /*AddNull=*/false);
  llvm::GlobalVariable& record = runtime.record();
  record.setInitializer(llvm::ConstantStruct::getAnon(
      {constants.getInt32(wire::kAbiVersion), constants.getInt32(0),
       constants.getInt32(description.points.size()), constants.getInt32(mergeable.size()),
       constants.getInt64(stableHash(bytes)), constants.getInt64(bytes.size()),
       addGlobal(module, text, "__tacit_description", true), flags, mergeableTable}));
  addConstructor(module, runtime, kConstructorName, "register", record);
}

} // namespace tacit::instrument
