"""What outlives a request: datasets, cached results, jobs and access."""
