// The form for a new match shows only the seats and opponents that its table size has.
"use strict";

for (const form of document.querySelectorAll(".games form")) {
  const { players, seat } = form.elements;
  const start = form.querySelector("button");
  const fitTable = () => {
    for (const element of players ? form.querySelectorAll("[data-players]") : []) {
      element.hidden = element.disabled = Number(element.dataset.players) > Number(players.value);
    }
    if (seat.selectedOptions[0].disabled) seat.value = "";
  };
  players?.addEventListener("change", fitTable);
  // A double tap would open two tables.
  form.addEventListener("submit", () => (start.disabled = true));
  addEventListener("pageshow", () => {
    start.disabled = false;
    fitTable();
  });
}
