import { readFile, rm } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { configuredCritics } from '../../critics/configured.js';
import { withoutBinaryContent } from '../../critics/reviewer/diff.js';
import { runPrepare } from '../../loop/prepare.js';
import { isProtected, type Protection } from '../../loop/protection.js';
import type { Workspace } from '../../loop/workspace.js';
import { FidelityError } from '../../model/errors.js';
import type { Report } from '../../model/results.js';
import type { Project } from '../../plan/case.js';
import { planCases } from '../../plan/cases.js';
import { loadProject } from '../../plan/config.js';
import { withSlashes } from '../../system/files.js';
import { listed } from '../../system/text.js';
import { errorReport } from '../check.js';
import { type RunOptions, runProject } from '../run/project.js';

export type CheckSettings = Pick<RunOptions, 'workers' | 'cache' | 'signal' | 'onProgress' | 'warm'>;

/** Measures trees in the copy that the agent does not work in. */
export class Checker {
  constructor(
    readonly workspace: Workspace,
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
  async prepare(tree: string, signal = this.settings.signal): Promise<Project> {
    await this.workspace.home.repository.write(this.workspace.check, tree);
    // Read before any of the agent's code runs.
    const project = await this.project();
    await runPrepare(project, signal);
    return project;
  }

  /** Only an interruption throws. */
  async check(tree: string, out: string, overrides: RunOptions = {}): Promise<Report> {
    const { workspace, settings } = this;
    const { repository } = workspace.home;
    try {
      await rm(out, { recursive: true, force: true });
      const project = await this.prepare(tree, overrides.signal);
      const hasModels = configuredCritics(project.config).models.length > 0;
      const diff = hasModels ? withoutBinaryContent(await repository.diff(this.base, tree, '--text')) : '';
      const report = await runProject(project, { ...settings, ...overrides, out, guarded: true, diff });
      const touched = (await repository.changes(tree, await repository.read(workspace.check)))
        .filter(({ modeBefore }) => Number(modeBefore) !== 0)
        .map(({ path }) => workspace.fromProject(path))
        .filter((path) => isProtected(path, { ...this.protection, edit: undefined }));
      if (touched.length > 0)
        throw new FidelityError(
          'protected-changed',
          `The code under test changed the protected ${listed(touched)} while it ran.`,
          { files: touched },
        );
      return this.reportIn(report, out);
    } catch (error) {
      settings.signal?.throwIfAborted();
      return this.reportIn(errorReport(error), out);
    }
  }

  /** Searches for fixes to a tree that was checked already, so the project's own critics do not run again. */
  async findFixes(tree: string, out: string): Promise<Report> {
    try {
      const project = await this.prepare(tree);
      // A run with filters leaves those critics out.
      const filters = [...new Set((await planCases(project)).map(({ suite }) => suite))];
      const options = { ...this.settings, out, filters, guarded: true, fixes: true };
      return this.reportIn(await runProject(project, options), out);
    } catch (error) {
      this.settings.signal?.throwIfAborted();
      return errorReport(error);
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
    const { fixes } = report;
    const project = this.workspace.projectIn(this.workspace.check);
    const applyIn = fixes?.applyIn && (withSlashes(relative(project, resolve(fixes.applyIn))) || '.');
    return { ...this.asInProject(report), folder, commit: undefined, fixes: fixes && { ...fixes, applyIn } };
  }
}
