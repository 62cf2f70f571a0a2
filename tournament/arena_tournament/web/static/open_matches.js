// Leads back, from every page, to the matches that this browser has left open.
"use strict";
{
  const STORED = "open-matches";
  const MOST = 8;
  const here = document.querySelector("[data-match-key]")?.dataset.matchKey;

  const remember = () => {
    try {
      const keys = JSON.parse(localStorage.getItem(STORED)) ?? [];
      const latest = [...new Set(here ? [here, ...keys] : keys)].slice(0, MOST);
      localStorage.setItem(STORED, JSON.stringify(latest));
      return latest;
    } catch {
      // A browser may refuse storage. The match's address still leads back.
      return [];
    }
  };

  const showOpenMatches = async () => {
    const keys = remember().filter((key) => key !== here);
    if (!keys.length) return;
    const response = await fetch(`/api/play?${new URLSearchParams(keys.map((key) => ["key", key]))}`);
    if (!response.ok) return;
    const { open } = await response.json();
    document.querySelector(".open-matches")?.remove();
    if (!open.length) return;
    const strip = document.createElement("nav");
    strip.className = "open-matches";
    strip.ariaLabel = "Your open matches";
    for (const match of open) {
      const link = strip.appendChild(document.createElement("a"));
      link.href = `/play/${match.key}`;
      link.textContent = `Back to your match: ${match.title}`;
    }
    document.querySelector(".masthead").after(strip);
  };

  // Also when the Back button restores the page.
  addEventListener("pageshow", () => showOpenMatches().catch(() => {}));
}
