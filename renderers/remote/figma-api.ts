import { FidelityError } from '../../harness/model/errors.js';
import { MAX_RESPONSE_BYTES } from '../figma/design.js';
import type { FigmaAddress } from './address.js';
import { type Answer, get, jsonOf, onwardUrl, whenToRetry } from './http.js';
import { endpoint, quotedFromServer, readToken } from './secrets.js';

/** Figma's way of saying that a request asked for too much. */
const TOO_MUCH = [400, 500];

export interface FileResponse {
  version?: string;
  thumbnailUrl?: string;
  document?: unknown;
  nodes?: Record<string, unknown>;
}

/** The address of each picture, null where Figma drew none. Or what Figma said, where the batch may be too large. */
export type Rendered = { links: Record<string, string | null> } | { refusal: string };

/** The two calls that a fetch needs. Each counts against a limit that can be six a month. */
export class FigmaApi {
  private readonly base = endpoint('FIDELITY_FIGMA_API', 'https://api.figma.com');

  constructor(
    private readonly file: FigmaAddress,
    private readonly name: string,
    private readonly signal?: AbortSignal,
  ) {}

  async design(): Promise<FileResponse> {
    const { key, node, version } = this.file;
    const answer = await this.call(`files/${key}${node ? '/nodes' : ''}`, { ids: node, version, geometry: 'paths' });
    if (TOO_MUCH.includes(answer.status)) {
      throw this.fault(
        `Figma answered ${said(answer)}, as it does for a very large file. Link to one page or frame, with node-id.`,
      );
    }
    const response = this.checked<FileResponse>(answer);
    if (node && response.nodes && !response.nodes[node]) {
      throw this.fault(`The file has no node ${node}. Copy the link to the frame again.`);
    }
    return response;
  }

  async render(ids: string[], version: string | undefined): Promise<Rendered> {
    const query = { ids: ids.join(','), format: 'png', scale: '1', use_absolute_bounds: 'true', version };
    const answer = await this.call(`images/${this.file.key}`, query);
    if (TOO_MUCH.includes(answer.status)) return { refusal: said(answer) };
    const { images } = this.checked<{ images?: Record<string, unknown> }>(answer);
    if (!images) return { refusal: said(answer) };
    const linkOf = (link: unknown): string | null =>
      typeof link === 'string' && link ? onwardUrl(link, this.base).href : null;
    return { links: Object.fromEntries(ids.map((id) => [id, linkOf(images[id])])) };
  }

  fault(cause: string): FidelityError {
    return new FidelityError('download-failed', `${this.name} could not be fetched. ${cause}`, { path: this.name });
  }

  private call(path: string, query: Record<string, string | undefined>): Promise<Answer> {
    const token = readToken('FIGMA_TOKEN');
    if (!token) {
      throw this.fault('Set FIGMA_TOKEN to a personal access token with the file_content:read scope.');
    }
    const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
    return get(`${this.base}/v1/${path}?${new URLSearchParams(given)}`, {
      credentials: { 'x-figma-token': token },
      maxBytes: MAX_RESPONSE_BYTES,
      waitAfter429: 60,
      signal: this.signal,
    });
  }

  private checked<T>(answer: Answer): T {
    const { status } = answer;
    const data = jsonOf<T>(answer);
    if (status === 200 && data) return data;
    if (status === 200) throw this.fault('The answer is not JSON. Check for a proxy or a sign-in page in between.');
    if (status === 401 || status === 403) {
      throw this.fault(
        `Figma refused FIGMA_TOKEN (${said(answer)}). It must be current, have the file_content:read scope, and belong to someone who can open the file.`,
      );
    }
    if (status === 404) throw this.fault(`Figma knows no such file or version (${said(answer)}). Check the link.`);
    if (status !== 429) throw this.fault(`Figma answered ${said(answer)}. Run again later.`);
    const isLow = answer.headers['x-figma-rate-limit-type'] === 'low';
    throw this.fault(
      `Figma's rate limit is reached (429)${isLow ? ', which is six requests a month for this seat' : ''}. Run again ${whenToRetry(answer)}: what has come so far is kept.`,
    );
  }
}

function said(answer: Answer): string {
  const body = jsonOf<{ err?: unknown; message?: unknown }>(answer);
  return `${answer.status}${quotedFromServer(body?.err ?? body?.message)}`;
}
