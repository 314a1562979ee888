"""The mapper of Prince and Elder (2005), on plain arrays.

Section, equation and algorithm numbers refer to their paper, "Creating invariance to 'nuisance
parameters' in face recognition". Vectors are rows here, so each matrix is the paper's transposed.
"""
