import parseValue from 'postcss-value-parser';

const NUDGE_PX = 0.1;
const SPACING = /^(letter|word)-spacing$/;
const GEOMETRY =
  /^(--|margin|padding|inset|top$|left$|right$|bottom$|(row-|column-)?gap$|font(-size)?$|line-height$|text-indent$|transform$|translate$|(m..-)?(width|height)$)/;

/** A value too fine to see, made to fit the pixels. The code-quality critic flags it, so no fix offers it. */
export function isNudge(prop: string, value: string, isSlide = false): boolean {
  const isSpacing = SPACING.test(prop.toLowerCase());
  if (!isSpacing && (isSlide || !GEOMETRY.test(prop.toLowerCase()))) return false;
  const isTiny = (amount: number, limit: number): boolean => Math.abs(amount) > 1e-9 && Math.abs(amount) < limit - 1e-9;
  let found = false;
  parseValue(value).walk((node) => {
    if (node.type === 'function' && /^scale[xy]?$/i.test(node.value)) {
      found ||= node.nodes.some((factor) => factor.type === 'word' && isTiny(Number(factor.value) - 1, 0.01));
    }
    const length = node.type === 'word' && parseValue.unit(node.value);
    if (!length) return;
    const [amount, unit] = [Number(length.number), length.unit.toLowerCase()];
    if (unit === 'px') found ||= isTiny(isSpacing ? amount : amount - Math.round(amount), NUDGE_PX);
    else if (/^r?em$/.test(unit)) found ||= isTiny(amount * 16, NUDGE_PX);
  });
  return found;
}
