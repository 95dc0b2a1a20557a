// A loop's fixed columns: its variables, and the memory that steers it or that it updates.
#include "instrument/fixed_columns.h"

#include "instrument/snapshots.h"

namespace tacit::instrument {
namespace {

constexpr std::size_t kMostVariables = 14;
constexpr std::size_t kMostLoopCells = 6;

bool isInScope(const Variable& variable, const llvm::DILocation* location) {
  const llvm::DIScope* scope = location == nullptr ? nullptr : location->getScope();
  while (scope != nullptr && scope != variable.declaration->getScope()) scope = scope->getScope();
  return scope != nullptr;
}

bool isCompared(const Value* value) {
  return llvm::any_of(value->users(), [](const llvm::User* user) {
    return isa<llvm::CmpInst>(user) || (isa<llvm::CastInst>(user) && isCompared(user));
  });
}

class LoopPlanner {
public:
  LoopPlanner(Subject& subject, Draft& draft)
      : subject_(subject), draft_(draft), loop_(*draft.region) {}

  void planVariables();
  void planMemory();

private:
  bool isChanged(const Variable& variable) const {
    return changes(subject_.regions, loop_, variable);
  }
  bool isArithmeticOnly() const;
  bool hasValue(const Variable& variable) const;
  void addSources(const Value* value, llvm::SetVector<const Variable*>& found) const;
  void addStartingSources(const llvm::SetVector<const Variable*>& used,
                          llvm::SetVector<const Variable*>& found) const;
  llvm::SetVector<const Variable*> byRelevance() const;
  bool isSafeToRead(const Touch& touch) const;
  void addCells(Value* root, std::vector<Cell> cells);
  bool claim(const Expr& meaning) { return meanings_.insert(meaning).second; }

  Subject& subject_;
  Draft& draft_;
  const Region& loop_;
  /// An inner variable may hide an outer one of its name.
  std::set<Expr> meanings_;
};

bool LoopPlanner::isArithmeticOnly() const {
  for (const BasicBlock* block : loop_.blocks)
    for (const Instruction& instruction : *block)
      if (isa<LoadInst>(instruction) && !isCheck(instruction) &&
          !subject_.variables.at(instruction.getOperand(0)))
        return false;
  return true;
}

bool LoopPlanner::hasValue(const Variable& variable) const {
  return variable.scalar && !variable.isHidden() && !variable.isThis() &&
         !isReference(variable.type) && !subject_.regions.contains(loop_, variable.declaredIn) &&
         subject_.variables.isAssignedAt(variable, loop_.head);
}

/// Adds the variables that `value` is computed from by arithmetic alone.
void LoopPlanner::addSources(const Value* value, llvm::SetVector<const Variable*>& found) const {
  if (const Variable* variable = subject_.variables.readBy(value)) {
    if (hasValue(*variable) && isInScope(*variable, loop_.location)) found.insert(variable);
  } else if (isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst>(value)) {
    for (const Value* operand : llvm::cast<llvm::User>(value)->operands())
      addSources(operand, found);
  }
}

/// Adds the variables from which those found get their values outside the loop.
void LoopPlanner::addStartingSources(const llvm::SetVector<const Variable*>& used,
                                     llvm::SetVector<const Variable*>& found) const {
  for (std::size_t next = 0; next < std::min(found.size(), kMostVariables); ++next) {
    if (!isChanged(*found[next]) && used.contains(found[next])) continue;
    for (const StoreInst* store : found[next]->stores)
      if (!subject_.regions.contains(loop_, store->getParent()))
        addSources(store->getValueOperand(), found);
  }
}

llvm::SetVector<const Variable*> LoopPlanner::byRelevance() const {
  const Variables& variables = subject_.variables;
  const llvm::SetVector<const Variable*> used = subject_.variablesIn(loop_);
  llvm::SetVector<const Variable*> found;
  for (const Instruction& instruction : *loop_.head)
    if (const Variable* variable = variables.readBy(&instruction))
      if (hasValue(*variable) && variables.isLiveAt(*variable, loop_.head)) found.insert(variable);
  for (const bool changed : {true, false})
    for (const Variable* variable : used)
      if (hasValue(*variable) && isChanged(*variable) == changed &&
          (variables.isLiveAt(*variable, loop_.head) || !variable->inRegister))
        found.insert(variable);
  addStartingSources(used, found);
  // The invariant of a numeric algorithm often names what the loop itself never reads.
  if (isArithmeticOnly())
    for (const Variable& variable : variables.all())
      if (hasValue(variable) && !variable.scalar->isPointer() &&
          isInScope(variable, loop_.location))
        found.insert(&variable);
  return found;
}

void LoopPlanner::planVariables() {
  std::vector<const Variable*> chosen;
  for (const Variable* variable : byRelevance())
    if (chosen.size() < kMostVariables && claim(model::name(variable->name)))
      chosen.push_back(variable);
  llvm::sort(chosen, [](const Variable* a, const Variable* b) { return a->index < b->index; });
  for (const Variable* variable : chosen) {
    draft_.groups.push_back(variableGroup(subject_, draft_, Time::Entry, *variable));
    model::Column column = draft_.groups.back().columns.front();
    if (isChanged(*variable) ||
        (!variable->inRegister && subject_.effectsOf(loop_).mayWrite(column.alias)))
      draft_.groups.push_back(variableGroup(subject_, draft_, Time::Exit, *variable));
    Value* given = variable->isParameter() ? variable->entryValue() : nullptr;
    if (given == nullptr || !changes(subject_.regions, subject_.regions.root(), *variable))
      continue;
    column = {.meaning = model::old(column.meaning),
              .type = column.type,
              .comparability = column.comparability};
    draft_.groups.push_back(valueGroup(column, [given](ProbeSite&) { return given; }));
  }
}

/// Whether the cell is the same one throughout the loop, and holds a value at its head.
bool LoopPlanner::isSafeToRead(const Touch& touch) const {
  const Variable* variable = subject_.variables.at(touch.root);
  if (!isReadable(touch.cell) || !subject_.regions.contains(loop_, touch.access->getParent()))
    return false;
  if (variable == nullptr) return true;
  if (subject_.regions.contains(loop_, variable->declaredIn)) return false;
  if (variable->inRegister)
    return !isChanged(*variable) && subject_.variables.isAssignedAt(*variable, loop_.head);
  const bool isReadAtOnce = !touch.writes && touch.access->getParent() == loop_.head;
  return variable->isParameter() || touch.cell.container || isReadAtOnce;
}

void LoopPlanner::planMemory() {
  llvm::MapVector<Value*, std::vector<Cell>> roots;
  std::size_t count = 0;
  const auto choose = [&](auto isWanted) {
    for (const Touch& touch : subject_.touches) {
      if (count == kMostLoopCells || !isWanted(touch) || !isSafeToRead(touch) ||
          !claim(touch.cell.meaning))
        continue;
      roots[touch.root].push_back(touch.cell);
      ++count;
    }
  };
  const auto isOwn = [&](const Touch& touch) {
    return subject_.regions.within(loop_, touch.access->getParent()) == &loop_;
  };
  choose([&](const Touch& touch) { return touch.access->getParent() == loop_.head; });
  choose([&](const Touch& touch) { return isOwn(touch) && touch.writes; });
  choose([&](const Touch& touch) {
    return isOwn(touch) &&
           (touch.cell.container || (touch.cell.type.isIntegral() && isCompared(touch.access)));
  });

  for (auto& [root, cells] : roots) addCells(root, std::move(cells));
}

void LoopPlanner::addCells(Value* root, std::vector<Cell> cells) {
  const Effects& effects = subject_.effectsOf(loop_);
  const Variable* pointer = subject_.variables.at(root);
  for (const Time time : {Time::Entry, Time::Exit}) {
    if (time == Time::Exit)
      std::erase_if(cells, [&](const Cell& cell) { return !effects.mayWrite(cell.alias); });
    if (cells.empty()) continue;
    const auto read = [pointer](ProbeSite& site) { return pointer->load(site.builder); };
    const bool mayBeFreed =
        effects.mayFree() && (time == Time::Exit || (pointer != nullptr && pointer->isParameter()));
    draft_.groups.push_back(
        pointer != nullptr && pointer->inRegister
            ? cellGroup(time, cells, root, read, mayBeFreed ? Guard::AndFrees : Guard::Faults)
            : directGroup(time, cells, root));
  }
}

} // namespace

std::map<std::string, const Variable*> variablesInSight(const Subject& subject,
                                                        const Region& loop) {
  std::map<std::string, const Variable*> found;
  const auto add = [&](const Variable& variable) {
    const auto* slot = dyn_cast<AllocaInst>(variable.storage);
    if (!variable.isHidden() && (slot == nullptr || slot->isStaticAlloca()) &&
        !subject.regions.contains(loop, variable.declaredIn))
      found[variable.name] = &variable;
  };
  // Of two with one name, the later hides the earlier, unless the loop shows which it means.
  for (const Variable& variable : subject.variables.all())
    if (variable.declaration != nullptr && isInScope(variable, loop.location)) add(variable);
  for (const Variable* variable : subject.variablesIn(loop)) add(*variable);
  return found;
}

void planLoopColumns(Subject& subject, Draft& draft) {
  LoopPlanner planner(subject, draft);
  planner.planVariables();
  planner.planMemory();
}

} // namespace tacit::instrument
