import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encodePng } from '../../renderers/picture.js';
import { quickPng } from '../explain/png.js';
import { placesOf } from '../judge/known-defects.js';
import { failureOf } from '../judge/verdict.js';
import { CRITICAL_KINDS } from '../model/defects.js';
import type { Box } from '../model/geometry.js';
import type { Pixels } from '../model/pixels.js';
import type { Settings } from '../plan/case.js';
import { PICTURES } from '../run/pictures.js';
import { defectsOf } from '../score/defects.js';
import { DEFAULT_TOLERANCE, scorePictures } from '../score/index.js';
import type { Score, ScoreOptions } from '../score/types.js';
import { digestOfData } from '../system/digest.js';
import { safeFileName } from '../system/files.js';
import { overlaps } from './blocks.js';
import { holdsAt, type ScoredFixture } from './search.js';
import type { Expectation, Fixture, Trial } from './types.js';

const MOST_PICTURES = 30;
/** In px: how far beside a fault its region may lie. */
const REACH = 8;
/** Resampling a photo can leave a speck that scores up to this. No setting is to blame, so it is only a warning. */
const SPECKS = 0.02;

export interface ScoreboardEntry {
  name: string;
  id: string;
  /** `either`: a fault that may be local or not, as the user's own are. */
  expects: Expectation | 'either';
  original: Pixels;
  candidate: Pixels;
  places?: Box[];
  settings: Settings;
  options: Pick<ScoreOptions, 'ignore' | 'ignoreText' | 'layouts'> & { scale: number };
}

export function trialOf({ metric, tolerance }: Settings): Trial {
  return { metric, tolerance: { ...DEFAULT_TOLERANCE, ...tolerance } };
}

/** Scores each fixture as the config would, and under every trial, while its pixels are at hand. */
export class Scoreboard {
  readonly fixtures: Fixture[] = [];
  readonly trials: { trial: Trial; scored: ScoredFixture[] }[];
  private pictures = 0;

  constructor(
    trials: Trial[],
    private readonly folder: string,
  ) {
    this.trials = trials.map((trial) => ({ trial, scored: [] }));
  }

  /** With `isQuick`, trials of the config's own metric take the score that its settings gave. */
  async add(entry: ScoreboardEntry, isQuick = false): Promise<void> {
    const { name, id, original, candidate, settings, options } = entry;
    const score = (trial: Trial): Score =>
      scorePictures(original, candidate, { ...options, ...trial, threshold: settings.threshold });
    const own = trialOf(settings);
    const found = score(own);
    const expects = entry.expects === 'either' ? expectationOf(found, settings) : entry.expects;
    const scoredOf = ({ score: value, regions, matches }: Score): ScoredFixture => ({
      name,
      id,
      expects,
      score: value,
      regions: regions.length,
      criticalDefects: criticalCount(matches),
      failOnCriticalDefects: settings.failOnCriticalDefects,
      hasOnlySpecks: name !== 'should-match' && value <= SPECKS && regions.length <= (settings.maxRegions ?? Infinity),
      isLocated: regions.some(
        (region) => !entry.places || entry.places.some((place) => isOn(region, place, options.scale)),
      ),
    });
    // The gutted version of a view comes just before its reflowed one.
    const ranked = (each: ScoredFixture, gutted?: Pick<ScoredFixture, 'score'>): ScoredFixture =>
      expects === 'rank' ? { ...each, below: gutted?.score } : each;
    const asConfigured = ranked(scoredOf(found), this.fixtures.at(-1));
    const {
      isLocated: _isLocated,
      hasOnlySpecks: _hasOnlySpecks,
      failOnCriticalDefects: _rule,
      ...figures
    } = asConfigured;
    const holds = holdsAt(asConfigured, settings.pass);
    const images = holds || this.pictures >= MOST_PICTURES ? undefined : await this.save(entry, found);
    this.fixtures.push({ ...figures, pass: settings.pass, holds, images });

    const keyOf = (trial: Trial): string => (isQuick ? trial.metric : digestOfData(trial));
    const known = new Map([[keyOf(own), asConfigured]]);
    for (const { trial, scored } of this.trials) {
      // A trial that has lost is not worth more time.
      const last = scored.at(-1);
      if (last && !['fail', 'critical'].includes(last.expects) && !holdsAt(last, 100)) continue;
      if (!known.has(keyOf(trial))) known.set(keyOf(trial), scoredOf(score(trial)));
      scored.push(ranked(known.get(keyOf(trial)) as ScoredFixture, last));
    }
  }

  private async save({ name, id, original, candidate }: ScoreboardEntry, score: Score): Promise<Fixture['images']> {
    this.pictures++;
    const stem = `${PICTURES}/${safeFileName(`${id}-${name}`.replace(/[/ ]/g, '-'))}`;
    const images = { original: `${stem}.original.png`, candidate: `${stem}.candidate.png`, diff: `${stem}.diff.png` };
    const diff = quickPng(score.drawDiff());
    await mkdir(join(this.folder, PICTURES), { recursive: true });
    await writeFile(join(this.folder, images.diff), diff);
    await writeFile(join(this.folder, images.original), await encodePng(original));
    await writeFile(join(this.folder, images.candidate), await encodePng(candidate));
    return images;
  }
}

function criticalCount(matches: Score['matches']): number {
  return placesOf(defectsOf(matches), [...CRITICAL_KINDS]).length;
}

/** A user's fault is held to what the check does with it now. Passing with a region is what a small one does. */
function expectationOf({ score, regions, matches }: Score, settings: Settings): Expectation {
  const failure = failureOf({ score, regions: regions.length, criticalDefects: criticalCount(matches) }, settings);
  if (failure === 'above-pass-line') return 'fail';
  return failure === 'critical-defect' ? 'critical' : 'region';
}

function isOn(region: Box, { x, y, width, height }: Box, scale: number): boolean {
  return overlaps(region, {
    x: x / scale - REACH,
    y: y / scale - REACH,
    width: width / scale + 2 * REACH,
    height: height / scale + 2 * REACH,
  });
}
