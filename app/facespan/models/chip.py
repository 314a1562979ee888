"""The chip: a face aligned to the ArcFace template, which is what every embedder takes."""

import numpy as np

CHIP_SIDE = 112
# Where the eyes, the nose and the corners of the mouth lie in a chip.
TEMPLATE = np.array(
    [[38.29, 51.70], [73.53, 51.50], [56.03, 71.74], [41.55, 92.37], [70.73, 92.20]]
)
# The rows and columns of a chip from brow to chin and cheek to cheek: no hair or background.
INNER_FACE = np.s_[24:112, 18:94]
