// The drop zone, and the buttons for a dataset's other files. A file streams to the server as it
// is, so its size costs the browser no memory.
(() => {
  const zone = () => document.getElementById("drop-zone");
  let sending;

  const statusAt = (selector) => (text, kind, ...more) => {
    const status = document.querySelector(selector);
    status?.replaceChildren(...[text, ...more].filter(Boolean));
    status?.setAttribute("data-kind", kind);
  };

  // Gives the server's answer, or nothing once `show` has said why. With a `dataset`, the file is
  // attached to it.
  function upload(file, { dataset, limit }, show) {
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
    request.open("PUT", `upload?${new URLSearchParams({ name: file.name, ...(dataset && { dataset }) })}`);
    request.responseType = "json";
    return new Promise((done) => {
      request.onabort = () => done(show("The upload was cancelled.", "info"));
      request.onerror = () => done(show("The upload failed. Is the server still running?", "failed"));
      request.onload = () => {
        const refusal = request.response?.error ?? `The server refused the file (${request.status}).`;
        show(...(request.status === 200 ? ["", "info"] : [refusal, "failed"]));
        done(request.status === 200 && request.response);
      };
      request.send(file);
    });
  }

  async function openDataset([file], button) {
    const answer = await upload(file, button.dataset, statusAt("#upload-status"));
    if (answer) dash_clientside.atlas.go(answer.address);
  }

  // The button names the setting that the file is for.
  async function attach([file], button) {
    const setting = button.dataset.upload;
    const answer = await upload(file, button.dataset, statusAt(`#control-${setting} .upload-status`));
    if (!answer) return;
    const outdated = button.closest("[data-resets]")?.dataset.resets.split(" ") ?? [];
    const resets = Object.fromEntries(outdated.map((name) => [name, null]));
    const keep = "keeps" in button.dataset ? [setting, ...outdated] : null;
    dash_clientside.atlas.change({ ...resets, [setting]: answer.file, snapshot: null, keep });
  }

  async function addNewer(chosen, button) {
    const [show, address, files] = [statusAt("#newer-status"), `data${location.search}`, []];
    for (const file of [...chosen].sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
      const answer = await upload(file, button.dataset, show);
      if (!answer) return;
      files.push(answer.file);
    }
    let answer = { stage: "Reading" };
    while (answer?.stage) {
      show(`${answer.stage}…`, "working", document.createElement("progress"));
      answer = await dash_clientside.atlas.ask("newer-data", { address, files });
    }
    if (!answer?.address) return show(answer?.error ?? "The server does not answer. Add the data again.", "failed");
    show("", "info");
    dash_clientside.atlas.go(answer.address);
  }

  addEventListener("click", (event) => {
    const button = event.target.closest("#drop-zone, #add-newer, [data-upload]");
    if (!button) return;
    const use = { "drop-zone": openDataset, "add-newer": addNewer }[button.id] ?? attach;
    const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: use === addNewer });
    chooser.onchange = () => chooser.files.length && use(chooser.files, button);
    chooser.click();
  });

  // A file dropped anywhere on the page counts, or a near miss would make the browser open it.
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!zone()) return;
      event.preventDefault();
      zone().toggleAttribute("data-over", type === "dragover");
      if (type === "drop" && event.dataTransfer.files.length) {
        zone().scrollIntoView({ block: "nearest" });
        openDataset(event.dataTransfer.files, zone());
      }
    });
  }
})();
