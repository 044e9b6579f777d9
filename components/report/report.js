// A figure is laid out for the width of a printed page. A phone gets its narrow form, if it has one.
// Without that, a figure with a width of its own scrolls sideways, and any other fills the screen.
async function draw(frame) {
  const plot = frame.appendChild(document.createElement("div"));
  const page = +frame.dataset.width;
  let drawnAt;
  await document.fonts.load("1em Inter"); // plotly measures its texts once
  new ResizeObserver(() => {
    const room = Math.min(frame.clientWidth, page);
    if (room === drawnAt) return;
    drawnAt = room;
    const narrow = room < 0.85 * page && frame.dataset.narrow;
    const { data, layout } = JSON.parse(narrow || frame.dataset.figure);
    const width = layout.width && !frame.dataset.narrow ? page : room;
    Plotly.newPlot(plot, data, { ...layout, width }, { displayModeBar: false, showSendToCloud: false });
  }).observe(frame);
}
document.querySelectorAll("[data-figure]").forEach(draw);
