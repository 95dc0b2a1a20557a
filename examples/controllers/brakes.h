// One cycle of an aircraft's wheel brakes: two control channels, two hydraulic lines and an
// accumulator, with automatic braking and protection against skids.
#pragma once

#include <stdbool.h>

enum autobrake { AUTO_OFF, AUTO_LOW, AUTO_MEDIUM, AUTO_REJECTED_TAKEOFF };
enum supply { NORMAL, ALTERNATE, EMERGENCY };
enum skid_phase { ROLLING, RELEASING, RECOVERING };
enum warning {
  NO_WARNING,
  SERVICE_DUE,
  NO_AUTOBRAKE,
  BRAKES_HOT,
  NO_SKID_PROTECTION,
  BRAKES_FAILING
};

// Pedals are in percent, speeds in knots, pressures in psi and temperatures in degrees Celsius.
struct sensors {
  int left_pedal;
  int right_pedal;
  enum autobrake autobrake;
  int ground_speed;
  int wheel_speed;
  int green_pressure;
  int blue_pressure;
  int temperature;
  bool on_ground;
  bool parking_brake;
  bool channel_fault;
};

struct brakes {
  int channel;
  int fault_cycles;
  bool channels_lost;
  enum supply supply;
  int accumulator;
  enum skid_phase phase;
  int phase_cycles;
  int pressure;
  bool overheated;
  int wear;
  enum warning warning;
};

extern struct brakes brakes;

// Gives the pressure at the brake.
int brake_cycle(const struct sensors* in);
