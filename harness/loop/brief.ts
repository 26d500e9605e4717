import { join } from 'node:path';
import { configuredCritics } from '../critics/configured.js';
import { describeRule } from '../pair/ignore.js';
import type { Case, Project } from '../plan/case.js';
import { planCases } from '../plan/cases.js';
import { CONFIG_NAME, loadProject, type ProjectOptions } from '../plan/config.js';
import { DEFAULT_MAX_BREAKPOINTS, DEFAULT_MIN_RANGE } from '../plan/critic-limits.js';
import { loopSchema } from '../plan/loop-schema.js';
import { portable } from '../run/digests.js';
import { DEFAULT_TOLERANCE } from '../score/index.js';
import { isUrl, statOrNothing } from '../system/files.js';
import { redacted } from '../system/secrets.js';
import { shellWord } from '../system/shell.js';
import { counted, listed, oneLine, printable } from '../system/text.js';
import { validated } from '../system/validate.js';
import { bullets, code, paragraphs, section } from './markdown.js';
import { materialsOf } from './materials.js';
import { type Protection, protectionOf } from './protection.js';
import type { Budget } from './state.js';
import { BIN_FOLDER, OBJECTION_FILE } from './workspace.js';

const DEFAULT_BUDGET: Budget = { attempts: 20, attemptMinutes: 30, stall: 5 };
const MOST = { suites: 12, rules: 8, paths: 12 };

export interface BriefOptions extends ProjectOptions, Partial<Budget> {}

/** The task in two parts, between which a prompt puts the latest check. */
export interface Brief {
  task: string;
  rules: string;
}

/** Who reads it: an agent in the loop, or without `budget` one that a person works with, through the MCP server. */
interface Reader {
  budget?: Budget;
  program: string;
  isAttempt?: boolean;
}

/** The one-page task, as Markdown. It is made from the config and the corpus, and never reads the holdout. */
export async function brief(options: BriefOptions = {}): Promise<string> {
  const project = await loadProject(options);
  return wholeBrief(project, budgetOf(project, options));
}

/** The same without the loop's budget and rules. */
export async function toolBrief(options: ProjectOptions): Promise<string> {
  return wholeBrief(await loadProject(options));
}

async function wholeBrief(project: Project, budget?: Budget): Promise<string> {
  const isInstalled = await statOrNothing(join(project.folder, 'node_modules/.bin/fidelity'));
  const { task, rules } = await briefOf(project, { budget, program: isInstalled ? 'npx fidelity' : 'fidelity' });
  return `${paragraphs(task, rules.replace(/^# Rules\n\n/, ''))}\n`;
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

export async function briefOf(project: Project, reader: Reader): Promise<Brief> {
  const { task = 'Make each candidate look like its original.' } = project.config.loop ?? {};
  const cases = await planCases(project);
  const names = [...new Set(cases.map(({ suite }) => suite))];
  const suites = names.slice(0, MOST.suites).map((name) => cases.filter(({ suite }) => suite === name));
  const corpus = bullets([
    ...suites.map((some) => suiteLine(project, some)),
    names.length > suites.length && `${counted(names.length - suites.length, 'more suite')}: see the config.`,
  ]);
  const rules = paragraphs(
    '# Rules',
    section('Files', filesText(await protectionOf(project), reader)),
    section('The check', checkText(project, cases, reader), bullets(criticLines(project))),
    section(
      'What does not count',
      bullets([
        'Saying that you are done. Only the check decides.',
        'Deleting what is wrong, or breaking a view so that it has no score.',
        'Special cases for these examples or widths. The work must hold for others that you cannot see.',
        'Loading anything from the network, or from outside the root that a page is served from.',
        ...forgivenLines(cases),
      ]),
    ),
    section(
      'How to work',
      steps(reader.budget)
        .map((step, index) => `${index + 1}. ${step}`)
        .join('\n'),
    ),
  );
  return {
    task: redacted(paragraphs('# Task', printable(task), corpus, ...(await materialsOf(project, cases)))),
    rules: redacted(rules),
  };
}

function checkText({ config, configFile, folder }: Project, cases: Case[], reader: Reader): string {
  const configName = portable(configFile, folder);
  const check = `${reader.program} run --guarded${configName === CONFIG_NAME ? '' : ` --config ${shellWord(configName)}`}`;
  const prepare = config.loop?.prepare?.map(shellWord).join(' ');
  const sentences = [
    reader.isAttempt && `If that is not found, run ${code(`${BIN_FOLDER}/fidelity`)}.`,
    !reader.budget && 'The tool `check` is the same check.',
    prepare && `It runs ${code(prepare)} first.`,
    reader.budget && 'During an attempt, it says whether the loop would keep your changes, and why.',
    'It exits with 0 when all passes, 1 when something fails, and 2 when it could not measure. A score of 0 is perfect.',
    cases.some(failsOnCriticalDefects) &&
      'A critical defect fails a view at any score: a word, icon or picture that is lost, added, other, swapped or far from its place.',
    `Add ${code('--all')} for every region and the spacing table, ${code('--json')} for data, or an id such as ${code(cases[0]?.id ?? 'suite/case')} to check one case.`,
  ];
  return paragraphs(`    ${check}`, sentences.filter(Boolean).join(' '));
}

function steps(budget: Budget | undefined): string[] {
  const first =
    'Fix critical defects first, and then the costliest causes, from the top of the page down. Causes that name a feature of the format come before both. Run the check after each change.';
  if (!budget) {
    return [
      first,
      'A right change can shift all that is below it. Keep it, and fix the gap that it uncovered.',
      'Stop when the check passes. If it seems wrong, do not work around it: say why.',
    ];
  }
  const minutes = budget.minutes === undefined ? '' : ` and ${counted(budget.minutes, 'minute')}`;
  return [
    first,
    "An attempt is kept if it lowers the mean score, or the pieces' own errors while the page below them shifts. It is undone if a view loses its score or real text, gets a new critical defect, or clearly falls back. Do not commit.",
    `Stop when the check exits with 0. The budget is ${counted(budget.attempts, 'attempt')}${minutes}, with ${counted(budget.attemptMinutes, 'minute')} for each, and ends after ${budget.stall} in a row were undone.`,
    `If the check seems wrong, do not work around it. Stop, and explain why in ${code(OBJECTION_FILE)}. A person will read it.`,
  ];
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
  const critical = failsOnCriticalDefects(cases[0]) ? ', with no critical defect' : '';
  return (
    `${code(suite)}: ${counted(cases.length, 'original')}, such as ${code(portable(original, folder))}. ${source}` +
    `${server ? `, served by ${code(server.command.join(' '))}` : ''}${widths}. Every view must reach the pass line: a score of ${settings.pass} or less${regions}${critical}.`
  );
}

function failsOnCriticalDefects({ settings }: Case): boolean {
  return settings.failOnCriticalDefects && settings.metric === 'content';
}

function filesText({ check, protect, freed, edit }: Protection, { budget }: Reader): string {
  const paths = (some: string[]): string => listed(some.map(code), MOST.paths);
  const may = edit ? `Change only ${paths(edit)}.` : 'You may change any file but the protected ones.';
  const tests = `the tests${freed.length > 0 ? ` other than ${paths(freed)}` : ''}`;
  return `${may} Protected are ${tests}, and ${paths([...check, ...protect])}. ${budget ? 'A change to those is undone before the check, and reported.' : 'Do not change those.'}`;
}

function criticLines({ config }: Project): (string | undefined)[] {
  const { pastedPictures, semantics, codeQuality, commands, models } = configuredCritics(config, true);
  const { maxBreakpoints = DEFAULT_MAX_BREAKPOINTS, minRange = DEFAULT_MIN_RANGE } = codeQuality ?? {};
  return [
    pastedPictures &&
      'A page fails if it shows a picture of the original, whole or sliced, or frames it. Its text must be real text.',
    semantics &&
      'A page fails unless what is a heading, link, button, form field or described image in the original is one in it too.',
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
