// A column's cuts on the Data page join those of the other columns in the `ranges` setting.
addEventListener("change", (event) => {
  const editor = event.target.closest?.("[data-cuts]");
  if (!editor) return;
  const { column, others, drawn } = JSON.parse(editor.dataset.cuts);
  const typed = event.target.value.trim();
  if (typed === drawn) return;
  const ranges = typed ? [...others, `${column}: ${typed}`] : others;
  dash_clientside.atlas.change({ ranges, keep: ["ranges"] });
});
