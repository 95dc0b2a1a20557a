#include "instrument/trace_sites.h"

#include "instrument/trace_mentions.h"

namespace tacit::instrument {
namespace {

using SiteKind = model::Site::Kind;

/// The block that follows `block` unless the program chooses, or null. A sanitizer's branch and a
/// call that may throw are no choices.
BasicBlock* soleWayOn(BasicBlock& block) {
  Instruction* end = block.getTerminator();
  if (auto* invoke = dyn_cast<llvm::InvokeInst>(end)) return invoke->getNormalDest();
  auto* branch = dyn_cast<llvm::BranchInst>(end);
  return branch != nullptr && (branch->isUnconditional() || isCheck(*branch))
             ? branch->getSuccessor(0)
             : nullptr;
}

/// The first column of the expression that gives `value` on `line`, or 0.
unsigned firstColumnOf(const Value* value, unsigned line, unsigned depth = 0) {
  constexpr unsigned kDeepest = 8;
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || isa<AllocaInst>(instruction) || depth > kDeepest) return 0;
  // A loop's test of its condition has the column of its keyword, so only operands and `!` count.
  const bool counts =
      isa<LoadInst, CallBase>(instruction) || instruction->getOpcode() == Instruction::Xor;
  unsigned first =
      counts && line != 0 && lineOf(*instruction) == line ? instruction->getDebugLoc().getCol() : 0;
  for (const Value* operand : instruction->operands())
    if (const unsigned column = firstColumnOf(operand, line, depth + 1); column != 0)
      first = first == 0 ? column : std::min(first, column);
  return first;
}

std::string caseName(llvm::SwitchInst& choice, const BasicBlock* target) {
  constexpr std::size_t kMostNamed = 4;
  if (target == choice.getDefaultDest()) return "default";
  std::vector<std::string> values;
  for (const auto& each : choice.cases())
    if (each.getCaseSuccessor() == target && values.size() <= kMostNamed)
      values.push_back(values.size() == kMostNamed
                           ? "..."
                           : llvm::toString(each.getCaseValue()->getValue(), 10, true));
  return "case " + llvm::join(values, ", ");
}

class SiteFinder {
public:
  SiteFinder(ModuleFacts& module, const llvm::DISubprogram& source)
      : module_(module), source_(source) {}

  void visit(BasicBlock& block) {
    if (block.isEntryBlock()) addStart(SiteKind::Entry, block, source_.getLine());
    if (block.isLandingPad()) addStart(SiteKind::Landing, block, ownLine(block.front()));
    for (Instruction& instruction : block) {
      const unsigned line = ownLine(instruction);
      if (line == 0) continue;
      noteWork(instruction, work_[line]);
      noteMentions(instruction, module_, work_[line].mentions);
      for (PlannedSite& planned : valueSitesOf(instruction, module_)) {
        planned.site.line = line;
        planned.site.column = instruction.getDebugLoc().getCol();
        add(std::move(planned));
      }
    }
    Instruction& end = *block.getTerminator();
    if (isCheck(end) || soleWayOn(block) != nullptr) return;
    if (auto* branch = dyn_cast<llvm::BranchInst>(&end))
      addBranch(*branch);
    else
      addCases(end);
  }

  FunctionSites finish(const Function& original) && {
    result_.file = source_.getFile();
    result_.function = {.name = module_.names.nameOf(source_),
                        .symbol = original.getName().str(),
                        .line = source_.getLine()};
    for (auto& [line, work] : work_) {
      work.line = line;
      result_.function.lines.push_back(std::move(work));
    }
    return std::move(result_);
  }

private:
  /// Zero for what is not the work of a line in the function's own file.
  unsigned ownLine(const Instruction& instruction) const {
    const llvm::DILocation* location = instruction.getDebugLoc();
    if (location == nullptr || isCheck(instruction) || instruction.isLifetimeStartOrEnd()) return 0;
    return location->getFile() == source_.getFile() ? location->getLine() : 0;
  }

  static void noteWork(const Instruction& instruction, model::LineWork& work) {
    const auto* step = dyn_cast<llvm::GetElementPtrInst>(&instruction);
    const auto* branch = dyn_cast<llvm::BranchInst>(&instruction);
    const bool selectsField =
        step != nullptr && step->getNumIndices() > 1 && step->getSourceElementType()->isStructTy();
    if (selectsField || isa<llvm::SwitchInst>(instruction)) return;
    if (step != nullptr || instruction.isBinaryOp()) ++work.arithmetic;
    if (isa<llvm::CmpInst>(instruction) || (branch != nullptr && branch->isConditional()))
      ++work.conditions;
    if (isa<StoreInst>(instruction)) ++work.stores;
    if (isa<CallBase>(instruction)) ++work.calls;
    work.constants += llvm::count_if(instruction.operands(), [](const Value* operand) {
      return isa<ConstantInt, llvm::ConstantFP>(operand);
    });
  }

  std::vector<std::uint32_t> linesFrom(BasicBlock& start) const {
    llvm::SmallSetVector<std::uint32_t, 8> lines;
    llvm::SmallPtrSet<const BasicBlock*, 8> passed;
    for (BasicBlock* block = &start; block != nullptr && passed.insert(block).second;
         block = soleWayOn(*block))
      for (const Instruction& instruction : *block)
        if (const unsigned line = ownLine(instruction); line != 0) lines.insert(line);
    return {lines.begin(), lines.end()};
  }

  void add(PlannedSite planned) {
    planned.site.ordinal = ordinals_[planned.site.kind]++;
    result_.sites.push_back(std::move(planned));
  }

  void addStart(SiteKind kind, BasicBlock& block, unsigned line) {
    add({.site = {.kind = kind, .line = line, .lines = linesFrom(block)}, .operand = &block});
  }

  void addBranch(llvm::BranchInst& branch) {
    const auto* test = dyn_cast<Instruction>(branch.getCondition());
    unsigned line = test != nullptr ? ownLine(*test) : 0;
    if (line == 0) line = ownLine(branch);
    for (const std::uint32_t outcome : {0U, 1U})
      add({.site = {.kind = SiteKind::Branch,
                    .line = line,
                    .column = firstColumnOf(branch.getCondition(), line),
                    .index = outcome,
                    .lines = linesFrom(*branch.getSuccessor(1 - outcome))},
           .at = &branch});
  }

  /// A computed `goto` has no line, so each of its outcomes has that of its label.
  void addCases(Instruction& end) {
    auto* choice = dyn_cast<llvm::SwitchInst>(&end);
    const llvm::SmallSetVector<BasicBlock*, 8> targets(llvm::succ_begin(&end),
                                                       llvm::succ_end(&end));
    std::uint32_t index = 0;
    for (BasicBlock* target : targets) {
      model::Site site{.kind = SiteKind::Case,
                       .line = ownLine(end),
                       .index = index++,
                       .name = choice != nullptr ? caseName(*choice, target) : "",
                       .lines = linesFrom(*target)};
      if (site.line == 0 && !site.lines.empty()) site.line = site.lines.front();
      add({.site = std::move(site), .operand = target});
    }
  }

  ModuleFacts& module_;
  const llvm::DISubprogram& source_;
  std::map<SiteKind, std::uint32_t> ordinals_;
  std::map<std::uint32_t, model::LineWork> work_;
  FunctionSites result_;
};

} // namespace

FunctionSites findSites(ModuleFacts& module, const Function& original, Function& code) {
  SiteFinder finder(module, *original.getSubprogram());
  for (BasicBlock& block : code) finder.visit(block);
  return std::move(finder).finish(original);
}

} // namespace tacit::instrument
