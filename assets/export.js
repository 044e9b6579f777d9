// Taking things away: a figure as an image, a recipe to the clipboard, and the report.
(() => {
  function saveFigure(button) {
    const plot = button.closest(".figure").querySelector(".js-plotly-plot");
    const figure = { data: plot.data, layout: { ...plot.layout, paper_bgcolor: "white" } };
    const { image: format, name: filename } = button.dataset;
    const size = { width: plot.clientWidth, height: plot.clientHeight };
    Plotly.downloadImage(figure, { format, filename, ...size, scale: format === "png" ? 3 : 1 });
  }

  // The Clipboard API is missing on a plain-HTTP server, which is how a team often runs this.
  function copy(button) {
    const recipe = button.closest(".recipe");
    getSelection().selectAllChildren(recipe.querySelector("pre"));
    const said = document.execCommand("copy") ? "Copied" : "Press Ctrl+C to copy";
    recipe.querySelector("[role=status]").textContent = said;
  }

  // The link was drawn before the title was typed or a switch was set.
  function updateReportLink(link) {
    const url = new URL(link.href);
    for (const control of document.querySelectorAll(".report-fields [id^=control-]")) {
      const { type, checked, value } = control.querySelector("input");
      url.searchParams.set(control.id.replace("control-", ""), type === "checkbox" ? checked : value);
    }
    link.href = url;
  }

  const ACTIONS = {
    "[data-image]": saveFigure,
    ".recipe .copy": copy,
    "#download-report-html": updateReportLink,
  };
  addEventListener("click", (event) => {
    for (const [selector, act] of Object.entries(ACTIONS)) {
      const target = event.target.closest(selector);
      if (target) act(target);
    }
  });
})();
