import { type Command, InvalidArgumentError } from 'commander';
import type { IgnoreRule, SettingsInput } from '../index.js';
import { numberFlag, repeatable } from './shared.js';

const REASON = 'given on the command line';

export interface IgnoreFlags {
  ignoreRect?: IgnoreRule['rect'][];
  ignoreMask?: string[];
  ignoreSelector?: string[];
  ignoreText?: true;
  allowOrigin?: string[];
}

export function withVerdictFlags(command: Command): Command {
  return command
    .option('--widths <list>', 'of a page: 390,768 or 320..1400:40 or auto')
    .option('--pass <score>', 'the highest score that passes (default: 2)', numberFlag)
    .option('--max-regions <n>', 'the most regions that a passing view may have', numberFlag)
    .option('--metric <name>', 'content (default), or pixelmatch for the whole-image ratio')
    .option('--threshold <n>', "the pixelmatch metric's threshold (default: 0.1)", numberFlag);
}

export function withRenderFlags(command: Command): Command {
  return command
    .option('--width <px>', 'of a slide or PDF page (default: 96 px an inch)', numberFlag)
    .option('--viewport-height <px>', 'of a page (default: 800)', numberFlag)
    .option('--scale <n>', 'device pixels per px (default: 1)', numberFlag)
    .option('--color-scheme <name>', 'light (default) or dark')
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
  allowOrigin,
  ...rest
}: IgnoreFlags & SettingsInput): SettingsInput {
  const rules = [
    ...ignoreRect.map((rect) => ({ rect })),
    ...ignoreMask.map((mask) => ({ mask })),
    ...ignoreSelector.map((selector) => ({ selector })),
    ...(ignoreText ? [{ text: ignoreText }] : []),
  ];
  return { ...rest, allowOrigins: allowOrigin, ignore: rules.map((rule) => ({ ...rule, reason: REASON })) };
}

function rectFlag(text: string, earlier: IgnoreRule['rect'][] = []): IgnoreRule['rect'][] {
  const numbers = text.split(',').map(Number);
  if (numbers.length !== 4 || numbers.some(Number.isNaN))
    throw new InvalidArgumentError('Give x,y,width,height in px.');
  const [x, y, width, height] = numbers;
  return [...earlier, { x, y, width, height }];
}
