import type { Frame } from '../../../renderers/renderer.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import { diagnosticOf, FidelityError, messageOf } from '../../model/errors.js';
import type { CriticResult, Finding, Measurement } from '../../model/results.js';
import { listPairs } from '../../pair/case-pairs.js';
import type { Pair } from '../../pair/pair.js';
import { frameOf } from '../../pair/render-pair.js';
import type { Case } from '../../plan/case.js';
import type { InspectedContext } from '../../run/case-run.js';
import { resultOf } from '../answer.js';
import type { ConfiguredCritics } from '../configured.js';
import { type InspectedView, PageCase } from './page-case.js';
import { findLostSemantics } from './semantics.js';

const NAMES = ['codeQuality', 'pastedPictures', 'semantics'] as const;
type Name = (typeof NAMES)[number];

const NO_PAGES = { code: 'no-pages', message: 'No candidate that was measured is a page.' } as const;
const NO_OUTLINE = {
  code: 'no-outline',
  message: 'No page was measured against an original whose outline is known: a page, or a capture that has stored one.',
} as const;

interface Tally {
  /** By case id, so that the order does not depend on which case finished first. */
  findings: Map<string, Finding[]>;
  errors: Diagnostic[];
  seconds: number;
}

/** The critics that look at candidate pages in a browser. */
export class PageCritics {
  private readonly tallies = new Map<Name, Tally>();

  constructor(private readonly configured: ConfiguredCritics) {
    for (const name of NAMES) {
      if (configured[name]) this.tallies.set(name, { findings: new Map(), errors: [], seconds: 0 });
    }
  }

  async inspect(subject: Case, measurements: Measurement[], context: InspectedContext): Promise<void> {
    let opening: Promise<PageCase> | undefined;
    for (const [name, tally] of this.tallies) {
      if (this.configured[name]?.suites?.includes(subject.suite) === false) continue;
      const started = performance.now();
      try {
        opening ??= viewsOf(subject, measurements, context).then((views) => new PageCase(subject, views, context));
        const pages = await opening;
        if (!pages.views.some(({ measurement }) => name !== 'semantics' || measurement.semantics)) continue;
        tally.findings.set(subject.id, await this.findingsOf(name, pages));
      } catch (error) {
        context.signal.throwIfAborted();
        tally.errors.push({ ...diagnosticOf(error), message: `${subject.id}: ${messageOf(error)}` });
      }
      tally.seconds += (performance.now() - started) / 1000;
    }
  }

  results(): CriticResult[] {
    return [...this.tallies].map(([name, { findings: byCase, errors, seconds }]) => {
      const findings = [...byCase.keys()].sort().flatMap((id) => byCase.get(id) ?? []);
      if (errors.length > 0)
        return resultOf(
          name,
          { status: 'error', ...errors.sort((a, b) => (a.message < b.message ? -1 : 1))[0], findings },
          seconds,
        );
      if (byCase.size > 0) return resultOf(name, { findings }, seconds);
      return resultOf(name, { status: 'skipped', ...(name === 'semantics' ? NO_OUTLINE : NO_PAGES) }, seconds);
    });
  }

  private async findingsOf(name: Name, pages: PageCase): Promise<Finding[]> {
    const { codeQuality = {}, pastedPictures = {} } = this.configured;
    if (name === 'semantics') return findLostSemantics(pages);
    if (name === 'codeQuality') return (await import('./code-quality.js')).findPoorCode(pages, codeQuality);
    return (await import('./pasted.js')).findPastedPictures(pages, pastedPictures);
  }
}

/** The views that a candidate page has a score for. */
async function viewsOf(
  subject: Case,
  measurements: Measurement[],
  { host }: InspectedContext,
): Promise<InspectedView[]> {
  const scored = new Map(measurements.filter(({ score }) => score !== null).map((each) => [each.view, each]));
  if (scored.size === 0) return [];
  const views: InspectedView[] = [];
  for (const pair of await listPairs(subject, host)) {
    const measurement = scored.get(pair.view);
    if ('fault' in pair) {
      if (measurement || pair.view === '') throw new FidelityError(pair.code, pair.message, pair.fields);
    } else if (measurement && pair.candidate.source.kind === 'page') {
      views.push({ pair, measurement, frame: { ...frameFor(pair, measurement, subject), state: pair.state } });
    }
  }
  return views;
}

/** The frame in which the candidate was measured. */
function frameFor(pair: Pair, { sizes, scale = 1 }: Measurement, { settings }: Case): Frame {
  if (pair.width !== undefined) return { width: pair.width, scale };
  const { width = 1, height = 1 } = sizes?.original ?? {};
  return frameOf({ width: width * scale, height: height * scale, scale }, pair.original, pair.candidate, settings);
}
