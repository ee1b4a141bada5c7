// Getting work out of the page, and saved work back into it.

const TEXT_ENDINGS = { markdown: "md", html: "html", vtt: "vtt", srt: "srt" };

class Files {
  constructor(viewer) {
    this.viewer = viewer;
    const own = (make) => () => make(viewer.doc);
    const outputs = [
      [
        "corrections",
        "Corrections",
        "for --corrections",
        own((doc) => correctionsText(this.corrections(doc))),
      ],
      ["json", "Result", "JSON", own(resultText)],
      ["rewritten", "Rewritten text", "", own((doc) => doc.rewriter.text)],
      ["csv", "Mentions", "CSV", own(csvText)],
      ["jsonl", "All results", "JSON Lines", () => this.ofAll(resultText)],
      [
        "all-corrections",
        "All corrections",
        "JSON Lines",
        () => this.ofAll((doc) => this.correctionsLine(doc)),
      ],
    ];
    byId("outputs").append(...outputs.map((output) => this.row(...output)));
    on("save", "click", () => this.offer());
    on("discard", "click", () => this.discard());
    on("open", "click", () => byId("chooser").click());
    on("chooser", "change", ({ target }) => {
      if (target.files[0]) this.open(target.files[0]);
      target.value = "";
    });
    const hasFiles = (event) => event.dataTransfer.types.includes("Files");
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    addEventListener("drop", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      const { files } = event.dataTransfer;
      if (files.length === 1) this.open(files[0]);
      else notify("Drop one file at a time.", true);
    });
  }

  row(kind, title, form, make) {
    const act = (verb, action) => {
      const made = button("", async () => action(await make()), verb);
      return Object.assign(made, { id: `${verb.toLowerCase()}-${kind}`, ariaLabel: `${verb}: ${title}` });
    };
    return element(
      "li",
      kind === "jsonl" || kind === "all-corrections" ? "of-all" : "",
      element("span", "", title, " ", note(form)),
      act("Copy", (text) => this.copy(text, title)),
      act("Download", (text) => this.download(text, this.fileName(kind))),
    );
  }

  offer() {
    byId("saving").classList.toggle("many", this.viewer.sources.length > 1);
    byId("discard").hidden = !this.viewer.history.made;
    byId("saved").textContent = "";
    if (!byId("saving").open) byId("saving").showModal();
  }

  /** Among several documents, corrections say whose they are. */
  corrections(doc) {
    const { format, ...rest } = correctionsOf(doc);
    const id = this.viewer.sources.length > 1 && idOf(doc);
    return { format, ...(id ? { document: id } : {}), ...rest };
  }

  correctionsLine(doc) {
    return Object.keys(correctionsOf(doc)).length > 1 ? `${JSON.stringify(this.corrections(doc))}\n` : "";
  }

  async ofAll(make) {
    const { sources, number, doc } = this.viewer;
    const lines = [];
    for (const [each, source] of sources.entries()) {
      const own = each === number ? doc : (source.history ?? historyOf(source, await source.data())).doc;
      lines.push(make(own));
    }
    return lines.join("");
  }

  fileName(kind) {
    const { doc } = this.viewer;
    const stem =
      idOf(doc)
        .replace(/[\p{C}\\/:*?"<>|]+/gu, "-")
        .slice(0, 80) || "anaphora";
    return (
      {
        corrections: `${stem}.corrections.json`,
        rewritten: `${stem}.rewritten.${TEXT_ENDINGS[doc.stored.markup] ?? "txt"}`,
        jsonl: "results.jsonl",
        "all-corrections": "corrections.jsonl",
      }[kind] ?? `${stem}.${kind}`
    );
  }

  /** The older way to copy is the one that also works over plain HTTP and in a notebook's frame. */
  copy(text, title) {
    const put = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    addEventListener("copy", put);
    const isDone = document.execCommand("copy");
    removeEventListener("copy", put);
    byId("saved").textContent = isDone
      ? `Copied: ${title.toLowerCase()}`
      : "The browser would not copy; download it instead.";
  }

  download(text, name) {
    const url = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(element("a", ""), { href: url, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(url), 60_000);
    byId("saved").textContent = `Downloaded ${name}`;
    if (name.includes(".json")) this.viewer.history.isAtRisk = false;
  }

  discard() {
    byId("saving").close();
    this.viewer.history.discard();
    this.viewer.changed(null);
    notify("The changes are discarded. Redo brings them back until you leave.");
  }

  /** Saved work on this text is opened here. Behind the service, any other file goes there. */
  async open(file) {
    const { doc, form, editor } = this.viewer;
    try {
      const records = /\.(json|jsonl|ndjson)$/i.test(file.name) || !form ? await jsonRecords(file) : null;
      const isCorrections = records?.every((record) =>
        Object.keys(record ?? {}).every((key) => CORRECTION_KEYS.includes(key)),
      );
      const isOpen = doc && !doc.compared;
      if (form && !isCorrections) {
        const isOwn = isOpen && records?.some((record) => record?.text === doc.text && record.chains);
        if (!isOwn || (records.length > 1 && this.viewer.sources.length === 1)) return form.sendFile(file);
      }
      if (!isOpen) throw new Refusal("corrections need the result that they are for; open that first");
      if (!records)
        throw new Refusal("it is not JSON; this page opens the corrections and the results that it saves");
      const change = openingChange(doc, records);
      if (!change) throw new Refusal("it is the result of another text; draw it with `anaphora view`");
      editor.make({ ...change, label: `Opened ${cited(file.name)}` });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      notify(`${file.name}: ${error.message}`, true);
    }
  }
}

/** The values in a file of JSON or JSON Lines, or null if it is neither. */
async function jsonRecords(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0]]).decode(bytes);
  const readers = [
    () => [JSON.parse(text)].flat(),
    () =>
      text
        .trim()
        .split(/\s*\n/)
        .map((line) => JSON.parse(line)),
  ];
  for (const read of readers) {
    try {
      return read();
    } catch {
      continue;
    }
  }
  return null;
}
