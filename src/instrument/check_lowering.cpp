// Logic, time and arithmetic. check_places.cpp has what reads the program's memory.
#include "instrument/check_lowering.h"

#include "model/syntax.h"
#include "model/validate.h"

#include <llvm/Support/SaveAndRestore.h>

namespace tacit::instrument {
namespace {

constexpr std::uint32_t kMostLoweringSteps = 8000;

bool isLeaf(const Expr& expr) {
  return expr.is(Op::Name) || expr.is(Op::Deref) || expr.is(Op::Member) || expr.is(Op::Index) ||
         expr.is(Op::Internal) || expr.is(Op::AddressOf) || expr.isCall("len") ||
         expr.isCall("strlen") || expr.isCall("strcmp");
}

bool isLogical(const Expr& expr) {
  return expr.is(Op::Not) || expr.is(Op::And) || expr.is(Op::Or) || model::isQuantifier(expr);
}

bool startsAtResult(const Expr& place) {
  return place.operands().empty() ? place == model::returned() : startsAtResult(place[0]);
}

/// Whether it is a variable or lies one step from one, so that it is cheap to read in any case.
bool isShallow(const Expr& place) {
  if (place.is(Op::Member)) return isShallow(place[0]);
  return place.is(Op::Name) || place.is(Op::Internal) ||
         (place.is(Op::Deref) && place[0].is(Op::Name));
}

bool isCheapToEvaluate(const Expr& expr) {
  if (isLeaf(expr)) return isShallow(expr);
  return !model::isQuantifier(expr) && llvm::all_of(expr.operands(), isCheapToEvaluate);
}

void addConjuncts(const Expr& expr, std::vector<Expr>& conjuncts) {
  if (!expr.is(Op::And)) return conjuncts.push_back(expr);
  for (const Expr& operand : expr.operands()) addConjuncts(operand, conjuncts);
}

} // namespace

Instruction* Lowering::check(const model::Invariant& invariant, const CheckLabel& label,
                             bool atExit, BasicBlock* next) {
  context_ = {.code = atExit ? target_.exit : &target_.entry, .isNeeded = target_.entry.getTrue()};
  steps_ = 0;
  // A value that was out of one line's reach may be within another's.
  if (std::exchange(reach_, label.reach) != reach_) {
    guards_.clear();
    kept_.clear();
  }
  code().absent = next;
  witnesses_.startCheck(code());
  if (!invariant.when || !testGuardLast(*invariant.when, invariant.holds, next)) {
    if (invariant.when) requireGuard(*invariant.when, next);
    test(invariant.holds, false, next, Odds::Unlikely);
  }
  if (invariant.when) showGuardsVariables(*invariant.when);
  return witnesses_.report(code(), label);
}

/// Most of a guard is evaluated ahead of its check, where there is no report to add to.
void Lowering::showGuardsVariables(const Expr& guard) {
  const llvm::SaveAndRestore time(context_.isOld, isAtExit());
  const auto show = [&](const Variable& variable) {
    const Expr name = model::name(variable.name);
    if (guard.contains(name) && variable.scalar && !isReference(variable.type) &&
        (parameterNamed(name) == &variable || localNamed(name) == &variable))
      leafValue(name, /*isShown=*/true);
  };
  if (target_.loop == nullptr)
    for (const Variable* parameter : target_.variables.parameters()) show(*parameter);
  else
    for (const auto& [name, variable] : target_.loop->variables) show(*variable);
}

/// A costly guard about memory that the call leaves alone can wait until the claim has failed.
bool Lowering::testGuardLast(const Expr& guard, const Expr& claim, BasicBlock* next) {
  const auto isMentioned = [&](const Expr& name) { return guard.contains(name); };
  if (!isAtExit() || target_.isTrial || isCheapToEvaluate(guard) || !isCheapToEvaluate(claim) ||
      !target_.writtenThrough || llvm::any_of(*target_.writtenThrough, isMentioned))
    return false;
  const llvm::SaveAndRestore context(context_);
  try {
    code().attempt([&] {
      test(claim, false, next, Odds::Unlikely);
      context_.isLate = true;
      test(guard, true, next);
    });
    return true;
  } catch (const LeftOut&) {
    return false;
  }
}

/// There the branches that the path has taken can decide it, at the cost of keeping all its values.
bool Lowering::testGuardAtExit(const Expr& guard, BasicBlock* next) {
  const llvm::SaveAndRestore context(context_);
  context_.isOld = true;
  try {
    code().attempt([&] { test(guard, true, next); });
    return true;
  } catch (const LeftOut&) {
    return false;
  }
}

void Lowering::requireGuard(const Expr& guard, BasicBlock* next) {
  if (!isAtExit()) return test(guard, true, next);
  if (target_.isTrial && testGuardAtExit(guard, next)) return;
  std::vector<Expr> early;
  addConjuncts(guard, early);
  const auto isLate = [](const Expr& part) {
    return part.contains(model::returned()) || part.contains(Op::Internal);
  };
  const auto late = llvm::to_vector(llvm::make_filter_range(early, isLate));
  std::erase_if(early, isLate);
  if (!early.empty()) context_.isNeeded = heldOnEntry(model::conjunction(early));
  code().require(context_.isNeeded, Odds::Unknown);
  const llvm::SaveAndRestore time(context_.isOld, true);
  for (const Expr& part : late) test(part, true, next);
}

Value* Lowering::heldOnEntry(const Expr& guard) {
  if (const auto known = guards_.find(guard); known != guards_.end()) return known->second;
  const Kept outcome = evaluateOnEntry(code().getTrue(), [&] {
    test(guard, true, code().absent);
    return constantQuantity(code(), 1);
  });
  return guards_[guard] = outcome.isPresent;
}

Lowering::Kept Lowering::evaluateOnEntry(Value* isNeeded, llvm::function_ref<Quantity()> evaluate) {
  CheckCode& entry = target_.entry;
  const llvm::SaveAndRestore context(context_, {.code = &entry, .isAhead = true});
  Kept result;
  entry.attempt([&] {
    BasicBlock* absent = entry.absent = entry.newBlock();
    entry.require(isNeeded, Odds::Unknown);
    result.quantity = evaluate();
    BasicBlock* present = entry.GetInsertBlock();
    entry.enter(entry.newBlock());
    llvm::BranchInst::Create(entry.GetInsertBlock(), absent);
    const auto merged = [&](Value* ifPresent, Value* ifAbsent) {
      llvm::PHINode* phi = entry.CreatePHI(ifPresent->getType(), 2);
      phi->addIncoming(ifPresent, present);
      phi->addIncoming(ifAbsent, absent);
      return phi;
    };
    Value*& value = result.quantity.value;
    value = merged(value, llvm::PoisonValue::get(value->getType()));
    result.isPresent = merged(entry.getTrue(), entry.getFalse());
  });
  return result;
}

Quantity Lowering::kept(const Expr& leaf) {
  if (leaf.contains(model::returned()) || leaf.contains(Op::Internal))
    throw LeftOut("it needs " + model::print(leaf) + " on entry, when its place is not known");
  for (const auto& [variable, value] : context_.bound)
    if (leaf.contains(variable)) throw LeftOut("it needs the elements of an array as they were");
  const std::pair key(isShallow(leaf) ? code().getTrue() : context_.isNeeded, leaf);
  auto known = kept_.find(key);
  const auto readForLater = [&] {
    context_.isKept = true;
    return readLeaf(leaf);
  };
  if (known == kept_.end())
    known = kept_.emplace(key, evaluateOnEntry(key.first, readForLater)).first;
  const Value* extent = known->second.quantity.extent;
  if (extent != nullptr && (isByValue(leaf) || !isa<ConstantInt>(extent)))
    throw LeftOut("it needs the elements of an array as they were");
  code().require(known->second.isPresent);
  return known->second.quantity;
}

void Lowering::test(const Expr& expr, bool wanted, BasicBlock* otherwise, Odds odds) {
  if (expr.is(Op::Not)) return test(expr[0], !wanted, otherwise, odds);
  const llvm::SaveAndRestore absent(code().absent, otherwise);
  if (model::isQuantifier(expr)) return testQuantifier(expr, wanted, otherwise);
  if (!isLogical(expr)) {
    Value* truth = truthOf(expr);
    return code().require(wanted ? truth : code().CreateNot(truth), odds);
  }
  if (expr.is(Op::And) == wanted) {
    test(expr[0], wanted, otherwise);
    return test(expr[1], wanted, otherwise, odds);
  }
  BasicBlock* second = code().newBlock();
  BasicBlock* decided = code().newBlock();
  test(expr[0], wanted, second, odds);
  code().CreateBr(decided);
  code().SetInsertPoint(second);
  test(expr[1], wanted, otherwise, odds);
  code().enter(decided);
}

void Lowering::testQuantifier(const Expr& expr, bool wanted, BasicBlock* otherwise) {
  CheckCode& out = code();
  const Quantity from = valueOf(expr[1]);
  const Quantity to = valueOf(expr[2]);
  if (!from.isInteger() || !to.isInteger()) throw LeftOut("a quantifier's bound is no integer");
  const Quantity count = operate(out, Op::Sub, to, from);
  out.require(compare(out, Op::Le, count, constantQuantity(out, reach_)));
  // However short the range, no sample has borne out a learned line that far into an array.
  if (reach_ == wire::kMaxSequenceLength)
    out.require(compare(out, Op::Le, to, constantQuantity(out, reach_)));

  BasicBlock* before = out.GetInsertBlock();
  BasicBlock* advance = out.newBlock();
  BasicBlock* decided = out.newBlock();
  out.enter(out.newBlock());
  llvm::PHINode* counter = out.CreatePHI(out.getInt32Ty(), 2);
  counter->addIncoming(out.getInt32(0), before);
  const Quantity step = boundedQuantity(out, counter, 0, reach_);
  const bool needsAll = expr.isCall("forall") == wanted;
  out.absent = needsAll ? decided : otherwise;
  out.require(compare(out, Op::Lt, step, count), Odds::Unknown);

  context_.bound.emplace_back(expr[0], operate(out, Op::Add, from, step));
  test(expr[3], wanted, needsAll ? otherwise : advance);
  context_.bound.pop_back();
  out.CreateBr(needsAll ? advance : decided);
  out.SetInsertPoint(advance);
  counter->addIncoming(out.CreateAdd(counter, out.getInt32(1)), advance);
  out.CreateBr(counter->getParent());
  out.SetInsertPoint(decided);
}

Value* Lowering::truthOf(const Expr& expr) {
  if (!isLogical(expr)) return isNonZero(code(), valueOf(expr));
  if (expr.is(Op::Not)) return code().CreateNot(truthOf(expr[0]));
  BasicBlock* doubtful = code().newBlock();
  BasicBlock* decided = code().newBlock();
  test(expr, true, doubtful);
  BasicBlock* holds = code().CreateBr(decided)->getParent();
  code().SetInsertPoint(doubtful);
  test(expr, false, code().absent);
  BasicBlock* fails = code().GetInsertBlock();
  code().enter(decided);
  llvm::PHINode* truth = code().CreatePHI(code().getInt1Ty(), 2);
  truth->addIncoming(code().getTrue(), holds);
  truth->addIncoming(code().getFalse(), fails);
  return truth;
}

Quantity Lowering::valueOf(const Expr& expr, bool isShown) {
  if (++steps_ > kMostLoweringSteps) throw LeftOut("it is too long");
  if (expr.is(Op::Call) && !model::hasRightArguments(expr))
    throw LeftOut(expr.text() + "() has the wrong arguments");
  if (isLeaf(expr)) return leafValue(expr, isShown);
  if (isLogical(expr)) return integerQuantity(code(), truthOf(expr), false);
  if (expr.isCall("min") || expr.isCall("max")) return extremum(expr);
  if (expr.isCall("old")) {
    if (target_.loop != nullptr && (context_.isOld || !isAtExit()))
      return argumentOfCall(expr[0], isShown);
    const llvm::SaveAndRestore time(context_.isOld, true);
    return valueOf(expr[0], isShown);
  }
  switch (expr.op()) {
  case Op::Integer: return constantQuantity(code(), expr.value());
  case Op::Float: return {llvm::ConstantFP::get(code().getDoubleTy(), expr.real())};
  case Op::Null: return {llvm::ConstantPointerNull::get(code().getPtrTy())};
  case Op::Cast: return converted(expr, isShown);
  case Op::Conditional: return conditional(expr);
  case Op::Negate: return operate(code(), Op::Mul, constantQuantity(code(), -1), valueOf(expr[0]));
  case Op::Complement:
    return operate(code(), Op::BitXor, constantQuantity(code(), -1), valueOf(expr[0]));
  default: break;
  }
  if (expr.is(Op::Call) || expr.operands().size() != 2)
    throw LeftOut(model::print(expr) + " has no value here");
  if ((expr.is(Op::Eq) || expr.is(Op::Ne)) && (expr[0].is(Op::String) || expr[1].is(Op::String)))
    return valueOf(
        expr.withOperands({model::call("strcmp", {expr[0], expr[1]}), model::integer(0)}));
  const Quantity left = valueOf(expr[0], isShown);
  return operate(code(), expr.op(), left, valueOf(expr[1], isShown));
}

Quantity Lowering::leafValue(const Expr& leaf, bool isShown) {
  const auto bound = llvm::find_if(llvm::reverse(context_.bound),
                                   [&](const auto& each) { return each.first == leaf; });
  const Variable* parameter = parameterNamed(leaf);
  Expr label = leaf;
  Quantity quantity;
  if (bound != context_.bound.rend()) {
    quantity = bound->second;
  } else if (leaf.is(Op::Internal)) {
    if (!isAtExit()) throw LeftOut("it needs " + model::print(leaf) + " before the code has it");
    quantity = target_.internals.read(code(), leaf);
  } else if (parameter != nullptr && parameter->scalar && !isReference(parameter->type)) {
    quantity = parameterValue(*parameter);
  } else if (isAtExit() && !startsAtResult(leaf) && (context_.isOld || isByValue(leaf))) {
    quantity = kept(leaf);
    if (!isByValue(leaf)) label = model::old(leaf);
  } else {
    const llvm::SaveAndRestore time(context_.isOld, false);
    quantity = readLeaf(leaf);
  }
  if (isShown && !context_.isAhead) witnesses_.show(code(), model::print(label), quantity);
  return quantity;
}

Quantity Lowering::conditional(const Expr& expr) {
  CheckCode& out = code();
  Value* condition = truthOf(expr[0]);
  std::array blocks{out.newBlock(), out.newBlock()};
  out.CreateCondBr(condition, blocks[0], blocks[1]);
  std::array<Quantity, 2> values;
  for (const std::size_t side : {0, 1}) {
    out.SetInsertPoint(blocks[side]);
    values[side] = valueOf(expr[1 + side]);
    blocks[side] = out.GetInsertBlock();
  }
  Quantity result = commonKind(out, values[0], values[1]);
  BasicBlock* joined = out.newBlock();
  auto* phi = llvm::PHINode::Create(result.value->getType(), 2, "", joined);
  for (const std::size_t side : {0, 1}) {
    out.SetInsertPoint(blocks[side]);
    phi->addIncoming(convertToKind(out, values[side], result), blocks[side]);
    out.enter(joined);
  }
  result.value = phi;
  return result;
}

Quantity Lowering::extremum(const Expr& call) {
  Quantity best = valueOf(call[0]);
  for (const Expr& argument : call.operands().subspan(1)) {
    const Quantity next = valueOf(argument);
    Value* isBetter = compare(code(), call.isCall("min") ? Op::Lt : Op::Gt, next, best);
    Quantity both = commonKind(code(), best, next);
    Value* earlier = convertToKind(code(), best, both);
    both.value = code().CreateSelect(isBetter, convertToKind(code(), next, both), earlier);
    best = both;
  }
  return best;
}

Quantity Lowering::converted(const Expr& cast, bool isShown) {
  const std::string& type = cast.text();
  const Quantity operand = valueOf(cast[0], isShown);
  if (const auto integer = model::integerTypeNamed(type))
    return castToInteger(code(), operand, *integer);
  if (type == "float" || type == "double" || type == "long double")
    return castToReal(code(), operand, type == "float");
  const auto pointee =
      StringRef(type).contains('*') ? target_.names.pointeeNamed(type) : std::nullopt;
  if (!pointee) throw LeftOut("this file has no type '" + type + "'");
  Quantity pointer{.value = llvm::PoisonValue::get(code().getPtrTy()),
                   .pointee = *pointee,
                   .isFromResult = operand.isFromResult};
  pointer.value = convertToKind(code(), operand, pointer);
  return pointer;
}

} // namespace tacit::instrument
