// What calls into libraries mean for the order of events.
#pragma once

#include "instrument/ir.h"

namespace tacit::instrument {

struct LibraryEvent {
  enum Trait : std::uint16_t {
    After = 1,        ///< It takes effect on return, as taking a lock does.
    IfZero = 2,       ///< On return, and only if the result is zero.
    Releases = 4,     ///< The argument is gone afterwards.
    Makes = 8,        ///< The result is a new handle.
    Yields = 16,      ///< The result is a handle, perhaps an old one.
    Fills = 32,       ///< On a result of zero, the argument points to a new handle.
    Moves = 64,       ///< The result takes the argument's place.
    YieldsLock = 128, ///< Its second argument is a mutex, which it unlocks and locks again.
    IfTrue = 256,     ///< On return, and only if the result is true.
    Holds = 512,      ///< The argument points to the handle, as a guard does to its mutex.
  };
  static constexpr int kNoHandle = -1;

  std::string name;
  /// The argument that is a handle. One that is an `int` is a file descriptor.
  int handle = kNoHandle;
  unsigned traits = 0;

  bool has(unsigned any) const { return (traits & any) != 0; }
};

/// For the C library, POSIX and a little of C++.
std::optional<LibraryEvent> knownLibraryEvent(StringRef symbol);

/// For any other function that the module only declares. Nothing if it merely computes.
std::optional<LibraryEvent> guessedLibraryEvent(const CallBase& call, const Function& callee);

/// For a call that the C++ library makes for its user: on a mutex, or as a smart pointer.
std::optional<LibraryEvent> delegatedEvent(const Function& caller, const Function& callee);

/// The allocator that a call through a pointer may lead to, by its type.
std::optional<LibraryEvent> allocatorBehind(const CallBase& call);

} // namespace tacit::instrument
