#include "model/events.h"

#include <utility>

namespace tacit::model {

std::uint32_t StepWriter::begin(Scope scope, std::uint64_t label) {
  Numbers& numbers = numbers_[indexOf(scope)];
  if (numbers.vacant.empty()) numbers.vacant.push_back(numbers.next++);
  const std::uint32_t strand = numbers.vacant.back();
  numbers.vacant.pop_back();
  put({label, strand, 0, scope, EventStep::Op::Begin});
  return strand;
}

void StepWriter::end(Scope scope, std::uint32_t strand) {
  numbers_[indexOf(scope)].vacant.push_back(strand);
  put({0, strand, 0, scope, EventStep::Op::End});
}

void StepWriter::flush() {
  if (used_ != 0) sink_.addSteps(legend_, std::span(batch_).first(std::exchange(used_, 0)));
}

} // namespace tacit::model
