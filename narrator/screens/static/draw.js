// The server renders everything. This patches its HTML into the page.
const TEXT_FIELD = "textarea, input:not([type=radio], [type=checkbox])";

// A secret is drawn several times a second, and measuring is slow. So "changed" says when there is need to.
const changes = new MutationObserver(() => {});
changes.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["class", "src"] });

// A tick that the server has not taken up after this many milliseconds was refused or lost.
const UNANSWERED = 2000;
let unanswered;
addEventListener("change", () => {
  clearTimeout(unanswered);
  unanswered = setTimeout(() => {
    for (const box of document.querySelectorAll("input[data-action]")) box.checked = box.defaultChecked;
  }, UNANSWERED);
});

// `regions` has the HTML of each region, by id. Other scripts act on "drawn" before the browser paints.
function draw(regions) {
  for (const [id, html] of Object.entries(regions)) {
    const template = document.createElement("template");
    template.innerHTML = html;
    patch(document.getElementById(id), template.content);
  }
  if (changes.takeRecords().length) dispatchEvent(new Event("changed"));
  dispatchEvent(new Event("drawn"));
}

// In place, so that focus, open panels and a click under way all survive an update.
function patch(old, fresh) {
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map(idOf));
  for (const node of [...old.childNodes]) if (idOf(node) && !ids.has(idOf(node))) node.remove();
  const unused = [...old.childNodes];
  const kept = wanted.map((next) => {
    const at = unused.findIndex((node) => idOf(node) === idOf(next));
    const [node] = at < 0 ? [] : unused.splice(at, 1);
    if (node?.nodeName === next.nodeName && node.dataset?.view === next.dataset?.view) return update(node, next);
    node?.remove();
    return next;
  });
  for (const node of unused) node.remove();
  // Moving a field would take the focus from it, so the others move round it.
  const anchor = kept.findIndex((node) => node.contains(document.activeElement));
  kept.forEach((node, i) => {
    if (i === anchor) while (old.childNodes[i] !== node) old.append(old.childNodes[i]);
    else if (old.childNodes[i] !== node) old.insertBefore(node, old.childNodes[i] ?? null);
  });
}

function idOf(node) {
  return node.getAttribute?.("id") ?? "";
}

function update(node, next) {
  if (!node.attributes) {
    if (node.data !== next.data) node.data = next.data;
    return node;
  }
  // An update that was already on its way knows nothing of a tick just made, and must not undo it.
  const { value } = next, { checked } = node.defaultChecked === next.defaultChecked ? node : next;
  // The page itself opens panels, and sizes text and frames.
  const own = node.matches(".fit, .frame") ? "style" : "open";
  for (const { name } of [...node.attributes]) if (name !== own && !next.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of next.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  patch(node, next);
  const typing = node === document.activeElement && node.matches(TEXT_FIELD);
  if (node.matches("input, textarea, select") && node.dataset.action && !typing) Object.assign(node, { value, checked });
  return node;
}
