// The documents of a page. Each is parsed only when it is opened.

class Source {
  /** `corrections` are those that the service was given for this result. */
  constructor({ name, json, corrections }) {
    Object.assign(this, { name, json, corrections });
  }

  static allIn(page) {
    const scripts = [...page.querySelectorAll("script[data-document]")];
    return scripts.map((script) => new Source({ name: script.dataset.document, json: script.textContent }));
  }

  /** The data, or for a long document, which comes compressed, a promise of it. */
  data() {
    const data = JSON.parse(this.json);
    if (!data.packed) return data;
    const letters = atob(data.packed);
    const bytes = new Uint8Array(letters.length).map((_, place) => letters.charCodeAt(place));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }
}

/** A document with the changes that the browser has kept for it. */
function historyOf(source, data) {
  const doc = new Doc(data);
  const carried = source.corrections ?? doc.stored.source?.corrections;
  try {
    if (carried) carryCorrections(doc, carried);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify(`The corrections in this result are left out: ${error.message}`, true);
  }
  return new History(doc, `changes ${fingerprint(source.json + JSON.stringify(source.corrections))}`);
}
