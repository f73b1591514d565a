"""The program that `workbook` runs: a workbook on standard input, and CSV on standard output.

Its arguments are the bytes of memory that it may use, and the decimal mark to write. It exits with
2 if the workbook cannot be read. It imports nothing of retcert, so that it starts quickly.
"""

import csv
import io
import sys

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)


def first_sheet(body: bytes, decimal_mark: str) -> str:
    """Return the first sheet that a user sees, from A1 on, so that lines and columns agree."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(body))
    seen = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    if not (names := [one.name for one in book.sheets_metadata if (one.typ, one.visible) == seen]):
        return ""
    sheet = book.get_sheet_by_name(names[0], load_merged_cells=False)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in sheet.to_python(skip_empty_area=False, preserve_errors=True):
        writer.writerow([_spelled(cell, decimal_mark) for cell in row])
    return text.getvalue()


def _spelled(cell: object, decimal_mark: str) -> str:
    if isinstance(cell, float):
        number = repr(cell).removesuffix(".0")
        # 1.234 could be taken for thousands, and 1.2340 cannot.
        return (number + "0" * (number[-4:-3] == ".")).replace(".", decimal_mark)
    return cell.value if isinstance(cell, CellError) else " ".join(str(cell).split())


def main(memory: int, decimal_mark: str) -> int:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    try:
        sys.stdout.buffer.write(first_sheet(sys.stdin.buffer.read(), decimal_mark).encode())
    except CalamineError as error:
        sys.stderr.write(str(error))
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2]))
