import { resolve } from 'node:path';
import picomatch from 'picomatch';
import { DEFAULT_RENDER_OPTIONS } from '../../renderers/options.js';
import { hideCredentials } from '../../renderers/page/credentials.js';
import { nameAtRest } from '../model/view-names.js';
import type { Settings } from './case.js';
import type { IgnoreRule, SettingsInput } from './schema.js';
import { resolveStates } from './states.js';
import { DEFAULT_WIDTHS, parseWidths } from './widths.js';

export const DEFAULT_PASS = 2;
const COLOUR_NAMES: Record<string, string> = { white: '#ffffff', black: '#000000' };

/** Later layers win, except that ignore rules, states, fonts and their substitutes add up. Paths are taken from `folder`. */
export function resolveSettings(layers: SettingsInput[], folder: string, hiddenFolders: string[] = []): Settings {
  const given: SettingsInput = Object.assign({}, ...layers.map(withoutUndefined));
  const { width, viewportHeight, scale, colorScheme, element, viewSelector, waitFor } = given;
  const { network, allowMissingAssets, timeout, device, extent, route, headers } = given;
  const storageState = given.storageState && pathFrom(folder, given.storageState);
  const credentials = storageState || headers ? { storageState, headers } : undefined;
  if (credentials) hideCredentials(credentials);
  return {
    pass: given.pass ?? DEFAULT_PASS,
    failOnCriticalDefects: given.failOnCriticalDefects ?? true,
    maxRegions: given.maxRegions,
    metric: given.metric ?? 'content',
    threshold: given.threshold ?? 0.1,
    tolerance: Object.assign({}, ...layers.map((layer) => withoutUndefined(layer.tolerance ?? {}))),
    ignore: layers
      .flatMap((layer) => layer.ignore ?? [])
      .map((rule) => (rule.mask ? { ...rule, mask: pathFrom(folder, rule.mask) } : rule)),
    widths:
      given.widths === undefined ? { fixed: DEFAULT_WIDTHS, auto: false, given: false } : parseWidths(given.widths),
    states: resolveStates(layers),
    ...(scale !== undefined && { scaleIsGiven: true }),
    convertTimeout: given.convertTimeout ?? 120,
    render: {
      ...DEFAULT_RENDER_OPTIONS,
      ...withoutUndefined({ width, viewportHeight, scale, colorScheme, element, viewSelector, waitFor }),
      ...withoutUndefined({ network, allowMissingAssets, timeout, device, extent, route, credentials }),
      fonts: [...new Set(layers.flatMap((layer) => layer.fonts ?? []).map((path) => pathFrom(folder, path)))],
      ...(layers.some((layer) => layer.fontSubstitutes) && {
        fontSubstitutes: Object.assign({}, ...layers.map((layer) => layer.fontSubstitutes)),
      }),
      ...(given.crop && { crop: given.crop }),
      backdrop: asHex(given.backdrop ?? 'white'),
      root: given.root?.startsWith('{out}') ? given.root : given.root && pathFrom(folder, given.root),
      allowOrigins: (given.allowOrigins ?? []).map((url) => new URL(url).origin),
      hiddenFolders,
      project: folder,
    },
  };
}

/** The settings of one case: only its own ignore rules and states, and `{case}` filled in. */
export function settingsForCase(settings: Settings, suite: string, name: string): Settings {
  const applies = ({ cases }: Pick<IgnoreRule, 'cases'>): boolean =>
    !cases || [cases].flat().some((glob) => [name, `${suite}/${name}`].some((id) => matchesGlob(id, glob)));
  const filled = (path?: string): string | undefined => path && fillIn(path, { case: name });
  return {
    ...settings,
    ignore: settings.ignore.filter(applies).map((rule) => ({ ...rule, mask: filled(rule.mask) })),
    states: settings.states?.filter(applies),
    render: { ...settings.render, root: filled(settings.render.root), route: filled(settings.render.route) },
  };
}

/** A rule for a view holds in its states too, and they share its mask. */
export function rulesForView(rules: IgnoreRule[], view: string): IgnoreRule[] {
  const atRest = nameAtRest(view);
  return rules
    .filter(({ views }) => !views || views.some((name) => [view, atRest].includes(String(name))))
    .map((rule) => (rule.mask ? { ...rule, mask: fillIn(rule.mask, { view: atRest }) } : rule));
}

/** A name with brackets in it is tried as itself first. */
export function matchesGlob(text: string, glob: string): boolean {
  return text === glob || (glob !== '' && picomatch.isMatch(text, glob, { dot: true }));
}

/** Replaces `{name}` in one pass, so that a value with braces or `$` in it stays as it is. */
export function fillIn(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (whole, name: string) => (Object.hasOwn(values, name) ? values[name] : whole));
}

/** A path from a config, which may have been typed on Windows. */
export function pathFrom(folder: string, path: string): string {
  return resolve(folder, path.replaceAll('\\', '/'));
}

function asHex(colour: string): string {
  const hex = COLOUR_NAMES[colour] ?? colour.toLowerCase();
  return hex.length === 4 ? hex.replace(/[^#]/g, '$&$&') : hex;
}

function withoutUndefined<T extends object>(values: T): { [K in keyof T]?: Exclude<T[K], undefined> } {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as never;
}
