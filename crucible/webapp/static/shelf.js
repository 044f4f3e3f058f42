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
    for (const part of document.querySelectorAll("[data-live]")) {
      const drawn = fresh.getElementById(part.id);
      if (!drawn) return location.assign(address); // The last Team went, in another tab.
      if (drawn.innerHTML !== part.innerHTML) keepingFocus(part, () => part.replaceChildren(...drawn.childNodes));
    }
    ticks?.dispatchEvent(new Event("change"));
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

  function goTo(query, delay) {
    address = new URL(query, finder.action);
    history.replaceState(null, "", address);
    // After a move or a deletion, the shelf comes back as it was left.
    if (ticks) ticks.action = new URL(query, ticks.action);
    for (const button of document.querySelectorAll(".shelf-ticked [formaction]")) {
      button.formAction = new URL(query, button.formAction);
    }
    follow(delay);
  }

  function search(event) {
    event.preventDefault();
    goTo(`?${asked()}`, 120);
  }

  /** In place, so that the ticks stay. */
  function turnPage(click) {
    const link = click.target.closest(".shelf-pager a");
    if (!link || click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    goTo(link.search, 0);
    ticks.scrollIntoView();
  }

  ticks?.addEventListener("click", turnPage);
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

/** A tick outlasts a search or a page that hides its Team. The first box stands for all that were found. */
function keepTicks(form) {
  const ticked = new Set();
  const [bar, outOfSight] = [form.querySelector(".shelf-ticked"), form.querySelector("[data-out-of-sight]")];
  const boxes = () => [...form.querySelectorAll("[type=checkbox]")];
  const idsOf = (box) => box.value.split("/");

  function take(box) {
    for (const id of idsOf(box)) box.checked ? ticked.add(id) : ticked.delete(id);
  }

  function draw() {
    for (const box of boxes()) box.checked = idsOf(box).every((id) => ticked.has(id));
    const shown = new Set(boxes().slice(1).map((box) => box.value));
    const others = [...ticked].filter((id) => !shown.has(id));
    Object.assign(outOfSight, { value: others.join("/"), disabled: !others.length });
    bar.hidden = !ticked.size;
    bar.querySelector("b").textContent = `${ticked.size} ticked${others.length ? `, ${others.length} not shown` : ""}`;
  }

  form.addEventListener("change", ({ target }) => {
    if (target.type === "checkbox") take(target);
    draw();
  });
  form.querySelector("[data-untick]").addEventListener("click", () => {
    ticked.clear();
    draw();
    boxes()[0]?.focus({ preventScroll: true });
  });
  // Enter on a box leads to what can be done with the ticked. It would otherwise do it unasked.
  form.addEventListener("keydown", (key) => {
    if (key.key !== "Enter" || key.target.name !== "team") return;
    key.preventDefault();
    bar.querySelector("input, .main").focus();
  });
  // After Back or a reload, the browser may put ticks back.
  addEventListener("pageshow", () => {
    boxes().filter((box) => box.checked).forEach(take);
    draw();
  });
}

if (one("[data-finder]")) keepShelfLive(one("[data-finder]"));
if (one("[data-ticks]")) keepTicks(one("[data-ticks]"));
