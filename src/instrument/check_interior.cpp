#include "instrument/check_interior.h"

#include "instrument/describe.h"
#include "instrument/fixed_columns.h"
#include "instrument/prepare.h"
#include "instrument/runtime.h"
#include "model/syntax.h"

namespace tacit::instrument {
namespace {

bool isNamedIn(std::span<const SpecLine> lines, const Expr& name) {
  return llvm::any_of(lines, [&](const SpecLine& line) {
    return line.invariant.holds.contains(name) ||
           (line.invariant.when && line.invariant.when->contains(name));
  });
}

/// A description knows no more of what a `$value` points to than its size.
const DIType* objectOfSize(llvm::LLVMContext& context, std::uint64_t bytes) {
  if (bytes == 0) return nullptr;
  return DICompositeType::get(context, llvm::dwarf::DW_TAG_structure_type, "", nullptr, 0, nullptr,
                              nullptr, bytes * 8, 0, 0, llvm::DINode::FlagZero, nullptr, 0,
                              nullptr);
}

Function& prepared(Function& function, Library& library) {
  splitPrologue(function);
  expandLibraryCalls(function, library);
  separateEdges(function);
  return function;
}

} // namespace

KeptInternals::KeptInternals(const Draft& draft, std::span<const SpecLine> lines) {
  for (const Node& node : draft.nodes)
    for (const Step& step : node.steps)
      // The column of a store holds what is there at the end, which lines call by its place.
      if (step.column && !std::holds_alternative<model::Store>(step.statement) &&
          !isWide(step.column->type) && isNamedIn(lines, step.column->meaning))
        keep(step);
}

void KeptInternals::keep(const Step& step) {
  for (Instruction* site : step.capture.sites) {
    if (site == nullptr) continue;
    ProbeBuilder builder(site);
    Slot& slot = slots_[step.column->meaning];
    if (slot.word == nullptr)
      slot = {newLocal(builder, builder.getInt64Ty()), newLocal(builder, builder.getInt1Ty()),
              step.column->type};
    storeWord(builder, slot.word, step.capture.read(builder), slot.type, step.capture.shift);
    builder.CreateStore(builder.getTrue(), slot.isSet);
  }
}

void KeptInternals::forget(CheckCode& code) const {
  for (const auto& [name, slot] : slots_) {
    code.CreateStore(code.getFalse(), slot.isSet);
    // Otherwise the value of the iteration before would have to be carried round the loop.
    code.CreateStore(llvm::UndefValue::get(code.getInt64Ty()), slot.word);
  }
}

Quantity KeptInternals::read(CheckCode& code, const Expr& name) const {
  const auto found = slots_.find(name);
  if (found == slots_.end()) throw LeftOut("the code has no value like " + model::print(name));
  const auto& [word, isSet, type] = found->second;
  code.require(code.CreateLoad(code.getInt1Ty(), isSet), Odds::Unknown);
  const auto load = [&](llvm::Type* machine) {
    return code.CreateFreeze(code.CreateLoad(machine, word));
  };
  if (type.isFloat()) return {load(code.getDoubleTy())};
  if (type.isPointer())
    return {.value = load(code.getPtrTy()),
            .pointee = objectOfSize(code.getContext(), type.pointeeSize)};
  Value* bits = code.CreateTrunc(load(code.getInt64Ty()), code.getIntNTy(type.bits));
  return integerQuantity(code, bits, type.isSigned);
}

Interior::Interior(ModuleFacts& module, const Function& function, Function& code)
    : subject_(module, function, prepared(code, module.library)),
      drafts_(describe(subject_, headingOf(subject_), !function.callsFunctionThatReturnsTwice())) {}

std::vector<model::Point> Interior::points() const {
  std::vector<model::Point> points(drafts_.size());
  for (const Draft& each : drafts_) points[each.point.ordinal] = each.point;
  return points;
}

const Draft& Interior::draft(std::uint32_t ordinal) const {
  return *llvm::find_if(drafts_, [&](const Draft& each) { return each.point.ordinal == ordinal; });
}

CheckedLoop Interior::loop(std::uint32_t ordinal) {
  const Region& region = *draft(ordinal).region;
  return {.head = region.head,
          .repeat = region.latch->getTerminator(),
          .variables = variablesInSight(subject_, region),
          .effects = subject_.effectsOf(region)};
}

bool needsInterior(const model::Point& point, std::span<const SpecLine> lines) {
  if (point.kind == model::Point::Kind::Loop) return !lines.empty();
  return llvm::any_of(point.columns, [&](const model::Column& column) {
    return column.meaning.is(Op::Internal) && isNamedIn(lines, column.meaning);
  });
}

} // namespace tacit::instrument
