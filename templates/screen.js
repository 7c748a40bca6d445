"use strict";
// Adds sorting, filtering, the names of points and the current section. The page is whole without.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const byName = new Intl.Collator("en", { numeric: true }).compare;

function numberIn(text) {
  const plain = text.replace(/[⁻⁰¹²³⁴-⁹]+/, (power) => "^" + power).normalize("NFKC");
  const found = plain.replaceAll("−", "-").replace(/,(?=\d{3})/g, "").replace(/ ?× ?10\^/, "e")
    .replace("∞", "Infinity").match(/-?(\d*\.?\d+(e[-+]?\d+)?|Infinity)/);
  return found ? Number(found[0]) : NaN;
}

function sortBy(header, rows) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  all("th", header.parentNode).forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const isText = header.classList.contains("text");
  const keyed = rows.map((row) => {
    const text = row.cells[header.cellIndex].textContent;
    return { row, text, value: numberIn(text) };
  });
  // Cells without a number come last in either direction.
  keyed.sort((a, b) => isText ? sign * byName(a.text, b.text)
    : isNaN(a.value) - isNaN(b.value) || sign * (a.value - b.value) || 0);
  rows[0].parentNode.prepend(...keyed.map((one) => one.row));
}

for (const box of all(".table")) {
  const rows = all("tbody tr:not(.total)", box);
  if (rows.length < 5 || box.querySelector(".gap")) continue;
  for (const header of all("thead tr:last-child th", box)) {
    const button = make("button", { textContent: header.textContent });
    button.addEventListener("click", () => sortBy(header, rows));
    header.replaceChildren(button);
  }
  if (!box.classList.contains("long")) continue;
  const input = make("input", { type: "search", placeholder: "Filter rows" });
  const count = make("output"), tools = make("p", { className: "tools" });
  input.setAttribute("aria-label", "Filter " + box.querySelector("b").textContent);
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    const holds = (cell) => cell.textContent.toLowerCase().includes(wanted);
    rows.forEach((row) => { row.hidden = ![...row.cells].some(holds); });
    count.value = wanted && `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
  });
  tools.append(input, count);
  box.querySelector(".scroll").before(tools);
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

const entries = all("nav ol a");
function markCurrentSection() {
  const top = (entry) => document.getElementById(entry.hash.slice(1)).getBoundingClientRect().top;
  const current = entries.findLast((entry) => top(entry) < innerHeight / 4) ?? entries[0];
  entries.forEach((entry) => { entry.ariaCurrent = entry === current ? "location" : null; });
}
addEventListener("scroll", markCurrentSection, { passive: true });
markCurrentSection();
