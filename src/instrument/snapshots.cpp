#include "instrument/snapshots.h"

#include "instrument/runtime.h"

namespace tacit::instrument {
namespace {

constexpr std::size_t kMostCells = 64;
constexpr std::uint64_t kLongestListedArray = 5;

class CellFinder {
public:
  CellFinder(Subject& subject, Flow pointer) : subject_(subject), pointer_(pointer) {}

  void visit(const Place& place, std::int64_t bit, std::uint32_t object);
  std::vector<Cell> cells;

private:
  void add(Cell cell);
  void visitParts(const Place& place, const DICompositeType& record, std::int64_t bit);

  Subject& subject_;
  Flow pointer_;
};

void CellFinder::add(Cell cell) {
  if (cell.flow == kNoFlow) cell.flow = subject_.flowOf(cell.alias, pointer_);
  if (isReadable(cell) && cells.size() < kMostCells) cells.push_back(std::move(cell));
}

void CellFinder::visitParts(const Place& place, const DICompositeType& record, std::int64_t bit) {
  for (const DIDerivedType* part : partsOf(record)) {
    const auto inner = part->isArtificial() ? std::nullopt : partOf(place, *part);
    if (!inner || (part->isBitField() && part->getName().empty())) continue;
    const std::int64_t start = bit + static_cast<std::int64_t>(part->getOffsetInBits());
    const std::uint32_t field = fieldClass(sizeOf(&record), storageOffsetOf(*part));
    if (!part->isBitField())
      visit(*inner, start, isBase(*part) ? 0 : field);
    else if (const auto type = scalarOfMember(*part); type && !isVolatileOrAtomic(inner->type))
      add({inner->expr, *type, {0, field}, kNoFlow, start});
  }
}

void CellFinder::visit(const Place& place, std::int64_t bit, std::uint32_t object) {
  if (cells.size() == kMostCells || isVolatileOrAtomic(place.type) || isReference(place.type))
    return;
  if (const auto type = scalarOf(place.type)) {
    add({place.expr, *type, {scalarClass(*type), object}, kNoFlow, bit});
  } else if (const auto container = containerOf(place.type)) {
    if (!container->extent)
      add({model::call("len", {place.expr}),
           integerType(64, false),
           {kLengthClass, object},
           kNoFlow,
           bit,
           container});
  } else if (const auto pointee = smartPointeeOf(place.type)) {
    add({place.expr,
         pointerTo({{}, *pointee}).type,
         {scalarClass(pointerType()), 0},
         subject_.flowOf({kLengthClass, object}, pointer_),
         bit});
  } else if (const DICompositeType* array = asArray(place.type)) {
    const DIType* element = elementOf(*array);
    const std::uint64_t size = sizeOf(element);
    if (size < 2 || !scalarOf(element) || sizeOf(array) / size > kLongestListedArray) return;
    for (std::uint64_t index = 0; index < sizeOf(array) / size; ++index)
      visit({model::binary(Op::Index, place.expr, model::integer(index)), element},
            bit + static_cast<std::int64_t>(index * size * 8), object);
  } else if (const DICompositeType* record = asRecord(place.type)) {
    const bool isOpen = !isLibraryType(record) || record->getName().starts_with("pair<");
    if (isOpen && !isUnion(record)) visitParts(place, *record, bit);
  }
}

wire::Field fieldAt(std::int64_t bit, const model::Type& type) {
  return {static_cast<std::int32_t>(bit / 8), static_cast<std::uint8_t>(bit % 8), type.bits,
          wireScalarOf(type), 0};
}

void readDirectly(ProbeBuilder& builder, Value* out, Value* root, const Cell& cell) {
  const auto load = [&](std::uint64_t offset) {
    return loadBytes(builder, root, cell.bitOffset + static_cast<std::int64_t>(offset * 8),
                     cell.type);
  };
  Value* value = cell.container ? cell.container->length(builder, load) : load(0);
  storeWord(builder, out, value, cell.type, cell.bitOffset % 8);
}

Value* readGuarded(ProbeSite& site, Value* out, Value* root, llvm::ArrayRef<Cell> cells,
                   Guard guard) {
  ProbeBuilder& builder = site.builder;
  llvm::SmallVector<wire::Field, 16> fields;
  for (const Cell& cell : cells) {
    const auto end = static_cast<std::int64_t>(cell.container ? cell.container->end : 0);
    fields.push_back(fieldAt(cell.bitOffset + (end * 8), cell.type));
  }
  // The length of a vector takes a second field, for which the row has no room.
  for (const Cell& cell : cells)
    if (cell.container && cell.container->begin)
      fields.push_back(fieldAt(
          cell.bitOffset + static_cast<std::int64_t>(*cell.container->begin * 8), cell.type));
  Value* words = fields.size() == cells.size()
                     ? out
                     : newLocal(builder, llvm::ArrayType::get(builder.getInt64Ty(), fields.size()));
  Value* absent = site.runtime.snapshot(builder, words, root, fields,
                                        guard == Guard::AndFrees ? site.frame : nullptr);
  if (words == out) return absent;
  const auto word = [&](std::size_t index) -> Value* {
    return builder.CreateLoad(builder.getInt64Ty(), wordAddress(builder, words, index));
  };
  std::size_t extra = cells.size();
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const std::optional<Container>& container = cells[index].container;
    Value* value = !container ? word(index) : container->length(builder, [&](std::uint64_t offset) {
      return word(offset == container->end ? index : extra++);
    });
    builder.CreateStore(value, wordAddress(builder, out, index));
  }
  return absent;
}

} // namespace

std::vector<Cell> cellsOf(Subject& subject, const Place& object, Flow pointer) {
  CellFinder finder(subject, pointer);
  finder.visit(object, 0, 0);
  return std::move(finder.cells);
}

bool isReadable(const Cell& cell) { return (cell.bitOffset % 8) + cell.type.bits <= 64; }

ColumnGroup cellGroup(Time time, std::vector<Cell> cells, const Value* root, ValueReader read,
                      Guard guard) {
  llvm::sort(cells, [](const Cell& a, const Cell& b) {
    return std::tie(a.bitOffset, a.meaning) < std::tie(b.bitOffset, b.meaning);
  });
  ColumnGroup group{.mayBeAbsent = guard != Guard::None, .root = root};
  for (const Cell& cell : cells)
    group.columns.push_back({.time = time,
                             .meaning = cell.meaning,
                             .type = cell.type,
                             .comparability = cell.flow,
                             .alias = cell.alias});
  group.write = [cells = std::move(cells), read = std::move(read), guard](ProbeSite& site,
                                                                          Value* out) -> Value* {
    Value* address = read(site);
    if (guard != Guard::None) return readGuarded(site, out, address, cells, guard);
    for (const auto& [index, cell] : llvm::enumerate(cells))
      readDirectly(site.builder, wordAddress(site.builder, out, index), address, cell);
    return nullptr;
  };
  return group;
}

ColumnGroup directGroup(Time time, std::vector<Cell> cells, Value* root) {
  const auto address = [root](ProbeSite& site) -> Value* {
    const auto* global = dyn_cast<llvm::GlobalVariable>(root);
    const bool isPerThread = global != nullptr && global->isThreadLocal();
    return isPerThread ? site.builder.CreateThreadLocalAddress(root) : root;
  };
  return cellGroup(time, std::move(cells), root, address, Guard::None);
}

ColumnGroup valueGroup(model::Column column, ValueReader read) {
  const model::Type type = column.type;
  return {{std::move(column)},
          isWide(type),
          [type, read = std::move(read)](ProbeSite& site, Value* out) {
            return storeWord(site.builder, out, read(site), type);
          }};
}

ColumnGroup variableGroup(Subject& subject, Draft& draft, Time time, const Variable& variable) {
  model::Column column{.time = time,
                       .meaning = model::name(variable.name),
                       .type = variable.scalar.value_or(model::Type{}),
                       .comparability = subject.flowOf(variable)};
  if (variable.inRegister)
    column.slot = draft.slotOf(variable);
  else
    column.alias = subject.module.aliasing.ofAccess(
        variable.storage, llvm::cast<AllocaInst>(variable.storage)->getAllocatedType());
  ColumnGroup group = valueGroup(
      std::move(column), [&variable](ProbeSite& site) { return variable.load(site.builder); });
  group.root = variable.storage;
  return group;
}

} // namespace tacit::instrument
