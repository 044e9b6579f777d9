// The address is the whole view. Links, controls and figures change it; the server draws it.
(() => {
  const POLL_MS = 150;
  const RETRY_MS = 2000;
  const SETTLE_MS = 600; // longer than any control's debounce
  const address = (url = location) => url.pathname.split("/").pop() + url.search;
  const same = (a, b) => JSON.stringify(a ?? "") === JSON.stringify(b ?? "");
  const setBusy = (busy) => document.getElementById("page")?.setAttribute("aria-busy", busy);
  const say = (text) => dash_clientside.set_props("connection", { children: text });
  let poll, place, isTyping, isOverdue, settling, latest, asking, isCutOff;
  let heldUntil = 0;

  // The server's answer, or nothing. Going through a Dash callback would take longer than it does.
  async function ask(route, question, signal) {
    const headers = { "Content-Type": "application/json" };
    try {
      const answer = await fetch(route, { method: "POST", headers, body: JSON.stringify(question), signal });
      if ([401, 404].includes(answer.status)) location.reload(); // which says why
      if (answer.ok) return await answer.json();
    } catch {}
  }

  async function refresh() {
    clearTimeout(poll);
    asking?.abort();
    const { signal } = (asking = new AbortController());
    const drawing = await ask("drawing", { address: address() }, signal);
    if (signal.aborted) return;
    if (isCutOff || !drawing) say(drawing ? null : "The server does not answer. Trying again…");
    isCutOff = !drawing;
    if (drawing) show(drawing);
    else refreshSoon();
  }

  function refreshSoon(delay = RETRY_MS) {
    clearTimeout(poll);
    poll = setTimeout(refresh, delay);
  }

  function redraw() {
    isTyping = isOverdue = false;
    heldUntil = 0;
    refresh();
    setBusy(true);
  }

  function show(drawing) {
    isOverdue = isTyping; // a new page would wipe what is half typed, so it is fetched again later
    if (isOverdue) return;
    latest = drawing;
    const showAll = () => {
      if (drawing !== latest || drawing.address !== address()) return;
      if (heldUntil > performance.now()) return refreshSoon(heldUntil - performance.now());
      const before = place ?? new URL(location);
      place = new URL(drawing.address, location);
      deferPlots(drawing.page);
      feedTable(drawing.page);
      dash_clientside.set_props("navigation", { children: drawing.navigation });
      dash_clientside.set_props("page", { children: drawing.page });
      if (drawing.isWorking) refreshSoon(POLL_MS);
      setTimeout(arrive, 0, before);
    };
    if (showOpenedCluster(drawing.page)) requestAnimationFrame(() => setTimeout(showAll));
    else showAll();
  }

  // Plots and tables are slow to draw, so a cluster that opens shows its words a frame sooner.
  function showOpenedCluster(page) {
    const cluster = (url) => new URL(url).searchParams.get("cluster");
    const column = document.getElementById("cluster-column");
    const opened = column && place && cluster(location) !== cluster(place) && find(page, "opened-cluster");
    if (!opened) return false;
    const isOpen = document.getElementById("opened-cluster");
    dash_clientside.set_props((isOpen ?? column).id, { children: isOpen ? opened.props.children : [opened] });
    setTimeout(() => document.getElementById("opened-cluster")?.scrollIntoView({ block: "nearest" }));
    return true;
  }

  function find(node, id) {
    if (Array.isArray(node)) return node.map((child) => find(child, id)).find(Boolean);
    return node?.props && (node.props.id === id ? node : find(node.props.children, id));
  }

  function stopTyping() {
    clearTimeout(settling);
    settling = setTimeout(() => {
      isTyping = false;
      if (isOverdue) refresh();
    }, SETTLE_MS);
  }

  function go(target) {
    const url = new URL(target, location);
    if (url.searchParams.has("keep")) return dash_clientside.notes.keepSettings(address(url));
    if (url.href === location.href) return;
    history.pushState(null, "", target);
    redraw();
  }

  function change(settings, path = location.pathname) {
    const url = new URL(path + location.search, location);
    for (const [name, value] of Object.entries(settings)) {
      url.searchParams.delete(name);
      for (const part of [value ?? []].flat()) if (part !== "") url.searchParams.append(name, part);
    }
    go(url);
  }

  // A link was written for the page as drawn, so only its differences from that page count.
  function follow(drawn, link) {
    if (!drawn || drawn.href === location.href) return go(link);
    const names = [...drawn.searchParams.keys(), ...link.searchParams.keys()];
    const settings = names.map((name) => [name, link.searchParams.getAll(name)]);
    const differing = settings.filter(([name, to]) => !same(to, drawn.searchParams.getAll(name)));
    change(Object.fromEntries(differing), link.pathname);
  }

  // Bring what was just opened into view, and take the keyboard along if its link is gone.
  function arrive(before) {
    const title = document.querySelector("h1");
    setBusy(false);
    document.title = title ? `${title.textContent} · Rule Atlas` : "Rule Atlas";
    const isNew = (name) => !same(place.searchParams.getAll(name), before.searchParams.getAll(name));
    const opened = [...document.querySelectorAll("[id^=opened-]:not(:empty)")].find((section) =>
      isNew(section.id.replace("opened-", "")),
    );
    if (place.pathname !== before.pathname || ["dataset", "only_merged"].some(isNew)) scrollTo(0, 0);
    else if (opened) opened.scrollIntoView({ block: "nearest" });
    else if (!isNew("cluster")) return;
    if (document.activeElement === document.body || opened?.role === "dialog") {
      (opened?.querySelector("a") ?? title)?.focus({ preventScroll: true });
    }
  }

  // Dash reads a control a moment after it is used, and a page drawn in between would reset it.
  function holdDrawings({ target }) {
    if (target.closest?.("[id^=control-], [role=option]")) heldUntil = performance.now() + SETTLE_MS;
  }

  for (const type of ["pointerdown", "pointerup", "click", "keydown"]) addEventListener(type, holdDrawings, true);
  addEventListener("popstate", redraw);
  addEventListener("input", (event) => {
    clearTimeout(settling);
    isTyping = ["text", "textarea"].includes(event.target.type);
  });
  addEventListener("focusout", stopTyping);
  addEventListener("keydown", (event) => event.key === "Enter" && stopTyping());
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([download], [target])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // What is still being typed reaches the address first, and the link then takes it along.
    const [from, to] = [place, new URL(link.href)];
    if (isTyping) setTimeout(() => follow(from, to), SETTLE_MS);
    else follow(from, to);
  });

  window.dash_clientside ??= {};
  dash_clientside.atlas = {
    ask,
    find,
    go,
    change,
    refresh: () => void refresh(),
    refreshSoon,

    // `shown` is what the server drew, so a difference from it is the user's doing.
    changed(value, shown) {
      if (same(value, shown.value)) return dash_clientside.no_update;
      const given = typeof value === "number" ? +(value / shown.scale).toPrecision(12) : value;
      // The values of a page that waits to be redrawn could undo a newer choice.
      const isCurrent = address(place) === address();
      const also = Object.entries(shown.also).filter(([, to]) => to === null || isCurrent);
      change({ ...Object.fromEntries(also), [shown.name]: given, keep: shown.keep });
      return { ...shown, value };
    },

    clicked() {
      const { triggered, triggered_id: id } = dash_clientside.callback_context;
      const point = triggered[0]?.value?.points[0];
      if (!point) return;
      dash_clientside.set_props(id, { clickData: null }); // or the same point would click only once
      const plot = document.getElementById(`figure-${id.figure}`).querySelector(".js-plotly-plot");
      const target = point.customdata ?? plot.data[point.curveNumber].meta?.opens;
      if (!target) return;
      if (target.includes("?")) return go(target);
      const query = new URLSearchParams(target);
      change(Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)])));
    },
  };
})();
