// Draws the figures on a page or in an exported report. A report, which may have no server to print
// them, also saves them as images.
(() => {
  const CONFIG = {
    responsive: true,
    displaylogo: false,
    showSendToCloud: false,
    modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
  };
  const PRINT_SCALE = 3; // over 300 dpi across a journal page
  const NARROW = 600;

  // One figure at a time, so that the first is on screen while the others are still being drawn.
  function draw() {
    const plot = document.querySelector("[data-figure]");
    if (!plot) return;
    const { data, layout } = JSON.parse(plot.dataset.figure);
    delete plot.dataset.figure;
    plot.wideLayout = structuredClone(layout);
    if (layout.showlegend && plot.offsetWidth < NARROW) putLegendAbove(layout, data);
    plot.style.height = `${layout.height}px`;
    Plotly.newPlot(plot, data, layout, CONFIG);
    plot.on("plotly_click", ({ points: [point] }) => {
      const detail = point.data.meta?.keys[point.pointIndex];
      if (detail) plot.dispatchEvent(new CustomEvent("pointchosen", { detail, bubbles: true }));
    });
    requestAnimationFrame(() => setTimeout(draw));
  }

  function putLegendAbove(layout, data) {
    Object.assign(layout.legend, { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" });
    layout.margin.r = 20;
    layout.height += 12 * data.filter((trace) => trace.showlegend).length;
  }

  document.addEventListener("click", ({ target }) => {
    const format = target.dataset?.image;
    if (!format) return;
    const plot = target.closest(".exhibit").querySelector(".plot");
    const { data, wideLayout: layout } = plot;
    const isNarrowed = plot.layout.legend.orientation === "h";
    Plotly.downloadImage(isNarrowed ? { data, layout } : plot, {
      format,
      filename: plot.dataset.name,
      width: layout.meta.imageWidth,
      height: layout.height,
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
