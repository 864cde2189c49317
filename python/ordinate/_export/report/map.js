const SYMBOLS = ["circle", "square", "diamond", "cross", "x", "circle-open", "square-open", "diamond-open"];
const MARKS = { category: "square-open", "supplementary row": "diamond-open", species: "x" };
const MOST_NAMES = 300;
const rows = tableNamed("coordinates");
const names = rows ? data.labels[rows.labels] : [];

// A column as groups: their names, and each row's place among them or -1. Null if they are too many.
function groupsOf(column, most) {
  const values = numbersOf(column);
  if (column.groups) return column.groups.length > most ? null : { legend: column.legend, places: values };
  const known = new Set();
  for (const value of values) if (!Number.isNaN(value) && known.add(value).size > most) return null;
  const sorted = [...known].sort((a, b) => a - b);
  return { legend: sorted.map(String), places: values.map((value) => sorted.indexOf(value)) };
}

function valuesOf(column, axes) {
  if (column.array !== undefined) return numbersOf(column);
  const parts = [...new Set(axes)].map((axis) => columnOf(tableNamed("cos2"), axis));
  return parts[0].map((_, i) => parts.reduce((sum, part) => sum + part[i], 0));
}

// Some rows of a table, on two axes or three. On one, they are spread out in their order.
function points(holder, members, axes, more) {
  const inOrder = members.map((i) => (holder === rows ? i + 1 : 0));
  const [x, y = inOrder, z] = axes.map((axis) => columnOf(holder, axis)).map((all) => Float64Array.from(members, (i) => all[i]));
  const type = z ? "scatter3d" : names.length > 2000 ? "scattergl" : "scatter";
  return { type, x, y, z, mode: "markers", hoverinfo: "text", textposition: "top center", ...more };
}

// The rows in sets that a click on the legend hides, each with its colour or colours.
function colourSets(color, values) {
  const all = range(names.length);
  if (!color) return [{ members: all, marker: { color: data.look.plain } }];
  const hasValue = (i) => (color.groups ? values[i] >= 0 : Number.isFinite(values[i]));
  const sets = [{ members: all.filter((i) => !hasValue(i)), name: "(missing)", marker: { color: data.look.noValue } }];
  const members = all.filter(hasValue);
  if (!color.groups) {
    const colorbar = { title: { text: asText(color.title), side: "right" }, len: 0.45, y: 0, yanchor: "bottom", thickness: 14 };
    sets.push({ members, marker: { color: members.map((i) => values[i]), colorscale: color.scale ?? "Viridis", colorbar } });
  } else if (color.groups.length > data.look.mostGroups) {
    sets.push({ members, marker: { color: members.map((i) => color.colours[values[i]]) } });
  } else {
    const groups = color.legend.map((name, g) => ({ members: [], name, marker: { color: color.colours[g] } }));
    for (const i of members) groups[values[i]].members.push(i);
    sets.push(...groups);
  }
  return sets.filter((set) => set.members.length);
}

function rowTraces({ axes, color, shape, hasNames }) {
  const values = color && valuesOf(color, axes);
  const shapes = shape && groupsOf(shape, SYMBOLS.length);
  const size = Math.max(2.5, Math.min(9, 40 / names.length ** 0.27)) * (axes.length > 2 ? 0.65 : 1);
  const said = (column, own) => {
    const title = column && `<br>${asText(column.title)}: `;
    return (i) => (column ? title + (column.groups ? asText(column.groups[own[i]] ?? "") : format(own[i])) : "");
  };
  const [colourOf, shapeOf] = [said(color, values), said(shape === color ? null : shape, shape && numbersOf(shape))];
  const traces = colourSets(color, values).map(({ members, name, marker }) => {
    const symbol = shapes ? members.map((i) => SYMBOLS[shapes.places[i]] ?? "circle") : "circle";
    return points(rows, members, axes, {
      name: asText(name ?? ""),
      showlegend: false,
      legendgroup: name,
      marker: { ...marker, size, symbol, opacity: names.length > 5000 ? 0.55 : 0.9 },
      hovertext: members.map((i) => asText(names[i]) + colourOf(i) + shapeOf(i)),
      ...(hasNames && { mode: "markers+text", text: members.map((i) => asText(names[i])), textfont: { size: 10, color: "#666" } }),
    });
  });
  // The legend's own marks are all of one size and shape.
  const key = (name, marker, more) => ({ type: axes.length > 2 ? "scatter3d" : "scatter", x: [null], y: [null], z: [null], mode: "markers", name, marker: { size: 9, ...marker }, ...more });
  const heading = (column, number) => number === 0 && { legendgrouptitle: { text: asText(column.title) } };
  const colourKeys = traces.filter((trace) => trace.legendgroup !== undefined)
    .map((trace, g) => key(trace.name, { color: trace.marker.color }, { legendgroup: trace.legendgroup, ...heading(color, g) }));
  const shapeKeys = (shapes?.legend ?? []).map((name, g) => key(asText(name), { color: "#555", symbol: SYMBOLS[g] }, { legendgroup: "\0shape", ...heading(shape, g) }));
  return [...traces, ...colourKeys, ...shapeKeys];
}

function labelled(holder, members, axes, name, marker) {
  const text = members.map((i) => asText(data.labels[holder.labels][i]));
  const mode = members.length <= 60 ? "markers+text" : "markers";
  return points(holder, members, axes, { name, mode, text, marker: { color: "#333", line: { width: 1.5 }, ...marker } });
}

function foundTraces({ axes, search, hasNames }) {
  const wanted = search.trim().toLowerCase();
  const found = (wanted ? [rows, ...data.marks] : []).map((holder) => {
    const labels = data.labels[holder.labels];
    return [holder, range(labels.length).filter((i) => labels[i].toLowerCase().includes(wanted))];
  });
  byId("found").textContent = wanted && `${found.reduce((sum, [, members]) => sum + members.length, 0).toLocaleString("en")} found`;
  const ring = { symbol: "circle-open", size: axes.length > 2 ? 10 : 18, color: "#d00", line: { width: 2 } };
  return found.filter(([, members]) => members.length)
    .map(([holder, members]) => ({ ...labelled(holder, members.slice(0, 5000), axes, "found", ring), showlegend: false, ...((hasNames || holder !== rows) && { mode: "markers" }) }));
}

function drawMap(chosen) {
  const { axes } = chosen;
  const marks = data.marks.map((own) =>
    labelled(own, range(data.labels[own.labels].length), axes, own.kind, { symbol: MARKS[own.kind], size: axes.length > 2 ? 5 : 10 }));
  const [xaxis, yaxis, zaxis] = axes.map((axis) => axisOf(axis));
  const frame = zaxis ? { scene: { xaxis, yaxis, zaxis, aspectmode: "data" } } : { xaxis, yaxis: yaxis ? { ...yaxis, scaleanchor: "x" } : { title: { text: "Row" } } };
  // A zoom lasts until the axes change.
  const layout = { ...frame, uirevision: String(axes), legend: { tracegroupgap: 0, uirevision: chosen.color?.title ?? "" }, showlegend: true };
  return draw("map", [...rowTraces(chosen), ...marks, ...foundTraces(chosen)], layout);
}
