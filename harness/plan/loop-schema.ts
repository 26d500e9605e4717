import { z } from 'zod';
import { likelyMeant } from '../system/text.js';

const text = z.string().trim().min(1);
const globs = z.array(text).max(1000);
const command = z.array(z.string()).min(1);
const suites = z.array(text).min(1).describe('Only these suites.');

export const CODE_RULES = ['many-breakpoints', 'narrow-range', 'width-script', 'nudge', 'absolute-layout'] as const;

const pastedPictures = z
  .strictObject({
    suites,
    allow: globs.describe('Globs of pictures that may hold text.'),
  })
  .partial();

const semantics = z.strictObject({ suites }).partial();

const codeQuality = z
  .strictObject({
    suites,
    maxBreakpoints: z.int().min(0).meta({ description: 'The most widths in media queries.', default: 10 }),
    minRange: z.int().min(0).meta({ description: 'The narrowest media query, in px.', default: 64 }),
    off: z.array(z.enum(CODE_RULES)).describe('Rules to skip.'),
    allow: globs.describe('Globs of files to skip.'),
  })
  .partial();

const ownCritic = z
  .strictObject({
    command: command.describe('Runs without a shell. With a rubric, it reads the prompt on stdin.'),
    timeout: z.number().positive().max(86_400).meta({ description: 'Seconds for one call.', default: 600 }),
    number: z
      .union([z.literal(true), text])
      .describe("Reads the output's last number (true), or a regular expression's group."),
    max: z.number().describe('The highest number that passes.'),
    margin: z.number().min(0).describe("The ceiling's distance above the number. Default: 5%."),
    rubric: z.array(text).describe('Three to five rules for a model to review the diff by.'),
    endpoint: z.url({ protocol: /^https?$/ }).describe('An OpenAI-compatible API, instead of "command".'),
    model: text.describe("The endpoint's model."),
    base: text.describe('Where the diff starts. Default: where the branch left main or master.'),
    labels: text.describe('A folder with diffs in pass/ and fail/, for "calibrate".'),
  })
  .partial()
  .superRefine((critic, context) => {
    const problem = problemOf(critic);
    if (problem) context.addIssue({ code: 'custom', message: problem });
  });

export type OwnCritic = z.infer<typeof ownCritic>;

function problemOf(critic: Record<string, unknown>): string | undefined {
  const firstOf = (...names: string[]): string | undefined => names.find((name) => critic[name] !== undefined);
  if (Array.isArray(critic.rubric)) {
    const { length } = critic.rubric;
    if (length < 3 || length > 5) return `A rubric has three to five rules, not ${length}. Split or join them.`;
    if (!critic.command === !critic.endpoint) return 'A critic with a "rubric" has either "command" or "endpoint".';
    if (critic.endpoint && !critic.model) return 'An "endpoint" needs a "model".';
    const stray = firstOf('number', 'max', 'margin');
    return stray && `A critic with a "rubric" gives a verdict, so it has no "${stray}".`;
  }
  const stray = firstOf('endpoint', 'model', 'base', 'labels');
  if (stray) return `"${stray}" needs a "rubric".`;
  if (!critic.command)
    return 'A critic needs a "command" or a "rubric". Built in are pastedPictures, semantics and codeQuality.';
  const limit = firstOf('max', 'margin');
  if (limit && !critic.number) return `"${limit}" needs "number", which says how to read the output.`;
  return typeof critic.number === 'string' ? problemOfPattern(critic.number) : undefined;
}

function problemOfPattern(pattern: string): string | undefined {
  try {
    const groups = (new RegExp(`${pattern}|`).exec('') as string[]).length - 1;
    return groups === 0 ? '"number" needs a group around the number, as in "p90: ([0-9.]+)".' : undefined;
  } catch (error) {
    return `"number" is not a regular expression (${(error as Error).message}).`;
  }
}

const namedCritics = z
  .object({
    pastedPictures: z
      .union([z.boolean(), pastedPictures])
      .optional()
      .describe('Fails pictures of the original, and drawn text. On in the loop.'),
    semantics: z
      .union([z.boolean(), semantics, ownCritic])
      .optional()
      .describe("Requires the original's headings, links and controls. On in the loop."),
    codeQuality: z.union([z.boolean(), codeQuality]).optional().describe('Fails CSS that overfits the pixels.'),
  })
  .catchall(ownCritic);

/** A slip in the name of a built-in critic would otherwise be taken for a critic of the user's own. */
export const criticsSchema = z.preprocess((critics, context) => {
  for (const [name, critic] of Object.entries(critics ?? {})) {
    const meant = likelyMeant(name, Object.keys(namedCritics.shape));
    if (!meant || meant === name || critic?.command || critic?.rubric) continue;
    context.addIssue({ code: 'custom', path: [name], message: `Did you mean "${meant}"?` });
  }
  return critics;
}, namedCritics);

export const loopSchema = z
  .strictObject({
    task: text.describe('Heads the brief. Default: match the originals.'),
    edit: globs.describe('Globs of the only files it may change.'),
    protect: globs.describe('Globs of more protected files. "!glob" frees a test or critic.'),
    prepare: command.describe('A command to run before each check.'),
    fixes: z.boolean().meta({ description: 'Tries CSS fixes after each kept attempt.', default: true }),
    attempts: z.int().min(1).max(10_000).meta({ description: 'The most attempts.', default: 20 }),
    minutes: z.number().positive().max(20_160).describe('The most minutes for all attempts.'),
    attemptMinutes: z
      .number()
      .positive()
      .max(20_160)
      .meta({ description: 'The most minutes for one attempt.', default: 30 }),
    stall: z.int().min(1).max(10_000).meta({ description: 'The most attempts in a row without gain.', default: 5 }),
  })
  .partial();

export type PastedPicturesConfig = z.infer<typeof pastedPictures>;
export type SemanticsConfig = z.infer<typeof semantics>;
export type CodeQualityConfig = z.infer<typeof codeQuality>;
