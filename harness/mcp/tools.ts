import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { type InspectOptions, inspect } from '../commands/inspect.js';
import { checkAsAgent } from '../commands/run/guarded.js';
import type { RunOptions } from '../commands/run/project.js';
import { toolBrief } from '../loop/brief.js';
import { feedbackOf, leadsWithCauses } from '../loop/feedback.js';
import { paragraphs } from '../loop/markdown.js';
import type { Result } from '../model/results.js';
import type { ProjectOptions } from '../plan/config.js';
import { redacted, redactedData } from '../system/secrets.js';
import { type CheckSummary, changeText, summaryOf } from './summary.js';

const MOST_CROPS = 3;
const FEEDBACK_CHARACTERS = 7000;

type Content = CallToolResult['content'];

/** The tools of one connection, which remember the last check. */
export class Tools {
  private readonly lastResults = new Map<string, Result>();

  constructor(private readonly options: ProjectOptions & Pick<RunOptions, 'workers' | 'warm'>) {}

  async check(call: Pick<RunOptions, 'filters' | 'fixes' | 'signal' | 'onProgress'>): Promise<CallToolResult> {
    const report = await checkAsAgent({ ...this.options, ...call });
    const summary = summaryOf(report, this.lastResults);
    for (const result of report.results) this.lastResults.set(result.id, result);
    const feedback = feedbackOf({ ...report, folder: resolve(report.folder) }, FEEDBACK_CHARACTERS);
    return {
      content: [
        text(paragraphs(summary.verdict, summary.change && changeText(summary.change), feedback)),
        ...(await cropsOf(summary, leadsWithCauses(report))),
      ],
      structuredContent: redactedData({ ...summary }),
      isError: report.status === 'error',
    };
  }

  /** It gives no structured content, since some clients would then drop the pictures. */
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

async function cropsOf({ criticalDefects, causes, defects }: CheckSummary, causesLead: boolean): Promise<Content> {
  const findings = causesLead ? [...causes, ...criticalDefects] : [...criticalDefects, ...causes];
  const hints = new Map<string, string>();
  for (const { crop, hint } of [...findings, ...defects]) if (crop && !hints.has(crop)) hints.set(crop, hint);
  const content: Content = [];
  for (const [path, hint] of [...hints].slice(0, MOST_CROPS)) {
    content.push(text(`Original, candidate and diff: ${hint}`), image(await readFile(path)));
  }
  return content;
}

export function text(words: string): Content[number] {
  return { type: 'text', text: redacted(words) };
}

function image(png: Buffer): Content[number] {
  return { type: 'image', mimeType: 'image/png', data: png.toString('base64') };
}
