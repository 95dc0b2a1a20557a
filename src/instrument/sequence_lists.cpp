// Linked lists: records with a link to their own type, which a loop follows.
#include "instrument/sequence_walk.h"

namespace tacit::instrument {
namespace {

/// An access to a member of the record that a register variable points to.
struct NodeAccess {
  Instruction* access = nullptr;
  const Variable* pointer = nullptr;
  Route member;

  const DIType* node() const { return bare(pointeeOf(pointer->type)); }
  std::uint64_t offset() const { return member.offsets.back(); }
  bool isLink() const { return bare(pointeeOf(member.place.type)) == node(); }
};

std::vector<NodeAccess> nodeAccessesOf(Subject& subject) {
  std::vector<NodeAccess> accesses;
  for (Instruction& instruction : llvm::instructions(subject.clone)) {
    Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (address == nullptr || isCheck(instruction)) continue;
    const Variable* pointer = subject.variables.readBy(address->stripInBoundsConstantOffsets());
    if (pointer == nullptr || asRecord(pointeeOf(pointer->type)) == nullptr) continue;
    const auto member = routeTo(subject, address, [&](const DIType* type) {
      return scalarOf(type) && represents(llvm::getLoadStoreType(&instruction), type);
    });
    if (member && member->place.expr.is(Op::Member) && member->offsets.back() <= UINT16_MAX)
      accesses.push_back({&instruction, pointer, *member});
  }
  return accesses;
}

/// Whether the link is read into its own pointer, at once or by way of another variable.
bool advances(const Subject& subject, const NodeAccess& link) {
  const auto isLinkRead = [&](const StoreInst* store) {
    return store->getValueOperand() == link.access;
  };
  return link.isLink() && llvm::any_of(link.pointer->stores, [&](const StoreInst* store) {
           const Variable* next = subject.variables.readBy(store->getValueOperand());
           return isLinkRead(store) || (next != nullptr && llvm::any_of(next->stores, isLinkRead));
         });
}

/// A list whose elements are the first number that the code reads in a node, or else the nodes.
Walk listAlong(Subject& subject, const NodeAccess& link, llvm::ArrayRef<NodeAccess> accesses) {
  Walk list{.shape = {.kind = wire::SequenceShape::Kind::ListOfNodes,
                      .link = static_cast<std::uint16_t>(link.offset())}};
  list.setElement(link.pointer->type);
  list.description.kind = model::Sequence::Kind::List;
  list.description.elementComparability = subject.flows.fresh();
  list.description.indexComparability = subject.flows.fresh();
  for (const NodeAccess& other : accesses) {
    if (other.node() == link.node() && isa<StoreInst>(other.access))
      list.writes.push_back(other.access);
    const bool isPayload = other.pointer == link.pointer && isa<LoadInst>(other.access) &&
                           pointeeOf(other.member.place.type) == nullptr &&
                           !other.access->getType()->isPointerTy() &&
                           other.member.place.expr[0].is(Op::Deref);
    if (!isPayload || !list.description.field.empty() || !list.setElement(other.member.place.type))
      continue;
    list.shape.kind = wire::SequenceShape::Kind::List;
    list.shape.field = static_cast<std::uint16_t>(other.offset());
    list.description.field = other.member.place.expr.text();
    list.description.elementComparability = flowOfValue(subject, other.access);
  }
  return list;
}

} // namespace

void findLists(Subject& subject, std::vector<Walk>& walks) {
  const std::vector<NodeAccess> accesses = nodeAccessesOf(subject);
  for (const NodeAccess& link : accesses) {
    // A pointer that goes down either of two links is in a tree.
    const auto forks = [&](const NodeAccess& other) {
      return other.pointer == link.pointer && other.offset() != link.offset() &&
             advances(subject, other);
    };
    if (!advances(subject, link) || llvm::any_of(accesses, forks)) continue;
    const Walk list = listAlong(subject, link, accesses);
    const auto add = [&](const Route& route, const Instruction* use) {
      if (bare(pointeeOf(route.place.type)) != link.node() || isReference(route.place.type)) return;
      Walk walk = list;
      walk.route = route;
      walk.uses = {use};
      addWalk(walks, std::move(walk));
    };
    for (const Route& source : withSources(subject, routeOfVariable(*link.pointer)))
      add(source, link.access);
    // Code that sets links builds a second list, which hangs from what it stores or returns.
    for (const NodeAccess& other : accesses) {
      auto* store = dyn_cast<StoreInst>(other.access);
      if (store == nullptr || other.node() != link.node() || other.offset() != link.offset())
        continue;
      if (const Variable* built = subject.variables.readBy(store->getValueOperand()))
        if (!built->isHidden() && !built->isThis()) add(routeOfVariable(*built), store);
      add({.place = {model::returned(), resultTypeOf(subject.clone)}}, store);
    }
  }
}

} // namespace tacit::instrument
