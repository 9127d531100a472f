// What is wrong with the layout of the page, and its smallest type in pixels. See `measure` in browser.py.
() => {
  const faults = [];
  const things = [];
  let smallest = Infinity;
  const shows = (element) =>
    element.getClientRects().length && getComputedStyle(element).visibility === "visible" &&
    // A field that is made see-through lies over its own label on purpose.
    !(element.matches("input") && getComputedStyle(element).opacity === "0") &&
    !element.closest("[inert], details:not([open]) > :not(summary), option");
  const meet = (a, b) => {
    const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
    const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
    return right - left > 1 && bottom - top > 1 ? { left, top, right, bottom } : null;
  };
  const within = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;

  // Notes the part of `box` that shows. It may be lost only to scrolling up and down, or behind an ellipsis.
  function add(element, box, label, first) {
    let scrolls = false;
    for (let outer = first; outer && box; outer = outer.parentElement) {
      const style = getComputedStyle(outer);
      const root = outer === document.documentElement;
      if (style.overflowY === "visible" && !root && !outer.matches("button, li")) continue;
      const edge = root ? { left: 0, top: 0, right: innerWidth, bottom: innerHeight } : outer.getBoundingClientRect();
      scrolls ||= style.overflowY === "auto" || (root && outer.scrollHeight > innerHeight);
      const room = scrolls ? { left: edge.left, right: edge.right, top: -Infinity, bottom: Infinity } : edge;
      const ellipsis = Number(style.webkitLineClamp) > 0 || style.textOverflow === "ellipsis";
      if (!within(box, room) && !ellipsis) faults.push(`cut: ${label}`);
      box = meet(box, edge);
    }
    if (box) things.push({ element, box, label });
  }

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data, parentElement: element } = walker.currentNode;
    if (!data.trim() || !shows(element)) continue;
    const size = parseFloat(getComputedStyle(element).fontSize);
    smallest = Math.min(smallest, size);
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    for (const { left, right, top, bottom } of range.getClientRects()) {
      // Letters are about one em high, whatever room their font asks for.
      const middle = (top + bottom) / 2;
      add(element, { left, right, top: middle - size / 2, bottom: middle + size / 2 }, data.trim(), element);
    }
  }
  for (const element of document.querySelectorAll("button, img, input, select, textarea")) {
    if (shows(element)) add(element, element.getBoundingClientRect(), element.outerHTML.slice(0, 50), element.parentElement);
  }

  // What opens above the page is meant to cover it.
  const layer = ({ element }) => element.closest(".choices .roll, .role, dialog");
  things.forEach((a, i) => {
    for (const b of things.slice(i + 1)) {
      const nested = a.element.contains(b.element) || b.element.contains(a.element);
      if (!nested && layer(a) === layer(b) && meet(a.box, b.box)) {
        faults.push(`overlap: ${a.label} | ${b.label}`);
      }
    }
  });
  return { faults: [...new Set(faults)], smallest };
}
