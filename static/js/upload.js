// Sends a file as soon as it is chosen, dropped anywhere on the page, or pasted as cells.
(() => {
  const form = document.getElementById("upload");
  if (!form) return;
  const input = form.elements.file;
  const zone = form.querySelector(".dropzone");
  const [prompt, bar, message] = ["strong", "progress", ".message"].map((part) => form.querySelector(part));
  const invitation = prompt.cloneNode(true);

  function reset(problem = "") {
    form.reset();
    prompt.replaceChildren(...invitation.cloneNode(true).childNodes);
    bar.hidden = true;
    message.textContent = problem;
  }

  function send(file) {
    if (!file || !bar.hidden) return;
    const limit = Number(input.dataset.maxBytes);
    if (file.size > limit) {
      return reset(`${file.name} is larger than the limit of ${limit / 1e6} MB. Remove the columns or rows that you do not need.`);
    }
    const body = new FormData(form);
    body.set("file", file);
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.upload.onload = () => {
      prompt.textContent = `Reading ${file.name}…`;
      bar.removeAttribute("value");
    };
    request.onerror = () => reset(`${file.name} did not arrive whole, so nothing was added. Try again.`);
    request.onload = () => {
      if (request.status !== 200) return request.onerror();
      const { next, problem } = request.response ?? { next: request.responseURL };
      return problem ? reset(problem) : location.assign(next);
    };
    request.open("POST", form.action);
    request.responseType = "json";
    request.send(body);
    message.textContent = "";
    prompt.textContent = `Sending ${file.name}…`;
    bar.hidden = false;
  }

  input.addEventListener("change", () => send(input.files[0]));
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("active");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("active"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("active");
    send(event.dataTransfer.files[0]);
  });
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (event.target.matches("input") || !text.trim().includes("\n")) return;
    event.preventDefault();
    send(new File([text], "Pasted cells.txt"));
  });
  window.addEventListener("pageshow", ({ persisted }) => persisted && reset());
})();
