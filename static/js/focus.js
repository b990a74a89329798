// htmx gives the focus back only to an element with the same id. After any other redraw it goes to
// the control's twin or, if there is none, to the nearest part of the page that is still there.
(() => {
  let last;

  const likeness = (control) =>
    [control.name, control.matches("button, [type=checkbox]") && control.value, control.textContent].join();

  document.addEventListener("htmx:beforeSwap", () => {
    const control = document.activeElement;
    const homes = [];
    for (let part = control; (part = part.parentElement?.closest("[id]")); ) homes.push(part.id);
    last = { control, homes };
  });
  document.addEventListener("htmx:afterOnLoad", () => {
    if (!last || last.control.isConnected || document.activeElement !== document.body) return;
    const { control, homes } = last;
    last = null;
    const home = homes.map((id) => document.getElementById(id)).find((part) => part?.offsetHeight);
    if (!home) return;
    const twin = [...home.querySelectorAll(control.tagName)].find((other) => likeness(other) === likeness(control));
    if (!twin) home.tabIndex = -1;
    (twin ?? home).focus({ preventScroll: true });
  });
})();
