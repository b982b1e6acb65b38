// Sorting, filtering and copying. Every page can be read without it.
"use strict";

const MISSING = "–";

function sortBy(heading) {
  const table = heading.closest("table");
  const column = heading.cellIndex;
  const rows = [...table.tBodies[0].rows];
  const text = (row) => row.cells[column].textContent.trim();
  const number = (row) => parseFloat(text(row).replaceAll(",", ""));
  const isNumeric = column > 0 && rows.every((row) => text(row) === MISSING || !isNaN(number(row)));
  const was = heading.getAttribute("aria-sort");
  const descending = was ? was === "ascending" : isNumeric;
  const order = (a, b) => (isNumeric ? number(a) - number(b) : text(a).localeCompare(text(b), "en", { numeric: true }));
  rows.sort((a, b) => (text(a) === MISSING) - (text(b) === MISSING) || (descending ? -1 : 1) * order(a, b) || 0);
  table.tBodies[0].append(...rows);
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
}

function cell(row, name) {
  const headings = [...row.closest("table").tHead.rows[0].cells];
  return row.cells[headings.findIndex((heading) => heading.textContent === name)].textContent;
}

function setUpFilters(form) {
  const rows = [...document.querySelectorAll(".sortable tbody tr")];
  const menus = [...form.querySelectorAll("select")];
  for (const menu of menus) {
    const values = new Set(rows.map((row) => cell(row, menu.name)));
    menu.append(...[...values].sort().map((value) => new Option(value, value)));
  }
  const apply = () => {
    const words = form.elements.Model.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const isNamed = words.every((word) => cell(row, "Model").toLowerCase().includes(word));
      row.hidden = !isNamed || menus.some((menu) => menu.value && menu.value !== cell(row, menu.name));
    }
    for (const board of document.querySelectorAll(".board")) {
      board.hidden = !board.querySelector("tbody tr:not([hidden])");
    }
    form.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} entries`;
  };
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  apply();
}

document.querySelectorAll(".filters").forEach(setUpFilters);
for (const button of document.querySelectorAll(".sortable thead button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
for (const button of document.querySelectorAll(".copy")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = "Copied";
  });
}
