"""Features that ignore pose and lighting, on plain arrays (Prince and Elder 2005)."""
