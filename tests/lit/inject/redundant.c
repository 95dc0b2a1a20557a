// The optimiser drops a check that it can prove, unless the spec says `redundant`. It keeps those
// of a `steady` line anyway.
//
// RUN: printf 'tacit spec 1\nfunction twice(n)\n ensures return == (int32_t)(2 * n)\n' > %t.spec
// RUN: tacit-cc -O2 -S --tacit-enforce=%t.spec %s -o - | not grep -e __tacit_violated
// RUN: printf 'redundant\nsteady twice: n\n' >> %t.spec
// RUN: tacit-cc -O2 -S --tacit-enforce=%t.spec %s -o - | FileCheck %s
// CHECK-DAG: __tacit_violated
// CHECK-DAG: call{{.*}}__tacit_unsteady
int twice(int n) { return 2 * n; }
