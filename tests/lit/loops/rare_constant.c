// That no element is zero when a search fails is an accident, unless the search is for zero.
// RUN: %contracts | FileCheck %s

// CHECK-LABEL: int find(
// CHECK-NOT: a[k] != 0
int find(const int* a, int n, int v) {
  for (int i = 0; i < n; i++)
    if (a[i] == v) return i;
  return -1;
}

// CHECK-LABEL: int find_zero(
// CHECK: when return < 0
// CHECK-NEXT: forall(k, 0, n, a[k] != 0)
int find_zero(const int* a, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] == 0) return i;
  return -1;
}

int main(void) {
  unsigned state = 1;
  for (int round = 0; round < 200; round++) {
    int a[8];
    for (int i = 0; i < 8; i++) {
      state = state * 1103515245 + 12345;
      a[i] = (int)(state >> 12) - 500000;
    }
    if (round % 6 == 0) a[round / 6 % 5] = 0;
    find(a, 2 + round % 7, round % 2 == 0 ? a[round % 7] : a[0] + 1);
    find_zero(a, 2 + round % 7);
  }
  return 0;
}
