// What all the app's pages add to the reports' scripts. The other scripts follow, in one scope.

const one = (selector) => document.querySelector(selector);
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

// As `fetch`, but null if the app has stopped. A banner then says so until it is back,
// and the window gets a "restarted" event.
async function ask(url, options = {}) {
  try {
    return await fetch(url, options);
  } catch (error) {
    if (error.name !== "AbortError") awaitRestart();
    return null;
  }
}

async function awaitRestart() {
  const banner = one("#stopped");
  const isBack = () => fetch(banner.dataset.url).then((reply) => reply.ok, () => false);
  // A request also fails when the player leaves the page.
  if ((await isBack()) || !banner.hidden) return;
  banner.hidden = false;
  do await pause(1000);
  while (!(await isBack()));
  banner.hidden = true;
  dispatchEvent(new Event("restarted"));
}

// A form is sent once, however fast it is clicked, and never to an app that has stopped.
function guardForms() {
  let sentAt = -Infinity;
  const refuse = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  // The second click of two may land on the next page, where another button can be in that place.
  addEventListener("click", (click) => click.detail === 2 && click.target.closest("form button") && refuse(click), true);
  addEventListener("submit", (sending) => {
    const question = sending.submitter?.dataset.confirm ?? sending.target.dataset.confirm;
    if (question && !confirm(question)) refuse(sending);
  }, true);
  addEventListener("submit", (sending) => {
    if (sending.defaultPrevented || sending.target.method !== "post") return;
    // A download never leaves the page, so the wait has an end.
    if (!one("#stopped").hidden || sending.timeStamp - sentAt < 3000) return refuse(sending);
    sentAt = sending.timeStamp;
  });
  addEventListener("pageshow", () => (sentAt = -Infinity));
}

guardForms();

addEventListener("keydown", (key) => {
  if (key.ctrlKey || key.metaKey || key.altKey || key.repeat || key.target.closest("input, select, textarea")) return;
  [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key.key.toLowerCase())?.click();
});
