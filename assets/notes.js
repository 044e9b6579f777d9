// Names, stars and notes. Each keystroke is kept in this browser until the server has it on disk.
(() => {
  const PAUSE_MS = 300;
  const RETRY_MS = 2000;
  const PREFIX = `unsent ${new URL(".", location).pathname} `;
  // A field's id → {about, text, seen, error, theirs}. `seen` are the texts that this one replaces.
  const unsent = new Map();
  const stored = new Set();
  let timer, isSending, before, painted, problem;

  function withStorage(use) {
    try {
      use(localStorage);
    } catch {} // it is switched off or full, so the text lasts as long as the tab
  }

  function keep(id, note) {
    unsent.set(id, note);
    withStorage((storage) => storage.setItem(PREFIX + id, JSON.stringify(note)));
  }

  function drop(id) {
    unsent.delete(id);
    withStorage((storage) => storage.removeItem(PREFIX + id));
    dash_clientside.atlas.refresh(); // the page shows names and stars elsewhere too
  }

  function sendSoon(delay) {
    clearTimeout(timer);
    timer = setTimeout(sendAll, delay);
  }

  async function sendAll() {
    if (isSending) return;
    isSending = true;
    for (const id of [...unsent.keys()]) await send(id);
    isSending = false;
    const waiting = [...unsent.values()].filter((note) => note.theirs === undefined);
    if (waiting.length) sendSoon(waiting.every((note) => note.error) ? RETRY_MS : PAUSE_MS);
    paint();
  }

  async function send(id, keepalive) {
    const note = unsent.get(id);
    if (!note || note.theirs !== undefined) return;
    const { text } = note;
    // A text may arrive though its answer does not, and is then no conflict with the next one.
    if (!note.seen.includes(text)) note.seen = [note.seen[0], ...note.seen.slice(1).slice(-20), text];
    keep(id, note);
    const answer = await post("note", { ...note.about, text, seen: note.seen }, keepalive);
    Object.assign(note, { error: answer.error, theirs: answer.theirs });
    if (answer.error || answer.theirs !== undefined) return;
    note.seen = [text];
    if (note.text !== text) return keep(id, note);
    stored.add(id);
    drop(id);
  }

  // With `keepalive` a request outlives its page, but may have only 64 KB.
  async function post(route, body, keepalive = false) {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, keepalive };
    try {
      const answer = await fetch(route, { ...request, body: JSON.stringify(body) });
      if (answer.ok) return await answer.json();
      return { error: answer.status === 401 ? "Sign in again." : "The server refused it." };
    } catch {
      return { error: "The server does not answer." };
    }
  }

  function statusOf(id) {
    const note = unsent.get(id);
    if (!note) return stored.has(id) ? "Saved" : "";
    if (note.theirs !== undefined) return "Not saved: somebody else has changed it.";
    return note.error ? `Not saved yet. ${note.error} It is kept in this browser.` : "Saving…";
  }

  // The server draws the fields, so each new page gets the unsent texts and the statuses again.
  function paint() {
    for (const field of document.querySelectorAll("[data-note]")) {
      const [input, status] = [field.querySelector("[id^=note-]:is(input, textarea)"), field.lastChild];
      if (!input) continue;
      const [note, text] = [unsent.get(input.id), statusOf(input.id)];
      if (status.textContent !== text) status.textContent = text;
      status.toggleAttribute("data-failed", text.startsWith("Not"));
      if (!note || note.text === textOf(input)) continue;
      dash_clientside.set_props(input.id, input.type === "checkbox" ? { checked: !!note.text } : { value: note.text });
    }
    paintProblems();
  }

  // Conflicts, and failures whose field is not on the screen.
  function paintProblems() {
    const isApart = ([id, note]) => note.theirs !== undefined || (note.error && !document.getElementById(id));
    const notes = [...unsent].filter(isApart);
    const state = JSON.stringify([problem, notes.map(([id, note]) => [id, note.text, note.theirs, note.error])]);
    if (state === painted) return;
    painted = state;
    const box = document.getElementById("unsaved") ?? document.body.appendChild(element("div", "", { id: "unsaved" }));
    const parts = notes.map(([id, note]) => problemOf(id, note));
    if (problem) parts.push(section(element("b", problem), button("Close", () => (problem = undefined))));
    box.replaceChildren(...parts);
  }

  function problemOf(id, note) {
    const subject = `“${note.about.subject[1]}”`;
    const mine = element("blockquote", note.text || "(nothing)");
    if (note.theirs === undefined) {
      const title = element("b", `What you wrote on ${subject} is not saved yet. ${note.error}`);
      return section(title, mine, button("Discard it", () => drop(id)));
    }
    const choose = (text) => () => {
      keep(id, { about: note.about, text, seen: [note.theirs] });
      sendSoon(0);
    };
    const both = [note.theirs, note.text].filter(Boolean).join(note.about.kind === "cluster name" ? " / " : "\n");
    return section(
      element("b", `Somebody else has changed the ${note.about.kind} of ${subject}.`),
      ...[element("p", "Theirs:"), element("blockquote", note.theirs), element("p", "Yours:"), mine],
      button("Keep both", choose(both)),
      button("Keep mine", choose(note.text)),
      button("Keep theirs", choose(note.theirs)),
    );
  }

  const element = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent }, more);
  const textOf = (input) => (input.type !== "checkbox" ? input.value : input.checked ? "★" : "");

  function section(...parts) {
    const alert = element("section", "", { role: "alert" });
    alert.append(...parts);
    return alert;
  }

  function button(text, act) {
    return element("button", text, { className: "button quiet", onclick: () => (act(), paint()) });
  }

  function report(error) {
    problem = error && `Nothing was saved. ${error}`;
    paintProblems();
  }

  addEventListener("beforeinput", (event) => (before = event.target.value), true);
  addEventListener(
    "input",
    ({ target: input }) => {
      const field = input.closest("[data-note]");
      if (!field) return;
      const note = unsent.get(input.id) ?? { about: JSON.parse(field.dataset.note), seen: [before ?? ""] };
      keep(input.id, Object.assign(note, { text: textOf(input) }));
      sendSoon(input.type === "checkbox" ? 0 : PAUSE_MS);
      setTimeout(paint);
    },
    true,
  );
  addEventListener("pagehide", () => unsent.forEach((_, id) => send(id, true)));
  addEventListener("click", async (event) => {
    const { route, body } = event.target.closest("button[data-route]")?.dataset ?? {};
    if (!route) return;
    report((await post(route, JSON.parse(body))).error);
    dash_clientside.atlas.refresh();
  });

  const observed = { childList: true, subtree: true, attributeFilter: ["data-note"] };
  new MutationObserver(() => (unsent.size || stored.size) && paint()).observe(document.documentElement, observed);
  withStorage((storage) => {
    for (const key of Object.keys(storage).filter((name) => name.startsWith(PREFIX))) {
      unsent.set(key.slice(PREFIX.length), JSON.parse(storage[key]));
    }
  });
  if (unsent.size) sendSoon(PAUSE_MS);

  // Changes to a dataset's own settings reach the server in the order in which they were made.
  let lastChange = Promise.resolve();
  window.dash_clientside ??= {};
  dash_clientside.notes = {
    keepSettings(address) {
      lastChange = lastChange.then(async () => {
        const answer = await post("dataset-settings", { address });
        report(answer.error);
        if (answer.address) dash_clientside.atlas.go(answer.address);
        dash_clientside.atlas.refresh();
      });
    },
  };
})();
