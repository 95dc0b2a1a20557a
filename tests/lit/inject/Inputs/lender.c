#include "lender.h"

void grow(struct node* node) { node->next->key++; }

int weigh(const struct node* node) { return node->next->key; }
