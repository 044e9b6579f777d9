// The drop zone, and the buttons for a dataset's other files. A file streams to the server as it
// is, so its size costs the browser no memory.
(() => {
  const zone = () => document.getElementById("drop-zone");
  let sending;

  // `button` is the drop zone, or names the dataset and the setting that the file is for.
  function send(file, button) {
    if (!file) return;
    const { upload: setting, dataset, limit } = button.dataset;
    const show = (text, kind, ...more) => {
      const status = document.querySelector(setting ? `#control-${setting} .upload-status` : "#upload-status");
      status?.replaceChildren(...[text, ...more].filter(Boolean));
      status?.setAttribute("data-kind", kind);
    };
    if (file.size > limit) {
      return show(`${file.name} is larger than ${limit / 2 ** 30} GB. Gzip it, or upload a part.`, "failed");
    }
    sending?.abort();
    const request = (sending = new XMLHttpRequest());
    const bar = Object.assign(document.createElement("progress"), { max: file.size, value: 0 });
    const cancel = Object.assign(document.createElement("button"), {
      textContent: "Cancel",
      className: "button quiet",
      onclick: () => request.abort(),
    });
    show(`Uploading ${file.name}`, "working", bar, cancel);
    request.upload.onprogress = (event) => (bar.value = event.loaded);
    request.onabort = () => show("The upload was cancelled.", "info");
    request.onerror = () => show("The upload failed. Is the server still running?", "failed");
    request.onload = () => {
      const answer = request.response ?? {};
      if (request.status !== 200) return show(answer.error ?? `The server refused the file (${request.status}).`, "failed");
      show("", "info");
      const outdated = button.closest("[data-resets]")?.dataset.resets.split(" ") ?? [];
      const resets = Object.fromEntries(outdated.map((name) => [name, null]));
      const keep = "keeps" in button.dataset ? [setting, ...outdated] : null;
      if (setting) dash_clientside.atlas.change({ ...resets, [setting]: answer.file, snapshot: null, keep });
      else dash_clientside.atlas.go(answer.address);
    };
    request.open("PUT", `upload?${new URLSearchParams({ name: file.name, ...(setting && { dataset }) })}`);
    request.responseType = "json";
    request.send(file);
  }

  addEventListener("click", (event) => {
    const button = event.target.closest("#drop-zone, [data-upload]");
    if (!button) return;
    const chooser = Object.assign(document.createElement("input"), { type: "file" });
    chooser.onchange = () => send(chooser.files[0], button);
    chooser.click();
  });

  // A file dropped anywhere on the page counts, or a near miss would make the browser open it.
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!zone()) return;
      event.preventDefault();
      zone().toggleAttribute("data-over", type === "dragover");
      if (type === "drop") {
        zone().scrollIntoView({ block: "nearest" });
        send(event.dataTransfer.files[0], zone());
      }
    });
  }
})();
