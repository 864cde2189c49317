// Users' text enters the page only through textContent, and Plotly only through asText.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const range = (count) => Array.from({ length: count }, (_, i) => i);
const tableNamed = (name) => data.tables.find((table) => table.name === name);

// Plotly reads some HTML tags.
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function format(value) {
  if (Number.isNaN(value)) return "";
  const isLong = Math.abs(value) >= 1e4 && Math.abs(value) < 1e15;
  return String(isLong ? Math.round(value) : Number(value.toPrecision(4)));
}

const arrays = [];

// The numbers of a table, or of any other holder of an array, column after column.
function numbersOf({ array }) {
  if (!arrays[array]) {
    const text = atob(byId(`array${array}`).textContent);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    arrays[array] = new Float64Array(bytes.buffer);
  }
  return arrays[array];
}

function columnOf(holder, column) {
  const count = data.labels[holder.labels].length;
  return holder.texts?.[column] ?? numbersOf(holder).subarray(column * count, (column + 1) * count);
}

function draw(id, traces, layout) {
  const shared = { font: { family: "system-ui, sans-serif", size: 13 }, margin: { t: 30, r: 10, b: 50, l: 65 }, hovermode: "closest" };
  const config = {
    responsive: true,
    displaylogo: false,
    showSendToCloud: false,
    typesetMath: false,
    // Without a graphics card, many points take a fifth of the opening time at twice the screen's resolution.
    plotGlPixelRatio: traces.reduce((sum, trace) => sum + (trace.x?.length ?? 0), 0) > 20000 ? devicePixelRatio : 2,
    modeBarButtonsToRemove: ["select2d", "lasso2d"],
    toImageButtonOptions: { filename: id, scale: 3 },
  };
  return Plotly.react(id, traces, { ...shared, ...layout }, config);
}

const axisOf = (axis, more) => ({ title: { text: asText(data.axes[axis]) }, zerolinecolor: "#bbb", gridcolor: "#f0f0f0", ...more });
