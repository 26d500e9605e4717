import { openSource } from '../../renderers/kinds.js';
import type { Frame, Host, Rendering } from '../../renderers/renderer.js';
import type { Case } from '../plan/case.js';
import { matchesGlob, rulesForView } from '../plan/settings.js';
import { fetchIfRemote } from '../run/case-run.js';
import { listViews } from '../run/pairing/listing.js';
import { optionsFor, type Side } from '../run/pairing/pair.js';
import { areaOf } from '../run/view/ignore.js';
import { withScaleOfWidth } from '../run/view/render-pair.js';
import { OpenSources, viewIn } from '../run/view/sources.js';
import { explainRegions, scorePictures } from '../score/index.js';
import type { Box, Layout, Pixels, Region } from '../score/types.js';
import { mapContent } from './blocks.js';
import type { Findings } from './findings.js';
import { emptyVersions, type Ground, otherVersions } from './plant.js';
import type { Entry, Scoreboard } from './scoreboard.js';

/** Past this percentage of ignored content, a score says too little about the view. */
const MOST_IGNORED = 75;
const MOST_RULES = 5;
const MISSING_ASSET = /^(The font|A font|A stylesheet) .*did not load/;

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
    const picture = withScaleOfWidth(first.picture, at.side);
    const { scale } = picture;
    const rules = rulesForView(settings.ignore, at.view);
    const ignore = await Promise.all(rules.filter((rule) => !rule.text).map((rule) => areaOf(rule, first, picture)));
    const forgivesFonts = rules.some((rule) => rule.text);
    const layout = plantsAll || forgivesFonts ? await first.layout?.() : undefined;
    const options: Entry['options'] = { scale, ignore, ignoreText: forgivesFonts ? { original: layout } : undefined };

    await this.checkStill(id, at, [first, second], pixels, options);
    const missing = first.warnings.filter((warning) => MISSING_ASSET.test(warning));
    for (const warning of missing)
      this.findings.problems.push(`${this.subject.id}: ${warning} Its original is drawn wrongly.`);
    const content = mapContent(pixels, scale, ignore);
    const { ignoredShare } = ignore.length > 0 ? scorePictures(pixels, pixels, { scale, ignore }) : { ignoredShare: 0 };
    if (ignoredShare > MOST_IGNORED) {
      const reasons = rules.filter((rule) => !rule.text).map(({ reason }) => `"${reason}"`);
      this.findings.problems.push(
        `${id}: the ignore rules (${reasons.join(', ')}) cover ${Math.floor(ignoredShare)}% of the content. Narrow them.`,
      );
    }
    if (content.ink === 0) {
      if (ignoredShare <= MOST_IGNORED)
        this.findings.warnings.push(`${id} shows nothing in which a fault could be planted.`);
      return false;
    }

    const texts = textsOf(layout, scale);
    const isPage = at.side.source.kind === 'page' && layout !== undefined;
    const inOtherFont = isPage ? (): Promise<Pixels> => this.inOtherFont(at, first) : undefined;
    const ground: Ground = { pixels, scale, content, texts, inOtherFont, forgivesFonts };
    for (const [versions, isQuick] of [
      [emptyVersions(ground), true],
      [plantsAll ? otherVersions(ground) : [], false],
    ] as const) {
      for (const { draw, ...planted } of versions) {
        await this.board.add({ ...planted, id, original: pixels, candidate: await draw(), settings, options }, isQuick);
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
    options: Entry['options'],
  ): Promise<void> {
    const [a, b] = [first.picture.png, second.picture.png];
    const { metric, threshold, tolerance } = this.subject.settings;
    const isSame = a && b && Buffer.compare(a, b) === 0;
    const again = isSame ? undefined : await second.picture.decode();
    const { score = 0, regions = [] } = again
      ? scorePictures(pixels, again, { ...options, metric, threshold, tolerance })
      : {};
    if (score === 0) {
      if (first.unstable || second.unstable)
        this.findings.problems.push(`${id} does not come to rest, so it can get no ceiling.`);
      return;
    }
    const layout = await second.layout?.();
    const explained = explainRegions(regions.slice(0, MOST_RULES), { candidate: layout });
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

  private async inOtherFont({ side, frame }: OriginalView, { fonts }: Rendering): Promise<Pixels> {
    const family = fonts.some((name) => /mono|courier|code/i.test(name)) && fonts.length === 1 ? 'serif' : 'monospace';
    const css = `*, *::before, *::after { font-family: ${family} !important }`;
    const opened = await openSource(side.source, { ...optionsFor(side, this.subject.settings), css }, this.hosts[0]);
    try {
      return await (await opened.render(viewIn(opened, side, frame), frame)).picture.decode();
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
