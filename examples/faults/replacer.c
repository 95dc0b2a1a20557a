// Prints a file with each match of a pattern replaced: replacer PATTERN REPLACEMENT FILE.
//
// A pattern has letters, `.`, `[a-z]`, `[^a-z]` and `\x`, each perhaps with `*`, `+` or `?` after
// it, and may be anchored by `^` and `$`. In the replacement, `&` is what matched.
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MOST_ITEMS = 16, MOST_RANGES = 4, LONGEST_LINE = 128, NO_MATCH = -1 };

struct item {
  char low[MOST_RANGES];
  char high[MOST_RANGES];
  int ranges;
  bool negated;
  int least;
  int most;
};

struct pattern {
  struct item items[MOST_ITEMS];
  int length;
  bool at_start;
  bool at_end;
};

static int replacements;

static void add_range(struct item* item, char low, char high) {
  if (item->ranges == MOST_RANGES) return;
  item->low[item->ranges] = low;
  item->high[item->ranges] = high;
  item->ranges++;
}

// Each of these takes a position in the text, and gives the one after what it has read.
static int read_class(const char* text, int at, struct item* item) {
  item->negated = text[at] == '^';
  if (item->negated) at++;
  while (text[at] != '\0' && text[at] != ']') {
    const bool is_range = text[at + 1] == '-' && text[at + 2] != '\0' && text[at + 2] != ']';
    add_range(item, text[at], text[is_range ? at + 2 : at]);
    at += is_range ? 3 : 1;
  }
  return text[at] == ']' ? at + 1 : at;
}

static int read_repeat(const char* text, int at, struct item* item) {
  const char mark = text[at];
  item->least = mark == '*' || mark == '?' ? 0 : 1;
  item->most = mark == '*' || mark == '+' ? LONGEST_LINE : 1;
  return item->least != item->most ? at + 1 : at;
}

static int read_item(const char* text, int at, struct item* item) {
  item->ranges = 0;
  item->negated = text[at] == '.';
  if (text[at] == '[') return read_repeat(text, read_class(text, at + 1, item), item);
  if (text[at] == '\\' && text[at + 1] != '\0') at++;
  if (!item->negated) add_range(item, text[at], text[at]);
  return read_repeat(text, at + 1, item);
}

static bool compile(const char* text, struct pattern* pattern) {
  pattern->length = 0;
  pattern->at_start = text[0] == '^';
  pattern->at_end = false;
  int at = pattern->at_start ? 1 : 0;
  while (text[at] != '\0') {
    pattern->at_end = text[at] == '$' && text[at + 1] == '\0';
    if (pattern->at_end) break;
    if (pattern->length == MOST_ITEMS) return false;
    at = read_item(text, at, &pattern->items[pattern->length++]);
  }
  return true;
}

static bool accepts(const struct item* item, char letter) {
  for (int i = 0; i < item->ranges; i++)
    if (item->low[i] <= letter && letter <= item->high[i]) return !item->negated;
  return item->negated;
}

// Where the longest match of the items from `index` on ends.
static int match(const struct pattern* pattern, int index, const char* line, int at) {
  if (index == pattern->length) return !pattern->at_end || line[at] == '\0' ? at : NO_MATCH;
  const struct item* item = &pattern->items[index];
  int count = 0;
  while (count < item->most && line[at + count] != '\0' && accepts(item, line[at + count])) count++;
  for (; count >= item->least; count--) {
    const int end = match(pattern, index + 1, line, at + count);
    if (end != NO_MATCH) return end;
  }
  return NO_MATCH;
}

static void substitute(const char* replacement, const char* line, int start, int end) {
  for (int i = 0; replacement[i] != '\0'; i++) {
    if (replacement[i] != '&') {
      putchar(replacement[i]);
      continue;
    }
    for (int at = start; at != end; at++) putchar(line[at]);
  }
  replacements++;
}

static void replace_all(const struct pattern* pattern, const char* replacement, const char* line) {
  int at = 0;
  while (line[at] != '\0') {
    const int end = pattern->at_start && at != 0 ? NO_MATCH : match(pattern, 0, line, at);
    if (end > at) {
      substitute(replacement, line, at, end);
      at = end;
    } else {
      putchar(line[at++]);
    }
  }
  putchar('\n');
}

int main(int argc, char** argv) {
  struct pattern pattern;
  FILE* input = argc == 4 ? fopen(argv[3], "r") : NULL;
  if (input == NULL || !compile(argv[1], &pattern)) {
    fprintf(stderr, "usage: replacer PATTERN REPLACEMENT FILE\n");
    return 2;
  }
  char line[LONGEST_LINE];
  while (fgets(line, sizeof line, input) != NULL) {
    line[strcspn(line, "\n")] = '\0';
    replace_all(&pattern, argv[2], line);
  }
  printf("%d replaced\n", replacements);
  return 0;
}
