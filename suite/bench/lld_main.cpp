// An ELF lld from Debian's static libraries, so that it can be linked in several code layouts.
#include "lld/Common/Driver.h"
#include "llvm/Passes/PassPlugin.h"
#include "llvm/Support/InitLLVM.h"

// Debian builds LLVM with Polly, and packages that apart. No link here uses it.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "none", "0", [](llvm::PassBuilder &) {}};
}

int main(int argc, const char **argv) {
  llvm::InitLLVM llvm(argc, argv);
  return !lld::elf::link({argv, argv + argc}, llvm::outs(), llvm::errs(), true, false);
}
