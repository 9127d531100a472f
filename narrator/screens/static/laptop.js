// The laptop is shared, so a secret must go in good time, and leave no trace for the next to look.

// A secret carries the time at which it goes stale. While the narrator runs, a fresh one comes sooner.
function dropStaleSecret() {
  const look = document.querySelector("[data-until]");
  if (look && Date.now() > 1000 * look.dataset.until) draw({ secret: "" });
}
addEventListener("drawn", dropStaleSecret);
setInterval(dropStaleSecret, 100);

// A page can hide the pointer, but can't move it off the name that was clicked last. So when a hand moves
// the mouse, the names shift round the board by a random number of places, and only then does it show.
// Wherever it is left, it then says nothing of the choice, to the next player or to the table at dawn.
// A finger or a pen lands in one jump on what it aims at, and shifts nothing.
const JUMP = 40;
const GLIDE = 12;
let currentLook, pointer, glided, landed;

function startAfresh() {
  glided = 0;
  landed = false;
  document.body.classList.add("pointerless");
  document.body.style.removeProperty("--shift");
  document.activeElement?.blur();
  getSelection().removeAllRanges();
  scrollTo(0, 0);
}

function showPointer() {
  if (!document.body.classList.contains("pointerless")) return;
  const cells = document.querySelectorAll(".look .cell").length;
  const [random] = crypto.getRandomValues(new Uint32Array(1));
  if (cells) document.body.style.setProperty("--shift", random % cells);
  document.body.classList.remove("pointerless");
}

addEventListener("drawn", () => {
  const look = document.querySelector(".look")?.dataset.view;
  if (look === currentLook) return;
  currentLook = look;
  document.getElementById("stage").inert = look !== undefined;
  startAfresh();
});

addEventListener("pointermove", ({ clientX, clientY, pointerType }) => {
  if (pointerType !== "mouse") return;
  const step = pointer ? Math.hypot(clientX - pointer.x, clientY - pointer.y) : JUMP;
  pointer = { x: clientX, y: clientY };
  landed = step === 0 || step >= JUMP;
  if (!landed) glided += step;
  if (glided > GLIDE) showPointer();
});
addEventListener("pointerdown", ({ pointerType }) => (landed ||= pointerType !== "mouse"));

// A click with a pointer that can't be seen was aimed at nobody, so it only brings the pointer back.
addEventListener("click", (event) => {
  if (!event.detail || landed || !event.target.closest(".pointerless .look")) return;
  event.stopPropagation();
  showPointer();
}, { capture: true });

// A menu, a zoom or a search of the page would still be there for the next to look.
const refuseAtNight = (event) => document.querySelector(".screen.dark") && event.preventDefault();
addEventListener("contextmenu", refuseAtNight);
addEventListener("gesturestart", refuseAtNight);
addEventListener("wheel", refuseAtNight, { passive: false });
addEventListener("keydown", (event) => {
  if (/^\S$/.test(event.key) && !event.ctrlKey && !event.metaKey) refuseAtNight(event);
});
