// Plays a tie's deciding match over the presentation.
"use strict";

const decidingMatch = (() => {
  const PACE = 1100;
  const dialog = document.getElementById("replay");
  const [cloth, picture, caption] = [".cloth", ".picture", ".caption"].map((part) => dialog.querySelector(part));
  let replay, timer, asked;
  let position = 0;

  // A report has its positions as a script, because a page on disk may not fetch.
  const fromScript = (address) =>
    new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: address });
      script.onload = () => resolve(window.arenaPositions);
      script.onerror = () => reject(new Error("its file is missing"));
      document.head.append(script);
    });

  const fromServer = async (address) => {
    const response = await fetch(address).catch(() => null);
    const body = await response?.json().catch(() => null);
    if (!response?.ok || !body) throw new Error(body?.error ?? "the server does not answer");
    return body;
  };

  const last = () => replay.positions.length - 1;

  const show = (wanted) => {
    position = Math.max(0, Math.min(last(), wanted));
    // Pictures come from the game's drawing, which escapes the names in them.
    picture.innerHTML = replay.positions[position].map((line) => replay.lines[line]).join("\n");
    picture.style.maxWidth = "";
    const { width, height } = picture.getBoundingClientRect();
    if (innerWidth > innerHeight) picture.style.maxWidth = `${(width * 0.96 * cloth.clientHeight) / height}px`;
    const entry = replay.entries.findLast((one) => one.position === position);
    const told = entry ? [replay.names[entry.seat], `${entry.words}.`, ...entry.remarks].join(" ") : "";
    caption.textContent = position === last() ? replay.sentence : told;
  };

  const setPlaying = (playing) => {
    clearTimeout(timer);
    timer = null;
    if (!playing || position === last()) return;
    timer = setTimeout(() => {
      show(position + 1);
      setPlaying(true);
    }, PACE);
  };

  const jump = (wanted) => {
    setPlaying(false);
    show(wanted);
  };

  const play = async (address, title) => {
    [replay, asked] = [null, address];
    picture.replaceChildren();
    caption.textContent = "";
    dialog.querySelector("h2").textContent = title;
    dialog.showModal();
    document.activeElement.blur();
    try {
      const loaded = await (address.endsWith(".js") ? fromScript : fromServer)(address);
      if (!dialog.open || asked !== address) return;
      replay = loaded;
    } catch (error) {
      caption.textContent = `The match could not be loaded: ${error.message}.`;
      return;
    }
    show(replay.entries.find((entry) => entry.seat !== null)?.number ?? 0);
    setPlaying(true);
  };

  // A presenter's remote has only forward and back, so forward at the end closes the match.
  const forward = () => (position === last() ? dialog.close() : jump(position + 1));
  const back = () => jump(position - 1);
  const KEYS = {
    ...{ ArrowRight: forward, PageDown: forward, ArrowLeft: back, PageUp: back },
    ...{ Home: () => jump(0), End: () => jump(last()), r: () => dialog.close(), R: () => dialog.close() },
    " ": () => (position === last() ? dialog.close() : setPlaying(!timer)),
  };
  const takeKey = (event) => {
    if (!replay || !(event.key in KEYS)) return;
    event.preventDefault();
    KEYS[event.key]();
  };

  dialog.addEventListener("close", () => dialog.open || setPlaying(false));
  return { play, takeKey, isOpen: () => dialog.open };
})();
