// Allocates and frees from many stacks, for about this much of heaptrack's text: blocks MEGABYTES.
#include <stdlib.h>

static void *recent[4096];

__attribute__((noinline)) static void branch(int depth, long path, void **slot) {
  if (depth == 0) *slot = malloc(16 << path % 4);
  else if (path % 2) branch(depth - 1, path / 2, slot);
  else branch(depth - 1, path / 2, slot), recent[0] = NULL;
}

int main(int argc, char **argv) {
  for (long count = 0; argc == 2 && count < atol(argv[1]) * 88000; count++) {
    void **slot = &recent[1 + count % 4095];
    free(*slot);
    branch(8, count, slot);
  }
}
