// A function's fixed columns: parameters, result, and snapshots of the memory that it concerns.
#include "instrument/fixed_columns.h"

#include "instrument/runtime.h"
#include "instrument/snapshots.h"
#include "instrument/type_views.h"

namespace tacit::instrument {
namespace {

constexpr std::size_t kMostPerObject = 16;
constexpr std::size_t kMostPerValue = 8;
constexpr std::size_t kMostGlobals = 12;
constexpr std::uint64_t kLargestResultInRegisters = 64;
/// Of a larger object, unknown code is not expected to change any particular field.
constexpr std::size_t kLargestSmallObject = 20;

void addCell(std::vector<Cell>& cells, const Cell& cell, std::size_t most) {
  const auto isSame = [&](const Cell& other) { return other.meaning == cell.meaning; };
  if (cells.size() < most && isReadable(cell) && llvm::none_of(cells, isSame))
    cells.push_back(cell);
}

using CallTest = llvm::function_ref<bool(const CallBase&)>;

/// Whether the pointer, or one into the same object, is an argument of a call that passes `test`.
bool isHandedTo(const Value* pointer, CallTest test) {
  return llvm::any_of(pointer->users(), [&](const llvm::User* user) {
    if (const auto* call = dyn_cast<CallBase>(user)) return test(*call);
    return isa<llvm::GEPOperator>(user) && isHandedTo(user, test);
  });
}

bool isHandedTo(const Variable& pointer, CallTest test) {
  return llvm::any_of(pointer.storage->users(), [&](const llvm::User* use) {
    return isa<LoadInst>(use) && isHandedTo(use, test);
  });
}

Value* returnedValue(ProbeSite& site) { return site.returned; }

/// Puts a result that travels in pieces back together in memory.
Value* spillResult(ProbeSite& site) {
  llvm::Type* room = llvm::ArrayType::get(site.builder.getInt64Ty(), kLargestResultInRegisters / 8);
  AllocaInst* copy = newLocal(site.builder, room);
  site.builder.CreateAlignedStore(site.returned, copy, llvm::Align(1));
  return copy;
}

class FunctionPlanner {
public:
  FunctionPlanner(Subject& subject, Draft& draft)
      : subject_(subject), draft_(draft), effects_(subject.effectsOf(*draft.region)) {}

  void planParameter(const Variable& parameter);
  void planResult();
  void planGlobals();

private:
  std::vector<Cell> touchedCells(const Value* root, std::size_t most) const;
  std::vector<Cell> changeable(std::vector<Cell> cells) const;
  bool readsFirst(const Value* root) const;
  bool initialises(const Variable& parameter, llvm::ArrayRef<Cell> fields) const;
  void addHandedCells(const Variable& parameter, llvm::ArrayRef<Cell> all,
                      std::vector<Cell>& cells);
  void planPointee(const Variable& parameter);
  void planReturnedRecord(const DIType* type);
  void planReturnedPointee(const DIType* pointee);
  void add(ColumnGroup group) {
    if (!group.columns.empty()) draft_.groups.push_back(std::move(group));
  }

  Subject& subject_;
  Draft& draft_;
  const Effects& effects_;
};

/// Those that the function writes come first.
std::vector<Cell> FunctionPlanner::touchedCells(const Value* root, std::size_t most) const {
  std::vector<Cell> cells;
  for (const bool writes : {true, false})
    for (const Touch& touch : subject_.touches)
      if (touch.root == root && touch.writes == writes) addCell(cells, touch.cell, most);
  return cells;
}

std::vector<Cell> FunctionPlanner::changeable(std::vector<Cell> cells) const {
  std::erase_if(cells, [&](const Cell& cell) { return !effects_.mayWrite(cell.alias); });
  return cells;
}

/// Whether the function reads some field that it has not written further up.
bool FunctionPlanner::readsFirst(const Value* root) const {
  return llvm::any_of(subject_.touches, [&](const Touch& read) {
    return read.root == root && !read.writes &&
           llvm::none_of(subject_.touches, [&](const Touch& write) {
             return write.writes && write.root == root && write.cell.meaning == read.cell.meaning &&
                    lineOf(*write.access) < lineOf(*read.access);
           });
  });
}

/// Whether the function is what C has for a constructor: it writes most fields and reads none.
bool FunctionPlanner::initialises(const Variable& parameter, llvm::ArrayRef<Cell> fields) const {
  const auto isWritten = [&](const Cell& cell) { return effects_.isSeenToWrite(cell.alias); };
  const auto mayRead = [](const CallBase& call) {
    const Function* callee = calleeOf(call);
    return callee == nullptr ||
           (shortNameOf(*callee) != "memset" && shortNameOf(*callee) != "bzero");
  };
  const auto written = static_cast<std::size_t>(llvm::count_if(fields, isWritten));
  return !isConst(pointeeOf(parameter.type)) && 2 * written > fields.size() &&
         !readsFirst(parameter.storage) && !isHandedTo(parameter, mayRead);
}

void FunctionPlanner::addHandedCells(const Variable& parameter, llvm::ArrayRef<Cell> all,
                                     std::vector<Cell>& cells) {
  const auto anyCall = [](const CallBase&) { return true; };
  if (isConst(pointeeOf(parameter.type)) || !isHandedTo(parameter, anyCall)) return;
  for (const Cell& cell : all)
    if (effects_.isSeenToWrite(cell.alias)) addCell(cells, cell, kMostPerObject);
  if (all.size() > kLargestSmallObject) return;
  for (const Cell& cell : all)
    if (effects_.mayWrite(cell.alias)) addCell(cells, cell, kMostPerObject);
}

void FunctionPlanner::planPointee(const Variable& parameter) {
  Value* pointer = parameter.entryValue();
  const Expr name = model::name(parameter.name);
  const Place object{isReference(parameter.type) ? name : dereferenced(name),
                     pointeeOf(parameter.type)};
  const bool isText = !isReference(parameter.type) && sizeOf(object.type) == 1 &&
                      scalarOf(object.type).value_or(boolType()).kind != model::Type::Kind::Bool;
  if (pointer == nullptr || isText) return;
  const bool isSteady = !changes(subject_.regions, *draft_.region, parameter);
  std::vector<Cell> all = cellsOf(subject_, object, subject_.flowOf(parameter));
  std::vector<Cell> entry =
      isSteady ? touchedCells(parameter.storage, kMostPerObject) : std::vector<Cell>{};
  addHandedCells(parameter, all, entry);
  std::vector<Cell> exit = changeable(entry);

  auto view = draft_.point.views.empty() && !all.empty() ? viewThrough(subject_, parameter, object)
                                                         : std::nullopt;
  if (view) {
    if (!subject_.isCxx && isSteady && initialises(parameter, all)) view->onEntry = false;
    all = fieldsOfView(std::move(all));
    uniteFieldsOfView(subject_.flows, all);
    for (const Cell& cell : all) {
      if (view->onEntry) addCell(entry, cell, 2 * kMostPerObject);
      addCell(exit, cell, 2 * kMostPerObject);
    }
    draft_.point.views.push_back(*view);
  }
  if (parameter.isThis() && roleOf(subject_.original) == Role::Constructor) entry.clear();
  if (parameter.isThis() && roleOf(subject_.original) == Role::Destructor) exit.clear();
  const auto read = [pointer](ProbeSite&) { return pointer; };
  add(cellGroup(Time::Entry, std::move(entry), parameter.storage, read, Guard::Faults));
  add(cellGroup(Time::Exit, std::move(exit), parameter.storage, read,
                effects_.mayFree() ? Guard::AndFrees : Guard::Faults));
}

void FunctionPlanner::planParameter(const Variable& parameter) {
  if (parameter.isHidden()) return;
  if (!parameter.isThis()) draft_.point.parameters.push_back(parameter.name);
  if (!isReference(parameter.type)) draft_.point.byValue.push_back(parameter.name);
  if (parameter.scalar) {
    if (!parameter.isThis() && !isReference(parameter.type))
      add(variableGroup(subject_, draft_, Time::Entry, parameter));
    if (parameter.scalar->isPointer()) planPointee(parameter);
  } else if (asRecord(parameter.type) != nullptr) {
    std::vector<Cell> cells = touchedCells(parameter.storage, kMostPerValue);
    for (const Cell& cell : cellsOf(subject_, {model::name(parameter.name), parameter.type}))
      addCell(cells, cell, kMostPerValue);
    add(directGroup(Time::Entry, std::move(cells), parameter.storage));
  }
}

void FunctionPlanner::planReturnedRecord(const DIType* type) {
  std::vector<Cell> cells = cellsOf(subject_, {model::returned(), type});
  cells.resize(std::min(cells.size(), kMostPerValue));
  for (llvm::Argument& argument : subject_.clone.args())
    if (argument.hasStructRetAttr()) {
      add(directGroup(Time::Exit, std::move(cells), &argument));
      return;
    }
  // In registers, a record has the layout that it has in memory, unless it starts with a gap.
  llvm::Type* machine = subject_.clone.getReturnType();
  const std::uint64_t bytes =
      machine->isSized() ? subject_.module.layout.getTypeStoreSize(machine).getKnownMinValue() : 0;
  if (cells.empty() || bytes + 8 <= sizeOf(type) || bytes == 0 ||
      std::max(bytes, sizeOf(type)) > kLargestResultInRegisters)
    return;
  add(cellGroup(Time::Exit, std::move(cells), nullptr, spillResult, Guard::None));
}

/// Only what the call has written: the rest of a new object is rubbish, and of an old one no news.
void FunctionPlanner::planReturnedPointee(const DIType* pointee) {
  std::vector<Cell> cells;
  for (const Cell& cell : cellsOf(subject_, {dereferenced(model::returned()), pointee}))
    if (effects_.isSeenToWrite(cell.alias) || effects_.isSeenToWrite(kFreshZeros))
      addCell(cells, cell, kMostPerObject);
  add(cellGroup(Time::Exit, std::move(cells), nullptr, returnedValue, Guard::Faults));
}

void FunctionPlanner::planResult() {
  const DIType* type = resultTypeOf(subject_.clone);
  if (asRecord(type) != nullptr) {
    planReturnedRecord(type);
    return;
  }
  const auto scalar = scalarOf(type);
  if (!scalar) return;
  const bool isInPieces = comesInPieces(subject_.clone);
  if (!isInPieces && !represents(subject_.clone.getReturnType(), type)) return;
  const Flow flow = subject_.flows.of(Flows::Source::Returned, 0);

  if (isReference(type)) {
    if (scalarOf(pointeeOf(type)))
      add(cellGroup(Time::Exit, cellsOf(subject_, {model::returned(), pointeeOf(type)}), nullptr,
                    returnedValue, Guard::Faults));
    return;
  }
  add(valueGroup(
      {.time = Time::Exit, .meaning = model::returned(), .type = *scalar, .comparability = flow},
      [isInPieces](ProbeSite& site) -> Value* {
        return isInPieces ? site.builder.CreateLoad(site.builder.getInt128Ty(), spillResult(site))
                          : site.returned;
      }));
  if (asRecord(pointeeOf(type)) != nullptr) planReturnedPointee(pointeeOf(type));
}

void FunctionPlanner::planGlobals() {
  llvm::MapVector<Value*, std::vector<Cell>> globals;
  std::size_t room = kMostGlobals;
  const auto addGlobal = [&](Value* global, const Cell& cell) {
    std::vector<Cell>& cells = globals[global];
    room += cells.size();
    addCell(cells, cell, room);
    room -= cells.size();
  };
  for (const bool writes : {true, false})
    for (const Touch& touch : subject_.touches)
      if (isa<llvm::GlobalVariable>(touch.root) && touch.writes == writes)
        addGlobal(touch.root, touch.cell);
  for (llvm::GlobalVariable* global : subject_.module.effects.globalsIn(effects_)) {
    const llvm::DIGlobalVariable* declaration = declarationOf(*global);
    // Another function's static local has no name here.
    if (declaration == nullptr ||
        llvm::isa_and_nonnull<llvm::DILocalScope>(declaration->getScope()))
      continue;
    for (Cell cell :
         cellsOf(subject_, {model::name(globalName(*global)), declaration->getType()})) {
      cell.alias = subject_.module.aliasing.ofAccess(global, global->getValueType());
      cell.flow = subject_.flowOf(cell.alias, kNoFlow);
      addGlobal(global, cell);
    }
  }
  for (const auto& [global, cells] : globals) {
    add(directGroup(Time::Entry, cells, global));
    add(directGroup(Time::Exit, changeable(cells), global));
  }
}

} // namespace

void planFunctionColumns(Subject& subject, Draft& draft) {
  FunctionPlanner planner(subject, draft);
  planner.planResult();
  for (const Variable* parameter : subject.variables.parameters())
    planner.planParameter(*parameter);
  planner.planGlobals();
}

} // namespace tacit::instrument
