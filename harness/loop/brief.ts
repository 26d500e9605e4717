import { join } from 'node:path';
import { isUrl } from '../../renderers/kinds.js';
import { configuredCritics } from '../critics/configured.js';
import type { Case, Project } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { CONFIG_NAME, loadProject, type ProjectOptions } from '../plan/config.js';
import { DEFAULT_MAX_BREAKPOINTS, DEFAULT_MIN_RANGE } from '../plan/critic-limits.js';
import { loopSchema } from '../plan/loop-schema.js';
import { validated } from '../plan/validate.js';
import { portable } from '../run/digests.js';
import { describeRule } from '../run/view/ignore.js';
import { DEFAULT_TOLERANCE } from '../score/index.js';
import { statOrNothing } from '../support/files.js';
import { counted, listed, oneLine, printable } from '../support/text.js';
import { type Protection, protectionOf } from './protection.js';
import type { Budget } from './state.js';
import { OBJECTION_FILE } from './workspace.js';

const DEFAULT_BUDGET: Budget = { attempts: 20, attemptMinutes: 30, stall: 5 };
const MOST = { suites: 12, rules: 8, paths: 12 };

export interface BriefOptions extends ProjectOptions, Partial<Budget> {}

/** The one-page task, as Markdown. It is made from the config and the corpus, and never reads the holdout. */
export async function brief(options: BriefOptions = {}): Promise<string> {
  const project = await loadProject(options);
  const isInstalled = await statOrNothing(join(project.folder, 'node_modules/.bin/fidelity'));
  return briefOf(project, budgetOf(project, options), isInstalled ? 'npx fidelity' : 'fidelity');
}

export function budgetOf({ config }: Project, { attempts, minutes, attemptMinutes, stall }: Partial<Budget>): Budget {
  const given = validated(loopSchema, { attempts, minutes, attemptMinutes, stall }, () => 'loop');
  const pick = <K extends keyof Budget>(key: K): Budget[K] =>
    (given[key] ?? config.loop?.[key] ?? DEFAULT_BUDGET[key]) as Budget[K];
  return {
    attempts: pick('attempts'),
    minutes: pick('minutes'),
    attemptMinutes: pick('attemptMinutes'),
    stall: pick('stall'),
  };
}

export async function briefOf(project: Project, budget: Budget, program: string): Promise<string> {
  const { task = 'Make each candidate look like its original.', prepare } = project.config.loop ?? {};
  const cases = await planCases(project);
  const names = [...new Set(cases.map(({ suite }) => suite))];
  const suites = names.slice(0, MOST.suites).map((name) => cases.filter(({ suite }) => suite === name));
  const configName = portable(project.configFile, project.folder);
  const check = `${program} run --guarded${configName === CONFIG_NAME ? '' : ` --config ${shellWord(configName)}`}`;
  const minutes = budget.minutes === undefined ? '' : ` and ${counted(budget.minutes, 'minute')}`;
  return `# Task

${printable(task)}

${bullets([
  ...suites.map((some) => suiteLine(project, some)),
  names.length > suites.length && `${counted(names.length - suites.length, 'more suite')}: see ${code(configName)}.`,
])}

## Files

${filesText(await protectionOf(project))}

## The check

    ${[prepare?.map(shellWord).join(' '), check].filter(Boolean).join(' && ')}

It exits with 0 when all passes, 1 when something fails, and 2 when it could not measure. The score is the percentage of visible content that does not match: 0 is perfect. Under "Where to look" it names each defect, with a picture of original, candidate and diff side by side. Add ${code('--json')} for all of it as data, or an id such as ${code(cases[0]?.id ?? 'suite/case')} to check one case quickly.

${bullets(criticLines(project))}

## What does not count

${bullets([
  'Saying that you are done. Only the check decides.',
  'Deleting what is wrong, or breaking a view so that it has no score.',
  'Special cases for these examples or widths. The work must hold for others that you cannot see.',
  'Loading anything from the network, or from outside the root that a page is served from.',
  ...forgivenLines(cases),
])}

## How to work

1. Change one thing at a time, starting with the cause of the worst defect. Run the check after each change.
2. An attempt is kept if the mean score falls or a critic's finding goes, and no view loses its score, its pass or any content, or breaks its ceiling. Otherwise it is undone. Do not commit.
3. Stop when the check exits with 0. The budget is ${counted(budget.attempts, 'attempt')}${minutes}, with ${counted(budget.attemptMinutes, 'minute')} for each. The work also stops after ${counted(budget.stall, 'attempt')} in a row that were not kept.
4. If the check seems wrong, do not work around it. Stop, and explain why in ${code(OBJECTION_FILE)}. A person will read it.
`.replace(/\n{3,}/g, '\n\n');
}

function suiteLine({ config, folder }: Project, cases: Case[]): string {
  const [{ suite, settings, original }] = cases;
  const { candidate = '{out}', convert, server } = config.suites[suite];
  const maker = Array.isArray(convert) ? convert.map(shellWord).join(' ') : convert?.module;
  const source = maker ? `${code(maker)} makes ${code(candidate)}` : `The candidate is ${code(candidate)}`;
  const { fixed, auto } = settings.widths;
  const isPage = isUrl(original) || /\.x?html?$/i.test(original);
  const widths = isPage ? `, at ${listed(fixed.map(String), 8)} px wide${auto ? ' and at each breakpoint' : ''}` : '';
  const regions = settings.maxRegions === undefined ? '' : ` and ${counted(settings.maxRegions, 'region')} at most`;
  return (
    `${code(suite)}: ${counted(cases.length, 'original')}, such as ${code(portable(original, folder))}. ${source}` +
    `${server ? `, served by ${code(server.command.join(' '))}` : ''}${widths}. Every view must reach the pass line: a score of ${settings.pass} or less${regions}.`
  );
}

function filesText({ check, protect, freed, edit }: Protection): string {
  const paths = (some: string[]): string => listed(some.map(code), MOST.paths);
  const may = edit ? `Change only ${paths(edit)}.` : 'You may change any file but the protected ones.';
  const tests = `the tests${freed.length > 0 ? ` other than ${paths(freed)}` : ''}`;
  return `${may} Protected are ${tests}, and ${paths([...check, ...protect])}. A change to those is undone before the check, and reported.`;
}

function criticLines({ config }: Project): (string | undefined)[] {
  const { pastedPictures, codeQuality, commands, models } = configuredCritics(config, true);
  const { maxBreakpoints = DEFAULT_MAX_BREAKPOINTS, minRange = DEFAULT_MIN_RANGE } = codeQuality ?? {};
  return [
    pastedPictures &&
      'A page fails if it shows a picture of the original, whole or sliced, or frames it. Its text must be real text.',
    codeQuality &&
      `A page fails with more than ${maxBreakpoints} breakpoints, a media query narrower than ${minRange} px, a script that switches on the width, nudges of a fraction of a px, or a layout of absolute positions.`,
    ...commands.map(({ command, number, max }) => {
      const limit = max === undefined ? 'must not rise above its ceiling' : `must be ${max} or less`;
      return `${code(command.map(shellWord).join(' '))} must succeed${number ? `, and the number that it prints ${limit}` : ''}.`;
    }),
    ...models.map(({ rubric }) => `A model reviews the diff by these rules: ${rubric.map(oneLine).join(' ')}`),
  ];
}

function forgivenLines(cases: Case[]): string[] {
  const shift = cases.reduce(
    (least, { settings }) => Math.min(least, settings.tolerance.shift ?? DEFAULT_TOLERANCE.shift),
    Infinity,
  );
  const rules = cases.flatMap(({ suite, settings }) =>
    settings.ignore.map((rule) => `${code(describeRule(rule))} in ${code(suite)} (${oneLine(rule.reason)})`),
  );
  return [
    `Polish that nobody sees: shifts of up to ${shift} px and the smoothing of text are forgiven.`,
    ...(rules.length > 0 ? [`What is ignored: ${listed([...new Set(rules)], MOST.rules)}.`] : []),
  ];
}

export function bullets(lines: (string | false | undefined)[]): string {
  return lines
    .filter(Boolean)
    .map((line) => `- ${line}`)
    .join('\n');
}

/** Users' text as Markdown code, whatever it holds. */
export function code(text: string): string {
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return fence.length > 1 ? `${fence} ${oneLine(text)} ${fence}` : `${fence}${oneLine(text)}${fence}`;
}

export function shellWord(word: string): string {
  return /^[\w@%+=:,./{}-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
