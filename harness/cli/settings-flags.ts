import { type Command, InvalidArgumentError } from 'commander';
import { FidelityError, type IgnoreRule, type SettingsInput } from '../index.js';
import { numberFlag, repeatable } from './shared.js';

export const SETTINGS_GROUP = 'Settings:';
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

/** Adds flags that only mirror the setting of the same name. --help and the docs list them apart. */
export function asSettings(command: Command, add: () => void): Command {
  command.optionsGroup(SETTINGS_GROUP);
  add();
  return command.optionsGroup('Options:');
}

export function withVerdictFlags(command: Command): Command {
  return asSettings(command, () =>
    command
      .option('--widths <list>', 'page widths: 390,768 or 320..1400:40 or auto (default: 390,768,1280)')
      .option('--pass <score>', 'the highest score that passes (default: 2)', numberFlag)
      // With both forms, the setting stays unset unless one is given, and the config's counts.
      .option('--fail-on-critical-defects', 'fail a view for a lost word or the like, at any score (default)')
      .option('--no-fail-on-critical-defects', 'let the score alone decide')
      .option('--max-regions <n>', 'the most differing regions that pass', numberFlag)
      .option('--metric <name>', 'content (default), or pixelmatch for the whole-image ratio')
      .option('--threshold <n>', "pixelmatch's threshold (default: 0.1)", numberFlag),
  );
}

/** How a page is opened. */
export function withPageFlags(command: Command): Command {
  command.option('--header <name: value>', "send it to the page's origin", repeatable);
  return asSettings(command, () =>
    command
      .option('--viewport-height <px>', 'what 100vh is (default: 800)', numberFlag)
      .option('--scale <n>', 'device pixels per px (default: 1)', numberFlag)
      .option('--color-scheme <name>', 'light (default) or dark')
      .option('--device <name>', 'desktop, or phone for touch, no hover and the viewport tag')
      .option('--route <path>', 'where a local index.html is opened, such as /pricing')
      .option('--storage-state <file>', "Playwright's file of cookies and local storage")
      .option('--wait-for <selector>', 'matches once the candidate or captured page is ready')
      .option('--allow-missing-assets', 'go on if a font or stylesheet did not load')
      .option('--timeout <seconds>', 'how long a page or document may take (default: 60)', numberFlag),
  );
}

/** Checked here rather than by a flag's parser, whose message would repeat the value. */
export function headersOf(lines?: string[]): SettingsInput['headers'] {
  const pairs = lines?.map((line) => /^([^:\s]+):\s*(.*)$/s.exec(line)?.slice(1));
  if (pairs?.includes(undefined)) throw new FidelityError('usage', 'Write --header as "Name: value".');
  return pairs && Object.fromEntries(pairs as string[][]);
}

export function withRenderFlags(command: Command): Command {
  return asSettings(withPageFlags(command), () =>
    command
      .option('--width <px>', 'the width of a slide or PDF page (default: 96 px an inch)', numberFlag)
      .option('--extent <name>', 'page (default), or top for the first screen only')
      .option('--element <selector>', 'capture only this element')
      .option('--view-selector <selector>', 'matches each view, where one page holds them all')
      .option('--fonts <dir>', 'a folder of fonts, for both sides', repeatable)
      .option('--root <dir>', "the folder that is served (default: the page's own)")
      .option('--network <mode>', 'any (default), or local to block other origins')
      .option('--backdrop <colour>', 'what shows through transparency (default: #ffffff)'),
  )
    .option('--allow-origin <url>', 'exempt it from "--network local"', repeatable)
    .option('--crop <top[,right,bottom,left]>', 'pixels to cut off a screenshot', cropFlag)
    .option('--crop-side <side>', 'original (default), candidate or both')
    .option('--ignore-rect <x,y,width,height>', 'ignore this rectangle', rectFlag)
    .option('--ignore-mask <file>', 'ignore what this picture paints', repeatable)
    .option('--ignore-selector <selector>', 'ignore these elements of the original', repeatable)
    .option('--ignore-text', 'ignore the shapes of glyphs');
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
