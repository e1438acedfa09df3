"""A different exercise for every student: writing, keying and marking."""
