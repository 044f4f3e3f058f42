// A run's progress is drawn again until it ends.
async function follow(live) {
  let isLeaving = false; // To reload then would stop the next page from loading.
  addEventListener("beforeunload", () => (isLeaving = true));
  addEventListener("pageshow", () => (isLeaving = false));
  for (;;) {
    await pause(500);
    const page = await fetch(location.href).then((reply) => reply.text(), () => null);
    if (isLeaving) continue;
    if (page === null) {
      live.replaceChildren(element("p", "caveat", "The app has stopped. Start it again, and the run goes on."));
      continue;
    }
    const fresh = new DOMParser().parseFromString(page, "text/html").querySelector("#live[data-pending]");
    if (!fresh) return location.reload();
    if (fresh.innerHTML !== live.innerHTML && !live.contains(document.activeElement)) live.replaceChildren(...fresh.childNodes);
  }
}

if (one("#live[data-pending]")) follow(one("#live"));
if (one("#next")) one("body > header").after(one("#next"));
