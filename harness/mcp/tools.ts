import { readFile } from 'node:fs/promises';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { loadSharp } from '../../renderers/picture.js';
import { type InspectOptions, inspect } from '../commands/inspect.js';
import { checkAsAgent } from '../commands/run/guarded.js';
import type { RunOptions } from '../commands/run/project.js';
import { toolBrief } from '../loop/brief.js';
import type { Result } from '../model/results.js';
import type { ProjectOptions } from '../plan/config.js';
import { redacted } from '../system/secrets.js';
import { checkText } from './check-text.js';

/** A picture costs a token for about 750 px. The largest crop is still enlarged 1.4 times. */
const MAX_CROP_PIXELS = 200_000;

type Content = CallToolResult['content'];

/**
 * The tools of one connection, which remember the last check. None gives `structuredContent`: beside it, Claude Code
 * drops the text, and Codex the text and the pictures.
 */
export class Tools {
  private readonly lastScores = new Map<string, Result['score']>();

  constructor(private readonly options: ProjectOptions & Pick<RunOptions, 'workers' | 'warm'>) {}

  async check(call: Pick<RunOptions, 'filters' | 'fixes' | 'signal' | 'onProgress'>): Promise<CallToolResult> {
    const report = await checkAsAgent({ ...this.options, ...call });
    const findings = checkText(report, this.lastScores);
    for (const { id, score } of report.results) this.lastScores.set(id, score);
    const crops = findings.crops.map(async ({ caption, path }) => [text(caption), image(await readCrop(path))]);
    return { content: [text(findings.text), ...(await Promise.all(crops)).flat()], isError: report.status === 'error' };
  }

  async inspect(
    call: Pick<InspectOptions, 'view' | 'selector' | 'shape' | 'area' | 'signal'>,
  ): Promise<CallToolResult> {
    const { original, candidate, ...measurements } = await inspect({ ...this.options, ...call });
    return {
      content: [
        text(JSON.stringify({ original: original.box, candidate: candidate.box, ...measurements })),
        ...[text('The original:'), image(original.png), text('The candidate:'), image(candidate.png)],
      ],
    };
  }

  async brief(): Promise<CallToolResult> {
    return { content: [text(await toolBrief(this.options))] };
  }
}

async function readCrop(path: string): Promise<Buffer> {
  const png = await readFile(path);
  const picture = (await loadSharp())(png);
  const { width, height } = await picture.metadata();
  const scale = Math.sqrt(MAX_CROP_PIXELS / (width * height));
  if (scale >= 1) return png;
  return picture
    .resize(Math.floor(width * scale))
    .png({ compressionLevel: 3 })
    .toBuffer();
}

export function text(words: string): Content[number] {
  return { type: 'text', text: redacted(words) };
}

function image(png: Buffer): Content[number] {
  return { type: 'image', mimeType: 'image/png', data: png.toString('base64') };
}
