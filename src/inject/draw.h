// Draws the moments at which faults strike: each step of each run is as likely as any other.
#pragma once

#include "inject/station.h"

namespace tacit::inject {

struct Moment {
  std::uint32_t run = 0;
  std::uint32_t site = 0;
  /// The first is 1.
  std::uint64_t execution = 0;
  /// For the choice of the variable and the bit.
  std::uint64_t seed = 0;
};

class Moments {
public:
  /// Some site must have run.
  explicit Moments(std::span<const Trial> faultFree);

  /// Depends on nothing but its arguments and the counts, so any fault can be drawn again alone.
  Moment draw(std::uint64_t seed, std::uint64_t fault, std::uint32_t attempt) const;

private:
  struct Stretch {
    /// How many steps come before it.
    std::uint64_t start = 0;
    std::uint32_t run = 0;
    std::uint32_t site = 0;
  };

  std::vector<Stretch> stretches_;
  std::uint64_t steps_ = 0;
};

} // namespace tacit::inject
