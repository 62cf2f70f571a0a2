// Choosing a move. The server sends each legal action with the parts of the picture that make it
// up, so this script knows no game: it offers the actions that consist of just the clicked parts.
"use strict";

const picking = (() => {
  // So few that each gets its button at once.
  const FEW_ACTIONS = 3;
  const offers = document.getElementById("offers");
  const everyMove = document.getElementById("every-move");
  const kinds = document.getElementById("kinds");
  const prompt = document.getElementById("prompt");
  let actions = [];
  let chosen = [];
  let advice, play;

  const actionButton = (action, className, withText) => {
    const text = withText && action.text !== action.caption ? [table.element("code", "", action.text)] : [];
    const button = table.element("button", className, action.caption, ...text);
    button.addEventListener("click", () => play(actions.indexOf(action)));
    return button;
  };

  const standsForKind = (element, action) => element.dataset.part === action.kind?.part;

  // The action's parts that are still to be clicked, or null if a chosen one is not among them.
  const missing = (action) => {
    const left = [...action.parts];
    for (const element of chosen.filter((one) => !standsForKind(one, action))) {
      const place = left.indexOf(element.dataset.part);
      if (place < 0) return null;
      left.splice(place, 1);
    }
    return left;
  };

  const markParts = (possible) => {
    const wanted = new Set(possible.flatMap((action) => [...missing(action), action.kind?.part]));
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
  };

  // Says what each kind of action does, and marks those that the chosen parts ask for.
  const explain = (meant) => {
    const all = new Map(actions.filter(({ kind }) => kind).map(({ kind }) => [kind.name, kind.words]));
    const items = [...all].map(([name, words]) => {
      const className = meant.some(({ kind }) => kind?.name === name) ? "meant" : "";
      return table.element("li", className, table.element("b", "", name), " ", words);
    });
    kinds.replaceChildren(...items);
  };

  const update = () => {
    const possible = actions.filter(missing);
    const few = actions.length <= FEW_ACTIONS && !chosen.length;
    const whole = possible.filter((action) => few || !missing(action).length);
    const ofChosenKind = possible.filter((action) => chosen.some((one) => standsForKind(one, action)));
    markParts(possible);
    explain(ofChosenKind.length ? ofChosenKind : chosen.length ? whole : []);
    offers.replaceChildren(...whole.map((action) => actionButton(action, chosen.length ? "primary" : "")));
    const lacking = ofChosenKind.length && !whole.length ? missing(ofChosenKind[0]).length : 0;
    prompt.textContent = lacking ? `Pick ${lacking}${chosen.length > 1 ? " more" : ""} of the outlined ones.` : advice;
  };

  // A click on a part that does not go with the chosen ones replaces as few of them as it must.
  const pick = (element) => {
    const possible = (parts) => ((chosen = parts), actions.some(missing));
    const before = chosen;
    const others = before.filter((other) => other !== element);
    if (others.length < before.length) chosen = others;
    else if (!possible([...before, element])) {
      const without = (dropped) => [...before.filter((other) => other !== dropped), element];
      const isKind = (one) => actions.some((action) => standsForKind(one, action));
      const droppable = [...before].sort((a, b) => isKind(a) - isKind(b));
      if (![...droppable.map(without), [element]].some(possible)) chosen = before;
    }
    update();
  };

  const pickAt = (event) => {
    const element = event.target.closest("[data-part]");
    if (element && actions.length) pick(element);
  };
  table.picture.addEventListener("click", pickAt);
  table.picture.addEventListener("keydown", (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    if (!event.repeat) pickAt(event);
  });

  return {
    // `onChoice` is given the place of the action whose button is pressed.
    offer(legal, words = "", onChoice = null) {
      [actions, advice, play, chosen] = [legal, words, onChoice, []];
      update();
      everyMove.hidden = !actions.some((action) => action.parts.length);
      everyMove.open = false;
      everyMove.lastChild.replaceChildren(...actions.map((action) => actionButton(action, "", true)));
    },
  };
})();
