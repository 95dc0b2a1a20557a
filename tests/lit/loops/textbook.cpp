// Five loops whose invariants every textbook gives, four of which need a quantifier.
// RUN: %contracts -O0 | FileCheck %s

#include <cstdio>
#include <vector>

// CHECK-LABEL: loop 1 of divide
// CHECK-DAG: z <= w
// CHECK-LABEL: loop 2 of divide
// CHECK-DAG: y == q * w + r
// CHECK-DAG: r < w
// CHECK-DAG: z <= w
int divide(int y, int z) {
  int r = y, q = 0, w = z;
  while (w <= y) w *= 2;
  while (w > z) {
    q *= 2;
    w /= 2;
    if (w <= r) {
      r -= w;
      ++q;
    }
  }
  return q;
}

// CHECK-LABEL: loop 1 of maximum
// CHECK-DAG: i > 0
// CHECK-DAG: i <= n
// CHECK-DAG: forall(k, 0, i, a[k] <= m)
// CHECK-DAG: exists(k, 0, i, a[k] == m)
int maximum(const int* a, int n) {
  int m = a[0];
  for (int i = 1; i < n; ++i)
    if (a[i] > m) m = a[i];
  return m;
}

// CHECK-LABEL: loop 1 of indexOf
// CHECK-DAG: i <= len(a)
// CHECK-DAG: forall(k, 0, i, a[k] != v)
// CHECK: when found
// CHECK-NEXT: invariant a[i] == v
int indexOf(const std::vector<int>& a, int v) {
  bool found = false;
  std::size_t i = 0;
  while (i < a.size() && !found) {
    if (a[i] == v)
      found = true;
    else
      ++i;
  }
  return found ? static_cast<int>(i) : -1;
}

struct Cell {
  int item;
  Cell* right;
};

// CHECK-LABEL: loop 1 of reverse
// CHECK-DAG: old(len(first)) == len(tail) + len(done)
// CHECK-DAG: forall(k, 0, len(tail), tail[k] == old(first)[old(len(first)) - len(tail) + k])
// CHECK-DAG: forall(k, 0, len(done), done[k] == old(first)[len(done) - 1 - k])
Cell* reverse(Cell* first) {
  Cell* tail = first;
  Cell* done = nullptr;
  while (tail != nullptr) {
    Cell* next = tail->right;
    tail->right = done;
    done = tail;
    tail = next;
  }
  return done;
}

// CHECK-LABEL: loop 1 of stackHas
// CHECK-DAG: old(len(s)) == len(s) + len(temp)
// CHECK-DAG: forall(k, 0, len(s), s[k] == old(s[k]))
// CHECK-DAG: forall(k, 0, len(temp), temp[k] == old(s)[old(len(s)) - 1 - k])
// CHECK: when found
// CHECK-NEXT: exists(k, 0, len(temp), temp[k] == v)
// CHECK: when !found
// CHECK-NEXT: forall(k, 0, len(temp), temp[k] != v)
// CHECK-LABEL: loop 2 of stackHas
// CHECK-DAG: old(len(s)) == len(temp) + len(s)
// CHECK-DAG: forall(k, 0, len(s), s[k] == old(s[k]))
// CHECK-DAG: forall(k, 0, len(temp), temp[k] == old(s)[old(len(s)) - 1 - k])
bool stackHas(std::vector<int>& s, int v) {
  bool found = false;
  std::vector<int> temp;
  while (!s.empty() && !found) {
    const int top = s.back();
    s.pop_back();
    temp.push_back(top);
    if (top == v) found = true;
  }
  while (!temp.empty()) {
    s.push_back(temp.back());
    temp.pop_back();
  }
  return found;
}

static int below(int limit) {
  static unsigned long state = 1;
  state = state * 6364136223846793005UL + 1442695040888963407UL;
  return static_cast<int>((state >> 33) % limit);
}

int main() {
  long sum = 0;
  for (int round = 0; round < 300; ++round) {
    const int n = 1 + below(12);
    std::vector<int> numbers(n);
    std::vector<Cell> cells(n);
    for (int i = 0; i < n; ++i) {
      numbers[i] = below(30) - 15;
      cells[i] = {numbers[i], i + 1 < n ? &cells[i + 1] : nullptr};
    }
    sum += divide(below(1000), 1 + below(30)) + maximum(numbers.data(), n);
    sum += indexOf(numbers, below(30) - 15) + reverse(cells.data())->item;
    sum += stackHas(numbers, below(30) - 15);
  }
  std::printf("%ld\n", sum);
}
