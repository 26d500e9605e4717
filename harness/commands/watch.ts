import { once } from 'node:events';
import { basename, dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch as watchFiles } from 'chokidar';
import { FidelityError, messageOf } from '../model/errors.js';
import type { Report } from '../model/results.js';
import type { Project } from '../plan/case.js';
import { loadProject } from '../plan/config.js';
import { WarmWorkers } from '../run/warm.js';
import { isClutter, isInside, shown } from '../system/files.js';
import { errorReport } from './check.js';
import { type RunOptions, runProject } from './run/project.js';

/** An editor or a build writes several files in a row. */
const QUIET_MS = 100;

export interface WatchOptions extends RunOptions {
  /** `changed` is empty for the first run. */
  onReport(report: Report, changed: string[]): void;
}

export async function watch(options: WatchOptions): Promise<void> {
  const { signal = new AbortController().signal } = options;
  const project = await loadProject(options);
  const changes = new Changes(project, options.out && resolve(options.cwd ?? '.', options.out));
  const warm = new WarmWorkers();
  try {
    await changes.ready;
    for (let changed: string[] = []; !signal.aborted; changed = await changes.next(signal)) {
      const report = await runOnce({ ...options, config: project.configFile, warm });
      changes.afterRun(report);
      options.onReport(report, changed.map(shown));
    }
  } finally {
    await Promise.all([changes.close(), warm.close()]);
  }
}

async function runOnce(options: RunOptions): Promise<Report> {
  try {
    return await runProject(await loadProject(options), { ...options, history: false });
  } catch (error) {
    return errorReport(error);
  }
}

/** The edits that call for another run: to anything in the project, and to what a run read outside it. */
class Changes {
  readonly ready: Promise<unknown>;
  private readonly watcher;
  private readonly pending = new Set<string>();
  private readonly read = new Set<string>();
  /** What changed during the last run, and what has changed during two in a row, such as a converter's log. */
  private suspects = new Set<string>();
  private readonly byproducts = new Set<string>();
  private lastChange = 0;
  private failure?: unknown;

  constructor(
    private readonly project: Project,
    out?: string,
  ) {
    const outputs = [
      project.reports,
      project.baselines,
      project.holdout,
      ...(out && out !== project.folder ? [out] : []),
    ];
    const isNoise = (path: string): boolean => isClutter(basename(path)) || /^node_modules$|~$/.test(basename(path));
    const ignored = (path: string): boolean =>
      path !== project.folder &&
      !this.read.has(path) &&
      (isNoise(path) || outputs.some((folder) => isInside(folder, path)));
    this.read.add(project.configFile);
    this.watcher = watchFiles(project.folder, { ignored, ignoreInitial: true, ignorePermissionErrors: true });
    this.watcher.on('all', (_event, path) => {
      if (this.byproducts.has(path) && !this.read.has(path)) return;
      this.pending.add(path);
      this.lastChange = performance.now();
    });
    this.watcher.on('error', (error) => {
      this.failure = error;
    });
    this.ready = once(this.watcher, 'ready');
  }

  afterRun({ inputs }: Report): void {
    const { folder, corpus } = this.project;
    for (const [name, digest] of Object.entries(inputs?.files ?? {})) {
      const path = resolve(folder, name);
      if (this.read.has(path)) continue;
      this.read.add(path);
      // Above the project, or in a folder that is left out.
      const isUnwatched = /(^|\/)(\.|node_modules\/)/.test(name) && name !== '.';
      if (isUnwatched && digest !== null) this.watcher.add(path);
    }
    const isInput = (path: string): boolean =>
      this.read.has(path) || this.read.has(dirname(path)) || isInside(corpus, path);
    const written = [...this.pending].filter((path) => !isInput(path));
    for (const path of written.filter((each) => this.suspects.has(each))) {
      this.byproducts.add(path);
      this.pending.delete(path);
    }
    this.suspects = new Set(written);
  }

  /** Empty once `signal` aborts. */
  async next(signal: AbortSignal): Promise<string[]> {
    while (!signal.aborted && (this.pending.size === 0 || performance.now() - this.lastChange < QUIET_MS)) {
      if (this.failure)
        throw new FidelityError(
          'watch-failed',
          `The files cannot be watched (${messageOf(this.failure)}). Run without --watch.`,
        );
      await sleep(QUIET_MS / 4);
    }
    const paths = [...this.pending];
    this.pending.clear();
    return paths;
  }

  close(): Promise<void> {
    return this.watcher.close();
  }
}
