// A tab takes in what other tabs have saved before it saves, so a forgotten one undoes no work.
// Whatever that or an upload would replace is kept as a copy. JupyterLab would ask which version
// to destroy, in a dialog that the next key answers.
import { inTurn } from "./locks.js";
import { merged, rearrange, sourceOf, textOf } from "./merging.js";
import { onEachNotebook } from "./notebooks.js";

const WHOLE = { content: true }; // which JupyterLite gives only when asked
const tr = (es, en) => (document.documentElement.lang.startsWith("es") ? es : en);

export function activate(app) {
  // Not in a course folder, where a copy would become part of the assignment.
  if (!JSON.parse(document.getElementById("jupyter-config-data").textContent).keepVersions) return;
  const contexts = new Set();
  const openAt = (path) => [...contexts].filter((context) => context.path === path);
  onEachNotebook(app, ({ context }) => {
    if (contexts.has(context)) return;
    contexts.add(context);
    context.disposed.connect(() => contexts.delete(context));
    catchUpOnSave(app, context);
    context.lastModifiedCheckMargin = Infinity;
  });
  // With that margin and with no hash, JupyterLab sees no conflict of its own to ask about.
  const { contents } = app.serviceManager;
  const get = contents.get.bind(contents);
  contents.get = (path, options) =>
    get(path, options?.hash && openAt(path).length ? { ...options, hash: false } : options);
  keepOnUpload(app, openAt);
  saveOnLeaving(app, contexts);
}

// A learner who leaves the notebook may be off to download it, check it or stop the server, and a
// phone closes a tab that is out of sight without asking.
function saveOnLeaving(app, contexts) {
  const save = () => {
    if (!app.commands.isToggled("docmanager:toggle-autosave")) return;
    for (const context of contexts) if (context.model.dirty) context.save();
  };
  addEventListener("blur", save);
  document.addEventListener("visibilitychange", save);
  addEventListener("focusin", ({ target }) => target.closest(".jp-NotebookPanel, .jp-Dialog") || save());
}

function catchUpOnSave(app, context) {
  const [save, revert] = [context.save.bind(context), context.revert.bind(context)];
  const cells = () => context.model.toJSON().cells;
  const known = {}; // the cells that this tab last loaded or saved, and texts not typed in it
  const loaded = () => {
    known.cells = cells();
    known.given = new Set(known.cells.map(sourceOf));
  };
  let saving;
  context.ready.then(loaded);
  context.revert = () => revert().then(loaded);
  context.saveState.connect((_, state) => {
    if (state === "started") saving = cells();
    if (state === "completed") known.cells = saving;
  });
  context.save = async () => {
    await context.ready;
    return inTurn(() => catchUp(app, context, known).then(save));
  };
}

async function catchUp(app, { path, model }, known) {
  const stored = await app.serviceManager.contents.get(path, WHOLE).catch(() => null);
  const theirs = stored?.content?.cells;
  if (!theirs || textOf(theirs) === textOf(known.cells)) return;

  const content = model.toJSON();
  const staying = new Set(merged(known.cells, content.cells, theirs).map(sourceOf));
  const isLost = (text) => text && !known.given.has(text) && !staying.has(text);
  if (content.cells.map(sourceOf).some(isLost)) await keep(app, { path, content });

  const ours = model.toJSON().cells; // again, since the learner may have typed meanwhile
  const cells = merged(known.cells, ours, theirs);
  if (textOf(cells) !== textOf(ours)) {
    rearrange(model.sharedModel, ours, cells);
    const message = tr(
      "Este notebook se puso al día con lo que guardaste en otra pestaña.",
      "This notebook has caught up with what you saved in another tab.",
    );
    app.commands.execute("apputils:notify", { message, type: "info", options: { autoClose: 8000 } });
  }
  known.cells = theirs;
  for (const cell of theirs) known.given.add(sourceOf(cell));
}

function keepOnUpload(app, openAt) {
  const { contents } = app.serviceManager;
  const save = contents.save.bind(contents);
  contents.save = async (path, file) => {
    if (file?.format !== "base64" || !path.endsWith(".ipynb")) return save(path, file);
    if ((file.chunk ?? 1) === 1) {
      for (const context of openAt(path)) if (context.model.dirty) await context.save();
      const stored = await contents.get(path, WHOLE).catch(() => null);
      if (stored) await keep(app, stored);
    }
    const saved = await save(path, file);
    if ((file.chunk ?? -1) === -1) for (const context of openAt(path)) await context.revert();
    return saved;
  };
}

// Store a version under a free name beside the notebook, and say so.
async function keep(app, { path, content }) {
  const { contents } = app.serviceManager;
  const exists = (name) => contents.get(name, { content: false }).then(Boolean, () => false);
  let [copy, number] = [path, 0];
  while (await exists(copy)) {
    copy = path.replace(/(\.ipynb)?$/, ` (${tr("otra versión", "other version")} ${++number}).ipynb`);
  }
  await contents.save(copy, { type: "notebook", format: "json", content });
  const open = () => app.commands.execute("docmanager:open", { path: copy });
  app.commands.execute("apputils:notify", {
    message: tr(
      "Había otra versión de este notebook, de otra pestaña o anterior a la que subiste. Quedó guardada a su lado.",
      "There was another version of this notebook, from another tab or before your upload. It is now kept beside it.",
    ),
    type: "warning",
    options: { autoClose: false, actions: [{ label: tr("Abrirla", "Open it"), callback: open }] },
  });
}
