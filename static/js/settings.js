// The controls that sit beside results, and what must survive when the results are redrawn.
(() => {
  const results = document.getElementById("results");
  let reveal = false;

  function act(inside, key) {
    const form = inside.closest(".result").querySelector("form.action");
    if (!form || key === undefined) return;
    form.elements.value.value = key;
    reveal = true;
    form.requestSubmit();
  }
  results.addEventListener("click", ({ target }) => target.dataset.key && act(target, target.dataset.key));
  results.addEventListener("pointchosen", ({ target, detail }) => act(target, detail));
  results.addEventListener("input", ({ target }) => {
    if (target.type === "range") target.form.elements.value.value = target.value;
  });

  const unfolded = new Set();
  results.addEventListener(
    "toggle",
    ({ target }) => (target.open ? unfolded.add(target.id) : unfolded.delete(target.id)),
    true,
  );
  document.addEventListener("htmx:afterOnLoad", () => {
    for (const details of results.querySelectorAll("details")) details.open ||= unfolded.has(details.id);
    if (reveal && !document.querySelector(".stale")) {
      results.closest("main").scrollTo({ top: 0 });
      reveal = false;
    }
    document.querySelector("#model .message:not(:empty)")?.scrollIntoView({ block: "nearest" });
  });
})();
