// Any two outlets side by side.
const NAMES_COMPARED = 10;

function compareOutlets(entities) {
  const outlets = [byId("one-outlet").selectedIndex, byId("other-outlet").selectedIndex];
  const labels = outlets.map((outlet) => settings.outlets[outlet]);
  if (outlets[0] === outlets[1]) {
    byId("two-outlets").replaceChildren(element("p", { className: "note" }, "Choose two different outlets."));
    return;
  }
  const rows = entities.filter((entity) => entity.outlets).map((entity) => {
    const articles = outlets.map((outlet) => entity.outlets[1][entity.outlets[0].indexOf(outlet)] ?? 0);
    return { entity, articles, shares: articles.map((count, side) => count / settings.outletSizes[outlets[side]]) };
  });
  const best = (score) => rows.filter((row) => score(row.shares) > 0).sort((one, other) => score(other.shares) - score(one.shares)).slice(0, NAMES_COMPARED);
  byId("two-outlets").replaceChildren(
    shareTable(`Most ahead in ${labels[0]}`, labels, best(([one, other]) => one - other)),
    shareTable("Most named in both", labels, best((shares) => Math.min(...shares))),
    shareTable(`Most ahead in ${labels[1]}`, labels, best(([one, other]) => other - one)),
  );
}

function shareTable(heading, labels, rows) {
  const most = Math.max(...rows.flatMap((row) => row.shares));
  const shareCell = (share, articles) => {
    const cell = element("td", { className: "number", title: some(articles, "article") }, `${(100 * share).toFixed(1)}%`);
    cell.style.setProperty("--share", `${(100 * share) / most}%`);
    return cell;
  };
  const line = ({ entity, articles, shares }) => element("tr", {}, element("td", {}, entityButton(entity)), ...shares.map((share, side) => shareCell(share, articles[side])));
  const header = element("tr", {}, element("th", {}, "Name"), ...labels.map((label) => element("th", { className: "number" }, label)));
  const table = element("table", { className: "ranking versus" }, element("thead", {}, header), element("tbody", {}, ...rows.map(line)));
  return element("div", {}, element("h4", {}, heading), rows.length ? table : element("p", { className: "note" }, "No name."));
}
