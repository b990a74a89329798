// The Export menu. It waits on the page while a worker makes the file, and then downloads it.
(() => {
  const summary = document.querySelector(".export-menu summary");
  const name = summary.textContent;
  const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
  let waiting = 0;

  async function download(link) {
    // The link follows the address bar, which moves when a change that is on its way has landed.
    while (document.querySelector("form.htmx-request")) await pause(50);
    const address = link.href;
    try {
      while ((await fetch(`${address}?check`)).status === 202) await pause(300);
    } finally {
      location.assign(address); // the file, or the reason why there is none
    }
  }

  document.addEventListener("click", async (event) => {
    const link = event.target.closest("[data-export]");
    if (!link) return;
    event.preventDefault();
    waiting += 1;
    summary.textContent = "Preparing…";
    await download(link);
    if (!--waiting) summary.textContent = name;
  });
})();
