"""The thesis's experiments and ours: what to run, running it, and what the results say."""
