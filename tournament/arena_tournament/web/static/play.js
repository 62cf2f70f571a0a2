// A person's seat: it sends a move, shows all that followed, and offers the next one.
"use strict";
{
  // In milliseconds. A second press within this time is half of a double tap.
  const DOUBLE_TAP = 600;
  // New buttons wait this long, since a finger may be on its way to what they replaced.
  const GLANCE = 200;
  const LONGEST_RETRY = 8000;
  // The server answers within 20 s, so a longer silence is a dead connection.
  const PATIENCE = 35000;
  const byId = (id) => document.getElementById(id);
  const stage = document.querySelector(".stage");
  const card = document.querySelector(".choice");
  const [offers, pace, skip] = ["offers", "pace", "skip"].map(byId);
  let scene, wake, skipping;
  let pressedAt = -Infinity;
  let shown = null;

  // `wake` cuts it short.
  const rest = (time) => new Promise((resolve) => setTimeout((wake = resolve), time));

  const button = (words, onClick) => {
    const made = table.element("button", "primary", words);
    made.addEventListener("click", onClick);
    return made;
  };

  const begin = (state, headline, prompt = "") => {
    stage.dataset.state = state;
    stage.setAttribute("aria-busy", "true");
    byId("headline").textContent = headline;
    picking.offer([], prompt);
    byId("places").replaceChildren();
    byId("again").hidden = skip.hidden = byId("repeat").disabled = true;
  };

  // Lets the buttons be pressed, once no press can be an accident.
  const settle = async () => {
    const buttons = [...card.querySelectorAll(".offers button")];
    for (const one of buttons) one.disabled = true;
    await new Promise((resolve) => setTimeout(resolve, Math.max(GLANCE, pressedAt + DOUBLE_TAP - performance.now())));
    for (const one of buttons) one.disabled = false;
    stage.removeAttribute("aria-busy");
    // The pressed button is gone, so the keyboard goes on from the next thing to press.
    const next = stage.querySelector(".offered, #offers button") ?? card;
    const lost = document.activeElement === document.body || card.contains(document.activeElement);
    if (table.usesKeys && lost) next.focus({ preventScroll: true });
  };

  // On a phone, scrolls as little as it must to show each group of panels. Later groups matter more.
  const reveal = (...groups) => {
    if (!table.narrow.matches || table.picture.getBoundingClientRect().bottom < 0) return;
    const room = innerHeight - card.offsetHeight;
    let shift = 0;
    for (const panels of groups.filter((group) => group.length)) {
      const boxes = panels.map((panel) => panel.getBoundingClientRect());
      const [top, bottom] = [Math.min(...boxes.map((box) => box.top)), Math.max(...boxes.map((box) => box.bottom))];
      shift = Math.min(Math.max(shift, bottom + 6 - room), top - 6);
    }
    scrollBy({ top: shift, behavior: matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth" });
  };

  const panels = (selector) => [...table.picture.querySelectorAll(`:scope > ${selector}`)];
  const leadingTo = (position) => scene.replay.entries.filter((entry) => entry.position === position);

  const showPosition = (position) => {
    const { replay } = scene;
    const before = new Set(panels("svg").map((panel) => panel.textContent));
    table.show(table.pictureAt(replay, position));
    const entries = replay.entries.filter((entry) => entry.position <= position);
    while (table.moves.children.length > entries.length) table.moves.lastChild.remove();
    table.moves.append(...entries.slice(table.moves.children.length).map((entry) => table.item("div", replay, entry)));
    table.mark(table.moves.lastChild?.firstChild);
    table.caption.replaceChildren(...leadingTo(position).flatMap((entry) => table.told(replay, entry)));
    shown = position;
    return panels("svg").filter((panel) => !before.has(panel.textContent));
  };

  const waitForContinue = async () => {
    begin("interlude", "Take a look");
    await new Promise((resolve) => {
      offers.replaceChildren(button("Continue", resolve));
      reveal(panels("svg"), panels(".full"));
      settle();
    });
    skipping = false;
  };

  // Shows the positions after this one, a move at a time.
  const showMovesAfter = async (start, leastTime = 0) => {
    const last = scene.replay.first + scene.replay.positions.length - 1;
    skipping = false;
    for (let position = start + 1; position < last; position++) {
      const entries = leadingTo(position);
      const time = Number(pace.value) || leastTime;
      if (entries.some((entry) => entry.pause)) {
        showPosition(position);
        await waitForContinue();
      } else if (!skipping && time) {
        if (stage.dataset.state !== "showing") begin("showing", "Meanwhile");
        skip.hidden = false;
        if (table.usesKeys && document.activeElement === document.body) skip.focus({ preventScroll: true });
        const changed = showPosition(position);
        reveal(changed, changed.slice(-1));
        const own = entries.every((entry) => entry.seat === scene.seat);
        await rest(time * (entries.some((entry) => entry.remarks.length) ? 3 : own ? 0.6 : 1));
      }
    }
    showPosition(last);
  };

  const listPlaces = () => {
    const { names, ranks, scores, replay } = scene;
    const items = [...names.keys()].sort((a, b) => ranks[a] - ranks[b]).map((seat) => {
      const fault = replay.entries.find((entry) => entry.fault && entry.seat === seat);
      const notes = [replay.sums[seat], fault && `Forfeits at move ${fault.number}.`, ...(fault?.remarks ?? [])];
      return table.element(
        "li",
        "",
        table.element("span", "muted", `${ranks[seat]}.`),
        table.element("bdi", "name", names[seat]),
        table.element("b", "", scores?.[seat] ?? ""),
        table.element("small", "sum", notes.filter(Boolean).join(" ")),
      );
    });
    byId("places").replaceChildren(...items);
  };

  const showScene = () => {
    const over = scene.state === "over";
    begin(scene.state, over ? scene.replay.sentence : scene.headline, over ? "" : scene.prompt);
    if (scene.state === "your_turn") picking.offer(scene.actions, scene.prompt, (action) => ask({ turn: scene.turn, action }));
    if (over) listPlaces();
    byId("again").hidden = scene.state === "your_turn";
    byId("watch").hidden = !over;
    byId("repeat").disabled = !(scene.replay?.positions.length > 2);
    byId("leave").textContent = scene.state === "your_turn" ? "Leave the table" : "Another match";
    const toPick = panels("svg:has(.offered)");
    reveal([...panels(":is(.own, .full)"), ...toPick], toPick);
    if (over && table.narrow.matches) card.scrollIntoView({ block: "nearest" });
    settle();
  };

  // Returns the server's answer, or null if none came, as from a proxy without its server.
  const call = async (move) => {
    const posting = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(move) };
    try {
      const response = await fetch(stage.dataset.scene, { ...(move && posting), signal: AbortSignal.timeout(PATIENCE) });
      const body = await response.json();
      if (response.ok) return body;
      // This turn has been answered already, by another tab or by an attempt that seemed lost.
      if (response.status === 409) return { state: "waiting" };
      if (response.status === 404 && body.error) return { state: "stopped", headline: "The match stopped", prompt: body.error };
    } catch {}
    return null;
  };

  // A move names its turn, so sending it again is safe.
  const nextScene = async (move) => {
    for (let delay = 500; ; ) {
      const answer = await call(move);
      if (answer && answer.state !== "waiting") return answer;
      if (answer) {
        move = undefined;
        begin("waiting", "The bots are thinking…");
      } else {
        begin("reconnecting", "Reconnecting…", "The server does not answer. Your match is kept, and goes on as soon as it does.");
        offers.replaceChildren(button("Try now", () => wake()));
        await rest((delay = Math.min(2 * delay, LONGEST_RETRY)));
      }
    }
  };

  const ask = async (move) => {
    if (move) begin("waiting", "The bots are thinking…");
    scene = await nextScene(move);
    const { replay } = scene;
    // A page that is opened in mid-match starts at the present.
    if (replay) await showMovesAfter(shown === null && replay.first ? Infinity : replay.first);
    showScene();
  };

  // The second half of a double tap may land on a button that the first half brought up.
  let lastTap = { timeStamp: -Infinity };
  const guard = (event) => {
    const pressed = event.target.closest(".choice button, .choice a");
    const again = event.detail && event.timeStamp - lastTap.timeStamp < DOUBLE_TAP;
    const samePlace = again && Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY) < 16;
    const afterPicking = samePlace && table.picture.contains(lastTap.target);
    lastTap = event;
    if (!pressed) return;
    if (afterPicking || performance.now() - pressedAt < DOUBLE_TAP) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      pressedAt = performance.now();
    }
  };
  stage.addEventListener("click", guard, true);
  card.addEventListener("keydown", (event) => event.repeat && [" ", "Enter"].includes(event.key) && event.preventDefault());

  skip.addEventListener("click", () => {
    skipping = true;
    wake();
  });
  byId("repeat").addEventListener("click", async () => {
    begin("waiting", "Meanwhile");
    table.picture.scrollIntoView({ block: "nearest" });
    await showMovesAfter(scene.replay.first, Number(pace.options[1].value));
    showScene();
  });
  byId("leave").addEventListener("click", () => {
    if (["over", "stopped"].includes(scene?.state)) location.assign("/play");
    else byId("leaving").showModal();
  });
  ask();
}
