// A function without debug information, as the vector intrinsics are, can be hardened and injected.
// RUN: rm -rf %t && mkdir %t && cd %t && printf 'tacit spec 1\nfunction main\n' > tacit.spec
// RUN: tacit-cc -O1 --tacit-enforce=tacit.spec --tacit-harden %s -o hardened && ./hardened
// RUN: tacit-cc -O1 --tacit-inject %s -o injected && tacit inject --faults 10 -- ./injected

__attribute__((nodebug)) static int larger(int a, int b) {
  if (a > b) return a;
  return b;
}

int main(int argc, char** argv) { return larger(argc, 2) - 2; }
