"""SQL over the record: Parquet files that cache it, views over those, and a DuckDB that can only read them."""
