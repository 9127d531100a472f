// The line to the narrator: an EventSource down, and a POST for each message up. See web/sockets.py.
// Wi-Fi can go without a word, so this many milliseconds without a pulse mean that the line is lost.
const QUIET = 3000;
// A message's size must not tell whose name it holds.
const PADDED = 256;
let socket, watchdog, outbox, sentAt;

function connect() {
  disconnect();
  if (document.hidden) return;
  const name = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0"));
  socket = new EventSource(`socket/${name.join("")}`);
  outbox = Promise.resolve();
  sentAt = Date.now();
  socket.onmessage = ({ data }) => {
    expectMore();
    // Unlike `remove`, this is no change to the page when the class is already gone.
    document.body.classList.toggle("stale", false);
    document.getElementById("lost").hidden = true;
    draw(JSON.parse(data));
  };
  socket.addEventListener("pulse", () => {
    expectMore();
    if (Math.abs(Date.now() - sentAt) > QUIET / 2) post({ action: "alive" });
  });
  socket.onerror = lose;
  expectMore();
}

// In two steps, so that a page that was itself held up first reads what has arrived meanwhile.
function expectMore() {
  watch(QUIET - 500, () => watch(500, lose));
}

function watch(delay, action) {
  clearTimeout(watchdog);
  watchdog = setTimeout(action, delay);
}

function lose() {
  disconnect();
  document.getElementById("lost").hidden = false;
  watch(300, connect);
}

// A page that is out of touch can't be told that night has fallen, or that a turn is over.
function disconnect() {
  clearTimeout(watchdog);
  socket?.close();
  document.body.classList.add("stale");
  for (const secret of document.querySelectorAll("[data-private]")) secret.remove();
  dispatchEvent(new Event("drawn"));
}

// One at a time, so that they arrive in order. A message that fails is never sent again.
function post(message) {
  const own = socket;
  if (own?.readyState !== EventSource.OPEN) return;
  const json = JSON.stringify(message);
  const body = json + " ".repeat(Math.max(0, PADDED - new TextEncoder().encode(json).length));
  const fail = () => own === socket && own.readyState === EventSource.OPEN && lose();
  sentAt = Date.now();
  outbox = outbox.then(() => fetch(own.url, { method: "POST", body }).then((reply) => reply.ok || fail(), fail));
}

document.addEventListener("visibilitychange", () => {
  if (!document.hidden && socket?.readyState !== EventSource.OPEN) connect();
});
// Deferred scripts have all run by then, so each sees the first drawing.
addEventListener("DOMContentLoaded", connect);
