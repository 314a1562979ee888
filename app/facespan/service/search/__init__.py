"""Find every appearance of one person, among subjects or among visits."""
