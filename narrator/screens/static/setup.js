// What the set-up page adds to page.js: the box for names, dragging seats, and showing why Start was refused.
{
  const find = (selector) => document.querySelector(selector);
  const tell = (action, item, value) => send({ dataset: { action, item } }, value);
  const seats = () => [...document.querySelectorAll("#seats > li")];
  let dragged, moved, adding, drawnBefore, refusedStarts = 0;

  // The server never writes to these boxes, so a guest who joins by phone can't spoil a half-typed name.
  const addFrom = (box) => {
    if (!box?.value.trim() || document.body.classList.contains("stale")) return;
    tell("add", "", box.value);
    box.value = "";
    adding = seats().length;
  };

  // Leaving a field sends it, and that must come before the start.
  const flush = () => {
    if (document.activeElement.matches("input")) document.activeElement.blur();
    addFrom(find("#add"));
  };

  const move = (seat, to) => {
    moved = seat.id;
    tell("move", seat.dataset.item, to);
  };

  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) return flush();
    if (event.isComposing) return;
    if (key === "Enter" && target.id === "add" && !event.shiftKey) {
      event.preventDefault();
      addFrom(target);
    } else if (["Enter", "Escape"].includes(key) && target.matches("[data-latecomer]")) {
      event.stopPropagation();
      if (key === "Escape") target.value = "";
      target.blur();
    } else if (["ArrowUp", "ArrowDown"].includes(key) && target.matches(".grip")) {
      event.preventDefault();
      const all = seats(), seat = target.closest("li");
      move(seat, (all.indexOf(seat) + (key === "ArrowUp" ? -1 : 1) + all.length) % all.length);
    }
  }, true);

  addEventListener("click", (event) => {
    const { target } = event;
    // The first click took a row away, so the second would land on the next one.
    if (event.detail > 1 && target.closest(".guests button, .door button")) return event.stopPropagation();
    if (target.closest("[data-action=start]")) flush();
    if (target.matches("[data-add]")) addFrom(find("#add")), find("#add").focus();
    if (target.matches("[data-reread]")) tell("reread", target.dataset.item, target.previousElementSibling.value);
  }, true);

  addEventListener("focusout", ({ target }) => target.matches?.("[data-latecomer]") && addFrom(target));
  addEventListener("input", ({ target, inputType }) => {
    if (target.id === "add" && inputType === "insertFromPaste" && target.value.includes("\n")) addFrom(target);
  });

  const markDrop = (seat) => {
    find("[data-drop]")?.removeAttribute("data-drop");
    const all = seats();
    if (seat && seat !== dragged) seat.dataset.drop = all.indexOf(seat) < all.indexOf(dragged) ? "before" : "after";
  };
  addEventListener("dragstart", ({ target, dataTransfer }) => {
    dragged = target.matches?.(".grip") && target.closest("li");
    if (!dragged) return;
    // Safari starts no drag that carries nothing.
    dataTransfer.setData("application/x-seat", dragged.id);
    dataTransfer.setDragImage(dragged, 20, 20);
  });
  addEventListener("dragover", (event) => {
    if (!dragged) return;
    const seat = event.target.closest("#seats > li");
    if (seat) event.preventDefault();
    markDrop(seat);
  });
  addEventListener("drop", (event) => {
    if (!dragged) return;
    event.preventDefault();
    move(dragged, seats().indexOf(event.target.closest("#seats > li")));
  });
  addEventListener("dragend", () => markDrop((dragged = null)));

  const showCause = () => {
    const cause = find(".guests .fault") ?? find(".panel:not([hidden]) .fault");
    cause?.closest("details")?.setAttribute("open", "");
    cause?.scrollIntoView({ block: "nearest" });
    const field = cause?.closest("li, .number")?.querySelector("input, textarea");
    (cause ? field : find("#add"))?.focus();
  };

  addEventListener("drawn", () => {
    const page = find(".set-up"), all = seats();
    if (page && page !== drawnBefore) find("#add").focus();
    else if (page && Number(page.dataset.refusedStarts) > refusedStarts) showCause();
    drawnBefore = page;
    refusedStarts = Number(page?.dataset.refusedStarts);
    if (all.length > adding) all.at(-1).scrollIntoView({ block: "nearest" }), (adding = undefined);
    // A seat that is moved in the page loses the focus.
    if (moved && document.activeElement === document.body) find(`#${moved} .grip`)?.focus();
  });
  addEventListener("pointerdown", () => (moved = null));
}
