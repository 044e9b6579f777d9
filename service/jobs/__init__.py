"""The processes that compute results, here or on a Dask cluster."""
