// A person's seat. The server sends each legal action with the parts of the picture that make it
// up, so this script knows no game: it offers the actions that consist of just the clicked parts.
"use strict";
{
  // So few that each gets its button at once.
  const FEW_ACTIONS = 3;
  const stage = document.querySelector(".stage");
  const offers = document.getElementById("offers");
  const everyMove = document.getElementById("every-move");
  let scene;
  let chosen = [];

  const say = (headline, prompt) => {
    document.getElementById("headline").textContent = headline;
    document.getElementById("prompt").textContent = prompt;
  };

  const button = (words, onClick, primary) => {
    const made = document.createElement("button");
    made.textContent = words;
    made.classList.toggle("primary", primary);
    made.addEventListener("click", onClick);
    return made;
  };

  const actionButton = (action, primary) =>
    button(action.caption, () => ask({ turn: scene.turn, action: scene.actions.indexOf(action) }), primary);

  // The action's parts that are still to be clicked, or null if a chosen one is not among them.
  const missing = (action) => {
    const left = [...action.parts];
    for (const element of chosen) {
      const place = left.indexOf(element.dataset.part);
      if (place < 0) return null;
      left.splice(place, 1);
    }
    return left;
  };

  const offer = (actions) => {
    const wanted = new Set(actions.flatMap((action) => missing(action) ?? []));
    for (const element of table.picture.querySelectorAll("[data-part]")) {
      const taken = chosen.includes(element);
      const live = taken || wanted.has(element.dataset.part);
      element.classList.toggle("chosen", taken);
      element.classList.toggle("offered", live && !taken);
      for (const [name, value] of Object.entries({ role: "button", tabindex: 0, "aria-pressed": taken })) {
        if (live) element.setAttribute(name, value);
        else element.removeAttribute(name);
      }
    }
    const few = actions.length <= FEW_ACTIONS && !chosen.length;
    const whole = actions.filter((action) => few || missing(action)?.length === 0);
    offers.replaceChildren(...whole.map((action) => actionButton(action, chosen.length > 0)));
  };

  // A click on a part that does not go with the chosen ones replaces as few of them as it must.
  const pick = (element) => {
    const possible = (parts) => ((chosen = parts), scene.actions.some(missing));
    const before = chosen;
    const others = before.filter((other) => other !== element);
    if (others.length < before.length) chosen = others;
    else if (!possible([...before, element])) {
      const swaps = before.map((dropped) => [...before.filter((other) => other !== dropped), element]);
      if (![...swaps, [element]].some(possible)) chosen = before;
    }
    offer(scene.actions);
  };

  const withdrawOffers = () => {
    chosen = [];
    offer([]);
    everyMove.hidden = true;
    stage.dataset.state = "waiting";
  };

  const listMoves = () => {
    const name = (seat) => (seat === null ? null : scene.names[seat]);
    table.moves.replaceChildren(...scene.moves.map((move) => table.entry("div", name(move.seat), move.words)));
    table.moves.parentElement.hidden = !scene.moves.length;
    table.mark(table.moves.lastChild?.firstChild);
  };

  const settle = (state) => {
    stage.dataset.state = state;
    stage.removeAttribute("aria-busy");
    document.getElementById("again").hidden = !["over", "stopped"].includes(state);
  };

  // The pressed button is gone, so the keyboard goes on from the next thing to press.
  let usesKeys = false;
  const refocus = () => {
    const next = stage.querySelector(".offered, #offers button, #again:not([hidden]) button");
    if (usesKeys) next?.focus({ preventScroll: true });
  };

  const showScene = () => {
    if (scene.picture) table.show(scene.picture);
    say(scene.headline, scene.prompt);
    offer(scene.actions);
    everyMove.hidden = !scene.actions.some((action) => action.parts.length);
    everyMove.lastChild.replaceChildren(...scene.actions.map((action) => actionButton(action, false)));
    settle(scene.state);
    refocus();
  };

  const showInterlude = () => {
    table.show(scene.interlude);
    say("Since your last move", "Take a look before play goes on.");
    offers.replaceChildren(button("Continue", showScene, true));
    settle("interlude");
    refocus();
  };

  const call = async (move) => {
    const posting = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(move) };
    const response = await fetch(stage.dataset.scene, move && posting);
    // Another tab has answered this turn already.
    if (response.status === 409) return call();
    const body = await response.json();
    if (!response.ok) throw new Error(body.error);
    return body.state === "waiting" ? call() : body;
  };

  const ask = async (move) => {
    withdrawOffers();
    stage.setAttribute("aria-busy", "true");
    if (move) say("The bots are thinking…", "");
    try {
      scene = await call(move);
    } catch (error) {
      say("The match cannot go on", error instanceof TypeError ? "The server does not answer." : error.message);
      offers.replaceChildren(button("Try again", () => ask(), false));
      return settle("stopped");
    }
    listMoves();
    if (move && scene.interlude) showInterlude();
    else showScene();
  };

  const pickAt = (event) => {
    const element = event.target.closest("[data-part]");
    if (element && stage.dataset.state === "your_turn") pick(element);
  };
  table.picture.addEventListener("click", pickAt);
  table.picture.addEventListener("keydown", (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    pickAt(event);
  });
  addEventListener("keydown", () => (usesKeys = true));
  addEventListener("pointerdown", () => (usesKeys = false));
  ask();
}
