#include "door.h"

#include <stdlib.h>

struct door {
  int is_open;
  int last_visitor;
};

struct door* door_new(void) { return calloc(1, sizeof(struct door)); }
void door_free(struct door* door) { free(door); }

int door_is_open(const struct door* door) { return door->is_open; }
void door_open(struct door* door) { door->is_open = 1; }
void door_close(struct door* door) { door->is_open = 0; }
void door_knock(struct door* door, int visitor) { door->last_visitor = visitor; }
