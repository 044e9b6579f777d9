"""The public way to a Dask cluster."""

from .jobs.dask_cluster import on_cluster

__all__ = ["on_cluster"]
