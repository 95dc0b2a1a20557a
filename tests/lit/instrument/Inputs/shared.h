struct account { int balance; };

int other(int x);

static inline int owed(const struct account *account) { return 100 - account->balance; }
