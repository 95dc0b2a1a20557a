// Keeps a warehouse by a script of commands: a scanner, and a linked list of lots for each product.
#include <stdio.h>
#include <stdlib.h>

enum { PRODUCTS = 3, END = -1, NUMBER = -2 };

struct lot {
  struct lot* next;
  int units, expiry;
};

static struct lot* shelves[PRODUCTS];
static int owed[PRODUCTS], today, wasted, number;
static FILE* input;

static int scan(void) {
  int letter = getc(input);
  while (letter == ' ' || letter == '\n' || letter == '#') {
    if (letter == '#')
      while (letter != '\n' && letter != EOF) letter = getc(input);
    letter = getc(input);
  }
  if (letter == EOF) return END;
  if (letter >= 'A' && letter <= 'Z') return letter - 'A' + 'a';
  if (letter < '0' || letter > '9') return letter;
  number = 0;
  for (; letter >= '0' && letter <= '9'; letter = getc(input)) number = number * 10 + letter - '0';
  if (letter == 'd')
    number *= 12;
  else
    ungetc(letter, input);
  return NUMBER;
}

static int operand(void) { return scan() == NUMBER ? number : 0; }

static void shelve(int product, int units, int expiry) {
  struct lot** link = &shelves[product];
  while (*link != NULL && (*link)->expiry < expiry) link = &(*link)->next;
  if (*link != NULL && (*link)->expiry == expiry) {
    (*link)->units += units;
    return;
  }
  struct lot* lot = calloc(1, sizeof *lot);
  lot->units = units;
  lot->expiry = expiry;
  lot->next = *link;
  *link = lot;
}

static void removeFirst(int product) {
  struct lot* lot = shelves[product];
  shelves[product] = lot->next;
  free(lot);
}

static void receive(int product, int units, int days) {
  if (owed[product] > 0) {
    int sent = units < owed[product] ? units : owed[product];
    owed[product] -= sent;
    units -= sent;
  }
  if (days > 30) days = 30;
  if (units > 0) shelve(product, units, today + days);
}

static int take(int product, int wanted) {
  int taken = 0;
  while (taken < wanted && shelves[product] != NULL) {
    struct lot* lot = shelves[product];
    if (lot->units > wanted - taken) {
      lot->units -= wanted - taken;
      return wanted;
    }
    taken += lot->units;
    removeFirst(product);
  }
  return taken;
}

static void sell(int product, int wanted) {
  int lacking = wanted - take(product, wanted);
  if (owed[product] + lacking > 25)
    printf("turned away %d\n", lacking);
  else
    owed[product] += lacking;
}

static void repack(int from, int to) {
  if (from == to || shelves[from] == NULL) return;
  int units = shelves[from]->units;
  int days = shelves[from]->expiry - today;
  removeFirst(from);
  if (units % 2 != 0) wasted++;
  receive(to, units / 2, days - 1);
}

static void pass(int days) {
  today += days;
  for (int product = 0; product < PRODUCTS; product++) {
    while (shelves[product] != NULL && shelves[product]->expiry < today) {
      wasted += shelves[product]->units;
      removeFirst(product);
    }
    if (days >= 7) owed[product] /= 2;
  }
}

static void obey(int command) {
  int first = operand();
  if (command == 'w') return pass(first);
  int second = operand();
  if (first >= PRODUCTS) {
    puts("no such product");
    first = PRODUCTS - 1;
  }
  switch (command) {
  case 'r': receive(first, second, operand()); break;
  case 's': sell(first, second); break;
  case 'p': repack(first, second % PRODUCTS); break;
  default: printf("what is %c?\n", command);
  }
}

int main(int argc, char** argv) {
  for (int i = 1; i < argc; i++) {
    input = fopen(argv[i], "r");
    for (int command = scan(); command != END; command = scan()) obey(command);
    fclose(input);
    for (int product = 0; product < PRODUCTS; product++)
      printf("%d held, %d owed\n", take(product, 9999), owed[product]);
    printf("%d wasted\n", wasted);
  }
  return 0;
}
