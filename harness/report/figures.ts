// The HTML report runs this file too, so it imports only types.
import type { ScoreParts } from '../model/matches.js';

export const PARTS: Record<keyof ScoreParts, string> = {
  lost: 'lost',
  added: 'added',
  wording: 'wording',
  style: 'style',
  position: 'own position',
  shift: 'inherited shift',
};

/** Two decimals, rounded up, so that a score above a limit never prints as the limit, nor a mismatch as 0. */
export function formatScore(score: number): string {
  const nearest = Math.round(score * 100);
  return ((nearest / 100 >= score ? nearest : nearest + 1) / 100).toFixed(2);
}

/** A pass line or ceiling, with all the digits that it has. */
export function formatLimit(limit: number): string {
  return Number(limit.toFixed(2)) === limit ? limit.toFixed(2) : String(limit);
}

export function scoreText({ score }: { score: number | null }): string {
  return score === null ? 'no score' : formatScore(score);
}

/** Those that are not 0, such as "lost 5.10". */
export function partsOf(parts: Partial<ScoreParts> = {}): string[] {
  return Object.entries(PARTS).flatMap(([key, name]) => {
    const points = parts[key as keyof ScoreParts];
    return points ? `${name} ${formatScore(points)}` : [];
  });
}

/** A failure that the gate has on record blocks nothing, and must not read as a new one. */
export function statusText({ status, knownFailure }: { status: string; knownFailure?: boolean }): string {
  return knownFailure ? 'known failure' : status;
}

export function formatShare(share: number): string {
  return share > 0 && share < 0.1 ? '<0.1%' : `${Number(share.toFixed(1))}%`;
}

/** The difference of two scores, without the dust of floating point. */
export function changeOf(from: number, to: number): number {
  return Number((to - from).toFixed(6));
}

/** With its sign. Only no change prints as 0. */
export function formatChange(change: number): string {
  return change === 0 ? '0.00' : `${change > 0 ? '+' : '-'}${formatScore(Math.abs(change))}`;
}
