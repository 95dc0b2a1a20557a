// Which values meet in the data flow.
#pragma once

#include "model/point.h"

#include <cstdint>
#include <map>
#include <vector>

namespace tacit::instrument {

using Flow = model::Comparability;
inline constexpr Flow kNoFlow = model::kComparableWithNone;

/// A union-find over the variables, fields and temporaries of one function.
class Flows {
public:
  enum class Source : std::uint8_t { Variable, Field, Length, Pointee, Index, Returned };

  Flow fresh();
  /// The same node for the same arguments.
  Flow of(Source source, std::uint64_t identity);
  /// Either may be `kNoFlow`. Gives a member of the joint class.
  Flow unite(Flow a, Flow b);
  Flow find(Flow flow);

  /// Replaces the nodes in the point's columns by class numbers, in order of appearance.
  void resolve(model::Point& point);

private:
  std::vector<Flow> parents_;
  std::map<std::pair<Source, std::uint64_t>, Flow> named_;
};

} // namespace tacit::instrument
