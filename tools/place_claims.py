"""The public lists' places, each as a claim to its names with a weight that is roughly its population."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ner_features.places import name_key
from tools.place_keys import GREEK, WORDS, keys_of

Row = dict[str, Any]
Point = tuple[float, float]

HOME_COUNTRIES, HOME_FACTOR = ("GR", "CY"), 10  # Greek news names a place at home more often than its size suggests.
CAPITAL_FACTOR, OBSCURE_FACTOR = 5, 1 / 3  # An obscure city is a foreign one that the Wikidata list lacks.
PROVINCE_FACTOR = 1 / 10  # Of its country's population per province: news names provinces less often than cities.
# Below these weights a name is as likely to mean something that the lists lack.
LEAST_HOME, LEAST_FOREIGN, LEAST_PROVINCE, LEAST_LATIN = 4_000, 15_000, 100_000, 100_000
HOME_CITY = 200_000  # No foreign city takes a name from a Greek one of this weight (Τρίπολη).
COUNTRY, NEIGHBOURHOOD, LANDMARK = 1e9, 100_000, 50_000
ATHENS = 1175612731  # Who's On First has no population for its neighbourhoods.
SETTLEMENT = re.compile(r"\b(city|town|capital|municipality|comune|commune|settlement)\b")
LANDFORM = re.compile(r"\b(river|mountain|sea|lake|region|peninsula|continent|planet|island|historical country)\b")


@dataclass(frozen=True)
class Claim:
    """A listed place. One without a point is never given out, but can keep a name from a smaller place."""

    names: tuple[str, ...]
    weight: float
    point: Point | None
    wikidata_id: str | None = None
    home: bool = False
    district: bool = False
    island: bool = False


def unit_vector(point: Point) -> np.ndarray:
    latitude, longitude = np.radians(point)
    return np.array([np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)])


def kilometres(one: Point, other: Point) -> float:
    return 6371 * float(np.linalg.norm(unit_vector(one) - unit_vector(other)))


def middle(points: Iterable[Point]) -> Point:
    x, y, z = sum(map(unit_vector, points), np.zeros(3))
    return float(np.degrees(np.arctan2(z, np.hypot(x, y)))), float(np.degrees(np.arctan2(y, x)))


def bare(province: str) -> str:
    words = re.sub(r"\(.*\)", "", province).split()
    return " ".join(word for word in words if word.capitalize() not in WORDS["province_words"].title().split())


def greek_names(city: Row) -> list[str]:
    names = (re.sub(r"\(.*\)", "", name) for name in city["alternatenames"] if not name.isascii())
    return [name for name in names if GREEK.search(name)]


def classes(item: Row) -> str:
    return ";".join(kind.partition(",")[2] for kind in item["instance_of"])


def home_claims(rows: list[Row], world: list[Row]) -> Iterator[Claim]:
    """Who's On First's places of Greece and Cyprus. A region without an id takes Natural Earth's."""
    region_ids = {name_key(bare(row["el"])): row["qid"] for row in world if row["country"] == "GRC"}
    for row in rows:
        weight = NEIGHBOURHOOD if row["parent"] == ATHENS else HOME_FACTOR * (row["population"] or 0)
        if row["type"] in ("localadmin", "campus"):
            weight = max(weight, LEAST_HOME)
        wikidata_id = row["qid"]
        if row["type"] == "region":
            weight = max(weight, HOME_CITY)
            wikidata_id = wikidata_id or min(
                (region_ids[k] for k in keys_of(row["el"]) if k in region_ids), default=None
            )
        if row["type"] != "country":
            district = row["type"] in ("region", "localadmin")
            yield Claim((*row["el"], row["name"]), weight, (row["lat"], row["lon"]), wikidata_id, True, district)


def city_of(item: Row, cities_named: dict[str, list[Row]], countries: list[Row]) -> Row | None:
    """The GeoNames city that a Wikidata item is, where its names and classes leave one."""
    kinds = classes(item)
    by_greek, by_latin = (
        {city["geonameid"]: city for name in item[script] for city in cities_named.get(name_key(name), [])}
        for script in ("el", "en")
    )
    codes = {country["iso"] for country in countries if re.search(rf"(of|in) (the )?{country['name']}\b", kinds)}
    least = 500_000 if "millions" in kinds else 50_000 if "big city" in kinds else 0
    # An English name alone is weak evidence: Troy and Ithaca are also American towns.
    described = codes or least or "capital" in kinds.split(";")
    cities = [
        city
        for city in (by_greek | by_latin if described else by_greek).values()
        if city["population"] >= least and (not codes or city["countrycode"] in codes)
    ]
    cities = [city for city in cities if city["geonameid"] in by_greek and city["geonameid"] in by_latin] or cities
    cities.sort(key=lambda city: -city["population"])
    plain = len(cities) == 1 or (cities and cities[0]["population"] > 2 * cities[1]["population"])
    return cities[0] if plain else None


def city_claims(cities: list[Row], items: list[Row], countries: list[Row]) -> Iterator[Claim]:
    """GeoNames' cities, with Wikidata's Greek names and ids, and the large cities that could not be matched."""
    capitals = {(country["iso"], country["capital"]) for country in countries}
    cities_named, items_of = defaultdict(list), defaultdict(list)
    for city in cities:
        for key in {name_key(name) for name in (city["name"], *greek_names(city))}:
            cities_named[key].append(city)
    for item in items:
        kinds = classes(item)
        if not SETTLEMENT.search(kinds) or re.search("sovereign state|historical country|^ancient city$", kinds):
            continue
        if found := city_of(item, cities_named, countries):
            items_of[found["geonameid"]].append(item)
        elif "big city" in kinds:
            yield Claim(tuple(item["el"]), 2 * LANDMARK, None, item["qid"])
    for city in cities:
        matched = items_of[city["geonameid"]]
        for sign in ("millions", "big city", "capital"):
            matched = [item for item in matched if sign in classes(item)] or matched
        item = matched[0] if len(matched) == 1 else {"qid": None, "el": [n for each in matched for n in each["el"]]}
        if len(matched) > 1:  # One of the items may be a namesake that GeoNames has no Greek name for.
            namesakes = [other["population"] for other in cities_named[name_key(city["name"])] if other is not city]
            yield Claim(tuple(item["el"]), max(namesakes, default=0), None)
        home = city["countrycode"] in HOME_COUNTRIES
        capital = (city["countrycode"], city["name"]) in capitals
        factor = HOME_FACTOR if home else CAPITAL_FACTOR if capital else 1 if matched else OBSCURE_FACTOR
        names = (city["name"], *greek_names(city), *item["el"])
        yield Claim(names, factor * city["population"], (city["latitude"], city["longitude"]), item["qid"], home)


def world_claims(world: list[Row], items: list[Row], countries: list[Row]) -> Iterator[Claim]:
    """Natural Earth's countries and provinces, and the rivers, seas and regions that have no point."""
    populations = {country["iso3"]: country["population"] for country in countries}
    provinces = Counter(row["country"] for row in world if row["layer"].startswith("admin_1"))
    aliases = {item["qid"]: item["el"] for item in items}
    for row in world:
        point, names = (row["lat"], row["lon"]), (row["el"], row["en"] or "")
        if row["layer"].startswith("admin_0"):
            yield Claim(names, COUNTRY, point, row["qid"])
            yield Claim(tuple(aliases.get(row["qid"], ())), LANDMARK, point, row["qid"])
        elif row["lat"] is None:
            island = row["kind"].lower() == "island"
            yield Claim(names, 0 if island else LANDMARK, None, row["qid"], island=island)
        elif row["country"] not in ("GRC", "CYP"):
            weight = PROVINCE_FACTOR * populations.get(row["country"], 0) / provinces[row["country"]]
            yield Claim((*names, bare(row["el"])), weight, point, row["qid"], district=True)
    for item in items:
        kinds = classes(item)
        island = "island" in kinds.split(";")
        if island or not SETTLEMENT.search(kinds):
            # A Greek district or an island is no rival to the town that shares its name.
            rival = LANDFORM.search(kinds) and not island and "of Greece" not in kinds
            yield Claim(tuple(item["el"]), LANDMARK if rival else 0, None, item["qid"], island=island)


def continent_claims(continents: Iterable[Row], items: list[Row]) -> Iterator[Claim]:
    ids = {name: item["qid"] for item in items if "continent" in classes(item).split(";") for name in item["el"]}
    for row in continents:
        name = next(other["name"] for other in row["alternateNames"] if other.get("lang") == "el")
        yield Claim((name, row["name"]), COUNTRY * 10, (float(row["lat"]), float(row["lng"])), ids.get(name))
