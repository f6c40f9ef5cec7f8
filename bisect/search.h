// Finds the commits at which a figure steps. The search knows a list and some callbacks: it never
// prints, spawns or touches git, and the same answers always lead it to the same questions.
//
// Position 0 is the old end, and position N is the history after its Nth commit. All figures are
// natural logarithms of ratios.
#pragma once

#include "bisect/reads.h"
#include "results/bisection.h"

typedef struct {
  const Steps *steps; // what it makes the build run again; NULL where it seems unable to matter
  double weight;      // its odds of being the culprit
} Candidate;

// How far a figure moved.
typedef struct {
  double value;
  double error;         // one standard error; 0 for an exact count
  double margin;        // half the width of a 95% interval
  gboolean is_at_least; // the slower side was cut off
  // How far the interval reaches beyond `margin`, to cover a measuring method that disagreed.
  double extra_low, extra_high;
} Shift;

typedef enum {
  VARIANT_UNBUILT,
  VARIANT_BUILT,
  VARIANT_CONFLICT, // its commits cannot be reverted or applied, or doing so changes nothing
  VARIANT_BROKEN,   // it does not build, or cannot do the work
} VariantState;

// A source tree to probe: a position, with some commits reverted or applied.
typedef struct {
  ProbeKind kind;
  guint base;
  GArray *commits;    // positions (guint), oldest first; empty for PROBE_COMMIT
  VariantState state; // the callbacks keep it up to date
  guint conflict;     // the position of the commit that met a conflict; 0 where it is not known
  Shift level;        // against the old end; its value is NAN until it has been measured
  gboolean was_cut_off;
  gpointer data; // the callbacks' own
} Variant;

// How `second` compares with `first`.
typedef struct {
  Variant *first, *second;
  guint pairs;     // 0: as many as it takes to tell whether it is beyond `limit`, cross-checked
  double limit;    // for that
  guint batch;     // how often this was asked before; each time needs new samples
  double expected; // a guess
  double cut_off;  // stop the slower side this far beyond the other; 0: the usual
} Query;

// Variants to build side by side.
typedef struct Round Round;
Variant *const *round_variants(const Round *round, guint *count);
// Whether its builds are so small that one machine has the cores for all of them at once.
gboolean round_is_light(const Round *round);
// Whether an answer has yet to make this build pointless.
gboolean round_wants(const Round *round, guint index);
// Tells the search that a variant is now built or broken. It may ask questions before it returns.
void round_deliver(Round *round, guint index);

// The commits that later undid a commit and that last landed it again; 0 where there is none.
typedef struct {
  guint revert, landing;
} Sequel;

typedef struct {
  guint candidates;   // left
  guint suspect;      // the likeliest one's position; 0 where none stands out
  double builds_left; // roughly
} SearchStatus;

typedef enum {
  SEARCH_CONFIRMED_STEP, // the commit's step is confirmed; the search may go on for other steps
  SEARCH_SEEKS_REQUIRED, // a second bisection starts, for the earlier commit that it requires
} SearchEvent;

// A callback that fails ends the search with its error.
typedef struct {
  // Makes a new variant's source, or sets VARIANT_CONFLICT. This must be cheap beside a build.
  gboolean (*make)(Variant *variant, gpointer data, GError **error);
  gboolean (*build)(Round *round, gpointer data, GError **error);
  // Fills in `shift`, or sets VARIANT_BROKEN on the side that cannot do the work.
  gboolean (*measure)(const Query *query, Shift *shift, gpointer data, GError **error);
  gboolean (*find_sequel)(guint position, Sequel *sequel, gpointer data, GError **error);
  void (*tell)(const SearchStatus *status, gpointer data);                // or NULL
  GDestroyNotify free_variant_data;                                       // or NULL
  void (*report_event)(SearchEvent event, guint position, gpointer data); // or NULL
} SearchTools;

typedef struct {
  const Candidate *candidates; // the first is position 1
  guint count;
  Shift change;     // the new end against the old one, both already built
  double threshold; // the smallest step worth a name
  guint width;      // builds at once
  const SearchTools *tools;
  gpointer data;
  guint cores; // of each build
} SearchRequest;

typedef struct {
  guint culprit;     // 0 for a range
  guint first, last; // a range's positions
  guint required;    // an earlier commit that the culprit needs, or 0
  Evidence evidence;
  const Variant *before, *after;
  Shift size; // `after` against `before`
} Found;

typedef struct {
  BisectionVerdict verdict; // never BISECTION_NONE
  GArray *found;            // of Found, oldest first; each goes the way that the ends do
  GPtrArray *variants;      // in the order made, the ends first
  guint rounds;
  gboolean has_doubt; // a part of the change lies where the noise allowed no answer
  GDestroyNotify free_variant_data;
} SearchResult;

SearchResult *search_run(const SearchRequest *request, GError **error);
void search_result_free(SearchResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchResult, search_result_free)

// The status before the first probe. It needs only the request's candidates.
SearchStatus search_forecast(const SearchRequest *request);
// A shift with the given ratio and 95% interval.
Shift shift_from_ratio(double ratio, double low, double high, gboolean is_at_least);
// The bounds of its 95% interval, as ratios.
[[nodiscard]] double shift_get_low_ratio(const Shift *shift);
[[nodiscard]] double shift_get_high_ratio(const Shift *shift);
// The best that two independent measurements of one shift say together.
Shift shift_pool(Shift one, Shift other);
// Their sum, or with a sign of -1 their difference.
Shift shift_add(Shift one, Shift other, double other_sign);
