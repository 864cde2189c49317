"""Files of distances, tables and results. Reading needs the `cli` extra."""
