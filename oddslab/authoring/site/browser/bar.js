// The bar above each notebook: what is loading, where the work is kept, and how to keep it safe.

import { followLinks, notePaths } from "./links.js";
import { keepInStep } from "./tabs.js";
import * as work from "./work.js";

const PATIENCE_MS = 180_000;
const STATUS = {
  starting: "Starting Python in this tab. The first visit fetches about 70 MB. Read on meanwhile.",
  importing: "Loading the statistics libraries. Nearly there…",
  restarting: "Starting Python again. This can take a minute.",
  ready: "Ready. Your work is saved in this browser only.",
  files: "Double-click a file to open it. Your changes are saved in this browser only.",
  missing: "That file is not on this site, or in this browser. Go back to the lessons to find it.",
  slow: "Python is slow to arrive. If reloading doesn’t help, your network may block it: download the notebook, and use Colab.",
  failed: "Part of Python didn’t arrive. Check your connection, and reload this page.",
  noFiles: "Python can’t reach your data or progress. Reload this page, at an https:// address and in a window that isn’t private.",
};

const element = (name) => document.getElementById(`course-${name}`);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function until(found) {
  while (!found()) await pause(100);
  return found();
}

function show(state) {
  element("status").textContent = STATUS[state];
  element("bar").dataset.state = state;
}

/** Run an action when a control is used, and show what it says, or why it failed. */
function on(name, event, action) {
  element(name).disabled = false;
  element(name).addEventListener(event, async () => {
    element("message").textContent = "";
    element("message").textContent = (await action().catch((error) => error.message)) ?? "";
  });
}

function download(name, content) {
  const file = new Blob([JSON.stringify(content, null, 1)], { type: "application/octet-stream" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
}

function offerCopies(contents, context) {
  const save = async () => context?.model.dirty && context.save();
  on("backup", "click", async () => {
    await save();
    const name = `oddslab-work-${new Date().toLocaleDateString("sv")}.json`;
    download(name, await work.backup(contents));
    return `Your notebooks and progress are in ${name}, among your downloads. Keep it somewhere safe.`;
  });
  on("restore", "click", async () => element("file").click());
  on("file", "change", async () => {
    const [file] = element("file").files;
    const folder = work.folderOf(context?.path ?? "");
    const json = await file.text();
    element("file").value = "";
    const files = work.readCopy(file.name, json, folder);
    await save();
    const { written, kept } = await work.restore(contents, files);
    if (!written.length) return `Nothing was changed: all the work in ${file.name} is already here.`;
    if (context) await context.revert();
    const notebooks = written.filter((file) => file.type === "notebook").map((file) => file.path);
    const aside = kept.length ? ` What was here is among your files, as ${kept.join(", ")}.` : "";
    return `Restored ${notebooks.join(", ") || "your progress and files"}.${aside}`;
  });
}

function offerNotebook(contents, context) {
  element("download").hidden = false;
  on("download", "click", async () => {
    const name = context.path.split("/").pop();
    await context.save().catch(() => {}); // This also brings in work from another tab.
    const notebook = context.model.toJSON();
    // Off the site, the install step needs its address, which the build may not have been told.
    const site = JSON.stringify(new URL("../..", import.meta.url).href);
    for (const cell of notebook.cells.filter(work.isInstallStep)) {
      cell.source = cell.source.replace("_set_up('')", () => `_set_up(${site})`);
    }
    download(name, notebook);
    return `${name} is among your downloads. If it is homework, that is the file to hand in.`;
  });

  let corrected = null;
  const look = async () => {
    corrected = await work.correctionOf(context.path, context.model.toJSON());
    element("correction").hidden = !corrected;
  };
  on("update", "click", async () => {
    element("correction").hidden = true;
    await context.save();
    const kept = await work.correct(contents, context.path, corrected);
    await context.revert();
    return `This is the corrected notebook. Choose Run → Run All Cells, and check your answers. The old one is among your files, as ${kept}.`;
  });
  // A tab may stay open for days, and a restored copy may be an old one.
  window.addEventListener("focus", look);
  context.model.metadataChanged.connect(look);
  look();
}

/** The install step does nothing here, so the learner needn't meet it. */
function hideInstallStep(notebook) {
  const hide = () => {
    if (notebook.widgets[0]?.model.id !== "install") return;
    notebook.widgets[0].hide();
    if (notebook.activeCellIndex === 0) notebook.activeCellIndex = 1;
  };
  notebook.model.cells.changed.connect(() => setTimeout(hide));
  hide();
}

// Imports make many objects and no garbage, so collecting meanwhile only costs time.
const quickImport = (modules) => `import gc
gc.disable()
try:
    import ${modules.join(", ")}
finally:
    gc.freeze()
    gc.enable()`;

/** Import the notebook's libraries while its opening is read, and say how far that has got. */
async function warmUp({ sessionContext, model }) {
  show("starting");
  const slow = setTimeout(show, PATIENCE_MS, "slow");
  await sessionContext.ready;
  const kernel = await until(() => sessionContext.session?.kernel);
  const run = (code) => kernel.requestExecute({ code, silent: true, stop_on_error: false }).done;
  const source = [...model.cells].map((cell) => cell.sharedModel.getSource()).join("\n");
  const libraries = source.match(/(?<=^import |^from )(matplotlib|seaborn|statsmodels)[\w.]*/gm) ?? [];
  try {
    // Without its service worker, the kernel starts all the same, but with no files.
    const started = run('assert __import__("os").path.isfile("/drive/00_start_here.ipynb")');
    const imported = run(`exec(${JSON.stringify(quickImport(["oddslab", ...libraries]))}, {})`);
    const hasFiles = (await started).content.status === "ok";
    clearTimeout(slow);
    show("importing");
    const hasLibraries = (await imported).content.status === "ok";
    show(!hasLibraries ? "failed" : hasFiles ? "ready" : "noFiles");
  } catch {
    clearTimeout(slow); // The kernel was restarted meanwhile.
  }
}

function followRestarts(session) {
  session.statusChanged.connect((_, status) => {
    if (status === "restarting") show("restarting");
    if (status === "idle" && element("bar").dataset.state === "restarting") show("ready");
  });
}

element("keep").addEventListener("click", () => {
  element("keeping").hidden = !element("keeping").hidden;
  element("keep").setAttribute("aria-expanded", !element("keeping").hidden);
});
element("dismiss").addEventListener("click", () => {
  element("message").textContent = "";
  element("keep").focus();
});
// Jupyter lays itself out again only when the window changes size.
new ResizeObserver(() => window.dispatchEvent(new Event("resize"))).observe(element("bar"));
navigator.storage?.persist?.().then((granted) => (element("eviction").hidden = granted));

const app = await until(() => window.jupyterapp);
const { contents } = app.serviceManager;
const paths = notePaths(contents);
const kind = location.pathname.split("/").at(-2);
const path = new URLSearchParams(location.search).get("path") ?? "";
await app.restored;
if (kind === "tree" || !path || !(await work.exists(contents, path))) {
  offerCopies(contents);
  show(kind === "tree" ? "files" : "missing");
} else {
  const panel = await until(() => app.shell.currentWidget?.context && app.shell.currentWidget);
  await panel.context.ready;
  offerCopies(contents, panel.context);
  if (kind === "notebooks") {
    keepInStep(contents, panel.context, (kept) => {
      element("message").textContent = `This was also changed in another tab. That version is among your files, as ${kept}.`;
    });
    hideInstallStep(panel.content);
    followLinks(panel, paths);
    offerNotebook(contents, panel.context);
    followRestarts(panel.sessionContext);
    warmUp(panel);
  } else {
    show("ready");
  }
}
