"""What changes with time: seasons, and newer data against earlier."""
