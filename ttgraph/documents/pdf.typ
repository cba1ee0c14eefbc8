// The look of a PDF made from Markdown. The writer defines `report` before this and adds the pages.
#let ink = rgb("262b30")
#let soft = rgb("5f676e")
#let hairline = rgb("e3e6e9")
#let accent = rgb("0b4f7c")
#let wash = rgb("f3f6f9")
#let chinese = report.lang == "zh"

#set document(title: report.title)
#set page(
  paper: report.paper,
  margin: (x: 24mm, top: 22mm, bottom: 24mm),
  footer: context text(8.5pt, fill: soft)[#report.title #h(1fr) #counter(page).display("1 / 1", both: true)],
)
#set text(font: report.fonts, size: 10pt, fill: ink, lang: report.lang, hyphenate: false, ligatures: false)
#set par(leading: if chinese { 0.95em } else { 0.75em }, spacing: 1.3em)
#show heading: set text(fill: accent, size: 11pt)
#show heading: set block(above: 20pt, below: 11pt)
#show heading.where(level: 2): set text(size: 14pt)
#show heading.where(level: 1): set text(size: 21pt)
#show heading.where(level: 1): it => block(
  width: 100%, below: 16pt, inset: (bottom: 10pt), stroke: (bottom: 1.2pt + accent), sticky: true, it.body,
)
#show link: set text(fill: accent)

#let remark(body) = text(8.5pt, fill: soft, body)
#let caption(body) = block(sticky: true, above: 1.6em, below: 0.8em, body)
#let empty(body) = text(fill: soft, style: "italic", body)
#let failed(body) = highlight(fill: rgb("ffe8a3"), text(fill: rgb("a4161a"), body))
#let aside(body) = block(inset: (left: 10pt, y: 4pt), stroke: (left: 2pt + hairline), text(fill: soft, body))
#let code(body) = block(width: 100%, fill: wash, inset: 8pt, raw(body, block: true))
#let rule() = line(length: 100%, stroke: 0.6pt + hairline)
#let group(span, body) = table.cell(colspan: span, align: center, stroke: (bottom: 0.5pt + rgb("b9c7d3")), body)
#let subtotal(body) = strong(body)
#let total(body) = table.cell(fill: wash, stroke: (top: 0.9pt + accent), strong(body))
#let sheet(widths, aligns, size, depth, header, ..cells) = {
  set text(size: size, number-width: "tabular")
  set par(leading: 0.55em)
  show table.cell: it => if it.y < depth { set text(weight: "bold", fill: accent); it } else { it }
  table(
    columns: widths,
    align: (x, y) => aligns.at(x) + if y < depth { bottom } else { top },
    inset: (x: 0.65em, y: 0.62em),
    fill: (_, y) => if y < depth { wash },
    stroke: (_, y) => if y + 1 >= depth { (bottom: if y < depth { 0.9pt + accent } else { 0.5pt + hairline }) },
    table.header(..header),
    ..cells,
  )
}
