"""From a function of columns to a `Formula`, with the rules that every metric obeys around it."""
