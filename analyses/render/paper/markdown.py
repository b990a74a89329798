"""Markdown as a report's parts. HTML in it stays text, and nothing is fetched."""

import re
import textwrap
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from analyses.render.paper.parts import Cells, Heading, Paragraph, Part, Span, Style, Tabulation

BULLET = "•"
MAX_DEPTH = 4
LINKS = re.compile("(https?://|mailto:).{1,2000}", re.IGNORECASE)
MARKUP = re.compile(r"[\\`*\[#]|[<&](?=\S)|(?<![^\W_])_|_(?![^\W_])")
OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+~>]))")
STRESSES = {"strong": "bold", "em": "italic"}


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def read_markdown(text: str) -> list[Part]:
    try:
        return list(_blocks(Node(_parser().parse(text)), "body", 0))
    except RecursionError:  # emphasis within emphasis, hundreds deep
        return [Paragraph.of(text)]


def write_markdown(parts: list[Part]) -> str:
    """Quoted headings and paragraphs as text to edit, which reads back with the same words."""
    lines = []
    for part in parts:
        if isinstance(part, Paragraph) and part.style == "code":
            lines.append(textwrap.indent(part.spans[0].text, "    "))
        elif isinstance(part, Paragraph | Heading):
            line = "".join(map(_marked, part.spans)).strip()
            line = OPENS_A_BLOCK.sub(r"\1\\", line)
            lines.append(f"{'#' * part.level} {line}" if isinstance(part, Heading) else line)
    return "\n\n".join(lines)


def _marked(span: Span) -> str:
    text = MARKUP.sub(r"\\\g<0>", span.text)
    return f"*{text}*" if span.italic and text else text


def _blocks(parent: Node, style: Style, depth: int) -> Iterator[Part]:
    for node in parent.children:
        match node.type:
            case "heading":
                yield Heading(spans=list(_spans(node)), level=min(int(node.tag[1]), 3))
            case "paragraph":
                yield Paragraph(spans=list(_spans(node)), style=style, depth=depth)
            case "blockquote":
                yield from _blocks(node, "quote", depth)
            case "bullet_list" | "ordered_list":
                yield from _list(node, min(depth + 1, MAX_DEPTH))
            case "table":
                yield _table(node)
            case "hr":
                yield Paragraph(spans=[], style="rule")
            case _:
                yield Paragraph.of(node.content.rstrip("\n"), "code")


def _list(node: Node, depth: int) -> Iterator[Part]:
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
        parts = list(_blocks(item, "item", depth))
        first = parts[0] if parts else None
        if not (isinstance(first, Paragraph) and first.style == "item" and first.depth == depth):
            parts.insert(0, first := Paragraph(spans=[], style="item", depth=depth))
        first.marker = f"{number}." if node.type == "ordered_list" else BULLET
        yield from parts


def _table(node: Node) -> Tabulation:
    rows = [row.children for section in node.children for row in section.children]
    header, *body = ([_words(cell) for cell in row] for row in rows)
    numeric = [cell.attrs.get("style") == "text-align:right" for cell in rows[0]]
    return Tabulation(cells=Cells(header=header, rows=body, numeric=numeric))


def _words(node: Node) -> str:
    return "".join(span.text for span in _spans(node))


def _spans(parent: Node) -> Iterator[Span]:
    for node in parent.children:
        change: dict[str, object] = {STRESSES[node.type]: True} if node.type in STRESSES else {}
        if node.type == "link" and LINKS.fullmatch(address := str(node.attrs["href"])):
            change["link"] = address
        if node.children:
            yield from (span.model_copy(update=change) for span in _spans(node))
        elif not node.is_nested:
            text = {"softbreak": " ", "hardbreak": "\n"}.get(node.type, node.content)
            yield Span(text=text, code=node.type == "code_inline")
