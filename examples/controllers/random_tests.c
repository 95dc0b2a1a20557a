// random_tests collision|brakes COUNT [wild]
//
// Calls a controller on random sensor values and states. They are plausible ones, unless `wild`
// mixes in the edges of their ranges and values from anywhere in their types.
#include "brakes.h"
#include "collision.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t seed = 1;
static bool is_wild;

static uint32_t random_bits(void) {
  seed = (seed * 6364136223846793005U) + 1442695040888963407U;
  return seed >> 32U;
}

static bool one_in(uint32_t odds) { return random_bits() % odds == 0; }

static int between(int lowest, int highest) {
  if (is_wild && one_in(32)) return (int)random_bits();
  if (is_wild && one_in(16)) {
    const int edges[] = {INT_MIN, INT_MAX, -1, 0, lowest - 1, lowest, highest, highest + 1};
    return edges[random_bits() % 8];
  }
  return lowest + (int)(random_bits() % (uint32_t)(highest - lowest + 1));
}

static int try_collision(void) {
  const int altitude = between(0, 40000);
  own = (struct aircraft){altitude, between(-60, 60)};
  intruder = (struct aircraft){(int)((unsigned)altitude + between(-900, 900)), between(-60, 60)};
  range = between(0, 20000);
  closing_speed = between(-200, 1200);
  height_above_ground = between(0, 6000);
  intruder_reports_altitude = !one_in(8);
  intruder_is_equipped = one_in(2);
  at_ceiling = one_in(8);
  intruder_sense = between(NO_SENSE, DOWNWARD);
  last_advisory = between(CLEAR, LEVEL_OFF);
  reversals = between(0, 1);
  return (int)advise();
}

static int try_brakes(void) {
  brakes.channel = between(0, 1);
  brakes.fault_cycles = between(0, 3);
  brakes.channels_lost = one_in(8);
  brakes.supply = between(NORMAL, EMERGENCY);
  brakes.accumulator = between(0, 3000);
  brakes.phase = between(ROLLING, RECOVERING);
  brakes.phase_cycles = between(0, 6);
  brakes.pressure = between(0, 3000);
  brakes.overheated = one_in(8);
  brakes.wear = between(0, 1000000);
  brakes.warning = between(NO_WARNING, BRAKES_FAILING);
  struct sensors in;
  in.left_pedal = between(0, 100);
  in.right_pedal = between(0, 100);
  in.autobrake = between(AUTO_OFF, AUTO_REJECTED_TAKEOFF);
  in.ground_speed = between(0, 160);
  in.wheel_speed = between(0, 160);
  in.green_pressure = between(1000, 3200);
  in.blue_pressure = between(1000, 3200);
  in.temperature = between(20, 400);
  in.on_ground = !one_in(8);
  in.parking_brake = one_in(8);
  in.channel_fault = one_in(4);
  return brake_cycle(&in);
}

int main(int argc, char** argv) {
  if (argc < 3) {
    fprintf(stderr, "usage: %s collision|brakes COUNT [wild]\n", argv[0]);
    return 2;
  }
  is_wild = argc > 3;
  const bool is_collision = strcmp(argv[1], "collision") == 0;
  long sum = 0;
  for (long left = atol(argv[2]); left > 0; left--)
    sum += is_collision ? try_collision() : try_brakes();
  printf("%ld\n", sum);
  return 0;
}
