// Users' text enters the page only through textContent.
const ROWS_SHOWN = 500;
const RAMP = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]]; // viridis
const byId = (id) => document.getElementById(id);

function format(value) {
  if (Number.isNaN(value)) return "";
  const isLong = Math.abs(value) >= 1e4 && Math.abs(value) < 1e15;
  return String(isLong ? Math.round(value) : Number(value.toPrecision(4)));
}

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function extent(values) {
  const finite = values.filter(Number.isFinite);
  return [finite.reduce((a, b) => Math.min(a, b), Infinity), finite.reduce((a, b) => Math.max(a, b), -Infinity)];
}

function shade(share) {
  const step = Math.min(RAMP.length - 2, Math.floor(share * (RAMP.length - 1)));
  const rest = share * (RAMP.length - 1) - step;
  return `rgb(${RAMP[step].map((low, c) => Math.round(low + rest * (RAMP[step + 1][c] - low)))})`;
}

// Fills in the legend, and returns each row's colour and what to say of it.
function colourScheme() {
  if (!data.colour) return () => [data.palette[0], ""];
  const { title, values, groups } = data.colour;
  const key = (colour, text) => {
    const entry = add(byId("legend"), "span");
    add(entry, "i").style.background = colour;
    entry.append(text);
  };
  add(byId("legend"), "span", title);
  if (groups) {
    const of = (g) => data.palette[g] ?? `hsl(${(g * 137.5) % 360} 55% ${35 + (g % 3) * 15}%)`;
    groups.slice(0, 50).forEach((name, g) => key(of(g), name));
    return (i) => (values[i] < 0 ? [data.noValue, ""] : [of(values[i]), groups[values[i]]]);
  }
  const [low, high] = extent(values);
  for (const share of [0, 0.25, 0.5, 0.75, 1]) key(shade(share), format(low + share * (high - low)));
  return (i) => [Number.isFinite(values[i]) ? shade((values[i] - low) / (high - low || 1)) : data.noValue, format(values[i])];
}

const colourOf = colourScheme();
const points = data.tables.filter((table) => table.mark).flatMap((table) =>
  table.rows.map((row, i) => {
    const [colour, note] = table.mark === "dot" ? colourOf(i) : ["#222", table.title];
    return { row, colour, mark: table.mark, text: table.labels[i] + (note ? ` (${note})` : "") };
  }));

function drawMap() {
  const canvas = byId("map");
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const [across, up] = [byId("across").selectedIndex, byId("up").selectedIndex];
  const [[left, right], [bottom, top]] = [across, up].map((axis) => extent(points.map((p) => p.row[axis])));
  const scale = 0.88 / Math.max((right - left) / width, (top - bottom) / height, Number.MIN_VALUE);
  const toX = (value) => width / 2 + (value - (left + right) / 2) * scale;
  const toY = (value) => height / 2 - (value - (bottom + top) / 2) * scale;
  pen.fillStyle = "#ddd";
  pen.fillRect(toX(0), 0, 1, height);
  pen.fillRect(0, toY(0), width, 1);
  const radius = Math.max(1, Math.min(4.5, 18 / points.length ** 0.25));
  pen.globalAlpha = points.length > 5000 ? 0.45 : 0.85;
  for (const point of points) {
    const [x, y] = ([point.x, point.y] = [toX(point.row[across]), toY(point.row[up])]);
    pen.fillStyle = point.colour;
    pen.beginPath();
    if (point.mark === "dot") pen.arc(x, y, radius, 0, 2 * Math.PI);
    else if (point.mark === "square") pen.rect(x - 5, y - 5, 10, 10);
    else for (const [dx, dy] of [[0, -7], [6, 5], [-6, 5]]) pen.lineTo(x + dx, y + dy);
    pen.fill();
  }
}

function showNearest(event) {
  const box = byId("map").getBoundingClientRect();
  const gap = (p) => Math.hypot(p.x - event.clientX + box.left, p.y - event.clientY + box.top);
  const nearest = points.reduce((a, b) => (gap(b) < gap(a) ? b : a));
  const tip = byId("tip");
  tip.hidden = gap(nearest) > 14;
  tip.textContent = nearest.text;
  tip.style.left = `${event.clientX + 12}px`;
  tip.style.top = `${event.clientY - 26}px`;
}

function addTable({ title, labels, columns, rows }) {
  const section = add(byId("tables"), "details");
  section.open = title === "Eigenvalues";
  add(section, "summary", rows.length > ROWS_SHOWN ? `${title} (the first ${ROWS_SHOWN} of ${rows.length}, as sorted)` : title);
  const table = add(add(section, "div"), "table");
  const header = add(add(table, "thead"), "tr");
  const body = add(table, "tbody");
  const order = rows.map((_, i) => i);
  const fill = () => {
    body.replaceChildren();
    for (const i of order.slice(0, ROWS_SHOWN)) {
      const line = add(body, "tr");
      for (const text of [labels[i], ...rows[i].map(format)]) add(line, "td", text);
    }
  };
  const collator = new Intl.Collator(undefined, { numeric: true });
  ["label", ...columns].forEach((name, column) => {
    const cell = add(header, "th");
    add(cell, "button", name);
    cell.onclick = () => {
      const sign = cell.getAttribute("aria-sort") === "descending" ? 1 : -1;
      for (const other of header.children) other.removeAttribute("aria-sort");
      cell.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const key = (i) => (Number.isNaN(rows[i][column - 1]) ? sign * Number.MAX_VALUE : rows[i][column - 1]);
      order.sort((a, b) => sign * (column ? key(a) - key(b) : collator.compare(labels[a], labels[b])));
      fill();
    };
  });
  fill();
}

["across", "up"].forEach((id, axis) => {
  for (const title of data.axes) add(byId(id), "option", title);
  byId(id).selectedIndex = Math.min(axis, data.axes.length - 1);
  byId(id).onchange = drawMap;
});
byId("map").onpointermove = showNearest;
byId("map").onpointerleave = () => (byId("tip").hidden = true);
window.onresize = drawMap;
data.tables.forEach(addTable);
drawMap();
