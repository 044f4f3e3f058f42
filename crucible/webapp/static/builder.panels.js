// The parts of a Team's page that the server works out: pages/panels.py.

/**
 * Returns a function that brings the panel up to date. One request is under way at a time, and
 * none while the panel is hidden. A slow panel waits until edits have paused for `patience` ms.
 */
function livePanel(element, { query = () => [], patience = 0, onDrawn = () => {} } = {}) {
  const tool = element.closest("[role=tabpanel]");
  let [wanted, shown, isAsking] = [0, 0, false];

  async function catchUp() {
    if (isAsking) return;
    isAsking = true;
    while (shown !== wanted && !tool?.hidden) {
      const asked = wanted;
      if (patience && shown) await pause(patience);
      if (asked !== wanted) continue;
      const address = new URL(element.dataset.panel, location);
      for (const [name, value] of query()) address.searchParams.append(name, value);
      const reply = await ask(address);
      if (reply?.status === 202) continue; // It is busy, and has made us wait already.
      const html = reply?.ok || reply?.status === 422 ? await reply.text().catch(() => null) : null;
      if (html === null) break;
      morphChildren(element, parsedHtml(html));
      onDrawn();
      shown = asked;
    }
    isAsking = false;
    element.ariaBusy = shown !== wanted;
  }

  tool?.addEventListener("shown", catchUp);
  return () => {
    wanted += 1;
    element.ariaBusy = true;
    catchUp();
  };
}

/** A Team's goals, which this browser keeps: for each species, a list of [kind, text]. */
function keptGoals({ id, beganAs }) {
  let spare = {}; // In case storage is forbidden or full.

  function all() {
    try {
      return { ...JSON.parse(localStorage.getItem(`goals ${id}`) ?? localStorage.getItem(`goals ${beganAs}`)), ...spare };
    } catch {
      return spare;
    }
  }

  function set(species, list) {
    const goals = { ...all(), [species]: list };
    try {
      localStorage.setItem(`goals ${id}`, JSON.stringify(goals));
      spare = {};
    } catch {
      spare = goals;
    }
  }

  return { of: (species) => all()[species] ?? [], set };
}

/** `chosen` gives the chosen member's `place` and `species`, and `choose` takes another place. */
function builderPanels(page, chosen, choose) {
  const dialog = page.querySelector("dialog");
  const goals = keptGoals(page.dataset);
  const ownGoals = () => goals.of(chosen().species);
  const weather = () => [["weather", one("#conditions").elements.weather.value]];
  const slot = () => [["slot", chosen().place]];
  let cell = [];

  const ruling = livePanel(one("#ruling"));
  const threats = livePanel(one("#threats"), { patience: 250, onDrawn: showTier });
  const damage = livePanel(one("#damage"), { query: () => [...slot(), ...new FormData(one("#conditions"))] });
  const spread = livePanel(one("#spread"), { query: () => [...slot(), ...weather(), ...ownGoals()], patience: 100 });
  const suggestions = livePanel(one("#slot"), { query: slot, patience: 100 });
  const behindCell = livePanel(one("#cell"), { query: () => cell });

  function setGoals(list) {
    goals.set(chosen().species, list);
    showGoals();
  }

  function showGoals() {
    one("#goals").replaceChildren(...ownGoals().map(goalItem));
    spread();
  }

  const goalsBut = ([kind, text]) => ownGoals().filter((each) => each[0] !== kind || each[1] !== text);

  function goalItem(goal) {
    const [item, button] = ["li", "button"].map((tag) => document.createElement(tag));
    const words = `${one(`#goal [value=${goal[0]}]`).textContent} ${goal[1]}`;
    Object.assign(button, { type: "button", className: "button slim", textContent: "Drop", ariaLabel: `Drop: ${words}` });
    button.addEventListener("click", () => {
      setGoals(goalsBut(goal));
      one("#goal input").focus();
    });
    item.append(words, button);
    return item;
  }

  function addGoal(kind, text) {
    setGoals([...goalsBut([kind, text]), [kind, text]]);
  }

  async function aimAt(button) {
    const [{ goal, place }, text] = [button.dataset, button.value];
    dialog.close();
    if (place !== undefined && place !== String(chosen().place)) await choose(Number(place));
    addGoal(goal, text);
    showTool("spread-tab");
    one("#spread-tab").focus({ preventScroll: true });
    if (one(".tools").getBoundingClientRect().top < 0) one(".tools").scrollIntoView();
  }

  function openCell(button) {
    const { foe, boosted } = button.closest("tr").dataset;
    cell = [["slot", button.dataset.cell], ["foe", foe], ["boosted", boosted]];
    one("#cell").replaceChildren();
    behindCell();
    dialog.showModal();
  }

  function showTool(tab) {
    for (const tool of page.querySelectorAll("[role=tabpanel]")) {
      const own = tool.getAttribute("aria-labelledby");
      tool.hidden = own !== tab;
      document.getElementById(own)?.setAttribute("aria-selected", own === tab);
      if (own === tab) tool.dispatchEvent(new Event("shown"));
    }
  }

  /** Scroll the tiers, and not the page, to the chosen member. */
  function showTier() {
    const ours = [...page.querySelectorAll("[data-member]")].find((each) => each.dataset.member === chosen().species);
    const list = ours?.closest("ul");
    if (list) list.scrollTop = ours.offsetTop - list.clientHeight * 0.7;
  }

  /** Tab stops once in each row of the grid, and once in the tiers. Arrows reach the rest. */
  function moveFocus(key) {
    const group = key.target.closest(".duels tbody, .tiers ul");
    if (!group) return;
    const buttons = [...group.querySelectorAll("button")];
    const across = group.firstElementChild.querySelectorAll("button").length;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[key.key];
    if (!step) return;
    key.preventDefault();
    buttons[buttons.indexOf(key.target) + step]?.focus();
  }

  page.addEventListener("click", ({ target }) => {
    if (target === dialog) dialog.close();
    else if (target.matches("[role=tab]")) showTool(target.id);
    else if (target.closest("[data-goal]")) aimAt(target.closest("[data-goal]"));
    else if (target.closest("[data-cell]")) openCell(target.closest("[data-cell]"));
  });
  page.addEventListener("keydown", moveFocus);
  one("#conditions").addEventListener("picked", damage);
  one("#conditions").addEventListener("change", damage);
  one("#conditions").elements.weather.addEventListener("change", spread);
  one("#conditions").addEventListener("submit", (sending) => sending.preventDefault());
  one("#goal").addEventListener("submit", (sending) => {
    sending.preventDefault();
    const { kind, text } = sending.target.elements;
    if (text.value.trim()) addGoal(kind.value, text.value.trim());
    text.value = "";
  });

  return {
    followEdit: damage,
    /** These can wait until the stats are drawn. */
    followTeam() {
      ruling();
      threats();
    },
    followMember() {
      damage();
      suggestions();
      showTier();
      showGoals();
    },
    /** An empty slot has no damage to show, and a member that has just filled one has. */
    showToolFor(isVacant) {
      showTool(isVacant ? "slot-tab" : "damage-tab");
    },
  };
}
