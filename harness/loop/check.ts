import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { errorReport } from '../api/check.js';
import { type RunOptions, runProject } from '../api/run.js';
import { configuredCritics, DEFAULT_TIMEOUT } from '../critics/configured.js';
import type { Project } from '../plan/case.js';
import { loadProject } from '../plan/config.js';
import { quoted } from '../run/convert/converter.js';
import type { Report } from '../run/results.js';
import { FidelityError } from '../support/errors.js';
import { badEnding, runProgram } from '../support/programs.js';
import { listed } from '../support/text.js';
import { isProtected, type Protection } from './protection.js';
import type { Workspace } from './workspace.js';

export type CheckSettings = Pick<RunOptions, 'workers' | 'cache' | 'signal' | 'onProgress'>;

/** Measures trees in the copy that the agent does not work in. */
export class Checker {
  constructor(
    private readonly workspace: Workspace,
    readonly protection: Protection,
    /** The visible tree that the loop began with. */
    private readonly base: string,
    readonly settings: CheckSettings,
  ) {}

  /** The project as the check's copy holds it now. */
  project(): Promise<Project> {
    return loadProject({ config: this.workspace.configIn(this.workspace.check) });
  }

  /** Lays a tree out and builds it. */
  async prepare(tree: string): Promise<Project> {
    const { workspace, settings } = this;
    await workspace.home.repository.write(workspace.check, tree);
    // Read before any of the agent's code runs.
    const project = await this.project();
    const { prepare: command } = project.config.loop ?? {};
    const result =
      command && (await runProgram({ command, cwd: project.folder, timeout: DEFAULT_TIMEOUT }, settings.signal));
    settings.signal?.throwIfAborted();
    const ending = result && badEnding(result);
    if (ending) throw new FidelityError(`"${command.join(' ')}" ${ending}.${quoted(result.stdout + result.stderr)}`);
    return project;
  }

  /** Only an interruption throws. */
  async check(tree: string, out: string, overrides: CheckSettings = {}): Promise<Report> {
    const { workspace, settings } = this;
    const { repository } = workspace.home;
    try {
      await rm(out, { recursive: true, force: true });
      const project = await this.prepare(tree);
      const hasModels = configuredCritics(project.config).models.length > 0;
      const diff = hasModels ? await repository.diff(this.base, tree) : '';
      const report = await runProject(project, { ...settings, ...overrides, out, guarded: true, diff });
      const touched = (await repository.changes(tree, await repository.read(workspace.check)))
        .filter(({ modeBefore }) => Number(modeBefore) !== 0)
        .map(({ path }) => workspace.fromProject(path))
        .filter((path) => isProtected(path, { ...this.protection, edit: undefined }));
      if (touched.length > 0)
        throw new FidelityError(`The code under test changed the protected ${listed(touched)} while it ran.`);
      return this.reportIn(report, out);
    } catch (error) {
      settings.signal?.throwIfAborted();
      return this.reportIn(errorReport(error), out);
    }
  }

  async stored(folder: string): Promise<Report> {
    return this.reportIn(JSON.parse(await readFile(join(folder, 'report.json'), 'utf8')), folder);
  }

  /** Messages name files in the check's copy, of which neither the agent nor the user should have to know. */
  asInProject<T>(data: T): T {
    const copy = JSON.stringify(`${this.workspace.projectIn(this.workspace.check)}/`).slice(1, -1);
    return JSON.parse(JSON.stringify(data).replaceAll(copy, ''));
  }

  /** The copy's own commit means nothing outside it. */
  private reportIn(report: Report, folder: string): Report {
    return { ...this.asInProject(report), folder, commit: undefined };
  }
}
