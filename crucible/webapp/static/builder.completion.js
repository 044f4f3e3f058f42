// Completion, for each input whose `data-choices` is the address of its options.
// The server gives them in order of use. An input gets a "picked" event when its value is settled.
function completeInputs(root, list) {
  const loaded = new Map(); // The options at each address.
  let input = null;
  let isTyped = false;
  let active = null;

  const keyOf = (text) => text.toLowerCase().replace(/[^a-z0-9]/g, "");

  /** 0 for the very name, 1 for its start, 2 for a word's start, 3 for any part, and else -1. */
  function closeness({ name, short }, typed) {
    const keys = [name, ...short.split(",")].map(keyOf).filter(Boolean);
    return [
      keys.includes(typed),
      keys.some((key) => key.startsWith(typed)),
      name.split(/[ -]/).some((word) => keyOf(word).startsWith(typed)),
      keys[0].includes(typed),
    ].indexOf(true);
  }

  async function load(address) {
    const reply = await ask(address);
    if (reply?.ok) loaded.set(address, [...parsedHtml(await reply.text()).children]);
  }

  async function open(field) {
    const address = field.dataset.choices;
    if (!loaded.has(address)) await load(address);
    if (!loaded.has(address) || field !== input || !input.isConnected) return;
    const typed = isTyped ? keyOf(input.value) : "";
    const ranked = loaded.get(address).map((option) => [closeness(option.dataset, typed), option]);
    const options = ranked.filter(([rank]) => rank >= 0).sort(([a], [b]) => a - b).map(([, option]) => option);
    list.replaceChildren(...options);
    show(options.length > 0);
    list.scrollTop = 0;
    highlight(typed ? options[0] : null);
  }

  function show(isShown) {
    list.hidden = !isShown;
    input.setAttribute("aria-expanded", isShown);
    if (!isShown) return highlight(null);
    const box = input.getBoundingClientRect();
    const furthest = document.documentElement.clientWidth - list.offsetWidth - 8;
    list.style.left = `${Math.max(Math.min(box.left, furthest), 0) + scrollX}px`;
    list.style.top = `${box.bottom + scrollY + 2}px`;
  }

  function highlight(option) {
    active?.removeAttribute("aria-selected");
    active = option ?? null;
    active?.setAttribute("aria-selected", true);
    active?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", active?.id ?? "");
  }

  function pick(option) {
    const isChanged = isTyped || Boolean(option);
    if (option) input.value = option.dataset.name;
    isTyped = false;
    show(false);
    if (isChanged) input.dispatchEvent(new Event("picked", { bubbles: true }));
  }

  function onKey(key) {
    if (key.key === "ArrowDown" || key.key === "ArrowUp") {
      key.preventDefault();
      if (list.hidden) return open(input);
      const [next, first] = key.key === "ArrowDown"
        ? [active?.nextElementSibling, list.firstElementChild]
        : [active?.previousElementSibling, list.lastElementChild];
      highlight(next ?? first);
    } else if (key.key === "Enter") {
      pick(active);
    } else if (key.key === "Escape") {
      if (input.dataset.field) [input.value, isTyped] = [input.defaultValue, false];
      show(false);
    }
  }

  function enter(field) {
    [input, isTyped] = [field, false];
    if (!loaded.has(field.dataset.choices)) load(field.dataset.choices); // Ahead of the first key.
  }

  function onTyped(field) {
    isTyped = true;
    highlight(null);
    open(field).then(() => isTyped || input !== field || show(false)); // Enter may come first.
  }

  root.addEventListener("focusin", ({ target }) => {
    if (!target.dataset.choices) return;
    enter(target);
    input.select();
  });
  root.addEventListener("focusout", ({ target }) => {
    if (target !== input || !document.hasFocus()) return;
    pick(active);
    input = null;
  });
  root.addEventListener("click", ({ target }) => target === input && open(input));
  root.addEventListener("keydown", (key) => key.target === input && onKey(key));
  root.addEventListener("input", ({ target }) => target === input && onTyped(input));
  list.addEventListener("mousedown", (press) => press.preventDefault()); // The input keeps the focus.
  list.addEventListener("click", ({ target }) => target.closest("li") && pick(target.closest("li")));

  // A field may have got the focus, and even some letters, before this script ran.
  if (document.activeElement?.dataset.choices) enter(document.activeElement);
  if (input && input.value !== input.defaultValue) onTyped(input);
}
