#include "model/validate.h"

#include "base/error.h"

namespace tacit::model {
namespace {

// Readers allocate by these counts, so damage must not make them huge.
constexpr std::uint32_t kMostKeyWords = 1U << 16U;
constexpr std::uint32_t kMostSlots = 1U << 22U;

class Validator {
public:
  explicit Validator(const Point& point) : point_(point) {}

  void checkPoint() const {
    require(point_.kind <= Point::Kind::Loop, "its kind is unknown");
    require(point_.keyWords >= 1 && point_.keyWords <= kMostKeyWords, "its key has a wrong size");
    require(point_.flagBits <= keyBits(), "its flags do not fit its key");
    require(point_.slots <= kMostSlots, "it has too many slots");
    require(point_.fixedColumns <= point_.columns.size(), "it lacks some fixed columns");
    for (const Column& column : point_.columns) check(column);
    for (const Sequence& sequence : point_.sequences) check(sequence);
    for (const TypeView& view : point_.views) check(view.object);
    for (const ColumnId id : point_.polynomialColumns)
      require(id < point_.columns.size(), "a polynomial column does not exist");
    for (BlockId id = 0; id < point_.blocks.size(); ++id) checkBlock(id);
  }

private:
  void require(bool condition, const char* fault) const {
    if (!condition) throw Error("the description of '" + point_.name + "' is malformed: " + fault);
  }

  std::uint64_t keyBits() const { return std::uint64_t{point_.keyWords} * 64; }

  void checkSlot(SlotId id) const {
    require(id == kNone || id < point_.slots, "a slot does not exist");
  }
  void checkColumn(ColumnId id) const {
    require(id == kNone || id < point_.columns.size(), "a column does not exist");
  }
  void checkFlag(std::uint32_t bit) const {
    require(bit == kNone || bit < keyBits(), "a flag lies outside the key");
  }

  void check(const Expr& expr) const {
    if (!expr.contains(Op::Slot)) return;
    if (expr.is(Op::Slot))
      require(expr.value() >= 0 && expr.value() < point_.slots, "a slot does not exist");
    for (const Expr& operand : expr.operands()) check(operand);
  }

  void check(const Type& type) const {
    require(type.kind <= Type::Kind::Float && type.bits >= 1 && type.bits <= 128,
            "a type is unknown");
  }

  void check(const Column& column) const {
    require(column.time <= Column::Time::Path, "a column's time is unknown");
    check(column.meaning);
    check(column.type);
    checkFlag(column.absentBit);
    checkSlot(column.slot);
  }

  void check(const Sequence& sequence) const {
    const unsigned width = sequence.width;
    require(sequence.kind <= Sequence::Kind::List, "a sequence's kind is unknown");
    require(sequence.length < point_.fixedColumns, "a sequence has no length");
    require(width == 1 || width == 2 || width == 4 || width == 8, "an element has a wrong width");
    check(sequence.object);
    check(sequence.element);
    checkFlag(sequence.absentBit);
  }

  void check(const Assign& assign) const {
    require(assign.slot < point_.slots, "a slot does not exist");
    check(assign.value);
  }

  void check(const Load& load) const {
    checkSlot(load.slot);
    check(load.place);
    checkColumn(load.column);
  }

  void check(const Store& store) const {
    check(store.place);
    check(store.value);
    checkColumn(store.column);
  }

  void check(const Opaque& opaque) const {
    checkSlot(opaque.slot);
    checkColumn(opaque.column);
    for (const Expr& input : opaque.inputs) check(input);
  }

  void check(const Select& select) const {
    require(select.slot < point_.slots, "a slot does not exist");
    require(select.bit < keyBits(), "a condition lies outside the key");
    check(select.condition);
    check(select.ifTrue);
    check(select.ifFalse);
  }

  static bool hasRightSuccessors(const Block& block) {
    const std::size_t count = block.successors.size();
    switch (block.end) {
    case Block::End::Jump: return count == 1;
    case Block::End::Branch: return count == 2;
    case Block::End::Switch: return count == block.cases.size() + 1;
    case Block::End::Choice: return count >= 1;
    default: return count == 0;
    }
  }

  void checkBlock(BlockId id) const {
    const Block& block = point_.blocks[id];
    for (const Statement& statement : block.statements)
      std::visit([this](const auto& each) { check(each); }, statement);
    check(block.value);
    require(block.end <= Block::End::Abort, "a block's end is unknown");
    require(hasRightSuccessors(block), "a block has the wrong number of successors");
    for (const BlockId next : block.successors)
      require(next > id && next < point_.blocks.size(), "a successor is out of order");
    for (const std::vector<Expr>& labels : block.cases)
      for (const Expr& label : labels) require(label.is(Op::Integer), "a case is no integer");
    require(block.width() == 0 || (block.bit < keyBits() && block.bit % 64 + block.width() <= 64),
            "a branch lies outside the key");
  }

  const Point& point_;
};

} // namespace

std::size_t operandCount(Op op) {
  if (op <= Op::Slot) return 0;
  if (op == Op::Conditional) return 3;
  return op == Op::Index || (op >= Op::Add && op <= Op::Or) ? 2 : 1;
}

bool hasRightArguments(const Expr& call) {
  const std::size_t count = call.operands().size();
  if (isQuantifier(call)) return count == 4 && call[0].is(Op::Name);
  if (call.isCall("strcmp")) return count == 2;
  if (call.isCall("called")) return count >= 1 && call[0].is(Op::String);
  if (call.isCall("stored")) return count == 1 || count == 2;
  if (call.isCall("repeats")) return count == 0;
  if (call.isCall("min") || call.isCall("max")) return count >= 2;
  if (call.isCall("old") || call.isCall("len") || call.isCall("strlen")) return count == 1;
  return true;
}

void validate(const Point& point) { Validator(point).checkPoint(); }

} // namespace tacit::model
