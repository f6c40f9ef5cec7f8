// Stands in for LLVM's private header, which is not installed. TableGen needs nothing from it.
