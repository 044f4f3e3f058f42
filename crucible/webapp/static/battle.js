// The Play page. The battle screen itself needs no script but the keys of app.js.

// Typing narrows a list of Teams. One of those that are left is always chosen.
function watchPicker(picker) {
  const [search, list, said] = picker.querySelectorAll("input, select, output");
  // Some browsers cannot hide an option, so those that do not match are taken out.
  const parts = [...list.children].map((part) => [part, [...part.children]]);
  const say = () => (said.value = list.selectedOptions[0]?.text ?? "No Team has all those words.");

  const narrow = () => {
    const chosen = list.value;
    const words = search.value.toLowerCase().split(/\s+/);
    const matches = (option) => words.every((word) => option.text.toLowerCase().includes(word));
    const left = parts.filter(([part, options]) => {
      if (!options.length) return matches(part);
      part.replaceChildren(...options.filter(matches));
      return part.children.length;
    });
    list.replaceChildren(...left.map(([part]) => part));
    list.value = chosen;
    list.selectedIndex = Math.max(list.selectedIndex, 0);
    say();
  };

  search.addEventListener("input", narrow);
  search.addEventListener("keydown", (key) => {
    if (key.key !== "ArrowDown") return;
    key.preventDefault();
    list.focus();
  });
  list.addEventListener("change", say);
  list.selectedIndex = Math.max(list.selectedIndex, 0);
  say();
}

function watchGames(all, deleting) {
  const boxes = [...all.form.querySelectorAll("[name=game]")];
  const follow = () => {
    all.checked = boxes.every((box) => box.checked);
    deleting.disabled = !boxes.some((box) => box.checked);
  };
  all.addEventListener("change", () => boxes.forEach((box) => (box.checked = all.checked)));
  all.form.addEventListener("change", follow);
  addEventListener("pageshow", follow);
}

document.querySelectorAll(".pickers > .picker").forEach(watchPicker);
if (one("#all-games")) watchGames(one("#all-games"), one("#delete-games"));
