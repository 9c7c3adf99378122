"""Tables behind a DB-API connection: reports run where the data is, and return a Polars frame."""
