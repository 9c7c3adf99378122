"""SQL: terms as text, and reports as one query, in each dialect."""
