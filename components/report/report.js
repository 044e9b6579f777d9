// Every figure is laid out for the width of a printed page, and scaled down to fit a phone.
for (const frame of document.querySelectorAll("[data-figure]")) {
  const { data, layout } = JSON.parse(frame.dataset.figure);
  layout.width = +frame.dataset.width;
  const plot = frame.appendChild(document.createElement("div"));
  frame.style.aspectRatio = `${layout.width} / ${layout.height}`;
  const fit = () => frame.style.setProperty("--fit", frame.clientWidth / layout.width);
  Plotly.newPlot(plot, data, layout, { displayModeBar: false, showSendToCloud: false }).then(() =>
    new ResizeObserver(fit).observe(frame),
  );
}
