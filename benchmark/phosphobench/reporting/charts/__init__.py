"""The built-in figures. Names from the data reach a chart only as data or as literal values."""
