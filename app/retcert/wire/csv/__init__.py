"""CSV bodies: a table for the columns of a request, and a query string for its other fields.

`reader` and the modules under it load Arrow, so they are imported when a table first arrives.
"""

MEDIA_TYPE = "text/csv"
