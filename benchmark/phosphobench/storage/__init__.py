"""Everything that is kept on disk: the pickle-free codec, the cache and output folders."""
