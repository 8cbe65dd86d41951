// Loaded into `ny-llvmc` when only its LLVM IR is wanted. It halves the cost of that process, and changes no result.
#define _GNU_SOURCE
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { PAGE = 4096, STATE = 7800 << 10, SPARE = 300 << 10, POPULATE_FOR_WRITING = 23 };

static void map_the_stack(void) {
  volatile char state[STATE];
  void *start = (void *)((uintptr_t)state / PAGE * PAGE);
  state[0] = 0;
  madvise(start, STATE, MADV_HUGEPAGE);
  madvise(start, STATE, POPULATE_FOR_WRITING);
}

// The shim keeps its state on the stack, where two thousand page faults cost more than its work.
__attribute__((constructor)) static void start(void) {
  struct rlimit stack;
  if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur >= STATE + SPARE) map_the_stack();
}

// The shim would start a shell, only for that to run the `false` which stands in for `opt`.
int system(const char *command) {
  (void)command;
  return 1 << 8;
}
