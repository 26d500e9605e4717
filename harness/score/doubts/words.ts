// The file gives a doubtful shape's words, so they are checked wherever and however they were drawn.

import { grown, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { WORD } from '../../model/layout.js';
import type { Matching } from '../match/pairs.js';
import type { Label } from '../segment/pieces.js';
import type { Alignment } from '../text/align.js';
import { keyOf } from '../text/words.js';
import type { DoubtedArea } from './area.js';

/** In px. Text that is all lower than this is not there for a reader. */
const SMALLEST = 8;

/** Without the signs that an equation needs only where it is written on one line. */
const lettersOf = (text: string): string => keyOf(text).replace(/[/^_()[\]{}|√,;]/gu, '');

export class DoubtedWords {
  /** The shape's words on both sides, and those of them that are right. */
  readonly own = new Set<Label>();
  readonly right = new Set<Label>();
  /** Where the doubt has a `text`: its words, and those of them that the candidate lacks. */
  readonly given: string[];
  lacking: string[] = [];

  constructor(
    { original, candidate }: Matching,
    alignment: Alignment,
    private readonly area: DoubtedArea,
  ) {
    const { element, text } = area.doubt;
    const drawn = original.pieces.labels.filter(({ word }) => element !== undefined && word.element === element);
    const isOfOther = ({ index }: Label): boolean => {
      const textMatch = alignment.ofCandidate[index];
      return Boolean(textMatch && !drawn.includes(original.pieces.labels[textMatch.original.start]));
    };
    const found = candidate.pieces.labels.filter(
      (label) => !label.isBlank && this.isWithinReach(label.box) && !isOfOther(label),
    );
    this.given = (text?.match(WORD) ?? []).filter(lettersOf);
    if (this.given.length) this.checkAgainstFile(drawn, found);
    else this.checkAgainstDrawn(drawn, found, (label) => candidate.pieces.labels.slice(...rangeOf(alignment, label)));
  }

  /** Text that is laid out otherwise may run past its shape by a line or two. */
  isWithinReach(word: Box): boolean {
    return shareInside(word, grown(this.area.box, 2 * Math.min(word.width, word.height))) > 0.5;
  }

  /** Whether a piece that was not cut out as a word lies where a right word is. */
  explains(piece: Box, labels: Label[]): boolean {
    return labels.some((label) => this.right.has(label) && shareInside(piece, grown(label.box, 3)) > 0.8);
  }

  private add(label: Label, isRight: boolean): void {
    this.own.add(label);
    if (isRight) this.right.add(label);
  }

  private checkAgainstDrawn(drawn: Label[], found: Label[], textMatchesOf: (label: Label) => Label[]): void {
    // The figures on a chart's axes, or a stamp's caption, are each program's own choice.
    const isFree = ({ word }: Label): boolean =>
      !drawn.length || (this.area.kind === 'chart' && !/\p{L}/u.test(word.text));
    for (const label of found) this.add(label, isFree(label) && shareInside(label.box, this.area.box) > 0.5);
    // A graphic's labels have no order, but a sentence has.
    const isOrdered = !['chart', 'smartart', 'table'].includes(this.area.kind ?? '');
    const places = drawn.map((label) => textMatchesOf(label)[0]?.index);
    for (const [n, label] of drawn.entries()) {
      const textMatches = textMatchesOf(label);
      const isMisplaced = isOrdered && (places[n - 1] > places[n] || places[n] > places[n + 1]);
      const isThere =
        textMatches.length > 0 && textMatches.every((textMatch) => found.includes(textMatch)) && !isMisplaced;
      this.add(label, isThere || isFree(label));
      if (isThere) for (const textMatch of textMatches) this.add(textMatch, true);
    }
  }

  /** Sources cut an equation into words in other places, so each word only has to be some of the other side's text. */
  private checkAgainstFile(drawn: Label[], found: Label[]): void {
    const [wanted, spelt] = [this.given, found.map(({ word }) => word.text)].map((all) => all.map(lettersOf).join(''));
    for (const label of drawn) this.add(label, true);
    for (const label of found) this.add(label, wanted.includes(lettersOf(label.word.text)));
    this.lacking = this.given.filter((word) => !spelt.includes(lettersOf(word)));
    // Its words are in another order, or come more or less often.
    const isJumbled = spelt !== wanted && !this.lacking.length && this.own.size === this.right.size;
    if (isJumbled || found.every(({ word }) => word.height < SMALLEST)) this.lacking = this.given;
  }
}

function rangeOf({ ofOriginal }: Alignment, { index }: Label): [start: number, end: number] {
  const { start = 0, end = 0 } = ofOriginal[index]?.candidate ?? {};
  return [start, end];
}
