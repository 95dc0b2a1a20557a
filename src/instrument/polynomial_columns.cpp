#include "instrument/polynomial_columns.h"

#include "instrument/sequence_route.h"

namespace tacit::instrument {
namespace {

/// A store to a number that has a name.
struct Update {
  const StoreInst* store = nullptr;
  Expr target;
  /// Whether the value comes by arithmetic alone from such numbers.
  bool isPure = false;
};

bool isPlainNumber(const model::Type& type) {
  return type.isFloat() || (type.kind == model::Type::Kind::Integer && type.bits <= 64);
}

bool isArithmeticStep(const Instruction& step) {
  if (const auto* call = dyn_cast<llvm::IntrinsicInst>(&step))
    return call->getIntrinsicID() == llvm::Intrinsic::fmuladd;
  return isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, llvm::SelectInst,
             llvm::PHINode, llvm::CmpInst>(step) &&
         step.getOpcode() != Instruction::Xor && step.getOpcode() != Instruction::PtrToInt;
}

bool isLoopHead(const Regions& regions, const BasicBlock* block) {
  const Region* region = &regions.root();
  for (const Region* inner = regions.within(*region, block); inner != nullptr && inner != region;
       inner = regions.within(*region, block))
    region = inner;
  return region->kind == Region::Kind::Loop && region->head == block;
}

class Arithmetic {
public:
  explicit Arithmetic(Subject& subject) : subject_(subject) {
    for (Instruction& instruction : llvm::instructions(subject.clone)) {
      if (isa<llvm::CmpInst>(instruction) &&
          !isLoopHead(subject.regions, instruction.getParent())) {
        llvm::SmallPtrSet<const Value*, 16> seen;
        addSources(&instruction, computing_, seen);
      }
      auto* store = dyn_cast<StoreInst>(&instruction);
      if (store == nullptr || isCheck(*store)) continue;
      const auto target = routeTo(subject, store->getPointerOperand(), [](const DIType* type) {
        return scalarOf(type) && isPlainNumber(*scalarOf(type));
      });
      if (!target) continue;
      std::set<Expr> sources;
      llvm::SmallPtrSet<const Value*, 16> seen;
      updates_.push_back(
          {store, target->place.expr, addSources(store->getValueOperand(), sources, seen)});
      if (updates_.back().isPure && !sources.empty()) sources.insert(target->place.expr);
      computing_.merge(sources);
    }
  }

  /// Nothing unless the loop updates two numbers by arithmetic, since one alone can keep no curve.
  std::vector<model::ColumnId> atHead(const Draft& loop) const {
    std::vector<model::ColumnId> chosen;
    std::size_t updated = 0;
    for (model::ColumnId id = 0; id < loop.point.fixedColumns; ++id) {
      const model::Column& column = loop.point.columns[id];
      const Expr& number = column.meaning.isCall("old") ? column.meaning[0] : column.meaning;
      if (column.time != model::Column::Time::Entry || !isPlainNumber(column.type) ||
          !computing_.contains(number))
        continue;
      auto own = llvm::make_filter_range(updates_, [&](const Update& update) {
        return update.target == column.meaning &&
               subject_.regions.contains(*loop.region, update.store->getParent());
      });
      if (!llvm::all_of(own, [](const Update& update) { return update.isPure; })) continue;
      chosen.push_back(id);
      updated += own.empty() ? 0 : 1;
    }
    if (updated < 2) chosen.clear();
    return chosen;
  }

private:
  /// Says whether nothing else went into the value.
  bool addSources(Value* value, std::set<Expr>& sources,
                  llvm::SmallPtrSetImpl<const Value*>& seen) {
    if (isa<llvm::Constant>(value) || !seen.insert(value).second) return true;
    if (const auto route = routeOf(subject_, value)) {
      sources.insert(route->place.expr);
      return true;
    }
    auto* step = dyn_cast<Instruction>(value);
    if (step == nullptr || !isArithmeticStep(*step)) return false;
    bool pure = true;
    for (Value* operand : step->operands()) pure = addSources(operand, sources, seen) && pure;
    return pure;
  }

  Subject& subject_;
  std::vector<Update> updates_;
  /// The numbers that take part in arithmetic or steer it, as against those that only end a loop.
  std::set<Expr> computing_;
};

/// The function's numeric parameters, and what it yields directly or through a pointer to a number.
std::vector<model::ColumnId> inputsAndResults(const model::Point& function) {
  std::vector<model::ColumnId> chosen;
  std::size_t results = 0;
  for (model::ColumnId id = 0; id < function.fixedColumns; ++id) {
    const model::Column& column = function.columns[id];
    const bool isResult = column.time == model::Column::Time::Exit;
    if (!isPlainNumber(column.type) ||
        !(column.meaning.is(Op::Name) || (isResult && column.meaning.is(Op::Deref))))
      continue;
    chosen.push_back(id);
    results += isResult ? 1 : 0;
  }
  if (results == 0 || results == chosen.size()) chosen.clear();
  return chosen;
}

} // namespace

void choosePolynomialColumns(Subject& subject, std::deque<Draft>& drafts) {
  if (drafts.size() == 1) return;
  const Arithmetic arithmetic(subject);
  bool anyNumericLoop = false;
  for (Draft& loop : llvm::drop_end(drafts)) {
    loop.point.polynomialColumns = arithmetic.atHead(loop);
    anyNumericLoop = anyNumericLoop || !loop.point.polynomialColumns.empty();
  }
  // Without a loop, the code's own terms already give the result.
  model::Point& function = drafts.back().point;
  if (anyNumericLoop) function.polynomialColumns = inputsAndResults(function);
}

} // namespace tacit::instrument
