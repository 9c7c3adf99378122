"""What marks a macro in a user's database as ours."""

# Raise it when an older release could not replace these macros without breaking a user's views.
FORMAT = 1
# Ends the comment of each of our macros. It is how we tell them from a user's.
MARK = f"[dfmetrics format {FORMAT}]"
