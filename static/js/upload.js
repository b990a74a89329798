// Sends a file as soon as it is chosen, or dropped anywhere on the page.
(() => {
  const form = document.getElementById("upload");
  const input = form.elements.file;
  const zone = form.querySelector(".dropzone");
  const prompt = zone.querySelector("strong");
  const invitation = prompt.cloneNode(true);

  function send() {
    const [file] = input.files;
    if (!file) return;
    const limit = Number(input.dataset.maxBytes);
    if (file.size > limit) {
      form.querySelector(".message").textContent =
        `${file.name} is larger than the limit of ${limit / 1e6} MB. Remove the columns or rows that you do not need.`;
      return;
    }
    prompt.textContent = `Reading ${file.name}…`;
    form.submit();
  }

  input.addEventListener("change", send);
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("active");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("active"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("active");
    input.files = event.dataTransfer.files;
    send();
  });
  window.addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    form.reset();
    prompt.replaceChildren(...invitation.cloneNode(true).childNodes);
  });
})();
