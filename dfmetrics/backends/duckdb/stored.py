"""What marks a macro in a user's database as ours."""

# Raise it when an older release could not replace these macros without breaking a user's views.
FORMAT = 2
# Ends the comment of each of our macros. It is how we tell them from a user's.
MARK = f"[dfmetrics format {FORMAT}]"
# The same for a metric that the user defined, which `register` leaves alone unless it is passed.
DEFINED_MARK = f"[defined with dfmetrics format {FORMAT}]"
# Each public macro calls this one first, which is false. DuckDB looks for a macro's helpers only on
# the caller's search path, and its error quotes the name that it did not find.
UNREACHABLE = '"dfmetrics: put the schema of these macros on search_path"'
