// A dropdown closes once something in it is chosen, on Escape, and when attention moves elsewhere.
(() => {
  const opened = () => document.querySelectorAll(".dropdown[open]");
  // A side panel is drawn above everything else, so it gives way to a menu of the top bar.
  const hidePanel = () => document.querySelector("[popover=manual]:popover-open")?.hidePopover();
  function leave(dropdown) {
    dropdown.open = false;
    dropdown.firstElementChild.focus();
  }

  for (const name of ["click", "focusin"]) {
    document.addEventListener(name, ({ target }) => {
      for (const dropdown of opened()) {
        if (!dropdown.contains(target)) dropdown.open = false;
        else if (name === "click" && target.closest(".menu :is(a, button)")) leave(dropdown);
      }
    });
  }
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    opened().forEach(leave);
    hidePanel();
  });
  document.querySelector(".bar .dropdown")?.addEventListener("click", hidePanel);
})();
