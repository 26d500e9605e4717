import { setMaxListeners } from 'node:events';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { BrowserContext, BrowserContextOptions } from 'playwright-core';
import { messageOf, ProgramCrash } from '../../harness/model/errors.js';
import { adoptProgram, environmentWithoutSecrets } from '../../harness/system/programs.js';
import { playwright } from './playwright.js';

interface LaunchOptions {
  /** For all that the browser writes. The caller removes it. */
  folder: string;
  env?: Record<string, string>;
  signal: AbortSignal;
}

export interface Launched {
  /** As the report says it: "Chromium 156.0.1.2". */
  name: string;
  /** Also tells a whole browser from the headless shell, which draws otherwise: "156.0.1.2, full browser". */
  version: string;
  newContext(options: BrowserContextOptions): Promise<BrowserContext>;
  /** Aborts once it has ended. */
  ended: AbortSignal;
  /** Whether it still runs. */
  answers(): Promise<boolean>;
  stop(): Promise<void>;
}

const START_SECONDS = 120;

const BLINK_SETTINGS = [
  // Paints below the fold. Playwright's `fullPage` shrinks the window to 1 px and back, which pages react to.
  'mainFrameClipsContent=false',
  // GIF, APNG, WebP and SVG animations stay at their first frame.
  'imageAnimationPolicy=2',
  'lazyLoadEnabled=false',
  // A mouse, whatever the machine has.
  'primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];

/** These follow Playwright's own flags, and replace those of the same name. */
const FLAGS = [
  `--blink-settings=${BLINK_SETTINGS.join(',')}`,
  '--font-render-hinting=none',
  '--disable-lcd-text',
  '--lang=en-US',
  '--disable-gpu',
  '--disable-partial-raster',
  '--disable-checker-imaging',
  '--disable-smooth-scrolling',
  // With less, tiles of a tall page are left blank.
  '--force-gpu-mem-available-mb=4096',
  '--enable-features=NetworkServiceInProcess2',
  '--block-new-web-contents',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  // Frames stay in their page's process, where they are watched and stilled with it.
  '--disable-site-isolation-trials',
  '--disable-features=IsolateSandboxedIframes,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,Translate,MediaRouter,SpareRendererForSitePerProcess',
];

/** These processes are there for the sandbox, and cost a sixth of the start. */
const UNSANDBOXED = ['--no-zygote', '--in-process-gpu'];

export async function launch(path: string, options: LaunchOptions): Promise<Launched> {
  const start = (isSandboxed: boolean): Promise<Launched> => startBrowser(path, options, isSandboxed);
  try {
    // Root cannot have the sandbox. Containers and some distributions withhold the user namespaces that it is made of.
    return await (process.getuid?.() === 0 ? start(false) : start(true).catch(() => start(false)));
  } catch (error) {
    const log = stripVTControlCharacters(messageOf(error));
    const said = new Set([...log.matchAll(/\[err\] (.*)/g)].map(([, line]) => line));
    const cause = [...said].join(' ') || log.split('\n')[0];
    throw new ProgramCrash('program-crashed', `${path} ended before it was ready: ${cause.slice(0, 1500)}`);
  }
}

async function startBrowser(
  path: string,
  { folder, env, signal }: LaunchOptions,
  isSandboxed: boolean,
): Promise<Launched> {
  const profile = await mkdtemp(join(folder, 'p'));
  // Only a persistent context takes a folder of ours, which is removed even after a SIGKILL. No page is loaded in it.
  const { started: first, stop } = await adoptProgram(`--user-data-dir=${profile}`, signal, () =>
    playwright().launchPersistentContext(profile, {
      executablePath: path,
      args: isSandboxed ? FLAGS : [...FLAGS, ...UNSANDBOXED],
      chromiumSandbox: isSandboxed,
      env: { ...environmentWithoutSecrets(), ...env, TMPDIR: folder },
      artifactsDir: join(folder, 'artifacts'),
      viewport: null,
      timeout: START_SECONDS * 1000,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    }),
  );
  const browser = first.browser() as NonNullable<ReturnType<BrowserContext['browser']>>;
  const devtools = await browser.newBrowserCDPSession();
  const version = versionOf((await devtools.send('Browser.getVersion')).product);
  const lifetime = new AbortController();
  setMaxListeners(0, lifetime.signal);
  browser.on('disconnected', () => lifetime.abort());
  return {
    name: `Chromium ${version}`,
    version,
    ended: lifetime.signal,
    newContext: (options) => browser.newContext(options),
    answers: () => devtools.send('Browser.getVersion').then(Boolean, () => false),
    stop,
  };
}

/** Of "HeadlessChrome/156.0.1.2", as the shell calls itself, or "Chrome/156.0.1.2". */
export function versionOf(product: string): string {
  const [name, version] = product.split('/');
  return name === 'HeadlessChrome' ? version : `${version}, full browser`;
}
