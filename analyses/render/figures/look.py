"""What a user may choose about a printed figure."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from logitcore.document import Figure

MAX_LABEL = 200
MILLIMETRES = {"single": 85, "double": 170}  # the column widths of most journals

Label = Annotated[str, Field(max_length=MAX_LABEL)]


class Look(BaseModel, frozen=True):
    """What is left empty stays as the figure has it."""

    title: Label = ""  # above the figure; in a report the caption does this job
    x_label: Label = ""
    y_label: Label = ""
    legend: Label = ""
    width: Literal["", "single", "double"] = ""
    grey: bool = False

    def width_of(self, figure: Figure) -> str:
        is_small = figure.compact and len(figure.x.categories) <= 12
        return self.width or ("single" if is_small else "double")

    def relabelled(self, figure: Figure) -> Figure:
        return figure.model_copy(
            update={
                "x": figure.x.model_copy(update={"label": self.x_label or figure.x.label}),
                "y": figure.y.model_copy(update={"label": self.y_label or figure.y.label}),
                "legend": figure.legend and (self.legend or figure.legend),
            }
        )


AS_IT_IS = Look()
