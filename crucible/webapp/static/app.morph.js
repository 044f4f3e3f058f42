// Redrawing a part of a page in place, so that the focus, and what is being typed, stay as they are.

// Attributes that the player or a script sets, of which the server knows nothing.
const NOT_MORPHED = new Set(["open", "hidden", "aria-expanded", "aria-activedescendant"]);

/** Make `old` like `fresh`, which is used up. The value of the field `spared` is left alone. */
function morph(old, fresh, spared = null) {
  if (!(old instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const isField = old.matches("input:not([type=checkbox]), select, textarea");
  const isBeingWritten = old === spared || (old.matches("textarea") && old.value !== old.defaultValue);
  const [had, wanted] = [old.value, fresh.value];
  morphAttributes(old, fresh);
  morphChildren(old, fresh, spared);
  if (!isField || isBeingWritten) return;
  if (old.value !== wanted) old.value = wanted;
  if (had !== wanted && old === document.activeElement && old.matches("input")) old.select();
}

function morphAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (NOT_MORPHED.has(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

/** Children are matched by id, or else in order. None is moved, since that would lose the focus. */
function morphChildren(old, fresh, spared = null) {
  const wanted = new Set([...fresh.children].map((child) => child.id));
  for (const child of [...old.children]) if (child.id && !wanted.has(child.id)) child.remove();
  let next = old.firstChild;
  const dropUpTo = (end) => {
    while (next !== end) {
      const gone = next;
      next = next.nextSibling;
      gone.remove();
    }
  };
  for (const child of [...fresh.childNodes]) {
    const namesake = child.id && [...old.children].find((each) => each.id === child.id);
    if (namesake) dropUpTo(namesake);
    if (next?.nodeName === child.nodeName && next.id === child.id) {
      morph(next, child, spared);
      next = next.nextSibling;
    } else old.insertBefore(child, next);
  }
  dropUpTo(null);
}

/** HTML from the server, which has escaped all that is in it. */
function parsedHtml(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}
