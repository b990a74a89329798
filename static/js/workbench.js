// Decides when the model form is sent, and keeps what is being typed when the reply redraws it.
(() => {
  const form = document.getElementById("model");
  const offline = document.getElementById("offline");
  const send = () => htmx.trigger(form, "edited");
  const RETRY_MILLISECONDS = 2000;

  form.addEventListener("change", ({ target }) => {
    if (target.id !== "formula" && !target.closest("[data-local]")) send();
  });
  document.getElementById("status").addEventListener("click", ({ target }) => {
    if (!target.dataset.select) return;
    form.elements[target.dataset.select].value = target.value;
    send();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input, textarea")) return;
    event.preventDefault();
    if (event.target.id === "formula") send();
  });
  // A click on another control carries the formula with it; sending now would redraw that control
  // under the pointer and swallow the click.
  let sentFormula;
  let swapping = false;
  form.addEventListener("focusout", ({ target, relatedTarget }) => {
    const box = form.elements.formula;
    if (swapping || form.contains(relatedTarget) || !target.isConnected) return;
    if (box.value !== box.defaultValue && box.value !== sentFormula) send();
  });

  let typedAtRequest;
  let typing;
  const textInFocus = () =>
    document.activeElement.matches("#formula, .settings [type=text], .weights input") ? document.activeElement : null;

  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    if (detail.elt === form) sentFormula = form.elements.formula.value;
    if (detail.requestConfig.verb !== "post") return;
    const box = textInFocus();
    typedAtRequest = detail.elt.contains(box) ? box.value : undefined;
  });
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const box = textInFocus();
    const unsent = box && box.value !== box.defaultValue && box.value !== typedAtRequest;
    typing = unsent ? { id: box.id, value: box.value, caret: box.selectionStart } : null;
    swapping = detail.shouldSwap;
  });
  document.addEventListener("htmx:afterOnLoad", ({ detail }) => {
    swapping = false;
    if (!detail.successful) return;
    offline.hidden = true;
    const box = typing && document.getElementById(typing.id);
    if (box && box.value !== typing.value) {
      box.value = typing.value;
      box.setSelectionRange(typing.caret, typing.caret);
    }
  });

  function report(text, { detail }) {
    offline.firstElementChild.textContent = text;
    offline.hidden = false;
    if (detail.elt.closest("#poller")) {
      setTimeout(() => htmx.trigger(detail.elt, "again"), RETRY_MILLISECONDS);
    }
  }
  document.addEventListener("htmx:sendError", (event) =>
    report("Logitweb does not answer, so what is shown may be out of date. Is it still running?", event),
  );
  document.addEventListener("htmx:responseError", (event) =>
    report(
      event.detail.xhr.status === 403
        ? "That change was not saved: your role in this lab may not allow it."
        : "That did not work, so what is shown may be out of date.",
      event,
    ),
  );
})();
