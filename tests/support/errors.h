#pragma once

#include "base/error.h"

#include <string>

namespace tacit::test {

/// The message of the `Error` that `action` throws, or "no error".
template <typename Action>
std::string errorOf(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

} // namespace tacit::test
