import math


# --8<-- [start:torque]
def torque(force: float, arm: float) -> float:
    return force * arm
# --8<-- [end:torque]

FULL_TURN = 2 * math.pi
