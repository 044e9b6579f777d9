// Plots are slow to draw. One that is on the screen already is drawn again only if it changed,
// and only once the page's words and rules are there.
(() => {
  const MOST_WAIT_MS = 300;
  let shown = new Map(); // a plot's id → its figure, and that as text
  let round = 0;

  function* plotsIn(node) {
    if (Array.isArray(node)) for (const child of node) yield* plotsIn(child);
    else if (node?.type === "Graph") yield node;
    else if (node?.props) yield* plotsIn(node.props.children);
  }

  // Gives `page` the figures that are on the screen, and puts in its own a moment later.
  window.deferPlots = (page) => {
    const [before, changed, started, own] = [shown, [], performance.now(), ++round];
    shown = new Map();
    for (const { props } of plotsIn(page)) {
      const key = JSON.stringify(props.id);
      const next = { figure: props.figure, text: JSON.stringify(props.figure) };
      const present = before.get(key) ?? next;
      if (present.text !== next.text) changed.push([key, props.id, next]);
      props.figure = present.figure;
      shown.set(key, present);
    }
    const update = () => {
      if (own !== round) return;
      if (isTableLoading() && performance.now() - started < MOST_WAIT_MS) return setTimeout(update, 20);
      for (const [key, id, next] of changed) {
        shown.set(key, next);
        dash_clientside.set_props(id, { figure: next.figure });
      }
    };
    if (changed.length) requestAnimationFrame(() => setTimeout(update));
  };
})();

// Plotly takes the end of any touch for a click, also of a swipe that scrolls the map.
addEventListener("pointercancel", () =>
  addEventListener("touchend", (event) => event.stopPropagation(), { capture: true, once: true }),
);
