"""What differs between two parts of the data."""
