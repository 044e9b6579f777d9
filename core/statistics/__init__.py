"""Every test against chance, interval and correction."""
