#include <setjmp.h>
#include <stdarg.h>

static jmp_buf escape;
static _Thread_local int calls;

static int sum(int count, ...) {
  va_list numbers;
  va_start(numbers, count);
  int total = 0;
  while (count-- > 0) total += va_arg(numbers, int);
  va_end(numbers);
  return total;
}

static void give_up(int code) { longjmp(escape, code + calls++); }

__attribute__((visibility("default"))) int jump(void) {
  if (setjmp(escape) == 0) give_up(1);
  return sum(3, 2, 3, calls);
}

__attribute__((visibility("default"))) int interpret(int rounds) {
  static void* const labels[] = {&&add, &&done};
  int total = 0;
  int i = 0;
add:
  total += i++;
  goto* labels[i == rounds];
done:
  return total;
}
