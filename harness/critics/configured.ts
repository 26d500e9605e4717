import { FidelityError } from '../model/errors.js';
import type { CodeQualityConfig, OwnCritic, PastedPicturesConfig, SemanticsConfig } from '../plan/loop-schema.js';
import type { Config } from '../plan/schema.js';
import { likelyMeant } from '../system/text.js';

export type CommandCritic = OwnCritic & { name: string; command: string[] };
export type ModelCritic = OwnCritic & { name: string; rubric: string[] };

/** In the order in which they run, which is the cheapest first. */
export interface ConfiguredCritics {
  pastedPictures?: PastedPicturesConfig;
  semantics?: SemanticsConfig;
  codeQuality?: CodeQualityConfig;
  commands: CommandCritic[];
  models: ModelCritic[];
}

export const DEFAULT_TIMEOUT = 600;

/** `guarded` turns the critics of pasted pictures and of semantics on, unless the config turns them off. */
export function configuredCritics(config: Config, guarded = false): ConfiguredCritics {
  const { pastedPictures = guarded, codeQuality = false, semantics = guarded, ...rest } = config.critics ?? {};
  // A critic of the user's own may have this name.
  const isOwn = typeof semantics === 'object' && ('command' in semantics || 'rubric' in semantics);
  if (isOwn) Object.assign(rest, { semantics });
  const own = Object.entries(rest as Record<string, OwnCritic>).map(([name, critic]) => ({ ...critic, name }));
  const commands = own.filter((critic): critic is CommandCritic => !critic.rubric);
  return {
    pastedPictures: switched('pastedPictures', pastedPictures, config),
    semantics: isOwn ? undefined : switched('semantics', semantics as boolean | SemanticsConfig, config),
    codeQuality: switched('codeQuality', codeQuality, config),
    // A benchmark takes longer than a test, as a rule.
    commands: [...commands.filter(({ number }) => !number), ...commands.filter(({ number }) => number)],
    models: own.filter((critic): critic is ModelCritic => critic.rubric !== undefined),
  };
}

function switched<T extends { suites?: string[] }>(name: string, value: boolean | T, config: Config): T | undefined {
  if (typeof value === 'boolean') return value ? ({} as T) : undefined;
  const known = Object.keys(config.suites);
  const unknown = value.suites?.find((suite) => !known.includes(suite));
  if (unknown === undefined) return value;
  const meant = likelyMeant(unknown, known);
  const advice = meant ? `Did you mean "${meant}"?` : `The suites are ${known.join(', ')}.`;
  throw new FidelityError(
    'config-invalid',
    `The critic ${name} names the suite "${unknown}", which the config lacks. ${advice}`,
    { name, unknown },
  );
}
