// The page reads without this. It adds the Copy buttons, and opens what a link or a printer needs.
"use strict";

async function copy(paste) {
  const text = paste.querySelector("pre");
  try {
    await navigator.clipboard.writeText(text.textContent);
    return true;
  } catch {
    // Some browsers keep the clipboard from a local file, but will still copy a selection.
    paste.querySelector("details").open = true;
    getSelection().selectAllChildren(text);
    return document.execCommand("copy");
  }
}

for (const button of document.querySelectorAll(".paste button")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    button.textContent = (await copy(button.parentElement)) ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

function openTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}
addEventListener("hashchange", openTarget);
openTarget();

addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll(".fix.better .paste details:not([open])");
  closed.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
