import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { LoadedFiles } from '../../../renderers/renderer.js';
import type { CriticResult, Environment } from '../../model/results.js';
import type { Case } from '../../plan/case.js';
import { FileDigests } from '../../run/cache/file-digests.js';
import { fetchIfRemote } from '../../run/case-run.js';
import { joinEnvironments } from '../../run/environment.js';
import { picturesOf } from '../../run/pictures.js';
import { isInside } from '../../system/files.js';
import type { Delivery } from './protocol.js';

/** Checks what workers send back against this machine's files, and keeps what it accepts. */
export class Deliveries {
  readonly files: LoadedFiles = {};
  environment?: Environment;
  readonly critics = new Map<Case, CriticResult[]>();
  private readonly digests = new FileDigests();

  constructor(
    private readonly folder: string,
    private readonly signal: AbortSignal,
  ) {}

  /** Why the worker cannot be trusted with this run. Which files a page loads is known only once it is drawn. */
  async rejection(subject: Case, delivery: Delivery): Promise<string | undefined> {
    const own = join(this.folder, picturesOf(subject));
    const isForeign =
      delivery.measurements.some((each) => `${each.suite}/${each.case}` !== subject.id) ||
      delivery.pictures.some((path) => !isInside(own, join(this.folder, path)));
    if (isForeign) return `answered for another case than ${subject.id}`;
    await fetchIfRemote(subject, this.signal).catch(() => {});
    for (const [path, digest] of Object.entries(delivery.files)) {
      if ((await this.digests.of(resolve(subject.cwd, path))) !== digest) return `has another ${path}`;
    }
    const { difference } = joinEnvironments(this.environment ?? delivery.environment, delivery.environment);
    return difference && `has ${difference}, unlike the other workers`;
  }

  /** False where a picture is gone, as after Redis has restarted. */
  async accept(subject: Case, delivery: Delivery, read: (path: string) => Promise<Buffer | null>): Promise<boolean> {
    for (const path of delivery.pictures) {
      const bytes = await read(path);
      if (!bytes) return false;
      await mkdir(dirname(join(this.folder, path)), { recursive: true });
      await writeFile(join(this.folder, path), bytes);
    }
    for (const [path, digest] of Object.entries(delivery.files)) this.files[resolve(subject.cwd, path)] = digest;
    this.environment = joinEnvironments(this.environment ?? delivery.environment, delivery.environment).joined;
    this.critics.set(subject, delivery.critics);
    return true;
  }
}
