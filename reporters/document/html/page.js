"use strict";

const darkSystem = matchMedia("(prefers-color-scheme: dark)");

function setUpTheme(button) {
  const root = document.documentElement;
  const isDark = () => (root.className ? root.className === "dark" : darkSystem.matches);
  const announce = () => {
    button.setAttribute("aria-pressed", isDark());
    dispatchEvent(new Event("theme"));
  };
  button.hidden = false;
  button.addEventListener("click", () => {
    root.className = isDark() ? "light" : "dark";
    announce();
  });
  darkSystem.addEventListener("change", announce);
  announce();
}

/** Figures sort from the largest and words from A. Blank figures come last either way. */
function sortBy(table, heading) {
  const body = table.tBodies[0];
  const cell = (row) => row.cells[heading.cellIndex];
  const numeric = heading.classList.contains("figure");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const key = (row) => (numeric ? cell(row).dataset.value : cell(row).textContent);
  const order = numeric ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
  const rows = Array.from(body.rows, (row) => ({ row, key: key(row) }));
  rows.sort((a, b) => !a.key - !b.key || (descending ? -1 : 1) * order(a.key, b.key));
  for (const { row } of rows) body.append(row);
}

function setUpSearch(table) {
  for (const heading of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(table, heading));
    heading.append(button);
  }

  const search = document.createElement("input");
  search.type = "search";
  search.placeholder = `Search ${table.classList[0]}`;
  search.setAttribute("aria-label", search.placeholder);
  const count = document.createElement("output");
  count.className = "faint";
  search.addEventListener("input", () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const rows = [...table.tBodies[0].rows];
    for (const row of rows) {
      const texts = Array.from(row.querySelectorAll("td:not(.figure)"), (cell) => cell.textContent);
      const wholeNames = Array.from(row.querySelectorAll("[title]"), (name) => name.title);
      const text = [...texts, ...wholeNames].join(" ").toLowerCase();
row.hidden = !words.every((word) => text.includes(word));
    }
    count.value = search.value && `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  });
  const tools = document.createElement("p");
  tools.append(search, " ", count);
  table.parentNode.before(tools);
}

setUpTheme(document.getElementById("theme"));
document.querySelectorAll("table.searchable").forEach(setUpSearch);
