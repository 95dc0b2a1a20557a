#pragma once

#include "instrument/draft.h"
#include "instrument/sequence_walk.h"

namespace tacit::instrument {

/// Makes the code that copies one sequence to its stage.
class SequenceReader {
public:
  /// What was read. The length is rubbish if it is absent.
  struct Result {
    Value* length = nullptr;
    Value* absent = nullptr;
  };

  /// `start`, if not null, is the value that the route's root is taken to hold. With `mindsFrees`,
  /// memory that the call has freed is absent.
  SequenceReader(const Walk& walk, std::uint32_t stage, Value* start, bool mindsFrees)
      : route_(walk.route), shape_(walk.shape), container_(walk.container), extent_(walk.extent),
        stage_(stage), start_(start), mindsFrees_(mindsFrees) {}

  /// `length` is null unless a column gives it.
  Result read(ProbeSite& site, Value* length) const;
  /// What the latest `read` found.
  Result recall(ProbeSite& site) const;

private:
  class Cursor;

  Route route_;
  wire::SequenceShape shape_;
  std::optional<Container> container_;
  std::uint64_t extent_;
  std::uint32_t stage_;
  Value* start_;
  bool mindsFrees_;
};

} // namespace tacit::instrument
