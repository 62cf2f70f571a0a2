// Asks for a bot's costliest moves, and shows them once the server has them.
"use strict";
{
  const PAUSE = 1500;
  const card = () => document.getElementById("costliest");

  const refresh = async () => {
    const { state, reason } = await (await fetch(card().dataset.asks)).json();
    if (state === "failed") {
      card().querySelector(".entries").replaceChildren();
      card().querySelector(".note").textContent = `Its matches could not be analysed: ${reason}.`;
      delete card().dataset.asks;
    } else if (state === "ready") {
      const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
      card().replaceWith(page.getElementById("costliest") ?? card());
    }
  };

  // It goes on, because a running league's page is replaced, and may then ask again.
  const watch = async () => {
    if (card()?.dataset.asks && !document.hidden) await refresh().catch(() => {});
    setTimeout(watch, PAUSE);
  };
  watch();
}
