// Draws the figures and runs their selectors. Names from the data only ever become text nodes.

const { theme, figures, tables } = JSON.parse(document.getElementById("payload").textContent);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A subset is a packed table (see columns.py) with the numbers of the rows that are kept.

const whole = ({ length, columns }) => ({ columns, rows: Array.from({ length }, (_, row) => row) });
const cell = ({ levels, codes }, row) => levels[codes ? codes[row] : row] ?? null;

function keep(subset, choice, chosen) {
  const column = subset.columns[choice.column];
  const wanted = new Set([...chosen, ...choice.always]);
  return column ? { ...subset, rows: subset.rows.filter((row) => wanted.has(cell(column, row))) } : subset;
}

function optionsOf(subsets, choice) {
  const { columns, rows } = subsets.find((subset) => subset.columns[choice.column]);
  const values = new Set(rows.map((row) => cell(columns[choice.column], row)));
  return [...values].filter((value) => value !== null && !choice.always.includes(value));
}

function records({ columns, rows }) {
  const named = Object.entries(columns);
  return rows.map((row) => Object.fromEntries(named.map(([name, column]) => [name, cell(column, row)])));
}

// A selector has a `node` for the page, and `offer(options, chosen)` to fill it.

function singleSelector(choice, pick) {
  const select = element("select", { name: choice.column });
  const node = element("label", { className: "control" }, choice.label, select);
  function offer(options, chosen) {
    select.replaceChildren(...options.map((option, i) => new Option(option, i, false, option === chosen[0])));
    select.onchange = () => pick([options[select.selectedIndex]]);
  }
  return { node, offer };
}

function multipleSelector(choice, pick) {
  const summary = element("summary");
  const menu = element("div", { className: "menu" });
  const details = element("details", {}, summary, menu);
  details.dataset.name = choice.column;
  let offered = [];
  let boxes = [];
  function offer(options, chosen) {
    // The boxes are kept while they can be, so that the keyboard's focus stays where it is.
    if (JSON.stringify(options) !== JSON.stringify(offered)) {
      offered = options;
      const onchange = () => pick(options.filter((_, i) => boxes[i].checked));
      boxes = options.map(() => element("input", { type: "checkbox", onchange }));
      menu.replaceChildren(
        element("button", { onclick: () => pick(options) }, "All"),
        element("button", { onclick: () => pick([]) }, "None"),
        ...options.map((option, i) => element("label", {}, boxes[i], ` ${option}`)),
      );
    }
    boxes.forEach((box, i) => (box.checked = chosen.includes(options[i])));
    summary.textContent = chosen.length === 1 ? chosen[0] : `${chosen.length} of ${options.length}`;
  }
  document.addEventListener("pointerdown", ({ target }) => (details.open &&= details.contains(target)));
  return { node: element("div", { className: "control" }, choice.label, details), offer };
}

class Chart {
  constructor(node) {
    this.node = node;
    this.figure = figures[node.dataset.figure];
    this.drawing = Promise.resolve();
    // What was last asked for in each selector; null until then.
    this.wanted = this.figure.choices.map((choice) => choice.chosen);
    this.selectors = this.figure.choices.map((choice, i) =>
      (choice.several ? multipleSelector : singleSelector)(choice, (chosen) => {
        this.wanted[i] = chosen;
        this.redraw();
      }),
    );
    node.querySelector(".controls").append(...this.selectors.map((selector) => selector.node), ...this.sliders());
    for (const button of node.querySelectorAll("[data-save]")) button.onclick = () => this.save(button.dataset.save);
  }

  sliders() {
    const { slider } = this.figure;
    if (!slider) return [];
    const output = element("output", {}, slider.value);
    const input = element("input", { type: "range", min: 1, max: slider.most, value: slider.value });
    input.oninput = () => {
      output.value = slider.value = input.valueAsNumber;
      this.view?.signal(slider.signal, slider.value).runAsync();
    };
    return [element("label", { className: "control" }, slider.label, input, output)];
  }

  /** Fills the selectors, and returns the rows that they leave, by table. The rules are those of `Choice`. */
  select() {
    let kept = Object.values(this.figure.tables).map((place) => whole(tables[place]));
    let offering = kept;
    this.figure.choices.forEach((choice, i) => {
      const options = optionsOf(offering, choice);
      let chosen = this.wanted[i]?.filter((value) => options.includes(value));
      if (!chosen || (!chosen.length && this.wanted[i].length)) chosen = options.slice(0, choice.first ?? Infinity);
      this.selectors[i].offer(options, chosen);
      this.selectors[i].node.hidden = options.every((option) => option === "");
      kept = kept.map((subset) => keep(subset, choice, chosen));
      if (!choice.several) offering = offering.map((subset) => keep(subset, choice, chosen));
    });
    return Object.keys(this.figure.tables).map((name, i) => ({ name, values: records(kept[i]) }));
  }

  async draw() {
    const { mode, slider } = this.figure;
    const spec = { description: this.figure.title, ...structuredClone(this.figure.spec) };
    const data = this.select();
    if (mode === "vega") spec.data = [...data, ...(spec.data ?? [])];
    else spec.datasets = { ...spec.datasets, ...Object.fromEntries(data.map(({ name, values }) => [name, values])) };
    if (slider) spec.signals.find(({ name }) => name === slider.signal).value = slider.value;
    const frame = this.node.querySelector(".chart");
    frame.style.minHeight = `${frame.offsetHeight}px`; // the page must not jump while the frame is empty
    this.view?.finalize();
    ({ view: this.view } = await vegaEmbed(frame, spec, { mode, config: theme, renderer: "svg", actions: false }));
    frame.style.minHeight = "";
  }

  redraw() {
    this.node.dataset.state = "drawing";
    this.drawing = this.drawing.then(() => this.draw()).then(
      () => (this.node.dataset.state = "drawn"),
      (error) => {
        this.node.dataset.state = "failed";
        this.node.querySelector(".chart").textContent = `This chart could not be drawn: ${error.message}`;
        console.error(error);
      },
    );
    return this.drawing;
  }

  async save(type) {
    const href = await this.view.toImageURL(type, type === "png" ? 3 : 1);
    element("a", { href, download: `${this.figure.title || "figure"}.${type}` }).click();
  }
}

// One chart at a time, from the top, so that the page can be read and scrolled meanwhile.
async function drawVisible() {
  for (const node of document.querySelectorAll("[data-figure]")) {
    if (node.dataset.state || node.closest("[hidden]")) continue;
    await new Chart(node).redraw();
    await new Promise((resume) => setTimeout(resume));
  }
}

function show(tab) {
  for (const part of document.querySelectorAll("[data-tab]")) part.hidden = part.dataset.tab !== tab;
  for (const button of document.querySelectorAll("[data-show]")) button.ariaPressed = button.dataset.show === tab;
  const datasets = document.getElementById("datasets");
  if (datasets.getBoundingClientRect().top < 0) datasets.scrollIntoView();
  return drawVisible();
}

function markPlace() {
  const passed = [...document.querySelectorAll("section")].filter(
    (section) => section.offsetParent && section.getBoundingClientRect().top < 120,
  );
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${passed.at(-1)?.id}` || null;
}

for (const button of document.querySelectorAll("[data-show]")) button.onclick = () => show(button.dataset.show);
addEventListener("scroll", markPlace, { passive: true });
markPlace();

const linked = document.getElementById(location.hash.slice(1));
await show(linked?.closest("[data-tab]")?.dataset.tab ?? "1");
linked?.scrollIntoView();
