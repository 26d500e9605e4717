import type { LoadedFiles } from '../../../renderers/renderer.js';
import type { Pair } from '../../pair/pair.js';
import type { Case } from '../../plan/case.js';
import { isInside } from '../../system/files.js';
import type { ViewOutcome } from '../measure-view.js';
import { FileDigests } from './file-digests.js';
import type { Stamps } from './shelf.js';
import { CacheStore } from './store.js';

/** All that a case's entries are keyed by, besides the pair. Plain data, for the workers. */
export interface CacheScope {
  folder: string;
  /** A digest of the renderers' versions, the fonts and the masks. */
  environment: string;
  /** A converter's output folder, and a digest of all that is in it. */
  out?: { folder: string; digest: string };
}

interface Stored extends ViewOutcome {
  loaded: Required<ViewOutcome['loaded']>;
  stamps: Stamps;
}

/** Finished views. An entry counts only while every file that either side loaded has the same content. */
export class ViewCache {
  readonly store: CacheStore;
  private readonly digests = new FileDigests();

  constructor(
    private readonly scope: CacheScope,
    private readonly subject: Case,
    /** The report's folder. */
    private readonly folder: string,
  ) {
    this.store = new CacheStore(scope.folder);
  }

  /** Also puts the view's pictures into the report's folder. */
  async read(pair: Pair): Promise<ViewOutcome | undefined> {
    const key = this.keyOf(pair);
    const hit = await this.store.read<Stored>(key);
    if (!hit) return undefined;
    const { found, loaded, stamps } = hit.value;
    const isFresh =
      (await this.digests.areUnchanged(loaded.candidate)) && (await this.digests.areUnchanged(loaded.original));
    return isFresh && this.store.shelfOf(key).take(this.folder, stamps) ? { found, loaded } : undefined;
  }

  /** Of a view whose pictures have been saved. */
  async write(pair: Pair, { found, volatile, loaded: { original, candidate } }: ViewOutcome): Promise<void> {
    if (!original || !candidate || volatile || found.unstable) return;
    const key = this.keyOf(pair);
    const paths = [...Object.values(found.images), ...found.regions.flatMap(({ crop }) => crop ?? [])];
    const stamps = this.store.shelfOf(key).put(this.folder, paths);
    const loaded = { original, candidate: this.outsideOutput(candidate) };
    if (stamps) await this.store.write<Stored>(key, { value: { found, loaded, stamps }, files: {} });
  }

  private outsideOutput(files: LoadedFiles): LoadedFiles {
    const { out } = this.scope;
    return out ? Object.fromEntries(Object.entries(files).filter(([path]) => !isInside(out.folder, path))) : files;
  }

  private keyOf(pair: Pair): unknown {
    const { metric, threshold, tolerance, ignore, render, widths, scaleIsGiven, confined, seeksDrawnText } =
      this.subject.settings;
    // Without a width of its own, a view may take its frame or its scale from the list.
    const viewport = pair.width ?? [widths, scaleIsGiven];
    const request = JSON.stringify([
      pair,
      metric,
      threshold,
      tolerance,
      ignore,
      render,
      viewport,
      confined,
      seeksDrawnText,
    ]);
    const { out, environment } = this.scope;
    const placed = out ? request.replaceAll(JSON.stringify(out.folder).slice(1, -1), out.digest) : request;
    // Messages name files from the working folder.
    return ['view', environment, process.cwd(), this.subject.id, placed];
  }
}
