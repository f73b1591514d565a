"""Tables as bodies: a file for the columns of a request, and a query string for the rest."""

MEDIA_TYPE = "text/csv"
# Windows gives Excel's type to every file that ends in .csv.
MEDIA_TYPES = (
    *(f"text/{name}" for name in ("csv", "x-csv", "plain")),
    *(f"text/{name}-separated-values" for name in ("comma", "tab")),
    *(f"application/{name}" for name in ("csv", "x-csv", "vnd.ms-excel")),
)
