// Moves a report's items by dragging, and says when a change did not reach the server.
(() => {
  const composer = document.getElementById("composer");
  let dragged;

  const mark = (gap) => {
    for (const other of composer.querySelectorAll(".adders")) other.classList.toggle("target", other === gap);
  };
  const nearestGap = (y) => {
    const distance = (gap) => Math.abs(gap.getBoundingClientRect().top - y);
    return [...composer.querySelectorAll(".adders")].sort((a, b) => distance(a) - distance(b))[0];
  };

  composer.addEventListener("dragstart", ({ target, dataTransfer }) => {
    dragged = target.matches?.(".handle") ? target.closest(".item") : null;
    if (dragged) dataTransfer.setDragImage(dragged, 0, 0);
  });
  composer.addEventListener("dragover", (event) => {
    if (!dragged) return;
    event.preventDefault();
    mark(nearestGap(event.clientY));
  });
  composer.addEventListener("drop", (event) => {
    if (!dragged) return;
    event.preventDefault();
    const before = nearestGap(event.clientY).nextElementSibling?.dataset.key ?? "";
    htmx.ajax("POST", dragged.dataset.move, { source: dragged, target: "#overlay", values: { before } });
  });
  composer.addEventListener("dragend", () => mark((dragged = null)));

  for (const name of ["htmx:sendError", "htmx:responseError"]) {
    composer.addEventListener(name, () => {
      document.getElementById("overlay").replaceChildren(document.getElementById("offline").content.cloneNode(true));
    });
  }
})();
