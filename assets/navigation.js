// The address is the whole view. Links, controls and figures change it; the server draws it.
(() => {
  const POLL_MS = 150;
  const address = () => location.pathname.split("/").pop() + location.search;
  const redraw = () => dash_clientside.set_props("address", { data: address() });
  const same = (a, b) => JSON.stringify(a ?? "") === JSON.stringify(b ?? "");
  let poll, place;

  function go(target) {
    if (new URL(target, location).href === location.href) return;
    history.pushState(null, "", target);
    redraw();
  }

  function change(settings) {
    const url = new URL(location);
    for (const [name, value] of Object.entries(settings)) {
      url.searchParams.delete(name);
      for (const part of [value ?? []].flat()) if (part !== "") url.searchParams.append(name, part);
    }
    go(url);
  }

  // After a move to another page or cluster, start at its top and keep the keyboard there.
  function arrive() {
    const here = location.pathname + new URLSearchParams(location.search).get("cluster");
    const title = document.querySelector("h1");
    document.title = title ? `${title.textContent} · Rule Atlas` : "Rule Atlas";
    if (place && place !== here) {
      scrollTo(0, 0);
      if (document.activeElement === document.body) {
        (document.querySelector("#detail a") ?? title)?.focus({ preventScroll: true });
      }
    }
    place = here;
  }

  addEventListener("popstate", redraw);
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([download])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.href);
  });

  window.dash_clientside ??= {};
  dash_clientside.atlas = {
    address,
    go,

    // One poll at a time, since Dash drops an answer that a newer request overtakes.
    drawn(page) {
      clearTimeout(poll);
      const isWorking = JSON.stringify(page ?? "").includes('"className":"state working"');
      if (isWorking) {
        poll = setTimeout(() => dash_clientside.set_props("refresh", { data: Date.now() }), POLL_MS);
      }
      setTimeout(arrive);
    },

    // `shown` is what the server drew, so a difference from it is the user's doing.
    changed(value, shown) {
      if (same(value, shown.value)) return dash_clientside.no_update;
      const given = typeof value === "number" ? +(value / shown.scale).toPrecision(12) : value;
      change({ ...shown.also, cluster: null, shown: null, [shown.name]: given });
      return { ...shown, value };
    },

    sorted([request], [columns]) {
      const by = request?.sortModel[0];
      if (by && !columns.some((column) => column.field === by.colId && column.sort === by.sort)) {
        change({ sort: (by.sort === "desc" ? "-" : "") + by.colId });
      }
    },

    clicked() {
      const target = dash_clientside.callback_context.triggered[0]?.value?.points[0].customdata;
      if (target) go(target);
    },
  };
})();
