// Usage: slow_down FACTOR COMMAND...
// Plants a slowdown of known size: it runs the command once for each whole unit of FACTOR, and
// spins for the fraction that is left, in proportion to the CPU time that the command took.
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double own_seconds(void) {
  return (double)clock() / CLOCKS_PER_SEC;
}

int main(int argc, char **argv) {
  if (argc < 3)
    return 2;
  double factor = strtod(argv[1], NULL);
  int runs = (int)factor;
  struct rusage usage = {0};
  for (int run = 0; run < runs; run++) {
    int status;
    pid_t child = fork();
    if (child == 0) {
      execv(argv[2], argv + 2);
      _exit(127);
    }
    if (wait4(child, &status, 0, &usage) < 0 || status != 0)
      return 1;
  }
  double seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                   (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
  for (double end = own_seconds() + (factor - runs) * seconds; own_seconds() < end;)
    for (volatile int spin = 0; spin < 10000; spin++)
      ;
  return 0;
}
