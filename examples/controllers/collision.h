// Advises a pilot whether to climb or descend when another aircraft comes close.
#pragma once

#include <stdbool.h>

enum advisory { CLEAR, TRAFFIC, CLIMB, DESCEND, CLIMB_FAST, DESCEND_FAST, LEVEL_OFF };
enum sense { NO_SENSE, UPWARD, DOWNWARD };

// Feet, and feet a second.
struct aircraft {
  int altitude;
  int rate;
};

// The sensors and the data link write these.
extern struct aircraft own, intruder;
extern int range;
extern int closing_speed;
extern int height_above_ground;
extern bool intruder_reports_altitude;
extern bool intruder_is_equipped;
extern bool at_ceiling;
extern enum sense intruder_sense;

// What the controller last said.
extern enum advisory last_advisory;
extern int reversals;

enum advisory advise(void);
