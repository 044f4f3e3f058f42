// What the app adds to the reports' scripts.

const one = (selector) => document.querySelector(selector);
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

// A paste is ruled on as it is typed. A problem that names a line selects it.
function watchPaste(box, ruling) {
  let edits = 0;
  const linkLines = () => {
    for (const problem of ruling.querySelectorAll("li")) {
      const number = /(?:^Line|See line) (\d+),/.exec(problem.textContent)?.[1];
      if (!number) continue;
      const select = () => {
        const lines = box.value.split("\n").slice(0, number);
        const end = lines.join("\n").length;
        box.focus();
        box.setSelectionRange(end - lines.at(-1).length, end);
        box.scrollTop = (number - 4) * parseFloat(getComputedStyle(box).lineHeight);
      };
      problem.tabIndex = 0;
      problem.addEventListener("click", select);
      problem.addEventListener("keyup", (key) => key.key === "Enter" && select());
    }
  };
  box.addEventListener("input", async () => {
    const edit = ++edits;
    await pause(250);
    if (edit !== edits) return;
    const reply = await fetch(box.dataset.check, { method: "POST", body: new URLSearchParams({ paste: box.value }) });
    const drawn = await reply.text();
    if (edit !== edits || !reply.ok) return;
    ruling.innerHTML = drawn; // The server has escaped it.
    linkLines();
  });
  box.addEventListener("keydown", (key) => {
    if (key.key === "Enter" && (key.ctrlKey || key.metaKey)) box.form.querySelector(".main").click();
  });
  linkLines();
}

// Replays can be dropped anywhere on the page. Their players are offered, the commonest first.
function watchReplays(form) {
  const offer = async () => {
    const texts = await Promise.all([form.text.value, ...[...form.files.files].map((file) => file.slice(0, 20000).text())]);
    const counts = new Map();
    for (const text of texts) {
      const names = [...text.matchAll(/\|player\|p[12]\|([^|\\\n]+)/g)].map((found) => found[1]);
      new Set(names).forEach((name) => counts.set(name, (counts.get(name) ?? 0) + 1));
    }
    const buttons = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, 6).map((name) => {
      const button = Object.assign(element("button", "", name), { type: "button" });
      button.addEventListener("click", () => (form.player.value = name));
      return button;
    });
    one("#names").replaceChildren(...buttons);
  };
  form.files.addEventListener("change", offer);
  form.text.addEventListener("input", offer);
  addEventListener("dragover", (drag) => {
    if (!drag.dataTransfer.types.includes("Files")) return;
    drag.preventDefault();
    form.classList.add("dragging");
  });
  addEventListener("dragleave", () => form.classList.remove("dragging"));
  addEventListener("drop", (drop) => {
    form.classList.remove("dragging");
    if (!drop.dataTransfer.files.length) return;
    drop.preventDefault();
    form.files.files = drop.dataTransfer.files;
    offer();
  });
}

// A run's progress is drawn again until it ends.
async function follow(live) {
  let isLeaving = false; // To reload then would stop the next page from loading.
  addEventListener("beforeunload", () => (isLeaving = true));
  addEventListener("pageshow", () => (isLeaving = false));
  for (;;) {
    await pause(500);
    const page = await fetch(location.href).then((reply) => reply.text(), () => null);
    if (isLeaving) continue;
    if (page === null) {
      live.replaceChildren(element("p", "caveat", "The app has stopped. Start it again, and the run goes on."));
      continue;
    }
    const fresh = new DOMParser().parseFromString(page, "text/html").querySelector("#live[data-pending]");
    if (!fresh) return location.reload();
    if (fresh.innerHTML !== live.innerHTML && !live.contains(document.activeElement)) live.replaceChildren(...fresh.childNodes);
  }
}

if (one("[data-check]")) watchPaste(one("[data-check]"), one("#ruling"));
if (one(".drop")) watchReplays(one(".drop").closest("form"));
if (one("#live[data-pending]")) follow(one("#live"));
if (one("#next")) one("body > header").after(one("#next"));

document.querySelectorAll(".play-on").forEach((form, place) => {
  const viewer = viewers[place];
  viewer.root.querySelector(".controls").after(form);
  form.turn.hidden = true;
  form.addEventListener("submit", () => (form.turn.value = Math.min(viewer.turn, form.turn.max)));
});

for (const form of document.querySelectorAll("[data-confirm]")) {
  form.addEventListener("submit", (sending) => confirm(form.dataset.confirm) || sending.preventDefault());
}

addEventListener("keydown", (key) => {
  if (key.ctrlKey || key.metaKey || key.altKey || key.repeat) return;
  [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key.key.toLowerCase())?.click();
});
