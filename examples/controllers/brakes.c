#include "brakes.h"

enum {
  FULL_PEDAL = 100,
  DEAD_TRAVEL = 5,
  TAKEOVER_PEDAL = 60,
  FULL_PRESSURE = 3000,
  PARKING_PRESSURE = 2100,
  EMERGENCY_PRESSURE = 1000,
  USABLE_PRESSURE = 1500,
  RESTORED_PRESSURE = 2200,
  RISE_PER_CYCLE = 200,
  FALL_PER_CYCLE = 600,
  CHARGE_PER_CYCLE = 20,
  DRAIN_PER_CYCLE = 50,
  TOP_SPEED = 255,
  WALKING_SPEED = 10,
  REJECTED_TAKEOFF_SPEED = 72,
  CYCLES_TO_CONFIRM_FAULT = 3,
  CYCLES_TO_RELEASE = 4,
  CYCLES_TO_RECOVER = 6,
  HOT = 300,
  COOL = 250,
  WORN_OUT = 1000000,
};

struct brakes brakes;

static int clamp(int value, int lowest, int highest) {
  if (value < lowest) return lowest;
  if (value > highest) return highest;
  return value;
}

// The pilot who presses harder has the brakes.
static int pedal_travel(const struct sensors* in) {
  const int left = clamp(in->left_pedal, 0, FULL_PEDAL);
  const int right = clamp(in->right_pedal, 0, FULL_PEDAL);
  return left > right ? left : right;
}

// Gentle at first, for taxiing.
static int pedal_demand(int travel) {
  if (travel <= DEAD_TRAVEL) return 0;
  if (travel <= 50) return 20 * (travel - DEAD_TRAVEL);
  return 900 + (42 * (travel - 50));
}

static int automatic_demand(enum autobrake setting, int speed) {
  if (speed < WALKING_SPEED) return 0;
  switch (setting) {
  case AUTO_LOW: return 900;
  case AUTO_MEDIUM: return 1800;
  case AUTO_REJECTED_TAKEOFF: return speed >= REJECTED_TAKEOFF_SPEED ? FULL_PRESSURE : 0;
  default: return 0;
  }
}

// A fault must last some cycles before the other channel takes over.
static void monitor_channel(bool fault) {
  if (brakes.channels_lost) return;
  if (!fault) {
    brakes.fault_cycles = 0;
    return;
  }
  if (brakes.fault_cycles < CYCLES_TO_CONFIRM_FAULT) {
    brakes.fault_cycles++;
    return;
  }
  brakes.fault_cycles = 0;
  if (brakes.channel == 0)
    brakes.channel = 1;
  else
    brakes.channels_lost = true;
}

// The normal line has to recover well before it is trusted again.
static enum supply choose_supply(int green, int blue) {
  const int needed = brakes.supply == NORMAL ? USABLE_PRESSURE : RESTORED_PRESSURE;
  if (!brakes.channels_lost && green >= needed) return NORMAL;
  if (blue >= USABLE_PRESSURE) return ALTERNATE;
  return EMERGENCY;
}

static int available_pressure(const struct sensors* in) {
  switch (brakes.supply) {
  case NORMAL: return clamp(in->green_pressure, 0, FULL_PRESSURE);
  case ALTERNATE: return clamp(in->blue_pressure, 0, FULL_PRESSURE);
  default: return clamp(brakes.accumulator, 0, EMERGENCY_PRESSURE);
  }
}

static void update_accumulator(int blue, bool is_braking) {
  const int stored = clamp(brakes.accumulator, 0, FULL_PRESSURE);
  if (blue > stored)
    brakes.accumulator = clamp(stored + CHARGE_PER_CYCLE, 0, FULL_PRESSURE);
  else if (brakes.supply == EMERGENCY && is_braking)
    brakes.accumulator = clamp(stored - DRAIN_PER_CYCLE, 0, FULL_PRESSURE);
  else
    brakes.accumulator = stored;
}

// A wheel skids when it turns at less than seven eighths of the aircraft's speed.
static bool is_skidding(int ground_speed, int wheel_speed) {
  if (ground_speed < WALKING_SPEED) return false;
  return 8 * wheel_speed < 7 * ground_speed;
}

static void enter_phase(enum skid_phase phase) {
  brakes.phase = phase;
  brakes.phase_cycles = 0;
}

static void track_skid(bool skidding) {
  switch (brakes.phase) {
  case RELEASING:
    if (!skidding || brakes.phase_cycles >= CYCLES_TO_RELEASE)
      enter_phase(RECOVERING);
    else
      brakes.phase_cycles++;
    break;
  case RECOVERING:
    if (skidding)
      enter_phase(RELEASING);
    else if (brakes.phase_cycles >= CYCLES_TO_RECOVER)
      enter_phase(ROLLING);
    else
      brakes.phase_cycles++;
    break;
  default: enter_phase(skidding ? RELEASING : ROLLING); break;
  }
}

static int protect_from_skid(int demand) {
  if (brakes.phase == RELEASING) return 0;
  if (brakes.phase == RECOVERING) return demand / 2;
  return demand;
}

static void watch_temperature(int temperature) {
  if (temperature > HOT)
    brakes.overheated = true;
  else if (temperature < COOL)
    brakes.overheated = false;
}

// Automatic braking needs the normal line, and yields to a firm push on the pedals.
static int total_demand(const struct sensors* in, int speed) {
  const int travel = pedal_travel(in);
  const int manual = pedal_demand(travel);
  if (brakes.supply != NORMAL || travel >= TAKEOVER_PEDAL) return manual;
  if (brakes.overheated && in->autobrake != AUTO_REJECTED_TAKEOFF) return manual;
  const int automatic = automatic_demand(in->autobrake, speed);
  return automatic > manual ? automatic : manual;
}

// The valve lets pressure out faster than in.
static int slew(int present, int wanted) {
  if (wanted > present + RISE_PER_CYCLE) return present + RISE_PER_CYCLE;
  if (wanted < present - FALL_PER_CYCLE) return present - FALL_PER_CYCLE;
  return wanted;
}

static int wanted_pressure(const struct sensors* in) {
  const int speed = clamp(in->ground_speed, 0, TOP_SPEED);
  // A wheel that is braked as it touches down bursts its tyre.
  if (!in->on_ground) {
    enter_phase(ROLLING);
    return 0;
  }
  if (in->parking_brake && speed < WALKING_SPEED) return PARKING_PRESSURE;
  const int demand = total_demand(in, speed);
  // The accumulator would not last through the releases.
  if (brakes.supply == EMERGENCY) {
    enter_phase(ROLLING);
    return demand;
  }
  track_skid(is_skidding(speed, clamp(in->wheel_speed, 0, TOP_SPEED)));
  return protect_from_skid(demand);
}

// Linings wear with the pressure on them, and faster at speed or when hot.
static void count_wear(int speed) {
  if (brakes.pressure == 0 || speed < WALKING_SPEED) return;
  int wear = brakes.pressure > PARKING_PRESSURE ? 2 : 1;
  if (speed >= REJECTED_TAKEOFF_SPEED) wear += 2;
  if (brakes.overheated) wear += 4;
  brakes.wear = clamp(brakes.wear, 0, WORN_OUT - wear) + wear;
}

// The cockpit shows only the gravest.
static enum warning gravest_warning(void) {
  if (brakes.supply == EMERGENCY) {
    if (brakes.accumulator < EMERGENCY_PRESSURE) return BRAKES_FAILING;
    return NO_SKID_PROTECTION;
  }
  if (brakes.overheated) return BRAKES_HOT;
  if (brakes.supply == ALTERNATE) return NO_AUTOBRAKE;
  if (brakes.channel != 0 || brakes.wear >= WORN_OUT) return SERVICE_DUE;
  return NO_WARNING;
}

int brake_cycle(const struct sensors* in) {
  monitor_channel(in->channel_fault);
  watch_temperature(in->temperature);
  brakes.supply = choose_supply(in->green_pressure, in->blue_pressure);

  const int wanted = clamp(wanted_pressure(in), 0, available_pressure(in));
  brakes.pressure = slew(clamp(brakes.pressure, 0, FULL_PRESSURE), wanted);
  update_accumulator(in->blue_pressure, brakes.pressure > 0);
  count_wear(in->ground_speed);
  brakes.warning = gravest_warning();
  return brakes.pressure;
}
