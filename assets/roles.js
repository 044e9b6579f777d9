// A role picker's option holds the settings that give its column that role.
addEventListener("change", ({ target }) => {
  if (!target.matches("select[data-role]") || !target.value) return;
  const settings = JSON.parse(target.value);
  dash_clientside.atlas.change({ ...settings, keep: Object.keys(settings) });
  target.selectedIndex = 0; // the first option is always the role in force
});
