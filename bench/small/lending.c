// Decides on a loan from nine numbers. It has no loops: only tables, flags and compound conditions.
#include <stdio.h>

enum { REFUSED, REFERRED, GRANTED };

static int age, income, debts, amount, months, score, defaults, employment, ownsHome, grade;
static int ceilings[4], baseRates[4];

static void setTables(void) {
  ceilings[0] = 12;
  ceilings[1] = 25;
  ceilings[2] = 40;
  ceilings[3] = 60;
  baseRates[0] = 110;
  baseRates[1] = 85;
  baseRates[2] = 60;
  baseRates[3] = 45;
}

static int gradeOf(void) {
  int points = score / 5;
  if (ownsHome) points += 2;
  points -= defaults * 3;
  if (points >= 17) return 3;
  if (points >= 12) return 2;
  return points >= 6;
}

static int isSteady(void) { return employment == 2 || (employment == 1 && age > 30); }

static int ageAtEnd(void) { return age + (months + 11) / 12; }

static int instalment(void) {
  int total = amount * 100 + amount * baseRates[grade] * months / 120;
  return total / months;
}

static int isAffordable(void) {
  int spare = income * 10 - debts * 10;
  if (age < 25) spare -= 50;
  if (!ownsHome) spare -= income * 2;
  return spare >= instalment();
}

static int needsGuarantor(void) {
  int isYoung = age <= 21 && employment != 2;
  int isLate = ageAtEnd() > 70 && !ownsHome;
  int isShaky = defaults > 1 && amount >= 20;
  return isYoung || isLate || isShaky;
}

static int decide(void) {
  int isEligible = age >= 18 && months > 0 && amount > 0 && defaults < 4;
  int isWithin, isSafe;
  if (!isEligible) return REFUSED;
  grade = gradeOf();
  isWithin = amount <= ceilings[grade] + (isSteady() ? 8 : 0);
  isSafe = isAffordable() && (isSteady() || grade >= 2);
  if (isWithin && isSafe) {
    if (needsGuarantor()) return REFERRED;
    return GRANTED;
  }
  if ((isWithin || isSafe) && grade > 0 && debts * 2 < income) return REFERRED;
  return REFUSED;
}

static int rate(void) {
  int tenths = baseRates[grade];
  if (months > 48) tenths += 5;
  if (amount < 5 && employment == 0) tenths += 20;
  if (ownsHome && debts == 0) tenths -= 10;
  return tenths;
}

int main(int argc, char** argv) {
  for (int i = 1; i < argc; i++) {
    FILE* file = fopen(argv[i], "r");
    if (fscanf(file, "%d %d %d %d %d %d %d %d %d", &age, &income, &debts, &amount, &months, &score,
               &defaults, &employment, &ownsHome) != 9)
      return 1;
    fclose(file);
    setTables();
    int decision = decide();
    printf("%d\n", decision);
    if (decision == GRANTED) printf("at %d\n", rate());
  }
  return 0;
}
