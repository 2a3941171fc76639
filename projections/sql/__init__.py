"""SQL over the ledger: Parquet files that cache it, views over those files, and a read-only DuckDB."""
