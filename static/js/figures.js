// Draws the figures on a page or in an exported report, and saves them as images.
(() => {
  const CONFIG = {
    responsive: true,
    displaylogo: false,
    showSendToCloud: false,
    modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
  };
  const IMAGE_WIDTH = 760;
  const PRINT_SCALE = 3; // over 300 dpi across a journal page

  function draw() {
    for (const plot of document.querySelectorAll("[data-figure]")) {
      const { data, layout } = JSON.parse(plot.dataset.figure);
      delete plot.dataset.figure;
      plot.style.height = `${layout.height}px`;
      Plotly.newPlot(plot, data, layout, CONFIG);
    }
  }

  document.addEventListener("click", ({ target }) => {
    const format = target.dataset?.image;
    if (!format) return;
    const plot = target.closest(".result").querySelector(".plot");
    Plotly.downloadImage(plot, {
      format,
      filename: plot.dataset.name,
      width: IMAGE_WIDTH,
      height: plot.offsetHeight,
      scale: format === "png" ? PRINT_SCALE : 1,
    });
  });
  // Emptied first, or htmx would visit every point of a figure on removing it.
  document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
    for (const plot of detail.target.querySelectorAll(".js-plotly-plot")) Plotly.purge(plot);
  });
  document.addEventListener("htmx:afterOnLoad", draw);
  draw();
})();
