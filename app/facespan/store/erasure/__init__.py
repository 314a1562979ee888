"""The list of erasures, which outlives a restore of the database."""
