// What the workbench's two panes show: the column picker, the tab in view, and the fold between them.
(() => {
  const form = document.getElementById("model");
  const shown = document.getElementById("shown");
  const picker = () => document.getElementById("picker");
  let scrolled = 0;

  function filterColumns() {
    const wanted = document.getElementById("find")?.value.trim().toLowerCase() ?? "";
    for (const item of form.querySelectorAll("#picker li")) item.hidden = !item.dataset.name.includes(wanted);
  }
  form.addEventListener("input", ({ target }) => target.id === "find" && filterColumns());
  form.addEventListener("keydown", ({ target, key }) => {
    if (target.id !== "find" || key !== "Enter" || !target.value) return;
    picker().querySelector("li:not([hidden]) input:not(:checked)")?.click();
    target.select();
  });

  document.addEventListener("htmx:beforeSwap", () => (scrolled = picker()?.scrollTop));
  document.addEventListener("htmx:afterOnLoad", ({ detail }) => {
    if (!detail.successful) return;
    filterColumns();
    picker()?.scrollTo({ top: scrolled });
    for (const tab of shown.querySelectorAll(".tabs a")) {
      const isCurrent = tab.pathname === location.pathname;
      if (isCurrent && !tab.ariaCurrent) shown.scrollTo({ top: 0 });
      tab.ariaCurrent = isCurrent ? "page" : null;
    }
  });

  document.getElementById("fold").addEventListener("click", ({ target }) => {
    const isOpen = target.ariaExpanded !== "true";
    target.ariaExpanded = isOpen;
    target.textContent = isOpen ? "Hide the choices" : "Show the choices";
  });
})();
