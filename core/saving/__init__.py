"""Results in forms that outlast a version."""
