#include "shared.h"

static int scale(int x) { return 5 - 3 * x; }

int other(int x) { return scale(x) + owed(&(struct account){x}); }
