from typing import Literal

Control = Literal[
    "file", "question", "outcome", "predictors", "groups", "formula", "model", "settings"
]


class Refusal(Exception):
    """Input that we will not analyse. The message names the cause and says what to do.

    `control` is the part of the workbench beside which the message belongs.
    """

    def __init__(self, message: str, control: Control) -> None:
        super().__init__(message)
        self.message = message
        self.control: Control = control
