"""Ways to turn observations into a change of the coefficients. None is trusted by the gate."""
