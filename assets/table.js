// Feeds the rule table. The grid is slow to build, so it stays while the rules in it change.
(() => {
  const GRID = "rule-table";
  let rules, sort, early, isAwaited;

  const ask = (sort, start) => dash_clientside.atlas.ask("rows", { address: rules, sort, start });
  const spelled = (by) => (by ? (by.sort === "desc" ? "-" : "") + by.colId : sort);

  async function getRows({ startRow, sortModel, successCallback, failCallback }) {
    if (!rules) return failCallback(); // the table is leaving the page
    const [wanted, first] = [spelled(sortModel[0]), early];
    early = null;
    const block = await (first?.sort === wanted && !startRow ? first.block : ask(wanted, startRow));
    requestAnimationFrame(() => setTimeout(() => (isAwaited = false))); // once the rows are drawn
    if (block?.rows) return successCallback(block.rows, block.count);
    failCallback();
    rules = null; // the next page feeds the table again, or says what happened
    dash_clientside.atlas.refreshSoon();
  }

  function feed() {
    const grid = dash_ag_grid.getApi(GRID);
    grid.paginationGoToFirstPage();
    grid.setGridOption("datasource", { getRows });
  }

  // Call this just before `page` is shown. The first rows then come while it is laid out.
  window.feedTable = (page) => {
    const [before, table] = [rules, dash_clientside.atlas.find(page, "table-rules")?.props];
    [rules, sort] = [table?.["data-rules"], table?.["data-sort"]];
    if (!rules || rules === before) return;
    [early, isAwaited] = [{ sort, block: ask(sort, 0) }, true];
    if (document.querySelector(".rule-table[data-fed]")) feed();
  };

  window.isTableLoading = () => rules && (isAwaited || !document.querySelector(".rule-table .side")?.textContent);

  window.dash_clientside ??= {};
  dash_clientside.table = {
    // A new grid asks Dash for rows once, which shows that it is ready.
    ready(request) {
      const element = document.getElementById(GRID);
      if (!request || !element) return;
      const grid = dash_ag_grid.getApi(GRID);
      grid.addEventListener("sortChanged", ({ source }) => {
        const by = grid.getColumnState().find((column) => column.sort);
        if (source === "uiColumnSorted") dash_clientside.atlas.change({ sort: spelled(by) });
      });
      element.dataset.fed = "";
      feed();
    },
  };
})();
