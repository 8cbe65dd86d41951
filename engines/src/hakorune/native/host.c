// Runs one module of LLVM IR after another, without linking any.
//
// This file is linked once with Hakorune's runtime and with libLLVM. The runtime owns `main`, starts up as it does in
// any executable, and calls `ny_main`. Ours compiles each module into memory and forks; the child returns the result of
// the module's own `ny_main`, and so ends by the runtime's usual way.
//
// A request is a line on stdin, `LEVEL MICROSECONDS BYTES`: the level of optimisation, and the CPU time and the output
// that a run may have. The module is in `program.ll`. The reply is a line on stdout:
//
//   invalid          LLVM rejects the module, for the reason in `llvm.err`.
//   unable           It cannot be loaded, as when it calls a function that the runtime lacks.
//   ran STATUS       The wait status of a run, whose streams are in `plain.out` and `plain.err`.
//   ran STATUS LINES The same, and that of a second run in which C's stdout is flushed after each line, since that
//                    may change the output. Its streams are in `lines.out` and `lines.err`.
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// LLVM's C API is declared here, since its headers are a package of their own. All of its objects are opaque.
typedef void *Ref;
typedef Ref Error;
enum { RETURN_STATUS = 2, LEVELS = 4, POSITION_INDEPENDENT = 2, DEFAULT_CODE_MODEL = 0, OBJECT_FILE = 1 };
void LLVMInitializeX86TargetInfo(void), LLVMInitializeX86Target(void), LLVMInitializeX86TargetMC(void);
void LLVMInitializeX86AsmPrinter(void);
char *LLVMGetDefaultTargetTriple(void), *LLVMGetHostCPUName(void), *LLVMGetHostCPUFeatures(void);
int LLVMGetTargetFromTriple(const char *triple, Ref *target, char **message);
Ref LLVMCreateTargetMachine(Ref target, const char *triple, const char *cpu, const char *features, int, int, int);
int LLVMTargetMachineEmitToMemoryBuffer(Ref machine, Ref module, int kind, char **message, Ref *object);
Ref LLVMContextCreate(void);
void LLVMContextDispose(Ref context), LLVMDisposeMessage(char *message), LLVMConsumeError(Error error);
int LLVMCreateMemoryBufferWithContentsOfFile(const char *path, Ref *buffer, char **message);
int LLVMParseIRInContext(Ref context, Ref buffer, Ref *module, char **message);
int LLVMVerifyModule(Ref module, int action, char **message);
Error LLVMOrcCreateLLJIT(Ref *jit, Ref builder);
Ref LLVMOrcLLJITGetMainJITDylib(Ref jit), LLVMOrcJITDylibCreateResourceTracker(Ref library);
Error LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(Ref *generator, char prefix, void *filter, void *context);
void LLVMOrcJITDylibAddGenerator(Ref library, Ref generator), LLVMOrcReleaseResourceTracker(Ref tracker);
Error LLVMOrcLLJITAddObjectFileWithRT(Ref jit, Ref tracker, Ref object);
Error LLVMOrcLLJITLookup(Ref jit, uint64_t *address, const char *name);
Error LLVMOrcResourceTrackerRemove(Ref tracker);

typedef int64_t (*Entry)(void);

struct Limits {
  long microseconds, bytes;
};

static Ref machines[LEVELS], jit;
// A child sets this if its output cannot depend on how C's stdout is buffered.
static volatile int *has_one_stream;

static void must(Error error) {
  if (error) _exit(EXIT_FAILURE);
}

static void start_llvm(void) {
  Ref target, process_symbols;
  char *triple = LLVMGetDefaultTargetTriple(), *message;
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  if (LLVMGetTargetFromTriple(triple, &target, &message)) _exit(EXIT_FAILURE);
  for (int level = 0; level < LEVELS; level++) {
    machines[level] = LLVMCreateTargetMachine(target, triple, LLVMGetHostCPUName(), LLVMGetHostCPUFeatures(), level,
                                              POSITION_INDEPENDENT, DEFAULT_CODE_MODEL);
  }
  must(LLVMOrcCreateLLJIT(&jit, NULL));
  must(LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(&process_symbols, 0, NULL, NULL));
  LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(jit), process_symbols);
}

static int create(const char *path) {
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (file < 0) _exit(EXIT_FAILURE);
  return file;
}

// Does what `opt` and `llc` do. Null if the module is invalid.
static Ref compile(Ref machine) {
  Ref context = LLVMContextCreate(), text, module, object = NULL;
  char *message = NULL;
  if (LLVMCreateMemoryBufferWithContentsOfFile("program.ll", &text, &message)) _exit(EXIT_FAILURE);
  if (LLVMParseIRInContext(context, text, &module, &message) || LLVMVerifyModule(module, RETURN_STATUS, &message)) {
    int file = create("llvm.err");
    if (dprintf(file, "%s", message) < 0) _exit(EXIT_FAILURE);
    close(file);
  } else if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, OBJECT_FILE, &message, &object)) {
    _exit(EXIT_FAILURE);
  }
  LLVMDisposeMessage(message);
  LLVMContextDispose(context);
  return object;
}

// Does what the linker does. Null if a symbol is missing.
static Entry load(Ref object, Ref tracker) {
  uint64_t address = 0;
  Error error = LLVMOrcLLJITAddObjectFileWithRT(jit, tracker, object);
  if (!error) error = LLVMOrcLLJITLookup(jit, &address, "ny_main");
  if (error) LLVMConsumeError(error);
  return (Entry)address;
}

// An executable has no LLVM to take down, which would take longer than its whole run.
static void exit_at_once(int status, void *unused) {
  (void)unused;
  *has_one_stream = __fbufsize(stdout) == 0 || lseek(STDOUT_FILENO, 0, SEEK_CUR) == 0;
  fflush(NULL);
  _exit(status);
}

static void become_the_program(const char *out, const char *err, struct Limits limits) {
  struct itimerval cpu = {.it_value = {limits.microseconds / 1000000, limits.microseconds % 1000000}};
  struct rlimit size = {limits.bytes, limits.bytes};
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(create(out), STDOUT_FILENO);
  dup2(create(err), STDERR_FILENO);
  setrlimit(RLIMIT_FSIZE, &size);
  setitimer(ITIMER_PROF, &cpu, NULL);
  on_exit(exit_at_once, NULL);
}

// Forks. It is true in the child, and the parent gets the child's wait status.
static int is_the_child(int *status) {
  pid_t child = fork();
  if (child < 0 || (child > 0 && waitpid(child, status, 0) < 0)) _exit(EXIT_FAILURE);
  return child == 0;
}

static int is_out_of_time(int status) { return WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF; }

int64_t ny_main(void) {
  struct Limits limits;
  unsigned level;
  char request[64] = {0};
  has_one_stream = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  start_llvm();
  while (read(STDIN_FILENO, request, sizeof request - 1) > 0 &&
         sscanf(request, "%u %ld %ld", &level, &limits.microseconds, &limits.bytes) == 3 && level < LEVELS) {
    Ref object = compile(machines[level]);
    if (!object) {
      dprintf(STDOUT_FILENO, "invalid\n");
      continue;
    }
    Ref tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(jit));
    Entry entry = load(object, tracker);
    int plain, lines;
    *has_one_stream = 0;
    if (!entry) {
      dprintf(STDOUT_FILENO, "unable\n");
    } else if (is_the_child(&plain)) {
      become_the_program("plain.out", "plain.err", limits);
      return entry();
    } else if (*has_one_stream || is_out_of_time(plain)) {
      dprintf(STDOUT_FILENO, "ran %d\n", plain);
    } else if (is_the_child(&lines)) {
      become_the_program("lines.out", "lines.err", limits);
      setvbuf(stdout, NULL, _IOLBF, 0);
      return entry();
    } else {
      dprintf(STDOUT_FILENO, "ran %d %d\n", plain, lines);
    }
    must(LLVMOrcResourceTrackerRemove(tracker));
    LLVMOrcReleaseResourceTracker(tracker);
  }
  _exit(EXIT_SUCCESS);
}
