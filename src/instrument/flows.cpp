#include "instrument/flows.h"

namespace tacit::instrument {

Flow Flows::fresh() { return parents_.emplace_back(static_cast<Flow>(parents_.size())); }

Flow Flows::of(Source source, std::uint64_t identity) {
  const auto [entry, isNew] = named_.try_emplace({source, identity});
  if (isNew) entry->second = fresh();
  return entry->second;
}

Flow Flows::find(Flow flow) {
  while (parents_[flow] != flow) flow = parents_[flow] = parents_[parents_[flow]];
  return flow;
}

Flow Flows::unite(Flow a, Flow b) {
  if (a == kNoFlow) return b;
  if (b != kNoFlow) {
    const Flow root = find(a);
    parents_[find(b)] = root;
  }
  return a;
}

void Flows::resolve(model::Point& point) {
  std::map<Flow, model::Comparability> numbers;
  const auto renumber = [&](model::Comparability& node) {
    if (node < 0) return;
    node = numbers.try_emplace(find(node), static_cast<Flow>(numbers.size())).first->second;
  };
  for (model::Column& column : point.columns) renumber(column.comparability);
  for (model::Sequence& sequence : point.sequences) {
    renumber(sequence.elementComparability);
    renumber(sequence.indexComparability);
  }
}

} // namespace tacit::instrument
