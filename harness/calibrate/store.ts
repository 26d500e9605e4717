import type { Case, Project } from '../plan/case.js';
import { type ConfigEdit, editConfig } from '../plan/edit-config.js';
import type { SettingsInput } from '../plan/schema.js';
import { DEFAULT_PASS } from '../plan/settings.js';
import { DEFAULT_TOLERANCE } from '../score/index.js';
import type { Proposal } from './types.js';

/** Writes only what differs: at the top, and in each suite that overrides it. Suites that were not proved stay as they are. */
export async function storeProposal(
  project: Project,
  cases: Case[],
  { pass, metric, tolerance }: Proposal,
): Promise<void> {
  const { config } = project;
  const proved = [...new Set(cases.map(({ suite }) => suite))];
  const isWhole = Object.keys(config.suites).every((suite) => proved.includes(suite));
  const values: [path: string[], value: unknown, usual: unknown][] = [
    [['pass'], pass, DEFAULT_PASS],
    [['metric'], metric, 'content'],
    ...Object.entries(tolerance).map(([key, value]): [string[], unknown, unknown] => [
      ['tolerance', key],
      value,
      DEFAULT_TOLERANCE[key as keyof typeof tolerance],
    ]),
  ];
  const edits: ConfigEdit[] = [];
  for (const [path, value, usual] of values) {
    const top = valueAt(config, path) ?? usual;
    if (isWhole && top !== value) edits.push([path, value]);
    for (const suite of proved) {
      const own = valueAt(config.suites[suite], path) ?? (isWhole ? value : top);
      if (own !== value) edits.push([['suites', suite, ...path], value]);
    }
  }
  if (edits.length > 0) await editConfig(project, edits);
}

function valueAt(settings: SettingsInput, path: string[]): unknown {
  return path.reduce<unknown>((inner, key) => (inner as Record<string, unknown> | undefined)?.[key], settings);
}
