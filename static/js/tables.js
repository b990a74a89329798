// Sorts a table by the column whose heading is clicked.
document.addEventListener("click", ({ target }) => {
  const heading = target.closest("button.sort")?.closest("th");
  if (!heading) return;
  const isText = heading.matches(".text");
  // Numbers start with the largest, which is usually what one is looking for.
  const ascending = heading.ariaSort ? heading.ariaSort === "descending" : isText;
  for (const other of heading.parentElement.children) other.ariaSort = null;
  heading.ariaSort = ascending ? "ascending" : "descending";

  const body = heading.closest("table").tBodies[0];
  const valueOf = (row) => row.cells[heading.cellIndex].dataset.value;
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const order = (a, b) => (isText ? compare(a, b) : a - b) * (ascending ? 1 : -1);
  const isBlank = (row) => !isText && Number.isNaN(Number(valueOf(row)));
  body.append(...[...body.rows].sort((a, b) => isBlank(a) - isBlank(b) || order(valueOf(a), valueOf(b))));
});
