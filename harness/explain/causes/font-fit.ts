// A heavier weight, a larger size and a wider spacing all make a word longer, and following the wrong guess makes a
// page worse. So against a screenshot, the words are drawn in each likely font face, and only the one that fits is
// named.
import type { Face, InkSample, TextFit } from '../../model/trials.js';
import type { PageEvidence } from './evidence.js';
import type { Ink } from './ink.js';
import { followsSize } from './kinds/letter-spacing.js';
import { linesIn } from './kinds/text-decoration.js';
import type { TextDetector } from './kinds/text-detector.js';
import { highest, rounded, sum, upperMedian } from './numbers.js';

/** The same words in each picture. */
export interface InkPair {
  text: string;
  found: Ink;
  wanted: Ink;
}

export type DrawnFit =
  /**
   * `isSure` where the face gives the original's very pixels. Other words are in it if their fit error is within
   * `most`.
   */
  { face: Face; wanted: Face; isSure: boolean; most: number } | { face?: undefined; otherFont: OtherFont };

/** No face that the page has comes near. In the original, `text` is `widening` times as wide. */
export interface OtherFont {
  text: string;
  widening: number;
}

interface TriedFace extends TextFit {
  face: Face;
  text: string;
}

const SAMPLES = 3;
const FINALISTS = 4;
/** A fit error up to `same` is rounding, up to `near` another rasteriser, and past `far` another font. */
const FIT_ERROR = { same: 0.012, near: 0.06, far: 0.13 };

export async function fitsOf(
  { tryOut, pictures }: PageEvidence,
  words: [string, Ink][],
  faces: Face[],
): Promise<TextFit[][]> {
  if (faces.length === 0) return [];
  return tryOut(
    'text',
    words.map(([text, ink]) => sampleOf(text, ink)),
    faces,
    pictures.original.scale,
  );
}

/** The face in which the original has the words of a node. Undefined where that cannot be told. */
export async function fitFace(
  evidence: PageEvidence,
  node: number,
  pairs: InkPair[],
  detectors: TextDetector[],
  families: string[],
): Promise<DrawnFit | undefined> {
  const { dom, cascade } = evidence;
  const usable = pairs.filter(({ text }) => /[\p{L}\d].*[\p{L}\d]/u.test(text));
  if (usable.length === 0) return undefined;
  const own = Object.fromEntries(detectors.map(({ longhand }) => [longhand, dom.style(node)[longhand]]));
  // The candidate's own words show how well this text can be drawn at all: not so an icon font, or letters of a gradient.
  const [controls] = await fitsOf(
    evidence,
    usable.map(({ text, found }) => [text, found]),
    [own],
  );
  const chosen = usable.filter((_, at) => controls[at].fitError <= FIT_ERROR.far).slice(0, SAMPLES);
  if (chosen.length === 0) return undefined;
  const floor = upperMedian(chosen.map((pair) => controls[usable.indexOf(pair)].fitError));
  const follows = followsSize(cascade, node);

  const tried = new Map<string, TriedFace>();
  const fit = async (faces: Face[], some: InkPair[]): Promise<TriedFace[]> => {
    const fits = await fitsOf(
      evidence,
      some.map(({ text, wanted }) => [text, wanted]),
      faces,
    );
    return faces.map((face, at) => {
      // The middle one, since the score may have paired a word wrongly.
      const middle = (name: 'width' | 'fitError'): TextFit =>
        fits[at].toSorted((a, b) => a[name] - b[name])[(some.length - 1) >> 1];
      return {
        ...middle('width'),
        fitError: middle('fitError').fitError,
        face,
        text: some[fits[at].indexOf(middle('width'))].text,
      };
    });
  };
  const draw = async (faces: Face[]): Promise<TriedFace[]> => {
    const alternatives = await fit(
      faces.filter((face) => !tried.has(JSON.stringify(face))),
      chosen,
    );
    for (const triedFace of alternatives) tried.set(JSON.stringify(triedFace.face), triedFace);
    return alternatives;
  };
  const changesIn = (face: Face): Face => {
    const isSameSize = Math.abs(sizeOf(face) / sizeOf(own) - 1) < 0.006;
    const isSameSpacing =
      Math.abs(spacingOf(face) - spacingOf(own) * (follows ? sizeOf(face) / sizeOf(own) : 1)) < 0.05;
    return Object.fromEntries(
      Object.entries(face).filter(([name, value]) =>
        name === 'letter-spacing' ? !isSameSpacing : name === 'font-size' ? !isSameSize : value !== own[name],
      ),
    );
  };
  // Each changed property must lower the error, so that the simplest explanation wins.
  const priceOf = ({ face, fitError }: TriedFace): number =>
    (fitError + 0.006) * 1.35 ** Object.keys(changesIn(face)).length;
  const best = (): TriedFace => highest(tried.values(), (triedFace) => -priceOf(triedFace)) as TriedFace;
  // On a photo a wrong face can fit as well as the control, so there all faces are drawn before one is chosen.
  const isDone = (): boolean =>
    best().fitError <= FIT_ERROR.same / 2 + (best().face === own ? floor : Math.min(floor, FIT_ERROR.same));
  const resize = (alternatives: TriedFace[]): Promise<TriedFace[]> =>
    draw(alternatives.flatMap((triedFace) => resized(triedFace, follows)));

  const [control] = await draw([own]);
  if (!isDone()) await resize(await resize([control]));
  // One word ranks the faces, and all words decide among the best.
  const probeWord = [chosen.find(({ text }) => text === control.text) as InkPair];
  // Other families are slow to load, so they come second. A third round finds a second fault beside the first.
  for (let round = 0; round < 3; round++) {
    const isRestyled = detectors.some(
      ({ longhand, alternatives }) => alternatives && best().face[longhand] !== own[longhand],
    );
    if (isDone() || (round === 2 && !isRestyled)) break;
    const from = round === 2 ? best().face : own;
    const faces = detectors.flatMap(({ longhand, alternatives }) =>
      (longhand === 'font-family') === (round === 1)
        ? (alternatives?.(families) ?? []).map((value) => ({ ...from, [longhand]: value }))
        : [],
    );
    // Values that come to one face are drawn alike, and the first is the usual one.
    const distinct = [
      ...new Map(
        (await fit(faces, probeWord))
          .reverse()
          .map((triedFace) => [`${triedFace.width}|${triedFace.height}`, triedFace]),
      ).values(),
    ].reverse();
    const sized = await fit(
      distinct.flatMap((triedFace) => resized(triedFace, follows)),
      probeWord,
    );
    const likeliest = [...distinct, ...sized].sort((a, b) => priceOf(a) - priceOf(b));
    await draw(likeliest.slice(0, FINALISTS).map(({ face }) => face));
    await resize([best()]);
  }
  await draw(Object.keys(changesIn(best().face)).map((longhand) => ({ ...best().face, [longhand]: own[longhand] })));

  const changes = Object.keys(changesIn(best().face)).length;
  const isFarBetter = changes === 0 || best().fitError * 2 < control.fitError;
  const isSure = isFarBetter && best().fitError <= FIT_ERROR.same + floor / Math.max(1, changes ** 2);
  // With several changes at once, nearly any font comes near. Programs also differ by a step of weight.
  const isPlain = ({ face }: TriedFace): boolean =>
    Object.keys(changesIn(face)).length <= 1 &&
    face['font-family'] === own['font-family'] &&
    Math.abs(Number(face['font-weight']) - Number(own['font-weight'])) !== 100;
  const { face, fitError } = isSure
    ? best()
    : (highest([...tried.values()].filter(isPlain), (triedFace) => -priceOf(triedFace)) as TriedFace);
  if (isSure || (fitError <= FIT_ERROR.near + floor && fitError * 2 < control.fitError))
    return { face, wanted: changesIn(face), isSure, most: 2 * Math.max(FIT_ERROR.same + floor, fitError) };
  return fitError > FIT_ERROR.far + floor && chosen.every(({ wanted }) => wanted.isGroundFlat)
    ? { otherFont: { text: control.text, widening: control.width } }
    : undefined;
}

/** The face with the size, the spacing, or both, that give its words the original's extent. */
function resized({ face, width, height, length, text: { length: letters } }: TriedFace, follows: boolean): Face[] {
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
    ...sizes.map((to) => faceOf(to, follows ? (spacing * to) / size : spacing)),
    ...[...new Set([size, Math.round(size * height)])].map((to) => faceOf(to, gapAt(to))),
  ];
}

/** Without its underline, which has a cause of its own. */
function sampleOf(text: string, ink: Ink): InkSample {
  const { cover, columns, core, ground } = ink;
  const bytes = new Uint8Array(cover.length);
  for (let at = 0; at < cover.length; at++) bytes[at] = cover[at] * 255;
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
