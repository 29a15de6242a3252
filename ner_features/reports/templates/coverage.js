// The search box, and the address. Opening an entity adds #entity=ID to the history, and the page shows what that says.
const RESULTS_SHOWN = 50;
const addressedId = () => new URLSearchParams(location.hash.slice(1)).get("entity");

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const entities = [];
  for (const [place, fields] of await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json()) {
    const entity = (entities[place] ??= { place, group: groupOf(fields.type) });
    Object.assign(entity, fields, { isRising: fields.examples?.some((example) => example.isRising) });
  }
  return entities;
}

/** Say so if the address names an entity that is not here. */
function showMissing(id) {
  byId("missing").hidden = id === null;
  byId("missing-id").textContent = id;
  // Only what looks like an id is put into a command, since anyone may have written the address.
  byId("missing-id").closest("p > span").hidden = !/^[0-9a-f]+$/.test(id);
  if (id !== null) byId("missing").focus();
}

function startSearch(entities) {
  const ranked = entities.filter(Boolean).sort((one, other) => other.articles - one.articles || other.mentions - one.mentions);
  const withId = new Map(ranked.map((entity) => [entity.id, entity]));
  let [typed, found, selected] = [null, [], null];

  function find(text) {
    if (text === typed) return;
    typed = text;
    found = text.trim() ? search(ranked, text, settings.rules) : ranked;
    byId("results").replaceChildren();
    listMore();
  }

  /** Returns the first of the results that it adds. */
  function listMore() {
    const listed = byId("results").children.length;
    const buttons = found.slice(listed, listed + RESULTS_SHOWN).map((entity) => entityButton(entity, small(typeName(entity.type)), tally(entity.articles)));
    byId("results").append(...buttons);
    const shown = listed + buttons.length;
    const count = `${shown < found.length ? `The first ${number(shown)} of ` : ""}${some(found.length, "name")}`;
    byId("result-count").textContent = !found.length ? "No name fits. Try a part of it, in the articles' own alphabet." : typed.trim() ? `${count} found` : `${count}, by articles`;
    byId("more-results").hidden = shown === found.length;
    return buttons[0];
  }

  function select(entity) {
    selected = entity;
    for (const button of byId("results").children) button.ariaCurrent = String(Number(button.dataset.entity) === entity?.place);
    if (entity) showCard(entity, entities);
    else byId("entity").hidden = true;
    showMissing(null);
  }

  /** A run of keystrokes is one step in the history, and so is opening one entity twice. */
  function open(entity, isTyping) {
    const address = entity ? `#entity=${encodeURIComponent(entity.id)}` : "#search";
    const isSameStep = address === location.hash || (isTyping && history.state?.isTyping);
    history[isSameStep ? "replaceState" : "pushState"]({ choices, typed, id: entity?.id, isTyping }, "", address);
    select(entity);
  }

  function focusCard(block) {
    byId("entity").focus({ preventScroll: true });
    if (block) byId("entity").scrollIntoView({ block });
  }

  function followAddress() {
    const id = addressedId();
    // A link to a section leaves the card as it is. The browser scrolls by itself only to where the reader has been.
    const isNew = history.state?.typed === undefined;
    if (isNew) history.replaceState({ choices, typed: typed ?? "", id: id ?? selected?.id }, "");
    find((byId("query").value = history.state.typed));
    select(id === null ? (withId.get(history.state.id) ?? found[0]) : withId.get(id));
    if (id === null) return;
    if (selected) focusCard(isNew && "start");
    else showMissing(id);
  }

  byId("query").addEventListener("input", () => {
    find(byId("query").value);
    open(found[0], true);
  });
  byId("more-results").addEventListener("click", () => listMore().focus());
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-entity]");
    if (!button) return;
    const isResult = byId("results").contains(button);
    open(entities[button.dataset.entity], false);
    focusCard(isResult ? "nearest" : "start");
  });
  for (const choice of document.querySelectorAll("#trend-choices select")) {
    onChoice(choice, () => {
      drawSparklines(entities);
      drawTrend(selected);
    });
  }
  drawSparklines(entities);
  addEventListener("popstate", followAddress);
  followAddress();
}

async function start() {
  if (byId("volume")) {
    onChoice(byId("volume-unit"), drawVolume);
    drawVolume();
  }
  if (!byId("query")) {
    addEventListener("popstate", () => showMissing(addressedId()));
    showMissing(addressedId());
    return;
  }
  const entities = await unpack(pageData("entities"));
  for (const cell of document.querySelectorAll("[data-rising]")) {
    cell.append(...entities[cell.dataset.rising].examples.filter((example) => example.isRising).slice(0, 1).map(quotation));
  }
  if (byId("two-outlets")) {
    for (const choice of document.querySelectorAll("#side-by-side select")) onChoice(choice, () => compareOutlets(entities));
    compareOutlets(entities);
  }
  startSearch(entities);
}

start();
