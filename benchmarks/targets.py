"""Rows that set a time beside a peer's, and say whether the ratio meets its target."""

from collections.abc import Sequence

from benchmarks.timing import Row, duration

COLUMNS = ("Work", "Beside", "retcert", "The other", "Ratio", "Target")


def as_fast(work: str, peer: str, times: Sequence[float], least: float) -> Row:
    """`times` are ours and the peer's."""
    ratio = times[1] / times[0]
    shown = f"{ratio:,.1f}x as fast"
    return work, peer, *map(duration, times), shown, verdict(f"{least:,}x", ratio >= least)


def as_long(work: str, peer: str, times: Sequence[float], most: float) -> Row:
    ratio = times[0] / times[1]
    shown = f"{ratio:.2f}x as long"
    return work, peer, *map(duration, times), shown, verdict(f"at most {most}x", ratio <= most)


def verdict(target: str, is_met: bool) -> str:
    return target if is_met else f"{target}, **missed**"
