// The Objects page's controls each stand for a part of a repeated setting in the address.
(() => {
  const same = (a, b) => JSON.stringify(a ?? "") === JSON.stringify(b ?? "");

  // An entry with no value stays, so that it undoes what a loaded file says.
  function feature(value, { feature, key, scale, also }, query) {
    const given = typeof value === "number" ? +(value / scale).toPrecision(12) : value;
    let entries = query.getAll("feature");
    for (const [name, to] of Object.entries({ ...also, [key]: given })) {
      const prefix = `${feature}.${name}=`;
      const parts = [to ?? []].flat();
      entries = entries.filter((entry) => !entry.startsWith(prefix));
      entries.push(...(parts.length ? parts : [""]).map((part) => prefix + part));
    }
    return { feature: entries };
  }

  // Editing a proposed view keeps the way that its stars were chosen.
  function view(value, { views, place }, query) {
    const typical = query.has("view") || query.has("typical_stars") ? {} : { typical_stars: true };
    return { view: views.toSpliced(place, 1, value.join(", ")), ...typical };
  }

  window.dash_clientside ??= {};
  dash_clientside.objects = {
    changed(value, shown) {
      if (same(value, shown.value)) return dash_clientside.no_update;
      const edit = shown.views ? view : feature;
      const query = new URLSearchParams(location.search);
      dash_clientside.atlas.change({ ...shown.stale, ...edit(value, shown, query) });
      return { ...shown, value };
    },
  };
})();
