"""Which interestingness measures agree, and which rules they like best."""
