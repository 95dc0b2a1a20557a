// Code with a case and a crash that its tests never reach, for `tacit refine` to find.

int price(int q) {
  if (q < 0) return 0;
  if (q == 123456) return 1;
  return 3 * q + 10;
}

int share(unsigned char guests) {
  unsigned char people = guests + 1;
  return 1000 / people;
}

int main(void) {
  for (int q = 0; q < 200; q++) price(q), share(q);
  return 0;
}
