// Sorts tables by a column, and helps to move through the cross table.
"use strict";
{
  const orders = new Map();
  const collator = new Intl.Collator(undefined, { numeric: true });

  const sort = (table, { column, descending }) => {
    const headers = [...table.tHead.rows[0].cells];
    for (const header of headers) header.removeAttribute("aria-sort");
    headers[column].setAttribute("aria-sort", descending ? "descending" : "ascending");
    const compare = (first, second) => {
      const [a, b] = [first.cells[column], second.cells[column]];
      return "value" in a.dataset
        ? a.dataset.value - b.dataset.value
        : collator.compare(a.querySelector(".name").textContent, b.querySelector(".name").textContent);
    };
    const rows = [...table.tBodies[0].rows];
    table.tBodies[0].append(...rows.sort((a, b) => (descending ? compare(b, a) : compare(a, b))));
  };

  document.addEventListener("click", (event) => {
    const button = event.target.closest("button[data-sort]");
    if (!button) return;
    const header = button.closest("th");
    const table = header.closest("table");
    const now = header.getAttribute("aria-sort");
    const descending = now ? now === "ascending" : button.dataset.sort === "descending";
    orders.set(table.id, { column: header.cellIndex, descending });
    sort(table, orders.get(table.id));
  });

  document.addEventListener("arena:updated", () => {
    for (const [id, order] of orders) {
      const table = document.getElementById(id);
      if (table) sort(table, order);
    }
  });

  const tellOfHiddenColumns = () => {
    const box = document.querySelector(".crossing .scroll");
    if (box) box.nextElementSibling.hidden = box.scrollWidth <= box.clientWidth;
  };
  tellOfHiddenColumns();
  addEventListener("resize", tellOfHiddenColumns);
  document.addEventListener("arena:updated", tellOfHiddenColumns);

  const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  document.addEventListener("keydown", (event) => {
    const start = event.target.closest(".cross td");
    if (!start || !(event.key in STEPS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [down, across] = STEPS[event.key];
    const rows = start.closest("tbody").rows;
    let [row, column] = [start.parentElement.sectionRowIndex, start.cellIndex];
    for (let cell; (cell = rows[(row += down)]?.cells[(column += across)]); ) {
      const link = cell.matches("td") && cell.querySelector("a");
      if (link) return link.focus();
    }
  });
}
