// Open the page's own documents, or, on the service's front page, the one that comes back for a pasted text.

async function failure(response) {
  const body = await response.json().catch(() => null);
  const causes = [body?.error?.message, body?.error, body?.detail];
  return causes.find((cause) => typeof cause === "string") ?? `The service answered ${response.status}.`;
}

async function resolvePasted(viewer) {
  const status = byId("status");
  const say = (message, className = "") => Object.assign(status, { textContent: message, className });
  byId("send").disabled = true;
  say("Reading…");
  try {
    const response = await fetch("view", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ text: byId("input").value }),
    });
    if (!response.ok) return say(await failure(response), "error");
    viewer.load(new DOMParser().parseFromString(await response.text(), "text/html"));
    viewer.text.root.focus();
    say("");
  } catch (error) {
    say(`The service could not be reached: ${error.message}`, "error");
  } finally {
    byId("send").disabled = false;
  }
}

function start() {
  const viewer = new Viewer();
  const form = byId("paste");
  viewer.load(document);
  byId("nothing").hidden = Boolean(form || viewer.sources.length);
  if (!form) {
    if (window === top) viewer.text.root.focus();
    return;
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!byId("send").disabled) resolvePasted(viewer);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  byId("example").addEventListener("click", (event) => {
    byId("input").value = event.target.dataset.text;
    form.requestSubmit();
  });
}

start();
