// AddressSanitizer's handler, installed before ours, gets the program's fault and no other.
// RUN: tacit-cc -O1 -fsanitize=address %s -o %t.exe
// RUN: not tacit learn %profile -- %t.exe 2>&1 | FileCheck %s
// CHECK: AddressSanitizer: SEGV on unknown address 0x000000003000
int get(const int* pointer, int really) { return really ? *pointer : 0; }

int main(void) { return get((int*)0x2000, 0) + get((int*)0x3000, 1); }
