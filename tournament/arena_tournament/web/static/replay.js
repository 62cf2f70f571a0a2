// Steps through a match. A replay holds all its positions as one viewer saw them.
"use strict";
{
  const stage = document.querySelector(".stage");
  const slider = document.getElementById("position");
  const autoplay = document.getElementById("autoplay");
  const pace = document.getElementById("pace");
  const viewers = [...document.querySelectorAll("[data-viewer]")];
  const last = Number(slider.max);
  const replays = new Map();

  const asked = new URLSearchParams(location.search);
  const bounded = (move) => Math.max(0, Math.min(last, move));
  let position = Number(slider.value);
  if (asked.get("move") === "last") position = last;
  else if (/^\d+$/.test(asked.get("move"))) position = bounded(Number(asked.get("move")));
  let viewer = viewers.some((link) => link.dataset.viewer === asked.get("seat")) ? asked.get("seat") : "";
  let wanted = viewer;
  let replay, timer, addressTimer;

  const address = (move, seat) => `?move=${move}${seat && `&seat=${seat}`}`;

  // A report has its replays in the page, because a page on disk may not fetch.
  const load = async (seat) => {
    const embedded = document.getElementById(`replay-${seat}`);
    if (embedded) return JSON.parse(embedded.textContent);
    const response = await fetch(stage.dataset.replays + (seat && `?seat=${seat}`)).catch(() => null);
    const body = await response?.json().catch(() => null);
    if (!response?.ok || !body) throw new Error(body?.error ?? "the server does not answer");
    return body;
  };

  const listMoves = () => {
    const items = replay.entries.map((entry) => {
      const item = table.item("a", replay, entry);
      item.firstChild.href = address(entry.position, viewer);
      item.firstChild.dataset.position = entry.position;
      item.firstChild.tabIndex = -1;
      if (entry.note) item.firstChild.append(table.element("q", "said", entry.note));
      const mistake = !entry.fault && analysis.mistakeAt(entry.number);
      if (mistake) item.firstChild.append(analysis.verdict(mistake, "This"));
      return item;
    });
    table.moves.replaceChildren(...items);
  };

  const render = () => {
    if (!replay) return;
    table.show(table.pictureAt(replay, position));
    const line = [...table.moves.querySelectorAll(`[data-position="${position}"]`)].pop();
    table.mark(line);
    const caption = line ? [...line.cloneNode(true).childNodes] : ["Before the first move"];
    table.caption.replaceChildren(...caption);
    analysis.render(position);
    slider.value = position;
    document.getElementById("counter").value = position < last ? `Before move ${position}` : "The end";
    for (const link of viewers) {
      link.href = address(position, link.dataset.viewer);
      if (link.dataset.viewer === viewer) link.setAttribute("aria-current", "true");
      else link.removeAttribute("aria-current");
    }
  };

  // Browsers refuse a page that rewrites its address many times a second, as a held key would.
  const keepAddress = () => {
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", address(position, viewer)), 120);
  };

  const go = (move) => {
    position = bounded(move);
    render();
    keepAddress();
  };

  // The viewer changes only once its replay is here, so a failure leaves the page as it was.
  const watchAs = async (seat) => {
    wanted = seat;
    try {
      if (!replays.has(seat)) replays.set(seat, await load(seat));
    } catch (error) {
      table.caption.textContent = `That view could not be loaded: ${error.message}. Choose it again to retry.`;
      wanted = viewer;
      return;
    }
    if (wanted !== seat) return;
    viewer = seat;
    replay = replays.get(seat);
    analysis.watchAs(viewer, replay, () => {
      listMoves();
      render();
    });
    stage.removeAttribute("aria-busy");
  };

  const setPlaying = (playing) => {
    clearTimeout(timer);
    autoplay.setAttribute("aria-pressed", playing);
    if (!playing) return;
    timer = setTimeout(() => {
      go(position + 1);
      setPlaying(position < last);
    }, Number(pace.value));
  };

  const jump = (move) => {
    setPlaying(false);
    go(move);
  };

  const switchTo = async (link) => {
    await watchAs(link.dataset.viewer);
    keepAddress();
  };

  const commands = {
    first: () => jump(0),
    back: () => jump(position - 1),
    forward: () => jump(position + 1),
    last: () => jump(last),
    autoplay: () => {
      const playing = autoplay.getAttribute("aria-pressed") === "false";
      if (playing && position === last) go(0);
      setPlaying(playing);
    },
    mistake: () => jump(analysis.nextMistake(position) ?? position),
    viewer: () => {
      const now = viewers.findIndex((link) => link.dataset.viewer === wanted);
      switchTo(viewers[(now + 1) % viewers.length]);
    },
  };
  const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", " ": "autoplay", m: "mistake", v: "viewer" };

  document.addEventListener("click", (event) => {
    const target = event.target.closest("[data-command], [data-position], [data-viewer]");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (target.dataset.command) commands[target.dataset.command]();
    else if (target.dataset.position) jump(Number(target.dataset.position));
    else switchTo(target);
  });
  document.addEventListener("keydown", (event) => {
    const focused = document.activeElement;
    const taken = focused.matches(event.key === " " ? "button, select, summary" : "select") || document.querySelector(":popover-open");
    if (taken || !(event.key in KEYS) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    commands[KEYS[event.key]]();
  });
  slider.addEventListener("input", () => jump(Number(slider.value)));
  analysis.card?.querySelector("svg").addEventListener("click", (event) => {
    if (replay && !event.target.dataset.position) jump(analysis.positionAt(event));
  });
  watchAs(viewer);
}
