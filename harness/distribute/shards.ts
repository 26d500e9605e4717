import { FidelityError } from '../model/errors.js';
import type { Report } from '../model/results.js';
import type { Case } from '../plan/case.js';
import { digestOfData } from '../system/digest.js';
import { fingerprintOf } from './fingerprint.js';
import { countViews, partOf } from './view-counts.js';

const MAX_SHARDS = 10_000;

export interface Shard {
  cases: Case[];
  /** Makes the report of those cases one that can be merged. */
  label(report: Report): Report;
}

interface ShardOptions {
  guarded?: boolean;
  signal?: AbortSignal;
}

/** The part of a plan that `I/N` names. Every machine works the split out alone, and comes to the same. */
export async function takeShard(
  name: string,
  cases: Case[],
  folder: string,
  { guarded = false, signal }: ShardOptions,
): Promise<Shard> {
  const [index, count] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(name)?.slice(1).map(Number) ?? [];
  if (!(index >= 1 && index <= count && count <= MAX_SHARDS)) {
    throw new FidelityError(
      'usage',
      `"${name}" is not a shard. Write I/N, such as 2/4, with I from 1 to N and N up to ${MAX_SHARDS}.`,
      { name, limit: MAX_SHARDS },
    );
  }
  const counts = await countViews(cases, signal);
  // Not every machine has git, so `code` is compared on merging, where both sides know it.
  const { code: _code, ...fingerprint } = await fingerprintOf(cases, folder);
  const plan = digestOfData([fingerprint, counts, cases.map(({ only }) => only), guarded]);
  const own = casesOfShard(cases, counts, index - 1, count);
  const label = (report: Report): Report => ({
    ...report,
    ...(own.length === 0 && { code: 'no-views', message: `Shard ${index}/${count} has no views. Use fewer shards.` }),
    shard: { index, count, plan, views: report.results.length },
    environment: report.environment && { ...report.environment, projectFonts: fingerprint.fonts },
  });
  return { cases: own, label };
}

/**
 * Each suite's views are cut into `count` stretches, so all shards get the same mix of slow and quick suites, and few
 * cases are converted twice. The views left over go round in turn, so shards differ by at most one view.
 */
export function casesOfShard(cases: Case[], counts: number[], index: number, count: number): Case[] {
  const totals = new Map<string, number>();
  for (const [at, { suite }] of cases.entries()) totals.set(suite, (totals.get(suite) ?? 0) + counts[at]);
  const stretches = new Map<string, { start: number; end: number; passed: number }>();
  let turn = 0;
  for (const [suite, total] of totals) {
    const sizeOf = (shard: number): number =>
      Math.floor(total / count) + Number((shard - turn + count) % count < total % count);
    let start = 0;
    for (let shard = 0; shard < index; shard++) start += sizeOf(shard);
    stretches.set(suite, { start, end: start + sizeOf(index), passed: 0 });
    turn = (turn + total) % count;
  }
  return cases.flatMap((subject, at) => {
    const stretch = stretches.get(subject.suite) as { start: number; end: number; passed: number };
    const [from, to] = [
      Math.max(0, stretch.start - stretch.passed),
      Math.min(counts[at], stretch.end - stretch.passed),
    ];
    stretch.passed += counts[at];
    return from < to ? [partOf(subject, from, to, counts[at])] : [];
  });
}
