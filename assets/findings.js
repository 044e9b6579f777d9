// A row of a rule table opens the rule panel, and Escape closes that.
(() => {
  const show = (rule) => dash_clientside.atlas.change({ ...rule, leaf: null });

  function open(event) {
    const row = event.target.closest(".rule-table .ag-row[row-id*='=']");
    if (!row) return;
    // The grid escapes the attribute once more than the browser undoes.
    const rule = new URLSearchParams(row.getAttribute("row-id").replaceAll("&amp;", "&"));
    show({ when: rule.getAll("when"), then: rule.getAll("then") });
  }

  addEventListener("click", (event) => getSelection().isCollapsed && open(event));
  addEventListener("keydown", (event) => {
    if (event.key === "Enter") open(event);
    const isInMenu = event.target.matches("[aria-expanded=true]");
    if (event.key === "Escape" && !isInMenu && document.querySelector(".rule-panel")) {
      show({ when: null, then: null, evidence: null });
    }
  });
})();

// A picker with more items than the page holds asks the server as the user types.
(() => {
  let pause, asking;

  async function search(field, text) {
    asking?.abort();
    const { signal } = (asking = new AbortController());
    const address = location.pathname.split("/").pop() + location.search;
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, signal };
    try {
      const answer = await fetch("item-search", { ...request, body: JSON.stringify({ address, text }) });
      const { items } = await answer.json();
      // A Select drops a value that is not among its options.
      const chosen = new URLSearchParams(location.search).getAll(field);
      dash_clientside.set_props({ field }, { data: [...new Set([...items, ...chosen])] });
    } catch {} // the picker keeps the options that it has
  }

  addEventListener("input", ({ target }) => {
    const picker = target.closest("[data-item-search]");
    if (!picker) return;
    clearTimeout(pause);
    pause = setTimeout(search, 200, picker.dataset.itemSearch, target.value);
  });
})();
