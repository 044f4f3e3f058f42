// The battle viewer. `report/boards.py` gives the boards, and the page has each turn's words.

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

const chips = (names) => names.map((name) => element("span", "badge level", name));

function drawSide(box, [team, unseen, active, effects, conditions]) {
  const rows = team.map(([species, hp, status], place) => {
    const row = element("li", hp === 0 ? "fainted" : place === active ? "active" : "");
    const [bar, fill] = [element("span", "hp"), element("i", hp > 50 ? "high" : hp > 20 ? "middle" : "low")];
    fill.style.width = `${hp}%`;
    bar.append(fill);
    row.append(element("span", "species", species), element("span", `status ${status}`, status), bar);
    row.append(element("span", "left", hp ? `${hp}%` : "KO"));
    return row;
  });
  box.querySelector("ul").replaceChildren(...rows, ...Array.from({ length: unseen }, () => element("li", "unseen", "Not seen yet")));
  box.querySelector("p > span").replaceChildren(...chips(conditions));
  box.querySelector(".effects").replaceChildren(...chips(effects));
}

class Viewer {
  constructor(root) {
    this.root = root;
    this.boards = JSON.parse(root.dataset.boards);
    this.turns = [...root.querySelectorAll(".log > div")]; // The leads come first.
    this.slider = root.querySelector("input");
    this.slider.max = this.end = this.turns.length;
    root.classList.add("stepping");
    root.querySelector(".controls").hidden = false;
    root.querySelector(".board").hidden = this.boards.length === 0;
    root.querySelector(".back").addEventListener("click", () => this.show(this.turn - 1));
    root.querySelector(".on").addEventListener("click", () => this.show(this.turn + 1));
    this.slider.addEventListener("input", () => this.show(this.slider.valueAsNumber));
    const graph = root.querySelector(".graph > svg");
    graph?.addEventListener("click", (click) => {
      const { left, width } = graph.getBoundingClientRect();
      this.show(1 + Math.round(((click.clientX - left) / width) * (this.end - 1)));
    });
    this.show(1);
  }

  // The board is as that turn begins. The last step has the board as the battle ended.
  show(turn) {
    const root = this.root;
    this.slider.value = this.turn = turn = Math.min(Math.max(turn, 1), this.end);
    root.querySelector("output").value = turn === this.end ? "The end" : `Turn ${turn} of ${this.end - 1}`;
    this.turns.forEach((each, number) => each.classList.toggle("shown", number === Math.min(turn, this.end - 1)));
    root.querySelector(".cursor")?.setAttribute("x", `${(100 * (turn - 1)) / (this.end - 1)}%`);
    const [weather, ...sides] = this.boards[Math.min(turn, this.boards.length) - 1] ?? [""];
    root.querySelector(".weather").replaceChildren(...chips(weather ? [weather] : []));
    sides.forEach((side, place) => drawSide(root.querySelector(".board").children[place], side));
    root.dispatchEvent(new Event("turn"));
  }

  get heightInSight() {
    const { top, bottom } = this.root.getBoundingClientRect();
    return this.root.closest("details:not([open])") ? 0 : Math.min(bottom, innerHeight) - Math.max(top, 0);
  }
}

const viewers = [...document.querySelectorAll(".viewer")].map((root) => new Viewer(root));

addEventListener("keydown", (key) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key.key];
  if (!step || key.altKey || key.ctrlKey || key.metaKey || key.shiftKey) return;
  const inSight = viewers.filter((each) => each.heightInSight > 0).sort((a, b) => b.heightInSight - a.heightInSight);
  const viewer = inSight.find((each) => each.root.contains(key.target)) ?? inSight[0] ?? (viewers.length === 1 && viewers[0]);
  if (viewer) {
    key.preventDefault();
    viewer.show(viewer.turn + step);
  }
});

// A link leads to what holds a viewer, and names the turn.
for (const link of document.querySelectorAll("a[data-turn]")) {
  link.addEventListener("click", () => {
    const holder = document.getElementById(link.hash.slice(1));
    holder.closest("details")?.setAttribute("open", "");
    viewers.find((each) => holder.contains(each.root)).show(Number(link.dataset.turn));
  });
}
