//! Differential fuzzer for the loop and if lowering of the Hakorune compiler.
