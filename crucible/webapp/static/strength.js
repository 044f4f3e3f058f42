// A Strength that sharpens as the player watches: the macro `live` of strength.html.

/** Measure this paste instead, legal or not. The figure for the last one stops by itself. */
function pointStrengthAt(paste) {
  const widget = one("[data-strength]");
  if (!widget || widget.dataset.paste === paste) return;
  widget.dataset.paste = paste;
  widget.dispatchEvent(new Event("pointed"));
}

for (const widget of document.querySelectorAll("[data-strength]")) {
  const [now, button, said] = widget.children;
  const watcher = crypto.randomUUID();
  let shown = { status: "", html: "" };
  let latest = 0; // Each `follow` ends the one before it.

  async function follow(order = "") {
    const own = ++latest;
    while (own === latest) {
      const body = new URLSearchParams({ paste: widget.dataset.paste, watcher, order });
      const reply = await ask(widget.dataset.strength, { method: "POST", body });
      const fresh = reply?.ok ? await reply.json().catch(() => null) : null;
      if (own !== latest) return;
      if (fresh) {
        show(fresh);
        if (fresh.status !== "measuring") return;
        order = "";
      }
      await pause(fresh ? 250 : 2000);
    }
  }

  function show(fresh) {
    if (fresh.html !== shown.html) now.innerHTML = fresh.html;
    shown = fresh;
    const isMeasuring = fresh.status === "measuring";
    widget.dataset.status = fresh.status;
    button.textContent = isMeasuring ? "Stop" : "Sharpen";
    const hasNoUse = !isMeasuring && fresh.status !== "stopped";
    if (hasNoUse && document.activeElement === button) widget.focus();
    button.hidden = hasNoUse;
    // A screen reader is told the figure when it comes to rest, and not four times a second.
    said.textContent = isMeasuring ? "" : now.firstElementChild.textContent;
  }

  button.addEventListener("click", () => follow(shown.status === "measuring" ? "stop" : "resume"));
  widget.addEventListener("pointed", () => {
    widget.dataset.status = "stale";
    follow();
  });
  follow();
}
