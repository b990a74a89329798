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

// Copies a table so that it pastes into Word as a table, and into a spreadsheet as cells.
(() => {
  const RULE = "1pt solid black";

  function cellsOf(holder) {
    const read = (cell) => ({
      text: cell.textContent.replace(/\s+/g, " ").trim(),
      isWords: cell.matches(".text, .verdict, dt"),
    });
    const rows = [...holder.querySelectorAll(".numbers tr, dl > div")];
    return rows.map((row) => [...row.children].filter((cell) => !cell.querySelector("[data-key], .unseen")).map(read));
  }

  function asHtml(rows, hasHeader) {
    const table = document.createElement("table");
    table.style.cssText = `border-collapse: collapse; border-top: ${RULE}; border-bottom: ${RULE}`;
    rows.forEach((cells, position) => {
      const row = table.insertRow();
      const isHeader = hasHeader && position === 0;
      for (const { text, isWords } of cells) {
        const cell = row.appendChild(document.createElement(isHeader ? "th" : "td"));
        cell.textContent = text;
        const style = ["padding: 1pt 6pt", `text-align: ${isWords ? "left" : "right"}`];
        if (isHeader) style.push(`border-bottom: ${RULE}`);
        if (isHeader || isWords) style.push("mso-number-format: '\\@'"); // tells Excel that it is text
        cell.setAttribute("style", style.join("; "));
      }
    });
    return table.outerHTML;
  }

  function asText(rows) {
    const inert = ({ text }) => (/^["=+@-]/.test(text) && !/^\+[\d.,]+%$/.test(text) ? `'${text}` : text);
    return rows.map((cells) => cells.map(inert).join("\t")).join("\n");
  }

  document.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-copy]")) return;
    const holder = target.closest(".result, .exhibit, .item");
    const rows = cellsOf(holder);
    const fill = (event) => {
      event.preventDefault();
      event.clipboardData.setData("text/html", asHtml(rows, holder.querySelector(".numbers")));
      event.clipboardData.setData("text/plain", asText(rows));
    };
    // Unlike navigator.clipboard, this works on a lab's server that has no HTTPS.
    document.addEventListener("copy", fill);
    getSelection().selectAllChildren(target); // Safari copies only when something is selected
    target.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
    document.removeEventListener("copy", fill);
    setTimeout(() => (target.textContent = "Copy"), 1500);
  });
})();
