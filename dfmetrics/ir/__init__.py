"""The small language that formulas are written in, and that every back end lowers."""
