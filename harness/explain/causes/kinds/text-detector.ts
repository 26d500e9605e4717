// What the kinds of cause that are about text have in common.
import type { CauseKind } from '../../../model/causes.js';
import type { Face } from '../../../model/trials.js';
import type { PageEvidence } from '../evidence.js';
import {
  type CssFinding,
  type Detector,
  type DetectorContext,
  type Parts,
  propertyFinding,
  setOn,
} from '../finding.js';
import type { Difference, TextStyle } from '../text-styles.js';

/** The same words of two pages. */
export interface TextPair {
  own: Face;
  other: Face;
  /** The original's font size over the candidate's. */
  scale: number;
  words: Difference<string>[];
  /** Their widths or their ink differ by more than size and spacing explain. */
  hasOtherMetrics: boolean;
  hasOtherLetters: boolean;
}

export interface TextDetector extends Detector {
  longhand: string;
  /** The value that the candidate should have, where the difference shows. */
  compare(pair: TextPair): string | false;
  /** What to draw against a screenshot, the usual first. A size and a spacing are solved for instead. */
  alternatives?(families: string[]): string[];
}

type Wording = Parameters<typeof propertyFinding>[2];

/** `word` is given the two values, and "about " where the wanted one is an estimate. */
export function textDetector(
  name: CauseKind,
  rules: Pick<TextDetector, 'compare' | 'alternatives'> & {
    word(found: string, wanted: string, about: string, evidence: PageEvidence, textStyle: TextStyle): Wording;
  },
): TextDetector {
  return {
    ...rules,
    longhand: name,
    reads: [name],
    find: (context) =>
      context.textStyles.flatMap((textStyle) => {
        const value = textStyle.wanted[name];
        if (value === undefined) return [];
        const wording = rules.word(
          context.evidence.dom.style(textStyle.nodes[0])[name],
          value,
          aboutOf(textStyle),
          context.evidence,
          textStyle,
        );
        return textFinding(context, textStyle, [name, name], { value, ...wording });
      }),
  };
}

/** Whether the wanted values were read from an original page's CSS, and not estimated from pixels. */
export const isExact = ({ counterpart }: TextStyle): boolean => counterpart !== undefined;

export const aboutOf = (textStyle: TextStyle): string => (isExact(textStyle) || textStyle.isSure ? '' : 'about ');

export function textFinding(
  { evidence, textStyles }: DetectorContext,
  textStyle: TextStyle,
  [kind, longhand]: [CauseKind, string],
  wording: Wording,
  parts: Parts = ['style', 'position', 'shift'],
): CssFinding {
  const { dom } = evidence;
  const [node] = textStyle.nodes;
  const value = wording.value ?? wording.wanted;
  // Text that could not be matched has no measured style, so it goes with the nodes of the same name and CSS.
  const like = new Set(
    [...dom.nodes.keys()].filter(
      (other) => dom.nodes[other].style === dom.nodes[node].style && dom.name(other) === dom.name(node),
    ),
  );
  for (const other of textStyles.flatMap(({ nodes }) => nodes))
    if (!textStyle.nodes.includes(other)) like.delete(other);
  return propertyFinding(evidence, [kind, node, longhand], {
    nodes: textStyle.nodes,
    faults: ['garbled', 'shape', 'boldness', 'size'],
    trial: value !== undefined && parts.includes('position') ? setOn(textStyle.nodes, { [longhand]: value }) : [],
    explains: (match, owner) => {
      const piece = match.candidate ?? match.original;
      if (!like.has(owner) || piece.kind === 'ground') return [];
      const isSameText = match.original?.text !== undefined && match.original.text === match.candidate?.text;
      // A word that keeps its line is shifted by something else.
      const own = match.faults.rewrapped ? parts : parts.filter((part) => part !== 'shift');
      return isSameText || textStyle.reread?.has(match) ? [...own, 'wording'] : own;
    },
    ...wording,
  });
}
