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
  results.addEventListener("click", ({ target }) => (reveal ||= target.name === "remedy"));
  results.addEventListener("pointchosen", ({ target, detail }) => act(target, detail));
  results.addEventListener("input", ({ target }) => {
    if (target.type === "range") target.form.elements.value.value = target.value;
  });

  // Not on "change" for a box: one that was redrawn while being typed in would never send it.
  results.addEventListener("change", ({ target }) => {
    if (target.matches(".settings :is(select, [type=range], [type=checkbox])")) target.form.requestSubmit();
  });
  results.addEventListener("submit", ({ target }) => (target.dataset.sent = target.elements.value?.value), true);
  results.addEventListener("focusout", ({ target }) => {
    if (!target.matches(".settings [type=text]")) return;
    // Later, because a box that is being redrawn also loses the focus.
    setTimeout(() => {
      const unsent = ![target.defaultValue, target.form.dataset.sent].includes(target.value);
      if (unsent && target.isConnected) target.form.requestSubmit();
    });
  });

  const unfolded = new Set();
  results.addEventListener(
    "toggle",
    ({ target }) => (target.open ? unfolded.add(target.id) : unfolded.delete(target.id)),
    true,
  );
  document.addEventListener("htmx:afterOnLoad", () => {
    for (const details of results.querySelectorAll("details[id]")) details.open ||= unfolded.has(details.id);
    if (reveal && !document.querySelector(".stale")) {
      results.closest("main").scrollTo({ top: 0 });
      reveal = false;
    }
    document.querySelector("#model .message:not(:empty)")?.scrollIntoView({ block: "nearest" });
  });
})();
