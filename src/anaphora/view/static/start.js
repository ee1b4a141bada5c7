// Open the page's own documents, or, on the service's front page, wait for one.

function start() {
  const viewer = new Viewer();
  const sources = Source.allIn(document);
  if (byId("paste")) viewer.form = new Form(viewer);
  else byId("chooser").accept = ".json,.jsonl";
  viewer.load(sources);
  byId("nothing").hidden = Boolean(viewer.form || sources.length);
  if (!viewer.form && window === top) viewer.text.root.focus();
  return viewer;
}

window.page = start();
