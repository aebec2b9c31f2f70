// Links between notebooks, each of which JupyterLite would open in a new tab.

/** A map, which fills as links are drawn, from a file's address to its path. */
export function notePaths(contents) {
  const paths = new Map();
  const addressOf = contents.getDownloadUrl.bind(contents);
  // A saved file's address is a random one, which says nothing of its name.
  contents.getDownloadUrl = async (path) => {
    const address = await addressOf(path);
    paths.set(new URL(address, location).href, decodeURIComponent(path).replace(/^\//, ""));
    return address;
  };
  return paths;
}

/** A look-up opens the page to read, so no second Python starts. Moving on uses this tab. */
export function followLinks(panel, paths) {
  const follow = async (event) => {
    const [address, section] = event.target.closest("a")?.href.split("#") ?? [];
    const path = paths.get(address);
    if (!path?.endsWith(".ipynb")) return;
    event.preventDefault();
    event.stopPropagation();
    const isRereading = section && /^(?!00)\d\d_/.test(path) && !panel.context.path.startsWith("00");
    if (isRereading || /^(glossary|formulas)\./.test(path)) {
      window.open(`../../lessons/${path.replace(".ipynb", ".html")}#${onPage(section ?? "")}`);
    } else {
      await panel.context.save();
      location.assign(`index.html?path=${encodeURIComponent(path)}#${section ?? ""}`);
    }
  };
  panel.node.addEventListener("click", follow, { capture: true });
}

/** Sphinx's name for the section that a notebook's link names. */
function onPage(section) {
  const plain = decodeURIComponent(section).toLowerCase().normalize("NFKD").replace(/[^ -~]/g, "");
  return plain.replace(/[^a-z0-9]+/g, "-").replace(/^[-0-9]+|-+$/g, "");
}
