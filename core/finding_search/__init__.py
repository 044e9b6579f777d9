"""The few rules that hold beyond chance."""
