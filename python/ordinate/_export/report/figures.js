function drawScree({ title, is_share: isShare, bars, curves, negative, cuts }) {
  const hovertemplate = `Axis %{x}: %{y:${isShare ? ".2%" : ".4g"}}<extra></extra>`;
  const series = ({ name, axes, heights, colour }, more) =>
    ({ type: "bar", name, showlegend: Boolean(name), x: axes.map(String), y: heights, marker: { color: colour }, hovertemplate, ...more });
  const count = Math.max(...bars.flatMap((own) => own.axes));
  const traces = [
    ...bars.map((own) => series(own)),
    ...curves.map((own) => series(own, { type: "scatter", mode: "lines+markers" })),
    ...(negative ? [series({ axes: ["…"], heights: [null] }), series(negative, { showlegend: false })] : []),
  ];
  // Categories are counted from 0. A cut past the bars is only in the legend.
  const shapes = cuts.map(([kept, rules, colour]) => ({
    type: "line", x0: Math.min(kept, count) - 0.5, x1: Math.min(kept, count) - 0.5, y0: 0, y1: kept <= count ? 1 : 0, yref: "paper",
    line: { color: colour, width: 2, dash: "dash" }, showlegend: true, name: `${kept}: ${rules}`,
  }));
  return draw("scree", traces, {
    barmode: bars.every((own) => own.name) ? "group" : "overlay",
    xaxis: { type: "category", title: { text: "Axis" } },
    yaxis: { title: { text: title }, tickformat: isShare ? "~%" : "", gridcolor: "#f0f0f0" },
    legend: { x: 1, xanchor: "right", y: curves.length ? 0.5 : 1, bgcolor: "#fffc", title: { text: cuts.length ? "Axes kept" : "" } },
    annotations: negative ? [{ text: negative.name, x: 1, xref: "paper", y: 0, yshift: 14, showarrow: false, bgcolor: "#fffc" }] : [],
    showlegend: true,
    shapes,
  });
}

// Labels of arrows that point the same way would cover each other, so each takes the next free line.
function spreadOut(tips) {
  const placed = [];
  for (const tip of tips.toSorted((a, b) => Math.abs(a.y) - Math.abs(b.y))) {
    const isInTheWay = (other) => other.x * tip.x > 0 && Math.abs(other.x - tip.x) < 0.4 && Math.abs(other.line - tip.line) < 0.07;
    for (tip.line = tip.y * 1.03; placed.some(isInTheWay); ) tip.line += tip.y < 0 ? -0.01 : 0.01;
    placed.push(tip);
  }
}

function drawCircle({ axes: [across, up], count }) {
  const sets = data.arrows.map((own) => {
    const [x, y] = [columnOf(own, across), up === undefined ? [] : columnOf(own, up)];
    const length = (j) => Math.hypot(x[j], y[j]) || 0;
    const longest = range(x.length).filter(length).sort((a, b) => length(b) - length(a)).slice(0, count);
    return { ...own, tips: longest.map((j) => ({ x: x[j], y: y[j], short: own.short[j], name: data.labels[own.labels][j] })) };
  });
  const every = sets.flatMap((own) => own.tips);
  spreadOut(every);
  byId("total").textContent = every.length ? `(${sets[0].tips.length} of ${sets[0].total.toLocaleString("en")} shown)` : "(none is known on this plane)";
  const reach = Math.max(1.15, ...every.map((tip) => Math.abs(tip.x) + 0.1 + 0.06 * tip.short.length));
  const traces = sets.flatMap(({ kind, colour, isDashed, tips }) => [
    {
      x: tips.flatMap((tip) => [0, tip.x, null]), y: tips.flatMap((tip) => [0, tip.y, null]),
      mode: "lines+markers", name: kind, showlegend: Boolean(kind), legendgroup: kind, hoverinfo: "text",
      hovertext: tips.flatMap((tip) => ["", `${asText(tip.name)}<br>${format(tip.x)}, ${format(tip.y)}`, ""]),
      line: { color: colour, width: 1.3, dash: isDashed ? "dot" : "solid" },
      marker: { symbol: "arrow", angleref: "previous", size: tips.flatMap(() => [0, 9, 0]), opacity: 1, line: { width: 0 } },
    },
    {
      x: tips.map((tip) => tip.x * 1.03), y: tips.map((tip) => tip.line), text: tips.map((tip) => asText(tip.short)),
      mode: "text", textposition: tips.map((tip) => (tip.x < 0 ? "middle left" : "middle right")), textfont: { color: colour, size: 11 },
      showlegend: false, legendgroup: kind, hoverinfo: "skip", cliponaxis: false,
    },
  ]);
  return draw("circle", traces, {
    xaxis: axisOf(across, { range: [-reach, reach], constrain: "domain", dtick: 0.5 }),
    yaxis: axisOf(up ?? across, { range: [-1.15, 1.15], scaleanchor: "x", constrain: "domain", dtick: 0.5 }),
    shapes: [{ type: "circle", x0: -1, y0: -1, x1: 1, y1: 1, line: { color: "#aaa", width: 1 }, layer: "below" }],
    legend: { orientation: "h", y: 1.06 },
    showlegend: true,
  });
}
