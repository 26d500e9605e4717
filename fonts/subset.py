"""Cuts the corpus fonts from Noto. Usage: python3 fonts/subset.py FOLDER_WITH_THE_SOURCES"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

HERE = Path(__file__).parent
LATIN = [*range(0x20, 0x7F), *range(0xA0, 0x180), *range(0x2010, 0x2027), 0x20AC, 0x2212]
USED_CJK = {ord(c) for f in HERE.parent.glob("scripts/make-*.js") for c in f.read_text("utf-8") if ord(c) >= 0x3000}

CUTS = [
    ("NotoSans-Regular.ttf", "Corpus Sans", "Regular", LATIN),
    ("NotoSans-Bold.ttf", "Corpus Sans", "Bold", LATIN),
    ("NotoSansArabic-Regular.ttf", "Corpus Arabic", "Regular", [0x20, 0x2E, 0x60C, *range(0x621, 0x66A)]),
    ("NotoSansHebrew-Regular.ttf", "Corpus Hebrew", "Regular", [0x20, 0x2D, *range(0x5D0, 0x5EB)]),
    ("NotoSansSC_400Regular.ttf", "Corpus CJK", "Regular", [*range(0x20, 0x7F), *range(0x3041, 0x30FD), *USED_CJK]),
]

for source, family, style, letters in CUTS:
    font = TTFont(Path(sys.argv[1]) / source, recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(hinting=False, name_IDs=[0, 5, 13, 14], notdef_outline=True))
    cutter.populate(unicodes=letters)
    cutter.subset(font)
    # Under a name of its own, a cut never competes with the whole font on a machine that has it.
    postscript = f"{family.replace(' ', '')}-{style}"
    for number, name in {1: family, 2: style, 3: postscript, 4: f"{family} {style}", 6: postscript}.items():
        font["name"].setName(name, number, 3, 1, 0x409)
    font["glyf"].padding = 4  # pdf-lib garbles a font whose glyphs have odd lengths.
    font.save(HERE / f"{postscript}.ttf")
