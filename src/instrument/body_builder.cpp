#include "instrument/body_builder.h"

#include "base/hash.h"
#include "instrument/lifter.h"
#include "model/conduct.h"
#include "model/syntax.h"

namespace tacit::instrument {
namespace {

using End = model::Block::End;

void recordVariable(Step& step, const Variable& variable, std::string explanation,
                    llvm::ArrayRef<Instruction*> sites) {
  step.column = {.time = model::Column::Time::Path,
                 .meaning = model::internal(variable.name),
                 .type = variable.scalar.value_or(model::Type{}),
                 .explanation = std::move(explanation)};
  step.capture = {llvm::to_vector<1>(sites),
                  [&variable](ProbeBuilder& builder) { return variable.load(builder); }};
}

/// As `model::codeOfLoop` has it. Names and lines do not count.
Expr codeOf(const Region& loop) {
  std::uint64_t hash = 0;
  for (const BasicBlock* block : loop.blocks) {
    for (const Instruction& instruction : *block) {
      if (isCheck(instruction) || isa<llvm::BranchInst, llvm::IntrinsicInst>(instruction)) continue;
      hash = mixHash(hash, instruction.getOpcode());
      if (const auto* comparison = dyn_cast<llvm::CmpInst>(&instruction))
        hash = mixHash(hash, comparison->getPredicate());
      for (const Value* operand : instruction.operands())
        if (const auto* number = dyn_cast<ConstantInt>(operand);
            number && !isa<CallBase>(instruction))
          hash = mixHash(hash, number->getLimitedValue());
    }
  }
  return model::stringLiteral(std::string(model::kLoopStep) + llvm::utohexstr(hash));
}

class BodyBuilder {
public:
  BodyBuilder(Subject& subject, Draft& draft)
      : subject_(subject), draft_(draft), region_(*draft.region), lifter_(subject, draft) {}

  void build();

private:
  /// What becomes a node: a block of the region's own, the head of an inner region, a block
  /// outside where a loop is left, or null for every way that leads to no normal end.
  using Vertex = BasicBlock*;

  Vertex vertexFor(BasicBlock* block) const;
  const Region* innerAt(Vertex vertex) const;
  llvm::SmallVector<BasicBlock*, 2> targetsOf(Vertex vertex) const;
  std::vector<Vertex> inOrder() const;
  void endBlock(BasicBlock& block, Node& node, llvm::ArrayRef<BasicBlock*> targets);
  void endWithSwitch(llvm::SwitchInst& choice, Node& node, llvm::ArrayRef<BasicBlock*> targets);
  void endWithReturn(llvm::ReturnInst& end, Node& node);
  void endWithChoice(Node& node, llvm::ArrayRef<BasicBlock*> targets) const;
  void markEdges(Node& node, llvm::ArrayRef<BasicBlock*> targets) const;
  void relateCount(const Variable& count, const Region& loop);
  void stepOver(const Region& inner, Node& node, llvm::ArrayRef<BasicBlock*> exits);

  Subject& subject_;
  Draft& draft_;
  const Region& region_;
  Lifter lifter_;
};

BodyBuilder::Vertex BodyBuilder::vertexFor(BasicBlock* block) const {
  const Region* holder = subject_.regions.within(region_, block);
  if (holder == nullptr) return region_.exits.contains(block) ? block : nullptr;
  if (region_.kind == Region::Kind::Function && !subject_.regions.canReturn(block)) return nullptr;
  return holder == &region_ ? block : holder->head;
}

const Region* BodyBuilder::innerAt(Vertex vertex) const {
  const Region* holder = subject_.regions.within(region_, vertex);
  return holder == &region_ ? nullptr : holder;
}

/// In the order of the node's successors.
llvm::SmallVector<BasicBlock*, 2> BodyBuilder::targetsOf(Vertex vertex) const {
  if (!subject_.regions.contains(region_, vertex) || vertex == region_.latch) return {};
  const auto goesOn = [&](BasicBlock* block) { return vertexFor(block) != nullptr; };
  if (const Region* inner = innerAt(vertex))
    return llvm::to_vector<2>(llvm::make_filter_range(inner->exits, goesOn));
  auto targets = programSuccessors(*vertex).takeVector();
  const Instruction* end = vertex->getTerminator();
  if (isa<llvm::BranchInst>(end)) std::ranges::reverse(targets);
  if (isa<llvm::InvokeInst>(end) && !goesOn(targets.back())) targets.pop_back();
  return targets;
}

std::vector<BodyBuilder::Vertex> BodyBuilder::inOrder() const {
  struct Visit {
    Vertex vertex;
    llvm::SmallVector<BasicBlock*, 2> pending;
  };
  Vertex start = vertexFor(region_.head);
  std::vector<Vertex> order;
  std::set<Vertex> seen{start};
  std::vector<Visit> stack{{start, targetsOf(start)}};
  while (!stack.empty()) {
    auto& pending = stack.back().pending;
    if (pending.empty()) {
      order.push_back(stack.back().vertex);
      stack.pop_back();
      continue;
    }
    // What is visited first comes last, so this keeps `then` before `else`, and cases in order.
    const bool isBranch = isa<llvm::BranchInst>(stack.back().vertex->getTerminator());
    Vertex next = vertexFor(isBranch ? pending.front() : pending.back());
    pending.erase(isBranch ? pending.begin() : pending.end() - 1);
    if (seen.insert(next).second) stack.push_back({next, targetsOf(next)});
  }
  std::ranges::reverse(order);
  return order;
}

void BodyBuilder::endWithChoice(Node& node, llvm::ArrayRef<BasicBlock*> targets) const {
  node.block.end = targets.size() == 1 ? End::Jump : End::Choice;
  if (targets.empty()) node.block.end = End::Abort;
  markEdges(node, targets);
}

void BodyBuilder::markEdges(Node& node, llvm::ArrayRef<BasicBlock*> targets) const {
  for (BasicBlock* target : targets)
    node.edgeSites.push_back(vertexFor(target) == nullptr ? nullptr : startOf(target));
}

void BodyBuilder::endWithSwitch(llvm::SwitchInst& choice, Node& node,
                                llvm::ArrayRef<BasicBlock*> targets) {
  endWithChoice(node, targets);
  Term value = lifter_.number(choice.getCondition());
  if (!value.isKnown() || targets.size() < 2) return;
  const unsigned bits = choice.getCondition()->getType()->getIntegerBitWidth();
  const bool isSigned = value.type.isSigned || value.type.bits < bits;
  node.block.end = End::Switch;
  node.block.value = value.expr;
  node.block.cases.resize(targets.size() - 1);
  for (const auto& entry : choice.cases()) {
    const auto index = llvm::find(targets, entry.getCaseSuccessor()) - targets.begin();
    const Term label = reinterpreted(lifter_.term(entry.getCaseValue()), bits, isSigned);
    if (index != 0)
      node.block.cases[index - 1].push_back(model::literalOf(label.expr.value(), value.type));
  }
}

void BodyBuilder::endWithReturn(llvm::ReturnInst& end, Node& node) {
  node.block.end = End::Return;
  const DIType* type = resultTypeOf(subject_.clone);
  Value* result = end.getReturnValue();
  if (result != nullptr && comesInPieces(subject_.clone)) {
    const model::SlotId whole = draft_.newSlot();
    node.steps.push_back(
        {model::Load{whole, model::returned(), {scalarClass(integerType(128, true)), 0}}});
    node.block.value = model::slot(whole);
  }
  if (result == nullptr || !represents(result->getType(), type) || isReference(type)) return;
  const Term value = lifter_.assigned(result, type);
  subject_.flows.unite(subject_.flows.of(Flows::Source::Returned, 0), value.flow);
  if (value.isKnown()) node.block.value = value.expr;
}

void BodyBuilder::endBlock(BasicBlock& block, Node& node, llvm::ArrayRef<BasicBlock*> targets) {
  Instruction* end = node.site = block.getTerminator();
  node.block.line = lineOf(*end);
  auto* branch = dyn_cast<llvm::BranchInst>(end);
  if (&block == region_.latch) {
    node.block.end = End::Repeat;
  } else if (auto* result = dyn_cast<llvm::ReturnInst>(end)) {
    endWithReturn(*result, node);
  } else if (auto* choice = dyn_cast<llvm::SwitchInst>(end)) {
    endWithSwitch(*choice, node, targets);
  } else if (branch != nullptr && targets.size() == 2) {
    const Expr condition = conditionOf(lifter_.term(branch->getCondition()));
    node.block.end = condition.contains(Op::Unknown) ? End::Choice : End::Branch;
    if (node.block.end == End::Branch) node.block.value = condition;
    // Setting a constant bit on one side is cheaper than shifting the condition into place.
    if (targets[1]->getSinglePredecessor() != nullptr) markEdges(node, targets);
    if (llvm::any_of(targets, [&](BasicBlock* target) { return region_.exits.contains(target); }))
      lifter_.noteLoopCondition(branch->getCondition());
  } else {
    endWithChoice(node, targets);
  }
}

/// A count that the function returns is bounded by what ends the loop, though they never meet.
void BodyBuilder::relateCount(const Variable& count, const Region& loop) {
  const Variables& variables = subject_.variables;
  const auto isInteger = [](const Variable* variable) {
    return variable != nullptr && variable->scalar &&
           variable->scalar->kind == model::Type::Kind::Integer;
  };
  const auto isReturned = [&](const llvm::User* use) { return variables.isReturned(use); };
  if (!isInteger(&count) || llvm::none_of(count.storage->users(), isReturned)) return;
  for (const Instruction& instruction : *loop.head)
    if (const Variable* bound = variables.readBy(&instruction); isInteger(bound))
      subject_.flows.unite(subject_.flowOf(count), subject_.flowOf(*bound));
}

void BodyBuilder::stepOver(const Region& inner, Node& node, llvm::ArrayRef<BasicBlock*> exits) {
  const Variables& variables = subject_.variables;
  endWithChoice(node, exits);
  node.block.line = inner.line();
  std::vector<Expr> inputs;
  std::vector<const Variable*> changed;
  for (const Variable* variable : subject_.variablesIn(inner)) {
    if (!variable->inRegister || !variable->scalar) continue;
    if (subject_.regions.contains(inner, variable->declaredIn)) continue;
    if (variables.isLiveAt(*variable, inner.head))
      if (const Term input = lifter_.read(*variable); input.isKnown()) inputs.push_back(input.expr);
    if (changes(subject_.regions, inner, *variable)) changed.push_back(variable);
  }
  model::Opaque whole{.inputs = inputs, .writes = subject_.effectsOf(inner).classes()};
  whole.inputs.push_back(codeOf(inner));
  node.steps.push_back({std::move(whole)});

  // The results go through temporaries, so that each one's inputs are from before the loop.
  std::vector<Step> assignments;
  for (const Variable* variable : changed) {
    const auto isLive = [&](BasicBlock* exit) { return variables.isLiveAt(*variable, exit); };
    const auto isAssigned = [&](BasicBlock* exit) {
      return variables.isAssignedAt(*variable, exit);
    };
    const bool isRead = llvm::any_of(exits, isLive);
    if (!isRead && region_.kind == Region::Kind::Function) continue;
    relateCount(*variable, inner);
    const model::SlotId result = draft_.newSlot();
    Step& step = node.steps.emplace_back(Step{model::Opaque{.slot = result}});
    if (isRead && !variable->isHidden() && llvm::all_of(exits, isAssigned)) {
      std::get<model::Opaque>(step.statement).inputs = inputs;
      recordVariable(step, *variable,
                     variable->name + " after the loop, line " + std::to_string(inner.line()),
                     node.edgeSites);
    }
    assignments.push_back({model::Assign{draft_.slotOf(*variable), model::slot(result)}});
  }
  llvm::append_range(node.steps, assignments);
}

void BodyBuilder::build() {
  const std::vector<Vertex> order = inOrder();
  std::map<Vertex, model::BlockId> ids;
  for (Vertex vertex : order) ids.emplace(vertex, ids.size());
  for (Vertex vertex : order) {
    Node& node = draft_.nodes.emplace_back();
    const auto targets = targetsOf(vertex);
    for (BasicBlock* target : targets) node.block.successors.push_back(ids.at(vertexFor(target)));
    if (vertex == nullptr) {
      node.block.end = End::Abort;
    } else if (!subject_.regions.contains(region_, vertex)) {
      node.block.end = End::Leave;
      node.site = startOf(vertex);
    } else if (const Region* inner = innerAt(vertex)) {
      stepOver(*inner, node, targets);
    } else {
      lifter_.lift(*vertex, node);
      endBlock(*vertex, node, targets);
    }
  }
  for (Node& node : draft_.nodes)
    for (Step& step : node.steps)
      if (step.column && !lifter_.loopBounds().contains(step.column->comparability))
        step.column->comparability = model::kComparableWithNone;
}

} // namespace

void buildBody(Subject& subject, Draft& draft) { BodyBuilder(subject, draft).build(); }

void openUnrecordedVariables(Subject& subject, Draft& draft) {
  const Region& loop = *draft.region;
  std::set<model::SlotId> recorded;
  for (const ColumnGroup& group : draft.groups)
    for (const model::Column& column : group.columns) recorded.insert(column.slot);
  std::vector<Step> steps;
  for (const auto& [variable, slot] : draft.variableSlots) {
    if (recorded.contains(slot) || !subject.variables.isLiveAt(*variable, loop.head)) continue;
    Step& step = steps.emplace_back(Step{model::Opaque{.slot = slot}});
    if (!variable->isHidden() && subject.variables.isAssignedAt(*variable, loop.head))
      recordVariable(step, *variable, variable->name + " at the head of the loop", {draft.start});
  }
  std::vector<Step>& first = draft.nodes.front().steps;
  first.insert(first.begin(), steps.begin(), steps.end());
}

} // namespace tacit::instrument
