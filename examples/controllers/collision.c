#include "collision.h"

enum {
  LOWEST_ALTITUDE = -1000,
  HIGHEST_ALTITUDE = 60000,
  FASTEST_RATE = 170,
  LONGEST_RANGE = 80000,
  FASTEST_CLOSING = 2000,
  LOWEST_FOR_ADVICE = 1000,
  LOWEST_FOR_DESCENT = 1100,
  LOWEST_FOR_FAST_DESCENT = 1450,
  LOOK_AHEAD_SECONDS = 16,
  ESCAPE_RATE = 25,
  CROSSING_BIAS = 100,
  MOST_REVERSALS = 1,
};

struct aircraft own, intruder;
int range;
int closing_speed;
int height_above_ground;
bool intruder_reports_altitude;
bool intruder_is_equipped;
bool at_ceiling;
enum sense intruder_sense;
enum advisory last_advisory;
int reversals;

// By sensitivity level.
static const int kProtectedRange[] = {1200, 2100, 3300, 4900};
static const int kThreatHeight[] = {600, 600, 700, 800};
static const int kSafeHeight[] = {300, 350, 400, 600};

static bool is_plausible(const struct aircraft* craft) {
  if (craft->altitude < LOWEST_ALTITUDE || craft->altitude > HIGHEST_ALTITUDE) return false;
  return craft->rate >= -FASTEST_RATE && craft->rate <= FASTEST_RATE;
}

static bool track_is_valid(void) {
  if (range < 0 || range > LONGEST_RANGE) return false;
  if (closing_speed < -FASTEST_CLOSING || closing_speed > FASTEST_CLOSING) return false;
  return is_plausible(&own) && is_plausible(&intruder);
}

static int sensitivity_level(int altitude) {
  if (altitude < 5000) return 0;
  if (altitude < 10000) return 1;
  if (altitude < 20000) return 2;
  return 3;
}

static int distance(int from, int to) {
  if (from > to) return from - to;
  return to - from;
}

static int projected(int altitude, int rate) { return altitude + (rate * LOOK_AHEAD_SECONDS); }

static bool is_converging(int level) {
  if (range <= kProtectedRange[level]) return true;
  if (closing_speed <= 0) return false;
  return range - kProtectedRange[level] <= closing_speed * 32;
}

static bool is_threat(int level) {
  if (distance(own.altitude, intruder.altitude) < kThreatHeight[level]) return true;
  const int own_later = projected(own.altitude, own.rate);
  const int intruder_later = projected(intruder.altitude, intruder.rate);
  return distance(own_later, intruder_later) < kThreatHeight[level];
}

// How far the aircraft will be on the right side of the intruder if the pilot obeys.
static int separation(enum sense sense) {
  const int intruder_later = projected(intruder.altitude, intruder.rate);
  if (sense == UPWARD) return projected(own.altitude, ESCAPE_RATE) - intruder_later;
  return intruder_later - projected(own.altitude, -ESCAPE_RATE);
}

static enum sense sense_of(enum advisory advisory) {
  switch (advisory) {
  case CLIMB:
  case CLIMB_FAST: return UPWARD;
  case DESCEND:
  case DESCEND_FAST: return DOWNWARD;
  default: return NO_SENSE;
  }
}

static enum sense choose_sense(void) {
  if (intruder_is_equipped) {
    if (intruder_sense == UPWARD) return DOWNWARD;
    if (intruder_sense == DOWNWARD) return UPWARD;
  }
  // Pilots distrust advice to cross the other aircraft's altitude.
  const int bias = own.altitude >= intruder.altitude ? CROSSING_BIAS : -CROSSING_BIAS;
  return separation(UPWARD) + bias >= separation(DOWNWARD) ? UPWARD : DOWNWARD;
}

static enum sense limit_reversals(enum sense wanted) {
  const enum sense before = sense_of(last_advisory);
  if (before == NO_SENSE || before == wanted) return wanted;
  if (reversals >= MOST_REVERSALS) return before;
  reversals++;
  return wanted;
}

static enum advisory strength_for(enum sense sense, int level) {
  const bool is_enough = separation(sense) >= kSafeHeight[level];
  if (sense == UPWARD) {
    if (at_ceiling) return LEVEL_OFF;
    return is_enough ? CLIMB : CLIMB_FAST;
  }
  if (height_above_ground < LOWEST_FOR_DESCENT) return LEVEL_OFF;
  if (is_enough || height_above_ground < LOWEST_FOR_FAST_DESCENT) return DESCEND;
  return DESCEND_FAST;
}

static enum advisory assess(void) {
  if (!track_is_valid()) return CLEAR;
  const int level = sensitivity_level(own.altitude);
  if (!is_converging(level)) return CLEAR;
  if (!intruder_reports_altitude) return TRAFFIC;
  if (!is_threat(level)) return CLEAR;
  if (height_above_ground < LOWEST_FOR_ADVICE) return TRAFFIC;
  return strength_for(limit_reversals(choose_sense()), level);
}

enum advisory advise(void) {
  const enum advisory advisory = assess();
  if (advisory == CLEAR) reversals = 0;
  last_advisory = advisory;
  return advisory;
}
