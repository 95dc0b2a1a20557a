/* <tacit/enforce.h>: lets a program built with --tacit-enforce decide what a violation does. */
#ifndef TACIT_ENFORCE_H
#define TACIT_ENFORCE_H

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */

/* The strings last until the handler returns. */
struct tacit_violation {
  const char* function;
  const char* file;
  unsigned line;
  /* As in the spec: "ensures when n > 0: return == 36 * n". */
  const char* invariant;
  /* The id that `tacit show` and `tacit check` give it. */
  const char* id;
  /* "return = 35, n = 1". */
  const char* values;
  /* How often this check has failed, this time included. */
  unsigned count;
};

enum tacit_action {
  /* Report it, and do as TACIT_ON_VIOLATION says. */
  TACIT_DEFAULT,
  /* Go on, and print nothing. */
  TACIT_CONTINUE,
  /* Report it and abort. */
  TACIT_ABORT
};

/* Define this in the program to be told of each violation, on the thread where it happens. It must
 * return or end the process. Violations in the code that it calls are ignored. */
__attribute__((visibility("default"))) enum tacit_action
tacit_on_violation(const struct tacit_violation* violation);

/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
