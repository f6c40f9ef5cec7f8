#include "suite/settings/shared_options.h"

const OptionGroup shared_options = {
    NULL,
    (const Option[]){
        {"workload", OPTION_LIST, "CASE", NULL, "cases to use, as WORKLOAD/MODE or globs", 'w'},
        {"set", OPTION_TEXT, "quick|full", "quick", "the cases to use when there is no -w"},
        {"size", OPTION_COUNT, "N", NULL, "size of generated inputs, in place of each one's own"},
        {"metric", OPTION_TEXT, "NAME", NULL,
         "judge only cpu, wall, memory, instructions, or a counter or rule"},
        {"threshold", OPTION_PERCENT, "PERCENT", NULL,
         "smallest change that counts, in place of each metric's own"},
        {"case-time", OPTION_SECONDS, "TIME", "60s",
         "measure one case for about this long at most"},
        {"timeout", OPTION_SECONDS, "TIME", "30m", "stop a single run after this long"},
        {"memory-cap", OPTION_BYTES, "SIZE", NULL,
         "stop a run that holds more (default: most of the free memory)"},
        {"repo", OPTION_PATH, "DIR", NULL, "the llvm-project clone (default: the one you are in)"},
        {"home", OPTION_PATH, "DIR", NULL,
         "where results are kept (default: $LTOWATCH_HOME, or ~/.local/share/ltowatch)"},
        {"cache", OPTION_PATH, "DIR", NULL,
         "where inputs and builds are kept (default: cache/ in the home)"},
        {"toolchain-store", OPTION_PATH, "DIR", NULL,
         "built toolchains, which a team can share (default: toolchains/ in the cache)"},
        {"store-size", OPTION_BYTES, "SIZE", "20G", "size cap of the toolchain store"},
        {"config", OPTION_PATH, "FILE", NULL,
         "(default: config.ini in the home, or in ~/.config/ltowatch)"},
        {"workload-path", OPTION_PATHS, "DIR", NULL, "more folders of workloads"},
        {"clang", OPTION_TEXT, "PROGRAM", NULL,
         "the clang that makes bitcode (default: the oldest installed)"},
        {"llvm-source", OPTION_PATH, "DIR", NULL,
         "an LLVM source tree, for workloads of real code"},
        {"no-sandbox", OPTION_FLAG, NULL, NULL,
         "run imported cases without Landlock, with access to all your files"},
        {"engine", OPTION_TEXT, "local|slurm", "local", "where builds and measurements run"},
        {"json", OPTION_FLAG, NULL, NULL, "print one JSON object"},
        {0}}};

const OptionGroup recipe_options = {
    "recipe",
    (const Option[]){
        {"cmake-args", OPTION_WORDS, "WORDS", NULL, "more CMake arguments; they win over ours"},
        {"projects", OPTION_LIST, "NAME", "lld", "LLVM_ENABLE_PROJECTS"},
        {"targets", OPTION_LIST, "NAME", "AArch64", "LLVM_TARGETS_TO_BUILD"},
        {"tools", OPTION_LIST, "NAME", "lld", "Ninja targets, each a program in bin/"},
        {"source-dir", OPTION_TEXT, "DIR", "llvm", "the folder with the top CMakeLists.txt"},
        {"patches", OPTION_PATHS, "FILE", NULL, "patches applied to every revision"},
        {0}}};

const OptionGroup slurm_options = {
    "slurm",
    (const Option[]){
        {"partition", OPTION_TEXT, "NAME", NULL, "the partition for jobs"},
        {"constraint", OPTION_TEXT, "FEATURES", NULL, "features that their nodes must have"},
        {"account", OPTION_TEXT, "NAME", NULL, "the account to charge"},
        {"time-limit", OPTION_SECONDS, "TIME", "4h", "the time limit of one job"},
        {"nodes", OPTION_COUNT, "N", NULL, "jobs at once (default: the nodes up, at most 16)"},
        {"trees", OPTION_PATH, "DIR", NULL,
         "a folder on each node for build trees (default: trees/ in the cache)"},
        {0}}};
