// A spec is saved, edited and saved again, and then compared with a version that has a regression.
// RUN: rm -f %t.spec
// RUN: %learn -DINCHES=36 && tacit save %profile -o %t.spec
// RUN: tacit diff %t.spec %t.profile | FileCheck %s --check-prefix=SAME
// SAME: No difference

// RUN: tacit why %profile to_inches 'when unit == YARD: return == 36 * n' | FileCheck %s --check-prefix=WHY
// WHY: held

// RUN: printf 'function to_inches\r\n  requires unti <= YARD # by design\r\n' >> %t.spec
// RUN: tacit save %profile -o %t.spec 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: .spec:{{[0-9]+}}:13: warning: {{.*}} did you mean 'unit'?
// TYPO: 1 written by hand
// RUN: FileCheck %s --check-prefix=KEPT < %t.spec
// KEPT: function to_inches(unit, n)
// KEPT: requires unti <= YARD # by design
// KEPT: ensures when unit == YARD: return == 36 * n @

// RUN: sed -i /unti/d %t.spec && %learn -DINCHES=35
// RUN: not tacit diff %t.spec %t.profile | FileCheck %s --check-prefix=DIFF
// DIFF:      changed int to_inches(
// DIFF-NEXT:   - ensures when unit == YARD: return == 36 * n
// DIFF-NEXT:       for n = {{-?[1-9]}}, unit = {{.*}}, the new lines allow return =
// DIFF-NEXT:   + ensures when unit == YARD: return == 35 * n

// A spec with a mistake in it is left as it is.
// RUN: echo 'ensure n' >> %t.spec && cp %t.spec %t.before
// RUN: not tacit save %profile -o %t.spec 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: cmp %t.spec %t.before
// WRONG: unknown keyword 'ensure'; did you mean 'ensures'?

enum unit { INCH, FOOT, YARD };

int to_inches(enum unit unit, int n) {
  if (unit == YARD) return INCHES * n;
  return unit == FOOT ? 12 * n : n;
}

int main(void) {
  int sum = 0;
  for (int i = 0; i < 300; i++) sum += to_inches((enum unit)(i % 3), i * i % 101 - 50);
  return sum == 0;
}
