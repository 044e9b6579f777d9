"""The data folder: datasets, saved work, cached results and the job table."""
