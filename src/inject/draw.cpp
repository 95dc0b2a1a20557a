#include "inject/draw.h"

#include "base/hash.h"

#include <algorithm>
#include <random>

namespace tacit::inject {

Moments::Moments(std::span<const Trial> faultFree) {
  for (std::uint32_t run = 0; run < faultFree.size(); ++run) {
    for (const auto& [site, count] : faultFree[run].counts) {
      stretches_.push_back({steps_, run, site});
      steps_ += count;
    }
  }
}

Moment Moments::draw(std::uint64_t seed, std::uint64_t fault, std::uint32_t attempt) const {
  // The standard fixes this generator's output, unlike that of its distributions.
  std::mt19937_64 random(mixHash(mixHash(mixHash(1, seed), fault), attempt));
  const std::uint64_t step = random() % steps_;
  const Stretch& stretch =
      *std::prev(std::ranges::upper_bound(stretches_, step, {}, &Stretch::start));
  return {stretch.run, stretch.site, step - stretch.start + 1, random()};
}

} // namespace tacit::inject
