// A door that must be opened and closed in turn. door.ops lists its operations for `tacit harness`.
#pragma once

struct door* door_new(void);
void door_free(struct door* door);

int door_is_open(const struct door* door);
void door_open(struct door* door);
void door_close(struct door* door);
void door_knock(struct door* door, int visitor);
