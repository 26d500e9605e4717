// What the library checks at its door, since a caller in JavaScript has no compiler to do it.
import { z } from 'zod';
import { diagnosticOf, FidelityError } from '../model/errors.js';
import { lazily } from '../system/lazy.js';
import { validated } from '../system/validate.js';

const text = z.string();
const callback = z.custom((value) => typeof value === 'function', 'Give a function.');
const alike = (names: string, schema: z.ZodType): Record<string, z.ZodType> =>
  Object.fromEntries(names.split(' ').map((name) => [name, schema]));

/** An option has one type in every function that takes it. Settings and numbers are checked where they are used. */
const anyOptions = z.looseObject({
  ...alike('cwd config out report against reports seal base reason branch name suite selector shape', text.optional()),
  // The text "false" would count as true.
  ...alike('allowLoosening prune rerecord reveal holdout force write install resume verify', z.boolean().optional()),
  ...alike('onProgress onStep onAttempt log', callback.optional()),
  filters: z.array(text).optional(),
  raise: z.union([text, z.array(text)]).optional(),
  signal: z
    .custom((value) => typeof (value as AbortSignal | null)?.aborted === 'boolean', "Give an AbortController's signal.")
    .optional(),
  warm: z.looseObject({ withSession: callback }).optional(),
  area: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }).optional(),
});

const OWN_OPTIONS: Record<string, z.ZodRawShape | undefined> = {
  inspect: { view: text },
  loop: { agent: text.optional() },
  stopHook: { agent: text, event: text },
  watch: { onReport: callback },
  worker: { queue: text },
};

/** Refuses options of the wrong type. `name` is the library function that got them. */
export function checkOptions(name: string, options: unknown = {}): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw new FidelityError('usage', `${name} takes its options as an object, such as { cwd: "." }.`);
  const own = OWN_OPTIONS[name];
  validated(own ? anyOptions.extend(own) : anyOptions, options, () => name);
}

/** A lazily loaded function that has no `status` to fail with. It throws a FidelityError, also where the system refuses. */
export function throwing<Arguments extends unknown[], Value>(
  name: string,
  load: () => Promise<(...args: Arguments) => Promise<Value>>,
  optionsAt = 0,
): (...args: Arguments) => Promise<Value> {
  const call = lazily(load);
  return async (...args) => {
    checkOptions(name, args[optionsAt]);
    return call(...args).catch((error: unknown) => {
      const { code, message, fields } = diagnosticOf(error);
      throw error instanceof FidelityError || code === 'internal' ? error : new FidelityError(code, message, fields);
    });
  };
}
