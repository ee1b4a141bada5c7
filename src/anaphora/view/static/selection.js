// From the words that a user selects to a span of the text.

/** A span widened to whole words and cut to them, or null if it holds none. */
function wholeWords(doc, start, end) {
  if (doc.words.length) {
    const first = countWhile(doc.words, (word) => word.end <= start);
    const last = countWhile(doc.words, (word) => word.start < end) - 1;
    return first <= last ? { start: doc.words[first].start, end: doc.words[last].end } : null;
  }
  const at = (offset) => doc.slice(offset, offset + 1);
  const isInWord = (offset) => /^[\p{L}\p{M}\p{N}]{2}$/u.test(doc.slice(Math.max(offset - 1, 0), offset + 1));
  while (start < end && !at(start).trim()) start++;
  while (start < end && !at(end - 1).trim()) end--;
  if (start === end) return null;
  while (isInWord(start)) start--;
  while (isInWord(end)) end++;
  return { start, end };
}

/** The offset of a place in the drawn text. What stands in for other characters has their `data-length`. */
function offsetAt(doc, node, place, isEnd) {
  const within = node instanceof Element ? node : node.parentElement;
  const row = within.closest("[data-row]");
  if (!row) return null;
  const range = new Range();
  range.setStart(row, 0);
  range.setEnd(node, place);
  const standIn = within.closest("[data-length]");
  if (standIn) range[isEnd ? "setEndAfter" : "setEndBefore"](standIn);
  const before = range.cloneContents();
  for (const each of before.querySelectorAll("[data-length]"))
    each.replaceWith("x".repeat(each.dataset.length));
  return doc.rows[row.dataset.row].start + [...before.textContent].length;
}

function selectedSpan(doc) {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const start = offsetAt(doc, range.startContainer, range.startOffset, false);
  const end = offsetAt(doc, range.endContainer, range.endOffset, true);
  return start === null || end === null ? null : wholeWords(doc, start, end);
}
