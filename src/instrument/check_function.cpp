#include "instrument/check_function.h"

#include "instrument/check_lowering.h"
#include "instrument/check_split.h"
#include "instrument/prepare.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace tacit::instrument {
namespace {

constexpr std::uint32_t kReachOfWrittenLines = 1U << 16U;

/// Makes all returns go through one new one. Null if there is none.
llvm::ReturnInst* unifyReturns(Function& function) {
  llvm::SmallVector<llvm::ReturnInst*, 1> returns;
  for (BasicBlock& block : function)
    if (auto* end = dyn_cast<llvm::ReturnInst>(block.getTerminator())) returns.push_back(end);
  if (returns.empty()) return nullptr;
  BasicBlock* common = BasicBlock::Create(function.getContext(), "", &function);
  llvm::Type* type = function.getReturnType();
  auto* result = type->isVoidTy() ? nullptr : llvm::PHINode::Create(type, 1, "", common);
  llvm::ReturnInst* last = llvm::ReturnInst::Create(function.getContext(), result, common);
  last->setDebugLoc(returns.back()->getDebugLoc());
  for (llvm::ReturnInst* end : returns) {
    if (result != nullptr) result->addIncoming(end->getReturnValue(), end->getParent());
    llvm::ReplaceInstWithInst(end, llvm::BranchInst::Create(common));
  }
  return last;
}

/// Puts the result in memory, laid out as its source type. Null if that cannot be done.
Value* storeResult(llvm::ReturnInst& end) {
  Function& function = *end.getFunction();
  for (llvm::Argument& argument : function.args())
    if (argument.hasStructRetAttr()) return &argument;
  Value* result = end.getReturnValue();
  if (result == nullptr) return nullptr;
  const std::uint64_t size = sizeOf(resultTypeOf(function));
  const std::uint64_t bytes =
      function.getDataLayout().getTypeStoreSize(result->getType()).getKnownMinValue();
  // In registers, a record has the layout that it has in memory, unless it starts with a gap.
  if (bytes + 8 <= size) return nullptr;
  ProbeBuilder builder(&end);
  if (result->getType()->isIntegerTy(1)) result = builder.CreateZExt(result, builder.getInt8Ty());
  AllocaInst* copy =
      newLocal(builder, llvm::ArrayType::get(builder.getInt64Ty(),
                                             llvm::divideCeil(std::max(bytes, size), 8)));
  builder.CreateAlignedStore(result, copy, llvm::Align(8));
  return copy;
}

/// Nothing if the function calls what may write, or stores through some other pointer.
std::optional<std::vector<Expr>> parametersWrittenThrough(const Function& function,
                                                          const Variables& variables) {
  std::vector<Expr> names;
  for (const Instruction& instruction : llvm::instructions(function)) {
    if (!instruction.mayWriteToMemory()) continue;
    const auto* store = dyn_cast<StoreInst>(&instruction);
    if (store == nullptr) return std::nullopt;
    const Value* object = llvm::getUnderlyingObject(store->getPointerOperand());
    if (isa<AllocaInst>(object)) continue;
    const Variable* pointer = variables.readBy(object);
    if (pointer == nullptr || !pointer->isParameter() || pointer->stores.size() != 1)
      return std::nullopt;
    names.push_back(model::name(pointer->name));
  }
  return names;
}

/// A place for checks, before the terminator of a block.
class CheckSite {
public:
  explicit CheckSite(Instruction* end)
      : rest_(end->getParent()->splitBasicBlock(end)),
        code_(rest_->getSinglePredecessor()->getTerminator()) {}

  CheckReport add(Lowering& lowering, const SpecLine& line, const CheckLabel& label, bool atExit) {
    CheckReport report{&line, atExit};
    code_.attempt([&] {
      BasicBlock* next = code_.newBlock();
      report.call = lowering.check(line.invariant, label, atExit, next);
      code_.enter(next);
    });
    return report;
  }

  BasicBlock* startBlock() {
    code_.enter(code_.newBlock());
    return code_.GetInsertBlock();
  }

  void close() { code_.CreateBr(rest_); }

  CheckCode& code() { return code_; }

private:
  BasicBlock* rest_;
  CheckCode code_;
};

CheckLabel labelOf(const spec::Spec& spec, const SpecLine& line, bool atExit) {
  std::string claim = spec::claimText(*line.line);
  if (line.entry->subject.kind == model::Contract::Kind::Type)
    claim += " (of " + line.entry->subject.name + (atExit ? ", on exit)" : ", on entry)");
  return {.claim = claim,
          .id = spec::idOf(*line.entry, *line.line),
          .origin = llvm::sys::path::filename(spec.path).str() + ':' +
                    std::to_string(line.line->source.line),
          // Longer ones were not recorded, so a learned line says nothing of them.
          .reach = line.line->origin == spec::Line::Origin::Learned ? wire::kMaxSequenceLength
                                                                    : kReachOfWrittenLines};
}

/// These would let the optimiser drop a check, or move a read above its probe.
void dropPromises(Function& function) {
  function.removeFnAttr(llvm::Attribute::Memory);
  function.removeFnAttr(llvm::Attribute::WillReturn);
  for (llvm::Argument& argument : function.args())
    for (const auto kind :
         {llvm::Attribute::Dereferenceable, llvm::Attribute::DereferenceableOrNull})
      argument.removeAttr(kind);
}

void removeAbandonedCode(Function& function) {
  for (BasicBlock& block : function)
    if (block.getTerminator() == nullptr) new llvm::UnreachableInst(function.getContext(), &block);
  llvm::EliminateUnreachableBlocks(function);
}

class FunctionChecker {
public:
  FunctionChecker(const Enforcement& enforcement, const Function& original, Function& function,
                  const Variables& variables)
      : enforcement_(enforcement), function_(function), isTrial_(&function != &original),
        variables_(variables), effects_(enforcement.module.effects.of(original)),
        writtenThrough_(parametersWrittenThrough(function, variables)),
        end_(unifyReturns(function)), result_(end_ == nullptr ? nullptr : storeResult(*end_)),
        entry_(function.getEntryBlock().getTerminator()) {}

  void checkCalls(const PointLines& own, const KeptInternals& internals) {
    const auto exit = end_ == nullptr ? nullptr : std::make_unique<CheckSite>(end_);
    fill(own, internals, entry_, exit.get(), nullptr);
  }

  void checkIterations(const PointLines& own, const KeptInternals& internals,
                       const CheckedLoop& loop) {
    CheckSite repeat(loop.repeat);
    CheckSite head(startOf(loop.head));
    fill(own, internals, head, &repeat, &loop);
  }

  AddedChecks finish() && {
    removeAbandonedCode(function_);
    for (const auto& [first, after] : stretches_)
      if (!isTrial_ && first != nullptr && after != nullptr)
        splitChecks(*llvm::cast<BasicBlock>(first), *llvm::cast<BasicBlock>(after));
    llvm::EliminateUnreachableBlocks(function_);
    dropPromises(function_);
    return std::move(added_);
  }

private:
  void fill(const PointLines& own, const KeptInternals& internals, CheckSite& start, CheckSite* end,
            const CheckedLoop* loop) {
    const CheckedPoint target{.point = own.point,
                              .function = function_,
                              .variables = variables_,
                              .names = enforcement_.names,
                              .runtime = enforcement_.runtime,
                              .entry = start.code(),
                              .exit = end != nullptr ? &end->code() : nullptr,
                              .result = loop != nullptr ? nullptr : result_,
                              .effects = loop != nullptr ? loop->effects : effects_,
                              .writtenThrough = loop != nullptr ? std::nullopt : writtenThrough_,
                              .internals = internals,
                              .loop = loop,
                              .callEntry = entry_.code(),
                              .callMayFree = effects_.mayFree(),
                              .isTrial = isTrial_};
    Lowering lowering(target);
    internals.forget(start.code());
    addLines(lowering, own.lines, start, /*atExit=*/false);
    if (end != nullptr) {
      addLines(lowering, own.lines, *end, /*atExit=*/true);
      end->close();
    }
    start.close();
  }

  void addLines(Lowering& lowering, std::span<const SpecLine> lines, CheckSite& site, bool atExit) {
    BasicBlock* first = site.startBlock();
    for (const SpecLine& line : lines) try {
        if (!(atExit ? line.onExit : line.onEntry)) continue;
        if (!line.doubt.empty()) throw LeftOut(line.doubt);
        added_.reports.push_back(
            site.add(lowering, line, labelOf(enforcement_.spec, line, atExit), atExit));
      } catch (const LeftOut& reason) {
        added_.leftOut.emplace(&line, reason.what());
      }
    stretches_.emplace_back(first, site.startBlock());
  }

  const Enforcement& enforcement_;
  Function& function_;
  bool isTrial_;
  const Variables& variables_;
  const Effects& effects_;
  std::optional<std::vector<Expr>> writtenThrough_;
  llvm::ReturnInst* end_;
  Value* result_;
  CheckSite entry_;
  AddedChecks added_;
  /// The first block of the checks at each site, and the one after them.
  std::vector<std::pair<llvm::WeakVH, llvm::WeakVH>> stretches_;
};

} // namespace

std::unique_ptr<Interior> interiorFor(ModuleFacts& module, const Function& function, Function& code,
                                      std::span<const PointLines> points) {
  const auto needsIt = [](const PointLines& each) { return needsInterior(each.point, each.lines); };
  return llvm::any_of(points, needsIt) ? std::make_unique<Interior>(module, function, code)
                                       : nullptr;
}

AddedChecks addChecks(const Enforcement& enforcement, const Function& function, Function& code,
                      std::span<const PointLines> points, Interior* interior) {
  if (interior == nullptr) {
    splitPrologue(code);
    const Variables variables(code, enforcement.module.types);
    FunctionChecker checker(enforcement, function, code, variables);
    checker.checkCalls(points.front(), {});
    return std::move(checker).finish();
  }
  // Checks split blocks and replace returns, so all that refers to those comes first.
  std::map<std::uint32_t, CheckedLoop> loops;
  for (const PointLines& each : points.subspan(1))
    if (!each.lines.empty()) loops.emplace(each.point.ordinal, interior->loop(each.point.ordinal));
  std::vector<KeptInternals> internals;
  for (const PointLines& each : points)
    internals.emplace_back(interior->draft(each.point.ordinal), each.lines);

  FunctionChecker checker(enforcement, function, code, interior->variables());
  checker.checkCalls(points.front(), internals.front());
  for (const auto& [ordinal, loop] : loops)
    checker.checkIterations(points[ordinal], internals[ordinal], loop);
  return std::move(checker).finish();
}

} // namespace tacit::instrument
