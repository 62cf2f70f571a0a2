// What a replay and play share: the picture on the cloth, and the list of moves.
"use strict";

const table = {
  picture: document.querySelector(".stage .picture"),
  moves: document.getElementById("moves"),

  // Pictures come from the game's drawing, which escapes the names in them.
  show(markup) {
    this.picture.innerHTML = markup;
    this.fit();
  },

  // Narrows the picture until it and the controls fit the window, as far as it stays legible.
  fit() {
    const style = this.picture.style;
    style.maxWidth = "";
    if (matchMedia("(max-width: 60rem)").matches || !this.picture.querySelector("svg")) return;
    const { top, width, height } = this.picture.getBoundingClientRect();
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const below = (document.querySelector(".dock")?.offsetHeight ?? 0) + 2.4 * rem;
    const room = innerHeight - (top + scrollY) - below;
    style.maxWidth = `${Math.max(36 * rem, (width * room) / height)}px`;
  },

  // One entry of the list. `who` is a name, or null for chance.
  entry(tag, who, words) {
    const item = document.createElement("li");
    const line = item.appendChild(document.createElement(tag));
    if (who === null) {
      item.className = "chance";
    } else {
      const name = line.appendChild(document.createElement("bdi"));
      name.className = "name";
      name.textContent = who;
      line.append(" ");
    }
    line.append(words);
    return item;
  },

  // Marks an entry and scrolls the list to it, leaving the window where it is.
  mark(line) {
    this.moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
    line?.setAttribute("aria-current", "step");
    this.scrollToMark();
  },

  scrollToMark() {
    const line = this.moves.querySelector("[aria-current]");
    this.moves.scrollTop = line ? line.offsetTop - this.moves.clientHeight / 2 : 0;
  },
};

addEventListener("resize", () => table.fit());
new ResizeObserver(() => table.scrollToMark()).observe(table.moves);
table.fit();
