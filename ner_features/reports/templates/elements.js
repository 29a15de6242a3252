// The small pieces that the report's other scripts build with.
const settings = pageData("settings");
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const some = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const groupOf = (type) => settings.groups[type.toUpperCase()] ?? "others";
const typeName = (type) => settings.typeNames[type.toUpperCase()] ?? type;

/** Strings among the children become text nodes, so articles' text is never read as HTML. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const small = (text) => element("small", {}, text);
const tally = (count) => small(number(count));
const chip = (text, count) => element("span", { className: "chip" }, text, tally(count));

function entityButton(entity, ...more) {
  const button = element("button", { className: `entity ${entity.group}`, title: typeName(entity.type) }, element("span", {}, entity.name), ...more);
  button.dataset.entity = entity.place;
  return button;
}

function quotation({ pieces, day, source, url }) {
  const marked = pieces.map((piece) => {
    if (typeof piece === "string") return piece;
    const [text, type, isOwn] = piece;
    return element("mark", { className: `${groupOf(type)}${isOwn ? " own" : ""}` }, text, small(typeName(type)));
  });
  const caption = [day, source].filter(Boolean).join(" · ");
  const link = /^https?:\/\//i.test(url) && element("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, caption || "article");
  return element("figure", {}, element("blockquote", {}, ...marked), element("figcaption", {}, link || caption));
}
