"""What the names of layers, groups and blocks suggest. Geometry has the last word."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from netcore.layout.drawing import Shape

Hint = Literal["", "wall", "column", "door", "window", "furniture", "annotation"]

# A stem matches at the start of a word; with `$` it must be the whole word. The first hint that
# matches wins, so `wall-dimensions` is annotation and `curtain wall` a window.
_STEMS: dict[Hint, str] = {
    "annotation": """anno dim$ dims$ dimension bema bemass masskett cota cote$ cotes$ quot maatv
        размер 标注 尺寸 grid axis axes$ achse raster eje$ ejes$ assi$ оси$ ось$ 轴 text tekst
        текст 文字 label legend leyenda note$ notes$ iden$ tag$ tags$ title ttlb cartouche
        plankopf рамка штамп 图框 border sheet defpoints viewport ceiling clng roof""",
    "door": "door tur$ turen$ tuer porte$ portes$ puerta porta$ portas$ deur drzwi dorr двер 门 門",
    "window": """window glaz glass curtain fenster fenetre ventana finestr janela raam$ ramen$
        okna$ okno$ vindu fonster окн окон витраж 窗 幕墙""",
    "furniture": """furn mobel moebel mobili mueble meuble meubel arred meble мебел 家具 equip
        eqpm fixture casework sanit plumb сантех оборуд 洁具 chair desk table$ tables$ sofa
        bed$ beds$ appliance plant tree landscap elec light""",
    "column": "column cols$ pillar stutze stuetze poteau pilar pilastr kolom колонн 柱",
    "wall": """wall wand waende mauer mur$ murs$ muro muur muren$ pared parede paret cloison
        partition tabique scian vaeg vagg стен перегород 墙 牆 壁""",
}


def hint_of(shape: Shape) -> Hint:
    """The suggestion of the most particular name that makes one."""
    return _first_hint((shape.block, shape.origin.layer, *reversed(shape.groups)))


@lru_cache(maxsize=4096)
def _first_hint(names: tuple[str, ...]) -> Hint:
    return next(filter(None, map(hint_in, names)), "")


@lru_cache(maxsize=4096)
def hint_in(name: str) -> Hint:
    own_name = re.split(r"\$\d+\$|\|", name)[-1]  # without the prefix of an external reference
    words = _plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", own_name))
    words = re.sub(r"[\W\d_]+", " ", words)
    return next((hint for hint, pattern in _PATTERNS.items() if pattern.search(words)), "")


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _pattern(stem: str) -> str:
    if unicodedata.east_asian_width(stem[0]) == "W":  # written without spaces
        return stem
    return r"\b" + _plain(stem).replace("$", r"\b")


_PATTERNS = {
    hint: re.compile("|".join(map(_pattern, stems.split()))) for hint, stems in _STEMS.items()
}
