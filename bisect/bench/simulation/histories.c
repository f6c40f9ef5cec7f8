#include "bisect/bench/simulation/histories.h"

#include <math.h>

// Of ordinary commits, the share that edits an earlier one's line, and that needs one to compile.
static const double rewrite_share = 0.05, dependent_share = 0.05;
// How often the explanation points at the culprit, when it is in the slow pass.
static const double clue_share = 0.8;

typedef struct {
  World *world;
  const Climate *climate;
  GRand *random;
  gboolean is_taken[COMMITS + 1];
  double size; // of the planted change, in seconds
} Plot;

static guint draw(Plot *plot, guint low, guint high) {
  return (guint)g_rand_int_range(plot->random, (gint32)low, (gint32)high + 1);
}

static gboolean happens(Plot *plot, double chance) {
  return g_rand_double(plot->random) < chance;
}

static double draw_size(Plot *plot) {
  return exp(g_rand_double_range(plot->random, log(0.05), log(3)));
}

static guint draw_header(Plot *plot) {
  const GArray *fan_outs = plot->climate->fan_outs;
  guint files = g_array_index(fan_outs, guint, draw(plot, 0, fan_outs->len - 1));
  return CLAMP(files, 1, FILES);
}

static guint draw_files(Plot *plot) {
  return happens(plot, plot->climate->header_share) ? draw_header(plot) : draw(plot, 1, 2);
}

// A free position, as near as may be to one drawn from `low` to `high`, and never before it.
static guint take_position(Plot *plot, guint low, guint high) {
  guint at = draw(plot, low, high);
  while (plot->is_taken[at] && at < COMMITS)
    at++;
  while (plot->is_taken[at])
    at--;
  plot->is_taken[at] = TRUE;
  return at;
}

static Edit *add_line(Plot *plot, guint at, guint files, Version version) {
  guint line = ++plot->world->line_count;
  plot->world->lines[line] = (Line){draw(plot, 0, FILES - files), files, {{0}, version}};
  plot->world->edits[at] = (Edit){line, 0, 1, 1};
  return &plot->world->edits[at];
}

static Edit *rewrite(Plot *plot, guint at, const Edit *earlier, Version version) {
  plot->world->lines[earlier->line].versions[earlier->to + 1] = version;
  plot->world->edits[at] = (Edit){earlier->line, earlier->to, earlier->to + 1, 1};
  return &plot->world->edits[at];
}

static Edit *blame(Plot *plot, Edit *edit) {
  edit->is_guilty = TRUE;
  edit->weight = happens(plot, clue_share) ? 200 : 1;
  return edit;
}

static Edit *plant_in(Plot *plot, guint low, guint high, guint files) {
  return blame(plot, add_line(plot, take_position(plot, low, high), files, (Version){plot->size}));
}

static guint position_of(const Plot *plot, const Edit *edit) {
  return edit - plot->world->edits;
}

static void one(Plot *plot) {
  plant_in(plot, 1, COMMITS, draw(plot, 1, 2));
}

// Each is at least 5% of the whole, so that it is a step wherever it lies.
static void several(Plot *plot) {
  guint count = draw(plot, 2, 3);
  double least = 0.05 * (1 + plot->size) / (1 - 0.05 * count);
  for (guint i = 0; i < count; i++) {
    double size = fmax(least, plot->size / count * g_rand_double_range(plot->random, 0.3, 1));
    blame(plot, add_line(plot, take_position(plot, 1, COMMITS), draw_files(plot), (Version){size}));
  }
}

// Two steps just above the threshold. The first cannot be reverted without the second.
static void add_two_on_one_line(Plot *plot) {
  plot->size = 0.045;
  const Edit *first = plant_in(plot, 1, COMMITS - 1, draw_files(plot));
  guint second = take_position(plot, position_of(plot, first) + 1, COMMITS);
  blame(plot, rewrite(plot, second, first, (Version){1.045 * 1.043 - 1}));
}

static void fix(Plot *plot) {
  plot->world->is_for_fix = TRUE;
  Line *line = &plot->world->lines[plant_in(plot, 1, COMMITS, draw_files(plot))->line];
  line->versions[0] = line->versions[1];
  line->versions[1] = (Version){0};
}

static void half_fix(Plot *plot) {
  Version left = {plot->size};
  plot->size *= 2;
  const Edit *culprit = plant_in(plot, 1, COMMITS - 1, draw_files(plot));
  rewrite(plot, take_position(plot, position_of(plot, culprit) + 1, COMMITS), culprit, left)
      ->weight = 200;
}

static void reland(Plot *plot) {
  Edit *first = plant_in(plot, 1, COMMITS - 2, draw_files(plot));
  guint revert = take_position(plot, position_of(plot, first) + 1, COMMITS - 1);
  plot->world->edits[revert] = (Edit){first->line, 1, 0, first->weight};
  plot->world->edits[take_position(plot, revert + 1, COMMITS)] = *first;
  first->is_guilty = FALSE;
}

// Returns the positions of the commits that break and mend.
static void add_stretch(Plot *plot, Health health, guint ends[2]) {
  ends[0] = take_position(plot, 4, COMMITS - 25);
  ends[1] = take_position(plot, ends[0] + 2, ends[0] + 20);
  rewrite(plot, ends[1], add_line(plot, ends[0], 1, (Version){.health = health}), (Version){0});
}

static void beside_broken(Plot *plot) {
  guint ends[2];
  add_stretch(plot, HEALTH_UNBUILDABLE, ends);
  guint at = happens(plot, 0.5) ? ends[0] - 1 : ends[1] + 1;
  plant_in(plot, at, at, draw_files(plot));
}

static void inside_broken(Plot *plot) {
  guint ends[2];
  add_stretch(plot, HEALTH_UNBUILDABLE, ends);
  const Edit *culprit = plant_in(plot, ends[0] + 1, ends[1] - 1, draw_files(plot));
  if (happens(plot, 0.3)) // then no revert can settle it
    rewrite(plot, take_position(plot, ends[1] + 1, COMMITS), culprit, (Version){plot->size});
}

static void failing_links(Plot *plot) {
  guint ends[2];
  add_stretch(plot, HEALTH_FAILS, ends);
  plant_in(plot, ends[0] - 3, ends[1] + 3, draw_files(plot));
}

static void hang(Plot *plot) {
  plot->world->lines[plant_in(plot, 1, COMMITS, draw_files(plot))->line].versions[1].health =
      HEALTH_HANGS;
}

static void memory(Plot *plot) {
  plot->world->is_memory = TRUE;
  plot->size += 0.03;
  plant_in(plot, 1, COMMITS, draw_files(plot))->weight = 1;
}

static void drift(Plot *plot) {
  plot->world->is_drift = TRUE;
  for (guint left = draw(plot, 8, 16); left > 0; left--)
    add_line(plot, take_position(plot, 1, COMMITS), draw_files(plot),
             (Version){g_rand_double_range(plot->random, 0.004, 0.012)});
}

static void no_change(G_GNUC_UNUSED Plot *plot) {
}

static void header(Plot *plot) {
  plant_in(plot, 1, COMMITS, draw_header(plot));
}

// The tables of a target reach its sixty or so files; a CMake flag reaches one library.
static void td_or_cmake(Plot *plot) {
  plant_in(plot, 1, COMMITS, draw(plot, 20, 120));
}

static void other_pass(Plot *plot) {
  plant_in(plot, 1, COMMITS, draw(plot, 1, 2))->weight = 1;
}

static void unread_file(Plot *plot) {
  plant_in(plot, 1, COMMITS, 1)->is_hidden = TRUE;
}

static void together(Plot *plot) {
  guint at = plot->world->required = take_position(plot, 1, COMMITS - 1);
  const Edit *earlier = add_line(plot, at, draw_files(plot), (Version){0});
  const Edit *later = plant_in(plot, at + 1, COMMITS, draw_files(plot));
  plot->world->lines[later->line].versions[1].hurts_with = earlier->line;
}

static void merge(Plot *plot) {
  World *world = plot->world;
  world->merge_first = draw(plot, 1, COMMITS - 12);
  world->merge_last = world->merge_first + draw(plot, 2, 12);
  plant_in(plot, world->merge_first, world->merge_last, draw_files(plot));
}

// Once they are in order, swapped ends leave a history like any other.
static void swapped(Plot *plot) {
  plant_in(plot, 1, COMMITS, draw_files(plot));
}

static void branches(Plot *plot) {
  plot->world->has_fork = TRUE;
  swapped(plot);
}

static const struct {
  const char *name;
  void (*plant)(Plot *plot);
} kinds[] = {{"one culprit", one},
             {"two or three", several},
             {"two on one line", add_two_on_one_line},
             {"a fix", fix},
             {"a half fix", half_fix},
             {"landed again", reland},
             {"beside a broken build", beside_broken},
             {"inside a broken build", inside_broken},
             {"links that fail", failing_links},
             {"a hang", hang},
             {"memory only", memory},
             {"drift", drift},
             {"no change", no_change},
             {"in a header", header},
             {"in a .td or CMake file", td_or_cmake},
             {"in another pass", other_pass},
             {"in an undeclared input", unread_file},
             {"two together", together},
             {"inside a merge", merge},
             {"ends swapped", swapped},
             {"ends on two branches", branches}};

guint history_kind_count(void) {
  return G_N_ELEMENTS(kinds);
}

const char *history_kind_name(guint kind) {
  return kinds[kind].name;
}

static void add_ordinary_commits(Plot *plot) {
  g_autoptr(GPtrArray) tips = g_ptr_array_new(); // the newest edit of each ordinary line
  for (guint at = 1; at <= COMMITS; at++) {
    if (plot->is_taken[at] || !happens(plot, plot->climate->relevant_share))
      continue;
    guint index = tips->len ? draw(plot, 0, tips->len - 1) : 0;
    const Edit *earlier = tips->len ? tips->pdata[index] : NULL;
    Version version = {.builds_with =
                           earlier && happens(plot, dependent_share) ? earlier->line : 0};
    if (earlier && earlier->to + 1 < MOST_VERSIONS && happens(plot, rewrite_share))
      tips->pdata[index] = rewrite(plot, at, earlier, (Version){0});
    else
      g_ptr_array_add(tips, add_line(plot, at, draw_files(plot), version));
    // The explanation also points at commits that merely touch the slow code.
    if (happens(plot, 0.04))
      plot->world->edits[at].weight = draw(plot, 10, 200);
  }
}

void history_make(World *world, guint kind, const Climate *climate, guint32 seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  *world = (World){.seed = g_rand_int(random)};
  Plot plot = {world, climate, random};
  plot.size = draw_size(&plot);
  kinds[kind].plant(&plot);
  add_ordinary_commits(&plot);
}
