// `weigh` has 1,024 paths, so a profile keeps only the start of each.
static volatile int sink;
static void touch(int bit) { sink = bit; }

#define STEP(bit) if (x >> (bit) & 1) touch(bit)

int weigh(int x) {
  STEP(0); STEP(1); STEP(2); STEP(3); STEP(4); STEP(5); STEP(6); STEP(7); STEP(8); STEP(9);
  return 3 * x + 1;
}

int main(void) {
  for (int x = 0; x < 1024; x++) weigh(x);
}
