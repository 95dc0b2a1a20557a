// The C library's common functions, for the executor to run in their place. Allocation, `memcpy`
// and `memset` are in executor_calls.cpp, where they need no loop.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-non-const-parameter)
typedef __SIZE_TYPE__ size_t;

void* malloc(size_t bytes);
/// Any value, and a new one each time.
unsigned __tacit_any(void);

/// C gives only the sign.
static int order(unsigned char a, unsigned char b) {
  const int magnitude = (int)(__tacit_any() % 256) + 1;
  return a < b ? -magnitude : magnitude;
}

#define BYTE(c) ((c) < -1 && (c) >= -128 ? (c) + 256 : (c))
#define LOWER(c) ((c) >= 'A' && (c) <= 'Z' ? (c) + 32 : BYTE(c))
#define UPPER(c) ((c) >= 'a' && (c) <= 'z' ? (c) - 32 : BYTE(c))
int tolower(int c) { return LOWER(c); }
int toupper(int c) { return UPPER(c); }
int abs(int x) { return x < 0 ? (int)-(unsigned)x : x; }
long labs(long x) { return x < 0 ? (long)-(unsigned long)x : x; }
long long llabs(long long x) { return labs(x); }
unsigned htonl(unsigned x) { return __builtin_bswap32(x); }
unsigned ntohl(unsigned x) { return __builtin_bswap32(x); }
unsigned short htons(unsigned short x) { return __builtin_bswap16(x); }
unsigned short ntohs(unsigned short x) { return __builtin_bswap16(x); }

size_t strnlen(const char* s, size_t most) {
  size_t n = 0;
  while (n < most && s[n] != 0) n++;
  return n;
}

size_t strlen(const char* s) {
  size_t n = 0;
  while (s[n] != 0) n++;
  return n;
}

int memcmp(const unsigned char* a, const unsigned char* b, size_t n) {
  for (size_t i = 0; i < n; i++)
    if (a[i] != b[i]) return order(a[i], b[i]);
  return 0;
}

int bcmp(const unsigned char* a, const unsigned char* b, size_t n) { return memcmp(a, b, n); }

int strncmp(const char* a, const char* b, size_t n) {
  for (size_t i = 0; i < n; i++) {
    if (a[i] != b[i]) return order(a[i], b[i]);
    if (a[i] == 0) break;
  }
  return 0;
}

int strcmp(const char* a, const char* b) { return strncmp(a, b, (size_t)-1); }

int strncasecmp(const unsigned char* a, const unsigned char* b, size_t n) {
  for (size_t i = 0; i < n; i++) {
    if (tolower(a[i]) != tolower(b[i])) return order(tolower(a[i]), tolower(b[i]));
    if (a[i] == 0) break;
  }
  return 0;
}

int strcasecmp(const unsigned char* a, const unsigned char* b) {
  return strncasecmp(a, b, (size_t)-1);
}

char* memchr(char* s, int c, size_t n) {
  for (size_t i = 0; i < n; i++)
    if (s[i] == (char)c) return s + i;
  return 0;
}

char* strchr(char* s, int c) {
  for (size_t i = 0;; i++) {
    if (s[i] == (char)c) return s + i;
    if (s[i] == 0) return 0;
  }
}

char* strrchr(char* s, int c) {
  char* last = 0;
  for (size_t i = 0;; i++) {
    if (s[i] == (char)c) last = s + i;
    if (s[i] == 0) return last;
  }
}

size_t strspn(const char* s, char* set) {
  size_t n = 0;
  while (s[n] != 0 && strchr(set, s[n]) != 0) n++;
  return n;
}

size_t strcspn(const char* s, char* set) {
  size_t n = 0;
  while (strchr(set, s[n]) == 0) n++;
  return n;
}

char* strpbrk(char* s, char* set) {
  s += strcspn(s, set);
  return *s != 0 ? s : 0;
}

char* strstr(char* s, const char* part) {
  const size_t length = strlen(part);
  for (size_t i = 0;; i++) {
    if (strncmp(s + i, part, length) == 0) return s + i;
    if (s[i] == 0) return 0;
  }
}

char* stpcpy(char* to, const char* from) {
  const size_t length = strlen(from);
  __builtin_memcpy(to, from, length + 1);
  return to + length;
}

char* strcpy(char* to, const char* from) {
  stpcpy(to, from);
  return to;
}

char* strncpy(char* to, const char* from, size_t n) {
  const size_t length = strnlen(from, n);
  __builtin_memcpy(to, from, length);
  __builtin_memset(to + length, 0, n - length);
  return to;
}

char* strncat(char* to, const char* from, size_t n) {
  char* end = to + strlen(to);
  const size_t length = strnlen(from, n);
  __builtin_memcpy(end, from, length);
  end[length] = 0;
  return to;
}

char* strcat(char* to, const char* from) { return strncat(to, from, (size_t)-1); }

char* strndup(const char* s, size_t n) {
  char* copy = malloc(strnlen(s, n) + 1);
  copy[0] = 0;
  return strncat(copy, s, n);
}

char* strdup(const char* s) { return strcpy(malloc(strlen(s) + 1), s); }

int* __errno_location(void) {
  static int number;
  return &number;
}

// The bits of glibc's table of classes, as they lie on a little-endian machine.
enum {
  kBlank = 0x1,
  kControl = 0x2,
  kPunctuation = 0x4,
  kAlphanumeric = 0x8,
  kUpper = 0x100,
  kLower = 0x200,
  kAlphabetic = 0x400,
  kDigit = 0x800,
  kHex = 0x1000,
  kSpace = 0x2000,
  kPrintable = 0x4000,
  kVisible = 0x8000 | kPrintable,
  kSign = kVisible | kPunctuation,
  kLetter = kVisible | kAlphanumeric | kAlphabetic,
};

#define FROM(first, last) [128 + (first)... 128 + (last)]
static const unsigned short kClasses[384] = {
    FROM(0, 8) = kControl,
    FROM('\t', '\t') = kControl | kSpace | kBlank,
    FROM('\n', '\r') = kControl | kSpace,
    FROM(14, 31) = kControl,
    FROM(' ', ' ') = kPrintable | kSpace | kBlank,
    FROM('!', '/') = kSign,
    FROM('0', '9') = kVisible | kAlphanumeric | kDigit | kHex,
    FROM(':', '@') = kSign,
    FROM('A', 'F') = kLetter | kUpper | kHex,
    FROM('G', 'Z') = kLetter | kUpper,
    FROM('[', '`') = kSign,
    FROM('a', 'f') = kLetter | kLower | kHex,
    FROM('g', 'z') = kLetter | kLower,
    FROM('{', '~') = kSign,
    FROM(127, 127) = kControl,
};

const unsigned short* const* __ctype_b_loc(void) {
  static const unsigned short* const table = kClasses + 128;
  return &table;
}

#define FOUR(f, c) f(c), f((c) + 1), f((c) + 2), f((c) + 3)
#define SIXTEEN(f, c) FOUR(f, c), FOUR(f, (c) + 4), FOUR(f, (c) + 8), FOUR(f, (c) + 12)
#define SIXTY_FOUR(f, c)                                                                           \
  SIXTEEN(f, c), SIXTEEN(f, (c) + 16), SIXTEEN(f, (c) + 32), SIXTEEN(f, (c) + 48)
#define CASE_TABLE(name, f)                                                                        \
  const int* const* name(void) {                                                                   \
    static const int cases[] = {SIXTY_FOUR(f, -128), SIXTY_FOUR(f, -64), SIXTY_FOUR(f, 0),         \
                                SIXTY_FOUR(f, 64),   SIXTY_FOUR(f, 128), SIXTY_FOUR(f, 192)};      \
    static const int* const table = cases + 128;                                                   \
    return &table;                                                                                 \
  }
CASE_TABLE(__ctype_tolower_loc, LOWER)
CASE_TABLE(__ctype_toupper_loc, UPPER)

#define CLASS(name, bit)                                                                           \
  int name(int c) { return kClasses[128 + c] & (bit); }
CLASS(isalnum, kAlphanumeric)
CLASS(isalpha, kAlphabetic)
CLASS(isblank, kBlank)
CLASS(iscntrl, kControl)
CLASS(isdigit, kDigit)
CLASS(islower, kLower)
CLASS(isprint, kPrintable)
CLASS(ispunct, kPunctuation)
CLASS(isspace, kSpace)
CLASS(isupper, kUpper)
CLASS(isxdigit, kHex)
// NOLINTEND(bugprone-reserved-identifier, readability-non-const-parameter)
