// The places in a module at which events happen. `wire/events.h` tells how they are recorded.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tacit::model {

struct EventSite {
  enum class Role : std::uint8_t {
    Entry,   ///< Its handles are up to two parameters. The function's other sites follow it.
    Exit,    ///< Its second handle is the result.
    Call,    ///< Has no event of its own: it is the place of its callee's.
    Library, ///< Its handles are an argument and the result. It counts as a `Call` if the callee
             ///< turns out to have events of its own.
  };

  enum Trait : std::uint8_t {
    Private = 1,     ///< An entry of a function that no other file can call.
    Releases = 2,    ///< The argument is gone afterwards.
    Makes = 4,       ///< The result is new, whatever was at its address before.
    Moves = 8,       ///< One of the two sites round a `realloc`.
    OfParameter = 16 ///< The argument is the variable of the calling function's first handle.
  };

  Role role = Role::Call;
  std::uint8_t traits = 0;
  /// Of the function or the callee, as the source and as the linker spell it. Empty for an exit and
  /// for a call through a pointer.
  std::string name{};
  std::string symbol{};
  /// Of an entry, the names of the parameters that are handles.
  std::vector<std::string> handles{};
  std::string file{};
  std::uint32_t line = 0;
  /// Equal for the calls of a function that run together or not at all.
  std::uint32_t stretch = 0;

  bool has(Trait trait) const { return (traits & trait) != 0; }
};

/// Has more bytes than there are sites.
std::string encode(const std::vector<EventSite>& sites);
/// Throws `Error` unless the result is well formed, and starts with an entry.
std::vector<EventSite> decodeEventSites(std::string_view bytes);

} // namespace tacit::model
