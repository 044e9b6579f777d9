// A row of a rule table opens the rule panel, and Escape closes that.
(() => {
  function open(event) {
    const row = event.target.closest?.(".rule-table .ag-row[row-id*='=']");
    if (!row) return;
    const rule = new URLSearchParams(row.getAttribute("row-id").replaceAll("&amp;", "&")); // the grid escapes it
    dash_clientside.atlas.change({ when: rule.getAll("when"), then: rule.getAll("then"), leaf: null });
  }

  addEventListener("click", (event) => getSelection().isCollapsed && open(event));
  addEventListener("keydown", (event) => {
    if (event.key === "Enter") open(event);
    const isInMenu = event.target.matches("[aria-expanded=true]");
    if (event.key === "Escape" && !isInMenu) document.querySelector(".rule-panel .close")?.click();
  });
})();
