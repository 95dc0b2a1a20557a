// The arrays, strings, containers and lists that a function's own code walks.
#pragma once

#include "instrument/sequence_route.h"
#include "wire/sequence.h"

namespace tacit::instrument {

struct Walk {
  /// To an array or a container, or to a pointer to the first element.
  Route route;
  /// All but the column and the key bit.
  model::Sequence description;
  wire::SequenceShape shape{};
  /// For a C array: the integer that counts its elements, or else their fixed number.
  std::optional<Route> length;
  std::uint64_t extent = 0;
  std::optional<Container> container;
  /// The instructions that show the sequence to be one, and those that may change it.
  std::vector<const Instruction*> uses;
  std::vector<const Instruction*> writes;
  /// For an array that holds no data until the code fills it: the store that does, and its index if
  /// that counts the elements that are done.
  const Instruction* filling = nullptr;
  std::optional<Route> filledUpTo;
  /// The memory that a length which is no variable depends on.
  AliasClass lengthAlias;

  bool hasLength() const {
    return shape.kind != wire::SequenceShape::Kind::Array || length || extent != 0 || container;
  }
  /// Says whether `element` is a scalar that a tail can hold.
  bool setElement(const DIType* element);
};

/// Each of these adds the walks of one kind. A route has at most one walk: the first.
void findArrays(Subject& subject, std::vector<Walk>& walks);
void findStrings(Subject& subject, std::vector<Walk>& walks);
void findContainers(Subject& subject, std::vector<Walk>& walks);
void findLists(Subject& subject, std::vector<Walk>& walks);

/// Adds `walk`, or if its route has one of the same kind, adds to that.
void addWalk(std::vector<Walk>& walks, Walk walk);

/// `route` and, if it is a local pointer, what that is set to.
std::vector<Route> withSources(Subject& subject, const Route& route);

} // namespace tacit::instrument
