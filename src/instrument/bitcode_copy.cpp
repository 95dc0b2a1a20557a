#include "instrument/bitcode_copy.h"

#include "instrument/runtime.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Support/Compression.h>
#include <llvm/Transforms/Utils/GlobalStatus.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace tacit::instrument {

bool canVary(const llvm::GlobalVariable& global) {
  if (global.isConstant()) return false;
  llvm::GlobalStatus uses;
  return !global.hasLocalLinkage() || llvm::GlobalStatus::analyzeGlobal(&global, uses) ||
         uses.StoredType != llvm::GlobalStatus::NotStored;
}

BitcodeCopy::BitcodeCopy(llvm::Module& module, const Options& options) : module_(module) {
  if (options.pathsOnly || options.injects || !options.enforcedSpec.empty() ||
      module.getNamedValue(kBitcodeSymbol) != nullptr || !llvm::compression::zstd::isAvailable())
    return;
  llvm::SmallVector<char, 0> bitcode;
  {
    llvm::BitcodeWriter writer(bitcode);
    writer.writeModule(module);
    writer.writeStrtab();
  }
  llvm::compression::zstd::compress(llvm::arrayRefFromStringRef({bitcode.data(), bitcode.size()}),
                                    frame_, llvm::compression::zstd::BestSpeedCompression);
  for (const Function& function : module)
    if (!function.isDeclaration() && function.isDiscardableIfUnused())
      symbols_.push_back(function.getName().str() + ".tacit");
  for (const llvm::GlobalVariable& global : module.globals())
    if (global.hasInternalLinkage() && canVary(global)) symbols_.push_back(global.getName().str());
}

void BitcodeCopy::embed() {
  if (frame_.empty()) return;
  llvm::LLVMContext& context = module_.getContext();
  llvm::Constant* contents = llvm::ConstantStruct::getAnon(
      {ConstantInt::get(llvm::Type::getInt64Ty(context), frame_.size()),
       llvm::ConstantDataArray::get(context, frame_)},
      /*Packed=*/true);
  auto* copy =
      new llvm::GlobalVariable(module_, contents->getType(), /*isConstant=*/true,
                               llvm::GlobalValue::InternalLinkage, contents, kBitcodeSymbol);
  copy->setSection(kBitcodeSection);
  copy->setAlignment(llvm::Align(1));
  hideFromSanitizers(*copy);
  llvm::appendToUsed(module_, {copy});

  std::vector<llvm::GlobalValue*> kept;
  for (const std::string& name : symbols_)
    if (llvm::GlobalValue* symbol = module_.getNamedValue(name)) kept.push_back(symbol);
  if (!kept.empty()) llvm::appendToCompilerUsed(module_, kept);
}

} // namespace tacit::instrument
