#include "corpora/import/link_options.h"

#include "corpora/import/removals.h"
#include "corpora/import/word_list.h"

#include <string.h>

#define REASON_RETIRED "newer linkers refuse it"

static const LinkOption options[] = {
    {"Bdynamic Bno-symbolic Bshareable Bstatic Bsymbolic Bsymbolic-functions "
     "Bsymbolic-non-weak-functions EB EL allow-multiple-definition allow-shlib-undefined "
     "apply-dynamic-relocs as-needed call_shared check-sections demangle dependent-libraries "
     "disable-new-dtags disable-verify discard-all discard-locals discard-none dn dy eh-frame-hdr "
     "emit-relocs enable-new-dtags end-group end-lib error-unresolved-symbols execute-only "
     "export-dynamic fix-cortex-a53-843419 fix-cortex-a8 fortran-common gc-sections gdb-index "
     "gnu-unique ignore-data-address-equality ignore-function-address-equality "
     "lto-cs-profile-generate lto-unique-basic-block-section-names lto-whole-program-visibility "
     "merge-exidx-entries mmap-output-file nmagic no-allow-multiple-definition "
     "no-allow-shlib-undefined no-apply-dynamic-relocs no-as-needed no-call-graph-profile-sort "
     "no-check-sections no-demangle no-dependent-libraries no-dynamic-linker no-eh-frame-hdr "
     "no-execute-only no-export-dynamic no-fatal-warnings no-fortran-common no-gc-sections "
     "no-gdb-index no-gnu-unique no-lto-unique-basic-block-section-names "
     "no-lto-whole-program-visibility no-merge-exidx-entries no-mmap-output-file no-nmagic "
     "no-omagic no-optimize-bb-jumps no-pcrel-optimize no-pie no-power10-stubs no-relax "
     "no-rosegment no-toc-optimize no-undefined no-undefined-version no-use-android-relr-tags "
     "no-warn-backrefs no-warn-common no-warn-ifunc-textrel no-warn-mismatch "
     "no-warn-symbol-ordering no-whole-archive noinhibit-exec non_shared nostdlib omagic "
     "optimize-bb-jumps pcrel-optimize pic-executable pic-veneer pie pop-state push-state "
     "relocatable rosegment shared start-group start-lib static strip-all strip-debug target1-abs "
     "target1-rel toc-optimize undefined-version unique use-android-relr-tags warn-backrefs "
     "warn-common warn-ifunc-textrel warn-symbol-ordering warn-unresolved-symbols whole-archive"},
    {"build-id call-graph-profile-sort icf lto-O lto-aa-pipeline power10-stubs", TAKES_JOINED},
    {"O Tbss Tdata Ttext auxiliary compress-debug-sections defsym dynamic-linker entry "
     "error-limit exclude-libs export-dynamic-symbol filter fini format hash-style image-base init "
     "keep-unique library m mllvm oformat orphan-handling pack-dyn-relocs plugin-opt rpath "
     "section-start shuffle-sections soname sort-section split-stack-adjust-size target2 undefined "
     "undefined-glob unresolved-symbols warn-backrefs-exclude wrap z",
     TAKES_VALUE},
    {"lto-newpm-passes lto-basic-block-sections", TAKES_JOINED},
    {"dynamic-list just-symbols retain-symbols-file script symbol-ordering-file version-script",
     TAKES_FILE},
    {"call-graph-ordering-file lto-cs-profile-file lto-sample-profile", TAKES_PROFILE},
    {"library-path sysroot", TAKES_FOLDER},

    {"lto-pgo-warn-mismatch no-lto-pgo-warn-mismatch relax", .since = 14},
    {"export-dynamic-symbol-list", TAKES_FILE, 14, .is_needed = TRUE},
    {"android-memtag-heap android-memtag-stack no-android-memtag-heap no-android-memtag-stack",
     .since = 15},
    {"android-memtag-mode", TAKES_VALUE, 15},
    {"package-metadata", TAKES_JOINED, 15},
    {"no-warnings", .since = 16},
    {"Bsymbolic-non-weak be8 debug-names enable-non-contiguous-regions force-group-allocation "
     "lto-basic-block-address-map lto-validate-all-vtables-have-type-infos no-debug-names "
     "no-fat-lto-objects no-lto-basic-block-address-map "
     "no-lto-validate-all-vtables-have-type-infos no-relax-gp relax-gp",
     .since = 19},
    {"lto-CGO", TAKES_JOINED, 19},
    {"compress-sections lto-known-safe-vtables", TAKES_VALUE, 19},
    {"fat-lto-objects", .since = 19, .is_needed = TRUE},
    {"lto", TAKES_JOINED, 19, .is_needed = TRUE},
    {"default-script", TAKES_FILE, 19, .is_needed = TRUE},
    {"branch-to-branch bp-compression-sort-startup-functions no-branch-to-branch no-xosegment "
     "xosegment",
     .since = 22},
    {"bp-compression-sort bp-startup-sort randomize-section-padding", TAKES_JOINED, 22},
    {"irpgo-profile", TAKES_PROFILE, 22},

    {"chroot output rsp-quoting", TAKES_VALUE, .fault = ""},
    {"thinlto-cache-dir thinlto-cache-policy", TAKES_VALUE, .fault = REASON_CACHE},
    {"threads thinlto-jobs lto-partitions", TAKES_VALUE, .fault = REASON_THREADS},
    {"no-threads", .fault = REASON_THREADS},
    {"color-diagnostics cref help lto-debug-pass-manager no-color-diagnostics "
     "no-print-gc-sections no-print-icf-sections opt-remarks-with-hotness print-gc-sections "
     "print-icf-sections print-map print-memory-usage stats time-trace trace verbose "
     "verbose-bp-section-orderer version vs-diagnostics",
     TAKES_JOINED, .fault = REASON_TRACE},
    {"opt-remarks-format opt-remarks-hotness-threshold opt-remarks-passes time-trace-file "
     "time-trace-granularity trace-symbol why-live",
     TAKES_VALUE, .fault = REASON_TRACE},
    {"cmse-implib save-temps thinlto-emit-imports-files thinlto-emit-index-files", TAKES_JOINED,
     .fault = REASON_WRITES},
    {"Map dependency-file dwo_dir lto-obj-path opt-remarks-filename out-implib "
     "print-archive-stats print-symbol-order reproduce stats-file thinlto-object-suffix-replace "
     "thinlto-prefix-replace why-extract",
     TAKES_VALUE, .fault = REASON_WRITES},
    {"error-handling-script load-pass-plugin plugin thinlto-distributor thinlto-distributor-arg "
     "thinlto-remote-compiler thinlto-remote-compiler-arg thinlto-remote-compiler-prepend-arg",
     TAKES_VALUE, .fault = REASON_RUNS},
    {"lto-emit-asm lto-emit-llvm thinlto-index-only thinlto-single-module", TAKES_JOINED,
     .fault = REASON_SKIPS},
    {"in-implib remap-inputs remap-inputs-file", TAKES_VALUE,
     .fault = "it names files by their original paths"},
    {"fatal-warnings", .fault = "releases differ in what they warn of"},
    {"dc define-common dp lto-legacy-pass-manager lto-pseudo-probe-for-profiling no-define-common "
     "no-lto-legacy-pass-manager no-opaque-pointers no-pic-executable opaque-pointers",
     .fault = REASON_RETIRED},
    {"detect-odr-violations g long-plt no-add-needed no-copy-dt-needed-entries "
     "no-ctors-in-init-array no-keep-memory secure-plt sort-common thinlto warn-execstack "
     "warn-once warn-shared-textrel",
     TAKES_JOINED, .fault = "lld ignores it"},
    {"G rpath-link", TAKES_VALUE, .fault = "lld ignores it"},
};

const LinkOption *link_option_find(const char *name) {
  for (guint i = 0; i < G_N_ELEMENTS(options); i++)
    if (word_list_matches(options[i].names, name))
      return &options[i];
  return NULL;
}

const char *link_option_of_letter(char letter) {
  static const char *const names[128] = {['('] = "start-group",
                                         [')'] = "end-group",
                                         ['E'] = "export-dynamic",
                                         ['F'] = "filter",
                                         ['G'] = "G",
                                         ['L'] = "library-path",
                                         ['M'] = "print-map",
                                         ['N'] = "omagic",
                                         ['O'] = "O",
                                         ['R'] = "rpath",
                                         ['S'] = "strip-debug",
                                         ['T'] = "script",
                                         ['V'] = "version",
                                         ['X'] = "discard-locals",
                                         ['b'] = "format",
                                         ['d'] = "define-common",
                                         ['e'] = "entry",
                                         ['f'] = "auxiliary",
                                         ['g'] = "g",
                                         ['h'] = "soname",
                                         ['l'] = "library",
                                         ['m'] = "m",
                                         ['n'] = "nmagic",
                                         ['o'] = "output",
                                         ['q'] = "emit-relocs",
                                         ['r'] = "relocatable",
                                         ['s'] = "strip-all",
                                         ['t'] = "trace",
                                         ['u'] = "undefined",
                                         ['v'] = "version",
                                         ['w'] = "no-warnings",
                                         ['x'] = "discard-all",
                                         ['y'] = "trace-symbol",
                                         ['z'] = "z"};
  return (guchar)letter < G_N_ELEMENTS(names) ? names[(guchar)letter] : NULL;
}

// lld 13 refuses a -z keyword that it does not know. Later ones only warn.
static gboolean is_old_keyword(const char *value) {
  g_autofree char *keyword = g_strndup(value, strcspn(value, "="));
  return word_list_matches(
      "combreloc common-page-size copyreloc cet-report dead-reloc-in-nonalloc defs execstack "
      "force-bti force-ibt global hazardplt ifunc-noplt initfirst interpose "
      "keep-text-section-prefix lazy max-page-size muldefs nocombreloc nocopyreloc nodefaultlib "
      "nodelete nodlopen noexecstack nognustack nokeep-text-section-prefix norelro noseparate-code "
      "nostart-stop-gc notext now origin pac-plt rel rela relro retpolineplt rodynamic "
      "separate-code separate-loadable-segments shstk stack-size start-stop-gc "
      "start-stop-visibility text undefs wxneeded",
      keyword);
}

guint link_option_since(const LinkOption *option, const char *name, const char *value) {
  if (value && g_str_equal(name, "z") && !is_old_keyword(value))
    return 14;
  if (value && g_str_equal(name, "compress-debug-sections") && g_str_equal(value, "zstd"))
    return 16;
  if (value && g_str_equal(name, "call-graph-profile-sort"))
    return 19;
  return option->since;
}
