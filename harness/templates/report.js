// Sorts and filters the table of findings, and opens the finding that the address names. The page is whole without it.
"use strict";

function openTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}

function makeSortable(table) {
  const collator = new Intl.Collator("en", { numeric: true });
  for (const header of table.tHead.rows[0].cells) {
    header.addEventListener("click", () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      for (const other of header.parentElement.cells) other.ariaSort = null;
      header.ariaSort = sign > 0 ? "ascending" : "descending";
      const key = (row) => row.cells[header.cellIndex].dataset.key ?? row.cells[header.cellIndex].textContent;
      const body = table.tBodies[0];
      body.append(...[...body.rows].sort((a, b) => sign * collator.compare(key(a), key(b))));
    });
  }
}

// A row has the values of each filter in the data attribute of that name, one to a line.
function makeFilterable(table, form) {
  const rows = [...table.tBodies[0].rows];
  const values = (row, select) => (row.dataset[select.name] ?? "").split("\n").filter((value) => value);
  const selects = [...form.querySelectorAll("select")];
  for (const select of selects) {
    const choices = [...new Set(rows.flatMap((row) => values(row, select)))].sort();
    select.append(...choices.map((choice) => new Option(choice, choice)));
    select.parentElement.hidden = choices.length === 0;
  }
  const filter = () => {
    const text = form.elements.text.value.toLowerCase();
    for (const row of rows) {
      const fits = selects.every((select) => !select.value || values(row, select).includes(select.value));
      row.hidden = !fits || !(row.textContent + row.dataset.file).toLowerCase().includes(text);
    }
    form.elements.shown.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
  filter();
}

const table = document.querySelector("table#findings");
if (table) {
  makeSortable(table);
  makeFilterable(table, document.querySelector("form#filters"));
}
addEventListener("hashchange", openTarget);
openTarget();
