// The part of `World` that gives the values of LLVM's constants.
#include "refine/symbolic/world.h"

#include <llvm/IR/Constants.h>

namespace tacit::symbolic {
namespace {

/// An aggregate that is larger than this is never held in a register.
constexpr std::uint64_t kLargestValue = 256;

} // namespace

/// An aggregate has the bits that it has in memory. Zero if there is no such value.
unsigned World::bitsOf(llvm::Type* type) const {
  if (type->isIntegerTy()) return type->getIntegerBitWidth();
  if (!type->isSized() || layout_.getTypeStoreSize(type) > kLargestValue) return 0;
  return layout_.getTypeStoreSizeInBits(type);
}

Term World::valueOf(const llvm::Constant& constant) {
  if (const Term known = constants_.lookup(&constant)) return known;
  const unsigned bits = bitsOf(constant.getType());
  if (bits == 0) return nullptr;
  if (llvm::isa<llvm::UndefValue>(constant)) return unknown(bits);
  Term value = nullptr;
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant)) {
    value = symbolic::constant(integer->getValue());
  } else if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&constant)) {
    value = symbolic::constant(real->getValueAPF().bitcastToAPInt());
  } else if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(&constant)) {
    // A weak symbol that nothing here defines may or may not be null.
    if (!program_.resolve(*global).hasExternalWeakLinkage()) value = addressOf(idOf(*global));
  } else if (const auto* element = llvm::dyn_cast<llvm::GEPOperator>(&constant)) {
    APInt offset(64, 0);
    const Term base = valueOf(*llvm::cast<llvm::Constant>(element->getPointerOperand()));
    if (base != nullptr && element->accumulateConstantOffset(layout_, offset))
      value = apply(Kind::Advance, base, symbolic::constant(offset));
  } else if (const auto* operation = llvm::dyn_cast<llvm::ConstantExpr>(&constant)) {
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(operation->getOperand(0));
    if (operation->getOpcode() == llvm::Instruction::IntToPtr && number != nullptr)
      value = resize(valueOf(*number), 64, false);
  } else if (constant.isNullValue() || constant.getAggregateElement(0U) != nullptr) {
    Content content = Content::filled(symbolic::constant(8, 0));
    writeConstant(content, 0, constant, /*onlyFunctions=*/false);
    value = content.read(word(0), bits / 8);
  }
  return constants_[&constant] = value;
}

void World::writeConstant(Content& content, std::uint64_t offset, const llvm::Constant& value,
                          bool onlyFunctions) {
  if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value)) return;
  llvm::Type* type = value.getType();
  if (onlyFunctions && llvm::isa<llvm::ConstantDataSequential>(value)) return;
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned i = 0; i < record->getNumElements(); ++i)
      writeConstant(content, offset + layout_.getStructLayout(record)->getElementOffset(i),
                    *value.getAggregateElement(i), onlyFunctions);
  } else if (type->isArrayTy() || type->isVectorTy()) {
    unsigned index = 0;
    for (; const llvm::Constant* element = value.getAggregateElement(index); ++index)
      writeConstant(content, offset + (index * layout_.getTypeAllocSize(element->getType())),
                    *element, onlyFunctions);
  } else if (!onlyFunctions || llvm::isa<llvm::Function>(value)) {
    if (onlyFunctions)
      assumptions.insert("pointers to functions in globals have their first values");
    const unsigned bits = layout_.getTypeStoreSizeInBits(type);
    const Term bytes = valueOf(value);
    content.write(word(static_cast<std::int64_t>(offset)),
                  bytes != nullptr ? resize(bytes, bits, false) : unknown(bits));
  }
}

} // namespace tacit::symbolic
