#include "instrument/probes.h"

#include "model/path.h"

#include <bit>

namespace tacit::instrument {
namespace {

/// Where a point's row lies in the frame, and that of the point round it.
struct RowPlace {
  std::uint32_t offset = 0;
  std::uint32_t end = 0;
  std::uint32_t outer = 0;
};

std::map<const Region*, RowPlace> placeRows(const std::deque<Draft>& drafts) {
  std::map<const Region*, RowPlace> places;
  for (const Draft& draft : llvm::reverse(drafts)) {
    const Region* outer = draft.region->parent;
    while (outer != nullptr && !outer->isPoint()) outer = outer->parent;
    const std::uint32_t offset = outer == nullptr ? 0 : places.at(outer).end;
    places[draft.region] = {offset, offset + draft.mostWords,
                            outer == nullptr ? 0 : 1 + places.at(outer).offset};
  }
  return places;
}

/// The key and the counters live in stack slots, which become registers later.
class RowWriter {
public:
  RowWriter(Runtime& runtime, const Draft& draft, Value* frame, Value* stages, RowPlace place)
      : runtime_(runtime), draft_(draft), frame_(frame), stages_(stages), place_(place) {}

  void write(std::uint32_t index);

private:
  /// The next free word of the row, if it is the same on every path to here.
  using Cursor = std::optional<std::uint32_t>;

  /// A direct reread. Until its store has run, both addresses are those of a spare word.
  struct Pending {
    AllocaInst* from = nullptr;
    AllocaInst* to = nullptr;
  };

  void open(std::uint32_t index);
  void prepareRereads(ProbeBuilder& builder);
  void reread(ProbeBuilder& builder);
  void close(const Node& node, Cursor cursor);
  void writeGroups(ProbeSite& site, model::Column::Time time);
  void writeColumn(ProbeBuilder& builder, const Step& step, Cursor cursor);
  void writeStep(const Step& step, Cursor cursor);
  void writeOutcome(const Node& node);
  void addPatch(ProbeBuilder& builder, const Step& step, Value* column);
  void setBits(ProbeBuilder& builder, std::uint32_t bit, Value* value);
  void storeKey(ProbeBuilder& builder, std::uint32_t words);
  Value* position(ProbeBuilder& builder, Cursor cursor) const;
  const model::Column& columnOf(const Step& step) const {
    return draft_.point.columns[model::columnOf(step.statement)];
  }
  Value* word(ProbeBuilder& builder, std::uint32_t index) const {
    return wordAddress(builder, frame_, place_.offset + index);
  }

  Runtime& runtime_;
  const Draft& draft_;
  Value* frame_;
  Value* stages_;
  RowPlace place_;
  std::vector<AllocaInst*> key_;
  AllocaInst* cursor_ = nullptr;
  AllocaInst* patches_ = nullptr;
  AllocaInst* patchCount_ = nullptr;
  llvm::MapVector<const Step*, Pending> pending_;
};

Value* current(ProbeBuilder& builder, AllocaInst* local) {
  return builder.CreateLoad(local->getAllocatedType(), local);
}

AllocaInst* holding(ProbeBuilder& builder, Value* start) {
  AllocaInst* local = newLocal(builder, start->getType());
  builder.CreateStore(start, local);
  return local;
}

Value* RowWriter::position(ProbeBuilder& builder, Cursor cursor) const {
  return cursor ? builder.getInt64(*cursor) : current(builder, cursor_);
}

void RowWriter::setBits(ProbeBuilder& builder, std::uint32_t bit, Value* value) {
  AllocaInst* key = key_[bit / 64];
  value = builder.CreateZExt(value, builder.getInt64Ty());
  if (bit % 64 != 0) value = builder.CreateShl(value, bit % 64);
  builder.CreateStore(builder.CreateOr(current(builder, key), value), key);
}

void RowWriter::storeKey(ProbeBuilder& builder, std::uint32_t words) {
  for (std::uint32_t index = 0; index < words; ++index)
    builder.CreateStore(current(builder, key_[index]), word(builder, 1 + index));
}

void RowWriter::writeGroups(ProbeSite& site, model::Column::Time time) {
  std::uint32_t next = 1 + draft_.point.keyWords;
  for (const ColumnGroup& group : draft_.groups) {
    if (group.columns.front().time == time) {
      Value* absent = group.write(site, word(site.builder, next));
      if (group.mayBeAbsent) setBits(site.builder, group.columns.front().absentBit, absent);
    }
    next += group.columns.size();
  }
  readTail(draft_, site, word(site.builder, 0), time,
           [&](std::uint32_t bit, Value* absent) { setBits(site.builder, bit, absent); });
}

void RowWriter::prepareRereads(ProbeBuilder& builder) {
  if (draft_.mostRereads != 0) {
    patchCount_ = holding(builder, builder.getInt64(0));
    patches_ = newLocal(builder, llvm::ArrayType::get(builder.getInt64Ty(), draft_.mostRereads));
  }
  Value* spare = nullptr;
  for (const Node& node : draft_.nodes) {
    for (const Step& step : node.steps) {
      if (!step.column || step.capture.reread != Reread::Directly) continue;
      // A bit-field may start some bytes up in its storage unit.
      if (spare == nullptr)
        spare = newLocal(builder, llvm::ArrayType::get(builder.getInt64Ty(), 3));
      pending_[&step] = {holding(builder, spare), holding(builder, spare)};
    }
  }
}

void RowWriter::reread(ProbeBuilder& builder) {
  for (const auto& [step, pending] : pending_) {
    const model::Type& type = columnOf(*step).type;
    Value* value = loadBytes(builder, current(builder, pending.from), step->capture.shift, type);
    storeWord(builder, current(builder, pending.to), value, type, step->capture.shift % 8);
  }
  if (patches_ == nullptr) return;
  Value* count = builder.CreateTrunc(current(builder, patchCount_), builder.getInt32Ty());
  runtime_.call(builder, "reread", {frame_, word(builder, 0), patches_, count});
}

void RowWriter::open(std::uint32_t index) {
  ProbeBuilder builder(draft_.start);
  while (key_.size() < draft_.point.keyWords) key_.push_back(holding(builder, builder.getInt64(0)));
  cursor_ = holding(builder, builder.getInt64(draft_.fixedWords()));
  prepareRereads(builder);
  ProbeSite site{builder, runtime_, frame_, stages_};
  writeGroups(site, model::Column::Time::Entry);
  storeKey(builder, llvm::divideCeil(draft_.point.flagBits, 64));
  const wire::Word mark =
      wire::rowMark(index, draft_.point.keyWords, draft_.fixedWords(), place_.outer);
  builder.CreateStore(builder.getInt64(mark), word(builder, 0), /*isVolatile=*/true);
  builder.CreateStore(builder.getInt64(1 + place_.offset),
                      builder.offset(frame_, wire::kOpenRow * std::int64_t{sizeof(wire::Word)}),
                      /*isVolatile=*/true);
}

void RowWriter::addPatch(ProbeBuilder& builder, const Step& step, Value* column) {
  const model::Column& described = columnOf(step);
  const wire::Patch patch{0,
                          static_cast<std::uint16_t>(described.absentBit),
                          static_cast<std::uint8_t>(step.capture.shift % 8),
                          described.type.bits,
                          wireScalarOf(described.type),
                          0};
  Value* count = current(builder, patchCount_);
  builder.CreateStore(builder.CreateAdd(column, builder.getInt64(std::bit_cast<wire::Word>(patch))),
                      builder.CreateGEP(builder.getInt64Ty(), patches_, count));
  builder.CreateStore(builder.CreateAdd(count, builder.getInt64(1)), patchCount_);
}

void RowWriter::writeColumn(ProbeBuilder& builder, const Step& step, Cursor cursor) {
  const Capture& capture = step.capture;
  const model::Column& described = columnOf(step);
  Value* column = position(builder, cursor);
  Value* out = cursor ? word(builder, *cursor)
                      : builder.CreateGEP(builder.getInt64Ty(), word(builder, 0), column);
  if (capture.reread == Reread::Directly) {
    builder.CreateStore(capture.address, pending_[&step].from);
    builder.CreateStore(out, pending_[&step].to);
  } else if (capture.reread == Reread::Guarded) {
    builder.CreateStore(builder.offset(capture.address, capture.shift / 8), out);
    addPatch(builder, step, column);
  } else if (Value* absent =
                 storeWord(builder, out, capture.read(builder), described.type, capture.shift)) {
    setBits(builder, described.absentBit, absent);
  }
  builder.CreateStore(builder.CreateAdd(column, builder.getInt64(1)), cursor_);
}

void RowWriter::writeOutcome(const Node& node) {
  if (node.block.width() == 0) return;
  if (node.edgeSites.empty()) {
    auto& branch = *llvm::cast<llvm::BranchInst>(node.site);
    // A constant on the way that is taken costs one instruction, and the condition as a number
    // four.
    BasicBlock& taken = *branch.getSuccessor(0);
    const bool isOwn = taken.getSinglePredecessor() != nullptr;
    ProbeBuilder builder(isOwn ? &*taken.getFirstInsertionPt() : &branch);
    setBits(builder, node.block.bit, isOwn ? builder.getTrue() : branch.getCondition());
  }
  for (const auto& [index, site] : llvm::enumerate(node.edgeSites)) {
    if (index == 0 || site == nullptr) continue;
    ProbeBuilder builder(site);
    setBits(builder, node.block.bit, builder.getInt64(index));
  }
}

void RowWriter::close(const Node& node, Cursor cursor) {
  ProbeBuilder builder(node.site);
  ProbeSite site{builder, runtime_, frame_, stages_};
  const bool returns = node.block.end == model::Block::End::Return;
  if (returns) site.returned = llvm::cast<llvm::ReturnInst>(node.site)->getReturnValue();
  writeGroups(site, model::Column::Time::Exit);
  storeKey(builder, draft_.point.keyWords);
  reread(builder);
  Value* words = builder.CreateTrunc(position(builder, cursor), builder.getInt32Ty());
  words = appendTail(draft_, site, word(builder, 0), words);
  if (returns)
    runtime_.call(builder, "leave", {frame_, words});
  else
    runtime_.call(builder, "commit", {frame_, word(builder, 0), words});
}

void RowWriter::writeStep(const Step& step, Cursor cursor) {
  const auto* select = std::get_if<model::Select>(&step.statement);
  for (Instruction* site : step.capture.sites) {
    ProbeBuilder builder(site);
    if (select != nullptr) setBits(builder, select->bit, step.capture.read(builder));
    if (step.column) writeColumn(builder, step, cursor);
  }
}

void RowWriter::write(std::uint32_t index) {
  open(index);
  std::map<std::size_t, Cursor> cursors;
  for (const auto& [id, node] : llvm::enumerate(draft_.nodes)) {
    Cursor cursor = cursors.try_emplace(id, draft_.fixedWords()).first->second;
    for (const Step& step : node.steps) {
      writeStep(step, cursor);
      if (step.column && cursor) ++*cursor;
    }
    writeOutcome(node);
    for (const model::BlockId next : node.block.successors)
      if (Cursor& merged = cursors.try_emplace(next, cursor).first->second; merged != cursor)
        merged.reset();
    if (node.block.successors.empty() && node.block.end != model::Block::End::Abort)
      close(node, cursor);
  }
}

bool mayFreeIndirectly(const CallBase& call) {
  const llvm::FunctionType* type = call.getFunctionType();
  if (!call.isIndirectCall() || call.arg_empty() ||
      !call.getArgOperand(0)->getType()->isPointerTy())
    return false;
  if (call.arg_size() == 1) return type->getReturnType()->isVoidTy();
  return call.arg_size() == 2 && type->getReturnType()->isPointerTy() &&
         call.getArgOperand(1)->getType()->isIntegerTy(64);
}

} // namespace

std::uint32_t frameWordsOf(const std::deque<Draft>& drafts) {
  std::uint32_t words = 0;
  for (const auto& [region, place] : placeRows(drafts)) words = std::max(words, place.end);
  return words + drafts.back().stageWords;
}

void addProbes(Runtime& runtime, const std::deque<Draft>& drafts, std::uint32_t firstPoint) {
  ProbeBuilder builder(drafts.back().start);
  Value* anchor = newLocal(builder, builder.getInt64Ty());
  Value* frame = runtime.call(builder, "enter",
                              {&runtime.record(), builder.getInt32(frameWordsOf(drafts)), anchor,
                               builder.getInt32(firstPoint)},
                              builder.getPtrTy());
  const auto places = placeRows(drafts);
  Value* stages = wordAddress(builder, frame, frameWordsOf(drafts) - drafts.back().stageWords);
  ProbeSite entry{builder, runtime, frame, stages};
  for (const Draft& draft : drafts) clearStages(draft, entry);
  // Where several rows end on one edge, this order closes the innermost first.
  for (const Draft& draft : drafts)
    RowWriter(runtime, draft, frame, stages, places.at(draft.region))
        .write(firstPoint + draft.point.ordinal);
  for (BasicBlock& block : *drafts.back().start->getFunction()) {
    if (!isa<llvm::ResumeInst>(block.getTerminator())) continue;
    ProbeBuilder unwinding(block.getTerminator());
    runtime.call(unwinding, "abandon", {frame});
  }
}

void reportFrees(Runtime& runtime, Function& function) {
  for (Instruction& instruction : llvm::instructions(function)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr || call->arg_empty() ||
        call->getArgOperand(0)->getType() != llvm::PointerType::getUnqual(call->getContext()))
      continue;
    const Function* callee = calleeOf(*call);
    if (callee != nullptr && isDeallocator(*callee)) {
      ProbeBuilder builder(call);
      const bool isSized =
          callee->getName().starts_with("_Zd") && callee->getName().contains("Pvm");
      runtime.call(
          builder, "note_free",
          {call->getArgOperand(0), isSized ? call->getArgOperand(1) : builder.getInt64(0)});
    } else if (mayFreeIndirectly(*call)) {
      ProbeBuilder builder(call);
      runtime.call(builder, "note_call", {call->getCalledOperand(), call->getArgOperand(0)});
    }
  }
}

} // namespace tacit::instrument
