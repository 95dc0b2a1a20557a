// Arithmetic that wraps says so, at every width, and a NaN takes the path that it really took.
// RUN: %contracts -O0 | FileCheck %s
// RUN: %contracts -O2 | FileCheck %s
#include <math.h>
#include <stdint.h>
#include <stdio.h>

// CHECK-LABEL: add8(
// CHECK: return == (uint8_t)(a + b)
uint8_t add8(uint8_t a, uint8_t b) { return a + b; }

// CHECK-LABEL: add32(
// CHECK: return == (uint32_t)(a + b)
uint32_t add32(uint32_t a, uint32_t b) { return a + b; }

// CHECK-LABEL: mix64(
// CHECK: return == (uint64_t)(11400714819323198485 * a + 1)
uint64_t mix64(uint64_t a) { return a * 0x9e3779b97f4a7c15u + 1; }

// CHECK-LABEL: high(
// CHECK: return == {{.*}}(a * b) >> 64
uint64_t high(uint64_t a, uint64_t b) { return (unsigned __int128)a * b >> 64; }

// CHECK-LABEL: next128(
// CHECK: return == a + 3
__int128 next128(__int128 a) { return a + 3; }

// A value that does not fit a word is absent. Its low word alone would say `return == a`.
// CHECK-NOT: return == a{{$}}
__int128 far128(long a) { return a + ((__int128)1 << 64); }

// CHECK-LABEL: below(
// CHECK: when (uint32_t)a < b
// CHECK-NEXT: return == 1
int below(int a, unsigned b) { return a < b ? 1 : 2; }

// CHECK-LABEL: shifted(
// CHECK: (a >> 3) + ((uint32_t)a >> 28)
int shifted(int a) { return (a >> 3) + ((unsigned)a >> 28); }

// CHECK-LABEL: sign(
// CHECK: when !(x < 0.0) && !(x >= 0.0)
// CHECK-NEXT: return == 0
int sign(double x) {
  if (x < 0) return -1;
  if (x >= 0) return 1;
  return 0;
}

// CHECK-LABEL: half(
// CHECK: return == (float)(x * 0.5)
float half(float x) { return x * 0.5f; }

// CHECK-LABEL: gap(
// CHECK: return == to - from
long gap(const int *from, const int *to) { return to - from; }

int main(void) {
  static int cells[100];
  uint64_t sum = 0, seed = 1;
  for (int i = 0; i < 120; i++) {
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    const int small = i * 37 % 101 - 50;
    sum += add8(seed >> 20, seed >> 40) + add32(seed >> 8, seed >> 32) + mix64(seed);
    sum += high(seed, seed >> 7) + (uint64_t)next128(small) + (uint64_t)far128(small);
    sum += below(small, i % 40) + shifted(small * 1000) + sign(i % 3 ? small * 0.25 : NAN);
    sum += (int)half(small * 1.1f) + gap(cells + i % 17, cells + i * 7 % 100);
  }
  printf("%llu\n", (unsigned long long)sum);
}
