// The service's front page: a text or a file goes out, and its result comes into the viewer below.

class Form {
  constructor(viewer) {
    Object.assign(this, { viewer, input: byId("input"), form: byId("paste") });
    on("paste", "submit", (event) => {
      event.preventDefault();
      this.send(() => ({ text: this.input.value }));
    });
    on("paste", "keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.form.requestSubmit();
    });
    on("input", "input", () => this.typed());
    on("example", "click", (event) => this.tryExample(event.target.dataset.text));
    on("restore", "click", () => this.setText(this.putAside, null));
    on("upload", "click", () => byId("chooser").click());
    on("cancel", "click", () => this.running?.abort());
    on("again", "click", () => this.resolveAgain());
    on("forget", "click", () => this.forget());
    on("unfold", "click", () => {
      this.form.className = "";
      this.input.focus();
    });
    this.terms = serviceTerms();
    this.terms.then(({ needsKey }) => (byId("keyed").hidden = !needsKey));
    this.comeBack();
  }

  async comeBack() {
    const draft = recall(`draft ${location.pathname}`);
    if (draft?.format === 1) this.setText(draft.text, draft.putAside);
    const last = await lastResult((store, key) => store.get(key));
    if (last?.format !== 1 || this.running || this.request) return;
    await this.showResult(
      last.request,
      last.sources.map((each) => new Source(each)),
      last.number,
    );
  }

  typed() {
    this.hasTyped = true;
    this.input.dir = directionOf(this.input.value.slice(0, 2000));
    const { putAside = null, input } = this;
    remember(
      `draft ${location.pathname}`,
      input.value || putAside ? { format: 1, text: input.value, putAside } : null,
    );
    this.markResult();
  }

  /** `putAside` is the user's own text, while the example has its place. */
  setText(text, putAside) {
    this.input.value = text;
    this.putAside = putAside;
    byId("restore").hidden = !putAside;
    this.typed();
    this.hasTyped = false;
  }

  tryExample(example) {
    const own = this.input.value;
    this.setText(example, own.trim() && own !== example ? own : this.putAside);
    this.form.requestSubmit();
  }

  sendFile(file) {
    return this.send(async () => {
      const limit = 0.74 * (await this.terms).limit; // Base 64 adds a third.
      const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
      if (file.size > limit) {
        throw new ServiceError(
          `${file.name} has ${megabytes(file.size)}, and this service takes files up to ${megabytes(limit)}.`,
        );
      }
      return { file: { name: file.name, base64: await base64Of(file) } };
    });
  }

  resolveAgain() {
    const { doc, number } = this.viewer;
    const { request } = this;
    this.send(() => request, {
      corrections: correctionsOf(doc),
      ...(request.file ? { document: number } : {}),
    });
  }

  /** A later request takes the place of one that is running. `again` has the fields for resolving again. */
  async send(makeRequest, again = null) {
    this.running?.abort();
    const running = (this.running = new AbortController());
    const { history, number, sources: before } = this.viewer;
    const last = history?.changes[history.made - 1];
    this.hasTyped = false;
    this.say("Reading…");
    try {
      const request = await makeRequest();
      const key = byId("key").value.trim();
      let sources = await requestSources({ ...request, ...again }, key, running.signal, (each) =>
        this.showProgress(each),
      );
      byId("keyed").hidden = true;
      if (!sources.length) throw new ServiceError("There is no text in it.");
      if (again && last !== history.changes[history.made - 1]) {
        throw new ServiceError(
          "You made more corrections meanwhile, so that result was dropped. Resolve again.",
        );
      }
      if (again) sources = before.with(number, Object.assign(sources[0], { corrections: again.corrections }));
      const place = again && (this.viewer.chosen ?? { start: this.viewer.text.firstInSight() });
      await this.showResult(request, sources, again ? number : 0, place);
      const kept = sources.map(({ name, json, corrections }) => ({ name, json, corrections }));
      await lastResult((store, key) =>
        store.put({ format: 1, request, sources: kept, number: again ? number : 0 }, key),
      );
      this.finish(running, again ? "Resolved again, with your corrections." : "");
    } catch (error) {
      this.finish(running, this.explain(error), error.name !== "AbortError");
    }
  }

  finish(running, message, isError) {
    if (running !== this.running) return;
    this.running = null;
    this.say(message, isError);
  }

  explain(error) {
    if (error.name === "AbortError") return "Cancelled.";
    if (error.status === 401) {
      byId("keyed").hidden = false;
      this.form.className = "";
      if (!this.hasTyped) byId("key").focus();
      return byId("key").value ? "The service did not accept that API key." : "Enter the API key first.";
    }
    return error instanceof ServiceError
      ? error.message
      : `The service could not be reached: ${error.message}`;
  }

  /** Someone who is typing is left to it. */
  async showResult(request, sources, number, place) {
    const { viewer } = this;
    this.request = request;
    await viewer.load(sources, number);
    if (place) viewer.choose(viewer.doc.side.mentions.find((each) => !inTextOrder(each, place)) ?? null);
    if (place) viewer.text.reveal(place);
    byId("forget").hidden = false;
    this.markResult();
    if (this.hasTyped) return;
    this.form.className = request.file ? "folded filed" : "folded";
    byId("unfold").textContent = this.input.value ? "Edit the text" : "Type a text";
    if (!this.input.offsetParent || document.activeElement !== this.input)
      viewer.text.root.focus({ preventScroll: true });
  }

  /** Say so when the result below is not that of the text above. */
  markResult() {
    const text = this.request?.text;
    const isOld =
      Boolean(this.request) && (Boolean(this.running) || (text !== undefined && text !== this.input.value));
    byId("viewer").classList.toggle("old", isOld);
    byId("outdated").hidden = !isOld;
    byId("outdated").textContent = this.running ? "The previous result" : "The result of an earlier text";
  }

  say(message, isError = false) {
    Object.assign(byId("status"), { textContent: message, className: isError ? "error" : "" });
    byId("cancel").hidden = byId("progress").hidden = !this.running;
    byId("progress").removeAttribute("value");
    this.markResult();
  }

  showProgress({ read, words, document = 0, documents = 1 }) {
    byId("progress").value = (document + read / (words || 1)) / documents;
    const part =
      documents > 1
        ? `document ${grouped(document + 1)} of ${grouped(documents)}`
        : `${grouped(read)} of ${counted(words, "word")}`;
    byId("status").textContent = `Reading: ${part}`;
  }

  /** Take the text, its result and all changes out of the browser. */
  async forget() {
    if (this.viewer.history.made && !confirm("Clear the text, its result and your changes to it?")) return;
    this.running?.abort();
    this.viewer.history.discard();
    forgetChanges();
    this.setText("", null);
    await lastResult((store, key) => store.delete(key));
    location.reload();
  }
}
