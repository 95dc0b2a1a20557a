struct node {
  int key;
  struct node* next;
  char name[40];
};

void grow(struct node* node);
int weigh(const struct node* node);
