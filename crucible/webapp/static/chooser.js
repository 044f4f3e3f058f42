// The search of parts.html's `team_chooser`. The server says which Teams match, as it does for the shelf.

function searchChooser(chooser) {
  const search = chooser.querySelector("[type=search]");
  const rows = [...chooser.querySelectorAll("[data-team]")];
  const boxOf = (row) => row.querySelector("input");
  let latest = 0;
  let searching = Promise.resolve();

  function count() {
    const shown = rows.filter((row) => !row.hidden).length;
    const ticked = rows.filter((row) => boxOf(row).checked);
    const names = ticked.slice(0, 4).map((row) => row.querySelector("span").firstChild.textContent.trim());
    const rest = ticked.length > names.length ? ` and ${ticked.length - names.length} more` : "";
    const found = shown < rows.length ? `${shown} of ${rows.length} Teams.` : `${rows.length} Teams.`;
    // What is chosen stays so when the search hides it, and is therefore named here.
    chooser.querySelector("[aria-live]").textContent = ticked.length ? `${found} Chosen: ${names.join(", ")}${rest}.` : found;
  }

  async function narrow() {
    const own = ++latest;
    await pause(100);
    if (own !== latest) return;
    const reply = await ask(`${chooser.dataset.chooser}?${new URLSearchParams({ q: search.value })}`);
    const ids = reply?.ok && new Set(await reply.json());
    if (own !== latest || !ids) return;
    for (const row of rows) row.hidden = !ids.has(row.dataset.team);
    chooser.querySelector(".chooser-list").scrollTop = 0;
    count();
  }

  search.addEventListener("input", () => (searching = narrow()));
  search.addEventListener("keydown", (key) => key.key === "Enter" && key.preventDefault());
  chooser.addEventListener("change", count);
  for (const button of chooser.querySelectorAll(".actions button")) {
    button.addEventListener("click", async () => {
      await searching;
      for (const row of rows) boxOf(row).checked = button.value === "all" && (boxOf(row).checked || !row.hidden);
      count();
    });
  }
  addEventListener("pageshow", () => (search.value ? narrow() : count()));
}

document.querySelectorAll("[data-chooser]:has([type=search])").forEach(searchChooser);
