#include "suite/explain/cpu_clock.h"

GArray *cpu_clock_new(void) {
  return g_array_new(FALSE, FALSE, sizeof(CpuReading));
}

void cpu_clock_add(GArray *clock, double wall_us, double cpu_us) {
  CpuReading reading = {wall_us, cpu_us};
  if (clock->len > 0) {
    const CpuReading *last = &g_array_index(clock, CpuReading, clock->len - 1);
    reading = (CpuReading){MAX(wall_us, last->wall_us), MAX(cpu_us, last->cpu_us)};
  }
  g_array_append_val(clock, reading);
}

double cpu_clock_read(const GArray *clock, double wall_us) {
  const CpuReading *before = &g_array_index(clock, CpuReading, 0), *after = before + clock->len - 1;
  if (wall_us <= before->wall_us)
    return before->cpu_us;
  if (wall_us >= after->wall_us)
    return after->cpu_us;
  while (after - before > 1) {
    const CpuReading *middle = before + (after - before) / 2;
    if (middle->wall_us <= wall_us)
      before = middle;
    else
      after = middle;
  }
  double part = (wall_us - before->wall_us) / (after->wall_us - before->wall_us);
  return before->cpu_us + part * (after->cpu_us - before->cpu_us);
}
