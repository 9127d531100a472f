// What only a phone does: show its role while a button is held, and go quiet in a pocket.
const hold = (on) => (event) => document.body.classList.toggle("holding", on && !!event.target.closest?.("[data-hold]"));
addEventListener("pointerdown", hold(true));
addEventListener("keydown", (event) => hold([" ", "Enter"].includes(event.key))(event));
for (const type of ["pointerup", "pointercancel", "keyup", "blur"]) addEventListener(type, hold(false));
addEventListener("contextmenu", (event) => event.target.closest("[data-hold]") && event.preventDefault());

addEventListener("online", connect);
addEventListener("offline", lose);
document.addEventListener("visibilitychange", () => document.hidden && disconnect());
