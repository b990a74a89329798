// Lays out the Paper that pdf.py describes. Its text arrives as strings, never as markup.
#let paper = json(bytes(sys.inputs.paper))
#let tallest-figure = 215mm

#set document(title: paper.title)
#set page(paper: "a4", margin: (x: 20mm, y: 22mm), numbering: "1")
#set text(font: ("Libertinus Serif", "DejaVu Serif", "DejaVu Sans"), size: 11pt, ligatures: false)
#set par(leading: 0.62em, spacing: 0.95em)
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 1): set text(size: 14pt)
#show heading.where(level: 2): set text(size: 12pt)
#show heading.where(level: 3): set text(size: 11pt, style: "italic")
#show link: underline

// A very long word would otherwise run out of its cell, or off the page.
#let breakable(words, longest) = {
  if words.len() < longest { return words }
  show regex("[^\s\p{Han}\p{Arabic}\p{Hebrew}]{" + str(longest) + ",}"): word => {
    word.text.clusters().chunks(4).map(piece => box(piece.join())).join()
  }
  words
}
#let monospaced = text.with(font: "DejaVu Sans Mono", size: 0.82em)

#let span(it) = {
  let shown = breakable(it.text, 70)
  if it.code { shown = monospaced(shown) }
  if it.bold { shown = strong(shown) }
  if it.italic { shown = emph(shown) }
  if it.link != "" { link(it.link, shown) } else { shown }
}

#let paragraph(it) = {
  let body = it.spans.map(span).join(default: [])
  let styled = (
    body: () => par(body),
    item: () => pad(left: (it.depth - 1) * 1.6em, grid(columns: (1.6em, 1fr), it.marker, body)),
    quote: () => pad(x: 2em, emph(body)),
    code: () => pad(left: 1em, monospaced(body)),
    caution: () => block(stroke: (left: 1.5pt), inset: (left: 8pt, y: 3pt), body),
    reference: () => par(hanging-indent: 1.5em, text(size: 10pt, body)),
    small: () => par(text(size: 9pt, body)),
    rule: () => line(length: 100%, stroke: 0.4pt),
  )
  styled.at(it.style)()
}

#let caption(it, ..words) = text(size: 10pt, {
  strong(it.word + " " + it.series + str(it.number) + ".")
  " " + breakable(words.pos().join(" "), 70)
})

#let panel(it) = {
  set text(size: it.size * 1pt, number-width: "tabular")
  set par(leading: 0.45em)
  let cell(words) = breakable(words, 20)
  table(
    columns: it.widths.map(width => width * 1pt),
    align: (x, y) => (if it.numeric.at(x) { right } else { left }) + (if y == 0 { bottom } else { top }),
    inset: (x, _) => (left: (paper.padding + it.indents.at(x)) * 1pt, right: paper.padding * 1pt, y: 3.2pt),
    stroke: (_, y) => if y == 0 { (top: 0.8pt, bottom: 0.4pt) },
    table.header(..it.header.map(label => strong(cell(label)))),
    ..it.rows.flatten().map(cell),
    table.hline(stroke: 0.8pt),
  )
}

#let tabulation(it) = for (position, piece) in it.panels.enumerate() {
  block(breakable: not piece.unbroken, above: 1.6em, below: 1.6em, {
    if it.caption != none {
      let title = if position == 0 { it.caption.title } else { "Continued." }
      block(sticky: true, below: 0.7em, caption(it.caption, title))
    }
    panel(piece)
    if it.caption != none and it.caption.notes != "" and position == it.panels.len() - 1 {
      block(above: 0.7em, text(size: 9pt, breakable(it.caption.notes, 70)))
    }
  })
}

#let illustration(it) = block(above: 1.6em, below: 1.6em, width: 100%, context {
  let drawn = image.with(it.file, alt: it.alt)
  let natural = drawn(width: it.width * 1mm)
  let fitted = if measure(natural).height > tallest-figure { drawn(height: tallest-figure) } else { natural }
  block(sticky: true, below: 0.6em, width: 100%, align(center, fitted))
  block(breakable: it.caption.notes.len() > 1500, caption(it.caption, it.caption.title, it.caption.notes))
})

#let section(it) = {
  if it.new_page { pagebreak(weak: true) }
  heading(level: it.level, it.spans.map(span).join(default: []))
}

#block(below: 1em, text(size: 19pt, weight: "bold", breakable(paper.title, 40)))
#if paper.byline != "" { block(below: 1.6em, text(fill: luma(80), breakable(paper.byline, 70))) }
#for part in paper.parts {
  (paragraph: paragraph, heading: section, table: tabulation, figure: illustration).at(part.kind)(part)
}
