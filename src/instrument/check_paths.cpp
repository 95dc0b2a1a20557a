#include "instrument/check_paths.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace tacit::instrument {
namespace {

constexpr std::size_t kMostAddedInstructions = 4000;
constexpr unsigned kMostForks = 16;

/// The branches that a path has taken.
struct History {
  const History* earlier = nullptr;
  /// The innermost loop that the last of them led into.
  const llvm::Loop* loop = nullptr;
  unsigned forks = 0;
};

using Visit = std::pair<BasicBlock*, const History*>;

class Unfolder {
public:
  Unfolder(Function& function, const Function& goal)
      : function_(function), loops_(llvm::DominatorTree(function)) {
    for (const llvm::User* call : goal.users())
      for ([[maybe_unused]] const BasicBlock* block :
           llvm::inverse_depth_first_ext(llvm::cast<Instruction>(call)->getParent(), useful_)) {
      }
  }

  void run() {
    if (useful_.empty()) return;
    // With no forks, each block is visited once.
    for (unsigned forks = kMostForks; !plan(forks);) forks = forks * 2 / 3;
    copy();
  }

private:
  Visit follow(const Visit& from, BasicBlock* to, unsigned mostForks) {
    const History* history = from.second;
    while (history->loop != nullptr &&
           (!history->loop->contains(to) || history->loop->getHeader() == to))
      history = history->earlier;
    const Instruction* end = from.first->getTerminator();
    const auto isUseful = [&](const BasicBlock* block) { return useful_.contains(block); };
    if (isCheck(*end) || llvm::count_if(llvm::successors(end), isUseful) < 2 ||
        loops_.isLoopHeader(to) || history->forks >= mostForks)
      return {to, history};
    const History fork{history, loops_.getLoopFor(to), history->forks + 1};
    return {to, &forks_.try_emplace({history, from.first, to}, fork).first->second};
  }

  /// Whether the copies are within the limit.
  bool plan(unsigned mostForks) {
    forks_.clear();
    successors_.clear();
    const std::size_t limit = function_.getInstructionCount() + kMostAddedInstructions;
    std::size_t size = 0;
    for (std::vector<Visit> pending{{&function_.getEntryBlock(), &start_}}; !pending.empty();) {
      const Visit visit = pending.back();
      pending.pop_back();
      if (!useful_.contains(visit.first) || successors_.contains(visit)) continue;
      size += visit.first->size();
      if (size > limit) return false;
      std::vector<Visit>& next = successors_[visit];
      for (BasicBlock* to : llvm::successors(visit.first))
        next.push_back(follow(visit, to, mostForks));
      llvm::append_range(pending, next);
    }
    return true;
  }

  static BasicBlock* copyOf(BasicBlock& block) {
    llvm::ValueToValueMapTy values;
    BasicBlock* copy = llvm::CloneBasicBlock(&block, values, "", block.getParent());
    for (Instruction& each : *copy)
      llvm::RemapInstruction(&each, values,
                             llvm::RF_NoModuleLevelChanges | llvm::RF_IgnoreMissingLocals);
    return copy;
  }

  BasicBlock* deadEndFor(BasicBlock& block) {
    BasicBlock* end = BasicBlock::Create(function_.getContext(), "", &function_);
    llvm::IRBuilder<> builder(end);
    if (const auto* pad = block.getLandingPadInst()) builder.Insert(pad->clone());
    builder.CreateIntrinsic(llvm::Intrinsic::trap, {}, {});
    builder.CreateUnreachable();
    return end;
  }

  void copy() {
    std::map<Visit, BasicBlock*> copies;
    for (const auto& [visit, next] : successors_)
      copies[visit] = visit.first->isEntryBlock() ? visit.first : copyOf(*visit.first);
    for (const auto& [visit, next] : successors_) {
      for (const auto& [index, to] : llvm::enumerate(next)) {
        const auto known = copies.find(to);
        copies.at(visit)->getTerminator()->setSuccessor(
            index, known != copies.end() ? known->second : deadEndFor(*to.first));
      }
    }
    llvm::EliminateUnreachableBlocks(function_);
  }

  Function& function_;
  llvm::LoopInfo loops_;
  /// The blocks from which the goal can be reached.
  llvm::df_iterator_default_set<const BasicBlock*> useful_;
  History start_;
  std::map<std::tuple<const History*, BasicBlock*, BasicBlock*>, History> forks_;
  llvm::MapVector<Visit, std::vector<Visit>> successors_;
};

} // namespace

void unfoldPaths(Function& function, const Function& goal) { Unfolder(function, goal).run(); }

} // namespace tacit::instrument
