// Light shows through eyelids, so every role's screen must give the same. This measures the light of the
// words and pictures that differ by role (.ink), and thins the screen's frame by exactly that much.
// What other screens show and this one hides (.veiled) thickens the frame instead.
const measured = new Map();

function levelLight() {
  const frame = document.querySelector(".frame");
  if (!frame) return;
  frame.removeAttribute("style");
  const screen = frame.parentElement;
  const ground = grey(getComputedStyle(screen).backgroundColor);
  const sum = (selector, light) =>
    [...screen.querySelectorAll(selector)].reduce((total, element) => total + shown(element) * light(element, ground), 0);
  const light = sum(".ink", inkLight) - sum(".veiled :is(bdi, small)", inkLight) - sum(".veiled button", borderLight);
  const { stroke, strokeWidth } = getComputedStyle(frame);
  // Half of the stroke lies outside the screen, so its length counts for half.
  const lightPerPixel = (screen.offsetWidth + screen.offsetHeight) * (grey(stroke) - ground);
  frame.style.strokeWidth = `${Math.max(0, parseFloat(strokeWidth) - light / lightPerPixel)}px`;
}

// The share of an element that has not been scrolled out of its list.
function shown(element) {
  const own = element.getBoundingClientRect();
  const list = element.closest(".names")?.getBoundingClientRect() ?? own;
  return own.height && Math.max(0, Math.min(own.bottom, list.bottom) - Math.max(own.top, list.top)) / own.height;
}

function borderLight(element, ground) {
  const { borderTopWidth, borderTopColor } = getComputedStyle(element);
  return 2 * (element.offsetWidth + element.offsetHeight) * parseFloat(borderTopWidth) * (grey(borderTopColor) - ground);
}

function inkLight(element, ground) {
  const { fontWeight, fontSize, fontFamily, color, opacity } = getComputedStyle(element);
  if (element.src) {
    const { src, width, height } = element;
    const paint = (pen) => pen.drawImage(element, 0, 0, width, height);
    return element.complete && element.naturalWidth ? opacity * lightOf(src, width, height, ground, paint) : 0;
  }
  const words = element.textContent;
  const size = Math.ceil(parseFloat(fontSize));
  const font = `${fontWeight} ${fontSize} ${fontFamily}`;
  const paint = (pen) => Object.assign(pen, { font, fillStyle: color }).fillText(words, size / 4, 1.2 * size);
  return uncut(element) * lightOf(font + color + words, Math.ceil(1.2 * size * (words.length + 1)), 2 * size, ground, paint);
}

// The share of a text that comes before its ellipsis.
function uncut({ style, clientWidth, scrollWidth, clientHeight, scrollHeight }) {
  return style.webkitLineClamp ? clientHeight / scrollHeight : clientWidth / scrollWidth || 0;
}

// The grey levels that `paint` adds to the ground, summed over its pixels.
function lightOf(name, width, height, ground, paint) {
  const key = [name, width, height, ground].join();
  if (!measured.has(key)) {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    paint(pen);
    const { data } = pen.getImageData(0, 0, width, height);
    let light = 0;
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3]) light += (data[at + 3] / 255) * (greyOf(data[at], data[at + 1], data[at + 2]) - ground);
    }
    measured.set(key, light);
  }
  return measured.get(key);
}

function grey(colour) {
  return greyOf(...colour.match(/[\d.]+/g));
}

function greyOf(red, green, blue) {
  return 0.299 * red + 0.587 * green + 0.114 * blue;
}

for (const type of ["changed", "resize"]) addEventListener(type, levelLight);
document.addEventListener("load", levelLight, { capture: true });
