import { kindOf } from '../../renderers/kinds.js';
import type { LoadedFiles } from '../../renderers/renderer.js';
import { type Fields, warned, warningsIn } from '../model/diagnostics.js';
import type { Measurement } from '../model/results.js';
import { stateInName, widthInName } from '../model/view-names.js';
import type { Pair, Unpaired } from '../pair/pair.js';
import type { Case } from '../plan/case.js';
import { isInside, isUrl, shown } from '../system/files.js';
import { redactedData } from '../system/secrets.js';
import { FileDigests } from './cache/file-digests.js';
import { digestOfSettings, digestsOfOriginal, pageFiles } from './digests.js';
import type { ViewOutcome } from './measure-view.js';

/** Collects the outcomes of one case, in whatever order they come, and turns them into measurements. */
export class Recorder {
  /** The converter's output folder, which messages call `{out}`. */
  out?: string;
  /** Every file that the case read, apart from the converter's output. */
  readonly files: LoadedFiles = {};
  private views?: (Pair | Unpaired)[];
  private readonly outcomes = new Map<string, ViewOutcome>();

  constructor(
    private readonly subject: Case,
    private readonly onView: (id: string) => void,
  ) {}

  get knowsViews(): boolean {
    return this.views !== undefined;
  }

  expect(views: (Pair | Unpaired)[]): void {
    this.views = views;
  }

  read(files: LoadedFiles = {}): void {
    for (const [path, digest] of Object.entries(files))
      if (!this.out || !isInside(this.out, path)) this.files[path] = digest;
  }

  add(view: string, outcome: ViewOutcome): void {
    if (this.outcomes.has(view)) return;
    this.outcomes.set(view, outcome);
    this.read(outcome.loaded.original);
    this.read(outcome.loaded.candidate);
    this.onView(this.idOf(view));
  }

  failRest(outcome: ViewOutcome): void {
    this.views ??= [{ view: '', fault: 'other', code: 'internal', message: '' }];
    for (const { view } of this.views) this.add(view, outcome);
  }

  async measurements(): Promise<Measurement[]> {
    const { subject } = this;
    const digests = new FileDigests();
    const measurements: Measurement[] = [];
    const ofPages = this.filesOfPages();
    for (const planned of this.views ?? []) {
      const { view } = planned;
      const { found, loaded } = this.outcomes.get(view) as ViewOutcome;
      const pair = 'fault' in planned ? undefined : planned;
      const behind = (pair && ofPages.get(pair.original.source.location)) ?? loaded.original;
      for (const { source } of pair ? [pair.original, pair.candidate] : []) {
        const isUnrecorded = !isUrl(source.location) && !(source.location in this.files);
        if (isUnrecorded) this.read({ [source.location]: await digests.of(source.location) });
      }
      const isScored = pair && found.score !== null;
      measurements.push({
        id: this.idOf(view),
        suite: subject.suite,
        case: subject.name,
        view,
        ...placeOfView(planned, subject),
        ...found,
        message: found.message && this.withoutOut(found.message),
        fields: this.fieldsWithoutOut(found.fields),
        ...warned(
          warningsIn(found).map(({ code, message, fields }) => ({
            code,
            message: this.withoutOut(message),
            fields: this.fieldsWithoutOut(fields),
          })),
        ),
        auto: pair?.auto,
        digests: {
          ...(isScored && (await digestsOfOriginal(pair.original.source.location, behind, digests))),
          settings: await digestOfSettings(subject, planned, digests),
          files: isScored ? pageFiles(pair.original.source, behind, subject.cwd) : undefined,
        },
      });
    }
    return redactedData(measurements);
  }

  /** What a page has loaded at one width depends on which came before, so each view stands for those of all. */
  private filesOfPages(): Map<string, LoadedFiles> {
    const files = new Map<string, LoadedFiles>();
    for (const planned of this.views ?? []) {
      if ('fault' in planned || planned.original.source.kind !== 'page') continue;
      const { location } = planned.original.source;
      files.set(location, Object.assign(files.get(location) ?? {}, this.outcomes.get(planned.view)?.loaded.original));
    }
    return files;
  }

  private idOf(view: string): string {
    return view === '' ? this.subject.id : `${this.subject.id}@${view}`;
  }

  private fieldsWithoutOut(fields?: Fields): Fields | undefined {
    const placed = (_: string, value: unknown): unknown => (typeof value === 'string' ? this.withoutOut(value) : value);
    return fields && JSON.parse(JSON.stringify(fields, placed));
  }

  /** A cached warning names the output folder of an earlier run. */
  private withoutOut(text: string): string {
    if (!this.out) return text;
    return text
      .replaceAll(this.out, '{out}')
      .replaceAll(shown(this.out), '{out}')
      .replace(/[^\s("]*fidelity-\w{6}\/c\w{12}\/out/g, '{out}');
  }
}

/** A number is a width unless it counts the pages of a document. */
function placeOfView(planned: Pair | Unpaired, { original }: Case): Pick<Measurement, 'width' | 'state'> {
  if (['slides', 'pdf', 'figma'].includes(kindOf(original) ?? '')) return {};
  if ('fault' in planned) return { width: widthInName(planned.view), state: stateInName(planned.view) };
  const isByWidth = !planned.original.viewSelector;
  return { width: planned.width ?? (isByWidth ? widthInName(planned.view) : undefined), state: planned.state?.name };
}
