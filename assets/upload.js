// The drop zone. A file streams to the server as it is, so its size costs the browser no memory.
(() => {
  const zone = () => document.getElementById("drop-zone");
  let sending;

  function show(text, kind, ...more) {
    const status = document.getElementById("upload-status");
    status?.replaceChildren(text, ...more);
    status?.setAttribute("data-kind", kind);
  }

  function send(file) {
    if (!file) return;
    if (file.size > zone().dataset.limit) {
      const limit = zone().dataset.limit / 2 ** 30;
      return show(`${file.name} is larger than ${limit} GB. Gzip it, or upload a part.`, "failed");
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
      const { dataset, error } = request.response ?? {};
      if (dataset) dash_clientside.atlas.go(`clusters?dataset=${dataset}`);
      else show(error ?? `The server refused the file (${request.status}).`, "failed");
    };
    request.open("PUT", `upload?name=${encodeURIComponent(file.name)}`);
    request.responseType = "json";
    request.send(file);
  }

  addEventListener("click", (event) => {
    if (!event.target.closest("#drop-zone")) return;
    const chooser = Object.assign(document.createElement("input"), { type: "file" });
    chooser.onchange = () => send(chooser.files[0]);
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
        send(event.dataTransfer.files[0]);
      }
    });
  }
})();
