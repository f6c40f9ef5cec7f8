// Usage: chase KILOBYTES STEPS
// Follows pointers round a working set of that size. It fills the same memory and runs the same
// instructions at every size, so only the cache tells two sizes apart.
#include <stdio.h>
#include <stdlib.h>

enum { LINE_BYTES = 64, LINES = (8 << 20) / LINE_BYTES };

static struct {
  _Alignas(LINE_BYTES) unsigned next;
} lines[LINES];

int main(int argc, char **argv) {
  unsigned long used = argc == 3 ? strtoul(argv[1], NULL, 10) * 1024 / LINE_BYTES : 0;
  if (used == 0 || used > LINES || (used & (used - 1)) != 0) {
    fputs("usage: chase KILOBYTES STEPS, with a power of two up to 8192\n", stderr);
    return 2;
  }
  // Modulo a power of two, this generator visits every line before it repeats.
  for (unsigned i = 0; i < LINES; i++)
    lines[i].next = (i * 1664525U + 1013904223U) & (used - 1);
  unsigned at = 0;
  for (unsigned long steps = strtoul(argv[2], NULL, 10); steps > 0; steps--)
    at = lines[at].next;
  return at >= used;
}
