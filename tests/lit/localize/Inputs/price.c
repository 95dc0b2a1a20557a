int price(int count, int unit) {
  int gross = count * unit;
  int rebate = 0;
  if (count >= 10) rebate = gross / 10;
  int boxes = (count + 11) / 12;
  int postage = boxes * 3 % 16;
  int total = gross - rebate;
  total += postage;
  return total;
}
