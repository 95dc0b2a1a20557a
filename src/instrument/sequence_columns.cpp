#include "instrument/sequence_columns.h"

#include "instrument/type_views.h"

namespace tacit::instrument {
namespace {

using Moment = model::Column::Time;
using SequenceKind = model::Sequence::Kind;

constexpr std::size_t kMostSequences = 3;
/// A function with very many loops must not run out of frame.
constexpr std::uint32_t kMostStageWords = 3000;

const model::Column* plannedColumn(const Draft& draft, const Expr& meaning, Moment time) {
  for (const ColumnGroup& group : draft.groups) {
    for (const model::Column& column : group.columns)
      if (column.time == time && column.meaning == meaning) return &column;
  }
  return nullptr;
}

/// Adds the sequence, and a column for its length if there is none and `read` can find it out.
/// `read` takes the value of the column that there is, or null.
template <typename Read>
bool addToTail(Draft& draft, TailPart part, bool findsLength, const Read& read) {
  if (const model::Column* known = plannedColumn(draft, part.length.meaning, part.length.time)) {
    if (known->type.bits > 64) return false;
    part.description.indexComparability = known->comparability;
    part.read = [read](ProbeSite& site, Value* length) { return read(site, length).absent; };
  } else if (findsLength) {
    const auto write = [read](ProbeSite& site, Value* out) {
      const auto [length, absent] = read(site, nullptr);
      site.builder.CreateStore(site.builder.CreateSelect(absent, site.builder.getInt64(0), length),
                               out);
      return absent;
    };
    draft.groups.push_back({.columns = {part.length}, .mayBeAbsent = true, .write = write});
  } else {
    return false;
  }
  draft.tail.push_back(std::move(part));
  return true;
}

bool countsSomething(const Draft& loop) {
  return llvm::any_of(loop.groups, [](const ColumnGroup& group) {
    const model::Column& column = group.columns.front();
    return column.time == Moment::Exit && column.type.kind == model::Type::Kind::Integer;
  });
}

auto readingBy(const SequenceReader& reader) {
  return [reader](ProbeSite& site, Value* length) { return reader.read(site, length); };
}

} // namespace

SequencePlanner::SequencePlanner(Subject& subject) : subject_(subject) {
  for (const auto find : {findContainers, findLists, findArrays, findStrings})
    find(subject, walks_);
}

bool SequencePlanner::isUsedIn(const Region& region,
                               llvm::ArrayRef<const Instruction*> instructions) const {
  return llvm::any_of(instructions, [&](const Instruction* instruction) {
    return subject_.regions.contains(region, instruction->getParent());
  });
}

bool SequencePlanner::mayChange(const Walk& walk, const Region& region) {
  const Effects& effects = subject_.effectsOf(region);
  const bool hasLinks = walk.description.kind == SequenceKind::List ||
                        walk.route.offsets.size() > 1 ||
                        isa_and_nonnull<llvm::GlobalVariable>(walk.route.root);
  return isUsedIn(region, walk.writes) ||
         effects.mayWrite({scalarClass(walk.description.element), 0}) ||
         (hasLinks && effects.mayWrite({scalarClass(pointerType()), 0})) ||
         (walk.container && effects.mayWrite({kLengthClass, 0}));
}

bool SequencePlanner::isKnownAtHead(const Walk& walk, const Region& loop) const {
  const Variable* root = subject_.variables.at(walk.route.root);
  if (root == nullptr) return walk.route.root != nullptr;
  return !subject_.regions.contains(loop, root->declaredIn) &&
         (!root->inRegister || subject_.variables.isAssignedAt(*root, loop.head));
}

/// Whether the function's caller can name it.
bool SequencePlanner::isGiven(const Walk& walk) const {
  const Variable* root = subject_.variables.at(walk.route.root);
  if (root == nullptr) return walk.route.root != nullptr;
  return root->isParameter() && (!root->scalar || root->entryValue() != nullptr);
}

bool SequencePlanner::holdsDataOnEntry(const Walk& walk) {
  const Variable* root = subject_.variables.at(walk.route.root);
  const bool isBuilt =
      root != nullptr && root->isThis() && roleOf(subject_.original) == Role::Constructor;
  // `strlen(buffer)` may well follow the call that fills the buffer.
  const bool mayBeBuffer = walk.shape.kind == wire::SequenceShape::Kind::String &&
                           !isConst(pointeeOf(walk.route.place.type)) &&
                           isa<CallBase>(walk.uses.front()) &&
                           mayChange(walk, subject_.regions.root());
  return isGiven(walk) && !isBuilt && !mayBeBuffer && walk.filling == nullptr;
}

Value* SequencePlanner::entryValueOf(const Walk& walk) const {
  const Variable* root = subject_.variables.at(walk.route.root);
  return root != nullptr && root->scalar ? root->entryValue() : nullptr;
}

model::Column SequencePlanner::lengthOf(const Walk& walk, Moment time) {
  if (walk.length) return {.time = time, .meaning = walk.length->place.expr};
  const bool isText = walk.shape.kind == wire::SequenceShape::Kind::String;
  return {.time = time,
          .meaning = model::call(isText ? "strlen" : "len", {walk.route.place.expr}),
          .type = integerType(64, false),
          .comparability = walk.description.indexComparability,
          .alias = walk.lengthAlias};
}

std::uint32_t SequencePlanner::newStage(const Walk& walk) {
  return std::exchange(stageWords_,
                       stageWords_ + wire::kStageElements + wire::maxTailWords(walk.shape));
}

std::uint32_t SequencePlanner::entryStage(const Walk& walk) {
  const auto [entry, isNew] = entryStages_.try_emplace(&walk);
  if (isNew) entry->second = newStage(walk);
  return entry->second;
}

void SequencePlanner::addPast(Draft& draft, const Walk& walk) {
  TailPart part{walk.description, lengthOf(walk, Moment::Entry), walk.shape, entryStage(walk)};
  part.description.object = model::old(part.description.object);
  if (walk.length) {
    // The function is sure to have a column only for a parameter.
    const Variable* length = variableOf(subject_, *walk.length);
    if (length == nullptr || !length->isParameter() || length->stores.size() > 1) return;
  } else {
    part.length.meaning = model::old(part.length.meaning);
  }
  const SequenceReader reader(walk, part.stage, nullptr, false);
  const auto recall = [reader](ProbeSite& site, Value*) { return reader.recall(site); };
  if (addToTail(draft, std::move(part), !walk.length, recall)) recalled_.insert(&walk);
}

void SequencePlanner::addAtHead(Draft& draft, const Walk& walk) {
  const Region& loop = *draft.region;
  const Variable* root = subject_.variables.at(walk.route.root);
  const bool isWritten = isUsedIn(loop, walk.writes);
  // The list that a loop began with is of no interest once the loop has relinked its nodes.
  const bool isMoved =
      root != nullptr && root->inRegister && changes(subject_.regions, loop, *root);
  if (walk.description.kind == SequenceKind::List && isWritten && !isMoved &&
      variableOf(subject_, walk.route) != nullptr)
    return;

  TailPart part{walk.description, lengthOf(walk, Moment::Entry), walk.shape, newStage(walk)};
  part.description.written = isWritten || isMoved;
  const bool isFilling = walk.filling != nullptr && isUsedIn(loop, {walk.filling});
  if (isFilling && walk.filledUpTo) part.length.meaning = walk.filledUpTo->place.expr;
  if (isFilling ? !walk.filledUpTo : !walk.hasLength()) return;
  // What the loop is walking is alive, even at an address that was once freed. Where it began may
  // not be.
  const SequenceReader reader(walk, part.stage, nullptr,
                              !isMoved && walk.description.kind == SequenceKind::List);
  addToTail(draft, std::move(part), !walk.length && !isFilling, readingBy(reader));
}

void SequencePlanner::planLoop(Draft& draft) {
  const Region& loop = *draft.region;
  std::vector<const Walk*> overwritten;
  for (const Walk& walk : walks_) {
    if (draft.tail.size() == kMostSequences || stageWords_ > kMostStageWords) return;
    if (!isUsedIn(loop, walk.uses) || !isKnownAtHead(walk, loop)) continue;
    const bool isWritten = isUsedIn(loop, walk.writes);
    // Of bare nodes that stay as they are, all that can be said is how many were passed.
    if (walk.shape.kind == wire::SequenceShape::Kind::ListOfNodes && !isWritten &&
        !countsSomething(draft))
      continue;
    if (isWritten && holdsDataOnEntry(walk)) overwritten.push_back(&walk);
    addAtHead(draft, walk);
  }
  for (const Walk* walk : overwritten)
    if (draft.tail.size() < kMostSequences && walk->hasLength()) addPast(draft, *walk);
}

void SequencePlanner::addExit(Draft& draft, const Walk& walk) {
  const Variable* root = subject_.variables.at(walk.route.root);
  if (root != nullptr && root->isThis() && roleOf(subject_.original) == Role::Destructor) return;
  TailPart part{walk.description, lengthOf(walk, Moment::Exit), walk.shape, newStage(walk)};
  // A length that has no column on exit cannot have changed.
  part.description.atExit =
      walk.length && plannedColumn(draft, part.length.meaning, Moment::Exit) == nullptr;
  if (part.description.atExit) part.length.time = Moment::Entry;
  const SequenceReader reader(walk, part.stage, entryValueOf(walk), walk.route.root != nullptr);
  addToTail(draft, std::move(part), !walk.length, readingBy(reader));
}

void SequencePlanner::planFunction(Draft& draft) {
  std::size_t chosen = 0;
  for (const Walk& walk : walks_) {
    const bool isReturned = walk.route.root == nullptr;
    if (!walk.hasLength() || (!isReturned && !isGiven(walk))) continue;
    if (chosen >= kMostSequences && !recalled_.contains(&walk)) continue;
    const std::size_t before = draft.tail.size();
    // What is passed by value means its value on entry, even in `ensures`.
    const Variable* root = subject_.variables.at(walk.route.root);
    const bool isCopy = root != nullptr && !root->scalar && walk.route.offsets.size() == 1 &&
                        pointeeOf(walk.route.place.type) == nullptr;
    const bool changing = !isCopy && (isReturned || mayChange(walk, *draft.region));
    if (holdsDataOnEntry(walk)) {
      TailPart part{walk.description, lengthOf(walk, Moment::Entry), walk.shape, entryStage(walk)};
      part.description.written = changing;
      const SequenceReader reader(walk, part.stage, entryValueOf(walk), false);
      addToTail(draft, std::move(part), !walk.length, readingBy(reader));
    }
    if (changing) addExit(draft, walk);
    chosen += draft.tail.size() > before ? 1 : 0;
  }
  draft.stageWords = stageWords_;
}

} // namespace tacit::instrument
