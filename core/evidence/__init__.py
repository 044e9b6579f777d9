"""What stands behind one rule or item."""
