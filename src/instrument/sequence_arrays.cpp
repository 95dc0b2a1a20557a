// C arrays, and the lengths that the code implies for them.
#include "instrument/sequence_walk.h"

#include <llvm/IR/Dominators.h>

namespace tacit::instrument {
namespace {

constexpr unsigned kMaxBoundSearchDepth = 3;

/// A read or write of `array[index]`.
struct Subscript {
  Instruction* access = nullptr;
  Value* base = nullptr;
  Value* index = nullptr;

  bool isStore() const { return isa<StoreInst>(access); }
};

/// An integer that bounds an array's index, and a read of it.
struct Bound {
  Route route;
  Value* read = nullptr;
};

/// `x` for `x - 1`, `x + 1`, `x / 2` and `x - 1 - i`.
Value* leadingOperand(Value* value) {
  value = withoutWidening(value);
  auto* operation = dyn_cast<llvm::BinaryOperator>(value);
  if (operation == nullptr) return value;
  switch (operation->getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::SDiv:
  case Instruction::UDiv:
  case Instruction::AShr:
  case Instruction::LShr: return leadingOperand(operation->getOperand(0));
  default: return value;
  }
}

/// Whether `value` is `x - 1`, `--x` or the like.
bool stepsBack(Value* value) {
  auto* operation = dyn_cast<llvm::BinaryOperator>(withoutWidening(value));
  const auto* step =
      operation == nullptr ? nullptr : dyn_cast<ConstantInt>(operation->getOperand(1));
  return step != nullptr &&
         operation->getOpcode() == (step->isNegative() ? Instruction::Add : Instruction::Sub);
}

bool namesALength(StringRef field) {
  constexpr StringRef kNames = " len length size count n used ";
  field.consume_front("m_");
  return kNames.contains(' ' + field.trim('_').lower() + ' ');
}

class ArrayFinder {
public:
  explicit ArrayFinder(Subject& subject) : subject_(subject) {
    for (Instruction& instruction : llvm::instructions(subject.clone)) {
      if (isCheck(instruction)) continue;
      if (auto* test = dyn_cast<llvm::ICmpInst>(&instruction)) noteComparison(*test);
      if (isa<LoadInst, StoreInst>(instruction) && !instruction.isVolatile())
        noteAccess(instruction);
    }
  }

  void addTo(std::vector<Walk>& walks) {
    for (const auto& [route, subscripts] : arrays_) {
      const DICompositeType* array = asArray(route.place.type);
      const DIType* element = array != nullptr ? elementOf(*array) : pointeeOf(route.place.type);
      Walk walk{.route = route};
      const Subscript& first = subscripts.front();
      llvm::Type* type = llvm::getLoadStoreType(first.access);
      if (!walk.setElement(element) || !represents(type, element)) continue;
      walk.description.elementComparability =
          flowAt(subject_, llvm::getLoadStorePointerOperand(first.access), type);
      for (const Subscript& subscript : subscripts) {
        walk.uses.push_back(subscript.access);
        if (subscript.isStore()) walk.writes.push_back(subscript.access);
      }
      findLength(walk, subscripts);
      if (walk.hasLength() || walk.filledUpTo) addWalk(walks, std::move(walk));
    }
  }

private:
  void noteComparison(llvm::ICmpInst& test) {
    const bool isGreater =
        llvm::ICmpInst::isGT(test.getPredicate()) || llvm::ICmpInst::isGE(test.getPredicate());
    Value* low = test.getOperand(isGreater ? 1 : 0);
    Value* high = test.getOperand(isGreater ? 0 : 1);
    const auto note = [&](Value* index, Value* limit) {
      if (const auto route = routeOf(subject_, leadingOperand(index)))
        limits_.emplace_back(*route, limit);
    };
    if (test.getPredicate() != llvm::ICmpInst::ICMP_EQ) note(low, high);
    // `if (i >= n) return` bounds `i` as well as `i < n` does.
    if (test.getPredicate() == llvm::ICmpInst::ICMP_SGE ||
        test.getPredicate() == llvm::ICmpInst::ICMP_UGE)
      note(high, low);
  }

  void noteAccess(Instruction& access) {
    auto* element = dyn_cast<llvm::GEPOperator>(llvm::getLoadStorePointerOperand(&access));
    if (element == nullptr || element->hasAllConstantIndices()) return;
    Value* base = element->getPointerOperand();
    std::optional<Route> route;
    if (element->getNumIndices() == 1) {
      route = routeOf(subject_, base);
    } else if (element->getNumIndices() == 2 && isa<ConstantInt>(element->getOperand(1)) &&
               llvm::cast<ConstantInt>(element->getOperand(1))->isZero()) {
      route = routeTo(subject_, base, [](const DIType* type) { return asArray(type) != nullptr; });
    }
    if (!route) return;
    auto known = llvm::find_if(arrays_, [&](const auto& entry) { return entry.first == *route; });
    if (known == arrays_.end()) known = arrays_.insert(known, {*route, {}});
    known->second.push_back({&access, base, *(element->idx_end() - 1)});
  }

  /// Whether it is something that the function is given, as against one of its own counters.
  bool isGiven(const Route& route) const {
    const Variable* variable = variableOf(subject_, route);
    const auto scalar = scalarOf(route.place.type);
    return scalar && scalar->kind == model::Type::Kind::Integer &&
           (variable == nullptr || (variable->isParameter() && variable->stores.size() <= 1));
  }

  /// What `value` stays below, by a comparison or by where it starts.
  std::optional<Bound> boundOf(Value* value, unsigned depth) {
    Value* read = leadingOperand(value);
    const auto route = routeOf(subject_, read);
    if (!route || depth > kMaxBoundSearchDepth) return std::nullopt;
    if (isGiven(*route) && (depth > 0 || stepsBack(value))) return Bound{*route, read};
    for (const auto& [index, limit] : limits_) {
      if (auto bound = index == *route ? boundOf(limit, depth + 1) : std::nullopt) return bound;
    }
    const Variable* local = variableOf(subject_, *route);
    if (local == nullptr) return std::nullopt;
    // `i = first` says nothing of the end, but `high = n - 1` and a copy of a limit do.
    for (StoreInst* store : local->stores) {
      Value* stored = store->getValueOperand();
      const auto source = routeOf(subject_, leadingOperand(stored));
      if (!source || *source == *route || (isGiven(*source) && depth == 0 && !stepsBack(stored)))
        continue;
      if (auto bound = boundOf(stored, depth + 1)) return bound;
    }
    return std::nullopt;
  }

  std::optional<Route> lengthBeside(const Route& array, Value* base) {
    auto* load = asArray(array.place.type) != nullptr ? nullptr : dyn_cast<LoadInst>(base);
    auto* field = dyn_cast<llvm::GEPOperator>(load != nullptr ? load->getPointerOperand() : base);
    if (field == nullptr || !array.place.expr.is(Op::Member)) return std::nullopt;
    const auto record = routeTo(subject_, field->getPointerOperand(), [&](const DIType* type) {
      auto* layout = dyn_cast<llvm::StructType>(field->getSourceElementType());
      return layout != nullptr && asRecord(type) != nullptr &&
             isLayoutOf(layout, type, subject_.module.layout);
    });
    if (!record) return std::nullopt;
    for (const DIDerivedType* part : partsOf(*asRecord(record->place.type))) {
      auto length = namesALength(part->getName()) ? routeToPart(*record, *part) : std::nullopt;
      if (length && isGiven(*length)) return length;
    }
    return std::nullopt;
  }

  /// The first store, if all that the code has read before lies behind it.
  const Subscript* fillingStore(llvm::ArrayRef<Subscript> subscripts) {
    const auto* store = llvm::find_if(subscripts, [](const Subscript& s) { return s.isStore(); });
    if (store == subscripts.end()) return nullptr;
    const auto position = routeOf(subject_, leadingOperand(store->index));
    const auto isBehind = [&](const Subscript& s) {
      return stepsBack(s.index) && routeOf(subject_, leadingOperand(s.index)) == position;
    };
    return std::all_of(subscripts.begin(), store, isBehind) ? store : nullptr;
  }

  /// The index, if it is a local that starts at a constant and goes up by one.
  std::optional<Route> risingCounter(Value* index) const {
    const Variable* counter = subject_.variables.readBy(withoutWidening(index));
    const auto rises = [&](const StoreInst* store) {
      const auto* sum = dyn_cast<llvm::AddOperator>(store->getValueOperand());
      const auto* step = sum == nullptr ? nullptr : dyn_cast<ConstantInt>(sum->getOperand(1));
      return isa<ConstantInt>(store->getValueOperand()) ||
             (step != nullptr && step->isOne() &&
              subject_.variables.readBy(sum->getOperand(0)) == counter);
    };
    if (counter == nullptr || counter->isHidden() || !llvm::all_of(counter->stores, rises))
      return std::nullopt;
    return routeOfVariable(*counter);
  }

  /// Whether an outermost loop stores to every element on its way to the bound.
  bool fillsAll(const Subscript& store) {
    const Region& function = subject_.regions.root();
    const Region* loop = subject_.regions.within(function, store.access->getParent());
    if (loop == nullptr || loop->kind != Region::Kind::Loop || loop->exits.size() != 1)
      return false;
    if (!dominators_) dominators_.emplace(subject_.clone);
    return dominators_->dominates(store.access->getParent(), loop->latch);
  }

  std::uint64_t extentReached(const Route& array, Value* index) {
    const DICompositeType* type = asArray(array.place.type);
    if (type == nullptr) return 0;
    const std::uint64_t extent = sizeOf(array.place.type) / sizeOf(elementOf(*type));
    const auto position = routeOf(subject_, leadingOperand(index));
    const bool reached = llvm::any_of(limits_, [&](const auto& entry) {
      const auto* limit = dyn_cast<ConstantInt>(entry.second);
      return entry.first == position && limit != nullptr && limit->equalsInt(extent);
    });
    return reached && extent <= wire::kMaxSequenceLength ? extent : 0;
  }

  void findLength(Walk& walk, llvm::ArrayRef<Subscript> subscripts) {
    const Subscript& first = subscripts.front();
    Flow& indexes = walk.description.indexComparability;
    indexes = flowOfValue(subject_, leadingOperand(first.index));
    // A count beside the array says how much is in use, where a comparison may be with its room.
    walk.length = lengthBeside(walk.route, first.base);
    if (walk.length) return;
    if (const Subscript* store = fillingStore(subscripts)) {
      walk.filling = store->access;
      walk.filledUpTo = risingCounter(store->index);
      if (!walk.filledUpTo || !fillsAll(*store)) return;
    }
    for (const Subscript& subscript : subscripts) {
      if (const auto bound = boundOf(subscript.index, 0)) {
        walk.length = bound->route;
        indexes = flowOfValue(subject_, bound->read);
        return;
      }
      walk.extent = std::max(walk.extent, extentReached(walk.route, subscript.index));
    }
  }

  Subject& subject_;
  std::vector<std::pair<Route, std::vector<Subscript>>> arrays_;
  /// An integer, and a value that the code tests it to be below.
  std::vector<std::pair<Route, Value*>> limits_;
  std::optional<llvm::DominatorTree> dominators_;
};

} // namespace

void findArrays(Subject& subject, std::vector<Walk>& walks) { ArrayFinder(subject).addTo(walks); }

} // namespace tacit::instrument
