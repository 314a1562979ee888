"""What users and cameras do, mistakes included: any person can be given any name."""
