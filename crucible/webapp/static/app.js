// What all the app's pages add to the reports' scripts. The other scripts follow this one, in one scope.

const one = (selector) => document.querySelector(selector);
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

for (const form of document.querySelectorAll("[data-confirm]")) {
  form.addEventListener("submit", (sending) => confirm(form.dataset.confirm) || sending.preventDefault());
}

addEventListener("keydown", (key) => {
  if (key.ctrlKey || key.metaKey || key.altKey || key.repeat) return;
  [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key.key.toLowerCase())?.click();
});
