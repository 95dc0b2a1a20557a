#pragma once

#include <unistd.h>
#include <utility>

namespace tacit::collect {

/// Owns a file descriptor, or holds -1.
class Descriptor {
public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }

private:
  int number_;
};

/// Takes a system call's result. Throws `Error` with `errno` if that is negative. Stays clear of
/// the standard streams' numbers, which a child would otherwise take for its own.
Descriptor checkedDescriptor(long result, const char* purpose);

} // namespace tacit::collect
