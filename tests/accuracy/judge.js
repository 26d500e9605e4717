// Holds what the score says of a pair against its label.

const PASS_LINE = 2;

/** `layouts`: each side gives what it knows. `screenshot`: the original is a plain picture. `pictures`: both are. */
export const MODES = ['layouts', 'screenshot', 'pictures'];
export const CHECKS = ['verdict', 'band', 'kind', 'claim'];

/** The layouts of each mode that differs from the next. */
export function modesOf({ original: { layout: original }, candidate: { layout: candidate } }) {
  return {
    ...(original && { layouts: { original, candidate } }),
    ...(candidate && { screenshot: { candidate } }),
    pictures: {},
  };
}

export function labelFor({ pictures, ...label }, layouts) {
  return layouts.original && layouts.candidate ? label : { ...label, ...pictures };
}

/** The checks that fail. `claim` is a critical defect that is not true. */
export function missesOf(
  { verdict, band, kinds, also = [], most = Infinity, mostRegions = Infinity },
  { score, regions, criticalDefects: defects },
) {
  const wanted = kinds.map((kind) => kind.split('|'));
  const allowed = [...wanted.flat(), ...also];
  const passes = score <= PASS_LINE && defects.length === 0;
  const holds = {
    verdict: verdict === 'either' || passes === (verdict === 'pass'),
    band: score >= band[0] && score <= band[1] && regions.length <= mostRegions,
    kind: wanted.every((any) => defects.some(({ kind }) => any.includes(kind))),
    claim: defects.length <= most && defects.every(({ kind }) => allowed.includes(kind)),
  };
  return CHECKS.filter((check) => !holds[check]);
}
