from logitcore.errors import Refusal


class Declined(Refusal):
    """A refusal that belongs beside no control of the workbench."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "settings")


class Conflict(Declined):
    """Someone else got there first."""


class NotReady(Declined):
    def __init__(self) -> None:
        super().__init__("The results are still being computed. Try again in a moment.")


def status_of(refusal: Refusal | None) -> int:
    return 409 if isinstance(refusal, Conflict) else 422 if refusal else 200
