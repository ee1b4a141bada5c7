// What the page keeps in the browser over a reload. A browser may refuse, as it does in a notebook's frame.

function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`anaphora ${key}`));
  } catch {
    return null;
  }
}

/** Whether the value was kept. Null removes it. */
function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`anaphora ${key}`);
    else localStorage.setItem(`anaphora ${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

function forgetChanges() {
  try {
    for (const key of Object.keys(localStorage))
      if (key.startsWith("anaphora changes ")) localStorage.removeItem(key);
  } catch {
    // Then none were kept.
  }
}

/** The front page's last result is too large for that store. `use` makes one request of its own. */
function lastResult(use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("anaphora", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("results");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("results", "readwrite");
      const request = use(transaction.objectStore("results"), location.pathname);
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
    };
  }).catch(() => undefined);
}

/** A short stand-in for a long text. */
function fingerprint(text) {
  let [a, b] = [0x811c9dc5, 0];
  for (let place = 0; place < text.length; place++) {
    a = Math.imul(a ^ text.charCodeAt(place), 0x01000193);
    b = (Math.imul(b, 31) + text.charCodeAt(place)) | 0;
  }
  return [text.length, a >>> 0, b >>> 0].map((part) => part.toString(36)).join("-");
}
