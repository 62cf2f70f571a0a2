// Fits a bracket to the screen: spread to both sides on a wide one, and a round at a time on a narrow one.
"use strict";
{
  // The least width of a spread bracket's column, with its gap, in pixels.
  const SPREAD_COLUMN = 150;
  const frames = () => [...document.querySelectorAll(".bracket-frame")];
  const tabsOf = (frame) => [...frame.querySelectorAll(".round-tabs button")];
  const columnOf = (frame, round) => frame.querySelector(`.round[data-round="${round}"]`);

  const markRound = (frame) => {
    const left = frame.getBoundingClientRect().left;
    const tabs = tabsOf(frame);
    const isPassed = (column) => column.getBoundingClientRect().left + column.offsetWidth / 2 < left;
    const current = tabs.find((tab) => !isPassed(columnOf(frame, tab.dataset.round))) ?? tabs.at(-1);
    if (current.hasAttribute("aria-current")) return;
    for (const tab of tabs) tab.removeAttribute("aria-current");
    current.setAttribute("aria-current", "true");

    // The bracket's height changes, so the part that was in view is brought back into it.
    const before = frame.getBoundingClientRect();
    for (const column of frame.querySelectorAll(".round")) {
      column.classList.toggle("passed", Number(column.dataset.round) < Number(current.dataset.round));
    }
    if (before.top >= 0 || before.bottom <= 0) return;
    const after = frame.getBoundingClientRect();
    const share = -before.top / Math.max(before.height - innerHeight, -before.top);
    scrollBy(0, after.top + share * Math.max(0, after.height - innerHeight));
  };

  const fit = (frame) => {
    const bracket = frame.querySelector(".bracket");
    const rounds = tabsOf(frame).length;
    const isSpread = bracket.matches(".two-sided") && innerWidth >= (2 * rounds - 1) * SPREAD_COLUMN + 100;
    bracket.classList.toggle("spread", isSpread);
    bracket.style.setProperty("--columns", isSpread ? 2 * rounds - 1 : rounds);
    const box = frame.querySelector(".bracket-scroll");
    frame.querySelector(".round-tabs").hidden = box.scrollWidth <= box.clientWidth + 1;
    markRound(frame);
  };

  document.addEventListener("click", (event) => {
    const tab = event.target.closest(".round-tabs button");
    if (!tab) return;
    const frame = tab.closest(".bracket-frame");
    const shift = columnOf(frame, tab.dataset.round).getBoundingClientRect().left - frame.getBoundingClientRect().left;
    frame.querySelector(".bracket-scroll").scrollBy(shift, 0);
  });
  document.addEventListener("scroll", (event) => event.target.matches?.(".bracket-scroll") && markRound(event.target.parentElement), true);
  const fitAll = () => frames().forEach(fit);
  addEventListener("resize", fitAll);
  document.addEventListener("arena:updated", fitAll);
  fitAll();
}
