// Asking the service for a page. Its answer is lines of JSON: progress now and then, and last a page or an error.

class ServiceError extends Error {}

async function refusalOf(response) {
  const body = await response.json().catch(() => null);
  const cause = typeof body?.error === "string" ? body.error : `The service answered ${response.status}.`;
  return Object.assign(new ServiceError(cause), { status: response.status });
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let parts = [];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const [first, ...others] = chunk.value.split("\n");
    parts.push(first);
    for (const other of others) {
      yield parts.join("");
      parts = [other];
    }
  }
  yield parts.join("");
}

/** The documents of the page that the service draws for a request. */
async function requestSources(request, key, signal, showProgress) {
  const headers = { "Content-Type": "application/json", Accept: "application/x-ndjson" };
  // A header holds bytes.
  if (key) headers["X-API-Key"] = String.fromCharCode(...new TextEncoder().encode(key));
  const response = await fetch("view", { method: "POST", headers, body: JSON.stringify(request), signal });
  if (!response.ok) throw await refusalOf(response);
  for await (const line of linesOf(response)) {
    if (!line.trim()) continue;
    const message = JSON.parse(line);
    if (message.error) throw new ServiceError(message.error);
    if (message.page) return Source.allIn(new DOMParser().parseFromString(message.page, "text/html"));
    showProgress(message);
  }
  throw new ServiceError("The answer was cut short.");
}

/** Whether the service needs a key, and the most bytes that it takes at once. */
async function serviceTerms() {
  const health = await fetch("health")
    .then((response) => response.json())
    .catch(() => null);
  return { needsKey: Boolean(health?.needs_key), limit: health?.max_body ?? Infinity };
}

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.indexOf(",") + 1));
    reader.onerror = () => reject(new ServiceError(`${file.name} cannot be read; it may be a folder.`));
    reader.readAsDataURL(file);
  });
}
