// Fits each .fit to its room. Only the browser knows how wide a name is in the fonts that it has.
function fitText() {
  const elements = [...document.querySelectorAll(".fit")];
  for (const element of elements) element.removeAttribute("style");
  let boxes = elements.map((element) => {
    const style = getComputedStyle(element);
    const size = parseFloat(style.fontSize);
    const lineHeight = parseFloat(style.lineHeight) / size;
    const height = size * lineHeight * (style.getPropertyValue("--lines") || 1);
    return { element, size, lineHeight, height, least: parseFloat(style.getPropertyValue("--least")) };
  });
  // All are measured and then all are changed, so that each round lays the page out once.
  while (boxes.length) boxes = boxes.filter(spills).filter(shrink);
}

function spills({ element, height }) {
  return element.offsetHeight > height + 1 || element.scrollWidth > element.clientWidth;
}

// Returns false once the type is as small as it may be. What still spills gives way to an ellipsis.
function shrink(box) {
  const { style } = box.element;
  if (box.size <= box.least) {
    const lines = Math.floor((box.height + 1) / (box.size * box.lineHeight));
    if (lines > 1) Object.assign(style, { overflowWrap: "anywhere", webkitLineClamp: lines });
    else Object.assign(style, { display: "block", whiteSpace: "nowrap", textOverflow: "ellipsis" });
    return false;
  }
  box.size = Math.max(box.least, box.size * 0.92);
  style.fontSize = `${box.size}px`;
  return true;
}

for (const type of ["changed", "resize"]) addEventListener(type, fitText);
addEventListener("toggle", fitText, { capture: true });
