"""What YuNet's scores mean. Another network would need other values here."""

# Low, since the second stage checks every proposal.
MIN_PROPOSAL = 0.4
# Thresholds for the geometric mean of the two stages' scores. A face that fills the picture lacks
# the head's outline and scores low. Most pictures are upright, so a rotated face needs more.
MIN_FACE, MIN_FRAME_FILLING, MIN_ROTATED = 0.72, 0.6, 0.8
# A face that is being followed may score this much less than a new one.
FOLLOWING_SLACK = 0.06
# Below this, a detection's tilt is mostly noise.
RELIABLE_TILT = 0.85
# The back of a head, or a hand, scores up to 0.87 in the odd frame.
CLEAR = 0.89
# A face that is upside down gets upright landmarks too, and scores up to 0.90.
CERTAIN_ROTATION = 0.915
# The highest that faces get, and the difference between two scores that means nothing.
TOP, TOLERANCE = 0.95, 0.01
# A score to this power is a weight: a detection at 0.8 counts a third as much as one at 0.92.
WEIGHT_POWER = 8
