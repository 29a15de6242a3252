// The card of one entity.
const COMPANIONS_SHOWN = 8;
const OUTLETS_SHOWN = 6;

function showCard(entity, entities) {
  byId("entity").hidden = false;
  byId("entity").className = `card ${entity.group}`;
  byId("entity-name").replaceChildren(entity.name, small(typeName(entity.type)));
  byId("entity-facts").textContent = `${some(entity.mentions, "mention")} in ${some(entity.articles, "article")} · key: ${entity.key}`;
  byId("entity-details").hidden = !entity.examples;
  byId("entity-elsewhere").hidden = Boolean(entity.examples);
  byId("trend-choices")?.toggleAttribute("hidden", !entity.examples);
  if (!entity.examples) return;
  listVariants(entity);
  const companions = entity.companions.filter(([other]) => entities[other]).slice(0, COMPANIONS_SHOWN);
  byId("entity-companions").replaceChildren(...companions.map(([other, shared]) => entityButton(entities[other], tally(shared))));
  if (byId("entity-outlets")) listOutlets(entity, OUTLETS_SHOWN);
  listExamples(entity);
  drawTrend(entity);
}

function listVariants({ variants, mentions }) {
  const others = mentions - sum(variants.map(([, uses]) => uses));
  const rest = others > 0 ? [small(`and ${some(others, "mention")} in other forms`)] : [];
  byId("entity-variants").replaceChildren(...variants.map(([surface, uses]) => chip(surface, uses)), ...rest);
}

function listOutlets(entity, most) {
  const [outlets, articles] = entity.outlets;
  const ranked = outlets.map((outlet, place) => [outlet, articles[place]]).sort((one, other) => other[1] - one[1] || one[0] - other[0]);
  const list = byId("entity-outlets");
  list.replaceChildren(...ranked.slice(0, most).map(([outlet, count]) => chip(settings.outlets[outlet], count)));
  const unlisted = entity.articles - sum(articles);
  if (ranked.length > most) {
    const showAll = () => {
      listOutlets(entity, ranked.length);
      Object.assign(list, { tabIndex: -1 }).focus();
    };
    list.append(element("button", { className: "chip", onclick: showAll }, `Show all ${number(ranked.length)} outlets`));
  } else if (unlisted) {
    list.append(small(`${some(unlisted, "article")} with no outlet, or one too small for the page`));
  }
}

function listExamples({ examples, isRising }) {
  const group = (heading, chosen) => (chosen.length ? [element("h4", {}, heading), ...chosen.map(quotation)] : []);
  byId("entity-examples").replaceChildren(
    ...group("From the rising days", examples.filter((example) => example.isRising)),
    ...group(isRising ? "Other examples" : "Examples", examples.filter((example) => !example.isRising)),
  );
}
