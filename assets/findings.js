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
