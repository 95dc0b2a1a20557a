#include "localize/screener.h"

#include "base/choices.h"

#include <algorithm>
#include <utility>

namespace tacit::localize {
namespace {

constexpr std::uint32_t kRunsToSettle = 8;
constexpr std::size_t kMostSettledValues = 16;

ClassRuns& runsOfClass(std::vector<ClassRuns>& classes, unsigned valueClass) {
  const auto id = static_cast<std::uint8_t>(valueClass);
  const auto place = std::ranges::lower_bound(classes, id, {}, &ClassRuns::valueClass);
  if (place != classes.end() && place->valueClass == id) return *place;
  return *classes.insert(place, {.valueClass = id});
}

bool isExactClass(unsigned valueClass) {
  return valueClass >= wire::kFirstExactClass && valueClass <= wire::kLastExactClass;
}

std::pair<std::int64_t, std::int64_t> boundsOfRealClass(unsigned valueClass) {
  const std::int64_t away = std::abs(std::int64_t{valueClass} - wire::kClassOfRealZero);
  if (away == 0) return {0, 0};
  const std::int64_t power = std::int64_t{1} << wire::kFractionBits;
  const std::int64_t least = away == 1 ? 1 : (wire::kLeastExponent + away - 1) * power;
  const std::int64_t most =
      away >= wire::kClassOfRealZero ? INT64_MAX : ((wire::kLeastExponent + away) * power) - 1;
  return valueClass < wire::kClassOfRealZero ? std::pair(-most, -least) : std::pair(least, most);
}

} // namespace

Screeners parseScreeners(std::string_view list) {
  Screeners chosen;
  for (const std::string& word : chosenAmong("--screeners", list, {"range", "bitmask", "bloom"}))
    chosen = chosen | Screeners{word == "range", word == "bitmask", word == "bloom"};
  return chosen;
}

wire::Screen screenOf(std::int64_t value) {
  const auto bits = static_cast<wire::Word>(value);
  wire::Screen screen{
      .highest = wire::biased(value), .lowest = ~wire::biased(value), .ones = bits, .zeros = ~bits};
  const auto set = [](wire::Bits256& set, unsigned bit) {
    set[bit / 64] |= wire::Word{1} << (bit % 64);
  };
  for (const unsigned bit : wire::bloomBitsOf(value)) set(screen.bloom, bit);
  set(screen.classes, wire::classOf(value));
  return screen;
}

void widen(wire::Screen& screen, const wire::Screen& other) {
  screen.highest = std::max(screen.highest, other.highest);
  screen.lowest = std::max(screen.lowest, other.lowest);
  screen.ones |= other.ones;
  screen.zeros |= other.zeros;
  for (std::size_t i = 0; i < screen.bloom.size(); ++i) {
    screen.bloom[i] |= other.bloom[i];
    screen.classes[i] |= other.classes[i];
  }
}

std::pair<std::int64_t, std::int64_t> SiteValues::boundsOf(unsigned valueClass) const {
  if (holdsReals) return boundsOfRealClass(valueClass);
  if (isExactClass(valueClass)) {
    const std::int64_t value = wire::kLeastExact + (valueClass - wire::kFirstExactClass);
    return {value, value};
  }
  const bool isNegative = valueClass < wire::kFirstExactClass;
  const unsigned zeros = isNegative ? valueClass + 1 : wire::kLastExactClass + 57 - valueClass;
  const std::int64_t most = INT64_MAX >> (std::clamp(zeros, 1U, 63U) - 1);
  const std::int64_t least = (most / 2) + 1;
  return isNegative ? std::pair(~most, ~least) : std::pair(least, most);
}

void SiteValues::addRun(const wire::Screen& screen, bool failed) {
  reached.count(failed);
  if (!failed) widen(trained, screen);
  for (unsigned word = 0; word < screen.classes.size(); ++word)
    for (wire::Word bits = screen.classes[word]; bits != 0; bits &= bits - 1)
      runsOfClass(classes, (64 * word) + std::countr_zero(bits)).seen.count(failed);
  runsOfClass(classes, classOf(lowestOf(screen))).lowest.count(failed);
  runsOfClass(classes, classOf(highestOf(screen))).highest.count(failed);
}

void SiteValues::merge(const SiteValues& other) {
  reached += other.reached;
  widen(trained, other.trained);
  for (const ClassRuns& added : other.classes) {
    ClassRuns& runs = runsOfClass(classes, added.valueClass);
    runs.seen += added.seen;
    runs.lowest += added.lowest;
    runs.highest += added.highest;
  }
}

const ClassRuns* SiteValues::classWith(std::int64_t value) const {
  const auto id = static_cast<std::uint8_t>(classOf(value));
  const auto place = std::ranges::lower_bound(classes, id, {}, &ClassRuns::valueClass);
  return place != classes.end() && place->valueClass == id ? &*place : nullptr;
}

Screeners SiteValues::violatedBy(const wire::Screen& screen) const {
  if (reached.passed == 0) return {};
  wire::Screen both = trained;
  widen(both, screen);
  return {.range = both.highest != trained.highest || both.lowest != trained.lowest,
          .bitmask = both.ones != trained.ones || both.zeros != trained.zeros,
          .bloom = both.bloom != trained.bloom};
}

Screeners SiteValues::trusted() const {
  const bool isSettled =
      reached.passed >= kRunsToSettle && rareClasses() == 0 &&
      std::cmp_less_equal(std::ranges::count_if(
                              classes, [](const ClassRuns& each) { return each.seen.passed > 0; }),
                          kMostSettledValues) &&
      lowestOf(trained) >= wire::kLeastExact && highestOf(trained) <= wire::kMostExact;
  return {.range = true, .bitmask = isSettled, .bloom = isSettled};
}

unsigned SiteValues::rareClasses() const {
  return std::ranges::count_if(classes,
                               [](const ClassRuns& each) { return each.seen.passed == 1; });
}

} // namespace tacit::localize
