// A Team's page. Each edit goes to the server, which keeps the draft and draws the page again.
function startBuilder(page) {
  const editor = one("#editor");
  const refusal = one("#refusal");
  const outbox = new Outbox(page.dataset.draft);
  let place = Number(editor.dataset.place); // Of the member that is chosen, or about to be.
  let typing = null; // The field that the player is in the middle of.
  let redraws = 0;
  let settled = Promise.resolve();

  const chosen = () => ({ place: Number(editor.dataset.place), species: editor.dataset.species });
  let drawn = chosen(); // As the server last gave it.
  const panels = builderPanels(page, chosen, choose);

  function edit(field, value, member = chosen(), more = {}) {
    refusal.hidden = true;
    outbox.add({ field, value, place: member.place, species: member.species, ...more });
    if (field === "species" && value.trim()) editor.dataset.species = value; // For edits that beat the redraw.
    if (field === "place") place = Number(value);
    track(save());
  }

  /** One redraw may give way to another, so a form waits for them all. */
  function track(work) {
    settled = Promise.allSettled([settled, work]);
  }

  async function save() {
    page.dataset.saving = "sending";
    const isSent = await outbox.send(refuse);
    one("#unsent").hidden = isSent;
    if (!isSent) page.dataset.saving = "unsent";
    if (!isSent || !outbox.isEmpty) return;
    panels.followEdit();
    await redraw();
    panels.followTeam();
  }

  function refuse(edit, why) {
    refusal.textContent = `Not saved. ${why}`;
    refusal.hidden = false;
    if (edit.field === "paste") offerText(edit.value);
  }

  /** As if the player had typed it, so that no redraw replaces it. */
  function offerText(text) {
    one("#as-text").open = true;
    Object.assign(one("#as-text textarea"), { defaultValue: "", value: text }).focus();
  }

  async function redraw() {
    const own = ++redraws;
    const address = new URL(page.dataset.view, location);
    if (place) address.searchParams.set("slot", place);
    const reply = await ask(address);
    const html = reply?.ok ? await reply.text().catch(() => null) : null;
    if (html === null || own !== redraws || !outbox.isEmpty) return;

    const fresh = parsedHtml(html);
    const [focused, before] = [document.activeElement, drawn];
    for (const part of [...fresh.querySelectorAll("[data-part]")]) {
      const old = document.getElementById(part.id);
      if (old && old !== part && !old.parentElement.closest("[data-part]")) morph(old, part, typing);
    }
    drawn = chosen();
    place = drawn.place;
    delete page.dataset.saving;
    history.replaceState(null, "", address);
    pointStrengthAt(one("#members").dataset.paste);
    panels.followMember();
    if (Boolean(drawn.species) !== Boolean(before.species)) panels.showToolFor(!drawn.species);
    if (!focused.isConnected || focused.disabled) one("#members [aria-pressed=true]")?.focus({ preventScroll: true });
  }

  async function choose(wanted) {
    place = wanted;
    if (outbox.isEmpty) track(redraw());
    await settled;
    if (!chosen().species) one("#field-species").focus();
  }

  function useText() {
    const box = one("#as-text textarea");
    box.defaultValue = box.value; // So that a redraw may replace it.
    edit("paste", box.value, chosen(), { seen: one("#as-text").dataset.seen });
  }

  function onInput({ target }) {
    const { field, most } = target.dataset;
    if (!field || target.matches("select")) return;
    typing = target;
    if (most && Number(target.value) > Number(most)) target.value = most - (most % 4);
    // An IV waits until it is whole, since each digit would change Hidden Power's type.
    if (field.startsWith("ev.") && !target.validity.badInput) edit(field, target.value);
  }

  function onChange({ type, target }) {
    const { field, choices } = target.dataset;
    if (!field || (choices && type === "change")) return;
    if (target.type !== "number" || target !== document.activeElement) typing = null;
    if (field === "species" && !target.value.trim() && !chosen().species) return;
    if (!field.startsWith("ev.")) edit(field, target.value);
    else if (outbox.isEmpty && !typing) track(redraw());
  }

  function onClick({ target }) {
    const button = target.closest("button, a");
    if (button?.dataset.slot) choose(Number(button.dataset.slot));
    else if (button?.dataset.field) edit(button.dataset.field, button.value, button.dataset.place ? button.dataset : chosen());
    else if (button?.closest("#as-text")) useText();
    else if (button?.hash === "#as-text") one("#as-text").open = true;
  }

  function onKey(key) {
    if (!key.ctrlKey && !key.metaKey) return;
    if (key.key === "Enter" && key.target.matches("#as-text textarea")) useText();
    if (key.key !== "s") return;
    key.preventDefault();
    document.activeElement.blur(); // That sends what was being typed.
    allSettled().then((isSaved) => isSaved && one("#save")?.requestSubmit());
  }

  async function allSettled() {
    for (let awaited; awaited !== settled; ) await (awaited = settled);
    return !page.dataset.saving;
  }

  /** A form that acts on the draft waits for the edits that are on their way. */
  async function onSubmit(sending) {
    if (!sending.target.matches("[data-uses-draft]") || !page.dataset.saving) return;
    sending.preventDefault();
    if ((await allSettled()) && refusal.hidden) sending.target.requestSubmit(sending.submitter);
  }

  completeInputs(page, one("#completions"));
  page.addEventListener("input", onInput);
  page.addEventListener("change", onChange);
  page.addEventListener("picked", onChange);
  page.addEventListener("focusout", ({ target }) => target === typing && (typing = null));
  page.addEventListener("click", onClick);
  page.addEventListener("submit", onSubmit);
  addEventListener("keydown", onKey);

  if (one("#as-text")?.open) offerText(one("#as-text textarea").value);

  // Another tab, or a run's fix, may have changed the Team while this page was out of sight.
  const catchUp = () => track(save());
  addEventListener("restarted", catchUp);
  addEventListener("pageshow", (shown) => shown.persisted && catchUp());
  document.addEventListener("visibilitychange", () => document.hidden || catchUp());
  if (!outbox.isEmpty || performance.getEntriesByType("navigation")[0]?.type === "back_forward") {
    catchUp();
  } else {
    panels.followTeam();
    panels.followMember();
  }
}

if (one("#builder")) startBuilder(one("#builder"));
