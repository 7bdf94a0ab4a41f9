"""The table of figures beside their targets."""


class Scorecard:
    """Prints a row for each target, and remembers whether any was missed."""

    def __init__(self) -> None:
        self.exit_code = 0

    def at_least(self, what: str, figure: float, target: float, detail: str = "") -> None:
        self._row(what, figure, f"at least {target}", detail, met=figure >= target)

    def at_most(self, what: str, figure: float, target: float, detail: str = "") -> None:
        self._row(what, figure, f"at most {target}", detail, met=figure <= target)

    def _row(self, what: str, figure: float, target: str, detail: str, *, met: bool) -> None:
        if not met:
            self.exit_code = 1
        verdict = "met" if met else "MISSED"
        print(f"{what:<50}{figure:>9.2f}  {target:<14}{verdict:<8}{detail}".rstrip(), flush=True)
