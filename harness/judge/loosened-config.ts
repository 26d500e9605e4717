import type { RenderOptions } from '../../renderers/renderer.js';
import type { Loosening } from '../model/results.js';
import { describeRule } from '../pair/ignore.js';
import type { Project, Settings } from '../plan/case.js';
import { DEFAULT_MAX_BREAKPOINTS, DEFAULT_MIN_RANGE } from '../plan/critic-limits.js';
import type { Config, IgnoreRule, SuiteConfig } from '../plan/schema.js';
import { pathFrom, resolveSettings } from '../plan/settings.js';
import { DEFAULT_TOLERANCE } from '../score/index.js';
import { canonical, listed } from '../system/text.js';

/** Each changes what is in the pictures, and no direction is the stricter one. */
const FRAMING = [
  'element',
  'width',
  'scale',
  'crop',
  'viewportHeight',
  'colorScheme',
  'device',
  'extent',
  'route',
  'backdrop',
  'root',
  'fonts',
  'fontSubstitutes',
] as const;

const CRITIC_DEFAULTS: Record<string, unknown> = {
  max: Number.MAX_VALUE,
  maxBreakpoints: DEFAULT_MAX_BREAKPOINTS,
  minRange: DEFAULT_MIN_RANGE,
  allow: [],
  off: [],
};

/** The ways in which the project's config asks less than `before` did. */
export function loosenedConfig(before: Config, project: Project): Loosening[] {
  const { config, folder } = project;
  const found: Loosening[] = [];
  for (const [name, was] of Object.entries(before.suites)) {
    if (!Object.hasOwn(config.suites, name)) {
      found.push({ kind: 'example', what: `The suite "${name}" was dropped` });
      continue;
    }
    const suite = config.suites[name];
    const [old, now] = [resolveSettings([before, was], folder), resolveSettings([config, suite], folder)];
    const inSuite = (kind: Loosening['kind'], what: string, reason?: string): Loosening => ({
      kind,
      what: `Suite "${name}": ${what}`,
      reason,
    });
    found.push(
      ...[...looserLines(old, now), ...otherRendering(old.render, now.render)].map((what) =>
        inSuite('tolerance', what),
      ),
      ...newRules(old, now).map((rule) => inSuite('ignore', `it now ignores ${describeRule(rule)}`, rule.reason)),
      ...[...fewerWidths(old, now), ...weakerStates(old, now), ...weakerSuite(was, suite, project)].map((what) =>
        inSuite('example', what),
      ),
    );
  }
  if (before.holdout !== config.holdout) found.push({ kind: 'example', what: '"holdout" names another folder' });
  // It could build a base that anything passes against.
  if (canonical(before.gate?.prepare) !== canonical(config.gate?.prepare)) {
    found.push({ kind: 'tolerance', what: wentFrom('gate.prepare', before.gate?.prepare, config.gate?.prepare) });
  }
  for (const [name, critic] of Object.entries(before.critics ?? {})) {
    const now = config.critics?.[name];
    if (critic === false || (now && !asksLess(Object(critic), Object(now)))) continue;
    found.push({ kind: 'critic', what: `The critic "${name}" was ${now ? 'changed' : 'dropped'}` });
  }
  for (const name of ['pastedPictures', 'semantics'] as const) {
    if (config.critics?.[name] === false && before.critics?.[name] === undefined)
      found.push({ kind: 'critic', what: `The critic "${name}" was turned off for the loop` });
  }
  return found;
}

/** Whether a suite's views are drawn as before, and scored no more leniently. */
export function isAsStrict(before: Config, { config, folder }: Project, suite: string): boolean {
  if (![before, config].every(({ suites }) => Object.hasOwn(suites, suite))) return false;
  const [old, now] = [before, config].map((each) => resolveSettings([each, each.suites[suite]], folder));
  const ways = [
    ...looserLines(old, now),
    ...otherRendering(old.render, now.render),
    ...newRules(old, now),
    ...weakerStates(old, now),
  ];
  return ways.length === 0 && old.render.viewSelector === now.render.viewSelector;
}

/** Any change counts, but for a tighter limit, a shorter list of exceptions and another time limit. */
function asksLess(was: Record<string, unknown>, now: Record<string, unknown>): boolean {
  return Object.keys({ ...was, ...now }).some((key) => {
    const [from, to] = [was[key] ?? CRITIC_DEFAULTS[key], now[key] ?? CRITIC_DEFAULTS[key]];
    if (key === 'timeout' || canonical(from) === canonical(to)) return false;
    if (key === 'allow' || key === 'off') return (to as string[]).some((each) => !(from as string[]).includes(each));
    if (key === 'minRange') return Number(to) < Number(from);
    return !(['max', 'margin', 'maxBreakpoints'].includes(key) && Number(to) < Number(from));
  });
}

function wentFrom(name: string, from: unknown, to: unknown): string {
  return `"${name}" went from ${JSON.stringify(from) ?? 'unset'} to ${JSON.stringify(to) ?? 'unset'}`;
}

function looserLines(old: Settings, now: Settings): string[] {
  const [from, to] = [old, now].map(({ pass, maxRegions, threshold, tolerance }) => {
    const { shift, subpixel, colour, edge } = { ...DEFAULT_TOLERANCE, ...tolerance };
    return {
      pass,
      maxRegions,
      threshold,
      'tolerance.shift': shift,
      'tolerance.subpixel': subpixel,
      'tolerance.colour': colour,
      'tolerance.edge': edge,
    };
  });
  const names = Object.keys(from) as (keyof typeof from)[];
  return [
    ...names
      .filter((name) => Number(to[name] ?? Infinity) > Number(from[name] ?? Infinity))
      .map((name) => wentFrom(name, from[name], to[name])),
    ...(old.failOnCriticalDefects && !now.failOnCriticalDefects
      ? [wentFrom('failOnCriticalDefects', true, false)]
      : []),
    ...(old.metric === now.metric ? [] : [wentFrom('metric', old.metric, now.metric)]),
  ];
}

function otherRendering(old: RenderOptions, now: RenderOptions): string[] {
  const origins = now.network === 'local' ? now.allowOrigins.filter((each) => !old.allowOrigins.includes(each)) : [];
  return [
    ...FRAMING.filter((name) => canonical(old[name]) !== canonical(now[name])).map((name) =>
      ['root', 'fonts', 'fontSubstitutes'].includes(name) ? `"${name}" changed` : wentFrom(name, old[name], now[name]),
    ),
    ...(now.allowMissingAssets && !old.allowMissingAssets ? ['"allowMissingAssets" was set'] : []),
    ...(old.network === 'local' && now.network !== 'local' ? [wentFrom('network', old.network, now.network)] : []),
    ...(old.network === 'local' && origins.length > 0 ? [`"allowOrigins" gained ${listed(origins)}`] : []),
  ];
}

function newRules(old: Settings, now: Settings): IgnoreRule[] {
  const keyOf = ({ reason: _reason, ...rule }: IgnoreRule): string => canonical(rule);
  const known = new Set(old.ignore.map(keyOf));
  return now.ignore.filter((rule) => !known.has(keyOf(rule)));
}

function fewerWidths({ widths: old }: Settings, { widths: now }: Settings): string[] {
  const dropped = old.fixed.filter((width) => !now.fixed.includes(width)).map(String);
  if (old.auto && !now.auto) dropped.push('auto');
  return dropped.length > 0 ? [`"widths" lost ${listed(dropped)}`] : [];
}

/** Only more widths are sure to ask no less. */
function weakerStates(old: Settings, now: Settings): string[] {
  return (old.states ?? []).flatMap(({ widths, ...was }) => {
    const state = now.states?.find(({ name }) => name === was.name);
    if (!state) return `the state "${was.name}" was dropped`;
    const { widths: own = now.widths.fixed, ...is } = state;
    const lost = (widths ?? (state.widths ? old.widths.fixed : [])).filter((width) => !own.includes(width));
    if (lost.length > 0) return `the state "${was.name}" lost the widths ${listed(lost.map(String))}`;
    return canonical(was) === canonical(is) ? [] : `the state "${was.name}" changed`;
  });
}

function weakerSuite(was: SuiteConfig, now: SuiteConfig, { folder, corpus, holdout }: Project): string[] {
  const asFolder = (path: string): string => `${path.replaceAll('\\', '/')}/`;
  const isExample = (path: string): boolean =>
    [corpus, holdout].some((root) => asFolder(pathFrom(folder, path)).startsWith(asFolder(root)));
  return [
    ...(now.optional && !was.optional ? ['it became optional'] : []),
    ...(now.candidate && now.candidate !== was.candidate && isExample(now.candidate)
      ? ['its "candidate" now lies among the originals']
      : []),
  ];
}
