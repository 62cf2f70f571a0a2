// A replay's analysis: the graph of the chance of winning, and the mistakes.
// A seat's view has only that seat's line and mistakes, since another's would give its cards away.
"use strict";

const analysis = {
  card: document.getElementById("analysis"),
  button: document.querySelector('[data-command="mistake"]'),
  // The seats that are shown, and their mistakes in the order of play.
  seats: [],
  mistakes: [],
  viewer: null,

  // Calls `onChange` at once, and again whenever more is known.
  async watchAs(viewer, replay, onChange) {
    if (!this.card) return onChange();
    const watch = (this.viewer = { seat: viewer });
    const show = (data) => {
      this.take(data, viewer, replay);
      onChange();
    };
    const embedded = document.getElementById("analysis-data");
    if (embedded) return show(JSON.parse(embedded.textContent));
    let shown = { state: "waiting", seats: [] };
    show(shown);
    for (let pause = 300; ; pause = Math.min(1.5 * pause, 3000)) {
      const data = document.hidden ? null : await this.ask(viewer);
      if (this.viewer !== watch) return;
      if (data && (data.state !== shown.state || data.seats.length !== shown.seats.length)) show((shown = data));
      if (shown.state !== "waiting") return;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  },

  // Null if the server does not answer, which may pass.
  async ask(viewer) {
    const response = await fetch(this.card.dataset.asks + (viewer && `?seat=${viewer}`)).catch(() => null);
    const body = await response?.json().catch(() => null);
    return body?.error ? { state: "failed", reason: body.error, seats: [] } : body;
  },

  take(data, viewer, replay) {
    this.data = data;
    this.names = replay.names;
    this.last = replay.positions.length - 1;
    this.seats = data.seats.filter(({ seat }) => viewer === "" || seat === Number(viewer));
    this.mistakes = this.seats
      .flatMap(({ seat, moves }) => moves.filter((move) => move.mistake).map((move) => ({ ...move, seat })))
      .sort((one, other) => one.move - other.move);
    this.button.disabled = !this.mistakes.length;
    this.card.dataset.progress = data.state;
    this.draw();
  },

  percent: (share) => `${Math.round(100 * share)}%`,

  shape(tag, attributes, ...children) {
    const made = document.createElementNS(this.card.querySelector("svg").namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  },

  // A seat's chance before and after each of its moves, and its result.
  pointsOf({ moves, result }) {
    const points = moves.flatMap(({ move, chance, cost }) => [[move, chance], [move + 1, Math.max(0, chance - cost)]]);
    return [...points, [this.last, result]];
  },

  draw() {
    const x = (position) => (100 * position) / this.last;
    const y = (chance) => 100 - 100 * chance;
    const lines = this.seats.map((own) => {
      const points = this.pointsOf(own).map(([position, chance]) => `${x(position)},${y(chance)}`);
      return this.shape("polyline", { class: `seat-${own.seat % 5}`, points: points.join(" ") });
    });
    const marks = this.mistakes.map(({ move, chance, cost, seat }) => {
      const title = this.shape("title", {}, `Move ${move} gives up ${this.percent(cost)}`);
      const place = { cx: `${x(move)}%`, cy: `${y(chance)}%`, r: cost < 0.15 ? 3.5 : 5 };
      return this.shape("circle", { class: `seat-${seat % 5}`, "data-position": move, ...place }, title);
    });
    this.card.querySelector(".lines").replaceChildren(...lines);
    this.card.querySelector(".marks").replaceChildren(...marks);
  },

  positionAt(event) {
    const { left, width } = this.card.querySelector("svg").getBoundingClientRect();
    return Math.round((this.last * (event.clientX - left)) / width);
  },

  // After the last mistake comes the first.
  nextMistake(position) {
    return (this.mistakes.find(({ move }) => move > position) ?? this.mistakes[0])?.move;
  },

  mistakeAt(number) {
    return this.mistakes.find(({ move }) => move === number);
  },

  verdict(mistake, ...subject) {
    const cost = `${this.percent(mistake.cost)} ± ${this.percent(Math.max(0.01, mistake.error))}`;
    const better = [mistake.better_words ?? "", " ", table.element("samp", "", mistake.better)];
    return table.element("span", "mistake", ...subject, " gives up ", table.element("b", "", cost), ". Better: ", ...better);
  },

  // What is said of the move that is about to be made, if it is a mistake.
  warning(position) {
    const mistake = this.mistakeAt(position);
    if (!mistake) return [];
    const name = table.element("bdi", "name", this.names[mistake.seat]);
    return [this.verdict(mistake, "Next, ", table.element("samp", "", mistake.played), " by ", name)];
  },

  render(position) {
    if (!this.card) return;
    const now = this.card.querySelector(".now");
    for (const end of ["x1", "x2"]) now.setAttribute(end, `${(100 * position) / this.last}%`);
    const keys = this.seats.map((own) => {
      const known = this.pointsOf(own).findLast(([place]) => place <= position);
      const name = table.element("bdi", "name", this.names[own.seat]);
      return table.element("li", `seat-${own.seat % 5}`, name, " ", known ? this.percent(known[1]) : "–");
    });
    this.card.querySelector(".key").replaceChildren(...keys);
    document.querySelector(".dock .advice").replaceChildren(...this.warning(position));
    const warning = this.warning(position);
    this.card.querySelector(".advice").replaceChildren(...(warning.length ? warning : [this.status()]));
  },

  status() {
    const { state, reason, judge } = this.data;
    if (state === "waiting") return "The match is being analysed…";
    if (state === "failed") return `The match could not be analysed: ${reason}.`;
    if (!this.seats.length) return "This seat was not analysed.";
    const count = this.mistakes.length;
    return `${count || "No"} mistake${count === 1 ? "" : "s"}, as estimated by ${judge} from what ${this.seats.length > 1 ? "each" : "the"} seat knew.`;
  },
};
