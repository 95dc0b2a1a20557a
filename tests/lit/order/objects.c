// An address means a new object after a free or a return, and the same one after a realloc.
// RUN: tacit-cc -O2 %s -o %t.exe
// RUN: tacit learn --fresh --record order %profile -- %t.exe
// RUN: tacit rules --all %profile | FileCheck %s
// RUN: rm -f %t.spec && tacit save %profile -o %t.spec && tacit check --strict --spec %t.spec -- %t.exe
#include <fcntl.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct node {
  struct node* next;
};
static void (*release)(void*) = free;
static jmp_buf escape;

// Nodes after the first are freed with no call of their own, and through a pointer.
// CHECK-DAG: Alternating {{ *}}node_new → list_free {{ *}}60 per object
struct node* node_new(void) { return calloc(1, sizeof(struct node)); }
void list_free(struct node* list) {
  for (struct node* next; list; list = next) {
    next = list->next;
    release(list);
  }
}

// CHECK-DAG: NeverFollowedBy {{ *}}cursor_use ↛ cursor_init {{.*}} 20 per object
void cursor_init(struct node* cursor) { cursor->next = NULL; }
void cursor_use(struct node* cursor) { longjmp(escape, cursor->next == NULL); }
void scan(void) {
  struct node cursor;
  cursor_init(&cursor);
  if (!setjmp(escape)) cursor_use(&cursor);
}

int main(int count, char** arguments) {
  if (fork() != 0) return wait(NULL) < 0;
  for (int i = 0; i < 20; i++) {
    struct node* list = node_new();
    list->next = node_new();
    list->next->next = node_new();
    list_free(list);
    scan();

    // CHECK-DAG: EffectFirst {{ *}}malloc → free {{ *}}20 per object
    char* volatile text = malloc(8);
    text = realloc(text, 200000);
    free(text);

    // CHECK-DAG: Alternating {{ *}}fopen → fgetc → fclose {{ *}}20 per object
    FILE* file = fopen(arguments[0], "r");
    fgetc(file);
    fclose(file);
    // A call that fails makes no object.
    // CHECK-DAG: Alternating {{ *}}open → close {{ *}}10 per object
    int descriptor = open(i % 2 ? arguments[0] : "", O_RDONLY);
    if (descriptor >= 0) close(descriptor);
  }
}
