// Small functions of many kinds, to see how many of their learned contracts a prover bears out.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct point {
  int x, y;
};
struct rect {
  struct point lo, hi;
};
int least, greatest;
static unsigned calls;
int hist[10];
void minmax(int a, int b, int c) {
  least = a;
  greatest = a;
  if (least > b)
    least = b;
  else if (greatest < b)
    greatest = b;
  if (least > c)
    least = c;
  else if (greatest < c)
    greatest = c;
}

void swap(int* a, int* b) {
  int t = *a;
  *a = *b;
  *b = t;
}

void incr_all(int* a, int n) {
  for (int i = 0; i < n; i++) a[i] += 1;
}

void reverse(int* a, int n) {
  int i = 0, j = n - 1;
  while (i < j) {
    int t = a[i];
    a[i] = a[j];
    a[j] = t;
    i++;
    j--;
  }
}

size_t length(const char* s) {
  size_t n = 0;
  while (s[n]) n++;
  return n;
}

int count_pos(const int* a, size_t n) {
  int c = 0;
  for (size_t i = 0; i < n; i++)
    if (a[i] > 0) c++;
  return c;
}

int sum(const int a[], int n) {
  int s = 0;
  for (int i = 0; i < n; ++i) s += a[i];
  return s;
}

int index_of_min(const int* a, int n) {
  int m = 0;
  for (int i = 1; i < n; i++)
    if (a[i] < a[m]) m = i;
  return m;
}

int all_zero(const int* a, int n) {
  int i;
  for (i = 0; i < n; i++)
    if (a[i] != 0) return 0;
  return 1;
}

int lower_bound(const int* a, int n, int v) {
  int lo = 0, hi = n;
  while (lo < hi) {
    int m = lo + (hi - lo) / 2;
    if (a[m] < v)
      lo = m + 1;
    else
      hi = m;
  }
  return lo;
}

int isqrt(int n) {
  int r = 0;
  while ((r + 1) * (r + 1) <= n) r++;
  return r;
}

int gcd(int a, int b) {
  while (b != 0) {
    int t = a % b;
    a = b;
    b = t;
  }
  return a;
}

int countdown(int n) {
  int s = 0;
  while (n > 0) {
    n--;
    s += 2;
  }
  return s;
}

void translate(struct rect* r, int dx) {
  r->lo.x += dx;
  r->hi.x += dx;
}

int width(struct rect r) { return r.hi.x - r.lo.x; }

struct point make_point(int x, int y) {
  struct point p = {x, y};
  return p;
}

void record(int v) {
  calls++;
  if (v >= 0 && v < 10) hist[v]++;
}

int get(const int* p, int d) { return p ? *p : d; }

void divmod(int a, int b, int* q, int* r) {
  if (q) *q = a / b;
  if (r) *r = a % b;
}

double half(double x) { return x < 0 ? 0 : x / 2; }

float larger(float a, float b) { return a > b ? a : b; }

unsigned char low(unsigned x) { return x & 0xff; }

int is_even(int x) { return x % 2 == 0; }

int upper(char c) { return c >= 'a' && c <= 'z' ? c - 32 : c; }

void zero(int* p, int n) {
  for (int* e = p + n; p < e; p++) *p = 0;
}

int max2(int a, int b) { return a > b ? a : b; }

int max3(int a, int b, int c) { return max2(max2(a, b), c); }

void sort2(int* a, int* b) {
  if (*a > *b) swap(a, b);
}

int fact(int n) { return n <= 1 ? 1 : n * fact(n - 1); }

int sign(int x) { return (x > 0) - (x < 0); }

int equal(const int* a, const int* b, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] != b[i]) return 0;
  return 1;
}

void iota(int* a, int n) {
  int i = 0;
  while (i < n) {
    a[i] = i;
    i++;
  }
}

void insertion_sort(int* a, int n) {
  for (int i = 1; i < n; i++) {
    int v = a[i], j = i;
    while (j > 0 && a[j - 1] > v) {
      a[j] = a[j - 1];
      j--;
    }
    a[j] = v;
  }
}

int largest(const int* items, int count) {
  int best = items[0];
  for (int i = 1; i < count; i++)
    if (items[i] > best) best = items[i];
  return best;
}

void copy(int* to, const int* from, int count) {
  for (int i = 0; i < count; i++) to[i] = from[i];
}

int divide(int dividend, int divisor, int* remainder) {
  int quotient = 0;
  int rest = dividend;
  while (rest >= divisor) {
    rest -= divisor;
    quotient++;
  }
  *remainder = rest;
  return quotient;
}

static int between(int low, int high) { return low + rand() % (high - low + 1); }

int main(void) {
  for (int t = 0; t < 1500; t++) {
    int a[12], b[12];
    for (int i = 0; i < 12; i++) {
      a[i] = between(-500, 500);
      b[i] = between(0, 5) ? 0 : between(-9, 9);
    }
    int x = between(-99, 99), y = between(-99, 99), z = between(-99, 99);
    minmax(x, y, z);
    swap(&x, &y);
    incr_all(a, between(0, 12));
    reverse(a, between(0, 12));
    char s[12];
    int n = between(0, 11);
    for (int i = 0; i < n; i++) s[i] = between(97, 122);
    s[n] = 0;
    length(s);
    largest(a, between(1, 12));
    divide(between(0, 200), between(1, 30), &n);
    count_pos(a, between(0, 12));
    sum(a, between(0, 12));
    index_of_min(a, between(1, 12));
    all_zero(b, between(0, 12));
    isqrt(between(0, 900));
    gcd(between(1, 99), between(0, 99));
    countdown(between(0, 30));
    struct rect r = {{x, y}, {z, x}};
    translate(&r, between(-9, 9));
    width(r);
    make_point(x, y);
    record(between(-3, 13));
    get(between(0, 1) ? &x : 0, y);
    divmod(x, between(1, 9), between(0, 1) ? &y : 0, between(0, 1) ? &z : 0);
    half(x / 3.0);
    larger(x / 3.f, y / 7.f);
    low(rand());
    is_even(x);
    upper(between(32, 126));
    max3(x, y, z);
    sort2(&x, &z);
    fact(between(0, 10));
    sign(x);
    n = between(0, 12);
    insertion_sort(a, n);
    lower_bound(a, n, between(-500, 500));
    memcpy(b, a, sizeof a);
    b[between(0, 11)]++;
    equal(a, b, between(0, 12));
    copy(b, a, between(0, 12));
    zero(a, between(0, 12));
    iota(b, between(0, 12));
  }
}
