"""Files, the lock, SQLite connections and packed values. Internal. It knows no graph."""
