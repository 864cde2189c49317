const columns = [...data.columns, ...(tableNamed("cos2") ? [{ title: "cos²" }] : [])];

function offer(id, titles, selected, none) {
  if (none) add(byId(id), "option", none).value = -1;
  titles.forEach((title, number) => (add(byId(id), "option", title).value = number));
  byId(id).value = selected;
}

["across", "up", "depth"].forEach((id, place) => offer(id, data.axes, data.shown[place] ?? -1, place > 0 && "none"));
for (const id of ["color", "shape"]) {
  const titles = (id === "color" ? columns : data.columns).map((column) => column.title);
  offer(id, titles, titles.indexOf(data[id]), "none");
}
data.columns.forEach((column, number) => {
  const option = byId("shape").options[number + 1];
  option.disabled = !groupsOf(column, SYMBOLS.length);
  if (option.disabled) option.textContent += ` (over ${SYMBOLS.length} values)`;
});
byId("names").checked = names.length <= 25;
byId("names").disabled = names.length > MOST_NAMES;

function chosen() {
  const value = (id) => Number(byId(id).value);
  return {
    axes: [...new Set(["across", "up", "depth"].map(value))].filter((axis) => axis >= 0),
    color: columns[value("color")],
    shape: columns[value("shape")],
    hasNames: byId("names").checked,
    search: byId("search").value,
    count: value("count"),
  };
}

const hasArrows = data.axes.length > 1 && data.arrows.some((own) => numbersOf(own).some(Boolean));
for (const element of document.querySelectorAll(".of-map")) element.hidden = !rows;
byId("scree").parentElement.hidden = !data.scree;
byId("circle").parentElement.hidden = !hasArrows;

// The body is marked as busy until every figure is drawn.
async function redraw(id) {
  document.body.ariaBusy = true;
  if (rows && id !== "count") await drawMap(chosen());
  if (data.scree && !id) await drawScree(data.scree);
  if (hasArrows && [undefined, "across", "up", "depth", "count"].includes(id)) await drawCircle(chosen());
  document.body.ariaBusy = false;
}

document.querySelectorAll("select, input").forEach((control) => (control.oninput = () => redraw(control.id)));
data.tables.forEach(addTable);
redraw();
