// What the SIMD kernels compute, one pixel at a time.

/** A plane of the canvas. */
export type Plane = (x: number, y: number) => number;

export interface Side {
  /** Luma, blue and red, blurred. */
  channels: Plane[];
  span: Plane;
  sharp: Plane;
}

export interface Planes {
  a: Side;
  b: Side;
  delta: Plane;
  slack: Plane;
}

const IGNORED = 255;
const FLAT = 8;
const range = (from: number, to: number): number[] => Array.from({ length: to - from + 1 }, (_, n) => from + n);
const sum = (values: number[]): number => values.reduce((all, value) => all + value, 0);
const meanUp = (a: number, b: number): number => (a + b + 1) >> 1;
const meanDown = (a: number, b: number): number => (a + b) >> 1;

export function square<T>(left: number, top: number, side: number, at: (x: number, y: number) => T): T[] {
  return range(0, side * side - 1).map((n) => at(left + (n % side), top + Math.floor(n / side)));
}

const around = (plane: Plane, x: number, y: number, radius = 1): number[] =>
  square(x - radius, y - radius, 2 * radius + 1, plane);
const beyond = (value: number, others: number[]): number =>
  Math.max(0, value - Math.max(...others), Math.min(...others) - value);

export function lumaAndChroma(red: number, green: number, blue: number): number[] {
  const luma = meanUp(green, meanDown(red, meanUp(blue, meanDown(red, green))));
  return [luma, meanUp(blue, 255 - luma), meanUp(red, 255 - luma)];
}

/** A picture's five planes, from its three converted channels. */
export function smoothed(channels: Plane[], x: number, y: number): number[] {
  const near = channels.map((channel) => around(channel, x, y));
  const spans = near.map((values, n) => (Math.max(...values) - Math.min(...values)) * (n ? 2 : 1));
  return [...near.map((values) => Math.round(sum(values) / 9)), Math.min(255, Math.max(...spans)), channels[0](x, y)];
}

export function weighCell({ span }: Side, x: number, y: number): number[] {
  const spans = square(x, y, 8, span);
  const weights = spans.map((value) => Math.min(96, Math.max(0, value - FLAT)));
  return [sum(weights), weights.filter(Boolean).length, Math.max(...spans)];
}

export function deltaAt({ a, b, slack }: Planes, x: number, y: number, colour: number, from = 0): number {
  const largest = Math.max(...range(from, 2).map((n) => Math.abs(a.channels[n](x, y) - b.channels[n](x, y))));
  return largest > colour && slack(x, y) !== IGNORED ? largest : 0;
}

export function markCell(planes: Planes, left: number, top: number, colour: number): number {
  const { a, b, slack } = planes;
  const any = (test: (x: number, y: number) => unknown): number => Number(square(left, top, 8, test).some(Boolean));
  return (
    any((x, y) => deltaAt(planes, x, y, colour)) +
    2 * any((x, y) => deltaAt(planes, x, y, colour, 1)) +
    4 * any((x, y) => slack(x, y) !== IGNORED && Math.abs(a.sharp(x, y) - b.sharp(x, y)) > 2 * colour)
  );
}

export function slackAt({ a, b, slack }: Planes, x: number, y: number, floor: number, edge: number): number {
  if (slack(x, y) === IGNORED) return IGNORED;
  return Math.max(floor, (edge * Math.max(...around(a.span, x, y), ...around(b.span, x, y))) >> 8);
}

export function compareCell({ a, b, slack }: Planes, left: number, top: number, radius: number, floor: number): number {
  const verdicts = square(left, top, 8, (x, y) =>
    range(0, 2).map((n) => {
      const [own, other] = [a.channels[n], b.channels[n]];
      const allowed = n && slack(x, y) !== IGNORED ? Math.max(floor, meanUp(slack(x, y), floor)) : slack(x, y);
      const out = Math.max(
        beyond(own(x, y), around(other, x, y, radius)),
        beyond(other(x, y), around(own, x, y, radius)),
      );
      return out > allowed ? 2 : Number(n === 0 && Math.abs(own(x, y) - other(x, y)) > allowed);
    }),
  );
  return Math.max(...verdicts.flat());
}

export function hasLoneLine({ a, b, slack }: Planes, left: number, top: number, colour: number): boolean {
  const isLone = (x: number, y: number, dx: number, dy: number): boolean =>
    slack(x, y) !== IGNORED &&
    Math.abs(a.sharp(x, y) - b.sharp(x, y)) > 2 * colour &&
    [
      [a.sharp, b.sharp],
      [b.sharp, a.sharp],
    ].some((planes) => {
      const [line, other] = planes.map((plane) => (n: number) => plane(x + n * dx, y + n * dy));
      const sides = [other(-2), other(2)];
      const bump = Math.max(...range(-1, 1).map((n) => beyond(other(n), sides)));
      const noise = Math.max(2 * bump, Math.abs(line(-2) - sides[0]), Math.abs(line(2) - sides[1]));
      return noise <= colour && beyond(line(0), sides) > 2 * colour + (Math.abs(sides[0] - sides[1]) >> 2);
    });
  const along = range(-4, 11);
  return range(0, 7).some(
    (n) => along.every((m) => isLone(left + m, top + n, 0, 1)) || along.every((m) => isLone(left + n, top + m, 1, 0)),
  );
}

function shiftedBy(plane: Plane, halfX: number, halfY: number): Plane {
  const row: Plane = (x, y) => meanUp(plane(x + (halfX >> 1), y), plane(x + ((halfX + 1) >> 1), y));
  return (x, y) => meanUp(row(x, y + (halfY >> 1)), row(x, y + ((halfY + 1) >> 1)));
}

/** Of the window around a cell. */
export function windowFigures({ a, b, slack }: Planes, left: number, top: number, halfX: number, halfY: number) {
  const [own, other] = [a.channels[0], shiftedBy(b.channels[0], halfX, halfY)];
  const error: Plane = (x, y) => Math.abs(own(x, y) - other(x, y));
  const total = (of: Plane): number =>
    sum(square(left - 4, top - 4, 16, (x, y) => (slack(x, y) === IGNORED ? 0 : of(x, y))));
  const isMisfit: Plane = (x, y) => Number(error(x, y) > slack(x, y));
  const times = (first: Plane, second: Plane): number => total((x, y) => first(x, y) * second(x, y));
  return {
    fits: Number(total(isMisfit) === 0),
    error: total(error),
    misfits: sum(square(left, top, 8, isMisfit)),
    moments: [total(() => 1), total(own), total(other), times(own, own), times(other, other), times(own, other)],
  };
}
