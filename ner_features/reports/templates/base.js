"use strict";

const PALETTE = ["#2563eb", "#ea7a1e", "#10a37f", "#d6336c", "#8b5cf6", "#0ea5c6", "#b59a00", "#64748b", "#a8552b", "#65a30d"];

/** The value embedded by the `data` macro. */
function pageData(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

/** Users' text as a chart label: the twin of page.chart_text. */
function chartText(text) {
  return String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("%{", "&#37;{");
}

/** Draw or redraw a plotly figure, {data, layout}, in the page's colours. */
function drawChart(element, figure) {
  const style = getComputedStyle(document.body);
  const colour = (name) => style.getPropertyValue(name).trim();
  const axis = { automargin: true, gridcolor: colour("--line"), zerolinecolor: colour("--line"), title: { standoff: 10 } };
  const theme = {
    colorway: PALETTE,
    font: { family: style.fontFamily, size: 12, color: colour("--muted") },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    margin: { l: 8, r: 12, t: 8, b: 8 },
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
    hoverlabel: { namelength: -1 },
    xaxis: axis,
    yaxis: axis,
  };
  const layout = { ...figure.layout, template: { layout: theme } };
  return Plotly.react(element, figure.data, layout, { responsive: true, displayModeBar: false });
}

/** What the reader chose in each <select>, by its id. It is kept in the history, for the way Back. */
const choices = { ...history.state?.choices };
const saveChoices = () => history.replaceState({ ...history.state, choices }, "");
addEventListener("hashchange", saveChoices);

/**
 * Put a <select> back as the reader left it, and call `show` when it changes. Give it autocomplete="off":
 * the browser's own restoring comes after our scripts and raises no event, so the page would not follow it.
 */
function onChoice(select, show) {
  if ([...select.options].some((option) => option.value === choices[select.id])) select.value = choices[select.id];
  else delete choices[select.id];
  select.addEventListener("change", () => {
    choices[select.id] = select.value;
    saveChoices();
    show();
  });
}

for (const source of document.querySelectorAll(".chart > script")) {
  drawChart(source.parentElement, JSON.parse(source.textContent));
}
for (const heading of document.querySelectorAll("section[id] > h2")) {
  const link = Object.assign(document.createElement("a"), { href: `#${heading.parentElement.id}`, textContent: heading.textContent });
  document.querySelector("nav").append(link);
}
