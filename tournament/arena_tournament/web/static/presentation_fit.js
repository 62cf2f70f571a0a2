// Gives a slide the largest type at which all of it is seen. `reached` is the latest round
// of a bracket that has a result shown, or 0.
"use strict";

const fitSlide = (() => {
  const SMALLEST = 14;
  // In em: what a tie needs beside a name, and the least and most room for the name.
  const BESIDE_NAME = 5;
  const NAME = [4, 11];
  const ruler = document.createElement("canvas").getContext("2d");

  const widestTie = (content) => {
    ruler.font = `500 100px ${getComputedStyle(content).fontFamily}`;
    const widths = [...content.querySelectorAll(".side .name")].map((name) => ruler.measureText(name.textContent).width / 100);
    return BESIDE_NAME + Math.min(NAME[1], Math.max(NAME[0], ...widths));
  };

  // Sets the type's size in pixels, and tells how much is seen. Scrolling sideways is the last resort.
  const shareSeen = (room, size) => {
    room.firstElementChild.style.fontSize = `${size}px`;
    const across = room.clientWidth / room.scrollWidth;
    return (room.clientHeight / room.scrollHeight) * (across < 1 ? across ** 4 / 100 : 1);
  };

  const scale = (room) => {
    let [low, high] = [SMALLEST, Math.max(Math.min(innerHeight / 24, innerWidth / 20), SMALLEST)];
    while (high - low > 0.5) {
      const middle = (low + high) / 2;
      [low, high] = shareSeen(room, middle) < 1 ? [low, middle] : [middle, high];
    }
    shareSeen(room, low);
  };

  // The ways to show a bracket, the fullest first. Finished rounds give way, and then far ones.
  function* views(bracket, reached, rounds) {
    const [spans, hasBegun] = [[], reached > 0];
    reached ||= 1;
    for (let first = 1; first <= reached; first++) spans.push([first, rounds]);
    for (let last = rounds - 1; last >= reached; last--) spans.push([reached, last]);
    const sides = bracket.matches(".halved") && innerWidth > innerHeight ? [false, true] : [false];
    for (const [first, last] of spans) {
      for (const isDense of [false, true]) yield* sides.map((isSpread) => ({ first, last, isSpread, isDense }));
    }
    // A round that is too long even so is laid out in rows, once the whole bracket has been seen.
    for (const tiles of hasBegun && reached < rounds ? [2, 3, 4, 5, 6] : []) {
      yield { first: reached, last: reached, isSpread: false, isDense: true, tiles };
    }
  }

  const arrange = (bracket, rounds, { first, last, isSpread, isDense, tiles }) => {
    for (const column of bracket.querySelectorAll(".round")) {
      column.classList.toggle("dropped", column.dataset.round < first || column.dataset.round > last);
      column.classList.toggle("farthest", Number(column.dataset.round) === last);
    }
    bracket.classList.toggle("spread", isSpread);
    bracket.classList.toggle("dense", isDense);
    bracket.classList.toggle("tiled", Boolean(tiles));
    bracket.style.setProperty("--tiles", tiles ?? 1);
    const columns = tiles ?? last - first + 1;
    bracket.style.setProperty("--columns", isSpread ? 2 * columns - (last === rounds) : columns);
  };

  return (slide, reached) => {
    const [room, bracket] = [slide.querySelector(".room"), slide.querySelector(".bracket")];
    room.style.setProperty("--widest", `${widestTie(room)}em`);
    if (!bracket) return scale(room);
    const rounds = slide.querySelectorAll(".round-tabs button").length;
    const legible = Math.max(SMALLEST + 1, Math.min(innerHeight, innerWidth) / 48);
    // The fullest view that is legible, or else that fits at all, or else that scrolls least.
    let best = { share: 0 };
    for (const size of [legible, SMALLEST]) {
      for (const view of views(bracket, reached, rounds)) {
        if (best.share === 1) break;
        arrange(bracket, rounds, view);
        const share = shareSeen(room, size);
        if (share === 1 || share > best.share * 1.02) best = { share, view };
      }
    }
    arrange(bracket, rounds, best.view);
    scale(room);
  };
})();
