// The Library's forms: Enter presses the button, a press counts once, and a link can be copied.
(() => {
  const pressed = () => document.querySelectorAll(".library-form > button[inert]");

  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.target.tagName !== "INPUT") return;
    event.target.closest(".library-form")?.querySelector(":scope > button:not([inert])")?.click();
  });

  addEventListener("click", (event) => {
    const button = event.target.closest(".library-form > button");
    if (!button) return;
    if (!button.matches(".copy-link")) return void (button.inert = true);
    // The clipboard API exists only under TLS, and a team's server often has none.
    button.parentElement.querySelector("input").select();
    if (document.execCommand("copy")) button.textContent = "Copied";
  });

  // Once a link is revoked or a login has run out, loading the page again says so.
  const isRefusal = (call) =>
    call.name.includes("_dash-update-component") && [401, 404].includes(call.responseStatus);
  new PerformanceObserver((calls) => calls.getEntries().some(isRefusal) && location.reload()).observe({
    type: "resource",
  });

  window.dash_clientside ??= {};
  dash_clientside.library = {
    done(outcome) {
      if (!outcome) return;
      for (const button of pressed()) button.inert = false;
      if (outcome.address) dash_clientside.atlas.go(outcome.address);
      if (!outcome.failed) dash_clientside.atlas.refresh();
    },
  };
})();
