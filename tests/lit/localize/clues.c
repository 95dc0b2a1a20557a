// Faults that the lines' spectra cannot place.
// RUN: tacit-cc -O1 %s -o %t.exe -lm
// DEFINE: %{rank} = not tacit learn %profile --fresh --record all --each %t.runs && \
// DEFINE:   tacit localize %profile --exclude main --top 1 | FileCheck %s --check-prefix
// RUN: seq 1 40 | sed 's|^|%t.exe r |' > %t.runs && %{rank}=REAL
// RUN: seq 1 40 | sed 's|^|%t.exe d |' > %t.runs && %{rank}=DEAD
#include <math.h>
#include <stdlib.h>

double fee(double amount) {
  double share = amount / 50;
  double least = share + 1;
  // REAL: 1. {{.*}}clues.c:[[#@LINE+2]] in fee
  // REAL: `amount` equals `7.5`: 1 of 1 failing and 0 of 39 passing runs
  if (amount > 7.5) least += 2;
  return least;
}

int rounded(const int* weight) {
  int grams = *weight;
  // DEAD: 1. {{.*}}clues.c:[[#@LINE+2]] in rounded
  // DEAD: a condition here goes the same way in every run
  if (weight != NULL) return grams;
  if (grams % 13 == 0) grams += grams / 13;
  return grams;
}

int main(int argc, char** argv) {
  int n = atoi(argv[2]);
  if (argv[1][0] == 'r') return fabs(fee(n / 2.0) - (n / 100.0 + (n >= 15 ? 3 : 1))) > 1e-9;
  return rounded(&n) != (n % 13 == 0 ? n + n / 13 : n);
}
