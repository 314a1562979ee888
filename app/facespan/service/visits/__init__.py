"""Recording, reading, naming and erasing visits."""
