#include "instrument/regions.h"

#include "instrument/prepare.h"

#include <llvm/IR/CycleInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace tacit::instrument {
namespace {

const llvm::DILocation* firstLocation(const BasicBlock& block) {
  for (const Instruction& instruction : block)
    if (instruction.getDebugLoc() && instruction.getDebugLoc().getLine() != 0)
      return instruction.getDebugLoc().get();
  return nullptr;
}

/// The keyword of a loop statement, or else the earliest code in the cycle.
const llvm::DILocation* locationOf(const llvm::Cycle& cycle) {
  for (const BasicBlock* source : llvm::predecessors(cycle.getHeader()))
    if (const llvm::MDNode* loop = source->getTerminator()->getMetadata(llvm::LLVMContext::MD_loop))
      for (const llvm::MDOperand& operand : loop->operands())
        if (const auto* start = dyn_cast_or_null<llvm::DILocation>(operand.get()))
          if (cycle.contains(source)) return start;
  if (const llvm::DILocation* start = firstLocation(*cycle.getHeader())) return start;
  const llvm::DILocation* earliest = nullptr;
  for (const BasicBlock* block : cycle.blocks())
    if (const llvm::DILocation* start = firstLocation(*block))
      if (earliest == nullptr || start->getLine() < earliest->getLine()) earliest = start;
  return earliest;
}

Region::Kind kindOf(const llvm::Cycle& cycle) {
  if (!cycle.isReducible()) return Region::Kind::Tangle;
  // The source's own variables are still in memory, so a phi here is the compiler's.
  const BasicBlock* head = cycle.getHeader();
  const bool isGenerated =
      !head->phis().empty() && !isa<llvm::IndirectBrInst>(head->getTerminator());
  return isGenerated || head->isEHPad() ? Region::Kind::Generated : Region::Kind::Loop;
}

void addInsideOut(const Region& region, std::vector<const Region*>& order) {
  for (const auto& child : region.children) addInsideOut(*child, order);
  order.push_back(&region);
}

} // namespace

llvm::SmallSetVector<BasicBlock*, 2> programSuccessors(BasicBlock& block) {
  const auto all = llvm::successors(&block);
  const bool isDetour = isCheck(*block.getTerminator()) && !all.empty();
  return {all.begin(), isDetour ? std::next(all.begin()) : all.end()};
}

Regions::Regions(Function& function) {
  llvm::CycleInfo cycles;
  cycles.compute(function);
  root_.head = &function.getEntryBlock();
  llvm::DenseMap<const llvm::Cycle*, Region*> regionOf{{nullptr, &root_}};
  auto pending = llvm::to_vector_of<const llvm::Cycle*>(cycles.toplevel_cycles());
  while (!pending.empty()) {
    const llvm::Cycle* cycle = pending.pop_back_val();
    Region* parent = regionOf.at(cycle->getParentCycle());
    Region* region = parent->children.emplace_back(std::make_unique<Region>()).get();
    *region = {.kind = kindOf(*cycle),
               .parent = parent,
               .head = cycle->getHeader(),
               .location = locationOf(*cycle)};
    cycles_.push_back(regionOf[cycle] = region);
    llvm::append_range(pending, cycle->children());
  }
  for (BasicBlock& block : function) adopt(&block, regionOf.at(cycles.getCycle(&block)));

  for (Region* region : cycles_) separateExits(*region);
  for (Region* region : cycles_)
    if (region->kind == Region::Kind::Loop) makeLatch(*region);
  returning_ = blocksThatReturn(function);
  for (Region* region : cycles_) findExits(*region);
  numberLoops();
}

void Regions::adopt(BasicBlock* block, Region* region) {
  innermost_[block] = region;
  for (; region != nullptr; region = region->parent) region->blocks.push_back(block);
}

void Regions::separateExits(Region& region) {
  llvm::MapVector<BasicBlock*, llvm::SmallVector<BasicBlock*, 2>> sourcesOf;
  for (BasicBlock* block : region.blocks)
    if (innermost_.at(block) == &region)
      for (BasicBlock* target : programSuccessors(*block))
        if (!contains(region, target) && !target->isEHPad()) sourcesOf[target].push_back(block);
  for (const auto& [target, sources] : sourcesOf) {
    const auto isSource = [&](BasicBlock* block) { return llvm::is_contained(sources, block); };
    if (llvm::all_of(llvm::predecessors(target), isSource)) continue;
    Region* common = region.parent;
    while (!contains(*common, target)) common = common->parent;
    adopt(llvm::SplitBlockPredecessors(target, sources, ""), common);
  }
}

void Regions::makeLatch(Region& loop) {
  llvm::SmallSetVector<BasicBlock*, 4> sources;
  for (BasicBlock* source : llvm::predecessors(loop.head))
    if (contains(loop, source)) sources.insert(source);
  loop.latch = llvm::SplitBlockPredecessors(loop.head, sources.getArrayRef(), "");
  adopt(loop.latch, &loop);
}

void Regions::findExits(Region& region) const {
  for (BasicBlock* block : region.blocks) {
    for (BasicBlock* target : programSuccessors(*block)) {
      if (contains(region, target)) continue;
      // In a function that ends by `exit`, a way out that never returns is still the normal one.
      const bool isNormal = !canReturn(block) && !target->isEHPad();
      if (canReturn(target) || isNormal) region.exits.insert(target);
    }
  }
}

void Regions::numberLoops() {
  auto loops = llvm::to_vector(llvm::make_filter_range(
      cycles_, [](const Region* region) { return region->kind == Region::Kind::Loop; }));
  // Loops from one macro share a position, and then the order of the code decides.
  llvm::DenseMap<const BasicBlock*, std::size_t> rank;
  for (const BasicBlock* block : root_.blocks) rank.try_emplace(block, rank.size());
  const auto position = [&](const Region* loop) {
    return std::tuple(loop->line(), loop->location == nullptr ? 0 : loop->location->getColumn(),
                      rank.at(loop->head));
  };
  llvm::sort(loops, [&](const Region* a, const Region* b) { return position(a) < position(b); });
  for (const auto& [index, loop] : llvm::enumerate(loops)) loop->ordinal = index + 1;
}

std::vector<const Region*> Regions::insideOut() const {
  std::vector<const Region*> order;
  addInsideOut(root_, order);
  return order;
}

const Region* Regions::within(const Region& region, const BasicBlock* block) const {
  const Region* inner = innermost_.lookup(block);
  if (inner == &region) return inner;
  while (inner != nullptr && inner->parent != &region) inner = inner->parent;
  return inner;
}

} // namespace tacit::instrument
