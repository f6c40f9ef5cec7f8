// Where a run's time went, or what differs between two sides. It comes from traced and sampled
// runs, so its seconds rank causes and are never timings. A figure that is not known is NAN.
#pragma once

#include "results/startup_cost.h"

// Why a pass takes longer on the new side.
typedef enum {
  CAUSE_NONE, // it did not clearly grow
  CAUSE_SLOWER,
  CAUSE_MORE_RUNS,
  CAUSE_MORE_CODE, // the other passes grew with it, so look for an earlier one
  CAUSE_ADDED,
} Cause;

// The self time of one pass, function, module, phase, sampled symbol or source file.
typedef struct {
  char *name;     // for people: one name for a pass across releases; a symbol demangled
  char *raw_name; // as the trace or the symbol table has it, on the new side if it is there
  double seconds; // on the new side, or the only one
  double old_seconds;
  double delta_seconds;
  gboolean is_clear;       // the difference is beyond the noise, and large enough to matter
  double serial_seconds;   // the part of `seconds` that no other thread could share
  gboolean is_serial;      // that is most of it
  double bytes, old_bytes; // in place of the seconds, in COSTS_MEMORY
  // Passes only:
  double runs, old_runs;
  Cause cause;
  char *function;     // the one that it spent most, or most more, time on; or NULL
  char *raw_function; // the same, mangled
} Cost;

void cost_free(Cost *cost);
gboolean cost_has_grown(const Cost *cost);
// Its figures start as NAN.
Cost *cost_new(const char *name, const char *raw_name);

typedef enum {
  COSTS_PHASES, // frontend, link, LTO setup, optimise, codegen, and untraced
  COSTS_PASSES,
  COSTS_FUNCTIONS, // of the input
  COSTS_MODULES,   // ThinLTO's
  COSTS_SYMBOLS,   // of the toolchain, from samples
  COSTS_SOURCES,   // the toolchain's files that hold those symbols
  COSTS_MEMORY,    // passes again, by the new memory that they touch; only where asked for
  COSTS_COUNT,
} CostKind;

// A part of one thread's life that went mostly to one thing. Gaps are idle time.
typedef struct {
  guint thread; // 0 is the main thread
  double start_seconds, end_seconds;
  char *phase;
  char *name; // the pass that took most of it, or else the phase again
} Stretch;

typedef struct {
  char *toolchain; // or the file that was read
  char *case_name; // or NULL
  Outcome outcome;
  char *failure;         // unless it finished or was cut off: why, with the tool's last words
  double total_seconds;  // all self time, over all threads
  double span_seconds;   // from start to end: the timeline's length
  double serial_seconds; // of that, when the main thread worked with no ThinLTO thread beside it
  gboolean used_threads; // FALSE where it was held to one worker thread
  GArray *timeline;      // of Stretch, by thread and time; a few hundred at most
} ExplainedSide;

void explained_side_init(ExplainedSide *side);
void explained_side_clear(ExplainedSide *side);

typedef struct {
  gboolean is_difference; // FALSE: `old` is empty, and so are old_seconds and delta_seconds
  ExplainedSide old, new;
  // Of Cost, largest first: by delta_seconds in a difference, else by seconds. Any may be empty:
  // a command may write no trace, and perf may not work.
  GPtrArray *costs[COSTS_COUNT];
  GPtrArray *added_passes, *removed_passes; // names
  GPtrArray *notes;                         // sentences: what is missing or unreliable, and why
  gboolean is_total_unreliable;             // a -time-passes report, taken while threads ran
  guint runs;                               // of the command, over both sides
  // In a difference. Where start-up is the cause, there are no rows of passes, functions or
  // modules.
  StartupCost startup;
  char *build_difference; // a sentence on the toolchains' packagers and configurations; or nullptr
} Explanation;

Explanation *explanation_new(void);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

// The first row of a kind; in a difference, the first that clearly grew. Or NULL.
const Cost *explanation_top(const Explanation *explanation, CostKind kind);
// That of COSTS_MEMORY, or else of COSTS_PASSES.
const Cost *explanation_top_pass(const Explanation *explanation);
// Where a regression in a metric of this unit lies, such as "DSEPass on f()" or "start-up"; or
// nullptr.
[[nodiscard]] char *explanation_describe_location(const Explanation *explanation, Unit unit);
G_GNUC_PRINTF(2, 3) void explanation_note(Explanation *explanation, const char *format, ...);

// Adds the members `old` and `new` (toolchain, case, outcome, total_seconds, span_seconds,
// serial_seconds, timeline: [{thread, start_seconds, end_seconds, phase, name}]), `phases`,
// `passes`, `functions`, `modules`, `symbols`, `sources`, `memory` (each [{name, raw_name, seconds,
// old_seconds, delta_seconds, clear, serial, ...}]), `added_passes`, `removed_passes`, `notes`,
// `startup` and `build_difference` to a new document.
cJSON *explanation_to_json(const Explanation *explanation);
// NULL for NULL. Members that are missing come back empty.
Explanation *explanation_from_json(const cJSON *json);

// "became slower", "ran more often", "was handed more code", "was added", or "".
const char *cause_phrase(Cause cause);
