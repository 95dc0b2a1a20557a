#pragma once

#include <stdexcept>

namespace tacit {

/// A wrong call or bad input. The message is one line that names the cause and the remedy;
/// `tacit` prints it and exits with status 2.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace tacit
