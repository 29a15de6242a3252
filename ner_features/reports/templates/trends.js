// Charts over time. Counts come by slice of time, and are added up into the periods of a timeline.
const PERIOD_FORMATS = { day: ["%e %b %Y", "%e %b"], week: ["week of %e %b %Y", "%e %b"], month: ["%b %Y", "%b %Y"], year: ["%Y", "%Y"] };
const DAY = 24 * 3600 * 1000;

const timelineOf = (unit) => settings.timelines.find((timeline) => timeline.unit === unit) ?? settings.timelines[0];
const wholeTicks = (values) => (Math.max(...values) < 6 ? { dtick: 1 } : {});

function byPeriod(timeline, articles, slices = articles.keys()) {
  const values = timeline.starts.map(() => 0);
  [...slices].forEach((slice, place) => {
    const period = timeline.periodOfSlice[slice];
    if (period >= 0) values[period] += articles[place];
  });
  return values;
}

function trendOf(entity, timeline, measure) {
  const [slices, articles] = entity.trend;
  const values = byPeriod(timeline, articles, slices);
  if (measure !== "share") return values;
  return byPeriod(timeline, settings.sliceSizes).map((size, period) => size && values[period] / size);
}

/** Partial periods are hatched, so that a short bar is not taken for a fall. */
function bars(timeline, name, y, color) {
  const shape = timeline.starts.map((_, period) => (timeline.partial[period] ? "/" : ""));
  const pattern = { shape, size: 5, solidity: 0.4, fillmode: "replace", fgcolor: color };
  return { type: "bar", name, x: timeline.starts, y, marker: { color, pattern } };
}

function timeLayout({ unit, starts }, yaxis) {
  const [hoverformat, tickformat] = PERIOD_FORMATS[unit];
  // Left to itself, plotly puts ticks between a few wide bars.
  const step = Math.ceil(starts.length / (innerWidth < 800 ? 4 : 12));
  const ticks = starts.length <= 12 ? { tickvals: starts.filter((_, place) => place % step === 0), tickformat, tickangle: 0 } : {};
  return { barmode: "stack", bargap: 0.15, hovermode: "x unified", xaxis: { type: "date", hoverformat, fixedrange: true, ...ticks }, yaxis: { fixedrange: true, ...yaxis } };
}

function timelineNotes({ unit, starts, partial, isCut }, marking) {
  const which = (period) => (period === "0" ? "first" : "last");
  const notes = Object.entries(partial).map(([period, days]) => `The ${which(period)} ${unit} is partial (${marking}): it has articles ${days}.`);
  return isCut ? [`The latest ${starts.length} ${unit}s are drawn.`, ...notes] : notes;
}

function drawVolume() {
  const timeline = timelineOf(byId("volume-unit").value);
  const data = settings.stacks.map((stack, place) => bars(timeline, chartText(stack.name), byPeriod(timeline, stack.articles), stack.is_rest ? "#a9b3c4" : PALETTE[place]));
  const layout = timeLayout(timeline, wholeTicks(byPeriod(timeline, settings.sliceSizes)));
  byId("volume-note").textContent = timelineNotes(timeline, "hatched").join(" ");
  drawChart(byId("volume"), { data, layout: { ...layout, legend: { traceorder: "normal" } } });
}

function sparkline(values, partial) {
  const most = Math.max(...values) || 1;
  const points = values.map((value, place) => `${(100 * place) / (values.length - 1)},${23 - (21 * value) / most}`);
  const whole = points.filter((_, period) => !partial[period]);
  const foot = (point) => point.replace(/,.*/, ",24");
  const area = whole.length ? `<polygon points="${foot(whole[0])} ${whole.join(" ")} ${foot(whole.at(-1))}"/>` : "";
  const lines = `<polyline class="partial" points="${points.join(" ")}"/><polyline points="${whole.join(" ")}"/>`;
  return `<svg viewBox="0 0 100 24" preserveAspectRatio="none" aria-hidden="true">${area}${lines}</svg>`;
}

function drawSparklines(entities) {
  const timeline = timelineOf(choices.unit);
  const hasTrends = timeline?.starts.length > 1;
  for (const cell of document.querySelectorAll("[data-trend]")) {
    cell.hidden = !hasTrends;
    if (hasTrends) cell.innerHTML = sparkline(trendOf(entities[cell.dataset.trend], timeline, choices.measure), timeline.partial);
  }
  if (!hasTrends) return;
  const lines = `The lines are ${choices.measure === "share" ? "shares of articles" : "articles"} per ${timeline.unit}.`;
  byId("sparkline-note").textContent = [lines, ...timelineNotes(timeline, "dotted")].join(" ");
}

/** Why an entity's trend cannot be drawn, if it cannot. */
function whyNoTrend(entity, timeline) {
  if (!sum(entity.trend[1])) return "No trend: none of its articles has a date.";
  if (timeline.starts.length === 1) return `No trend: the articles on this page are all from one day.`;
  if (!sum(trendOf(entity, timeline))) return `No trend: its articles lie outside the ${timeline.unit}s that are drawn, which begin with ${timeline.starts[0]} and end with ${timeline.starts.at(-1)}.`;
}

/** Unless the reader chose otherwise, a rising name is drawn as it was judged: by share, in short periods. */
function drawTrend(entity) {
  const timeline = timelineOf(choices.unit ?? (entity.isRising && timelineOf()?.unit !== "day" ? "week" : null));
  const measure = choices.measure ?? (entity.isRising ? "share" : "articles");
  if (byId("unit")) [byId("unit").value, byId("measure").value] = [timeline.unit, measure];
  const excuse = whyNoTrend(entity, timeline);
  byId("entity-trend").hidden = Boolean(excuse);
  byId("trend-note").textContent = excuse ?? "";
  if (excuse) return;

  const y = trendOf(entity, timeline, measure);
  const color = getComputedStyle(byId("entity")).getPropertyValue("--kind").trim();
  const layout = timeLayout(timeline, measure === "share" ? { tickformat: ".1~%" } : wholeTicks(y));
  const notes = timelineNotes(timeline, "hatched");
  const undrawn = entity.articles - sum(trendOf(entity, timeline));
  if (undrawn) notes.push(`Not drawn, being undated or outside these ${timeline.unit}s: ${some(undrawn, "article")}.`);
  if (entity.isRising) {
    layout.shapes = [risingBand(timeline, color)];
    notes.unshift(`It rose from ${settings.rising.latest} to ${settings.rising.last} (shaded).`);
  }
  byId("trend-note").textContent = notes.join(" ");
  drawChart(byId("entity-trend"), { data: [bars(timeline, measure, y, color)], layout });
}

/** Behind the periods that hold the rising days. A bar is centred on its period's first day. */
function risingBand({ unit, starts }, fillcolor) {
  const half = ({ day: 1, week: 7, month: 30, year: 365 }[unit] * DAY) / 2;
  const edge = (day, shift) => new Date(Date.parse(starts.findLast((start) => start <= day) ?? starts[0]) + shift).toISOString();
  const [x0, x1] = [edge(settings.rising.latest, -half), edge(settings.rising.last, half)];
  return { type: "rect", x0, x1, yref: "paper", y0: 0, y1: 1, layer: "below", fillcolor, opacity: 0.15, line: { width: 0 } };
}
