// A learner's files in the browser's storage: copying, restoring and correcting them.
// `contents` is Jupyter's contents manager. Nothing here discards a file that the learner has.

const BACKUP_FORMAT = 1;
const PROGRESS = ".oddslab-progress/";
const SITE = new URL("..", import.meta.url);

async function fromSite(path) {
  const address = new URL(path.split("/").map(encodeURIComponent).join("/"), SITE);
  const response = await fetch(address, { cache: "no-cache" }).catch(() => null);
  return response?.ok ? response.json() : null;
}

const text = (cell) => [cell.source].flat().join("");
export const folderOf = (path) => path.split("/").slice(0, -1).join("/");

export const isInstallStep = (cell) => cell.id === "install";

/** What was typed in a file, which leaves out a notebook's outputs. */
export function gist({ content }) {
  return JSON.stringify(content?.cells?.filter((cell) => !isInstallStep(cell)).map(text) ?? content);
}

/** Every file that was saved in this browser, as opposed to those still as the site serves them. */
async function ownFiles(contents, folder = "") {
  const served = await fromSite(["api/contents", folder, "all.json"].filter(Boolean).join("/"));
  const asServed = new Set(served?.content.map((file) => file.path + file.last_modified));
  const files = [];
  for (const entry of (await contents.get(folder, { content: true })).content) {
    if (entry.type === "directory") {
      files.push(...(await ownFiles(contents, entry.path)));
    } else if (!asServed.has(entry.path + entry.last_modified)) {
      const { path, type, format, content } = await contents.get(entry.path, { content: true });
      files.push({ path, type, format, content });
    }
  }
  return files;
}

export async function backup(contents) {
  return { oddslab_backup: BACKUP_FORMAT, files: await ownFiles(contents) };
}

/** The files in a backup, or the one that a notebook is. A lone notebook goes in `folder`. */
export function readCopy(name, json, folder) {
  let copy = null;
  try {
    copy = JSON.parse(json);
  } catch {
    // Refused below.
  }
  if (copy?.oddslab_backup === BACKUP_FORMAT && Array.isArray(copy.files)) return copy.files;
  if (!Array.isArray(copy?.cells)) {
    throw new Error(`${name} is neither a notebook nor a copy saved from this site.`);
  }
  const path = copy.metadata?.published?.path ?? [folder, name].filter(Boolean).join("/");
  return [{ path, type: "notebook", format: "json", content: copy }];
}

/** Write the files that bring something new. Returns them, and the new names of any in their way. */
export async function restore(contents, files) {
  const own = new Map((await ownFiles(contents)).map((file) => [file.path, file]));
  const [written, kept] = [[], []];
  for (const file of files) {
    const present = own.get(file.path);
    if (present && (await isWithin(file, present))) continue;
    if (present && !(await isWithin(present, file))) {
      kept.push(await setAside(contents, present, "before restoring"));
    }
    await write(contents, file);
    written.push(file);
  }
  return { written, kept };
}

/** Whether `file` holds no work that `other`, which has the same path, lacks. */
async function isWithin(file, other) {
  if (gist(file) === gist(other)) return true;
  // A record of progress only grows, and a second copy would count each attempt twice.
  if (file.path.startsWith(PROGRESS)) return plain(other).startsWith(plain(file));
  // Merely opening a notebook saves it.
  const served = file.type === "notebook" && (await fromSite(`files/${file.path}`));
  return Boolean(served) && gist(file) === gist({ content: served });
}

const plain = ({ format, content }) => (format === "base64" ? atob(content) : content);

/** The site's version of a notebook, if it has changed since the learner's was made. */
export async function correctionOf(path, notebook) {
  const own = notebook.metadata.published;
  const current = own?.path === path ? await fromSite(`files/${path}`) : null;
  return current && current.metadata.published.edition !== own.edition ? current : null;
}

/** Put the corrected notebook in the learner's place, and return the new name of theirs. */
export async function correct(contents, path, corrected) {
  const own = await contents.get(path, { content: true });
  const kept = await setAside(contents, own, "before correction");
  await write(contents, { ...own, content: carryOver(own.content, corrected) });
  return kept;
}

/** The corrected notebook, with the learner's answers, edits and added cells in their places. */
export function carryOver(own, corrected) {
  const cells = structuredClone(corrected.cells);
  const keyOf = (cell) => cell.metadata.published?.key;
  const unmatched = new Map(cells.map((cell) => [keyOf(cell), cell]));
  const ownKeys = new Set(own.cells.map(keyOf));
  const seen = new Set();
  let place = cells[0]?.id === "install" ? 1 : 0;
  for (const cell of own.cells.filter((cell) => !isInstallStep(cell))) {
    const key = keyOf(cell);
    const stub = cell.metadata.published?.stub;
    const isFirst = key !== undefined && !seen.has(key);
    seen.add(key);
    if (isFirst && unmatched.has(key)) {
      const counterpart = unmatched.get(key);
      if (text(cell) !== stub) counterpart.source = cell.source;
      if (cell.attachments && counterpart.cell_type === "markdown") counterpart.attachments = cell.attachments;
      place = cells.indexOf(counterpart) + 1;
    } else if (!isFirst || (stub !== undefined && text(cell) !== stub)) {
      // Their own cell, or their answer to a task that has gone, on which others may depend.
      const blank = cell.cell_type === "code" ? { outputs: [], execution_count: null } : {};
      cells.splice(place++, 0, { ...cell, ...blank, id: crypto.randomUUID(), metadata: {} });
    } else if (cells[place] && !ownKeys.has(keyOf(cells[place]))) {
      place++; // Past the cell that replaces this one.
    }
  }
  return { ...corrected, cells };
}

/** Keep a copy of a file under a new name, and return that name. */
export async function setAside(contents, file, reason) {
  for (let number = 1; ; number++) {
    const note = number > 1 ? `${reason} ${number}` : reason;
    const path = file.path.replace(/(\.[^./]*)?$/, (ending) => ` (${note})${ending}`);
    if (!(await exists(contents, path))) {
      await write(contents, { ...file, path });
      return path;
    }
  }
}

async function write(contents, { path, type, format, content }) {
  const folder = folderOf(path);
  if (folder && !(await exists(contents, folder))) {
    await write(contents, { path: folder, type: "directory", format: "json", content: [] });
  }
  await contents.save(path, { type, format, content });
}

export const exists = (contents, path) => contents.get(path, { content: false }).then(Boolean, () => false);
