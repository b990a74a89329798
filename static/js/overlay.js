// Whatever htmx puts in #overlay is a dialog or a passing message.
(() => {
  const overlay = document.getElementById("overlay");
  const PREVIEW_DELAY = 250;
  let opener;
  let timer;

  const hasUnsavedWords = () => overlay.querySelector("dialog[data-unsaved]");
  const returnFocus = () => (opener?.isConnected ? opener : document.getElementById(opener?.id))?.focus();
  function close() {
    if (hasUnsavedWords() && !confirm("Discard what you have typed?")) return;
    overlay.replaceChildren();
    returnFocus();
  }

  function showLook() {
    const look = overlay.querySelector(".look");
    if (!look) return;
    const fields = [...look.querySelectorAll("[name]")];
    const query = new URLSearchParams(fields.map((f) => [f.name, f.type === "checkbox" ? f.checked : f.value]));
    const address = (suffix) => `${look.dataset.stem}.${suffix}?${query}`;
    for (const link of look.querySelectorAll("[data-suffix]")) link.href = address(link.dataset.suffix);
    return () => Object.assign(look.querySelector("img"), { src: address("svg"), className: query.get("width") });
  }

  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    if (detail.target !== overlay || overlay.contains(detail.elt)) return;
    opener = detail.elt.closest(".dropdown")?.firstElementChild ?? detail.elt;
  });
  overlay.addEventListener("htmx:beforeSwap", ({ detail }) => {
    // A refusal comes as the same dialog, with the reason.
    if ([409, 422].includes(detail.xhr.status)) Object.assign(detail, { shouldSwap: true, isError: false });
  });
  overlay.addEventListener("htmx:afterSwap", ({ detail }) => {
    if (detail.target !== overlay) return;
    const dialog = overlay.querySelector("dialog:not([open])");
    if (!overlay.querySelector("dialog") && document.activeElement === document.body) returnFocus();
    dialog?.showModal();
    dialog?.addEventListener("cancel", (event) => {
      event.preventDefault();
      close();
    });
    showLook()?.();
  });
  for (const name of ["htmx:sendError", "htmx:responseError"]) {
    overlay.addEventListener(name, () => overlay.querySelector("[data-offline]")?.removeAttribute("hidden"));
  }

  overlay.addEventListener("input", ({ target }) => {
    if (target.closest("[data-guarded]")) target.closest("dialog").dataset.unsaved = "";
    if (!target.closest(".look")) return;
    clearTimeout(timer);
    timer = setTimeout(showLook(), PREVIEW_DELAY);
  });
  overlay.addEventListener("click", ({ target }) => {
    if (target.matches("[data-close]")) close();
  });
  addEventListener("beforeunload", (event) => hasUnsavedWords() && event.preventDefault());
})();
