// Everything else is hidden, as in a shipped program, so that LTO may devirtualise and drop code.
__attribute__((visibility("default"))) int main(int, char **);
