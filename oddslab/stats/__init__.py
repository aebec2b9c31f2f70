"""Numbers only: scales, tables, fits, contrasts and intervals."""
