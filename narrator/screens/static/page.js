// Sends keys, clicks and edits to the narrator.
// A name that is chosen twice within this many milliseconds is a slip, and would be the next player's ballot.
const SLIP = 500;
let lastChoice = {};

function send({ dataset }, value) {
  const prompt = Number(document.querySelector("[data-prompt]")?.dataset.prompt ?? 0);
  post({ action: dataset.action, item: dataset.item ?? "", value: String(value), prompt });
}

function press(button, { timeStamp }) {
  if (["name", "nobody"].includes(button.dataset.action)) {
    const slip = button.value === lastChoice.name && timeStamp - lastChoice.timeStamp < SLIP;
    if (slip) return;
    lastChoice = { name: button.value, timeStamp };
  }
  button.closest("details.choices")?.removeAttribute("open");
  send(button, button.value);
}

addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action]");
  // The second half of a double click would answer the next question.
  if (!button || (event.detail > 1 && button.closest(".screen"))) return;
  if (event.detail) button.blur();
  press(button, event);
});
addEventListener("change", ({ target }) => {
  if (target.matches("input[data-action], select")) send(target, target.type === "checkbox" ? target.checked : target.value);
});
addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.target, event.target.elements.value.value);
  if ("reset" in event.target.dataset) event.target.reset();
});

addEventListener("keydown", (event) => {
  if (event.repeat || event.altKey) return;
  const chord = event.ctrlKey || event.metaKey;
  const plain = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const key = chord ? `Control+${plain}` : plain;
  if (!chord && event.target.matches(TEXT_FIELD)) return;
  if (["Enter", "Space"].includes(key) && event.target.matches("button:enabled, a, summary")) return;
  const button = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!button) return;
  event.preventDefault();
  press(button, event);
});
