// The keyboard. page.html lists the same keys for users.

function keyActions(viewer, event) {
  const { editor, doc } = viewer;
  const direction = event.shiftKey ? -1 : 1;
  if (event.ctrlKey || event.metaKey) {
    if (doc.compared) return {};
    return {
      z: () => (event.shiftKey ? editor.redo() : editor.undo()),
      y: () => editor.redo(),
      s: () => viewer.files.offer(),
    };
  }
  const reading = {
    arrowright: () => viewer.stepInText(1),
    arrowleft: () => viewer.stepInText(-1),
    n: () => viewer.stepInChain(1),
    p: () => viewer.stepInChain(-1),
    escape: () => viewer.dismiss(),
    "/": () => {
      viewer.setDrawer(true);
      byId("filter").select();
    },
  };
  if (doc.compared)
    return { ...reading, m: () => viewer.stepInMistakes(direction), o: () => viewer.crossOver() };
  return {
    ...reading,
    ...Object.fromEntries([0, 1, 2, 3].map((place) => [place + 1, () => editor.useCandidate(place)])),
    q: () => viewer.step(doc.quotations, direction),
    r: () => viewer.review.step(direction),
    y: () => editor.confirm(),
    m: () => editor.move(),
    x: () => editor.split(),
    g: () => editor.merge(),
    e: () => editor.rename(),
    a: () => editor.add(),
    s: () => editor.speaker(),
    delete: () => editor.remove(),
    backspace: () => editor.remove(),
  };
}

function pressed(viewer, event) {
  const { target } = event;
  if (!viewer.doc || event.altKey || target.closest("select, #filter, dialog, form")) return;
  const action = keyActions(viewer, event)[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  const wasInDetails = byId("facts").contains(target);
  action();
  if (wasInDetails && !target.isConnected) viewer.text.root.focus({ preventScroll: true });
}
