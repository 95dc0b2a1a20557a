#pragma once

struct pair {
  int x, y;
};

typedef int Function(int a, int b, int c, int* p, struct pair* s);

extern Function* const functions[];
extern int g, h;

// With TRACE, a build names the path of each call. Tacit sees the functions without it.
#ifdef TRACE
int mark(int step);
#define TEST(condition) mark(condition)
#define MARK(step) mark(step)
#else
#define TEST(condition) (condition)
#define MARK(step)
#endif
