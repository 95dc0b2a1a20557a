#include "refine/symbolic/input_layout.h"

#include "base/error.h"
#include "refine/replay/script.h"

namespace tacit::symbolic {
namespace {

/// The probes read up to 64 elements of an array, however few the code does.
constexpr std::int64_t kSpareElements = 65;
constexpr std::int64_t kBlockAlignment = 16;

InputLayout::Block blockOf(World& world, ObjectId id, const Trace& run, Valuation& inputs) {
  const Object& object = world[id];
  const auto touched = run.extents.find(id);
  const Trace::Extent extent = touched == run.extents.end() ? Trace::Extent{} : touched->second;
  InputLayout::Block block{.object = id, .isFreed = extent.isFreed};
  if (object.size != nullptr) {
    block.end = inputs.numberOf(object.size);
    return block;
  }
  const auto size =
      std::max<std::int64_t>(1, static_cast<std::int64_t>(instrument::sizeOf(object.type)));
  const std::int64_t least =
      instrument::asRecord(object.type) != nullptr ? size : size * kSpareElements;
  block.first = llvm::divideFloorSigned(extent.first, kBlockAlignment) * kBlockAlignment;
  // One more element, so that a string has its zero.
  block.end =
      static_cast<std::int64_t>(llvm::alignTo(std::max(least, extent.end + size), kBlockAlignment));
  return block;
}

void findPointee(World& world, InputLayout::Field& field) {
  field.target = world.decode(field.value);
  if (field.target && world[field.target->first].kind != Object::Kind::Pointee)
    field.target.reset();
}

void addFields(World& world, InputLayout::Block& block, Valuation& inputs) {
  const Object& object = world[block.object];
  const Valuation::Bytes& bytes = inputs.bytesOf(block.object);
  for (auto byte = bytes.lower_bound(block.first);
       byte != bytes.end() && byte->first < block.end;) {
    InputLayout::Field field{.offset = byte->first, .leaf = leafAt(object.type, byte->first)};
    std::int64_t size = world.isPointerAt(block.object, field.offset) ? 8 : 1;
    if (field.leaf)
      std::tie(field.offset, size) =
          std::pair(field.leaf->offset, instrument::sizeOf(field.leaf->type));
    byte = bytes.lower_bound(field.offset + size);
    if (field.offset < block.first || field.offset + size > block.end) continue;
    field.value = inputs.stored(block.object, field.offset, size);
    const bool isPointer = field.leaf ? isPointerType(field.leaf->type) : size == 8;
    if (isPointer) findPointee(world, field);
    if (field.leaf && isPointer && !field.target) {
      if (isFunctionPointer(field.leaf->type) && object.kind == Object::Kind::Global) continue;
      field.value = 0;
    }
    if (field.leaf && isBoolType(field.leaf->type)) field.value &= 1;
    block.fields.push_back(std::move(field));
  }
}

class ScriptWriter {
public:
  void add(std::initializer_list<std::int64_t> words) {
    for (const std::int64_t each : words)
      bytes_.append(reinterpret_cast<const char*>(&each), sizeof each);
  }

  void addData(llvm::StringRef data) {
    add({static_cast<std::int64_t>(data.size())});
    bytes_ += data;
    bytes_.resize(llvm::alignTo(bytes_.size(), 8));
  }

  /// Gives the new block.
  std::int64_t addBlock(std::initializer_list<std::int64_t> step) {
    add(step);
    return ++blocks_;
  }

  std::int64_t addSymbol(const Program::Address& address) {
    const std::int64_t block =
        addBlock({TACIT_STEP_SYMBOL, static_cast<std::int64_t>(address.offset)});
    addData(address.binary->path + '\0');
    return block;
  }

  void write(std::int64_t block, std::int64_t offset, const APInt& value) {
    add({TACIT_STEP_WRITE, block, offset});
    addData({reinterpret_cast<const char*>(value.getRawData()), value.getBitWidth() / 8});
  }

  void addFields(std::int64_t block, std::int64_t origin, const InputLayout::Block& contents) {
    for (const InputLayout::Field& field : contents.fields) {
      if (field.target)
        add({TACIT_STEP_POINT, block, origin + field.offset, numbers.at(field.target->first),
             field.target->second});
      else
        write(block, origin + field.offset, field.value);
    }
  }

  std::string take() { return std::move(bytes_); }

  /// The block of each object.
  std::map<ObjectId, std::int64_t> numbers;

private:
  std::string bytes_;
  std::int64_t blocks_ = 0;
};

/// Says where in block 0 each argument goes.
class ArgumentSlots {
public:
  std::int64_t take(llvm::Type* type) {
    const bool isVector = type->isFPOrFPVectorTy() || type->isVectorTy();
    if (!isVector && integers_ < TACIT_INTEGER_REGISTERS) return 8 * integers_++;
    if (isVector && vectors_ < TACIT_VECTOR_REGISTERS)
      return 8 * (TACIT_INTEGER_REGISTERS + vectors_++);
    return takeStack(8, 8);
  }

  std::int64_t takeStack(std::uint64_t bytes, std::uint64_t alignment) {
    const std::uint64_t start = llvm::alignTo(stack_, std::max<std::uint64_t>(alignment, 8));
    stack_ = start + bytes;
    if (stack_ > 8 * TACIT_STACK_WORDS)
      throw Error(
          "the entry takes over 4 kB by value; call it from a function that takes a pointer");
    return static_cast<std::int64_t>((8 * (TACIT_INTEGER_REGISTERS + TACIT_VECTOR_REGISTERS)) +
                                     start);
  }

private:
  std::int64_t integers_ = 0;
  std::int64_t vectors_ = 0;
  std::uint64_t stack_ = 0;
};

void addArguments(ScriptWriter& script, const InputLayout& layout, World& world,
                  const EntryCall& call, Valuation& inputs) {
  ArgumentSlots slots;
  for (const auto& [argument, term] : llvm::zip(call.routine.body().args(), call.arguments)) {
    APInt value = inputs.valueOf(term);
    value = argument.hasSExtAttr() ? value.sext(64) : value.zext(64);
    const bool isPointer = argument.getType()->isPointerTy();
    const bool mayPoint =
        isPointer ||
        (term->is(Kind::Initial) && world.isPointerAt(term->detail, term->operands[0]->number()));
    const auto target = mayPoint ? world.decode(value) : std::nullopt;
    if (argument.hasByValAttr()) {
      const auto block = llvm::find_if(
          layout.blocks, [&](const auto& each) { return each.object == target->first; });
      script.addFields(
          0, slots.takeStack(block->end, argument.getParamAlign().valueOrOne().value()), *block);
    } else if (argument.hasStructRetAttr()) {
      const auto size = llvm::alignTo(inputs.numberOf(world[target->first].size), kBlockAlignment);
      const std::int64_t result =
          script.addBlock({TACIT_STEP_GUARDED, 0, static_cast<std::int64_t>(size)});
      script.add({TACIT_STEP_POINT, 0, slots.take(argument.getType()), result, 0});
    } else if (target && script.numbers.contains(target->first)) {
      script.add({TACIT_STEP_POINT, 0, slots.take(argument.getType()),
                  script.numbers[target->first], target->second});
    } else {
      script.write(0, slots.take(argument.getType()), isPointer ? APInt(64, 0) : value);
    }
  }
}

} // namespace

InputLayout::InputLayout(World& world, const EntryCall& call, const Trace& run, Valuation& inputs) {
  for (const Term argument : call.arguments) inputs.settle(argument);
  llvm::SetVector<ObjectId> ids;
  for (const EntryCall::Parameter& parameter : call.parameters) ids.insert(parameter.object);
  for (const ObjectId id : inputs.objects())
    if (world[id].isInput && world[id].kind == Object::Kind::Global &&
        world.program().addressOf(*llvm::cast<llvm::GlobalValue>(world[id].origin)))
      ids.insert(id);
  if (call.fuzzData != 0)
    inputs.set(call.parameters[0].object, 0, World::addressOf(call.fuzzData)->value);
  for (std::size_t next = 0; next < ids.size(); ++next) {
    Block block = blockOf(world, ids[next], run, inputs);
    addFields(world, block, inputs);
    for (const Field& field : block.fields)
      if (field.target) ids.insert(field.target->first);
    blocks.push_back(std::move(block));
  }
}

std::string scriptOf(const InputLayout& layout, World& world, const EntryCall& call,
                     Valuation& inputs) {
  ScriptWriter script;
  for (const InputLayout::Block& block : layout.blocks) {
    const Object& object = world[block.object];
    if (object.kind == Object::Kind::Global)
      script.numbers[block.object] = script.addSymbol(
          *world.program().addressOf(*llvm::cast<llvm::GlobalValue>(object.origin)));
    else if (block.isFreed && block.first == 0)
      script.numbers[block.object] = script.addBlock({TACIT_STEP_MALLOC, block.end});
    else
      script.numbers[block.object] = script.addBlock({TACIT_STEP_GUARDED, -block.first, block.end});
  }
  for (const InputLayout::Block& block : layout.blocks)
    script.addFields(script.numbers[block.object], 0, block);
  addArguments(script, layout, world, call, inputs);
  const std::int64_t entry = script.addSymbol(*world.program().addressOf(call.routine.original()));
  script.add({TACIT_STEP_CALL, entry});
  return script.take();
}

} // namespace tacit::symbolic
