// A heavier weight, a larger size and a wider spacing all make a word longer, and obeying the wrong guess makes a page
// worse. So against a screenshot the words are drawn in each rival face, and only the one that fits is named.
import { median as lowMedian } from '../../model/boxes.js';
import type { Match } from '../../model/matches.js';
import type { Face, InkSample, TextFit } from '../../model/trials.js';
import type { Evidence, PairedWords } from './evidence.js';
import type { Ink } from './ink.js';
import { linesIn } from './kinds/text-decoration.js';
import type { TextKind } from './kinds/text-kind.js';
import type { Sample } from './looks.js';
import { highest, median, rounded, sum } from './numbers.js';

export interface DrawnFit {
  wanted: Face;
  /** The face gives the original's very pixels, and does not only come nearest. */
  isSure: boolean;
  /** No face that the page has comes near. The original's words are `widening` times as wide. */
  isOtherFace: boolean;
  widening: number;
  /** What the score took for other words, and is the same words in that face. */
  reread: Set<Match>;
}

interface Rival extends TextFit {
  face: Face;
}

const SAMPLES = 3;
const MOST_REREAD = 40;
/** Misfits. Up to `same` is rounding, up to `near` another program's way to draw letters, and past `far` another font. */
const MISFIT = { same: 0.012, near: 0.09, far: 0.13 };

/** `texts` are all of the words that `samples` were taken from. */
export async function fitFace(
  { dom, cascade, pictures, tryOut }: Evidence,
  samples: Sample[],
  texts: PairedWords[],
  kinds: TextKind[],
  families: string[],
): Promise<Partial<DrawnFit>> {
  const usable = samples.filter(({ text }) => /\p{L}.*\p{L}|\d.*\d/u.test(text));
  if (usable.length === 0) return {};
  const [{ node }] = usable;
  const style: Face = dom.style(node);
  const own = Object.fromEntries(kinds.map(({ longhand }) => [longhand, style[longhand]]));
  const fit = async (inks: InkSample[], faces: Face[]): Promise<TextFit[][]> =>
    (await tryOut('text', [{ samples: inks, faces }], pictures.original.scale))[0];

  // The candidate's own words show how well this text can be drawn at all: not so an icon font, or letters of a gradient.
  const controls = (
    await fit(
      usable.map(({ text, found }) => sampleOf(text, found)),
      [own],
    )
  )[0];
  const chosen = usable.filter((_, at) => controls[at].misfit <= MISFIT.near).slice(0, SAMPLES);
  if (chosen.length === 0) return {};
  const floor = median(chosen.map((sample) => controls[usable.indexOf(sample)].misfit));
  const inks = chosen.map(({ text, wanted }) => sampleOf(text, wanted));
  const letters = median(chosen.map(({ text }) => text.length));
  const follows = /\dem$/.test(cascade.chain(node, 'letter-spacing').at(-1)?.part.value ?? '');
  const tried: Rival[] = [];
  const draw = async (faces: Face[]): Promise<Rival[]> => {
    const fits = await fit(inks, faces);
    const usual = (at: number, name: keyof TextFit): number => lowMedian(fits[at].map((each) => each[name]));
    const rivals = faces.map((face, at) => ({
      face,
      ...{
        misfit: usual(at, 'misfit'),
        width: usual(at, 'width'),
        height: usual(at, 'height'),
        length: usual(at, 'length'),
      },
    }));
    tried.push(...rivals);
    return rivals;
  };
  const changesIn = (face: Face): Face => {
    const scale = follows ? sizeOf(face) / sizeOf(own) : 1;
    const isSameSpacing = Math.abs(spacingOf(face) - spacingOf(own) * scale) < 0.05;
    const entries = Object.entries(face).filter(([name, value]) =>
      name === 'letter-spacing' ? !isSameSpacing : value !== own[name],
    );
    return Object.fromEntries(entries);
  };
  // Each change has to earn its place.
  const priceOf = ({ face, misfit }: Rival): number => (misfit + 0.006) * 1.35 ** Object.keys(changesIn(face)).length;
  const best = (): Rival => highest(tried, (rival) => -priceOf(rival)) as Rival;
  const isSame = ({ misfit }: Rival): boolean => misfit <= MISFIT.same + 1.5 * floor;
  const resize = (rivals: Rival[]): Promise<Rival[]> =>
    draw(rivals.flatMap((rival) => resized(rival, letters, follows)));

  const [control] = await draw([own]);
  if (control.misfit <= MISFIT.same / 2 + floor) return { isSure: true, reread: await reread(own) };
  await resize([control]);
  // Twice, since a draft is often wrong in two ways.
  for (let round = 0; round < 2 && best().misfit > MISFIT.same / 2 + floor; round++) {
    const from = round === 0 ? own : best().face;
    if (round > 0 && kinds.every(({ longhand, rivals }) => !rivals || from[longhand] === own[longhand])) break;
    const faces = kinds.flatMap(({ longhand, rivals }) =>
      (rivals?.(families) ?? [])
        .filter((value) => value !== from[longhand])
        .map((value) => ({ ...from, [longhand]: value })),
    );
    // Values that come to one face are drawn alike, and the first is the usual one.
    const distinct = new Map((await draw(faces)).reverse().map((rival) => [`${rival.width}|${rival.height}`, rival]));
    await resize([...distinct.values()].reverse());
  }
  await resize([best()]);

  const winner = best();
  if (process.env.DEBUG_FIT)
    console.error(
      dom.name(node),
      chosen.map((c) => c.text).join('|'),
      'floor',
      floor.toFixed(3),
      'control',
      control.misfit.toFixed(3),
      tried
        .toSorted((a, b) => priceOf(a) - priceOf(b))
        .slice(0, 4)
        .map((r) => `${r.misfit.toFixed(3)} ${Object.values(changesIn(r.face))}`)
        .join('; '),
    );
  const wanted = changesIn(winner.face);
  if (isSame(winner)) return { wanted, isSure: true, reread: await reread(winner.face) };
  // Programs differ by a step of weight.
  const isSlight = Math.abs(Number(winner.face['font-weight']) - Number(own['font-weight'])) === 100;
  const { 'font-weight': _weight, ...others } = wanted;
  if (winner.misfit <= MISFIT.near + floor && winner.misfit * 2 < control.misfit)
    return { wanted: isSlight ? others : wanted, reread: await reread(winner.face) };
  const isPaired = chosen.every(({ match, wanted }) => wanted.isGroundFlat && match.faults.garbled < 0.5);
  return isPaired && winner.misfit > MISFIT.far ? { isOtherFace: true, widening: control.width } : {};

  async function reread(face: Face): Promise<Set<Match>> {
    const garbled = texts
      .filter(({ match }) => match.faults.garbled > 0)
      .slice(0, MOST_REREAD)
      .flatMap(({ text, match }) => {
        const ink = pictures.original.inkIn(match.original);
        return ink ? { match, sample: sampleOf(text, ink) } : [];
      });
    if (garbled.length === 0) return new Set();
    const [fits] = await fit(
      garbled.map(({ sample }) => sample),
      [face],
    );
    if (process.env.DEBUG_FIT)
      console.error(
        'reread',
        garbled.map(({ sample }, at) => `${sample.text} ${fits[at].misfit.toFixed(3)}`).join('; '),
      );
    return new Set(garbled.filter((_, at) => fits[at].misfit <= 2 * MISFIT.same + floor).map(({ match }) => match));
  }
}

/** The face with the size, the spacing, or both, that give its words the original's extent. */
function resized({ face, width, height, length }: Rival, letters: number, follows: boolean): Face[] {
  const [size, spacing] = [sizeOf(face), spacingOf(face)];
  if (!(Math.abs(Math.log(width)) < 1 && Math.abs(Math.log(height)) < 1)) return [];
  const faceOf = (to: number, gap: number): Face => {
    // Spacings are mostly written in steps of 0.005 em.
    const steps = gap / to / 0.005;
    const even = Math.abs(gap) < 0.06 ? 0 : Math.round(steps) * 0.005 * to;
    return { ...face, 'font-size': `${to}px`, 'letter-spacing': `${rounded(gap === spacing ? gap : even)}px` };
  };
  const glyphs = length - (follows ? 0 : spacing * letters);
  const byWidth = (size * (glyphs + length * (width - 1))) / glyphs;
  const sizes = [Math.round(byWidth), rounded(byWidth, 1)].filter((each) => Math.abs(each / byWidth - 1) < 0.012);
  const gapAt = (to: number): number => (length * width - ((length - spacing * letters) * to) / size) / letters;
  return [
    ...sizes.slice(0, 1).map((to) => faceOf(to, follows ? (spacing * to) / size : spacing)),
    ...[...new Set([size, Math.round(size * height)])].map((to) => faceOf(to, gapAt(to))),
  ];
}

/** Without its underline, which has a cause of its own. */
function sampleOf(text: string, ink: Ink): InkSample {
  const { cover, columns, core, ground } = ink;
  const bytes = Uint8Array.from(cover, (share) => share * 255);
  for (const row of linesIn(ink)) bytes.fill(0, row * columns, (row + 1) * columns);
  const isLight = sum(core, (level) => level) > sum(ground, (level) => level);
  return {
    text,
    isLight,
    width: columns,
    height: cover.length / columns,
    cover: Buffer.from(bytes).toString('base64'),
  };
}

const sizeOf = (face: Face): number => Number.parseFloat(face['font-size']);
const spacingOf = (face: Face): number => Number.parseFloat(face['letter-spacing']) || 0;
