"""The data model: measurements, contexts, gold standards, datasets and scored entries."""
