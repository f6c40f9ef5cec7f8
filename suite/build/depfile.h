// Dependency files in Make's syntax, as compilers and TableGen write them.
#pragma once

// The prerequisites, without the targets; nullptr if `path` cannot be read.
char **depfile_read(const char *path);
