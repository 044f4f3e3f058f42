// Edits on their way to the app. They wait in the browser's storage until it has answered,
// so that they outlast a reload, and an app that has stopped.
class Outbox {
  #address;
  #spare = "[]"; // In case storage is forbidden or full.

  constructor(address) {
    this.#address = address;
  }

  get isEmpty() {
    return this.#edits.length === 0;
  }

  /** Of a slider's many values, only the last need be sent. */
  add(edit) {
    const edits = this.#edits;
    const last = edits.at(-1);
    if (edit.field.startsWith("ev.") && last?.field === edit.field && last.species === edit.species) edits.pop();
    this.#edits = [...edits, { ...edit, ticket: crypto.randomUUID() }];
  }

  /** Send them all, in order, one tab at a time. It is false if the app has stopped. */
  send(onRefusal) {
    return navigator.locks.request(this.#key, async () => {
      while (!this.isEmpty) {
        const [edit] = this.#edits;
        const reply = await ask(this.#address, { method: "POST", body: new URLSearchParams(edit) });
        if (!reply || reply.status === 403) return false;
        this.#edits = this.#edits.filter((each) => each.ticket !== edit.ticket);
        if (reply.status === 422) onRefusal(edit, await reply.text());
        else if (!reply.ok) onRefusal(edit, "The Team may have been deleted. Reload the page.");
      }
      return true;
    });
  }

  /** Without the secret that the address begins with. */
  get #key() {
    return `edits ${this.#address.slice(this.#address.indexOf("/teams/"))}`;
  }

  get #edits() {
    try {
      return JSON.parse(localStorage.getItem(this.#key) ?? this.#spare);
    } catch {
      return JSON.parse(this.#spare);
    }
  }

  set #edits(edits) {
    try {
      localStorage.removeItem(this.#key);
      this.#spare = "[]";
      if (edits.length) localStorage.setItem(this.#key, JSON.stringify(edits));
    } catch {
      this.#spare = JSON.stringify(edits);
    }
  }
}
