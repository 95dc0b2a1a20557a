// One input in 2^32 takes the branch. What it breaks goes, and its own contract appears.
// RUN: rm -rf %t.profile && tacit-cc -O2 %s -o %t && tacit learn %profile -- %t
// RUN: tacit show %profile settle | FileCheck %s --check-prefix=BEFORE
// RUN: tacit refine %profile %t --entry settle --tests %t.tests.c 2>&1 | FileCheck %s
// RUN: tacit show %profile fee settle | FileCheck %s --check-prefix=AFTER
// RUN: tacit show %profile settle --format json | FileCheck %s --check-prefix=JSON
// RUN: %clang -Wall -Werror %t.tests.c -o %t.tests && %t.tests | FileCheck %s --check-prefix=TESTS
#include <stdint.h>
#include <stdlib.h>

static int alarms;

static uint32_t scramble(uint32_t key) { return (key ^ 0x5bd1e995) * 2654435761u + 12345; }

static int fee(uint32_t account) {
  if (scramble(account) != 0xdeadbeef) return 5;
  alarms = 1;
  return -1;
}

static int settle(uint32_t account) {
  alarms = 0;
  return fee(account);
}

int main(void) {
  int sum = 0;
  for (int i = 0; i < 500; i++) sum += settle(rand());
  return sum != 2500 || alarms != 0;
}

// BEFORE: alarms == 0
// BEFORE-NOT: proved
// CHECK: round 1:
// CHECK: int settle(
// CHECK: refuted ensures alarms == 0
// CHECK-NEXT: by input_{{[0-9]+}}: account = 2571008003
// CHECK: reached a fixed point
// AFTER: int fee(
// AFTER: when $scramble ==
// AFTER-NEXT: return == -1{{.*}}proved
// AFTER: int settle(
// AFTER-NOT: {{^  ensures.*alarms == 0}}
// JSON: "status": "proved"
// JSON-NOT: "status": "likely"
// TESTS: [[N:[0-9]+]] of [[N]] passed
