// Classic algorithms whose loops keep polynomial equalities. Each is found from the runs alone.
// RUN: %contracts -O0 | FileCheck %s
// What speaks only of variables that a loop does not change needs `--all`.
// RUN: tacit show %profile --all cohendiv dijkstra egcd2 egcd3 hard | FileCheck %s --check-prefix=ALL
// RUN: tacit show %profile egcd | FileCheck %s --check-prefix=MINIMAL
// MINIMAL-LABEL: loop 1 of egcd
// MINIMAL-NOT: *
// MINIMAL: p * s == q * r + 1
// MINIMAL-NOT: *
// MINIMAL: a == x * p + y * r
// MINIMAL-NOT: *
// MINIMAL: b == x * q + y * s
// MINIMAL-NOT: *

#include <stdio.h>

// CHECK-LABEL: loop 1 of bresenham
// CHECK-DAG: 2 * X * y + X + v == 2 * Y * x + 2 * Y
long bresenham(long X, long Y) {
  long v = 2 * Y - X, x = 0, y = 0;
  while (x <= X) {
    if (v < 0) {
      v += 2 * Y;
    } else {
      v += 2 * (Y - X);
      y++;
    }
    x++;
  }
  return y;
}

// CHECK-LABEL: cohencu(
// CHECK-DAG: return == a * a * a
// CHECK-LABEL: loop 1 of cohencu
// CHECK-DAG: z == 6 * n + 6
// CHECK-DAG: y == 3 * n * n + 3 * n + 1
// CHECK-DAG: x == n * n * n
long cohencu(long a) {
  long n = 0, x = 0, y = 1, z = 6;
  while (n < a) {
    n++;
    x += y;
    y += z;
    z += 6;
  }
  return x;
}

// CHECK-LABEL: loop 1 of cohendiv
// CHECK-DAG: x == y * q + r
// CHECK-DAG: b == y * a
// CHECK-LABEL: loop 2 of cohendiv
// CHECK-DAG: b == y * a
// CHECK-DAG: b <= r
// ALL-LABEL: loop 2 of cohendiv
// ALL-DAG: x == y * q + r
long cohendiv(long x, long y) {
  long q = 0, r = x, a = 0, b = 0;
  while (r >= y) {
    a = 1;
    b = y;
    while (r >= 2 * b) {
      a *= 2;
      b *= 2;
    }
    r -= b;
    q += a;
  }
  return q;
}

// ALL-LABEL: loop 1 of dijkstra
// ALL-DAG: p == 0
// ALL-DAG: {{r == n|n == r}}
// CHECK-LABEL: loop 2 of dijkstra
// CHECK-DAG: n * q == p * p + q * r
long dijkstra(long n) {
  long p = 0, q = 1, r = n;
  while (q <= n) q *= 4;
  while (q != 1) {
    q /= 4;
    long h = p + q;
    p /= 2;
    if (r >= h) {
      p += q;
      r -= h;
    }
  }
  return p;
}

// CHECK-LABEL: loop 2 of divbin
// CHECK-DAG: A == q * b + r
// CHECK-DAG: r >= 0
long divbin(long A, long B) {
  long q = 0, r = A, b = B;
  while (r >= b) b *= 2;
  while (b != B) {
    q *= 2;
    b /= 2;
    if (r >= b) {
      q++;
      r -= b;
    }
  }
  return q;
}

// CHECK-LABEL: loop 1 of egcd
// CHECK-DAG: p * s == q * r + 1
// CHECK-DAG: a == x * p + y * r
// CHECK-DAG: b == x * q + y * s
long egcd(long x, long y) {
  long a = x, b = y, p = 1, q = 0, r = 0, s = 1;
  while (a != b) {
    if (a > b) {
      a -= b;
      p -= q;
      r -= s;
    } else {
      b -= a;
      q -= p;
      s -= r;
    }
  }
  return a;
}

// CHECK-LABEL: loop 2 of egcd2
// CHECK-DAG: a == b * k + c
// ALL-LABEL: loop 2 of egcd2
// ALL-DAG: a == x * p + y * r
// ALL-DAG: b == x * q + y * s
long egcd2(long x, long y) {
  long a = x, b = y, p = 1, q = 0, r = 0, s = 1;
  while (b != 0) {
    long c = a, k = 0;
    while (c >= b) {
      c -= b;
      k++;
    }
    a = b;
    b = c;
    long next = p - q * k;
    p = q;
    q = next;
    next = r - s * k;
    r = s;
    s = next;
  }
  return a;
}

// CHECK-LABEL: loop 3 of egcd3
// CHECK-DAG: v == b * d
// ALL-LABEL: loop 3 of egcd3
// ALL-DAG: a == x * p + y * r
// ALL-DAG: b == x * q + y * s
// ALL-DAG: a == b * k + c
long egcd3(long x, long y) {
  long a = x, b = y, p = 1, q = 0, r = 0, s = 1;
  while (b != 0) {
    long c = a, k = 0;
    while (c >= b) {
      long d = 1, v = b;
      while (c >= 2 * v) {
        d *= 2;
        v *= 2;
      }
      c -= v;
      k += d;
    }
    a = b;
    b = c;
    long next = p - q * k;
    p = q;
    q = next;
    next = r - s * k;
    r = s;
    s = next;
  }
  return a;
}

// CHECK-LABEL: loop 1 of fermat1
// CHECK-DAG: u * u + 2 * v == v * v + 4 * A + 2 * u + 4 * r
// CHECK-LABEL: loop 2 of fermat1
// CHECK-DAG: u * u + 2 * v == v * v + 4 * A + 2 * u + 4 * r
// CHECK-LABEL: loop 3 of fermat1
// CHECK-DAG: u * u + 2 * v == v * v + 4 * A + 2 * u + 4 * r
long fermat1(long A, long R) {
  long u = 2 * R + 1, v = 1, r = R * R - A;
  while (r != 0) {
    while (r > 0) {
      r -= v;
      v += 2;
    }
    while (r < 0) {
      r += u;
      u += 2;
    }
  }
  return (u - v) / 2;
}

// CHECK-LABEL: loop 1 of fermat2
// CHECK-DAG: u * u + 2 * v == v * v + 4 * A + 2 * u + 4 * r
long fermat2(long A, long R) {
  long u = 2 * R + 1, v = 1, r = R * R - A;
  while (r != 0) {
    if (r > 0) {
      r -= v;
      v += 2;
    } else {
      r += u;
      u += 2;
    }
  }
  return (u - v) / 2;
}

// CHECK-LABEL: loop 1 of freire1
// CHECK-DAG: a == r * r + 2 * x - r
int freire1(double a) {
  double x = a / 2;
  int r = 0;
  while (x > r) {
    x -= r;
    r++;
  }
  return r;
}

// CHECK-LABEL: loop 1 of freire2
// CHECK-DAG: 4 * s == 12 * r * r + 1
// CHECK-DAG: 4 * a == 4 * r * r * r - 6 * r * r + 4 * x + 3 * r - 1
int freire2(float a) {
  float x = a, s = 3.25f;
  int r = 1;
  while (x > s) {
    x -= s;
    s += 6 * r + 3;
    r++;
  }
  return r;
}

// CHECK-LABEL: loop 1 of geo1
// CHECK-DAG: y == z * x - x + 1
long geo1(long z, long k) {
  long x = 1, y = z;
  for (long c = 1; c < k; c++) {
    x = x * z + 1;
    y *= z;
  }
  return x;
}

// CHECK-LABEL: loop 1 of geo2
// CHECK-DAG: z * x + 1 == z * y + x
long geo2(long z, long k) {
  long x = 1, y = 1;
  for (long c = 1; c < k; c++) {
    x = x * z + 1;
    y *= z;
  }
  return x;
}

// CHECK-LABEL: loop 1 of geo3
// CHECK-DAG: z * a * y + x == z * x + a
long geo3(long z, long a, long k) {
  long x = a, y = 1;
  for (long c = 1; c < k; c++) {
    x = x * z + a;
    y *= z;
  }
  return x;
}

// CHECK-LABEL: loop 1 of hard
// CHECK-DAG: d == B * p
// ALL-LABEL: loop 1 of hard
// ALL-DAG: q == 0
// ALL-DAG: {{r == A|A == r}}
// CHECK-LABEL: loop 2 of hard
// CHECK-DAG: A == B * q + r
// CHECK-DAG: d == B * p
long hard(long A, long B) {
  long r = A, d = B, p = 1, q = 0;
  while (r >= d) {
    d *= 2;
    p *= 2;
  }
  while (p != 1) {
    d /= 2;
    p /= 2;
    if (r >= d) {
      r -= d;
      q += p;
    }
  }
  return q;
}

// CHECK-LABEL: loop 1 of knuth
// CHECK-DAG: t * t == t * k
// CHECK-DAG: a * t + d * k == a * k + d * t
// CHECK-DAG: 8 * n == d * d * q - 4 * d * r + 4 * d * k - 2 * d * q + 8 * r
// Tries the odd divisors of n from a, which exceeds twice its cube root, up to its square root s.
long knuth(long n, long a, long s) {
  long d = a, r = n % d, t = 0, k = n % (d - 2), q = 4 * (n / (d - 2) - n / d);
  while (d <= s && r != 0) {
    long next = 2 * r - k + q;
    t = r;
    k = t;
    d += 2;
    if (next < 0) {
      r = next + d;
      q += 4;
    } else if (next < d) {
      r = next;
    } else if (next < 2 * d) {
      r = next - d;
      q -= 4;
    } else {
      r = next - 2 * d;
      q -= 8;
    }
  }
  return d;
}

// CHECK-LABEL: loop 1 of lcm1
// CHECK-DAG: a * b == x * u + y * v
// CHECK-LABEL: loop 2 of lcm1
// CHECK-DAG: a * b == x * u + y * v
// CHECK-LABEL: loop 3 of lcm1
// CHECK-DAG: a * b == x * u + y * v
long lcm1(long a, long b) {
  long x = a, y = b, u = b, v = 0;
  while (x != y) {
    while (x > y) {
      x -= y;
      v += u;
    }
    while (x < y) {
      y -= x;
      u += v;
    }
  }
  return u + v;
}

// CHECK-LABEL: loop 1 of lcm2
// CHECK-DAG: 2 * a * b == x * u + y * v
long lcm2(long a, long b) {
  long x = a, y = b, u = b, v = a;
  while (x != y) {
    if (x > y) {
      x -= y;
      v += u;
    } else {
      y -= x;
      u += v;
    }
  }
  return (u + v) / 2;
}

// CHECK-LABEL: loop 1 of mannadiv
// CHECK-DAG: x == y * q + a + b
long mannadiv(long x, long y) {
  long q = 0, a = 0, b = x;
  while (b != 0) {
    if (a + 1 == y) {
      q++;
      a = 0;
    } else {
      a++;
    }
    b--;
  }
  return q;
}

// CHECK-LABEL: loop 1 of prod4br
// CHECK-DAG: a * b * p + q == x * y
long prod4br(long x, long y) {
  long a = x, b = y, p = 1, q = 0;
  while (a != 0 && b != 0) {
    if (a % 2 == 0 && b % 2 == 0) {
      a /= 2;
      b /= 2;
      p *= 4;
    } else if (b % 2 == 0) {
      a--;
      q += b * p;
    } else if (a % 2 == 0) {
      b--;
      q += a * p;
    } else {
      a--;
      b--;
      q += (a + b + 1) * p;
    }
  }
  return q;
}

// CHECK-LABEL: loop 1 of prodbin
// CHECK-DAG: a * b == x * y + z
long prodbin(long a, long b) {
  long x = a, y = b, z = 0;
  while (y != 0) {
    if (y % 2 == 1) z += x;
    x *= 2;
    y /= 2;
  }
  return z;
}

// CHECK-LABEL: loop 1 of ps2
// CHECK-DAG: 2 * x == y * y + y
long ps2(long k) {
  long x = 0, y = 0;
  for (long c = 0; c < k; c++) {
    y++;
    x += y;
  }
  return x;
}

// CHECK-LABEL: loop 1 of ps3
// CHECK-DAG: 6 * x == 2 * y * y * y + 3 * y * y + y
long ps3(long k) {
  long x = 0, y = 0;
  for (long c = 0; c < k; c++) {
    y++;
    x += y * y;
  }
  return x;
}

// CHECK-LABEL: loop 1 of ps4
// CHECK-DAG: 4 * x == y * y * y * y + 2 * y * y * y + y * y
long ps4(long k) {
  long x = 0, y = 0;
  for (long c = 0; c < k; c++) {
    y++;
    x += y * y * y;
  }
  return x;
}

// CHECK-LABEL: loop 1 of ps5
// CHECK-DAG: 30 * x == 6 * y * y * y * y * y + 15 * y * y * y * y + 10 * y * y * y - y
long ps5(long k) {
  long x = 0, y = 0;
  for (long c = 0; c < k; c++) {
    y++;
    x += y * y * y * y;
  }
  return x;
}

// CHECK-LABEL: loop 1 of ps6
// CHECK-DAG: 12 * x == 2 * y * y * y * y * y * y + 6 * y * y * y * y * y + 5 * y * y * y * y - y * y
long ps6(long k) {
  long x = 0, y = 0;
  for (long c = 0; c < k; c++) {
    y++;
    x += y * y * y * y * y;
  }
  return x;
}

// CHECK-LABEL: loop 1 of sqrt1
// CHECK-DAG: t == 2 * a + 1
// CHECK-DAG: s == a * a + 2 * a + 1
long sqrt1(long n) {
  long a = 0, s = 1, t = 1;
  while (s <= n) {
    a++;
    t += 2;
    s += t;
  }
  return a;
}

static long between(long low, long high) {
  static unsigned long state = 1;
  state = state * 6364136223846793005UL + 1442695040888963407UL;
  return low + (long)(state >> 33) % (high - low + 1);
}

int main(void) {
  unsigned long sum = 0;
  for (int round = 0; round < 300; round++) {
    long big = between(100, 3000), middle = between(1, 400), small = between(1, 40);
    long odd = 2 * between(4, 150) + 1, base = between(2, 20), terms = between(1, 10);
    long n = 2 * between(200000, 500000) + 1, first = 2 * between(101, 140) + 1;
    sum += bresenham(small + between(0, 30), small);
    sum += cohencu(small) + sqrt1(big) + dijkstra(between(0, 100000));
    sum += cohendiv(big, small) + divbin(big, small) + hard(big, small) + mannadiv(middle, small);
    sum += egcd(big, middle) + egcd2(big, middle) + egcd3(big, middle);
    sum += fermat1(odd, sqrt1(odd)) + fermat2(odd, sqrt1(odd)) + knuth(n, first, dijkstra(n));
    sum += freire1(big) + freire2(big);
    sum += geo1(base, terms) + geo2(base, terms) + geo3(base, small, terms);
    sum += lcm1(big, middle) + lcm2(big, middle) + prod4br(big, middle) + prodbin(big, middle);
    sum += ps2(small) + ps3(small) + ps4(small) + ps5(small) + ps6(small);
  }
  printf("%lu\n", sum);
}
