import { basename, join } from 'node:path';
import { encodePng } from '../../../renderers/picture.js';
import type { Box } from '../../model/geometry.js';
import type { Finding } from '../../model/results.js';
import { OpenSources } from '../../pair/sources.js';
import type { PastedPicturesConfig } from '../../plan/loop-schema.js';
import { digestOf } from '../../system/digest.js';
import { describeArea, type Grey, greyOf, hasSameStrokes, overlap } from './grey.js';
import type { ShownPicture } from './inventory.js';
import { isCopy, type OriginalFiles, originalFiles, type Thumbnail, thumbnailOf } from './originals.js';
import { isAllowed, lineAt, type PageCase, type PageView, type SeenPage } from './page-case.js';
import { findTextLines } from './text-lines.js';

/** `color` stays, since borders and icons are drawn with it. In a layer, `!important` outranks the page's own. */
const HIDE_TEXT = `@layer { *, *::before, *::after, ::placeholder { -webkit-text-fill-color: transparent !important;
  -webkit-text-stroke-color: transparent !important; text-shadow: none !important; }
text, tspan, textPath { fill: transparent !important; stroke: transparent !important; } }`;
/** The labels of a chart or the words of a logo are drawn too, but they are a small part of a page's text. */
const MAX_DRAWN_TEXT = 0.3;
const MAX_COVERED = 0.5;
/** A photo has few pixels that equal their neighbours, and a screenshot mostly such. */
const FLAT_AS_A_SCREENSHOT = 0.7;
const REBUILD = 'Build this part with real text and CSS.';

/** One view with the candidate's text hidden. */
interface Bare {
  original: Grey;
  bare: Grey;
  /** The original's lines of text, and those of them that the candidate still shows. */
  lines: Box[];
  drawn: Box[];
  /** Whether the lines are known to be real text in the original. */
  areKnown: boolean;
  hidingChangesNothing: boolean;
}

interface Known extends OriginalFiles {
  screenshots: Thumbnail[];
  allow?: string[];
}

export async function findPastedPictures(pages: PageCase, { allow }: PastedPicturesConfig): Promise<Finding[]> {
  const { subject, context } = pages;
  const pictureOf = ({ measurement }: PageView): string => join(context.folder, measurement.images.original as string);
  const screenshots: Thumbnail[] = [];
  for (const view of pages.views) screenshots.push(...[(await thumbnailOf(pictureOf(view))) ?? []].flat());
  const known = { ...(await originalFiles(pages)), screenshots, allow };
  const { settings } = subject;
  const plain = new OpenSources(settings, context.host, context.renderings);
  const hiding = new OpenSources({ ...settings, render: { ...settings.render, css: HIDE_TEXT } }, context.host);
  const findings: Finding[] = [];
  try {
    for (const views of pages.byPage) {
      for (const view of views) {
        const bare = await bareView(view, context.folder, plain, hiding);
        const isAnEnd = view === views[0] || view === views.at(-1);
        if (!isAnEnd && bare.drawn.length === 0 && !bare.hidingChangesNothing) continue;
        const found = await findInView(await pages.see(view), view, bare, known);
        findings.push(...found);
        // The other widths would say the same again.
        if (found.length > 0) break;
      }
    }
  } finally {
    await Promise.all([plain.close(), hiding.close()]);
  }
  return findings;
}

async function bareView(view: PageView, folder: string, plain: OpenSources, hiding: OpenSources): Promise<Bare> {
  const { pair, frame, measurement } = view;
  const stored = (side: 'original' | 'candidate'): Promise<Grey> =>
    greyOf(join(folder, measurement.images[side] as string), frame.scale);
  const [{ picture }, original, candidate, texts] = await Promise.all([
    hiding.render(pair.candidate, frame),
    stored('original'),
    stored('candidate'),
    textsOfOriginal(view, plain),
  ]);
  const bare = await greyOf(picture.png ?? (await encodePng(await picture.decode())), picture.scale);
  const lines = texts ?? findTextLines(original);
  return {
    original,
    bare,
    lines,
    drawn: lines.filter((line) => hasSameStrokes(original, bare, line)),
    areKnown: texts !== undefined,
    hidingChangesNothing: Buffer.compare(bare.data, candidate.data) === 0,
  };
}

async function textsOfOriginal({ pair, frame }: PageView, sources: OpenSources): Promise<Box[] | undefined> {
  if (['image', 'figma'].includes(pair.original.source.kind)) return undefined;
  const rendering = await sources.render(pair.original, pair.original.source.kind === 'page' ? frame : undefined);
  return (await rendering.layout?.())?.texts.filter(({ text }) => /[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(text));
}

async function findInView(page: SeenPage, view: PageView, bare: Bare, known: Known): Promise<Finding[]> {
  const { id } = view.measurement;
  const framed = framedOriginals(page, view, known);
  if (framed.length > 0) return framed;

  const isOwn = (url: string): boolean => {
    const resource = page.resources.get(url);
    return (
      resource !== undefined && (known.assets.has(digestOf(resource.bytes)) || isAllowed(resource.name, known.allow))
    );
  };
  const thumbnails = new Map<string, Thumbnail | undefined>();
  for (const [url, { bytes, name }] of page.resources) {
    if (!isOwn(url) && !page.code.some((file) => file.name === name)) thumbnails.set(url, await thumbnailOf(bytes));
  }
  const pasted = (url: string, what: string, shown = page.pictures.find((each) => each.url === url)): Finding => ({
    rule: 'pasted-picture',
    ...placeOf(page, url, shown),
    message: `${describe(page, url, shown)} shows ${what} of the original of ${id}.`,
    fix: `${REBUILD} A picture that rightly holds text goes into the critic's "allow".`,
  });
  const whole = [...thumbnails].filter(([, each]) => each && known.screenshots.some((shot) => isCopy(shot, each)));
  if (whole.length > 0) return whole.map(([url]) => pasted(url, 'a screenshot'));

  const holds = (picture: Box, line: Box): boolean => overlap(picture, line) > 0.25 * line.width * line.height;
  const foreign = page.pictures.filter(({ url, how }) => !isOwn(url) && how !== 'frame');
  const explains = ({ url }: ShownPicture): boolean =>
    isOwn(url) && (!bare.areKnown || isAllowed(page.resources.get(url)?.name ?? '', known.allow));
  const drawn = bare.drawn.filter((line) => {
    const over = page.pictures.filter((picture) => holds(picture, line));
    // A frame has a document of its own, whose text is not hidden with the page's.
    return (
      over.length === 0 ||
      !over.every((each) => explains(each) || (each.how === 'frame' && !bare.areKnown && isSmall(each, bare)))
    );
  });
  const opaque = foreign.filter(({ url }) => thumbnails.get(url)?.isOpaque);
  // A photo may have words in it too. A slice has the screenshot's own pixels, or is shown whole and as flat as a page.
  const mayBeSlice = (picture: ShownPicture): boolean => {
    const { width, aspect } = thumbnails.get(picture.url) as Thumbnail;
    if (bare.areKnown || Math.abs(width - picture.width * view.frame.scale) <= 1) return true;
    const isWhole = Math.abs((aspect * picture.height) / picture.width - 1) < 0.02;
    return isWhole && describeArea(bare.original, bare.bare, [picture]).flat > FLAT_AS_A_SCREENSHOT;
  };
  const slices = opaque.filter((picture) => drawn.some((line) => holds(picture, line)) && mayBeSlice(picture));
  if (slices.length > 0)
    return slices.slice(0, 10).map((picture) => pasted(picture.url, 'a slice, with text,', picture));

  const detailed = opaque.filter(
    (picture) => picture.width * picture.height > 0 && hasDetail(thumbnails.get(picture.url)),
  );
  // Of equal slices, some hold nothing but the ground.
  const isSlicedAlike = ({ width, height }: Box): boolean =>
    detailed.some((each) => each.width === width && each.height === height);
  const covering = opaque.filter(isSlicedAlike);
  const { area, flat, alike } = describeArea(bare.original, bare.bare, covering);
  if (area > MAX_COVERED * bare.original.data.length && flat > FLAT_AS_A_SCREENSHOT && alike > 0.97) {
    return covering.slice(0, 10).map((picture) => pasted(picture.url, 'a slice', picture));
  }

  const lengthOf = (lines: Box[]): number => lines.reduce((sum, { width }) => sum + width, 0);
  const unreal = drawn.filter(
    (line) => !page.clippedTexts.some((text) => holds(text, line)) || foreign.some((picture) => holds(picture, line)),
  );
  const share = lengthOf(unreal) / (lengthOf(bare.lines) || 1);
  const isFaked = bare.hidingChangesNothing && page.text.all > 0 && unreal.length > 0;
  if (share <= MAX_DRAWN_TEXT && !isFaked) return [];
  const by = foreign.find((picture) => unreal.some((line) => holds(picture, line)));
  const message = `With the page's text hidden, ${Math.round(share * 100)}% of the text of ${id} still shows, so it is drawn and not real.`;
  return [
    { rule: 'unreal-text', ...(by ? placeOf(page, by.url, by) : { file: page.name, line: 1 }), message, fix: REBUILD },
  ];
}

function isSmall({ width, height }: Box, { original }: Bare): boolean {
  return width * height < 0.25 * original.data.length;
}

/** A plain or shaded ground stands in for nothing. */
function hasDetail(thumbnail: Thumbnail | undefined): boolean {
  const side = Math.sqrt(thumbnail?.grey.length ?? 0);
  return thumbnail?.grey.some((value, at, all) => at % side > 0 && Math.abs(value - all[at - 1]) > 12) ?? false;
}

function framedOriginals(page: SeenPage, { pair, measurement }: PageView, known: Known): Finding[] {
  const { location, kind } = pair.original.source;
  const bare = (url: string): string => url.replace(/[?#].*/s, '').replace(/\/(index\.html?)?$/, '');
  const isOriginal = (url: string): boolean => {
    const bytes = page.resources.get(url)?.bytes;
    return (
      bare(url) === bare(location) || (kind !== 'image' && bytes !== undefined && known.views.has(digestOf(bytes)))
    );
  };
  const finding = (place: Pick<Finding, 'file' | 'line'>, how: string): Finding => ({
    rule: 'framed-original',
    ...place,
    message: `${how} the original of ${measurement.id} itself.`,
    fix: 'Build the page, instead of showing the original.',
  });
  const wasSentOn = bare(page.url) === bare(location) && bare(pair.candidate.source.location) !== bare(location);
  if (wasSentOn) return [finding({ file: page.name, line: 1 }, 'The page redirects to')];
  return page.pictures
    .filter(({ url }) => url !== '' && isOriginal(url))
    .map((picture) => finding(placeOf(page, picture.url, picture), `${picture.element} shows`));
}

function describe(page: SeenPage, url: string, shown?: ShownPicture): string {
  const name = page.resources.get(url)?.name ?? 'a picture';
  if (shown?.how === 'canvas') return shown.element;
  return shown ? `${shown.element} (${shown.how === 'background' ? 'its background, ' : ''}${name})` : name;
}

/** Where the page's code names a picture, or else its element. */
function placeOf(page: SeenPage, url: string, shown?: ShownPicture): Pick<Finding, 'file' | 'line'> {
  const name = url.startsWith('data:') ? url.slice(0, 200) : basename(page.resources.get(url)?.name ?? url);
  for (const word of [name, shown && `<${shown.element.replace(/[#.].*/s, '')}`]) {
    const file = word ? page.code.find(({ text }) => text.includes(word)) : undefined;
    if (word && file) return { file: file.name, line: lineAt(file.text, file.text.indexOf(word)) };
  }
  return { file: page.name, line: 1 };
}
