"""Which layers hold a drawn network. Names only nominate: the geometry must bear them out."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from netcore.errors import InputError
from netcore.layout.drawing import Shape
from netcore.names import matching, suggestion

from ..writeback import marks

Kind = Literal["", "network", "ways", "rooms", "doors", "aisles"]

_WORDS: dict[Kind, str] = {
    "aisles": """aisle aisles gassen regalgassen allees проходы""",
    "network": """node nodes knoten noeud noeuds nœud nœuds nodo nodos nodi узел узлы 节点""",
    "ways": """segment segments path paths pathways route routes edges kanten weg wege laufwege
        routen chemin chemins trajets parcours ruta rutas rota rotas camino caminos percorsi
        segmentos segmenti путь пути маршрут маршруты сегмент сегменты 路径 路线""",
    "rooms": """room rooms spaces places zones areas corridors raum raume pieces salles salas
        habitaciones stanze locali комнаты помещения 房间""",
    "doors": """door doors portals links connections connectors entrances exits tur turen tueren
        porte portes puertas portas двери 门""",
}
_WHOLE = """network networks graph netz netzwerk wegenetz reseau rete rede netwerk
    сеть граф 网络 路网"""
_SERVICES = """it ict data lan wlan wifi ethernet computer telecom comms cable cables cabling cctv
    elec electric electrical power lighting hvac duct ducts pipe pipes piping plumbing sprinkler
    water gas sewer drainage heating edv daten kabel elektro informatique electrique"""


def _words(name: str) -> list[str]:
    """In lower case and without accents. `A-NetworkPaths_2` is a, network, paths."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    plain = (c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+", "".join(plain).casefold())


_KINDS = {word: kind for kind, words in _WORDS.items() for word in _words(words)}
_SERVICE_WORDS = frozenset(_words(_SERVICES))
_WHOLE_WORDS = frozenset(_words(_WHOLE))


@dataclass(frozen=True)
class Choice:
    """Shapes to read as a network, by their index in the drawing."""

    anything: list[int]
    ways: list[int] = field(default_factory=list)
    """On layers meant for lines, where a loop is a way round and not a node."""
    rooms: list[list[int]] = field(default_factory=list)
    doors: list[list[int]] = field(default_factory=list)
    """Layer by layer, what counts only if the network's own lines reach it."""


@lru_cache(maxsize=4096)
def _kind(name: str) -> Kind:
    words = _words(name)
    kinds = {_KINDS.get(word) for word in words}
    if "aisles" in kinds and not re.search(r"\d$", name):  # "Aisle 3" is a place, not a layer
        return "aisles"
    if "ways" in kinds and "network" not in kinds:
        return "ways"
    if "network" in kinds or _WHOLE_WORDS.intersection(words):
        return "network"
    return "doors" if "doors" in kinds else "rooms" if "rooms" in kinds else ""


@lru_cache(maxsize=4096)
def _placed(groups: tuple[str, ...]) -> tuple[Kind, str]:
    """The kind of layer that a shape is on, and the name that says so."""
    kinds = [(_kind(name), name) for name in groups]
    if aisles := [pair for pair in kinds if pair[0] == "aisles"]:
        return aisles[0]
    if core := [pair for pair in kinds if pair[0] in ("network", "ways")]:
        return core[-1]
    for kind, name in kinds:
        if kind:  # groups such as "Room 1" and "Room 2" are one layer between them
            return kind, re.sub(r"[\W_]*\d.*", "", name) or name
    return "", ""


def is_on_network_layer(shape: Shape) -> bool:
    return _placed(shape.groups)[0] in {"network", "ways"}


@lru_cache(maxsize=4096)
def names_a_layer(name: str) -> bool:
    """Is it what people call a layer, such as `Nodes`, and no name for a place?"""
    words = _words(name)
    if len(words) != 1:
        return bool(words) and all(_kind(word) in {"network", "ways"} for word in words)
    return name.isalpha() and (words[0] in {"rooms", "doors"} or _kind(name) in {"network", "ways"})


def names_a_service(name: str) -> bool:
    return not _SERVICE_WORDS.isdisjoint(_words(name))


def layer_name(shape: Shape) -> str:
    return _placed(shape.groups)[1] or shape.origin.layer


def written(shapes: Sequence[Shape]) -> Choice | None:
    """The layers that floorflow wrote, with whatever has been drawn on them since."""
    ours = [i for i, s in enumerate(shapes) if not s.role and marks.layer_of(s.groups)]
    return Choice(ours) if ours else None


def named(shapes: Sequence[Shape]) -> Choice | None:
    """The layers named for a network, with the rooms and doors beside them."""
    layers = defaultdict(list)
    for index, shape in enumerate(shapes):
        if not shape.role:
            layers[_placed(shape.groups)].append(index)

    def of(wanted: Kind) -> list[list[int]]:
        return [indices for (kind, _), indices in layers.items() if kind == wanted]

    anything, ways = ([i for layer in of(kind) for i in layer] for kind in ("network", "ways"))
    return Choice(anything, ways, of("rooms"), of("doors")) if anything or ways else None


def requested(shapes: Sequence[Shape], patterns: Sequence[str]) -> Choice:
    """The layers that the user named."""
    present = dict.fromkeys(
        name for shape in shapes for name in (*shape.groups, shape.origin.layer)
    )
    present.pop("", None)
    wanted = set()
    for pattern in patterns:
        if not (found := matching(pattern, present)):
            raise InputError(
                f"network_layers names '{pattern}', but no visible layer or group of that name "
                f"holds any shape. {suggestion(pattern, present)}"
            )
        wanted.update(found)
    return _split(shapes, [not wanted.isdisjoint((*s.groups, s.origin.layer)) for s in shapes])


def everything(shapes: Sequence[Shape]) -> Choice:
    return _split(shapes, [True] * len(shapes))


def _split(shapes: Sequence[Shape], wanted: list[bool]) -> Choice:
    choice = Choice([])
    for index, shape in enumerate(shapes):
        kind = _placed(shape.groups)[0]
        if wanted[index] and not shape.role and kind != "aisles":
            (choice.ways if kind == "ways" else choice.anything).append(index)
    return choice


def is_aisle(shape: Shape) -> bool:
    return _placed(shape.groups)[0] == "aisles"
