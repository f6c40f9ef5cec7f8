// Drives the product's search and three rivals through seeded histories, and prints Markdown. Exits
// with 1 where a target is missed.
#include "bisect/bench/simulation/contenders.h"
#include "bisect/bench/simulation/histories.h"
#include "results/support/error.h"

#include <stdio.h>

enum { RANKED, PLAIN, WIDE, GIT, GIT_3, GIT_1, TRACKER, PINPOINT, CONTENDERS };
enum { NODES = 8, MOST_ROUNDS = 3 };

static const Contender contenders[] = {
    [RANKED] = {"ltowatch", bisect_as_ltowatch, 1},
    [PLAIN] = {"ltowatch, ranking off", bisect_as_ltowatch, 1 | UNRANKED},
    [WIDE] = {"ltowatch, ranking off, 8 nodes", bisect_as_ltowatch, NODES | UNRANKED},
    [GIT] = {"git bisect, 10 runs", bisect_as_git, 10},
    [GIT_3] = {"git bisect, 3 runs", bisect_as_git, 3},
    [GIT_1] = {"git bisect, 1 run", bisect_as_git, 1},
    [TRACKER] = {"compile-time tracker", bisect_as_tracker},
    [PINPOINT] = {"Pinpoint", bisect_as_pinpoint}};

typedef struct {
  double histories, right, wrong;
  double build_seconds, builds, files, runs, rounds, in_few_rounds;
  guint most_rounds;
} Score;

typedef struct {
  int histories, seed;
  Climate climate;
  gboolean lists_misses;
} Options;

// A range is wrong too, if it has no guilty commit.
static gboolean is_wrong(const World *world, const Answer *answer) {
  gboolean has_range = FALSE, range_is_guilty = FALSE;
  for (guint at = 1; at <= COMMITS; at++) {
    if (answer->named[at] && !world->edits[at].is_guilty)
      return TRUE;
    has_range |= answer->in_range[at];
    range_is_guilty |= answer->in_range[at] && world->edits[at].is_guilty;
  }
  return has_range != range_is_guilty || (answer->required && answer->required != world->required);
}

static gboolean is_complete(const World *world, const Answer *answer, gboolean is_ours) {
  for (guint at = 1; at <= COMMITS; at++)
    if (world->edits[at].is_guilty && !answer->named[at] && !answer->in_range[at])
      return FALSE;
  // The rivals have no word for a drift or a required commit, so silence is right enough.
  return !is_ours || (answer->says_drift == world->is_drift && answer->required == world->required);
}

static void score_add(Score *score, const Answer *answer, gboolean right, gboolean wrong) {
  score->histories++;
  score->right += right;
  score->wrong += wrong;
  score->build_seconds += answer->spent.build_seconds;
  score->builds += answer->spent.builds;
  score->files += answer->spent.files;
  score->runs += answer->spent.runs;
  score->rounds += answer->rounds;
  score->in_few_rounds += answer->rounds <= MOST_ROUNDS;
  score->most_rounds = MAX(score->most_rounds, answer->rounds);
}

// `scores` has a row for each kind, and then one for all.
static void play(const Options *options, const Recording *recording, guint number,
                 Score (*scores)[CONTENDERS]) {
  guint kind = number % history_kind_count();
  g_autofree World *world = g_new(World, 1);
  history_make(world, kind, &options->climate, (guint32)options->seed * 1000003 + number);
  for (guint i = 0; i < CONTENDERS; i++) {
    Answer answer = {0};
    Machine machine = machine_new(world, recording, &answer.spent);
    contenders[i].bisect(&machine, contenders[i].setting, &answer);
    gboolean wrong = is_wrong(world, &answer);
    gboolean right = !wrong && is_complete(world, &answer, i <= WIDE);
    score_add(&scores[kind][i], &answer, right, wrong);
    score_add(&scores[history_kind_count()][i], &answer, right, wrong);
    if (options->lists_misses && i <= WIDE && !right)
      fprintf(stderr, "history %u (%s): %s is %s\n", number, history_kind_name(kind),
              contenders[i].name, wrong ? "WRONG" : "incomplete");
  }
}

static void print_contenders(const Score *scores) {
  puts("| Search | Right | Wrong name | Builds | Files compiled | Build time | Runs |\n"
       "|---|--:|--:|--:|--:|--:|--:|");
  for (guint i = 0; i < CONTENDERS; i++) {
    const Score *score = &scores[i];
    double count = score->histories;
    printf("| %s | %.2f%% | %.2f%% | %.1f | %.0f | %.0f s | %.0f |\n", contenders[i].name,
           100 * score->right / count, 100 * score->wrong / count, score->builds / count,
           score->files / count, score->build_seconds / count, score->runs / count);
  }
}

static void print_kinds(Score (*scores)[CONTENDERS]) {
  puts("\n| History | Right | Wrong name | Build time, of git bisect's | With ranking off | Runs, "
       "of "
       "Pinpoint's | Rounds on 8 nodes | In 3 or fewer |\n|---|--:|--:|--:|--:|--:|--:|--:|");
  for (guint kind = 0; kind < history_kind_count(); kind++) {
    const Score *row = scores[kind];
    double count = row->histories;
    printf("| %s | %.1f%% | %.0f | %.2f | %.2f | %.2f | %.1f | %.1f%% |\n", history_kind_name(kind),
           100 * row[RANKED].right / count, row[RANKED].wrong,
           row[RANKED].build_seconds / row[GIT].build_seconds,
           row[PLAIN].build_seconds / row[GIT].build_seconds, row[RANKED].runs / row[PINPOINT].runs,
           row[WIDE].rounds / count, 100 * row[WIDE].in_few_rounds / count);
  }
}

static gboolean print_target(const char *name, double figure, double most) {
  printf("| %s | %.3g | %.3g | %s |\n", name, figure, most, figure <= most ? "pass" : "FAIL");
  return figure <= most;
}

static gboolean print_targets(const Score *all, const Score *one_culprit) {
  double wrong = MAX(all[RANKED].wrong, MAX(all[PLAIN].wrong, all[WIDE].wrong));
  puts("\n| Target | Figure | At most | |\n|---|--:|--:|---|");
  gboolean passes = print_target("Wrong names in %, in the worst of the three settings",
                                 100 * wrong / all->histories, 0.099);
  passes &= print_target("Runs, of Pinpoint's", all[RANKED].runs / all[PINPOINT].runs, 1.0 / 3);
  passes &= print_target("Build time with ranking off, of git bisect's",
                         all[PLAIN].build_seconds / all[GIT].build_seconds, 0.5);
  passes &= print_target("Most rounds for one culprit on 8 nodes with ranking off",
                         one_culprit[WIDE].most_rounds, MOST_ROUNDS);
  return passes;
}

static gboolean read_fan_outs(const char *path, GArray *fan_outs, GError **error) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, error))
    return FALSE;
  g_auto(GStrv) rows = g_strsplit(text, "\n", -1);
  for (char **row = rows; *row; row++) {
    guint files = (guint)g_ascii_strtoull(*row, NULL, 10);
    if (files > 0)
      g_array_append_val(fan_outs, files);
  }
  return fan_outs->len > 0 || FAIL(error, ERROR_INPUT, "%s holds no numbers", path);
}

static gboolean read_options(Options *options, char ***argv, GError **error) {
  const GOptionEntry entries[] = {
      {"histories", 0, 0, G_OPTION_ARG_INT, &options->histories, "default: 10000", "N"},
      {"seed", 0, 0, G_OPTION_ARG_INT, &options->seed, "default: 1", "N"},
      {"relevant", 0, 0, G_OPTION_ARG_DOUBLE, &options->climate.relevant_share,
       "commits that the build reads; default: 0.3", "SHARE"},
      {"headers", 0, 0, G_OPTION_ARG_DOUBLE, &options->climate.header_share,
       "of those, commits that change a header; default: 0.25", "SHARE"},
      {"misses", 0, 0, G_OPTION_ARG_NONE, &options->lists_misses, "list what ltowatch missed",
       NULL},
      {0}};
  g_autoptr(GOptionContext) parser = g_option_context_new("NOISE_CSV FAN_OUT_TXT");
  g_option_context_add_main_entries(parser, entries, NULL);
  return g_option_context_parse(parser, &(int){(int)g_strv_length(*argv)}, argv, error) &&
         (((*argv)[1] && (*argv)[2] && options->histories >= (int)history_kind_count()) ||
          FAIL(error, ERROR_INPUT, "it needs both files and at least %u histories; see --help",
               history_kind_count()));
}

int main(G_GNUC_UNUSED int argc, char **argv) {
  g_autoptr(GArray) fan_outs = g_array_new(FALSE, FALSE, sizeof(guint));
  Options options = {10000, 1, .climate = {fan_outs, 0.3, 0.25}};
  g_auto(Recording) recording = {0};
  g_autoptr(GError) error = NULL;
  if (!read_options(&options, &argv, &error) || !recording_read(&recording, argv[1], &error) ||
      !read_fan_outs(argv[2], fan_outs, &error)) {
    fprintf(stderr, "simulation: %s\n", error->message);
    return 2;
  }
  g_autofree Score(*scores)[CONTENDERS] = g_malloc0_n(history_kind_count() + 1, sizeof *scores);
  for (int number = 0; number < options.histories; number++)
    play(&options, &recording, (guint)number, scores);
  print_contenders(scores[history_kind_count()]);
  print_kinds(scores);
  return print_targets(scores[history_kind_count()], scores[0]) ? 0 : 1;
}
