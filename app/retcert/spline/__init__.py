"""A spline that learns where it is open and never moves where it is protected."""
