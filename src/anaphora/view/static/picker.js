// The one dialog behind every correction: a question, a box to type in, and the answers that fit it. It is not
// modal, as that would have the browser work out every style of the page again.

class Picker {
  constructor() {
    this.dialog = byId("picker");
    on("query", "input", () => this.list());
    addEventListener("pointerdown", (event) => (this.byTouch = event.pointerType === "touch"));
    for (const type of ["pointerdown", "focusin"]) {
      addEventListener(
        type,
        ({ target }) => this.dialog.open && !this.dialog.contains(target) && this.dialog.close(),
      );
    }
    addEventListener("keydown", () => (this.byTouch = false), true);
    on("scope", "change", () => this.list());
    on("picker", "keydown", (event) => this.pressed(event));
    for (const dialog of document.querySelectorAll("dialog")) {
      dialog.querySelector(".dismiss").addEventListener("click", () => dialog.close());
      dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());
    }
  }

  /** `answers(typed, scope)` gives a list of `[action, ...label]`. `scope` is one of `scopes`. */
  ask({ title, hint, answers, typed = "", scopes = [], scope = scopes[0], mustType = false }) {
    Object.assign(this, { answers, scopes });
    byId("question").textContent = title;
    byId("scope").replaceChildren(
      ...scopes.map((each) => new Option(each.label, each.name, false, each === scope)),
    );
    byId("scope").hidden = scopes.length < 2;
    Object.assign(byId("query"), { value: typed, placeholder: hint, ariaLabel: hint });
    this.list();
    if (!this.dialog.open) this.dialog.show();
    // On a phone, the keyboard would cover the answers.
    byId(this.byTouch && !mustType ? "question" : "query").focus();
    if (mustType) byId("query").select();
  }

  list() {
    const answers = this.answers(byId("query").value.trim(), this.scopes[byId("scope").selectedIndex]);
    const take = (action) => {
      this.dialog.close();
      action();
    };
    byId("answers").replaceChildren(
      ...answers.map(([action, ...label]) => button("", () => take(action), ...label)),
    );
    byId("answers").scrollTop = 0;
  }

  pressed(event) {
    if (event.isComposing || (event.target === byId("scope") && event.key !== "Escape")) return;
    const answers = [...byId("answers").children];
    const place = answers.indexOf(event.target);
    // While the user types, the first answer is the one that Enter takes.
    if (event.key === "Enter" && event.target === byId("query")) answers[0]?.click();
    else if (event.key === "Escape") this.dialog.close();
    else if (event.key === "ArrowDown") answers[Math.max(place, 0) + 1]?.focus();
    else if (event.key === "ArrowUp") (place > 1 ? answers[place - 1] : byId("query")).focus();
    else return;
    event.preventDefault();
  }
}
