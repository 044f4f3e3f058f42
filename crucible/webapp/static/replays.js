// Sending replays, and what follows a review, a scouting or a plan.
{
  const MOST_NAMES = 6;
  const OPENING = 20000; // Bytes of a replay, within which its players are named.

  const playersIn = (text) => new Set([...text.matchAll(/\|player\|p[12]\|([^|\\\n]+)/g)].map((found) => found[1]));
  const plainButton = (text, className = "") => Object.assign(element("button", className, text), { type: "button" });

  /** Each button in `names` puts its name in the form. Returns what marks the one that is there. */
  const watchNames = (names) => {
    const form = names.closest("form");
    const mark = () => {
      for (const button of names.children) button.ariaPressed = button.textContent === form.player.value;
    };
    names.addEventListener("click", ({ target }) => {
      if (target === names) return;
      form.player.value = target.textContent;
      mark();
      if ("sends" in names.dataset) form.requestSubmit();
    });
    form.player.addEventListener("input", mark);
    addEventListener("pageshow", mark);
    return mark;
  };

  /** Files can be dropped anywhere on the page, or chosen. Each time adds to those that are there. */
  const gatherReplays = (form, markName) => {
    const [input, list] = [form.files, one("#dropped")];
    let replays = []; // Each has its `file`, and a promise of its `players`.

    const add = (files) => {
      const identity = (file) => `${file.name}/${file.size}/${file.lastModified}`;
      const known = new Set(replays.map(({ file }) => identity(file)));
      for (const file of files) {
        if (known.has(identity(file))) continue;
        // A folder cannot be read, and would stop the whole form from being sent.
        const players = file.slice(0, OPENING).text().then(playersIn, () => null);
        replays.push({ file, players });
      }
      show();
    };

    const remove = (replay) => {
      const place = replays.indexOf(replay);
      replays = replays.filter((each) => each !== replay);
      show();
      ((list.children[place] ?? list.lastChild)?.querySelector("button") ?? input).focus();
    };

    const rowOf = (replay) => {
      const [row, name, about] = [element("li", ""), element("span", "", replay.file.name), element("small", "")];
      const button = plainButton("Remove", "quiet");
      button.ariaLabel = `Remove ${replay.file.name}`;
      button.addEventListener("click", () => remove(replay));
      replay.players.then((players) => {
        about.textContent = players ? [...players].join(" against ") : "It cannot be read. If it is a folder, drop its files.";
      });
      name.append(about);
      row.append(name, button);
      return row;
    };

    const show = () => {
      const sent = new DataTransfer();
      for (const { file } of replays) sent.items.add(file);
      input.files = sent.files;
      list.replaceChildren(...replays.map(rowOf));
      const bytes = replays.reduce((sum, { file }) => sum + file.size, 0);
      const isTooMuch = replays.length > Number(input.dataset.mostFiles) || bytes > Number(input.dataset.mostBytes);
      one("#too-much").hidden = !isTooMuch;
      input.setCustomValidity(isTooMuch ? one("#too-much").textContent : "");
      offerNames();
    };

    // The commonest come first.
    const offerNames = async () => {
      const counted = [...replays];
      const games = await Promise.all([playersIn(form.text.value), ...counted.map(({ players }) => players)]);
      if (counted.length !== replays.length) return;
      const counts = new Map();
      for (const name of games.flatMap((players) => [...(players ?? [])])) counts.set(name, (counts.get(name) ?? 0) + 1);
      const names = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, MOST_NAMES);
      one("#names").replaceChildren(...names.map((name) => plainButton(name)));
      markName();
    };

    input.addEventListener("change", () => add([...input.files]));
    addEventListener("pageshow", () => setTimeout(() => add([...input.files]))); // Back refills the form.
    form.text.addEventListener("input", offerNames);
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
      add([...drop.dataTransfer.files]);
    });
  };

  /** The versions that are offered are those of the Team that is chosen. */
  const offerVersions = (versions) => {
    const form = versions.closest("form");
    const follow = async () => {
      const team = new FormData(form).get("team");
      if (team === versions.dataset.team) return;
      versions.dataset.team = team;
      versions.replaceChildren();
      const reply = await ask(`${versions.dataset.url}?${new URLSearchParams({ team })}`);
      const drawn = reply?.ok ? await reply.text() : "";
      if (team === versions.dataset.team) versions.innerHTML = drawn;
    };
    form.addEventListener("change", follow);
    addEventListener("pageshow", () => setTimeout(follow));
  };

  const followPlans = async (plans, url) => {
    while (plans.hasAttribute("data-pending")) {
      await pause(500);
      const reply = await ask(url);
      if (reply && !reply.ok) return; // The scouting was deleted.
      const drawn = await reply?.text().catch(() => null);
      if (drawn) morph(plans, parsedHtml(drawn).querySelector("#plans"));
    }
  };

  /** The form joins its game's viewer and takes its turn from that. Back returns to the same turn. */
  const joinViewer = (form, place) => {
    const viewer = viewers[place];
    if (!viewer) return;
    const key = `turn ${location.pathname} ${place}`;
    const follow = () => {
      form.turn.value = Math.min(viewer.turn, form.turn.max);
      form.querySelector("button span").textContent = `: turn ${form.turn.value}`;
      sessionStorage.setItem(key, viewer.turn);
    };
    viewer.root.querySelector(".controls").after(form);
    viewer.root.addEventListener("turn", follow);
    form.turn.hidden = true;
    const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
    viewer.show((isReturn && Number(sessionStorage.getItem(key))) || 1);
    if (viewer.turn > 1) viewer.root.closest("details")?.setAttribute("open", "");
  };

  const markName = one("#names") && watchNames(one("#names"));
  if (one(".drop")) gatherReplays(one(".drop").closest("form"), markName);
  if (one("#versions[data-url]")) offerVersions(one("#versions"));
  if (one("[data-plans]")) followPlans(one("#plans"), one("[data-plans]").dataset.plans);
  document.querySelectorAll(".play-on").forEach(joinViewer);
}
