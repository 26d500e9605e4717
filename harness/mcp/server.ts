import { once } from 'node:events';
import { type CallToolResult, McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { isAgentsCall } from '../commands/agents-call.js';
import { diagnosticOf } from '../model/errors.js';
import type { ProjectOptions } from '../plan/config.js';
import type { CheckOptions } from '../run/options.js';
import type { SessionOptions } from '../run/session.js';
import { WarmWorkers } from '../run/warm.js';
import { redactedData } from '../system/secrets.js';
import { VERSION } from '../system/version.js';
import { diagnosticText } from './check-text.js';
import { Tools, text } from './tools.js';

const PURPOSE = 'Fidelity scores how closely the pages, slides or pictures of this project match their originals.';
const STEPS = 'Read "brief" once, and call "check" after each change. The work is done only when "check" passes.';
/** Nobody is there to approve a tool, and the loop's command may allow only the shell. */
const STEPS_IN_LOOP =
  'This is an attempt of "fidelity loop". Your prompt has the task, and the command that checks it. ' +
  'If you are allowed these tools, "check" gives the same verdict with pictures.';

const name = z.string().min(1).max(1000);
const px = z.number().min(-1e6).max(1e6);
const annotations = { destructiveHint: false, idempotentHint: true, openWorldHint: false };

const CHECK = {
  description:
    'Builds, renders and scores the project. Gives the verdict, the mean, the change since the last call, the critical ' +
    'defects, the causes of what differs, and the worst places as pictures. A score of 0 is perfect.',
  inputSchema: z.strictObject({
    filters: z.array(name).max(100).optional().describe('Only these suites, cases or views, such as "pages/blog@390".'),
    fixes: z.boolean().optional().describe('Also tries CSS fixes in the browser, and gives those that work. Slower.'),
  }),
  annotations,
};

const INSPECT = {
  description:
    'Shows one element, shape or area of a view as the original and the candidate have it, enlarged, with the place, size ' +
    'and colour of each piece that differs. For a shape, it also gives its source and its features. Without selector, shape and area, it shows the worst region.',
  inputSchema: z.strictObject({
    view: name.describe('The id of a view, as "check" gives it, such as "pages/blog@390".'),
    selector: name.optional().describe('A CSS selector in the candidate page.'),
    shape: name
      .optional()
      .describe('The name of a shape or layer in the original deck or design, as a cause gives it.'),
    area: z
      .strictObject({ x: px, y: px, width: px.positive(), height: px.positive() })
      .optional()
      .describe("In the original's px."),
  }),
  annotations,
};

const BRIEF = {
  description: 'Gives the task: what must match, which files may change, and what does not count.',
  annotations: { ...annotations, readOnlyHint: true },
};

export type McpOptions = ProjectOptions & SessionOptions;

/** Serves on stdio until the client leaves or `signal` aborts. The config is read anew for every call. */
export async function serveMcp({ signal, ...options }: McpOptions): Promise<void> {
  const warm = new WarmWorkers();
  const tools = new Tools({ ...options, warm });
  let queue: Promise<unknown> = Promise.resolve();
  // Calls take turns, since each builds the project and the checks share a folder.
  const inTurn = (work: () => Promise<CallToolResult>): Promise<CallToolResult> => {
    const result = queue.then(work).catch(errorResult);
    queue = result;
    return result;
  };
  const connection = serveStdio(() => {
    const instructions = `${PURPOSE} ${isAgentsCall() ? STEPS_IN_LOOP : STEPS}`;
    const server = new McpServer({ name: 'fidelity', version: VERSION }, { instructions });
    server.registerTool('check', CHECK, (call, { mcpReq }) =>
      inTurn(() => tools.check({ ...call, signal: mcpReq.signal, onProgress: progressOf(mcpReq) })),
    );
    server.registerTool('inspect', INSPECT, (call, { mcpReq }) =>
      inTurn(() => tools.inspect({ ...call, signal: mcpReq.signal })),
    );
    server.registerTool('brief', BRIEF, () => inTurn(() => tools.brief()));
    return server;
  });
  await Promise.race([
    once(process.stdin, 'close'),
    once(process.stdin, 'end'),
    ...(signal ? [once(signal, 'abort')] : []),
  ]);
  await connection.close();
  await queue;
  await warm.close();
}

/** A client that hears of progress can wait for a long check. */
function progressOf({ _meta, notify }: ServerContext['mcpReq']): CheckOptions['onProgress'] {
  const progressToken = _meta?.progressToken;
  let last = 0;
  return ({ done: progress, total, id: message }) => {
    if (progressToken === undefined || progress <= last) return;
    last = progress;
    notify({ method: 'notifications/progress', params: { progressToken, progress, total, message } }).catch(() => {});
  };
}

function errorResult(error: unknown): CallToolResult {
  return { isError: true, content: [text(diagnosticText(redactedData(diagnosticOf(error))))] };
}
