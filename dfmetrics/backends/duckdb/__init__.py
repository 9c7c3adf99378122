"""DuckDB: metrics as macros, and reports over relations."""
