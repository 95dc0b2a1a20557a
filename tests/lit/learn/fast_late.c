// No function rests in a process's first million calls, so there --fast sees a rare path whole
// however late it comes.
// RUN: %contracts -O2 --learn --fast | FileCheck %s
// CHECK: int hot(int x) {{ *}}{{[0-9],[0-9][0-9][0-9]}} calls, 2 of 2 paths
// CHECK: when x < 0 {{ *}}20 calls

int hot(int x) {
  if (x < 0) return -x;
  return x + 2;
}

int main(void) {
  static volatile int sink;
  for (int i = 0; i < 900000; i++) sink = hot(i > 800000 && i % 5000 == 1 ? -i : i);
}
