"""Sines and angles, in degrees, that are the same bits on every machine.

`math.sin` and `math.atan2` differ in their last bit from one C library to the next, and that could
change a label. Adding and multiplying doubles is the same everywhere, so these use nothing else.
"""

from __future__ import annotations

from math import factorial, pi

# Taylor's series for the sine and the cosine, highest power first. Up to 45 degrees, the next term
# would be too small for a double.
TERMS = [((-1) ** n / factorial(2 * n + 1), (-1) ** n / factorial(2 * n)) for n in range(8, -1, -1)]
HALVINGS = 50  # These narrow 180 degrees down to less than a trillionth of one.
PLACES = 10  # An angle is rounded to so many decimals, which is 0.01 mm on the earth.


def sine_and_cosine(degrees: float) -> tuple[float, float]:
    """Return the sine and the cosine of an angle in degrees.

    >>> sine_and_cosine(180), round(sine_and_cosine(30)[0], 15)
    ((0.0, -1.0), 0.5)
    """
    quarters = round(degrees / 90)
    angle = (degrees - 90 * quarters) * (pi / 180)
    square, sine, cosine = angle * angle, 0.0, 0.0
    for of_sine, of_cosine in TERMS:
        sine, cosine = sine * square + of_sine, cosine * square + of_cosine
    sine *= angle
    for _ in range(quarters % 4):  # Turn by a right angle. Unlike -sine, this never gives -0.0.
        sine, cosine = cosine, 0.0 - sine
    return sine, cosine


def angle_of(x: float, y: float) -> float:
    """The direction of (x, y), from -180 to 180. We halve the range until it is narrow enough.

    >>> angle_of(1, 1), angle_of(0, -2), angle_of(0, 0)
    (45.0, -90.0, 0.0)
    """
    low, high = 0.0, 180.0
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        sine, cosine = sine_and_cosine(middle)
        low, high = (middle, high) if abs(y) * cosine > x * sine else (low, middle)
    return round(-low if y < 0 else low, PLACES) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
