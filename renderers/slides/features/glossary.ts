// What the elements and attributes of DrawingML mean. One that is not listed is still a feature, and can explain what
// the element around it can.
import type { FaultKind } from '../../../harness/model/features.js';
import { EXPLAINS } from '../../features.js';

export type Unit = 'emu' | 'points' | 'percent' | 'angle';

export interface Term {
  meaning?: string;
  explains?: readonly FaultKind[];
  unit?: Unit;
  /** The value that applies where the file gives none. Without this, it is 0, false or "none". */
  usual?: string;
}

const term = (meaning: string, explains?: readonly FaultKind[], unit?: Unit, usual?: string): Term => ({
  meaning,
  explains,
  unit,
  usual,
});
const side = (name: string, usual: string): Term =>
  term(`with their own ${name} inset`, ['across', 'wrap'], 'emu', usual);
const end = (name: string): Term => term(`with their own ${name} inset`, ['baseline', 'down'], 'emu', '45720');
const VERTICAL = ['lost-text', 'letters', 'down', 'across', 'wrap', 'wording', 'extra-text'] as const;
const CELLS = ['outline', 'fill', 'form', 'across', 'down', 'wrap', 'extra-text'] as const;
const PLOT = ['missing', 'form'] as const;

/** They draw nothing, or are read with the element that holds them. */
export const UNSEEN = new Set(
  `lang altLang dirty err smtClean smtId noProof bmk kumimoji normalizeH id embed link uri panose pitchFamily charset
  defTabSz eaLnBrk latinLnBrk hangingPunct fontAlgn rtlCol fromWordArt forceAA compatLnSpc spcFirstLastPara cstate dpi
  rotWithShape bwMode lastClr tooltip action extLst defRPr useLocalDpi gsLst pathLst gdLst ahLst cxnLst rect pt avLst
  moveTo lnTo close stretch`.split(/\s+/),
);

export const GLOSSARY: Record<string, Term> = {
  'p:pic': term('', EXPLAINS.presence),
  'p:cxnSp': term('that are connectors', ['missing', 'form', 'outline']),
  'p:grpSp': term('in a group', ['missing', 'place', 'down', 'across']),
  'p:ph': term('that are placeholders', [...EXPLAINS.presence, 'weight']),
  'p:sldLayout': term("on the slide's layout", EXPLAINS.presence),
  'p:sldMaster': term("on the slide's master", EXPLAINS.presence),
  'mc:AlternateContent': term('that are saved in alternative forms', EXPLAINS.presence),
  'p:oleObj': term('from another program, with a saved picture', PLOT),
  'dgm:relIds': term('', EXPLAINS.presence),
  'p:bg': term('that are not white', ['fill', 'picture']),
  'p:bgRef': term('that come from the theme', ['fill', 'picture']),

  'a:xfrm': term('that inherit their place and size', EXPLAINS.place),
  'a:xfrm@rot': term('that are rotated', EXPLAINS.turn, 'angle'),
  'a:xfrm@flipH': term('that are flipped horizontally', EXPLAINS.turn),
  'a:xfrm@flipV': term('that are flipped vertically', EXPLAINS.turn),
  'a:chOff': term('in a group with its own origin', EXPLAINS.place),
  'a:chExt': term('in a group that scales them', [...EXPLAINS.place, 'wrap']),
  'a:prstGeom@prst': term('with a preset geometry', [...EXPLAINS.form, 'across', 'wrap'], undefined, 'rect'),
  'a:gd': term('with an adjusted geometry', ['form', 'outline']),
  'a:custGeom': term('with a custom geometry', EXPLAINS.form),
  'a:arcTo': term('whose path has an arc'),

  'p:style/a:fillRef': term('that take their fill from the theme', EXPLAINS.fill),
  'p:style/a:lnRef': term('that take their outline from the theme', EXPLAINS.outline),
  'p:style/a:effectRef': term('that take their effects from the theme', EXPLAINS.effect),
  'p:style/a:fontRef': term("that take their colour from the shape's style", EXPLAINS.ink),
  'a:noFill': term('with no fill', ['overflow', 'fill', 'outline']),
  'a:solidFill': term('with a solid fill'),
  'a:gradFill': term('with a gradient'),
  'a:pattFill': term('with a pattern'),
  'a:grpFill': term("that take their group's fill", EXPLAINS.fill),
  'a:blipFill': term('that are filled with a picture', EXPLAINS.picture),
  'a:lin@ang': term("whose gradient's direction is set", undefined, 'angle'),
  'a:path': term('with a gradient from a centre'),
  'a:blip': term('with a picture'),
  'a:srcRect': term('that are cropped'),
  'a:fillRect': term('whose picture is stretched past or short of their edges'),
  'a:tile': term('with a tiled picture'),
  'a:alphaModFix': term('with a translucent picture'),
  'a:duotone': term('with a picture that is recoloured in two tones'),
  'a:schemeClr': term('with a colour of the theme'),
  'a:alpha': term('with a translucent colour', undefined, 'percent', '100000'),
  'a:lumMod': term('with a colour whose lightness is scaled', undefined, 'percent', '100000'),
  'a:lumOff': term('with a colour whose lightness is raised', undefined, 'percent'),
  'a:satMod': term('with a colour whose saturation is scaled', undefined, 'percent', '100000'),
  'a:tint': term('with a colour that is mixed with white', undefined, 'percent', '100000'),
  'a:shade': term('with a colour that is mixed with black', undefined, 'percent', '100000'),

  'a:ln': term('with an outline'),
  'a:ln@w': term("whose outline's width is set", ['outline', 'form'], 'emu'),
  'a:ln@cap': term("whose outline's ends are shaped", ['outline'], undefined, 'flat'),
  'a:ln@cmpd': term('with a double or triple outline', ['outline'], undefined, 'sng'),
  'a:ln@algn': term('whose outline lies inside', ['outline'], undefined, 'ctr'),
  'a:prstDash': term('with a dashed outline', ['outline', 'form'], undefined, 'solid'),
  'a:headEnd': term('with an arrowhead at their start', ['outline', 'form']),
  'a:tailEnd': term('with an arrowhead at their end', ['outline', 'form']),
  'a:outerShdw': term('with a shadow'),
  'a:innerShdw': term('with an inner shadow', ['outline', 'fill', 'form']),
  'a:glow': term('with a glow'),
  'a:softEdge': term('with soft edges', ['outline', 'form', 'picture']),
  'a:reflection': term('with a reflection'),

  'a:tbl': term('', [...EXPLAINS.presence, 'place', 'form', 'outline']),
  'a:tableStyleId': term('that take their look from a table style', [
    'fill',
    'outline',
    'stroke',
    'ink',
    'weight',
    'form',
  ]),
  'a:tc@gridSpan': term('with cells that span columns', CELLS, undefined, '1'),
  'a:tc@rowSpan': term('with cells that span rows', CELLS, undefined, '1'),
  'a:tcPr@anchor': term('that are anchored in their cell', EXPLAINS.anchor, undefined, 't'),
  'a:tcPr@vert': term('that run vertically in their cell', VERTICAL, undefined, 'horz'),
  'a:tcPr@marL': side('left', '91440'),
  'a:tcPr@marR': side('right', '91440'),
  'a:tcPr@marT': end('top'),
  'a:tcPr@marB': end('bottom'),
  'c:chart': term('', PLOT),
  'c:barDir': term('whose bars have this direction', PLOT),
  'c:grouping': term('whose series are grouped this way', ['form'], undefined, 'standard'),

  'a:bodyPr@anchor': term('that are anchored in their box', EXPLAINS.anchor, undefined, 't'),
  'a:bodyPr@anchorCtr': term('that are centred as a block', ['across']),
  'a:bodyPr@wrap': term('that do not wrap', ['wrap', 'across'], undefined, 'square'),
  'a:bodyPr@vert': term('that run vertically', VERTICAL, undefined, 'horz'),
  'a:bodyPr@rot': term('that are rotated in their box', VERTICAL, 'angle'),
  'a:bodyPr@numCol': term('in columns', ['wrap', 'across', 'paragraph-gap', 'down'], undefined, '1'),
  'a:bodyPr@vertOverflow': term('that are cut off at the end of their box', ['extra-text'], undefined, 'overflow'),
  'a:bodyPr@horzOverflow': term('that are cut off at the side of their box', ['extra-text'], undefined, 'overflow'),
  'a:bodyPr@lIns': side('left', '91440'),
  'a:bodyPr@rIns': side('right', '91440'),
  'a:bodyPr@tIns': end('top'),
  'a:bodyPr@bIns': end('bottom'),
  'a:noAutofit': { explains: [] },
  'a:spAutoFit': term('whose box grows to fit them', ['down']),
  'a:normAutofit': term('that shrink to fit their box', ['size']),
  'a:normAutofit@fontScale': term('that were shrunk to fit their box', ['size'], 'percent', '100000'),
  'a:normAutofit@lnSpcReduction': term('whose line spacing was shrunk to fit their box', EXPLAINS.lines, 'percent'),
  'a:prstTxWarp@prst': term('that are warped', ['letters', 'lost-text'], undefined, 'textNoShape'),

  'a:pPr@algn': term('that are aligned', ['across'], undefined, 'l'),
  'a:pPr@marL': term('with a left margin', ['across', 'wrap'], 'emu'),
  'a:pPr@marR': term('with a right margin', ['wrap', 'across'], 'emu'),
  'a:pPr@indent': term('with an indented or hanging first line', ['across', 'wrap'], 'emu'),
  'a:pPr@lvl': term('at a deeper level of a list', ['across', 'size', 'bullet']),
  'a:pPr@rtl': term('that run from right to left', ['across', 'wording', 'bullet']),
  'a:lnSpc': term('with a line spacing', EXPLAINS.lines),
  'a:spcBef': term('with space before them', ['paragraph-gap', 'baseline', 'down']),
  'a:spcAft': term('that follow one with space after it', ['paragraph-gap']),
  'a:endParaRPr': term('after an empty paragraph', ['paragraph-gap', 'down']),
  'a:br': term('with a line break', ['wrap', 'leading']),
  'a:tabLst': term('with tab stops', ['across', 'wrap']),
  'a:buNone': { explains: [] },
  'a:buChar': term('with a bullet', EXPLAINS.bullet),
  'a:buAutoNum': term('with a number', EXPLAINS.bullet),
  'a:buBlip': term('with a picture as their bullet', EXPLAINS.bullet),
  'a:buClr': term("whose bullet's colour is set", ['bullet']),
  'a:buFont': term("whose bullet's font is set", ['bullet']),
  'a:buSzPct': term("whose bullet's size is set", ['bullet'], 'percent', '100000'),

  'a:rPr@sz': term('with a font size', ['size'], 'points'),
  'a:rPr@b': term('in bold', ['weight']),
  'a:rPr@i': term('in italics', ['slant']),
  'a:rPr@u': term('that are underlined', ['mark']),
  'a:rPr@strike': term('that are struck through', ['mark'], undefined, 'noStrike'),
  'a:rPr@cap': term('that are set in capitals', ['case', 'size', 'letters']),
  'a:rPr@spc': term('with letter spacing', ['spacing', 'wrap'], 'points'),
  'a:rPr@kern': term('that are kerned from a size on', ['spacing'], 'points'),
  'a:rPr@baseline': term('that are raised or lowered', ['size', 'mark', 'wording'], 'percent'),
  'a:latin': term('in the font #', EXPLAINS.font),
  'a:ea': term('in the East Asian font #', EXPLAINS.font),
  'a:cs': term('in the font # for complex scripts', EXPLAINS.font),
  'a:highlight': term('that are highlighted', ['mark', 'ink', 'letters']),
  'a:hlinkClick': term("that are links, in the theme's link colour and underlined", ['mark', 'ink']),
  'a:fld': term('that are fields', ['wording', 'lost-text']),
  'a14:m': term('that hold an equation', ['lost-text', 'wording', 'letters', 'missing']),
};

export function termOf(name: string): Term {
  return GLOSSARY[name] ?? (/^c:\w+Chart$/.test(name) ? term('of this type', PLOT) : {});
}
