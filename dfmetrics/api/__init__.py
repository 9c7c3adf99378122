"""The public calls: each turns its arguments into a plan, and runs it where the data is."""
