import { posix } from 'node:path';
import { FidelityError, SourceFault } from '../../harness/model/errors.js';
import { shown } from '../../harness/system/files.js';
import { decodeText } from '../../harness/system/text.js';
import { readSourceFile } from '../source-file.js';

export interface SlidesAddress {
  service: 'google';
  id: string;
  /** Part of links to decks that were shared before 2021. */
  resourceKey?: string;
}

export interface FigmaAddress {
  service: 'figma';
  /** Of the branch, where the URL names one. */
  key: string;
  title: string;
  /** As the API spells it: `1:2`. */
  node?: string;
  version?: string;
}

export interface RemoteFile {
  /** A safe name for the case and its file. */
  name: string;
  extension: string;
  pinned: boolean;
}

const GOOGLE_ID = /^[\w-]{10,200}$/;
const FIGMA_KEY = /^[A-Za-z0-9]{6,128}$/;
const FIGMA_NODE = /^I?\d{1,20}:\d{1,20}(;\d{1,20}:\d{1,20}){0,50}$/;

/** The file that a remote original is fetched into. Undefined for an ordinary web page. */
export function remoteFile(remote: { url: string; sha256?: string }): RemoteFile | undefined {
  if (remote.sha256) return pinnedFile(remote.url);
  const address = serviceAddress(remote.url);
  if (!address) return undefined;
  if (address.service === 'google') return { name: address.id, extension: '.pptx', pinned: false };
  const parts = [address.title, address.key.slice(0, 8), address.node, address.version];
  return {
    name: parts
      .map((part) => slug(part ?? ''))
      .filter(Boolean)
      .join('-'),
    extension: '.json',
    pinned: false,
  };
}

/** The document that a Google Slides or Figma URL stands for. Undefined for any other URL. */
export function serviceAddress(text: string): SlidesAddress | FigmaAddress | undefined {
  if (!URL.canParse(text.trim())) return undefined;
  const url = new URL(text.trim());
  if (!/^https?:$/.test(url.protocol)) return undefined;
  if (/^(docs|drive|slides)\.google\.com$/.test(url.hostname)) return slidesAddress(url);
  return /^((www|embed)\.)?figma\.com$/.test(url.hostname) ? figmaAddress(url) : undefined;
}

/** A URL for messages and stored files: a signed link keeps its secret in the query. */
export function withoutSecrets(url: string | URL): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** The extension of the file that a URL names, in lower case. */
export function extensionOf(url: string): string {
  return /\.[a-z0-9]{1,5}$/.exec(lastSegment(url).toLowerCase())?.[0] ?? '';
}

/** The URL of the deck that a `.gslides` shortcut from Google Drive stands for. */
export async function readGslides(path: string): Promise<string> {
  const text = decodeText(await readSourceFile(path));
  let shortcut: Record<string, unknown> = {};
  try {
    shortcut = JSON.parse(text) ?? {};
  } catch {
    // Reported below, like a shortcut without an id.
  }
  const { doc_id, resource_id, resource_key, url } = shortcut;
  const linked = typeof url === 'string' ? serviceAddress(url) : undefined;
  const deck = linked?.service === 'google' ? linked : undefined;
  const id = [doc_id, String(resource_id).split(':')[1], deck?.id].find(
    (value) => typeof value === 'string' && GOOGLE_ID.test(value),
  );
  if (!id) {
    throw new SourceFault(
      'wrong-file-type',
      `${shown(path)} is not a Google Slides shortcut: it is not JSON with a "doc_id" or the deck's "url". Copy it from Google Drive again, or give the deck's URL instead.`,
      { path: shown(path) },
    );
  }
  const key = resource_key || deck?.resourceKey;
  const query = typeof key === 'string' ? `?resourcekey=${encodeURIComponent(key)}` : '';
  return `https://docs.google.com/presentation/d/${id}/edit${query}`;
}

function pinnedFile(url: string): RemoteFile {
  if (!URL.canParse(url)) throw new FidelityError('url-invalid', `"${url}" is not a URL.`, { url });
  const extension = extensionOf(url);
  if (!extension) {
    throw new FidelityError(
      'config-invalid',
      `${withoutSecrets(url)} has a "sha256", but its path does not end in a file name such as deck.pptx, so its kind is unknown. Give the address of the file itself.`,
      { url: withoutSecrets(url) },
    );
  }
  return { name: slug(lastSegment(url).slice(0, -extension.length)) || 'download', extension, pinned: true };
}

function slidesAddress(url: URL): SlidesAddress {
  // A Workspace domain and the number of the signed-in account can stand in the path.
  const path = url.pathname.replace(/^\/a\/[^/]+/, '').replace(/\/u\/\d+(?=\/)/, '');
  if (path.startsWith('/presentation/d/e/')) {
    throw unusable(
      url,
      'is a "Publish to the web" link, which cannot be exported',
      'Use Share > Copy link in the deck.',
    );
  }
  const isOpenLink = path === '/open' || path === '/presentation/edit';
  const id = isOpenLink ? url.searchParams.get('id') : /^\/presentation\/d\/([^/]+)/.exec(path)?.[1];
  if (!id || !GOOGLE_ID.test(id)) {
    throw unusable(
      url,
      'is not the address of a Google Slides deck',
      'It should look like https://docs.google.com/presentation/d/ID/edit.',
    );
  }
  const resourceKey = url.searchParams.get('resourcekey') || undefined;
  if (resourceKey && !/^[\w-]+$/.test(resourceKey)) throw unusable(url, 'has a damaged resourcekey', 'Copy it again.');
  return { service: 'google', id, resourceKey };
}

function figmaAddress(url: URL): FigmaAddress {
  const embedded = url.pathname === '/embed' && serviceAddress(url.searchParams.get('url') ?? '');
  if (embedded && embedded.service === 'figma') return embedded;
  const [kind, fileKey = '', ...rest] = url.pathname.split('/').filter(Boolean);
  if (kind === 'community') {
    throw unusable(
      url,
      'is a Community page, which the API cannot read',
      'Open it in Figma, and use the URL of your copy.',
    );
  }
  const isBranch = rest[0] === 'branch' && rest.length > 1;
  const key = isBranch ? rest[1] : (url.searchParams.get('branch-id') ?? fileKey);
  if (!['file', 'design', 'proto'].includes(kind) || !FIGMA_KEY.test(key)) {
    throw unusable(
      url,
      'is not the address of a Figma design file',
      'It should look like https://www.figma.com/design/KEY/Title.',
    );
  }
  const node = url.searchParams.get('node-id')?.replaceAll('-', ':') || undefined;
  if (node && !FIGMA_NODE.test(node)) throw unusable(url, 'has a node-id that is not like 1-2', 'Copy the link again.');
  const version = url.searchParams.get('version-id') || undefined;
  if (version && !/^\d{1,30}$/.test(version)) throw unusable(url, 'has a damaged version-id', 'Copy the link again.');
  return { service: 'figma', key, title: decoded(rest[isBranch ? 2 : 0] ?? ''), node, version };
}

function unusable(url: URL, cause: string, nextStep: string): FidelityError {
  return new FidelityError('url-invalid', `${withoutSecrets(url)} ${cause}. ${nextStep}`, { url: withoutSecrets(url) });
}

function lastSegment(url: string): string {
  return decoded(posix.basename(new URL(url).pathname));
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

function slug(text: string): string {
  const words = text.normalize('NFC').replace(/[^\p{L}\p{M}\p{N}_]+/gu, '-');
  return [...words].slice(0, 50).join('').replace(/^-|-$/g, '');
}
