#include "refine/symbolic/entry_call.h"

#include "base/error.h"

namespace tacit::symbolic {
namespace {

constexpr std::int64_t kLongestFuzzData = 1LL << 32U;

Term sizeTerm(const DIType* type) {
  return word(static_cast<std::int64_t>(instrument::sizeOf(type)));
}

/// Where in its parameter the prologue stores `argument`. A small record comes in pieces.
std::optional<std::int64_t> pieceOf(const llvm::Argument& argument, const Variable& parameter,
                                    const llvm::DataLayout& layout) {
  for (const llvm::User* user : argument.users()) {
    if (llvm::isa<llvm::CastInst>(user) && user->hasOneUse()) user = user->user_back();
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store == nullptr) continue;
    APInt offset(64, 0);
    const llvm::Value* slot =
        store->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true);
    // A piece that is larger than the rest of its record goes through a temporary.
    const bool isCopied = llvm::any_of(slot->users(), [&](const llvm::User* each) {
      const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(each);
      return copy != nullptr && copy->getParent()->isEntryBlock() &&
             copy->getRawDest() == parameter.storage;
    });
    if (slot == parameter.storage || isCopied) return offset.getSExtValue();
  }
  return std::nullopt;
}

Term argumentOf(World& world, const EntryCall& call, const llvm::Argument& argument) {
  if (argument.hasStructRetAttr())
    return World::addressOf(
        world.add({.kind = Object::Kind::Parameter,
                   .size = sizeTerm(instrument::resultTypeOf(call.routine.body()))}));
  const unsigned bits = world.bitsOf(argument.getType());
  for (const auto& [variable, object] : call.parameters) {
    if (variable->storage == &argument) return World::addressOf(object);
    const auto offset = pieceOf(argument, *variable, world.layout());
    if (!offset || bits == 0 || bits > 64) continue;
    if (variable->scalar) world.restrict(object, variable->isThis(), argument.hasNoAliasAttr());
    const Term piece = world.firstContent(object)->read(word(*offset), llvm::divideCeil(bits, 8));
    return extract(piece, 0, bits);
  }
  throw Error("'" + call.routine.name() + "' cannot be the entry, because of the way that its " +
              "argument " + std::to_string(argument.getArgNo() + 1) +
              " is passed; call it from a function with plain parameters, and refine that");
}

} // namespace

bool isHarness(const Routine& routine) {
  return routine.original().getName() == "LLVMFuzzerTestOneInput" &&
         routine.original().arg_size() == 2;
}

EntryCall::EntryCall(World& world, const Routine& entry) : routine(entry) {
  for (const Variable* variable : entry.variables()->parameters())
    parameters.push_back({variable, world.add({.kind = Object::Kind::Parameter,
                                               .size = sizeTerm(variable->type),
                                               .type = variable->type,
                                               .isInput = true})});
  for (const llvm::Argument& argument : entry.body().args())
    arguments.push_back(argumentOf(world, *this, argument));
  if (!isHarness(entry)) return;
  fuzzData = world.add({.kind = Object::Kind::Pointee,
                        .size = arguments[1],
                        .type = instrument::pointeeOf(parameters[0].variable->type),
                        .isInput = true});
  arguments[0] = World::addressOf(fuzzData);
  condition = below(arguments[1], word(kLongestFuzzData));
}

} // namespace tacit::symbolic
