// Keeps a page up to date while a league runs, without losing the reader's place in it.
"use strict";
{
  const PAUSE = 1500;
  const PATIENCE = 10_000;
  const main = document.querySelector("main");
  const offline = document.getElementById("offline");

  const rowTops = () =>
    new Map([...main.querySelectorAll("tr[data-bot]")].map((row) => [row.dataset.bot, [row, row.offsetTop]]));

  const slideRows = (before) => {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const [bot, [row, top]] of rowTops()) {
      const shift = (before.get(bot)?.[1] ?? top) - top;
      if (shift) row.animate({ translate: [`0 ${shift}px`, "0 0"] }, { duration: 700, easing: "ease-in-out" });
    }
  };

  const FOCUSABLE = "a, button, summary";
  const identity = (element) => element.getAttribute("href") ?? element.textContent;

  // A page with forms marks the parts that change, so that what is typed or chosen stays.
  const outline = (root) => [...root.querySelectorAll("[data-live], form[id]")].map((part) => part.id).join();
  const replaceContent = (fresh) => {
    const parts = fresh.querySelectorAll("[data-live]");
    if (!parts.length || outline(fresh) !== outline(main)) return main.replaceChildren(...fresh.childNodes);
    for (const part of parts) document.getElementById(part.id).replaceWith(part);
  };

  const replace = (fresh) => {
    const all = (selector) => [...main.querySelectorAll(selector)];
    const tops = rowTops();
    const scrolled = all(".scroll").map((box) => box.scrollLeft);
    const opened = all("details[open]").map((details) => details.id);
    const focused = main.contains(document.activeElement) && identity(document.activeElement);
    const twins = () => all(FOCUSABLE).filter((element) => identity(element) === focused);
    const twin = twins().indexOf(document.activeElement);

    replaceContent(fresh.querySelector("main"));
    Object.assign(main.dataset, fresh.querySelector("main").dataset);
    document.querySelector(".masthead").replaceWith(fresh.querySelector(".masthead"));
    document.title = fresh.title;
    document.dispatchEvent(new Event("arena:updated"));

    all(".scroll").forEach((box, place) => (box.scrollLeft = scrolled[place] ?? 0));
    for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
    twins()[twin]?.focus({ preventScroll: true });
    slideRows(tops);
  };

  // A proxy answers for a server that has gone, with a page that is not ours.
  const ask = async (address) => {
    const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE) });
    if (response.status > 500) throw new Error(response.statusText);
    return response;
  };

  const refresh = async () => {
    const status = await (await ask(main.dataset.status)).json();
    const selection = getSelection();
    const copyingLog = !selection.isCollapsed && selection.anchorNode.parentElement.closest("pre");
    if (status.revision === main.dataset.revision || copyingLog) return;
    if (main.querySelector(".notice")) return location.reload();
    const page = await (await ask(location.href)).text();
    const fresh = new DOMParser().parseFromString(page, "text/html");
    // As when a session has ended: the page that takes this one's place follows nothing.
    if (!fresh.querySelector("main").dataset.revision) return location.reload();
    replace(fresh);
  };

  const showAnswered = (answered) => {
    offline.hidden = answered;
    for (const element of main.querySelectorAll(".while-live")) element.hidden = !answered;
  };

  const watch = async () => {
    if (!document.hidden) showAnswered(await refresh().then(() => true, () => false));
    setTimeout(watch, PAUSE);
  };
  setTimeout(watch, PAUSE);
  document.addEventListener("arena:changed", () => refresh().catch(() => showAnswered(false)));
}
