// A notebook that is downloaded learns the site's address, if the build wasn't told it.
const site = new URL("..", document.currentScript.src).href;

for (const link of document.querySelectorAll('a[download][href$=".ipynb"]')) {
  link.addEventListener("click", async (event) => {
    event.preventDefault();
    const address = JSON.stringify(JSON.stringify(site)).slice(1, -1);
    const notebook = await (await fetch(link.href, { cache: "no-cache" })).text();
    const file = new Blob([notebook.replace("_set_up('')", () => `_set_up(${address})`)], {
      type: "application/octet-stream",
    });
    const download = decodeURIComponent(link.pathname.split("/").pop());
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
  });
}

// A search result quotes no folded text, which would give away a solution.
if (typeof Search !== "undefined") {
  const toText = Search.htmlToText;
  Search.htmlToText = (html, anchor) => toText(html.replace(/<details.*?<\/details>/gs, ""), anchor);
}
