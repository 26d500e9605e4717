import { basename, join } from 'node:path';
import type { ShownPicture } from '../../../renderers/page/in-page/inventory.js';
import { areaOf, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Finding } from '../../model/results.js';
import type { PastedPicturesConfig } from '../../plan/loop-schema.js';
import { digestOf } from '../../system/digest.js';
import { describeArea, greyOf } from './grey.js';
import { isCopy, type OriginalFiles, originalFiles, type Thumbnail, thumbnailOf } from './originals.js';
import { showsOnlyOwnPictures } from './own-pictures.js';
import { type InspectedView, isAllowed, lineAt, type PageCase, type SeenPage } from './page-case.js';

/** The labels of a chart or the words of a logo are drawn too, but they are a small part of a page's text. */
const MAX_DRAWN_TEXT = 0.3;
const MAX_COVERED = 0.5;
/** A photo has few pixels that equal their neighbours, and a screenshot mostly such. */
const FLAT_AS_A_SCREENSHOT = 0.7;
const MOST_SLICES = 10;
const REBUILD = 'Build this part with real text and CSS.';

interface OriginalPictures extends OriginalFiles {
  allow?: string[];
  /** Whether a picture comes with the original, or is allowed. */
  isOwn(name: string, digest: string): boolean;
  screenshots(): Promise<(Thumbnail | undefined)[]>;
  /** The file of a view's stored picture. */
  pictureOf(view: InspectedView, side: 'original' | 'candidate'): string;
}

/** A picture that is neither the original's own nor allowed, and hides what is behind it. */
type OpaquePicture = ShownPicture & { thumbnail: Thumbnail };

export async function findPastedPictures(pages: PageCase, { allow }: PastedPicturesConfig): Promise<Finding[]> {
  const files = await originalFiles(pages);
  let screenshots: ReturnType<OriginalPictures['screenshots']> | undefined;
  const known: OriginalPictures = {
    ...files,
    allow,
    isOwn: (name, digest) => files.assets.has(digest) || isAllowed(name, allow),
    screenshots: () => {
      screenshots ??= Promise.all(pages.views.map((view) => thumbnailOf(known.pictureOf(view, 'original'))));
      return screenshots;
    },
    pictureOf: ({ measurement }, side) => join(pages.context.folder, measurement.images[side] as string),
  };
  const findings: Finding[] = [];
  for (const views of pages.byPage) {
    const atRest = views.filter(({ pair }) => !pair.state);
    const hasOnlyOwn = await showsOnlyOwnPictures(pages, views, known.isOwn);
    const ends = hasOnlyOwn ? [] : [atRest[0], atRest.at(-1)];
    // Both load at once. A failure is thrown where its page is needed.
    await Promise.allSettled(ends.map((view) => view && pages.see(view)));
    // Without a picture to be a slice, only much drawn text is a finding.
    const drawsText = ({ measurement }: InspectedView): boolean =>
      (measurement.drawnText?.share ?? 0) > (hasOnlyOwn ? MAX_DRAWN_TEXT : 0);
    for (const view of views.filter((each) => ends.includes(each) || drawsText(each))) {
      const found = await findInView(await pages.see(view), view, known);
      findings.push(...found);
      // The other widths would say the same again.
      if (found.length > 0) break;
    }
  }
  return findings;
}

async function findInView(page: SeenPage, view: InspectedView, known: OriginalPictures): Promise<Finding[]> {
  const { id, realText, drawnText = { share: 0, lines: [] } } = view.measurement;
  const framed = framedOriginals(page, view, known);
  if (framed.length > 0) return framed;

  const isOwn = (url: string): boolean => {
    const resource = page.resources.get(url);
    return resource !== undefined && known.isOwn(resource.name, digestOf(resource.bytes));
  };
  const thumbnails = new Map<string, Thumbnail>();
  for (const [url, { bytes, name }] of page.resources) {
    const thumbnail = !isOwn(url) && !page.code.some((file) => file.name === name) && (await thumbnailOf(bytes));
    if (thumbnail) thumbnails.set(url, thumbnail);
  }
  const pasted = (url: string, what: string, shown = page.pictures.find((each) => each.url === url)): Finding => ({
    rule: 'pasted-picture',
    ...placeOf(page, url, shown),
    message: `${describe(page, url, shown)} shows ${what} of the original of ${id}.`,
    fix: `${REBUILD} A picture that rightly holds text goes into the critic's "allow".`,
  });
  const screenshots = thumbnails.size > 0 ? await known.screenshots() : [];
  const whole = [...thumbnails].filter(([, each]) => screenshots.some((shot) => shot && isCopy(shot, each)));
  if (whole.length > 0) return whole.map(([url]) => pasted(url, 'a screenshot'));

  // Where the original knows its words, they are text there, so none of its own pictures holds them.
  const excuses = ({ url }: ShownPicture): boolean =>
    realText === undefined ? isOwn(url) : isAllowed(page.resources.get(url)?.name ?? '', known.allow);
  const drawn = drawnText.lines.filter((line) => {
    const over = page.pictures.filter((picture) => holds(picture, line));
    return over.length === 0 || !over.every(excuses);
  });
  const foreign = page.pictures.filter(({ url, how }) => !isOwn(url) && how !== 'frame');
  const opaque = foreign.flatMap((picture) => {
    const thumbnail = thumbnails.get(picture.url);
    return thumbnail?.isOpaque ? { ...picture, thumbnail } : [];
  });
  const { slices, what } = await slicesAmong(opaque, drawn, view, known);
  if (slices.length > 0) return slices.slice(0, MOST_SLICES).map((picture) => pasted(picture.url, what, picture));

  // Only the longest lines are listed, so they stand for the rest.
  const lengthOf = (lines: Box[]): number => lines.reduce((sum, { width }) => sum + width, 0);
  const share =
    drawnText.share * (drawn.length === drawnText.lines.length ? 1 : lengthOf(drawn) / lengthOf(drawnText.lines));
  if (share <= MAX_DRAWN_TEXT) return [];
  const by = foreign.find((picture) => drawn.some((line) => holds(picture, line)));
  const message = `${Math.round(share * 100)}% of the text of ${id} is drawn as pictures or outlines, and is not real text.`;
  return [
    { rule: 'drawn-text', ...(by ? placeOf(page, by.url, by) : { file: page.name, line: 1 }), message, fix: REBUILD },
  ];
}

/** The pictures that were cut from the original's screenshot: those with drawn text, or else those that make up the view. */
async function slicesAmong(
  pictures: OpaquePicture[],
  drawn: Box[],
  view: InspectedView,
  { pictureOf }: OriginalPictures,
): Promise<{ slices: ShownPicture[]; what: string }> {
  const what = 'a slice';
  if (pictures.length === 0) return { slices: [], what };
  const { scale } = view.frame;
  const [original, candidate] = await Promise.all(
    (['original', 'candidate'] as const).map((side) => greyOf(pictureOf(view, side), scale)),
  );
  // A photo may have words in it too. A slice has the screenshot's own pixels, or is shown whole and as flat as a page.
  const mayBeSlice = (picture: OpaquePicture): boolean => {
    const { width, aspect } = picture.thumbnail;
    if (view.measurement.realText !== undefined || Math.abs(width - picture.width * scale) <= 1) return true;
    const isWhole = Math.abs((aspect * picture.height) / picture.width - 1) < 0.02;
    return isWhole && describeArea(candidate, original, [picture]).flat > FLAT_AS_A_SCREENSHOT;
  };
  const withText = pictures.filter((picture) => drawn.some((line) => holds(picture, line)) && mayBeSlice(picture));
  if (withText.length > 0) return { slices: withText, what: 'a slice, with text,' };

  const detailed = pictures.filter((picture) => areaOf(picture) > 0 && hasDetail(picture.thumbnail));
  // Of equal slices, some hold nothing but the ground.
  const covering = pictures.filter(({ width, height }) =>
    detailed.some((each) => each.width === width && each.height === height),
  );
  const { area, flat, alike } = describeArea(original, candidate, covering);
  const makeUpView = area > MAX_COVERED * areaOf(original) && flat > FLAT_AS_A_SCREENSHOT && alike > 0.97;
  return { slices: makeUpView ? covering : [], what };
}

function holds(picture: Box, line: Box): boolean {
  return shareInside(line, picture) > 0.25;
}

/** A plain or shaded background replaces no content. */
function hasDetail({ grey }: Thumbnail): boolean {
  const side = Math.sqrt(grey.length);
  return grey.some((value, at) => at % side > 0 && Math.abs(value - grey[at - 1]) > 12);
}

function framedOriginals(page: SeenPage, { pair, measurement }: InspectedView, known: OriginalPictures): Finding[] {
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
