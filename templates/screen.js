"use strict";
// Adds tools for tables and figures, and helps with finding the way. The page is whole without.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byName = new Intl.Collator("en", { numeric: true }).compare;
const headersOf = (table) => all("thead tr:last-child th", table);
const PRINTED_WIDTH = 51.5; // of the page, in em of the tables' type

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const asTyped = (text) => text.replace(/[⁻⁰¹²³⁴-⁹]+/g, (power) => "^" + power).normalize("NFKC")
  .replaceAll("−", "-").replace(/(?<=\d),(?=\d{3})/g, "").replace(/ ?× ?10\^/g, "e").toLowerCase();

function numberIn(cell) {
  const text = asTyped(cell.dataset.sort ?? cell.textContent).replace("∞", "Infinity");
  if (text === "unsolved") return Infinity;
  const found = text.match(/-?(\d*\.?\d+(e[-+]?\d+)?|Infinity)/);
  return found ? Number(found[0]) : NaN;
}

// `rows` are in the document's order, to which they return when no header is marked.
function sortRows(table, rows) {
  const header = table.querySelector("th[aria-sort]");
  let sorted = rows;
  if (header) {
    const sign = header.ariaSort === "ascending" ? 1 : -1;
    const isText = header.classList.contains("text");
    const keyed = rows.map((row) => {
      const cell = row.cells[header.cellIndex];
      return { row, text: cell.textContent, value: numberIn(cell) };
    });
    // Cells without a number come last in either direction.
    keyed.sort((a, b) => isText ? sign * byName(a.text, b.text)
      : isNaN(a.value) - isNaN(b.value) || sign * (a.value - b.value) || 0);
    sorted = keyed.map((one) => one.row);
  }
  table.tBodies[0].prepend(...sorted);
}

function addSorting(table, rows) {
  for (const header of headersOf(table)) {
    const button = make("button", { title: "Sort up, down, or as at first" }, header.textContent);
    button.addEventListener("click", () => {
      const next = { ascending: "descending", descending: null, null: "ascending" }[header.ariaSort];
      headersOf(table).forEach((one) => { one.ariaSort = one === header ? next : null; });
      sortRows(table, rows);
    });
    header.replaceChildren(button);
  }
}

function filterFor(box, rows) {
  const input = make("input", { type: "search", placeholder: "Filter rows" }), count = make("output");
  input.ariaLabel = "Filter " + box.querySelector("b").textContent;
  function filter() {
    const words = asTyped(input.value).split(/\s+/).filter(Boolean);
    for (const row of rows) {
      const text = asTyped([...row.cells].map((cell) => cell.textContent).join("\t"));
      row.hidden = !words.every((word) => text.includes(word));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    count.value = words.length ? `${shown} of ${rows.length} rows` : "";
  }
  input.addEventListener("input", filter);
  box.addEventListener("change", filter);
  return [input, count];
}

function gapSwitch(table, rows) {
  const others = JSON.parse(table.dataset.gaps), keys = all("th.key", table).length;
  const input = make("input", { type: "checkbox" });
  input.addEventListener("change", () => {
    rows.forEach((row, at) => {
      others[at] = others[at].map((text, column) => {
        const cell = row.cells[keys + column], shown = cell.textContent;
        cell.textContent = text;
        return shown;
      });
    });
    sortRows(table, rows);
  });
  return make("label", {}, input, " Show gaps");
}

// Several naming columns stay side by side if there is room; else the last one covers the others.
function placeKeys(table) {
  const keys = all("th.key", table), widths = keys.map((key) => key.offsetWidth);
  const before = (index) => widths.slice(0, index).reduce((sum, width) => sum + width, 0);
  const fit = before(keys.length) < 0.65 * table.parentNode.clientWidth;
  keys.slice(1).forEach((key, index) => {
    for (const cell of all(`.key:nth-child(${key.cellIndex + 1})`, table)) {
      cell.style.left = fit ? before(index + 1) + "px" : "";
    }
  });
}

for (const box of all(".table")) {
  const table = box.querySelector("table"), rows = all("tbody tr:not(.total)", box);
  new ResizeObserver(() => placeKeys(table)).observe(table.parentNode);
  if (box.querySelector(".gap")) continue;
  if (rows.length >= 4) addSorting(table, rows);
  const tools = box.classList.contains("long") ? filterFor(box, rows) : [];
  if (table.dataset.gaps) tools.splice(1, 0, gapSwitch(table, rows));
  if (tools.length) table.parentNode.before(make("p", { className: "tools" }, ...tools));
}

function withColumns(table, kept) {
  const copy = table.cloneNode(true);
  for (const row of copy.rows) {
    let start = 0;
    for (const cell of [...row.cells]) {
      const end = start + cell.colSpan, span = kept.filter((at) => start <= at && at < end).length;
      if (span) cell.colSpan = span; else cell.remove();
      start = end;
    }
  }
  // A header that is repeated on later pages would lose its buttons.
  all("button", copy).forEach((button) => button.replaceWith(button.textContent));
  copy.className = "part";
  return copy;
}

// Paper does not scroll, so a wide table is printed in parts, each with the naming columns.
function partsOf(table) {
  const headers = headersOf(table), em = parseFloat(getComputedStyle(table).fontSize);
  const keys = all("th.key", table).map((key) => key.cellIndex), parts = [[...keys]];
  const width = (part) => part.reduce((sum, at) => sum + headers[at].offsetWidth / em, 0);
  for (const at of [...headers.keys()].filter((index) => !keys.includes(index))) {
    const last = parts.at(-1);
    if (last.length > keys.length && width([...last, at]) > PRINTED_WIDTH) parts.push([...keys, at]);
    else last.push(at);
  }
  return parts;
}

addEventListener("beforeprint", () => {
  for (const [table, parts] of all(".table table").map((one) => [one, partsOf(one)])) {
    table.after(...parts.map((part) => withColumns(table, part)));
    table.classList.add("is-split");
  }
});
addEventListener("afterprint", () => {
  all(".part").forEach((part) => part.remove());
  all(".is-split").forEach((table) => table.classList.remove("is-split"));
});

for (const figure of all("figure")) {
  const button = make("button", { ariaPressed: "false" }, "Enlarge");
  button.addEventListener("click", () => {
    button.ariaPressed = figure.classList.toggle("enlarged");
    figure.querySelector(".ring")?.remove();
  });
  figure.querySelector(".scroll").after(make("p", { className: "tools enlarge" }, button));
}

for (const box of all("[data-points]")) {
  const points = JSON.parse(box.dataset.points).sort((a, b) => a[1] - b[1]);
  const image = box.querySelector("img"), ring = make("span", { className: "ring" });
  const name = make("output", { value: "Point at a mark, or press ← or →, for its name." });
  const tools = make("p", { className: "tools" });
  let current = -1;
  function show(index) {
    const [, left, top] = points[current = index];
    const names = points.filter((one) => one[1] === left && one[2] === top).map((one) => one[0]);
    const more = names.length > 5 ? ` and ${names.length - 5} more` : "";
    name.value = names.slice(0, 5).join(", ") + more;
    Object.assign(ring.style, { left: left * image.width + "px", top: top * image.height + "px" });
    box.append(ring);
  }
  function showNearest({ offsetX, offsetY }) {
    const distances = points.map(([, left, top]) =>
      Math.hypot(left * image.width - offsetX, top * image.height - offsetY));
    const least = Math.min(...distances);
    if (least < 24) show(distances.indexOf(least));
  }
  image.addEventListener("pointermove", showNearest);
  image.addEventListener("click", showNearest);
  box.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    show(((current < 0 && step < 0 ? 0 : current) + step + points.length) % points.length);
    ring.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  tools.append(name);
  box.after(tools);
}

for (const link of all("a.file")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.getElementById(link.hash.slice(1)).click();
  });
}

const innerLinks = all("a[href^='#']:not(.file)");
innerLinks.forEach((link, index) => {
  link.addEventListener("click", () => history.replaceState({ link: index }, ""));
});
// The browser moves the focus itself after this event, so ours has to wait.
addEventListener("popstate", ({ state }) => {
  setTimeout(() => innerLinks[state?.link]?.focus({ preventScroll: true }));
});

const entries = all("nav ol a");
function markCurrentSection() {
  const top = (entry) => document.getElementById(entry.hash.slice(1)).getBoundingClientRect().top;
  const current = entries.findLast((entry) => top(entry) < innerHeight / 4) ?? entries[0];
  entries.forEach((entry) => { entry.ariaCurrent = entry === current ? "location" : null; });
}
addEventListener("scroll", markCurrentSection, { passive: true });
markCurrentSection();
