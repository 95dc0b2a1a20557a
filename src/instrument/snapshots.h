// Fixed columns for variables, and for the scalars in an object.
#pragma once

#include "instrument/draft.h"
#include "instrument/places.h"

namespace tacit::instrument {

using Time = model::Column::Time;
using ValueReader = std::function<Value*(ProbeSite&)>;

/// How safe it is to read an object.
enum class Guard : std::uint8_t {
  None,    ///< A global or a local.
  Faults,  ///< Behind a pointer, which may be anything.
  AndFrees ///< Behind a pointer that may also have been freed during the call.
};

/// The scalars and container lengths in `object`, in order, leaving out unions and long arrays.
/// `pointer` is the flow of its address.
std::vector<Cell> cellsOf(Subject& subject, const Place& object, Flow pointer = kNoFlow);
/// Whether one word can be had from it.
bool isReadable(const Cell& cell);

/// `read` gives the address of the object that holds the cells.
ColumnGroup cellGroup(Time time, std::vector<Cell> cells, const Value* root, ValueReader read,
                      Guard guard);
/// The cells of a global, or of a variable in memory.
ColumnGroup directGroup(Time time, std::vector<Cell> cells, Value* root);
ColumnGroup valueGroup(model::Column column, ValueReader read);
/// The current value of a scalar variable.
ColumnGroup variableGroup(Subject& subject, Draft& draft, Time time, const Variable& variable);

} // namespace tacit::instrument
