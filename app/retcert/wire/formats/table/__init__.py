"""CSV bodies: a table for the columns of a request, and a query string for its other fields.

`reader` loads two detectors that are slow to import, so it is imported when a table first arrives.
"""

MEDIA_TYPE = "text/csv"
# Windows gives Excel's type to every file that ends in .csv.
MEDIA_TYPES = (
    MEDIA_TYPE,
    "application/csv",
    "application/vnd.ms-excel",
    "application/x-csv",
    "text/comma-separated-values",
    "text/plain",
    "text/tab-separated-values",
    "text/x-csv",
)
