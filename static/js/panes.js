// What the workbench's two panes show: the column picker, the tab in view, and the fold between them.
(() => {
  const form = document.getElementById("model");
  const shown = document.getElementById("shown");
  const picker = () => document.getElementById("picker");
  let scrolled = 0;
  let anchor; // the setting in use, which stays where it is however the results above it change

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

  document.addEventListener("htmx:beforeSwap", () => {
    scrolled = picker()?.scrollTop;
    const setting = shown.querySelector("#results [id]:focus:is(input, select)");
    anchor = setting && { id: setting.id, top: setting.getBoundingClientRect().top };
  });
  document.addEventListener("htmx:afterOnLoad", ({ detail }) => {
    if (!detail.successful) return;
    filterColumns();
    picker()?.scrollTo({ top: scrolled });
    const setting = anchor && document.getElementById(anchor.id);
    if (setting) shown.scrollBy(0, setting.getBoundingClientRect().top - anchor.top);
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
