#include "infer/unseen_paths.h"

#include <map>

namespace tacit::infer {
namespace {

using logic::Decision;
using model::BlockId;
using Key = std::vector<model::Word>;

/// Points with more paths than this keep only the place where each unseen one leaves.
constexpr std::uint64_t kMostReplayedPaths = 256;

void setBits(Key& key, std::uint32_t bit, model::Word value) {
  if (value != 0) key[bit / 64] |= value << (bit % 64);
}

void listKeys(const model::Point& point, const ControlFlow& flow, BlockId id, std::size_t statement,
              const Key& key, std::vector<Key>& keys) {
  const model::Block& block = point.blocks[id];
  for (; statement < block.statements.size(); ++statement) {
    const auto* select = std::get_if<model::Select>(&block.statements[statement]);
    if (select == nullptr) continue;
    Key other = key;
    setBits(other, select->bit, 1);
    listKeys(point, flow, id, statement + 1, other, keys);
  }
  if (block.successors.empty()) keys.push_back(key);
  for (std::uint32_t taken = 0; taken < block.successors.size(); ++taken) {
    if (!flow.canFinish(block.successors[taken])) continue;
    Key onward = key;
    setBits(onward, block.bit, taken);
    listKeys(point, flow, block.successors[taken], 0, onward, keys);
  }
}

Key keyOf(const model::Point& point, const logic::Trace& trace) {
  Key key(point.keyWords);
  for (const Decision& decision : trace.decisions) {
    const bool isSelect = decision.select != nullptr;
    setBits(key, isSelect ? decision.select->bit : point.blocks[decision.block].bit,
            decision.taken);
  }
  return key;
}

std::vector<logic::Trace> wholePaths(const model::Point& point, const ControlFlow& flow,
                                     std::span<const logic::Trace* const> taken,
                                     const logic::StillHolds& stillHolds) {
  std::set<Key> seen;
  for (const logic::Trace* trace : taken) seen.insert(keyOf(point, *trace));
  std::vector<Key> keys;
  listKeys(point, flow, 0, 0, Key(point.keyWords), keys);
  std::vector<logic::Trace> traces;
  for (const Key& key : keys) {
    if (seen.contains(key)) continue;
    if (auto path = model::followKey(point, key))
      traces.push_back(logic::replay(point, key, std::move(*path), stillHolds));
  }
  return traces;
}

/// `taken` all share their first `depth` decisions.
void addDepartures(const model::Point& point, const ControlFlow& flow,
                   std::span<const logic::Trace* const> taken, std::size_t depth,
                   std::vector<logic::Trace>& departures) {
  std::map<std::uint32_t, std::vector<const logic::Trace*>> byChoice;
  for (const logic::Trace* trace : taken)
    if (depth < trace->decisions.size()) byChoice[trace->decisions[depth].taken].push_back(trace);
  if (byChoice.empty()) return;

  const auto shared = std::span(byChoice.begin()->second.front()->decisions).first(depth + 1);
  const std::vector<BlockId>& successors = point.blocks[shared.back().block].successors;
  const bool isSelect = shared.back().select != nullptr;
  for (std::uint32_t choice = 0; choice < (isSelect ? 2 : successors.size()); ++choice) {
    if (const auto followers = byChoice.find(choice); followers != byChoice.end()) {
      addDepartures(point, flow, followers->second, depth + 1, departures);
    } else if (flow.canFinish(isSelect ? shared.back().block : successors[choice])) {
      logic::Trace& departure = departures.emplace_back();
      departure.path.complete = false;
      departure.decisions.assign(shared.begin(), shared.end());
      departure.decisions.back().taken = choice;
    }
  }
}

} // namespace

std::vector<logic::Trace> unseenPaths(const model::Point& point, const ControlFlow& flow,
                                      std::span<const logic::Trace* const> taken,
                                      const logic::StillHolds& stillHolds) {
  if (point.imported || point.blocks.empty() || !flow.canFinish(0)) return {};
  const bool coarse = std::ranges::any_of(taken, [](const auto* t) { return !t->path.complete; });
  if (!coarse && flow.waysToFinish(0) <= kMostReplayedPaths)
    return wholePaths(point, flow, taken, stillHolds);
  std::vector<logic::Trace> departures;
  addDepartures(point, flow, taken, 0, departures);
  return departures;
}

} // namespace tacit::infer
