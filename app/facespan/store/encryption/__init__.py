"""Encryption at rest. A column of the type `columns.Secret` is all that a table needs."""
