// Each case of a GoogleTest program is a run of its own.
// RUN: rm -rf %t.profile && tacit-c++ --tacit-paths %s -o %t.exe -lgtest -lgtest_main
// RUN: not tacit learn %profile --record paths -- %t.exe 2>&1 | FileCheck %s --check-prefix=LEARN
// LEARN: failed: Sign.OfZero
// LEARN: skipped: Sign.Later
// LEARN: recorded the paths of 2 passing runs and 1 failing run
// RUN: tacit localize %profile --by spectrum | FileCheck %s --implicit-check-not=TestBody
// CHECK: 1. {{.*}}gtest.cpp:[[#@LINE+11]] in sign
//
// RUN: not tacit learn %profile --fresh --record paths --whole-runs -- %t.exe 2>&1 | \
// RUN:   FileCheck %s --check-prefix=WHOLE
// WHOLE: recorded the paths of 0 passing runs and 1 failing run
#include <gtest/gtest.h>

int sign(int n) {
  if (n < 0) return -1;
  if (n > 0) return 1;
  // Wrong.
  return 1;
}

TEST(Sign, OfNegative) { EXPECT_EQ(sign(-4), -1); }
TEST(Sign, OfZero) { EXPECT_EQ(sign(0), 0); }
TEST(Sign, OfPositive) { EXPECT_EQ(sign(9), 1); }
TEST(Sign, Later) { GTEST_SKIP(); }
TEST(Sign, DISABLED_Never) { FAIL(); }
