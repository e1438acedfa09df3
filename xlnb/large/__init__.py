"""Tables too large for memory: Dask works on the parts, and the core merges their counts."""
