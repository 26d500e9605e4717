// What the kinds of cause that are about text have in common.
import type { CauseKind } from '../../../model/causes.js';
import type { Face } from '../../../model/trials.js';
import type { Evidence } from '../evidence.js';
import { type Finding, type Kind, type Parts, propertyFinding, type Scene, setOn } from '../finding.js';
import type { Difference, Look } from '../looks.js';

/** The same words of two pages. */
export interface TextPair {
  own: Face;
  other: Face;
  /** The original's font size over the candidate's. */
  scale: number;
  words: Difference<string>[];
  /** Their widths or their ink differ by more than size and spacing explain. */
  isFaceOff: boolean;
  hasOtherLetters: boolean;
}

export interface TextKind extends Kind {
  longhand: string;
  /** The value that the candidate should have, where the difference shows. */
  compare(pair: TextPair): string | false;
  /** What to draw against a screenshot, the usual first. A size and a spacing are solved for instead. */
  rivals?(families: string[]): string[];
}

type Wording = Parameters<typeof propertyFinding>[2];

/** `word` is given the two values, and "about " where the wanted one is an estimate. */
export function textKind(
  name: CauseKind,
  rules: Pick<TextKind, 'compare' | 'rivals'> & {
    word(found: string, wanted: string, about: string, evidence: Evidence, look: Look): Wording;
  },
): TextKind {
  return {
    ...rules,
    longhand: name,
    reads: [name],
    find: (scene) =>
      scene.looks.flatMap((look) => {
        const value = look.wanted[name];
        if (value === undefined) return [];
        const wording = rules.word(
          scene.evidence.dom.style(look.nodes[0])[name],
          value,
          aboutOf(look),
          scene.evidence,
          look,
        );
        return textFinding(scene, look, [name, name], { value, ...wording });
      }),
  };
}

export const aboutOf = ({ isExact, isSure }: Look): string => (isExact || isSure ? '' : 'about ');

export function textFinding(
  { evidence, looks }: Scene,
  look: Look,
  [kind, longhand]: [CauseKind, string],
  wording: Wording,
  parts: Parts = ['style', 'position', 'shift'],
): Finding {
  const { dom } = evidence;
  const [node] = look.nodes;
  const value = wording.value ?? wording.wanted;
  // Text that could not be matched has no look, and goes with its like.
  const like = new Set(
    [...dom.nodes.keys()].filter(
      (other) => dom.nodes[other].style === dom.nodes[node].style && dom.name(other) === dom.name(node),
    ),
  );
  for (const other of looks.flatMap(({ nodes }) => nodes)) if (!look.nodes.includes(other)) like.delete(other);
  return propertyFinding(evidence, [kind, node, longhand], {
    nodes: look.nodes,
    faults: ['garbled', 'shape', 'boldness', 'size'],
    trial: value !== undefined && parts.includes('position') ? setOn(look.nodes, { [longhand]: value }) : [],
    explains: (match, owner) => {
      const piece = match.candidate ?? match.original;
      if (!like.has(owner) || piece.kind === 'ground') return [];
      const isSameText = match.original?.text !== undefined && match.original.text === match.candidate?.text;
      // A word that keeps its line is shifted by something else.
      const own = match.faults.rewrapped ? parts : parts.filter((part) => part !== 'shift');
      return isSameText || look.reread?.has(match) ? [...own, 'wording'] : own;
    },
    ...wording,
  });
}
