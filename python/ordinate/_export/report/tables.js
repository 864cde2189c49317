const ROWS_SHOWN = 500;

function asCsv(header, labels, columns, order) {
  // An apostrophe keeps a spreadsheet from running a label as a formula.
  const formula = new RegExp(data.formula);
  const quoted = (text) => `"${(formula.test(text) ? "'" : "") + text.replaceAll('"', '""')}"`;
  const cell = (value) => (typeof value === "string" ? quoted(value) : Number.isNaN(value) ? "" : value);
  const lines = [header, ...order.map((i) => [labels[i], ...columns.map((column) => column[i])])];
  return lines.map((line) => `${line.map(cell)}\r\n`);
}

function fillTable(section, table) {
  const labels = data.labels[table.labels];
  const columns = table.columns.map((_, j) => columnOf(table, j));
  const header = [table.corner, ...table.columns];
  const order = range(labels.length);

  const tools = add(section, "p");
  add(tools, "button", "Download as CSV").onclick = () => {
    const file = new Blob(["\ufeff", ...asCsv(header, labels, columns, order)], { type: "text/csv" });
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${table.name}.csv` }).click();
  };
  if (labels.length > ROWS_SHOWN) tools.append(` The first ${ROWS_SHOWN} rows are shown, as sorted. The download has all ${labels.length.toLocaleString("en")}.`);
  if (table.width > columns.length) tools.append(` This page has the first ${columns.length} of its ${table.width} columns.`);

  const grid = add(add(section, "div"), "table");
  const [top, body] = [add(add(grid, "thead"), "tr"), add(grid, "tbody")];
  const text = (value, j) => (typeof value === "string" ? value : table.shares.includes(j) && value === value ? `${(100 * value).toFixed(2)}%` : format(value));
  const fill = () => {
    body.replaceChildren();
    for (const i of order.slice(0, ROWS_SHOWN)) {
      const line = add(body, "tr");
      for (const cell of [labels[i], ...columns.map((column, j) => text(column[i], j))]) add(line, "td", cell);
    }
  };
  const collator = new Intl.Collator(undefined, { numeric: true });
  [labels, ...columns].forEach((values, j) => {
    const cell = add(top, "th");
    add(cell, "button", header[j]);
    cell.onclick = () => {
      const sign = cell.getAttribute("aria-sort") === "descending" ? 1 : -1;
      for (const other of top.children) other.removeAttribute("aria-sort");
      cell.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const key = (i) => (Number.isNaN(values[i]) ? sign * Number.MAX_VALUE : values[i]);
      order.sort((a, b) => sign * (typeof values[a] === "string" ? collator.compare(values[a], values[b]) : key(a) - key(b)));
      fill();
    };
  });
  fill();
}

function addTable(table, number) {
  const section = add(byId("tables"), "details");
  section.id = `table-${table.name}`;
  add(section, "summary", table.title);
  section.addEventListener("toggle", () => fillTable(section, table), { once: true });
  section.open = number === 0;
}
