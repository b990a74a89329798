// Copies the link in the box before the button. Unlike navigator.clipboard, this needs no HTTPS.
document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-copy-link]")) return;
  target.previousElementSibling.select();
  if (document.execCommand("copy")) target.textContent = "Copied";
});
