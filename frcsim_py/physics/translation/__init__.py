"""Translating kernels from Python into LLVM's language, one syntax tree at a time."""
