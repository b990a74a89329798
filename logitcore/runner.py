"""How long work is carried out. It comes in chunks, so that a worker can share them with others."""

from collections.abc import Callable, Sequence

from logitcore.arrays import Floats


class Runner:
    """Does every chunk itself, in order."""

    def report(self, done: int, total: int) -> None:
        """May raise, to cancel the work."""

    def map(self, work: Callable[[int], Floats], sizes: Sequence[int]) -> list[Floats]:
        """`work(i)` for each chunk. It must depend on nothing but `i`; `sizes` measure progress."""
        results, done, total = [], 0, sum(sizes)
        for chunk, size in enumerate(sizes):
            self.report(done, total)
            results.append(work(chunk))
            done += size
        return results
