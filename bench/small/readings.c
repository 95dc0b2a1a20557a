// Sums up a series of readings, in floating point: its centre, outliers, trend and spread.
#include <math.h>
#include <stdio.h>

enum { MOST = 24 };

static int readSeries(FILE* file, double* values) {
  int count = 0;
  double value;
  while (count < MOST && fscanf(file, "%lf", &value) == 1) {
    if (value <= -99) continue;
    if (value > 500) value = 500;
    values[count++] = value;
  }
  return count;
}

static void sort(double* values, int count) {
  for (int i = 1; i < count; i++) {
    double moved = values[i];
    int at = i;
    while (at > 0 && values[at - 1] > moved) {
      values[at] = values[at - 1];
      at--;
    }
    values[at] = moved;
  }
}

static double quantile(const double* sorted, int count, double share) {
  double place = share * (count - 1);
  int below = (int)place;
  if (below + 1 >= count) return sorted[below];
  return sorted[below] + (place - below) * (sorted[below + 1] - sorted[below]);
}

static int dropOutliers(double* values, int count) {
  double sorted[MOST];
  int kept = 0;
  if (count < 5) return count;
  for (int i = 0; i < count; i++) sorted[i] = values[i];
  sort(sorted, count);
  double low = quantile(sorted, count, 0.25);
  double high = quantile(sorted, count, 0.75);
  double reach = 2 * (high - low);
  if (reach < 1) reach = 1;
  for (int i = 0; i < count; i++)
    if (values[i] >= low - reach && values[i] <= high + reach) values[kept++] = values[i];
  return kept;
}

static double meanOf(const double* values, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += values[i];
  return sum / count;
}

static double deviationOf(const double* values, int count, double mean) {
  double squares = 0;
  if (count < 2) return 0;
  for (int i = 0; i < count; i++) squares += (values[i] - mean) * (values[i] - mean);
  double deviation = sqrt(squares / (count - 1));
  if (count <= 3) deviation *= 1 + 0.25 / (count - 1);
  return deviation;
}

static double slopeOf(const double* values, int count, double mean) {
  double middle = (count - 1) / 2.0, across = 0, along = 0;
  for (int i = 0; i < count; i++) {
    across += (i - middle) * (values[i] - mean);
    along += (i - middle) * (i - middle);
  }
  return along == 0 ? 0 : across / along;
}

static int longestRise(const double* values, int count) {
  int longest = 0, length = 0;
  for (int i = 1; i < count; i++) {
    if (values[i] > values[i - 1])
      length++;
    else
      length = 0;
    if (length > longest) longest = length;
  }
  return longest;
}

static void describe(double* values, int all) {
  int count = dropOutliers(values, all);
  double mean = meanOf(values, count);
  double deviation = deviationOf(values, count, mean);
  double slope = slopeOf(values, count, mean);
  printf("mean %.2f, deviation %.2f\n", mean, deviation);
  if (all - count > 2) printf("%d outliers\n", all - count);
  if (count > 3 && fabs(slope) * count > 2 * deviation) {
    double next = mean + slope * (count + 1) / 2;
    if (next < 0 && mean >= 0) next = 0;
    printf("next %.1f\n", next);
  }
  if (longestRise(values, count) >= 5) puts("drifting");
  if (mean > 10 && deviation / mean < 0.02) printf("steady at %.0f\n", floor(mean + 0.5));
}

int main(int argc, char** argv) {
  for (int i = 1; i < argc; i++) {
    double values[MOST];
    FILE* file = fopen(argv[i], "r");
    int count = readSeries(file, values);
    fclose(file);
    if (count == 0)
      puts("no readings");
    else
      describe(values, count);
  }
  return 0;
}
