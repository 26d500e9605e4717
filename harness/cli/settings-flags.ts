import { type Command, InvalidArgumentError } from 'commander';
import { FidelityError, type IgnoreRule, type SettingsInput } from '../index.js';
import { numberFlag, repeatable } from './shared.js';

const REASON = 'given on the command line';

export interface IgnoreFlags {
  ignoreRect?: IgnoreRule['rect'][];
  ignoreMask?: string[];
  ignoreSelector?: string[];
  ignoreText?: true;
  cropSide?: NonNullable<SettingsInput['crop']>['side'];
  allowOrigin?: string[];
  header?: string[];
}

export function withVerdictFlags(command: Command): Command {
  return (
    command
      .option('--widths <list>', 'of a page: 390,768 or 320..1400:40 or auto')
      .option('--pass <score>', 'the highest score that passes (default: 2)', numberFlag)
      // With both forms, the setting stays unset unless one is given, and the config's counts.
      .option('--fail-on-critical-defects', 'fail a view for a lost word or the like, at any score (default)')
      .option('--no-fail-on-critical-defects', 'let the score alone decide')
      .option('--max-regions <n>', 'the most regions that a passing view may have', numberFlag)
      .option('--metric <name>', 'content (default), or pixelmatch for the whole-image ratio')
      .option('--threshold <n>', "the pixelmatch metric's threshold (default: 0.1)", numberFlag)
  );
}

/** How a page is opened. */
export function withPageFlags(command: Command): Command {
  return command
    .option('--device <name>', 'desktop, or phone for touch, no hover and the viewport tag')
    .option('--route <path>', 'the route at which a local index.html is opened, such as /pricing')
    .option('--storage-state <file>', "cookies and local storage, as Playwright's storageState() writes them")
    .option('--header <name: value>', "sent to a page's own origin only", repeatable);
}

/** Checked here rather than by a flag's parser, whose message would repeat the value. */
export function headersOf(lines?: string[]): SettingsInput['headers'] {
  const pairs = lines?.map((line) => /^([^:\s]+):\s*(.*)$/s.exec(line)?.slice(1));
  if (pairs?.includes(undefined)) throw new FidelityError('usage', 'Write --header as "Name: value".');
  return pairs && Object.fromEntries(pairs as string[][]);
}

export function withRenderFlags(command: Command): Command {
  return withPageFlags(command)
    .option('--width <px>', 'of a slide or PDF page (default: 96 px an inch)', numberFlag)
    .option('--viewport-height <px>', 'of a page (default: 800)', numberFlag)
    .option('--scale <n>', 'device pixels per px (default: 1)', numberFlag)
    .option(
      '--crop <top[,right,bottom,left]>',
      'pixels to cut off the original screenshot, such as a toolbar',
      cropFlag,
    )
    .option('--crop-side <side>', 'original (default), candidate or both')
    .option('--color-scheme <name>', 'light (default) or dark')
    .option('--extent <name>', 'page (default), or top for the first screen only')
    .option('--element <selector>', 'capture only this element')
    .option('--view-selector <selector>', 'matches each view, where one page holds them all')
    .option('--wait-for <selector>', 'matches once the candidate is ready')
    .option('--fonts <dir>', 'a folder of fonts, for both sides', repeatable)
    .option('--root <dir>', "the folder that pages are served from (default: each file's own)")
    .option('--network <mode>', 'any (default), or local to block other origins')
    .option('--allow-origin <url>', 'an origin that --network local lets through', repeatable)
    .option('--allow-missing-assets', 'score a page even if a font or stylesheet did not load')
    .option('--backdrop <colour>', 'what shows through transparency (default: #ffffff)')
    .option('--timeout <seconds>', 'how long a page or document may take (default: 60)', numberFlag)
    .option('--ignore-rect <x,y,width,height>', 'a rectangle that does not count', rectFlag)
    .option('--ignore-mask <file>', 'a picture of what does not count', repeatable)
    .option('--ignore-selector <selector>', "the original's elements that do not count", repeatable)
    .option('--ignore-text', 'forgive the shapes of glyphs');
}

export function settingsOf({
  ignoreRect = [],
  ignoreMask = [],
  ignoreSelector = [],
  ignoreText,
  cropSide,
  allowOrigin,
  header,
  ...rest
}: IgnoreFlags & SettingsInput): SettingsInput {
  const rules = [
    ...ignoreRect.map((rect) => ({ rect })),
    ...ignoreMask.map((mask) => ({ mask })),
    ...ignoreSelector.map((selector) => ({ selector })),
    ...(ignoreText ? [{ text: ignoreText }] : []),
  ];
  return {
    ...rest,
    crop: rest.crop && { ...rest.crop, side: cropSide },
    allowOrigins: allowOrigin,
    headers: headersOf(header),
    ignore: rules.map((rule) => ({ ...rule, reason: REASON })),
  };
}

function cropFlag(text: string): SettingsInput['crop'] {
  if (!/^\d+((,\d+){3})?$/.test(text.replaceAll(' ', '')))
    throw new InvalidArgumentError('Give top, or top,right,bottom,left, in whole pixels.');
  const [top, right, bottom, left] = text.split(',').map(Number);
  return { top, right, bottom, left };
}

function rectFlag(text: string, earlier: IgnoreRule['rect'][] = []): IgnoreRule['rect'][] {
  const numbers = text.split(',').map(Number);
  if (numbers.length !== 4 || numbers.some(Number.isNaN))
    throw new InvalidArgumentError('Give x,y,width,height in px.');
  const [x, y, width, height] = numbers;
  return [...earlier, { x, y, width, height }];
}
