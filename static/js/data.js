// A search box that hides the list items whose name does not match.
document.addEventListener("input", ({ target }) => {
  if (!target.dataset.find) return;
  const wanted = target.value.trim().toLowerCase();
  for (const item of document.querySelectorAll(target.dataset.find)) item.hidden = !item.dataset.name.includes(wanted);
});
