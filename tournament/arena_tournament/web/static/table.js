// What a replay and play share: the picture on the cloth, and the list of moves.
"use strict";

const table = {
  picture: document.querySelector(".stage .picture"),
  moves: document.getElementById("moves"),
  caption: document.querySelector(".caption"),
  narrow: matchMedia("(max-width: 60rem)"),
  usesKeys: false,

  // Pictures come from the game's drawing, which escapes the names in them.
  show(markup) {
    this.picture.innerHTML = markup;
    this.fit();
  },

  pictureAt(replay, position) {
    return replay.positions[position - replay.first].map((line) => replay.lines[line]).join("\n");
  },

  // Narrows the picture until it and the controls fit the window, as far as it stays legible.
  fit() {
    const style = this.picture.style;
    style.maxWidth = "";
    if (this.narrow.matches || !this.picture.querySelector("svg")) return;
    const { top, width, height } = this.picture.getBoundingClientRect();
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const below = (document.querySelector(".analysis") ? 15.6 : document.querySelector(".dock") ? 6.6 : 2) * rem;
    const room = innerHeight - (top + scrollY) - below;
    style.maxWidth = `${Math.max(36 * rem, (width * room) / height)}px`;
  },

  element(tag, className, ...children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
  },

  // One move or fault: its number, who did what, its text, and what followed.
  told(replay, entry) {
    const who = entry.seat === null ? [] : [this.element("bdi", "name", replay.names[entry.seat]), " "];
    const text = entry.text === null ? [] : [" ", this.element("code", "", entry.text)];
    return [
      this.element("span", "move-number", entry.number),
      this.element("span", "deed", ...who, entry.words, ...text),
      ...entry.remarks.map((remark) => this.element("span", "remark", remark)),
    ];
  },

  // An item of the list of moves.
  item(tag, replay, entry) {
    const kind = entry.fault ? "fault" : entry.seat === null ? "chance" : "";
    return this.element("li", kind, this.element(tag, "", ...this.told(replay, entry)));
  },

  // Marks an entry and scrolls the list to it, leaving the window where it is.
  mark(line) {
    this.moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
    line?.setAttribute("aria-current", "step");
    this.scrollToMark();
  },

  scrollToMark() {
    const line = this.moves.querySelector("[aria-current]");
    const spare = line ? Math.max(0, this.moves.clientHeight - line.offsetHeight) : 0;
    this.moves.scrollTop = line ? line.offsetTop - spare / 2 : 0;
  },
};

{
  // A control that was clicked keeps the focus, but the next key is not meant for it.
  let clicked = null;
  const CONTROLS = "button, select, summary, a";
  addEventListener("pointerdown", (event) => {
    table.usesKeys = false;
    clicked = event.target.closest(CONTROLS);
  });
  // Closing a dialog hands the focus back to the button that opened it.
  addEventListener("focusin", (event) => {
    if (clicked?.closest("dialog, [popover]")) clicked = event.target.closest(CONTROLS);
  });
  const letGo = (event) => {
    table.usesKeys = true;
    if (event.key !== "Tab" && clicked === document.activeElement && !clicked.closest("dialog, [popover]")) {
      clicked.blur();
      if (event.key === " ") event.preventDefault();
    }
    clicked = null;
  };
  addEventListener("keydown", letGo, true);
}
addEventListener("resize", () => table.fit());
new ResizeObserver(() => table.scrollToMark()).observe(table.moves);
table.fit();
