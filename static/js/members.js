// Copies a link that was just made. On a page without HTTPS there is no clipboard, and it is left selected.
document.querySelector("#copy-link")?.addEventListener("click", async ({ target }) => {
  const link = document.querySelector("#fresh-link");
  link.select();
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(link.value);
  target.textContent = "Copied";
});
