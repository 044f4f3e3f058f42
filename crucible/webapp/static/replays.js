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

if (one(".drop")) watchReplays(one(".drop").closest("form"));

document.querySelectorAll(".play-on").forEach((form, place) => {
  const viewer = viewers[place];
  viewer.root.querySelector(".controls").after(form);
  form.turn.hidden = true;
  form.addEventListener("submit", () => (form.turn.value = Math.min(viewer.turn, form.turn.max)));
});
