// Draws the figures on a page or in an exported report. A report, which may have no server to print
// them, also saves them as images.
(() => {
  const CONFIG = {
    displaylogo: false,
    showSendToCloud: false,
    modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
  };
  const PRINT_SCALE = 3; // over 300 dpi across a journal page
  const NARROW = 600;

  // Figures that a swap took off the page, by their markup. Most come back unchanged, as when a
  // simulation adds its envelope to one of them.
  const setAside = new Map();

  function bringBack() {
    for (const place of document.querySelectorAll("[data-figure]")) {
      const plot = setAside.get(place.outerHTML);
      if (setAside.delete(plot?.markup)) place.replaceWith(plot);
    }
    for (const plot of setAside.values()) {
      resizes.unobserve(plot);
      Plotly.purge(plot);
    }
    setAside.clear();
  }

  // One figure at a time, so that the first is on screen while the others are still being drawn.
  function draw() {
    const plot = document.querySelector("[data-figure]");
    if (!plot) return;
    const { data, layout } = JSON.parse(plot.dataset.figure);
    plot.markup = plot.outerHTML;
    delete plot.dataset.figure;
    plot.imageLayout = layout;
    fit(plot, data);
    resizes.observe(plot);
    plot.on("plotly_click", ({ points: [point] }) => {
      const detail = point.data.meta?.keys[point.pointIndex];
      if (detail) plot.dispatchEvent(new CustomEvent("pointchosen", { detail, bubbles: true }));
    });
    requestAnimationFrame(() => setTimeout(draw));
  }

  function fit(plot, data) {
    const layout = structuredClone(plot.imageLayout);
    Object.assign(layout, { width: plot.offsetWidth, height: layout.meta.pageHeight });
    if (layout.showlegend && layout.width < NARROW) {
      Object.assign(layout.legend, { orientation: "h", x: 0, y: 1, yref: "container", yanchor: "top" });
      layout.margin.r = 20;
      layout.height += Math.min(12 * data.filter((trace) => trace.showlegend).length, 200);
    }
    plot.style.height = `${layout.height}px`;
    Plotly.react(plot, data, layout, CONFIG);
  }
  // Laid out afresh, because the legend's place depends on the width.
  const resizes = new ResizeObserver((changes) => {
    for (const { target: plot } of changes) {
      const hasChanged = plot.offsetWidth && plot.offsetWidth !== plot.layout.width;
      if (hasChanged) requestAnimationFrame(() => plot.data && fit(plot, plot.data));
    }
  });

  document.addEventListener("click", ({ target }) => {
    const format = target.dataset?.image;
    if (!format) return;
    const plot = target.closest(".exhibit").querySelector(".plot");
    const { data, imageLayout: layout } = plot;
    const isRearranged = plot.layout.height !== layout.height;
    Plotly.downloadImage(isRearranged ? { data, layout } : plot, {
      format,
      filename: plot.dataset.name,
      width: layout.meta.imageWidth,
      height: layout.height,
      scale: format === "png" ? PRINT_SCALE : 1,
    });
  });
  // Taken out first, or htmx would visit every point of a figure on removing it.
  document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
    for (const plot of detail.target.querySelectorAll(".js-plotly-plot")) {
      setAside.set(plot.markup, plot);
      plot.replaceWith(plot.cloneNode());
    }
  });
  document.addEventListener("htmx:afterOnLoad", () => {
    bringBack();
    draw();
  });
  draw();
})();
