import { constants } from 'node:fs';
import { copyFile, lstat, mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { AgentName } from '../../loop/agent-names.js';
import type { Code } from '../../model/codes.js';
import type { Diagnostic, Fields } from '../../model/diagnostics.js';
import { errorCode, FidelityError } from '../../model/errors.js';
import { CONFIG_NAME } from '../../plan/config.js';
import { shown, statOrNothing, withSlashes } from '../../system/files.js';
import { counted, listed } from '../../system/text.js';
import { type Launcher, planAgentFiles, writeAgentFile } from './agents.js';
import { findCandidate, findConverter } from './candidates.js';
import { configText, EXAMPLE_PAGE, type SuitePlan } from './config-text.js';
import { addIgnoreEntries } from './ignore-entries.js';
import { filesBelow, groupsOf, type Import, importsOf } from './project-files.js';
import { setupOf, workflowFiles } from './workflows.js';

export interface InitOptions {
  /** The project's folder. Default: the working folder. */
  cwd?: string;
  /** Also writes GitHub workflows for the nightly run and the merge gate. */
  workflows?: boolean;
  /** Also gives these coding agents the MCP server, a skill and a stop hook. */
  agent?: AgentName | AgentName[];
}

export interface InitResult {
  format: 1;
  /** Paths from the project's folder. */
  written: string[];
  /** The user's files to which something was added. */
  merged: string[];
  /** What was there already, and is untouched. */
  kept: string[];
  /** What was found, and what is left to do: as sentences, and in the same order with their codes. */
  notes: string[];
  diagnostics: Diagnostic[];
}

const SCHEMA = 'node_modules/fidelity-harness/dist/schema.json';
const INSTALLED_CLI = 'node_modules/fidelity-harness/dist/harness/cli/main.js';
const CLI = fileURLToPath(new URL('../../cli/main.js', import.meta.url));
const MAX_COPIED_BYTES = 2 ** 30;

export async function init({ cwd = '.', workflows = false, agent = [] }: InitOptions = {}): Promise<InitResult> {
  const folder = resolve(cwd);
  const result: InitResult = { format: 1, written: [], merged: [], kept: [], notes: [], diagnostics: [] };
  const create = async (path: string, content: string): Promise<void> => {
    const file = resolve(folder, path);
    await mkdir(dirname(file), { recursive: true });
    const isNew = await unlessThere(writeFile(file, content, { flag: 'wx' }));
    (isNew ? result.written : result.kept).push(withSlashes(relative(folder, file)));
  };
  for (const name of ['.', 'corpus', 'holdout', 'baselines', 'reports']) {
    if ((await statOrNothing(join(folder, name)))?.isDirectory() !== false) continue;
    throw new FidelityError(
      'file-exists',
      `${shown(join(folder, name))} is a file, and Fidelity needs a folder there. Rename it.`,
      { path: shown(join(folder, name)) },
    );
  }
  const agents = [...new Set([agent].flat())];
  const launcher = await launcherIn(folder);
  const setups = await Promise.all(agents.map((name) => planAgentFiles(folder, name, launcher)));

  if (await lstat(join(folder, CONFIG_NAME)).catch(() => undefined)) result.kept.push(CONFIG_NAME);
  else {
    const suites = await planSuites(folder, result, create);
    const fonts = (await filesBelow(join(folder, 'fonts'), [])).some((name) => /\.(ttf|otf|ttc|woff2?)$/i.test(name));
    const home = withSlashes(relative(folder, (await folderAbove(folder, SCHEMA)) ?? folder));
    await create(CONFIG_NAME, configText(suites, { schema: `${home || '.'}/${SCHEMA}`, fonts }));
    for (const name of ['baselines/', 'holdout/']) {
      if (await mkdir(join(folder, name), { recursive: true })) result.written.push(name);
    }
  }
  ((await addIgnoreEntries(folder)) ? result.written : result.kept).push('.gitignore');
  if (workflows) {
    const root = (await folderAbove(folder, '.git')) ?? folder;
    const hasDecks = /ppt|pps|odp/i.test(await readFile(join(folder, CONFIG_NAME), 'utf8'));
    const setup = await setupOf([folder, root], hasDecks);
    const files = await workflowFiles({ ...setup, folder: withSlashes(relative(root, folder)) || '.' });
    for (const [path, content] of Object.entries(files)) await create(join(root, path), content);
    note(
      result,
      'workflows-written',
      'The workflows need fidelity-harness in package.json, and the gate needs ceilings: "fidelity ratchet".',
    );
  }
  for (const [index, { files, next }] of setups.entries()) {
    for (const file of files) result[await writeAgentFile(folder, file)].push(file.path);
    note(result, 'agent-set-up', next, { agent: agents[index] });
  }
  if (agents.length > 0 && !launcher.script) {
    const message = `This project does not have fidelity-harness installed, so the agent's settings name ${CLI}. That works only on this machine: install it before you run this for a team.`;
    note(result, 'not-installed', message, { path: CLI });
  }
  return result;
}

function note({ notes, diagnostics }: InitResult, code: Code, message: string, fields?: Fields): void {
  notes.push(message);
  diagnostics.push({ code, message, fields });
}

async function launcherIn(folder: string): Promise<Launcher> {
  const home = await folderAbove(folder, INSTALLED_CLI);
  if (!home) return { command: [process.execPath, CLI] };
  // Without --no, npx would fetch a stranger's package called "fidelity" wherever ours is not installed.
  return {
    command: ['npx', '--no', '--', 'fidelity'],
    script: withSlashes(relative(folder, join(home, INSTALLED_CLI))),
  };
}

async function planSuites(
  folder: string,
  result: InitResult,
  create: (path: string, content: string) => Promise<void>,
): Promise<SuitePlan[]> {
  const corpusGroups = async () => groupsOf(await filesBelow(join(folder, 'corpus'), ['downloads', 'fetched']));
  let files = await filesBelow(folder, ['corpus', 'holdout', 'baselines', 'reports']);
  let groups = await corpusGroups();
  if (groups.length === 0) {
    const imports = importsOf(files);
    await copyIntoCorpus(folder, imports);
    for (const { from, to, files: copied } of imports) {
      result.written.push(`${to}/`);
      note(
        result,
        'originals-copied',
        `Originals live in corpus/, so ${counted(copied.length, 'file')} went from ${from}/ to ${to}/, as copies.`,
        { from, to, count: copied.length },
      );
    }
    const sources = new Set(
      imports.flatMap(({ from, files: copied }) => copied.map((path) => withSlashes(join(from, path)))),
    );
    files = files.filter((path) => !sources.has(path));
    groups = await corpusGroups();
  }
  if (groups.length === 0) {
    for (const side of ['corpus', 'candidates']) await create(`${side}/pages/example/index.html`, EXAMPLE_PAGE);
    note(result, 'no-originals', 'No originals were found, so the suite holds an example. Put your own into corpus/.');
    return [
      {
        name: 'pages',
        kind: 'pages',
        originals: 'pages/*/index.html',
        cases: ['example'],
        candidate: 'candidates/pages/{case}/index.html',
      },
    ];
  }
  return groups.map((group) => {
    const candidate = findCandidate(group, files);
    const convert = findConverter(files);
    const suite = `Suite "${group.name}" has ${counted(group.cases.length, 'original')} (${listed(group.cases, 3)})`;
    if (candidate) {
      const advice = convert ? ` To score fresh output of ${convert[1]} instead, set "convert".` : '';
      note(result, 'candidates-found', `${suite}, set against ${candidate}.${advice}`, {
        suite: group.name,
        candidate,
      });
      return { ...group, candidate };
    }
    if (convert) {
      note(
        result,
        'converter-found',
        `${suite}, converted by "${convert.join(' ')}". Check that these are its arguments.`,
        { suite: group.name, convert },
      );
      return { ...group, convert };
    }
    const wanted = `candidates/${group.name}/{case}${['pages', 'shots'].includes(group.kind) ? '/index.html' : ''}`;
    note(
      result,
      'no-candidate',
      `${suite}, but no output was found. It fails until there is some at ${wanted}, or "convert" is set.`,
      { suite: group.name, candidate: wanted },
    );
    return { ...group, candidate: wanted };
  });
}

async function copyIntoCorpus(folder: string, imports: Import[]): Promise<void> {
  const copies = imports.flatMap(({ from, to, files }) =>
    files.map((path) => [join(folder, from, path), join(folder, to, path)]),
  );
  let bytes = 0;
  for (const [source] of copies) {
    bytes += (await stat(source)).size;
    if (bytes <= MAX_COPIED_BYTES) continue;
    const places = listed(imports.map(({ from }) => `${from}/`));
    throw new FidelityError(
      'limit-exceeded',
      `The originals in ${places} are over 1 GiB, too much to copy. Move them into corpus/, and run "fidelity init" again.`,
      { places },
    );
  }
  for (const [source, target] of copies) {
    await mkdir(dirname(target), { recursive: true });
    await unlessThere(copyFile(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE));
  }
}

/** Whether the file was new. */
async function unlessThere(writing: Promise<void>): Promise<boolean> {
  try {
    await writing;
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

/** The nearest folder, this one or above, that holds `path`. */
async function folderAbove(folder: string, path: string): Promise<string | undefined> {
  if (await statOrNothing(join(folder, path))) return folder;
  return folder === dirname(folder) ? undefined : folderAbove(dirname(folder), path);
}
