// Reveals a board's results step by step. The address keeps the step, so a reload continues.
"use strict";
{
  const root = document.querySelector(".presentation");
  const all = (selector, within = root) => [...within.querySelectorAll(selector)];
  const stepOf = (element) => Number(element.dataset.step ?? element.dataset.slide);
  const slides = all(".slide");
  const ties = all("[data-tie]").sort((a, b) => stepOf(a) - stepOf(b));
  const last = Number(root.dataset.lastStep);
  const announced = document.getElementById("announced");
  const replayButton = root.querySelector('[data-command="replay"]');
  let step = 0;
  let fitted = "";

  const currentSlide = () => slides.findLast((slide) => stepOf(slide) <= step);
  const latestTie = () => ties.find((tie) => stepOf(tie) === step);
  const nextTie = () => ties.find((tie) => stepOf(tie) === step + 1 && currentSlide().contains(tie));

  const fit = (slide) => {
    const reached = all("[data-tie].shown", slide).reduce((most, tie) => Math.max(most, tie.dataset.round), 0);
    const state = [stepOf(slide), reached, innerWidth, innerHeight].join();
    if (state !== fitted && slide.querySelector(".room")) fitSlide(slide, reached);
    fitted = state;
  };

  const element = (tag, text, className = "") => Object.assign(document.createElement(tag), { textContent: text, className });

  const announce = () => {
    const [tie, coming] = [latestTie(), nextTie()];
    const parts = [];
    if (tie) {
      const sure = tie.querySelector(".sure").textContent;
      parts.push(element("small", tie.dataset.tie), element("b", tie.dataset.outcome), " ");
      parts.push(element("span", tie.dataset.score, "score"), " ", element("small", sure));
    } else if (step === 0) {
      parts.push(document.getElementById("keys").content.cloneNode(true));
    } else if (coming) {
      const names = all(".name", coming).map((name) => name.textContent);
      parts.push(element("small", `Next: ${coming.dataset.tie}`), element("b", names.join(" v ")));
    }
    announced.replaceChildren(...parts);
    replayButton.hidden = !tie?.dataset.replay;
  };

  const go = (wanted) => {
    step = Math.max(0, Math.min(last, wanted));
    const [slide, latest, next] = [currentSlide(), latestTie(), nextTie()];
    for (const one of slides) one.hidden = one !== slide;
    for (const part of all("[data-step]")) part.classList.toggle("shown", stepOf(part) <= step);
    for (const tie of ties) {
      tie.classList.toggle("latest", tie === latest);
      tie.classList.toggle("next", tie === next);
    }
    announce();
    if (slide) fit(slide);
    (latest ?? slide?.querySelector(".slide-standings.shown") ?? next)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    // Browsers refuse a page that rewrites its address many times a second, as a held key would.
    try {
      history.replaceState(null, "", `#${step}`);
    } catch {}
  };

  // The final comes alone, even after a tie for third place.
  const endOfRound = () => {
    const next = nextTie();
    const same = (tie) => currentSlide().contains(tie) && tie.dataset.round === next.dataset.round && !tie.closest(".final");
    return Math.max(step + 1, ...(next ? ties.filter(same).map(stepOf) : []));
  };

  const commands = {
    forward: () => go(step + 1),
    back: () => go(step - 1),
    round: () => go(endOfRound()),
    first: () => go(0),
    replay: () => {
      const tie = latestTie();
      if (tie?.dataset.replay) decidingMatch.play(tie.dataset.replay, `${tie.dataset.tie}: the deciding match`);
    },
    screen: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.()),
  };
  const KEYS = {
    ...{ " ": "forward", Enter: "forward", ArrowRight: "forward", PageDown: "forward", ArrowDown: "round" },
    ...{ ArrowLeft: "back", ArrowUp: "back", PageUp: "back", Backspace: "back", Home: "first" },
    ...{ r: "replay", R: "replay", f: "screen", F: "screen" },
  };

  root.addEventListener("click", (event) => {
    const button = event.target.closest("[data-command]");
    if (!button) return;
    // A button that was clicked must not take the next key for itself.
    if (event.detail) button.blur();
    commands[button.dataset.command]();
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (decidingMatch.isOpen()) return decidingMatch.takeKey(event);
    const isTaken = [" ", "Enter"].includes(event.key) && document.activeElement.matches(".presentation > * > .presenter > *");
    if (isTaken || !(event.key in KEYS)) return;
    event.preventDefault();
    commands[KEYS[event.key]]();
  });
  const followAddress = () => go(Math.trunc(Number(location.hash.slice(1))) || 0);
  addEventListener("hashchange", followAddress);
  addEventListener("resize", () => go(step));
  followAddress();
}
