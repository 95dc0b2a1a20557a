// Restates an entry in the names of another version of the program.
#pragma once

#include "spec/spec.h"

#include <string>

namespace tacit::spec {

/// The `$name`s of a point's columns.
std::map<std::string, Internal> internalsOf(const model::Point& point);
/// An explanation of a `$name` without its line numbers, which would churn.
std::string withoutLineNumbers(std::string_view explanation);

/// `entry` as it would read for `target`: with the spec's renames, renamed parameters mapped by
/// position, and each `$name` by its meaning and nearest position.
Entry carry(const Spec& spec, const Entry& entry, const Entry& target);

/// Whether `carry` finds one of the line's `$name`s by nearness alone.
bool restsOnAGuess(const Line& line, const Entry& entry, const Entry& target);

} // namespace tacit::spec
