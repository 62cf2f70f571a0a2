// Lists the text of a page that is cut, that leaves its box, or that lies on other text.
() => {
  const SLACK = 1;
  const problems = new Set();
  const pieces = [];
  const within = (rect, box) => rect.left >= box.left - SLACK && rect.right <= box.right + SLACK;
  const apart = (rect, box) => rect.right <= box.left + SLACK || rect.left >= box.right - SLACK;

  // What is left to see of a line, or null. A list may scroll up and down; the cross table may
  // also scroll sideways, but only by whole columns. A bracket scrolls by rounds, and shows
  // the edge of the next one on purpose.
  const visiblePart = (rect, element, report) => {
    for (let outer = element; outer !== document.body; outer = outer.parentElement) {
      const style = getComputedStyle(outer);
      const box = outer.getBoundingClientRect();
      if (outer.matches(".crossing .scroll")) {
        const names = element.closest("tr").cells[0];
        const left = names.contains(element) ? box.left : names.getBoundingClientRect().right;
        if (apart(rect, { left, right: box.right })) return null;
        if (!within(rect, { left, right: box.right })) report("is cut by scrolling");
      } else if (outer.matches(".cup-stage .bracket-scroll") && !within(rect, box)) {
        return null;
      } else if (style.overflowX !== "visible") {
        if (!within(rect, box)) report("is cut");
        const sticksOut = rect.top < box.top - SLACK || rect.bottom > box.bottom + SLACK;
        if (sticksOut && ["auto", "scroll"].includes(style.overflowY)) return null;
        if (sticksOut) report("is cut above or below");
      } else if (outer.matches("td, th, button, .button, .card, .tag, .medal") && !within(rect, box)) {
        report(`leaves its ${outer.localName}`);
      }
    }
    if (!within(rect, { left: 0, right: document.documentElement.clientWidth })) report("leaves the screen");
    return rect;
  };

  // A bar that stays on the screen covers what scrolls beneath it, and rightly.
  const layerOf = (element) => {
    const { position, bottom } = getComputedStyle(element);
    const floats = position === "fixed" || (position === "sticky" && bottom !== "auto");
    return floats || element === document.body ? element : layerOf(element.parentElement);
  };

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const element = node.parentElement;
    const words = node.data.trim().slice(0, 50);
    if (!words || element.closest(".unseen, .skip, title, defs, symbol, select")) continue;
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    const range = new Range();
    range.setStart(node, node.data.search(/\S/));
    range.setEnd(node, node.data.trimEnd().length);
    const upright = getComputedStyle(element).writingMode === "horizontal-tb";
    for (const { left, right, top, bottom, width, height } of range.getClientRects()) {
      // A line's box is taller than its letters.
      const [x, y] = upright ? [0, height / 5] : [width / 5, 0];
      const letters = { left: left + x, right: right - x, top: top + y, bottom: bottom - y };
      const rect = width && visiblePart(letters, element, (what) => problems.add(`"${words}" ${what}`));
      if (rect) pieces.push({ ...rect, node, words, layer: layerOf(element) });
    }
  }

  pieces.sort((a, b) => a.top - b.top);
  pieces.forEach((a, place) => {
    for (let next = place + 1, b; (b = pieces[next]) && b.top < a.bottom - SLACK; next++) {
      if (a.node !== b.node && a.layer === b.layer && !apart(a, b)) {
        problems.add(`"${a.words}" overlaps "${b.words}"`);
      }
    }
  });
  for (const select of document.querySelectorAll("select")) {
    const pen = document.createElement("canvas").getContext("2d");
    const { font, appearance } = getComputedStyle(select);
    const words = select.selectedOptions[0]?.text ?? "";
    pen.font = font;
    const needed = appearance === "base-select" ? select.scrollWidth : pen.measureText(words).width;
    if (select.checkVisibility() && needed > select.clientWidth + SLACK) problems.add(`"${words}" is cut`);
  }
  if (document.documentElement.scrollWidth > innerWidth) problems.add("the page scrolls sideways");
  return [...problems];
}
