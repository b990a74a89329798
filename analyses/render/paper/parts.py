"""A report laid out for reading: the one description from which Word, PDF and HTML are written."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from analyses.render.figures.look import AS_IT_IS, Look
from analyses.render.lettering import one_line, printable
from logitcore.document import Figure, Table

Line = Annotated[str, AfterValidator(one_line)]
Style = Literal["body", "item", "quote", "code", "caution", "reference", "small", "rule"]


class Span(BaseModel):
    text: Annotated[str, AfterValidator(printable)]
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""


class Paragraph(BaseModel):
    kind: Literal["paragraph"] = "paragraph"
    spans: list[Span]
    style: Style = "body"
    depth: int = 0  # in lists
    marker: str = ""  # the bullet or number of an item

    @classmethod
    def of(cls, text: str, style: Style = "body") -> "Paragraph":
        return cls(spans=[Span(text=text)], style=style)


class Heading(BaseModel):
    kind: Literal["heading"] = "heading"
    spans: list[Span]
    level: int = 1  # to 3
    new_page: bool = False

    @classmethod
    def of(cls, text: str, level: int = 1, new_page: bool = False) -> "Heading":
        return cls(spans=[Span(text=one_line(text))], level=level, new_page=new_page)


class Caption(BaseModel):
    word: Literal["Table", "Figure"]
    series: str  # "S" in a supplement
    number: int
    title: Line
    notes: Line

    @property
    def label(self) -> str:
        return f"{self.word} {self.series}{self.number}"


class Cells(BaseModel):
    header: list[Line]
    rows: list[list[Line]]
    numeric: list[bool]  # by column


class Tabulation(BaseModel):
    kind: Literal["table"] = "table"
    caption: Caption | None = None  # a table typed in Markdown has none
    cells: Cells
    table: Table | None = Field(default=None, exclude=True)  # the unrounded numbers


class Illustration(BaseModel):
    kind: Literal["figure"] = "figure"
    caption: Caption
    figure: Figure = Field(exclude=True)
    look: Look = AS_IT_IS
    flat: bool = False  # as pixels only, with none of the numbers behind it

    @property
    def alt(self) -> str:
        return one_line(self.figure.alt)


Part = Paragraph | Heading | Tabulation | Illustration


class Paper(BaseModel):
    title: Line
    byline: Line = ""
    parts: list[Part]

    @property
    def illustrations(self) -> list[Illustration]:
        return [part for part in self.parts if isinstance(part, Illustration)]
