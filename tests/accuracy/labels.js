// What a reader would say of a pair. The bands are those of docs/reference/score.md.
//
// verdict   `pass`, `fail` or `either`.
// band      The lowest and highest score.
// kinds     The critical defects that must be there. `a|b` takes either. Any other kind is a false claim.
// also      Kinds that would be true too, but need not be there.
// most      More defects than this are false claims, whatever their kind.
// mostRegions  More regions than this are out of band too.
// pictures  What holds instead where a side has no layout, if pixels cannot tell.

const SEEN = 0.001;

/** Nobody sees a difference. */
export const same = { verdict: 'pass', band: [0, 2], kinds: [] };
/** Only the source differs, so the pixels may be equal. */
export const unseen = { ...same, band: [0, 0], mayBeIdentical: true };
/** The same at a glance, though a close look may tell them apart. */
export const alike = { verdict: 'either', band: [0, 10], kinds: [] };
/** All there, but something shifted or wraps otherwise. */
export const shifted = { verdict: 'either', band: [SEEN, 15], kinds: [] };
/** The same content in another font, size, colour or arrangement. */
export const restyled = { verdict: 'either', band: [SEEN, 35], kinds: [] };
/** So plainly restyled that it must fail, though by its score alone. */
export const plainlyRestyled = { ...restyled, verdict: 'fail', band: [2, 35] };
/** Restyled in many ways at once. */
export const draft = { verdict: 'fail', band: [2, 50], kinds: [] };

/** A small part is wrong. `kinds` are set apart by spaces. */
export const wrong = (kinds, more) => ({ verdict: 'fail', band: [SEEN, 30], kinds: kinds.split(' '), ...more });
/** One piece is wrong. It may be reported in two parts. */
export const one = (kind, more) => wrong(kind, { most: 2, ...more });
/** A part is wrong that may be any share of the view. */
export const large = (kinds, from, more) => wrong(kinds, { band: [from, 100], ...more });
/** Faults on top of a restyling, which must not be taken for more faults. */
export const amid = (kinds, more) => wrong(kinds, { band: [SEEN, 50], most: 2 * kinds.split(' ').length, ...more });

export const swapped = (more) =>
  wrong('swapped', { pictures: { kinds: ['swapped|wording|changed'], also: [] }, ...more });
/** Pixels cannot tell one wrong letter from the look of another font. */
export const letterAmid = amid('wording', { pictures: { verdict: 'either', kinds: [], also: ['wording'] } });
