"""CSV files as people and spreadsheets save and open them."""
