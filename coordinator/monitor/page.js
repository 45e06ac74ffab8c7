// The server renders everything. This fetches the page again and edits the one on screen to match,
// node by node, so that focus, scrolling, selections and open causes stay as the reader left them.
const pauseMs = 2000;
const lateMs = 3000; // an answer is still awaited after this, but the page says that it is stale
const givenUpMs = 30000;

const byId = (id) => document.getElementById(id);

// keyed names each child by its id or data-key, or else by its place among those of its kind.
function keyed(parent) {
  const children = new Map();
  const seen = {};
  for (const node of parent.childNodes) {
    const name = node.nodeName + " " + (node.id || node.dataset?.key || "");
    seen[name] = (seen[name] ?? 0) + 1;
    children.set(seen[name] + " " + name, node);
  }
  return children;
}

const inUse = (node) => node.contains(document.activeElement) || node.contains(getSelection().anchorNode);

function update(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.data = fresh.data;
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  updateChildren(node, fresh);
}

function updateChildren(parent, freshParent) {
  const old = keyed(parent);
  const wanted = keyed(freshParent);
  for (const [key, node] of old) {
    if (!wanted.has(key)) node.remove();
  }
  let place = 0;
  for (const [key, fresh] of wanted) {
    const node = old.get(key) ?? fresh;
    if (node !== fresh) update(node, fresh);
    // A node that moves loses its focus and selection, so those before it make way instead.
    while (inUse(node) && parent.childNodes[place] !== node) parent.childNodes[place].remove();
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
    place++;
  }
}

let answeredAt = new Date();

function showTrouble(trouble) {
  const warning = trouble && `${trouble} This is how things stood at ${answeredAt.toLocaleTimeString()}.`;
  if (byId("trouble").textContent !== warning) byId("trouble").textContent = warning; // or it would be read out again
  byId("pulse").textContent = trouble ? "Stale" : "Live";
  document.body.classList.toggle("stale", trouble !== "");
}

// load brings the page up to date, or returns why it could not.
async function load(signal) {
  // The origin leaves out a password in the address, which fetch refuses.
  const reply = await fetch(location.origin + location.pathname + location.search, { signal, headers: { "Shadercache-Client": "page" } });
  if (reply.status === 401) return "The coordinator no longer accepts your token. Reload the page to give another.";
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (!fresh.getElementById("status")) return `The coordinator answers with error ${reply.status}.`;
  update(byId("status"), fresh.getElementById("status"));
  update(byId("version"), fresh.getElementById("version"));
  document.title = fresh.title;
  answeredAt = new Date();
  return "";
}

let underWay = new AbortController();
let nextRefresh = setTimeout(refresh, pauseMs);

// refresh takes the place of any that is under way. It rests while the page is out of sight.
async function refresh() {
  clearTimeout(nextRefresh);
  underWay.abort();
  if (document.hidden) return;
  underWay = new AbortController();
  const replaced = underWay.signal;
  const late = setTimeout(() => {
    if (!byId("trouble").textContent) showTrouble("The coordinator is slow to answer.");
  }, lateMs);
  const trouble = await load(AbortSignal.any([replaced, AbortSignal.timeout(givenUpMs)])).catch(() => "The coordinator does not answer.");
  clearTimeout(late);
  if (replaced.aborted) return;
  showTrouble(trouble);
  nextRefresh = setTimeout(refresh, pauseMs);
}

// The clipboard's own API is missing over plain HTTP, which is how a local network serves this page.
function copy(button) {
  getSelection().selectAllChildren(button);
  const notice = document.createElement("span");
  notice.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  byId("copied").replaceChildren(notice);
  setTimeout(() => notice.remove(), pauseMs);
}

async function follow(link) {
  const list = link.closest("details, section");
  history.pushState(null, "", link.search || "?");
  await refresh();
  if (list.getBoundingClientRect().top < 0) list.scrollIntoView();
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button.id");
  if (button) copy(button);
  const link = event.target.closest("a.in-place[href]");
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    follow(link);
  }
});

byId("find").addEventListener("input", (event) => {
  const query = new URLSearchParams(location.search);
  query.set("find", event.target.value);
  for (const list of ["games", "captures", "compiled"]) query.delete(list);
  history.replaceState(null, "", "?" + query);
  refresh();
});
byId("find").form.addEventListener("submit", (event) => event.preventDefault());

addEventListener("popstate", () => {
  byId("find").value = new URLSearchParams(location.search).get("find") ?? "";
  refresh();
});
document.addEventListener("visibilitychange", refresh);
showTrouble("");
