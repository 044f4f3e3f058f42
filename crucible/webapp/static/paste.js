// A paste is ruled on as it is typed. A ruling is shown only for the very text that is in the box.
function watchPaste(box, ruling) {
  let edits = 0;

  function note(text) {
    ruling.replaceChildren(Object.assign(document.createElement("p"), { className: "note", textContent: text }));
  }

  async function rule() {
    const edit = ++edits;
    ruling.style.minHeight = `${ruling.offsetHeight}px`; // The buttons stay where they are meanwhile.
    note("Checking…");
    await pause(250);
    if (edit !== edits) return;
    const reply = await ask(box.dataset.check, { method: "POST", body: new URLSearchParams({ paste: box.value }) });
    const drawn = reply?.ok ? await reply.text().catch(() => null) : null;
    if (edit !== edits) return;
    ruling.style.minHeight = "";
    if (drawn === null) return note(reply ? "It could not be checked. Send it to see why." : "Not checked: the app has stopped.");
    ruling.innerHTML = drawn; // The server has escaped it.
    linkLines();
  }

  // A problem that names a line selects it.
  function linkLines() {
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
  }

  function fill(text) {
    box.value = text;
    box.focus();
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  box.addEventListener("input", rule);
  box.addEventListener("keydown", (key) => {
    if (key.key === "Enter" && (key.ctrlKey || key.metaKey)) box.form.querySelector(".main").click();
  });
  box.addEventListener("dragover", (drag) => drag.dataTransfer.types.includes("Files") && drag.preventDefault());
  box.addEventListener("drop", async (drop) => {
    const files = [...drop.dataTransfer.files];
    if (!files.length) return;
    drop.preventDefault();
    if (files.some((file) => file.size > 2 ** 22)) return note("That file is over 4 MiB, which is too large for Teams.");
    fill((await Promise.all(files.map((file) => file.text()))).join("\n"));
  });
  // After Back or a reload, the browser may put back other text than the page was drawn with.
  addEventListener("pageshow", () => box.value !== box.defaultValue && rule());
  addEventListener("restarted", () => edits && rule());
  linkLines();

  // Where the box may be far down the page, Ctrl-V finds it from anywhere.
  one("[data-paste-here]")?.addEventListener("click", () => setTimeout(() => box.focus()));
  addEventListener("paste", (paste) => {
    if (!one("[data-paste-here]") || box.value || paste.target.closest?.("input, textarea")) return;
    paste.preventDefault();
    fill(paste.clipboardData.getData("text"));
    box.scrollIntoView({ block: "center" });
  });
}

if (one("[data-check]")) watchPaste(one("[data-check]"), one("#ruling"));
