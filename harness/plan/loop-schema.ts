import { z } from 'zod';
import { likelyMeant } from '../system/text.js';

const text = z.string().trim().min(1);
const globs = z.array(text).max(1000);
const command = z.array(z.string()).min(1);
const suites = z.array(text).min(1).describe('The suites whose candidates it looks at. Default: all.');

export const CODE_RULES = ['many-breakpoints', 'narrow-range', 'width-script', 'nudge', 'absolute-layout'] as const;

const pastedPictures = z
  .strictObject({
    suites,
    allow: globs.describe('Globs of pictures that the page may show although they hold text, such as a logo.'),
  })
  .partial();

const semantics = z.strictObject({ suites }).partial();

const codeQuality = z
  .strictObject({
    suites,
    maxBreakpoints: z.int().min(0).describe('The most widths at which the styles may switch. Default 10.'),
    minRange: z.int().min(0).describe('The narrowest range of widths that may have its own styles, in px. Default 64.'),
    off: z.array(z.enum(CODE_RULES)).describe('Rules that do not apply.'),
    allow: globs.describe('Globs of files that are not read, such as vendor/**.'),
  })
  .partial();

const ownCritic = z
  .strictObject({
    command: command.describe('Runs in the project, without a shell. With a rubric, it gets the prompt on stdin.'),
    timeout: z.number().positive().max(86_400).describe('Seconds that it may take. Default 600.'),
    number: z
      .union([z.literal(true), text])
      .describe('Reads a number from the output: true for the last one, or a regular expression with one group.'),
    max: z.number().describe('The highest number that passes.'),
    margin: z.number().min(0).describe('How far above the number its ceiling is recorded. Default: 5% of it.'),
    rubric: z.array(text).describe('Three to five rules, by which a model reviews the diff.'),
    endpoint: z.url({ protocol: /^https?$/ }).describe('An OpenAI-compatible API. Its key is FIDELITY_CRITIC_KEY.'),
    model: text.describe("The model's name."),
    base: text.describe('The commit that the diff starts from. Default: where this branch left the main one.'),
    labels: text.describe('A folder with diffs in pass/ and fail/, against which "calibrate" measures the model.'),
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
      .describe('Fails a page that shows a picture of the original, or draws its text. On by default in the loop.'),
    semantics: z
      .union([z.boolean(), semantics, ownCritic])
      .optional()
      .describe(
        "Fails a page in which the original's headings, links, buttons, fields or images are none. On by default in the loop.",
      ),
    codeQuality: z
      .union([z.boolean(), codeQuality])
      .optional()
      .describe('Fails a page that fits the pixels by narrow media queries, nudges or absolute positions.'),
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
    task: text.describe('What the agent is to do, in your words. It heads the brief.'),
    edit: globs.describe('Globs of the only files that the agent may change. Default: all that are not protected.'),
    protect: globs.describe(
      'Globs of more files that it may not change. "!glob" frees a test, or the script of a critic.',
    ),
    prepare: command.describe('Runs before each check, such as a build.'),
    fixes: z.boolean().describe('Tries CSS fixes for the prompt after each kept attempt. Default true.'),
    attempts: z.int().min(1).max(10_000).describe('The most attempts. Default 20.'),
    minutes: z.number().positive().max(20_160).describe('The most minutes. Default: no limit.'),
    attemptMinutes: z.number().positive().max(20_160).describe('The most minutes for one attempt. Default 30.'),
    stall: z.int().min(1).max(10_000).describe('Stops after this many attempts in a row were not kept. Default 5.'),
  })
  .partial();

export type PastedPicturesConfig = z.infer<typeof pastedPictures>;
export type SemanticsConfig = z.infer<typeof semantics>;
export type CodeQualityConfig = z.infer<typeof codeQuality>;
