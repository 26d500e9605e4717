import { z } from 'zod';
import { DEFAULT_RENDER_OPTIONS as RENDER } from '../../renderers/options.js';
import { stateFields, statesOf } from '../../renderers/state-schema.js';
import { messageOf } from '../model/errors.js';
import { criticsSchema, loopSchema } from './loop-schema.js';
import { DEFAULT_WIDTHS, MAX_WIDTH, parseWidths } from './widths.js';

const text = z.string().trim().min(1);
const texts = z.union([text, z.array(text)]);
const seconds = z.number().positive().max(86_400);
const edge = z.int().min(0);
const command = z.array(z.string()).min(1);

const widths = z
  .union([z.number(), z.string(), z.array(z.union([z.number(), z.string()]))])
  .superRefine((value, context) => {
    try {
      parseWidths(value);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
    }
  });

const ignoreRule = z
  .strictObject({
    reason: text.describe('Why. The report repeats it.'),
    rect: z
      .strictObject({ x: z.number(), y: z.number(), width: z.number().positive(), height: z.number().positive() })
      .optional()
      .describe('A rectangle in px.'),
    mask: text.optional().describe('A picture with the area painted in. Takes {case} and {view}.'),
    selector: text.optional().describe('Elements of the original page.'),
    text: z.literal(true).optional().describe('The shapes of glyphs.'),
    cases: texts.optional().describe('Only cases that match these globs.'),
    views: z
      .array(z.union([z.number(), text]))
      .optional()
      .describe('Only these views.'),
  })
  .refine((rule) => [rule.rect, rule.mask, rule.selector, rule.text].filter(Boolean).length === 1, {
    message: 'An ignore rule has exactly one of "rect", "mask", "selector" and "text".',
  });

const states = statesOf(
  z.strictObject({
    ...stateFields,
    widths: widths.optional().describe('Default: the suite\'s, without "auto".'),
    cases: texts.optional().describe('Only cases that match these globs.'),
  }),
);

/**
 * What can stand at the top of the config, in a suite, and in the options of `compare`.
 * A `default` here is for editors and the docs: `resolveSettings` applies it, once all layers are known.
 */
export const settingsSchema = z
  .strictObject({
    pass: z.number().min(0).max(100).meta({ description: 'The highest score that passes.', default: 2 }),
    failOnCriticalDefects: z
      .boolean()
      .meta({ description: 'A critical defect fails a view at any score.', default: true }),
    maxRegions: z.int().min(0).describe('The most differing regions that pass. Tightens long pages.'),
    metric: z
      .enum(['content', 'pixelmatch'])
      .meta({ description: '"pixelmatch" is the plain whole-image ratio.', default: 'content' }),
    threshold: z.number().min(0).max(1).meta({ description: "Pixelmatch's threshold.", default: 0.1 }),
    tolerance: z
      .strictObject({
        shift: z.number().min(0).max(8).meta({ description: "A block's offset, in px.", default: 1 }),
        subpixel: z.boolean().meta({ description: 'Fractions of a pixel, and anti-aliasing.', default: true }),
        colour: z.number().min(0).max(255).meta({ description: "A flat colour's error, in levels.", default: 4 }),
        edge: z
          .number()
          .min(0)
          .max(1)
          .meta({ description: "An edge's error, as a share of its contrast.", default: 0.28 }),
      })
      .partial()
      .describe('What the score forgives.'),
    ignore: z
      .array(ignoreRule)
      .max(1000)
      .describe('What does not count. Each rule has one of "rect", "mask", "selector" and "text".'),
    fonts: texts.describe('Folders of fonts, for both sides.'),
    fontSubstitutes: z.record(text, text).describe('Replaces missing families: { "Aptos": "Inter" }.'),
    backdrop: z
      .string()
      .regex(/^(#[0-9a-fA-F]{3}|#[0-9a-fA-F]{6}|white|black)$/, 'Write a colour such as "#ffffff".')
      .meta({ description: 'What shows through transparency.', default: RENDER.backdrop }),
    widths: widths.meta({
      description: 'Page widths, ranges such as "320..1400:40", and "auto" for both sides of each breakpoint.',
      default: DEFAULT_WIDTHS,
    }),
    states: states.describe('More views of a page, by name.'),
    width: z.int().min(1).max(MAX_WIDTH).describe('Of a slide or PDF page. Default: 96 px an inch.'),
    viewportHeight: z
      .int()
      .min(1)
      .max(MAX_WIDTH)
      .meta({ description: 'What 100vh is, in px.', default: RENDER.viewportHeight }),
    scale: z.number().min(0.25).max(4).meta({ description: 'Device pixels per px.', default: RENDER.scale }),
    crop: z
      .strictObject({
        top: edge,
        right: edge,
        bottom: edge,
        left: edge,
        side: z.enum(['original', 'candidate', 'both']),
      })
      .partial()
      .describe('Pixels to cut off picture files. "side" is "original" (default), "candidate" or "both".'),
    colorScheme: z
      .enum(['light', 'dark'])
      .meta({ description: 'What prefers-color-scheme matches.', default: RENDER.colorScheme }),
    device: z
      .enum(['desktop', 'phone'])
      .describe('"phone" has touch, no hover, and obeys the viewport tag. "desktop" skips the check for that tag.'),
    extent: z.enum(['page', 'top']).meta({ description: '"top" captures only the first screen.', default: 'page' }),
    route: text
      .regex(/^(?!\/\/|\w+:)[^\\]+$/, 'Write a path within the app, such as "/pricing".')
      .describe('Where a local index.html is opened, such as "/{case}".'),
    storageState: text.describe("Playwright's file of cookies and local storage."),
    headers: z
      .record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'This cannot be the name of a header.'), z.string())
      // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the setting's own syntax.
      .describe("Sent to a page's own origin. Values take ${VARIABLE}."),
    element: text.describe("Captures only this selector's first match."),
    viewSelector: text.describe('Each match in a page is one slide or frame.'),
    waitFor: text.describe('A selector that matches once the candidate is ready.'),
    root: text.describe("The folder that is served. Default: the page's own."),
    network: z.enum(['any', 'local']).meta({ description: '"local" blocks other origins.', default: RENDER.network }),
    allowOrigins: z.array(z.url()).describe('Origins that "local" lets through.'),
    allowMissingAssets: z
      .boolean()
      .meta({ description: 'Scores a page whose font or stylesheet failed.', default: RENDER.allowMissingAssets }),
    timeout: seconds.meta({ description: 'Seconds for a page or document.', default: RENDER.timeout }),
    convertTimeout: seconds.meta({ description: 'Seconds for one conversion.', default: 120 }),
  })
  .partial();

const address = z.url({ protocol: /^https?$/ });
const sha256 = z.string().regex(/^[0-9a-fA-F]{64}$/, 'Write 64 hex digits.');

const remoteOriginal = z.strictObject({
  url: address.describe('A page, Google Slides deck, Figma file or download.'),
  sha256: sha256.optional().describe('Makes it a download.'),
  name: text.optional().describe("The case's name."),
  reference: z
    .array(z.strictObject({ url: address, sha256 }))
    .optional()
    .describe("A download's exports: one PDF, or a picture per view."),
});

const suiteSchema = settingsSchema.extend({
  originals: z
    .union([text, remoteOriginal, z.array(z.union([text, remoteOriginal])).min(1)])
    .describe('URLs, or globs below corpus/ and holdout/. A final "/" matches folders; a leading "!" excludes.'),
  candidate: text
    .optional()
    .describe('A path or URL, with {case}, {view}, {out} and {port}. Default with a converter: {out}.'),
  convert: z
    .union([command, z.strictObject({ module: text })])
    .optional()
    .describe('A command with {original} and {out}, run without a shell, or a JavaScript module.'),
  inputs: texts.optional().describe('Globs of all the converter reads. Its output is then cached.'),
  server: z
    .strictObject({ command, url: text, timeout: seconds.optional() })
    .optional()
    .describe('Runs on a free {port}. "url" must answer within "timeout" (60) seconds.'),
  optional: z.boolean().optional().describe('Runs only when a filter names the suite.'),
});

export const configSchema = settingsSchema.extend({
  $schema: z.string().optional().describe('The schema, for editors.'),
  format: z.literal(1, 'This config needs a newer Fidelity.').optional().describe("The config format's version."),
  suites: z
    .record(z.string().regex(/^[^/\\@\p{Cc}]+$/u, 'The name of a suite holds no slash and no @.'), suiteSchema)
    .describe('The suites, by name.'),
  holdout: text.optional().meta({ description: 'The folder of held-out examples.', default: 'holdout' }),
  history: z
    .int()
    .min(0)
    .max(10_000)
    .optional()
    .meta({ description: 'How many runs are kept. 0 keeps none.', default: 90 }),
  gate: z
    .strictObject({
      prepare: command.optional().describe('A command that installs and builds the checkout of "--base".'),
    })
    .optional()
    .describe('How the gate builds its base.'),
  critics: criticsSchema.optional().describe('Checks other than pixels, by name.'),
  loop: loopSchema.optional().describe("The agent's task and budget."),
});

export type SettingsInput = z.infer<typeof settingsSchema>;
export type IgnoreRule = z.infer<typeof ignoreRule>;
export type RemoteOriginal = z.infer<typeof remoteOriginal>;
export type SuiteConfig = z.infer<typeof suiteSchema>;
export type Config = z.infer<typeof configSchema>;

export function configJsonSchema(): object {
  const schema = z.toJSONSchema(configSchema, {
    io: 'input',
    target: 'draft-7',
    // An editor's tooltip shows the description alone.
    override({ jsonSchema: each }) {
      if (each.default !== undefined)
        each.markdownDescription = `${each.description} Default: \`${JSON.stringify(each.default)}\`.`;
    },
  });
  return { title: 'fidelity.config.json', ...schema };
}
