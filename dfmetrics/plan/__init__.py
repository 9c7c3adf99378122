"""Plans formulas as operations on a lazy table, which each back end then runs."""
