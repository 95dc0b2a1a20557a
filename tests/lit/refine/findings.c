// An input that crashes or hangs is a finding and trains nothing. Inputs run in a scratch folder.
// RUN: rm -rf %t.profile %t.dir && mkdir %t.dir && cd %t.dir
// RUN: tacit-cc -O2 %s -o %t && tacit learn %profile -- %t
// DEFINE: %{refine} = tacit refine %profile %t --time-limit 600 --tests %t.tests.c

// RUN: not %{refine} --entry share | FileCheck %s --check-prefix=SHARE
// RUN: tacit why %profile share 'requires parts != 1234567' | not grep falsified
// RUN: %clang -w %t.tests.c -o %t.tests && %t.tests
// RUN: not %t.tests $(sed -n 's/.*{"\(input_[0-9]*\)".*, 1},/\1/p' %t.tests.c | head -1)
// RUN: not %{refine} | FileCheck %s --check-prefix=FUZZ
// RUN: %{refine} --entry spin --timeout 1 | FileCheck %s --check-prefix=SPIN

// RUN: touch %t.dir/precious
// RUN: env KEEP=%t.dir/precious %{refine} --entry litter 2>&1 | FileCheck %s --check-prefix=LITTER
// RUN: ls %t.dir | FileCheck %s --check-prefix=FOLDER --implicit-check-not=litter
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// SHARE: findings.c:[[@LINE+3]] crash: the code divides by zero
// SHARE-NEXT: parts = 1234567
// SHARE-NEXT: killed by SIGFPE
unsigned share(unsigned total, unsigned parts) { return total / (parts - 1234567); }

// FUZZ: findings.c:[[@LINE+4]] crash: the code reads outside its object
// FUZZ-NEXT: size = 4, data = "FUZZ"
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 4 || memcmp(data, "FUZZ", 4) != 0) return 0;
  return data[4] == 1;
}

// SPIN: hang: timed out
// SPIN-NEXT: key = 424242
int spin(int key) {
  while (key == 424242) sleep(1);
  return 0;
}

// LITTER: stopped {{[0-9]+}} input{{s?}} at a call that could have reached outside the scratch folder
// FOLDER: precious
int litter(int key) {
  if (key == 1000) return fopen("litter", "w") != NULL;
  if (key == 2000) return unlink(getenv("KEEP"));
  return 0;
}

int main(void) {
  for (int round = 0; round < 100; round++)
    share(rand(), rand() % 100), spin(rand() % 100), litter(rand() % 100);
}
