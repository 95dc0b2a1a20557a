// Threads that move money between locked accounts. -DLEAK and -DMISSED_UNLOCK plant a bug each.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { ACCOUNTS = 4, TELLERS = 3, ROUNDS = 60 };

struct account {
  pthread_mutex_t mutex;
  long balance;
};

struct receipt {
  long amount;
};

static struct account accounts[ACCOUNTS];
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t opened = PTHREAD_COND_INITIALIZER;
static int is_open;

struct receipt* receipt_create(long amount) {
  struct receipt* receipt = malloc(sizeof *receipt);
  receipt->amount = amount;
  return receipt;
}

void receipt_delete(struct receipt* receipt) { free(receipt); }

long fee_of(long amount) { return amount / 10; }
long tax_of(long amount) { return amount / 20; }

void deposit(struct account* account, long amount) {
  pthread_mutex_lock(&account->mutex);
  account->balance += amount - fee_of(amount) - tax_of(amount);
  pthread_mutex_unlock(&account->mutex);
}

long audit(struct account* account) {
  pthread_mutex_lock(&account->mutex); // the lock that is kept
  long balance = account->balance;
#ifdef MISSED_UNLOCK
  if (account == &accounts[2]) return balance;
#endif
  pthread_mutex_unlock(&account->mutex);
  return balance;
}

static void* teller(void* unused) {
  pthread_mutex_lock(&gate);
  while (!is_open) pthread_cond_wait(&opened, &gate);
  pthread_mutex_unlock(&gate);
  for (int round = 0; round < ROUNDS; round++) {
    struct receipt* receipt = receipt_create(round); // the receipt that leaks
    deposit(&accounts[round % ACCOUNTS], receipt->amount);
#ifdef LEAK
    if (round == 17) continue;
#endif
    receipt_delete(receipt);
  }
  return unused;
}

int main(void) {
  pthread_t tellers[TELLERS];
  for (int i = 0; i < ACCOUNTS; i++) pthread_mutex_init(&accounts[i].mutex, NULL);
  for (int i = 0; i < TELLERS; i++) pthread_create(&tellers[i], NULL, teller, NULL);
  pthread_mutex_lock(&gate);
  is_open = 1;
  pthread_cond_broadcast(&opened);
  pthread_mutex_unlock(&gate);
  for (int i = 0; i < TELLERS; i++) pthread_join(tellers[i], NULL);
  for (int i = 0; i < ACCOUNTS; i++) audit(&accounts[i]);
  printf("%p\n", (void*)&accounts[2]);
  return 0;
}
