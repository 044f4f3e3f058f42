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

if (one("[data-check]")) watchPaste(one("[data-check]"), one("#ruling"));
