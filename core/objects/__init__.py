"""Value clusters, object clusters and their rules."""
