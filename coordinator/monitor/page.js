// The server renders everything. This only fetches the page again and swaps the parts that changed.
async function refresh() {
  const reply = await fetch(location.origin + location.pathname + location.search, { signal: AbortSignal.timeout(30000) });
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  for (const open of document.querySelectorAll("details[open]")) {
    fresh.getElementById(open.id)?.setAttribute("open", "");
  }
  const selection = getSelection();
  for (const part of document.querySelectorAll("main > section")) {
    const next = fresh.getElementById(part.id);
    if (!next) throw new Error("not the page");
    const copying = !selection.isCollapsed && selection.containsNode(part, true);
    if (!copying && !part.isEqualNode(next)) part.replaceWith(next);
  }
}

(async () => {
  const stale = document.getElementById("stale");
  for (;;) {
    await new Promise((wake) => setTimeout(wake, 2000));
    if (!document.hidden) stale.hidden = await refresh().then(() => true, () => false);
  }
})();
