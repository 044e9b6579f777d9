// Every figure is laid out for the width of a printed page, and scaled down to fit a phone.
async function draw(frame) {
  const { data, layout } = JSON.parse(frame.dataset.figure);
  const [width, plot] = [+frame.dataset.width, frame.appendChild(document.createElement("div"))];
  frame.style.aspectRatio = `${width} / ${layout.height}`;
  await document.fonts.load("1em Inter"); // plotly measures its texts once
  await Plotly.newPlot(plot, data, { ...layout, width }, { displayModeBar: false, showSendToCloud: false });
  new ResizeObserver(() => frame.style.setProperty("--fit", frame.clientWidth / width)).observe(frame);
}
document.querySelectorAll("[data-figure]").forEach(draw);
