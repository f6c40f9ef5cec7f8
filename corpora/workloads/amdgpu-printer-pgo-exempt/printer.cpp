// LLVM's own file, with or without the attribute that exempts printInstruction() from profiling.
#include "llvm/Support/Compiler.h"

#ifdef REMOVE_EXEMPTION
#undef LLVM_NO_PROFILE_INSTRUMENT_FUNCTION
#define LLVM_NO_PROFILE_INSTRUMENT_FUNCTION
#endif

#include "MCTargetDesc/AMDGPUInstPrinter.cpp"
