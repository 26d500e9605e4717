import { join } from 'node:path';
import { FidelityError, ProgramCrash } from '../../harness/model/errors.js';
import { fontEnvironment } from '../fonts/fontconfig.js';
import type { Host, HostedProgram } from '../renderer.js';
import { Session } from './devtools.js';
import { findChromium, NO_CHROMIUM } from './find.js';

export interface Browser {
  session: Session;
  /** As the report says it: "Chromium 156.0.1.2". */
  name: string;
  version: string;
  /** The worker's, which it belongs to. */
  host: Host;
  stop(): Promise<void>;
}

const BLINK_SETTINGS = [
  // Paints below the fold. The protocol's own way shrinks the window to 1 px and back, which pages react to.
  'mainFrameClipsContent=false',
  // GIF, APNG, WebP and SVG animations stay at their first frame.
  'imageAnimationPolicy=2',
  'lazyLoadEnabled=false',
  // A mouse, whatever the machine has.
  'primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];

const SAME_PIXELS = [
  `--blink-settings=${BLINK_SETTINGS.join(',')}`,
  '--force-color-profile=srgb',
  '--font-render-hinting=none',
  '--disable-lcd-text',
  '--hide-scrollbars',
  '--lang=en-US',
  '--disable-gpu',
  '--enable-unsafe-swiftshader',
  '--disable-partial-raster',
  '--disable-checker-imaging',
  '--disable-smooth-scrolling',
  // With less, tiles of a tall page are left blank.
  '--force-gpu-mem-available-mb=4096',
];

const UNDISTURBED = [
  '--headless',
  '--mute-audio',
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-background-networking',
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-back-forward-cache',
  '--disable-breakpad',
  '--disable-component-update',
  '--disable-default-apps',
  '--disable-dev-shm-usage',
  '--enable-features=NetworkServiceInProcess2',
  '--disable-extensions',
  '--disable-field-trial-config',
  '--disable-hang-monitor',
  '--disable-sync',
  '--block-new-web-contents',
  '--password-store=basic',
  '--use-mock-keychain',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  // Frames stay in their page's process, where they are watched and stilled with it.
  '--disable-site-isolation-trials',
  '--disable-features=IsolateSandboxedIframes,HttpsUpgrades,PaintHolding,Translate,MediaRouter,SpareRendererForSitePerProcess',
];

/** These processes are there for the sandbox, and cost a sixth of the start. */
const UNSANDBOXED = ['--no-sandbox', '--no-zygote', '--in-process-gpu'];

/** Matched as the output comes, since a full Chrome follows its complaint with a long stack trace. */
const READY_OR_NO_SANDBOX =
  /DevTools listening on (ws:\S+)\s|FATAL.*(?:[Ss]andbox|zygote)|Failed to move to new namespace/;

/** This worker's browser. Once it has died, the next call starts another. */
export function browserFor(host: Host, fonts: string[]): Promise<Browser> {
  return host.keep(
    `chromium ${JSON.stringify(fonts)}`,
    async (forget) => {
      const browser = await launch(host, fonts);
      browser.session.ended.addEventListener('abort', () => {
        forget();
        browser.stop().catch(() => {});
      });
      return browser;
    },
    (browser) => browser.stop(),
  );
}

async function launch(host: Host, fonts: string[]): Promise<Browser> {
  const chromium = await findChromium();
  if (!chromium) throw new FidelityError('program-missing', NO_CHROMIUM);
  const program = await startSandboxedIfPossible(chromium.path, host, await fontEnvironment(fonts, host));
  const session = await Session.connect(program.ready[1]);
  let stopping: Promise<void> | undefined;
  return {
    session,
    name: `Chromium ${chromium.version}`,
    version: chromium.version,
    host,
    stop() {
      stopping ??= program.stop();
      session.end(new ProgramCrash('program-crashed', 'Chromium was stopped.'));
      return stopping;
    },
  };
}

async function startSandboxedIfPossible(path: string, host: Host, env: Record<string, string>): Promise<HostedProgram> {
  const start = async (flags: string[]): Promise<HostedProgram> => {
    const folder = await host.tempFolder();
    const own = ['--remote-debugging-port=0', `--user-data-dir=${join(folder, 'profile')}`];
    const command = [path, ...SAME_PIXELS, ...UNDISTURBED, ...own, ...flags];
    return host.start({ command, env: { ...env, TMPDIR: folder } }, READY_OR_NO_SANDBOX);
  };
  if (process.getuid?.() === 0) return start(UNSANDBOXED);
  const sandboxed = await start([]);
  if (sandboxed.ready[1]) return sandboxed;
  // Containers and some distributions withhold the user namespaces that the sandbox is made of.
  await sandboxed.stop();
  return start(UNSANDBOXED);
}
