// Which lines a line depends on, among those that a failing run reached. It goes by the names that
// lines mention, so it knows nothing of aliases, and takes all fields of one name for one.
#pragma once

#include "localize/scene.h"

namespace tacit::localize {

/// A number for each line.
using ByLine = std::vector<double>;

class Flow {
public:
  explicit Flow(const Scene& scene);

  /// Passes each line's weight to those that set a variable that it reads, or return what it gets
  /// from a call. The more lines share a weight, the less each gets.
  ByLine feedersOf(const ByLine& weights) const;
  /// Likewise to the conditions and calls that lead to it.
  ByLine guardsOf(const ByLine& weights) const;

private:
  /// Each of `takers` may depend on each of `givers`.
  struct Channel {
    std::vector<LineId> givers;
    std::vector<LineId> takers;

    void pass(const ByLine& weights, ByLine& passed) const;
  };
  /// What kind of thing it carries, in which function if it is local, and the thing's name.
  using Key = std::tuple<model::Mention::Kind, std::uint32_t, std::string_view>;

  void addMentions(LineId id, const Line& line, std::string_view function);
  void addGuards(const Scene& scene);

  std::map<Key, Channel> values_;
  /// By callee, and for each step.
  std::map<std::string_view, Channel> calls_;
  std::vector<Channel> guards_;
};

} // namespace tacit::localize
