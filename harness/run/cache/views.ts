import type { LoadedFiles } from '../../../renderers/renderer.js';
import type { Settings } from '../../plan/case.js';
import { isInside } from '../../support/files.js';
import type { Pair } from '../pairing/pair.js';
import type { MeasuredView, Outcome } from '../view/measure-view.js';
import { FileDigests } from './file-digests.js';
import { CacheStore } from './store.js';

/** All that a case's entries are keyed by, besides the pair. Plain data, for the workers. */
export interface CacheScope {
  folder: string;
  /** A digest of the renderers' versions, the fonts and the masks. */
  environment: string;
  /** A converter's output folder, and a digest of all that is in it. */
  out?: { folder: string; digest: string };
}

/** Finished views. An entry counts only while every file that either side loaded has the same content. */
export class ViewCache {
  readonly store: CacheStore;
  private readonly digests = new FileDigests();

  constructor(
    private readonly scope: CacheScope,
    private readonly settings: Settings,
  ) {
    this.store = new CacheStore(scope.folder);
  }

  async read(pair: Pair): Promise<MeasuredView | undefined> {
    const hit = await this.store.read<Outcome>(this.keyOf(pair));
    const { original, candidate } = hit?.value.loaded ?? {};
    if (!hit || !original || !candidate) return undefined;
    const isFresh = (await this.digests.areUnchanged(candidate)) && (await this.digests.areUnchanged(original));
    return isFresh ? { ...hit.value, pictures: hit.files } : undefined;
  }

  async write(pair: Pair, { pictures, found, loaded: { original, candidate } }: MeasuredView): Promise<void> {
    if (!original || !candidate || found.unstable) return;
    const loaded = { original, candidate: this.outsideOutput(candidate) };
    await this.store.write<Outcome>(this.keyOf(pair), { value: { found, loaded }, files: pictures });
  }

  private outsideOutput(files: LoadedFiles): LoadedFiles {
    const { out } = this.scope;
    return out ? Object.fromEntries(Object.entries(files).filter(([path]) => !isInside(out.folder, path))) : files;
  }

  private keyOf(pair: Pair): unknown {
    const { metric, threshold, tolerance, ignore, render, widths, confined } = this.settings;
    const viewport = pair.width ?? widths.fixed.at(-1);
    const request = JSON.stringify([pair, metric, threshold, tolerance, ignore, render, viewport, confined]);
    const { out, environment } = this.scope;
    const placed = out ? request.replaceAll(JSON.stringify(out.folder).slice(1, -1), out.digest) : request;
    // Messages name files from the working folder.
    return ['view', environment, process.cwd(), placed];
  }
}
