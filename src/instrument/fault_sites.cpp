#include "instrument/fault_sites.h"

#include "instrument/eligibility.h"
#include "instrument/fault_costs.h"
#include "instrument/heap_calls.h"
#include "instrument/prepare.h"
#include "instrument/steady_plan.h"

namespace tacit::instrument {
namespace {

/// Larger variables are seldom read before they are set, and would be slow to clear.
constexpr std::uint64_t kMostClearedBytes = 512;

wire::fault::Lines linesOfBlock(const BasicBlock& block) {
  wire::fault::Lines lines{UINT32_MAX, 0};
  for (const Instruction& instruction : block)
    if (const std::uint32_t line = lineOf(instruction); line != 0)
      lines = {std::min(lines.first, line), std::max(lines.last, line)};
  return lines.last != 0 ? lines : wire::fault::Lines{0, UINT32_MAX};
}

llvm::DenseMap<const llvm::DIScope*, std::uint32_t> lastLinesOfScopes(const Function& function) {
  llvm::DenseMap<const llvm::DIScope*, std::uint32_t> last;
  for (const Instruction& instruction : llvm::instructions(function)) {
    if (!instruction.getDebugLoc()) continue;
    for (const llvm::DIScope* scope = instruction.getDebugLoc()->getScope();
         llvm::isa_and_nonnull<llvm::DILocalScope>(scope); scope = scope->getScope())
      last[scope] = std::max(last[scope], lineOf(instruction));
  }
  return last;
}

/// Null for a block that only jumps on.
Instruction* firstWorkIn(BasicBlock& block) {
  for (Instruction& instruction : llvm::make_range(block.getFirstInsertionPt(), block.end()))
    if (!isCheck(instruction) && (!instruction.isTerminator() || isa<CallBase>(instruction)))
      return &instruction;
  return nullptr;
}

template <class Items>
llvm::Constant* addTable(llvm::Module& module, const Items& items) {
  const StringRef bytes(reinterpret_cast<const char*>(items.data()),
                        items.size() * sizeof items.front());
  return addPrivateData(module, llvm::ConstantDataArray::getString(module.getContext(), bytes),
                        /*isConstant=*/true);
}

} // namespace

FaultSites::FaultSites(llvm::Module& module, const Options& options, const SharedSymbols& symbols)
    : module_(module), symbols_(symbols), runtime_(module),
      steadyGlobals_(steadyGlobalsOf(module)) {
  planGlobals(options);
  ModuleFacts facts(module, options);
  for (Function* function : symbols.functions)
    if (isWanted(*function, facts)) planFunction(*function, facts);
}

void FaultSites::planGlobals(const Options& options) {
  for (const auto& [number, symbol] : llvm::enumerate(symbols_.borrowed)) {
    const auto* global = dyn_cast<llvm::GlobalVariable>(symbol);
    if (global == nullptr || global->isConstant() || global->isThreadLocal() ||
        global->isDeclarationForLinker())
      continue;
    const llvm::DIGlobalVariable* source = declarationOf(*global);
    if (source == nullptr || sizeOf(source->getType()) == 0 ||
        options.isSystemFile(pathOf(source->getFile())))
      continue;
    variables_.push_back({.name = shapes_.addName(globalName(*global)),
                          .shape = shapes_.shapeOf(source->getType()),
                          .symbol = static_cast<std::uint32_t>(number)});
  }
  globals_ = variables_.size();
}

void FaultSites::planVariables(Planned& planned, const Variables& variables) {
  const auto lastLines = lastLinesOfScopes(*planned.function);
  for (const Variable& variable : variables.all()) {
    const auto* slot = dyn_cast<AllocaInst>(variable.storage);
    if (variable.declaration == nullptr || variable.isHidden() || sizeOf(variable.type) == 0 ||
        (slot != nullptr && !slot->isStaticAlloca()))
      continue;
    wire::fault::Lines scope{0, UINT32_MAX};
    if (!variable.isParameter())
      scope = {variable.declaration->getLine(), lastLines.lookup(variable.declaration->getScope())};
    variables_.push_back({.name = shapes_.addName(variable.name),
                          .shape = shapes_.shapeOf(variable.type),
                          .inRegister = variable.inRegister ? 1U : 0U,
                          .scope = scope});
    planned.variables.push_back(variable.storage);
  }
}

void FaultSites::planFunction(Function& function, ModuleFacts& facts) {
  // The checks would do the same, but only in the overlay that has them.
  splitPrologue(function);
  expandLibraryCalls(function, facts.library);
  separateEdges(function);

  const Variables variables(function, facts.types);
  Planned& planned = planned_.emplace_back(
      Planned{.function = &function, .firstSite = static_cast<std::uint32_t>(sites_.size())});
  const auto firstVariable = static_cast<std::uint32_t>(variables_.size());
  planVariables(planned, variables);
  const llvm::DISubprogram& source = *function.getSubprogram();
  model::SiteMap::Function& described = map_.functions.emplace_back(
      facts.names.nameOf(source), pathOf(source.getFile()), source.getLine());
  for (BasicBlock& block : llvm::drop_begin(function)) {
    Instruction* place = firstWorkIn(block);
    if (place == nullptr) continue;
    const wire::fault::Lines lines = linesOfBlock(block);
    model::SiteMap::Site& site = map_.sites.emplace_back(
        map_.functions.size() - 1, lines.first != 0 ? lines.first : source.getLine());
    if (planned.places.empty())
      weighBlock(function.getEntryBlock(), variables, steadyGlobals_, described, site);
    weighBlock(block, variables, steadyGlobals_, described, site);
    sites_.push_back({lines, firstVariable, static_cast<std::uint32_t>(planned.variables.size())});
    planned.places.emplace_back(place);
  }
  for (const std::string& name : impliedNamesIn(function, variables, steadyGlobals_))
    if (llvm::is_contained(described.steadyNames, name)) described.impliedNames.push_back(name);
}

void FaultSites::addFrame(const Planned& planned, llvm::GlobalVariable& unit) {
  constexpr std::uint64_t kFrameWords = sizeof(wire::fault::Frame) / sizeof(void*);
  Function& function = *planned.function;
  ProbeBuilder entry(startOf(function));
  Value* frame = newLocal(
      entry, llvm::ArrayType::get(entry.getPtrTy(), kFrameWords + planned.variables.size()));
  runtime_.call(entry, "fault_enter", {frame, &unit});
  for (const auto& [index, storage] : llvm::enumerate(planned.variables)) {
    entry.CreateStore(storage, wordAddress(entry, frame, kFrameWords + index));
    // What was left on the stack differs between overlays, and must not steer a fault.
    const auto* slot = dyn_cast<AllocaInst>(storage);
    const std::uint64_t bytes =
        slot == nullptr ? 0 : slot->getAllocationSize(function.getDataLayout())->getFixedValue();
    if (bytes != 0 && !slot->getAllocatedType()->isAggregateType())
      entry.CreateStore(llvm::Constant::getNullValue(slot->getAllocatedType()), storage);
    else if (bytes != 0 && bytes <= kMostClearedBytes)
      entry.CreateMemSet(storage, entry.getInt8(0), bytes, llvm::Align(1));
  }
  for (const auto& [index, place] : llvm::enumerate(planned.places)) {
    if (place == nullptr) continue;
    ProbeBuilder builder(llvm::cast<Instruction>(place));
    runtime_.call(builder, "fault_step", {frame, builder.getInt32(planned.firstSite + index)});
  }
  for (BasicBlock& block : function) {
    if (!isa<llvm::ReturnInst, llvm::ResumeInst>(block.getTerminator())) continue;
    ProbeBuilder builder(block.getTerminator());
    runtime_.call(builder, "fault_leave", {frame});
  }
}

void FaultSites::reportHeap(Function& function) {
  for (CallBase* call : programCallsIn(function)) {
    const HeapCall heap = heapCallOf(*call);
    ProbeBuilder before(call);
    if (heap.freed != nullptr) runtime_.call(before, "fault_freed", {heap.freed});
    if (heap.bytes == nullptr && !heap.givesString) continue;
    ProbeBuilder after(placeAfter(*call));
    if (heap.givesString)
      runtime_.call(after, "fault_allocated_string", {call});
    else
      runtime_.call(after, "fault_allocated", {call, heap.bytes});
  }
}

llvm::GlobalVariable& FaultSites::add(std::uint64_t hash, llvm::GlobalVariable& symbolTable,
                                      Function* start) {
  llvm::IRBuilder<> constants(module_.getContext());
  const std::vector<llvm::Constant*> standIns(symbols_.functions.begin(), symbols_.functions.end());
  llvm::GlobalVariable& unit = *addPrivateData(
      module_,
      llvm::ConstantStruct::getAnon(
          {constants.getInt64(hash), constants.getInt64(standIns.size()),
           constants.getInt64(sites_.size()), constants.getInt64(globals_),
           addPointerArray(module_, standIns), addTable(module_, sites_),
           addTable(module_, variables_), addTable(module_, shapes_.shapes),
           addTable(module_, shapes_.parts), addTable(module_, shapes_.names), &symbolTable,
           start != nullptr ? start : llvm::Constant::getNullValue(constants.getPtrTy()),
           constants.getInt64(0)}),
      /*isConstant=*/false);
  unit.setSection("tacit_units");
  for (const Planned& planned : planned_) addFrame(planned, unit);
  for (Function* function : symbols_.functions) reportHeap(*function);
  return unit;
}

} // namespace tacit::instrument
