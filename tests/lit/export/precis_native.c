// RUN: %learn -O2
// RUN: tacit export %profile --as precis | FileCheck %s

// CHECK:      pick:
// CHECK-NEXT: a,b,mode
// CHECK-NEXT: 0,1,2
// CHECK-NEXT: return:
// CHECK-NEXT: 0,0,0 -> 0,0,0,7
// CHECK-NEXT: 0,0,1 -> 0,2,0,1
// CHECK-NEXT: 0,1,0 -> 1,1,0,0
// CHECK-NEXT: 1,X,X -> 1,-1,0,0
int pick(int a, int b, int mode) {
  if (a > b) return a - b;
  switch (mode) {
  case 0: return a + b;
  case 1: return 2 * b + 1;
  default: return 7;
  }
}

int main(void) {
  int sum = 0;
  for (int n = 0; n < 300; n++) sum += pick(n * 7 % 31, n * 11 % 37, n % 3);
  return sum == 0;
}
