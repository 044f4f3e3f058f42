// The shelf of Teams, its ranking and the deleted Teams (shelf.html). The server does the searching.

/** What is `data-live` follows the search as it is typed, and the figures as they are measured. */
function keepShelfLive(finder) {
  const ticks = one("[data-ticks]");
  let latest = 0; // Each `follow` ends the one before it.

  async function follow(delay) {
    const own = ++latest;
    do {
      await pause(delay);
      delay = 1500;
      if (own !== latest) return;
      if (document.hidden) continue;
      const reply = await ask(address);
      const text = reply?.ok && (await reply.text().catch(() => ""));
      if (own !== latest || !text) return;
      // A click would be lost if its link were replaced between press and release.
      while (one("[data-live]:active")) await pause(50);
      if (own === latest) show(parsedHtml(text));
    } while (one("[data-measuring]"));
  }

  /** Rows change places here, which `morph` would not follow with the focus. */
  function show(fresh) {
    const ticked = new Set(ticks ? new FormData(ticks).getAll("team") : []);
    for (const part of document.querySelectorAll("[data-live]")) {
      const drawn = fresh.getElementById(part.id);
      if (!drawn) return location.assign(address); // The last Team went, in another tab.
      if (drawn.innerHTML !== part.innerHTML) keepingFocus(part, () => part.replaceChildren(...drawn.childNodes));
    }
    if (!ticks) return;
    for (const box of ticks.querySelectorAll("[name=team]")) box.checked = ticked.has(box.value);
    ticks.dispatchEvent(new Event("change"));
  }

  function keepingFocus(part, change) {
    const identity = (each) => each.id || each.href || each.getAttribute("formaction") || each.value;
    const held = part.contains(document.activeElement) && identity(document.activeElement);
    change();
    [...part.querySelectorAll("a, input, button")].find((each) => identity(each) === held)?.focus({ preventScroll: true });
  }

  const asked = () => new URLSearchParams([...new FormData(finder)].filter(([, value]) => value));
  // A refused paste is drawn at the same address, so the search is the form's and not the window's.
  let address = new URL(`?${asked()}`, finder.action);
  address.searchParams.set("page", new URLSearchParams(location.search).get("page") ?? 1);

  function search(event) {
    event.preventDefault();
    address = new URL(`?${asked()}`, finder.action);
    history.replaceState(null, "", address);
    // After a move or a deletion, the shelf comes back as it was left.
    if (ticks) ticks.action = new URL(`?${asked()}`, ticks.action);
    for (const button of document.querySelectorAll(".shelf-ticked [formaction]")) {
      button.formAction = new URL(`?${asked()}`, button.formAction);
    }
    follow(120);
  }

  finder.addEventListener("input", search);
  finder.addEventListener("submit", search);
  addEventListener("restarted", () => follow(0));
  addEventListener("keydown", (key) => {
    if (key.key !== "/" || key.target.closest("input:not([type=checkbox]), select, textarea")) return;
    key.preventDefault();
    finder.q.select();
  });
  if (one("[data-measuring]")) follow(500);
}

/** One box stands for all that were found, on every page. */
function countTicks(form) {
  const count = ({ target }) => {
    const [all, ...boxes] = form.querySelectorAll("[name=team]");
    if (target === all) boxes.forEach((box) => (box.checked = all.checked));
    else if (boxes.includes(target)) all.checked = false;
    else if (all?.checked) boxes.forEach((box) => (box.checked = true));
    const ticked = all?.checked ? all.dataset.all : boxes.filter((box) => box.checked).length;
    form.querySelector(".shelf-ticked b").textContent = `${ticked} ticked`;
  };
  form.addEventListener("change", count);
  // Enter on a box leads to what can be done with the ticked. It would otherwise do it unasked.
  form.addEventListener("keydown", (key) => {
    if (key.key !== "Enter" || key.target.name !== "team") return;
    key.preventDefault();
    form.querySelector(".shelf-ticked :is(input, button)").focus();
  });
  addEventListener("pageshow", count);
}

if (one("[data-finder]")) keepShelfLive(one("[data-finder]"));
if (one("[data-ticks]")) countTicks(one("[data-ticks]"));
