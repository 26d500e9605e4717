import { openSource } from '../../renderers/kinds.js';
import type { Frame, Host, Rendering } from '../../renderers/renderer.js';
import { whole } from '../model/boxes.js';
import { diagnostic } from '../model/diagnostics.js';
import type { Box } from '../model/geometry.js';
import type { Layout } from '../model/layout.js';
import type { Pixels } from '../model/pixels.js';
import type { Region } from '../model/regions.js';
import { areaOf } from '../pair/ignore.js';
import { listViews } from '../pair/listing.js';
import { optionsFor, type Side } from '../pair/pair.js';
import { readingsOf } from '../pair/screenshot-scale.js';
import { OpenSources, viewIn } from '../pair/sources.js';
import type { Case } from '../plan/case.js';
import { matchesGlob, rulesForView } from '../plan/settings.js';
import { fetchIfRemote } from '../run/case-run.js';
import { scorePictures } from '../score/index.js';
import type { IgnoredArea } from '../score/types.js';
import { mapContent, overlaps } from './blocks.js';
import type { Findings } from './findings.js';
import { type Drawn, emptyVersions, otherVersions, rankedVersions, type SampledOriginal } from './plant.js';
import { criticalVersions } from './plant-critical.js';
import type { Scoreboard, ScoreboardEntry } from './scoreboard.js';

/** Past this percentage of ignored content, a score says too little about the view. */
const MOST_IGNORED = 75;
const MOST_RULES = 5;
const MISSING_ASSET = ['font-not-loaded', 'stylesheet-not-loaded'];

export interface OriginalView {
  view: string;
  side: Side;
  frame?: Frame;
}

export async function viewsOf(subject: Case, host: Host, signal?: AbortSignal): Promise<OriginalView[]> {
  const { original, settings, only } = subject;
  await fetchIfRemote(subject, signal);
  const listing = await listViews(original, { side: 'original', settings, host, selectsViews: true });
  const { scale } = settings.render;
  const views: OriginalView[] =
    listing.shape === 'page'
      ? settings.widths.fixed.map((width) => ({ view: String(width), side: listing.side, frame: { width, scale } }))
      : listing.entries.map(({ name, side }) => ({ view: name, side }));
  return views.filter(({ view }) => !only || only.some((glob) => matchesGlob(view, glob)));
}

/** Renders the views of one original on two hosts, which share no browser, and plants faults in them. */
export class OriginalProof {
  private readonly sources: OpenSources[];

  constructor(
    private readonly subject: Case,
    private readonly hosts: Host[],
    private readonly board: Scoreboard,
    private readonly findings: Findings,
  ) {
    this.sources = hosts.map((host) => new OpenSources(subject.settings, host));
  }

  /** Gives whether every fault was planted, which takes a view with content. */
  async prove(at: OriginalView, plantsAll: boolean): Promise<boolean> {
    const { settings } = this.subject;
    const id = `${this.subject.id}@${at.view}`;
    const [first, second] = await bothOf(this.sources.map((sources) => sources.render(at.side, at.frame)));
    const pixels = await first.picture.decode();
    const [{ picture }] = await readingsOf(first.picture, at.side, settings);
    const { scale } = picture;
    const rules = rulesForView(settings.ignore, at.view);
    const ignore = await Promise.all(rules.filter((rule) => !rule.text).map((rule) => areaOf(rule, first, picture)));
    const forgivesFonts = rules.some((rule) => rule.text);
    const layout = plantsAll || forgivesFonts ? await first.layout?.() : undefined;
    const options: ScoreboardEntry['options'] = { scale, ignore, ignoreText: forgivesFonts };

    await this.checkStill(id, at, [first, second], pixels, options);
    const missing = first.warnings.filter(({ code }) => MISSING_ASSET.includes(code));
    for (const { code, message, fields } of missing) {
      const text = `${this.subject.id}: ${message} Its original is drawn wrongly.`;
      this.findings.problems.push(diagnostic(code, text, { ...fields, id: this.subject.id }));
    }
    const content = mapContent(pixels, scale, ignore);
    const { ignoredShare } = ignore.length > 0 ? scorePictures(pixels, pixels, { scale, ignore }) : { ignoredShare: 0 };
    if (ignoredShare > MOST_IGNORED) {
      const reasons = rules.filter((rule) => !rule.text).map(({ reason }) => `"${reason}"`);
      const message = `${id}: the ignore rules (${reasons.join(', ')}) cover ${Math.floor(ignoredShare)}% of the content. Narrow them.`;
      this.findings.problems.push(diagnostic('mostly-ignored', message, { id, share: ignoredShare }));
    }
    if (content.ink === 0) {
      if (ignoredShare <= MOST_IGNORED)
        this.findings.warnings.push(
          diagnostic('blank-view', `${id} shows nothing in which a fault could be planted.`, { id }),
        );
      return false;
    }

    const isPage = at.side.source.kind === 'page' && layout !== undefined;
    // A design's layout has its nodes, but not its text.
    const texts = isPage || layout?.texts.length ? textsOf(layout, scale) : undefined;
    const page = isPage ? { fonts: first.fonts, restyled: (css: string) => this.restyled(at, css) } : undefined;
    const sample: SampledOriginal = {
      pixels,
      scale,
      content,
      texts,
      pictures: picturesOf(layout, scale, ignore),
      page,
      forgivesFonts,
    };
    const plantsCritical = plantsAll && settings.failOnCriticalDefects && settings.metric === 'content';
    for (const [versions, isQuick] of [
      [emptyVersions(sample), true],
      [plantsAll ? otherVersions(sample) : [], false],
      [plantsCritical ? criticalVersions(sample) : [], false],
      [plantsAll ? rankedVersions(sample) : [], true],
    ] as const) {
      for (const { draw, ...planted } of versions) {
        const { layout: drawnLayout, ...candidate } = await draw();
        const scoring = { ...options, layouts: { original: layout, candidate: drawnLayout } };
        await this.board.add({ ...planted, id, original: pixels, candidate, settings, options: scoring }, isQuick);
      }
    }
    return plantsAll;
  }

  async close(): Promise<void> {
    for (const sources of this.sources) await sources.close();
  }

  private async checkStill(
    id: string,
    { view }: OriginalView,
    [first, second]: Rendering[],
    pixels: Pixels,
    options: ScoreboardEntry['options'],
  ): Promise<void> {
    const [a, b] = [first.picture.png, second.picture.png];
    const { metric, threshold, tolerance } = this.subject.settings;
    const isSame = a && b && Buffer.compare(a, b) === 0;
    const again = isSame ? undefined : await second.picture.decode();
    const layout = again && (await second.layout?.());
    const settings = { ...options, metric, threshold, tolerance, layouts: { candidate: layout } };
    const { score = 0, regions = [] } = again ? scorePictures(pixels, again, settings) : {};
    if (score === 0) {
      if (first.unstable || second.unstable)
        this.findings.problems.push(
          diagnostic('flaky-original', `${id} is flaky: it does not come to rest, so it can get no ceiling.`, { id }),
        );
      return;
    }
    const explained = regions.slice(0, MOST_RULES);
    const rules = explained.map((region) => this.ruleFor(region, view, layout));
    const places = explained.map(({ x, y, width, height }) => ({ x, y, width, height }));
    this.findings.unstable.push({
      id,
      score,
      places,
      rules: [...new Map(rules.map((rule) => [JSON.stringify(rule), rule])).values()],
    });
  }

  /** A selector holds at every width, but only one that hides little besides is worth giving. */
  private ruleFor(region: Region, view: string, layout?: Layout): object {
    const { x, y, width, height, selector } = region;
    const element = layout?.elements.find((each) => each.selector === selector);
    const common = { cases: this.subject.name, reason: 'changes from one rendering to the next' };
    if (element && element.height <= 4 * height + 40) return { selector, ...common };
    const rect = {
      x: Math.floor(x) - 4,
      y: Math.floor(y) - 4,
      width: Math.ceil(width) + 8,
      height: Math.ceil(height) + 8,
    };
    return { rect, views: [view], ...common };
  }

  private async restyled({ side, frame }: OriginalView, css: string): Promise<Drawn> {
    const opened = await openSource(side.source, { ...optionsFor(side, this.subject.settings), css }, this.hosts[0]);
    try {
      const rendering = await opened.render(viewIn(opened, side, frame), frame);
      return { ...(await rendering.picture.decode()), layout: await rendering.layout?.() };
    } finally {
      await opened.close();
    }
  }
}

/** Waits for both, so that neither is at work when its source is closed. */
async function bothOf(renderings: Promise<Rendering>[]): Promise<Rendering[]> {
  await Promise.allSettled(renderings);
  return Promise.all(renderings);
}

function textsOf(layout: Layout | undefined, scale: number): Box[] | undefined {
  return layout?.texts.map(({ x, y, width, height }) => ({
    x: (x - 4) * scale,
    y: (y - 4) * scale,
    width: (width + 8) * scale,
    height: (height + 8) * scale,
  }));
}

function picturesOf(layout: Layout | undefined, scale: number, ignored: IgnoredArea[]): Box[] | undefined {
  const boxes = ignored.flatMap((area) => ('boxes' in area ? area.boxes : area.box));
  return layout?.graphics
    ?.filter((graphic) => graphic.kind === 'picture' && !boxes.some((box) => overlaps(box, graphic)))
    .map(({ x, y, width, height }) =>
      whole({ x: x * scale, y: y * scale, width: width * scale, height: height * scale }),
    );
}
