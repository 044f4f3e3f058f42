// The list of runs, and a run's progress, are drawn again in place. So focus and ticks are kept.

{
  /** The page that this address has now, or null if the app has stopped. */
  const pageNow = async (options) => {
    const text = await (await ask(location.href, options))?.text().catch(() => null);
    return text ? parsedHtml(text) : null;
  };

  const followRun = async (live) => {
    let isLeaving = false; // To reload then would stop the next page from loading.
    addEventListener("beforeunload", () => (isLeaving = true));
    addEventListener("pageshow", () => (isLeaving = false));
    for (;;) {
      await pause(500);
      const page = await pageNow();
      if (isLeaving || !page) continue;
      const fresh = page.querySelector("#live[data-pending]");
      if (!fresh) return location.reload();
      morph(live, fresh);
    }
  };

  const followList = async (list, search, live) => {
    const all = one("#tick-runs");
    const boxes = () => [...live.querySelectorAll("[name=ticked]")];
    let latest = 0; // A slow reply must not undo a later one.

    const countTicks = () => {
      const ticked = boxes().filter((box) => box.checked).length;
      all.checked = ticked > 0 && ticked === boxes().length;
      all.indeterminate = ticked > 0 && !all.checked;
      one("#delete-runs").disabled = !ticked;
      one("#delete-runs").dataset.confirm = `Delete ${ticked} ticked ${ticked === 1 ? "run" : "runs"}?`;
    };

    // If the row with the focus has gone, the row that is now in its place takes it.
    const show = (page) => {
      const focused = document.activeElement;
      const rows = () => [...live.querySelectorAll("li")];
      const place = rows().indexOf(focused.closest("li"));
      morph(live, page.querySelector("#live"));
      morph(one("nav"), page.querySelector("nav"));
      countTicks();
      if (focused.isConnected && !focused.disabled) return;
      const heir = place < 0 ? null : (rows()[place] ?? rows().at(-1));
      (heir?.querySelector(focused.tagName) ?? all).focus();
    };

    const refresh = async () => {
      const own = ++latest;
      const page = await pageNow();
      if (own === latest && page?.querySelector("#live")) show(page);
    };

    search.addEventListener("submit", (sending) => sending.preventDefault());
    search.addEventListener("input", () => {
      const query = new URLSearchParams([...new FormData(search)].filter(([, value]) => value));
      history.replaceState(null, "", location.pathname + (query.size ? `?${query}` : ""));
      refresh();
    });
    list.addEventListener("change", (change) => {
      if (change.target === all) for (const box of boxes()) box.checked = all.checked;
      countTicks();
    });
    list.addEventListener("submit", async (sending) => {
      sending.preventDefault();
      const body = new URLSearchParams(new FormData(list, sending.submitter));
      const page = await pageNow({ method: "POST", body });
      if (!page) return;
      one("#run-refusal").textContent = page.querySelector("main [role=alert]")?.textContent ?? "";
      await refresh();
    });

    countTicks();
    for (;;) {
      await pause(live.hasAttribute("data-pending") ? 500 : 2000);
      if (!document.hidden) await refresh();
    }
  };

  if (one("#run-list")) followList(one("#run-list"), one("#run-search"), one("#live"));
  else if (one("#live[data-pending]")) followRun(one("#live"));
  if (one("#next")) one("body > header").after(one("#next"));
}
