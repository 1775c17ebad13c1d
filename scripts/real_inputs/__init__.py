"""Makes what real compilers write, for the benchmarks. `scripts/make-inputs.py` is the command."""
